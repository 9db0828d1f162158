//! Listing and ranking the contents of the stone game's piles.
//!
//! A *state* is what one pile holds, and a *content* is a state for each pile. Contents are ordered
//! pile by pile, with the first pile changing slowest. The states of a pile are ordered by Red's
//! stones and then by Green's: for a norm of 3 they are 0:0, 0:1, 0:2, 1:0, 1:1 and 2:0. A content
//! that needs more stones than a side has is left out.

use std::hint::select_unpredictable;

use stonepurse_engine::model::BySide;

use super::MAX_PILES;

/// Red's and Green's stones in each pile.
pub(super) type Piles = [BySide<u8>; MAX_PILES];

/// A number of stones for each side.
pub(super) type Counts = BySide<usize>;

/// The stones in all piles together.
#[inline]
pub(super) fn held(piles: &Piles) -> Counts {
    piles.iter().fold(Counts::default(), |held, pile| held + pile.map(usize::from))
}

/// The states of one pile that can be made of `stones`, in order.
#[inline]
pub(super) fn states(norm: usize, stones: Counts) -> impl Iterator<Item = Counts> {
    (0..norm.min(stones.red + 1)).flat_map(move |red| {
        (0..(norm - red).min(stones.green + 1)).map(move |green| Counts { red, green })
    })
}

/// What the piles hold, and the stones that are left for the reserves.
#[derive(Clone, Copy)]
pub(super) struct Content {
    pub piles: Piles,
    pub left: Counts,
}

impl Content {
    /// This content and all later contents, in order.
    #[inline]
    pub(super) fn onwards(self, norms: &[u32]) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |content| content.next(norms))
    }

    /// Green's reserve in this content and in each later content. For speed, the piles are advanced
    /// only from one [`Run`] to the next.
    #[inline]
    pub(super) fn green_reserves(self, norms: &[u32]) -> impl Iterator<Item = usize> {
        let last = norms.len() - 1;
        let end_of_run = move |mut content: Self| {
            let room = norms[last] as usize - 1 - usize::from(content.piles[last].total());
            let added = room.min(content.left.green);
            content.piles[last].green += added as u8;
            content.left.green -= added;
            content
        };
        let runs = std::iter::successors(Some(self), move |&first| end_of_run(first).next(norms));
        runs.flat_map(move |first| (end_of_run(first).left.green..first.left.green + 1).rev())
    }

    /// The next content, found by counting on like an odometer, or `None` after the last content.
    #[inline]
    fn next(mut self, norms: &[u32]) -> Option<Self> {
        for (pile, &norm) in self.piles.iter_mut().zip(norms).rev() {
            if self.left.green > 0 && u32::from(pile.total()) + 1 < norm {
                pile.green += 1;
                self.left.green -= 1;
                return Some(self);
            }
            self.left.green += usize::from(std::mem::take(&mut pile.green));
            if self.left.red > 0 && u32::from(pile.red) + 1 < norm {
                pile.red += 1;
                self.left.red -= 1;
                return Some(self);
            }
            self.left.red += usize::from(std::mem::take(&mut pile.red));
        }
        None
    }
}

/// All contents that can be made of `stones`, in order.
#[inline]
pub(super) fn contents(norms: &[u32], stones: Counts) -> impl Iterator<Item = Content> {
    Content { piles: Piles::default(), left: stones }.onwards(norms)
}

/// Consecutive contents that differ only in Green's stones in the last pile: 0, 1, 2, ….
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// The place of the run's first content, in the ranking that listed the run.
    pub first: u64,
    pub len: usize,
    /// Green's reserve in the run's first content.
    pub green_left: usize,
}

/// Ranks the contents of the piles. Each content takes some consecutive *places*, as many as its
/// *weight*, which depends only on the stones that the content holds. If all weights are 1, a
/// content's place is its rank.
pub(super) struct Ranking {
    /// The most stones of each side that a content holds.
    caps: Counts,
    levels: Vec<Level>,
}

/// The part of a ranking that belongs to one pile.
///
/// Suppose that the piles up to and including this one hold x of Red's stones and y of Green's. Let
/// N(x, y) be the places that all ways to fill the later piles then take, and R(x, y) the sum of
/// N(x, 0..y). The states that come before a given state cover rows of a triangle in N. So the sums
/// of R down columns and along anti-diagonals give the places of those states in constant time.
struct Level {
    norm: usize,
    stride: usize,
    sums: Vec<Sums>,
}

