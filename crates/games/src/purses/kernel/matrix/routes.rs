//! The moves of every row, listed once for all tiers and passes.
//!
//! A row stands for the contents of the purses left of the middle, and the row that a lift from
//! those purses leads to depends on nothing else. So a pass over a tier walks one list for each
//! row, and ranks nothing:
//!
//! ```text
//! the routes of a row   | banking | inner, and never banned | inner, and perhaps banned |
//! ```
//!
//! Lifts from a middle purse are not listed, since every row would need lists for each number of
//! coins in that purse. The middle purse has the same lifts in all rows of a block, and their
//! routes are worked out when they are needed.

use stonepurse_engine::model::Side;
use stonepurse_engine::runtime::threads;
use stonepurse_engine::solve::jagged::Jagged;

use super::lifts::{Choices, Left, Lifts, Route};
use super::tiles::Row;
use crate::purses::kernel::scan::Moves;
use crate::purses::space::PurseSpace;
use crate::ranking::halves::Halves;

/// The number of lists that each row has.
const LISTS: usize = 3;

pub(super) struct Routes {
    pub lifts: Lifts,
    /// By the coins left of the middle, the lists of each row.
    by_outer: Vec<Jagged<Route>>,
}

impl Routes {
    pub(super) fn new(space: &PurseSpace) -> Self {
        let lifts = Lifts::new(space);
        let halves = &space.halves;
        // The largest come first, so that threads finish together.
        let mut by_outer =
            threads::map((0..=halves.limit).rev(), |outer| list(halves, &lifts, outer));
        by_outer.reverse();
        Self { lifts, by_outer }
    }

    /// An upper bound on the bytes that the lists take.
    pub(super) fn bytes(halves: &Halves) -> f64 {
        let of_outer = |outer| {
            let starts =
                halves.count(halves.right, outer) as f64 * (LISTS * size_of::<u32>()) as f64;
            starts + most_routes(halves, outer) * size_of::<Route>() as f64
        };
        (0..=halves.limit).map(of_outer).sum()
    }

    /// Calls `visit` with the route of each move of the kind `moves` from a row. Lifts from the
    /// middle purse are included only for Red, so that the mirror image does not try them again.
    #[inline(always)]
    pub(super) fn for_each(
        &self,
        halves: &Halves,
        moves: Moves,
        side: Side,
        Row { block, number }: Row,
        mut visit: impl FnMut(Route),
    ) {
        let first = number * LISTS;
        let lists = match moves {
            Moves::Banking => first..first + 1,
            Moves::NeverBanned => first + 1..first + 2,
            Moves::Inner => first + 1..first + LISTS,
        };
        for &route in self.by_outer[block.outer].joined(lists) {
            visit(route);
        }
        if side == Side::Red && block.middle() > 0 {
            let left = Left::new(self.lifts.rights.get(block.outer, number));
            let Choices { banking, inner } = &self.lifts.by_purse[halves.right][block.middle()];
            for lift in if moves == Moves::Banking { banking } else { inner } {
                let route = lift.route(halves, &left);
                if moves != Moves::NeverBanned || route.carry.is_none() {
                    visit(route);
                }
            }
        }
    }
}

/// An upper bound on the routes of all rows with `outer` coins left of the middle. A purse with one
/// coin has two lifts, and a purse with more coins has up to four.
fn most_routes(halves: &Halves, outer: usize) -> f64 {
    let rows_with =
        |coins| outer.checked_sub(coins).map_or(0, |rest| halves.count(halves.right, rest));
    2.0 * halves.right as f64 * (rows_with(1) as f64 + rows_with(2) as f64)
}

/// Lists the routes of all rows with `outer` coins left of the middle.
fn list(halves: &Halves, lifts: &Lifts, outer: usize) -> Jagged<Route> {
    let rows = halves.count(halves.right, outer);
    let mut all = Jagged::with_capacity(rows * LISTS, most_routes(halves, outer) as usize);
    let mut lists = <[Vec<Route>; LISTS]>::default();
    for row in 0..rows {
        let left = Left::new(lifts.rights.get(outer, row));
        for (by_coins, coins) in lifts.by_purse[..halves.right].iter().zip(left.coins) {
            let Choices { banking, inner } = &by_coins[usize::from(coins)];
            lists[0].extend(banking.iter().map(|lift| lift.route(halves, &left)));
            for route in inner.iter().map(|lift| lift.route(halves, &left)) {
                lists[1 + usize::from(route.carry.is_some())].push(route);
            }
        }
        lists.iter_mut().for_each(|list| all.push_as_it_is(list));
    }
    all
}
