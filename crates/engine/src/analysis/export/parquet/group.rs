//! A row group: its cells by columns, and then their pages.

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, Type as Physical, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;
use zstd::bulk::Compressor;

use super::encodings;
use crate::analysis::export::block::{Block, OUTCOMES};
use crate::analysis::export::columns::{Column, Field};
use crate::model::Value;
use crate::solve::graph::Actions;

const ZSTD_LEVEL: i32 = 1;
const MOST_ENTRIES: u32 = 1 << 16;

/// The rows of one row group. Its buffers are used again for the next group.
pub(super) struct Group {
    chunks: Vec<Chunk>,
    data: Vec<u8>,
    compressor: Compressor<'static>,
}

impl Group {
    pub(super) fn new(columns: &[Column], descriptors: &[ColumnDescPtr]) -> Result<Self> {
        let chunk = |(column, descriptor): (&Column, &ColumnDescPtr)| {
            Chunk::new(column.field, descriptor.clone())
        };
        let chunks = columns.iter().zip(descriptors).map(chunk).collect();
        Ok(Self { chunks, data: Vec::new(), compressor: Compressor::new(ZSTD_LEVEL)? })
    }

    pub(super) fn push(&mut self, block: &Block) {
        self.chunks.iter_mut().for_each(|chunk| chunk.push(block));
    }

    /// Encodes each column, and leaves the group empty.
    pub(super) fn encode(&mut self, actions: &Actions) -> Result<Vec<Encoded>> {
        let encode = |chunk: &Chunk| chunk.encode(actions, &mut self.data, &mut self.compressor);
        let encoded = self.chunks.iter().map(encode).collect();
        self.chunks.iter_mut().for_each(Chunk::clear);
        encoded
    }
}

/// One column of a group.
struct Chunk {
    field: Field,
    descriptor: ColumnDescPtr,
    /// Whether each cell has a value. It is empty unless the column is optional.
    is_present: Vec<bool>,
    /// Integers, half points, outcomes or actions. For positions, how many first bytes each
    /// position shares with the position before it.
    numbers: Vec<i32>,
    /// The bytes of each position after that shared prefix, and their lengths.
    suffixes: Vec<u8>,
    suffix_lens: Vec<i32>,
    last_position: Vec<u8>,
}

pub(super) struct Encoded {
    pub bytes: Bytes,
    pub closed: ColumnCloseResult,
}

impl Chunk {
    fn new(field: Field, descriptor: ColumnDescPtr) -> Self {
        Self {
            field,
            descriptor,
            is_present: Vec::new(),
            numbers: Vec::new(),
            suffixes: Vec::new(),
            suffix_lens: Vec::new(),
            last_position: Vec::new(),
        }
    }

    fn push(&mut self, block: &Block) {
        let rows = block.rows.iter();
        match self.field {
            Field::Position => self.push_positions(block),
            Field::Value => self.numbers.extend(rows.map(|row| row.value().halves())),
            Field::Outcome => self.numbers.extend(rows.map(|row| row.outcome() as i32)),
            Field::Best => {
                self.push_optional(rows.map(|row| row.values.best.map(u32::cast_signed)))
            }
            Field::Part(at) => self.numbers.extend(block.parts().map(|parts| parts[at])),
            Field::ToCome => self.numbers.extend(rows.map(|row| row.values.to_come.halves())),
            Field::Plies(until) => self.push_optional(rows.map(|row| row.values.plies(until))),
            Field::Move(action) => {
                self.push_optional(
                    (0..rows.len()).map(|row| block.move_value(row, action).map(Value::halves)),
                );
            }
        }
    }

    #[inline]
    fn push_optional(&mut self, cells: impl Iterator<Item = Option<i32>> + Clone) {
        self.is_present.extend(cells.clone().map(|cell| cell.is_some()));
        self.numbers.extend(cells.flatten());
    }

    fn push_positions(&mut self, block: &Block) {
        for row in 0..block.rows.len() {
            let position = block.position(row);
            let before = match row.checked_sub(1) {
                Some(before) => block.position(before),
                None => &self.last_position,
            };
            let common = common_prefix(position, before);
            self.numbers.push(common as i32);
            self.suffixes.extend_from_slice(&position[common..]);
            self.suffix_lens.push((position.len() - common) as i32);
        }
        if let Some(last) = block.rows.len().checked_sub(1) {
            block.position(last).clone_into(&mut self.last_position);
        }
    }

    /// Writes one of the `numbers` in the encoding `PLAIN`.
    fn write_plain(&self, out: &mut Vec<u8>, number: i32, actions: &Actions) {
        let mut text = |text: &str| {
            out.extend((text.len() as u32).to_le_bytes());
            out.extend(text.as_bytes());
        };
        match (self.field, self.descriptor.physical_type()) {
            (Field::Outcome, _) => text(&OUTCOMES[number as usize].to_string()),
            (Field::Best, _) => text(&actions.texts()[number as usize]),
            (_, Physical::DOUBLE) => out.extend(Value::from_halves(number).to_f64().to_le_bytes()),
            _ => out.extend(number.to_le_bytes()),
        }
    }

