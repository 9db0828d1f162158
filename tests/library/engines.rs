//! Every engine against the reference engine, on whole tables.

use std::collections::HashSet;

use stonepurse::*;
use stonepurse_engine::solve::solve_dense;

use crate::support::{Tested, control, on_threads, variants};

/// Holds each kernel on one and on three threads, the dense engine, `verify`, the space and the
/// game's bounds against the reference engine.
fn matches_reference<G: Tested>(game: G) {
    let flags = game.flags();
    let positions = game.all_positions();
    let reference = Reference::solve(&game, positions.iter().cloned(), &control()).unwrap();
    let right = |position| reference.value(position).unwrap();
    let compare = |solution: &Solution<G>, engine: &str| {
        for position in &positions {
            assert_eq!(
                solution.value(position).unwrap(),
                right(position),
                "{flags} {position}, {engine}"
            );
        }
    };
    for (kernel, threads) in itertools::iproduct!(Kernel::available(), [1, 3]) {
        let solution = on_threads(threads, || solve(&game, &control().kernel(kernel))).unwrap();
        compare(&solution, &format!("{kernel} on {threads}"));
    }
    for position in &positions {
        let (lower, upper) = game.bounds(position);
        assert!((lower..=upper).contains(&right(position)), "{flags} {position}");
    }

    // Larger variants are here for the kernels' sake, and `dense.rs` has larger ones for the rest.
    if positions.len() > 100_000 {
        return;
    }
    let dense = on_threads(3, || solve_dense(&game, &control())).unwrap();
    compare(&dense, "dense");

    // The tests' own listing has each position in both colours, and the space must have it once.
    let space = game.space().unwrap();
    let places: HashSet<_> =
        positions.iter().map(|position| space.rank(position).unwrap()).collect();
    let ranks = check_space(&game, &control()).unwrap();
    assert_eq!(ranks, places.len() as u64, "{flags}");
    for solution in [dense, solve(&game, &control()).unwrap()] {
        assert_eq!(verify(&solution, &control()).unwrap(), ranks, "{flags}");
    }
}

fn random_rules<G: Tested>(count: usize) {
    variants::<G>(count, &[]).into_iter().for_each(matches_reference);
}

fn these_rules<G: Tested>(all: &[&str]) {
    variants::<G>(0, all).into_iter().for_each(matches_reference);
}

#[test]
fn stones_with_random_rules() {
    random_rules::<Stones>(50);
}

#[test]
fn purses_with_random_rules() {
    random_rules::<Purses>(120);
}

#[test]
fn kalah_with_random_rules() {
    random_rules::<Kalah>(40);
}

/// Several bands for one sum, both sides of the step to two bytes, and the extremes of shape.
#[test]
fn stones_at_the_edges() {
    these_rules::<Stones>(&[
        "--piles 3,2 --stones 62",
        "--piles 2,3 --stones 63 --capture immediate",
        "--piles 2,2 --stones 70",
        "--piles 2,2 --stones 140 --must 2",
        "--piles 4,3 --stones 40 --endless draw",
        "--piles 100,2 --stones 7",
        "--piles 17,2",
        "--piles 2,2,2,2,2,2,2,2 --stones 4",
        "--piles 3,2 --stones 45 --must 20 --extra 20 --capture immediate",
        "--piles 3,5,7 --stones 10",
    ]);
}

/// Both sides of the step to two bytes, blocks of several tiles, and the most purses.
#[test]
fn purses_at_the_edges() {
    these_rules::<Purses>(&[
        "--purses 1 --coins 126",
        "--purses 1 --coins 128 --passing never",
        "--purses 2 --coins 130 --first-move carry",
        "--purses 3 --coins 36",
        "--purses 12 --coins 4 --passing never",
        "--purses 15 --coins 2",
        "--purses 16 --coins 2",
        "--purses 16 --coins 4",
    ]);
}

#[test]
fn kalah_at_the_edges() {
    these_rules::<Kalah>(&[
        "--pits 1 --seeds 127",
        "--pits 2 --seeds 8 --empty-capture no",
        "--pits 5 --seeds 1",
    ]);
}

/// These are too large for the reference engine, so the plain rules prove them.
#[test]
fn larger_tables_are_proved_by_the_rules() {
    fn proved<G: Tested>(flags: &str, limit: u32) -> u64 {
        let solution = solve_up_to(&G::from_flags(flags).unwrap(), limit, &control()).unwrap();
        verify(&solution, &control()).unwrap()
    }
    assert!(proved::<Stones>("--piles 3,6,9", 18) > 1_000_000);
    // These have several tasks of lines, and several regions of edges.
    assert!(proved::<Purses>("--purses 3 --coins 130", 130) > 1_000_000);
    assert!(proved::<Purses>("--purses 14 --coins 8", 7) > 300_000);
    assert!(proved::<Purses>("--purses 8 --coins 12", 10) > 100_000);
    assert!(proved::<Purses>("--purses 7 --coins 16 --passing never", 15) > 100_000);
    assert!(proved::<Kalah>("--pits 6 --empty-capture no", 10) > 600_000);
}

#[test]
fn a_tight_budget_gives_the_same_values() {
    let game = Stones::from_flags("--piles 2,3,4 --stones 40").unwrap();
    let (roomy, tight) = (
        solve(&game, &control()).unwrap(),
        solve(&game, &Control::new().memory(900 << 10)).unwrap(),
    );
    assert_eq!(verify(&tight, &control()).unwrap(), roomy.positions());
    assert!(matches!(solve(&game, &Control::new().memory(10 << 10)), Err(Error::TooLarge { .. })));
}

#[test]
fn one_solution_serves_smaller_variants() {
    fn check<G: Tested>(large: &str, small: &str, other: &str) {
        let [large, small, other] =
            [large, small, other].map(|flags| G::from_flags(flags).unwrap());
        let large = solve(&large, &control()).unwrap();
        let (shared, own) =
            (large.for_game(&small, &control()).unwrap(), solve(&small, &control()).unwrap());
        small
            .all_positions()
            .iter()
            .for_each(|at| assert_eq!(shared.value(at).unwrap(), own.value(at).unwrap(), "{at}"));
        assert!(matches!(large.for_game(&other, &control()), Err(Error::Request(_))));
    }
    check::<Stones>("--piles 3,4 --stones 12", "--piles 3,4", "--piles 4,3");
    check::<Purses>("--coins 14", "--coins 8 --starter stronger --tie green", "--undo single");
    check::<Kalah>("--pits 2 --seeds 4", "--pits 2 --seeds 2", "--pits 2 --empty-capture no");
}

#[test]
fn what_is_not_solved_has_no_value() {
    let (small, large) =
        (Stones::from_flags("--piles 3,4").unwrap(), Stones::from_flags("").unwrap());
    let position = small.parse_position("1:1,0:0/5:1/r").unwrap();
    let part = solve_for(&small, &[position], &control()).unwrap();
    assert!(part.get(&position).unwrap().is_some());
    assert_eq!(part.get(&small.parse_position("1:1,0:0/5:5/r").unwrap()).unwrap(), None);
    assert_eq!(part.get(&large.parse_position("0:0,0:0,0:0/1:1/r").unwrap()).unwrap(), None);
    let purses = Purses::from_flags("").unwrap();
    assert!(matches!(
        solve_up_to(&purses, 12, &control()).unwrap().value(&purses.start()),
        Err(Error::Outside(_))
    ));
}
