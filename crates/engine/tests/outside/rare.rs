//! Mistakes that only a long line shows, so that no sample refutes them.

use itertools::iproduct;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Game, Side, Value};
use stonepurse_engine::search::Searcher;
use stonepurse_engine::solve::{Reference, Values};

use crate::common::control;
use crate::maze::{Maze, Rules};

#[derive(PartialEq)]
enum Slip {
    Bounds,
    Panic,
    NoMoves,
}

/// The sides count up in turn, and whoever reaches the end wins. Random games are given up long
/// before they come to the slip.
struct Count(Slip);

const MISTAKEN: u32 = 3000;
const END: u32 = 3101;

impl Game for Count {
    type Position = u32;
    type Move = u8;

    fn start(&self) -> u32 {
        0
    }

    fn to_move(&self, count: &u32) -> Side {
        Side::BOTH[*count as usize % 2]
    }

    fn for_each_move(&self, &count: &u32, mut visit: impl FnMut(u8, u32)) {
        assert!(self.0 != Slip::Panic || count != MISTAKEN, "a slip");
        if count < END && (self.0 != Slip::NoMoves || count != MISTAKEN) {
            visit(1, count + 1);
        }
    }

    fn result(&self, &count: &u32) -> Option<Value> {
        (count == END).then_some(Value::points(-1))
    }

    fn bounds(&self, &count: &u32) -> (Value, Value) {
        let is_tight = self.0 == Slip::Bounds && count == MISTAKEN;
        (Value::points(-1), Value::points(if is_tight { 0 } else { 1 }))
    }

    fn key(&self, &count: &u32) -> Option<u128> {
        Some(count.into())
    }
}

fn search<G: Game>(game: &G) -> Result<Option<Value>> {
    Ok(Searcher::new(game).hash(1 << 20).search(&game.start(), &control())?.bounds.value())
}

#[test]
fn a_slip_that_a_search_meets_is_an_error_that_names_a_position() {
    for (slip, cause) in [
        (Slip::Bounds, "at 3000: its `bounds` are -1 and 0, but it is worth at least +1"),
        (Slip::Panic, "at 3000: here or one move later, its code fails"),
        (Slip::NoMoves, "at 3000: it has no moves"),
    ] {
        let error = search(&Count(slip)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn bounds_that_are_too_tight_never_give_a_wrong_score() {
    let mut refused = 0;
    for (seed, most_to_come) in iproduct!(0..25, [None, Some(2), Some(4)]) {
        let rules = Rules { seed, floors: 12, rooms: 300, stake: 3, shift: 8, ..Rules::default() };
        let game = &Maze::<false>(Rules { most_to_come, ..rules });
        let reference = Reference::solve(game, [game.start()], &control()).unwrap();
        match search(game) {
            Ok(value) => assert_eq!(value, reference.get(&game.start()).unwrap(), "{game:?}"),
            Err(error) => {
                assert!(
                    most_to_come.is_some() && error.to_string().contains("`bounds`"),
                    "{error}"
                );
                refused += 1;
            }
        }
    }
    assert!(refused > 20, "{refused}");
}
