//! Playing a game: the rules of a match, the engine as a player, and records and reviews.

mod annotation;
mod ending;
mod level;
mod line;
mod matches;
mod opponent;
mod review;
mod transcript;
mod trial;

pub use annotation::{Annotation, Verdict};
pub use ending::{Cause, Ending};
pub use level::Level;
pub use line::{Line, LineEnd};
pub use matches::{Match, Ply};
pub use opponent::{Hint, Opponent, OpponentSettings};
pub use review::{Review, Slip};
pub use transcript::Transcript;
pub use trial::{AgentScore, Trial, TrialSettings};
