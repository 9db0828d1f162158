//! `--margin outcome`: its values, its kernel and its tables.

use std::fs;

use itertools::{Itertools, iproduct};
use stonepurse::stones::Margin;
use stonepurse::{Kernel, Stones, Table, Value, Values, Variant, save, solve, verify};
use stonepurse_engine::model::Space;
use stonepurse_engine::solve::Indexed;

use crate::format::Contents;
use crate::support::{control, variants};

fn with_margin(game: &Stones, margin: Margin) -> Stones {
    let mut rules = game.rules().clone();
    rules.margin = margin;
    Stones::new(rules).unwrap()
}

/// Holds each instruction set, and the saved table, against the exact solve of the same rules.
fn has_the_signs_of_the_exact_values(game: &Stones) {
    let (exact, game) = (with_margin(game, Margin::Exact), with_margin(game, Margin::Outcome));
    let exact = solve(&exact, &control()).unwrap();
    let plan = exact.plan();
    let of_tier = |tier| plan.positions_at(tier, 0..plan.space().size(tier)).unwrap();
    let positions = plan.tiers().flat_map(of_tier).collect_vec();
    let sign = |value: Value| Value::points(value.halves().signum() as i16);
    let signs = exact.values(&positions, &control()).unwrap().into_iter().map(sign).collect_vec();
    for kernel in Kernel::available() {
        let solution = solve(&game, &control().kernel(kernel)).unwrap();
        let values = positions.iter().map(|position| solution.value(position).unwrap());
        let wrong = values.zip(&signs).position(|(value, &sign)| value != sign);
        assert_eq!(wrong.map(|at| positions[at].to_string()), None, "{}, {kernel}", game.flags());
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("outcomes.spt");
    save(&game, None, &path, &control()).unwrap();
    let table = Table::<Stones>::open(&path).unwrap();
    assert!(table.values(&positions, &control()).unwrap() == signs, "{}", game.flags());
    assert_eq!(verify(&table, &control()).unwrap(), positions.len() as u64);
}

#[test]
fn every_outcome_is_the_sign_of_the_exact_value() {
    variants::<Stones>(60, &[]).iter().for_each(has_the_signs_of_the_exact_values);
}

/// The tiles have each number of vectors, with and without padding, and the largest no longer fits
/// in bits. Some variants have several bands, piles that are alike, or hands that are often stuck.
#[test]
fn in_every_layout_too() {
    let tiles = [7, 8, 15, 20, 28, 30, 31].map(|norm| format!("2,{norm} --stones {}", norm + 1));
    let others = ["3,4,5,13 --stones 10", "3,4,3,3,4 --stones 5", "9,2,3 --must 7", "4,9 --must 1"];
    for (piles, capture) in
        iproduct!(tiles.iter().map(String::as_str).chain(others), ["end", "immediate"])
    {
        let flags = format!("--piles {piles} --capture {capture}");
        has_the_signs_of_the_exact_values(&Stones::from_flags(&flags).unwrap());
    }
}

#[test]
fn the_standard_game_takes_at_most_a_quarter_of_a_bit_a_position() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("outcomes.spt");
    let game = Stones::from_flags("--margin outcome").unwrap();
    let positions = save(&game, None, &path, &control()).unwrap().positions();
    assert!(4 * 8 * fs::metadata(path).unwrap().len() <= positions);
}

#[test]
fn saving_reproduces_the_first_table_of_outcomes() {
    let released = "tests/data/stones-outcome-v1.spt";
    let table = Table::<Stones>::open(released).unwrap();
    assert_eq!(verify(&table, &control()).unwrap(), table.positions());
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("table.spt");
    save(table.game(), None, &saved, &control()).unwrap();
    let contents = |path| Contents::of(&fs::read(path).unwrap());
    assert_eq!(contents(saved), contents(released.into()));
}
