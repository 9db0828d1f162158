//! Outputs that are no plain new file.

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
