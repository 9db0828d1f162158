//! The first-move advantage in one variant of the stone game, and its statistics.

use itertools::iproduct;
use serde::{Deserialize, Serialize};
use stonepurse_engine::analysis::census::{Census, Counts};
use stonepurse_engine::analysis::chart::{Bars, Chart, Quantity};
use stonepurse_engine::analysis::pie::Pie;
use stonepurse_engine::analysis::record::{Heading, MoveRecord};
use stonepurse_engine::analysis::report::{
    Report, of_solution, openings_bars, openings_table, start_and_openings, whole_plan,
};
use stonepurse_engine::analysis::tally::{Comparisons, Outcomes};
use stonepurse_engine::analysis::wording::headline;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Side, Value};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::{Indexed, Plan, Solution};
use stonepurse_engine::text::{count, percent, ratio, wrapped};

use super::{Endless, Position, Stones};

/// The [`Report`] on the stone game. Its counts are over the positions with Red to move.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StoneReport {
    /// The variant that the report is about.
    #[serde(flatten)]
    pub heading: Heading,
    /// The value of the starting position, for Red.
    pub value: Value,
    /// Red's moves from the starting position, best first.
    pub openings: Vec<MoveRecord>,
    /// The counts over all positions, whether or not play reaches them.
    #[serde(flatten)]
    pub census: Census,
    /// The outcomes of the unfinished positions that play reaches, with either side to move.
    pub reachable: Outcomes,
    /// In how many unfinished positions having the move is better than not having it, as good, or
    /// worse.
    pub first_move: Comparisons,
    /// The number of positions in which best play never ends. It is `None` where a value does not
    /// show whether play ends: under [`LastLay::Nothing`](super::LastLay::Nothing), and under
    /// [`Margin::Outcome`](super::Margin::Outcome) unless endless play is a draw.
    pub endless: Option<u64>,
    /// `endless` as a share of all positions, from 0 to 1.
    pub endless_share: Option<f64>,
    /// The position in which a gain takes the most plies, or `None` if no position has a gain to
    /// come.
    pub longest: Option<Longest>,
    /// The value of the empty board for each size of reserve from 1 up, with equal reserves.
    pub by_reserve: Vec<ByReserve>,
    /// The value of the empty board for each pair of reserves. It is `None` if values say only who
    /// wins, since the lead that unequal reserves imply can then not be subtracted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handicaps: Option<Vec<Handicap>>,
    /// The start under the pie rule, which lets Green change sides after the first move.
    pub pie: Pie,
}

/// The value of the empty board with any two reserves, counted as if nothing had been captured yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Handicap {
    /// Red's reserve.
    pub red: u16,
    /// Green's reserve.
    pub green: u16,
    /// The value for Red.
    pub value: Value,
}

/// The bytes that the handicaps take: once as a list, and twice as JSON.
fn handicap_bytes(game: &Stones) -> u64 {
    const EACH: u64 = 100;
    if game.has_no_margins() { 0 } else { u64::from(game.stones).pow(2) * EACH }
}

/// All handicaps, ordered by Red's reserve and then by Green's.
fn handicaps(values: &dyn Indexed<Game = Stones>) -> Result<Vec<Handicap>> {
    let game = values.game();
    let handicap = |(red, green)| {
        let position = Position { reserves: BySide { red, green }, ..game.start() };
        Ok(Handicap { red, green, value: values.value(&position)? - game.standing(&position) })
    };
    iproduct!(1..=game.stones, 1..=game.stones).map(handicap).collect()
}

/// The position with the largest distance to progress. Of several such positions, it is the first
/// by tier and rank.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Longest {
    /// The distance to progress, in plies.
    pub plies: u32,
    /// The position, in the game's notation.
    pub position: String,
}

/// The value of the empty board with equal reserves.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ByReserve {
    /// The stones in each player's reserve.
    pub stones: u16,
    /// The value for Red.
    pub value: Value,
}

impl Report<Stones> for StoneReport {
    fn new(game: &Stones, control: &Control) -> Result<Self> {
        let plan = Plan::new(game, None)?;
        let held = Solution::bytes_of(&plan, control)? + handicap_bytes(game);
        Counts::afford(&plan, &control.beside(held))?;
        of_solution(game, control)
    }

    fn of(values: &dyn Indexed<Game = Stones>, control: &Control) -> Result<Self> {
        let game = values.game();
        let plan = whole_plan(values)?;
        let counts = Counts::with_reachable(values, &control.beside(handicap_bytes(game)))?;
        let longest = counts
            .longest
            .map(|(plies, place)| {
                plan.position_at(place).map(|at| Longest { plies, position: at.to_string() })
            })
            .transpose()?;
        let (value, openings) = start_and_openings(values, control)?;
        let endless = game.values_tell_the_end().then_some(match game.rules.endless {
            Endless::Score => counts.whole_values,
            Endless::Draw => counts.outcomes.draw,
        });
        let by_reserve = |stones| {
            let value =
                values.value(&Position { reserves: BySide::both(stones), ..game.start() })?;
            Ok(ByReserve { stones, value })
        };
        Ok(Self {
            heading: Heading::of(game),
            value,
            openings,
            census: Census::new(plan, &counts)?,
            reachable: counts.reachable,
            first_move: counts.first_move,
            endless,
            endless_share: endless.map(|endless| ratio(endless as f64, counts.outcomes.total())),
            longest,
            by_reserve: (1..=game.stones).map(by_reserve).collect::<Result<_>>()?,
            handicaps: (!game.has_no_margins()).then(|| handicaps(values)).transpose()?,
            pie: Pie::of(values)?,
        })
    }

    fn text(&self, game: &Stones) -> String {
        let Self { census, reachable, first_move, pie, .. } = self;
        let mut text = format!(
            "{headline}\n{pie}\n\n{openings}\n{census}\
             Of the {reached} unfinished positions that play reaches, with Red or Green to move, the side to move\n  {reachable}.\n\
             Against not having the move, having it is\n  {first_move}.\n",
            headline = headline(game, self.value),
            openings = openings_table(&self.openings),
            reached = count(reachable.total()),
        );
        if let Some(endless) = self.endless {
            let share = percent(endless, census.outcomes.total());
            text += &format!("Best play never ends in {} positions ({share}).\n", count(endless));
        }
        if let Some(Longest { plies, position }) = &self.longest {
            text += &format!("The slowest gain takes {plies} plies, from {position}.\n");
        }
        text += "\nThe start's value for each size of reserve:\n";
        text += &wrapped(self.by_reserve.iter().map(|row| format!("{}:{}", row.stones, row.value)));
        if let Some(handicaps) = &self.handicaps {
            let against_all = handicaps.iter().filter(|row| row.green == game.stones);
            text += &format!(
                "The same for each reserve of Red's, against {} of Green's:\n",
                game.stones
            );
            text += &wrapped(against_all.map(|row| format!("{}:{}", row.red, row.value)));
        }
        text
    }

    fn chart(&self, game: &Stones) -> Chart {
        let reserves = Bars {
            title: "The start, with smaller reserves".into(),
            x: "stones in each reserve".into(),
            y: Quantity::value_for(Side::Red),
            bars: self
                .by_reserve
                .iter()
                .map(|row| (row.stones.to_string(), row.value.to_f64()))
                .collect(),
        };
        Chart::of([openings_bars(game, &self.openings, "stones laid in each pile"), reserves])
    }
}
