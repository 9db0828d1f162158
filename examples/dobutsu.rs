//! Dobutsu Shogi, solved from its rules alone. Run it with
//! `cargo run --release --example dobutsu -- solve dobutsu`.
//!
//! Positions are counted as Tetsuro Tanaka did in 2009. The game is over, and won, if the side to
//! move can take the lion. Otherwise it is over, and lost, if the other lion stands on the mover's
//! home rank. A chick may be dropped on any free square, and endless play is a draw.

use std::fmt;

use stonepurse::app::Registry;
use stonepurse::{Error, Game, Keyed, Result, Side, Value, Variant};

const CHICK: u64 = 1;
const HEN: u64 = 4;
const LION: u64 = 5;
/// Added to a piece of the side that is not to move.
const OPPOSING: u64 = 8;
/// The letter of each piece. The three after the empty square can be held in hand.
const LETTERS: &[u8] = b".CEGHL??.ceghl";

/// Where each square lies, counted rank by rank from the left of the mover's home. Squares that a
/// half turn or the mirror exchanges have neighbouring numbers. So positions with close keys have
/// successors with close keys, and the solve finds most of them in the processor's cache.
const PLACES: [u8; 12] = [0, 11, 2, 9, 3, 8, 5, 6, 1, 10, 4, 7];
/// The lowest of each square's four bits, and those of the mover's home rank.
const SQUARES: u64 = 0x1111_1111_1111;
const HOME: u64 = 0x0001_0000_0101;

/// For each of the mover's pieces and each square, the squares that it reaches, as in [`SQUARES`].
static REACH: [[u64; 12]; 16] = {
    // Each piece's steps, from the three forward to the three backward.
    const STEPS: [u16; 6] =
        [0, 0b010_000_000, 0b101_000_101, 0b010_101_010, 0b111_101_010, 0b111_101_111];
    let mut reach = [[0; 12]; 16];
    let mut at = 0;
    while at < STEPS.len() * 12 * 12 {
        let (piece, from, to) = (at / 144, at / 12 % 12, at % 12);
        let rank = (PLACES[to] / 3 + 1).wrapping_sub(PLACES[from] / 3);
        let file = (PLACES[to] % 3 + 1).wrapping_sub(PLACES[from] % 3);
        if rank < 3 && file < 3 && STEPS[piece] >> (3 * rank + file) & 1 == 1 {
            reach[piece][from] |= 1 << (4 * to);
        }
        at += 1;
    }
    reach
};

#[derive(Clone, Debug)]
struct Dobutsu;

/// The game as the side to move sees it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    /// Four bits for each square.
    board: u64,
    /// Two bits for each of chick, elephant and giraffe: the mover's, and then the opponent's.
    hands: u16,
    turn: Side,
}

/// A piece goes to a square, from another square or from the hand.
#[derive(Clone, Copy)]
struct Move {
    piece: u8,
    from: Option<u8>,
    to: u8,
    turn: Side,
}

/// The numbers of some squares, which are given as in [`SQUARES`].
fn each(mut squares: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let square = (squares != 0).then(|| squares.trailing_zeros() as u8 / 4)?;
        squares &= squares - 1;
        Some(square)
    })
}

fn occupied(board: u64) -> u64 {
    (board | board >> 1 | board >> 2 | board >> 3) & SQUARES
}

/// Exchanges the bits of `mask` with those that lie `shift` bits higher.
fn swapped(board: u64, mask: u64, shift: u32) -> u64 {
    let changes = (board ^ board >> shift) & mask;
    board ^ changes ^ changes << shift
}

fn square_at(place: u8) -> u8 {
    PLACES.iter().take_while(|&&other| other != place).count() as u8
}

/// One piece of this kind in the mover's hand.
fn in_hand(piece: u64) -> u16 {
    if piece == HEN { 1 } else { (1 << (2 * piece)) >> 2 }
}

impl Position {
    fn piece(&self, square: u8) -> u64 {
        self.board >> (4 * square) & 15
    }

    /// The same game as the other side sees it, with that side to move.
    fn turned(self) -> Self {
        let board = swapped(self.board ^ (occupied(self.board) * OPPOSING), 0x0f0f_0f0f_0f0f, 4);
        Self { board, hands: self.hands >> 6 | (self.hands % 64) << 6, turn: !self.turn }
    }
}

impl Game for Dobutsu {
    type Position = Position;
    type Move = Move;

    fn start(&self) -> Position {
        Position { board: 0x91d5_0000_b3a2, hands: 0, turn: Side::Red }
    }

    fn to_move(&self, position: &Position) -> Side {
        position.turn
    }

