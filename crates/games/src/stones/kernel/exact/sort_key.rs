//! The order of the nodes within a group.

use std::cmp::Reverse;

use stonepurse_engine::model::BySide;

use crate::stones::kernel::split::Split;
use crate::stones::piles::{self, Piles};

/// The key that sorts the contents of a group, so that settling needs few updates. Contents whose
/// lays all leave the group come first. Contents in which the mover can take a pile without
/// opposing stones, and so empty it again, come last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey {
    can_stay: bool,
    own_captures: usize,
    more_own_piles: isize,
    fullest_first: Reverse<usize>,
}

impl SortKey {
    pub(super) fn of(split: &Split, piles: &Piles) -> Self {
        let own = || split.outer.iter().zip(piles).filter(|(_, pile)| pile.green == 0);
        let is_in_reach = |&(&norm, pile): &(&u32, &BySide<u8>)| {
            norm as usize - usize::from(pile.red) <= split.deepest
        };
        let opposing = piles[..split.outer.len()].iter().filter(|pile| pile.red == 0).count();
        Self {
            can_stay: own().count() > 0,
            own_captures: own().filter(is_in_reach).count(),
            more_own_piles: own().count() as isize - opposing as isize,
            fullest_first: Reverse(piles::held(piles).total()),
        }
    }
}
