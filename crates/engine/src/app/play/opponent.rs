//! The engine as a player: from values where there is time to solve, and otherwise by search.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;

use super::ending::Cause;
use super::level::Level;
use super::matches::Match;
use crate::analysis::record::MoveRecord;
use crate::app::any_game::{AnyGame, Scope};
use crate::app::any_searcher::{AnySearcher, EndgameTable, SearchSettings};
use crate::app::any_values::AnyValues;
use crate::app::record::Record;
use crate::app::start_rule::StartRule;
use crate::error::{Error, Result};
use crate::model::{Side, Value};
use crate::runtime::Control;
use crate::search::Bounds;

/// How an [`Opponent`] plays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpponentSettings {
    /// How well the engine plays.
    pub level: Level,
    /// Whether the engine picks at random among equally good moves. By default it takes the first.
    pub varies: bool,
    /// Seeds the engine's random picks and its errors. With `None`, they differ from run to run.
    pub seed: Option<u64>,
    /// The time to search for each move, if the variant is too large to solve. The default is 3
    /// seconds.
    pub time: Duration,
    /// A saved table to play from. If the table does not cover the first position, and the engine
    /// has to search, the table serves as the search's endgames.
    pub table: Option<PathBuf>,
}

impl Default for OpponentSettings {
    fn default() -> Self {
        let time = Duration::from_secs(3);
        Self { level: Level::default(), varies: false, seed: None, time, table: None }
    }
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

enum Knowledge {
    Solved(Arc<dyn AnyValues>),
    Searched(Box<dyn AnySearcher>),
}

/// What the rules of a match make of a move that keeps the value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    /// The move ends the match, with at least the value.
    Ends,
    /// The match goes on, and no repetition threatens the value.
    GoesOn,
    /// The other side can reply with a repetition, which ends the match with less than the value.
    Risks,
    /// The move ends the match, with less than the value.
    Costs,
}

/// The engine as a player. Its methods fail as those of [`AnyGame`] do.
pub struct Opponent {
    game: Arc<dyn AnyGame>,
    knowledge: Knowledge,
    level: Level,
    varies: bool,
    rng: Rng,
    control: Control,
}

impl Opponent {
    /// Prepares to play from the position `from`. The engine uses the table in `settings` if it
    /// covers that position. Otherwise the engine solves the game if that is quick, and else
    /// searches for each move.
    pub fn new(
        game: Arc<dyn AnyGame>,
        from: &str,
        settings: &OpponentSettings,
        control: &Control,
    ) -> Result<Self> {
        let from = &game.parse(from)?;
        let scope = Scope::For(std::slice::from_ref(from));
        let table = settings.table.as_ref().map(|path| game.open(path, control)).transpose()?;
        let knowledge = if let Some(table) = table.filter(|table| table.covers(from)) {
            Knowledge::Solved(Arc::from(table as Box<dyn AnyValues>))
        } else if game.is_quick(scope, control) {
            Knowledge::Solved(Arc::from(game.solve(scope, control)? as Box<dyn AnyValues>))
        } else {
            let endgames = settings.table.clone().map_or(EndgameTable::Own, EndgameTable::File);
            let search =
                SearchSettings { time: Some(settings.time), endgames, ..SearchSettings::default() };
            Knowledge::Searched(game.searcher(&search, control)?)
        };
        Ok(Self::of(game, knowledge, settings, control))
    }

    /// An opponent that plays from `values`, which must be of `game`, and solves nothing itself.
    pub fn knowing(
        game: Arc<dyn AnyGame>,
        values: Arc<dyn AnyValues>,
        settings: &OpponentSettings,
        control: &Control,
    ) -> Self {
        Self::of(game, Knowledge::Solved(values), settings, control)
    }

    fn of(
        game: Arc<dyn AnyGame>,
        knowledge: Knowledge,
        settings: &OpponentSettings,
        control: &Control,
    ) -> Self {
        let OpponentSettings { level, varies, seed, .. } = *settings;
        let rng = seed.map_or_else(Rng::new, Rng::with_seed);
        Self { game, knowledge, level, varies, rng, control: control.clone() }
    }

    /// The values that the engine plays from. With `None` the engine searches, and may err at any
    /// level.
    pub fn values(&self) -> Option<&Arc<dyn AnyValues>> {
        match &self.knowledge {
            Knowledge::Solved(values) => Some(values),
            Knowledge::Searched(_) => None,
        }
    }

    /// Begins a [`Match`] at the position `from`, and gives the match the engine's values, if there
    /// are any.
    pub fn begin(&self, from: &str) -> Result<Match> {
        Match::new(self.game.clone(), from, self.values().cloned())
    }

    /// A position's value, if it is proved.
    pub fn value(&mut self, position: &str) -> Result<Option<Value>> {
        match &mut self.knowledge {
            Knowledge::Solved(values) => values.value(position),
            Knowledge::Searched(searcher) => searcher.value(position, &self.control),
        }
    }

