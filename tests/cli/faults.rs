//! File systems that lack something, or fail now and then.

#[path = "../outside/faults.rs"]
mod library;

use std::fs;
use std::path::Path;

use crate::{Run, run_in, run_script};

const SAVE: &str = "solve stones --piles 3,4,5 --json --save t.spt";

fn run_with(faults: &str, folder: impl AsRef<Path>, script: &str) -> Run {
    fs::copy(&*library::FAULTS, folder.as_ref().join("faults.so")).unwrap();
    let ran =
        run_script(&folder, &format!("export LD_PRELOAD=./faults.so FAULTS={faults}; {script}"));
    fs::remove_file(folder.as_ref().join("faults.so")).unwrap();
    ran
}

fn table_of(save: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, save, "").record();
    fs::read(folder.path().join("t.spt")).unwrap()
}

#[test]
fn no_locks_and_no_permissions_get_a_warning_and_the_folder_is_synced_first() {
    let folder = tempfile::tempdir().unwrap();
    for (command, name) in [("solve --save", "t.spt"), ("sweep --output", "t.csv")] {
        fs::write(folder.path().join(name), "older").unwrap();
        let script = format!("stonepurse {command} {name} stones --piles 2,3,4 --quiet");
        let ran = run_with("no-locks,no-permissions,log", &folder, &script);
        ran.failed(0, "[sync file][sync folder][remove checkpoint]");
        assert_eq!(ran.err.matches("warning: this file system").count(), 2, "{}", ran.err);
        assert!(fs::read(folder.path().join(name)).unwrap() != b"older");
    }
}

#[test]
fn a_failed_read_on_resuming_cuts_nothing_off() {
    let folder = tempfile::tempdir().unwrap();
    let save = format!("stonepurse {SAVE}");
    assert_eq!(run_with("killed-in-write=200", &folder, &save).code, 128 + libc::SIGKILL);
    let checkpoint = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&checkpoint).unwrap();
    // The header, the head of a frame, its contents, and a later frame.
    for read in [1, 2, 3, 100] {
        run_with(&format!("failed-read={read}"), &folder, &save).failed(1, "Input/output error");
        assert!(fs::read(&checkpoint).unwrap() == whole, "read {read}");
    }
    run_in(&folder, SAVE, "").failed(0, "Going on");
    assert!(fs::read(folder.path().join("t.spt")).unwrap() == table_of(SAVE));
}

/// The runs meet at random. The unit tests of the checkpoint have each way in which they can.
#[test]
fn two_runs_that_both_get_the_lock_write_no_wrong_table() {
    let save = "solve kalah --up-to 14 --threads 4 --quiet --json --save t.spt";
    let right = table_of(save);
    for _ in 0..10 {
        let folder = tempfile::tempdir().unwrap();
        run_with("local-locks", &folder, &format!("stonepurse {save} & stonepurse {save}; wait"));
        // Both may have failed, and one that runs alone then mends that.
        if !folder.path().join("t.spt").exists() {
            run_in(&folder, save, "").record();
        }
        assert!(fs::read(folder.path().join("t.spt")).unwrap() == right);
    }
}

/// It refuses as an SMB share does on macOS, with a number that the standard library does not know.
#[test]
fn a_file_system_that_cannot_sync_takes_a_table() {
    let folder = tempfile::tempdir().unwrap();
    run_with("no-sync", &folder, &format!("stonepurse {SAVE}")).record();
    assert!(fs::read(folder.path().join("t.spt")).unwrap() == table_of(SAVE));
}

#[test]
fn a_failed_read_drops_no_proofs() {
    let folder = tempfile::tempdir().unwrap();
    let search = "search kalah --pits 4 --no-table --json --checkpoint t.proofs";
    run_in(&folder, search, "").record();
    let size = || fs::metadata(folder.path().join("t.proofs")).unwrap().len();
    let whole = size();
    // Each read fails in turn, until there is none left to fail.
    let search = format!("stonepurse {search} --hash 1K --time 0");
    let is_done = |read: &u32| {
        let ran = run_with(&format!("failed-read={read}"), &folder, &search);
        assert!(size() >= whole, "read {read}");
        assert!(ran.code == 0 || ran.err.contains("Input/output error"), "{}", ran.err);
        ran.code == 0
    };
    assert!((1..).find(is_done) > Some(4));
}
