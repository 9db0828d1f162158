//! Pools of threads, of which each call borrows one.
//!
//! So calls from several of Python's threads never wait for each other. Rayon's global pool is not
//! used, since the child of a `fork` would inherit it without its threads.

use std::sync::{Mutex, MutexGuard};

use pyo3::Python;
use rayon::{ThreadPool, ThreadPoolBuilder};
use stonepurse::{Error, Result};

/// More than these are stopped when they are given back.
const MOST_IDLE: usize = 4;

/// They are locked only with the GIL, so never during a `fork`.
fn idle(_py: Python) -> MutexGuard<'static, Vec<Pool>> {
    static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());
    IDLE.lock().expect("nothing panics under this lock")
}

pub struct Pool {
    pub threads: ThreadPool,
    /// As it was asked for. `None` is all.
    size: Option<usize>,
    process: u32,
}

impl Pool {
    pub fn borrow(py: Python, size: Option<usize>) -> Result<Self> {
        let process = std::process::id();
        let mut idle = idle(py);
        // Stopping a parent's pool would take locks that its threads may have held.
        idle.extract_if(.., |pool| pool.process != process).for_each(std::mem::forget);
        if let Some(at) = idle.iter().rposition(|pool| pool.size == size) {
            return Ok(idle.remove(at));
        }
        let threads = ThreadPoolBuilder::new().num_threads(size.unwrap_or(0)).build();
        let refused = |why| Error::Request(format!("cannot start threads ({why}); lower threads="));
        Ok(Self { threads: threads.map_err(refused)?, size, process })
    }

    pub fn give_back(self, py: Python) {
        let mut idle = idle(py);
        if idle.len() == MOST_IDLE {
            idle.remove(0);
        }
        idle.push(self);
    }
}
