//! Transposes a sheet into its tile. The tile's cells for captures in which Red loses stones stay
//! as they are.

use fearless_simd::prelude::*;
use stonepurse_engine::solve::transpose::transposed;
use stonepurse_engine::solve::vectors::{Cell, HALF, LANES};

use super::shuffle::{Moved, Shuffle, copy};
use super::tile::Shape;
use crate::stones::piles::Counts;

/// Copying cells one by one is quicker than transposing if at most `FEW_CELLS` cells of each vector
/// have changed on average, or in a block that has at most `FEW_ROWS` rows.
const FEW_CELLS: usize = 6;
const FEW_ROWS: usize = 7;

pub(super) struct Transposition {
    /// Moves all cells at once. It is used if the tile is small enough to be shuffled.
    shuffle: Shuffle,
    /// For a tile that is not shuffled, the first cell of each row, in blocks of `HALF` rows. The
    /// last block is padded by repeating the last row.
    rows: Vec<[u16; HALF]>,
    norm: usize,
    /// The cells of the blocks that have at most `FEW_ROWS` rows. They are copied one by one.
    tips: Vec<Moved>,
    /// For each cell of a sheet, its place in the tile.
    places: Vec<u16>,
    /// The captures of a pile that holds none of Red's stones. Such a capture stays in the tier, so
    /// its value is copied from the sheet too.
    own_captures: Vec<Moved>,
    /// The tile's cells for the captures in which Red loses stones.
    losses: Vec<u16>,
}

impl Transposition {
    pub(super) fn new(shape: &Shape) -> Self {
        let moved =
            |to, from| Moved { from: shape.in_sheet(from) as u16, to: shape.in_tile(to) as u16 };
        let own_captures: Vec<_> = shape
            .captures(0)
            .map(|(stones, green)| moved(stones, Counts { red: 0, green }))
            .collect();
        let all = shape.states().map(|stones| moved(stones, stones)).chain(own_captures.clone());
        let start =
            |row: usize| shape.in_tile(Counts { red: row.min(shape.norm - 1), green: 0 }) as u16;
        let block = |first| std::array::from_fn(|row| start(first + row));
        let losses = (1..shape.norm).flat_map(|red| shape.captures(red));
        let first_of_block = |stones: Counts| stones.map(|count| count / HALF * HALF);
        let tips = shape
            .states()
            .filter(|&stones| shape.norm - first_of_block(stones).total() <= FEW_ROWS);
        let mut places = vec![0; shape.span];
        for stones in shape.states() {
            places[shape.in_sheet(stones)] = shape.in_tile(stones) as u16;
        }
        Self {
            tips: tips.map(|stones| moved(stones, stones)).collect(),
            places,
            shuffle: Shuffle::new(all.collect(), shape.span),
            rows: (0..shape.norm).step_by(HALF).map(block).collect(),
            norm: shape.norm,
            own_captures,
            losses: losses.map(|(stones, _)| shape.in_tile(stones) as u16).collect(),
        }
    }

    /// Copies only the cells whose bits are set in `changed`. If there are too many, it copies
    /// nothing and returns `false`.
    #[inline(always)]
    pub(super) fn try_few<T: Cell>(&self, sheet: &[T], changed: &[u32], tile: &mut [T]) -> bool {
        let count = changed.iter().map(|bits| bits.count_ones() as usize).sum::<usize>();
        if count > FEW_CELLS * changed.len() {
            return false;
        }
        for (first, &(mut bits)) in (0..).step_by(LANES).zip(changed) {
            while bits != 0 {
                let cell = first + bits.trailing_zeros() as usize;
                tile[usize::from(self.places[cell])] = sheet[cell];
                bits &= bits - 1;
            }
        }
        copy(&self.own_captures, sheet, tile);
        true
    }

