//! Distances to progress: under a `Control`, and on values that only a cycle holds up.

use stonepurse::{
    Control, Error, Game, Purses, Result, Searcher, Side, Solution, Stones, Value, Values, Variant,
    best_line_with, probe, probe_with, purses, solve,
};

use crate::support::control;

#[test]
fn probes_can_be_cancelled_and_capped() {
    let game = Stones::from_flags("--piles 3,6,9").unwrap();
    let solution = solve(&game, &control()).unwrap();
    let start = game.start();
    let failures = |control: &Control| {
        [
            probe_with(&solution, &start, control).err(),
            best_line_with(&solution, &start, control).err(),
        ]
    };
    assert!(matches!(failures(&control()), [None, None]));

    let cancelled = control();
    cancelled.cancel();
    assert!(matches!(failures(&cancelled), [Some(Error::Cancelled), Some(Error::Cancelled)]));

    let capped = failures(&Control::new().memory(1 << 10));
    assert!(matches!(capped, [Some(Error::TooLarge { .. }), Some(Error::TooLarge { .. })]));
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

#[test]
fn a_searcher_can_own_its_game_and_its_table() {
    fn searchers() -> [Searcher<'static, Purses>; 3] {
        let game = Purses::from_flags("--purses 2 --coins 10").unwrap();
        let table = stonepurse::solve_up_to(&game, 6, &control()).unwrap();
        [
            Searcher::owning(game.clone()),
            Searcher::owning_table(std::sync::Arc::new(table)),
            Searcher::owning_with_own_tables(game),
        ]
    }
    let start = Purses::from_flags("--purses 2 --coins 10").unwrap().start();
    for searcher in searchers() {
        let search = move || searcher.hash(1 << 20).search(&start, &control()).unwrap().bounds;
        assert_eq!(std::thread::spawn(search).join().unwrap().value(), Some(Value::points(1)));
    }
}

/// The token must go nearly round the ring before the one seed is taken.
#[test]
fn a_long_distance_is_exact() {
    let game = crate::heap::Heap::from_flags("--ring 3002 --seeds 1").unwrap();
    let solution = solve(&game, &control()).unwrap();
    let line = stonepurse::best_line(&solution, &game.start()).unwrap();
    assert!(line.len() > 2000 && game.result(&line[line.len() - 1].to).is_some());
    assert_eq!(probe(&solution, &game.start()).unwrap().plies, Some(line.len() as u32));
}
