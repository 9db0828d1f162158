//! Encoding and decoding a block of cells. An encoded block is one byte of flags, and then a zstd
//! frame.

use std::cell::RefCell;
use std::cmp::min_by_key;
use std::io;
use std::ops::Range;

use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{CParameter, ResetDirective, Strategy};

use super::cells::{Cells, Shape, Width};
use super::runs;
use crate::error::Result;

/// The cells in a block. An array's last block has the rest.
pub(super) const CELLS: usize = 1 << 16;
/// More bytes than any encoded block takes.
pub(super) const MAX_BYTES: usize = 4 * CELLS;

/// The flag for cells of two bytes. The frame then has all the low bytes, and then all the high
/// bytes.
const WIDE: u8 = 1;
/// The flag for [`Coding::Differences`].
const DIFFERENCES: u8 = 2;
/// The flag for [`Coding::Runs`], which goes with no other.
const RUNS: u8 = 4;

/// How the cells of a block are transformed before they are compressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coding {
    /// Each cell is stored as it is.
    Plain,
    /// Each cell is stored as its difference from the cell before it, wrapping round at the cell's
    /// width: 5, 6, 6, 4 becomes 5, 1, 0, −2. Differences compress better where neighbouring cells
    /// are alike.
    Differences,
    /// Only the lengths of the runs of equal cells are stored, which suits cells that have two or
    /// three values. A block with cells of two bytes is stored plainly.
    Runs,
}

thread_local! {
    // Each thread keeps its zstd contexts, since making a context takes longer than compressing or
    // decompressing a small block.
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

const QUICK: &[CParameter] = &[CParameter::CompressionLevel(1), CParameter::MinMatch(7)];
const THOROUGH: &[CParameter] = &[CParameter::CompressionLevel(6)];
/// The parameters for differences. Differences take few distinct values, so a short match costs
/// more than its bytes would as literals. Once short matches are ruled out, taking the first good
/// match compresses a little better than `THOROUGH`, and takes less time.
const LONG_MATCHES: &[CParameter] = &[
    CParameter::CompressionLevel(6),
    CParameter::Strategy(Strategy::ZSTD_greedy),
    CParameter::MinMatch(6),
    CParameter::SearchLog(5),
];
/// If `LONG_MATCHES` gives a frame of fewer bytes than this, `THOROUGH` is tried too. On such a
/// block `THOROUGH` may compress better, and it takes little time.
const SMALL_FRAME: usize = 4 << 10;

fn compress(bytes: &[u8], coding: Coding) -> io::Result<Vec<u8>> {
    match coding {
        Coding::Plain | Coding::Runs => compress_with(THOROUGH, bytes),
        Coding::Differences => match compress_with(LONG_MATCHES, bytes)? {
            frame if frame.len() >= SMALL_FRAME => Ok(frame),
            frame => Ok(min_by_key(frame, compress_with(THOROUGH, bytes)?, Vec::len)),
        },
    }
}

fn compress_with(parameters: &[CParameter], bytes: &[u8]) -> io::Result<Vec<u8>> {
    COMPRESSOR.with_borrow_mut(|compressor| {
        let reset = compressor.context_mut().reset(ResetDirective::SessionAndParameters);
        reset.expect("a context can be reset along with its session");
        parameters.iter().try_for_each(|&parameter| compressor.set_parameter(parameter))?;
        compressor.compress(bytes)
    })
}

/// Decompresses `frame` into `bytes`, and returns whether that has filled `bytes` exactly.
fn decompress(frame: &[u8], bytes: &mut [u8]) -> bool {
    let filled = DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress_to_buffer(frame, bytes));
    filled.is_ok_and(|filled| filled == bytes.len())
}

pub(super) fn encode(cells: &[i16], coding: Coding) -> io::Result<Vec<u8>> {
    debug_assert!(cells.len() <= CELLS);
    if coding == Coding::Runs && Width::of(cells) == Width::Narrow {
        return Ok([&[RUNS], &compress(&runs::encode(cells), coding)?[..]].concat());
    }
    let mut flags = 0;
    let mut stored = cells.to_vec();
    if coding == Coding::Differences {
        flags |= DIFFERENCES;
        for (cell, &before) in stored.iter_mut().skip(1).zip(cells) {
            *cell = cell.wrapping_sub(before);
        }
    }
    let mut bytes: Vec<u8> = stored.iter().map(|cell| cell.to_le_bytes()[0]).collect();
    if Width::of(cells) == Width::Wide {
        flags |= WIDE;
        bytes.extend(stored.iter().map(|cell| cell.to_le_bytes()[1]));
    }
    Ok([&[flags], &compress(&bytes, coding)?[..]].concat())
}

