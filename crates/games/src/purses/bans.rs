//! Ranks the positions that have a ban.
//!
//! A ban fixes two purses: one holds the coins that were carried, and the other is empty. So these
//! positions are ordered by the ban, and then by the layout of the other purses.

use std::ops::Range;
use std::sync::OnceLock;

use itertools::{Itertools, iproduct};

use super::flags::carry_code;
use super::{MAX_PURSES, Purses};
use crate::ranking::halves::Halves;

/// These `coins` in the purse `from` may not be carried to the empty purse `to`.
#[derive(Clone, Copy)]
pub(super) struct Ban {
    pub coins: u16,
    pub from: u8,
    pub to: u8,
}

impl Ban {
    /// The indices, from 0, of the common purses that the ban does not fix, in a row of `len`.
    #[inline]
    fn other_purses(self, len: usize) -> impl Iterator<Item = usize> {
        let first = usize::from(self.from.min(self.to)) - 1;
        let second = usize::from(self.from.max(self.to)) - 1;
        (0..len - 2).map(move |at| at + usize::from(at >= first) + usize::from(at + 1 >= second))
    }
}

pub(super) struct Bans {
    purses: usize,
    /// `by_coins[coins]`: every ban on that many coins that can arise, in the order of the ranks.
    by_coins: Vec<Vec<Ban>>,
    /// By the coins in play, the number of positions with a ban.
    counts: Vec<u64>,
    /// Planning needs only the counts, so the tables are made when a position is first ranked.
    tables: OnceLock<Tables>,
}

struct Tables {
    /// `numbers[coins][carry code]`: the ban's index in `by_coins[coins]`, if it can arise.
    numbers: Vec<[Option<u8>; 1 << u8::BITS]>,
    /// The ranking of the purses that a ban does not fix.
    others: Halves,
    /// `starts[in play][coins]`: the first rank whose ban is on that many coins. One more entry at
    /// the end holds the number of ranks.
    starts: Vec<Vec<u64>>,
}

impl Tables {
    fn new(purses: usize, by_coins: &[Vec<Ban>]) -> Self {
        let limit = by_coins.len() - 1;
        let numbered = |bans: &Vec<Ban>| {
            let mut numbers = [None; _];
            for (ban, number) in bans.iter().zip(0..) {
                numbers[usize::from(carry_code(ban.from.into(), ban.to.into()))] = Some(number);
            }
            numbers
        };
        let others = Halves::new(purses.saturating_sub(2), limit).expect("these layouts are fewer");
        let starts_with = |in_play: usize| {
            let mut starts = vec![0; in_play + 2];
            for (coins, bans) in by_coins[..=in_play].iter().enumerate() {
                starts[coins + 1] =
                    starts[coins] + (bans.len() * others.tier_len(in_play - coins)) as u64;
            }
            starts
        };
        let starts = (0..=limit).map(starts_with).collect();
        Self { numbers: by_coins.iter().map(numbered).collect(), others, starts }
    }
}

impl Bans {
    /// Lists the bans for up to `limit` coins in play. The caller must have checked that the
    /// layouts with that many coins are few enough to rank.
    pub(super) fn new(game: &Purses, limit: usize) -> Self {
        let purses = game.len();
        let arising = |coins: u16| {
            iproduct!(1..=purses, 1..=purses)
                .filter(|&(from, to)| game.carry_is_banned(coins, from, to))
                .map(|(from, to)| Ban { coins, from: from as u8, to: to as u8 })
                .collect_vec()
        };
        let by_coins = (0..=limit as u16).map(arising).collect_vec();
        // `others[coins]` counts the layouts of that many coins in the purses that a ban does not
        // fix. Adding one purse turns these counts into their running sums.
        let mut others = vec![0; limit + 1];
        others[0] = 1;
        for (_, coins) in iproduct!(2..purses, 1..=limit) {
            others[coins] += others[coins - 1];
        }
        let count = |in_play: usize| {
            let with = |coins: usize| by_coins[coins].len() as u64 * others[in_play - coins];
            (0..=in_play).map(with).sum()
        };
        let counts = (0..=limit).map(count).collect();
        Self { purses, by_coins, counts, tables: OnceLock::new() }
    }

    /// About the bytes that the bans up to `limit` coins take, with their tables.
    pub(super) fn bytes(limit: usize) -> f64 {
        2.0 * Halves::bytes(limit)
            + ((limit + 1) * (size_of::<[Option<u8>; 1 << u8::BITS]>() + 256)) as f64
    }

    #[inline]
    fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| Tables::new(self.purses, &self.by_coins))
    }

    /// The number of positions with a ban and `in_play` coins in the common purses.
    pub(super) fn count(&self, in_play: usize) -> u64 {
        self.counts[in_play]
    }

    /// A position's rank among those of its tier that have a ban, or `None` if the ban cannot have
    /// arisen with these common purses.
    pub(super) fn rank(&self, commons: &[u16], from: u8, to: u8) -> Option<u64> {
        let tables = self.tables();
        let ban = Ban { coins: commons[usize::from(from) - 1], from, to };
        let coins = usize::from(ban.coins);
        let number =
            usize::from(tables.numbers[coins][usize::from(carry_code(from.into(), to.into()))]?);
        let mut others = [0; MAX_PURSES];
        let mut rest = 0;
        for (other, at) in others.iter_mut().zip(ban.other_purses(self.purses)) {
            *other = commons[at];
            rest += usize::from(commons[at]);
        }
        let (left, right) = others[..self.purses - 2].split_at(tables.others.left);
        let offset = tables.others.offset(left.iter().copied(), right.iter().copied());
        Some(
            tables.starts[coins + rest][coins]
                + (number * tables.others.tier_len(rest) + offset) as u64,
        )
    }

    /// Calls `visit` with the common purses and the ban of each of `ranks`.
    pub(super) fn unrank(
        &self,
        in_play: usize,
        ranks: Range<u64>,
        mut visit: impl FnMut(&[u16], Ban),
    ) {
        let tables = self.tables();
        let starts = &tables.starts[in_play];
        let mut next = ranks.start;
        while next < ranks.end {
            let coins = starts.partition_point(|&start| start <= next) - 1;
            let rest = in_play - coins;
            let len = tables.others.tier_len(rest) as u64;
            let ban = self.by_coins[coins][((next - starts[coins]) / len) as usize];
            let first = (next - starts[coins]) % len;
            let count = (len - first).min(ranks.end - next);
            next += count;
            tables.others.for_each(
                rest,
                first as usize..(first + count) as usize,
                |left, right| {
                    let mut commons = [0; MAX_PURSES];
                    commons[usize::from(ban.from) - 1] = ban.coins;
                    let counts = left[..tables.others.left].iter().chain(right);
                    for (at, &count) in ban.other_purses(self.purses).zip(counts) {
                        commons[at] = count;
                    }
                    visit(&commons[..self.purses], ban);
                },
            );
        }
    }
}
