//! The GNU allocator keeps freed memory for later. There it counts as resident, but serves no
//! [`Buffer`](super::buffer::Buffer). With other allocators these functions do nothing.

#![cfg_attr(all(target_os = "linux", target_env = "gnu"), expect(unsafe_code))]

/// Gives what has been freed so far back to the system.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it has no preconditions, and touches no memory that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// From now on, keeps little of what is freed. It sets the whole process, before it has threads.
pub fn keep_little() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for threshold in [libc::M_TRIM_THRESHOLD, libc::M_MMAP_THRESHOLD] {
        // SAFETY: any size is a valid threshold.
        unsafe { libc::mallopt(threshold, 512 << 10) };
    }
}

/// From now on, threads share at most so many arenas.
#[cfg(unix)]
pub(super) fn limit_arenas(_most: u64) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: any positive number is a valid limit.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, _most.min(1 << 10) as libc::c_int);
    }
}