/// Encodes a block with quick and light compression, for a block that is read only a few times.
pub(super) fn encode_quickly(cells: &Cells, block: Range<usize>) -> io::Result<Vec<u8>> {
    let bytes = cells.to_le_bytes(block);
    let (flags, frame) = match cells {
        Cells::Narrow(_) => (0, compress_with(QUICK, &bytes)?),
        Cells::Wide(_) => {
            let planes = bytes.iter().step_by(2).chain(bytes.iter().skip(1).step_by(2));
            (WIDE, compress_with(QUICK, &planes.copied().collect::<Vec<_>>())?)
        }
    };
    Ok([&[flags], &frame[..]].concat())
}

/// Decodes a block. Returns `None` unless the bytes are a block of exactly `len` cells.
pub(super) fn decode(bytes: &[u8], len: usize) -> Result<Option<Cells>> {
    let [flags @ 0..=RUNS, ref frame @ ..] = *bytes else { return Ok(None) };
    let width = if flags & WIDE == 0 { Width::Narrow } else { Width::Wide };
    let mut cells = Cells::zeroed(Shape { width, len })?;
    let is_whole = match &mut cells {
        Cells::Narrow(cells) if flags == RUNS => DECOMPRESSOR
            .with_borrow_mut(|zstd| zstd.decompress(frame, runs::most_bytes(len)))
            .is_ok_and(|bytes| runs::decode(&bytes, cells).is_some()),
        Cells::Narrow(cells) => decompress(frame, bytemuck::cast_slice_mut(cells)),
        Cells::Wide(cells) => {
            let mut stored = vec![0; 2 * len];
            let is_whole = decompress(frame, &mut stored);
            let (low, high) = stored.split_at(len);
            for (cell, &low, &high) in itertools::izip!(cells.iter_mut(), low, high) {
                *cell = i16::from_le_bytes([low, high]);
            }
            is_whole
        }
    };
    if flags & DIFFERENCES != 0 {
        match &mut cells {
            Cells::Narrow(cells) => accumulate(bytemuck::cast_slice_mut(cells)),
            Cells::Wide(cells) => accumulate_wide(cells),
        }
    }
    Ok(is_whole.then_some(cells))
}

/// Turns differences back into cells, eight at a time in a 64-bit word. If the cells were summed
/// one by one, each sum would wait for the previous sum to be stored.
fn accumulate(cells: &mut [u8]) {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    const SIGNS: u64 = EACH << 7;
    // No carry passes from one byte into the next.
    let add = |a: u64, b: u64| ((a & !SIGNS) + (b & !SIGNS)) ^ ((a ^ b) & SIGNS);
    let (words, rest) = cells.as_chunks_mut();
    let mut sum = 0u8;
    for word in words {
        let sums = [8, 16, 32]
            .iter()
            .fold(u64::from_le_bytes(*word), |sums, bits| add(sums, sums << bits));
        *word = add(sums, EACH * u64::from(sum)).to_le_bytes();
        sum = sum.wrapping_add((sums >> 56) as u8);
    }
    for cell in rest {
        sum = sum.wrapping_add(*cell);
        *cell = sum;
    }
}

fn accumulate_wide(cells: &mut [i16]) {
    let mut sum = 0i16;
    for cell in cells {
        sum = sum.wrapping_add(*cell);
        *cell = sum;
    }
}

/// The number of blocks in an array of `len` cells.
pub(super) fn count(len: u64) -> u64 {
    len.div_ceil(CELLS as u64)
}

/// The cells that the block with this number covers, in an array of `len` cells.
pub(super) fn range(block: u64, len: u64) -> Range<usize> {
    let start = block * CELLS as u64;
    start as usize..len.min(start + CELLS as u64) as usize
}

/// The cells that each block covers, in an array of `len` cells.
pub(super) fn ranges(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count(len as u64)).map(move |block| range(block, len as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_cells_come_back() {
        let mut rng = fastrand::Rng::with_seed(0);
        let bytes: Vec<i16> = (0..1003).map(|_| rng.i8(..).into()).collect();
        let lens = [1, 254, 255, 255, 256, 510, 3, 255, 1];
        let run = |len| vec![rng.i16(-1..=1); len];
        let runs: Vec<i16> = lens.repeat(20).into_iter().flat_map(run).collect();
        for cells in
            [&[0, 127, -128, 127, 5][..], &[i16::MAX, i16::MIN, 128, -129, 0], &bytes, &runs]
        {
            let quick = encode_quickly(&Cells::wide(cells).unwrap(), 0..cells.len());
            let codings = [Coding::Plain, Coding::Differences, Coding::Runs];
            for bytes in codings.map(|coding| encode(cells, coding)).into_iter().chain([quick]) {
                let bytes = bytes.unwrap();
                let block = decode(&bytes, cells.len()).unwrap().unwrap();
                assert_eq!(block.widened(0..block.len()), cells);
                assert!(decode(&bytes, cells.len() + 1).unwrap().is_none());
                assert!(decode(&bytes, cells.len() - 1).unwrap().is_none());
            }
        }
    }
}
