//! `annotate`, `play --record` and `puzzles`.

use std::fs;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::{run, run_in};

#[test]
fn each_move_is_judged_as_probe_has_it() {
    let record = "# a game\r\n1. 1+2+0 0+1+2\n2.1+1+1  # hasty\n2... 0+2+2\t1+0+2 2+0+2";
    let lines = run_in(".", "annotate stones - --json", record).lines();
    assert_eq!(
        lines.iter().map(|line| line["move"].as_str().unwrap()).join(" "),
        "1+2+0 0+1+2 1+1+1 0+2+2 1+0+2 2+0+2"
    );
    let positions = lines.iter().map(|line| line["position"].as_str().unwrap()).join(" ");
    let probes = run(&format!("probe stones --json {positions}")).lines();
    for (ply, (line, probed)) in (1..).zip(lines.iter().zip(probes)) {
        let made = probed["moves"]
            .as_array()
            .unwrap()
            .iter()
            .find(|made| made["move"] == line["move"])
            .unwrap();
        let loss = probed["value"].as_f64().unwrap() - made["value"].as_f64().unwrap();
        let verdict = match (loss > 0.0, made["outcome"] == probed["outcome"]) {
            (false, _) => "best",
            (true, true) => "inaccuracy",
            (true, false) => "blunder",
        };
        assert_eq!(
            json!([
                line["ply"],
                line["side"],
                line["value"],
                line["loss"].as_f64(),
                line["best"],
                line["verdict"]
            ]),
            json!([ply, probed["to_move"], probed["value"], loss, probed["best"], verdict])
        );
    }
    assert_eq!(lines.iter().map(|line| &line["verdict"]).unique().count(), 3);

    let text = run_in(".", "annotate stones -", record).out;
    assert!(
        text.contains("blunder: it leaves") && text.contains("pile 3") && text.contains("Red made"),
        "{text}"
    );
}

#[test]
fn a_wrong_record_is_refused_with_its_line_and_the_rule() {
    for (record, cause) in [
        (
            "1+2+0\n\n0+1+2 0+0+3",
            "line 3: ply 3, \"0+0+3\" in 1:0,2:1,0:2/12:12/r: the stones must go into at least two",
        ),
        ("0+3+0", "line 1: ply 1, \"0+3+0\" in 0:0,0:0,0:0/15:15/r: the stones must go"),
        ("1+2+0\nhello", "line 2: ply 2: \"hello\" is not a move"),
        ("#\n9:0,0:0,0:0/1:1/r 1+0+0", "line 2: \"9:0,0:0,0:0/1:1/r\": pile 1 holds 9"),
        (
            "0:0,0:0,0:0/1:0/r 1+0+0\npass",
            "line 2: ply 2, \"pass\" in 1:0,0:0,0:0/0:0/g: the game is over",
        ),
        ("1. # nothing", "no move"),
    ] {
        let ran = run_in(".", "annotate stones --piles 4,5,6 -", record);
        ran.failed(2, cause);
        assert_eq!(ran.out, "");
    }
    run("annotate game.txt").failed(2, "name the game");
    run("annotate stones missing.txt").failed(2, "missing.txt");
    run_in(".", "annotate purses --coins 2 -", format!("0/2,0,0/0/r\n{}", "c1r c2l\n"))
        .failed(2, "purse 2 is empty");
}

#[test]
fn a_game_that_is_played_can_be_annotated() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "solve stones --piles 3,4 --save t.spt", "");
    let play = "play --table t.spt 0:0,0:0/5:7/r --record game.txt --json";
    let played = run_in(&folder, play, "1+2\nundo\n2+2\n1+0\n").lines();
    let undone = played.iter().position(|line| line.get("undone_to").is_some()).unwrap();
    let (end, plies) = played[undone + 1..].split_last().unwrap();
    assert!(end["over"] == true && plies.iter().any(|ply| ply["forced"] == true), "{played:?}");

    let moves =
        |lines: &[Json]| lines.iter().map(|line| json!([line["side"], line["move"]])).collect_vec();
    for source in ["--table t.spt", "stones --piles 3,4"] {
        let annotated = run_in(&folder, &format!("annotate {source} game.txt --json -q"), "");
        assert_eq!((moves(&annotated.lines()), &*annotated.err), (moves(plies), ""));
    }
    let other = run_in(&folder, "annotate stones --piles 3,4 --last-lay nothing game.txt", "");
    assert!(other.err.contains("is a game of \"stones --piles 3,4\""), "{}", other.err);

    run_in(&folder, "play --table t.spt --record t.spt", "").failed(2, "would replace the table");
}

