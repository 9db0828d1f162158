//! Connect Four in the plainest way, with ordinary mistakes to order.
//!
//! The variable `FOUR_CHANGE` stands for an edit of the rules, which no option shows. With
//! `columns`, no column wins. With `rare`, one of the finished boards of 4 × 4 is a draw.

use std::fmt;

use serde::{Deserialize, Serialize};
use stonepurse::{Error, Game, Keyed, OptionKind, Result, RuleOption, Side, Value, Variant};

const HEIGHT: usize = 4;
const MOST_WIDTH: usize = 6;
/// The board that the change `rare` makes a draw. Red has just won there.
const RARE: &str = "rrrr,ggg,,";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mistake {
    #[default]
    None,
    /// One of the two diagonals does not win, although `canonical` mirrors the board.
    Diagonal,
    /// The key is cut to 32 bits.
    Key,
    /// The bounds say that nobody wins in the last four plies.
    Bounds,
    /// The bounds are ±0.5.
    Halves,
    /// The code panics at a full column.
    Panic,
    /// The parser drops the last disc of the first column, if that is full.
    Parser,
    /// `foreseen` calls a win at once a draw.
    Foreseen,
    /// `for_each_candidate` leaves out the moves that win at once.
    Candidates,
    /// `for_each_candidate` gives no move in the last ply.
    Silent,
    /// `canonical_key` is not mirrored.
    Unmirrored,
    /// `foreseen` calls every board with four discs a draw, which no short look ahead refutes.
    Rash,
    /// `for_each_candidate` tries only the first move, where a board has four discs.
    Lazy,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    width: u8,
    mistake: Mistake,
}

impl Default for Rules {
    fn default() -> Self {
        Self { width: 4, mistake: Mistake::None }
    }
}

#[derive(Clone, Debug)]
pub struct Four {
    rules: Rules,
    /// The steps of a line, to the right and upwards.
    directions: Vec<(usize, isize)>,
    drawn: Option<Board>,
}

/// A column has a bit for each disc, 1 for Red, under one more bit that marks its top. A column
/// that is not on the board is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board([u8; MOST_WIDTH]);

impl Board {
    fn height(&self, column: usize) -> usize {
        self.0.get(column).and_then(|discs| discs.checked_ilog2()).unwrap_or(0) as usize
    }

    fn is_red(&self, column: usize, row: usize) -> Option<bool> {
        let above = self.height(column).checked_sub(row.checked_add(1)?)?;
        Some(self.0[column] >> above & 1 == 1)
    }

    fn discs(&self) -> usize {
        (0..MOST_WIDTH).map(|column| self.height(column)).sum()
    }
}

/// The columns from the left, each from the bottom, like `rg,,r,`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |discs| format!("{discs:b}")[1..].replace('1', "r").replace('0', "g");
        let columns: Vec<_> = self.0.iter().filter(|&&discs| discs > 0).map(text).collect();
        f.write_str(&columns.join(","))
    }
}

impl Four {
    fn width(&self) -> usize {
        self.rules.width.into()
    }

    fn has_line(&self, board: &Board) -> bool {
        let begins_line = |column, row: usize, &(right, up): &(usize, isize)| {
            let disc = |at: usize| {
                board.is_red(column + at * right, row.wrapping_add_signed(at as isize * up))
            };
            (1..4).all(|at| disc(at) == disc(0))
        };
        (0..self.width()).any(|column| {
            (0..board.height(column))
                .any(|row| self.directions.iter().any(|step| begins_line(column, row, step)))
        })
    }
}

impl Game for Four {
    type Position = Board;
    type Move = usize;

    fn start(&self) -> Board {
        Board(std::array::from_fn(|column| (column < self.width()).into()))
    }

    fn to_move(&self, board: &Board) -> Side {
        Side::BOTH[board.discs() % 2]
    }

    fn for_each_move(&self, board: &Board, mut visit: impl FnMut(usize, Board)) {
        let width = if self.result(board).is_some() { 0 } else { self.width() };
        for column in 0..width {
            if board.height(column) == HEIGHT {
                assert!(self.rules.mistake != Mistake::Panic, "the column is full");
                continue;
            }
            let mut next = *board;
            next.0[column] = 2 * next.0[column] + u8::from(self.to_move(board) == Side::Red);
            visit(column + 1, next);
        }
    }

