//! Turns a panic in a game's code into words.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
    /// Where and why this thread has last panicked under a guard.
    static REPORT: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs `work`. If it panics, nothing is printed, and the error says where and why.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let was_guarded = begin();
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    outcome.map_err(|_| format!("its code fails{}", REPORT.take()))
}

fn begin() -> bool {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                return earlier(panic);
            }
            let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
            REPORT.set(format!("{place} ({})", panic.payload_as_str().unwrap_or("no message")));
        }));
    });
    IS_GUARDED.replace(true)
}
