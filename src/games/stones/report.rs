//! The first-move advantage in one variant of the stone game, and its statistics.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::counts::Counts;
use super::{Position, Stones};
use crate::analysis::chart::{Bars, Chart};
use crate::analysis::pass::{Goal, Needs};
use crate::analysis::record::{Heading, MoveRecord};
use crate::analysis::report::{
    Report, of_solution, openings_bars, openings_table, start_and_line, whole_plan,
};
use crate::analysis::tally::{Comparisons, Outcomes};
use crate::analysis::wording::headline;
use crate::error::Result;
use crate::model::{BySide, Game, Place, Value};
use crate::runtime::Control;
use crate::solve::reach::Marks;
use crate::solve::{Indexed, Plan, Solution};
use crate::text::{count, percent, ratio, wrapped};

/// The [`Report`] on the stone game. Its counts are over the positions with Red to move.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StoneReport {
    /// The variant.
    #[serde(flatten)]
    pub heading: Heading,
    /// The start, for Red.
    pub value: Value,
    /// Its moves, best first.
    pub openings: Vec<MoveRecord>,
    /// Over all positions.
    pub outcomes: Outcomes,
    /// Over those that play can reach, in either colour.
    pub reachable: Outcomes,
    /// Having the move against not having it, where the game is not over.
    pub first_move: Comparisons,
    /// The positions in which best play never ends. Without the last lay, values do not tell.
    pub endless: Option<u64>,
    /// Their share of all.
    pub endless_share: Option<f64>,
    /// The slowest gain, if there is any.
    pub longest: Option<Longest>,
    /// The plies of the best line.
    pub line_length: usize,
    /// The start, with each size of reserve.
    pub by_reserve: Vec<ByReserve>,
}

/// The first position with the largest distance to progress.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Longest {
    /// The distance.
    pub plies: u32,
    /// The position.
    pub position: String,
}

/// The empty board with equal reserves.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ByReserve {
    /// Each reserve.
    pub stones: u16,
    /// The value for Red.
    pub value: Value,
}

impl Report<Stones> for StoneReport {
    fn new(game: &Stones, control: &Control) -> Result<Self> {
        let plan = Plan::new(game, None)?;
        let taken = Solution::bytes_of(&plan, control)? + Marks::memory(&plan) as u64;
        Needs::of(&plan, &plan.tiers().collect_vec(), Goal::Values)?
            .afford(&control.beside(taken))?;
        of_solution(game, control)
    }

    fn of(values: &dyn Indexed<Game = Stones>, control: &Control) -> Result<Self> {
        let game = values.game();
        let plan = whole_plan(values)?;
        let counts = Counts::over(values, control)?;
        let longest = counts.longest.map(|(plies, Place { tier, rank })| Longest {
            plies,
            position: plan.positions_at(tier, rank..rank + 1)[0].to_string(),
        });
        let (start, line_length) = start_and_line(values, control)?;
        let endless = game.values_tell_the_end().then_some(counts.endless);
        let by_reserve = |stones| {
            let value =
                values.value(&Position { reserves: BySide::both(stones), ..game.start() })?;
            Ok(ByReserve { stones, value })
        };
        Ok(Self {
            heading: Heading::of(game),
            value: start.value,
            openings: start.moves.iter().map(MoveRecord::of).collect(),
            outcomes: counts.outcomes,
            reachable: counts.reachable,
            first_move: counts.first_move,
            endless,
            endless_share: endless.map(|endless| ratio(endless as f64, counts.outcomes.total())),
            longest,
            line_length,
            by_reserve: (1..=game.stones).map(by_reserve).collect::<Result<_>>()?,
        })
    }

    fn text(&self, game: &Stones) -> String {
        let Self { outcomes, reachable, first_move, line_length, .. } = self;
        let longest = self.longest.as_ref().map(|Longest { plies, position }| {
            format!("The slowest gain takes {plies} plies, from {position}.\n")
        });
        let endless = self.endless.map(|endless| {
            let share = percent(endless, outcomes.total());
            format!("Best play never ends in {} positions ({share}).\n", count(endless))
        });
        format!(
            "{headline}\n\n{openings}\n\
             Of {positions} positions, the side to move\n  {outcomes}.\n\
             Of the {reached} that play can reach, it\n  {reachable}.\n\
             Against not having the move, having it is\n  {first_move}.\n\
             {endless}{longest}\
             The best line has {line_length} plies.\n\n\
             The start's value for each size of reserve:\n{reserves}",
            headline = headline(game, self.value),
            openings = openings_table(&self.openings),
            positions = count(outcomes.total()),
            reached = count(reachable.total()),
            endless = endless.unwrap_or_default(),
            longest = longest.unwrap_or_default(),
            reserves =
                wrapped(self.by_reserve.iter().map(|row| format!("{}:{}", row.stones, row.value))),
        )
    }

    fn chart(&self, game: &Stones) -> Chart {
        let reserves = Bars {
            title: "The start, with smaller reserves".into(),
            x: "stones in each reserve",
            y: "value for Red",
            bars: self
                .by_reserve
                .iter()
                .map(|row| (row.stones.to_string(), row.value.to_f64()))
                .collect(),
        };
        Chart::bars(vec![openings_bars(game, &self.openings, "stones laid in each pile"), reserves])
    }
}