    /// Why the side to move begins, if a rule has just decided who does and the rule's values are
    /// proved.
    pub fn start_rule(&mut self, position: &str) -> Result<Option<StartRule>> {
        match &mut self.knowledge {
            Knowledge::Solved(values) => values.start_rule(position),
            Knowledge::Searched(searcher) => searcher.start_rule(position, &self.control),
        }
    }

    /// The best move that the engine can find, whatever its level. Fails if the game is over.
    pub fn hint(&mut self, position: &str) -> Result<Hint> {
        let hint = match &mut self.knowledge {
            Knowledge::Solved(values) => {
                let record = values.probe(position, &self.control)?;
                let bounds = Bounds { lower: record.value, upper: record.value };
                record.best.into_iter().next().map(|step| Hint { step, bounds, is_proved: true })
            }
            Knowledge::Searched(searcher) => {
                let mut record = searcher.search(position, &self.control)?;
                let bounds = record.proved.bounds;
                let is_proved = !record.best.is_empty();
                record.best.pop().or(record.guess).map(|step| Hint { step, bounds, is_proved })
            }
        };
        hint.ok_or_else(|| Error::IllegalMove("the game is over".into()))
    }

    /// Chooses and makes a move for the side to move. Fails if the match is over.
    pub fn play(&mut self, play: &mut Match) -> Result<()> {
        play.check_open()?;
        let Some(values) = self.values() else {
            let step = self.searched_move(play)?;
            return play.play(&step);
        };
        let record = values.probe(&play.position().text, &self.control)?;
        let losses = record.moves.iter().map(|choice| record.value - choice.value).collect_vec();
        let number = match self.level.error(&losses, &mut self.rng) {
            Some(error) => error,
            None => self.best_move(play, &record)?,
        };
        play.make(&record.moves[number].step, &record.moves[number].to)
    }

    /// The index in `record.moves` of a move that keeps the value. A move that ends the match is
    /// preferred, and then a move that makes progress.
    fn best_move(&mut self, play: &mut Match, record: &Record) -> Result<usize> {
        let keeping = &record.moves[..record.best.len()];
        let fates: Vec<Fate> =
            keeping.iter().map(|choice| self.fate(play, choice)).try_collect()?;
        let with = |fate| fates.iter().positions(move |&own| own == fate);
        let mut equals = with(Fate::Ends).collect_vec();
        if equals.is_empty() {
            equals.extend(with(Fate::GoesOn).take_while(|&number| number < record.foremost));
        }
        let chosen = if self.varies { self.rng.choice(equals) } else { equals.first().copied() };
        Ok(chosen.or(with(Fate::GoesOn).chain(with(Fate::Risks)).next()).unwrap_or(0))
    }

    /// What the rules of the match make of `choice`, which keeps the value.
    ///
    /// A side that gains by playing on, and always takes a quickest move, never repeats a position.
    /// So a repetition can cost the engine value only if the engine has taken over from another
    /// player.
    fn fate(&self, play: &mut Match, choice: &MoveRecord) -> Result<Fate> {
        let mover = play.position().to_move;
        let is_gainer = choice.value > play.position().standing;
        let repeats = |play: &mut Match| {
            Ok(play.ending().is_some_and(|ending| ending.cause == Cause::Repetition))
        };
        play.after(&choice.step, &choice.to, |play| {
            if let Some(ending) = play.ending() {
                let keeps = ending.value.seen_by(mover, Side::Red) >= choice.value;
                return Ok(if keeps { Fate::Ends } else { Fate::Costs });
            }
            if is_gainer && play.position().to_move != mover && play.is_near_repetition() {
                for reply in self.game.moves(&play.position().text)? {
                    if play.after(&reply.step, &reply.to, repeats)? {
                        return Ok(Fate::Risks);
                    }
                }
            }
            Ok(Fate::GoesOn)
        })
    }

    /// Chooses a move by search. The values of the other moves are not known, so the size of an
    /// error is judged by what the move captures at once.
    fn searched_move(&mut self, play: &mut Match) -> Result<String> {
        let position = play.position().clone();
        let Hint { step: best, bounds, .. } = self.hint(&position.text)?;
        if !(bounds.lower..=bounds.upper).contains(&position.standing) {
            play.note_gain();
        }
        let mut others = self.game.moves(&position.text)?;
        others.retain(|legal| legal.step != best);
        let mut standings = Vec::new();
        for legal in &others {
            let next = self.game.position(&legal.to)?;
            standings.push(next.standing.seen_by(position.to_move, next.to_move));
        }
        let ideal = standings.iter().copied().max().unwrap_or_default() + Value::points(1);
        let losses = standings.iter().map(|&standing| ideal - standing).collect_vec();
        Ok(self
            .level
            .error(&losses, &mut self.rng)
            .map_or(best, |error| others.swap_remove(error).step))
    }
}
