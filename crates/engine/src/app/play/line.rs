//! A best line, as people are shown it.

use serde::Serialize;

use super::ending::Ending;
use super::matches::Ply;
use crate::app::any_game::AnyGame;
use crate::error::Result;

/// The most plies that are shown, since nobody reads further.
const MOST_PLIES: usize = 60;

/// The first plies of a best line, and how it ends.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// The first plies of the line: at most 60, numbered from 1.
    pub plies: Vec<Ply>,
    /// How many more plies the line has.
    pub more: usize,
    /// How the whole line ends.
    #[serde(flatten)]
    pub end: LineEnd,
    /// Who has won and by what score, if the game is over at the end of the line.
    pub ending: Option<Ending>,
}

/// How a best line ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase", tag = "end")]
pub enum LineEnd {
    /// The game is over.
    Over,
    /// The line returns to an earlier position, so play goes on for ever.
    Repeats {
        /// The length of the cycle: this many plies at the end of the line repeat for ever.
        cycle: usize,
    },
}

impl Line {
    /// Describes the best line that begins at the position `from` and has the moves `steps`.
    ///
    /// # Errors
    /// As [`AnyGame::play`].
    pub fn new(game: &dyn AnyGame, from: &str, steps: &[String]) -> Result<Self> {
        let mut positions = vec![game.position(from)?];
        let mut plies = Vec::new();
        for (made, step) in steps.iter().enumerate() {
            let from = &positions[made];
            let to = game.position(&game.play(&from.text, step)?)?;
            if made < MOST_PLIES {
                let forced = game.must_pass(&from.text)?;
                let side = from.to_move;
                plies.push(Ply {
                    ply: made + 1,
                    side,
                    step: step.clone(),
                    to: to.text.clone(),
                    forced,
                });
            }
            positions.push(to);
        }
        let first_visit =
            positions[..steps.len()].iter().position(|earlier| *earlier == positions[steps.len()]);
        let end = first_visit
            .map_or(LineEnd::Over, |first| LineEnd::Repeats { cycle: steps.len() - first });
        let ending = Ending::at(game, &positions[steps.len()].text)?;
        Ok(Self { more: steps.len() - plies.len(), plies, end, ending })
    }
}
