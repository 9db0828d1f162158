//! A tile in registers.

use std::iter::zip;
use std::ops::{BitAnd, BitOr, BitXor};

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use stonepurse_engine::model::{BySide, Side};

use super::layout::{LANES, Rows};

#[derive(Clone, Copy)]
pub(super) struct Bits<S: Simd, const N: usize>([u32x8<S>; N]);

impl<S: Simd, const N: usize> Bits<S, N> {
    /// The tile that has `row` in every row.
    #[inline(always)]
    pub(super) fn splat(simd: S, row: u32) -> Self {
        Self([u32x8::splat(simd, row); N])
    }

    #[inline(always)]
    pub(super) fn load(simd: S, rows: &Rows<N>) -> Self {
        let mut bits = Self::splat(simd, 0);
        for (vector, rows) in zip(&mut bits.0, rows) {
            *vector = u32x8::from_slice(simd, rows);
        }
        bits
    }

    #[inline(always)]
    pub(super) fn rows(self) -> Rows<N> {
        let mut all = [[0; LANES]; N];
        for (vector, rows) in zip(self.0, &mut all) {
            vector.store_slice(rows);
        }
        all
    }

    #[inline(always)]
    pub(super) fn without(self, other: Self) -> Self {
        self & (other ^ Self::splat(self.0[0].simd, u32::MAX))
    }

    #[inline(always)]
    pub(super) fn differs_from(self, other: Self) -> bool {
        let mut any = u32x8::splat(self.0[0].simd, 0);
        for vector in (self ^ other).0 {
            any |= vector;
        }
        !any.simd_eq(0).all_true()
    }

    /// Gives each cell the bit of the cell that has one more of `side`'s stones. `triangles` are
    /// the cells of each asker.
    #[inline(always)]
    pub(super) fn after_stone(self, side: Side, triangles: &BySide<Rows<N>>) -> Self {
        let simd = self.0[0].simd;
        let none = u32x8::splat(simd, 0);
        let Self(own) = self & Self::load(simd, &triangles[side]);
        let Self(other) = self & Self::load(simd, &triangles[!side]);
        let mut after = self;
        for (at, vector) in after.0.iter_mut().enumerate() {
            *vector = match side {
                Side::Red => {
                    let above = if at > 0 { other[at - 1] } else { none };
                    own[at] >> 1 | above.slide::<{ LANES - 1 }>(other[at])
                }
                Side::Green => {
                    let below = if at + 1 < N { other[at + 1] } else { none };
                    own[at] << 1 | other[at].slide::<1>(below)
                }
            };
        }
        after
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl<S: Simd, const N: usize> $operator for Bits<S, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for (vector, other) in zip(&mut self.0, other.0) {
                    *vector = vector.$method(other);
                }
                self
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);
