//! Values of a game whose type is not known.

use std::path::Path;

use super::any_arrays::ValueArrays;
use super::any_position::AnyPosition;
use super::record::{AnyReport, Puzzle, Record, SimulationRecord};
use super::sealed::Sealed;
use crate::analysis::batch::Detail;
use crate::analysis::export::Filter;
use crate::analysis::record::{Heading, MoveRecord};
use crate::analysis::simulation::{Simulation, SimulationSettings};
use crate::app::start_rule::StartRule;
use crate::error::Result;
use crate::model::Value;
use crate::runtime::Control;
use crate::store::table::TableInfo;

/// A solution or a table of any game. Its methods fail as those of [`AnyGame`](super::AnyGame) do.
/// Where they go through many positions, its own [`bytes`](Self::bytes) count against the memory.
pub trait AnyValues: Sealed {
    /// As [`Solution::positions`](crate::solve::Solution::positions).
    fn positions(&self) -> u64;

    /// As [`Solution::up_to`](crate::solve::Solution::up_to).
    fn up_to(&self) -> Option<u32>;

    /// About the most memory that these values take.
    fn bytes(&self) -> u64;

    /// Whether these values cover a position.
    fn covers(&self, position: &AnyPosition) -> bool;

    /// Whether a position is covered, and its look-up is too quick for anyone to cancel.
    fn is_at_hand(&self, position: &AnyPosition) -> bool;

    /// As [`Values::value`](crate::solve::Values::value).
    fn look_up(&self, position: &AnyPosition) -> Result<Value>;

    /// As [`Values::get`](crate::solve::Values::get), for the text of a position.
    fn value(&self, position: &str) -> Result<Option<Value>>;

    /// The legal moves with their values, in the order of the rules. It needs no distances.
    fn moves(&self, position: &str) -> Result<Vec<MoveRecord>>;

    /// As [`probe`](crate::analysis::ask::probe), within the memory of `control` and until that is cancelled.
    fn probe(&self, position: &str, control: &Control) -> Result<Record>;

    /// The same on the calling thread alone, if it is so quick that nobody would cancel it.
    fn probe_at_once(&self, position: &AnyPosition) -> Result<Option<Record>>;

    /// The same for many positions, which it works through by tiers. It calls `take` with their
    /// records in order, and with an error for each that is not covered, or is too large.
    fn probe_each(
        &self,
        positions: &[AnyPosition],
        detail: Detail,
        control: &Control,
        take: &mut dyn FnMut(Result<Record>) -> Result<()>,
    ) -> Result<()>;

    /// As [`best_line`](crate::analysis::ask::best_line), within the memory of `control` and until that is cancelled.
    fn best_line(&self, position: &str, control: &Control) -> Result<Vec<MoveRecord>>;

    /// Why this side begins, where a rule has just decided that.
    fn start_rule(&self, position: &str) -> Result<Option<StartRule>>;

    /// As [`verify`](crate::analysis::verify::verify).
    fn verify(&self, control: &Control) -> Result<u64>;

    /// Holds a seeded sample of about `count` positions, with their flags, against their moves.
    /// Returns how many it checked.
    fn check_sample(&self, count: u64, control: &Control) -> Result<u64>;

    /// As [`export`](crate::analysis::export::export).
    fn export(&self, filter: &Filter, path: &Path, control: &Control) -> Result<u64>;

    /// The game's report, as [`Report::of`](super::Report::of) makes it.
    fn report(&self, control: &Control) -> Result<AnyReport>;

    /// Plays games from the start between players who err.
    fn simulate(&self, settings: &SimulationSettings, control: &Control) -> Result<Simulation>;

    /// The same, as the record that `simulate --json` prints.
    fn simulation_record(
        &self,
        settings: &SimulationSettings,
        control: &Control,
    ) -> Result<SimulationRecord>;

    /// Calls `take` with `count` puzzles that play can reach, the easiest first, or with fewer if
    /// thousands of games bring no more. Those that are too deep to be rated are left out.
    fn puzzles(
        &self,
        count: usize,
        seed: u64,
        control: &Control,
        take: &mut dyn FnMut(Puzzle) -> Result<()>,
    ) -> Result<()>;

    /// Solves as much again, beside these values, and saves the table.
    fn save(&self, path: &Path, control: &Control) -> Result<()>;

    /// The same values, with rows of numbers for their positions.
    fn arrays(&self) -> &dyn ValueArrays;
}

/// A [`Solution`](crate::solve::Solution) of any game.
pub trait AnySolution: AnyValues {
    /// Whether it comes from the dense engine, and not from a kernel.
    fn is_dense(&self) -> bool;

    /// As [`Solution::for_game`](crate::solve::Solution::for_game), for the variant with this heading.
    fn for_game(&self, variant: &Heading, control: &Control) -> Result<Box<dyn AnySolution>>;
}

/// A [`Table`](crate::solve::Table) of any game.
pub trait AnyTable: AnyValues {
    /// What the header says.
    fn info(&self) -> &TableInfo;

    /// As [`Table::check_blocks`](crate::solve::Table::check_blocks).
    fn check_blocks(&self, control: &Control) -> Result<()>;
}
