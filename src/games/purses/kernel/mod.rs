//! The purse game's tuned engine. A step is a layer: first those of stage two, from the empty
//! board up, and then those of stage one, from the full board down.

mod cycles;
mod layers;
mod lifts;
mod scan;
mod tiles;

use std::sync::Arc;

use fearless_simd::Level;

use self::cycles::{CostlyBan, Entries};
use self::layers::{Passes, Solved, layer_cells};
use self::lifts::Lifts;
use crate::error::{Error, Result};
use crate::games::purses::space::PLANES;
use crate::games::purses::space::PursesIndex;
use crate::games::purses::{Position, Purses};
use crate::model::{Index, Place, Sink, Source};
use crate::model::{Value, Variant};
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::solve::cell::{Cell, cell_size, copy_sections, read_batches, read_cells, write_cells};
use crate::solve::{Engine, Fork, Tuned};

impl Tuned for Purses {
    fn memory(index: &PursesIndex, _recording: bool) -> Result<f64> {
        let (positions, coins) = (index.positions() as f64, index.halves.limit);
        let top = index.halves.layer_len(coins) as f64;
        // Fitted to runs: the fewer coins a purse has, the fewer moves bank one and the more
        // stay open. An open layout takes 12 bytes and an edge 8.
        let purses = index.game().len() as f64;
        let edges = (purses.powi(3) / (coins as f64 + 1.0).powi(2)).min(2.0 * purses);
        let needed = 2.0 * positions * cell_size(coins) + top * (12.0 + 12.0 * edges);
        if top > f64::from(u32::MAX) {
            return Err(Error::TooLarge { positions, needed, allowed: None });
        }
        Ok(needed)
    }

    fn engine(
        index: Arc<PursesIndex>,
        level: Level,
        _control: &Control,
    ) -> Result<Box<dyn Engine<Self>>> {
        Ok(if i8::holds(index.halves.limit) {
            Box::new(PursesEngine::<i8>::new(index, level, Vec::new()))
        } else {
            Box::new(PursesEngine::<i16>::new(index, level, Vec::new()))
        })
    }
}

struct PursesEngine<T> {
    index: Arc<PursesIndex>,
    level: Level,
    lifts: Lifts,
    stage_two: Vec<Arc<Solved<T>>>,
    /// From the fullest layer on.
    stage_one: Vec<Buffer<T>>,
    /// While stage two is solved: its values with Green to move, and space for a layer's entries.
    green: Vec<Buffer<T>>,
    entries: Option<Entries>,
}

impl<T: Cell> PursesEngine<T> {
    fn new(index: Arc<PursesIndex>, level: Level, stage_two: Vec<Arc<Solved<T>>>) -> Self {
        let lifts = Lifts::new(&index);
        Self {
            index,
            level,
            lifts,
            stage_two,
            stage_one: Vec::new(),
            green: Vec::new(),
            entries: None,
        }
    }

