//! A game as a function on keys. The engine calls it once for a batch of positions.

use fearless_simd::Level;

use crate::error::{Error, Result};
use crate::model::{Game, Keyed, Value, gain_of};
use crate::solve::check::{SCORE_WITHOUT_UNIT, broken, check_move, check_result, guarded};
use crate::solve::general::{Edge, Expansion, Worths};
use crate::solve::vectors::tuned;

const USUAL_SUCCESSORS: usize = 6;

/// What tells a position from all that do not play alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Identity {
    pub(super) layer: u32,
    pub(crate) key: u128,
}

impl Identity {
    /// The identity of a position, or `None` if the position has no key.
    #[inline(always)]
    pub(crate) fn of<G: Game>(game: &G, position: &G::Position) -> Option<Self> {
        Some(Self { layer: game.layer(position), key: game.key(&game.canonical(position))? })
    }

    /// The identity of a position that is to be listed.
    #[inline(always)]
    pub(crate) fn needed<G: Game>(game: &G, position: &G::Position) -> Result<Self> {
        Self::of(game, position).ok_or_else(|| broken(position, "it has no `key`"))
    }
}

/// The position that `of_key` gives for a listed key. Fails unless the position has that identity.
#[inline(always)]
pub(super) fn position_of<G: Game>(
    game: &G,
    layer: u32,
    key: u128,
    of_key: impl Fn(&G, u128) -> G::Position,
) -> Result<G::Position> {
    let position = of_key(game, key);
    if Identity::of(game, &position) == Some(Identity { layer, key }) {
        return Ok(position);
    }
    Err(not_inverse(&position, layer, key))
}

#[cold]
fn not_inverse(position: &dyn std::fmt::Display, layer: u32, key: u128) -> Error {
    let why = format!(
        "`position_of` gives it for the key {key:#x} of layer {layer}, but it has another layer, \
         or its `canonical` form has another `key`"
    );
    broken(position, why)
}

/// The positions that follow a batch of positions.
pub struct Successors {
    pub(super) keys: Vec<u128>,
    /// The layer of each key.
    pub(super) layers: Vec<u32>,
    /// How many positions of the batch have a move that keeps the layer.
    pub(super) open: u64,
}

/// The moves of an [`Expansion`] whose ranks are still to be found.
pub struct Targets {
    pub(super) of_edges: Vec<u128>,
    pub(super) of_exits: Vec<u128>,
    pub(super) exits: Vec<Exit>,
}

impl Successors {
    /// Room for the usual successors of so many positions.
    pub(super) fn for_batch(positions: usize) -> Self {
        let room = positions * USUAL_SUCCESSORS;
        Self { keys: Vec::with_capacity(room), layers: Vec::with_capacity(room), open: 0 }
    }
}

impl Targets {
    /// Room for the usual moves of so many positions.
    pub(super) fn for_batch(positions: usize) -> Self {
        let room = positions * USUAL_SUCCESSORS;
        Self {
            of_edges: Vec::with_capacity(room),
            of_exits: Vec::with_capacity(room),
            exits: Vec::with_capacity(room),
        }
    }
}

/// A move to a lower layer.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    /// The index in the batch of the position that has the move.
    pub from: u32,
    pub layer: u32,
    /// The half points that the move adds to the mover's standing.
    pub gain: i32,
    pub moves_again: bool,
}

/// The rules of a [`Keyed`] game, behind one interface for all such games.
pub trait KeyRules: Send + Sync {
    /// Adds the successors of the positions with these `keys`, which are all in `layer`.
    fn list(&self, layer: u32, keys: &[u128], level: Level, out: &mut Successors) -> Result<()>;

    /// Adds the moves of those positions to `out`, but without ranks, and with only those
    /// moves in the floors that end the game. The rest goes to `targets`.
    fn expand(
        &self,
        layer: u32,
        keys: &[u128],
        worths: Worths,
        level: Level,
        out: &mut Expansion,
        targets: &mut Targets,
    ) -> Result<()>;

    /// The text of the position with this key.
    fn text(&self, key: u128) -> String;
}

pub(crate) struct KeyAdapter<G>(pub G);

impl<G: Keyed> KeyRules for KeyAdapter<G> {
    fn list(&self, layer: u32, keys: &[u128], level: Level, out: &mut Successors) -> Result<()> {
        self.guarding(
            |current| tuned!(level, TUNED => self.list_all::<TUNED>(layer, keys, current, out)),
        )
    }

