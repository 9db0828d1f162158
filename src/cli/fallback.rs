//! What `probe` does with a position whose solve does not fit in memory: it searches.

use std::time::Duration;

use serde::Serialize;
use stonepurse_engine::app::{AnyGame, AnySearcher, Detail, SearchSettings};
use stonepurse_engine::error::{Cure, Error, Flags, Result, Wording};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::search::Stop;

use super::terminal::Terminal;
use super::{search, text};

pub(super) struct Fallback {
    /// The time for a position's values, and as much again for its distances.
    time: Duration,
    detail: Detail,
    searcher: Option<Box<dyn AnySearcher>>,
}

/// A record, marked as the result of a search.
#[derive(Serialize)]
struct Searched<'a, R> {
    #[serde(flatten)]
    record: &'a R,
    searched: bool,
}

/// Leaves out the cures of an error.
struct CauseAlone;

impl Wording for CauseAlone {
    fn setting(&self, name: &str, value: Option<&str>) -> String {
        Flags.setting(name, value)
    }

    fn offers(&self, _cure: Cure) -> bool {
        false
    }
}

impl Fallback {
    pub(super) fn new(time: Duration, detail: Detail) -> Self {
        Self { time, detail, searcher: None }
    }

    /// Frees the memory of earlier searches.
    pub(super) fn forget(&mut self) {
        self.searcher = None;
    }

    /// Prints the record that a solve would give, or else what the search has proved. If the
    /// position's own value is not proved, prints nothing and returns why. `refusal` is the error of
    /// the solve.
    pub(super) fn answer(
        &mut self,
        game: &dyn AnyGame,
        position: &str,
        refusal: Error,
        control: &Control,
        terminal: &Terminal,
    ) -> Result<Option<Error>> {
        if self.time.is_zero() {
            return Ok(Some(refusal));
        }
        let time = humantime::format_duration(self.time);
        let searcher = match &mut self.searcher {
            Some(searcher) => searcher,
            None => {
                let mut settings = SearchSettings::default();
                settings.time = Some(self.time);
                settings.all_moves = true;
                match game.searcher(&settings, control) {
                    Err(Error::TooLarge { .. }) => return Ok(Some(refusal)),
                    made => self.searcher.insert(made?),
                }
            }
        };
        terminal.note(format_args!(
            "The solve for {position} does not fit in memory, so it is searched, with --time {time}."
        ));
        let found = searcher.search(position, control)?;
        control.check()?;
        if !found.proved.exact {
            let cure = if found.stopped == Some(Stop::Time) {
                "a longer ‹time›"
            } else {
                "more memory"
            };
            let cause = refusal.worded(&CauseAlone);
            let text = format!("{cause}; nor has a search proved the value, so allow it {cure}");
            return Ok(Some(Error::Request(text)));
        }
        let whole = found.stopped.is_none().then(|| searcher.probe(position, self.detail, control));
        if let Some(record) = &whole.transpose()?.flatten() {
            terminal.show(&Searched { record, searched: true }, || text::record(game, record))?;
        } else {
            terminal.note(
                "The value is proved, but --time or --memory is too little for the values and the \
                 plies of all moves. So the answer is that of search --moves.",
            );
            let record = &found;
            terminal
                .show(&Searched { record, searched: true }, || search::describe(game, record))?;
        }
        Ok(None)
    }
}
