//! A block of cells, and its bytes: one byte of flags, and then a zstd frame.

use std::io;
use std::ops::Range;

use super::cells::{Cells, Width};
use crate::error::Result;

/// The cells in a block. An array's last block has the rest.
pub(super) const CELLS: usize = 1 << 16;
/// More than any block takes.
pub(super) const MAX_BYTES: usize = 4 * CELLS;

/// The frame has the cells' high bytes after their low bytes.
const WIDE: u8 = 1;
const DIFFERENCES: u8 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coding {
    Plain,
    /// Each cell is stored less the one before it, wrapping round at the cell's width. That
    /// compresses better where neighbours are alike.
    Differences,
}

pub(super) fn encode(cells: &[i16], coding: Coding, level: i32) -> io::Result<Vec<u8>> {
    debug_assert!(cells.len() <= CELLS);
    let mut flags = 0;
    let mut stored = cells.to_vec();
    if coding == Coding::Differences {
        flags |= DIFFERENCES;
        for (cell, &before) in stored.iter_mut().skip(1).zip(cells) {
            *cell = cell.wrapping_sub(before);
        }
    }
    let mut bytes: Vec<u8> = stored.iter().map(|cell| cell.to_le_bytes()[0]).collect();
    // Unlike `any`, a fold is vectorised.
    if cells.iter().fold(false, |wide, &cell| wide | i8::try_from(cell).is_err()) {
        flags |= WIDE;
        bytes.extend(stored.iter().map(|cell| cell.to_le_bytes()[1]));
    }
    Ok([&[flags], &zstd::bulk::compress(&bytes, level)?[..]].concat())
}

/// `None` unless the bytes are a block of `len` cells.
pub(super) fn decode(bytes: &[u8], len: usize) -> Result<Option<Cells>> {
    let [flags @ 0..=3, ref frame @ ..] = *bytes else { return Ok(None) };
    let width = if flags & WIDE == 0 { Width::Narrow } else { Width::Wide };
    let size = if width == Width::Narrow { len } else { 2 * len };
    let stored = zstd::bulk::decompress(frame, size).unwrap_or_default();
    if stored.len() != size {
        return Ok(None);
    }
    let mut last = 0i16;
    let mut restore = |cell: i16| {
        last = if flags & DIFFERENCES == 0 { cell } else { last.wrapping_add(cell) };
        last
    };
    let mut cells = Cells::zeroed(width, len)?;
    let (low, high) = stored.split_at(len);
    match width {
        Width::Narrow => cells.set(0, low.iter().map(|&low| restore(low.into()))),
        Width::Wide => {
            let joined = low.iter().zip(high).map(|(&low, &high)| i16::from_le_bytes([low, high]));
            cells.set(0, joined.map(restore));
        }
    }
    Ok(Some(cells))
}

/// The blocks of an array of `len` cells.
pub(super) fn count(len: u64) -> u64 {
    len.div_ceil(CELLS as u64)
}

/// The cells that one of those blocks has.
pub(super) fn range(block: u64, len: u64) -> Range<usize> {
    let start = block * CELLS as u64;
    start as usize..len.min(start + CELLS as u64) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_cells_come_back() {
        for cells in [&[0, 127, -128, 127, 5][..], &[i16::MAX, i16::MIN, 128, -129, 0]] {
            for coding in [Coding::Plain, Coding::Differences] {
                let bytes = encode(cells, coding, 1).unwrap();
                let block = decode(&bytes, cells.len()).unwrap().unwrap();
                assert_eq!(block.widened(0..block.len()), cells);
                assert!(decode(&bytes, cells.len() + 1).unwrap().is_none());
                assert!(decode(&bytes, cells.len() - 1).unwrap().is_none());
            }
        }
    }
}
