//! Turns running out of memory into an error message. By default Rust would abort the process, with
//! a core dump and no hint of a cure.

#![expect(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::sync::Mutex;

/// Once this message is set, a refused allocation prints it and ends the process.
static LAST_WORDS: OnceLock<&str> = OnceLock::new();
/// The temporary files to remove before the process ends that way. Most of them will have been
/// renamed or removed already.
static TEMPORARY: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The system's allocator, wrapped for a program that runs `command_line`. If the system refuses
/// memory that the estimates have counted on, the command ends with an error message and exit code
/// 1 instead of aborting. Until a command starts, the wrapper changes nothing.
///
/// ```
/// # use stonepurse_engine::runtime::exhaustion::Allocator;
/// #[global_allocator]
/// static ALLOCATOR: Allocator = Allocator;
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Allocator;

/// From now on, a refusal of memory prints `message` and ends the process.
pub fn end_process_on_refusal(message: &'static str) {
    LAST_WORDS.get_or_init(|| message);
}

pub(super) fn remove_on_refusal(temporary: &Path) {
    if LAST_WORDS.get().is_some() {
        TEMPORARY.lock().push(temporary.into());
    }
}

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null()
        && let Some(message) = LAST_WORDS.get()
    {
        give_up(message);
    }
    memory
}

/// Prints `message`, removes the temporary files and ends the process. This allocates no memory,
/// unless a path is very long. Checkpoints stay, as they do when the process is killed.
#[cold]
fn give_up(message: &str) -> ! {
    let mut errors = std::io::stderr().lock();
    let _ = errors.write_all(message.as_bytes());
    if let Some(temporary) = TEMPORARY.try_lock() {
        temporary.iter().for_each(|path| _ = std::fs::remove_file(path));
    }
    std::process::exit(1)
}

// SAFETY: each call goes to the system's allocator unchanged, and its result comes back unchanged.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(memory, layout) }
    }
}