    fn expand(
        &self,
        layer: u32,
        keys: &[u128],
        worths: Worths,
        level: Level,
        out: &mut Expansion,
        targets: &mut Targets,
    ) -> Result<()> {
        self.guarding(|at| {
            tuned!(level, TUNED => self.expand_all::<TUNED>(layer, keys, worths, at, out, targets))
        })
    }

    fn text(&self, key: u128) -> String {
        guarded(|| self.0.position_of(key).to_string())
            .unwrap_or_else(|_| format!("the key {key:#x}"))
    }
}

impl<G: Keyed> KeyAdapter<G> {
    /// Turns a panic in the game's code into an error. `work` notes the key that it is at.
    fn guarding(&self, work: impl FnOnce(&mut u128) -> Result<()>) -> Result<()> {
        let mut current = 0;
        guarded(|| work(&mut current))
            .unwrap_or_else(|panic| Err(broken(&self.text(current), panic)))
    }

    #[inline(always)]
    fn list_all<const TUNED: bool>(
        &self,
        layer: u32,
        keys: &[u128],
        current: &mut u128,
        out: &mut Successors,
    ) -> Result<()> {
        let game = &self.0;
        for &key in keys {
            *current = key;
            let position = &position_of(game, layer, key, G::position_of)?;
            let first = out.keys.len();
            let (mut is_sound, mut is_open) = (true, false);
            game.for_each_move(
                position,
                #[inline(always)]
                |_, next| {
                    let Some(identity) = Identity::of(game, &next) else { return is_sound = false };
                    let stays = identity.layer == layer;
                    is_sound &= (identity.layer < layer)
                        | stays & (gain_of(game, position, &next) == Value::ZERO);
                    is_open |= stays;
                    out.keys.push(identity.key);
                    out.layers.push(identity.layer);
                },
            );
            out.open += u64::from(is_open);
            if !is_sound {
                return Err(first_flaw(game, position));
            }
            check_result(game, position, out.keys.len() > first)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn expand_all<const TUNED: bool>(
        &self,
        layer: u32,
        keys: &[u128],
        worths: Worths,
        current: &mut u128,
        out: &mut Expansion,
        targets: &mut Targets,
    ) -> Result<()> {
        let game = &self.0;
        let mut successors = Vec::new();
        for &key in keys {
            *current = key;
            let position = &game.position_of(key);
            if worths.counts_plies() && game.standing(position) != Value::ZERO {
                return Err(broken(position, SCORE_WITHOUT_UNIT));
            } else if let Some(result) = game.result(position) {
                let worth = worths.of_result(result - game.standing(position));
                out.end_position(worth.map_err(|why| broken(position, why))?);
                continue;
            }
            let mover = game.to_move(position);
            let mut floor = i32::MIN;
            let mut has_gains = false;
            successors.clear();
            game.for_each_move(
                position,
                #[inline(always)]
                |_, next| {
                    let gain = gain_of(game, position, &next).halves();
                    has_gains |= gain != 0;
                    let to_come = game.result(&next).map(|result| result - game.standing(&next));
                    let Some(Ok(worth)) = to_come.map(|to_come| worths.of_result(to_come)) else {
                        return successors.push(next);
                    };
                    let worth = worths.before(worth, game.to_move(&next) == mover);
                    floor = floor.max(worth.saturating_add(gain));
                },
            );
            if worths.counts_plies() && has_gains {
                return Err(broken(position, SCORE_WITHOUT_UNIT));
            }
            for next in successors.iter().filter(|_| floor < worths.unbeatable()) {
                let identity = Identity::needed(game, next)?;
                let moves_again = game.to_move(next) == mover;
                if identity.layer == layer {
                    out.edges.push(Edge::new(0, moves_again));
                    targets.of_edges.push(identity.key);
                } else {
                    let gain = gain_of(game, position, next).halves();
                    let from = out.floors.len() as u32;
                    targets.exits.push(Exit { from, layer: identity.layer, gain, moves_again });
                    targets.of_exits.push(identity.key);
                }
            }
            out.end_position(floor);
        }
        Ok(())
    }
}

/// The error for a position with a move that cannot be listed.
#[cold]
fn first_flaw<G: Game>(game: &G, position: &G::Position) -> Error {
    let flaw = |(step, next): (G::Move, G::Position)| {
        Identity::needed(game, &next).and_then(|_| check_move(game, position, &step, &next)).err()
    };
    let flaw = game.moves(position).into_iter().find_map(flaw);
    flaw.unwrap_or_else(|| broken(position, "its moves are not always the same"))
}
