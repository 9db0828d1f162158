//! How far a solve has got, and how long it will still take.

use std::time::{Duration, Instant};

use serde::Serialize;

/// Before that, the pace of a solve says little.
const PACED_AFTER: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Default, Serialize)]
pub(in crate::web) struct Progress {
    /// The share that is done, while a solve is under way.
    done: Option<f64>,
    seconds_left: Option<f64>,
}

impl Progress {
    pub(super) const BEGUN: Self = Self { done: Some(0.0), seconds_left: None };
}

/// The pace of a solve in its later half or so. The first tiers are small, and cost more for their size.
pub(super) struct Pace {
    began: Instant,
    /// The time and the share done, at the last two doublings of the time.
    earlier: Mark,
    later: Mark,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    elapsed: Duration,
    done: f64,
}

impl Pace {
    pub(super) fn new() -> Self {
        Self { began: Instant::now(), earlier: Mark::default(), later: Mark::default() }
    }

    pub(super) fn progress(&mut self, done: f64) -> Progress {
        let elapsed = self.began.elapsed();
        if elapsed >= 2 * self.later.elapsed {
            self.earlier = std::mem::replace(&mut self.later, Mark { elapsed, done });
        }
        let rate = (done - self.earlier.done) / (elapsed - self.earlier.elapsed).as_secs_f64();
        let seconds_left =
            (rate > 0.0 && elapsed >= PACED_AFTER).then(|| ((1.0 - done) / rate).ceil());
        Progress { done: Some(done), seconds_left }
    }
}
