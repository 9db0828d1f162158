//! How a piece of work runs: its memory, its kernel, its progress and its cancellation.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::Kernel;
use super::memory::{Allowance, allowance, counts_untouched, ulimit_allowance};
use crate::error::{Error, Limit, Result, Work};
use crate::model::Value;

/// Any machine has this many bytes to spare, so they are granted without asking the system how much
/// memory is free.
const ALWAYS_FREE: u64 = 1 << 20;

/// News from work in progress.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A solve is about to begin.
    #[non_exhaustive]
    Estimate {
        /// The positions that the solve covers.
        positions: u64,
        /// Roughly the bytes of memory that the solve will use.
        bytes: u64,
    },
    /// The positions that play reaches are being listed, and how many there are is not known yet.
    #[non_exhaustive]
    Listing {
        /// The positions found so far.
        positions: u64,
        /// The bytes of memory that the listing takes now.
        bytes: u64,
    },
    /// A listing goes on from the layers that an earlier run wrote.
    #[non_exhaustive]
    ListingResumed {
        /// The positions of those layers.
        positions: u64,
    },
    /// A solve goes on from the tiers that an earlier run wrote.
    #[non_exhaustive]
    Resumed {
        /// The tiers that were found.
        done: usize,
        /// All the tiers of the solve.
        total: usize,
    },
    /// A solve begins again from nothing, since its checkpoint has another format or was written by
    /// another program.
    Restarted,
    /// Something is amiss, and the work goes on.
    #[non_exhaustive]
    Warning {
        /// What is amiss, as a sentence without its full stop.
        text: &'static str,
    },
    /// A sweep is about to begin.
    #[non_exhaustive]
    Sweep {
        /// The variants that the sweep will solve.
        variants: usize,
        /// The variants that are too large to solve.
        too_large: usize,
        /// The positions that the sweep will solve.
        positions: u64,
    },
    /// An export is about to be written.
    #[non_exhaustive]
    Export {
        /// The rows that the file will have.
        rows: u64,
        /// About how large the file will be.
        bytes: u64,
    },
    /// A task has got this far. It is finished when `done` is `total`.
    #[non_exhaustive]
    Progress {
        /// A word for the task, such as "solving".
        task: &'static str,
        /// The work done.
        done: u64,
        /// All the work.
        total: u64,
    },
    /// A search goes on.
    #[non_exhaustive]
    Search {
        /// The value is proved to be at least this.
        lower: Value,
        /// The value is proved to be at most this.
        upper: Value,
        /// The positions visited so far.
        nodes: u64,
        /// The time taken so far.
        seconds: f64,
    },
    /// A search has already taken longer than a solve for its position would.
    #[non_exhaustive]
    SolveIsQuicker {
        /// Roughly how long that solve takes.
        seconds: f64,
    },
}

type Listener = Arc<dyn Fn(Event) + Send + Sync>;

/// Settings for long work, and a handle to cancel it. Clones share the cancellation.
///
/// Work runs on the current rayon pool, so use `ThreadPool::install` to choose the threads.
#[derive(Clone, Default)]
pub struct Control {
    memory: OnceLock<Allowance>,
    /// The bytes of `memory` that something else is using, as told to `beside`.
    held: u64,

    /// The vector instructions that the work uses.
    pub kernel: Kernel,
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
    listener: Option<Listener>,
}

impl Control {
    /// The default settings: all the memory that is free within the process's limits, the best
    /// kernel, and no listener.
    pub fn new() -> Self {
        Self::default()
    }

