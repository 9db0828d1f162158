//! A game's positions and moves, as they were read from Python.
//!
//! Only one position of each class has its moves here, the class's *representative*. Those moves
//! lead to positions as they occur, which need not be representatives.

use smol_str::SmolStr;
use stonepurse::Value;

use super::code::Position;

/// A move: the number of its text, and the number of the position that it leads to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub step: u32,
    pub to: u32,
}

pub struct Class {
    pub representative: u32,
    /// If the game is over, what the result adds to the standing.
    pub ending: Option<Value>,
    /// Where the class's edges end. They begin where those of the previous class end.
    pub edges_end: usize,
}

pub struct Graph {
    /// The number of the position from which all was listed.
    pub root: u32,
    pub positions: Vec<Position>,
    /// The texts of the moves.
    pub steps: Vec<SmolStr>,
    pub classes: Vec<Class>,
    pub edges: Vec<Edge>,
}

/// What a move adds to the mover's standing.
#[inline]
pub fn gain(from: &Position, to: &Position) -> Value {
    to.standing.seen_by(from.to_move, to.to_move) - from.standing
}

impl Graph {
    #[inline]
    pub fn position(&self, number: u32) -> &Position {
        &self.positions[number as usize]
    }

    #[inline]
    pub fn class(&self, class: u32) -> &Class {
        &self.classes[class as usize]
    }

    #[inline]
    pub fn representative(&self, class: u32) -> &Position {
        self.position(self.class(class).representative)
    }

    /// The moves of a class's representative.
    #[inline]
    pub fn edges(&self, class: u32) -> &[Edge] {
        let first = class.checked_sub(1).map_or(0, |previous| self.class(previous).edges_end);
        &self.edges[first..self.class(class).edges_end]
    }

    /// Whether the values say more than who wins.
    pub fn has_score(&self) -> bool {
        let is_outcome = |value: Value| matches!(value.halves(), -2 | 0 | 2);
        !self.classes.iter().filter_map(|class| class.ending).all(is_outcome)
            || self.positions.iter().any(|position| position.standing != Value::ZERO)
    }
}
