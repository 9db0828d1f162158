//! The memory of a listing, whose need is not known beforehand and so is counted as it grows.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::{Result, Work};
use crate::runtime::Control;

pub(super) struct Ledger<'a> {
    control: &'a Control,
    used: AtomicU64,
    peak: AtomicU64,
}

/// Bytes that count as used until this value is dropped.
pub(super) struct Charge<'a> {
    used: &'a AtomicU64,
    bytes: u64,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(control: &'a Control) -> Self {
        Self { control, used: 0.into(), peak: 0.into() }
    }

    /// Counts `bytes` as used. Fails if the total would pass the budget.
    pub(super) fn charge(&self, bytes: usize) -> Result<Charge<'_>> {
        let bytes = bytes as u64;
        let total = self.used.fetch_add(bytes, Relaxed) + bytes;
        let charge = Charge { used: &self.used, bytes };
        self.control.afford_for(Work::Solve, 0, total as f64)?;
        self.peak.fetch_max(total, Relaxed);
        Ok(charge)
    }

    pub(super) fn used(&self) -> u64 {
        self.used.load(Relaxed)
    }

    pub(super) fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }
}

impl Drop for Charge<'_> {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Relaxed);
    }
}
