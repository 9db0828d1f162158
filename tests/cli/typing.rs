//! Input as people type it.

use serde_json::json;

use crate::{run, run_in};

#[test]
fn names_come_in_any_case_and_times_with_units() {
    let right = run("probe stones --piles 3,4 1:0,0:2/4:3/r --json").record();
    assert_eq!(
        run("probe Stones --piles 3,4 1:0,0:2/4:3/Red --json --kernel Portable").record(),
        right
    );
    assert_eq!(run("probe PURSES 1/4,0,5/2/green/passed --json").record()["to_move"], "green");
    assert_eq!(run("play Purses --side Green --level Easy").code, 0);
    for time in ["10s", "5m", "1.5h", "2MIN", "30"] {
        assert_eq!(
            run(&format!("search Kalah --pits 2 --time {time} --json")).record()["exact"],
            true
        );
    }
    assert_eq!(run("search kalah --seeds 6 --time 20ms --json").record()["stopped"], "time");
}

#[test]
fn a_character_that_only_looks_right_is_named() {
    for (arguments, hint) in [
        ("probe purses 1/4,0,5/2/g/nо3-2", r#"a Cyrillic о, U+043E, where "o""#),
        ("probe purses 1/4,0,5/2/g/no3–2", "an en dash, U+2013"),
        ("probe purses р1", "a Cyrillic р"),
        ("solve stones --memory 512М", "a Cyrillic М, U+041C"),
        ("solve stones --memory=512М", "a Cyrillic М"),
        ("solve stones –-piles 3,4", "an en dash"),
        ("solve stоnes", "a Cyrillic о"),
        ("probe stоnes", "a Cyrillic о"),
        ("solve stones --capture еnd", "a Cyrillic е"),
        ("sweep purses --purses 2–6", "an en dash"),
        ("solve stones --piles 3 4 5", "--piles 3,4,5"),
        ("solve stones --piles=3 4", "--piles 3,4"),
        ("probe stones --piles 3, 4, 5", "--piles 3,4,5"),
    ] {
        run(arguments).failed(2, hint);
    }
}

#[test]
fn a_script_for_play_may_have_a_mark_or_a_cyrillic_slip() {
    let play = |script: &[u8]| run_in(".", "play purses --side both --json", script);
    let right = play(b"p1\np2\n").out;
    assert_eq!(play("\u{feff}p1\r\np2\r\n".as_bytes()).out, right);
    let russian = play("p1\nр2\nпас\np2\n".as_bytes());
    assert!(russian.code == 0 && russian.out == right && russian.err.contains("a Cyrillic р"));
}

#[test]
fn a_kalah_position_implies_its_pits_and_has_any_total() {
    const POSITION: &str = "3,2,1,4,2,4/0/2,1,2,0,2,0/1/r";
    let value = |arguments: &str| run(&format!("{arguments} --json")).record()["value"].clone();
    let with_the_rest_banked = value("search kalah 3,2,1,4,2,4/7/2,1,2,0,2,0/8/r");
    assert_eq!(value(&format!("search kalah {POSITION}")), with_the_rest_banked);

    // Two pits begin with 12 seeds, and this has 20 in play.
    let list = "5,5/0/5,5/0/r\n1,0,2/9/0,1,1/0/g\n5,5/3/5,5/0/r\n";
    let right = value("solve kalah --pits 2 --seeds 5").as_i64().unwrap();
    for command in ["probe", "search"] {
        let lines = run_in(".", &format!("{command} kalah --json --positions -"), list).lines();
        assert_eq!(json!([lines[0]["value"], lines[2]["value"]]), json!([right, right + 3]));
        assert_eq!(lines[1]["rules"]["pits"], 3);
    }
    assert!(run("play kalah 0,1/0/1,0/0/g").out.contains("Play is over"));
    run_in(".", "probe kalah --positions -", "position,id\n1,2/0/2,1/0/r,7\n")
        .failed(2, "in quotes");
    run("probe kalah 1,2/0/1,2,3/0/r").failed(2, "and Green 3");
    run("probe kalah --pits 3 5,5/0/5,5/0/r").failed(2, "--pits is 3");
    run("search kalah 200,0/0/0,56/0/r").failed(2, "the limit is 255");
}

#[test]
fn a_position_outside_a_table_gets_its_limit() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "solve purses --up-to 4 --save t.spt --json", "").record();
    let probe = |position| run_in(&folder, &format!("probe --table t.spt {position}"), "");
    probe("1/4,0,5/2/g")
        .failed(2, "outside the table, which stops at --up-to 4, and it needs --up-to 9");
    probe("p1").failed(2, "stops at --up-to 4, and it needs the whole variant");

    run_in(&folder, "solve kalah --pits 2 --seeds 2 --save t.spt --json", "").record();
    probe("9,1/0/1,1/0/r").failed(2, "stops at --up-to 8, and it needs --up-to 12");
    let search =
        |table| run_in(&folder, &format!("search kalah {table} 9,1/0/1,1/0/r --json"), "").record();
    assert_eq!(search("--table t.spt")["value"], search("")["value"]);
}
