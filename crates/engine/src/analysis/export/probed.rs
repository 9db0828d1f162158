//! Rows that are made by probing each position. This suits positions that are a small share of
//! their tiers, and positions that set the board up.

use itertools::Itertools;

use super::block::{Block, RowValues};
use super::columns::{Column, Field, Until};
use super::output::Output;
use crate::analysis::by_tiers::TierProber;
use crate::analysis::probe::Prober;
use crate::error::Result;
use crate::model::{Game, Value};
use crate::runtime::Control;
use crate::solve::graph::Actions;
use crate::solve::{Indexed, Solvable};

/// Positions are probed together until their rows take about this many bytes.
pub(super) const BYTES: usize = 4 << 20;

struct Probed {
    to_come: Value,
    best: Option<String>,
    plies: Option<u32>,
    plies_to_end: Option<u32>,
    moves: Vec<Option<Value>>,
}

/// About the bytes that one [`Probed`] row takes, with its position.
pub(super) fn row_bytes<G: Game>(columns: usize) -> usize {
    size_of::<G::Position>()
        + 2 * size_of::<Result<Probed>>()
        + 96
        + columns * size_of::<Option<Value>>()
}

/// Collects positions. Whenever they fill [`BYTES`], probes them and writes their rows.
pub(super) struct ProbedRows<'a, 'o, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    prober: TierProber<'a, G>,
    /// The variant's moves, or `None` if the moves have no columns.
    actions: Option<&'a Actions>,
    columns: &'a [Column],
    output: &'a mut Output<'o>,
    waiting: Vec<G::Position>,
    control: Control,
}

impl<'a, 'o, G: Solvable> ProbedRows<'a, 'o, G> {
    pub(super) fn new(
        values: &'a dyn Indexed<Game = G>,
        columns: &'a [Column],
        actions: Option<&'a Actions>,
        output: &'a mut Output<'o>,
        control: &Control,
    ) -> Self {
        let prober = TierProber::new(values);
        Self {
            values,
            prober,
            actions,
            columns,
            output,
            waiting: Vec::new(),
            control: control.silent(),
        }
    }

    pub(super) fn push(&mut self, position: G::Position) -> Result<()> {
        self.waiting.push(position);
        let is_full = self.waiting.len() * row_bytes::<G>(self.columns.len()) >= BYTES;
        if is_full { self.flush() } else { Ok(()) }
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.flush()
    }

    fn flush(&mut self) -> Result<()> {
        let Self { values, actions, columns, .. } = *self;
        let game = values.game();
        let has = |field| columns.iter().any(|column| column.field == field);
        let has_best = has(Field::Best);
        let has_plies = has(Field::Plies(Until::Progress));
        let probe = |prober: &mut Prober<G>, position: &G::Position| {
            let evaluation = prober.evaluate(position)?;
            let standing = game.standing(position);
            let to_come = evaluation.value - standing;
            let mut moves = vec![None; actions.map_or(0, Actions::len)];
            if let Some(actions) = actions {
                for choice in &evaluation.choices {
                    moves[actions.number(&choice.step)? as usize] = Some(choice.value - standing);
                }
            }
            let plies = if has_plies { prober.plies(position, &evaluation)? } else { None };
            let plies_to_end = evaluation.plies_to_end;
            let best = if has_best { prober.first_best(position, evaluation)? } else { None };
            Ok(Probed {
                to_come,
                best: best.map(|choice| choice.step.to_string()),
                plies,
                plies_to_end,
                moves,
            })
        };
        let positions = std::mem::take(&mut self.waiting);
        let probed: Vec<Probed> =
            self.prober.map(&positions, &probe, &self.control)?.into_iter().try_collect()?;
        let best_moves = Actions::new(
            probed.iter().filter_map(|row| row.best.as_ref()).unique().cloned().collect(),
        )?;
        self.output.write(positions.len() as u64, &best_moves, &|rows, take| {
            let mut block = Block::new(game, actions.map_or(0, Actions::len));
            for row in rows.start as usize..rows.end as usize {
                let Probed { to_come, ref best, plies, plies_to_end, ref moves } = probed[row];
                let best = best.as_ref().and_then(|text| best_moves.find(text));
                block.push(
                    game,
                    &positions[row],
                    RowValues { to_come, best, plies, plies_to_end },
                )?;
                block.push_moves().copy_from_slice(moves);
                if block.rows.len() == block.capacity() || row + 1 == rows.end as usize {
                    take(&block);
                    block.clear();
                }
            }
            Ok(())
        })
    }
}
