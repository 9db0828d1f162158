//! Reports and sweeps as library calls.

use stonepurse::app::*;
use stonepurse::stones::StoneReport;
use stonepurse::{Stones, Value, Variant};

use crate::support::control;

#[test]
fn the_standard_game_has_the_known_and_the_published_outcomes() {
    let summary = Summary::new(&Stones::from_flags("").unwrap(), &control()).unwrap();
    assert_eq!(summary.census.outcomes, Outcomes { win: 29_454_268, draw: 0, loss: 17_433_232 });
    let published: StoneReport =
        serde_json::from_str(include_str!("../../results/stones-standard.jsonl")).unwrap();
    assert_eq!(summary.census.outcomes, published.census.outcomes);
    assert_eq!(summary.openings, published.openings);
    assert_eq!(summary.line_length, published.line_length);
}

#[test]
fn a_probe_at_once_neither_solves_a_large_tier_nor_finds_a_long_distance() {
    let options = [("piles", "12,16,20"), ("stones", "14"), ("must", "2"), ("extra", "2")];
    let game = Registry::standard().kind("stones").unwrap().game(&options).unwrap();
    let solution = game.solve(Scope::Whole, &control()).unwrap();

    let large_and_long = "9:0,0:0,0:0/5:13/r";
    assert_eq!(solution.value_at_once(large_and_long).unwrap(), None);
    let record = solution.probe(large_and_long, &control()).unwrap();
    assert_eq!(solution.value_at_once(large_and_long).unwrap(), Some(record.value));
    assert!(solution.probe_at_once(large_and_long).unwrap().is_none());

    let small_and_short = "11:0,0:1,0:0/1:0/r";
    let at_once = solution.probe_at_once(small_and_short).unwrap().unwrap();
    let record = solution.probe(small_and_short, &control()).unwrap();
    assert_eq!((at_once.value, at_once.plies), (record.value, record.plies));
}

#[test]
fn a_sweep_gives_typed_rows() {
    let registry = Registry::standard();
    let options = [("purses", "2,16"), ("coins", "10"), ("coins", "1000")];
    let rows = Sweep::new(registry.kind("purses").unwrap(), &options)
        .unwrap()
        .run(&control().memory(64 << 20))
        .unwrap();
    let statuses: Vec<_> = rows.iter().map(|row| row.status).collect();
    assert_eq!(statuses, [Status::Solved, Status::Solved, Status::TooLarge, Status::TooLarge]);
    assert_eq!((rows[0].value, rows[3].value), (Some(Value::points(1)), None));
}

/// That feature would change the order of every map in a program that depends on this crate.
#[test]
fn serde_json_does_not_preserve_order() {
    assert_eq!(serde_json::json!({ "b": 0, "a": 0 }).to_string(), r#"{"a":0,"b":0}"#);
}
