//! Which tiers can be solved next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The lower tiers that a tier reads.
pub(super) type Dependencies<'a> = dyn Fn(usize) -> Vec<usize> + Sync + 'a;

/// The tiers that are ready to be solved, and those that still wait. A tier waits for only one of
/// its dependencies at a time, so the memory does not grow with the number of dependencies.
pub(super) struct Agenda<'a> {
    needs: &'a Dependencies<'a>,
    is_solved: Vec<bool>,
    /// For each tier, the tiers that wait for it.
    waiting: Vec<Vec<usize>>,
    ready: BinaryHeap<Reverse<usize>>,
}

impl<'a> Agenda<'a> {
    /// Only the tiers in `own` ever become ready.
    pub(super) fn new(is_solved: Vec<bool>, own: &[usize], needs: &'a Dependencies<'a>) -> Self {
        let waiting = vec![Vec::new(); is_solved.len()];
        let mut agenda = Self { needs, is_solved, waiting, ready: BinaryHeap::new() };
        own.iter().for_each(|&tier| agenda.place(tier));
        agenda
    }

    fn place(&mut self, tier: usize) {
        // Wait for the highest unsolved dependency, which is likely to be solved last.
        match (self.needs)(tier).into_iter().filter(|&need| !self.is_solved[need]).max() {
            Some(need) => self.waiting[need].push(tier),
            None => self.ready.push(Reverse(tier)),
        }
    }

    pub(super) fn ready(&self) -> usize {
        self.ready.len()
    }

    /// The lowest tier that is ready.
    pub(super) fn peek(&self) -> Option<usize> {
        self.ready.peek().map(|&Reverse(tier)| tier)
    }

    pub(super) fn take(&mut self) -> Option<usize> {
        self.ready.pop().map(|Reverse(tier)| tier)
    }

    pub(super) fn finish(&mut self, tier: usize) {
        self.is_solved[tier] = true;
        std::mem::take(&mut self.waiting[tier]).into_iter().for_each(|tier| self.place(tier));
    }
}
