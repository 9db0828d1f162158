//! The moves of a game that has a [`Space`] of its own.

use std::sync::Arc;

use fearless_simd::Level;

use super::expansion::{Edge, Expand, Expansion, RankedMoves};
use super::lower::LowerTiers;
use super::worth::Worths;
use crate::error::{Error, Result};
use crate::model::{Game, Place, Space, Value, gain_of};
use crate::solve::check::{SCORE_WITHOUT_UNIT, broken};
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
        let (mut has_moves, mut is_sound) = (false, true);
        game.for_each_move(
            position,
            #[inline(always)]
            |_, next| {
                has_moves = true;
                if floor >= unbeatable {
                    return;
                }
                let gain = gain_of(game, position, &next).halves();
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
        if is_sound && has_moves { Ok(()) } else { Err(UNSOUND) }
    }

    #[inline(always)]
    fn add_all<const TUNED: bool>(
        &self,
        ranks: &[u64],
        lower: &LowerTiers,
        out: &mut Expansion,
    ) -> Result<()> {
        let mut failure = None;
        for run in ranks.chunk_by(|rank, next| next - rank == 1) {
            let mut place = Place { tier: self.tier, rank: run[0] };
            self.space.unrank(
                self.tier,
                run[0]..run[0] + run.len() as u64,
                #[inline(always)]
                |position| {
                    let is_inverse = self.space.rank(&position) == Some(place);
                    let added = if is_inverse {
                        self.add::<TUNED>(&position, lower, out)
                    } else {
                        Err(UNSOUND)
                    };
                    if let Err(why) = added {
                        failure.get_or_insert_with(|| broken(&position, why));
                    }
                    place.rank += 1;
                },
            );
        }
        if failure.is_none() && out.floors.len() != ranks.len() {
            return Err(Error::Rules(format!("in tier {}, unrank skips ranks", self.tier)));
        }
        failure.map_or(Ok(()), Err)
    }
}

impl<G: Game, S: Space<Position = G::Position>> Expand for DenseTier<'_, G, S> {
    fn expand(&self, ranks: &[u64], lower: &LowerTiers, out: &mut Expansion) -> Result<()> {
        tuned!(self.level, TUNED => self.add_all::<TUNED>(ranks, lower, out))
    }
}
