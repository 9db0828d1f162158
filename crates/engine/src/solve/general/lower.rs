//! The lower tiers that the tier at hand reads.

use super::worth::Worths;
use crate::solve::Job;
use crate::store::{Cells, PinnedSlices, Slice};

#[derive(Clone, Copy)]
enum Lower<'a> {
    /// The tier is not a dependency of the tier at hand.
    Unread,
    InOtherBatch,
    Narrow(&'a [i8]),
    Wide(&'a [i16]),
}

/// The lower tiers that are in memory together. Unless the solve spills or has several ranks, all
/// lower tiers are in one such batch.
pub struct LowerTiers<'a> {
    /// The tiers from the lowest dependency on.
    tiers: Vec<Lower<'a>>,
    lowest: usize,
    worths: Worths,
    /// For each cell of one byte, the worth of a move to it after which the same side moves again.
    narrow: [i16; 256],
}

impl<'a> LowerTiers<'a> {
    pub(super) fn new(job: &Job, pinned: Option<&'a PinnedSlices>, worths: Worths) -> Self {
        let lowest = job.reads.first().map_or(job.tier, |id| id.tier);
        let mut tiers = vec![Lower::Unread; job.tier - lowest];
        for id in job.reads {
            tiers[id.tier - lowest] = Lower::InOtherBatch;
        }
        for (pinned, id) in
            pinned.iter().flat_map(|pinned| pinned.ids().iter().map(move |id| (pinned, id)))
        {
            tiers[id.tier - lowest] = match pinned.slice(Slice::Values.of(id.tier)) {
                Cells::Narrow(cells) => Lower::Narrow(cells),
                Cells::Wide(cells) => Lower::Wide(cells),
            };
        }
        let narrow = std::array::from_fn(|byte| {
            worths.before(worths.convert((byte as i8).into()).into(), true) as i16
        });
        Self { tiers, lowest, worths, narrow }
    }

    /// Whether a tier is in this batch.
    pub(crate) fn has(&self, tier: usize) -> bool {
        matches!(
            self.tiers.get(tier.wrapping_sub(self.lowest)),
            Some(Lower::Narrow(_) | Lower::Wide(_))
        )
    }

    /// The worth of a move that gains `gain`, and leads to a rank of a lower tier. It is `i32::MIN`
    /// if that tier is in another batch, and `None` if the tier at hand may not lead there.
    #[inline(always)]
    pub(crate) fn worth(
        &self,
        tier: usize,
        rank: usize,
        gain: i32,
        moves_again: bool,
    ) -> Option<i32> {
        let worth = match self.tiers.get(tier.wrapping_sub(self.lowest))? {
            Lower::Narrow(cells) => self.narrow[usize::from(*cells.get(rank)? as u8)].into(),
            other => return self.rare_worth(*other, rank, gain, moves_again),
        };
        Some(with_gain(worth, gain, moves_again))
    }

    #[inline]
    fn rare_worth(&self, lower: Lower, rank: usize, gain: i32, moves_again: bool) -> Option<i32> {
        let Lower::Wide(cells) = lower else {
            return matches!(lower, Lower::InOtherBatch).then_some(i32::MIN);
        };
        let worth = self.worths.before(self.worths.convert(*cells.get(rank)?).into(), true);
        Some(with_gain(worth, gain, moves_again))
    }
}

#[inline(always)]
fn with_gain(worth: i32, gain: i32, moves_again: bool) -> i32 {
    gain.saturating_add(if moves_again { worth } else { -worth }).max(-i32::MAX)
}
