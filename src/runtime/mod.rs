//! What all long work runs on: its control, its memory, and safe replacing of files.

pub(crate) mod buffer;
mod control;
pub(crate) mod replace;

pub use control::{Control, Event, Kernel};
