//! What all long work runs on: its control, its memory, threads and ranks, and safe replacing of
//! files.

pub mod allocator;
pub mod binary;
pub mod buffer;
pub mod cluster;
mod control;
pub(crate) mod disk;
pub mod exhaustion;
mod kernel;
pub mod lock;
pub mod memory;
pub mod pace;
pub(crate) mod program;
mod queue;
pub mod replace;
pub mod sync;
pub(crate) mod target;
pub mod threads;
pub mod workers;

pub use control::{Control, Event};
pub use kernel::Kernel;
