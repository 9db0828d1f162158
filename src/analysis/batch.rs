//! Probing many positions. They are worked through by tiers, since values may hold only one at a
//! time, and are answered in their own order.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::choices::Choice;
use super::probe::{Probe, Prober, Verdict};
use crate::error::Result;
use crate::model::Space;
use crate::runtime::Control;
use crate::solve::{Indexed, Solvable};

/// The bytes of answers that wait for their turn, however little memory is to spare.
const LEAST_WAITING: u64 = 4 << 20;
/// About the bytes of a waiting answer without its moves, and the plies of a long best line.
const PER_ANSWER: usize = 160;
const LINE_PLIES: usize = 128;

/// How much to find out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Its value, and its moves in order.
    Moves,
    /// The best line too.
    Line,
}

pub(crate) struct Answer<G: Solvable> {
    pub probe: Probe<G>,
    pub line: Option<Vec<Choice<G>>>,
}

type Take<'a, G, P> = dyn FnMut(&P, Option<Answer<G>>) -> Result<()> + 'a;

/// Calls `take` with each position in turn, and with its answer if it is covered.
pub(crate) fn probe_each<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    mut positions: &[G::Position],
    detail: Detail,
    control: &Control,
    take: &mut Take<G, G::Position>,
) -> Result<()> {
    let game = values.game();
    let spare = control.budget().saturating_sub(values.bytes());
    let control = &control.clone().memory(spare / 2);
    while !positions.is_empty() {
        let len = fitting(game, positions, detail, LEAST_WAITING.max(spare / 4));
        let positions = positions.split_off(..len).expect("no more than all fit");
        let batch = Batch { values, positions, control };
        let verdicts = batch.verdicts()?;
        let mut lines =
            (detail == Detail::Line).then(|| batch.lines()).transpose()?.map(Vec::into_iter);
        for (position, verdict) in positions.iter().zip(verdicts) {
            control.check()?;
            let line = lines.as_mut().and_then(Iterator::next);
            take(
                position,
                verdict.map(|verdict| Answer { probe: verdict.probe(game, position), line }),
            )?;
        }
    }
    Ok(())
}

/// How many of the first positions have answers that fit in `bytes`. It is at least one.
fn fitting<G: Solvable>(game: &G, positions: &[G::Position], detail: Detail, bytes: u64) -> usize {
    let line = if detail == Detail::Line { LINE_PLIES * size_of::<Choice<G>>() } else { 0 };
    let mut taken = 0;
    let fits = |position: &&G::Position| {
        game.for_each_move(position, |_, _| taken += Verdict::PER_MOVE);
        taken += PER_ANSWER + line;
        taken as u64 <= bytes
    };
    positions.iter().take_while(fits).count().max(1)
}

struct Batch<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    positions: &'a [G::Position],
    control: &'a Control,
}

impl<G: Solvable> Batch<'_, G> {
    fn verdicts(&self) -> Result<Vec<Option<Verdict>>> {
        let plan = self.values.plan();
        // Tiers of one limit, and near ranks, share the blocks of a table.
        let place = |(at, position)| {
            let tier = plan.tier_of(position)?;
            let rank = plan.space().rank(position).map(|place| place.rank);
            Some((plan.space().limit(tier), tier, rank, at))
        };
        let mut placed = self.positions.iter().enumerate().filter_map(place).collect_vec();
        placed.sort_unstable();
        let mut verdicts = vec![None; self.positions.len()];
        let mut done = 0;
        for members in placed.chunk_by(|(_, tier, ..), (_, next, ..)| tier == next) {
            let asked = members.iter().map(|&(.., at)| self.positions[at].clone()).collect_vec();
            let found =
                Prober::map(self.values, &asked, self.control, |prober, at| prober.verdict(at))?;
            for (&(.., at), verdict) in members.iter().zip(found) {
                verdicts[at] = Some(verdict);
            }
            done += members.len() as u64;
            self.control.progress("probing", done, placed.len() as u64)?;
        }
        Ok(verdicts)
    }

    /// All lines go down through the tiers together.
    fn lines(&self) -> Result<Vec<Vec<Choice<G>>>> {
        let plan = self.values.plan();
        let mut lines = self.positions.iter().map(|_| Vec::new()).collect_vec();
        let mut waiting: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (at, position) in self.positions.iter().enumerate() {
            if let Some(tier) = plan.tier_of(position) {
                waiting.entry(tier).or_default().push(at);
            }
        }
        let tiers = waiting.last_key_value().map_or(0, |(&tier, _)| tier as u64 + 1);
        while let Some((tier, members)) = waiting.pop_last() {
            self.control.progress("tracing", tiers - 1 - tier as u64, tiers)?;
            let end = |&at: &usize| {
                lines[at].last().map_or(&self.positions[at], |last: &Choice<G>| &last.to).clone()
            };
            let ends = members.iter().map(end).collect_vec();
            let parts = Prober::map(self.values, &ends, self.control, |prober, from| {
                prober.best_line_while(from, &|at| plan.space().tier_of(at) == Some(tier))
            })?;
            for (at, part) in members.into_iter().zip(parts) {
                let next = part.last().and_then(|last| plan.tier_of(&last.to));
                if let Some(lower) = next.filter(|&next| next < tier) {
                    waiting.entry(lower).or_default().push(at);
                }
                lines[at].extend(part);
            }
        }
        self.control.progress("tracing", tiers, tiers)?;
        Ok(lines)
    }
}
