//! Keeps light requests ahead of heavy ones.
//!
//! Every question is first tried with little time and memory. One that needs more begins again in
//! the slow queue, on threads that give way to the others. Either stops when its client leaves.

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

/// The tries at once. Each may take the least that a probe is ever granted.
const QUICK_TRIES: usize = 4;
const QUICK_TIME: Duration = Duration::from_millis(100);

/// An answer that takes more memory waits until it is alone in the slow queue.
const MOST_LIGHT_ANSWER: u64 = 1 << 20;

pub(super) type Work = Arc<dyn Fn(&Control) -> Result<Response> + Send + Sync>;

pub(super) struct Queues {
    cache: Arc<VariantCache>,
    quick: Semaphore,
    slow: Arc<Semaphore>,
}

impl Queues {
    pub(super) fn new(cache: Arc<VariantCache>) -> Self {
        Self { cache, quick: Semaphore::new(QUICK_TRIES), slow: Semaphore::new(LEASES).into() }
    }

    /// `held` is the memory of the values that the work reads, and `answer` what its answer takes.
    pub(super) async fn run(&self, held: u64, answer: u64, work: Work) -> Result<Response> {
        let control = scopeguard::guard(self.cache.control.detached(), |control| control.cancel());
        let is_light = answer <= MOST_LIGHT_ANSWER;
        if is_light {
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
        // A look-up that solves a tier again is never cut short, and must not hold others up.
        drop(turn);
        job.await
    }
}

pub(super) async fn joined<T>(job: JoinHandle<Result<T>>) -> Result<T> {
    job.await.map_err(|error| Error::at("the server")(error.into()))?
}
