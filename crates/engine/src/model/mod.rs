//! What a game is, and what its values are. No I/O and no threads.

mod blueprint;
mod encoding;
mod game;
mod keyed;
pub mod notation;
pub mod options;
mod presentation;
mod prospect;
mod side;
mod space;
pub mod spelling;
mod value;
mod variant;

pub use blueprint::Blueprint;
pub use encoding::Encoding;
pub use game::Game;
pub(crate) use game::{USUAL_MOVES, WHO_WINS, gain_of, is_progress};
pub use keyed::Keyed;
pub use notation::PASS;
pub use options::{AnyRules, OptionKind, RuleOption};
pub use presentation::{Presentation, Score, Terms, Trail};
pub use prospect::Prospect;
pub use side::{ByRole, BySide, Side};
pub use space::{Place, Space, Stage, check_size};
pub use value::{Outcome, Value};
pub use variant::Variant;
pub(crate) use variant::{
    answer_bytes, check_shares_endgames, position_or_moves, says_only_who_wins,
};
