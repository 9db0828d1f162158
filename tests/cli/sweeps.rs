//! Sweeps, and going on after one has stopped.

use std::fs;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::{run, run_in};

#[test]
fn a_sweep_agrees_with_single_solves() {
    for (game, ranges, count) in [
        ("purses", "--purses 2,4 --coins 5..10 --tie red,green", 12),
        ("stones", "--piles 2..3,2..3 --piles 4,2,3 --stones 5..7", 12),
    ] {
        let rows = run(&format!("sweep {game} {ranges} --json")).lines();
        assert_eq!(rows.len(), count);
        for row in rows {
            let flag = |(key, value): (&String, &serde_json::Value)| {
                format!(
                    " --{} {}",
                    key.replace('_', "-"),
                    value.to_string().replace(['[', ']', '"'], "")
                )
            };
            let solved = run(&format!(
                "solve {game} --json{}",
                row["rules"].as_object().unwrap().iter().map(flag).collect::<String>()
            ))
            .record();
            ["value", "best", "positions"]
                .iter()
                .for_each(|key| assert_eq!(row[key], solved[key], "{row}"));
        }
    }
}

#[test]
fn a_variant_past_the_memory_or_a_rule_limit_is_marked() {
    let folder = tempfile::tempdir().unwrap();
    let sweep =
        "sweep purses --purses 2,16,17 --coins 1000 --output rows.csv --plot rows.svg --json";
    run_in(&folder, sweep, "").record();
    let rows = fs::read_to_string(folder.path().join("rows.csv")).unwrap();
    let statuses = rows.lines().skip(1).map(|row| row.split(',').nth(7).unwrap()).collect_vec();
    assert_eq!(statuses, ["solved", "too_large", "too_large"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);

    let rows = run("sweep stones --piles 2,2,2,2,2,2,2,2 --piles 2,101 --capture immediate --must 1,20 --stones 1 --json").lines();
    let marked = rows.iter().map(|row| row["status"] == "too_large" && row["positions"].is_null());
    assert!(marked.eq([false, true, true, true]));
    assert_eq!(rows[2]["rules"]["piles"], json!([2, 101]));
}

/// A line of a checkpoint, with a time that tells it from a new row.
fn saved_row(coins: u32) -> String {
    let mut row = run(&format!("sweep purses --purses 2 --coins {coins} --json")).record();
    row["seconds"] = 77.0.into();
    format!("{:08x} {row}\n", crc32fast::hash(row.to_string().as_bytes()))
}

fn resume(folder: &tempfile::TempDir, coins: &str) -> (Vec<Json>, String) {
    let ran = run_in(folder, &format!("sweep purses --purses 2 --coins {coins} -o rows.jsonl"), "");
    assert_eq!(ran.code, 0, "{}", ran.err);
    let rows = fs::read_to_string(folder.path().join("rows.jsonl")).unwrap();
    (rows.lines().map(|line| serde_json::from_str(line).unwrap()).collect(), ran.err)
}

#[test]
fn only_whole_rows_are_taken_up() {
    let folder = tempfile::tempdir().unwrap();
    let changed = saved_row(10).replace(r#""value":1"#, r#""value":5"#);
    assert!(changed != saved_row(10));
    fs::write(folder.path().join("rows.jsonl.partial"), saved_row(8) + &changed + "1f {\"torn")
        .unwrap();
    let (rows, told) = resume(&folder, "8,10");
    assert_eq!(json!([rows[0]["seconds"], rows[1]["value"]]), json!([77.0, 1]));
    assert!(told.contains("damaged") && fs::read_dir(&folder).unwrap().count() == 1);
}

#[test]
fn a_narrower_sweep_leaves_the_rows_of_a_wider_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rows.jsonl.partial"), saved_row(8) + &saved_row(10)).unwrap();
    assert_eq!(resume(&folder, "8").0.len(), 1);
    let (rows, _) = resume(&folder, "8..12");
    assert!(rows.iter().map(|row| row["seconds"] == 77.0).eq([true, true, false]));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_simulation_follows_the_other_columns_and_is_that_of_simulate() {
    let folder = tempfile::tempdir().unwrap();
    let games = "--games 200 --error 5%,0.2 --seed 3";
    // A row without these games is of no use, and stays for its own sweep.
    fs::write(folder.path().join("rows.csv.partial"), saved_row(8)).unwrap();
    run_in(
        &folder,
        &format!("sweep purses --purses 2 --coins 8,10 {games} -o rows.csv --json"),
        "",
    )
    .record();
    assert!(folder.path().join("rows.csv.partial").exists());

    let rows = fs::read_to_string(folder.path().join("rows.csv")).unwrap();
    let columns = "purses,coins,starter,tie,undo,passing,first_move,status,value,outcome,best,moves,\
                   positions,seconds,games,";
    assert!(rows.starts_with(columns), "{rows}");
    let (header, row) = rows.lines().map(|line| line.split(',')).next_tuple().unwrap();
    let alone = run(&format!("simulate purses --purses 2 --coins 8 {games} --json"));
    let simulated = header.zip(row).skip_while(|&(key, _)| key != "games").collect_vec();
    assert!(
        alone
            .keys()
            .ends_with(&format!("value {}", simulated.iter().map(|(key, _)| key).join(" ")))
    );
    for (key, cell) in simulated {
        assert_eq!(alone.record()[key].to_string(), cell, "{key}");
    }
    assert_eq!(alone.record()["red_errs"], 0.05);
}

#[test]
fn a_chance_that_is_none_is_refused() {
    for error in ["10", "-0.1", "nan", "0.1,0.2,0.3", "0,15", "x"] {
        run(&format!("simulate purses --error {error}")).failed(2, "like 0.1 or 10%");
    }
    run("simulate purses --games 0").failed(2, "--games");
}

#[test]
fn variants_that_leave_no_room_for_their_rows_are_marked() {
    let sweep =
        "sweep stones --piles 2,2,2 --must 20 --extra 20 --capture immediate --stones 20..45";
    let rows = run(&format!("{sweep} --memory 8M --json")).lines();
    let statuses = rows.iter().map(|row| row["status"].as_str().unwrap()).dedup().collect_vec();
    assert_eq!((rows.len(), statuses), (26, vec!["solved", "too_large"]));
}
