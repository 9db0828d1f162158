//! Sharing work among the threads of the current rayon pool.
//!
//! Threads take items one by one and in order, so the threads finish together if the large items
//! come first. All work goes through one loop that is not generic, since rayon's iterators would be
//! compiled again at each use, and for each game.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::memory::counts_untouched;
use super::queue::Queue;
use super::sync::{Mutex, RwLock};
use crate::error::{Error, Result};

/// A new pool of threads, separate from rayon's global pool.
pub fn pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(no_threads)
}

/// A new pool whose threads run at a lower priority on Linux. Elsewhere it is an ordinary pool.
pub fn background_pool(threads: usize) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads);
    builder.start_handler(|_| give_way()).build().map_err(no_threads)
}

/// Lowers the priority of the calling thread. Only Linux gives each thread a priority of its own.
fn give_way() {
    // If `nice` fails, the thread just keeps its priority.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

/// Runs `work` on a new pool of at most `most` threads, while the caller does nothing but wait. The
/// caller may therefore hold a lock that the threads of its own pool are waiting for. Returns
/// `None` if the threads cannot be started, or if `ulimit` limits the memory.
pub(crate) fn apart<T: Send>(most: usize, work: impl FnOnce() -> T + Send) -> Option<T> {
    // Each new thread maps a stack and an arena, which `ulimit -v` and `ulimit -d` would count.
    if counts_untouched() {
        return None;
    }
    let pool = pool(most.min(rayon::current_num_threads())).ok()?;
    std::thread::scope(|scope| {
        let waiting =
            std::thread::Builder::new().spawn_scoped(scope, || pool.install(work)).ok()?;
        Some(waiting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// The error for threads that the system could not start.
pub fn no_threads(error: impl std::fmt::Display) -> Error {
    Error::Request(format!("cannot start threads ({error}); lower ‹threads›"))
}

/// Calls `work` with each number below `threads`, side by side. The caller's own thread gets 0.
pub(crate) fn on_threads(threads: usize, work: &(dyn Fn(usize) + Sync)) {
    if threads <= 1 {
        return work(0);
    }
    rayon::in_place_scope(|scope| {
        for thread in 1..threads {
            scope.spawn(move |_| work(thread));
        }
        work(0);
    });
}

/// Which threads take part in some work.
#[derive(Clone, Copy)]
pub(crate) enum Sharing {
    /// At most this many threads. While the caller waits for the other threads to finish, it takes
    /// on any other work that the pool has.
    AtMost(usize),
    /// All the threads that are free. The caller takes on no other work while it waits for them to
    /// finish, since other work might hold the caller up for long.
    Urgent,
}

impl Sharing {
    pub(crate) const ALL: Self = Self::AtMost(usize::MAX);
}

/// Calls `work` with each number below `len`. Once a call has returned `false`, no more calls
/// begin.
fn share(sharing: Sharing, len: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
    let next = AtomicUsize::new(0);
    let is_stopped = AtomicBool::new(false);
    let take_part = || {
        while !is_stopped.load(Relaxed)
            && let number = next.fetch_add(1, Relaxed)
            && number < len
        {
            if !work(number) {
                is_stopped.store(true, Relaxed);
            }
        }
    };
    // Outside a pool, `current_num_threads` would start the global pool, so work for one thread
    // does not call it.
    let threads =
        |most: usize| if most > 1 { most.min(rayon::current_num_threads()) } else { most };
    match sharing {
        Sharing::AtMost(width) => on_threads(threads(len.min(width)), &|_| take_part()),
        Sharing::Urgent => {
            let helping = RwLock::new(());
            on_threads(threads(len), &|thread| {
                if thread == 0 {
                    take_part();
                    drop(helping.write());
                } else if let Some(_helping) = helping.try_read() {
                    take_part();
                }
            });
        }
    }
}

/// Calls `work` on the items side by side. Returns the results in the order of the items, or the
/// error of the first item that fails.
pub fn try_map<I: Send, T: Send, E: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    try_map_at_most(usize::MAX, items, work)
}

/// Like [`try_map`], but with at most `width` items in progress at once. The remaining threads are
/// free to help with the work inside those items.
pub(crate) fn try_map_at_most<I: Send, T: Send, E: Send>(
    width: usize,
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let items: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
    try_map_numbers(Sharing::AtMost(width), items.len(), &|number| {
        work(items[number].lock().take().expect("each is taken once"))
    })
}

pub(super) fn try_map_numbers<T: Send, E: Send>(
    sharing: Sharing,
    len: usize,
    work: &(dyn Fn(usize) -> Result<T, E> + Sync),
) -> Result<Vec<T>, E> {
    let results: Vec<_> = (0..len).map(|_| Mutex::new(None)).collect();
    share(sharing, len, &|number| {
        let result = work(number);
        results[number].lock().insert(result).is_ok()
    });
    results.into_iter().map_while(Mutex::into_inner).collect()
}

/// Calls `work` with the numbers below `len` side by side, and calls `take` with the results in the
/// order of their numbers. At most [`RESULTS_HELD`] results for each thread exist at once. `work`
/// must not itself share work among the threads.
pub(crate) fn stream<T: Send>(
    len: usize,
    work: &(dyn Fn(usize) -> Result<T> + Sync),
    take: &mut (dyn FnMut(T) -> Result<()> + Send),
) -> Result<()> {
    stream_at_most(usize::MAX, len, work, take)
}

/// Calls `work` with the numbers below `len` on at most `width` threads, and calls `take` with the
/// results in the order of their numbers. Only a few results for each thread exist at once. `work`
/// must not itself share work among the threads.
pub fn stream_at_most<T: Send>(
    width: usize,
    len: usize,
    work: &(dyn Fn(usize) -> Result<T> + Sync),
    take: &mut (dyn FnMut(T) -> Result<()> + Send),
) -> Result<()> {
    let ahead = RESULTS_HELD * width.min(rayon::current_num_threads());
    let queue = Queue::default();
    let taker = Mutex::new((take, Ok(())));
    share(Sharing::AtMost(width), len, &|number| {
        // After a failure or a panic, the guard stops the queue, so that no other thread waits for
        // ever for this result.
        let stop = scopeguard::guard(&queue, Queue::stop);
        if !queue.wait_for_room(number, ahead) {
            return false;
        }
        queue.put(number, work(number));
        while let Some(result) = queue.claim() {
            let (take, outcome) = &mut *taker.lock();
            *outcome = result.and_then(take);
            if outcome.is_err() {
                return false;
            }
            queue.release();
        }
        scopeguard::ScopeGuard::into_inner(stop);
        true
    });
    let (_, outcome) = taker.into_inner();
    outcome
}

/// How many results of a stream may exist at once for each thread. This is enough that a thread
/// seldom waits for a slower thread.
pub(crate) const RESULTS_HELD: usize = 2;

/// Calls `work` on the items side by side, and returns the results in the order of the items.
pub fn map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let Ok(results) = try_map(items, |item| Ok::<_, std::convert::Infallible>(work(item)));
    results
}

/// How many ranks of a tier a thread takes at a time.
pub const PART: u64 = 1 << 12;

/// Cuts the ranks below `size` into parts of [`PART`] ranks. The last part may be shorter.
pub fn parts(size: u64) -> impl Iterator<Item = Range<u64>> {
    parts_of(size, PART)
}

/// Cuts the ranks below `size` into parts of `len` ranks. The last part may be shorter.
pub(crate) fn parts_of(size: u64, len: u64) -> impl Iterator<Item = Range<u64>> {
    (0..size).step_by(len as usize).map(move |first| first..size.min(first + len))
}

/// The length of a part, for work in which each rank costs so much that even a small tier is worth
/// sharing among threads.
pub(crate) fn fine_part(size: u64) -> u64 {
    const PARTS: u64 = 32;
    const LEAST: u64 = 128;
    size.div_ceil(PARTS).clamp(LEAST, PART)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_and_failures_come_in_order() {
        pool(4).unwrap().install(|| {
            assert!(map(0..1000, |item| 2 * item).into_iter().eq((0..2000).step_by(2)));
            let fail_late = |item| if item < 500 { Ok(item) } else { Err(item) };
            assert!((0..50).all(|_| try_map(0..1000, fail_late) == Err(500)));
        });
    }

    #[test]
    fn a_stream_keeps_its_order_and_its_bound_until_it_fails() {
        pool(4).unwrap().install(|| {
            let taken = AtomicUsize::new(0);
            let work = |number: usize| {
                assert!(number < taken.load(Relaxed) + 4 * RESULTS_HELD);
                if number < 5000 { Ok(number) } else { Err(Error::Request(number.to_string())) }
            };
            let mut take = |number| {
                assert_eq!(taken.fetch_add(1, Relaxed), number);
                Ok(())
            };
            assert_eq!(stream(9000, &work, &mut take).unwrap_err().to_string(), "5000");
            assert_eq!(taken.into_inner(), 5000);
        });
    }

    #[test]
    #[should_panic = "in the rules"]
    fn a_panic_ends_a_stream() {
        let work = |number| if number == 70 { panic!("in the rules") } else { Ok(()) };
        pool(4).unwrap().install(|| stream(9000, &work, &mut Ok)).unwrap();
    }
}
