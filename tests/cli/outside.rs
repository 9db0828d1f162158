//! The whole command line, with games from outside the crate.

use std::fs;

use serde_json::json;

use crate::{example, run_program};

#[test]
fn quixo_gets_every_command() {
    let folder = tempfile::tempdir().unwrap();
    let quixo = example("quixo");
    let run = |arguments: &str| run_program(&quixo, &folder, arguments, "");

    let solved = run("solve quixo --size 3 --save q.spt --json").record();
    assert_eq!(
        json!([solved["value"], solved["positions"], solved["rules"]]),
        json!([1, 19_683, {"size": 3}])
    );
    let report = run("report quixo --json --plot q.svg").record();
    assert_eq!(report["outcomes"], json!({"win": 12_748, "draw": 0, "loss": 6_935}));
    assert_eq!(run("verify q.spt --json").record()["values_checked"], 19_683);
    assert_eq!(run("info q.spt --json").record()["game"], "quixo");

    let probed = run("probe quixo r.g,...,gg./r --json").record();
    assert_eq!(run("probe --table q.spt r.g,...,gg./r --json").record(), probed);
    let searched = run("search quixo r.g,...,gg./r --json --hash 1M").record();
    assert_eq!(searched["value"], probed["value"]);
    assert!(probed["best"].as_array().unwrap().contains(&searched["best"][0]));

    for file in ["q.csv", "q.jsonl", "q.parquet"] {
        assert_eq!(
            run(&format!("export --table q.spt --outcome loss --json -o {file}")).record()["rows"],
            6_935
        );
    }
    assert!(
        fs::read_to_string(folder.path().join("q.csv"))
            .unwrap()
            .contains("\n\"ggg,...,.../r\",-1,loss,,0\n")
    );

    let rows = run("sweep quixo --size 3..4 --memory 16M --json").lines();
    assert_eq!(json!([rows[0]["value"], rows[1]["status"]]), json!([1, "too_large"]));
    let played = run_program(&quixo, &folder, "play quixo", "b2-b1\nhint\nA1-C1\n");
    for text in ["is not a legal move; choose one of a1-c1", "Try ", "Green plays"] {
        assert!(played.out.contains(text), "{text}: {}", played.out);
    }
    run("probe quixo r.g,...,gx./r").failed(2, "not a position");
    run("solve quixo --size 300").failed(2, "--size cannot be");
    run("solve quixo --size 5").failed(2, "3 or 4");
    assert_eq!(run("solve stones --piles 2,3,4 --json").record()["value"], 3.5);
    crate::run_in(&folder, "info q.spt", "").failed(1, "the program that saved it");
}

#[test]
fn two_games_can_each_have_a_flag_of_one_name() {
    let heap = example("heap");
    let run = |arguments: &str| run_program(&heap, ".", arguments, "");
    assert_eq!(run("solve heap --seeds 200 --json").record()["rules"]["seeds"], 200);
    assert_eq!(run("solve --seeds 2 kalah --pits 3 --json").record()["value"], 4);
    run("solve kalah --seeds 200").failed(2, "from 1 to 21");
    run("solve heap --pits 3").failed(2, "heap has no option");
    run("solve heap --fault inverse").failed(2, "the space is wrong");

    let help = |command: &str| {
        run(&format!("{command} --help")).out.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert!(
        help("solve heap").contains("Seeds in the heap")
            && !help("solve heap").contains("each pit")
    );
    assert!(help("solve").contains("Seeds in each pit [default: 3]. In heap: Seeds in the heap"));
}
