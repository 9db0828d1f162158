//! Games between two players who know the values, and now and then err.
//!
//! A player who errs draws a legal move at random. Otherwise the player draws among the moves that
//! keep the value, and a gainer draws only among the quickest of those moves. The values may hold
//! only one tier in memory at a time, so the games of a batch go down through the tiers together.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::by_tiers::TierProber;
use super::choices::{Choice, Evaluation};
use super::distance::gain;
use super::probe::Prober;
use crate::error::Result;
use crate::model::{BySide, Encoding, Side, Space, Value, is_progress};
use crate::runtime::Control;
use crate::solve::{Indexed, Solvable};

/// After this many plies in a row without progress and without a gainer, a game is stopped and
/// scored as it stands.
pub(crate) const IDLE_PLIES: usize = 40;

/// A batch may always have this many games, however little memory is to spare.
const LEAST_BATCH: u64 = 1 << 10;
const MOST_BATCH: u64 = 1 << 18;
/// A thread takes at most this many games at a time.
const MOST_GROUP: usize = 256;

/// Sums over some plies of a game.
#[derive(Clone, Copy, Default, derive_more::AddAssign)]
pub(super) struct Course {
    pub plies: u64,
    /// The legal moves at those plies.
    pub moves: u64,
    /// The plies at which the player had more than one legal move.
    pub turns: u64,
    /// The sum, over the turns, of the share of the legal moves that would worsen the outcome.
    pub risk: f64,
}

impl Course {
    /// The sums for a single ply, which is played from the evaluated position.
    fn of<G: Solvable>(evaluation: &Evaluation<G>) -> Self {
        let moves = evaluation.choices.len().max(1);
        let unsafe_moves = evaluation.choices.len() - evaluation.safe_moves();
        let risk = unsafe_moves as f64 / moves as f64;
        Self { plies: 1, moves: moves as u64, turns: u64::from(moves > 1), risk }
    }
}

/// What the players know of a position.
struct Turn<G: Solvable> {
    /// The evaluation, with its moves sorted by [`Encoding::move_order`] for drawing at random.
    evaluation: Evaluation<G>,
    course: Course,
    /// The indices of the moves that a player who does not err draws from. Empty until a player
    /// needs them.
    right: Vec<usize>,
}

/// A cache of the turns that a group of games has reached. Players who seldom err reach the same
/// positions again and again.
struct Turns<G: Solvable> {
    known: FxHashMap<G::Position, Turn<G>>,
    bytes: usize,
}

impl<G: Solvable> Turns<G> {
    const MOST_BYTES: usize = 256 << 10;

    fn at(&mut self, game: &G, position: &G::Position, prober: &Prober<G>) -> Result<&mut Turn<G>> {
        if self.bytes > Self::MOST_BYTES {
            self.known.clear();
            self.bytes = 0;
        }
        Ok(match self.known.entry(position.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let mut evaluation = prober.evaluate(position)?;
                evaluation.choices.sort_by_key(|choice| game.encoding().move_order(&choice.step));
                self.bytes += evaluation.choices.capacity() * size_of::<Choice<G>>();
                place.insert(Turn {
                    course: Course::of(&evaluation),
                    evaluation,
                    right: Vec::new(),
                })
            }
        })
    }
}

/// A move that a player could have made, as the positions before and after it.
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
    /// How many positions in a row have had no gainer, with no progress between them.
    idle: usize,
    /// How many positions so far have had a move that [`Players::sought`] picks.
    sought: u32,
    /// One of the sought moves, drawn uniformly at random.
    pub sample: Option<Sample<G::Position>>,
    /// The sums up to the end of the game or, if the game is scored as it stands, up to its last
    /// progress.
    pub course: Course,
    /// The final value for Red, once the game is over.
    pub result: Option<Value>,
}

