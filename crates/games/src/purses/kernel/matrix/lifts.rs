//! The moves from the left half, as changes that are the same for a whole matrix row.
//!
//! A [`Lift`] is one such move, for any row. A [`Route`] is a lift applied to a particular row.

use super::tiles::{Block, Row};
use crate::purses::kernel::effects::{Carry, Effect, effects};
use crate::purses::space::PurseSpace;
use crate::ranking::halves::{Half, Halves, MAX_WIDTH, Unranking};
use crate::ranking::shift::{Shift, Shifts};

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
        let mut lift = |effect: Effect| Lift::new(halves, effect, &mut shifts);
        let placement =
            |purse| Effect { added: std::array::from_fn(|at| i16::from(at == purse)), carry: None };
        let placements = (1..=game.len()).map(placement).map(&mut lift).collect();
        let mut choices = |from, coins| {
            let lifts = effects(game, from, coins).into_iter().map(&mut lift);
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
    fn new(halves: &Halves, Effect { added, carry }: Effect, shifts: &mut Shifts) -> Self {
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
            outer: sum(width) as u16,
            carry: self.route.carry.filter(|carry| may_be_empty(carry.to.get().into())),
            ..self.route
        }
    }
}
