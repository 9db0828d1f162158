//! Search in a game whose type is not known.

use std::path::PathBuf;
use std::time::Duration;

use super::record::{Record, SearchRecord};
use super::sealed::Sealed;
use crate::analysis::batch::Detail;
use crate::app::start_rule::StartRule;
use crate::error::Result;
use crate::model::Value;
use crate::runtime::Control;
use crate::search::Bounds;

/// A [`Searcher`](crate::search::Searcher) of any game. Its methods fail as those of
/// [`AnyGame`](super::AnyGame) do.
pub trait AnySearcher: Sealed {
    /// As [`Searcher::search`](crate::search::Searcher::search). If a [`StartRule`] has just been
    /// applied in the position, finding the rule's values takes further searches.
    fn search(&mut self, position: &str, control: &Control) -> Result<SearchRecord>;

    /// The record that solved values would give of a position. It takes many searches, which share
    /// the time of one. `None` if they do not all finish.
    fn probe(
        &mut self,
        position: &str,
        detail: Detail,
        control: &Control,
    ) -> Result<Option<Record>>;

    /// What is proved in time of a position's value. No move is looked for.
    fn bounds(&mut self, position: &str, control: &Control) -> Result<Bounds>;

    /// The value of a position, or `None` if it is not proved in time.
    fn value(&mut self, position: &str, control: &Control) -> Result<Option<Value>> {
        Ok(self.bounds(position, control)?.value())
    }

    /// Why the side to move begins, if a rule has just decided who does. `None` in any other
    /// position, and if the rule's values are not proved in time.
    fn start_rule(&mut self, position: &str, control: &Control) -> Result<Option<StartRule>>;

    /// As [`Searcher::save`](crate::search::Searcher::save).
    fn save(&self, control: &Control) -> Result<()>;
}

/// The settings of a [`Searcher`](crate::search::Searcher).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SearchSettings {
    /// The bytes to which the transposition table may grow. `None` is a quarter of the memory.
    pub hash: Option<u64>,
    /// The time limit for each search.
    pub time: Option<Duration>,
    /// Whether to find the value of every move.
    pub all_moves: bool,
    /// The endgame table, in which the search looks values up instead of searching deeper.
    pub endgames: EndgameTable,
    /// As [`Searcher::checkpoint`](crate::search::Searcher::checkpoint).
    pub checkpoint: Option<PathBuf>,
}

/// The endgame table of a search.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum EndgameTable {
    /// No table is used.
    None,
    /// Tables are built in memory, once a search is long enough to repay them.
    #[default]
    Own,
    /// The table saved at this path is used.
    File(PathBuf),
}
