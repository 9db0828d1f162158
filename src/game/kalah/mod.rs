//! Kalah, in the variant of Irving, Donkers and Uiterwijk, "Solving Kalah" (2000).
//!
//! Others have solved it, so it calibrates the engines.

mod notation;
mod rules;

pub(crate) use rules::MAX_PITS;
pub use rules::{EmptyCapture, Rules};

use super::{Game, Side, Value};

/// Kalah under one set of [`Rules`]. Make it with [`Variant`](crate::Variant).
#[derive(Clone, Debug)]
pub struct Kalah {
    rules: Rules,
}

/// Each side's pits and store, and the turn, written like `3,3,3/0/3,3,3/0/r`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Red's and Green's pits, in sowing order. Pits from `len` on are empty.
    pub(crate) pits: [[u8; MAX_PITS]; 2],
    pub(crate) stores: [u8; 2],
    pub(crate) len: u8,
    pub(crate) turn: Side,
}

/// The pit to sow, written as its number: `1` is the farthest from the mover's store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u8);

impl Position {
    /// The seeds in the pits of `side`, in sowing order.
    pub fn pits(&self, side: Side) -> &[u8] {
        &self.pits[side.index()][..usize::from(self.len)]
    }

    /// The seeds in the store of `side`.
    pub fn store(&self, side: Side) -> u8 {
        self.stores[side.index()]
    }

    /// The pits of `side` as the bytes of a word.
    fn word(&self, side: Side) -> u64 {
        u64::from_le_bytes(self.pits[side.index()])
    }

    /// The seeds in the pits of `side`. They fit a byte, so one product adds them in the top one.
    fn seeds(&self, side: Side) -> i16 {
        (self.word(side).wrapping_mul(0x0101_0101_0101_0101) >> 56) as i16
    }
}

impl Kalah {
    pub(crate) fn len(&self) -> usize {
        self.rules.pits as usize
    }

    /// All the seeds in the game.
    pub(crate) fn seeds(&self) -> u32 {
        2 * self.rules.pits * self.rules.seeds
    }

    #[inline]
    fn sow(&self, position: &Position, pit: usize) -> Position {
        let (own, other, len) = (position.turn.index(), (!position.turn).index(), self.len());
        let mut next = *position;
        // The ring is the mover's pits, the mover's store at `len`, and the opponent's pits.
        let mut at = pit;
        for _ in 0..std::mem::take(&mut next.pits[own][pit]) {
            at = if at == 2 * len { 0 } else { at + 1 };
            match at {
                _ if at < len => next.pits[own][at] += 1,
                _ if at == len => next.stores[own] += 1,
                _ => next.pits[other][at - len - 1] += 1,
            }
        }
        if at < len && next.pits[own][at] == 1 {
            let opposite = next.pits[other][len - 1 - at];
            if opposite > 0 || self.rules.empty_capture == EmptyCapture::Yes {
                next.stores[own] += 1 + opposite;
                (next.pits[own][at], next.pits[other][len - 1 - at]) = (0, 0);
            }
        }
        if at != len {
            next.turn = !position.turn;
        }
        next
    }
}

impl Game for Kalah {
    type Position = Position;
    type Move = Move;

    fn start(&self) -> Position {
        let side =
            std::array::from_fn(|pit| if pit < self.len() { self.rules.seeds as u8 } else { 0 });
        Position { pits: [side; 2], stores: [0; 2], len: self.len() as u8, turn: Side::Red }
    }

    fn to_move(&self, position: &Position) -> Side {
        position.turn
    }

    #[inline]
    fn for_each_move(&self, position: &Position, mut visit: impl FnMut(Move, Position)) {
        if self.result(position).is_none() {
            for pit in (0..self.len()).rev().filter(|&pit| position.pits(position.turn)[pit] > 0) {
                visit(Move(pit as u8 + 1), self.sow(position, pit));
            }
        }
    }

    #[inline]
    fn result(&self, position: &Position) -> Option<Value> {
        let (own, other) = (position.seeds(position.turn), position.seeds(!position.turn));
        (own == 0 || other == 0).then(|| self.standing(position) + Value::points(own - other))
    }

    #[inline]
    fn standing(&self, position: &Position) -> Value {
        let store = |side| i16::from(position.store(side));
        Value::points(store(position.turn) - store(!position.turn))
    }

    #[inline]
    fn layer(&self, position: &Position) -> u32 {
        (position.seeds(Side::Red) + position.seeds(Side::Green)) as u32
    }

    #[inline]
    fn bounds(&self, position: &Position) -> (Value, Value) {
        let (standing, open) =
            (self.standing(position), Value::points(self.layer(position) as i16));
        (standing - open, standing + open)
    }

    #[inline]
    fn key(&self, position: &Position) -> Option<u128> {
        Some(
            u128::from(position.word(position.turn)) << 64
                | u128::from(position.word(!position.turn)),
        )
    }

    /// A move that banks nothing brings seeds nearer to the mover's store.
    fn can_cycle(&self, _position: &Position) -> bool {
        false
    }

    fn canonical(&self, position: &Position) -> Position {
        let pits = [position.turn, !position.turn].map(|side| position.pits[side.index()]);
        Position { pits, stores: [0; 2], len: position.len, turn: Side::Red }
    }

    #[inline]
    fn promise(&self, from: &Position, to: &Position) -> i32 {
        let again = if to.turn == from.turn { 100 } else { 0 };
        again + i32::from(to.store(from.turn))
    }
}
