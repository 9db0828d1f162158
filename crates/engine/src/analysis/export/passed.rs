//! Rows from the pass over whole tiers.

use std::ops::Range;

use itertools::Itertools;

use super::Filter;
use super::block::{Block, RowValues};
use super::output::Output;
use super::selection::{Numbers, Selected, Selection};
use crate::analysis::pass::{Analysis, Goal, Pass, PassMemory};
use crate::error::Result;
use crate::model::Space;
use crate::runtime::Control;
use crate::solve::graph::{Actions, Graph, Listing};
use crate::solve::reach::Twins;
use crate::solve::{Indexed, Plan, Solvable};

/// Small tiers are taken together in a *bundle*, until they hold about this many bytes. A batch
/// never spans two bundles, so changing this number can change the exported file.
const BUNDLE_BYTES: f64 = (2 << 20) as f64;

/// The bytes that a tier holds in memory while its rows are written.
fn held<G: Solvable>(plan: &Plan<G>, tier: usize, needs: &PassMemory, filter: &Filter) -> f64 {
    let graph = if filter.moves { needs.graph(plan, tier) } else { 0.0 };
    let is_thinned = filter.sifts() || filter.sample.is_some();
    let per_rank = if filter.traces() { Twins::of(plan, tier).per_rank() } else { 1 };
    let rows = (per_rank * plan.space().listed(tier)).min(filter.sample.unwrap_or(u64::MAX));
    let numbers = if is_thinned { rows as usize * size_of::<u64>() } else { 0 };
    needs.analysis(plan, tier) + graph + (numbers + size_of::<Ready>()) as f64
}

/// About the bytes of the largest bundle of these tiers, and an upper bound on the number of
/// bundles.
pub(super) fn bundles<G: Solvable>(
    plan: &Plan<G>,
    tiers: &[usize],
    pass: &PassMemory,
    filter: &Filter,
) -> (f64, f64) {
    let held = || tiers.iter().map(|&tier| held(plan, tier, pass, filter));
    let all: f64 = held().sum();
    let largest = all.min(BUNDLE_BYTES + held().fold(0.0, f64::max));
    (largest, (all / BUNDLE_BYTES + 1.0).min(tiers.len() as f64))
}

/// A tier that the pass has finished, so that its rows can be made.
struct Ready<'a> {
    tier: usize,
    analysis: Analysis,
    /// The tier's graph, which is kept only if the values of the moves are exported.
    graph: Option<Box<dyn Graph + 'a>>,
    /// Which of the bundle's rows belong to this tier.
    rows: Range<u64>,
    /// The number that each of those rows has in the tier.
    numbers: Numbers,
}

/// Writes the rows of `selection`, a bundle at a time. The budget of `control` is the memory for
/// the pass.
pub(super) fn write<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    filter: &Filter,
    selection: &Selection<G>,
    actions: &Actions,
    output: &mut Output,
    control: &Control,
) -> Result<()> {
    let plan = values.plan();
    let tiers_of = |tiers: &[Selected]| tiers.iter().map(|tier| tier.extent.tier).collect_vec();
    let tiers = tiers_of(&selection.tiers);
    let needs = PassMemory::of(plan, &tiers, Goal::BestMoves)?;
    let pass = Pass::new(values, &tiers, Goal::BestMoves, Some(actions), control)?;
    let moves = if filter.moves { actions.len() } else { 0 };
    let mut left = &selection.tiers[..];
    while !left.is_empty() {
        let mut bytes = 0.0;
        let is_last = |tier: &Selected| {
            bytes += held(plan, tier.extent.tier, &needs, filter);
            bytes >= BUNDLE_BYTES
        };
        let len = left.iter().position(is_last).map_or(left.len(), |last| last + 1);
        let bundle = left.split_off(..len).expect("a bundle is a part of the tiers");
        let analysed = pass.map(&tiers_of(bundle), &|tier| {
            Ok((tier.analysis, filter.moves.then_some(tier.graph)))
        })?;
        let mut ready = Vec::new();
        let mut rows = 0;
        for (selected, (analysis, graph)) in bundle.iter().zip(analysed) {
            let numbers = selection.numbers(selected, control)?;
            let first = rows;
            rows += numbers.len();
            ready.push(Ready {
                tier: selected.extent.tier,
                analysis,
                graph,
                rows: first..rows,
                numbers,
            });
        }
        output.write(rows, actions, &|rows, take| {
            let mut block = Block::new(plan.game(), moves);
            let first = ready.partition_point(|tier| tier.rows.end <= rows.start);
            for tier in ready[first..].iter().take_while(|tier| tier.rows.start < rows.end) {
                let own = rows.start.max(tier.rows.start) - tier.rows.start
                    ..rows.end.min(tier.rows.end) - tier.rows.start;
                for first in own.clone().step_by(block.capacity()) {
                    tier.fill(
                        selection,
                        first..own.end.min(first + block.capacity() as u64),
                        &mut block,
                    )?;
                    take(&block);
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

impl Ready<'_> {
    /// Fills `block` with some of this tier's rows. `rows` counts from the tier's first row.
    fn fill<G: Solvable>(
        &self,
        selection: &Selection<G>,
        rows: Range<u64>,
        block: &mut Block,
    ) -> Result<()> {
        let plan = selection.plan();
        let game = plan.game();
        let analysis = &self.analysis;
        let numbers = self.numbers.get(rows);
        block.clear();
        let mut push = |rank, position: &_| {
            let plies = analysis.distances.get(rank).filter(|_| game.can_cycle(position));
            let values = RowValues {
                to_come: analysis.to_come(rank),
                best: analysis.best(rank),
                plies,
                plies_to_end: selection.plies_to_end(position)?,
            };
            block.push(game, position, values)
        };
        let ranks = if selection.has_twins() {
            let positions = selection.positions(self.tier, &numbers)?;
            positions.iter().try_for_each(|(rank, position)| push(*rank, position))?;
            positions.into_iter().map(|(rank, _)| rank).collect()
        } else {
            plan.try_for_each_at(self.tier, &numbers, push)?;
            numbers
        };
        self.graph.as_ref().map_or(Ok(()), |graph| push_moves(&**graph, &ranks, block))
    }
}

/// Adds the values of the moves to `block`, whose rows have these `ranks`. Twins share a rank, and
/// so get the same values to come.
fn push_moves(graph: &dyn Graph, ranks: &[u64], block: &mut Block) -> Result<()> {
    let mut rows_by_rank = ranks.chunk_by(|a, b| a == b).map(<[_]>::len);
    graph.list(&ranks.iter().copied().dedup().collect_vec(), Listing::All, &mut |node| {
        for _ in 0..rows_by_rank.next().expect("each rank has a row") {
            let values = block.push_moves();
            if let Some(moves) = &node.moves {
                moves.for_each(&mut |action, to_come| values[action as usize] = Some(to_come));
            }
        }
    })
}
