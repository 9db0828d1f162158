//! The examples that are solved from their rules alone.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::{example, run_program};

#[test]
fn connect_four_has_the_values_and_the_plies_of_a_plain_solver() {
    let rows = include_str!("../data/connect4.jsonl").lines();
    let rows = rows.map(|row| serde_json::from_str::<Json>(row).unwrap()).collect_vec();
    let folder = tempfile::tempdir().unwrap();
    let connect4 = example("connect4");
    let solve =
        format!("solve connect4 {} --save t.spt --json", rows[0]["rules"].as_str().unwrap());
    let mut answers = vec![run_program(&connect4, &folder, &solve, "").record()];
    assert_eq!(answers[0]["positions"], rows[0]["positions"]);

    let list = rows[1..].iter().map(|row| row["position"].as_str().unwrap()).join("\n");
    let probe = "probe --table t.spt --positions - --line --json";
    answers.extend(run_program(&connect4, &folder, probe, list).lines());
    for (answer, row) in answers.iter().zip_eq(&rows) {
        let plies = &row["plies_to_end"];
        assert_eq!([&answer["value"], &answer["plies_to_end"]], [&row["value"], plies], "{row}");
        if plies.as_u64() > Some(0) {
            assert_eq!(&answer["moves"][0]["plies_to_end"], plies, "{row}");
            assert_eq!(answer["line"].as_array().unwrap().len(), *plies, "{row}");
        }
    }
}

/// John Tromp has published the positions after each ply.
#[test]
fn connect_four_has_the_published_counts() {
    let connect4 = example("connect4");
    let report = "report connect4 --width 4 --height 4 --mirror no --by-ply --json";
    let report = run_program(&connect4, ".", report, "").record();
    let total = |counts: &Json| -> u64 {
        ["win", "draw", "loss"].iter().map(|outcome| counts[outcome].as_u64().unwrap()).sum()
    };
    let by_ply = report["by_ply"].as_array().unwrap().iter().map(total).collect_vec();
    assert_eq!([by_ply.iter().sum(), total(&report["outcomes"])], [161_029; 2]);
    assert_eq!((&by_ply[..3], by_ply.len()), (&[1, 4, 16][..], 17));

    let longest = &report["longest"];
    let position = longest["position"].as_str().unwrap();
    let probe = format!("probe connect4 --width 4 --height 4 {position} --json");
    let probed = run_program(&connect4, ".", &probe, "").record();
    assert!(probed["plies_to_end"] == longest["plies_to_end"] && probed["value"] != 0);
}

#[test]
fn a_position_that_play_cannot_reach_is_solved_on_the_side() {
    let folder = tempfile::tempdir().unwrap();
    let subtraction = example("subtraction");
    let run = |arguments: &str| run_program(&subtraction, &folder, arguments, "");
    assert_eq!(run("solve subtraction --save t.spt --json").record()["positions"], 22);
    for source in ["subtraction", "--table t.spt"] {
        let answers = run(&format!("probe {source} 21/r 40/g 43/r --json")).lines();
        let found = answers.iter().map(|answer| json!([answer["value"], answer["plies_to_end"]]));
        assert_eq!(found.collect_vec(), [json!([1, 11]), json!([-1, 20]), json!([1, 21])]);
    }
    run("export --table t.spt -o rows.csv --json").record();
    let rows = fs::read_to_string(folder.path().join("rows.csv")).unwrap();
    assert!(rows.starts_with("position,value,outcome,best,plies_to_end\n"), "{rows}");
    assert!(
        rows.contains("\n\"0/r\",-1,loss,,0\n") && rows.contains("\n\"6/r\",1,win,2,3\n"),
        "{rows}"
    );
}

#[test]
fn a_program_speaks_only_of_its_own_games_and_of_what_would_work() {
    let dobutsu = example("dobutsu");
    let run = |arguments: &str| run_program(&dobutsu, ".", arguments, "");
    let help = run("--help").out;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = commands.map_while(|line| line.strip_prefix("  "));
    let commands =
        commands.filter_map(|line| line.split(' ').next().filter(|name| !name.is_empty()));
    let helps = commands.map(|command| run(&format!("help {command}")).out).collect_vec();
    assert!(helps.len() >= 14 && help.contains("dobutsu solve dobutsu"), "{help}");
    for help in helps.iter().chain([&help]) {
        for word in ["stone", "purse", "kalah", "coin", "seeds in", "pile", "browser"] {
            assert!(!help.to_lowercase().contains(word), "{word}: {help}");
        }
    }
    for command in ["solve", "probe --time 0"] {
        let refused = run(&format!("{command} dobutsu --memory 20M"));
        refused.failed(2, "listing what play reaches stopped at");
        assert!(!["variant", "--up-to", "--spill"].iter().any(|cure| refused.err.contains(cure)));
    }
}

