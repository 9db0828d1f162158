//! Handles Ctrl-C, and on Unix also SIGTERM and SIGHUP. Each signal cancels the work, which then
//! has a short time to stop cleanly.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use stonepurse_engine::runtime::Control;

pub(super) use self::system::{end_by_signal, listen};

pub(super) const INTERRUPTED: u8 = 130;

/// How long cancelled work has to stop before the process exits anyway. Only a read from the
/// keyboard, or a slow disk, takes longer.
const GRACE: Duration = Duration::from_secs(2);

static IS_PATIENT: AtomicBool = AtomicBool::new(false);

/// Lifts the limit of `GRACE`: from now on, cancelled work may take any time to stop, unless a
/// second signal comes.
pub(super) fn be_patient() {
    IS_PATIENT.store(true, Relaxed);
}

fn wind_up(control: &Control, mut has_come_again: impl FnMut() -> bool) {
    control.cancel();
    std::thread::sleep(GRACE);
    while IS_PATIENT.load(Relaxed) && !has_come_again() {
        std::thread::sleep(GRACE / 20);
    }
}

#[cfg(unix)]
mod system {
    use std::ffi::c_int;
    use std::io;
    use std::sync::{Arc, OnceLock};

    use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;

    use super::{Control, INTERRUPTED, wind_up};

    static RECEIVED: OnceLock<c_int> = OnceLock::new();

    /// Starts the thread that handles signals. A signal that the process was started to ignore
    /// stays ignored, as `nohup` and a shell's background jobs expect.
    pub(in crate::cli) fn listen(control: Control) -> io::Result<()> {
        let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
        let mut signals = Signals::new(heeded)?;
        // Once SIGXFSZ has a handler, a write past `ulimit -f` fails as on a full disk, and does
        // not kill the process.
        signal_hook::flag::register(SIGXFSZ, Arc::default())?;
        let keyboard = tcgetattr(io::stdin());
        let wait = move || {
            let Some(signal) = signals.forever().next() else { return };
            RECEIVED.get_or_init(|| signal);
            wind_up(&control, || signals.pending().next().is_some());
            // The line editor may have left the terminal raw.
            if let (Ok(before), Ok(now)) = (keyboard, tcgetattr(io::stdin()))
                && before.local_modes != now.local_modes
                && rustix::termios::tcgetpgrp(io::stdin()) == Ok(rustix::process::getpgrp())
            {
                let _ = tcsetattr(io::stdin(), OptionalActions::Now, &before);
            }
            end_by_signal();
            std::process::exit(INTERRUPTED.into());
        };
        std::thread::Builder::new()
            .name("signals".into())
            .stack_size(128 << 10)
            .spawn(wait)
            .map(drop)
    }

    /// If SIGTERM or SIGHUP was received, ends the process by that signal, so that the parent
    /// process sees the cause.
    pub(in crate::cli) fn end_by_signal() {
        if let Some(&signal @ (SIGTERM | SIGHUP)) = RECEIVED.get() {
            // If that fails, the caller exits as after Ctrl-C.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }

    #[expect(unsafe_code)]
    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and without a new action the call only fills it.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(not(unix))]
mod system {
    use super::{Control, INTERRUPTED, wind_up};

    pub(in crate::cli) fn listen(control: Control) -> Result<(), ctrlc::Error> {
        ctrlc::set_handler(move || {
            wind_up(&control, || false);
            std::process::exit(INTERRUPTED.into());
        })
    }

    pub(in crate::cli) fn end_by_signal() {}
}
