//! Ctrl-C, a kill, a full disk and a closed pipe.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::{BINARY, run_in};

fn spawn(folder: impl AsRef<Path>, arguments: &str) -> Child {
    let mut command = Command::new(BINARY);
    command
        .current_dir(folder)
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// Waits until the process has its handler, which the thread that listens for it shows.
fn interrupt(child: &Child) {
    let names =
        || fs::read_dir(format!("/proc/{}/task", child.id())).into_iter().flatten().flatten();
    let listens = || {
        names().any(|task| {
            fs::read_to_string(task.path().join("comm")).is_ok_and(|name| name.contains("ctrl-c"))
        })
    };
    (0..200).take_while(|_| !listens()).for_each(|_| std::thread::sleep(Duration::from_millis(10)));
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn ctrl_c_exits_130_and_leaves_no_output_file() {
    for arguments in [
        "solve stones --piles 10,20,25",
        "probe purses --purses 8 --coins 32",
        "probe stones --positions -",
        "search stones --piles 20,20,20,20,20,20,20,20 --must 5 --extra 4 --hash 1M --json",
        "report stones",
        "sweep stones --piles 12..15,15,15",
        "export stones --output rows.csv",
        "play stones --piles 2,3",
        "serve --port 0",
        "bench",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut child = spawn(&folder, arguments);
        let _open_input = child.stdin.take();
        interrupt(&child);
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), fs::read_dir(&folder).unwrap().count()),
            (Some(130), 0),
            "{arguments}"
        );
        assert!(
            !arguments.starts_with("search")
                || String::from_utf8_lossy(&output.stdout).contains(r#""exact":false"#)
        );
    }
}

#[test]
fn after_a_full_disk_and_a_kill_the_same_command_gives_the_same_bytes() {
    const SAVE: &str = "solve stones --piles 5,10,12 --json --save";
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, &format!("{SAVE} whole.spt"), "").record();
    fs::write(folder.path().join("t.spt"), "older").unwrap();

    let script = format!("trap '' XFSZ; ulimit -f 400; exec '{BINARY}' {SAVE} t.spt");
    let full = Command::new("sh").current_dir(&folder).args(["-c", &script]).output().unwrap();
    assert!(
        full.status.code() == Some(1) && String::from_utf8_lossy(&full.stderr).contains("t.spt")
    );

    let mut child = spawn(&folder, &format!("{SAVE} t.spt"));
    assert!(
        BufReader::new(child.stderr.take().unwrap())
            .lines()
            .any(|line| line.unwrap().contains("Going on"))
    );
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(fs::read(folder.path().join("t.spt")).unwrap(), b"older");

    assert!(run_in(&folder, &format!("{SAVE} t.spt"), "").err.contains("Going on"));
    assert!(
        fs::read(folder.path().join("t.spt")).unwrap()
            == fs::read(folder.path().join("whole.spt")).unwrap()
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = spawn(".", &format!("probe purses --quiet{}", " 1/4,0,5/2/g".repeat(2000)));
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