    #[inline]
    fn for_each_move(&self, position: &Position, mut visit: impl FnMut(Move, Position)) {
        let Position { board, hands, turn } = *position;
        if self.result(position).is_some() {
            return;
        }
        let own = occupied(board) & !(board >> 3);
        let on_board = each(own).map(|from| (position.piece(from), Some(from)));
        let held = (CHICK..HEN).filter(|&piece| hands & (3 * in_hand(piece)) != 0);
        for (piece, from) in on_board.chain(held.map(|piece| (piece, None))) {
            let (targets, board, hands) = match from.map(usize::from) {
                Some(at) => (REACH[piece as usize][at] & !own, board ^ piece << (4 * at), hands),
                None => (SQUARES ^ occupied(board), board, hands - in_hand(piece)),
            };
            for to in each(targets) {
                let is_promoted = piece == CHICK && from.is_some() && PLACES[usize::from(to)] >= 9;
                let placed = if is_promoted { HEN } else { piece };
                let board = board & !(15 << (4 * to)) | placed << (4 * to);
                let hands = hands + in_hand(position.piece(to) % OPPOSING);
                let step = Move { piece: piece as u8, from, to, turn };
                visit(step, Position { board, hands, turn }.turned());
            }
        }
    }

    #[inline]
    fn result(&self, position: &Position) -> Option<Value> {
        let lion = SQUARES ^ occupied(position.board ^ (SQUARES * (LION + OPPOSING)));
        let reach = |square| REACH[position.piece(square) as usize][usize::from(square)];
        let can_take = (0..12).map(reach).fold(0, |all, reach| all | reach) & lion != 0;
        (can_take | (lion & HOME != 0)).then_some(Value::points(if can_take { 1 } else { -1 }))
    }

    fn key(&self, position: &Position) -> Option<u128> {
        Some((u64::from(position.hands) << 48 | position.board).into())
    }

    fn canonical(&self, position: &Position) -> Position {
        let mirrored = swapped(position.board, 0x00ff_00ff, 8);
        Position { board: position.board.min(mirrored), turn: Side::Red, ..*position }
    }
}

impl Keyed for Dobutsu {
    fn position_of(&self, key: u128) -> Position {
        Position { board: key as u64 % (1 << 48), hands: (key >> 48) as u16, turn: Side::Red }
    }
}

/// The ranks from Green's home, the pieces in hand and the turn, like `gle,.c.,.C.,ELG/-/r`. Red's
/// pieces are in capitals.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let red = if self.turn == Side::Red { *self } else { self.turned() };
        let letter = |place| LETTERS[red.piece(square_at(place)) as usize] as char;
        let rank = |rank: u8| (3 * rank..3 * rank + 3).map(letter).collect();
        let held =
            |(at, letter): (u16, &str)| letter.repeat(usize::from(red.hands >> (2 * at) & 3));
        let hands: String = (0..).zip(["C", "E", "G", "c", "e", "g"]).map(held).collect();
        let ranks: [String; 4] = [3, 2, 1, 0].map(rank);
        write!(f, "{}/{hands:-<1}/{}", ranks.join(","), self.turn.letter())
    }
}

/// Like `b2b3`, or `C*a2` for a drop. Rank 1 is Red's home.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |square: u8| {
            let place = PLACES[usize::from(square) ^ usize::from(self.turn == Side::Green)];
            format!("{}{}", char::from(b'a' + place % 3), 1 + place / 3)
        };
        let drop = || format!("{}*", LETTERS[usize::from(self.piece)] as char);
        write!(f, "{}{}", self.from.map_or_else(drop, name), name(self.to))
    }
}

impl Variant for Dobutsu {
    const NAME: &'static str = "dobutsu";
    type Rules = ();

    fn new((): ()) -> Result<Self> {
        Ok(Self)
    }

    fn rules(&self) -> &() {
        &()
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let text = text.trim();
        let [ranks, hands, turn] =
            text.split('/').collect::<Vec<_>>().try_into().unwrap_or_default();
        let code =
            |letter: u8| LETTERS.iter().position(|&other| other == letter).unwrap_or(0) as u64;
        let squares = ranks.rsplit(',').flat_map(str::bytes).zip((0..12).map(square_at));
        let held =
            hands.bytes().filter_map(|letter| b"CEGceg".iter().position(|&other| other == letter));
        let red = Position {
            board: squares.map(|(letter, square)| code(letter) << (4 * square)).sum(),
            hands: held.take(6).map(|at| 1 << (2 * at)).sum(),
            turn: Side::Red,
        };
        let position = if turn == "g" { red.turned() } else { red };
        let count = |letters: &str| {
            format!("{ranks}{hands}").matches(|letter| letters.contains(letter)).count()
        };
        // Whatever was misspelt is not written back.
        if position.to_string() != text {
            return Err(Error::Notation(format!(
                "{text:?} is not a position like {}",
                self.start()
            )));
        } else if ["L", "l", "?"].map(count) != [1, 1, 0]
            || ["CHch", "Ee", "Gg"].map(count).iter().any(|&pieces| pieces > 2)
        {
            return Err(Error::impossible(
                text,
                "it needs a lion a side, and at most two of each other piece".into(),
            ));
        }
        Ok(position)
    }

    fn board(&self, position: &Position) -> String {
        let text = position.to_string();
        let ranks = text.split([',', '/']).zip((1..=4).rev());
        ranks.map(|(rank, number)| format!("  {number} {rank}\n")).collect::<String>() + "    abc\n"
    }
}

fn main() -> std::process::ExitCode {
    stonepurse::command_line(&Registry::default().with::<Dobutsu>())
}
