//! Positions as arrays, against the reference engine on whole variants.

use std::collections::HashSet;

use stonepurse::app::{Registry, Scope};
use stonepurse::{Kalah, Purses, Reference, Solvable, Space, Stones, Value, Values};
use stonepurse_engine::analysis::arrays::Labels;
use stonepurse_engine::app::Among;

use crate::common::reached;
use crate::support::control;

fn points(value: Value) -> f32 {
    value.to_f64() as f32
}

fn bits(points: &[f32]) -> Vec<u32> {
    points.iter().copied().map(f32::to_bits).collect()
}

fn has_right_arrays<G: Solvable>(flags: &str) {
    let control = &control();
    let game = G::from_flags(flags).unwrap();
    let options = game.options();
    let options: Vec<_> = options.iter().map(|(name, text)| (*name, &**text)).collect();
    let any = Registry::standard().kind(G::NAME).unwrap().game(&options).unwrap();
    let solution = any.solve(Scope::Whole, control).unwrap();
    let space = game.space().unwrap();
    let draw = |rows: usize, among| {
        let rows = solution.arrays().draw(rows as u64, 7, among, control).unwrap();
        let texts = any.arrays().texts(&rows, control).unwrap();
        let positions: Vec<_> = texts.iter().map(|at| game.parse_position(at).unwrap()).collect();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        assert_eq!(any.arrays().rows(&texts, control).unwrap(), rows, "{flags}");
        (rows, positions)
    };
    let places = |positions: &mut dyn Iterator<Item = &G::Position>| {
        positions.map(|position| space.rank(position).unwrap()).collect::<HashSet<_>>()
    };

    let reachable = reached(&game);
    let (_, drawn) = draw(reachable.len() + 20, Among::Reachable);
    for drawn in [&drawn[..reachable.len()], &drawn] {
        assert!(drawn.iter().cloned().collect::<HashSet<_>>() == reachable, "{flags}");
    }

    let all = (0..space.tiers()).map(|tier| space.size(tier) as usize).sum();
    let (rows, positions) = draw(all, Among::All);
    assert_eq!(places(&mut positions.iter()).len(), all, "{flags}");

    let reference = Reference::solve(&game, positions.clone(), control).unwrap();
    let actions = any.actions().unwrap();
    let Labels { values, move_values } = solution.arrays().label(&rows, control).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    solution.save(&path, control).unwrap();
    // A table is read tier by tier if its cache cannot keep all of it.
    for opening in [control.clone(), control.clone().memory(7 * solution.positions())] {
        let read = any.open(&path, &opening).unwrap().arrays().label(&rows, control).unwrap();
        assert_eq!(read.values, values, "{flags}");
        assert_eq!(bits(&read.move_values), bits(&move_values), "{flags}");
    }
    let legal = any.arrays().legal(&rows, control).unwrap();
    assert_eq!(solution.arrays().values(&rows, control).unwrap(), values, "{flags}");
    assert!(legal.iter().zip(&move_values).all(|(&legal, value)| legal != value.is_nan()));
    for (row, position) in positions.iter().enumerate() {
        assert_eq!(values[row], points(reference.value(position).unwrap()), "{flags} {position}");
        let mut right = vec![None; actions.len()];
        for (step, next) in game.moves(position) {
            let value = reference.value(&next).unwrap();
            let value = if game.to_move(&next) == game.to_move(position) { value } else { -value };
            let action = actions.iter().position(|text| *text == step.to_string()).unwrap();
            right[action] = Some(points(value));
        }
        let own = move_values[row * actions.len()..][..actions.len()].iter();
        let own: Vec<_> = own.map(|&value| (!value.is_nan()).then_some(value)).collect();
        assert_eq!(own, right, "{flags} {position}");
    }
}

#[test]
fn stones_have_right_arrays() {
    for flags in [
        "--piles 2,3,4 --stones 5",
        "--piles 4,2 --must 1 --extra 2 --capture immediate",
        "--piles 3,3,2 --stones 4 --short-hand spread --endless draw",
        "--piles 2,5 --must 2 --extra 0 --last-lay nothing",
    ] {
        has_right_arrays::<Stones>(flags);
    }
}

#[test]
fn purses_have_right_arrays() {
    for flags in [
        "--purses 3 --coins 8",
        "--purses 4 --coins 6 --undo single --starter stronger --tie green --first-move carry",
        "--purses 2 --coins 10 --undo allowed --passing never --starter green",
        "--purses 1 --coins 4 --passing never --starter red",
    ] {
        has_right_arrays::<Purses>(flags);
    }
}

#[test]
fn kalah_has_right_arrays() {
    for flags in ["--pits 3 --seeds 1", "--pits 2 --seeds 3 --empty-capture no"] {
        has_right_arrays::<Kalah>(flags);
    }
}

#[test]
fn the_first_row_that_is_outside_or_impossible_is_named() {
    let control = &control();
    let game = Registry::standard().kind("stones").unwrap().game(&[("piles", "2,3")]).unwrap();
    let solution = game.solve(Scope::UpTo(3), control).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    solution.save(&path, control).unwrap();
    let [whole, by_tiers] =
        [1 << 20, 64].map(|bytes| game.open(&path, &control.clone().memory(bytes)).unwrap());

    let [covered, outside, impossible] = [3, 4, 6].map(|reserve| [0, 0, 0, 0, reserve, 3, 0, 0]);
    for arrays in [solution.arrays(), whole.arrays(), by_tiers.arrays()] {
        for (rows, cause) in
            [([outside, impossible], "is outside"), ([impossible, outside], "only 5")]
        {
            let rows = [&covered, rows.as_flattened()].concat();
            let error = arrays.values(&rows, control).unwrap_err().to_string();
            assert!(error.contains("row 1: ") && error.contains(cause), "{error}");
        }
    }
}
