//! The engine as a player: from a solution where there is time for one, and otherwise by search.

use std::sync::Arc;
use std::time::Duration;

use super::any_game::{AnyGame, Scope};
use super::any_searcher::{AnySearcher, SearchSettings};
use super::any_values::{AnySolution, AnyValues};
use crate::error::{Error, Result};
use crate::games::purses::StartRule;
use crate::model::Value;
use crate::runtime::Control;
use crate::search::Bounds;

/// How well the engine plays.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// Three moves in four at random
    Easy,
    /// One move in three at random
    Medium,
    /// One move in ten at random
    Hard,
    /// Always the best move
    #[default]
    Perfect,
}

impl Level {
    fn share_at_random(self) -> f64 {
        match self {
            Self::Easy => 0.75,
            Self::Medium => 1.0 / 3.0,
            Self::Hard => 0.1,
            Self::Perfect => 0.0,
        }
    }
}

/// How an [`Opponent`] plays.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OpponentSettings {
    /// How well.
    pub level: Level,
    /// Seeds its moves at random. `None` gives others each time.
    pub seed: Option<u64>,
    /// For each move, where the variant is too large to solve. The default is 3 seconds.
    pub time: Duration,
}

impl Default for OpponentSettings {
    fn default() -> Self {
        Self { level: Level::default(), seed: None, time: Duration::from_secs(3) }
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
    /// Whether the move is proved to keep that value.
    pub is_proved: bool,
}

enum Knowledge {
    Solved(Box<dyn AnySolution>),
    Searched(Box<dyn AnySearcher>),
}

/// The engine as a player. Its methods fail as those of [`AnyGame`] do.
pub struct Opponent {
    game: Arc<dyn AnyGame>,
    knowledge: Knowledge,
    level: Level,
    rng: fastrand::Rng,
    control: Control,
}

impl Opponent {
    /// Prepares to play from a position on.
    pub fn new(
        game: Arc<dyn AnyGame>,
        from: &str,
        settings: OpponentSettings,
        control: &Control,
    ) -> Result<Self> {
        let scope = Scope::For(&[from]);
        game.position(from)?;
        let knowledge = if game.is_quick(scope, control) {
            Knowledge::Solved(game.solve(scope, control)?)
        } else {
            let search = SearchSettings { time: Some(settings.time), ..SearchSettings::default() };
            Knowledge::Searched(game.searcher(&search, control)?)
        };
        let rng = settings.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
        Ok(Self { game, knowledge, level: settings.level, rng, control: control.clone() })
    }

    /// Its solution. Without one it searches, and may err at any level.
    pub fn solution(&self) -> Option<&dyn AnyValues> {
        match &self.knowledge {
            Knowledge::Solved(solution) => Some(&**solution),
            Knowledge::Searched(_) => None,
        }
    }

    /// A position's value, if it is proved.
    pub fn value(&mut self, position: &str) -> Result<Option<Value>> {
        match &mut self.knowledge {
            Knowledge::Solved(solution) => solution.value(position),
            Knowledge::Searched(searcher) => searcher.value(position, &self.control),
        }
    }

    /// Why this side begins, where a rule has just decided that and the values are proved.
    pub fn start_rule(&mut self, position: &str) -> Result<Option<StartRule>> {
        match &mut self.knowledge {
            Knowledge::Solved(solution) => solution.start_rule(position),
            Knowledge::Searched(searcher) => searcher.start_rule(position, &self.control),
        }
    }

    /// Its best move, whatever its level. It fails if the game is over.
    pub fn hint(&mut self, position: &str) -> Result<Hint> {
        let hint = match &mut self.knowledge {
            Knowledge::Solved(solution) => {
                let record = solution.probe(position, &self.control)?;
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

    /// The move that it plays. It fails if the game is over.
    pub fn choose(&mut self, position: &str) -> Result<String> {
        let is_careless = self.rng.f64() < self.level.share_at_random();
        match self.rng.choice(self.game.moves(position)?) {
            Some(any) if is_careless => Ok(any.step),
            _ => Ok(self.hint(position)?.step),
        }
    }
}
