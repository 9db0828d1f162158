//! Counting and ranking the contents of the stone game's piles.
//!
//! Contents are ordered pile by pile, the first pile slowest; within a pile by the mover's
//! stones, and then by the opponent's. Only contents with at most `cap` stones a side count.

use crate::games::stones::MAX_PILES;

/// The mover's and the opponent's stones in each pile.
pub(crate) type Piles = [[u8; 2]; MAX_PILES];

/// The stones that the mover and the opponent have in all piles together.
pub(crate) fn held(piles: &Piles) -> [usize; 2] {
    [0, 1].map(|side| piles.iter().map(|pile| usize::from(pile[side])).sum())
}

/// Calls `visit` with all contents that hold at most `caps` stones of the two sides, in order.
pub(crate) fn for_each(
    norms: &[u32],
    caps: [usize; 2],
    visit: &mut impl FnMut(&Piles, [usize; 2]),
) {
    fn fill(
        norms: &[u32],
        (pile, piles): (usize, &mut Piles),
        left: [usize; 2],
        visit: &mut impl FnMut(&Piles, [usize; 2]),
    ) {
        let Some(&norm) = norms.get(pile) else { return visit(piles, left) };
        for own in 0..=left[0].min(norm as usize - 1) {
            for other in 0..=left[1].min(norm as usize - 1 - own) {
                piles[pile] = [own as u8, other as u8];
                fill(norms, (pile + 1, piles), [left[0] - own, left[1] - other], visit);
            }
        }
    }
    fill(norms, (0, &mut Piles::default()), caps, visit);
}

/// How many contents hold at most so many stones of each side. Exact below 2⁵³.
pub(crate) struct Census(Vec<Vec<f64>>);

impl Census {
    pub(crate) fn new(norms: &[u32], cap: usize) -> Self {
        let mut exactly = vec![vec![1.0]];
        for &norm in norms {
            let side = (exactly.len() + norm as usize - 1).min(cap + 1);
            let mut next = vec![vec![0.0; side]; side];
            for (before, row) in exactly.iter().enumerate() {
                // `spread` gathers the row with 0, 1, … `other` stones of the opponent added.
                let mut spread = vec![0.0; side];
                for other in 0..norm as usize {
                    add(&mut spread[other.min(side)..], row);
                    if let Some(target) = next.get_mut(before + norm as usize - 1 - other) {
                        add(target, &spread);
                    }
                }
            }
            exactly = next;
        }
        let mut above = vec![0.0; exactly.len()];
        for row in &mut exactly {
            (1..row.len()).for_each(|other| row[other] += row[other - 1]);
            add(row, &above);
            above.copy_from_slice(row);
        }
        Self(exactly)
    }

    pub(crate) fn at_most(&self, own: usize, other: usize) -> f64 {
        let last = self.0.len() - 1;
        self.0[own.min(last)][other.min(last)]
    }
}

fn add(target: &mut [f64], row: &[f64]) {
    target.iter_mut().zip(row).for_each(|(sum, count)| *sum += count);
}

/// Ranks contents, where each takes as many places as a weight gives it for the stones held.
pub(crate) struct Ranking(Vec<Level>);

/// One pile. Let N(x, y) be the places under a prefix, up to this pile, that holds x and y stones,
/// and R(x, y) the sum of N(x, 0..y). The states before one are a triangle of N, so sums of R down
/// columns and along anti-diagonals give their places in constant time. The sums may wrap round,
/// but the differences that are taken of them fit.
struct Level {
    norm: usize,
    stride: usize,
    /// At (x, y): the sum of R(0..x, y), and the sum of R(x − j, y + j) for j ≥ 1.
    sums: Vec<[u64; 2]>,
}

impl Level {
    #[inline(always)]
    fn before(&self, [x, y]: [usize; 2], [own, other]: [usize; 2]) -> u64 {
        let at = |x: usize, y: usize, kind: usize| self.sums[x * self.stride + y][kind];
        let (end, row) = (y + self.norm, x + own);
        let added =
            at(row, end - own, 1).wrapping_add(at(x, y, 0)).wrapping_add(at(row + 1, y + other, 0));
        added.wrapping_sub(at(x, end, 1)).wrapping_sub(at(row + 1, y, 0)).wrapping_sub(at(
            row,
            y + other,
            0,
        ))
    }
}

impl Ranking {
    /// `weight` is asked only about stones held within `caps`.
    pub(crate) fn new(norms: &[u32], caps: [usize; 2], weight: impl Fn([usize; 2]) -> u64) -> Self {
        let mut levels: Vec<Level> = Vec::new();
        for (pile, &norm) in norms.iter().enumerate().rev() {
            let most: usize = norms[..=pile].iter().map(|&norm| norm as usize - 1).sum();
            let (rows, stride) = (most.min(caps[0]) + 1, most.min(caps[1]) + norm as usize + 1);
            let places = |held @ [x, y]: [usize; 2]| match levels.last() {
                _ if y > most.min(caps[1]) => 0,
                None => weight(held),
                Some(next) => {
                    let last = (next.norm - 1).min(caps[0] - x);
                    next.before(held, [last, next.norm - last])
                }
            };
            let mut sums = vec![[0u64; 2]; (rows + 1) * stride];
            for x in 0..rows {
                let mut run = 0u64;
                for y in 0..stride {
                    let [column, diagonal] = sums[x * stride + y];
                    sums[(x + 1) * stride + y][0] = column.wrapping_add(run);
                    if y > 0 {
                        sums[(x + 1) * stride + y - 1][1] = diagonal.wrapping_add(run);
                    }
                    run = run.wrapping_add(places([x, y]));
                }
            }
            levels.push(Level { norm: norm as usize, stride, sums });
        }
        levels.reverse();
        Self(levels)
    }

    /// The places that one pile's `state` skips, after earlier piles that hold `held`.
    #[inline(always)]
    pub(crate) fn skip(&self, pile: usize, held: [usize; 2], state: [usize; 2]) -> u64 {
        self.0[pile].before(held, state)
    }

    /// The first place of contents that lie within the caps.
    #[inline]
    pub(crate) fn rank(&self, piles: &Piles) -> u64 {
        let (mut held, mut rank) = ([0, 0], 0);
        for (level, state) in self.0.iter().zip(piles) {
            let state = state.map(usize::from);
            rank += level.before(held, state);
            held = [held[0] + state[0], held[1] + state[1]];
        }
        rank
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_and_counts_agree_with_the_listing() {
        for norms in [&[2, 2][..], &[4, 2, 3], &[7, 3], &[2, 3, 2, 5]] {
            for caps in itertools::iproduct!([0, 1, 3, 20], [0, 2, 4, 20]).map(<[usize; 2]>::from) {
                let weight = |[own, other]: [usize; 2]| (1 + own + 2 * other) as u64;
                let ranking = Ranking::new(norms, caps, weight);
                let (mut place, mut count) = (0, 0.0);
                for_each(norms, caps, &mut |piles, _| {
                    assert_eq!(ranking.rank(piles), place, "{norms:?} {caps:?} {piles:?}");
                    place += weight(held(piles));
                    count += 1.0;
                });
                assert_eq!(
                    Census::new(norms, caps[0].max(caps[1])).at_most(caps[0], caps[1]),
                    count
                );
            }
        }
    }
}
