//! Quixo, as a game from outside the crate. `docs/library.md` has its rules, and goes through this
//! file. Run it with `cargo run --release --example quixo -- solve quixo --size 4`.

use std::fmt;
use std::ops::Range;
use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use stonepurse::app::Registry;
use stonepurse::{
    Error, Game, OptionKind, Place, Result, RuleOption, Side, Solvable, Space, Value, Variant,
};

/// Some squares, a bit each, row by row from the top.
type Squares = u16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Rules {
    size: u8,
}

impl Default for Rules {
    fn default() -> Self {
        Self { size: 3 }
    }
}

#[derive(Clone, Debug)]
struct Quixo {
    rules: Rules,
    lines: Vec<Squares>,
    pushes: Vec<Push>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    mover: Squares,
    opponent: Squares,
    turn: Side,
    size: u8,
}

/// Takes the tile on `from`, slides the tiles up to `to` into the gap, and puts it on `to`.
#[derive(Clone, Copy, Debug)]
struct Push {
    from: u8,
    to: u8,
    sliding: Squares,
    /// The rotation of the bits that takes each sliding tile one square towards `from`.
    rotation: u32,
    size: u8,
}

impl Push {
    fn new(from: u8, to: u8, size: u8) -> Self {
        let step = if from / size == to / size { 1 } else { size };
        let between = (from.min(to)..=from.max(to)).step_by(step.into());
        let sliding = between.filter(|&square| square != from).map(|square| 1 << square).sum();
        let rotation = if from > to { step } else { 16 - step }.into();
        Self { from, to, sliding, rotation, size }
    }

    #[inline]
    fn slide(self, tiles: Squares) -> Squares {
        let resting = tiles & !self.sliding & !(1 << self.from);
        resting | (tiles & self.sliding).rotate_left(self.rotation)
    }
}

impl Game for Quixo {
    type Position = Position;
    type Move = Push;

    fn start(&self) -> Position {
        Position { mover: 0, opponent: 0, turn: Side::Red, size: self.rules.size }
    }

    fn to_move(&self, position: &Position) -> Side {
        position.turn
    }

    #[inline]
    fn for_each_move(&self, position: &Position, mut visit: impl FnMut(Push, Position)) {
        if self.result(position).is_some() {
            return;
        }
        for &push in self.pushes.iter().filter(|push| position.opponent & 1 << push.from == 0) {
            let mover = push.slide(position.opponent);
            let opponent = push.slide(position.mover) | 1 << push.to;
            visit(push, Position { mover, opponent, turn: !position.turn, ..*position });
        }
    }

    #[inline]
    fn result(&self, position: &Position) -> Option<Value> {
        let has_line = |tiles: Squares| self.lines.iter().any(|line| line & !tiles == 0);
        let loss = || has_line(position.opponent).then_some(Value::points(-1));
        has_line(position.mover).then_some(Value::points(1)).or_else(loss)
    }

    /// Endless play is a draw.
    fn standing(&self, _position: &Position) -> Value {
        Value::ZERO
    }

    /// The blank tiles.
    fn layer(&self, position: &Position) -> u32 {
        u32::from(position.size.pow(2)) - (position.mover | position.opponent).count_ones()
    }

    fn bounds(&self, _position: &Position) -> (Value, Value) {
        (Value::points(-1), Value::points(1))
    }

    /// The colours make no difference.
    fn key(&self, position: &Position) -> Option<u128> {
        Some(u128::from(position.mover) << 16 | u128::from(position.opponent))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mover, opponent] = if self.turn == Side::Red { ['r', 'g'] } else { ['g', 'r'] };
        for square in 0..self.size.pow(2) {
            let comma = if square > 0 && square % self.size == 0 { "," } else { "" };
            let owner = (self.mover >> square & 1) + 2 * (self.opponent >> square & 1);
            write!(f, "{comma}{}", ['.', mover, opponent][usize::from(owner)])?;
        }
        write!(f, "/{mover}")
    }
}

/// Like `a1-c1`, with the columns as letters and the rows counted from the top.
impl fmt::Display for Push {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = |square| char::from(b'a' + square % self.size);
        let row = |square| 1 + square / self.size;
        write!(f, "{}{}-{}{}", column(self.from), row(self.from), column(self.to), row(self.to))
    }
}

impl Variant for Quixo {
    const NAME: &'static str = "quixo";
    const OPTIONS: &'static [RuleOption] =
        &[RuleOption::new("size", OptionKind::Number, "The squares along a side, 3 or 4")];
    type Rules = Rules;

