//! How much memory a solver needs, and how the memory budget is shared out.

use super::Division;
use crate::store::Cells;

/// The bytes that a tier takes on the store's shelves and in the scheduler's lists.
const PER_TIER: f64 = 300.0;
/// The bytes that a slice takes in the maps of the checkpoint and of the cache.
const PER_LISTED_SLICE: f64 = 320.0;
/// The bytes that a slice's list of blocks takes, for each byte of the slice.
const PER_LISTED_BYTE: f64 = 1.0 / 8192.0;

/// All workspaces after the first two may together take this share of the stored tiers' bytes, or
/// `WORKSPACE_BYTES` if that is more. Threads that get no workspace help with the tiers at hand.
const WORKSPACE_SHARE: f64 = 0.2;
const WORKSPACE_BYTES: f64 = (8 << 20) as f64;
/// The bytes for the blocks that look-ups cache from slices that are not in memory: the least that
/// they get, and the most that is added to that.
const BLOCK_BYTES: [f64; 2] = [(2 << 20) as f64, (256 << 20) as f64];
/// A cache fills only this share of the budget, since the footprint is an estimate.
const FILLED: f64 = 0.9;
/// The bytes that MPI and the messages under way take.
const CLUSTER_BYTES: f64 = (20 << 20) as f64;

/// Where ranks take whole tiers, about this share of what a tier reads comes from other chains.
pub(super) const FOREIGN_SHARE: f64 = 2.0 / 3.0;

/// About the bytes that a solver needs for a plan.
#[derive(Clone, Copy, Default)]
pub struct Footprint {
    /// The most bytes that the slices of solved tiers take at once.
    pub stored: f64,
    /// How many slices a solve makes. It may be left at 0 if each tier has only a few.
    pub slices: f64,
    /// The most bytes, at any one time, of solved slices that later tiers have yet to read.
    pub awaited: f64,
    /// The bytes of the slices of the largest [chain](super::TierSolver::chain).
    pub chain: f64,
    /// The bytes of lower tiers' slices that must be pinned at once to solve a tier.
    pub pinned: f64,
    /// How many tiers read a slice on average. It may be left at 0 unless reloading slices from a
    /// spill takes noticeable time.
    pub readers: f64,
    /// The bytes of all slices in the checkpoint, uncompressed.
    pub written: f64,
    /// The bytes of all slices in the checkpoint, compressed.
    pub spilled: f64,
    /// The bytes of the saved table.
    pub saved: f64,
    /// The bytes that the solver needs once, beside the slices.
    pub fixed: f64,
    /// The bytes that the solver needs for each tier that it is working on.
    pub workspace: f64,
    /// The bytes of a workspace that are unused while slices are pinned, so that pinned slices can
    /// take their place.
    pub idle: f64,
    /// The bytes of the index that finds slices on disk or on other ranks.
    pub directory: f64,
    /// The bytes that writing the table takes, once all tiers are solved.
    pub writing: f64,
    /// The most tiers that can be solved side by side. 0 means the same as 1.
    pub width: usize,
}

/// Where the tiers go.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    pub is_spilled: bool,
    pub ranks: usize,
}

impl Spread {
    pub(crate) const IN_MEMORY: Self = Self { is_spilled: false, ranks: 1 };

    /// Whether some tiers are on disk or on other ranks.
    pub(super) fn is_scattered(self) -> bool {
        self.is_spilled || self.ranks > 1
    }
}

/// How one rank's memory is shared out.
#[derive(Clone, Copy)]
pub(crate) struct MemoryPlan {
    /// How many tiers are solved side by side.
    pub slots: usize,
    /// `cache`, `pinned` and `blocks` are the bytes for the fields of the same names in a
    /// [`Placement`](crate::store::Placement).
    pub cache: f64,
    pub pinned: f64,
    pub blocks: f64,
    /// The total bytes. The total exceeds the budget only if the solve cannot do with less.
    pub bytes: f64,
    /// The bytes that stay in use after the solve, including room to solve a tier again for a
    /// look-up.
    pub afterwards: f64,
}

