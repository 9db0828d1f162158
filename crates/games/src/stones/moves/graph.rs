//! The graphs of the stone game's tiers.

use std::hint::select_unpredictable;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Space, Value};
use stonepurse_engine::runtime::{Control, threads};
use stonepurse_engine::solve::graph::{
    Edge, Graph, GraphKind, GraphMemory, Graphs, Listing, MoveWorth, Moves, Node, Source,
};
use stonepurse_engine::solve::vectors::cell_size;
use stonepurse_engine::solve::{Plan, Slices};
use stonepurse_engine::store::{Cells, Slice};

use super::lays::{LayList, Lays, Legal, Sizes};
use crate::stones::Stones;
use crate::stones::piles::Counts;
use crate::stones::space::{StoneSpace, lead};

pub(in crate::stones) const KIND: GraphKind<Stones> = GraphKind { footprint, build };

/// The bytes that one half's entry takes in `ExitValues::starts`, when the map has just grown.
const PER_HALF: f64 = 3.5 * size_of::<(Counts, usize)>() as f64;

fn footprint(plan: &Plan<Stones>, tiers: &[usize]) -> GraphMemory {
    let space = plan.space();
    let sizes = Sizes::of(space);
    let halves = 2.0 * lower_tiers(space, tiers).len() as f64;
    let exits = halves * (sizes.exits * cell_size(2 * space.cap + 1) + PER_HALF);
    let half = sizes.window * size_of::<i16>() as f64 + sizes.contents * size_of::<u32>() as f64;
    // Each position needs the number of its content, its value, and one copy of that value if it is
    // read from a table.
    let per_position = (size_of::<u32>() + 2 * size_of::<i16>()) as f64;
    GraphMemory { shared: sizes.bytes() + exits, per_graph: 2.0 * half, per_position }
}

/// The tiers that any of `tiers` depends on, in rising order.
fn lower_tiers(space: &StoneSpace, tiers: &[usize]) -> Vec<usize> {
    let mut is_lower = vec![false; space.tiers()];
    for lower in tiers.iter().flat_map(|&tier| space.dependencies(tier)) {
        is_lower[lower] = true;
    }
    is_lower.into_iter().positions(|is_lower| is_lower).collect()
}

fn build<'a>(
    source: Source<'a, Stones>,
    tiers: &[usize],
    control: &Control,
) -> Result<Box<dyn Graphs + 'a>> {
    let space = source.plan.space();
    // The lists of lays get three quarters of the budget, because keeping them saves far more time
    // than keeping other lists does.
    let lays = Lays::new(space, source.actions, control.budget() / 4 * 3, control)?;
    let exits = ExitValues::read(
        &lays,
        source.slices,
        &lower_tiers(space, tiers),
        &control.beside(lays.list_bytes()),
    )?;
    Ok(Box::new(StoneGraphs { lays, slices: source.slices, exits }))
}

/// What is still to come at each exit of some tiers. Higher tiers read nothing else of those tiers.
struct ExitValues {
    /// For each half, by its living stones, the index in `cells` of its first exit.
    starts: FxHashMap<Counts, usize>,
    cells: Cells,
}

impl ExitValues {
    fn read(lays: &Lays, slices: &dyn Slices, tiers: &[usize], control: &Control) -> Result<Self> {
        let space = lays.space;
        let halves = tiers.iter().flat_map(|&tier| space.halves(tier));
        let starts: FxHashMap<_, _> = halves.zip((0..).step_by(lays.exits.len())).collect();
        let mut cells = Cells::holding(starts.len() * lays.exits.len(), 2 * space.cap + 1)?;
        let read = |number: usize| {
            let values = slices.slice(tiers[number], Slice::Values, control)?;
            let mut found = Vec::new();
            for living in space.halves(tiers[number]) {
                found.extend(lays.exits.iter().map(|exit| {
                    let exists = lays.entries[exit.content as usize].reserves(living).is_some();
                    if exists { values.get(space.rank_in(&exit.piles, living) as usize) } else { 0 }
                }));
            }
            Ok(found)
        };
        let at_hand = (2 * lays.entries.len() * 2 * size_of::<i16>()) as u64;
        let width = 1 + (control.budget() / at_hand) as usize;
        let mut filled = 0;
        let mut done = 0;
        threads::stream_at_most(width, tiers.len(), &read, &mut |found| {
            cells.put(filled, &found)?;
            filled += found.len();
            done += 1;
            control.progress("preparing", done, tiers.len() as u64)
        })?;
        Ok(Self { starts, cells })
    }

    fn of(&self, living: Counts, len: usize) -> Vec<i16> {
        let start = self.starts[&living];
        self.cells.widened(start..start + len)
    }
}

struct StoneGraphs<'a> {
    lays: Lays<'a>,
    slices: &'a dyn Slices,
    exits: ExitValues,
}

/// One half of a tier: the positions in which Red, who moves, and Green have the stones of
/// `living`.
struct Half {
    living: Counts,
    first_rank: u64,
    /// The number of each position's content, indexed by the position's rank minus `first_rank`.
    contents: Vec<u32>,
    /// For each target, the packed [`MoveWorth`] of a move from this half to that target.
    window: Vec<i16>,
    /// For each target in the other half, its rank minus `other_first_rank`.
    ranks: Vec<u32>,
    other_first_rank: u64,
    /// What is still to come in a finished position of this half.
    result: MoveWorth,
}

