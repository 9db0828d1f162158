//! The memory that this process can take, and what limits it.

#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(unix)]
mod process;

#[cfg(unix)]
pub(super) use self::process::counts_untouched;
#[cfg(unix)]
pub use self::process::limit_arenas;
use crate::error::Limit;

/// The bytes that the program takes beside its work. They are subtracted from a control group's
/// limit, since passing that limit kills the process.
#[cfg(target_os = "linux")]
const OVERHEAD: u64 = 16 << 20;
/// The free memory to assume if the system does not report any figure.
const GUESS: u64 = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    pub bytes: u64,
    pub limit: Limit,
}

/// The part of a fixed cost in bytes that counts against the budget, which is all but the first
/// MiB. That MiB counts as the program's own overhead, so that no job is refused for a trifle.
pub(crate) fn beyond_overhead(bytes: u64) -> u64 {
    bytes.saturating_sub(1 << 20)
}

/// The tightest of the system's limits.
pub(super) fn allowance() -> Allowance {
    let all = [Allowance { bytes: free().unwrap_or(GUESS), limit: Limit::Free }].into_iter();
    #[cfg(target_os = "linux")]
    let all = all.chain(cgroup::remainder("/".as_ref()).map(|bytes| Allowance {
        bytes: bytes.saturating_sub(OVERHEAD),
        limit: Limit::ControlGroup,
    }));
    let all = all.chain(ulimit_allowance());
    all.min_by_key(|allowance| allowance.bytes).expect("the free memory is one")
}

/// The tighter of `ulimit -v` and `ulimit -d`, if either is set.
pub(super) fn ulimit_allowance() -> Option<Allowance> {
    #[cfg(unix)]
    return process::allowances().min_by_key(|allowance| allowance.bytes);
    #[cfg(not(unix))]
    None
}

#[cfg(target_os = "linux")]
fn free() -> Option<u64> {
    kibibytes("/proc/meminfo", "MemAvailable:")
}

#[cfg(not(target_os = "linux"))]
fn free() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // On macOS, "available" includes the pages that other programs are using.
    let free = if cfg!(target_os = "macos") {
        system.total_memory().saturating_sub(system.used_memory())
    } else {
        system.available_memory()
    };
    (system.total_memory() > 0).then_some(free)
}

#[cfg(not(unix))]
pub(super) fn counts_untouched() -> bool {
    false
}

/// Does nothing and returns `false`, since only Unix has `ulimit`.
#[cfg(not(unix))]
pub fn limit_arenas() -> bool {
    false
}

/// The number after `name` on the line that begins with `name`, in the text of a file such as
/// `/proc/meminfo`.
#[cfg(unix)]
fn field(text: &str, name: &str) -> Option<u64> {
    let mut lines = text.lines().map(str::split_whitespace);
    lines.find_map(|mut words| (words.next() == Some(name)).then(|| words.next()?.parse().ok()))?
}

/// Reads a [`field`] that `file` gives in KiB, and returns it in bytes.
#[cfg(unix)]
fn kibibytes(file: &str, name: &str) -> Option<u64> {
    Some(field(&std::fs::read_to_string(file).ok()?, name)? << 10)
}
