//! The moves from the left half, as changes that are the same for a whole matrix row.
//!
//! A [`Lift`] is one such move, for any row. A [`Route`] is a lift applied to a particular row.

use std::num::NonZeroU8;

use super::tiles::{Block, Row};
use crate::purses::space::PurseSpace;
use crate::purses::{DIRECTIONS, MAX_PURSES, Purses};
use crate::ranking::halves::{Half, Halves, MAX_WIDTH, Unranking};
use crate::ranking::shift::{Shift, Shifts};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Carry {
    pub from: NonZeroU8,
    pub to: NonZeroU8,
}

/// A move as the rules describe it, before it is translated into rows and columns.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Change {
    /// What the move adds to each purse, from Red's to Green's.
    added: [i16; MAX_PURSES + 2],
    carry: Option<Carry>,
}

pub(super) struct Lift {
    /// What the lift adds to the sum of the left half's first purse, first two purses, and so on.
    prefix_sums: [i16; MAX_WIDTH],
    /// The parts of the lift's route that are the same for every row. [`Lift::route`] fills in
    /// `row` and `outer`, and drops `carry` if its target is known to have coins.
    route: Route,
}

/// A lift applied to one row: where it leads, and what it banks.
#[derive(Clone, Copy)]
pub(super) struct Route {
    /// The number of the row that the route leads to, within that row's block.
    pub row: u32,
    /// The coins left of the middle after the move.
    pub outer: u16,
    /// The coins that the move adds to the right half.
    pub right: u16,
    /// The change in the coins in play: 0 for an inner move, and negative for a move that banks.
    pub total: i16,
    /// The number of the shift that takes each column to its column after the move.
    pub shift: u16,
    /// What the move adds to Red's purse, less what it adds to Green's.
    pub gain: i16,
    /// Set for a carry that may leave a ban. It is `None` if the carry's target lies left of the
    /// middle and has coins, since only a carry into an empty purse leaves a ban.
    pub carry: Option<Carry>,
}

impl Route {
    /// The row that this route leads to, if it starts from a row of `block`.
    #[inline(always)]
    pub(super) fn target(self, block: Block) -> Row {
        let block = Block {
            total: block.total.wrapping_add_signed(self.total.into()),
            outer: self.outer.into(),
            right: block.right + usize::from(self.right),
        };
        Row { block, number: self.row as usize }
    }
}

/// The lifts of one purse with a given number of coins, by whether they bank a coin.
#[derive(Default)]
pub(super) struct Choices {
    pub banking: Vec<Lift>,
    pub inner: Vec<Lift>,
}

pub(super) struct Lifts {
    /// `by_purse[purse - 1][coins]`, for the purses of the left half.
    pub by_purse: Vec<Vec<Choices>>,
    pub placements: Vec<Lift>,
    shifts: Vec<Shift>,
    pub lefts: Unranking,
    pub rights: Unranking,
}

impl Lifts {
    pub(super) fn new(PurseSpace { game, halves, .. }: &PurseSpace) -> Self {
        let mut shifts = Shifts::default();
        let mut lift = |change: Change| Lift::new(halves, change, &mut shifts);
        let placement =
            |purse| Change { added: std::array::from_fn(|at| i16::from(at == purse)), carry: None };
        let placements = (1..=game.len()).map(placement).map(&mut lift).collect();
        let mut choices = |from, coins| {
            let lifts = changes(game, from, coins).into_iter().map(&mut lift);
            let (inner, banking) = lifts.partition(|lift| lift.route.total == 0);
            Choices { banking, inner }
        };
        let by_purse = (1..=halves.left)
            .map(|from| (0..=halves.limit as u16).map(|coins| choices(from, coins)).collect())
            .collect();
        let lefts = Unranking::new(halves.left, halves.limit);
        let rights = Unranking::new(halves.right, halves.limit);
        Self { by_purse, placements, shifts: shifts.build(halves, &rights), lefts, rights }
    }

    #[inline(always)]
    pub(super) fn shift(&self, route: Route) -> &Shift {
        &self.shifts[usize::from(route.shift)]
    }
}

/// The distinct moves with `coins` from a purse.
fn changes(game: &Purses, from: usize, coins: u16) -> Vec<Change> {
    let mut lifted = Change::default();
    lifted.added[from] = -(coins as i16);
    let mut changes = Vec::new();
    let mut add = |change| {
        if !changes.contains(&change) {
            changes.push(change);
        }
    };
    for direction in DIRECTIONS {
        let to = game.landing(from, direction, coins);
        if to != from {
            let mut carried = lifted;
            // Red's purse has the number 0, so a carry into it gets no `Carry`. None is needed,
            // since no ban concerns a carry that banks its coins.
            if let [Some(from), Some(to)] = [from, to].map(|purse| NonZeroU8::new(purse as u8)) {
                carried.carry = game.rules.bans(coins).then_some(Carry { from, to });
            }
            carried.added[to] += coins as i16;
            add(carried);
        }
        if coins > 1 {
            let mut sown = lifted;
            game.path(from, direction, coins).for_each(|purse| sown.added[purse] += 1);
            add(sown);
        }
    }
    changes
}

/// The purses left of the middle, with the prefix sums that a [`Lift`] adds to.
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
    fn new(halves: &Halves, Change { added, carry }: Change, shifts: &mut Shifts) -> Self {
        let len = halves.left + halves.right;
        let to_left = std::array::from_fn(|at| if at < halves.left { added[at + 1] } else { 0 });
        let to_right: Half =
            std::array::from_fn(|at| if at < halves.right { added[len - at] as u16 } else { 0 });
        let shift = shifts.number(to_right, halves.right);
        let route = Route {
            row: 0,
            outer: 0,
            right: to_right.iter().sum(),
            total: added[1..=len].iter().sum(),
            shift: shift.try_into().expect("a purse has at most four for each count"),
            gain: added[0] - added[len + 1],
            carry,
        };
        Self { prefix_sums: prefix_sums(to_left), route }
    }

    /// The route of this lift from the row whose purses left of the middle are `left`.
    #[inline(always)]
    pub(super) fn route(&self, halves: &Halves, left: &Left) -> Route {
        let width = halves.right;
        let sum =
            |count: usize| (left.prefix_sums[count - 1] + self.prefix_sums[count - 1]) as usize;
        let may_be_empty = |purse: usize| purse > width || left.coins[purse - 1] == 0;
        Route {
            row: (1..width).map(|count| halves.below(count, sum(count)) as u32).sum(),
            outer: if width == 0 { 0 } else { sum(width) as u16 },
            carry: self.route.carry.filter(|carry| may_be_empty(carry.to.get().into())),
            ..self.route
        }
    }
}
