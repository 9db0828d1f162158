//! What to solve, and where the tiers go.

use std::path::PathBuf;
use std::sync::Arc;

use super::memory_plan::Spread;
use super::replay::Recording;
use super::{Purpose, Wanted};
use crate::runtime::cluster::Cluster;

/// The settings of [`solve_with`](crate::solve::solve_with). The default solves the whole variant,
/// in memory.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct SolveSettings {
    /// Solves only the endgame, as [`solve_up_to`](crate::solve::solve_up_to) does.
    pub up_to: Option<u32>,
    /// Saves the table here, as [`save`](crate::solve::save) does.
    pub save: Option<PathBuf>,
    /// Writes each tier into this folder, and keeps in memory only what fits. After a failure or a
    /// cancellation, the same call resumes from the tiers in the folder. The files are deleted when
    /// the solution is dropped, unless the solve's control has been cancelled.
    pub spill: Option<PathBuf>,
    /// Shares the solve among the ranks of this cluster. Every rank must make the same call, and
    /// must keep its solution for as long as any rank looks values up.
    pub cluster: Option<Cluster>,
    /// Records how long each task of the solve takes, so that the solve can be simulated on more
    /// cores.
    pub recording: Option<Arc<Recording>>,
}

impl SolveSettings {
    pub(super) fn purpose(&self) -> Purpose {
        if self.save.is_some() { Purpose::Save } else { Purpose::Solve }
    }

    pub(super) fn wanted(&self) -> Wanted {
        if self.save.is_some() { Wanted::Whole } else { Wanted::Kept }
    }

    pub(super) fn spread(&self) -> Spread {
        let ranks = self.cluster.as_ref().map_or(1, |cluster| cluster.ranks);
        Spread { is_spilled: self.spill.is_some(), ranks }
    }
}

impl std::fmt::Debug for SolveSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("SolveSettings");
        fields.field("up_to", &self.up_to).field("save", &self.save).field("spill", &self.spill);
        fields.finish_non_exhaustive()
    }
}
