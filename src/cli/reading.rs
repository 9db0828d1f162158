//! Reading positions as people give them on the command line.

use std::cell::RefCell;
use std::sync::Arc;

use stonepurse_engine::app::{AnyGame, AnyPosition};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::PASS;

/// A position, and the variant that it belongs to.
#[derive(Clone)]
pub(super) struct Reading {
    pub game: Arc<dyn AnyGame>,
    pub position: AnyPosition,
}

/// Parses positions. The text of a position may imply rule options, as a Kalah position implies the
/// number of pits. If no flag or table has fixed those options, the position is read in the variant
/// that it implies.
pub(super) struct Reader {
    game: Arc<dyn AnyGame>,
    fixed: Vec<String>,
    /// The variants that positions have implied so far.
    implied: RefCell<Vec<Arc<dyn AnyGame>>>,
}

impl Reader {
    /// `fixed` names the options that a position must agree with.
    pub(super) fn new(game: &dyn AnyGame, fixed: Vec<String>) -> Self {
        Self { game: game.lenient(), fixed, implied: RefCell::default() }
    }

    /// The variant of the flags or the table.
    pub(super) fn game(&self) -> &Arc<dyn AnyGame> {
        &self.game
    }

    pub(super) fn read(&self, text: &str) -> Result<Reading> {
        let reading = |game: &Arc<dyn AnyGame>| {
            Ok(Reading { position: game.parse(text)?, game: game.clone() })
        };
        reading(&self.game)
            .or_else(|error| self.implied_by(text)?.map_or(Err(error), |game| reading(&game)))
    }

    fn implied_by(&self, text: &str) -> Result<Option<Arc<dyn AnyGame>>> {
        let mut options = self.game.implied_options(text);
        options.retain(|(name, _)| self.fixed.iter().all(|fixed| fixed != name));
        if options.is_empty() {
            return Ok(None);
        }
        let mut implied = self.implied.borrow_mut();
        let has_them =
            |game: &&Arc<dyn AnyGame>| options.iter().all(|option| game.options().contains(option));
        if let Some(known) = implied.iter().find(has_them) {
            return Ok(Some(known.clone()));
        }
        let options: Vec<_> = options.iter().map(|(name, text)| (*name, &**text)).collect();
        implied.push(self.game.with_options(&options)?.lenient());
        Ok(implied.last().cloned())
    }

    /// Whether a line that failed to parse looks like a title, and not like a mistyped position or
    /// list of moves.
    pub(super) fn is_title(&self, line: &str) -> bool {
        let from_start =
            || self.game.moves(&self.game.start()).into_iter().flatten().map(|legal| legal.step);
        let moves = self.game.actions().unwrap_or_else(|| from_start().collect());
        let word = beginning(line.split_whitespace().next().unwrap_or_default());
        // A number with at most one character before it is taken for a mistyped move. The character
        // may be a Cyrillic look-alike of a Latin letter, for example.
        let is_slip = word.ends_with('0') && word.chars().count() <= 2;
        !line.contains('/')
            && !is_slip
            && word != PASS
            && moves.iter().all(|step| beginning(step) != word)
    }
}

/// A word in lower case, with everything from its first digit on replaced by `0`. So `P3` gives
/// `p0`, `1+2+0` gives `0`, and `pass` stays `pass`.
fn beginning(word: &str) -> String {
    let word = word.to_lowercase();
    word.split_once(|c: char| c.is_ascii_digit())
        .map_or(word.clone(), |(before, _)| format!("{before}0"))
}
