//! The first-move advantage in one variant of the stone game, and its statistics.

use rayon::prelude::*;
use serde::Serialize;

use crate::analysis::probe::Prober;
use crate::analysis::reach::Reachable;
use crate::analysis::walk::{afford_distances, for_each_tier, largest, listed};
use crate::app::record::{Heading, MoveRecord};
use crate::app::{Signs, plot};
use crate::error::Result;

use crate::games::stones::{Endless, Position, Stones};
use crate::model::Values;
use crate::model::{Game, Side, Value, Variant};
use crate::runtime::Control;
use crate::solve::Indexed;
use crate::text::ratio;
use crate::{best_line, probe, solve};

#[derive(Serialize)]
pub(crate) struct StoneReport {
    #[serde(flatten)]
    heading: Heading<Stones>,
    pub value: Value,
    pub openings: Vec<MoveRecord>,
    #[serde(flatten)]
    pub counts: Counts,
    pub endless_share: f64,
    pub longest: Option<Longest>,
    pub line_length: usize,
    pub by_reserve: Vec<ByReserve>,
}

/// Over the positions with Red to move.
#[derive(Clone, Copy, Default, Serialize, derive_more::Add, derive_more::AddAssign)]
pub(crate) struct Counts {
    #[serde(serialize_with = "Signs::as_outcomes")]
    pub outcomes: Signs,
    #[serde(serialize_with = "Signs::as_outcomes")]
    pub reachable: Signs,
    /// Having the move against not having it, where the game is not over.
    #[serde(serialize_with = "Signs::as_comparisons")]
    pub first_move: Signs,
    /// Where best play never ends.
    pub endless: u64,
}

#[derive(Serialize)]
pub(crate) struct Longest {
    pub plies: u32,
    pub position: String,
}

#[derive(Serialize)]
pub(crate) struct ByReserve {
    pub stones: u16,
    pub value: Value,
}

impl StoneReport {
    pub(crate) fn new(game: &Stones, control: &Control) -> Result<Self> {
        let layers = listed(&crate::solve::Plan::new(game, None)?);
        afford_distances(largest(&layers), control)?;
        let (solution, reachable) = (solve(game, control)?, Reachable::new(game, control)?);
        let count = |position: &Position| {
            let (value, waiting) =
                (solution.value(position)?, Position { turn: Side::Green, ..*position });
            let (outcomes, first_move) =
                (Signs::of_value(value), Signs::of_value(value + solution.value(&waiting)?));
            // A finished game has the half stone for the last lay, or else a winner.
            let endless = if game.rules().endless == Endless::Score {
                value.halves() % 2 == 0
            } else {
                value == Value::ZERO
            };
            Ok(Counts {
                outcomes,
                reachable: if reachable.contains(position) { outcomes } else { Signs::default() },
                first_move: if game.result(position).is_none() {
                    first_move
                } else {
                    Signs::default()
                },
                endless: endless.into(),
            })
        };
        let (mut counts, mut longest) = (Counts::default(), None::<Longest>);
        for_each_tier("counting", &layers, control, |layer| {
            let positions = layer.positions(solution.plan());
            counts += positions
                .par_iter()
                .map(count)
                .try_reduce(Counts::default, |a, b| Ok::<_, crate::Error>(a + b))?;
            let plies = Prober::map(&solution, &positions, control, |prober, at| prober.prove(at))?;
            for (position, plies) in positions.iter().zip(plies) {
                if let Some(plies) = plies
                    && longest.as_ref().is_none_or(|longest| plies > longest.plies)
                {
                    longest = Some(Longest { plies, position: position.to_string() });
                }
            }
            Ok(())
        })?;
        let (start, opening) = (game.start(), probe(&solution, &game.start())?);
        let by_reserve = |stones| {
            solution
                .value(&Position { reserves: [stones; 2].into(), ..game.start() })
                .map(|value| ByReserve { stones, value })
        };
        Ok(Self {
            heading: Heading::of(game),
            value: opening.value,
            openings: opening.moves.iter().map(MoveRecord::of).collect(),
            endless_share: ratio(counts.endless as f64, counts.outcomes.total()),
            line_length: best_line(&solution, &start)?.len(),
            by_reserve: (1..=game.stones()).map(by_reserve).collect::<Result<_>>()?,
            counts,
            longest,
        })
    }

    pub(crate) fn plot(&self, game: &Stones) -> Result<String> {
        let openings =
            self.openings.iter().map(|opening| (opening.step.clone(), opening.value.to_f64()));
        let reserves =
            self.by_reserve.iter().map(|row| (row.stones.to_string(), row.value.to_f64()));
        let (flags, y) = (game.flags(), "value for Red");
        plot::bars(&[
            plot::Bars {
                title: format!("Each opening of stones {flags}"),
                x: "stones laid in each pile",
                y,
                bars: openings.collect(),
            },
            plot::Bars {
                title: "The start, with smaller reserves".into(),
                x: "stones in each reserve",
                y,
                bars: reserves.collect(),
            },
        ])
    }
}
