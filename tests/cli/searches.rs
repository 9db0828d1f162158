//! `search` with a checkpoint, and with a table that outgrows its cache.

use std::fs;

use crate::run_in;

const SEARCH: &str = "search kalah --pits 5 --no-table --json --checkpoint proofs";

#[test]
fn a_checkpoint_serves_later_positions() {
    let folder = tempfile::tempdir().unwrap();
    let search = |more: &str| run_in(&folder, &format!("{SEARCH} --seeds 4 {more}"), "").record();
    let whole = search("");
    let nodes = |record: &serde_json::Value| record["nodes"].as_u64().unwrap();
    for later in ["", "--hash 1M", whole["best"][0].as_str().unwrap()] {
        let record = search(later);
        assert_eq!(record["value"].as_i64().map(i64::abs), Some(12), "{later}");
        assert!(10 * nodes(&record) < nodes(&whole), "{later}: {record}");
    }
}

#[test]
fn a_checkpoint_that_is_damaged_or_of_other_rules_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proofs");
    let search = "search kalah --pits 3 --checkpoint proofs";
    run_in(&folder, search, "").failed(0, "");
    let whole = fs::read(&path).unwrap();
    run_in(&folder, &format!("{search} --empty-capture no"), "").failed(2, "--empty-capture yes");
    run_in(&folder, "search purses --checkpoint proofs", "").failed(2, "a checkpoint of kalah");
    assert!(fs::read(&path).unwrap() == whole);

    let flipped = (0..whole.len()).step_by(whole.len() / 20).map(|at| {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x10;
        bytes
    });
    let cut = [0, 30, whole.len() - 1].map(|len| whole[..len].to_vec());
    for damaged in flipped.chain(cut).chain([[&whole[..], b"x"].concat()]) {
        fs::write(&path, &damaged).unwrap();
        run_in(&folder, search, "").failed(1, "name another file");
        assert!(fs::read(&path).unwrap() == damaged);
    }
}

#[test]
fn a_table_that_outgrows_its_cache_gives_the_same_values() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "solve kalah --pits 4 --seeds 4 --up-to 22 --save t.spt", "").failed(0, "");
    let search = "search kalah --pits 4 --seeds 4 --table t.spt --moves --json";
    let [ample, tight] = ["1G", "4M"].map(|memory| {
        let record = run_in(&folder, &format!("{search} --memory {memory}"), "").record();
        let moves = record["moves"].as_array().unwrap().iter();
        moves.map(|step| step["value"].as_i64().unwrap()).collect::<Vec<_>>()
    });
    assert!(ample == tight && ample.len() == 4);
}

#[test]
fn a_run_with_a_small_hash_keeps_what_the_checkpoint_has() {
    let folder = tempfile::tempdir().unwrap();
    let size_after = |more: &str| {
        run_in(&folder, &format!("{SEARCH} --seeds 3 {more}"), "").record();
        fs::metadata(folder.path().join("proofs")).unwrap().len()
    };
    let whole = size_after("");
    assert!(whole > 100_000 && size_after("--hash 1K --time 0") >= whole);
}

#[test]
fn a_line_that_the_checkpoint_does_not_suit_leaves_the_others_answered() {
    let folder = tempfile::tempdir().unwrap();
    let lines = "3,3,3/0/3,3,3/0/r\n3,3/0/3,3/0/r\n3,3,3/0/3,3,3/0/g\n";
    let search = "search kalah --positions - --keep-open --json --checkpoint proofs";
    let run = run_in(&folder, search, lines);
    let answers: Vec<_> = run.out.lines().map(|line| line.contains(r#""value":2"#)).collect();
    assert_eq!(answers, [true, false, true]);
    run.failed(2, "line 2");
}

#[test]
fn a_probe_by_search_has_the_line_of_a_solve() {
    let probe = "probe kalah --pits 4 --seeds 2 --line --json";
    let mut searched = run_in(".", &format!("{probe} --memory 300K --time 1h"), "").record();
    assert_eq!(searched.as_object_mut().unwrap().remove("searched"), Some(true.into()));
    assert_eq!(searched, run_in(".", probe, "").record());
}
