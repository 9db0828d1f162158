//! Tuning the GNU allocator, which keeps freed memory for later use.
//!
//! Such memory still counts as resident, but cannot serve a thread that allocates from another
//! arena, nor a large [`Buffer`](super::buffer::Buffer), which maps pages of its own. With other
//! allocators these functions do nothing.

#![cfg_attr(all(target_os = "linux", target_env = "gnu"), expect(unsafe_code))]

/// Gives the memory that has been freed so far back to the system.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` has no preconditions, and touches no memory that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Makes the allocator keep little freed memory from now on. The setting holds for the whole
/// process, so call this before starting any threads.
pub fn keep_little() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for threshold in [libc::M_TRIM_THRESHOLD, libc::M_MMAP_THRESHOLD] {
        // SAFETY: any size is a valid threshold.
        unsafe { libc::mallopt(threshold, 512 << 10) };
    }
}

/// From now on, all threads share at most `_most` arenas.
#[cfg(unix)]
pub(super) fn limit_arenas(_most: u64) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: any positive number is a valid limit.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, _most.min(1 << 10) as libc::c_int);
    }
}
