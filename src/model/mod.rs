//! What a game is, and what its values are. No I/O and no threads.

mod game;
pub(crate) mod notation;
mod value;
mod values;
pub(crate) mod variant;

pub use game::Game;
pub(crate) use game::is_progress;
pub use value::{Outcome, Side, Value};
pub use values::*;
pub use variant::Variant;
#[cfg(feature = "cli")]
pub(crate) use variant::options_of;
pub(crate) use variant::{Described, OptionKind, RuleOption};
