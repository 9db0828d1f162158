//! The engine as a player: from values where there is time to solve, and otherwise by search.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;

use super::judge::{Hint, Judge};
use super::level::Level;
use super::matches::Match;
use crate::app::any_game::{AnyGame, Scope};
use crate::app::any_values::AnyValues;
use crate::app::record::Record;
use crate::error::Result;
use crate::model::Value;
use crate::runtime::Control;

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

/// The engine as a player: a [`Judge`] that also moves. One that searches may err at any level.
#[derive(derive_more::Deref, derive_more::DerefMut)]
pub struct Opponent {
    #[deref]
    #[deref_mut]
    judge: Judge,
    level: Level,
    varies: bool,
    rng: Rng,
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
        let judge = if let Some(table) = table.filter(|table| table.covers(from)) {
            Judge::solved(game, Arc::from(table as Box<dyn AnyValues>), control)
        } else if game.is_quick(scope, control) {
            let solution: Box<dyn AnyValues> = game.solve(scope, control)?;
            Judge::solved(game, solution.into(), control)
        } else {
            Judge::searching(game, settings.time, settings.table.as_deref(), control)?
        };
        Ok(Self::of(judge, settings))
    }

    /// An opponent that plays from `values`, which must be of `game`, and solves nothing itself.
    pub fn knowing(
        game: Arc<dyn AnyGame>,
        values: Arc<dyn AnyValues>,
        settings: &OpponentSettings,
        control: &Control,
    ) -> Self {
        Self::of(Judge::solved(game, values, control), settings)
    }

    /// An opponent that plays by what `judge` knows. The time and the table in `settings` are not
    /// used.
    pub fn of(judge: Judge, settings: &OpponentSettings) -> Self {
        let OpponentSettings { level, varies, seed, .. } = *settings;
        Self { judge, level, varies, rng: seed.map_or_else(Rng::new, Rng::with_seed) }
    }

    /// Begins a [`Match`] at the position `from`, and gives the match the engine's values, if there
    /// are any.
    pub fn begin(&self, from: &str) -> Result<Match> {
        Match::new(self.game.clone(), from, self.values().cloned())
    }

    /// Chooses and makes a move for the side to move. Fails if the match is over.
    pub fn play(&mut self, play: &mut Match) -> Result<()> {
        play.check_open()?;
        let Some(record) = self.probe(play)? else {
            let step = self.searched_move(play)?;
            return play.play(&step);
        };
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
        let mut equals = Vec::new();
        for (number, choice) in record.moves[..record.best.len()].iter().enumerate() {
            if play.after(&choice.step, &choice.to, |play| Ok(play.ending().is_some()))? {
                equals.push(number);
            }
        }
        if equals.is_empty() {
            equals.extend(0..record.foremost);
        }
        let chosen = if self.varies { self.rng.choice(equals) } else { equals.first().copied() };
        Ok(chosen.unwrap_or(0))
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
