//! Ranking layouts by keys that add up: the key of a sum of two layouts is the sum of their keys.
//! So a move is one addition, and its result is ranked by a few look-ups.
//!
//! A half's rank is a sum of one term for each prefix sum. A key packs those prefix sums as the
//! digits of a number: the half (2, 0, 3, 1) has the digits 2, 2 and 5. A table, indexed by that
//! number, holds the sum of the terms. To keep the tables small, the digits are split between two
//! numbers if a half has more than four counts.

use std::ops::{Add, Range, Sub};

use super::halves::Halves;

/// The key of a layout, or of the difference between two layouts. A difference may wrap round below
/// zero. Adding it to a layout's key wraps back, and gives the right key.
#[derive(Clone, Copy, Default)]
pub(crate) struct Key {
    /// The left half's sum times the base, plus the right half's sum.
    matrix: u32,
    /// For each half, its two numbers of 32 bits, with the first number in the low bits.
    left: u64,
    right: u64,
}

impl Add for Key {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            matrix: self.matrix.wrapping_add(other.matrix),
            left: self.left.wrapping_add(other.left),
            right: self.right.wrapping_add(other.right),
        }
    }
}

impl Sub for Key {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            matrix: self.matrix.wrapping_sub(other.matrix),
            left: self.left.wrapping_sub(other.left),
            right: self.right.wrapping_sub(other.right),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Matrix {
    start: usize,
    columns: usize,
}

/// Gives a place to every layout of every tier up to a limit, one tier after another.
pub(crate) struct KeyRanking {
    /// The base of the digits: one more than the limit.
    base: usize,
    /// For each of the two numbers, the lengths of the prefixes whose sums are its digits.
    digits: [Range<usize>; 2],
    terms: [Vec<u32>; 2],
    matrices: Vec<Matrix>,
    /// Each tier's first place, and at the end the total number of places.
    starts: Vec<usize>,
}

fn digits(halves: &Halves) -> [Range<usize>; 2] {
    let middle = if halves.left <= 4 { halves.left } else { halves.left / 2 + 1 };
    [1..middle, middle..halves.left]
}

impl KeyRanking {
    /// Roughly how many bytes the ranking takes. Wherever that is enough to matter, it is far less
    /// than the number of layouts.
    pub(crate) fn memory(halves: &Halves, limit: usize) -> f64 {
        let base = (limit + 1) as f64;
        let terms: f64 = digits(halves).iter().map(|digits| base.powi(digits.len() as i32)).sum();
        terms * size_of::<u32>() as f64 + base * base * size_of::<Matrix>() as f64
    }

    pub(crate) fn new(halves: &Halves, limit: usize) -> Self {
        let base = limit + 1;
        let digits = digits(halves);
        let terms = digits.clone().map(|lengths| {
            lengths.fold(vec![0], |terms, length| {
                let term =
                    |sum| u32::try_from(halves.below(length, sum)).expect("a half's rank fits");
                terms
                    .iter()
                    .flat_map(|&earlier| (0..base).map(move |sum| earlier + term(sum)))
                    .collect()
            })
        });
        let mut starts = vec![0];
        let mut matrices = vec![Matrix::default(); base * base];
        for total in 0..base {
            for right in 0..=total {
                let start = starts[total] + halves.row_start(total, right, 0);
                let columns = halves.count(halves.right, right);
                matrices[(total - right) * base + right] = Matrix { start, columns };
            }
            starts.push(starts[total] + halves.tier_len(total));
        }
        Self { base, digits, terms, matrices, starts }
    }

    /// The places of the layouts with this total.
    pub(crate) fn tier(&self, total: usize) -> Range<usize> {
        self.starts[total]..self.starts[total + 1]
    }

    pub(crate) fn key(&self, left: &[u16], right: &[u16]) -> Key {
        let sum = |counts: &[u16]| counts.iter().map(|&count| u32::from(count)).sum::<u32>();
        let numbers = |half: &[u16]| {
            let digit = |length: usize| if length < half.len() { sum(&half[..length]) } else { 0 };
            let number = |lengths: Range<usize>| {
                lengths.fold(0, |number, length| number * self.base as u32 + digit(length))
            };
            let [first, second] = self.digits.clone().map(number);
            u64::from(second) << 32 | u64::from(first)
        };
        Key {
            matrix: sum(left) * self.base as u32 + sum(right),
            left: numbers(left),
            right: numbers(right),
        }
    }

    /// A function from a layout's key to its place. The function captures the tables as plain
    /// slices, so that a loop can keep them in registers.
    #[inline(always)]
    pub(crate) fn places(&self) -> impl Fn(Key) -> usize + Copy {
        let [first, second] = [&self.terms[0][..], &self.terms[1][..]];
        let matrices = &self.matrices[..];
        #[inline(always)]
        move |key| {
            let rank = |half: u64| match second {
                [_] => first[half as usize] as usize,
                _ => (first[half as u32 as usize] + second[(half >> 32) as usize]) as usize,
            };
            let Matrix { start, columns } = matrices[key.matrix as usize];
            start + rank(key.left) * columns + rank(key.right)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_place_layouts_as_their_halves_do() {
        for len in 1..=16 {
            let halves = Halves::new(len, 4).unwrap();
            let ranking = KeyRanking::new(&halves, 3);
            let mut next = 0;
            let mut last = Key::default();
            for total in 0..=3 {
                halves.for_each(total, 0..halves.tier_len(total), |left, right| {
                    let key = ranking.key(&left[..halves.left], &right[..halves.right]);
                    assert_eq!(ranking.places()(last + (key - last)), next);
                    last = key;
                    next += 1;
                });
                assert_eq!(ranking.tier(total).end, next);
            }
        }
    }
}
