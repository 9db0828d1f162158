//! The reference engine: slow, generic and plainly right. It uses no symmetry and no ranks.
//!
//! It lists every position, and solves the layers from the lowest. In a layer every value starts
//! at what endless play pays, and takes the best of its moves until nothing changes. After `n`
//! rounds, a value is exact for the game in which play that stays in the layer for `n` moves
//! counts as endless. Whoever can force a gain can force it in a bounded number of moves, so
//! these values settle on the true ones.

use std::hash::BuildHasherDefault;

use dashmap::DashMap;
use dashmap::mapref::entry::Entry;
use rustc_hash::FxHasher;

use super::check::{broken, check_move, check_result};
use crate::error::Result;
use crate::model::{Game, Value};
use crate::runtime::{Control, threads};
use crate::solve::Values;

/// The positions that a thread takes at a time.
const SHARE: usize = 256;

/// The exact values of any [`Game`], from the reference engine.
pub struct Reference<'g, G: Game> {
    game: &'g G,
    ids: DashMap<G::Position, usize, BuildHasherDefault<FxHasher>>,
    values: Vec<Value>,
}

struct Edge {
    to: usize,
    moves_again: bool,
}

impl<'g, G: Game> Reference<'g, G> {
    /// Solves `roots` and every position that can follow them.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::error::Error::TooLarge) once the positions found pass the memory,
    /// [`Error::Rules`](crate::error::Error::Rules) if the game breaks a promise of the trait, and
    /// [`Error::Cancelled`](crate::error::Error::Cancelled).
    pub fn solve(
        game: &'g G,
        roots: impl IntoIterator<Item = G::Position>,
        control: &Control,
    ) -> Result<Self> {
        let mut solved = Self { game, ids: DashMap::default(), values: Vec::new() };
        let mut positions = solved.list(roots, control)?;
        positions.sort_by_cached_key(|position| game.layer(position));
        for (id, position) in positions.iter().enumerate() {
            solved.ids.insert(position.clone(), id);
        }
        for layer in positions.chunk_by(|a, b| game.layer(a) == game.layer(b)) {
            solved.add_layer(layer, control)?;
            control.progress("solving", solved.values.len() as u64, positions.len() as u64)?;
        }
        Ok(solved)
    }

    /// How many positions are solved.
    pub fn positions(&self) -> u64 {
        self.values.len() as u64
    }

    /// Lists the positions breadth first.
    fn list(
        &self,
        roots: impl IntoIterator<Item = G::Position>,
        control: &Control,
    ) -> Result<Vec<G::Position>> {
        let is_new = |position: &G::Position| match self.ids.entry(position.clone()) {
            Entry::Occupied(_) => false,
            Entry::Vacant(entry) => {
                entry.insert(0);
                true
            }
        };
        let mut positions: Vec<_> = roots.into_iter().filter(is_new).collect();
        let mut expanded = 0;
        while expanded < positions.len() {
            let batch = &positions[expanded..positions.len().min(expanded + (1 << 16))];
            let found = threads::map(batch.chunks(SHARE), |positions| {
                let successors = positions.iter().flat_map(|position| self.game.moves(position));
                successors.map(|(_, next)| next).filter(is_new).collect::<Vec<_>>()
            });
            expanded += batch.len();
            positions.extend(found.into_iter().flatten());
            let each = 4 * size_of::<G::Position>() + 64;
            control.afford(positions.len() as u64, (each * positions.len()) as f64)?;
            control.check()?;
        }
        Ok(positions)
    }

    fn edges(&self, position: &G::Position) -> Result<Vec<Edge>> {
        let game = self.game;
        let moves = game.moves(position);
        check_result(game, position, !moves.is_empty())?;
        let mut edges = Vec::new();
        for (step, next) in moves {
            check_move(game, position, &step, &next)?;
            let Some(id) = self.ids.get(&next) else {
                return Err(broken(position, "its moves are not always the same"));
            };
            edges
                .push(Edge { to: *id, moves_again: game.to_move(&next) == game.to_move(position) });
        }
        Ok(edges)
    }

    fn add_layer(&mut self, layer: &[G::Position], control: &Control) -> Result<()> {
        let edges = threads::try_map(layer, |position| self.edges(position))?;
        let first = self.values.len();
        let initial = |position| self.game.result(position).unwrap_or(self.game.standing(position));
        self.values.extend(layer.iter().map(initial));
        settle(&edges, &mut self.values, first, control)
    }
}

/// Replaces each value from `first` on by the best of its edges, in rounds, until no value changes.
/// A round reads only the values of the round before.
fn settle(
    edges: &[Vec<Edge>],
    values: &mut [Value],
    first: usize,
    control: &Control,
) -> Result<()> {
    loop {
        control.check()?;
        let worth = |edge: &Edge| if edge.moves_again { values[edge.to] } else { -values[edge.to] };
        let best =
            |(edges, &old): (&Vec<Edge>, &Value)| edges.iter().map(worth).max().unwrap_or(old);
        let shares = edges.chunks(SHARE).zip(values[first..].chunks(SHARE));
        let next = threads::map(shares, |(edges, old)| {
            edges.iter().zip(old).map(best).collect::<Vec<_>>()
        })
        .concat();
        if next == values[first..] {
            return Ok(());
        }
        values[first..].copy_from_slice(&next);
    }
}

impl<G: Game> Values for Reference<'_, G> {
    type Game = G;

    fn game(&self) -> &G {
        self.game
    }

    fn get(&self, position: &G::Position) -> Result<Option<Value>> {
        Ok(self.ids.get(position).map(|id| self.values[*id]))
    }
}
