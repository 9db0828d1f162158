//! The stone game's tuned engine.
//!
//! A step is the layers with one sum of living stones. They do not depend on each other, so each
//! thread takes whole layers. Only a [`Store`] of what later layers read is kept. Any layer can be
//! solved again from that, and is when a position in it is asked for.

mod graph;
mod layer;
mod lays;
mod records;
mod size;
mod store;
mod sweep;
mod tile;

use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use fearless_simd::Level;
use rayon::prelude::*;

use self::graph::Graph;
use self::layer::{Layer, Workspace};
use self::store::{Solved, Store};
use crate::error::Result;
use crate::games::stones::space::StonesIndex;
use crate::games::stones::{Position, Stones};
use crate::model::{Game, Value};
use crate::model::{Index, Sink, Source};
use crate::runtime::Control;
use crate::solve::cell::{Cell, with_simd};
use crate::solve::{Engine, Tuned};

/// Layers that were asked for are all kept, if all of them would take no more than this.
const MOST_KEPT: f64 = (1u64 << 30) as f64;

impl Tuned for Stones {
    fn memory(index: &StonesIndex, recording: bool) -> Result<f64> {
        size::memory(index, recording)
    }

    fn engine(
        index: Arc<StonesIndex>,
        level: Level,
        control: &Control,
    ) -> Result<Box<dyn Engine<Self>>> {
        Ok(if i8::holds(size::largest_value(&index)) {
            Box::new(StonesEngine::<i8>::new(index, level, control)?)
        } else {
            Box::new(StonesEngine::<i16>::new(index, level, control)?)
        })
    }
}

struct StonesEngine<T> {
    index: Arc<StonesIndex>,
    level: Level,
    graph: Graph,
    store: Store<T>,
    done: usize,
    idle: Mutex<Vec<Workspace<T>>>,
    /// Each layer that has been asked for, whole. Empty if they would not all fit.
    kept: Vec<OnceLock<Vec<Solved<T>>>>,
    /// Otherwise the last one.
    last: RwLock<Vec<Solved<T>>>,
}

impl<T: Cell> StonesEngine<T> {
    fn new(index: Arc<StonesIndex>, level: Level, control: &Control) -> Result<Self> {
        let (graph, layers) = (Graph::new(&index, control)?, (index.cap + 1).pow(2));
        let all =
            layers as f64 * (graph.slots.len() * graph.shape.packed_len() * size_of::<T>()) as f64;
        let spare = control.budget() as f64 - size::memory(&index, false)?;
        let kept = (0..layers)
            .filter(|_| all <= MOST_KEPT.min(spare / 2.0))
            .map(|_| OnceLock::new())
            .collect();
        let (store, idle, last) =
            (Store::new(&graph, index.cap)?, Mutex::default(), RwLock::default());
        Ok(Self { index, level, graph, store, done: 0, idle, kept, last })
    }

    /// Solves the layer with these living stones, the larger number first.
    fn solve(&self, living: [usize; 2], slots: usize, control: &Control) -> Result<Vec<Solved<T>>> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let space = idle().pop();
        let mut space = space.map_or_else(|| Workspace::new(&self.graph), Ok)?;
        let (game, graph, store) = (self.index.game(), &self.graph, &self.store);
        let solved = with_simd!(self.level, simd => Layer { simd, game, graph, store, living }.solve(&mut space, slots, control));
        idle().push(space);
        solved
    }

    fn keep(&mut self, layers: Vec<Solved<T>>) {
        layers.into_iter().for_each(|solved| self.store.keep(&self.graph, solved));
        self.done += 1;
    }

    /// A cell that the store does not have.
    #[inline]
    fn solved_again(
        &self,
        living @ [own, other]: [usize; 2],
        (slot, stones): (usize, [usize; 2]),
    ) -> Result<T> {
        let find = |layer: &[Solved<T>]| {
            layer
                .iter()
                .find(|side| side.living == living)
                .map(|side| side.packed.get(slot, stones))
        };
        let (more, fewer) = (own.max(other), own.min(other));
        let kept = self.kept.get(more * (self.index.cap + 1) + fewer);
        let found = match kept {
            Some(kept) => kept.get().and_then(|layer| find(layer)),
            None => find(&self.last.read().unwrap_or_else(PoisonError::into_inner)),
        };
        if let Some(cell) = found {
            return Ok(cell);
        }
        // Threads that want the same layer wait here, and only the first solves it.
        let mut last = self.last.write().unwrap_or_else(PoisonError::into_inner);
        loop {
            if let Some(cell) = find(kept.and_then(OnceLock::get).unwrap_or(&last)) {
                return Ok(cell);
            }
            last.clear();
            let layer = self.solve([more, fewer], self.graph.slots.len(), &Control::new())?;
            match kept {
                Some(kept) => _ = kept.set(layer),
                None => *last = layer,
            }
        }
    }
}

impl<T: Cell> Engine<Stones> for StonesEngine<T> {
    fn steps(&self) -> Vec<u64> {
        let cells = |sum| {
            records::livings(&self.index, sum, [0, 0])
                .map(|own| self.index.census.at_most(own, sum - own) as u64)
                .sum()
        };
        (0..=2 * self.index.cap).map(cells).collect()
    }

    fn done(&self) -> usize {
        self.done
    }

    fn steps_for(&self, position: &Position) -> usize {
        self.index.game().layer(position) as usize + 1
    }

    fn advance(&mut self, record: Option<&mut dyn Sink>, control: &Control) -> Result<()> {
        let (sum, slots) =
            (self.done, if record.is_some() { self.graph.slots.len() } else { self.graph.exits });
        // Handed out one by one, the largest first, so that the threads finish together.
        let layers = (sum.div_ceil(2)..=sum.min(self.index.cap)).par_bridge();
        let layers: Vec<_> = layers
            .map(|more| self.solve([more, sum - more], slots, control))
            .collect::<Result<_>>()?;
        let mut layers: Vec<_> = layers.into_iter().flatten().collect();
        if let Some(sink) = record {
            layers.sort_by_key(|layer| layer.living);
            records::write((&self.index, &self.graph), sum, &layers, sink)?;
        }
        self.keep(layers);
        Ok(())
    }

    fn restore(&mut self, source: &mut dyn Source) -> Result<()> {
        records::read((&self.index, &self.graph), self.done, source).map(|layers| self.keep(layers))
    }

    fn arrange(&self, records: &mut dyn Source, sections: &mut dyn Sink) -> Result<()> {
        records::arrange(&self.index, records, sections)
    }

    fn finish(&mut self) {
        self.idle.get_mut().unwrap_or_else(PoisonError::into_inner).truncate(1);
    }

    fn has_random_access(&self) -> bool {
        !self.kept.is_empty()
    }

    fn to_come(&self, _game: &Stones, position: &Position) -> Result<Option<Value>> {
        let solved = self.index.view(position).filter(|(_, [own, other])| own + other < self.done);
        let Some((piles, living)) = solved else { return Ok(None) };
        let place = self.graph.locate(&piles);
        let cell = self
            .store
            .get(&self.graph, living, place)
            .map_or_else(|| self.solved_again(living, place), Ok)?;
        Ok(Some(Value::from_halves(
            (Into::<i16>::into(cell) - records::standing(&self.index, living)).into(),
        )))
    }
}