#[test]
fn a_win_that_is_thrown_away_by_repetition_is_a_blunder() {
    let variant = "stones --piles 2,3,4";
    let from = "0:0,1:0,2:1/0:2/g";
    let played =
        run_in(".", &format!("play {variant} {from} --side both"), "2+0+0\nmoves\n2+0+0\n");
    for text in [
        "2+0+0 ends the game by repetition: the game is a draw (Red 6, Green 6).",
        "  2+0+0 ",
        "ply 3, Green in 0:0,1:0,2:1/0:2/g: 2+0+0 took your value from +3.5 to 0",
    ] {
        assert!(played.out.contains(text), "{text}: {}", played.out);
    }
    let annotate =
        |moves| run_in(".", &format!("annotate {variant} - --json"), format!("{from} {moves}"));
    for moves in ["2+0+0 pass 2+0+0 pass", "2+0+0 pass 2+0+0", "2+0+0 2+0+0"] {
        let lines = annotate(moves).lines();
        assert_eq!(
            json!([lines[0]["loss"], lines[2]["loss"], lines[2]["verdict"]]),
            json!([0, 3.5, "blunder"])
        );
        assert!(!lines[2]["best"].as_array().unwrap().contains(&json!("2+0+0")));
    }
    annotate("2+0+0 pass 2+0+0 pass\n2+0+0")
        .failed(2, "the game is over, since a position has come");
    assert_eq!(annotate("2+0+0 2+0+0\n\n1+1+1").lines().last().unwrap()["game"], 2);
}

#[test]
fn each_game_of_a_file_is_judged_on_its_own() {
    let annotate = |text: String| run_in(".", "annotate purses --coins 2 - --json", text).lines();
    let (first, second) = ("p1 p2 pass pass", "p3 p1");
    let mut right = annotate(first.into());
    right.extend(annotate(second.into()).into_iter().update(|line| line["game"] = 2.into()));
    let variant = "# variant: purses --purses 3 --coins 2";
    for text in [
        format!("{variant}\n{first}\n{variant}\n{second}"),
        format!("{first}\r\n\r\n{second}"),
        format!("{first} 0/0,0,0/0/- {second}"),
        format!("1. p1 p2 2. pass pass\n1. {second}"),
        format!("# Game 1\n{first}\nGAME 2: the rematch\n{second}"),
        "start 1. Red p1 ▼1 2. Green p2●1 pass,pass\n\np3, p1".into(),
    ] {
        assert_eq!(annotate(text.clone()), right, "{text}");
    }
    assert_eq!(annotate("1. p3\n\n1. p1".into()), annotate(second.into()));
    let unfinished = annotate(format!("# Game 1\np1\n# Game 2\n{second}"));
    assert_eq!(unfinished.iter().map(|line| &line["game"]).collect_vec(), [1, 2, 2]);
    run_in(".", "annotate purses --coins 2 -", "Green p1").failed(2, "is Red's and not Green's");
}

#[test]
fn a_record_whose_solve_does_not_fit_is_searched() {
    let annotate =
        |more| run_in(".", &format!("annotate kalah --pits 4 --seeds 3 - {more}"), "2 1 4 3 1");
    let verdicts = |lines: Vec<Json>| {
        lines.iter().map(|line| json!([line["value"], line["loss"], line["verdict"]])).collect_vec()
    };
    let searched = annotate("--memory 2M --time 1m --json").lines();
    assert!(searched.iter().all(|line| line["searched"].is_object()));
    assert_eq!(verdicts(searched), verdicts(annotate("--json").lines()));
    annotate("--memory 2M --time 0").failed(2, "memory");

    let hurried = run_in(".", "annotate kalah --seeds 6 - --time 0.01 --json", "2 5").lines();
    assert_eq!(
        verdicts(hurried),
        [json!([null, null, "unproved"]), json!([null, null, "unproved"])]
    );
}

#[test]
fn a_record_replaces_no_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.txt");
    let play = "play purses --side both --record game.txt";
    run_in(&folder, play, "quit\n").failed(0, "");
    run_in(&folder, play, "p1\np2\n").failed(0, "");
    let game = fs::read_to_string(&path).unwrap();
    assert_eq!(game.lines().count(), 3);
    run_in(&folder, play, "quit\n").failed(2, "name a new one");
    assert_eq!(fs::read_to_string(&path).unwrap(), game);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_variant_without_puzzles_says_so() {
    let none = run("puzzles kalah --pits 3 --seeds 1 --json");
    assert!(
        none.code == 0 && none.out.is_empty() && none.err.contains("0 puzzles"),
        "{}",
        none.err
    );
}

#[test]
fn puzzles_are_position_records_that_the_seed_chooses() {
    let puzzles = |more| {
        run(&format!("puzzles purses --purses 4 --coins 10 --count 12 --json {more}")).lines()
    };
    let found = puzzles("--threads 1");
    assert!(found.len() == 12 && found == puzzles("--threads 3") && found != puzzles("--seed 1"));
    let mut first = found[0].clone();
    assert!(first.as_object_mut().unwrap().remove("difficulty").is_some());
    let probe = format!(
        "probe purses --purses 4 --coins 10 --json {}",
        first["position"].as_str().unwrap()
    );
    assert_eq!(run(&probe).record(), first);
}
