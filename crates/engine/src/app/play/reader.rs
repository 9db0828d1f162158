//! Reads recorded games from text: moves with white space or commas between them. The text may have
//! move numbers, `#` comments, a position to start from as a game's first word, and what the
//! explorer's page writes beside its moves.

use std::sync::Arc;

use super::transcript::{Transcript, VARIANT};
use crate::app::any_game::AnyGame;
use crate::error::{Error, Result};
use crate::model::Side;

/// What the page writes before its first move, and after a move that scores or that loses value.
const START: &str = "start";
const MARKS: [char; 2] = ['●', '▼'];

/// Reads the games of a text, line by line.
///
/// Once a game has moves, the next game begins with a `# variant:` comment, with a heading such as
/// `Game 2`, with a position, with the move number `1.`, or with an empty line after the game is
/// over.
pub struct TranscriptReader {
    game: Arc<dyn AnyGame>,
    /// Where a game begins, unless it names a position.
    start: String,
    current: Transcript,
    /// How many moves the current game had at its last move number `1.`
    moves_at_one: usize,
    /// The side that the text names for the next move.
    named_side: Option<Side>,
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

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ','
}

/// Whether a line begins as `Game 2` or `# game 2: the rematch` does.
fn is_heading(line: &str) -> bool {
    let line = line.trim_start_matches(|c: char| c == '#' || c.is_whitespace()).to_lowercase();
    let rest = line.strip_prefix("game ").unwrap_or_default();
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    after.len() < rest.len() && (after.trim().is_empty() || after.starts_with(':'))
}

impl TranscriptReader {
    /// A reader for games that begin at `start`, or with `None` at the game's own start.
    ///
    /// # Errors
    /// As [`AnyGame::position`].
    pub fn new(game: Arc<dyn AnyGame>, start: Option<&str>) -> Result<Self> {
        let start = start.map_or_else(|| game.start(), String::from);
        let current = Transcript::beginning_at(game.clone(), &start)?;
        Ok(Self { game, start, current, moves_at_one: 0, named_side: None, finished: Vec::new() })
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
        } else if is_heading(line) || line.trim().is_empty() && self.current.is_over()? {
            self.end_game()?;
        } else {
            self.read_words(line).map_err(|error| error.within(format_args!("line {number}")))?;
        }
        Ok(std::mem::take(&mut self.finished))
    }

    /// Reads words, up to a comment.
    ///
    /// # Errors
    /// As [`Transcript::push`], and [`Error::IllegalMove`] if the text names the wrong side.
    pub fn read_words(&mut self, mut text: &str) -> Result<()> {
        loop {
            text = text.trim_start_matches(is_separator);
            if text.is_empty() || text.starts_with('#') {
                return Ok(());
            }
            text = &text[self.read_front(text)?..];
        }
    }

    /// Reads the first word of `text`, and returns its length.
    fn read_front(&mut self, text: &str) -> Result<usize> {
        let word = text.split(|c: char| c.is_whitespace() || c == '#').next().unwrap_or_default();
        let may_begin = word.contains(',') && self.current.moves().is_empty();
        let is_position = word.contains('/')
            || may_begin && self.game.position(word).is_ok_and(|position| position.text == word);
        // A move's own text may have spaces and commas, so the longest that fits is taken.
        let fits = |step: &String| {
            let rest = text.strip_prefix(&**step).filter(|_| !is_position || step.contains(word));
            rest.is_some_and(|rest| rest.chars().next().is_none_or(is_separator))
        };
        let steps = self.current.next_moves()?.into_iter().filter(fits);
        if let Some(step) = steps.max_by_key(String::len) {
            return self.read_word(&step).map(|()| step.len());
        }
        let (number, _) = split_number(word);
        if !number.is_empty() {
            return self.read_number(number).map(|()| number.len());
        } else if let Some(amount) = word.strip_prefix(MARKS) {
            let rest = amount.trim_start_matches(|c: char| c.is_ascii_digit() || ".+".contains(c));
            return Ok(word.len() - rest.len());
        }
        let ends = |c: char| !is_position && (c == ',' || MARKS.contains(&c));
        let word = word.split(ends).next().unwrap_or_default();
        let names = |side: &Side| word.eq_ignore_ascii_case(&side.to_string());
        match Side::BOTH.into_iter().find(names) {
            Some(side) => self.named_side = Some(side),
            None if word == START && self.current.moves().is_empty() => {}
            None => self.read_word(word)?,
        }
        Ok(word.len())
    }

    fn read_number(&mut self, number: &str) -> Result<()> {
        if number == "1." {
            // A list may give every move the number 1.
            if self.current.moves().len() > self.moves_at_one + 1 || self.current.is_over()? {
                self.end_game()?;
            }
            self.moves_at_one = self.current.moves().len();
        }
        Ok(())
    }

    fn check_side(&mut self) -> Result<()> {
        let moves = self.current.moves();
        match (self.named_side.take(), moves.last()) {
            (Some(named), Some((side, step))) if named != *side => {
                let ply = moves.len();
                Err(Error::IllegalMove(format!("ply {ply}, {step}, is {side}'s and not {named}'s")))
            }
            _ => Ok(()),
        }
    }

    /// Reads a move, whose text may have spaces, or a position that begins a game.
    ///
    /// # Errors
    /// As [`Transcript::push`].
    pub fn read_word(&mut self, word: &str) -> Result<()> {
        let Err(error) = self.current.push(word) else { return self.check_side() };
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
