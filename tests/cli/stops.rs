//! Signals, a kill, a full disk and a closed pipe.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use crate::{BINARY, run_in};

fn spawn(folder: impl AsRef<Path>, arguments: &str) -> Child {
    spawn_with(libc::SIG_DFL, folder, arguments)
}

fn spawn_with(disposition: libc::sighandler_t, folder: impl AsRef<Path>, arguments: &str) -> Child {
    let mut command = command_with(disposition, BINARY);
    command.current_dir(folder).args(arguments.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// The tests may inherit signals as ignored, as a background job does Ctrl-C. On Linux the process
/// also ends with its test, so that a failed one leaves no search running.
#[expect(unsafe_code)]
fn command_with(disposition: libc::sighandler_t, program: &str) -> Command {
    let mut command = Command::new(program);
    // SAFETY: these system calls take no lock, and so may be made between a fork and an exec.
    unsafe {
        command.pre_exec(move || {
            for signal in [libc::SIGINT, libc::SIGHUP, libc::SIGXFSZ] {
                libc::signal(signal, disposition);
            }
            #[cfg(target_os = "linux")]
            rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
            Ok(())
        })
    };
    command
}

/// Where the system does not tell what a process does, this just waits a while.
#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    if cfg!(target_os = "linux") {
        crate::wait_until(condition);
    } else {
        std::thread::sleep(Duration::from_secs(5));
    }
}

/// Whether the process has its handler, which the thread that listens for it shows.
fn listens(child: &Child) -> bool {
    let mut tasks =
        fs::read_dir(format!("/proc/{}/task", child.id())).into_iter().flatten().flatten();
    tasks.any(|task| {
        fs::read_to_string(task.path().join("comm")).is_ok_and(|name| name.contains("signals"))
    })
}

/// Whether it has computed for a fifth of a second, and so is well into its work.
fn is_at_work(child: &Child) -> bool {
    let stat = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap_or_default();
    stat.split(' ')
        .nth(13)
        .and_then(|ticks| ticks.parse().ok())
        .is_some_and(|ticks: u64| ticks >= 20)
}

fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Sends a command a signal once it is `ready`. It must leave no file.
fn signalled(signal: &str, arguments: &str, ready: fn(&Child) -> bool) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let mut child = spawn(&folder, arguments);
    let _open_input = child.stdin.take();
    wait_until(|| ready(&child));
    send(signal, &child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0, "{arguments}");
    output
}

fn interrupted(arguments: &str, ready: fn(&Child) -> bool) -> Output {
    let output = signalled("INT", arguments, ready);
    assert_eq!(output.status.code(), Some(130), "{arguments}");
    output
}

/// Whether it has begun to write a file in its folder.
fn is_writing(child: &Child) -> bool {
    let mut files =
        fs::read_dir(format!("/proc/{}/cwd", child.id())).into_iter().flatten().flatten();
    files.any(|file| file.metadata().is_ok_and(|found| found.len() > 0))
}

/// Only work that has noticed the signal says so. The forced exit that follows it is silent.
fn has_wound_up(output: &Output) -> bool {
    String::from_utf8_lossy(&output.stderr).ends_with("error: interrupted\n")
}

