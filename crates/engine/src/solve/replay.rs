//! How long a solve would take on more cores, simulated from the times of its tasks.
//!
//! The replay follows the scheduler: a free core opens a slot if it can, and otherwise takes a part
//! of the lowest tier that has a part left. The replay ignores that real cores would share the
//! memory bandwidth.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::agenda::Agenda;
use crate::runtime::sync::Mutex;
use crate::runtime::workers::StepTimes;

/// The nanoseconds that it takes to wake a thread. A shared step pays this at its start and again
/// at its end.
const WAKING: u64 = 20_000;

fn nanoseconds(seconds: f32) -> u64 {
    (f64::from(seconds) * 1e9) as u64
}

pub(super) struct TierTimes {
    tier: usize,
    needs: Vec<usize>,
    /// The nanoseconds of each part of each step. The first step stands for all the time that was
    /// spent outside the real steps.
    steps: Vec<Vec<u64>>,
}

impl TierTimes {
    pub(super) fn new(
        tier: usize,
        needs: Vec<usize>,
        whole: Duration,
        steps: Vec<StepTimes>,
    ) -> Self {
        let between = whole.as_secs_f32() - steps.iter().map(|step| step.whole).sum::<f32>();
        let parts = steps.into_iter().map(|step| step.parts).filter(|parts| !parts.is_empty());
        let steps = [vec![between]].into_iter().chain(parts);
        Self {
            tier,
            needs,
            steps: steps.map(|parts| parts.into_iter().map(nanoseconds).collect()).collect(),
        }
    }
}

/// The times of one solve.
#[derive(Default)]
pub struct Recording(Mutex<Recorded>);

#[derive(Default)]
struct Recorded {
    /// The time that building the solver took, on one thread.
    preparing: Duration,
    most_slots: usize,
    tiers: FxHashMap<usize, TierTimes>,
}

impl Recording {
    pub(super) fn begin(&self, preparing: Duration, most_slots: usize) {
        *self.0.lock() = Recorded { preparing, most_slots, tiers: FxHashMap::default() };
    }

    pub(super) fn add(&self, times: TierTimes) {
        self.0.lock().tiers.insert(times.tier, times);
    }

    /// Simulates the recorded solve on this many cores.
    pub fn replay(&self, cores: usize) -> Replay {
        let recorded = self.0.lock();
        let on = |cores| recorded.preparing + Duration::from_nanos(replay(&recorded, cores));
        let time = on(cores);
        Replay {
            cores,
            seconds: time.as_millis() as f64 / 1e3,
            speedup: (10.0 * on(1).div_duration_f64(time)).round() / 10.0,
        }
    }
}

/// The result of simulating a solve on some number of cores.
#[derive(serde::Serialize)]
pub struct Replay {
    /// The number of simulated cores.
    pub cores: usize,
    /// How long the solve would take.
    pub seconds: f64,
    /// How many times as fast the solve would be as on one core.
    pub speedup: f64,
}

/// A tier at hand.
struct Slot<'a> {
    tier: usize,
    steps: std::slice::Iter<'a, Vec<u64>>,
    /// The nanoseconds of each part of the current step that no core has taken yet.
    parts: VecDeque<u64>,
    /// How many parts are being worked on.
    running: usize,
    /// Whether the slot's own core is working on a part, as opposed to waiting for other cores.
    is_busy: bool,
    is_shared: bool,
}

/// The end of a part, and whether the slot's own core did it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Finish {
    time: u64,
    tier: usize,
    by_slot: bool,
}

/// Returns the nanoseconds until all tiers are solved.
fn replay(Recorded { most_slots, tiers, .. }: &Recorded, cores: usize) -> u64 {
    let needs = |tier| tiers[&tier].needs.clone();
    let own: Vec<_> = tiers.keys().copied().collect();
    let len = own.iter().max().map_or(0, |highest| highest + 1);
    let mut agenda =
        Agenda::new((0..len).map(|tier| !tiers.contains_key(&tier)).collect(), &own, &needs);
    let mut slots: Vec<Slot> = Vec::new();
    let mut finishes = BinaryHeap::new();
    let mut free = cores;
    let mut now = 0;
    loop {
        while free > 0
            && slots.len() < *most_slots
            && let Some(tier) = agenda.take()
        {
            let steps = tiers[&tier].steps.iter();
            slots.push(Slot {
                tier,
                steps,
                parts: VecDeque::new(),
                running: 0,
                is_busy: false,
                is_shared: false,
            });
            slots.sort_by_key(|slot| slot.tier);
            free -= 1;
        }
        if let Some(done) =
            slots.iter_mut().position(|slot| !slot.advance(now, &mut free, &mut finishes))
        {
            agenda.finish(slots.remove(done).tier);
            free += 1;
            continue;
        }
        let Some(Reverse(Finish { time, tier, by_slot })) = finishes.pop() else { return now };
        now = time;
        let slot =
            slots.iter_mut().find(|slot| slot.tier == tier).expect("its slot waits for the part");
        slot.running -= 1;
        if by_slot { slot.is_busy = false } else { free += 1 }
    }
}

impl Slot<'_> {
    /// Hands out parts to the cores that are free. Returns `false` once the tier is finished.
    fn advance(
        &mut self,
        now: u64,
        free: &mut usize,
        finishes: &mut BinaryHeap<Reverse<Finish>>,
    ) -> bool {
        let mut delay = 0;
        let is_new_step = self.parts.is_empty() && self.running == 0;
        if is_new_step {
            delay = if std::mem::take(&mut self.is_shared) { WAKING } else { 0 };
            let Some(parts) = self.steps.next() else { return false };
            self.parts.extend(parts);
        }
        while (!self.is_busy || *free > 0)
            && let Some(part) = self.parts.pop_front()
        {
            let by_slot = !std::mem::replace(&mut self.is_busy, true);
            let waking = if is_new_step && !by_slot { WAKING } else { 0 };
            finishes.push(Reverse(Finish {
                time: now + delay + waking + part,
                tier: self.tier,
                by_slot,
            }));
            self.running += 1;
            self.is_shared |= !by_slot;
            *free -= usize::from(!by_slot);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cores_share_tiers_and_parts_as_far_as_they_can() {
        const SECOND: u64 = 1_000_000_000;
        let tier = |tier, needs: &[usize], parts: usize| {
            (
                tier,
                TierTimes {
                    tier,
                    needs: needs.into(),
                    steps: vec![vec![SECOND], vec![SECOND; parts]],
                },
            )
        };
        let seconds = |most_slots, cores| {
            let tiers = [tier(0, &[], 4), tier(1, &[0], 2), tier(2, &[0], 2), tier(3, &[1, 2], 8)];
            let recorded =
                Recorded { most_slots, tiers: tiers.into_iter().collect(), ..Default::default() };
            replay(&recorded, cores) / SECOND
        };
        assert_eq!([1, 2, 4, 64].map(|cores| seconds(2, cores)), [20, 3 + 3 + 5, 2 + 2 + 3, 6]);
        assert_eq!(seconds(1, 64), 8);
    }
}
