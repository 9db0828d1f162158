//! A game whose type is not known.

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use super::any_arrays::GameArrays;
use super::any_position::AnyPosition;
use super::any_searcher::{AnySearcher, SearchSettings};
use super::any_values::{AnySolution, AnyTable};
use super::record::AnyReport;
use super::sealed::Sealed;
use crate::analysis::export::Filter;
use crate::analysis::record::Heading;
use crate::error::Result;
use crate::model::{RuleOption, Score, Side, Terms, Trail, Value};
use crate::runtime::Control;
use crate::solve::{Forecast, SolveSettings};

/// A game before its rules are chosen.
pub trait GameKind: Sealed {
    /// Its [`NAME`](crate::model::Variant::NAME).
    fn name(&self) -> &'static str;

    /// Its [`OPTIONS`](crate::model::Variant::OPTIONS).
    fn options(&self) -> &'static [RuleOption];

    /// Each option's name and default. One that follows from the others is empty.
    fn defaults(&self) -> Vec<(&'static str, String)>;

    /// The variant with these options, as [`from_options`](crate::model::Variant::from_options) makes it.
    fn game(&self, options: &[(&str, &str)]) -> Result<Arc<dyn AnyGame>>;

    /// The heading of the variant with these options, even if that variant passes a limit.
    fn heading(&self, options: &[(&str, &str)]) -> Result<Heading>;

    /// The variant that a table of this game holds.
    fn game_of_table(&self, path: &Path) -> Result<Arc<dyn AnyGame>>;
}

/// One variant of any game. Positions and moves are text, and a position may be given as moves
/// from the start, with spaces between them.
///
/// A method fails as the typed call that it names does, and as
/// [`parse_position`](crate::model::Variant::parse_position) if it takes a position.
pub trait AnyGame: Sealed {
    /// The game's name and the rules.
    fn heading(&self) -> &Heading;

