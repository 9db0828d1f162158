//! What all long work runs on: its control, its memory, threads and ranks, and safe replacing of files.

pub(crate) mod allocator;
pub(crate) mod binary;
pub(crate) mod buffer;
pub(crate) mod cluster;
mod control;
pub(crate) mod crew;
pub(crate) mod disk;
pub(crate) mod exhaustion;
mod kernel;
pub(crate) mod lock;
pub(crate) mod memory;
#[cfg(feature = "cli")]
pub(crate) mod pace;
mod queue;
pub(crate) mod replace;
pub(crate) mod sync;
pub(crate) mod target;
pub(crate) mod threads;

pub use control::{Control, Event};
pub use kernel::Kernel;
