//! Pools of threads.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

/// A pool apart from the global one.
pub(crate) fn pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(no_threads)
}

pub(crate) fn no_threads(error: impl std::fmt::Display) -> Error {
    Error::Request(format!("cannot start threads ({error}); lower --threads"))
}
