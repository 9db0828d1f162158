//! How long work will still take.

use std::time::{Duration, Instant};

/// Before that, a pace says little.
const PACED_AFTER: Duration = Duration::from_millis(500);

/// The pace of work in the later half or so of its time. It goes from small tiers to large ones,
/// and small ones cost more for their size.
pub struct Pace {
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
    pub fn new() -> Self {
        Self { began: Instant::now(), earlier: Mark::default(), later: Mark::default() }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// `done` is the share of the work.
    pub fn seconds_left(&mut self, done: f64) -> Option<f64> {
        let elapsed = self.began.elapsed();
        if elapsed >= 2 * self.later.elapsed {
            self.earlier = std::mem::replace(&mut self.later, Mark { elapsed, done });
        }
        let rate = (done - self.earlier.done) / (elapsed - self.earlier.elapsed).as_secs_f64();
        (rate > 0.0 && elapsed >= PACED_AFTER).then(|| ((1.0 - done) / rate).ceil())
    }
}
