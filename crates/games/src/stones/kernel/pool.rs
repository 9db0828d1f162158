//! Memory that is used again and again, by one thread at a time.

use stonepurse_engine::error::Result;
use stonepurse_engine::runtime::sync::Mutex;

/// The items that no thread is using now.
pub(super) struct Pool<T>(Mutex<Vec<T>>);

impl<T> Pool<T> {
    pub(super) fn new() -> Self {
        Self(Mutex::default())
    }

    /// Runs `work` with an item from the pool, or with one from `make` if the pool is empty.
    pub(super) fn lend<R>(
        &self,
        make: impl FnOnce() -> Result<T>,
        work: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        let idle = self.0.lock().pop();
        let mut item = idle.map_or_else(make, Ok)?;
        let result = work(&mut item);
        self.0.lock().push(item);
        Ok(result)
    }

    pub(super) fn keep_one(&self) {
        self.0.lock().truncate(1);
    }
}
