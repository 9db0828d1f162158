//! The first-move advantage in one variant of the stone game, and its statistics.

use serde::{Deserialize, Serialize};

use super::{Position, Stones};
use crate::analysis::chart::{Bars, Chart};
use crate::analysis::probe::Prober;
use crate::analysis::reach::Reachable;
use crate::analysis::record::{Heading, MoveRecord};
use crate::analysis::report::{Report, openings_bars, openings_table};
use crate::analysis::tally::{Comparisons, Outcomes};
use crate::analysis::walk::{afford_distances, for_each_tier, largest, listed};
use crate::analysis::wording::headline;
use crate::error::Result;
use crate::model::{BySide, Game, Side, Value, Values};
use crate::runtime::Control;
use crate::solve::{Indexed, Plan, Solution, solve};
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
    /// The positions in which best play never ends.
    pub endless: u64,
    /// Their share of all.
    pub endless_share: f64,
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

#[derive(Clone, Copy, Default, derive_more::AddAssign)]
struct Counts {
    outcomes: Outcomes,
    reachable: Outcomes,
    first_move: Comparisons,
    endless: u64,
}

impl Counts {
    fn over(
        positions: &[Position],
        solution: &Solution<Stones>,
        reachable: &Reachable<Stones>,
    ) -> Result<Self> {
        let game = solution.game();
        let mut counts = Self::default();
        for position in positions {
            let value = solution.value(position)?;
            counts.outcomes += Outcomes::of(value);
            counts.endless += u64::from(game.is_endless(value));
            if reachable.contains(position) {
                counts.reachable += Outcomes::of(value);
            }
            if game.result(position).is_none() {
                let waiting = -solution.value(&Position { turn: Side::Green, ..*position })?;
                counts.first_move += Comparisons::of(value - waiting);
            }
        }
        Ok(counts)
    }
}

impl Report<Stones> for StoneReport {
    fn new(game: &Stones, control: &Control) -> Result<Self> {
        let extents = listed(&Plan::new(game, None)?);
        afford_distances(largest(&extents), control)?;
        let solution = solve(game, control)?;
        let reachable = Reachable::new(game, control)?;
        let mut counts = Counts::default();
        let mut longest: Option<Longest> = None;
        for_each_tier("counting", &extents, control, |extent| {
            let count = |positions: Vec<_>| Counts::over(&positions, &solution, &reachable);
            for part in extent.map_parts(solution.plan(), control, count)? {
                counts += part;
            }
            let positions = extent.positions(solution.plan());
            let distances =
                Prober::map(&solution, &positions, control, |prober, at| prober.prove(at))?;
            for (position, plies) in positions.iter().zip(distances) {
                if plies > longest.as_ref().map(|longest| longest.plies) {
                    longest = plies.map(|plies| Longest { plies, position: position.to_string() });
                }
            }
            Ok(())
        })?;

        let mut prober = Prober::new(&solution, control);
        let start = prober.probe(&game.start())?;
        let by_reserve = |stones| {
            let value =
                solution.value(&Position { reserves: BySide::both(stones), ..game.start() })?;
            Ok(ByReserve { stones, value })
        };
        Ok(Self {
            heading: Heading::of(game),
            value: start.value,
            openings: start.moves.iter().map(MoveRecord::of).collect(),
            outcomes: counts.outcomes,
            reachable: counts.reachable,
            first_move: counts.first_move,
            endless: counts.endless,
            endless_share: ratio(counts.endless as f64, counts.outcomes.total()),
            longest,
            line_length: prober.best_line(&game.start())?.len(),
            by_reserve: (1..=game.stones).map(by_reserve).collect::<Result<_>>()?,
        })
    }

    fn text(&self, game: &Stones) -> String {
        let Self { outcomes, reachable, first_move, line_length, .. } = self;
        let longest = self.longest.as_ref().map(|Longest { plies, position }| {
            format!("The slowest gain takes {plies} plies, from {position}.\n")
        });
        format!(
            "{headline}\n\n{openings}\n\
             Of {positions} positions, the side to move\n  {outcomes}.\n\
             Of the {reached} that play can reach, it\n  {reachable}.\n\
             Against not having the move, having it is\n  {first_move}.\n\
             Best play never ends in {endless} positions ({endless_share}).\n{longest}\
             The best line has {line_length} plies.\n\n\
             The start's value for each size of reserve:\n{reserves}",
            headline = headline(game, self.value),
            openings = openings_table(&self.openings),
            positions = count(outcomes.total()),
            reached = count(reachable.total()),
            endless = count(self.endless),
            endless_share = percent(self.endless, outcomes.total()),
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
