//! Bad requests and bad files.

use std::fs;

use crate::{run, run_in};

#[test]
fn a_wrong_request_exits_2_and_names_the_cause() {
    for (arguments, cause) in [
        ("solve purses --coins 7", "odd"),
        ("solve stones --must -1", "whole number"),
        ("solve stones --capture imediate", "did you mean immediate"),
        ("solve stones --pile 3,4", "--piles"),
        ("solve stone", "stones"),
        ("probe purse", "did you mean purses"),
        ("solve stones --coins 4", "no option"),
        ("sweep stones --piles 2,3 --coins 4", "--piles 2,3 --coins 4: "),
        ("probe stones --positions ‹draft›.csv", "\\u{2039}draft›.csv"),
        ("sweep stones --capture ‹a›", "--capture \\u{2039}a"),
        ("solve stones --must ‹piles›", "\\u{2039}piles"),
        ("solve stones --must 2 --must 3", "twice"),
        ("solve stones --threads 0", "--threads"),
        ("solve stones --memory lots", "512M"),
        ("solve stones --memory 1M", "too large"),
        ("export purses --within 3 --layer 99 -o a.csv", "from 0 to 12"),
        ("probe stones 1-2-0", "or give moves"),
        ("solve stones --piles 5,10,15,20,25,30", "of memory"),
        ("solve stones --piles 100,100,100,100,100,100,100,100 --stones 1000", "of memory"),
        ("solve purses --purses 16 --coins 1000", "of memory"),
        ("report stones --piles 20,30,40,50", "of memory"),
        ("solve stones --save no/such/folder/t.spt", "folder does not exist"),
        ("solve stones --save .", "folder"),
        ("solve stones --save new/", "no file name"),
        ("sweep stones --must 0..3", "--must 0"),
        ("probe", "name a game"),
        ("probe stones 2:3,0:0,0:0/1:1/r", "norm of 5"),
        ("probe stones 1:0,0:0,0:0/30:1/r", "only 30 exist"),
        ("probe stones 0:0/1:1/r", "1 piles"),
        ("probe purses 1/4,0,5/2/g/no1-2", "cannot have arisen"),
        ("probe purses 1/4,0,5/1/g", "add up to 11"),
        ("probe purses 1/4,0,5/0/-", "purses are empty"),
        ("probe purses --positions no-such-file", "no-such-file"),
        ("search kalah --time soon", "seconds"),
        ("search kalah --hash 1000T", "--hash"),
        ("export purses --output rows.xls", ".csv"),
        ("export stones --stage one --output rows.csv", "stage one"),
        ("export purses --layer 13 --output rows.csv", "from 0 to 12"),
        ("sweep purses --purses 6..2", "range"),
        ("sweep stones --stones 1..4000000000", "at most"),
        ("report purses --plot picture.png", ".svg"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        run_in(&folder, arguments, "").failed(2, cause);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0, "{arguments}");
    }
}

#[test]
fn a_position_that_play_cannot_reach_is_answered() {
    assert_eq!(run("probe stones 4:0,9:0,14:0/0:0/r --json").record()["value"], 26.5);
}

#[test]
fn a_bad_table_exits_1_with_its_name() {
    let (folder, whole) =
        (tempfile::tempdir().unwrap(), fs::read("tests/data/stones-v1.spt").unwrap());
    let later = [&whole[..8], &[3], &whole[9..]].concat();
    for (bytes, cause) in [
        (&[][..], "empty"),
        (&whole[..900], "cut short"),
        (&later, "version 3"),
        (b"position,value\n1,2\n", "not a stonepurse table"),
    ] {
        fs::write(folder.path().join("bad.spt"), bytes).unwrap();
        for command in [
            "info",
            "verify --quick",
            "probe --table",
            "search stones --table",
            "export --output o.csv --table",
            "serve --port 0 --table",
        ] {
            let refused = run_in(&folder, &format!("{command} bad.spt"), "");
            refused.failed(1, cause);
            refused.failed(1, "bad.spt");
        }
    }
}

#[test]
fn a_file_that_the_disk_cannot_hold_is_refused_before_any_work() {
    const HUGE: &str = "stones --piles 20,40,60 --stones 500 --memory 1000000G";
    let folder = tempfile::tempdir().unwrap();
    for command in [format!("solve {HUGE} --save t.spt"), format!("export {HUGE} --output t.csv")] {
        let refused = run_in(&folder, &command, "");
        refused.failed(2, "of disk");
        assert!(!refused.err.contains("Solving"));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn up_to_is_advised_just_where_it_helps() {
    let folder = tempfile::tempdir().unwrap();
    for command in [
        "solve kalah --seeds 6",
        "export kalah --seeds 6 --output o.csv",
        "export kalah --seeds 6 --output o.csv --within 2",
        "export purses --purses 12 --coins 40 --output o.csv --stage one",
        "export kalah --seeds 6 --output o.csv --reachable",
        "report kalah --seeds 6",
        "compare kalah --seeds 6",
        "simulate kalah --seeds 6",
        "puzzles kalah --seeds 6",
        "probe kalah --seeds 6 --time 0",
    ] {
        let refused = run_in(&folder, &format!("{command} --memory 1G"), "");
        refused.failed(2, "too large");
        let helps = run_in(&folder, &format!("{command} --memory 1G --up-to 3"), "").code == 0;
        assert_eq!(refused.err.contains("--up-to"), helps, "{command}: {}", refused.err);
    }
}