    /// The least and the most of the `numbers`.
    fn range(&self) -> Option<(i32, i32)> {
        Some((self.numbers.iter().copied().min()?, self.numbers.iter().copied().max()?))
    }

    fn rows(&self) -> usize {
        self.is_present.len().max(self.numbers.len())
    }

    /// The range and the empty cells of the column, by which a reader can skip the whole group.
    fn statistics(&self, range: Option<(i32, i32)>) -> Statistics {
        let empty = Some((self.rows() - self.numbers.len()) as u64);
        let (least, most) = range.unzip();
        let points = |halves: Option<i32>| halves.map(|halves| Value::from_halves(halves).to_f64());
        match self.descriptor.physical_type() {
            Physical::INT32 => Statistics::int32(least, most, None, empty, false),
            Physical::DOUBLE => Statistics::double(points(least), points(most), None, empty, false),
            _ => Statistics::byte_array(None, None, None, empty, false),
        }
    }

    fn clear(&mut self) {
        self.is_present.clear();
        self.numbers.clear();

        self.suffixes.clear();
        self.suffix_lens.clear();
        self.last_position.clear();
    }

    /// Makes the pages of the column. `data` is scratch space.
    fn encode(
        &self,
        actions: &Actions,
        data: &mut Vec<u8>,
        compressor: &mut Compressor<'static>,
    ) -> Result<Encoded> {
        let mut pages = Pages { compressor, out: TrackedWrite::new(Vec::new()), uncompressed: 0 };
        data.clear();
        if self.descriptor.max_def_level() > 0 {
            encodings::levels(data, &self.is_present);
        }
        let range = self.range();
        let encoding = if self.field == Field::Position {
            encodings::deltas(data, &self.numbers);
            encodings::deltas(data, &self.suffix_lens);
            data.extend_from_slice(&self.suffixes);
            Encoding::DELTA_BYTE_ARRAY
        } else if let Some((least, most)) =
            range.filter(|(least, most)| least.abs_diff(*most) < MOST_ENTRIES)
        {
            let mut dictionary = Vec::new();
            (least..=most).for_each(|number| self.write_plain(&mut dictionary, number, actions));
            let entries = least.abs_diff(most) + 1;
            pages.add(&dictionary, |buf| Page::DictionaryPage {
                buf,
                num_values: entries,
                encoding: Encoding::PLAIN,
                is_sorted: false,
            })?;
            encodings::dictionary_indexes(data, &self.numbers, least, entries as usize);
            Encoding::RLE_DICTIONARY
        } else {
            self.numbers.iter().for_each(|&number| self.write_plain(data, number, actions));
            Encoding::PLAIN
        };
        let data_offset = pages.out.bytes_written();
        pages.add(data, |buf| Page::DataPage {
            buf,
            num_values: self.rows() as u32,
            encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        })?;
        let bytes = Bytes::from(pages.out.into_inner()?);
        let metadata = ColumnChunkMetaData::builder(self.descriptor.clone())
            .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, encoding])
            .set_compression(Compression::ZSTD(ZstdLevel::try_new(ZSTD_LEVEL)?))
            .set_num_values(self.rows() as i64)
            .set_total_compressed_size(bytes.len() as i64)
            .set_total_uncompressed_size(pages.uncompressed as i64)
            .set_dictionary_page_offset((data_offset > 0).then_some(0))
            .set_data_page_offset(data_offset as i64)
            .set_statistics(self.statistics(range))
            .build()?;
        let closed = ColumnCloseResult {
            bytes_written: bytes.len() as u64,
            rows_written: self.rows() as u64,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        Ok(Encoded { bytes, closed })
    }
}

#[inline]
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let by_words = 8 * words.take_while(|(a, b)| a == b).count();
    by_words + a[by_words..].iter().zip(&b[by_words..]).take_while(|(a, b)| a == b).count()
}

struct Pages<'a> {
    compressor: &'a mut Compressor<'static>,
    out: TrackedWrite<Vec<u8>>,
    uncompressed: usize,
}

impl Pages<'_> {
    fn add(&mut self, contents: &[u8], page: impl FnOnce(Bytes) -> Page) -> Result<()> {
        let compressed = self.compressor.compress(contents)?;
        let page = CompressedPage::new(page(compressed.into()), contents.len());
        self.uncompressed +=
            SerializedPageWriter::new(&mut self.out).write_page(page)?.uncompressed_size;
        Ok(())
    }
}
