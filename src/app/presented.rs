//! What the command line and the explorer share: the list of games, their records and their boards.

pub(crate) use crate::games::purses::board::StartRule;

use crate::analysis::probe::Choice;
use crate::error::{Error, Result};
use crate::model::{Index, Values};
use crate::model::{Outcome, Side, Value, Variant};
use crate::runtime::Control;
use crate::solve::{Solvable, estimate};

/// An array with `$body` evaluated for each game. This is the one list of games.
macro_rules! each_game {
    ($G:ident => $body:expr) => {
        [
            {
                type $G = $crate::Stones;
                $body
            },
            {
                type $G = $crate::Purses;
                $body
            },
            {
                type $G = $crate::Kalah;
                $body
            },
        ]
    };
}
pub(crate) use each_game;

/// `$body`, a `Result`, for the game of that name.
macro_rules! with_game {
    ($name:expr, $G:ident => $body:expr) => {{
        let name: &str = $name;
        let results = $crate::app::presented::each_game!($G => (name == <$G as $crate::Variant>::NAME).then(|| $body));
        results.into_iter().flatten().next().unwrap_or_else(|| Err($crate::app::presented::unknown_game(name).into()))
    }};
}
pub(crate) use with_game;

pub(crate) const GAMES: &[&str] = &each_game!(G => G::NAME);

pub(crate) fn unknown_game(name: &str) -> Error {
    let hint = crate::text::suggestion(name, GAMES.iter().copied());
    Error::Request(format!("{name:?} is not a game{hint}; choose {}", GAMES.join(", ")))
}

/// Whether a solve is short enough for someone to wait for, and fits in memory.
pub(crate) fn is_quick<G: Solvable>(game: &G, up_to: Option<u32>, control: &Control) -> bool {
    const MOST_POSITIONS: u64 = 2_000_000_000;
    G::Index::new(game, up_to).is_ok_and(|index| {
        index.positions() <= MOST_POSITIONS && estimate::<G>(&index, false, control).is_ok()
    })
}

/// How a game is shown to people.
pub(crate) trait Presented: Solvable {
    /// What a point is.
    const PIECE: &'static str;

    fn default_options() -> Vec<(&'static str, String)> {
        crate::model::options_of(Self::OPTIONS, &Self::Rules::default())
    }

    /// The board, in lines of text.
    fn board(&self, position: &Self::Position) -> String;

    /// Who wins from the start, by how much, and what moving first is worth.
    fn headline(&self, value: Value) -> String {
        headline::<Self>(value)
    }

    /// The result in words, for a value of `side`.
    fn result_in_words(&self, value: Value, side: Side) -> String {
        result_in_words::<Self>(value, side)
    }

    /// Why this side begins, where a rule has just decided that.
    fn start_rule(
        _values: &impl Values<Game = Self>,
        _position: &Self::Position,
    ) -> Result<Option<StartRule>> {
        Ok(None)
    }

    /// More to say about the best line from the start.
    fn remarks(_values: &impl Values<Game = Self>, _line: &[Choice<Self>]) -> Result<String> {
        Ok(String::new())
    }

    /// The places that a move's pieces go to or step on, one for each piece.
    fn trail(&self, _position: &Self::Position, _step: &Self::Move) -> Vec<usize> {
        Vec::new()
    }
}

/// A margin in words, such as "half a stone" or "3 coins".
fn margin<G: Presented>(value: Value) -> String {
    match value.halves().abs() {
        1 => format!("half a {}", G::PIECE),
        2 => format!("1 {}", G::PIECE),
        _ => format!("{} {}s", value.to_f64().abs(), G::PIECE),
    }
}

pub(crate) fn result_in_words<G: Presented>(value: Value, side: Side) -> String {
    match value.outcome() {
        Outcome::Win => format!("{side} wins by {}", margin::<G>(value)),
        Outcome::Draw => "the game is a draw".into(),
        Outcome::Loss => format!("{} wins by {}", !side, margin::<G>(value)),
    }
}

pub(crate) fn headline<G: Presented>(value: Value) -> String {
    let worth = match value.outcome() {
        Outcome::Win => format!("is worth {}", margin::<G>(value)),
        Outcome::Draw => "is worth nothing".into(),
        Outcome::Loss => format!("costs Red {}", margin::<G>(value)),
    };
    format!("With best play {}, so moving first {worth}.", result_in_words::<G>(value, Side::Red))
}
