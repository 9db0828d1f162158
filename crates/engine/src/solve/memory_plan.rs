//! What a solver needs, and how the memory that is allowed gets shared out for it.

use super::Division;
use crate::store::Cells;

/// What a tier takes on the store's shelves and in the scheduler's lists.
const PER_TIER: f64 = 300.0;
/// What a slice takes in the maps of the checkpoint and of the cache, and a byte in its list of blocks.
const PER_LISTED_SLICE: f64 = 320.0;
const PER_LISTED_BYTE: f64 = 1.0 / 8192.0;

/// Workspaces beyond two take at most this share of the stored tiers, or else these bytes. Further
/// threads share the tiers at hand.
const WORKSPACE_SHARE: f64 = 0.2;
const WORKSPACE_BYTES: f64 = (8 << 20) as f64;
/// The blocks that look-ups may keep of slices that are not in memory.
const BLOCK_BYTES: [f64; 2] = [(2 << 20) as f64, (256 << 20) as f64];
/// A cache fills the budget only so far, since the footprint is an estimate.
const FILLED: f64 = 0.9;
/// What MPI and the messages under way take.
const CLUSTER_BYTES: f64 = (20 << 20) as f64;

/// Where ranks take whole tiers, about this share of what a tier reads comes from other chains.
pub(super) const FOREIGN_SHARE: f64 = 2.0 / 3.0;

/// About the bytes that a solver needs for a plan.
#[derive(Clone, Copy, Default)]
pub struct Footprint {
    /// The most that the slices of solved tiers take at once.
    pub stored: f64,
    /// How many slices a solve makes, if it has more than a few for each tier.
    pub slices: f64,
    /// The most bytes of the slices that later tiers still have to read.
    pub awaited: f64,
    /// The slices of the largest [chain](super::TierSolver::chain).
    pub chain: f64,
    /// The least of those slices that a tier must have in memory at once.
    pub borrowed: f64,
    /// How many tiers read a slice on average, if they are so many that loading it takes time.
    pub readers: f64,
    /// All slices that a checkpoint takes, as they are and compressed.
    pub written: f64,
    pub spilled: f64,
    /// The table.
    pub saved: f64,
    /// What it needs beside the slices: once, and for each tier at hand.
    pub fixed: f64,
    pub workspace: f64,
    /// The part of a workspace that is free while slices are borrowed.
    pub idle: f64,
    /// What it takes to find slices that are on disk or with other ranks.
    pub directory: f64,
    /// What writing the table takes, once all is solved.
    pub writing: f64,
    /// The most tiers that can be solved side by side, or 0 for one.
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

    /// Whether some tiers are not in this memory.
    pub(super) fn is_scattered(self) -> bool {
        self.is_spilled || self.ranks > 1
    }
}

/// One rank's memory.
#[derive(Clone, Copy)]
pub(crate) struct MemoryPlan {
    /// The tiers that are solved side by side.
    pub slots: usize,
    /// As in a [`Placement`](crate::store::Placement).
    pub cache: f64,
    pub pinned: f64,
    pub blocks: f64,
    /// All of it. It passes the budget only if nothing less would do.
    pub bytes: f64,
    /// What stays for look-ups, in which a tier may be solved again.
    pub afterwards: f64,
}

impl Footprint {
    /// Of a solver whose tiers may read all lower ones, in batches. On disk they take `spilled_share`.
    pub fn of_tiers(stored: f64, largest: f64, spilled_share: f64) -> Self {
        let spilled = spilled_share * stored;
        Self {
            stored,
            awaited: stored - largest,
            chain: largest,
            borrowed: largest,
            written: stored,
            spilled,
            saved: spilled,
            ..Self::default()
        }
    }

    /// Adds what the store and the scheduler take for each tier and each slice. In a variant with
    /// many small tiers that is more than its cells.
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

    /// The tiers that are solved side by side on any number of threads.
    pub(super) fn most_slots(&self) -> usize {
        let spare = (WORKSPACE_SHARE * self.stored).max(WORKSPACE_BYTES);
        self.width.clamp(1, 2 + (spare / self.workspace.max(1.0)) as usize)
    }

    /// `budget` is asked only if there is a choice.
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
        let pinned = if is_scattered { self.borrowed.max(self.idle) } else { 0.0 };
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
            // Nothing is lent but what the cache has.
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