    /// Copies the sheet into the tile, but may skip cells whose pile holds more stones than `left`.
    /// It may read a vector beyond the end of the sheet. `saved` is scratch space.
    #[inline(always)]
    pub(super) fn apply<S: Simd, T: Cell, const N: usize>(
        &self,
        simd: S,
        sheet: &[T],
        left: Counts,
        tile: &mut [T],
        saved: &mut Vec<T>,
    ) {
        if self.shuffle.try_apply::<S, T, N>(simd, sheet, tile) {
            return;
        }
        saved.clear();
        saved.extend(self.losses.iter().map(|&cell| tile[usize::from(cell)]));
        self.by_blocks(simd, sheet, left, tile);
        copy(&self.tips, sheet, tile);
        for (&cell, &value) in self.losses.iter().zip(&*saved) {
            tile[usize::from(cell)] = value;
        }
        copy(&self.own_captures, sheet, tile);
    }

    /// Transposes square blocks of `HALF` rows. A block writes past the ends of the tile's rows,
    /// into the rows that follow. The blocks are taken in such an order that later blocks write
    /// those cells again.
    #[inline(always)]
    fn by_blocks<S: Simd, T: Cell>(&self, simd: S, sheet: &[T], left: Counts, tile: &mut [T]) {
        for (number, sheet_rows) in self.rows.iter().enumerate().rev() {
            let green = number * HALF;
            for (tile_rows, red) in self.rows.iter().zip((0..self.norm - green).step_by(HALF)) {
                let rows = self.norm - red - green;
                let is_missing = green > left.green || green > 0 && red > left.red;
                if rows <= FEW_ROWS || is_missing {
                    break;
                }
                let mut block = [T::HalfVector::<S>::splat(simd, T::LIMIT); HALF];
                for (vector, &start) in block.iter_mut().zip(sheet_rows) {
                    let first = usize::from(start) + red;
                    *vector = T::load_half(simd, &sheet[first..first + HALF]);
                }
                let block = transposed(block);
                for row in 0..HALF {
                    if row < rows {
                        let first = usize::from(tile_rows[row]) + green;
                        block[row].store_slice(&mut tile[first..first + HALF]);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;
    use stonepurse_engine::model::Variant;
    use stonepurse_engine::runtime::Kernel;
    use stonepurse_engine::solve::Solvable;
    use stonepurse_engine::solve::vectors::with_simd;

    use super::super::chunk::with_chunks;
    use super::*;
    use crate::Stones;
    use crate::stones::kernel::split::Split;

    fn moves_what_single_copies_do<T: Cell + PartialEq>() {
        let mut random = fastrand::Rng::with_seed(1);
        let captures = ["end", "immediate", "immediate --must 12"];
        for (kernel, norm, capture) in iproduct!(Kernel::available(), 2..=50, captures) {
            let game =
                Stones::from_flags(&format!("--piles 2,{norm} --capture {capture}")).unwrap();
            let shape = Shape::new(Split::new(&game.space().unwrap()));
            let [mut sheet, mut tile] = [(); _].map(|()| {
                (0..2 * shape.stride).map(|_| T::of(random.i8(..).into())).collect::<Vec<_>>()
            });
            let transposition = Transposition::new(&shape);
            let losses = shape.placing_of_losses();
            let mut twin = tile.clone();
            with_chunks!(shape.span, T, N => with_simd!(kernel.level().unwrap(), simd => {
                losses.apply::<_, _, N>(simd, &sheet, &mut tile);
                transposition.apply::<_, _, N>(simd, &sheet, Counts::both(norm), &mut tile, &mut Vec::new());
            }));
            copy(&losses.moved, &sheet, &mut twin);
            copy(&transposition.shuffle.moved, &sheet, &mut twin);
            let others = shape.len..shape.stride;
            twin[others.clone()].copy_from_slice(&tile[others]);
            assert!(tile == twin, "{kernel}, a norm of {norm}, {capture}");

            let mut changed = vec![0; shape.span / LANES];
            for Moved { from, .. } in random.choose_multiple(&transposition.shuffle.moved, 3) {
                let cell = usize::from(*from);
                sheet[cell] = T::of(random.i8(..).into());
                changed[cell / LANES] |= 1 << (cell % LANES);
            }
            assert!(transposition.try_few(&sheet, &changed, &mut tile));
            copy(&transposition.shuffle.moved, &sheet, &mut twin);
            assert!(tile == twin, "a few cells, with a norm of {norm}, {capture}");
        }
    }

    #[test]
    fn shuffles_and_blocks_move_what_single_copies_do() {
        moves_what_single_copies_do::<i8>();
        moves_what_single_copies_do::<i16>();
    }
}
