//! The moves of a game that has a [`Space`] of its own.

use std::sync::Arc;

use fearless_simd::Level;

use super::expansion::{Edge, Expand, Expansion, RankedMoves};
use super::lower::LowerTiers;
use super::worth::Worths;
use crate::error::{Error, Result};
use crate::model::{Game, Place, Space, Value, gain_of};
use crate::solve::check::{SCORE_WITHOUT_UNIT, broken, guarded};
use crate::solve::vectors::tuned;

pub(crate) struct DenseMoves<G, S> {
    pub game: G,
    pub space: Arc<S>,
}

impl<G: Game, S: Space<Position = G::Position>> RankedMoves for DenseMoves<G, S> {
    fn of_tier(&self, tier: usize, worths: Worths, level: Level) -> Result<Box<dyn Expand + '_>> {
        let Self { game, space } = self;
        Ok(Box::new(DenseTier {
            game,
            space: &**space,
            tier,
            size: space.size(tier),
            worths,
            level,
        }))
    }
}

struct DenseTier<'a, G, S> {
    game: &'a G,
    space: &'a S,
    tier: usize,
    size: u64,
    worths: Worths,
    level: Level,
}

/// The engine only notices that a promise is broken. A check of the space then says which.
const UNSOUND: &str = "its moves or their ranks are not always the same";

impl<G: Game, S: Space<Position = G::Position>> DenseTier<'_, G, S> {
    #[inline(always)]
    fn add<const TUNED: bool>(
        &self,
        position: &G::Position,
        lower: &LowerTiers,
        out: &mut Expansion,
    ) -> Result<(), &'static str> {
        let Self { game, space, tier, size, worths, .. } = *self;
        let standing = game.standing(position);
        if worths.counts_plies() && standing != Value::ZERO {
            return Err(SCORE_WITHOUT_UNIT);
        } else if let Some(result) = game.result(position) {
            out.end_position(worths.of_result(result - standing)?);
            return Ok(());
        }
        let first = out.edges.len();
        let mover = game.to_move(position);
        let unbeatable = worths.unbeatable();
        let mut floor = i32::MIN;
        let (mut has_moves, mut has_gains, mut is_sound) = (false, false, true);
        game.for_each_move(
            position,
            #[inline(always)]
            |_, next| {
                has_moves = true;
                if floor >= unbeatable {
                    return;
                }
                let gain = gain_of(game, position, &next).halves();
                has_gains |= gain != 0;
                let moves_again = game.to_move(&next) == mover;
                let way_out =
                    |Place { tier, rank }| lower.worth(tier, rank as usize, gain, moves_again);
                match space.rank(&next) {
                    Some(place) if place.tier == tier && gain == 0 && place.rank < size => {
                        out.edges.push(Edge::new(place.rank as u32, moves_again));
                    }
                    place => match place.and_then(way_out) {
                        Some(worth) => floor = floor.max(worth),
                        None => is_sound = false,
                    },
                }
            },
        );
        if floor >= unbeatable {
            out.edges.truncate(first);
        }
        out.end_position(floor);
        if worths.counts_plies() && has_gains {
            return Err(SCORE_WITHOUT_UNIT);
        }
        if is_sound && has_moves { Ok(()) } else { Err(UNSOUND) }
    }

    /// The positions that have these rising ranks.
    fn positions(&self, ranks: &[u64]) -> Result<Vec<G::Position>> {
        let mut positions = Vec::with_capacity(ranks.len());
        for run in ranks.chunk_by(|rank, next| next - rank == 1) {
            let run = run[0]..run[0] + run.len() as u64;
            self.space.unrank(self.tier, run, |position| positions.push(position));
        }
        if positions.len() != ranks.len() {
            return Err(Error::Rules(format!("in tier {}, unrank skips ranks", self.tier)));
        }
        Ok(positions)
    }

    #[inline(always)]
    fn add_all<const TUNED: bool>(
        &self,
        ranks: &[u64],
        positions: &[G::Position],
        lower: &LowerTiers,
        out: &mut Expansion,
    ) -> Result<()> {
        for (&rank, position) in ranks.iter().zip(positions) {
            if self.space.rank(position) != Some(Place { tier: self.tier, rank }) {
                return Err(broken(position, UNSOUND));
            }
            self.add::<TUNED>(position, lower, out).map_err(|why| broken(position, why))?;
        }
        Ok(())
    }
}

impl<G: Game, S: Space<Position = G::Position>> Expand for DenseTier<'_, G, S> {
    fn expand(&self, ranks: &[u64], lower: &LowerTiers, out: &mut Expansion) -> Result<()> {
        let unranked = guarded(|| self.positions(ranks));
        let positions = &unranked.unwrap_or_else(|panic| {
            Err(Error::Rules(format!("the space is wrong in tier {}: {panic}", self.tier)))
        })?;
        guarded(|| tuned!(self.level, TUNED => self.add_all::<TUNED>(ranks, positions, lower, out)))
            .unwrap_or_else(|panic| Err(broken(&positions[out.floors.len()], panic)))
    }
}
