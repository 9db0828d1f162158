//! A best line, as people are shown it.

use serde::Serialize;

use super::ending::Ending;
use super::judge::Judge;
use super::matches::{Match, Ply};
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

impl Judge {
    /// The best line from the position on the board, or `None` if a search does not prove it in
    /// time. The line steers round the positions that the match has seen twice, or else ends with
    /// the match.
    pub fn line(&mut self, play: &Match) -> Result<Option<Line>> {
        let mut trial = play.clone();
        while trial.ending().is_none() && trial.seen_twice(trial.plies().len()).next().is_some() {
            let hint = self.advise(&trial)?;
            if !hint.is_proved {
                return Ok(None);
            }
            trial.play(&hint.step)?;
        }
        let steered = trial.plies()[play.plies().len()..].iter().map(|ply| ply.step.clone());
        let mut steps: Vec<String> = steered.collect();
        let game = self.game.clone();
        let line = |steps: &[String]| Line::new(&*game, &play.position().text, steps);
        if let Some(ending) = trial.ending().cloned() {
            return Ok(Some(Line { end: LineEnd::Over, ending: Some(ending), ..line(&steps)? }));
        }
        let Some(rest) = self.best_line(&trial.position().text)? else { return Ok(None) };
        steps.extend(rest);
        line(&steps).map(Some)
    }
}
