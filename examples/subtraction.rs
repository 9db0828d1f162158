//! The shortest game: take one, two or three from a heap, and whoever takes the last one wins. Run
//! it with `cargo run --release --example subtraction -- solve subtraction`.

use stonepurse::app::Registry;
use stonepurse::{Error, Game, Keyed, Result, Side, Value, Variant};

#[derive(Clone, Debug)]
struct Subtraction;

/// What is left of the heap, and the side to move.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Position(u32, Side);

impl std::fmt::Display for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.0, self.1.letter())
    }
}

impl Game for Subtraction {
    type Position = Position;
    type Move = u32;

    fn start(&self) -> Position {
        Position(21, Side::Red)
    }

    fn to_move(&self, position: &Position) -> Side {
        position.1
    }

    fn for_each_move(&self, position: &Position, mut visit: impl FnMut(u32, Position)) {
        let Position(left, turn) = *position;
        (1..=left.min(3)).for_each(|taken| visit(taken, Position(left - taken, !turn)));
    }

    fn result(&self, position: &Position) -> Option<Value> {
        (position.0 == 0).then_some(Value::points(-1))
    }

    fn key(&self, position: &Position) -> Option<u128> {
        Some(position.0.into())
    }
}

impl Keyed for Subtraction {
    fn position_of(&self, key: u128) -> Position {
        Position(key as u32, Side::Red)
    }
}

impl Variant for Subtraction {
    const NAME: &'static str = "subtraction";
    type Rules = ();

    fn new((): ()) -> Result<Self> {
        Ok(Self)
    }

    fn rules(&self) -> &() {
        &()
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        match text.split_once('/').map(|(left, turn)| (left.parse(), turn)) {
            Some((Ok(left), "r")) => Ok(Position(left, Side::Red)),
            Some((Ok(left), "g")) => Ok(Position(left, Side::Green)),
            _ => Err(Error::Notation(format!("{text:?} is not a position like 21/r"))),
        }
    }
}

fn main() -> std::process::ExitCode {
    stonepurse::command_line(&Registry::default().with::<Subtraction>())
}