    fn result(&self, board: &Board) -> Option<Value> {
        if self.drawn.is_some_and(|drawn| self.canonical(&drawn) == self.canonical(board)) {
            return Some(Value::ZERO);
        }
        let is_lost = self.has_line(board);
        (is_lost || self.layer(board) == 0).then_some(Value::points(-i16::from(is_lost)))
    }

    fn layer(&self, board: &Board) -> u32 {
        (self.width() * HEIGHT - board.discs()) as u32
    }

    fn bounds(&self, board: &Board) -> (Value, Value) {
        let most = Value::from_halves(match self.rules.mistake {
            Mistake::Bounds if self.layer(board) <= 4 => 0,
            Mistake::Halves => 1,
            _ => 2,
        });
        (-most, most)
    }

    fn key(&self, board: &Board) -> Option<u128> {
        let key = board.0.iter().rev().fold(0, |key, &discs| key << 8 | u128::from(discs));
        Some(if self.rules.mistake == Mistake::Key { key % (1 << 32) } else { key })
    }

    fn foreseen(&self, board: &Board) -> Option<Value> {
        let is_drawn = match self.rules.mistake {
            Mistake::Foreseen => self.moves(board).iter().any(|(_, next)| self.has_line(next)),
            Mistake::Rash => board.discs() == 4,
            _ => false,
        };
        is_drawn.then_some(Value::ZERO)
    }

    fn for_each_candidate(&self, board: &Board, mut visit: impl FnMut(usize, Board)) {
        let mut is_first = true;
        self.for_each_move(board, |column, next| {
            let is_left_out = match self.rules.mistake {
                Mistake::Candidates => self.has_line(&next),
                Mistake::Silent => self.layer(board) == 1,
                Mistake::Lazy => board.discs() == 4 && !std::mem::take(&mut is_first),
                _ => false,
            };
            if !is_left_out {
                visit(column, next);
            }
        });
    }

    fn canonical_key(&self, board: &Board) -> Option<u128> {
        let is_unmirrored = self.rules.mistake == Mistake::Unmirrored;
        self.key(&if is_unmirrored { *board } else { self.canonical(board) })
    }

    fn canonical(&self, board: &Board) -> Board {
        let mut mirrored = *board;
        mirrored.0[..self.width()].reverse();
        mirrored.min(*board)
    }
}

impl Keyed for Four {
    fn position_of(&self, key: u128) -> Board {
        Board(std::array::from_fn(|column| key.to_le_bytes()[column]))
    }
}

impl Variant for Four {
    const NAME: &'static str = "four";
    const OPTIONS: &'static [RuleOption] = &[
        RuleOption::new("width", OptionKind::Number, "The columns"),
        RuleOption::new(
            "mistake",
            OptionKind::Choice(&[
                "none",
                "diagonal",
                "key",
                "bounds",
                "halves",
                "panic",
                "parser",
                "foreseen",
                "candidates",
                "silent",
                "unmirrored",
                "rash",
                "lazy",
            ]),
            "What is wrong with the code",
        ),
    ];
    type Rules = Rules;

    fn new(rules: Rules) -> Result<Self> {
        let change = std::env::var("FOUR_CHANGE").unwrap_or_default();
        let mut directions = vec![(1, 0), (0, 1), (1, 1), (1, -1)];
        if change == "columns" {
            directions.remove(1);
        } else if rules.mistake == Mistake::Diagonal {
            directions.truncate(3);
        }
        let game = Self { rules, directions, drawn: None };
        let drawn = (change == "rare").then(|| game.parse_position(RARE)).transpose()?;
        Ok(Self { drawn, ..game })
    }

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn parse_position(&self, text: &str) -> Result<Board> {
        let mut board = self.start();
        for (discs, column) in board.0.iter_mut().zip(text.split(',')) {
            let letters = column.chars().take(HEIGHT);
            *discs = letters.fold(1, |discs, letter| 2 * discs + u8::from(letter == 'r'));
        }
        let misspelt = || Error::Notation(format!("{text:?} is not a position"));
        let mut board = (board.to_string() == text).then_some(board).ok_or_else(misspelt)?;
        if self.rules.mistake == Mistake::Parser && board.height(0) == HEIGHT {
            board.0[0] >>= 1;
        }
        Ok(board)
    }
}
