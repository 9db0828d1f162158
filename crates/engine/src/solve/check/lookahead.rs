//! What the results of nearby positions prove about a value, held against the game's `bounds`.

use rustc_hash::FxHashMap;

use super::check_bounds;
use crate::error::Result;
use crate::model::{Game, Value};

/// The least and the most that a value can be. `None` is no limit.
type Interval = (Option<Value>, Option<Value>);

pub(super) struct Lookahead<'a, G: Game> {
    game: &'a G,
    known: FxHashMap<G::Position, Interval>,
    /// How many more moves may be made.
    pub moves_left: usize,
}

impl<'a, G: Game> Lookahead<'a, G> {
    pub(super) fn new(game: &'a G, moves: usize) -> Self {
        Self { game, known: FxHashMap::default(), moves_left: moves }
    }

    /// Looks up to `plies` ahead, and checks the bounds of every position on the way.
    pub(super) fn check(&mut self, position: &G::Position, plies: u32) -> Result<Interval> {
        let game = self.game;
        if let Some(result) = game.result(position) {
            return Ok((Some(result), Some(result)));
        } else if let Some(&known) = self.known.get(position) {
            return Ok(known);
        } else if plies == 0 || self.moves_left == 0 {
            return Ok((None, None));
        }
        // A cycle back to this position then proves nothing.
        self.known.insert(position.clone(), (None, None));
        let moves = game.moves(position);
        self.moves_left = self.moves_left.saturating_sub(moves.len());
        let mut least = None;
        let mut mosts = Vec::new();
        for (_, next) in &moves {
            let (lower, upper) = self.check(next, plies - 1)?;
            let (lower, upper) = match game.to_move(next) == game.to_move(position) {
                true => (lower, upper),
                false => (upper.map(|upper| -upper), lower.map(|lower| -lower)),
            };
            least = least.max(lower);
            mosts.push(upper);
        }
        let most = if mosts.contains(&None) { None } else { mosts.into_iter().flatten().max() };
        check_bounds(game, position, least, most)?;
        self.known.insert(position.clone(), (least, most));
        Ok((least, most))
    }
}
