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
use crate::analysis::wording::variant_title;
use crate::error::Result;
use crate::model::{RuleOption, Score, Side, Terms, Trail, Value};
use crate::runtime::Control;
use crate::solve::{Forecast, SolveSettings};

/// A game before its rules are chosen.
pub trait GameKind: Sealed {
    /// The game's [`NAME`](crate::model::Variant::NAME).
    fn name(&self) -> &'static str;

    /// The game's rule [`OPTIONS`](crate::model::Variant::OPTIONS).
    fn options(&self) -> &'static [RuleOption];

    /// Whether the game is one of the built-in games, each of which has a kernel.
    fn is_built_in(&self) -> bool;

    /// Each option's name and default. The default is an empty string if it is derived from the
    /// other options.
    fn defaults(&self) -> Vec<(&'static str, String)>;

    /// The variant with these options, as [`from_options`](crate::model::Variant::from_options)
    /// makes it.
    fn game(&self, options: &[(&str, &str)]) -> Result<Arc<dyn AnyGame>>;

    /// The heading of the variant with these options, even if the variant exceeds a size limit of
    /// the rules, so that [`game`](Self::game) would refuse it.
    fn heading(&self, options: &[(&str, &str)]) -> Result<Heading>;

    /// The variant whose values are in the table at `path`, which must be a table of this game.
    fn game_of_table(&self, path: &Path) -> Result<Arc<dyn AnyGame>>;
}

/// One variant of any game. Positions and moves are text, and a position may be given as moves
/// from the start, with spaces between them.
///
/// Where a method's description names a typed call, the method has the errors of that call. A
/// method that takes a position also has the errors of
/// [`parse_position`](crate::model::Variant::parse_position).
pub trait AnyGame: Sealed {
    /// The game's name and the rules.
    fn heading(&self) -> &Heading;

