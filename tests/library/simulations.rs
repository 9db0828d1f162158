//! Games between players who err.

use std::collections::HashMap;

use fastrand::Rng;
use itertools::Itertools;
use stonepurse::app::{AnySolution, Registry, Scope, Simulation, SimulationSettings};
use stonepurse::*;

use crate::support::{Tested, control, on_threads};

pub fn solved<G: Variant>(game: &G, control: &Control) -> Box<dyn AnySolution> {
    let options = game.options();
    let options = options.iter().map(|(name, text)| (*name, text.as_str())).collect_vec();
    let game = Registry::standard().kind(G::NAME).unwrap().game(&options).unwrap();
    game.solve(Scope::Whole, control).unwrap()
}

fn simulated<G: Variant>(game: &G, settings: SimulationSettings) -> Simulation {
    solved(game, &control()).simulate(&settings, &control()).unwrap()
}

#[test]
fn without_errors_every_game_has_the_value() {
    fn check<G: Tested>() {
        let mut rng = Rng::with_seed(16);
        for game in (0..40).map(|_| G::random(&mut rng)) {
            let value = solve(&game, &control()).unwrap().value(&game.start()).unwrap();
            let played = simulated(&game, SimulationSettings::new(50, 0.0));
            assert_eq!((played.mean_value, played.mean_value_error), (value.to_f64(), Some(0.0)));
            let wanted = [Outcome::Win, Outcome::Draw, Outcome::Loss];
            let wanted = wanted.map(|outcome| if outcome == value.outcome() { 50 } else { 0 });
            assert_eq!([played.red, played.draw, played.green], wanted, "{}", game.flags());
        }
    }
    check::<Stones>();
    check::<Purses>();
    check::<Kalah>();
}

/// The moves of a player who does not err, and whether there is a gainer.
fn right_moves<G: Solvable>(values: &Reference<G>, from: &G::Position) -> (Vec<G::Position>, bool) {
    let game = values.game();
    let found = probe(values, from).unwrap();
    let plies = |to: &G::Position| {
        let is_progress = game.layer(to) < game.layer(from) || game.result(to).is_some();
        if is_progress { 1 } else { 1 + probe(values, to).unwrap().plies.unwrap() }
    };
    let hurries = found.plies.is_some() && found.value > game.standing(from);
    let keeping = found.best().iter().map(|choice| choice.to.clone());
    (
        keeping.filter(|to| !hurries || Some(plies(to)) == found.plies).collect(),
        found.plies.is_some(),
    )
}

/// The expected value and length, from the chance of every course of play.
fn expectations<G: Solvable>(game: &G, red_errs: f64, green_errs: f64) -> [f64; 2] {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct State<P> {
        position: P,
        idle_plies: u32,
        length: u32,
    }
    let values = Reference::solve(game, [game.start()], &control()).unwrap();
    let mut known = HashMap::new();
    let mut states =
        HashMap::from([(State { position: game.start(), idle_plies: 0, length: 0 }, 1.0)]);
    let mut mean_value = 0.0;
    let mut mean_plies = 0.0;
    for ply in 1.. {
        let mut next = HashMap::new();
        for (State { position, idle_plies, length }, chance) in states {
            let mover = game.to_move(&position);
            let result =
                game.result(&position).or((idle_plies == 40).then(|| game.standing(&position)));
            if let Some(result) = result {
                mean_value += chance * result.seen_by(Side::Red, mover).to_f64();
                mean_plies += chance * f64::from(length);
                continue;
            }
            let mut learn = |at: &G::Position| {
                known.entry(at.clone()).or_insert_with(|| right_moves(&values, at)).clone()
            };
            let (right, has_gainer) = learn(&position);
            let legal = game.moves(&position).into_iter().map(|(_, to)| to).collect_vec();
            let errs = if mover == Side::Red { red_errs } else { green_errs };
            for (moves, share) in [(legal, errs), (right, 1.0 - errs)] {
                for to in &moves {
                    let is_progress =
                        game.layer(to) < game.layer(&position) || game.result(to).is_some();
                    let is_idle = !is_progress && !has_gainer && !learn(to).1;
                    let state = State {
                        position: to.clone(),
                        idle_plies: if is_idle { idle_plies + 1 } else { 0 },
                        length: if is_progress { ply } else { length },
                    };
                    *next.entry(state).or_default() += chance * share / moves.len() as f64;
                }
            }
        }
        next.retain(|_, chance| *chance > 1e-9);
        states = next;
        if states.is_empty() {
            break;
        }
    }
    [mean_value, mean_plies]
}

#[test]
fn the_means_are_those_of_the_players_as_defined() {
    fn check<G: Solvable>(flags: &str, red_errs: f64, green_errs: f64) {
        let game = G::from_flags(flags).unwrap();
        let mut settings = SimulationSettings::new(20_000, red_errs);
        settings.green_errs = green_errs;
        let played = simulated(&game, settings);
        let [value, plies] = expectations(&game, red_errs, green_errs);
        let is_near = |mean: f64, error: Option<f64>, right: f64| {
            (mean - right).abs() < 4.0 * error.unwrap() + 1e-4
        };
        assert!(is_near(played.mean_value, played.mean_value_error, value), "{value} {played:?}");
        assert!(is_near(played.mean_plies, played.mean_plies_error, plies), "{plies} {played:?}");
    }
    check::<Stones>("--piles 2,2,5 --stones 5", 0.0, 0.0);
    check::<Stones>("--piles 3,4 --stones 6", 0.1, 0.4);
    check::<Stones>("--piles 2,3 --endless draw", 0.02, 0.02);
    check::<Purses>("--purses 3 --coins 4", 0.3, 0.0);
    check::<Purses>("--purses 4 --coins 2 --passing never", 0.05, 0.05);
    check::<Kalah>("--pits 2 --seeds 2", 1.0, 0.2);
}

#[test]
fn a_seed_gives_the_same_games_on_any_threads_and_in_any_memory() {
    let game = Stones::from_flags("--piles 3,6,9").unwrap();
    let settings = SimulationSettings::new(3000, 0.2);
    let usual = on_threads(1, || simulated(&game, settings));
    let tight = Control::new().memory(2 << 20);
    assert_eq!(on_threads(3, || solved(&game, &tight).simulate(&settings, &tight)).unwrap(), usual);

    let mut other = settings;
    other.seed = 1;
    assert_ne!(simulated(&game, other).mean_plies, usual.mean_plies);
}

#[test]
fn the_order_of_the_piles_makes_no_difference() {
    for (piles, errs) in [([2, 2, 5], 0.0), ([2, 2, 5], 0.1), ([3, 4, 6], 0.1)] {
        let played = piles.into_iter().permutations(3).map(|piles| {
            let game = Stones::from_flags(&format!("--piles {}", piles.iter().join(","))).unwrap();
            simulated(&game, SimulationSettings::new(300, errs))
        });
        assert!(played.collect_vec().iter().all_equal(), "{piles:?}");
    }
}
