//! A recorded game, and how it is written.

use std::fmt;
use std::sync::Arc;

use super::ending::{Cause, REPETITIONS};
use super::matches::Match;
use crate::app::any_game::AnyGame;
use crate::error::{Error, Result};
use crate::model::notation::tidy;
use crate::model::{PASS, Side};
use crate::text::{count, quoted};

/// The beginning of the comment that names the variant.
pub(super) const VARIANT: &str = "# variant: ";
/// The most plies in a transcript. This many fit in the memory that any command may take.
const MOST_PLIES: usize = 20_000;

/// A recorded game, whose moves are legal. It prints as text that [`parse`](Self::parse) reads
/// back.
pub struct Transcript {
    pub(super) game: Arc<dyn AnyGame>,
    pub(super) number: usize,
    /// The first position, and the position after each move.
    positions: Vec<String>,
    moves: Vec<(Side, String)>,
    pub(super) other_variant: Option<String>,
}

impl Transcript {
    /// A transcript that begins at the game's start, and has no move yet.
    pub fn new(game: Arc<dyn AnyGame>) -> Self {
        let positions = vec![game.start()];
        Self { game, number: 1, positions, moves: Vec::new(), other_variant: None }
    }

    /// A transcript that begins at `position`, and has no move yet.
    ///
    /// # Errors
    /// As [`AnyGame::position`].
    pub fn beginning_at(game: Arc<dyn AnyGame>, position: &str) -> Result<Self> {
        Ok(Self { positions: vec![game.position(position)?.text], ..Self::new(game) })
    }

    /// The moves of a match so far, with its forced passes.
    pub fn of(game: Arc<dyn AnyGame>, play: &Match) -> Self {
        Self {
            positions: play.positions().iter().map(|position| position.text.clone()).collect(),
            moves: play.plies().iter().map(|ply| (ply.side, ply.step.clone())).collect(),
            ..Self::new(game)
        }
    }

    /// Adds a move, after any forced passes that the record has left out.
    ///
    /// # Errors
    /// As [`AnyGame::play`], with the ply, also if a position has come for the third time.
    /// [`Error::Request`] after 20,000 plies.
    pub fn push(&mut self, step: &str) -> Result<()> {
        let before = self.moves.len();
        let passed = if tidy(step) == PASS { Ok(()) } else { self.make_forced_passes() };
        passed.and_then(|()| self.push_one(step)).inspect_err(|_| self.rewind(before))
    }

    fn make_forced_passes(&mut self) -> Result<()> {
        while !self.is_repeated() && self.game.must_pass(self.last())? {
            self.push_one(PASS)?;
        }
        Ok(())
    }

    fn rewind(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.positions.truncate(plies + 1);
    }

    /// The moves that can be chosen next, once any forced passes are made.
    pub(super) fn next_moves(&mut self) -> Result<Vec<String>> {
        let before = self.moves.len();
        let moves = self.make_forced_passes().and_then(|()| match self.is_repeated() {
            true => Ok(Vec::new()),
            false => self.game.moves(self.last()),
        });
        self.rewind(before);
        Ok(moves?.into_iter().map(|legal| legal.step).collect())
    }

    fn push_one(&mut self, step: &str) -> Result<()> {
        if self.moves.len() == MOST_PLIES {
            let most = count(MOST_PLIES as u64);
            return Err(Error::Request(format!("a record has at most {most} plies; split it")));
        }
        let from = self.last();
        let ply = self.moves.len() + 1;
        let legal = match self.is_repeated() {
            true => Err(Cause::Repetition.refusal()),
            false => self.game.legal_move(from, step),
        };
        let legal = legal.map_err(|error| match error {
            Error::IllegalMove(rule) => {
                Error::IllegalMove(format!("ply {ply}, {} in {from}: {rule}", quoted(step)))
            }
            other => Error::Notation(format!("ply {ply}: {other}")),
        })?;
        self.moves.push((self.game.position(from)?.to_move, legal.step));
        self.positions.push(legal.to);
        Ok(())
    }

    fn last(&self) -> &str {
        &self.positions[self.moves.len()]
    }

    fn is_repeated(&self) -> bool {
        self.positions.iter().filter(|position| *position == self.last()).count() >= REPETITIONS
    }

    /// Whether the game is over, by its own rules or by repetition.
    pub(super) fn is_over(&mut self) -> Result<bool> {
        Ok(self.next_moves()?.is_empty())
    }

    /// The game's number among those of its text, from 1.
    pub fn number(&self) -> usize {
        self.number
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