    /// The variant's [`options`](crate::model::Variant::options): the name and text of each.
    fn options(&self) -> Vec<(&'static str, String)>;

    /// What each of the [`options`](Self::options) takes and means.
    fn rule_options(&self) -> &'static [RuleOption];

    /// The command-line [`flags`](crate::model::Variant::flags) that name the variant.
    fn flags(&self) -> String;

    /// The game's name and its [`flags`](Self::flags), as a command names the variant.
    fn title(&self) -> String {
        variant_title(&self.heading().game, &self.flags())
    }

    /// Another variant of this game: `options` are changed, and the other rules stay.
    fn with_options(&self, options: &[(&str, &str)]) -> Result<Arc<dyn AnyGame>>;

    /// A copy of this variant that also accepts positions that could not have come from its start.
    /// In Kalah, it accepts any total of seeds.
    fn lenient(&self) -> Arc<dyn AnyGame>;

    /// The options that the text of a position implies, such as the number of pits in Kalah.
    fn implied_options(&self, position: &str) -> Vec<(&'static str, String)>;

    /// Every move that the variant has, if the game lists its
    /// [`actions`](crate::model::Variant::actions).
    fn actions(&self) -> Option<Vec<String>>;

    /// The position in which play begins.
    fn start(&self) -> String;

    /// Parses a position, for the calls that take an [`AnyPosition`] in place of text.
    fn parse(&self, position: &str) -> Result<AnyPosition>;

    /// What the rules say of a position.
    fn position(&self, position: &str) -> Result<PositionInfo>;

    /// A position drawn as a [`board`](crate::model::Variant::board).
    fn board(&self, position: &str) -> Result<String>;

    /// A position as SVG, if the game has a [`picture`](crate::model::Presentation::picture).
    fn picture(&self, position: &str) -> Result<Option<String>>;

    /// The legal moves of a position, in the order in which the rules list them.
    fn moves(&self, position: &str) -> Result<Vec<LegalMove>>;

    /// The position after a move, as [`play`](crate::model::Variant::play) gives it.
    fn play(&self, position: &str, step: &str) -> Result<String>;

    /// As [`play`](Self::play), with the move as the game writes it.
    fn legal_move(&self, position: &str, step: &str) -> Result<LegalMove>;

    /// A position as numbers: its [`parts`](crate::model::Variant::parts).
    fn parts(&self, position: &str) -> Result<Vec<i32>>;

    /// Whether the only legal move is `pass`.
    fn must_pass(&self, position: &str) -> Result<bool>;

    /// As [`Presentation::side_out`](crate::model::Presentation::side_out).
    fn side_out(&self, position: &str) -> Result<Option<Side>>;

    /// What a player should know about a position. If the game is over, the remark says why.
    fn remark(&self, position: &str) -> Result<Option<String>>;

    /// The moves that a player would expect, and that a rule forbids.
    fn barred(&self, position: &str) -> Result<Vec<BarredMove>>;

    /// How to play this variant, in paragraphs. The list is empty if the game has no guide.
    fn guide(&self) -> Vec<String>;

    /// The game's [`terms`](crate::model::Presentation::terms): its words for scoring and progress.
    fn terms(&self) -> Terms;

    /// Who wins and by how much, in words. `value` is seen from `side`.
    fn result_in_words(&self, value: Value, side: Side) -> String;

    /// A sentence on what the value of the start means.
    fn headline(&self, value: Value) -> String;

    /// Whether the values are +1, 0 and −1, and so have no margin.
    fn says_only_who_wins(&self) -> bool;

    /// Whether the size of a solve is known beforehand. For a game that is solved from its rules
    /// alone, it shows only once the positions are listed.
    fn is_size_known(&self) -> bool;

    /// Holds the game's code to its promises: at every position if the variant can be solved in
    /// memory, and otherwise along many random games. Fails with
    /// [`Error::Rules`](crate::error::Error::Rules) at the first position that breaks one.
    fn check(&self, control: &Control) -> Result<Checked>;

    /// What [`solve`](Self::solve) would cover, and the memory that it would take. Fails if the
    /// solve would be too large. The call is quick if the [size is known](Self::is_size_known), and
    /// otherwise takes about half as long as the solve.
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

    /// What [`solve_with`](Self::solve_with) would take on `ranks` ranks. The time is estimated
    /// from a trial run of about a second.
    fn forecast(
        &self,
        settings: &SolveSettings,
        ranks: NonZero<usize>,
        control: &Control,
    ) -> Result<Forecast>;

    /// Opens a table [for this variant](crate::solve::Table::for_game). The table's cache may take
    /// a quarter of the memory, up to 4 GiB.
    fn open(&self, path: &Path, control: &Control) -> Result<Box<dyn AnyTable>>;

    /// As [`open`](Self::open), but the table is not held against the rules, and so its values must
    /// not be believed before they are [verified](AnyTable::verify_and_note).
    fn inspect(&self, path: &Path, control: &Control) -> Result<Box<dyn AnyTable>>;

    /// Makes a [`Searcher`](crate::search::Searcher) for this variant.
    fn searcher(
        &self,
        settings: &SearchSettings,
        control: &Control,
    ) -> Result<Box<dyn AnySearcher>>;

    /// Solves the variant, and makes its [`Report`](super::Report).
    fn report(&self, control: &Control) -> Result<AnyReport>;

    /// Checks, without solving, that `scope` can be solved and then exported to `path` with this
    /// filter. A bad request thus fails before a long solve and not after it.
    fn check_export(
        &self,
        scope: Scope,
        filter: &Filter,
        path: &Path,
        control: &Control,
    ) -> Result<()>;

    /// About how many bytes the moves of one position take while an answer is made from them.
    fn answer_bytes(&self) -> u64;

    /// This variant's calls that take positions as rows of numbers.
    fn arrays(&self) -> &dyn GameArrays;
}

impl dyn AnyGame {
    /// Whether a solve is short enough for someone to wait for, and fits in memory.
    pub fn is_quick(&self, scope: Scope, control: &Control) -> bool {
        const MOST_POSITIONS: u64 = 2_000_000_000;
        /// A listing that outgrows this memory is given up, after a few seconds.
        const MOST_LISTED_BYTES: u64 = 400 << 20;
        let listing = || control.silent().share(control.budget().min(MOST_LISTED_BYTES));
        let control = if self.is_size_known() { control } else { &listing() };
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
    /// Only what is needed to find the values of these positions.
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
    /// About the most memory that the solve holds at once.
    pub bytes: u64,
}

/// How much of a game's code [`AnyGame::check`] has found to be right.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The positions whose moves were checked.
    pub positions: u64,
    /// Whether those are all positions of the variant, and not a sample.
    #[serde(rename = "whole")]
    pub is_whole: bool,
}

/// What the rules say of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PositionInfo {
    /// The position, as the game writes it.
    pub text: String,
    /// The side to move. `result` and `standing` are seen from this side.
    pub to_move: Side,
    /// The final value, if the game is over.
    pub result: Option<Value>,
    /// What endless play would pay from here.
    pub standing: Value,
    /// What each side has captured or banked, if the game keeps such a score.
    pub score: Option<Score>,
    /// The position's [`layer`](crate::model::Game::layer), or `None` if play can never come back
    /// to the position.
    pub(super) cycling_layer: Option<u32>,
}

/// A move, without a value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LegalMove {
    /// The move.
    pub step: String,
    /// The position after the move.
    pub to: String,
    /// What the move does on the board, if the game describes that.
    pub trail: Trail,
}

/// A move that a rule forbids.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct BarredMove {
    /// The move.
    #[serde(rename = "move")]
    pub step: String,
    /// The rule that forbids the move, in words.
    pub reason: String,
}
