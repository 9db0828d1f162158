//! Values of a game whose type is not known.

use std::path::Path;

use super::any_arrays::ValueArrays;
use super::any_position::AnyPosition;
use super::record::{AnyReport, Puzzle, Record, SimulationRecord};
use super::sealed::Sealed;
use crate::analysis::batch::Detail;
use crate::analysis::by_ply::PlyOutcomes;
use crate::analysis::export::Filter;
use crate::analysis::record::{Heading, MoveRecord};
use crate::analysis::simulation::{Simulation, SimulationSettings};
use crate::app::start_rule::StartRule;
use crate::error::Result;
use crate::model::Value;
use crate::runtime::Control;
use crate::store::table::TableInfo;

/// A solution or a table of any game. Its methods fail as those of [`AnyGame`](super::AnyGame) do.
/// A method that goes through many positions counts the [`bytes`](Self::bytes) of these values
/// against the memory of its `control`.
pub trait AnyValues: Sealed {
    /// As [`Solution::positions`](crate::solve::Solution::positions).
    fn positions(&self) -> u64;

    /// As [`Solution::up_to`](crate::solve::Solution::up_to).
    fn up_to(&self) -> Option<u32>;

    /// About the most memory that these values take.
    fn bytes(&self) -> u64;

    /// Whether these values cover a position.
    fn covers(&self, position: &AnyPosition) -> bool;

    /// Whether a position is covered, and looking it up is so quick that nobody would cancel.
    fn is_at_hand(&self, position: &AnyPosition) -> bool;

    /// As [`Values::value`](crate::solve::Values::value).
    fn look_up(&self, position: &AnyPosition) -> Result<Value>;

    /// As [`Values::get`](crate::solve::Values::get), for the text of a position.
    fn value(&self, position: &str) -> Result<Option<Value>>;

    /// The legal moves with their values, in the order in which the rules list them. Unlike
    /// [`probe`](Self::probe), this computes no distances to progress.
    fn moves(&self, position: &str) -> Result<Vec<MoveRecord>>;

    /// As [`probe`](crate::analysis::ask::probe), but keeps within the memory of `control`, and
    /// stops if `control` is cancelled. In a game that is solved from its rules alone, a position
    /// that play does not reach is answered by solving what follows from it.
    fn probe(&self, position: &str, control: &Control) -> Result<Record>;

    /// A [`probe`](Self::probe) on the calling thread alone. Returns `None` unless the probe is so
    /// quick that nobody would cancel it.
    fn probe_at_once(&self, position: &AnyPosition) -> Result<Option<Record>>;

    /// A [`probe`](Self::probe) of many positions, which are worked through tier by tier. Calls
    /// `take` once for each position, in order: with its record, or with an error if the position
    /// is not covered or its probe is too large.
    fn probe_each(
        &self,
        positions: &[AnyPosition],
        detail: Detail,
        control: &Control,
        take: &mut dyn FnMut(Result<Record>) -> Result<()>,
    ) -> Result<()>;

    /// As [`best_line`](crate::analysis::ask::best_line), but keeps within the memory of `control`,
    /// and stops if `control` is cancelled.
    fn best_line(&self, position: &str, control: &Control) -> Result<Vec<MoveRecord>>;

    /// Why the side to move begins, if a rule has just decided who does.
    fn start_rule(&self, position: &str) -> Result<Option<StartRule>>;

    /// As [`verify`](crate::analysis::verify::verify).
    fn verify(&self, control: &Control) -> Result<u64>;

    /// Checks that the values of about `count` positions, with their flags, agree with the values
    /// of their moves. The sample is the same in every run. Returns how many positions were
    /// checked.
    fn check_sample(&self, count: u64, control: &Control) -> Result<u64>;

    /// As [`export`](crate::analysis::export::export).
    fn export(&self, filter: &Filter, path: &Path, control: &Control) -> Result<u64>;

    /// The game's report, as [`Report::of`](super::Report::of) makes it.
    fn report(&self, control: &Control) -> Result<AnyReport>;

    /// The positions that play reaches, each under the first ply at which it can stand.
    fn by_ply(&self, control: &Control) -> Result<Vec<PlyOutcomes>>;

    /// Plays games from the start between players who err.
    fn simulate(&self, settings: &SimulationSettings, control: &Control) -> Result<Simulation>;

    /// Runs [`simulate`](Self::simulate), and returns the record that `simulate --json` prints.
    fn simulation_record(
        &self,
        settings: &SimulationSettings,
        control: &Control,
    ) -> Result<SimulationRecord>;

    /// Calls `take` with `count` puzzles that play can reach, the easiest first. There are fewer if
    /// thousands of games in a row bring no new puzzle. Puzzles that are too deep to be rated are
    /// left out.
    fn puzzles(
        &self,
        count: usize,
        seed: u64,
        control: &Control,
        take: &mut dyn FnMut(Puzzle) -> Result<()>,
    ) -> Result<()>;

    /// Saves a table that covers what these values cover. The positions are solved again for that,
    /// while these values stay in memory.
    fn save(&self, path: &Path, control: &Control) -> Result<()>;

    /// The calls on these values that take positions as rows of numbers.
    fn arrays(&self) -> &dyn ValueArrays;
}

/// A [`Solution`](crate::solve::Solution) of any game.
pub trait AnySolution: AnyValues {
    /// Whether the general engine made this solution, and not the game's kernel.
    fn is_dense(&self) -> bool;

    /// As [`Solution::for_game`](crate::solve::Solution::for_game), for the variant with this
    /// heading.
    fn for_game(&self, variant: &Heading, control: &Control) -> Result<Box<dyn AnySolution>>;
}

/// A [`Table`](crate::solve::Table) of any game.
pub trait AnyTable: AnyValues {
    /// What the table's header says.
    fn info(&self) -> &TableInfo;

    /// As [`verify`](AnyValues::verify), with an error about the table if a value is wrong. A
    /// success is noted, so that [`open`](super::AnyGame::open) need not prove the table again.
    fn verify_and_note(&self, control: &Control) -> Result<u64>;

    /// As [`Table::check_blocks`](crate::solve::Table::check_blocks).
    fn check_blocks(&self, control: &Control) -> Result<()>;
}
