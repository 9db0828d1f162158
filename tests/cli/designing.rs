//! A designer's tools: comparisons, sorted sweeps, sweeps of the rate of errors, and a report's page.

use std::fs;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::{example, run, run_in, run_program};

fn column(rows: &[Json], key: &str) -> Vec<f64> {
    rows.iter().map(|row| row[key].as_f64().unwrap()).collect()
}

fn flags(row: &Json) -> String {
    let flag = |(key, value): (&String, &Json)| {
        format!("--{} {}", key.replace('_', "-"), value.to_string().replace(['[', ']', '"'], ""))
    };
    row["rules"].as_object().unwrap().iter().map(flag).join(" ")
}

#[test]
fn a_comparison_changes_each_option_alone_and_agrees_with_simulate() {
    let games = "--games 50 --seed 4 --json";
    let rows = run(&format!("compare stones --piles 2,3,3 --extra 0 {games}")).lines();
    let change = |row: &Json| {
        let rules = row["rules"].as_object().unwrap();
        let differing = rules.iter().filter(|&(key, value)| rows[0]["rules"][key] != *value);
        let (key, value) = differing.exactly_one().ok().unwrap();
        assert_eq!(row["changed"], **key);
        format!("{key}={}", value.to_string().replace('"', ""))
    };
    assert_eq!(
        rows[1..].iter().map(change).join(" "),
        "piles=[3,3,3] piles=[2,2,3] piles=[2,4,3] stones=7 stones=9 must=2 must=4 extra=1 \
         short_hand=spread capture=immediate endless=draw last_lay=nothing margin=outcome"
    );
    let marked = rows.iter().filter(|row| row["only_who_wins"] == true);
    assert_eq!(marked.map(|row| &row["changed"]).collect_vec(), ["endless", "margin"]);
    assert!(run("compare stones --piles 2,3 --games 1").out.contains("does not resist"));
    assert!(!run("compare purses --coins 4 --games 1").out.contains('*'));
    for row in &rows {
        let alone = run(&format!("simulate stones {} {games}", flags(row))).record();
        alone.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(row[key], *value));
    }
}

#[test]
fn a_comparison_refuses_a_variant_that_is_too_large_and_marks_such_a_neighbour() {
    run("compare purses --purses 16 --coins 500").failed(2, "memory");
    let rows = run("compare purses --purses 16 --coins 2 --games 5 --json").lines();
    let marked = rows.iter().filter(|row| row["status"] == "too_large");
    assert_eq!(marked.map(|row| &row["rules"]["purses"]).collect_vec(), [17]);
}

#[test]
fn rows_are_sorted_by_any_column_and_ties_by_the_next() {
    let sorted = |keys: &str| {
        run(&format!("sweep stones --piles 2..4,9..10 --games 60 --sort={keys} --json")).lines()
    };
    assert!(column(&sorted("mean_plies"), "mean_plies").is_sorted());
    assert!(column(&sorted("-Mean-Risk"), "mean_risk").iter().rev().is_sorted());
    assert!(column(&sorted("imbalance"), "edge").iter().map(|edge| edge.abs()).is_sorted());
    let by_two = sorted("-stones,value");
    let rules = by_two.iter().map(|row| row["rules"].clone()).collect_vec();
    let pairs = column(&rules, "stones").into_iter().zip(column(&by_two, "value"));
    assert!(pairs.map(|(stones, value)| (-stones, value)).is_sorted());
    assert_eq!(sorted("-piles")[0]["rules"]["piles"], json!([4, 10]));

    for keys in ["outcome", "-value"] {
        let sweep = format!("sweep purses --purses 17,2 --coins 8..12 --sort {keys} --json");
        let values = run(&sweep).lines().iter().map(|row| row["value"].to_string()).join(" ");
        let known = if keys == "outcome" { "0 0 1" } else { "1 0 0" };
        assert_eq!(values, format!("{known} null null null"));
    }
    run("sweep purses --sort valeu").failed(2, "did you mean value");
    run("sweep purses --sort mean_plies").failed(2, "add --games");
}