    /// Refuses work that would need more than `bytes`.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Allowance { bytes, limit: Limit::Chosen }.into(), held: 0, ..self }
    }

    /// Chooses the kernel.
    #[must_use]
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Calls `listener` with news of the work, from any thread.
    #[must_use]
    pub fn on_event(self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Makes the work stop soon, with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// A copy that shows each event to `comment` first. If `comment` returns another event, the
    /// listener hears that event just before the original.
    pub(crate) fn commented(
        &self,
        comment: impl Fn(Event) -> Option<Event> + Send + Sync + 'static,
    ) -> Self {
        let Some(listener) = self.listener.clone() else { return self.clone() };
        self.clone().on_event(move |event| {
            comment(event).into_iter().chain([event]).for_each(&*listener);
        })
    }

    /// A copy without the listener, for work that is too small to report.
    pub fn silent(&self) -> Self {
        Self { listener: None, ..self.clone() }
    }

    /// A copy with a cancellation of its own: cancelling the copy does not cancel the original, nor
    /// the other way round.
    #[must_use]
    pub fn detached(&self) -> Self {
        Self { cancelled: Arc::default(), ..self.clone() }
    }

    /// Adds `bytes` to the allowance, for work whose estimate includes data of that size which is
    /// in memory already. The system no longer reports those bytes as free, so they would otherwise
    /// count twice. A limit that the user has chosen stays as it is.
    #[must_use]
    pub fn holding(self, bytes: u64) -> Self {
        let Allowance { bytes: allowed, limit } = self.allowance();
        let bytes = if limit == Limit::Chosen { allowed } else { allowed.saturating_add(bytes) };
        Self { memory: Allowance { bytes, limit }.into(), ..self }
    }

    /// Lowers a chosen limit on memory to what `ulimit` leaves, if that is less. This is for a host
    /// process such as Python, which the library must not end when the system refuses memory.
    #[must_use]
    pub fn within_ulimits(self) -> Self {
        let is_lower =
            |left: &Allowance| self.memory.get().is_some_and(|chosen| left.bytes < chosen.bytes);
        match ulimit_allowance().filter(is_lower) {
            Some(left) if self.limit() == Limit::Chosen => Self { memory: left.into(), ..self },
            _ => self,
        }
    }

    /// A copy whose whole budget is `bytes`, for work that gets only a share of the memory.
    pub fn share(&self, bytes: u64) -> Self {
        Self { memory: Allowance { bytes, limit: self.limit() }.into(), held: 0, ..self.clone() }
    }

    /// A copy whose budget is smaller by `bytes`, for work that runs beside something of that size.
    pub fn beside(&self, bytes: u64) -> Self {
        Self { memory: self.allowance().into(), held: self.held + bytes, ..self.clone() }
    }

    /// A copy whose [`check`](Self::check) also fails once `deadline` has passed. An earlier
    /// deadline still holds.
    pub fn until(&self, deadline: Option<Instant>) -> Self {
        Self { deadline: self.deadline.into_iter().chain(deadline).min(), ..self.clone() }
    }

    pub(crate) fn has_deadline(&self) -> bool {
        self.deadline.is_some()
    }

    /// Fails with [`Error::Cancelled`] if the work is cancelled or its deadline has passed.
    pub fn check(&self) -> Result<()> {
        let late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if late || self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn tell(&self, event: Event) {
        if let Some(listener) = &self.listener {
            listener(event);
        }
    }

    pub(crate) fn warn(&self, text: &'static str) {
        self.tell(Event::Warning { text });
    }

    /// Reports progress, and fails if the work is cancelled.
    pub fn progress(&self, task: &'static str, done: u64, total: u64) -> Result<()> {
        self.tell(Event::Progress { task, done, total });
        self.check()
    }

    fn allowance(&self) -> Allowance {
        *self.memory.get_or_init(allowance)
    }

    /// What limits the memory.
    pub fn limit(&self) -> Limit {
        self.allowance().limit
    }

    /// The bytes that work may use.
    pub fn budget(&self) -> u64 {
        self.allowance().bytes.saturating_sub(self.held)
    }

    /// Fails with [`Error::TooLarge`] if an analysis needs more bytes than the
    /// [budget](Self::budget). `positions` serves only the error's message.
    pub fn afford(&self, positions: u64, needed: f64) -> Result<()> {
        self.afford_for(Work::Analysis, positions, needed)
    }

    pub(crate) fn afford_for(&self, work: Work, positions: u64, needed: f64) -> Result<()> {
        let is_trifle =
            self.memory.get().is_none() && needed <= ALWAYS_FREE as f64 && !counts_untouched();
        if !is_trifle && needed > self.budget() as f64 {
            return Err(self.refusal(work, positions, needed));
        }
        Ok(())
    }

    pub(crate) fn refusal(&self, work: Work, positions: u64, needed: f64) -> Error {
        let needed = needed + self.held as f64;
        let Allowance { bytes, limit } = self.allowance();
        Error::TooLarge { positions: positions as f64, needed, allowed: Some(bytes), limit, work }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Control");
        fields
            .field("memory", &self.memory.get().map(|allowance| allowance.bytes))
            .field("kernel", &self.kernel)
            .finish_non_exhaustive()
    }
}
