//! The vector loops of the stone game's kernel.
//!
//! A cell is the value for the side to move, in half stones, with the lead included. So a capture
//! needs no addition, and a move is worth the negation of the cell that it leads to:
//!
//! ```text
//! tiles that are solved ──least──▶ a tile for each kind ──readings──▶ the ways out      once
//!                                                                          │
//! the tile ◀──transpose── the sheet ◀──negate── or pass ◀──readings of open tiles       repeated
//! ```

use fearless_simd::prelude::*;
use stonepurse_engine::model::BySide;
use stonepurse_engine::solve::vectors::{Cell, LANES};

use super::chunk::{Chunk, cells_at, cells_at_mut, chunks, is_large};
use super::reading::Lays;

/// What updating a sheet reads.
#[derive(Clone, Copy)]
pub(super) struct Update<'a, T> {
    pub staying: Lays<'a, T>,
    pub ways_out: &'a [T],
    /// The opponent's tile of the same content.
    pub passed: &'a [T],
    /// Each side's stones in the tile's pile, for each cell. A side's reserve in a cell is its
    /// `left` minus its count in that cell.
    pub counts: BySide<&'a [T]>,
    pub left: BySide<i32>,
}

/// What an update changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Change {
    pub anywhere: bool,
    /// Whether a cell changed in which the opponent's reserve is empty. The opponent's passes and
    /// short hands read only such cells, unless the piles are cramped or the short hand captures.
    pub at_empty_reserve: bool,
}

/// Works on `N` vectors at a time.
#[derive(Clone, Copy)]
pub(super) struct Sweeper<S, const N: usize>(pub S);

impl<S: Simd, const N: usize> Sweeper<S, N> {
    #[inline(always)]
    fn load<T: Cell>(self, cells: &[T], at: usize) -> Chunk<S, T, N> {
        Chunk::load(self.0, cells_at(cells, at))
    }

    #[inline(always)]
    pub(super) fn fill<T: Cell>(self, out: &mut [T], value: T) {
        for at in chunks::<N>(out.len()) {
            Chunk::<S, T, N>::splat(self.0, value).store(cells_at_mut(out, at));
        }
    }

    /// Fills `out` with the cell-by-cell minimum of `tiles`, or with `LIMIT` if there are no tiles.
    /// Each tile is given as a slice, and the index in that slice at which the tile begins.
    #[inline(always)]
    pub(super) fn least<'a, T: Cell>(
        self,
        tiles: impl Iterator<Item = (&'a [T], usize)> + Clone,
        out: &mut [T],
    ) {
        for at in chunks::<N>(out.len()) {
            let mut least = Chunk::splat(self.0, T::LIMIT);
            for (cells, first) in tiles.clone() {
                least = least.min(self.load(cells, first + at));
            }
            least.store(cells_at_mut(out, at));
        }
    }

    /// Lowers each cell of `worst` to the least value that a legal lay leaves the opponent. `worst`
    /// is the chunk that begins at cell `at`.
    #[inline(always)]
    fn lower<T: Cell>(self, mut worst: Chunk<S, T, N>, lays: Lays<T>, at: usize) -> Chunk<S, T, N> {
        for [after, mask] in lays.chunks(at) {
            worst = worst.min(Chunk::load(self.0, after).max(Chunk::load(self.0, mask)));
        }
        worst
    }

    /// Fills each cell of `out` with the least value that a legal lay leaves the opponent, or with
    /// `LIMIT` if no lay is legal in that cell.
    #[inline(always)]
    pub(super) fn worst<T: Cell>(self, lays: Lays<T>, out: &mut [T]) {
        for at in chunks::<N>(out.len()) {
            self.lower(Chunk::splat(self.0, T::LIMIT), lays, at).store(cells_at_mut(out, at));
        }
    }

