//! Reads recorded games from text: moves with white space between them. The text may have move
//! numbers, `#` comments, and a position to start from as a game's first word.

use std::sync::Arc;

use super::transcript::{Transcript, VARIANT};
use crate::app::any_game::AnyGame;
use crate::error::{Error, Result};

/// Reads the games of a text, line by line.
///
/// Once a game has moves, the next game begins with a `# variant:` comment, with a position, with
/// the move number `1.`, or with an empty line after the game is over.
pub struct TranscriptReader {
    game: Arc<dyn AnyGame>,
    /// Where a game begins, unless it names a position.
    start: String,
    current: Transcript,
    /// How many moves the current game had at its last move number `1.`
    moves_at_one: usize,
    finished: Vec<Transcript>,
}

/// Splits a move number, such as `12.` or `12...`, off the front of a word. A move may follow the
/// number without a space.
fn split_number(word: &str) -> (&str, &str) {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = rest.len() < word.len() && rest.starts_with(['.', '…']);
    let rest = if is_numbered { rest.trim_start_matches(['.', '…']) } else { word };
    word.split_at(word.len() - rest.len())
}

impl TranscriptReader {
    /// A reader for games that begin at `start`, or with `None` at the game's own start.
    ///
    /// # Errors
    /// As [`AnyGame::position`].
    pub fn new(game: Arc<dyn AnyGame>, start: Option<&str>) -> Result<Self> {
        let start = start.map_or_else(|| game.start(), String::from);
        let current = Transcript::beginning_at(game.clone(), &start)?;
        Ok(Self { game, start, current, moves_at_one: 0, finished: Vec::new() })
    }

    /// Reads a whole text, and returns its games.
    ///
    /// # Errors
    /// As [`read_line`](Self::read_line).
    pub fn read_all(mut self, text: &str) -> Result<Vec<Transcript>> {
        let mut games = Vec::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            games.extend(self.read_line(number, line)?);
        }
        games.extend(self.finish());
        Ok(games)
    }

    /// Reads one line, and returns the games that have ended before or in it. `number` is the
    /// line's number, for error messages.
    ///
    /// # Errors
    /// As [`Transcript::push`], with the line.
    pub fn read_line(&mut self, number: u64, line: &str) -> Result<Vec<Transcript>> {
        if let Some(named) = line.trim().strip_prefix(VARIANT) {
            self.end_game()?;
            self.current.other_variant = (named != self.game.title()).then(|| named.into());
        } else if line.trim().is_empty() && self.current.is_over()? {
            self.end_game()?;
        }
        let (words, _comment) = line.split_once('#').unwrap_or((line, ""));
        for word in words.split_whitespace() {
            let in_line = |error: Error| error.within(format_args!("line {number}"));
            self.read_numbered(word).map_err(in_line)?;
        }
        Ok(std::mem::take(&mut self.finished))
    }

    fn read_numbered(&mut self, word: &str) -> Result<()> {
        let (number, word) = split_number(word);
        if number == "1." {
            // A list may give every move the number 1.
            if self.current.moves().len() > self.moves_at_one + 1 || self.current.is_over()? {
                self.end_game()?;
            }
            self.moves_at_one = self.current.moves().len();
        }
        if word.is_empty() { Ok(()) } else { self.read_word(word) }
    }

    /// Reads a move, whose text may have spaces, or a position that begins a game.
    ///
    /// # Errors
    /// As [`Transcript::push`].
    pub fn read_word(&mut self, word: &str) -> Result<()> {
        let Err(error) = self.current.push(word) else { return Ok(()) };
        // In the middle of a game, only a word with a slash is no mistaken move.
        let has_slash = word.contains('/');
        let is_opening = self.game.play(&self.game.start(), word).is_ok();
        match self.game.position(word) {
            Ok(position) if !is_opening && (has_slash || self.current.moves().is_empty()) => {
                self.end_game()?;
                self.begin_at(&position.text)
            }
            Err(wrong) if has_slash && self.current.moves().is_empty() => Err(wrong),
            _ => Err(error),
        }
    }

    /// The games that are left at the end of the text. A game without a move is none.
    pub fn finish(mut self) -> Vec<Transcript> {
        self.finished.extend(Some(self.current).filter(|last| !last.moves().is_empty()));
        self.finished
    }

    fn begin_at(&mut self, position: &str) -> Result<()> {
        let mut begun = Transcript::beginning_at(self.game.clone(), position)?;
        begun.number = self.current.number;
        begun.other_variant = self.current.other_variant.take();
        self.current = begun;
        Ok(())
    }

    fn end_game(&mut self) -> Result<()> {
        if !self.current.moves().is_empty() {
            let mut next = Transcript::beginning_at(self.game.clone(), &self.start)?;
            next.number = self.current.number + 1;
            self.finished.push(std::mem::replace(&mut self.current, next));
            self.moves_at_one = 0;
        }
        Ok(())
    }
}

impl Transcript {
    /// Reads a text that has one game.
    ///
    /// # Errors
    /// As [`TranscriptReader::read_line`], and [`Error::Request`] if the text has several games.
    pub fn parse(game: Arc<dyn AnyGame>, text: &str) -> Result<Self> {
        let mut games = TranscriptReader::new(game.clone(), None)?.read_all(text)?;
        if games.len() > 1 {
            let cure = "read it with a `TranscriptReader`";
            return Err(Error::Request(format!("the text has {} games; {cure}", games.len())));
        }
        Ok(games.pop().unwrap_or_else(|| Self::new(game)))
    }
}
