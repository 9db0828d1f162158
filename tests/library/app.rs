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
}

#[test]
fn a_probe_at_once_neither_solves_a_large_tier_nor_finds_a_long_distance() {
    let options = [("piles", "12,16,20"), ("stones", "14"), ("must", "2"), ("extra", "2")];
    let game = Registry::standard().kind("stones").unwrap().game(&options).unwrap();
    // In the least memory, the values of a tier do not stay.
    let [ample, least] = [1 << 30, 32 << 20];
    for (position, memory, is_at_hand, is_short) in [
        ("9:0,0:0,0:0/5:13/r", ample, false, false),
        ("2:9,1:0,1:0/10:4/r", ample, false, true),
        ("11:0,0:1,0:0/1:0/r", ample, true, true),
        ("1:0,0:1,1:0/3:3/r", least, false, true),
    ] {
        let solution = game.solve(Scope::Whole, &control().memory(memory)).unwrap();
        let parsed = &game.parse(position).unwrap();
        assert_eq!(solution.probe_at_once(parsed).unwrap().is_some(), is_at_hand, "{position}");
        let record = solution.probe(position, &control()).unwrap();
        assert!(solution.is_at_hand(parsed) && solution.look_up(parsed).unwrap() == record.value);
        let plies = solution.probe_at_once(parsed).unwrap().map(|record| record.plies);
        assert_eq!(plies, is_short.then_some(record.plies), "{position}");
    }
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

#[test]
fn a_position_serves_only_the_variant_that_has_read_it() {
    let game =
        |piles| Registry::standard().kind("stones").unwrap().game(&[("piles", piles)]).unwrap();
    let solution = game("3,4").solve(Scope::Whole, &control()).unwrap();
    let [own, foreign] = ["3,4", "4,3"].map(|piles| game(piles).parse("0:0,0:0/7:7/r").unwrap());
    assert!(solution.covers(&own) && !solution.covers(&foreign));
    assert!(solution.look_up(&foreign).unwrap_err().to_string().contains("another variant"));
}