    /// Gives each position of a sheet the value of its best move, among its ways out and the lays
    /// that stay in the group. A position that has neither gets the value of a pass. If the sheet
    /// [is large](is_large), `changed` gets a bit for each cell, which is set if the cell has
    /// changed.
    #[inline(always)]
    pub(super) fn update<T: Cell>(
        self,
        update: Update<T>,
        sheet: &mut [T],
        changed: &mut [u32],
    ) -> Change {
        let Update { staying, ways_out, passed, counts, left } = update;
        let simd = self.0;
        let zero = T::splat(simd, 0);
        let mut anywhere = zero;
        let mut at_empty_reserve = zero;
        for at in chunks::<N>(ways_out.len()) {
            let worst = self.lower(self.load(ways_out, at), staying, at);
            let no_lay: T::Vector<S> = SimdBase::splat(simd, T::LIMIT);
            let red_left = T::splat(simd, left.red);
            let green_left = T::splat(simd, left.green);
            let passed = cells_at::<T, N>(passed, at);
            let red = cells_at::<T, N>(counts.red, at);
            let green = cells_at::<T, N>(counts.green, at);
            let sheet = cells_at_mut::<T, N>(sheet, at);
            let mut bits = [0; N];
            for (vector, worst) in worst.0.into_iter().enumerate() {
                let value =
                    zero - worst.simd_eq(no_lay).select(T::load(simd, &passed[vector]), worst);
                let green = T::load(simd, &green[vector]);
                let is_missing =
                    T::load(simd, &red[vector]).simd_gt(red_left) | green.simd_gt(green_left);
                let old = T::load(simd, &sheet[vector]);
                let new = is_missing.select(old, value);
                new.store_slice(&mut sheet[vector]);
                anywhere |= new ^ old;
                at_empty_reserve |= green.simd_eq(green_left).select(new ^ old, zero);
                bits[vector] = !new.simd_eq(old).to_bitmask() as u32;
            }
            if is_large::<N>() {
                changed[at / LANES..][..N].copy_from_slice(&bits);
            }
        }
        Change {
            anywhere: !anywhere.simd_eq(zero).all_true(),
            at_empty_reserve: !at_empty_reserve.simd_eq(zero).all_true(),
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;
    use stonepurse_engine::runtime::Kernel;
    use stonepurse_engine::solve::jagged::Jagged;
    use stonepurse_engine::solve::vectors::with_simd;

    use super::super::chunk::{span_covering, with_chunks};
    use super::super::reading::{ByHand, Reading, ReadingLists};
    use super::*;

    /// [`Sweeper::update`], a cell at a time.
    fn scalar_update(
        readings: &[Reading],
        cells: &[i8],
        masks: &[i8],
        update: Update<i8>,
        sheet: &mut [i8],
    ) -> Change {
        let mut change = Change { anywhere: false, at_empty_reserve: false };
        for (at, cell) in sheet.iter_mut().enumerate() {
            let reserves =
                BySide::from_fn(|side| update.left[side] - i32::from(update.counts[side][at]));
            let legal =
                readings.iter().filter(|reading| masks[reading.mask as usize + at] != i8::MAX);
            let after = legal.map(|reading| cells[reading.cell as usize + at]);
            let worst = after.fold(update.ways_out[at], i8::min);
            let value = if worst == i8::MAX { -update.passed[at] } else { -worst };
            if reserves.red >= 0 && reserves.green >= 0 && *cell != value {
                *cell = value;
                change.anywhere = true;
                change.at_empty_reserve |= reserves.green == 0;
            }
        }
        change
    }

    #[test]
    fn an_update_does_what_its_scalar_twin_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for (kernel, vectors, lays) in iproduct!(Kernel::available(), 1..=12, 0..6) {
            let span = span_covering(vectors * LANES);
            let mut among = |choices: &[i8], len| -> Vec<i8> {
                (0..len).map(|_| choices[random.usize(..choices.len())]).collect()
            };
            let [cells, passed, old] = [(); _].map(|()| among(&[-126, -1, 0, 1, 126], 2 * span));
            let ways_out = among(&[-126, 0, 126, i8::MAX], span);
            let masks = among(&[-i8::MAX, i8::MAX], 2 * span);
            let counts = BySide::from_fn(|_| among(&[0, 1, 2, 3, i8::MAX], span));
            let mut anywhere = || random.u32(..span as u32);
            let readings: Vec<_> =
                (0..lays).map(|_| Reading { cell: anywhere(), mask: anywhere() }).collect();
            let mut list = Jagged::default();
            ByHand { full: readings.clone(), short: Vec::new() }.move_to(&mut list);
            let list = ReadingLists::new(list);
            let update = Update {
                staying: list.lays(0, false, &cells, &masks),
                ways_out: &ways_out,
                passed: &passed,
                counts: BySide::from_fn(|side| &counts[side][..]),
                left: BySide { red: 2, green: lays },
            };
            let mut sheets = [old[..span].to_vec(), old[..span].to_vec()];
            for _ in 0..2 {
                let [sheet, twin] = &mut sheets;
                let before = sheet.clone();
                let mut changed = vec![0; span / LANES];
                let change = with_chunks!(span, i8, N => with_simd!(kernel.level().unwrap(), simd => {
                    let change = Sweeper::<_, N>(simd).update(update, sheet, &mut changed);
                    let is_noted = |at: usize| changed[at / LANES] >> (at % LANES) & 1 == 1;
                    assert!(!is_large::<N>() || (0..span).all(|at| is_noted(at) == (sheet[at] != before[at])));
                    change
                }));
                assert_eq!(change, scalar_update(&readings, &cells, &masks, update, twin));
                assert_eq!(sheet, twin, "{kernel}, {vectors} vectors");
            }
        }
    }
}
