//! Search against retrograde analysis.

use std::time::Duration;

use fastrand::Rng;
use stonepurse::*;

use crate::best_play::losses;
use crate::support::{Tested, control, on_threads, variants};

fn matches_retrograde<G: Tested>(
    game: &G,
    (hash, threads): (u64, usize),
    count: usize,
    rng: &mut Rng,
) {
    let (solution, positions) = (solve(game, &control()).unwrap(), game.all_positions());
    let sample: Vec<_> = (0..count).map(|_| &positions[rng.usize(..positions.len())]).collect();
    on_threads(threads, || {
        let mut searcher = Searcher::new(game).hash(hash);
        for position in sample {
            let (found, right) = (
                searcher.search(position, &control()).unwrap(),
                probe(&solution, position).unwrap(),
            );
            let context = format!("{} {position}, hash {hash}, {threads} threads", game.flags());
            assert_eq!(found.bounds.value(), Some(right.value), "{context}");
            assert_eq!(found.best.is_some(), !right.moves.is_empty(), "{context}");
            let keeps = |step: G::Move| {
                right.best().iter().any(|choice| choice.step.to_string() == step.to_string())
            };
            assert!(found.best.is_none_or(keeps), "{context}");
        }
    });
}

fn random_rules<G: Tested>() {
    let mut rng = Rng::with_seed(4);
    for setting in [(1 << 20, 1), (1 << 20, 3), (32 << 10, 1), (32 << 10, 4)] {
        for _ in 0..25 {
            matches_retrograde(&G::random(&mut rng), setting, 20, &mut rng);
        }
    }
}

#[test]
fn stones() {
    random_rules::<Stones>();
}

#[test]
fn purses() {
    random_rules::<Purses>();
}

#[test]
fn kalah() {
    random_rules::<Kalah>();
}

#[test]
fn whole_small_tables() {
    fn check<G: Tested>(flags: &str) {
        let game = &G::from_flags(flags).unwrap();
        let solution = solve(game, &control()).unwrap();
        for threads in [1, 3] {
            on_threads(threads, || {
                let mut searcher = Searcher::new(game).hash(1 << 20);
                for at in game.all_positions().iter().rev() {
                    let found = searcher.search(at, &control()).unwrap();
                    assert_eq!(found.bounds.value(), solution.get(at).unwrap(), "{flags} {at}");
                }
            });
        }
    }
    check::<Stones>("--piles 2,3,4 --stones 6");
    check::<Purses>("--purses 4 --coins 6");
    check::<Kalah>("--pits 3 --seeds 1");
}

#[test]
fn the_stone_games_candidates_are_its_moves() {
    let more = ["--piles 2,2,2,3 --stones 5", "--piles 100,2 --stones 2 --must 1"];
    for game in variants::<Stones>(40, &more) {
        for at in &game.all_positions() {
            let mut candidates = Vec::new();
            game.for_each_candidate(at, |step, next| candidates.push((step, next)));
            assert_eq!(candidates, game.moves(at), "{} {at}", game.flags());
        }
    }
}

#[test]
fn a_table_of_one_bucket_is_enough() {
    let mut rng = Rng::with_seed(5);
    matches_retrograde(
        &Stones::from_flags("--piles 2,3 --must 2 --stones 4").unwrap(),
        (1, 2),
        300,
        &mut rng,
    );
    matches_retrograde(
        &Purses::from_flags("--coins 4 --passing never").unwrap(),
        (1, 2),
        300,
        &mut rng,
    );
}

/// Large enough for the threads to share the work.
#[test]
fn threads_agree_on_long_searches() {
    let mut rng = Rng::with_seed(6);
    matches_retrograde(&Stones::from_flags("--piles 3,4,6").unwrap(), (1 << 20, 4), 150, &mut rng);
    matches_retrograde(
        &Stones::from_flags("--piles 3,4,5 --endless draw").unwrap(),
        (1 << 20, 3),
        150,
        &mut rng,
    );
    matches_retrograde(
        &Purses::from_flags("--purses 5 --coins 12").unwrap(),
        (1 << 20, 4),
        150,
        &mut rng,
    );
}

#[test]
fn its_best_move_makes_progress() {
    fn check<G: Tested>(flags: &str) {
        let solution = solve(&G::from_flags(flags).unwrap(), &control()).unwrap();
        let mut searcher = Searcher::new(solution.game()).hash(1 << 20);
        for side in [Side::Red, Side::Green] {
            assert_eq!(
                losses(&solution, side, |at| searcher
                    .search(at, &control())
                    .unwrap()
                    .best
                    .unwrap()),
                0,
                "{flags}"
            );
        }
    }
    check::<Stones>("--piles 2,3,4 --must 2");
    check::<Purses>("--purses 4 --coins 8 --passing never");
    check::<Purses>("--purses 4 --coins 6 --undo allowed");
}

#[test]
fn a_stopped_search_has_true_bounds_and_a_guess() {
    let game = Stones::from_flags("").unwrap();
    for time in [0, 200] {
        let mut searcher =
            Searcher::new(&game).hash(1 << 20).time(Duration::from_millis(time)).all_moves();
        let found = searcher.search(&game.start(), &control()).unwrap();
        assert!((found.bounds.lower..=found.bounds.upper).contains(&Value::from_halves(1)));
        assert_eq!((found.bounds.value(), found.best, found.guess.is_some()), (None, None, true));
        assert_eq!(found.moves.len(), 19);
    }
}

#[test]
fn a_smaller_variant_serves_as_a_table() {
    let [small, game] =
        ["--coins 6 --tie green", "--coins 10"].map(|flags| Purses::from_flags(flags).unwrap());
    let table = solve(&small, &control()).unwrap().for_game(&game, &control()).unwrap();
    let (solution, mut searcher) =
        (solve(&game, &control()).unwrap(), Searcher::with_table(&table).hash(1 << 20));
    for position in game.all_positions() {
        assert_eq!(
            searcher.search(&position, &control()).unwrap().bounds.value(),
            solution.get(&position).unwrap(),
            "{position}"
        );
    }
}
