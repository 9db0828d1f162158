//! Values of one variant, used for another.

use std::fs;

use stonepurse::*;

use crate::support::control;

fn game<G: Variant>(flags: &str) -> G {
    G::from_flags(flags).unwrap()
}

fn exported(values: &impl Indexed) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.csv");
    export(values, &Filter::default(), &path, &control()).unwrap();
    fs::read_to_string(path).unwrap()
}

/// Both a solution and a table of `solved`, seen as `seen`, must be the endgame `up_to` of that.
fn check<G: Solvable>(
    solved: &str,
    seen: &str,
    solution_up_to: Option<u32>,
    table_up_to: Option<u32>,
) {
    let seen = game::<G>(seen);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.spt");
    let own = |up_to| save(&seen, up_to, folder.path().join("own.spt"), &control()).unwrap();
    let solution = save(&game::<G>(solved), None, &path, &control()).unwrap();

    let solution = solution.for_game(&seen, &control()).unwrap();
    let right = own(solution_up_to);
    assert_eq!(solution.up_to(), solution_up_to);
    assert_eq!(solution.positions(), right.positions());
    assert_eq!(verify(&solution, &control()).unwrap(), verify(&right, &control()).unwrap());
    assert!(exported(&solution) == exported(&right));

    let table = Table::<G>::open(&path).unwrap().for_game(&seen).unwrap();
    let right = own(table_up_to);
    assert_eq!(table.positions(), right.positions());
    assert_eq!(verify(&table, &control()).unwrap(), verify(&right, &control()).unwrap());
    assert!(exported(&table) == exported(&right));
}

#[test]
fn a_smaller_variant_has_only_its_own_positions() {
    check::<Stones>("--piles 3,4 --stones 12", "--piles 3,4", None, None);
    check::<Kalah>("--pits 2 --seeds 4", "--pits 2 --seeds 2", None, None);
    // A table has no stage one for other rules, and a solution solves it.
    check::<Purses>("--coins 14", "--coins 8 --tie green", None, Some(8));
    check::<Purses>("--purses 2 --coins 130", "--purses 2 --coins 10", None, Some(10));
}

#[test]
fn a_larger_variant_is_not_whole() {
    check::<Stones>("--piles 3,4", "--piles 3,4 --stones 12", Some(7), Some(7));
    check::<Kalah>("--pits 2 --seeds 2", "--pits 2 --seeds 4", Some(8), Some(8));
    check::<Purses>("--coins 8", "--coins 14", Some(8), Some(8));
}

#[test]
fn what_is_solved_for_a_position_can_be_verified_and_shared() {
    let small = game::<Stones>("--piles 3,4");
    let position = small.parse_position("1:1,0:0/5:1/r").unwrap();
    let part = solve_for(&small, &[position], &control()).unwrap();
    let shared = part.for_game(&game("--piles 3,4 --stones 6"), &control()).unwrap();
    assert_eq!(shared.up_to(), Some(6));
    assert_eq!(verify(&shared, &control()).unwrap(), part.positions());
    assert!(part.positions() < solve_up_to(&small, 6, &control()).unwrap().positions());
}
