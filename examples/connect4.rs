//! Connect Four, solved from its rules alone. Run it with
//! `cargo run --release --example connect4 -- solve connect4 --width 5 --height 4`.

use std::fmt;

use serde::{Deserialize, Serialize};
use stonepurse::app::Registry;
use stonepurse::{
    Error, Game, Keyed, OptionKind, Presentation, Result, RuleOption, Side, Value, Variant,
};

/// Each column is a byte, with its lowest square in the lowest bit. This is the lowest row.
const BOTTOM: u64 = u64::from_le_bytes([1; 8]);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mirror {
    Yes,
    No,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Connect4 {
    width: u8,
    height: u8,
    mirror: Mirror,
}

impl Default for Connect4 {
    fn default() -> Self {
        Self { width: 7, height: 6, mirror: Mirror::Yes }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    /// The mover's discs, and in each column one more bit just above the top disc.
    key: u64,
    /// The discs of both sides, and how many they are.
    filled: u64,
    discs: u8,
    /// The width and the height.
    size: [u8; 2],
}

impl Position {
    /// Visits the move to each of these squares.
    #[inline(always)]
    fn drop_into(self, mut squares: u64, mut visit: impl FnMut(u8, Position)) {
        let Self { key, filled, discs, size } = self;
        while squares != 0 {
            let disc = squares & squares.wrapping_neg();
            squares ^= disc;
            let next =
                Self { key: (key ^ filled) + disc, filled: filled | disc, discs: discs + 1, size };
            visit(1 + disc.trailing_zeros() as u8 / 8, next);
        }
    }
}

impl Connect4 {
    #[inline(always)]
    fn bottom(&self) -> u64 {
        BOTTOM >> (64 - 8 * self.width)
    }

    #[inline(always)]
    fn playable(&self, position: &Position) -> u64 {
        position.key & !position.filled & !(BOTTOM << self.height)
    }

    /// The empty squares that would complete a line of four with these discs.
    #[inline(always)]
    fn threats(&self, position: &Position, discs: u64) -> u64 {
        let mut threats = discs << 1 & discs << 2 & discs << 3;
        for step in [7, 8, 9] {
            let [before, after] = [discs << step, discs >> step];
            threats |= before & before << step & (before << (2 * step) | after);
            threats |= after & after >> step & (after >> (2 * step) | before);
        }
        threats & ((self.bottom() << self.height) - self.bottom()) & !position.filled
    }

    /// The playable squares after which the opponent cannot win at once.
    #[inline(always)]
    fn safe(&self, position: &Position) -> u64 {
        let threats = self.threats(position, position.filled & !position.key);
        let playable = self.playable(position);
        let needed = match playable & threats {
            0 => playable,
            only if only.is_power_of_two() => only,
            _ => 0,
        };
        needed & !(threats >> 1)
    }
}

impl Game for Connect4 {
    type Position = Position;
    type Move = u8;

    fn start(&self) -> Position {
        self.position_of(self.bottom().into())
    }

    fn to_move(&self, position: &Position) -> Side {
        Side::BOTH[usize::from(position.discs % 2)]
    }

    #[inline]
    fn for_each_move(&self, position: &Position, visit: impl FnMut(u8, Position)) {
        if self.result(position).is_none() {
            position.drop_into(self.playable(position), visit);
        }
    }

    #[inline]
    fn result(&self, position: &Position) -> Option<Value> {
        let opponent = position.filled & !position.key;
        let lines = [1, 7, 8, 9].into_iter().fold(0, |lines, step| {
            let pairs = opponent & opponent >> step;
            lines | pairs & pairs >> (2 * step)
        });
        (lines != 0 || self.layer(position) == 0).then_some(Value::points(-i16::from(lines != 0)))
    }

    /// The empty squares.
    fn layer(&self, position: &Position) -> u32 {
        (self.width * self.height - position.discs).into()
    }

    fn key(&self, position: &Position) -> Option<u128> {
        Some(position.key.into())
    }

    fn key_bits(&self, _position: &Position) -> u32 {
        (8 * self.width - 7 + self.height).into()
    }

    /// The mover wins at once, or cannot stop the opponent from doing so.
    #[inline(always)]
    fn foreseen(&self, position: &Position) -> Option<Value> {
        if self.threats(position, position.key & position.filled) & self.playable(position) != 0 {
            return Some(Value::points(1));
        }
        (self.safe(position) == 0).then_some(Value::points(-1))
    }

    #[inline(always)]
    fn for_each_candidate(&self, position: &Position, visit: impl FnMut(u8, Position)) {
        position.drop_into(self.safe(position), visit);
    }

    /// A move looks better for each threat that its side then has, and best if the opponent cannot
    /// block them all. It looks bad if it lets the opponent block a threat that it stands under.
    /// Ties go to the centre and to the even rows.
    #[inline(always)]
    fn promise(&self, from: &Position, to: &Position) -> i32 {
        let threats = self.threats(to, to.filled & !to.key);
        let urgent = threats & self.playable(to);
        let disc = to.filled ^ from.filled;
        let [column, row] = [disc.ilog2() / 8, disc.ilog2() % 8].map(|at| at as i32);
        let off_centre = |at: i32, len: u8| (2 * at + 1 - i32::from(len)).abs();
        32 * threats.count_ones() as i32
            + 16 * i32::from(urgent != 0)
            + 256 * i32::from(urgent & (threats >> 1 | urgent.wrapping_sub(1)) != 0)
            - 64 * i32::from(self.threats(from, from.key & from.filled) & disc << 1 != 0)
            + 5 * (row % 2)
            - 2 * off_centre(column, self.width)
            - off_centre(row, self.height)
    }

    fn can_cycle(&self, _position: &Position) -> bool {
        false
    }

    #[inline]
    fn canonical(&self, &position: &Position) -> Position {
        let [key, filled] = [position.key, position.filled]
            .map(|board| board.swap_bytes() >> (64 - 8 * self.width));
        let is_lower = self.mirror == Mirror::Yes && key < position.key;
        std::hint::select_unpredictable(is_lower, Position { key, filled, ..position }, position)
    }
}

impl Keyed for Connect4 {
    /// The squares under each column's highest bit are filled.
    #[inline]
    fn position_of(&self, key: u128) -> Position {
        let down = |board: u64, rows: u32| board >> rows & (BOTTOM * (0xff >> rows));
        let filled =
            [1, 2, 4].into_iter().fold(down(key as u64, 1), |all, rows| all | down(all, rows));
        Position {
            key: key as u64,
            filled,
            discs: filled.count_ones() as u8,
            size: [self.width, self.height],
        }
    }
}

/// The rows from the top, like `....,.g..,.rr.`. Red begins.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let red = if self.discs.is_multiple_of(2) { self.key } else { !self.key };
        let square =
            |at: u8| ['.', '.', 'g', 'r'][(2 * (self.filled >> at & 1) + (red >> at & 1)) as usize];
        let row = |row| (0..self.size[0]).map(|column| square(8 * column + row)).collect();
        f.write_str(&(0..self.size[1]).rev().map(row).collect::<Vec<String>>().join(","))
    }
}

