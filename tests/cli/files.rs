//! Outputs that are no plain new file, and file systems that lack something.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::{run, run_in, run_script};

const SMALL: &str = "stones --piles 2,3,4";

/// Each command that writes, with the name of its output after the folder.
const WRITERS: [(&str, &str); 5] = [
    ("solve --save", "t.spt"),
    ("export --output", "t.csv"),
    ("sweep --output", "t.csv"),
    ("sweep --plot", "t.svg"),
    ("report --plot", "t.svg"),
];

/// Not even root can make a file there.
#[test]
fn a_folder_that_takes_no_file_fails_before_the_work() {
    for (command, name) in WRITERS {
        let refused = run(&format!("{command} /sys/{name} {SMALL}"));
        refused.failed(1, "no file can be made in its folder");
        assert!(!refused.err.contains("Solving"), "{command}");
    }
}

#[test]
fn a_read_only_file_stays() {
    for (command, name) in WRITERS {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, "mine").unwrap();
        fs::set_permissions(&path, PermissionsExt::from_mode(0o444)).unwrap();
        run_in(&folder, &format!("{command} {name} {SMALL}"), "").failed(2, "read-only");
        assert_eq!(fs::read(&path).unwrap(), b"mine");
    }
}

#[test]
fn a_log_is_not_replaced_through_its_stream() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log.txt");
    fs::write(&log, "earlier").unwrap();
    for target in ["/dev/stdout >> log.txt", "/dev/fd/3 3>> log.txt", "log.txt >> log.txt"] {
        run_script(&folder, &format!("stonepurse solve {SMALL} --save {target}"))
            .failed(2, "name a file");
        assert_eq!(fs::read(&log).unwrap(), b"earlier");
    }
}

#[test]
fn a_link_stays_a_link_even_if_it_dangles() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("scratch")).unwrap();
    for (link, target) in
        [("t.spt", "scratch/t.spt"), ("lost.spt", "gone/t.spt"), ("loop.spt", "loop.spt")]
    {
        symlink(target, folder.path().join(link)).unwrap();
    }
    let save = |name| run_in(&folder, &format!("solve {SMALL} --json --save {name}"), "");
    for _ in ["dangling", "whole"] {
        save("t.spt").record();
        assert!(folder.path().join("t.spt").is_symlink());
        run_in(&folder, "verify scratch/t.spt --json", "").record();
    }
    save("lost.spt").failed(2, "folder does not exist");
    save("loop.spt").failed(2, "circle");
}

/// It takes the place of calls in the C library, and logs those that make a file last.
const POOR_FILE_SYSTEM: &str = r#"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
int flock(int file, int kind) { errno = ENOSYS; return -1; }
int fchmod(int file, mode_t mode) { errno = EPERM; return -1; }
int fsync(int file) {
    struct stat found;
    fstat(file, &found);
    fprintf(stderr, "[sync %s]", S_ISDIR(found.st_mode) ? "folder" : "file");
    return 0;
}
int unlink(const char *path) {
    if (strstr(path, ".partial")) fprintf(stderr, "[remove checkpoint]");
    return unlinkat(AT_FDCWD, path, 0);
}
"#;

#[cfg(target_env = "gnu")]
#[test]
fn no_locks_and_no_permissions_get_a_warning_and_the_folder_is_synced_first() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("poor.c"), POOR_FILE_SYSTEM).unwrap();
    assert_eq!(run_script(&folder, "cc -shared -fPIC poor.c -o poor.so").code, 0);
    for (command, name) in [WRITERS[0], WRITERS[2]] {
        fs::write(folder.path().join(name), "older").unwrap();
        let ran = run_script(
            &folder,
            &format!("export LD_PRELOAD=./poor.so; stonepurse {command} {name} {SMALL} --quiet"),
        );
        ran.failed(0, "[sync file][sync folder][remove checkpoint]");
        assert_eq!(ran.err.matches("warning: this file system").count(), 2, "{}", ran.err);
        assert!(fs::read(folder.path().join(name)).unwrap() != b"older");
    }
}
