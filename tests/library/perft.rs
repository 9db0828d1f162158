//! Move generation against counts of the lines of play.

use serde::Deserialize;
use stonepurse::{Game, Kalah, Purses, Stones, Variant};

#[derive(Deserialize)]
struct Case {
    game: String,
    rules: String,
    /// The lines from the start that last 1, 2, 3, … plies.
    counts: Vec<u64>,
}

/// Adds the lines from `position` to the count for each of their lengths.
fn count_lines<G: Game>(game: &G, position: &G::Position, counts: &mut [u64]) {
    if let Some((count, longer)) = counts.split_first_mut() {
        game.for_each_move(position, |_, next| {
            *count += 1;
            count_lines(game, &next, longer);
        });
    }
}

fn has_the_known_counts<G: Variant>() {
    let cases: Vec<Case> = include_str!("../data/perft.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Case>(line).unwrap())
        .filter(|case| case.game == G::NAME)
        .collect();
    assert!(cases.len() >= 2);
    for case in cases {
        let game = G::from_flags(&case.rules).unwrap();
        let mut counts = vec![0; case.counts.len()];
        count_lines(&game, &game.start(), &mut counts);
        assert_eq!(counts, case.counts, "{}", case.rules);
    }
}

#[test]
fn stones() {
    has_the_known_counts::<Stones>();
}

#[test]
fn purses() {
    has_the_known_counts::<Purses>();
}

#[test]
fn kalah() {
    has_the_known_counts::<Kalah>();
}
