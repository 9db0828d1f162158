//! What the Python package needs beyond the public interface. It may change in any release.

pub use crate::analysis::arrays::Labels;
pub use crate::analysis::export::{Cells, Series};
pub use crate::app::any_arrays::{Among, GameArrays, ValueArrays};
pub use crate::app::play::{AgentScore, Trial, TrialSettings};
pub use crate::app::record::SimulationRecord;
#[cfg(feature = "cli")]
pub use crate::cli::{parse_size, run_arguments};
