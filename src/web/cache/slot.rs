//! One variant in the cache: a table, a finished solution, a solve that is under way, or one that
//! has turned out too large.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use stonepurse_engine::app::{AnyGame, AnyValues, Heading};
use stonepurse_engine::error::Error;
use stonepurse_engine::runtime::Control;
use tokio::sync::watch;

/// How long a solve goes on while nobody waits for it, since the page may just be reloading.
const GRACE: Duration = Duration::from_secs(8);

#[derive(Clone)]
pub(in crate::web) enum Status {
    Solving(Progress),
    Ready(Arc<dyn AnyValues>),
    Failed(Arc<Error>),
}

#[derive(Clone, Copy, Default, Serialize)]
pub(in crate::web) struct Progress {
    /// The fraction of the solve that is done, from 0 to 1, or `None` if no solve is under way.
    pub(super) done: Option<f64>,
    pub(super) seconds_left: Option<f64>,
}

impl Progress {
    pub(super) const BEGUN: Self = Self { done: Some(0.0), seconds_left: None };
}

pub(super) struct Slot {
    variant: Heading,
    up_to: Option<u32>,
    /// Each request that waits for the slot's values holds a receiver of this channel.
    pub status: watch::Sender<Status>,
    /// Cancels the slot's solve.
    pub control: Control,
    /// The memory reserved for the slot: 0 for a table, and for a solve that still waits for
    /// memory.
    pub bytes: u64,
    /// When a request last asked for the slot's values, or waited for them.
    pub used: Instant,
    grace: Duration,
}

impl Slot {
    pub(super) fn new(
        game: &dyn AnyGame,
        up_to: Option<u32>,
        status: watch::Sender<Status>,
        control: Control,
    ) -> Self {
        let variant = game.heading().clone();
        Self { variant, up_to, status, control, bytes: 0, used: Instant::now(), grace: GRACE }
    }

    pub(super) fn is_of(&self, game: &dyn AnyGame) -> bool {
        self.variant == *game.heading() && !(self.is_solving() && self.control.is_cancelled())
    }

    /// Whether the slot has or will have the values up to the endgame limit `needs`. `None` asks
    /// for the whole variant.
    pub(super) fn covers(&self, needs: Option<u32>) -> bool {
        self.up_to.is_none_or(|limit| needs.is_some_and(|needs| needs <= limit))
    }

    pub(super) fn subscribe(&mut self) -> watch::Receiver<Status> {
        self.used = Instant::now();
        self.grace = GRACE;
        self.status.subscribe()
    }

    pub(super) fn progress(&self) -> Option<Progress> {
        if let Status::Solving(progress) = *self.status.borrow() { Some(progress) } else { None }
    }

    pub(super) fn is_solving(&self) -> bool {
        self.progress().is_some()
    }

    /// Whether no request uses the slot's values, so that dropping the slot would free memory.
    pub(super) fn is_idle(&self) -> bool {
        let is_unshared = match &*self.status.borrow() {
            Status::Solving(_) => false,
            Status::Ready(values) => Arc::strong_count(values) == 1,
            Status::Failed(_) => true,
        };
        self.bytes > 0 && is_unshared && self.status.receiver_count() == 0
    }

    /// Drops the grace period, so that the solve is cancelled as soon as nobody waits for it.
    pub(super) fn dismiss(&mut self) {
        self.grace = Duration::ZERO;
    }

    pub(super) fn cancel_if_abandoned(&mut self) {
        if self.status.receiver_count() > 0 {
            self.used = Instant::now();
        } else if self.is_solving() && self.used.elapsed() >= self.grace {
            self.control.cancel();
        }
    }
}
