//! Implements `AnyGame` and the other untyped traits, generically for every game. The front ends
//! use only those traits, so they are compiled once and not once for each game.

mod arrays;
mod game;
mod searcher;
mod values;

use std::path::Path;
use std::sync::Arc;

pub(super) use self::searcher::own_searcher;
use super::any_game::{AnyGame, GameKind};
use super::any_position::AnyPosition;
use super::any_searcher::SearchSettings;
use super::record::AnyReport;
use super::sealed::Sealed;
use crate::analysis::record::{Heading, json_line};
use crate::analysis::report::{Report, Summary};
use crate::app::start_rule::StartRule;
use crate::error::{Error, Result};
use crate::model::{AnyRules, Blueprint, Game, RuleOption, position_or_moves};
use crate::runtime::Control;
use crate::search::{Endgames, Prove};
use crate::solve::{Indexed, Solvable, Table, Values};
use crate::store::table::TableInfo;

/// Finds the [`StartRule`] that has just been applied in a position, if any has.
pub type FindStartRule<G> =
    fn(&dyn Values<Game = G>, &<G as Game>::Position) -> Result<Option<StartRule>>;

/// Makes a game's report from the given values. Without values, it solves the game first.
type MakeReport<G> = fn(&G, Option<&dyn Indexed<Game = G>>, &Control) -> Result<AnyReport>;

type MakeSearcher<G> = fn(
    &G,
    Endgames<'static, <G as Game>::Position>,
    &SearchSettings,
    &Control,
) -> Result<Box<dyn Prove<G>>>;

/// The [`GameKind`] of the game `G`. By default the game's report is a [`Summary`], and the game
/// has no start rule.
#[derive(Clone)]
pub struct Kind<G: Solvable> {
    blueprint: Blueprint<G>,
    searcher: MakeSearcher<G>,
    report: MakeReport<G>,
    start_rule: FindStartRule<G>,
}

impl<G: Solvable> Kind<G> {
    pub(super) fn new(blueprint: Blueprint<G>, searcher: MakeSearcher<G>) -> Self {
        Self { blueprint, searcher, report: any_report::<G, Summary>, start_rule: |_, _| Ok(None) }
    }

    pub(super) fn erase(&self, game: G) -> Arc<dyn AnyGame> {
        Arc::new(Erased::new(game, self))
    }

    /// The kind of a game that has a report of its own, `R`.
    pub fn reporting<R: Report<G>>() -> Self {
        Self {
            blueprint: Blueprint::default(),
            searcher: own_searcher,
            report: any_report::<G, R>,
            start_rule: |_, _| Ok(None),
        }
    }

    /// Adds a start rule, for a game in which a rule decides who begins once the board is set up.
    /// `start_rule` returns the [`StartRule`] that has just been applied in a position, if any has.
    #[must_use]
    pub fn with_start_rule(self, start_rule: FindStartRule<G>) -> Self {
        Self { start_rule, ..self }
    }
}

fn any_report<G: Solvable, R: Report<G>>(
    game: &G,
    values: Option<&dyn Indexed<Game = G>>,
    control: &Control,
) -> Result<AnyReport> {
    let report = values.map_or_else(|| R::new(game, control), |values| R::of(values, control))?;
    Ok(AnyReport { json: json_line(&report), text: report.text(game), chart: report.chart(game) })
}

impl<G: Solvable> Default for Kind<G> {
    fn default() -> Self {
        Self::reporting::<Summary>()
    }
}

/// A variant, with what its records need.
#[derive(Clone)]
struct Erased<G: Solvable> {
    game: G,
    heading: Heading,
    kind: Kind<G>,
}

impl<G: Solvable> Erased<G> {
    fn new(game: G, kind: &Kind<G>) -> Self {
        Self { heading: Heading::of(&game), game, kind: kind.clone() }
    }

    /// The same game with other rules.
    fn with_rules(&self, rules: &AnyRules) -> Result<Self> {
        Ok(Self::new((self.kind.blueprint.make)(rules)?, &self.kind))
    }

    fn read(&self, position: &str) -> Result<G::Position> {
        position_or_moves(&self.game, position)
    }

    /// A parsed position in its own type. Fails if another variant parsed it.
    fn typed<'a>(&self, position: &'a AnyPosition) -> Result<&'a G::Position> {
        let foreign = || {
            Error::Request(format!("{position} is a position of another variant than the values"))
        };
        position.typed(&self.heading.rules).ok_or_else(foreign)
    }

    fn all_typed(&self, positions: &[AnyPosition]) -> Result<Vec<G::Position>> {
        positions.iter().map(|position| self.typed(position).cloned()).collect()
    }
}

impl<G: Solvable> Sealed for Kind<G> {}

impl<G: Solvable> GameKind for Kind<G> {
    fn name(&self) -> &'static str {
        self.blueprint.name
    }

    fn options(&self) -> &'static [RuleOption] {
        self.blueprint.options
    }

    fn is_built_in(&self) -> bool {
        G::HAS_KERNEL
    }

    fn defaults(&self) -> Vec<(&'static str, String)> {
        (self.blueprint.defaults)().texts(self.blueprint.options)
    }

    fn game(&self, options: &[(&str, &str)]) -> Result<Arc<dyn AnyGame>> {
        Ok(self.erase((self.blueprint.make)(&self.heading(options)?.rules)?))
    }

    fn heading(&self, options: &[(&str, &str)]) -> Result<Heading> {
        let Blueprint { name, defaults, changed, .. } = self.blueprint;
        Ok(Heading { game: name.into(), rules: changed(&defaults(), options)? })
    }

    fn game_of_table(&self, path: &Path) -> Result<Arc<dyn AnyGame>> {
        Ok(self.erase(Table::<G>::game_of(path, &TableInfo::read(path)?, &self.blueprint)?))
    }
}
