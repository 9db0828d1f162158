//! How long work will still take.

use std::time::{Duration, Instant};

/// No time left is estimated until the work has run this long, since an earlier pace says little.
const PACED_AFTER: Duration = Duration::from_millis(500);

/// Estimates the time that work still needs, from its pace over roughly the later half of its time
/// so far. The early pace would mislead: work goes from small tiers to large tiers, and small tiers
/// cost more for their size.
pub struct Pace {
    began: Instant,
    /// A mark is set each time that the elapsed time has doubled, and these are the last two marks.
    /// The pace is measured from `earlier` to now.
    earlier: Mark,
    later: Mark,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    elapsed: Duration,
    done: f64,
}

impl Pace {
    /// Starts the clock.
    pub fn begin() -> Self {
        Self { began: Instant::now(), earlier: Mark::default(), later: Mark::default() }
    }

    /// The time since the clock was started.
    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// The seconds that the work still needs, given the share that is `done`, from 0 to 1. Returns
    /// `None` in the first half second, or if there has been no recent progress.
    pub fn seconds_left(&mut self, done: f64) -> Option<f64> {
        let elapsed = self.began.elapsed();
        if elapsed >= 2 * self.later.elapsed {
            self.earlier = std::mem::replace(&mut self.later, Mark { elapsed, done });
        }
        let rate = (done - self.earlier.done) / (elapsed - self.earlier.elapsed).as_secs_f64();
        (rate > 0.0 && elapsed >= PACED_AFTER).then(|| ((1.0 - done) / rate).ceil())
    }
}
