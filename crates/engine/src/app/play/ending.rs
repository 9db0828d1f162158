//! How a match has ended, in figures and in words.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::analysis::self_play::IDLE_PLIES;
use crate::app::any_game::{AnyGame, PositionInfo};
use crate::error::{Error, Result};
use crate::model::{Outcome, Score, Side, Value};

/// A match is scored as it stands once a position has occurred this many times.
pub(super) const REPETITIONS: usize = 3;

/// What has ended a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cause {
    /// The game is over by its own rules.
    Finished,
    /// A position has occurred for the third time.
    Repetition,
    /// For 40 plies nothing was captured or banked, and neither side could gain by playing on.
    Idleness,
}

impl Cause {
    /// The error for a move that comes after such an end.
    pub(super) fn refusal(self) -> Error {
        let why = match self {
            Self::Finished => "",
            Self::Repetition => ", since a position has come for the third time",
            Self::Idleness => ", since neither side could gain by playing on",
        };
        Error::IllegalMove(format!("the game is over{why}"))
    }
}

/// How a match has ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ending {
    /// The winner, or `None` in a draw.
    pub winner: Option<Side>,
    /// Why the match is over and by what score, in sentences.
    pub reason: String,
    /// The result in words, such as "Red wins".
    pub result: String,
    /// What has ended the match.
    pub cause: Cause,
    /// The final value, for Red.
    pub value: Value,
    /// The final score, if the game keeps one.
    pub score: Option<Score>,
}

impl Ending {
    /// How the game has ended in a position, or `None` if the game is not over there.
    ///
    /// # Errors
    /// As [`AnyGame::position`].
    pub fn at(game: &dyn AnyGame, position: &str) -> Result<Option<Self>> {
        let position = game.position(position)?;
        position.result.map(|_| Self::new(game, &position, Cause::Finished, None)).transpose()
    }

    /// `out` is the side that has nothing left but to pass, if the other side can gain nothing more.
    pub(super) fn new(
        game: &dyn AnyGame,
        position: &PositionInfo,
        cause: Cause,
        out: Option<Side>,
    ) -> Result<Self> {
        let PositionInfo { to_move, result, standing, score, .. } = *position;
        let value = result.unwrap_or(standing).seen_by(Side::Red, to_move);
        let winner = match value.outcome() {
            Outcome::Win => Some(Side::Red),
            Outcome::Draw => None,
            Outcome::Loss => Some(Side::Green),
        };
        let as_it_stands = "so the game is scored as it stands.";
        let why = match (cause, out) {
            (_, Some(out)) => format!(
                "{out} has nothing left but to pass, and {} can gain no more, {as_it_stands}",
                !out
            ),
            (Cause::Finished, _) => {
                game.remark(&position.text)?.unwrap_or("The rules end the game here.".into())
            }
            (Cause::Repetition, _) => {
                format!("This position has come for the third time, {as_it_stands}")
            }
            (Cause::Idleness, _) => format!(
                "{IDLE_PLIES} moves have gone by without {}, {as_it_stands}",
                game.terms().progress
            ),
        };
        let tally = score.map(|score| tally(game, score, winner));
        // A value can include half a point for a tie-break. So in a game with a score, the result
        // names only the winner, and the score gives the margin.
        let result = match winner.filter(|_| score.is_some()) {
            Some(winner) => format!("{winner} wins"),
            None => game.result_in_words(value, Side::Red),
        };
        let reason = [why].into_iter().chain(tally).join(" ");
        Ok(Self { winner, reason, result, cause, value, score })
    }

    /// The rule that ends endless play, for a newcomer.
    pub(super) fn rule(game: &dyn AnyGame, counts_idleness: bool) -> String {
        let repetition = "Play counts as endless when a position comes for the third time";
        if !counts_idleness {
            return format!("{repetition}.");
        }
        format!(
            "{repetition}, or after {IDLE_PLIES} moves in a row without {} in which neither side \
             could gain by playing on.",
            game.terms().progress
        )
    }
}

/// As in "Red wins. Nobody can lay. Red captured 19, Green 18."
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}. {}", self.result, self.reason)
    }
}

/// The score in a sentence. If the score does not explain the result, a second sentence names the
/// tie-break, or the rule that endless play is a draw.
fn tally(game: &dyn AnyGame, Score { red, green }: Score, winner: Option<Side>) -> String {
    let terms = game.terms();
    let tally = format!("Red {} {red}, Green {green}.", terms.scored);
    match winner.zip(terms.tie_break) {
        Some((winner, tie_break)) if red == green => format!("{tally} {winner} {tie_break}."),
        None if winner.is_none() && red != green => {
            format!("{tally} In this variant endless play is a draw.")
        }
        _ => tally,
    }
}