impl Variant for Connect4 {
    const NAME: &'static str = "connect4";
    const OPTIONS: &'static [RuleOption] = &[
        RuleOption::new("width", OptionKind::Number, "The columns, 1 to 8"),
        RuleOption::new("height", OptionKind::Number, "The rows, 1 to 7"),
        RuleOption::new("mirror", OptionKind::Choice(&["yes", "no"]), "Count mirror images once"),
    ];
    type Rules = Self;

    fn new(rules: Self) -> Result<Self> {
        match (rules.width, rules.height) {
            (1..=8, 1..=7) => Ok(rules),
            (1..=8, _) => Err(Error::bad_option("height", "must be from 1 to 7".into())),
            _ => Err(Error::bad_option("width", "must be from 1 to 8".into())),
        }
    }

    fn rules(&self) -> &Self {
        self
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let text = text.trim().to_lowercase();
        let rows = || text.rsplit(',').zip(0..self.height);
        let squares =
            || rows().flat_map(|(row, y)| row.chars().zip((y..8 * self.width).step_by(8)));
        let [red, green] = ['r', 'g']
            .map(|side| squares().map(|(disc, at)| u64::from(disc == side) << at).sum::<u64>());
        let mover = if red.count_ones() == green.count_ones() { red } else { green };
        let position = self.position_of(
            (u128::from(red | green) + u128::from(self.start().key)) | u128::from(mover),
        );
        // Whatever was misspelt, or hangs in the air, is not written back.
        if !text.is_empty()
            && (position.to_string() != text
                || red.count_ones().wrapping_sub(green.count_ones()) > 1)
        {
            return Err(Error::Notation(format!(
                "{text:?} is not a position like {}",
                self.start()
            )));
        }
        Ok(position)
    }

    fn board(&self, position: &Position) -> String {
        let rows = position.to_string() + "," + &"12345678"[..self.width.into()];
        rows.split(',').map(|row| row.replace("", " ").trim_end().to_owned() + "\n").collect()
    }

    fn presentation(&self) -> &impl Presentation<Self> {
        self
    }
}

impl Presentation<Self> for Connect4 {
    fn guide(&self) -> Vec<String> {
        let rules = "A move names a column, and drops a disc into its lowest free square. Four of \
                     your discs in a row, a column or a diagonal win. A full board is a draw.";
        vec![rules.into()]
    }
}

fn main() -> std::process::ExitCode {
    stonepurse::command_line(&Registry::default().with::<Connect4>())
}