impl StoneGraphs<'_> {
    /// Builds a half. `contents` are its own contents, `others` are the contents of the other half,
    /// and `values` are the values of the whole tier.
    fn half(&self, living: Counts, contents: Vec<u32>, others: &[u32], values: &Cells) -> Half {
        let Self { lays, exits, .. } = self;
        let space = lays.space;
        let game = &space.game;
        let to_come = |halves: i16| Value::from_halves(halves.into());
        let lead = lead(living);
        let standing = game.endless_value(lead);
        let other_first_rank = space.half(living.swapped()).start;
        let mut window = vec![0; lays.window_len()];
        let mut ranks = vec![0; lays.entries.len()];
        for (rank, &content) in (0..).zip(others) {
            let entry = lays.entries[content as usize];
            let reserves = living.swapped() - entry.held.map(usize::from);
            let is_over =
                !entry.can_lay(game, reserves.red) && !entry.can_lay(game, reserves.green);
            let value = to_come(values.get(other_first_rank as usize + rank as usize));
            window[content as usize] = MoveWorth::new(-value, is_over).packed();
            ranks[content as usize] = rank;
        }
        for captured in 1..=lays.most_captured.min(living.green) {
            let gain = game.endless_value(lead + Value::points(captured as i16)) - standing;
            let lower = exits
                .of(Counts { red: living.green - captured, green: living.red }, lays.exits.len());
            for (score, value) in window[lays.exits_after(captured)].iter_mut().zip(lower) {
                *score = MoveWorth::new(gain - to_come(value), true).packed();
            }
        }
        let result = MoveWorth::new(game.final_value(lead) - standing, true);
        let first_rank = space.half(living).start;
        Half { living, first_rank, contents, window, ranks, other_first_rank, result }
    }
}

impl Graphs for StoneGraphs<'_> {
    fn of(&self, tier: usize, control: &Control) -> Result<Box<dyn Graph + '_>> {
        let values = self.slices.slice(tier, Slice::Values, control)?;
        let livings = self.lays.space.halves(tier).collect_vec();
        let contents = livings.iter().map(|&living| self.lays.within(living)).collect_vec();
        let halves = itertools::izip!(livings, &contents, contents.iter().rev());
        let halves =
            halves.map(|(living, own, others)| self.half(living, own.clone(), others, &values));
        Ok(Box::new(StoneGraph { lays: &self.lays, halves: halves.collect(), values }))
    }

    fn spare_bytes(&self) -> u64 {
        self.lays.list_bytes()
    }
}

struct StoneGraph<'a> {
    lays: &'a Lays<'a>,

    halves: Vec<Half>,
    values: Arc<Cells>,
}

impl Graph for StoneGraph<'_> {
    fn list(
        &self,
        mut ranks: &[u64],
        _listing: Listing,
        visit: &mut dyn FnMut(Node),
    ) -> Result<()> {
        let mut spare = LayList::default();
        for half in &self.halves {
            let end = half.first_rank + half.contents.len() as u64;
            let own =
                ranks.split_off(..ranks.partition_point(|&rank| rank < end)).unwrap_or_default();
            for &rank in own {
                let content = half.contents[(rank - half.first_rank) as usize];
                let reserves =
                    half.living - self.lays.entries[content as usize].held.map(usize::from);
                let legal = self.lays.moves(content, reserves, &mut spare);
                let best = legal.targets.iter().map(|&target| half.window[target as usize]).max();
                visit(Node {
                    rank,
                    to_come: Value::from_halves(self.values.get(rank as usize).into()),
                    best: Some(best.map_or(half.result, MoveWorth::unpacked)),
                    can_cycle: true,
                    moves: best.and(Some(&StoneMoves { half, legal })),
                });
            }
        }
        Ok(())
    }
}

struct StoneMoves<'a> {
    half: &'a Half,
    legal: Legal<'a>,
}

impl Moves for StoneMoves<'_> {
    fn count(&self) -> u32 {
        self.legal.targets.len() as u32
    }

    fn staying(&self, to_come: Value, edges: &mut Vec<Edge>) {
        let Half { window, ranks, other_first_rank, .. } = self.half;
        let wanted = MoveWorth::new(to_come, false).packed();
        for (lay, &target) in self.legal.targets.iter().enumerate() {
            if window[target as usize] == wanted {
                let rank = other_first_rank + u64::from(ranks[target as usize]);
                edges.push(Edge::new(rank, self.legal.action(lay)));
            }
        }
    }

    fn first_with(&self, least: MoveWorth) -> Option<u32> {
        let least = least.packed();
        let window = &self.half.window[..];
        let action = |(&target, &action)| {
            select_unpredictable(window[target as usize] >= least, action, u32::MAX)
        };
        self.legal
            .targets
            .iter()
            .zip(self.legal.actions)
            .map(action)
            .min()
            .filter(|&first| first < u32::MAX)
    }

    fn for_each(&self, visit: &mut dyn FnMut(u32, Value)) {
        for (lay, &target) in self.legal.targets.iter().enumerate() {
            visit(
                self.legal.action(lay),
                MoveWorth::unpacked(self.half.window[target as usize]).to_come(),
            );
        }
    }
}
