//! How the stone game's values are laid out in a table file.
//!
//! Positions are stored with Red to move. Section `n` holds the positions in which Red has `n`
//! living stones. A section has a *row* for each content of the piles, and a row has a cell for
//! each size of Green's reserve, because values change least along that reserve. So section 28
//! interleaves the halves of tiers in which Red has 28 living stones and Green has 0, 1, 2, ….

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use stonepurse_engine::error::Result;
use stonepurse_engine::model::Space;
use stonepurse_engine::solve::{Scale, TableCell, TableLayout};
use stonepurse_engine::store::table::{CHUNK_BLOCKS, ChunkWriter, Contents, TableChunk, TableFile};
use stonepurse_engine::store::{Cells, Checkpoint, Coding, Slice, SliceReader};

use super::Position;
use super::piles::{Counts, Ranking, Run};
use super::space::{RedToMove, StoneSpace};

/// The rows that are interleaved at a time. This many fit in the first-level cache.
const ROWS_AT_A_TIME: usize = 256;

pub(super) struct StoneTableLayout {
    space: Arc<StoneSpace>,
    /// The ranking of each section, built when it is first needed.
    rankings: Vec<OnceLock<Ranking>>,
}

impl StoneTableLayout {
    pub(super) fn new(space: Arc<StoneSpace>) -> Self {
        Self { rankings: (0..=space.cap).map(|_| OnceLock::new()).collect(), space }
    }

    /// The bytes that the rankings of all sections take together.
    pub(super) fn bytes_for(space: &StoneSpace) -> u64 {
        let of_section = |red| Ranking::bytes(space.norms(), Counts { red, green: space.cap });
        (0..=space.cap).map(of_section).sum()
    }

    /// The living stones of the halves that make up a section.
    fn halves(&self, section: usize) -> impl Iterator<Item = Counts> {
        (0..=self.space.cap).map(move |green| Counts { red: section, green })
    }

    fn ranking(&self, section: usize) -> &Ranking {
        let cap = self.space.cap;
        let reserves = |held: Counts| (cap + 1 - held.green) as u64;
        let stones = Counts { red: section, green: cap };
        self.rankings[section].get_or_init(|| Ranking::new(self.space.norms(), stones, reserves))
    }

    /// Appends the values of the half with these living stones to `values`. The half has one cell
    /// in each row of its section whose content it has the stones for.
    fn read_half(&self, living: Counts, table: &TableFile, values: &mut Vec<i16>) -> Result<()> {
        let mut cursor = table.cursor(living.red);
        let beyond = self.space.cap - living.green;
        for Run { first: mut row, len, green_left } in
            self.ranking(living.red).runs(self.space.norms(), living)
        {
            for reserve in (green_left + 1 - len..=green_left).rev() {
                values.push(cursor.cell(row + reserve as u64)?);
                row += (reserve + beyond + 1) as u64;
            }
        }
        Ok(())
    }
}

impl Contents for StoneTableLayout {
    fn sections(&self) -> Vec<u64> {
        let len = |living| {
            let ranks = self.space.half(living);
            ranks.end - ranks.start
        };
        (0..=self.space.cap).map(|section| self.halves(section).map(len).sum()).collect()
    }

    fn coding(&self) -> Coding {
        Coding::Differences
    }

    /// Writing a chunk starts to read each of the section's halves in the middle of a block. To
    /// keep that waste small, a chunk should have many more blocks than there are halves.
    fn chunk_blocks(&self) -> u64 {
        CHUNK_BLOCKS.max(8 * self.space.cap as u64)
    }

    fn write(&self, chunk: &TableChunk, tiers: &Checkpoint, out: &mut ChunkWriter) -> Result<()> {
        let space = &self.space;
        let stones = Counts { red: chunk.section, green: space.cap };
        let (first, mut skipped) = self.ranking(chunk.section).locate(chunk.cells.start, stones);
        let reader = |living| {
            tiers.reader(space.tier(living), Slice::Values, space.rank_from(&first.piles, living))
        };
        let mut halves: Vec<SliceReader> =
            self.halves(chunk.section).map(reader).collect::<Result<_>>()?;
        let mut left = chunk.len();
        let mut reserves = first.green_reserves(space.norms());
        while left > 0 {
            let mut unlisted = skipped + left;
            let mut lens = Vec::new();
            while unlisted > 0 && lens.len() < ROWS_AT_A_TIME {
                let len = reserves.next().expect("the chunk lies in its section") + 1;
                unlisted = unlisted.saturating_sub(len as u64);
                lens.push(len);
            }
            // The first row and the last may lie partly in other chunks.
            let rows = interleave(&lens, &mut halves)?;
            let rows = &rows[std::mem::take(&mut skipped) as usize..];
            let len = left.min(rows.len() as u64);
            out.extend(&rows[..len as usize])?;
            left -= len;
        }
        Ok(())
    }
}

/// Builds rows of the lengths `lens`, one after another. A row of n cells takes the next cell from
/// each of the last n halves.
fn interleave(lens: &[usize], halves: &mut [SliceReader]) -> Result<Vec<i16>> {
    let mut rows = vec![0; lens.iter().sum()];
    // The rows that are not full yet. Each row is filled backwards, from its last cell.
    let mut open: Vec<Range<u32>> = Vec::with_capacity(lens.len());
    for &len in lens {
        let start = open.last().map_or(0, |row| row.end);
        open.push(start..start + len as u32);
    }
    let shortest = lens.iter().copied().min().unwrap_or(0);
    for (filled, half) in halves.iter_mut().rev().enumerate() {
        if filled >= shortest {
            open.retain(|row| row.len() > filled);
        }
        let mut waiting = open.iter();
        half.runs(open.len() as u64, |cells| {
            for (&cell, row) in cells.iter().zip(&mut waiting) {
                rows[row.end as usize - 1 - filled] = cell;
            }
            Ok(())
        })?;
        half.prefetch(open.len());
    }
    Ok(rows)
}

impl TableLayout<Position> for StoneTableLayout {
    #[inline]
    fn cell(&self, position: &Position, _tier: usize) -> Option<TableCell> {
        let RedToMove { piles, living } = self.space.red_to_move(position)?;
        let reserve = position.reserve(!position.turn);
        let offset = self.ranking(living.red).rank(&piles) + u64::from(reserve);
        Some(TableCell { section: living.red, offset, scale: Scale::HALVES })
    }

    fn bytes(&self) -> u64 {
        Self::bytes_for(&self.space)
    }

    fn read(&self, tier: usize, slice: Slice, table: &TableFile) -> Result<Cells> {
        debug_assert_eq!(slice, Slice::Values);
        let mut values = Vec::with_capacity(self.space.size(tier) as usize);
        for living in self.space.halves(tier) {
            self.read_half(living, table, &mut values)?;
        }
        Cells::wide(&values)
    }
}
