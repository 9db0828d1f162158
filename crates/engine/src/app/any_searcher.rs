//! Search in a game whose type is not known.

use std::path::PathBuf;
use std::time::Duration;

use super::record::SearchRecord;
use super::sealed::Sealed;
use crate::app::start_rule::StartRule;
use crate::error::Result;
use crate::model::Value;
use crate::runtime::Control;

/// A [`Searcher`](crate::search::Searcher) of any game. Its methods fail as those of
/// [`AnyGame`](super::AnyGame) do.
pub trait AnySearcher: Sealed {
    /// As [`Searcher::search`](crate::search::Searcher::search). A start rule takes more searches.
    fn search(&mut self, position: &str, control: &Control) -> Result<SearchRecord>;

    /// The value, if it is proved in time.
    fn value(&mut self, position: &str, control: &Control) -> Result<Option<Value>>;

    /// Why this side begins, where a rule has just decided that and the values are proved in time.
    fn start_rule(&mut self, position: &str, control: &Control) -> Result<Option<StartRule>>;

    /// As [`Searcher::save`](crate::search::Searcher::save).
    fn save(&self, control: &Control) -> Result<()>;
}

/// The settings of a [`Searcher`](crate::search::Searcher).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SearchSettings {
    /// The bytes of the transposition table.
    pub hash: Option<u64>,
    /// The limit for each search.
    pub time: Option<Duration>,
    /// Whether to find the value of every move.
    pub all_moves: bool,
    /// Where search can stop early.
    pub endgames: EndgameTable,
    /// As [`Searcher::checkpoint`](crate::search::Searcher::checkpoint).
    pub checkpoint: Option<PathBuf>,
}

/// The endgame table of a search.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum EndgameTable {
    /// None is used.
    None,
    /// Tables are built in memory, once a search is long enough to repay them.
    #[default]
    Own,
    /// A saved one is used.
    File(PathBuf),
}
