//! Transposing a matrix of cells, a square block at a time.

use fearless_simd::prelude::*;

use super::vectors::{Cell, HALF};

/// The side of a square patch that is finished before the next patch is begun, so that whole cache
/// lines are used.
const PATCH: usize = 4 * HALF;

/// Transposes a square block of [`HALF`] rows.
#[inline(always)]
pub fn transposed<S: Simd, V: SimdBase<S>>(mut rows: [V; HALF]) -> [V; HALF] {
    for _ in 0..HALF.ilog2() {
        let before = rows;
        for row in 0..HALF / 2 {
            rows[2 * row] = before[row].zip_low(before[row + HALF / 2]);
            rows[2 * row + 1] = before[row].zip_high(before[row + HALF / 2]);
        }
    }
    rows
}

/// The rows of a matrix. Each row may begin anywhere in an array of cells.
pub struct Rows<C, F> {
    /// The array that holds the rows.
    pub cells: C,
    /// The number of rows.
    pub len: usize,
    /// Maps a row's number to the index of its first cell.
    pub start: F,
}

/// `len` rows that begin `stride` cells apart, the first at cell 0.
#[inline(always)]
pub fn strided<C>(cells: C, len: usize, stride: usize) -> Rows<C, impl Fn(usize) -> usize> {
    Rows { cells, len, start: move |row| row * stride }
}

/// Copies column `i` of `from` into row `i` of `to`, for each row of `to`. No other cell is
/// written.
#[inline(always)]
pub fn transpose<S: Simd, T: Cell>(
    simd: S,
    from: Rows<&[T], impl Fn(usize) -> usize>,
    to: Rows<&mut [T], impl Fn(usize) -> usize>,
) {
    if from.len.min(to.len) < HALF {
        return transpose_cells(from, to);
    }
    // The last block overlaps the one before it.
    let blocks = |first: usize, len: usize| {
        (first..len.min(first + PATCH)).step_by(HALF).map(move |first| first.min(len - HALF))
    };
    for first_row in (0..from.len).step_by(PATCH) {
        for first_column in (0..to.len).step_by(PATCH) {
            for row in blocks(first_row, from.len) {
                for column in blocks(first_column, to.len) {
                    let mut block = [T::HalfVector::<S>::splat(simd, T::LIMIT); HALF];
                    for (at, vector) in block.iter_mut().enumerate() {
                        let first = (from.start)(row + at) + column;
                        *vector = T::load_half(simd, &from.cells[first..first + HALF]);
                    }
                    for (at, vector) in transposed(block).iter().enumerate() {
                        let first = (to.start)(column + at) + row;
                        vector.store_slice(&mut to.cells[first..first + HALF]);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn transpose_cells<T: Copy>(
    from: Rows<&[T], impl Fn(usize) -> usize>,
    to: Rows<&mut [T], impl Fn(usize) -> usize>,
) {
    for row in 0..from.len {
        for (column, &cell) in from.cells[(from.start)(row)..][..to.len].iter().enumerate() {
            to.cells[(to.start)(column) + row] = cell;
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::runtime::Kernel;
    use crate::solve::vectors::with_simd;

    fn moves_what_its_scalar_twin_does<T: Cell + PartialEq>() {
        let mut random = fastrand::Rng::with_seed(1);
        let lens = [1, 15, 16, 17, 64, 65, 150];
        for (kernel, rows, columns) in iproduct!(Kernel::available(), lens, lens) {
            let [from, mut to] = [(); _]
                .map(|()| (0..160 * 160).map(|_| T::of(random.i8(..).into())).collect::<Vec<_>>());
            let mut twin = to.clone();
            let from = || strided(&from[..], rows, 153);
            with_simd!(kernel.level().unwrap(), simd => {
                transpose(simd, from(), strided(&mut to[..], columns, rows + 2));
            });
            transpose_cells(from(), strided(&mut twin[..], columns, rows + 2));
            assert!(to == twin, "{kernel}, {rows} by {columns}");
        }
    }

    #[test]
    fn blocks_move_what_single_cells_do() {
        moves_what_its_scalar_twin_does::<i8>();
        moves_what_its_scalar_twin_does::<i16>();
    }
}
