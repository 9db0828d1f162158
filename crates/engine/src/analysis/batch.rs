//! Probing a list of positions in batches that fit in memory. The answers keep the list's order.

use std::collections::BTreeMap;
use std::slice;

use itertools::Itertools;

use super::by_tiers::TierProber;
use super::choices::Choice;
use super::probe::{CompactProbe, Probe, Prober};
use crate::error::Result;
use crate::model::Space;
use crate::runtime::Control;
use crate::solve::{Indexed, Plan, Solvable};

/// The bytes that the answers of one batch may always take, however little memory is to spare.
const LEAST_WAITING: u64 = 2 << 20;
/// About the bytes of one answer, without its moves and its best line.
const PER_ANSWER: usize = 160;
/// The plies of a long best line, for estimating the size of an answer.
const LINE_PLIES: usize = 128;

/// How much to find out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The position's value, and its moves, best first.
    Moves,
    /// The value and the moves, and also the best line from the position.
    Line,
}

pub(crate) struct Answer<G: Solvable> {
    pub probe: Probe<G>,
    pub line: Option<Vec<Choice<G>>>,
}

type Take<'a, G, P> = dyn FnMut(&P, Result<Answer<G>>) -> Result<()> + 'a;

/// Calls `take` with each position in turn, and with its answer. The answer is an error if the
/// values do not cover the position, or if its distances need too much memory.
pub(crate) fn probe_each<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    mut positions: &[G::Position],
    detail: Detail,
    control: &Control,
    take: &mut Take<G, G::Position>,
) -> Result<()> {
    let game = values.game();
    let mut prober = TierProber::new(values);
    while !positions.is_empty() {
        let (len, bytes) =
            fitting(game, positions, detail, LEAST_WAITING.max(control.budget() / 4));
        let control = &control.beside(bytes);
        let positions = positions.split_off(..len).expect("no more than all fit");
        let probes = prober.map(positions, &|prober, at| prober.compact_probe(at), control)?;
        let lines =
            (detail == Detail::Line).then(|| lines(&mut prober, values.plan(), positions, control));
        let mut lines = lines.transpose()?.map(Vec::into_iter);
        for (position, compact_probe) in positions.iter().zip(probes) {
            control.check()?;
            let line = lines.as_mut().and_then(Iterator::next).transpose();
            let answer = |compact_probe: CompactProbe| {
                Ok(Answer { probe: compact_probe.probe(game, position), line: line? })
            };
            take(position, compact_probe.and_then(answer))?;
        }
    }
    Ok(())
}

/// The size of the next batch: how many positions, from the first, have answers that fit in `room`
/// bytes, and how many bytes those answers take. A batch has at least one position.
fn fitting<G: Solvable>(
    game: &G,
    positions: &[G::Position],
    detail: Detail,
    room: u64,
) -> (usize, u64) {
    let line = if detail == Detail::Line { LINE_PLIES * size_of::<Choice<G>>() } else { 0 };
    let mut taken = 0;
    for (len, position) in positions.iter().enumerate() {
        let mut bytes = (PER_ANSWER + line) as u64;
        game.for_each_move(position, |_, _| bytes += CompactProbe::PER_MOVE as u64);
        if len > 0 && taken + bytes > room {
            return (len, taken);
        }
        taken += bytes;
    }
    (positions.len(), taken)
}

/// Probes one position. If a search for its distances costs too much, a pass over its tier finds
/// the distances instead.
pub fn probe<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    position: &G::Position,
    control: &Control,
) -> Result<Probe<G>> {
    let question = |prober: &mut Prober<G>, position: &_| prober.compact_probe(position);
    let mut probes = TierProber::new(values).map(slice::from_ref(position), &question, control)?;
    Ok(probes.swap_remove(0)?.probe(values.game(), position))
}

/// The best line from one position, with its distances found as for [`probe`].
pub(crate) fn best_line<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    from: G::Position,
    control: &Control,
) -> Result<Vec<Choice<G>>> {
    values.value(&from)?;
    lines(&mut TierProber::new(values), values.plan(), &[from], control)?.swap_remove(0)
}

/// The best line from each position. All the lines are extended together, one tier at a time from
/// the highest, so that each tier is visited only once.
fn lines<G: Solvable>(
    prober: &mut TierProber<G>,
    plan: &Plan<G>,
    positions: &[G::Position],
    control: &Control,
) -> Result<Vec<Result<Vec<Choice<G>>>>> {
    let mut lines = positions.iter().map(|_| Ok(Vec::new())).collect_vec();
    let mut waiting: BTreeMap<usize, Vec<(usize, G::Position)>> = BTreeMap::new();
    for (at, position) in positions.iter().enumerate() {
        if let Some(tier) = plan.tier_of(position) {
            waiting.entry(tier).or_default().push((at, position.clone()));
        }
    }
    let tiers = waiting.last_key_value().map_or(0, |(&tier, _)| tier as u64 + 1);
    while let Some((tier, members)) = waiting.pop_last() {
        control.progress("tracing", tiers - 1 - tier as u64, tiers)?;

        let is_in_tier = |position: &_| plan.space().tier_of(position) == Some(tier);
        let parts = prober.map_tier(
            tier,
            members.len(),
            &|prober, member| prober.best_line_while(&members[member].1, &is_in_tier),
            control,
        )?;
        for (&(at, _), part) in members.iter().zip(parts) {
            if let Ok(Some(last)) = part.as_ref().map(|part| part.last())
                && let Some(lower) = plan.tier_of(&last.to).filter(|&next| next < tier)
            {
                waiting.entry(lower).or_default().push((at, last.to.clone()));
            }
            match (&mut lines[at], part) {
                (Ok(line), Ok(part)) => line.extend(part),
                (line, failed) => *line = failed,
            }
        }
    }
    control.progress("tracing", tiers, tiers)?;
    Ok(lines)
}
