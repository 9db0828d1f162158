//! What a game is, and what its values are. No I/O and no threads.

mod commentary;
mod game;
pub mod notation;
pub mod options;
mod side;
mod space;
pub mod spelling;
mod value;
mod values;
mod variant;

pub use commentary::{Score, Terms, Trail};
pub use game::Game;
pub(crate) use game::{USUAL_MOVES, is_progress};
pub use notation::PASS;
pub use options::{AnyRules, OptionKind, RuleOption};
pub use side::{ByRole, BySide, Side};
pub use space::{Place, Space, check_size};
pub use value::{Outcome, Value};
pub(crate) use values::PositionOf;
pub use values::Values;
pub use variant::Variant;
pub(crate) use variant::{answer_bytes, check_shares_endgames, position_or_moves, rules_with};