impl Footprint {
    /// The footprint of a solver whose tiers may each read all lower tiers, in batches. All tiers
    /// together take `stored` bytes, and the largest takes `largest`. Compressed on disk, they take
    /// the share `spilled_share` of their bytes.
    pub fn of_tiers(stored: f64, largest: f64, spilled_share: f64) -> Self {
        let spilled = spilled_share * stored;
        Self {
            stored,
            awaited: stored - largest,
            chain: largest,
            pinned: largest,
            written: stored,
            spilled,
            saved: spilled,
            ..Self::default()
        }
    }

    /// Adds the bytes that the store and the scheduler take for each tier and each slice. In a
    /// variant with many small tiers, this bookkeeping takes more than the cells do.
    pub(super) fn with_bookkeeping(self, tiers: usize) -> Self {
        const SLICES_PER_TIER: f64 = 3.0;
        let slices = if self.slices > 0.0 { self.slices } else { SLICES_PER_TIER * tiers as f64 };
        let stored = self.stored + slices * Cells::OVERHEAD as f64;
        Self {
            slices,
            stored,
            awaited: self.awaited * stored / self.stored.max(1.0),
            fixed: self.fixed + tiers as f64 * PER_TIER,
            directory: (slices + tiers as f64) * PER_LISTED_SLICE + self.stored * PER_LISTED_BYTE,
            ..self
        }
    }

    /// The most tiers that are solved side by side, however many threads there are.
    pub(super) fn most_slots(&self) -> usize {
        let spare = (WORKSPACE_SHARE * self.stored).max(WORKSPACE_BYTES);
        self.width.clamp(1, 2 + (spare / self.workspace.max(1.0)) as usize)
    }

    /// Shares out one rank's memory. `budget` is called only if the result depends on it.
    pub(super) fn plan_memory(
        &self,
        spread: Spread,
        division: Division,
        budget: &dyn Fn() -> f64,
    ) -> MemoryPlan {
        let Spread { is_spilled, ranks } = spread;
        let elsewhere = 1.0 - 1.0 / ranks as f64;
        let is_scattered = spread.is_scattered();
        let at_home = match division {
            _ if !is_spilled => self.stored - elsewhere * (self.stored - self.chain).max(0.0),
            Division::Parts => self.chain,
            Division::Tiers => 0.0,
        };
        let pinned = if is_scattered { self.pinned.max(self.idle) } else { 0.0 };
        let messages = match division {
            _ if ranks == 1 => 0.0,
            Division::Parts => CLUSTER_BYTES + 1.5 * self.chain,
            Division::Tiers => CLUSTER_BYTES,
        };
        let [least_blocks, most_blocks] = if is_scattered { BLOCK_BYTES } else { [0.0; 2] };
        let directory = if is_scattered || self.writing > 0.0 { self.directory } else { 0.0 };
        let base = self.fixed + directory + at_home + messages + least_blocks;

        let slot = self.workspace + (pinned - self.idle).max(0.0);
        let mut slots = self.most_slots().min(rayon::current_num_threads());
        if slots > 1 && slot > WORKSPACE_BYTES / 64.0 {
            slots = slots.min(((budget() - base) / slot).max(1.0) as usize);
        }
        let least = base + slots as f64 * slot;
        let saving =
            base + self.writing + if division == Division::Tiers { self.workspace } else { 0.0 };
        if !is_scattered {
            let bytes = least.max(saving);
            return MemoryPlan { slots, cache: 0.0, pinned, blocks: 0.0, bytes, afterwards: least };
        }

        let spare = (FILLED * budget() - least).max(0.0);
        let wanted = match division {
            _ if is_spilled => self.awaited,
            Division::Parts => elsewhere * self.awaited,
            Division::Tiers => elsewhere * FOREIGN_SHARE * self.awaited,
        };
        let (cache, more_pinned) = match division {
            // Each batch costs a pass over the tier, and the dense engine wants room for its edges.
            Division::Parts if wanted > 0.75 * spare => (0.5 * spare, 0.25 * spare),
            Division::Tiers if wanted > spare || ranks > 1 => (wanted.min(spare), 0.0),
            // The cache holds every slice that is wanted, so pinning takes no further memory.
            _ => (wanted, slots as f64 * (self.workspace - slot)),
        };
        let blocks = least_blocks + (0.5 * cache).min(most_blocks);
        MemoryPlan {
            slots,
            cache,
            pinned: pinned + more_pinned.max(0.0),
            blocks,
            bytes: (least + cache + more_pinned).max(saving),
            afterwards: base + slot + blocks - least_blocks,
        }
    }
}