#[test]
fn work_winds_up_at_ctrl_c() {
    for arguments in [
        "solve stones --piles 10,20,25",
        "probe purses --purses 8 --coins 32",
        "report stones --piles 7,14,21",
        "sweep stones --piles 12..15,15,15",
        "export stones --piles 6,12,18 --output rows.csv",
        "bench",
    ] {
        assert!(has_wound_up(&interrupted(arguments, is_at_work)), "{arguments}");
    }
    assert!(has_wound_up(&interrupted("serve --port 0", listens)));

    let search =
        "search stones --piles 20,20,20,20,20,20,20,20 --must 5 --extra 4 --hash 1M --json";
    let searched = interrupted(search, is_at_work);
    assert!(has_wound_up(&searched));
    assert!(String::from_utf8_lossy(&searched.stdout).contains(r#""exact":false"#));
}

#[test]
fn work_winds_up_at_sigterm_and_sighup_and_then_ends_by_them() {
    for (name, signal) in [("TERM", libc::SIGTERM), ("HUP", libc::SIGHUP)] {
        let exported = signalled(name, "export stones -o t.csv", is_writing);
        let searched = signalled(name, "search kalah --seeds 6 --json", is_at_work);
        assert!(String::from_utf8_lossy(&searched.stdout).contains(r#""stopped":"interrupt""#));
        for output in [exported, searched, signalled(name, "play purses", listens)] {
            assert!(has_wound_up(&output) && output.status.signal() == Some(signal), "{output:?}");
        }
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let child = spawn_with(libc::SIG_IGN, ".", "search kalah --seeds 6");
    wait_until(|| listens(&child));
    // The process ends by the first signal that it heeds.
    ["INT", "HUP", "TERM"].into_iter().for_each(|signal| send(signal, &child));
    assert_eq!(child.wait_with_output().unwrap().status.signal(), Some(libc::SIGTERM));
}

#[test]
fn the_next_run_clears_what_a_kill_left_but_not_what_a_live_run_has() {
    let folder = tempfile::tempdir().unwrap();
    let files = || fs::read_dir(&folder).unwrap().count();
    fs::write(folder.path().join("t.csv.20260101.tmp"), "").unwrap();
    let mut child = spawn(&folder, "export stones -o t.csv");
    wait_until(|| is_writing(&child));
    send("STOP", &child);
    run_in(&folder, "export purses -o t.csv --json", "").record();
    let beside_a_live_run = files();
    child.kill().unwrap();
    child.wait().unwrap();
    run_in(&folder, "export purses -o t.csv --json", "").record();
    assert_eq!((beside_a_live_run, files()), (3, 2));
}

#[test]
fn long_work_tells_a_log_how_long_it_will_take() {
    for (arguments, task) in [
        ("solve stones --piles 30,40 --stones 700", "Solving: "),
        ("sweep stones --piles 20..23,30 --stones 300 --must 1..4", "Sweeping: "),
    ] {
        let mut child = spawn(".", arguments);
        let lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let timed = lines.take(6).any(|line| line.starts_with(task) && line.contains(" left"));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(timed, "{arguments}");
    }
}

#[test]
fn a_wait_for_input_ends_at_ctrl_c() {
    interrupted("probe stones --positions -", listens);
    interrupted("play stones --piles 2,3", listens);
}

#[test]
fn after_a_full_disk_the_same_command_gives_the_same_bytes() {
    const SAVE: &str = "solve stones --piles 5,10,12 --json --save";
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, &format!("{SAVE} whole.spt"), "").record();
    fs::write(folder.path().join("t.spt"), "older").unwrap();

    let save_after = |limit: &str| {
        let script = format!("{limit}; exec '{BINARY}' {SAVE} t.spt");
        let mut shell = command_with(libc::SIG_DFL, "sh");
        let ended = shell.current_dir(&folder).args(["-c", &script]).output().unwrap();
        (ended.status, String::from_utf8(ended.stderr).unwrap())
    };
    let (full, told) = save_after("ulimit -f 400");
    assert!(full.code() == Some(1) && told.contains("t.spt"), "{told}");
    let (full, told) = save_after("ulimit -f 600");
    assert!(full.code() == Some(1) && told.contains("Going on"), "{told}");
    assert_eq!(fs::read(folder.path().join("t.spt")).unwrap(), b"older");

    assert!(run_in(&folder, &format!("{SAVE} t.spt"), "").err.contains("Going on"));
    assert!(
        fs::read(folder.path().join("t.spt")).unwrap()
            == fs::read(folder.path().join("whole.spt")).unwrap()
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn an_export_past_the_limit_on_files_fails_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let script =
        format!("ulimit -c 0; ulimit -f 20; exec '{BINARY}' export purses --coins 30 -o t.csv");
    let mut shell = command_with(libc::SIG_DFL, "sh");
    let ended = shell.current_dir(&folder).args(["-c", &script]).output().unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    crate::Run::from(ended).failed(1, "ulimit -f");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = spawn(".", &format!("probe purses --quiet{}", " 1/4,0,5/2/g".repeat(2000)));
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_search_saves_its_checkpoint_however_long_winding_up_takes() {
    let folder = tempfile::tempdir().unwrap();
    let positions = "3,3,3/0/3,3,3/0/r\n".repeat(5000);
    fs::write(folder.path().join("list"), positions).unwrap();
    let mut child = spawn(&folder, "search kalah --json --positions list --checkpoint proofs");
    // The first answer shows that the search has begun. Nobody reads on, so it is soon held up.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let status = |name: &str, key: &str| {
        let tasks = fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().flatten();
        let mut statuses =
            tasks.filter_map(|task| fs::read_to_string(task.path().join("status")).ok());
        let status = statuses.find(|status| status.starts_with(&format!("Name:\t{name}\n")));
        let status = status.expect("the process has not ended");
        status.lines().find_map(|line| line.strip_prefix(key)).unwrap().trim().to_owned()
    };
    let pipe = child.stdout.as_ref().unwrap();
    wait_until(|| {
        rustix::io::ioctl_fionread(pipe).unwrap() > 56 << 10
            && status("stonepurse", "State:").starts_with('S')
    });
    let naps = || status("signals", "voluntary_ctxt_switches:").parse::<u64>().unwrap();
    let before = naps();
    send("INT", &child);
    // The first nap of the thread that takes signals is all the time that other commands get.
    wait_until(|| naps() > before + 4);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert!(folder.path().join("proofs").exists());
}

/// The line editor is used only on a terminal, which `script` provides.
#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_stops_an_engine_that_thinks() {
    let play = format!("exec '{BINARY}' play kalah --seeds 9 --side green --time 1h --memory 200M");
    let mut terminal = command_with(libc::SIG_DFL, "script");
    terminal.args(["--quiet", "--return", "--command", &play, "/dev/null"]);
    let mut child = terminal.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut screen = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(screen.any(|line| line.unwrap().contains("You are Green")));
    std::io::Write::write_all(child.stdin.as_mut().unwrap(), b"\x03").unwrap();
    let child = std::cell::RefCell::new(child);
    wait_until(|| child.borrow_mut().try_wait().unwrap().is_some());
    assert_eq!(child.borrow_mut().wait().unwrap().code(), Some(130));
}
