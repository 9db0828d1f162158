//! The standard library's locks, without poisoning: a panic already ends the work that it is in.
//!
//! Each of these locks keeps all its state in itself. Locks that share one table for the whole
//! process, as `parking_lot`'s do, hang in the child of a `fork` if any thread was waiting at the
//! moment of the fork.

use std::sync::{self, MutexGuard, PoisonError, RwLockReadGuard, RwLockWriteGuard};
use std::time::Duration;

/// A [`std::sync::Mutex`] that ignores poisoning.
#[derive(Default)]
pub struct Mutex<T>(sync::Mutex<T>);

impl<T> Mutex<T> {
    /// An unlocked mutex that holds `value`.
    pub const fn new(value: T) -> Self {
        Self(sync::Mutex::new(value))
    }

    /// Waits for the lock, and takes it.
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the lock without waiting. Returns `None` if the lock is held, or if a thread has
    /// panicked while holding it.
    pub fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
        self.0.try_lock().ok()
    }

    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn into_inner(self) -> T {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub(crate) struct RwLock<T>(sync::RwLock<T>);

impl<T> RwLock<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(sync::RwLock::new(value))
    }

    #[inline]
    pub(crate) fn read(&self) -> RwLockReadGuard<'_, T> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn try_read(&self) -> Option<RwLockReadGuard<'_, T>> {
        self.0.try_read().ok()
    }

    pub(crate) fn write(&self) -> RwLockWriteGuard<'_, T> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A [`std::sync::Condvar`] that ignores poisoning.
#[derive(Default)]
pub struct Condvar(sync::Condvar);

impl Condvar {
    pub(crate) fn notify_one(&self) {
        self.0.notify_one();
    }

    /// Wakes all the threads that are waiting.
    pub fn notify_all(&self) {
        self.0.notify_all();
    }

    /// Waits as long as `must_wait` returns `true`, and releases the lock while it waits.
    pub fn wait_while<'a, T>(
        &self,
        guard: MutexGuard<'a, T>,
        must_wait: impl FnMut(&mut T) -> bool,
    ) -> MutexGuard<'a, T> {
        self.0.wait_while(guard, must_wait).unwrap_or_else(PoisonError::into_inner)
    }

    /// Like [`wait_while`](Self::wait_while), but waits for no longer than `patience`.
    pub fn wait_at_most<'a, T>(
        &self,
        patience: Duration,
        guard: MutexGuard<'a, T>,
        must_wait: impl FnMut(&mut T) -> bool,
    ) -> MutexGuard<'a, T> {
        self.0
            .wait_timeout_while(guard, patience, must_wait)
            .unwrap_or_else(PoisonError::into_inner)
            .0
    }
}
