//! The [`Report`] trait, and the [`Summary`] that serves as the report of any game.

use serde::{Deserialize, Serialize};

use super::batch;
use super::census::{Census, Counts};
use super::chart::{Bars, Chart, Quantity};
use super::probe::Probe;
use super::record::{Heading, MoveRecord};
use super::wording::{headline, variant_title};
use crate::error::{Error, Result};
use crate::model::{Place, Space, Value, Variant};
use crate::runtime::Control;
use crate::solve::{Indexed, Plan, Solvable, solve};
use crate::store::Slice;
use crate::text::table;

/// The first-move advantage in one variant, and the variant's statistics. A report serialises as
/// the record that `report --json` prints.
pub trait Report<G: Solvable>: Serialize + Sized {
    /// Solves the variant, and makes its report.
    ///
    /// # Errors
    /// As [`solve`].
    fn new(game: &G, control: &Control) -> Result<Self> {
        of_solution(game, control)
    }

    /// Makes the report from the values of a whole variant, such as a table.
    ///
    /// # Errors
    /// [`Error::Request`] if the values cover only an endgame, [`Error::TooLarge`], and as
    /// [`Values::value`](crate::solve::Values::value).
    fn of(values: &dyn Indexed<Game = G>, control: &Control) -> Result<Self>;

    /// The report in sentences and tables. `game` is the variant that the report is about.
    fn text(&self, game: &G) -> String;

    /// The report as a chart. `game` is the variant that the report is about.
    fn chart(&self, game: &G) -> Chart;
}

/// Solves `game` and makes its report from the solution. This is the default of [`Report::new`],
/// for a report that overrides that method to call.
pub fn of_solution<G: Solvable, R: Report<G>>(game: &G, control: &Control) -> Result<R> {
    let solution = solve(game, control)?;
    R::of(&solution, &control.beside(solution.bytes()))
}

/// The plan of `values`, which must cover the whole variant.
///
/// # Errors
/// [`Error::Request`] if the values cover only an endgame.
pub fn whole_plan<G: Solvable>(values: &dyn Indexed<Game = G>) -> Result<&Plan<G>> {
    let plan = values.plan();
    let is_cut = || match plan.listing() {
        Some(_) => Ok(values.get(&plan.game().start())?.is_none()),
        None => Ok::<_, Error>(plan.tiers().count() < plan.game().space()?.tiers()),
    };
    match plan.up_to() {
        Some(limit) if is_cut()? => Err(Error::Request(format!(
            "a report needs the whole variant, and the table ends at ‹up-to {limit}›; solve it without that"
        ))),
        _ => Ok(plan),
    }
}

/// The start's value and its moves, best first.
pub fn start_and_openings<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    control: &Control,
) -> Result<(Value, Vec<MoveRecord>)> {
    let Probe { value, moves, .. } =
        batch::probe(values, &values.game().start(), &control.silent())?;
    Ok((value, moves.iter().map(MoveRecord::of).collect()))
}

/// The report on a game that has none of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The variant.
    #[serde(flatten)]
    pub heading: Heading,
    /// The value of the start, for the side that moves first.
    pub value: Value,
    /// The moves from the start, best first.
    pub openings: Vec<MoveRecord>,
    /// The counts over all positions.
    #[serde(flatten)]
    pub census: Census,
    /// The longest win, in a game whose values come with the plies to the end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub longest: Option<LongestWin>,
}

/// The position in which the side to move needs the most plies to win.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LongestWin {
    /// The plies until the game is over, if the winner hurries and the loser delays.
    pub plies_to_end: u32,
    /// The first position with so many plies.
    pub position: String,
}

impl LongestWin {
    fn of<G: Solvable>(values: &dyn Indexed<Game = G>, control: &Control) -> Result<Option<Self>> {
        let plan = values.plan();
        let Some(slices) = values.slices().filter(|_| plan.has_plies_to_end()) else {
            return Ok(None);
        };
        // The cell of a longer win is greater.
        let mut longest = (0, Place { tier: 0, rank: 0 });
        for tier in plan.tiers() {
            let cells = slices.slice(tier, Slice::Values, control)?;
            for rank in 0..plan.space().listed(tier) {
                if cells.get(rank as usize) > longest.0 {
                    longest = (cells.get(rank as usize), Place { tier, rank });
                }
            }
        }
        let Some(plies_to_end) = plan.scale().read(longest.0).plies_to_end else { return Ok(None) };
        Ok(Some(Self { plies_to_end, position: plan.position_at(longest.1)?.to_string() }))
    }
}

impl<G: Solvable> Report<G> for Summary {
    fn of(values: &dyn Indexed<Game = G>, control: &Control) -> Result<Self> {
        let census = Census::new(whole_plan(values)?, &Counts::over(values, None, control)?)?;
        let (value, openings) = start_and_openings(values, control)?;
        Ok(Self {
            heading: Heading::of(values.game()),
            value,
            openings,
            census,
            longest: LongestWin::of(values, control)?,
        })
    }

    fn text(&self, game: &G) -> String {
        let longest = self.longest.as_ref().map(|LongestWin { plies_to_end, position }| {
            format!("The longest win takes {plies_to_end} plies, as from {position}.\n")
        });
        format!(
            "{}\n\n{}\n{}{}",
            headline(game, self.value),
            openings_table(&self.openings),
            self.census,
            longest.unwrap_or_default()
        )
    }

    fn chart(&self, game: &G) -> Chart {
        Chart::of([openings_bars(game, &self.openings, "move")])
    }
}

/// A table in plain text, with a row for each opening: its move, its value and its outcome.
pub fn openings_table(openings: &[MoveRecord]) -> String {
    let row = |opening: &MoveRecord| {
        vec![opening.step.clone(), opening.value.to_string(), opening.outcome.to_string()]
    };
    table(&["opening", "value", "outcome"], openings.iter().map(row).collect())
}

/// A bar chart of the openings' values. `x` labels the horizontal axis, and should say what the
/// text of a move means.
pub fn openings_bars<G: Variant>(game: &G, openings: &[MoveRecord], x: &str) -> Bars {
    Bars {
        title: format!("Each opening of {}", variant_title(game.blueprint().name, &game.flags())),
        x: x.into(),
        y: Quantity::value_for(game.to_move(&game.start())),
        bars: openings
            .iter()
            .map(|opening| (opening.step.clone(), opening.value.to_f64()))
            .collect(),
    }
}
