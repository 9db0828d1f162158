//! The stone game's tuned engine. A step is one [`Band`] of layers.
//!
//! It keeps only the [`Exits`], about a tenth of all values. Any band can be solved again from
//! them, and is when a position in it is asked for.

mod band;
mod edges;
mod exits;
mod graph;
mod records;
mod size;
mod sweep;

use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use self::band::Band;
use self::exits::Exits;
use self::graph::Graph;
use self::sweep::{Lanes, Row};
use super::cell::{Cell, cut};
use super::{Engine, Tuned};
use crate::error::{Error, Result};
use crate::game::stones::{Position, Stones};
use crate::game::{Game, Value};
use crate::values::buffer::Buffer;
use crate::values::{Control, Index, Sink, Source, StonesIndex};

impl Tuned for Stones {
    fn memory(index: &StonesIndex) -> Result<f64> {
        size::memory(index)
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
    threads: usize,
    graph: Graph,
    bands: Vec<Band>,
    done: usize,
    exits: Exits<T>,
    current: RwLock<Current<T>>,
    /// The rows of each band that has been asked for, without ghosts. Empty if they would not fit.
    kept: Vec<OnceLock<Buffer<Row<T>>>>,
}

/// The rows in which bands are solved, and the step whose values they hold.
struct Current<T> {
    step: Option<usize>,
    rows: Buffer<Row<T>>,
}

impl<T: Cell> StonesEngine<T> {
    fn new(index: Arc<StonesIndex>, level: Level, control: &Control) -> Result<Self> {
        let graph = rayon::scope(|_| Graph::new(&index, control))?;
        let bands = Band::all(index.cap);
        let all_rows = (bands.len() * (graph.rows - graph.ghosts) * size_of::<Row<T>>()) as f64;
        let spare = control.budget() as f64 - size::memory(&index)?;
        let kept = bands.iter().filter(|_| all_rows <= size::MOST_KEPT.min(spare / 2.0));
        Ok(Self {
            kept: kept.map(|_| OnceLock::new()).collect(),
            exits: Exits::new(&graph, index.cap)?,
            current: RwLock::new(Current { step: None, rows: Buffer::zeroed(graph.rows)? }),
            threads: rayon::current_num_threads(),
            done: 0,
            index,
            level,
            graph,
            bands,
        })
    }

    fn solve(&self, step: usize, current: &mut Current<T>, control: &Control) -> Result<()> {
        let (game, band) = (self.index.game(), self.bands[step]);
        let lanes = Lanes::new(game, band, self.index.cap);
        let worth = game.endless_value(Value::points(1)).halves();
        current.step = None;
        self.exits.fill_ghosts(&self.graph, (band, worth), self.level, &mut current.rows);
        let mut solved = self.graph.ghosts;
        for wave in &self.graph.waves {
            control.check()?;
            let (earlier, rest) = current.rows.split_at_mut(solved);
            let parts = cut(rest, wave.iter().map(|task| 2 * task.pairs.len()));
            solved += parts.iter().map(|part| part.len()).sum::<usize>();
            parts.into_par_iter().zip(wave).for_each(|(rows, task)| {
                dispatch!(self.level, simd => sweep::solve_task(simd, &lanes, task, earlier, rows));
            });
        }
        current.step = Some(step);
        Ok(())
    }

    /// Solves a band again, on threads of its own. Were it to use the caller's pool, a thread that
    /// holds the lock could take up a job that waits for the lock.
    fn solve_again(&self, step: usize, current: &mut Current<T>) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool =
            pool.map_err(|error| Error::Request(format!("cannot start threads: {error}")))?;
        let solve = || pool.install(|| self.solve(step, current, &Control::new()));
        std::thread::scope(|scope| scope.spawn(solve).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    #[inline]
    fn cell(&self, step: usize, row: usize, lane: usize) -> Result<T> {
        if let Some(rows) = self.kept.get(step).and_then(OnceLock::get) {
            return Ok(rows[row - self.graph.ghosts][lane]);
        }
        if self.kept.is_empty() {
            let current = self.current.read().unwrap_or_else(PoisonError::into_inner);
            if current.step == Some(step) {
                return Ok(current.rows[row][lane]);
            }
        }
        self.fetch_band(step, row, lane)
    }

    #[cold]
    fn fetch_band(&self, step: usize, row: usize, lane: usize) -> Result<T> {
        let mut current = self.current.write().unwrap_or_else(PoisonError::into_inner);
        let slot = self.kept.get(step);
        if let Some(rows) = slot.and_then(OnceLock::get) {
            return Ok(rows[row - self.graph.ghosts][lane]);
        }
        if current.step != Some(step) {
            self.solve_again(step, &mut current)?;
        }
        if let Some(slot) = slot {
            let mut copy = Buffer::zeroed(self.graph.rows - self.graph.ghosts)?;
            copy.copy_from_slice(&current.rows[self.graph.ghosts..]);
            slot.get_or_init(|| copy);
        }
        Ok(current.rows[row][lane])
    }

    /// Keeps the exits of the current rows, which hold the next step.
    fn conclude(&mut self) {
        let current = self.current.get_mut().unwrap_or_else(PoisonError::into_inner);
        current.step = Some(self.done);
        self.exits.keep(&self.graph, self.bands[self.done], &current.rows);
        self.done += 1;
    }
}

impl<T: Cell> Engine<Stones> for StonesEngine<T> {
    fn steps(&self) -> Vec<u64> {
        let len = |[own, other]: [usize; 2]| self.index.census.at_most(own, other) as u64;
        self.bands.iter().map(|band| band.layers().map(len).sum()).collect()
    }

    fn done(&self) -> usize {
        self.done
    }

    fn steps_for(&self, position: &Position) -> usize {
        self.bands.partition_point(|band| band.sum <= self.index.game().layer(position) as usize)
    }

    fn advance(&mut self, control: &Control) -> Result<()> {
        self.solve(
            self.done,
            &mut self.current.write().unwrap_or_else(PoisonError::into_inner),
            control,
        )?;
        self.conclude();
        Ok(())
    }

    fn record(&self, sink: &mut dyn Sink) -> Result<()> {
        let (step, current) =
            (self.done - 1, self.current.read().unwrap_or_else(PoisonError::into_inner));
        records::write((&self.index, &self.graph), (step, self.bands[step]), &current.rows, sink)
    }

    fn restore(&mut self, source: &mut dyn Source) -> Result<()> {
        let (step, current) =
            (self.done, self.current.get_mut().unwrap_or_else(PoisonError::into_inner));
        records::read(
            (&self.index, &self.graph),
            (step, self.bands[step]),
            &mut current.rows,
            source,
        )?;
        self.conclude();
        Ok(())
    }

    fn arrange(&self, records: &mut dyn Source, sections: &mut dyn Sink) -> Result<()> {
        records::arrange(&self.index, &self.bands, records, sections)
    }

    fn has_random_access(&self) -> bool {
        !self.kept.is_empty()
    }

    fn to_come(&self, _game: &Stones, position: &Position) -> Result<Option<Value>> {
        let Some((piles, living)) = self.index.view(position) else { return Ok(None) };
        let (band, lane) = Band::of(living, self.index.cap);
        let Ok(step) = self.bands[..self.done].binary_search(&band) else { return Ok(None) };
        let node = self.graph.nodes[self.graph.ranking.rank(&piles) as usize];
        let cell = match node.exit {
            u32::MAX => self.cell(step, node.row as usize, lane)?,
            exit => self.exits.get(exit as usize, living),
        };
        Ok(Some(Value::from_halves(Into::<i16>::into(cell).into())))
    }
}
