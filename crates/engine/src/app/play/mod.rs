//! Playing a game: the rules of a match, the engine as a judge and as a player, and records.

mod annotation;
mod appraisal;
mod closing;
mod ending;
mod judge;
mod level;
mod line;
mod matches;
mod opponent;
mod reader;
mod repetition;
mod review;
mod transcript;
mod trial;
mod verdict;

pub use annotation::{Annotation, Proved};
pub use appraisal::{Appraisal, AppraisedMove};
pub use closing::Closing;
pub use ending::{Cause, Ending};
pub use judge::{Hint, Judge};
pub use level::Level;
pub use line::{Line, LineEnd};
pub use matches::{Match, Ply};
pub use opponent::{Opponent, OpponentSettings};
pub use reader::TranscriptReader;
pub use review::{Review, Slip};
pub use transcript::Transcript;
pub use trial::{AgentScore, Trial, TrialSettings};
pub use verdict::{Judgement, Verdict};
