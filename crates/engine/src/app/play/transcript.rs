//! A game as text: moves with white space between them. The text may have move numbers, `#`
//! comments, and a position to start from as its first word.

use std::fmt;
use std::sync::Arc;

use super::matches::Match;
use crate::app::any_game::AnyGame;
use crate::error::{Error, Result};
use crate::model::Side;
use crate::model::notation::tidy;
use crate::text::{count, quoted};

/// The beginning of the comment that names the variant.
const VARIANT: &str = "# variant: ";
/// The most plies in a transcript. This many fit in the memory that any command may take.
const MOST_PLIES: usize = 20_000;

/// A recorded game, whose moves are legal. It prints as text that [`parse`](Self::parse) reads
/// back.
pub struct Transcript {
    pub(super) game: Arc<dyn AnyGame>,
    /// The first position, and the position after each move.
    positions: Vec<String>,
    moves: Vec<(Side, String)>,
    has_words: bool,
    other_variant: Option<String>,
}

/// Strips a move number, such as `12.` or `12...`, from the front of a word. A move may follow the
/// number without a space.
fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = rest.len() < word.len() && rest.starts_with(['.', '…']);
    if is_numbered { rest.trim_start_matches(['.', '…']) } else { word }
}

impl Transcript {
    /// A transcript that begins at the game's start, and has no move yet.
    pub fn new(game: Arc<dyn AnyGame>) -> Self {
        let positions = vec![game.start()];
        Self { game, positions, moves: Vec::new(), has_words: false, other_variant: None }
    }

    /// The moves of a match so far, with its forced passes.
    pub fn of(game: Arc<dyn AnyGame>, play: &Match) -> Self {
        Self {
            positions: play.positions().iter().map(|position| position.text.clone()).collect(),
            moves: play.plies().iter().map(|ply| (ply.side, ply.step.clone())).collect(),
            has_words: true,
            ..Self::new(game)
        }
    }

    /// Reads a whole text.
    ///
    /// # Errors
    /// As [`read_line`](Self::read_line).
    pub fn parse(game: Arc<dyn AnyGame>, text: &str) -> Result<Self> {
        let mut transcript = Self::new(game);
        transcript.read(text).map(|()| transcript)
    }

    /// A transcript that begins at `position`, and has no move yet.
    ///
    /// # Errors
    /// As [`AnyGame::position`].
    pub fn beginning_at(game: Arc<dyn AnyGame>, position: &str) -> Result<Self> {
        let positions = vec![game.position(position)?.text];
        Ok(Self { positions, has_words: true, ..Self::new(game) })
    }

    /// Plays the moves of a whole text.
    ///
    /// # Errors
    /// As [`read_line`](Self::read_line).
    pub fn read(&mut self, text: &str) -> Result<()> {
        let mut lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        lines.try_for_each(|(number, line)| self.read_line(number, line))
    }

    /// Plays the moves on one line of text. `number` is the line's number, for error messages.
    ///
    /// # Errors
    /// As [`AnyGame::play`], with the line and the ply, and [`Error::Request`] after 20,000 plies.
    pub fn read_line(&mut self, number: u64, line: &str) -> Result<()> {
        if let Some(named) = line.trim().strip_prefix(VARIANT) {
            self.other_variant = (named != self.game.title()).then(|| named.into());
        }
        let (words, _comment) = line.split_once('#').unwrap_or((line, ""));
        for word in words.split_whitespace().map(without_number).filter(|word| !word.is_empty()) {
            self.read_word(word).map_err(|error| error.within(format_args!("line {number}")))?;
        }
        Ok(())
    }

    /// Plays one move, whose text may have spaces. The first word of a record may be a position.
    ///
    /// # Errors
    /// As [`read_line`](Self::read_line).
    pub fn read_word(&mut self, word: &str) -> Result<()> {
        let is_first = !std::mem::replace(&mut self.has_words, true);
        if self.moves.len() == MOST_PLIES {
            let most = count(MOST_PLIES as u64);
            return Err(Error::Request(format!("a record has at most {most} plies; split it")));
        }
        let from = self.game.position(&self.positions[self.moves.len()])?;
        match self.game.play(&from.text, word) {
            Ok(to) => {
                self.positions.push(to);
                self.moves.push((from.to_move, tidy(word)));
            }
            Err(error) if is_first => match self.game.position(word) {
                Ok(position) => self.positions[0] = position.text,
                Err(wrong) => {
                    return Err(if word.contains('/') {
                        wrong
                    } else {
                        self.refusal(word, &error)
                    });
                }
            },
            Err(error) => return Err(self.refusal(word, &error)),
        }
        Ok(())
    }

    fn refusal(&self, word: &str, error: &Error) -> Error {
        let ply = self.moves.len() + 1;
        let from = &self.positions[ply - 1];
        match error {
            Error::IllegalMove(rule) => {
                Error::IllegalMove(format!("ply {ply}, {} in {from}: {rule}", quoted(word)))
            }
            other => Error::Notation(format!("ply {ply}: {other}")),
        }
    }

    /// The first position, and the one after each move.
    pub fn positions(&self) -> &[String] {
        &self.positions
    }

    /// Who has made each move, and its text.
    pub fn moves(&self) -> &[(Side, String)] {
        &self.moves
    }

    /// The variant that the text names in a `# variant:` comment, as a game's name with flags, if
    /// it differs from the variant under which the text was read.
    pub fn other_variant(&self) -> Option<&str> {
        self.other_variant.as_deref()
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{VARIANT}{}", self.game.title())?;
        if self.positions[0] != self.game.start() {
            writeln!(f, "{}", self.positions[0])?;
        }
        for (ply, (side, step)) in (1..).zip(&self.moves) {
            writeln!(f, "{ply:>3}. {step:<10} # {side}")?;
        }
        Ok(())
    }
}
