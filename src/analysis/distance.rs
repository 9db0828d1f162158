//! How many plies a gain takes, found backwards over the moves that keep the value.
//!
//! The graph grows breadth first from the positions asked about. A distance found in a part of it
//! is exact once it is no longer than that part is deep, so a short one needs only a small part.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::choices::{evaluate, gain};
use crate::error::{Error, Result};
use crate::model::{Game, is_progress};
use crate::model::{PositionOf, Values};
use crate::runtime::Control;

/// The positions that are evaluated side by side.
const BATCH: usize = 1 << 14;

pub(crate) struct Distances<'a, V: Values> {
    values: &'a V,
    /// By canonical form. The values may cover only the form that was met, so that is kept too.
    ids: FxHashMap<PositionOf<V>, u32>,
    positions: Vec<PositionOf<V>>,
    /// For each position that is expanded, how many successors must have a distance before it does.
    needs: Vec<u32>,
    /// Pairs of a successor and its position.
    edges: Vec<[u32; 2]>,
    /// 0 where there is none yet.
    plies: Vec<u32>,
}

impl<'a, V: Values> Distances<'a, V> {
    /// Finds the distances of `roots`, which must each have a gainer and not be finished.
    /// Fails if one has none: its value is then held up by a cycle alone.
    pub(crate) fn new(
        values: &'a V,
        roots: impl IntoIterator<Item = PositionOf<V>>,
        control: &Control,
    ) -> Result<Self> {
        let (ids, positions, needs, edges, plies) = Default::default();
        let mut graph = Self { values, ids, positions, needs, edges, plies };
        roots.into_iter().for_each(|root| _ = graph.id(root));
        let roots = graph.positions.len();
        let mut settled = 0;
        for depth in 1.. {
            graph.expand(control)?;
            let whole = graph.needs.len() == graph.positions.len();
            if whole || graph.needs.len() >= settled + settled / 2 {
                settled = graph.needs.len();
                graph.settle();
                match graph.plies[..roots]
                    .iter()
                    .position(|&plies| plies == 0 || !whole && plies > depth + 1)
                {
                    None => break,
                    Some(root) if whole => return Err(unforced(values, &graph.positions[root])),
                    Some(_) => {}
                }
            }
        }
        Ok(graph)
    }

    /// The distance of a root.
    pub(crate) fn plies(&self, root: &PositionOf<V>) -> u32 {
        self.plies[self.ids[&self.values.game().canonical(root)] as usize]
    }

    fn id(&mut self, position: PositionOf<V>) -> u32 {
        *self.ids.entry(self.values.game().canonical(&position)).or_insert_with(|| {
            self.positions.push(position);
            self.positions.len() as u32 - 1
        })
    }

    /// Expands the positions that are known and not yet expanded.
    fn expand(&mut self, control: &Control) -> Result<()> {
        let known = self.positions.len();
        while self.needs.len() < known {
            control.check()?;
            let batch = &self.positions[self.needs.len()..known.min(self.needs.len() + BATCH)];
            let successors =
                batch.par_iter().with_min_len(64).map(|position| successors(self.values, position));
            for (needs, successors) in successors.collect::<Result<Vec<_>>>()? {
                for successor in successors {
                    let edge = [self.id(successor), self.needs.len() as u32];
                    self.edges.push(edge);
                }
                self.needs.push(needs);
            }
        }
        Ok(())
    }

    fn settle(&mut self) {
        self.edges.par_sort_unstable();
        let mut needs = self.needs.clone();
        self.plies = needs.iter().map(|&needs| u32::from(needs == 0)).collect();
        self.plies.resize(self.positions.len(), 0);
        let mut firsts = vec![self.edges.len(); self.positions.len()];
        self.edges.iter().enumerate().rev().for_each(|(at, edge)| firsts[edge[0] as usize] = at);
        let mut queue: std::collections::VecDeque<_> =
            (0..needs.len()).filter(|&id| needs[id] == 0).collect();
        while let Some(id) = queue.pop_front() {
            for &[_, earlier] in
                self.edges[firsts[id]..].iter().take_while(|edge| edge[0] as usize == id)
            {
                let earlier = earlier as usize;
                if needs[earlier] == 1 {
                    self.plies[earlier] = self.plies[id] + 1;
                    queue.push_back(earlier);
                }
                needs[earlier] = needs[earlier].saturating_sub(1);
            }
        }
    }
}

/// The successors that a position's distance depends on, and how many of them it needs: the
/// gainer takes the first to arrive, and the other side the last.
fn successors<V: Values>(
    values: &V,
    position: &PositionOf<V>,
) -> Result<(u32, Vec<PositionOf<V>>)> {
    let (game, mut staying, mut leaves) = (values.game(), Vec::new(), false);
    let value = evaluate(values, position, |_, next, worth, value| {
        if worth == value && is_progress(game, position, &next) {
            leaves = true;
        } else if worth == value {
            staying.push(next);
        }
    })?;
    Ok(match value > game.standing(position) {
        true if leaves => (0, Vec::new()),
        true => (1, staying),
        false => (staying.len() as u32, staying),
    })
}

fn unforced<V: Values>(values: &V, position: &PositionOf<V>) -> Error {
    Error::WrongValue(format!(
        "{position} is stored with a gain of {}, which cannot be forced: only a cycle holds it up; \
         solve it again",
        values.value(position).map_or(0, |value| gain(values.game(), position, value)) as f64 / 2.0
    ))
}
