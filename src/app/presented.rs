//! What the command line and the explorer share: the list of games, their records and their boards.

pub(crate) use crate::games::purses::StartRule;

use crate::Choice;
use crate::error::{Error, Result};
use crate::model::Values;
use crate::model::{Side, Value, Variant};
use crate::runtime::Control;
use crate::solve::Solvable;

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
    crate::solve::Plan::new(game, up_to).is_ok_and(|index| {
        index.positions() <= MOST_POSITIONS
            && index.afford(crate::solve::Purpose::Solve, control).is_ok()
    })
}

/// How a game is shown to people.
pub(crate) trait Presented: Solvable {
    fn default_options() -> Vec<(&'static str, String)> {
        crate::model::AnyRules::of(&Self::Rules::default()).texts(Self::OPTIONS)
    }

    /// Who wins from the start, by how much, and what moving first is worth.
    fn headline(&self, value: Value) -> String {
        crate::analysis::wording::headline(self, value)
    }

    /// The result in words, for a value of `side`.
    fn result_in_words(&self, value: Value, side: Side) -> String {
        crate::analysis::wording::result_in_words(self, value, side)
    }

    /// Why this side begins, where a rule has just decided that.
    fn start_rule(
        _values: &impl Values<Game = Self>,
        _position: &Self::Position,
    ) -> Result<Option<StartRule>> {
        Ok(None)
    }

    /// More to say about the best line from the start.
    fn remarks(values: &impl Values<Game = Self>, line: &[Choice<Self>]) -> Result<String> {
        for Choice { to, .. } in line {
            if let Some(rule) = Self::start_rule(values, to)? {
                let board = values.game().board(to);
                return Ok(format!("Best play ends stage one in {to}:\n\n{board}\n{rule}\n"));
            }
        }
        Ok(String::new())
    }
}

impl Presented for crate::Stones {}

impl Presented for crate::Kalah {}

impl Presented for crate::Purses {
    fn start_rule(
        values: &impl Values<Game = Self>,
        position: &Self::Position,
    ) -> Result<Option<StartRule>> {
        StartRule::at(values, position)
    }
}
