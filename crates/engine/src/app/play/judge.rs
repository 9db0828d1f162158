//! What the engine knows of a variant: solved values, or what a search can prove in time.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::ending::Cause;
use super::matches::Match;
use super::repetition::Repetitions;
use crate::analysis::batch::Detail;
use crate::analysis::record::MoveRecord;
use crate::app::any_game::AnyGame;
use crate::app::any_searcher::{AnySearcher, EndgameTable, SearchSettings};
use crate::app::any_values::AnyValues;
use crate::app::record::Record;
use crate::app::start_rule::StartRule;
use crate::error::Result;
use crate::model::{Side, Value};
use crate::runtime::Control;
use crate::search::Bounds;

/// Values the positions and the moves of matches. Its methods fail as those of [`AnyGame`] do.
///
/// A method that takes a [`Match`] gives the value *in that match*, which counts that a position's
/// third occurrence ends play. A method that takes a position gives the game's own value.
pub struct Judge {
    pub(super) game: Arc<dyn AnyGame>,
    knowledge: Knowledge,
    /// The time for the search of one position.
    pub(super) time: Duration,
    pub(super) control: Control,
}

enum Knowledge {
    Solved(Arc<dyn AnyValues>),
    Searched(Box<dyn AnySearcher>),
}

/// The move that the engine thinks best.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hint {
    /// The move.
    pub step: String,
    /// What is proved of the position's value.
    pub bounds: Bounds,
    /// Whether the move is proved to keep the position's value.
    pub is_proved: bool,
}

impl Judge {
    /// A judge that goes by `values`, which must be of `game`.
    pub fn solved(game: Arc<dyn AnyGame>, values: Arc<dyn AnyValues>, control: &Control) -> Self {
        let knowledge = Knowledge::Solved(values);
        Self { game, knowledge, time: Duration::ZERO, control: control.clone() }
    }

    /// A judge that searches each position for `time`. The search takes its endgames from `table`,
    /// or else builds its own.
    pub fn searching(
        game: Arc<dyn AnyGame>,
        time: Duration,
        table: Option<&Path>,
        control: &Control,
    ) -> Result<Self> {
        let endgames = table.map_or(EndgameTable::Own, |path| EndgameTable::File(path.into()));
        let searcher =
            game.searcher(&SearchSettings { endgames, ..Default::default() }, control)?;
        Ok(Self { game, knowledge: Knowledge::Searched(searcher), time, control: control.clone() })
    }

    /// The values that the judge goes by, or `None` if it searches.
    pub fn values(&self) -> Option<&Arc<dyn AnyValues>> {
        match &self.knowledge {
            Knowledge::Solved(values) => Some(values),
            Knowledge::Searched(_) => None,
        }
    }

    /// A control for a search that may take `time`.
    fn timed(&self, time: Duration) -> Control {
        self.control.until(Instant::now().checked_add(time))
    }

    /// A position's value, if it is proved.
    pub fn value(&mut self, position: &str) -> Result<Option<Value>> {
        match &self.knowledge {
            Knowledge::Solved(values) => values.value(position),
            Knowledge::Searched(_) => Ok(self.bounds(position, self.time)?.value()),
        }
    }

    /// What is proved of a position's value, if a search may take `time`.
    pub(super) fn bounds(&mut self, position: &str, time: Duration) -> Result<Bounds> {
        let timed = &self.timed(time);
        let bounds = match &mut self.knowledge {
            Knowledge::Solved(values) => values.look_up(&self.game.parse(position)?)?.into(),
            Knowledge::Searched(searcher) => searcher.bounds(position, timed)?,
        };
        self.control.check().map(|()| bounds)
    }

    /// What is proved of the value of the position on the board, for the side to move.
    pub fn bounds_now(&mut self, play: &Match) -> Result<Bounds> {
        self.bounds_at(play, play.plies().len(), self.time)
    }

    /// As [`bounds`](Self::bounds), in the match as it stood after `plies` plies.
    pub(super) fn bounds_at(
        &mut self,
        play: &Match,
        plies: usize,
        time: Duration,
    ) -> Result<Bounds> {
        let position = &play.positions()[plies];
        if let Some(ending) = play.ending().filter(|_| plies == play.plies().len()) {
            return Ok(ending.value.seen_by(position.to_move, Side::Red).into());
        }
        let bounds = self.bounds(&position.text, time)?;
        let Some(values) = self.values() else { return Ok(play.unless_repeated(plies, bounds)) };
        Ok(match Repetitions::of(play, plies, &**values)? {
            Some(repetitions) => repetitions.value(position, bounds.lower, &self.control)?.into(),
            None => bounds,
        })
    }

