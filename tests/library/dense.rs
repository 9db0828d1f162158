//! The dense engine and the built-in spaces, on whole tables.

use fastrand::Rng;
use stonepurse::*;

use crate::support::{Tested, control, on_threads};

fn variants<G: Tested>(count: usize, more: &[&str]) -> Vec<G> {
    let mut rng = Rng::with_seed(11);
    let more = more.iter().map(|flags| G::from_flags(flags).unwrap());
    (0..count).map(|_| G::random(&mut rng)).chain(more).collect()
}

fn matches_the_reference_engine<G: Tested>(game: G) {
    let positions = game.all_positions();
    let reference = Reference::solve(&game, positions.iter().cloned(), &control()).unwrap();
    let dense = on_threads(3, || solve_dense(&game, &control())).unwrap();
    for position in &positions {
        let right = reference.value(position).unwrap();
        assert_eq!(dense.value(position).unwrap(), right, "{} {position}", game.flags());
    }
}

#[test]
fn stones_match_the_reference_engine() {
    variants::<Stones>(40, &["--piles 2,2 --stones 70"])
        .into_iter()
        .for_each(matches_the_reference_engine);
}

#[test]
fn purses_match_the_reference_engine() {
    variants::<Purses>(40, &["--purses 1 --coins 128"])
        .into_iter()
        .for_each(matches_the_reference_engine);
}

#[test]
fn kalah_matches_the_reference_engine() {
    variants::<Kalah>(15, &["--pits 1 --seeds 127"])
        .into_iter()
        .for_each(matches_the_reference_engine);
}

fn assert_same_values<G: Solvable>(found: &Solution<G>, right: &Solution<G>) {
    let space = right.game().space().unwrap();
    for tier in 0..space.tiers() {
        space.unrank(tier, 0..space.size(tier), |position| {
            assert_eq!(
                found.value(&position).unwrap(),
                right.value(&position).unwrap(),
                "{position}"
            );
        });
    }
}

/// These have tiers of many parts.
#[test]
fn it_matches_every_kernel() {
    fn check<G: Solvable>(flags: &str) {
        let game = G::from_flags(flags).unwrap();
        let dense = solve_dense(&game, &control()).unwrap();
        for kernel in Kernel::available() {
            assert_same_values(&solve(&game, &control().kernel(kernel)).unwrap(), &dense);
        }
    }
    check::<Stones>("--piles 7,4,6 --stones 10");
    check::<Purses>("--purses 7 --coins 12");
    check::<Kalah>("--pits 4 --seeds 2 --empty-capture no");
}

#[test]
fn without_memory_for_edges_it_finds_the_same_values() {
    let game = Purses::from_flags("--purses 6 --coins 12 --passing never").unwrap();
    let Err(Error::TooLarge { needed, .. }) = solve_dense(&game, &Control::new().memory(1)) else {
        panic!("a byte is not enough");
    };
    let tight = solve_dense(&game, &Control::new().memory(needed as u64 + 1)).unwrap();
    assert_same_values(&tight, &solve(&game, &control()).unwrap());
}

/// The tests' own listing has each position in both colours, and the space must have it once.
fn is_a_perfect_numbering<G: Tested>(game: G) {
    let space = game.space().unwrap();
    let place = |position| space.rank(&position).unwrap();
    let places: std::collections::HashSet<_> =
        game.all_positions().into_iter().map(place).collect();
    assert_eq!(check_space(&game, &control()).unwrap(), places.len() as u64, "{}", game.flags());
}

#[test]
fn the_built_in_spaces_keep_their_promises() {
    variants::<Stones>(30, &[]).into_iter().for_each(is_a_perfect_numbering);
    variants::<Purses>(30, &["--purses 16 --coins 2"]).into_iter().for_each(is_a_perfect_numbering);
    variants::<Kalah>(10, &[]).into_iter().for_each(is_a_perfect_numbering);
}
