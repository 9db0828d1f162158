//! The vector work on a *run*: the cells of some layouts that have one move in common.

use fearless_simd::prelude::*;
use stonepurse_engine::solve::vectors::{Cell, LANES};

/// Raises `best` to `gain` less the opponent's value `after` the move. Only whole vectors count.
#[inline(always)]
pub(super) fn raise<S: Simd, T: Cell>(simd: S, best: &mut [T], gain: i32, after: &[T]) {
    let gain = T::splat(simd, gain);
    for (best, after) in best.chunks_exact_mut(LANES).zip(after.chunks_exact(LANES)) {
        T::load(simd, best).max(gain - T::load(simd, after)).store_slice(best);
    }
}

/// A bit for each cell of a vector in which the negation of `after` is above `own`. Only the first
/// `len` cells count, which must be at least 1.
#[inline(always)]
pub(super) fn beaten<S: Simd, T: Cell>(simd: S, after: &[T], own: &[T], len: usize) -> u64 {
    let beaten = (T::splat(simd, 0) - T::load(simd, after)).simd_gt(T::load(simd, own));
    beaten.to_bitmask() & u64::MAX >> (u64::BITS as usize - LANES.min(len))
}

/// As [`beaten`], for a pass, which is worth at most 0.
#[inline(always)]
pub(super) fn beaten_by_pass<S: Simd, T: Cell>(simd: S, after: &[T], own: &[T], len: usize) -> u64 {
    beaten(simd, after, own, len) & beaten(simd, &[T::of(0); LANES], own, len)
}

/// The places of the set bits of `word`. The iterator knows its length beforehand, so a `Vec` that
/// it extends checks its capacity only once.
#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    (0..word.count_ones()).map(move |_| {
        let at = word.trailing_zeros() as usize;
        word &= word - 1;
        at
    })
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct, izip};
    use stonepurse_engine::runtime::Kernel;
    use stonepurse_engine::solve::vectors::with_simd;

    use super::*;

    fn rows_are_as_their_scalar_twins<T: Cell + PartialEq>() {
        let mut random = fastrand::Rng::with_seed(1);
        let largest = T::LIMIT.widened() - 1;
        for (kernel, vectors, gain) in iproduct!(Kernel::available(), 1..4, [0, 1, largest / 2]) {
            let edges = [gain - largest, -1, 0, 1, largest - gain];
            let mut cell = || match random.bool() {
                true => random.choice(edges).unwrap(),
                false => random.i32(edges[0]..=edges[4]),
            };
            let [own, after] = [(); _].map(|()| (0..vectors * LANES).map(|_| cell()).collect_vec());
            let pairs = || own.iter().zip(&after);
            let raised = pairs().map(|(&own, after)| T::of(own.max(gain - after))).collect_vec();
            let beaten = pairs().positions(|(&own, after)| -after > own);

            let [mut best, after] =
                [&own, &after].map(|row| row.iter().copied().map(T::of).collect_vec());
            let mut places = Vec::new();
            with_simd!(kernel.level().unwrap(), simd => {
                for (first, after, own) in izip!((0..).step_by(LANES), after.chunks(LANES), best.chunks(LANES)) {
                    places.extend(ones(super::beaten(simd, after, own, LANES)).map(|lane| first + lane));
                }
                raise(simd, &mut best, gain, &after);
            });
            assert_eq!(places, beaten.collect_vec(), "{kernel}");
            assert!(best == raised, "{kernel}");
        }
    }

    #[test]
    fn vectors_raise_and_compare_as_single_cells_do() {
        rows_are_as_their_scalar_twins::<i8>();
        rows_are_as_their_scalar_twins::<i16>();
    }
}