/// Two sums of R at a point (x, y). They may wrap round, but the differences that are taken of them
/// fit.
#[derive(Clone, Copy, Default)]
struct Sums {
    /// The sum of R(0..x, y).
    column: u64,
    /// The sum of R(x − j, y + j) over all j ≥ 1.
    diagonal: u64,
}

impl Level {
    /// `places` gives N(x, y). It is called only with stones within `caps`.
    fn new(norm: usize, caps: Counts, places: impl Fn(Counts) -> u64) -> Self {
        let stride = caps.green + norm + 1;
        let mut sums = vec![Sums::default(); (caps.red + 2) * stride];
        for red in 0..=caps.red {
            let mut run = 0u64;
            for green in 0..stride {
                let above = sums[red * stride + green];
                let below = (red + 1) * stride + green;
                sums[below].column = above.column.wrapping_add(run);
                if green > 0 {
                    sums[below - 1].diagonal = above.diagonal.wrapping_add(run);
                }
                if green <= caps.green {
                    run = run.wrapping_add(places(Counts { red, green }));
                }
            }
        }
        Self { norm, stride, sums }
    }

    /// How many places the states before `state` take, if the earlier piles hold `held`.
    #[inline(always)]
    fn before(&self, held: Counts, state: Counts) -> u64 {
        let at = |red: usize, green: usize| self.sums[red * self.stride + green];
        let row = held.red + state.red;
        let end = held.green + self.norm;
        let column = held.green + state.green;
        let added = at(row, end - state.red)
            .diagonal
            .wrapping_add(at(held.red, held.green).column)
            .wrapping_add(at(row + 1, column).column);
        let taken = at(held.red, end)
            .diagonal
            .wrapping_add(at(row + 1, held.green).column)
            .wrapping_add(at(row, column).column);
        added.wrapping_sub(taken)
    }

    /// The last state that can be made of `stones` and has at most `places` places before it.
    #[inline]
    fn last_begun(&self, held: Counts, stones: Counts, places: u64) -> Counts {
        let is_begun = |red, green| self.before(held, Counts { red, green }) <= places;
        let red = last_below(self.norm.min(stones.red + 1), |red| is_begun(red, 0));
        let greens = (self.norm - red).min(stones.green + 1);
        Counts { red, green: last_below(greens, |green| is_begun(red, green)) }
    }
}

/// The largest number below `len` for which `holds` is true, by binary search. `holds` must be true
/// from 0 up to that number, and false after it.
#[inline]
fn last_below(mut len: usize, holds: impl Fn(usize) -> bool) -> usize {
    let mut last = 0;
    while len > 1 {
        let middle = last + len / 2;
        last = select_unpredictable(holds(middle), middle, last);
        len -= len / 2;
    }
    last
}

/// The most of `stones` that the piles can hold.
fn caps(norms: &[u32], stones: Counts) -> Counts {
    let room: usize = norms.iter().map(|&norm| norm as usize - 1).sum();
    stones.map(|stones| stones.min(room))
}

impl Ranking {
    /// Ranks the contents that can be made of `stones`.
    pub(super) fn new(norms: &[u32], stones: Counts, weight: impl Fn(Counts) -> u64) -> Self {
        let caps = caps(norms, stones);
        let mut levels: Vec<Level> = Vec::new();
        for &norm in norms.iter().rev() {
            let places = |held: Counts| match levels.last() {
                None => weight(held),
                Some(next) => {
                    let red = (next.norm - 1).min(caps.red - held.red);
                    next.before(held, Counts { red, green: next.norm - red })
                }
            };
            levels.push(Level::new(norm as usize, caps, places));
        }
        levels.reverse();
        Self { caps, levels }
    }

    /// The bytes that a ranking with these arguments takes.
    pub(super) fn bytes(norms: &[u32], stones: Counts) -> u64 {
        let caps = caps(norms, stones);
        let sums = |&norm: &u32| (caps.red + 2) * (caps.green + norm as usize + 1);
        (norms.iter().map(sums).sum::<usize>() * size_of::<Sums>()) as u64
    }

    /// What `state` in `pile` adds to a content's first place, if the earlier piles hold `held`.
    #[inline(always)]
    pub(super) fn skip(&self, pile: usize, held: Counts, state: Counts) -> u64 {
        self.levels[pile].before(held, state)
    }

    /// The first place of a content.
    #[inline]
    pub(super) fn rank(&self, piles: &Piles) -> u64 {
        self.rank_within(piles, self.caps)
    }

