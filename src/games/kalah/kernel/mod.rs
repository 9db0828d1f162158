//! Kalah's tuned engine. A step is the layer with one number of seeds in play.

mod layer;

use std::sync::Arc;

use fearless_simd::Level;

use self::layer::Sowings;
use crate::error::Result;
use crate::games::kalah::space::KalahIndex;
use crate::games::kalah::{Kalah, Position};
use crate::model::Value;
use crate::model::{Index, Sink, Source};
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::solve::cell::{Cell, cell_size, copy_sections, read_cells, write_cells};
use crate::solve::{Engine, Tuned};

impl Tuned for Kalah {
    fn memory(index: &KalahIndex, _recording: bool) -> Result<f64> {
        let seeds = index.halves.limit;
        Ok(cell_size(seeds)
            * (index.positions() as f64 + index.halves.layer_len(seeds) as f64 / 2.0))
    }

    fn engine(
        index: Arc<KalahIndex>,
        _level: Level,
        _control: &Control,
    ) -> Result<Box<dyn Engine<Self>>> {
        let sowings = Sowings::new(&index);
        Ok(if i8::holds(index.halves.limit) {
            Box::new(KalahEngine::<i8> { index, sowings, layers: Vec::new() })
        } else {
            Box::new(KalahEngine::<i16> { index, sowings, layers: Vec::new() })
        })
    }
}

struct KalahEngine<T> {
    index: Arc<KalahIndex>,
    sowings: Sowings,
    layers: Vec<Buffer<T>>,
}

impl<T: Cell> KalahEngine<T> {
    fn next_layer(&self) -> Result<Buffer<T>> {
        Buffer::zeroed(self.index.halves.layer_len(self.done()))
    }
}

impl<T: Cell> Engine<Kalah> for KalahEngine<T> {
    fn steps(&self) -> Vec<u64> {
        self.index.sections().to_vec()
    }

    fn done(&self) -> usize {
        self.layers.len()
    }

    fn steps_for(&self, _position: &Position) -> usize {
        usize::MAX
    }

    fn advance(&mut self, record: Option<&mut dyn Sink>, control: &Control) -> Result<()> {
        let (mut cells, lower) = (self.next_layer()?, self.layers.iter().map(|layer| &**layer));
        self.sowings.solve(&self.index.halves, &lower.collect::<Vec<_>>(), &mut cells, control)?;
        record.map_or(Ok(()), |sink| write_cells(sink, self.done(), cells.iter().copied()))?;
        self.layers.push(cells);
        Ok(())
    }

    fn restore(&mut self, source: &mut dyn Source) -> Result<()> {
        let mut cells = self.next_layer()?;
        read_cells(source, self.done(), &mut cells)?;
        self.layers.push(cells);
        Ok(())
    }

    fn arrange(&self, records: &mut dyn Source, sections: &mut dyn Sink) -> Result<()> {
        copy_sections((records, sections), self.index.sections(), |section| section)
    }

    fn to_come(&self, game: &Kalah, position: &Position) -> Result<Option<Value>> {
        self.index
            .to_come(game, position, |at| Ok(self.layers[at.section][at.offset as usize].into()))
    }
}
