//! What a game is, and what its values are. No I/O and no threads.

mod commentary;
mod game;
pub(crate) mod notation;
pub(crate) mod options;
mod side;
mod space;
pub(crate) mod spelling;
mod value;
mod values;
mod variant;

pub use commentary::{Score, Terms, Trail};
pub use game::Game;
pub(crate) use game::{USUAL_MOVES, is_progress};
pub(crate) use notation::PASS;
pub use options::{AnyRules, OptionKind, RuleOption};
pub use side::Side;
pub(crate) use side::{ByRole, BySide};
pub(crate) use space::check_size;
pub use space::{Place, Space};
pub use value::{Outcome, Value};
pub(crate) use values::PositionOf;
pub use values::Values;
pub use variant::Variant;
pub(crate) use variant::{answer_bytes, check_shares_endgames, position_or_moves, rules_with};