    fn passes(&self, coins: usize) -> Passes<'_> {
        Passes::new(&self.index, &self.lifts, self.level, coins)
    }

    /// The coins of a step's layer.
    fn coins(&self, step: usize) -> usize {
        step.min(2 * self.index.halves.limit - step)
    }

    fn step_of(&self, section: usize) -> usize {
        let stage_two = section.min(self.index.stage_two_sections());
        stage_two / PLANES + section - stage_two
    }

    fn advance_stage_two(&mut self, control: &Control) -> Result<()> {
        let halves = &self.index.halves;
        while let Some(restored) = self.stage_two.get(self.green.len()) {
            self.green.push(self.passes(self.green.len()).mirror(&restored.values)?);
        }
        let mut entries =
            self.entries.take().map_or_else(|| Entries::new(halves.layer_len(halves.limit)), Ok)?;
        let lower =
            self.stage_two.iter().zip(&self.green).map(|(red, green)| [&*red.values, &**green]);
        let (solved, green) = self.passes(self.done()).stage_two(
            &lower.collect::<Vec<_>>(),
            &mut entries,
            control,
        )?;
        self.stage_two.push(Arc::new(solved));
        self.green.push(green);
        self.entries = Some(entries);
        Ok(())
    }

    fn advance_stage_one(&mut self) -> Result<()> {
        let limit = self.index.halves.limit;
        self.finish();
        let passes = self.passes(self.coins(self.done()));
        let values = match self.stage_one.last() {
            Some(fuller) => passes.stage_one(fuller)?,
            None => passes.stage_one(&self.passes(limit).placed(&self.stage_two[limit].values)?)?,
        };
        self.stage_one.push(values);
        Ok(())
    }

    /// Writes the step that was just solved.
    fn record(&self, sink: &mut dyn Sink) -> Result<()> {
        let step = self.done() - 1;
        let len = self.index.halves.layer_len(self.coins(step));
        if let Some(values) = self.stage_one.last() {
            return write_cells(sink, step, values[..len].iter().copied());
        }
        let Solved { values, bans } = &*self.stage_two[step];
        write_cells(sink, step, values[..len].iter().copied())?;
        let fields: [fn(&CostlyBan) -> i16; 2] = [|ban| ban.carry.into(), |ban| ban.loss];
        fields.into_iter().try_for_each(|field| {
            let mut bans = bans.iter().peekable();
            let cell = |layout| bans.next_if(|ban| ban.layout == layout).map_or(0, field);
            write_cells(sink, step, (0..len as u32).map(cell))
        })
    }

    fn cell(&self, Place { section, offset }: Place) -> i16 {
        if let Some(later) = section.checked_sub(self.index.stage_two_sections()) {
            return self.stage_one[later][offset as usize].into();
        }
        let layer = &self.stage_two[section / PLANES];
        let ban = || {
            layer
                .bans
                .binary_search_by_key(&offset, |ban| ban.layout.into())
                .map(|at| layer.bans[at])
        };
        match section % PLANES {
            0 => layer.values[offset as usize].into(),
            1 => ban().map_or(0, |ban| ban.carry.into()),
            _ => ban().map_or(0, |ban| ban.loss),
        }
    }
}

impl<T: Cell> Engine<Purses> for PursesEngine<T> {
    fn steps(&self) -> Vec<u64> {
        let (stage_two, stage_one) =
            self.index.sections().split_at(self.index.stage_two_sections());
        stage_two
            .chunks(PLANES)
            .map(|planes| planes.iter().sum())
            .chain(stage_one.iter().copied())
            .collect()
    }

    fn done(&self) -> usize {
        self.stage_two.len() + self.stage_one.len()
    }

    fn steps_for(&self, _position: &Position) -> usize {
        usize::MAX
    }

    fn advance(&mut self, record: Option<&mut dyn Sink>, control: &Control) -> Result<()> {
        if self.done() <= self.index.halves.limit {
            self.advance_stage_two(control)?
        } else {
            self.advance_stage_one()?
        }
        record.map_or(Ok(()), |sink| self.record(sink))
    }

    fn restore(&mut self, source: &mut dyn Source) -> Result<()> {
        let step = self.done();
        let len = self.index.halves.layer_len(self.coins(step));
        let mut values = layer_cells(len)?;
        read_cells(source, step, &mut values[..len])?;
        if step > self.index.halves.limit {
            self.stage_one.push(values);
            return Ok(());
        }
        let mut bans = Vec::new();
        read_batches(source, step, len, |first, carries| {
            let costly = (first as u32..).zip(carries).filter(|cell| *cell.1 != 0);
            bans.extend(costly.map(|(layout, &carry)| CostlyBan {
                layout,
                carry: carry as u8,
                loss: 0,
            }));
            Ok(())
        })?;
        let mut rest = bans.iter_mut();
        read_batches(source, step, len, |_, losses| {
            losses
                .iter()
                .filter(|&&loss| loss != 0)
                .zip(&mut rest)
                .for_each(|(&loss, ban)| ban.loss = loss);
            Ok(())
        })?;
        self.stage_two.push(Arc::new(Solved { values, bans }));
        Ok(())
    }

    fn arrange(&self, records: &mut dyn Source, sections: &mut dyn Sink) -> Result<()> {
        copy_sections((records, sections), self.index.sections(), |section| self.step_of(section))
    }

    fn finish(&mut self) {
        (self.green, self.entries) = (Vec::new(), None);
    }

    fn to_come(&self, game: &Purses, position: &Position) -> Result<Option<Value>> {
        self.index.to_come(game, position, |place| Ok(self.cell(place)))
    }

    fn fork(&self, game: &Purses) -> Result<Option<Fork<Purses>>> {
        let Some(shared) = self.stage_two.get(..=game.rules().coins as usize) else {
            return Ok(None);
        };
        let index = Arc::new(PursesIndex::new(game, None)?);
        Ok(Some((index.clone(), Box::new(Self::new(index, self.level, shared.to_vec())))))
    }
}
