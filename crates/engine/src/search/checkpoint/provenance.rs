//! Which rules a search checkpoint's proofs come from, for a game whose code may change.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::Game;
use crate::runtime::program;
use crate::solve::check::behaviour_digest;

/// The most positions that are sampled, and the most plies of a sampled game.
const SAMPLED: usize = 1 << 13;
const MOST_PLIES: u32 = 200;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Provenance {
    /// The checksum of the program.
    pub program: u32,
    /// A checksum of the rules at each position of the [`sample`].
    digests: Vec<u32>,
}

impl Provenance {
    pub(super) fn of<G: Game>(game: &G) -> Result<Self> {
        let digests =
            sample(game).iter().map(|position| behaviour_digest(game, position)).collect();
        Ok(Self { program: program::checksum()?, digests })
    }

    /// The first sampled position at which the rules of `other` were not those of `game`, whose
    /// provenance this is.
    pub(super) fn first_change<G: Game>(&self, other: &Self, game: &G) -> Option<G::Position> {
        let at = self.digests.iter().zip(&other.digests).position(|(own, others)| own != others)?;
        sample(game).into_iter().nth(at)
    }
}

/// The start, and the successors of each position along some fixed games. Saved files depend on
/// this order, so it uses no generator whose numbers a library might change.
fn sample<G: Game>(game: &G) -> Vec<G::Position> {
    let mut sample = vec![game.start()];
    let mut position = game.start();
    let mut ply = 0;
    for step in 0..SAMPLED as u32 {
        let moves = game.moves(&position);
        let chosen = crc32fast::hash(&step.to_le_bytes()) as usize % moves.len().max(1);
        (position, ply) = match moves.get(chosen) {
            Some((_, next)) if ply < MOST_PLIES => (next.clone(), ply + 1),
            _ => (game.start(), 0),
        };
        sample.extend(moves.into_iter().map(|(_, next)| next));
        if sample.len() >= SAMPLED {
            break;
        }
    }
    sample.truncate(SAMPLED);
    sample
}