#[test]
fn the_rate_of_errors_is_swept_by_a_range_or_by_repeating_the_flag() {
    let sweep = "sweep purses --coins 4,6 --games 40 --json";
    let rows = run(&format!("{sweep} --error 0..0.3:0.1 --error 30% --error 0,0.5")).lines();
    assert_eq!(column(&rows, "green_errs"), [0.0, 0.1, 0.2, 0.3, 0.5].repeat(2));
    let alone = run("simulate purses --coins 6 --games 40 --error 0.2 --json").record();
    assert_eq!([&rows[7]["edge"], &rows[7]["mean_plies"]], [&alone["edge"], &alone["mean_plies"]]);

    let by_rate = run(&format!("{sweep} --error 0.1 --error 0.2 --sort=-error")).lines();
    assert_eq!(column(&by_rate, "red_errs"), [0.2, 0.2, 0.1, 0.1]);

    let pair = run(&format!("{sweep} --error 0.1,0.3"));
    assert!(pair.lines().len() == 2 && pair.err.contains("--error 0.1 --error 0.3"));
    for wrong in ["0.1,0.2,0.3", "0..0.3", "0.3..0:0.1", "0..1:0"] {
        run(&format!("{sweep} --error {wrong}")).failed(2, "repeat --error");
    }
}

#[test]
fn the_text_and_every_kind_of_plot_have_the_simulation() {
    let folder = tempfile::tempdir().unwrap();
    for command in [
        "compare purses --coins 4",
        "sweep purses --coins 2..6",
        "sweep purses --coins 2..6 --purses 2,3,17",
        "sweep purses --coins 2..6 --purses 2,3 --sort=-draw",
        "sweep purses --coins 2,4 --error 0..0.2:0.1",
        "sweep purses --purses 17,2 --coins 2..8 --error 0..0.2:0.1",
    ] {
        let ran = run_in(&folder, &format!("{command} --games 20 --plot rows.svg"), "");
        let plot = fs::read_to_string(folder.path().join("rows.svg")).unwrap();
        assert!(ran.out.contains("edge  mean_value  mean_plies  mean_choices  mean_risk"));
        assert!(plot.contains("plies in a game") && plot.contains("games drawn"), "{command}");
    }
}

#[test]
fn a_page_has_the_whole_report_and_needs_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let page = || fs::read_to_string(folder.path().join("page.html")).unwrap();
    for (game, rule) in [
        ("stones --piles 2,3,4", "here 2, 3 and 4"),
        ("purses --coins 4 --tie green", "on a tie Green does"),
        ("kalah --pits 3 --seeds 2", "a store and 3 pits"),
    ] {
        let report = run_in(&folder, &format!("report {game} -o page.html"), "").out;
        assert_eq!(report, run(&format!("report {game}")).out);
        let page = page();
        let start = run(&format!("probe {game} --json")).record();
        let opening = |step: &Json| format!("<td><code>{}</code>", step["move"].as_str().unwrap());
        let openings = start["moves"].as_array().unwrap().iter().map(opening);
        let parts = [rule, report.lines().next().unwrap(), "<svg", "src=\"data:image/svg"];
        for part in parts.map(String::from).into_iter().chain(openings) {
            assert!(page.contains(&part), "{game}: {part}");
        }
        assert!(page.matches("src=").count() == 1 && !page.contains("href="));
    }
    run_in(&folder, "report stones --piles 9,9,9,9,9,9 -o page.txt", "").failed(2, "end in .html");

    let own = |line| run_program(&example("connect4"), &folder, line, "");
    own("report connect4 --width 3 --height 3 -o page.html").failed(0, "");
    assert!(page().contains("1 2 3\n</pre>") && page().contains("drops a disc"));
    run_program(&example("house_rule"), ".", "compare truce --piles 2,3 --games 5", "")
        .failed(0, "");
    let rows = own("compare connect4 --width 3 --height 3 --games 5 --json").lines();
    assert_eq!(rows.last().unwrap()["rules"], json!({"width": 3, "height": 3, "mirror": "no"}));
}
