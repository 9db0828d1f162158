//! What the transposition table knows about a position.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// The largest value of [`work`](Entry::work).
pub(in crate::search) const MOST_WORK: u16 = 63;

/// Bounds on what is still to come at a position, in half points. `i16::MIN` and `i16::MAX` stand
/// for no bound.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub(in crate::search) struct Entry {
    pub(super) lower: i16,
    pub(super) upper: i16,
    /// One more than the binary logarithm of the nodes that the proof took: 11 for 1,024 nodes. It
    /// is 0 only in an empty slot.
    pub work: u16,
}

impl Entry {
    /// Bounds that do not fit are widened.
    #[inline(always)]
    pub(in crate::search) fn new(lower: Option<i32>, upper: Option<i32>, nodes: u64) -> Self {
        let fit = |bound: i32| bound.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let work = MOST_WORK.min(1 + nodes.max(1).ilog2() as u16);
        Self { lower: lower.map_or(i16::MIN, fit), upper: upper.map_or(i16::MAX, fit), work }
    }

    #[inline(always)]
    pub(in crate::search) fn lower(self) -> Option<i32> {
        (self.lower != i16::MIN).then_some(self.lower.into())
    }

    #[inline(always)]
    pub(in crate::search) fn upper(self) -> Option<i32> {
        (self.upper != i16::MAX).then_some(self.upper.into())
    }

    /// The bound that settles whether at least `need` is to come, if there is one.
    #[inline(always)]
    pub(in crate::search) fn settles(self, need: i32) -> Option<i32> {
        self.lower().filter(|&lower| lower >= need).or(self.upper().filter(|&upper| upper < need))
    }

    #[inline(always)]
    pub(super) fn merged(self, old: Self) -> Self {
        Self {
            lower: self.lower.max(old.lower),
            upper: self.upper.min(old.upper),
            work: self.work.max(old.work),
        }
    }
}
