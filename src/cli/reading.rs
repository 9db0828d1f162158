//! Reading positions as people give them on the command line.

use std::cell::RefCell;
use std::sync::Arc;

use stonepurse_engine::app::{AnyGame, AnyPosition};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::PASS;

/// A position, and the variant that has read it.
#[derive(Clone)]
pub(super) struct Reading {
    pub game: Arc<dyn AnyGame>,
    pub position: AnyPosition,
}

/// A position may imply options that no flag or table has set, and so be of another variant.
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

    /// Whether a line that is no position was not even meant as one, or as moves.
    pub(super) fn is_title(&self, line: &str) -> bool {
        let from_start =
            || self.game.moves(&self.game.start()).into_iter().flatten().map(|legal| legal.step);
        let moves = self.game.actions().unwrap_or_else(|| from_start().collect());
        let word = beginning(line.split_whitespace().next().unwrap_or_default());
        // One sign or letter before a number is a slip in a move, such as a Cyrillic look-alike.
        let is_slip = word.ends_with('0') && word.chars().count() <= 2;
        !line.contains('/')
            && !is_slip
            && word != PASS
            && moves.iter().all(|step| beginning(step) != word)
    }
}

/// What comes before a word's first number, with a 0 for that, if it has one.
fn beginning(word: &str) -> String {
    let word = word.to_lowercase();
    word.split_once(|c: char| c.is_ascii_digit())
        .map_or(word.clone(), |(before, _)| format!("{before}0"))
}
