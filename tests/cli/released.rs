//! Files that earlier releases have written. `tests/library` has the tables of the built-in games.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::{example, run, run_in, run_program};

fn folder_with(name: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("tests/data/{name}"), folder.path().join(name)).unwrap();
    folder
}

#[test]
fn the_tables_of_outside_games_answer() {
    for (game, version, position, value, plies, positions) in [
        ("quixo", 1, "rr.,...,gg./r", 1, None, 19_683),
        ("quixo", 2, "rr.,...,gg./r", 1, Some(1), 19_683),
        ("subtraction", 2, "8/g", -1, Some(4), 22),
    ] {
        let program = example(game);
        let run = |command: &str| {
            let arguments = format!("{command} tests/data/{game}-v{version}.spt --json");
            run_program(&program, ".", &arguments, "").record()
        };
        let answer = run(&format!("probe {position} --table"));
        assert_eq!(json!([answer["value"], answer["plies_to_end"]]), json!([value, plies]));
        assert_eq!(run("verify")["values_checked"], positions);
    }
}

#[test]
fn the_search_checkpoint_of_a_built_in_game_spares_the_search() {
    const SEARCH: &str = "search kalah --pits 3 --seeds 3 --no-table --threads 1 --json";
    let folder = folder_with("kalah-v1.proofs");
    let resumed = run_in(&folder, &format!("{SEARCH} --checkpoint kalah-v1.proofs"), "").record();
    let afresh = run(SEARCH).record();
    assert_eq!(resumed["value"], afresh["value"]);
    assert!(resumed["nodes"].as_u64().unwrap() < afresh["nodes"].as_u64().unwrap() / 10);
}

#[test]
fn the_search_checkpoint_of_an_outside_game_is_read_and_kept_whole() {
    for (game, version, position) in [("quixo", 1, "r.g,...,gg./r"), ("subtraction", 2, "21/r")] {
        let name = format!("{game}-v{version}.proofs");
        let folder = folder_with(&name);
        let search = format!("search {game} {position} --checkpoint {name} --json");
        assert_eq!(run_program(&example(game), &folder, &search, "").record()["exact"], true);
        let kept = fs::read(folder.path().join(format!("{name}.old1"))).unwrap();
        assert!(kept == fs::read(format!("tests/data/{name}")).unwrap());
    }
}

#[test]
fn the_record_of_a_game_is_read() {
    let judged = run("annotate stones --piles 2,3,4 tests/data/stones-record.txt --json").lines();
    assert_eq!(json!([judged.len(), judged[0]["move"]]), json!([2, "1+2+0"]));
}
