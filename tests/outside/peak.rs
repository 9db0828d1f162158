//! `peak REPORT LIMIT PROGRAM ARGUMENTS...` runs a program, and writes to a file its peak of resident
//! memory, what it has read and what it has written. It kills a program whose memory passes the
//! limit. All figures are in KiB.
//!
//! The kernel keeps that peak until the program is waited for, however briefly it ran. But it
//! counts in what the parent held when it started the program, so the parent must be this small.

#[cfg(target_os = "linux")]
fn main() {
    linux::run_and_report();
}

#[cfg(not(target_os = "linux"))]
fn main() {
    panic!("only the tests on Linux measure memory");
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{self, Child, Command};
    use std::time::Duration;
    use std::{env, fs, thread};

    pub fn run_and_report() {
        let arguments: Vec<_> = env::args().skip(1).collect();
        let [report, limit, program, arguments @ ..] = &arguments[..] else {
            panic!("usage: peak REPORT LIMIT PROGRAM ARGUMENTS...");
        };
        let limit: u64 = limit.parse().unwrap();
        let mut child = Command::new(program).args(arguments).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            if resident_now(&child).is_some_and(|resident| resident > limit) {
                child.kill().unwrap();
            }
            thread::sleep(Duration::from_millis(5));
        }
        let status = child.wait().unwrap();
        // The counts of a child are added to its parent's, whose own reading is left out here.
        let read = counted("self", "rchar:") - counted("thread-self", "rchar:");
        let figures = format!(
            "{} {} {}",
            peak_of_ended_children(),
            read.max(0) >> 10,
            counted("self", "wchar:") >> 10
        );
        fs::write(report, figures).unwrap();
        process::exit(status.code().unwrap_or_else(|| 128 + status.signal().unwrap()));
    }

    fn counted(whose: &str, key: &str) -> i64 {
        let counts = fs::read_to_string(format!("/proc/{whose}/io")).unwrap();
        counts.lines().find_map(|line| line.strip_prefix(key)).unwrap().trim().parse().unwrap()
    }

    fn resident_now(child: &Child) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
        line.split_whitespace().next()?.parse().ok()
    }

    #[expect(unsafe_code)]
    fn peak_of_ended_children() -> libc::c_long {
        // SAFETY: `rusage` holds only integers, and `getrusage` writes to nothing else.
        unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            assert_eq!(libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage), 0);
            usage.ru_maxrss
        }
    }
}
