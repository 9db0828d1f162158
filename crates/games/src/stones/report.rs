//! The first-move advantage in one variant of the stone game, and its statistics.

use itertools::iproduct;
use serde::{Deserialize, Serialize};
use stonepurse_engine::analysis::census::{Census, Counts};
use stonepurse_engine::analysis::chart::{Bars, Chart};
use stonepurse_engine::analysis::pie::Pie;
use stonepurse_engine::analysis::record::{Heading, MoveRecord};
use stonepurse_engine::analysis::report::{
    Report, of_solution, openings_bars, openings_table, start_and_openings, whole_plan,
};
use stonepurse_engine::analysis::tally::{Comparisons, Outcomes};
use stonepurse_engine::analysis::wording::headline;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Value};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::{Indexed, Plan, Solution};
use stonepurse_engine::text::{count, percent, ratio, wrapped};

use super::{Endless, Position, Stones};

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
    #[serde(flatten)]
    pub census: Census,
    /// The outcomes of the unfinished positions that play reaches, with either side to move.
    pub reachable: Outcomes,
    /// Having the move against not having it, where the game is not over.
    pub first_move: Comparisons,
    /// The positions in which best play never ends. Without the last lay, values do not tell.
    pub endless: Option<u64>,
    /// Their share of all.
    pub endless_share: Option<f64>,
    /// The slowest gain, if there is any.
    pub longest: Option<Longest>,
    /// The start, with each size of reserve.
    pub by_reserve: Vec<ByReserve>,
    /// The same with each pair of reserves. Where endless play is a draw, the values do not tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handicaps: Option<Vec<Handicap>>,
    /// If Green may change sides after the first move.
    pub pie: Pie,
}

/// The empty board with any reserves, and with nothing captured yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Handicap {
    /// Red's reserve.
    pub red: u16,
    /// Green's.
    pub green: u16,
    /// The value for Red.
    pub value: Value,
}

/// What the handicaps take, as a list and twice as JSON.
fn handicap_bytes(game: &Stones) -> u64 {
    const EACH: u64 = 100;
    if game.rules.endless == Endless::Score { u64::from(game.stones).pow(2) * EACH } else { 0 }
}

/// By Red's reserve, and then by Green's.
fn handicaps(values: &dyn Indexed<Game = Stones>) -> Result<Vec<Handicap>> {
    let game = values.game();
    let handicap = |(red, green)| {
        let position = Position { reserves: BySide { red, green }, ..game.start() };
        Ok(Handicap { red, green, value: values.value(&position)? - game.standing(&position) })
    };
    iproduct!(1..=game.stones, 1..=game.stones).map(handicap).collect()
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
            .map(|(plies, place)| Longest { plies, position: plan.position_at(place).to_string() });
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
            census: Census::new(plan, &counts),
            reachable: counts.reachable,
            first_move: counts.first_move,
            endless,
            endless_share: endless.map(|endless| ratio(endless as f64, counts.outcomes.total())),
            longest,
            by_reserve: (1..=game.stones).map(by_reserve).collect::<Result<_>>()?,
            handicaps: (game.rules.endless == Endless::Score)
                .then(|| handicaps(values))
                .transpose()?,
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
