//! `--last-lay` and `--first-move`, in every engine.

use std::collections::BTreeMap;
use std::fs;

use itertools::Itertools;
use serde::Deserialize;
use stonepurse::app::{Registry, Scope};
use stonepurse::*;
use stonepurse_engine::solve::solve_dense;

use crate::support::{Tested, control};

#[derive(Deserialize)]
struct Expected {
    rules: String,
    position: String,
    value: Value,
    moves: BTreeMap<String, Value>,
    /// Some lines have `plies`.
    #[serde(flatten)]
    more: BTreeMap<String, Option<u32>>,
}

/// By variant, those for which `is_wanted` says so of the number of positions.
fn expected<G: Solvable>(is_wanted: fn(u64) -> bool) -> Vec<(G, Vec<Expected>)> {
    let text = fs::read_to_string(format!("tests/data/{}-readings.jsonl", G::NAME)).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str::<Expected>(line).unwrap());
    let by_rules = lines.into_group_map_by(|line| line.rules.clone());
    let variants =
        by_rules.into_iter().map(|(flags, lines)| (G::from_flags(&flags).unwrap(), lines));
    variants.filter(|(game, _)| is_wanted(solve(game, &control()).unwrap().positions())).collect()
}

fn assert_probes<G: Variant>(values: &impl Values<Game = G>, lines: &[Expected]) {
    for Expected { rules, position, value, moves, more } in lines {
        let found = probe(values, &values.game().parse_position(position).unwrap()).unwrap();
        let own =
            found.moves.iter().map(|choice| (choice.step.to_string(), choice.value)).collect();
        assert_eq!((found.value, &own), (*value, moves), "{rules} {position}");
        assert!(more.get("plies").is_none_or(|&plies| plies == found.plies), "{rules} {position}");
    }
}

/// Returns how many lines that was.
fn check_solved<G: Solvable>() -> usize {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.spt");
    let check = |(game, lines): (G, Vec<_>)| {
        assert_probes(&save(&game, None, &path, &control()).unwrap(), &lines);
        assert_probes(&Table::<G>::open(&path).unwrap(), &lines);
        lines.len()
    };
    expected(|_| true).into_iter().map(check).sum()
}

fn check_dense_and_search<G: Solvable>(is_wanted: fn(u64) -> bool) -> usize {
    let check = |(game, lines): (G, Vec<Expected>)| {
        assert_probes(&solve_dense(&game, &control()).unwrap(), &lines);
        let mut searcher = Searcher::with_own_tables(&game).all_moves();
        for Expected { rules, position, value, moves, .. } in &lines {
            let found =
                searcher.search(&game.parse_position(position).unwrap(), &control()).unwrap();
            let own = found.moves.iter();
            let own = own.map(|(step, _, bounds)| (step.to_string(), bounds.value().unwrap()));
            let own = (found.bounds.value(), &own.collect());
            assert_eq!(own, (Some(*value), moves), "{rules} {position}");
        }
        lines.len()
    };
    expected(is_wanted).into_iter().map(check).sum()
}

#[test]
fn kernels_and_tables_have_the_values_of_other_solvers() {
    assert_eq!([check_solved::<Stones>(), check_solved::<Purses>()], [75, 111]);
}

#[test]
fn so_have_the_dense_engine_and_search() {
    let is_small = |positions| positions < 1_000_000;
    assert_eq!(check_dense_and_search::<Stones>(is_small), 50);
    assert_eq!(check_dense_and_search::<Purses>(is_small), 111);
}

#[test]
#[ignore = "takes a minute"]
fn so_have_they_in_the_standard_game() {
    assert_eq!(check_dense_and_search::<Stones>(|positions| positions >= 1_000_000), 25);
}

#[test]
fn a_table_of_either_first_move_serves_the_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.spt");
    for (solved, seen) in [("any", "carry"), ("carry", "any")] {
        let solved = Purses::from_flags(&format!("--coins 14 --first-move {solved}")).unwrap();
        let seen = Purses::from_flags(&format!("--coins 10 --first-move {seen}")).unwrap();
        let right = solve(&seen, &control()).unwrap();
        let solution = save(&solved, None, &path, &control()).unwrap();
        let solution = solution.for_game(&seen, &control()).unwrap();
        let table = Table::<Purses>::open(&path).unwrap().for_game(&seen).unwrap();
        for position in seen.all_positions() {
            let value = right.get(&position).unwrap();
            assert_eq!(solution.get(&position).unwrap(), value, "{position}");
            let is_placing = !seen.can_cycle(&position);
            assert_eq!(table.get(&position).unwrap(), value.filter(|_| !is_placing), "{position}");
        }
    }
}

#[test]
fn the_start_rule_binds_whoever_begins() {
    let registry = Registry::standard();
    let start_rule = |starter| {
        let options = [("coins", "8"), ("first-move", "carry"), ("starter", starter)];
        let game = registry.kind("purses").unwrap().game(&options).unwrap();
        game.solve(Scope::Whole, &control()).unwrap()
    };
    let [weaker, red, green] = ["weaker", "red", "green"].map(start_rule);
    for (left, middle) in (0..=8).tuple_combinations() {
        let position = &format!("0/{left},{},{}/0/-", middle - left, 8 - middle);
        let rule = weaker.start_rule(position).unwrap().unwrap();
        assert_eq!(Some(rule.red_begins), red.value(position).unwrap(), "{position}");
        assert_eq!(Some(-rule.green_begins), green.value(position).unwrap(), "{position}");
    }
}

#[test]
fn another_first_move_is_refused_with_the_rule() {
    let game = Purses::from_flags("--purses 2 --coins 6 --first-move carry").unwrap();
    let position = game.parse_position("0/2,4/0/-").unwrap();
    for step in ["pass", "s1r", "c2r"] {
        let error = game.play(&position, step).unwrap_err().to_string();
        assert!(error.contains("best carries"), "{step}: {error}");
    }
}

#[test]
fn a_header_names_a_reading_only_where_it_is_not_the_default() {
    fn names<G: Solvable>(flags: &str, key: &str) -> bool {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table.spt");
        let game = G::from_flags(flags).unwrap();
        save(&game, None, &path, &control()).unwrap();
        assert_eq!(Table::<G>::open(&path).unwrap().game().rules(), game.rules());
        String::from_utf8_lossy(&fs::read(path).unwrap()).contains(key)
    }
    assert!(!names::<Stones>("--piles 2,3 --last-lay wins", "last_lay"));
    assert!(names::<Stones>("--piles 2,3 --last-lay nothing", "last_lay"));
    assert!(!names::<Purses>("--coins 4 --first-move any", "first_move"));
    assert!(names::<Purses>("--coins 4 --first-move carry", "first_move"));
}
