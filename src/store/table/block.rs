//! A block of cells, and its bytes: one byte of flags, and then a zstd frame.

use std::io;

/// The cells in a block. A section's last block has the rest.
pub(super) const CELLS: usize = 1 << 16;
/// More than any block takes.
pub(super) const MAX_BYTES: usize = 4 * CELLS;

/// The frame has the cells' high bytes after their low bytes.
const WIDE: u8 = 1;
/// Each cell is stored less the one before it, wrapping round at the cell's width.
const DIFFERENCES: u8 = 2;

pub(super) enum Block {
    Narrow(Vec<i8>),
    Wide(Vec<i16>),
}

impl Block {
    #[inline]
    pub(super) fn get(&self, at: usize) -> i16 {
        match self {
            Self::Narrow(cells) => cells[at].into(),
            Self::Wide(cells) => cells[at],
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Narrow(cells) => size_of_val(&cells[..]),
            Self::Wide(cells) => size_of_val(&cells[..]),
        }
    }
}

pub(super) fn encode(cells: &[i16], differences: bool, level: i32) -> io::Result<Vec<u8>> {
    let wide = cells.iter().fold(false, |wide, &cell| wide | i8::try_from(cell).is_err());
    let mut stored = cells.to_vec();
    if differences {
        stored
            .iter_mut()
            .skip(1)
            .zip(cells)
            .for_each(|(cell, &before)| *cell = cell.wrapping_sub(before));
    }
    let mut bytes: Vec<u8> = stored.iter().map(|cell| cell.to_le_bytes()[0]).collect();
    if wide {
        bytes.extend(stored.iter().map(|cell| cell.to_le_bytes()[1]));
    }
    let flags = u8::from(wide) * WIDE + u8::from(differences) * DIFFERENCES;
    Ok([&[flags], &zstd::bulk::compress(&bytes, level)?[..]].concat())
}

/// `None` unless the bytes are a block of `len` cells.
pub(super) fn decode(bytes: &[u8], len: usize) -> Option<Block> {
    let (&flags, frame) = bytes.split_first().filter(|(flags, _)| **flags <= WIDE | DIFFERENCES)?;
    let size = if flags & WIDE == 0 { len } else { 2 * len };
    let stored = zstd::bulk::decompress(frame, size).ok().filter(|stored| stored.len() == size)?;
    let (low, high) = stored.split_at(len);
    let mut last = 0i16;
    let mut next = |cell: i16| {
        last = if flags & DIFFERENCES == 0 { cell } else { last.wrapping_add(cell) };
        last
    };
    Some(match flags & WIDE {
        0 => Block::Narrow(low.iter().map(|&low| next(low.into()) as i8).collect()),
        _ => Block::Wide(
            low.iter()
                .zip(high)
                .map(|(&low, &high)| next(i16::from_le_bytes([low, high])))
                .collect(),
        ),
    })
}

/// Gathers a stream's cells into blocks.
pub(super) struct Blocker {
    cells: Vec<i16>,
    /// The cells that the stream has yet to get.
    left: u64,
}

impl Blocker {
    pub(super) fn new(len: u64) -> Self {
        Self { cells: Vec::new(), left: len }
    }

    /// Adds cells, and calls `full` with each block that they complete.
    pub(super) fn push<E>(
        &mut self,
        mut cells: &[i16],
        mut full: impl FnMut(Vec<i16>) -> Result<(), E>,
    ) -> Result<(), E> {
        while !cells.is_empty() {
            let fitting;
            (fitting, cells) = cells.split_at(cells.len().min(CELLS - self.cells.len()));
            self.cells.extend_from_slice(fitting);
            self.left = self.left.strict_sub(fitting.len() as u64);
            if self.cells.len() == CELLS || self.left == 0 {
                full(std::mem::take(&mut self.cells))?;
            }
        }
        Ok(())
    }
}

/// The number of each stream's first block, and then the number of all blocks.
pub(super) fn first_blocks(lens: &[u64]) -> Vec<u64> {
    let mut firsts = vec![0];
    lens.iter().for_each(|len| firsts.push(firsts[firsts.len() - 1] + len.div_ceil(CELLS as u64)));
    firsts
}

/// The cells in a block of a stream that has `len`.
pub(super) fn cells_in(block: u64, len: u64) -> usize {
    (len - block * CELLS as u64).min(CELLS as u64) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_cells_come_back() {
        for cells in [&[0, 127, -128, 127, 5][..], &[i16::MAX, i16::MIN, 128, -129, 0]] {
            for differences in [false, true] {
                let bytes = encode(cells, differences, 1).unwrap();
                let block = decode(&bytes, cells.len()).unwrap();
                assert_eq!((0..cells.len()).map(|at| block.get(at)).collect::<Vec<_>>(), cells);
                assert!(
                    decode(&bytes, cells.len() + 1).is_none()
                        && decode(&bytes, cells.len() - 1).is_none()
                );
            }
        }
    }
}
