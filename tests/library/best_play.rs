//! A player who always takes the first best move gets the value, whatever the defence.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use fastrand::Rng;
use stonepurse::*;

use crate::support::{Tested, control};

/// A game in which one side has only the move that `choose` gives it.
struct Bound<'a, G: Game> {
    game: &'a G,
    side: Side,
    choices: HashMap<G::Position, String>,
}

impl<G: Game> Game for Bound<'_, G> {
    type Position = G::Position;
    type Move = G::Move;

    fn for_each_move(&self, position: &G::Position, mut visit: impl FnMut(G::Move, G::Position)) {
        self.game.for_each_move(position, |step, next| {
            if self.game.to_move(position) != self.side
                || self.choices[position] == step.to_string()
            {
                visit(step, next);
            }
        });
    }

    fn start(&self) -> G::Position {
        self.game.start()
    }

    fn to_move(&self, position: &G::Position) -> Side {
        self.game.to_move(position)
    }

    fn result(&self, position: &G::Position) -> Option<Value> {
        self.game.result(position)
    }

    fn standing(&self, position: &G::Position) -> Value {
        self.game.standing(position)
    }

    fn layer(&self, position: &G::Position) -> u32 {
        self.game.layer(position)
    }

    fn bounds(&self, position: &G::Position) -> (Value, Value) {
        self.game.bounds(position)
    }

    fn key(&self, _position: &G::Position) -> Option<u128> {
        None
    }
}

/// Solves the game with `side` tied to `choose`. That tries every defence, stalling included.
/// Returns the positions whose value the tie has lowered.
pub fn losses<G: Solvable>(
    solution: &Solution<G>,
    side: Side,
    mut choose: impl FnMut(&G::Position) -> G::Move,
) -> usize {
    let (game, mut choices) = (solution.game(), HashMap::new());
    let mut waiting = vec![game.start()];
    while let Some(position) = waiting.pop() {
        if let Entry::Vacant(entry) = choices.entry(position.clone()) {
            let moves = game.moves(&position);
            let choice = if game.to_move(&position) == side && !moves.is_empty() {
                choose(&position).to_string()
            } else {
                String::new()
            };
            waiting.extend(
                moves
                    .into_iter()
                    .filter(|(step, _)| choice.is_empty() || step.to_string() == choice)
                    .map(|(_, next)| next),
            );
            entry.insert(choice);
        }
    }
    let bound = Bound { game, side, choices };
    let tied = Reference::solve(&bound, [game.start()], &control()).unwrap();
    bound.choices.keys().filter(|at| tied.value(at).unwrap() != solution.value(at).unwrap()).count()
}

fn first_best_gets_the_value<G: Tested>() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..30 {
        let solution = solve(&G::random(&mut rng), &control()).unwrap();
        for side in [Side::Red, Side::Green] {
            let first = |at: &G::Position| probe(&solution, at).unwrap().best()[0].step.clone();
            assert_eq!(losses(&solution, side, first), 0, "{}", solution.game().flags());
        }
        let (game, line) =
            (solution.game(), best_line(&solution, &solution.game().start()).unwrap());
        let last = line.last().map_or(game.start(), |choice| choice.to.clone());
        let reached = game
            .result(&last)
            .unwrap_or(game.standing(&last))
            .seen_by(Side::Red, game.to_move(&last));
        assert_eq!(reached, solution.value(&game.start()).unwrap(), "{}", game.flags());
        let mut at = game.start();
        for choice in line {
            assert_eq!(
                probe(&solution, &at).unwrap().best()[0].step.to_string(),
                choice.step.to_string()
            );
            at = choice.to;
        }
    }
}

#[test]
fn in_stones() {
    first_best_gets_the_value::<Stones>();
}

#[test]
fn in_purses() {
    first_best_gets_the_value::<Purses>();
}

/// This shows that the tests above can fail.
#[test]
fn the_last_best_move_can_shuffle_for_ever() {
    let solution =
        solve(&Purses::from_flags("--purses 4 --coins 8 --passing never").unwrap(), &control())
            .unwrap();
    let last = |at: &_| probe(&solution, at).unwrap().best().last().unwrap().step;
    assert!(losses(&solution, Side::Red, last) > 0);
}
