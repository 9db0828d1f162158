//! Distances to progress: under a `Control`, and on values that only a cycle holds up.

use stonepurse::app::{Registry, Scope};
use stonepurse::{
    Error, Game, Purses, Result, Searcher, Side, Solution, Value, Values, Variant, best_line,
    probe, purses, solve,
};

use crate::support::control;

#[test]
fn probes_can_be_cancelled() {
    let game = Registry::standard().kind("stones").unwrap().game(&[("piles", "3,6,9")]).unwrap();
    let solution = game.solve(Scope::Whole, &control()).unwrap();
    let cancelled = control();
    cancelled.cancel();
    assert!(matches!(solution.probe(&game.start(), &cancelled), Err(Error::Cancelled)));
    assert!(matches!(solution.best_line(&game.start(), &cancelled), Err(Error::Cancelled)));
}

/// The same values, which hide that they have whole tiers.
struct Opaque<'a>(&'a Solution<Purses>);

impl Values for Opaque<'_> {
    type Game = Purses;

    fn game(&self) -> &Purses {
        self.0.game()
    }

    fn get(&self, position: &purses::Position) -> Result<Option<Value>> {
        self.0.get(position)
    }
}

#[test]
fn a_distance_that_outgrows_the_small_search_is_the_same_with_tiers_and_without() {
    let options = [("purses", "10"), ("coins", "10"), ("passing", "never")];
    let any_game = Registry::standard().kind("purses").unwrap().game(&options).unwrap();
    let any_solution = any_game.solve(Scope::Whole, &control()).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut positions = (0..4000).map(|_| {
        let mut commons = [0; 10];
        (0..10).for_each(|_| commons[rng.usize(..10)] += 1);
        any_game.parse(&format!("0/{}/0/r", itertools::join(commons, ","))).unwrap()
    });
    let long = positions.find(|at| any_solution.probe_at_once(at).unwrap().is_none()).unwrap();

    let game = Purses::from_options(options).unwrap();
    let solution = solve(&game, &control()).unwrap();
    let long = &game.parse_position(&long.to_string()).unwrap();
    let plies = probe(&solution, long).unwrap().plies;
    assert!(plies.is_some() && plies == probe(&Opaque(&solution), long).unwrap().plies);
    let lines =
        [best_line(&solution, long), best_line(&Opaque(&solution), long)].map(Result::unwrap);
    assert!(
        lines[0].iter().map(|choice| choice.step).eq(lines[1].iter().map(|choice| choice.step))
    );
}

/// Gives Red 5 coins more than endless play in every unfinished position with a coin in play.
/// Each of these values is the best of its moves for Red, but no play ever collects it.
struct Inflated(Solution<Purses>);

impl Values for Inflated {
    type Game = Purses;

    fn game(&self) -> &Purses {
        self.0.game()
    }

    fn get(&self, position: &purses::Position) -> Result<Option<Value>> {
        let game = self.game();
        if game.result(position).is_some() {
            return self.0.get(position);
        }
        let gain = Value::points(if game.to_move(position) == Side::Red { 5 } else { -5 });
        Ok(Some(game.standing(position) + gain))
    }
}

#[test]
fn a_gain_that_rests_on_a_cycle_is_an_error_and_no_endless_search() {
    let game = Purses::from_flags("--purses 5 --coins 2 --undo allowed --passing never").unwrap();
    let table = Inflated(solve(&game, &control()).unwrap());
    let position = game.parse_position("1/0,0,1,0,0/0/r").unwrap();
    let searched = Searcher::with_table(&table).hash(1 << 16).search(&position, &control());
    for error in [searched.err(), probe(&table, &position).err()] {
        let error = error.expect("the gain cannot be forced").to_string();
        assert!(error.contains("only a cycle holds it up"), "{error}");
    }
}

/// The token must go nearly round the ring before the one seed is taken.
#[test]
fn a_long_distance_is_exact() {
    let game = crate::heap::Heap::from_flags("--ring 3002 --seeds 1 --seed-worth 2").unwrap();
    let solution = solve(&game, &control()).unwrap();
    let line = best_line(&solution, &game.start()).unwrap();
    assert!(line.len() > 2000 && game.result(&line[line.len() - 1].to).is_some());
    assert_eq!(probe(&solution, &game.start()).unwrap().plies, Some(line.len() as u32));
}
