//! The moves from the left half, as changes that are the same for a whole matrix row.

use super::tiles::Block;
use crate::games::purses::space::PursesIndex;
use crate::games::purses::{DIRECTIONS, MAX_PURSES, Purses};
use crate::games::ranking::halves::{Half, Halves, MAX_WIDTH, Unranking};
use crate::games::ranking::shift::{Shift, Shifts};
use crate::model::Index;
use crate::model::Variant;

/// What a move adds to each purse, from Red's to Green's.
type Change = [i16; MAX_PURSES + 2];

pub(super) struct Lift {
    /// What it adds to the left half's first count, first two, and so on.
    prefix_sums: [i16; MAX_WIDTH],
    /// The coins that it adds to the right half, and to the layer.
    right: usize,
    total: isize,
    pub shift: usize,
    /// What it adds to Red's purse, less what it adds to Green's.
    pub gain: i32,
    /// The purses of a carry that may not be undone, if its target is empty.
    pub carry: Option<(usize, usize)>,
}

/// The moves with some number of coins from one purse.
#[derive(Default)]
pub(super) struct Choices {
    pub banking: Vec<Lift>,
    pub inner: Vec<Lift>,
}

pub(super) struct Lifts {
    /// By the purse's place in the left half, and its coins.
    pub by_purse: Vec<Vec<Choices>>,
    pub placements: Vec<Lift>,
    pub shifts: Vec<Shift>,
    pub lefts: Unranking,
    pub rights: Unranking,
}

impl Lifts {
    pub(super) fn new(index: &PursesIndex) -> Self {
        let (game, halves) = (index.game(), &index.halves);
        let mut shifts = Shifts::default();
        let mut lift = |change: &Change, carry| Lift::new(halves, change, carry, &mut shifts);
        let placement = |purse| std::array::from_fn(|at| i16::from(at == purse));
        let placements = (1..=game.len()).map(|purse| lift(&placement(purse), None)).collect();
        let mut choices = |from, coins| {
            let lifts =
                changes(game, from, coins).into_iter().map(|(change, carry)| lift(&change, carry));
            let (inner, banking) = lifts.partition(|lift| lift.total == 0);
            Choices { banking, inner }
        };
        let by_purse = (1..=halves.widths[0])
            .map(|from| (0..=halves.limit as u16).map(|coins| choices(from, coins)).collect())
            .collect();
        let [lefts, rights] = halves.widths.map(|width| Unranking::new(width, halves.limit));
        Self { by_purse, placements, shifts: shifts.build(halves, &rights), lefts, rights }
    }
}

/// The distinct moves with `coins` from a purse.
fn changes(game: &Purses, from: usize, coins: u16) -> Vec<(Change, Option<(usize, usize)>)> {
    let mut lifted = Change::default();
    lifted[from] = -(coins as i16);
    let mut changes = Vec::new();
    for direction in DIRECTIONS {
        let (mut carried, mut sown, to) = (lifted, lifted, game.landing(from, direction, coins));
        carried[to] += coins as i16;
        game.path(from, direction, coins).for_each(|purse| sown[purse] += 1);
        let carry =
            (to != from).then_some((carried, game.rules().bans(coins).then_some((from, to))));
        for change in carry.into_iter().chain((coins > 1).then_some((sown, None))) {
            if !changes.contains(&change) {
                changes.push(change);
            }
        }
    }
    changes
}

/// A left half, ready for lifts.
#[derive(Clone, Copy)]
pub(super) struct Left {
    pub coins: Half,
    prefix_sums: [i16; MAX_WIDTH],
}

impl Left {
    #[inline(always)]
    pub(super) fn new(coins: Half) -> Self {
        Self { coins, prefix_sums: prefix_sums(coins.map(|coins| coins as i16)) }
    }
}

#[inline(always)]
fn prefix_sums(mut counts: [i16; MAX_WIDTH]) -> [i16; MAX_WIDTH] {
    (1..MAX_WIDTH).for_each(|at| counts[at] += counts[at - 1]);
    counts
}

impl Lift {
    fn new(
        halves: &Halves,
        change: &Change,
        carry: Option<(usize, usize)>,
        shifts: &mut Shifts,
    ) -> Self {
        let [left, right] = halves.widths;
        let len = left + right;
        let added: Half =
            std::array::from_fn(|at| if at < right { change[len - at] as u16 } else { 0 });
        Self {
            prefix_sums: prefix_sums(std::array::from_fn(|at| {
                if at < left { change[at + 1] } else { 0 }
            })),
            right: added.iter().map(|&coins| usize::from(coins)).sum(),
            total: change[1..=len].iter().map(|&coins| isize::from(coins)).sum(),
            shift: shifts.number(added, right),
            gain: i32::from(change[0] - change[len + 1]),
            carry,
        }
    }

    /// The block that this move takes a row of `block` to, and the row in it.
    #[inline(always)]
    pub(super) fn target(&self, halves: &Halves, block: Block, left: &Left) -> (Block, usize) {
        let width = halves.widths[1];
        let sum =
            |count: usize| (left.prefix_sums[count - 1] + self.prefix_sums[count - 1]) as usize;
        let row = (1..width).map(|count| halves.below(count, sum(count))).sum();
        let outer = if width == 0 { 0 } else { sum(width) };
        (
            Block {
                total: block.total.wrapping_add_signed(self.total),
                outer,
                right: block.right + self.right,
            },
            row,
        )
    }
}
