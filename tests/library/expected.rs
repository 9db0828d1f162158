//! Values from other solvers. `tests/data/README.md` says whose.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use stonepurse::*;

use crate::support::control;

/// The rules, and the lines for them.
fn variants<G: Variant>() -> Vec<(G, Vec<Json>)> {
    let text = std::fs::read_to_string(format!("tests/data/{}.jsonl", G::NAME)).unwrap();
    let mut by_rules = BTreeMap::<String, Vec<Json>>::new();
    for line in text.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()) {
        by_rules.entry(line["rules"].as_str().unwrap().into()).or_default().push(line);
    }
    by_rules.into_iter().map(|(flags, lines)| (G::from_flags(&flags).unwrap(), lines)).collect()
}

fn position<G: Variant>(game: &G, line: &Json) -> G::Position {
    game.parse_position(line["position"].as_str().unwrap()).unwrap()
}

fn agrees(line: &Json, value: Value, moves: impl Iterator<Item = (String, Value)>) {
    let moves: BTreeMap<_, _> = moves.map(|(step, value)| (step, value.to_f64())).collect();
    assert_eq!(Some(value.to_f64()), line["value"].as_f64(), "{line}");
    assert_eq!(moves, serde_json::from_value(line["moves"].clone()).unwrap(), "{line}");
}

fn check<G: Variant>(values: &impl Values<Game = G>, lines: &[Json]) {
    for line in lines {
        let found = probe(values, &position(values.game(), line)).unwrap();
        agrees(
            line,
            found.value,
            found.moves.iter().map(|choice| (choice.step.to_string(), choice.value)),
        );
        if let Some(plies) = line.get("plies") {
            assert_eq!(found.plies.map(u64::from), plies.as_u64(), "{line}");
        }
    }
}

/// Returns the lines that the tuned and the reference engine have answered.
fn check_engines<G: Solvable>() -> [usize; 2] {
    let mut counts = [0, 0];
    for (game, lines) in variants::<G>() {
        let solution = match solve(&game, &Control::new().memory(200 << 20)) {
            Err(Error::TooLarge { .. }) => continue,
            solution => solution.unwrap(),
        };
        check(&solution, &lines);
        counts[0] += lines.len();
        if solution.positions() < 20_000 && game.layer(&game.start()) < 100 {
            check(
                &Reference::solve(
                    &game,
                    lines.iter().map(|line| position(&game, line)),
                    &control(),
                )
                .unwrap(),
                &lines,
            );
            counts[1] += lines.len();
        }
    }
    counts
}

#[test]
fn stones() {
    assert!(matches!(check_engines::<Stones>(), [342, (180..)]));
}

#[test]
fn purses() {
    assert!(matches!(check_engines::<Purses>(), [307, (200..)]));
}

#[test]
fn kalah_by_tables() {
    assert!(matches!(check_engines::<Kalah>(), [(14..), (7..)]));
}

fn search_kalah(slow: bool) {
    let is_slow = |game: &Kalah| game.rules().pits * game.rules().seeds >= 24;
    for (game, lines) in variants::<Kalah>().into_iter().filter(|(game, _)| is_slow(game) == slow) {
        let mut searcher = Searcher::with_own_tables(&game).all_moves();
        for line in lines {
            let found = searcher.search(&position(&game, &line), &control()).unwrap();
            let moves = found
                .moves
                .iter()
                .map(|(step, _, bounds)| (step.to_string(), bounds.value().unwrap()));
            agrees(&line, found.bounds.value().unwrap(), moves);
            assert_eq!(line["moves"][found.best.unwrap().to_string()], line["value"]);
        }
    }
}

#[test]
fn kalah_by_search() {
    search_kalah(false);
}

#[test]
#[ignore = "takes a minute"]
fn large_kalah_by_search() {
    search_kalah(true);
    let game = Kalah::from_flags("--pits 5 --seeds 5").unwrap();
    let found = Searcher::with_own_tables(&game).search(&game.start(), &control()).unwrap();
    assert_eq!(found.bounds.value(), Some(Value::points(2)));
}

#[test]
fn the_standard_game_has_one_winning_opening() {
    let game = Stones::from_flags("").unwrap();
    let solution = solve(&game, &control()).unwrap();
    let start = probe(&solution, &game.start()).unwrap();
    let winning: Vec<_> = start.moves.iter().filter(|choice| choice.value > Value::ZERO).collect();
    assert_eq!((solution.positions(), start.value.to_f64(), winning.len()), (46_887_500, 0.5, 1));
    assert_eq!(winning[0].step.to_string(), "1+2+0");
}