    fn new(rules: Rules) -> Result<Self> {
        let size @ (3 | 4) = rules.size else {
            return Err(Error::Rules(format!("--size is {}; it must be 3 or 4", rules.size)));
        };
        let last = size - 1;
        let line = |first: u8, step: u8| (0..size).map(|at| 1 << (first + at * step)).sum();
        let mut lines = vec![line(0, size + 1), line(last, last)];
        lines.extend((0..size).flat_map(|at| [line(at * size, 1), line(at, size)]));
        let mut pushes = Vec::new();
        for from in 0..size * size {
            let (row, column) = (from / size, from % size);
            let ends = [row * size, row * size + last, column, last * size + column];
            let others = ends.into_iter().filter(|&to| to != from && ends.contains(&from));
            pushes.extend(others.map(|to| Push::new(from, to, size)));
        }
        Ok(Self { rules, lines, pushes })
    }

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let text = text.trim().to_lowercase();
        let squares = || text.bytes().filter(|&tile| tile != b',').zip(0..self.rules.size.pow(2));
        let tiles = |of| squares().map(|(tile, at)| Squares::from(tile == of) << at).sum();
        let turn = if text.ends_with('r') { Side::Red } else { Side::Green };
        let [mover, opponent] = if turn == Side::Red { *b"rg" } else { *b"gr" }.map(tiles);
        let position = Position { mover, opponent, turn, size: self.rules.size };
        // Whatever was misspelt is not written back.
        if position.to_string() != text {
            return Err(Error::Notation(format!(
                "{text:?} is not a position like {}",
                self.start()
            )));
        }
        Ok(position)
    }

    fn with_other_turn(&self, at: &Position) -> Option<Position> {
        Some(Position { mover: at.opponent, opponent: at.mover, turn: !at.turn, ..*at })
    }

    fn unit(&self) -> Option<&'static str> {
        None
    }
}

/// A tier has the boards with one number of blanks. They are ordered by their marked squares, and
/// then by which of those are the mover's, read as a binary number.
struct Boards {
    size: u8,
    /// For each tier, its sets of marked squares.
    sets: Vec<Vec<Squares>>,
    /// For each such set, the place of its first board.
    firsts: Vec<Place>,
    /// For two bytes, the bits of the second that the first has, side by side.
    packed: Vec<[u8; 256]>,
}

/// Puts the lowest bits of `bits` on the squares of `marked`.
fn spread(mut bits: u64, mut marked: Squares) -> Squares {
    let mut tiles = 0;
    while marked != 0 {
        tiles |= (bits as Squares & 1) << marked.trailing_zeros();
        marked &= marked - 1;
        bits >>= 1;
    }
    tiles
}

impl Solvable for Quixo {
    type Space = Boards;

    fn space(&self) -> Result<Boards> {
        let squares = usize::from(self.rules.size.pow(2));
        let mut sets = vec![Vec::new(); squares + 1];
        let mut firsts = Vec::new();
        for marked in 0..=Squares::MAX >> (16 - squares) {
            let tier = squares - marked.count_ones() as usize;
            firsts.push(Place { tier, rank: (sets[tier].len() as u64) << marked.count_ones() });
            sets[tier].push(marked);
        }
        let mut packed = vec![[0; 256]; 256];
        for (marked, packed) in (0..).zip(&mut packed) {
            for bits in 0..1 << Squares::count_ones(marked) {
                packed[usize::from(spread(bits, marked))] = bits as u8;
            }
        }
        Ok(Boards { size: self.rules.size, sets, firsts, packed })
    }
}

impl Space for Boards {
    type Position = Position;

    fn tiers(&self) -> usize {
        self.sets.len()
    }

    fn size(&self, tier: usize) -> u64 {
        (self.sets[tier].len() as u64) << self.sets[tier][0].count_ones()
    }

    #[inline]
    fn rank(&self, position: &Position) -> Option<Place> {
        let marked = position.mover | position.opponent;
        let first = self.firsts.get(usize::from(marked)).filter(|_| position.size == self.size)?;
        let byte = |tiles: Squares, at: u32| usize::from((tiles >> (8 * at)) as u8);
        let bits = |at| u64::from(self.packed[byte(marked, at)][byte(position.mover, at)]);
        let rank = first.rank + (bits(1) << byte(marked, 0).count_ones() | bits(0));
        Some(Place { rank, ..*first })
    }

    fn unrank(&self, tier: usize, ranks: Range<u64>, mut visit: impl FnMut(Position)) {
        let sets = &self.sets[tier];
        let tiles = sets[0].count_ones();
        for rank in ranks {
            let marked = sets[(rank >> tiles) as usize];
            let mover = spread(rank, marked);
            visit(Position { mover, opponent: marked ^ mover, turn: Side::Red, size: self.size });
        }
    }
}

fn main() -> ExitCode {
    stonepurse::command_line(&Registry::standard().with::<Quixo>())
}
