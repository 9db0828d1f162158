//! Lists all that follows a position, breadth first, and then checks a sample of it again.

use std::sync::Arc;
use std::time::{Duration, Instant};

use memory_stats::memory_stats;
use pyo3::prelude::*;
use stonepurse::Control;
use stonepurse_engine::runtime::allocator::return_freed_memory;
use stonepurse_engine::text::{bytes, count};

use super::code::Code;
use super::graph::{Class, Edge, Graph};
use super::methods::{Object, wrong};
use super::reader::Reader;
use crate::errors::{Result, too_large};
use crate::work::{Listener, TICK, tell};

/// A game in which some position lies this many plies from the start is taken to have no end.
const MOST_PLIES: u64 = 2_000_000;
/// This many positions are read twice at once. Positions that never equal each other would
/// otherwise fill the memory before any check.
const CHECKED_AT_ONCE: usize = 64;
/// This many positions are checked after the listing, and one in [`CHECKED_SHARE`] more.
const CHECKED: usize = 20_000;
const CHECKED_SHARE: usize = 64;
/// How often the memory is measured.
const MEASURE_EVERY: Duration = Duration::from_millis(2);
const ENDLESS_CURE: &str = "Does a counter in the position grow for ever? Leave it out, or cap it";

/// Returns the graph, its reader, and the bytes that both take with Python's positions.
pub fn list(
    code: &Arc<Code>,
    root: &Object,
    control: &Control,
    listener: &Listener,
) -> Result<(Graph, Reader, u64)> {
    let py = root.py();
    let mut watch = Watch::new(py, control, listener);
    let mut reader = Reader::new(code.clone());
    let root = reader.number(root)?.expect("the listing has only begun");
    let (mut classes, mut edges) = (Vec::new(), Vec::new());
    let (mut plies, mut ply_end) = (0, 1);
    while let Some(&representative) = reader.representatives.get(classes.len()) {
        if classes.len() == ply_end {
            (plies, ply_end) = (plies + 1, reader.representatives.len());
        }
        if plies == MOST_PLIES {
            let plies = count(plies);
            let why =
                format!("it lies {plies} plies from the start, so the game seems to have no end");
            let object = reader.positions[representative as usize].object.bind(py);
            return Err(wrong(object, format_args!("{why}. {ENDLESS_CURE}")).into());
        }
        let first = edges.len();
        let ending = reader.read(py, representative, &mut edges)?;
        if classes.len() < CHECKED_AT_ONCE {
            reader.check_unchanged(py, representative, &edges[first..], ending)?;
        }
        classes.push(Class { representative, ending, edges_end: edges.len() });
        watch.attend(&reader, &classes, &edges, plies)?;
    }
    reader.is_complete = true;
    let (positions, steps) = (reader.positions.clone(), reader.steps.iter().cloned().collect());
    let mut graph = Graph { root, positions, steps, classes, edges };

    // Checking a position can add others. In a small game, these are checked in turn.
    let sample = CHECKED + graph.positions.len() / CHECKED_SHARE;
    for number in (0..).step_by((graph.positions.len() / sample) | 1).take(2 * sample) {
        let Some(class) = reader.positions.get(number as usize).map(|at| at.class) else { break };
        if graph.class(class).representative == number {
            reader.check_unchanged(py, number, graph.edges(class), graph.class(class).ending)?;
        } else {
            reader.check_alike(py, &graph, number)?;
        }
        watch.attend(&reader, &graph.classes, &graph.edges, plies)?;
    }
    graph.steps = reader.steps.iter().cloned().collect();
    let bytes = watch.taken(&reader, &graph.classes, &graph.edges).0;
    Ok((graph, reader, bytes))
}

/// Watches the memory and Ctrl-C, and reports progress.
struct Watch<'a, 'py> {
    py: Python<'py>,
    control: &'a Control,
    listener: &'a Listener<'py>,
    resident_before: u64,
    measured: Instant,
    told: Instant,
}

fn resident_bytes() -> u64 {
    memory_stats().map_or(0, |memory| memory.physical_mem as u64)
}

impl<'a, 'py> Watch<'a, 'py> {
    fn new(py: Python<'py>, control: &'a Control, listener: &'a Listener<'py>) -> Self {
        // The memory that is free is measured now, before the listing takes any.
        control.budget();
        // Positions that fill the pages of an earlier listing would not make the process grow.
        return_freed_memory();
        let now = Instant::now();
        Self { py, control, listener, resident_before: resident_bytes(), measured: now, told: now }
    }

    /// The bytes that the listing has taken, and how many of them are in Rust's lists. The size of
    /// a Python object cannot be known, so the first figure is how much the process has grown.
    fn taken(&self, reader: &Reader, classes: &[Class], edges: &[Edge]) -> (u64, u64) {
        let lists = (reader.bytes() + size_of_val(classes) + size_of_val(edges)) as u64;
        (resident_bytes().saturating_sub(self.resident_before).max(lists), lists)
    }

    fn attend(
        &mut self,
        reader: &Reader,
        classes: &[Class],
        edges: &[Edge],
        plies: u64,
    ) -> Result<()> {
        let now = Instant::now();
        if now < self.measured + MEASURE_EVERY {
            return Ok(());
        }
        self.measured = now;
        self.py.check_signals()?;
        let positions = reader.representatives.len() as u64;
        let (all, lists) = self.taken(reader, classes, edges);
        // The lists need room to grow, and then the layers take about half as much again.
        if all + lists / 2 > self.control.budget() {
            let message = format!(
                "too large: listing what play reaches stopped at {} positions, {} plies from the \
                 start, since {} of memory is {}. Allow more, or make the game \
                 smaller. It may also have no end. {ENDLESS_CURE}",
                count(positions),
                count(plies),
                bytes(self.control.budget() as f64),
                self.control.limit(),
            );
            return Err(too_large(self.py, &message).into());
        }
        if now >= self.told + TICK {
            self.told = now;
            tell(self.listener, ("listing", positions, None, None, None))?;
        }
        Ok(())
    }
}
