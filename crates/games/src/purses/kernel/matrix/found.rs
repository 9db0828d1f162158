//! Turns the useful cells of a row into moves.

use stonepurse_engine::model::Side;
use stonepurse_engine::solve::vectors::Cell;

use super::lifts::{Lifts, Route};
use super::tiles::Strided;
use super::view::View;
use crate::purses::kernel::entry::Terms;
use crate::purses::kernel::runs::ones;
use crate::purses::kernel::scan::Move;
use crate::ranking::halves::Halves;

/// What the moves of one route from one row have in common.
pub(super) struct Found<'a> {
    view: &'a View,
    route: Route,
    /// By column of the row, the layout that the move starts from, as the mover sees it.
    from: Strided,
    /// By column of the target row, the layout that the move leads to, as the opponent sees it.
    to: Strided,
    /// The move's terms in the columns where it leaves a ban, or the default if it can leave none.
    terms: Terms,
    /// For a carry into the right half, the place there of the target purse. The carry leaves a ban
    /// only in the columns where that purse is empty.
    unless_coins_at: Option<usize>,
}

impl<'a> Found<'a> {
    #[inline(always)]
    pub(super) fn new(halves: &Halves, view: &'a View, from: Strided, route: Route) -> Self {
        let target = route.target(view.block);
        let to = match view.side {
            Side::Red => target.mirror_cells(halves),
            Side::Green => target.cells(halves),
        };
        let mut found =
            Self { view, route, from, to, terms: Terms::default(), unless_coins_at: None };
        let Some(carry) = route.carry else { return found };
        let [from, to] = [carry.from, carry.to].map(|purse| usize::from(purse.get()));
        if to == halves.left && view.block.middle() > 0 {
            return found;
        }
        let purses = halves.left + halves.right;
        let mirrored = |purse| purses + 1 - purse;
        let own = |purse| if view.side == Side::Red { purse } else { mirrored(purse) };
        found.terms = Terms::of_carry(own(from), own(to), purses);
        found.unless_coins_at = (to > halves.left).then(|| mirrored(to) - 1);
        found
    }

    /// Adds a move to `found` for each bit of `lanes`. Bit 0 stands for the column `first`.
    #[inline(always)]
    pub(super) fn push<T: Cell>(
        &self,
        lifts: &Lifts,
        first: usize,
        lanes: u64,
        after: &[T],
        found: &mut Vec<Move>,
    ) {
        let shift = lifts.shift(self.route);
        let right_sum = self.view.block.right;
        for lane in ones(lanes) {
            let column = first + lane;
            let is_empty = |place| lifts.rights.count_at(right_sum, column, place) == 0;
            let bans = self.unless_coins_at.is_none_or(is_empty);
            found.push(Move {
                from: self.from.at(column) as u32,
                to: self.to.at(shift.of(column)) as u32,
                way_out: after[lane].into(),
                terms: std::hint::select_unpredictable(bans, self.terms, Terms::default()),
            });
        }
    }
}
