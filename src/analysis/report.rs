//! What a report is, and the one that any game gets.

use serde::{Deserialize, Serialize};

use super::chart::{Bars, Chart};
use super::probe::Prober;
use super::record::{Heading, MoveRecord};
use super::tally::Outcomes;
use super::walk::{for_each_tier, listed};
use super::wording::headline;
use crate::error::Result;
use crate::model::{Space, Value, Values, Variant};
use crate::runtime::Control;
use crate::solve::{Indexed, Solvable, solve};
use crate::text::{count, table};

/// The first-move advantage in one variant, and its statistics. It serialises as the record that
/// `report --json` prints.
///
/// ```
/// use stonepurse::app::Report;
/// use stonepurse::purses::PurseReport;
/// use stonepurse::{Control, Purses, Variant};
///
/// let report = PurseReport::new(&Purses::from_flags("--coins 10")?, &Control::new())?;
/// assert_eq!((report.figures.layouts, report.figures.ties), (66, 26));
/// # Ok::<(), stonepurse::Error>(())
/// ```
pub trait Report<G>: Serialize + Sized {
    /// Solves the variant, and measures it.
    ///
    /// # Errors
    /// As [`solve`].
    fn new(game: &G, control: &Control) -> Result<Self>;

    /// The report in sentences and tables. `game` is the variant that it is about.
    fn text(&self, game: &G) -> String;

    /// Its picture.
    fn chart(&self, game: &G) -> Chart;
}

/// The report on a game that has none of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The variant.
    #[serde(flatten)]
    pub heading: Heading,
    /// The start, for the side that moves first.
    pub value: Value,
    /// Its moves, best first.
    pub openings: Vec<MoveRecord>,
    /// Over all positions, for the side to move.
    pub outcomes: Outcomes,
    /// The plies of the best line.
    pub line_length: usize,
}

impl<G: Solvable> Report<G> for Summary {
    fn new(game: &G, control: &Control) -> Result<Self> {
        let solution = solve(game, control)?;
        let plan = solution.plan();
        let tally = |positions: Vec<G::Position>| {
            let add = |sum, position| Ok(sum + Outcomes::of(solution.value(position)?));
            positions.iter().try_fold(Outcomes::default(), add)
        };
        let mut extents = listed(plan);
        extents.retain(|extent| !plan.space().is_setup(extent.tier));
        let mut outcomes = Outcomes::default();
        for_each_tier("counting", &extents, control, |extent| {
            extent.map_parts(plan, control, tally)?.into_iter().for_each(|part| outcomes += part);
            Ok(())
        })?;
        let mut prober = Prober::new(&solution, control);
        let start = prober.probe(&game.start())?;
        Ok(Self {
            heading: Heading::of(game),
            value: start.value,
            openings: start.moves.iter().map(MoveRecord::of).collect(),
            outcomes,
            line_length: prober.best_line(&game.start())?.len(),
        })
    }

    fn text(&self, game: &G) -> String {
        format!(
            "{}\n\n{}\nOf {} positions, the side to move\n  {}.\nThe best line has {} plies.\n",
            headline(game, self.value),
            openings_table(&self.openings),
            count(self.outcomes.total()),
            self.outcomes,
            self.line_length
        )
    }

    fn chart(&self, game: &G) -> Chart {
        Chart::bars(vec![openings_bars(game, &self.openings, "move")])
    }
}

pub(crate) fn openings_table(openings: &[MoveRecord]) -> String {
    let row = |opening: &MoveRecord| {
        vec![opening.step.clone(), opening.value.to_string(), opening.outcome.to_string()]
    };
    table(&["opening", "value", "outcome"], openings.iter().map(row).collect())
}

/// `x` says what a move's text means.
pub(crate) fn openings_bars<G: Variant>(
    game: &G,
    openings: &[MoveRecord],
    x: &'static str,
) -> Bars {
    Bars {
        title: format!("Each opening of {} {}", G::NAME, game.flags()),
        x,
        y: "value for Red",
        bars: openings
            .iter()
            .map(|opening| (opening.step.clone(), opening.value.to_f64()))
            .collect(),
    }
}
