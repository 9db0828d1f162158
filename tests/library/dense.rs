//! The dense engine against the kernels, on variants that are too large for the reference engine.

use stonepurse::*;
use stonepurse_engine::solve::solve_dense;

use crate::support::control;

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
