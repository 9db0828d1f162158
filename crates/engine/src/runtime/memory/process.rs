//! The limits of `ulimit -v` and `ulimit -d`. They count memory that is mapped, touched or not.

use std::sync::LazyLock;

use rustix::process::{Resource, getrlimit};

use super::{Allowance, kibibytes};
use crate::error::Limit;

/// The address space that the GNU allocator sets aside for each arena but the first.
const ARENA: u64 = if cfg!(target_env = "gnu") { 64 << 20 } else { 0 };
/// The bytes that are set aside for stacks that grow, for buffers, and for threads that start
/// later.
const SLACK: u64 = 6 << 20;

fn soft_limit(resource: Resource) -> Option<u64> {
    getrlimit(resource).current
}

/// Whether `ulimit -v` or `ulimit -d` is set, so that even untouched memory counts against a limit.
pub(in crate::runtime) fn counts_untouched() -> bool {
    static IS_SET: LazyLock<bool> =
        LazyLock::new(|| soft_limit(Resource::As).or(soft_limit(Resource::Data)).is_some());
    *IS_SET
}

/// How many arenas beyond the first fit in an eighth of the address space.
fn most_arenas(address_space: u64) -> u64 {
    (address_space / 8).checked_div(ARENA).unwrap_or(0)
}

/// Under `ulimit -v`, keeps the allocator's arenas within an eighth of the address space. Returns
/// whether `ulimit -v` or `ulimit -d` is set. The setting holds for the whole process, so call this
/// before starting any threads.
pub fn limit_arenas() -> bool {
    if let Some(address_space) = soft_limit(Resource::As) {
        crate::runtime::allocator::limit_arenas(1 + most_arenas(address_space));
    }
    counts_untouched()
}

pub(super) fn allowances() -> impl Iterator<Item = Allowance> {
    let address_space = soft_limit(Resource::As).map(|bytes| {
        // `current_num_threads` starts the pool if need be, so the threads' stacks are counted in
        // the memory that is in use.
        let arenas = most_arenas(bytes).min(rayon::current_num_threads() as u64 + 1);
        remainder(bytes - arenas * ARENA, "VmSize:", Limit::AddressSpace)
    });
    let data = soft_limit(Resource::Data).map(|bytes| remainder(bytes, "VmData:", Limit::DataSize));
    address_space.into_iter().chain(data)
}

/// What work may use under a limit of `bytes`. `in_use` names the field of `/proc/self/status` that
/// counts against the limit. Only three quarters of what is left are allowed: estimates count the
/// memory that is touched, and a list that has grown maps more than it touches.
fn remainder(bytes: u64, in_use: &str, limit: Limit) -> Allowance {
    let in_use = kibibytes("/proc/self/status", in_use).unwrap_or(0);
    Allowance { bytes: bytes.saturating_sub(in_use + SLACK) / 4 * 3, limit }
}