    /// Why the side to move begins, if a rule has just decided who does and the rule's values are
    /// proved.
    pub fn start_rule(&mut self, position: &str) -> Result<Option<StartRule>> {
        let timed = &self.timed(self.time);
        match &mut self.knowledge {
            Knowledge::Solved(values) => values.start_rule(position),
            Knowledge::Searched(searcher) => searcher.start_rule(position, timed),
        }
    }

    /// The best move that the judge can find in a position. Fails if the game is over.
    pub fn hint(&mut self, position: &str) -> Result<Hint> {
        let timed = &self.timed(self.time);
        match &mut self.knowledge {
            Knowledge::Solved(values) => Hint::of(values.probe(position, &self.control)?),
            Knowledge::Searched(searcher) => {
                let mut record = searcher.search(position, timed)?;
                self.control.check()?;
                let is_proved = !record.best.is_empty();
                let step =
                    record.best.pop().or(record.guess).ok_or_else(|| Cause::Finished.refusal())?;
                Ok(Hint { step, bounds: record.proved.bounds, is_proved })
            }
        }
    }

    /// As [`hint`](Self::hint), in a match.
    pub fn advise(&mut self, play: &Match) -> Result<Hint> {
        play.check_open()?;
        if let Some(record) = self.probe(play)? {
            return Hint::of(record);
        }
        let hint = self.hint(&play.position().text)?;
        let bounds = play.unless_repeated(play.plies().len(), hint.bounds);
        Ok(Hint { bounds, is_proved: hint.is_proved && bounds == hint.bounds, ..hint })
    }

    /// The record of the position on the board, or `None` if the judge searches.
    pub fn probe(&self, play: &Match) -> Result<Option<Record>> {
        let Some(values) = self.values() else { return Ok(None) };
        let record = values.probe(&play.position().text, &self.control)?;
        self.in_match(play, play.plies().len(), record).map(Some)
    }

    /// The best line from a position, or `None` if a search does not prove all of it in time.
    pub(super) fn best_line(&mut self, position: &str) -> Result<Option<Vec<String>>> {
        let timed = &self.timed(self.time);
        Ok(match &mut self.knowledge {
            Knowledge::Solved(values) => {
                let line = values.best_line(position, &self.control)?;
                Some(line.into_iter().map(|choice| choice.step).collect())
            }
            Knowledge::Searched(searcher) => {
                searcher.probe(position, Detail::Line, timed)?.and_then(|record| record.line)
            }
        })
    }

    /// Turns the game's own record of the position after `plies` plies into its record in the match.
    pub(super) fn in_match(
        &self,
        play: &Match,
        plies: usize,
        mut record: Record,
    ) -> Result<Record> {
        let foremost = record.best[..record.foremost].to_vec();
        if self.count_repetition(play, plies, &mut record.moves)? {
            record.moves.sort_by_key(|choice| -choice.value);
            let value = record.moves[0].value;
            if value != record.value {
                (record.plies, record.plies_to_end) = (None, None);
            }
            (record.value, record.outcome) = (value, value.outcome());
            let best = record.moves.iter().take_while(|choice| choice.value == value);
            record.best = best.map(|choice| choice.step.clone()).collect();
            record.foremost =
                record.best.iter().filter(|step| foremost.contains(step)).count().max(1);
        }
        Ok(record)
    }

    /// Gives the `moves` of the position after `plies` plies their values in the match, and returns
    /// whether any value has changed. A judge that searches changes none.
    pub(super) fn count_repetition(
        &self,
        play: &Match,
        plies: usize,
        moves: &mut [MoveRecord],
    ) -> Result<bool> {
        let Some(values) = self.values() else { return Ok(false) };
        let Some(repetitions) = Repetitions::of(play, plies, &**values)? else { return Ok(false) };
        let own = moves.iter().map(|choice| (&*choice.to, choice.value));
        let found = repetitions.of_moves(play.positions()[plies].to_move, own, &self.control)?;
        let mut has_changed = false;
        for (choice, value) in moves.iter_mut().zip(found).filter(|(own, new)| own.value != *new) {
            (choice.value, choice.outcome, choice.plies_to_end) = (value, value.outcome(), None);
            has_changed = true;
        }
        Ok(has_changed)
    }
}

impl Hint {
    fn of(record: Record) -> Result<Self> {
        let step = record.best.into_iter().next().ok_or_else(|| Cause::Finished.refusal())?;
        Ok(Self { step, bounds: record.value.into(), is_proved: true })
    }
}

impl Match {
    /// Widens the game's own `bounds` for the side to move after `plies` plies, if a repetition may
    /// end the match as it stands.
    pub(super) fn unless_repeated(&self, plies: usize, bounds: Bounds) -> Bounds {
        let standing = self.positions()[plies].standing;
        match self.seen_twice(plies).next() {
            Some(_) => {
                Bounds { lower: bounds.lower.min(standing), upper: bounds.upper.max(standing) }
            }
            None => bounds,
        }
    }
}
