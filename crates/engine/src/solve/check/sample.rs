//! Checks a game along seeded random games. Mistakes gather where games end, so that is where most
//! of the effort goes.

use std::collections::hash_map::Entry;

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alike::{PositionOfKey, check_alike, compare};
use super::bounds::{Lookahead, bounds_follow, check_bounds};
use super::{Interval, Shortcuts, broken, check_move, check_result, guarded};
use crate::error::Result;
use crate::model::Game;
use crate::runtime::Control;
use crate::solve::Solvable;

/// A game is given up after this many plies.
const MOST_PLIES: usize = 1000;
/// In each game, this many of the last positions are inspected, and as many others.
const INSPECTED: usize = 4;
/// How many plies are looked ahead at the end of each game.
const LOOKAHEAD: u32 = 6;
/// The most moves that one look-ahead makes.
const LOOKAHEAD_MOVES: usize = 600;
/// The check ends after this many games in a row that have shown no new position.
const MOST_FRUITLESS: usize = 20;
/// The most positions that are remembered.
const MOST_REMEMBERED: usize = 1 << 14;

/// About how many moves a check may make.
#[derive(Clone, Copy)]
#[repr(usize)]
pub(crate) enum Effort {
    /// Some hundredths of a second.
    Quick = 300_000,
    /// Some seconds.
    Thorough = 30_000_000,
}

/// Checks a sample of the positions that follow the start and `roots`, unless the game is trusted.
pub(crate) fn check_game<G: Solvable>(
    game: &G,
    roots: &[G::Position],
    control: &Control,
) -> Result<()> {
    if game.is_trusted() {
        return Ok(());
    }
    let of_key = game.keying().map(|keying| keying.position_of);
    check_sample_of_play(game, roots, of_key, Effort::Quick, control).map(drop)
}

/// What a sample has shown of a game that has broken no promise.
pub(crate) struct Sampled {
    /// How many positions were inspected.
    pub positions: u64,
    /// Whether the `bounds` of each position in the games followed from those of its moves.
    pub do_bounds_follow: bool,
    /// Whether the shortcuts at each of those positions followed from the next plies.
    pub do_shortcuts_follow: bool,
}

/// Checks a sample of the positions that follow the start and `roots`.
pub(crate) fn check_sample_of_play<G: Game>(
    game: &G,
    roots: &[G::Position],
    of_key: PositionOfKey<G>,
    effort: Effort,
    control: &Control,
) -> Result<Sampled> {
    let mut sample = Sample {
        game,
        of_key,
        rng: Rng::with_seed(0),
        moves_left: effort as usize,
        current: game.start(),
        inspected: FxHashSet::default(),
        by_key: FxHashMap::default(),
        found: Sampled { positions: 0, do_bounds_follow: true, do_shortcuts_follow: true },
    };
    let mut fruitless = 0;
    while sample.moves_left > 0 && fruitless < MOST_FRUITLESS {
        control.check()?;
        let before = sample.found.positions;
        let root = sample.rng.choice(roots).filter(|_| sample.rng.bool());
        let root = root.cloned().unwrap_or_else(|| game.start());
        guarded(|| sample.play(root))
            .unwrap_or_else(|panic| Err(broken(&sample.current, panic)))?;
        fruitless = if sample.found.positions > before { 0 } else { fruitless + 1 };
    }
    Ok(sample.found)
}

struct Sample<'a, G: Game> {
    game: &'a G,
    of_key: PositionOfKey<G>,
    rng: Rng,
    moves_left: usize,
    /// The position that the game's code was last asked about, for the report of a panic.
    current: G::Position,
    inspected: FxHashSet<G::Position>,
    /// The first position that was seen with each key.
    by_key: FxHashMap<u128, G::Position>,
    found: Sampled,
}