    /// Its [`options`](crate::model::Variant::options).
    fn options(&self) -> Vec<(&'static str, String)>;

    /// Its [`flags`](crate::model::Variant::flags).
    fn flags(&self) -> String;

    /// The same game, with these options in place of its own.
    fn with_options(&self, options: &[(&str, &str)]) -> Result<Arc<dyn AnyGame>>;

    /// The same game, taking positions that could not have come from its start: in Kalah, those
    /// with any total of seeds.
    fn lenient(&self) -> Arc<dyn AnyGame>;

    /// The options that the text of a position implies: in Kalah, the pits.
    fn implied_options(&self, position: &str) -> Vec<(&'static str, String)>;

    /// Its [`actions`](crate::model::Variant::actions).
    fn actions(&self) -> Option<Vec<String>>;

    /// Where play begins.
    fn start(&self) -> String;

    /// Reads a position once, for the calls that take many.
    fn parse(&self, position: &str) -> Result<AnyPosition>;

    /// What the rules say of a position.
    fn position(&self, position: &str) -> Result<PositionInfo>;

    /// Its [`board`](crate::model::Variant::board).
    fn board(&self, position: &str) -> Result<String>;

    /// Its legal moves, in the order of the rules.
    fn moves(&self, position: &str) -> Result<Vec<LegalMove>>;

    /// The position after a move, as [`play`](crate::model::Variant::play) gives it.
    fn play(&self, position: &str, step: &str) -> Result<String>;

    /// Its [`parts`](crate::model::Variant::parts).
    fn parts(&self, position: &str) -> Result<Vec<i32>>;

    /// Whether the only legal move is `pass`.
    fn must_pass(&self, position: &str) -> Result<bool>;

    /// What a player should know of a position. For a finished one, why it is over.
    fn remark(&self, position: &str) -> Result<Option<String>>;

    /// The moves that a player would expect, and that a rule forbids.
    fn barred(&self, position: &str) -> Result<Vec<BarredMove>>;

    /// How to play this variant, in paragraphs. A game of one's own has none.
    fn guide(&self) -> Vec<String>;

    /// Its [`terms`](crate::model::Presentation::terms).
    fn terms(&self) -> Terms;

    /// Who wins and by how much, for a value of `side`.
    fn result_in_words(&self, value: Value, side: Side) -> String;

    /// A sentence on what the value of the start means.
    fn headline(&self, value: Value) -> String;

    /// What [`solve`](Self::solve) would take. It fails at once where that would be too large.
    fn estimate(&self, scope: Scope, control: &Control) -> Result<Estimate>;

    /// As [`solve`](crate::solve::solve), [`solve_up_to`](crate::solve::solve_up_to) or
    /// [`solve_for`](crate::solve::solve_for).
    fn solve(&self, scope: Scope, control: &Control) -> Result<Box<dyn AnySolution>>;

    /// As [`save`](crate::solve::save).
    fn save(
        &self,
        up_to: Option<u32>,
        path: &Path,
        control: &Control,
    ) -> Result<Box<dyn AnySolution>>;

    /// As [`solve_with`](crate::solve::solve_with).
    fn solve_with(
        &self,
        settings: &SolveSettings,
        control: &Control,
    ) -> Result<Box<dyn AnySolution>>;

    /// What [`solve_with`](Self::solve_with) would take on so many ranks. The time comes from a trial
    /// of a second or so.
    fn forecast(
        &self,
        settings: &SolveSettings,
        ranks: NonZero<usize>,
        control: &Control,
    ) -> Result<Forecast>;

    /// Opens a table [for this game](crate::solve::Table::for_game), with a quarter of the memory as its
    /// cache.
    fn open(&self, path: &Path, control: &Control) -> Result<Box<dyn AnyTable>>;

    /// A [`Searcher`](crate::search::Searcher).
    fn searcher(
        &self,
        settings: &SearchSettings,
        control: &Control,
    ) -> Result<Box<dyn AnySearcher>>;

    /// The game's [`Report`](super::Report).
    fn report(&self, control: &Control) -> Result<AnyReport>;

    /// Fails before a solve, if its export with this filter would fail after it.
    fn check_export(
        &self,
        scope: Scope,
        filter: &Filter,
        path: &Path,
        control: &Control,
    ) -> Result<()>;

    /// About what one position's moves take in an answer.
    fn answer_bytes(&self) -> u64;

    /// The same game, with rows of numbers for its positions.
    fn arrays(&self) -> &dyn GameArrays;
}

impl dyn AnyGame {
    /// Whether a solve is short enough for someone to wait for, and fits in memory.
    pub fn is_quick(&self, scope: Scope, control: &Control) -> bool {
        const MOST_POSITIONS: u64 = 2_000_000_000;
        self.estimate(scope, control).is_ok_and(|estimate| estimate.positions <= MOST_POSITIONS)
    }
}

/// How much of a variant to solve.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Scope<'a> {
    /// Every position.
    Whole,
    /// The endgame up to this limit.
    UpTo(u32),
    /// What these positions need.
    For(&'a [AnyPosition]),
}

impl From<Option<u32>> for Scope<'_> {
    fn from(up_to: Option<u32>) -> Self {
        up_to.map_or(Self::Whole, Self::UpTo)
    }
}

/// What a solve would cover and take.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// As [`Solution::positions`](crate::solve::Solution::positions).
    pub positions: u64,
    /// As [`Solution::up_to`](crate::solve::Solution::up_to).
    pub up_to: Option<u32>,
    /// About the most memory that it holds at once.
    pub bytes: u64,
}

/// What the rules say of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PositionInfo {
    /// As the game writes it.
    pub text: String,
    /// The side that the two values speak for.
    pub to_move: Side,
    /// The final value, if the game is over.
    pub result: Option<Value>,
    /// What endless play would pay from here.
    pub standing: Value,
    /// What each side has captured or banked, in a game that counts so.
    pub score: Option<Score>,
    /// Its [`layer`](crate::model::Game::layer), unless play can never come back to it.
    pub(super) cycling_layer: Option<u32>,
}

/// A move, without a value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LegalMove {
    /// The move.
    pub step: String,
    /// The position after it.
    pub to: String,
    /// What it does on the board, where the game tells.
    pub trail: Trail,
}

/// A move that a rule forbids.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct BarredMove {
    /// The move.
    #[serde(rename = "move")]
    pub step: String,
    /// The rule.
    pub reason: String,
}
