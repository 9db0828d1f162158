//! A series of matches between an agent and the engine.

use std::num::NonZero;
use std::sync::Arc;

use fastrand::Rng;
use serde::Serialize;

use super::judge::Judge;
use super::level::Level;
use super::matches::Match;
use super::opponent::{Opponent, OpponentSettings};
use super::verdict::Verdict;
use crate::analysis::mean::Mean;
use crate::analysis::tally::Outcomes;
use crate::app::any_game::AnyGame;
use crate::app::any_values::AnyValues;
use crate::error::{Error, Result};
use crate::model::{Side, Value};
use crate::runtime::Control;
use crate::text::quoted;

/// The matches of a [`Trial`].
#[derive(Clone, Debug)]
pub struct TrialSettings {
    /// How many matches to play.
    pub games: NonZero<u64>,
    /// The agent's side. With `None` the agent changes sides after each match, and is Red first.
    pub side: Option<Side>,
    /// The position in which each match begins.
    pub start: String,
    /// How well the engine plays.
    pub level: Level,
    /// Seeds the engine's errors, and its picks among equally good moves.
    pub seed: u64,
}

/// How an agent has fared. Values and outcomes are for the agent.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct AgentScore {
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    mean_value: f64,
    /// What a perfect agent would have got on the same sides, against perfect play.
    perfect_value: f64,
    /// The mean of what a perfect agent would have got, less what the agent got.
    regret: f64,
    /// The standard error of `regret`, or `None` with fewer than two matches.
    regret_error: Option<f64>,
    /// How many moves the agent made in positions with more than one legal move.
    moves: u64,
    inaccuracies: u64,
    blunders: u64,
    /// The share of `moves` that kept the value.
    accuracy: Option<f64>,
}

#[derive(Default)]
struct Sums {
    outcomes: Outcomes,
    value: Mean,
    perfect_value: Mean,
    regret: Mean,
    moves: u64,
    inaccuracies: u64,
    blunders: u64,
}

/// A series of matches between an agent and the engine.
///
/// The trial never calls the agent. The caller asks for the [next position](Self::next_position)
/// and [plays](Self::play) the agent's move there, again and again until no position is left.
pub struct Trial {
    game: Arc<dyn AnyGame>,
    values: Arc<dyn AnyValues>,
    settings: TrialSettings,
    /// The value of the start, for the side to move there.
    start_value: Value,
    seeds: Rng,
    /// The current match, which is not yet counted in `sums`.
    play: Match,
    sums: Sums,
}

impl Trial {
    /// Begins the first match. `values` must be of `game`, and must cover the start in `settings`.
    pub fn new(
        game: Arc<dyn AnyGame>,
        values: Arc<dyn AnyValues>,
        settings: TrialSettings,
    ) -> Result<Self> {
        let start_value = values.look_up(&game.parse(&settings.start)?)?;
        let play = Match::new(game.clone(), &settings.start, Some(values.clone()))?;
        let seeds = Rng::with_seed(settings.seed);
        Ok(Self { game, values, settings, start_value, seeds, play, sums: Sums::default() })
    }

    /// How many matches are over.
    pub fn played(&self) -> u64 {
        self.sums.outcomes.total()
    }

    fn side(&self) -> Side {
        self.settings.side.unwrap_or(Side::BOTH[(self.played() % 2) as usize])
    }

    /// Plays on until the agent is to move, and returns that position. Returns `None` after the
    /// last match.
    pub fn next_position(&mut self, control: &Control) -> Result<Option<&str>> {
        let settings = OpponentSettings {
            level: self.settings.level,
            varies: true,
            seed: Some(self.seeds.u64(..)),
            ..OpponentSettings::default()
        };
        let mut opponent =
            Opponent::knowing(self.game.clone(), self.values.clone(), &settings, control);
        while self.played() < self.settings.games.get() {
            control.check()?;
            if let Some(ending) = self.play.ending() {
                self.conclude(ending.value);
                self.play = opponent.begin(&self.settings.start)?;
            } else if self.play.position().to_move == self.side() {
                return Ok(Some(&self.play.position().text));
            } else {
                opponent.play(&mut self.play)?;
            }
        }
        Ok(None)
    }

    /// Counts a match that has ended with this value for Red.
    fn conclude(&mut self, result: Value) {
        let perfect = self.start_value.seen_by(self.side(), self.play.positions()[0].to_move);
        let value = result.seen_by(self.side(), Side::Red);
        self.sums.outcomes += Outcomes::of(value);
        self.sums.value.add(value.to_f64());
        self.sums.perfect_value.add(perfect.to_f64());
        self.sums.regret.add((perfect - value).to_f64());
    }

    /// Makes the agent's move in the position that [`next_position`](Self::next_position) returned.
    /// An illegal move changes nothing.
    pub fn play(&mut self, step: &str, control: &Control) -> Result<()> {
        let from = self.play.position().text.clone();
        let to = self.game.play(&from, step).map_err(|why| {
            Error::IllegalMove(format!("the agent has played {} in {from}: {why}", quoted(step)))
        })?;
        let mut moves = self.values.moves(&from)?;
        let judge = Judge::solved(self.game.clone(), self.values.clone(), control);
        judge.count_repetition(&self.play, self.play.plies().len(), &mut moves)?;
        self.play.play(step)?;
        if let Some(made) = moves.iter().find(|legal| legal.to == to).filter(|_| moves.len() > 1) {
            let best = moves.iter().map(|legal| legal.value).fold(made.value, Value::max);
            let verdict = Verdict::of(best.into(), made.value.into());
            self.sums.moves += 1;
            self.sums.inaccuracies += u64::from(verdict == Verdict::Inaccuracy);
            self.sums.blunders += u64::from(verdict == Verdict::Blunder);
        }
        Ok(())
    }

    /// The agent's score over the matches so far.
    pub fn score(&self) -> AgentScore {
        let Sums { outcomes, value, perfect_value, regret, moves, inaccuracies, blunders } =
            self.sums;
        AgentScore {
            games: outcomes.total(),
            wins: outcomes.win,
            draws: outcomes.draw,
            losses: outcomes.loss,
            mean_value: value.get(),
            perfect_value: perfect_value.get(),
            regret: regret.get(),
            regret_error: regret.error(),
            moves,
            inaccuracies,
            blunders,
            accuracy: (moves > 0).then(|| (moves - inaccuracies - blunders) as f64 / moves as f64),
        }
    }
}