impl<G: Game> Sample<'_, G> {
    fn spend(&mut self, moves: usize) {
        self.moves_left = self.moves_left.saturating_sub(moves);
    }

    /// Plays one game, and checks it.
    fn play(&mut self, root: G::Position) -> Result<()> {
        let line = self.random_line(root)?;
        let others = (0..INSPECTED).map(|_| &line[self.rng.usize(..line.len())]).collect_vec();
        for position in line.iter().rev().take(INSPECTED).chain(others) {
            self.inspect(position, self.game.key_bits(&line[0]))?;
        }
        self.look_ahead(&line, LOOKAHEAD)?;
        // A layer that play soon leaves has few positions in a line, and so is chosen on its own.
        let layers = line.chunk_by(|a, b| self.game.layer(a) == self.game.layer(b)).collect_vec();
        let layer = layers[self.rng.usize(..layers.len())];
        let at = self.rng.usize(..layer.len());
        (2..=3).try_for_each(|plies| self.look_ahead(&layer[at..=at], plies))
    }

    /// Holds the bounds against what lies up to `plies` ahead of these positions, from the last.
    fn look_ahead(&mut self, positions: &[G::Position], plies: u32) -> Result<()> {
        let mut lookahead = Lookahead::new(self.game, LOOKAHEAD_MOVES);
        for position in positions.iter().rev() {
            self.current = position.clone();
            lookahead.check(position, plies)?;
        }
        self.spend(LOOKAHEAD_MOVES - lookahead.moves_left);
        Ok(())
    }

    /// The positions of a random game. In most games the players put off the end while they can, so
    /// that the last layers are seen too.
    fn random_line(&mut self, root: G::Position) -> Result<Vec<G::Position>> {
        let game = self.game;
        let is_lingering = self.rng.u32(..3) > 0;
        let mut seen = FxHashSet::default();
        let mut line = vec![root];
        while line.len() < MOST_PLIES && self.moves_left > 0 {
            let position = &line[line.len() - 1];
            self.current = position.clone();
            if !seen.insert(position.clone()) && !game.can_cycle(position) {
                return Err(broken(position, "`can_cycle` says no, but play comes back to it"));
            }
            let mut moves = game.moves(position);
            self.spend(1 + moves.len());
            check_result(game, position, !moves.is_empty())?;
            self.found.do_bounds_follow &= bounds_follow(game, position, &moves);
            if let Some(shortcuts) = Shortcuts::of(game, position, &moves)? {
                let mut spent = 0;
                self.found.do_shortcuts_follow &= shortcuts.follow(&mut spent)?;
                self.spend(spent);
            }
            self.rng.shuffle(&mut moves);
            let is_open = |(_, next): &(G::Move, G::Position)| game.result(next).is_none();
            let open = moves.iter().filter(|_| is_lingering).position(is_open);
            let Some((_, next)) = moves.into_iter().nth(open.unwrap_or(0)) else { break };
            line.push(next);
        }
        Ok(line)
    }

    /// Checks a position's moves, and the positions that they lead to. `key_bits` is what the
    /// game has promised at the start of the line.
    fn inspect(&mut self, position: &G::Position, key_bits: u32) -> Result<()> {
        let game = self.game;
        if self.inspected.len() == MOST_REMEMBERED {
            self.inspected.clear();
        }
        if !self.inspected.insert(position.clone()) {
            return Ok(());
        }
        self.found.positions += 1;
        self.current = position.clone();
        check_bounds(game, position, Interval::default())?;
        let moves = game.moves(position);
        if !game.moves(position).iter().map(|(_, next)| next).eq(moves.iter().map(|(_, next)| next))
        {
            return Err(broken(position, "its moves are not always the same"));
        } else if let Some(text) =
            moves.iter().map(|(step, _)| step.to_string()).duplicates().next()
        {
            return Err(broken(position, format_args!("two of its moves are written {text}")));
        }
        for (step, next) in &moves {
            check_move(game, position, step, next)?;
        }
        for next in [position].into_iter().chain(moves.iter().map(|(_, next)| next)) {
            self.current = next.clone();
            check_alike(game, next, self.of_key)?;
            self.check_key(next, key_bits)?;
            // Each comparison lists the moves of two positions.
            self.spend(4 * moves.len());
            if self.moves_left == 0 {
                break;
            }
        }
        Ok(())
    }

    fn check_key(&mut self, position: &G::Position, key_bits: u32) -> Result<()> {
        let Some(key) = self.game.key(position) else { return Ok(()) };
        if key.checked_shr(key_bits).is_some_and(|rest| rest > 0) {
            let why = format!("its `key` has over {key_bits} bits, which `key_bits` rules out");
            return Err(broken(position, why));
        } else if self.by_key.len() == MOST_REMEMBERED {
            self.by_key.clear();
        }
        match self.by_key.entry(key) {
            Entry::Occupied(other) => {
                compare(self.game, position, other.get(), "it shares its `key` with")
            }
            Entry::Vacant(place) => {
                place.insert(position.clone());
                Ok(())
            }
        }
    }
}
