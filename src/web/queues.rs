//! Keeps light requests ahead of heavy ones.
//!
//! A request is first tried with little time and memory, unless its answer is known to be large. If
//! the request needs more, it begins again in the slow queue, on threads that give way to other
//! work. In both queues, the work stops when the client leaves.

use std::sync::Arc;
use std::time::{Duration, Instant};

use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::allocator::return_freed_memory;
use stonepurse_engine::runtime::threads::{background_pool, pool};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

use super::cache::{LEASES, VariantCache};
use super::response::Response;

/// How many quick tries may run at once. Each gets only the minimum of memory that a probe is
/// always granted.
const QUICK_TRIES: usize = 4;
const QUICK_TIME: Duration = Duration::from_millis(100);

/// An answer of more bytes than this skips the quick try, and waits until it has the slow queue to
/// itself.
const MOST_LIGHT_ANSWER: u64 = 1 << 20;

pub(super) type Work = Arc<dyn Fn(&Control) -> Result<Response> + Send + Sync>;

/// What is known of a request's cost before it runs.
pub(super) struct Weight {
    /// The memory of the values that the work reads.
    pub held: u64,
    /// The memory that the answer takes.
    pub answer: u64,
    /// Whether the work takes whatever time it gets, as a search does.
    pub is_slow: bool,
}

pub(super) struct Queues {
    cache: Arc<VariantCache>,
    quick: Semaphore,
    slow: Arc<Semaphore>,
}

impl Queues {
    pub(super) fn new(cache: Arc<VariantCache>) -> Self {
        Self { cache, quick: Semaphore::new(QUICK_TRIES), slow: Semaphore::new(LEASES).into() }
    }

    /// Runs `work` in the queue that suits it.
    pub(super) async fn run(&self, weight: Weight, work: Work) -> Result<Response> {
        let Weight { held, answer, is_slow } = weight;
        let control = scopeguard::guard(self.cache.control.detached(), |control| control.cancel());
        let is_light = answer <= MOST_LIGHT_ANSWER;
        if is_light && !is_slow {
            match self.try_quickly(control.share(held), work.clone()).await {
                Err(Error::Cancelled | Error::TooLarge { .. }) => {}
                answered => return answered,
            }
        }
        let (turns, answer) = if is_light { (1, 0) } else { (LEASES as u32, answer) };
        let turn =
            self.slow.clone().acquire_many_owned(turns).await.map_err(|_| Error::Cancelled)?;
        let cache = self.cache.clone();
        let control = control.clone();
        joined(tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let lease = cache.lease(answer)?;
            let control = control.share(held + lease.bytes - answer);
            let answered = background_pool(cache.threads)?.install(|| work(&control));
            return_freed_memory();
            answered
        }))
        .await
    }

    async fn try_quickly(&self, control: Control, work: Work) -> Result<Response> {
        let turn = self.quick.acquire().await.map_err(|_| Error::Cancelled)?;
        let control = control.until(Some(Instant::now() + QUICK_TIME));
        let job = tokio::task::spawn_blocking(move || pool(1)?.install(|| work(&control)));
        let mut job = std::pin::pin!(joined(job));
        if let Ok(answered) = tokio::time::timeout(QUICK_TIME, &mut job).await {
            return answered;
        }
        // A look-up that has to solve a tier again cannot be cut short. Give up the turn while it
        // finishes, so that other requests are not held up.
        drop(turn);
        job.await
    }
}

pub(super) async fn joined<T>(job: JoinHandle<Result<T>>) -> Result<T> {
    job.await.map_err(|error| Error::at("the server")(error.into()))?
}
