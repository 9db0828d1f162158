//! Pools of threads. Each call borrows a pool for itself.
//!
//! Calls from several of Python's threads therefore never wait for each other. Rayon's global pool
//! is not used, since the child of a `fork` would inherit that pool without its threads.

use std::sync::{Mutex, MutexGuard};

use pyo3::Python;
use rayon::{ThreadPool, ThreadPoolBuilder};
use stonepurse::{Error, Result};

/// The most idle pools that are kept. When one more is given back, the pool that has been idle
/// longest is stopped.
const MOST_IDLE: usize = 4;

/// The idle pools. The list is locked only while the GIL is held, and so never during a `fork`.
fn idle(_py: Python) -> MutexGuard<'static, Vec<Pool>> {
    static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());
    IDLE.lock().expect("nothing panics under this lock")
}

pub struct Pool {
    pub threads: ThreadPool,
    /// The number of threads that was asked for. `None` is all cores.
    size: Option<usize>,
    process: u32,
}

impl Pool {
    pub fn borrow(py: Python, size: Option<usize>) -> Result<Self> {
        let process = std::process::id();
        let mut idle = idle(py);
        // Pools inherited through a `fork` are leaked. Stopping them would take locks that the
        // parent's threads may have held.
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