/// How the games are played.
pub(super) struct Players<G: Solvable> {
    /// The chance of an error at each move.
    pub error: BySide<f64>,
    /// Picks the move of a position, if any, that may become the game's [`Sample`]. Returns the
    /// position after that move.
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
    fn play(
        &mut self,
        game: &G,
        players: &Players<G>,
        turns: &mut Turns<G>,
        prober: &mut Prober<G>,
    ) -> Result<()> {
        let mover = game.to_move(&self.position);
        let Turn { evaluation, course, right } = turns.at(game, &self.position, prober)?;
        let has_gainer = gain(game, &self.position, evaluation.value) != Value::ZERO;
        let is_idle = !has_gainer && game.can_cycle(&self.position);
        self.idle = if is_idle { self.idle + 1 } else { 0 };
        if evaluation.choices.is_empty() || self.idle > IDLE_PLIES {
            self.result = Some(evaluation.value.seen_by(Side::Red, mover));
            return Ok(());
        }
        self.so_far += *course;
        if let Some(to) = (players.sought)(evaluation) {
            self.sought += 1;
            if self.rng.u32(..self.sought) == 0 {
                self.sample = Some(Sample { from: self.position.clone(), to: to.clone() });
            }
        }

        let errs = self.rng.f64() < players.error[mover];
        let mut draw = |len: usize| self.rng.u32(..len as u32) as usize;
        let chosen = if errs {
            draw(evaluation.choices.len())
        } else {
            if right.is_empty() {
                *right = prober.right_moves(&self.position, evaluation)?;
            }
            right[draw(right.len())]
        };
        let next = evaluation.choices[chosen].to.clone();
        if is_progress(game, &self.position, &next) {
            self.course = self.so_far;
            self.idle = 0;
        }
        self.position = next;
        Ok(())
    }
}

/// A series of games. Each game depends only on the seed and on its number in the series.
pub(super) struct SelfPlay<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    players: Players<G>,
    seeds: Rng,
    /// The most games that a batch may have.
    pub room: u64,
    control: Control,
}

impl<'a, G: Solvable> SelfPlay<'a, G> {
    /// About the bytes that a game takes. The batch holds the game's state, and the next state is
    /// copied twice on its way back into the batch.
    const PER_GAME: u64 = 4 * size_of::<Result<Playout<G>>>() as u64;

    pub(super) fn new(
        values: &'a dyn Indexed<Game = G>,
        players: Players<G>,
        seed: u64,
        control: &Control,
    ) -> Result<Self> {
        values.value(&values.game().start())?;
        let room = (control.budget() / 4 / Self::PER_GAME).clamp(LEAST_BATCH, MOST_BATCH);
        Ok(Self { values, players, seeds: Rng::with_seed(seed), room, control: control.clone() })
    }

    /// Plays the next `games` games of the series. Calls `progress` with the share of the tiers,
    /// from 0 to 1, that the games have left behind.
    pub(super) fn batch(
        &mut self,
        games: u64,
        progress: &dyn Fn(f64) -> Result<()>,
    ) -> Result<Vec<Playout<G>>> {
        debug_assert!(games <= self.room);
        let Self { values, ref players, ref mut seeds, ref control, .. } = *self;
        let control = &control.beside(games.saturating_sub(LEAST_BATCH) * Self::PER_GAME);
        let game = values.game();
        let tier_of = |playout: &Playout<G>| {
            values.plan().space().tier_of(&playout.position).expect("it has had a value")
        };
        let mut playouts = (0..games).map(|_| Playout::new(game, seeds.u64(..))).collect_vec();
        let Some(top) = playouts.first().map(tier_of) else { return Ok(playouts) };

        let mut prober = TierProber::new(values);
        let mut waiting = BTreeMap::from([(top, (0..playouts.len()).collect_vec())]);
        while let Some((tier, mut members)) = waiting.pop_last() {
            progress((top - tier) as f64 / (top + 1) as f64)?;
            // Games in the same or nearby positions go into the same group.
            members.sort_by_cached_key(|&number| {
                values.plan().space().rank(&playouts[number].position)
            });
            let group_len =
                members.len().div_ceil(8 * rayon::current_num_threads()).min(MOST_GROUP);
            let groups = members.chunks(group_len).collect_vec();
            let play_group = |prober: &mut Prober<G>, group: usize| {
                let mut turns = Turns { known: FxHashMap::default(), bytes: 0 };
                let mut group =
                    groups[group].iter().map(|&number| playouts[number].clone()).collect_vec();
                for playout in &mut group {
                    while playout.result.is_none() && tier_of(playout) == tier {
                        control.check()?;
                        playout.play(game, players, &mut turns, prober)?;
                    }
                }
                Ok(group)
            };
            let played = prober.map_tier(tier, groups.len(), &play_group, control)?;
            for (&number, playout) in members.iter().zip(played.into_iter().flatten_ok()) {
                playouts[number] = playout?;
                if playouts[number].result.is_none() {
                    waiting.entry(tier_of(&playouts[number])).or_default().push(number);
                }
            }
        }
        Ok(playouts)
    }
}
