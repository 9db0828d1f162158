//! Reports.

use serde_json::json;

use crate::{run, run_in};

#[test]
fn purse_reports_count_the_final_layouts() {
    let report = run("report purses --coins 10 --json").record();
    assert_eq!(json!([report["layouts"], report["ties"]]), json!([66, 26]));
    assert_eq!(report["starter"], json!({"win": 22, "draw": 40, "loss": 4}));
    assert_eq!(report["first_move"], json!({"better": 54, "equal": 12, "worse": 0}));
    let never = run("report purses --coins 8 --passing never --json").record();
    assert_eq!(never["first_move"], json!({"better": 39, "equal": 3, "worse": 3}));
    let by_tie = &run("report purses --tie green --json").record()["by_tie"];
    assert_eq!(by_tie, &json!({"red": 0, "green": -4}));
    for (starter, value) in run("report purses --purses 2 --coins 10 --json").record()["by_starter"]
        .as_object()
        .unwrap()
    {
        assert_eq!(
            &run(&format!("solve purses --purses 2 --coins 10 --starter {starter} --json"))
                .record()["value"],
            value
        );
    }
}

#[test]
fn a_stone_report_agrees_with_probe_and_export() {
    let (folder, report) =
        (tempfile::tempdir().unwrap(), run("report stones --piles 2,3,4 --json").record());
    for (key, flag) in [("outcomes", ""), ("reachable", "--reachable")] {
        let export = "export stones --piles 2,3,4 --outcome win --columns best,value -o rows.csv";
        run_in(&folder, &format!("{export} {flag}"), "").failed(0, "");
        let rows = std::fs::read_to_string(folder.path().join("rows.csv")).unwrap();
        // A finished position has no best move, and `reachable` leaves it out.
        let counted = rows.lines().skip(1).filter(|row| flag.is_empty() || !row.starts_with(','));
        assert_eq!(counted.count(), report[key]["win"]);
    }
    let longest = run(&format!(
        "probe stones --piles 2,3,4 --json {}",
        report["longest"]["position"].as_str().unwrap()
    ))
    .record();
    assert_eq!(longest["plies"], report["longest"]["plies"]);
    assert_eq!(
        report["by_reserve"][6]["value"],
        run("solve stones --piles 2,3,4 --stones 7 --json").record()["value"]
    );
}
