//! Games between two players who know the values, and now and then err.
//!
//! An error is a legal move at random. Otherwise a player draws among the moves that keep the value,
//! and a gainer among the quickest of those. Values may hold only one tier at a time, so the games
//! of a batch go down through the tiers together.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;

use super::by_tiers::TierProber;
use super::choices::Evaluation;
use super::distance::gain;
use super::probe::Prober;
use crate::error::Result;
use crate::model::{BySide, Side, Space, Value, is_progress};
use crate::runtime::Control;
use crate::solve::{Indexed, Solvable};

/// Play is scored as it stands after so many plies in a row without progress and without a gainer.
pub(crate) const IDLE_PLIES: usize = 40;

/// So many games are played together, however little memory is to spare.
const LEAST_BATCH: u64 = 1 << 10;
const MOST_BATCH: u64 = 1 << 18;

/// Sums over some plies of a game.
#[derive(Clone, Copy, Default)]
pub(super) struct Course {
    pub plies: u64,
    /// Those with a choice of moves,
    pub turns: u64,
    /// and for each of these, the share of its moves that would worsen the outcome.
    pub risk: f64,
    /// The decimal logarithm of the product of the numbers of moves.
    pub log_moves: f64,
}

impl Course {
    fn add<G: Solvable>(&mut self, evaluation: &Evaluation<G>) {
        let moves = evaluation.choices.len();
        self.plies += 1;
        if moves > 1 {
            self.turns += 1;
            self.risk += (moves - evaluation.safe_moves()) as f64 / moves as f64;
            self.log_moves += (moves as f64).log10();
        }
    }
}

/// A move that was open to a player.
#[derive(Clone)]
pub(super) struct Sample<P> {
    pub from: P,
    pub to: P,
}

/// One game.
#[derive(Clone)]
pub(super) struct Playout<G: Solvable> {
    position: G::Position,
    rng: Rng,
    so_far: Course,
    /// The last so many positions have had no gainer, and no progress between them.
    idle: usize,
    /// The moves so far that were sought.
    sought: u32,
    /// One of those, at random.
    pub sample: Option<Sample<G::Position>>,
    /// Up to its end or, if it is scored as it stands, to its last progress.
    pub course: Course,
    /// For Red, once it is over.
    pub result: Option<Value>,
}

/// How the games are played.
pub(super) struct Players<G: Solvable> {
    /// The chance of an error at each move.
    pub error: BySide<f64>,
    /// Where the move leads that may be a game's sample, if a position has one.
    pub sought: fn(&Evaluation<G>) -> Option<&G::Position>,
}

impl<G: Solvable> Playout<G> {
    fn new(game: &G, seed: u64) -> Self {
        Self {
            position: game.start(),
            rng: Rng::with_seed(seed),
            so_far: Course::default(),
            idle: 0,
            sought: 0,
            sample: None,
            course: Course::default(),
            result: None,
        }
    }

    /// Makes a move, or else ends the game.
    fn play(&mut self, game: &G, players: &Players<G>, prober: &mut Prober<G>) -> Result<()> {
        let mover = game.to_move(&self.position);
        let evaluation = prober.evaluate(&self.position)?;
        let gain = gain(game, &self.position, evaluation.value);
        let is_idle = gain == Value::ZERO && game.can_cycle(&self.position);
        self.idle = if is_idle { self.idle + 1 } else { 0 };
        if evaluation.choices.is_empty() || self.idle > IDLE_PLIES {
            self.result = Some(evaluation.value.seen_by(Side::Red, mover));
            return Ok(());
        }
        self.so_far.add(&evaluation);
        if let Some(to) = (players.sought)(&evaluation) {
            self.sought += 1;
            if self.rng.u32(..self.sought) == 0 {
                self.sample = Some(Sample { from: self.position.clone(), to: to.clone() });
            }
        }

        let Evaluation { value, mut choices } = evaluation;
        if self.rng.f64() >= players.error[mover] {
            choices.retain(|choice| choice.value == value);
            if gain > Value::ZERO {
                prober.retain_quickest(&self.position, &mut choices, value)?;
            }
        }
        choices.sort_by_key(|choice| game.move_order(&choice.step));
        let next = choices.swap_remove(self.rng.u32(..choices.len() as u32) as usize).to;
        if is_progress(game, &self.position, &next) {
            self.course = self.so_far;
            self.idle = 0;
        }
        self.position = next;
        Ok(())
    }
}

/// A series of games. Each depends only on the seed and on its number.
pub(super) struct SelfPlay<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    players: Players<G>,
    seeds: Rng,
    /// The most games of a batch.
    pub room: u64,
    control: Control,
}

impl<'a, G: Solvable> SelfPlay<'a, G> {
    pub(super) fn new(
        values: &'a dyn Indexed<Game = G>,
        players: Players<G>,
        seed: u64,
        control: &Control,
    ) -> Result<Self> {
        values.value(&values.game().start())?;
        // A game has its place in the batch, and its next state is copied twice on the way there.
        let per_game = 4 * size_of::<Result<Playout<G>>>() as u64;
        let room = (control.budget() / 4 / per_game).clamp(LEAST_BATCH, MOST_BATCH);
        let control = control.beside((room - LEAST_BATCH) * per_game);
        Ok(Self { values, players, seeds: Rng::with_seed(seed), room, control })
    }

    /// Plays the next so many games. It tells `progress` the share of the tiers that are behind them.
    pub(super) fn batch(
        &mut self,
        games: u64,
        progress: &dyn Fn(f64) -> Result<()>,
    ) -> Result<Vec<Playout<G>>> {
        debug_assert!(games <= self.room);
        let Self { values, ref players, ref mut seeds, ref control, .. } = *self;
        let game = values.game();
        let tier_of = |playout: &Playout<G>| {
            values.plan().space().tier_of(&playout.position).expect("it has had a value")
        };
        let mut playouts = (0..games).map(|_| Playout::new(game, seeds.u64(..))).collect_vec();
        let Some(top) = playouts.first().map(tier_of) else { return Ok(playouts) };

        let mut prober = TierProber::new(values);
        let mut waiting = BTreeMap::from([(top, (0..playouts.len()).collect_vec())]);
        while let Some((tier, members)) = waiting.pop_last() {
            progress((top - tier) as f64 / (top + 1) as f64)?;
            let play_tier = |prober: &mut Prober<G>, member: usize| {
                let mut playout = playouts[members[member]].clone();
                while playout.result.is_none() && tier_of(&playout) == tier {
                    playout.play(game, players, prober)?;
                }
                Ok(playout)
            };
            let played = prober.map_tier(tier, members.len(), &play_tier, control)?;
            for (number, playout) in members.into_iter().zip(played) {
                playouts[number] = playout?;
                if playouts[number].result.is_none() {
                    waiting.entry(tier_of(&playouts[number])).or_default().push(number);
                }
            }
        }
        Ok(playouts)
    }
}