    /// The contents that can be made of `stones`, in order, where `stones` may be fewer than the
    /// ranking's own. The contents come in runs, so that only one place is computed for each run.
    #[inline]
    pub(super) fn runs(&self, norms: &[u32], stones: Counts) -> impl Iterator<Item = Run> {
        let (&last_norm, earlier) = norms.split_last().expect("there are piles");
        let last_norm = last_norm as usize;
        contents(earlier, stones).flat_map(move |Content { piles, left }| {
            let first = self.rank(&piles);
            (0..last_norm.min(left.red + 1)).map(move |red| Run {
                first: first + self.skip(earlier.len(), stones - left, Counts { red, green: 0 }),
                len: (last_norm - red).min(left.green + 1),
                green_left: left.green,
            })
        })
    }

    /// The rank of `piles` among the contents that can be made of `stones`, which may be fewer than
    /// the ranking's own. All weights must be 1.
    #[inline]
    pub(super) fn rank_within(&self, piles: &Piles, stones: Counts) -> u64 {
        let mut held = self.missing(stones);
        let mut rank = 0;
        for (level, state) in self.levels.iter().zip(piles) {
            let state = state.map(usize::from);
            rank += level.before(held, state);
            held = held + state;
        }
        rank
    }

    /// How many of the contents that can be made of `stones` come before `piles`. This is
    /// [`rank_within`](Self::rank_within), except that `piles` may hold more of Green's stones than
    /// `stones` has.
    pub(super) fn count_before(&self, piles: &Piles, stones: Counts) -> u64 {
        let mut held = self.missing(stones);
        let mut count = 0;
        for (level, state) in self.levels.iter().zip(piles) {
            let state = state.map(usize::from);
            count += level.before(held, state);
            held = held + state;
            if held.green > self.caps.green {
                break;
            }
        }
        count
    }

    /// The content that takes the place `rank`, and how far that place is from the content's first
    /// place. If `stones` are fewer than the ranking's own, all weights must be 1.
    pub(super) fn locate(&self, mut rank: u64, stones: Counts) -> (Content, u64) {
        let mut content = Content { piles: Piles::default(), left: stones };
        let mut held = self.missing(stones);
        for (level, pile) in self.levels.iter().zip(&mut content.piles) {
            let state = level.last_begun(held, self.caps - held, rank);
            rank -= level.before(held, state);
            held = held + state;
            content.left = content.left - state;
            *pile = state.map(|stones| stones as u8);
        }
        (content, rank)
    }

    /// How many stones `stones` lacks to reach the caps. Ranking with fewer stones is the same as
    /// ranking after an extra first pile that holds the missing stones.
    #[inline]
    fn missing(&self, stones: Counts) -> Counts {
        Counts::from_fn(|side| self.caps[side].saturating_sub(stones[side]))
    }
}

#[cfg(test)]
mod tests {
    use super::super::census::Census;
    use super::*;

    #[test]
    fn ranks_and_counts_agree_with_the_listing() {
        for norms in [&[2, 2][..], &[4, 2, 3], &[7, 3], &[2, 3, 2, 5]] {
            for (red, green) in itertools::iproduct!([0, 1, 3, 20], [0, 2, 4, 20]) {
                let stones = Counts { red, green };
                let weight = |held: Counts| (1 + held.red + 2 * held.green) as u64;
                let weighted = Ranking::new(norms, stones, weight);
                let larger = Ranking::new(norms, Counts::both(20), |_| 1);
                let mut place = 0;
                let mut count = 0;
                let mut poorer = 0;
                for Content { piles, left } in contents(norms, stones) {
                    assert_eq!(left + held(&piles), stones);
                    assert_eq!(weighted.rank(&piles), place, "{norms:?} {stones:?} {piles:?}");
                    assert_eq!(larger.rank_within(&piles, stones), count);
                    assert_eq!(larger.locate(count, stones).0.piles, piles);
                    let last = weight(held(&piles)) - 1;
                    let (found, skipped) = weighted.locate(place + last, stones);
                    assert_eq!((found.piles, found.left, skipped), (piles, left, last));
                    assert_eq!(
                        larger.count_before(&piles, Counts { red, green: green / 2 }),
                        poorer
                    );
                    poorer += u64::from(held(&piles).green <= green / 2);
                    place += weight(held(&piles));
                    count += 1;
                }
                assert_eq!(Census::new(norms, red.max(green)).at_most(stones), count as f64);
            }
        }
    }
}