#[test]
fn dobutsu_has_its_rules() {
    let dobutsu = example("dobutsu");
    let search = |position: &str| {
        let search = format!("search dobutsu {position} --moves --no-table --time 0 --json");
        run_program(&dobutsu, ".", &search, "").record()
    };
    let start = search("");
    let moves =
        start["moves"].as_array().unwrap().iter().map(|step| step["move"].as_str().unwrap());
    assert_eq!(moves.sorted().collect_vec(), ["b1a2", "b1c2", "b2b3", "c1c2"]);
    // Red can take the lion; and Green's lion has safely reached Red's home.
    assert_eq!(search("gle,.C.,...,ELG/C/r")["value"], 1);
    assert_eq!(search("g.e,..L,...,l.G/CCE/r")["value"], -1);
}

#[test]
fn the_house_rule_forbids_taking_a_pile_in_the_first_two_plies() {
    let house_rule = example("house_rule");
    let openings = |position: &str| {
        let probe = format!("probe truce --piles 3,4,5 {position} --json");
        let record = run_program(&house_rule, ".", &probe, "").record();
        let moves = record["moves"].as_array().unwrap().iter();
        (record["value"].clone(), moves.map(|step| step["move"].clone()).collect_vec())
    };
    let plain = crate::run("probe stones --piles 3,4,5 --json").record();
    let (value, unbound) = openings("0:0,0:0,0:0/12:12/r");
    assert_eq!(value, plain["value"]);
    assert!(unbound.contains(&json!("3+0+1")) && !openings("").1.contains(&json!("3+0+1")));
}

/// The records of all positions that follow `root`, in the order of their text.
fn whole_table(program: &Path, game: &str, root: &str) -> Vec<Json> {
    let mut records = BTreeMap::new();
    let mut new = vec![root.to_owned()];
    while !new.is_empty() {
        let probe = format!("probe {game} --positions - --json");
        let found = run_program(program, ".", &probe, new.join("\n")).lines();
        let moves = found.iter().flat_map(|record| record["moves"].as_array().unwrap());
        let next = moves.map(|step| step["to"].as_str().unwrap().to_owned()).unique().collect_vec();
        records.extend(new.into_iter().zip_eq(found));
        new = next.into_iter().filter(|next| !records.contains_key(next)).collect();
    }
    records.into_values().collect()
}

#[test]
fn search_agrees_with_the_solve_on_a_whole_small_table_of_each_example() {
    for (name, game, root) in [
        ("connect4", "connect4 --width 5 --height 4", "g....,r.r..,grgg.,rgrr."),
        ("dobutsu", "dobutsu", ".l.,...,...,.L./-/r"),
        ("house_rule", "truce --piles 2,3 --stones 5", "0:0,0:0/5:5/r!!"),
        ("quixo", "quixo", "rgg,g.r,grr/r"),
        ("subtraction", "subtraction", "21/r"),
    ] {
        let program = &example(name);
        let solved = whole_table(program, game, root);
        assert!(solved.iter().map(|record| record["value"].to_string()).unique().count() > 1);
        let list = solved.iter().map(|record| record["position"].as_str().unwrap()).join("\n");
        for threads in [1, 3] {
            let search =
                format!("search {game} --positions - --threads {threads} --no-table --json");
            let searched = run_program(program, ".", &search, list.clone()).lines();
            for (found, right) in searched.iter().zip_eq(&solved) {
                let best = right["best"].as_array().unwrap();
                let keeps = best.is_empty() || best.contains(&found["best"][0]);
                assert!(found["value"] == right["value"] && keeps, "{found}\n{right}");
            }
        }
    }
}

#[test]
fn the_shortcuts_of_connect_four_are_right_and_are_taken() {
    let connect4 = example("connect4");
    let checked = run_program(&connect4, ".", "check connect4 --width 4 --height 4 --json", "");
    assert!(checked.record()["whole"] == true && !checked.err.contains("warning"));
    let search = "search connect4 --positions - --threads 1 --json";
    let found = run_program(&connect4, ".", search, "1 3 1 1 1 6 5 1 4 6").record();
    assert!(found["value"] == 1 && found["nodes"].as_u64() < Some(1_000_000), "{found}");
}

#[test]
fn probe_searches_where_the_solve_does_not_fit() {
    let connect4 = example("connect4");
    let probe = |flags: &str| {
        let probe = format!("probe connect4 --width 6 --height 4 --json --positions - {flags}");
        run_program(&connect4, ".", &probe, "3 3 4 4 2")
    };
    let searched = probe("--memory 2M --time 1h");
    assert!(searched.err.contains("so it is searched"), "{}", searched.err);
    let mut record = searched.record();
    assert_eq!(record.as_object_mut().unwrap().remove("searched"), Some(true.into()));
    assert!(record == probe("").record() && record["plies_to_end"] == 2, "{record}");
    probe("--memory 2M --time 0").failed(2, "too large");

    let hopeless = "probe connect4 --memory 1M --time 1ms";
    run_program(&connect4, ".", hopeless, "").failed(2, "so allow it a longer --time");

    // Red wins at once, but the other moves lead to long searches.
    let probe = "probe quixo --size 4 rrr.,g...,g...,g.../r --memory 5M --time 0.2 --json";
    let record = run_program(&example("quixo"), ".", probe, "").record();
    assert!(record["value"] == 1 && record["stopped"].is_string() && record["searched"] == true);
}
