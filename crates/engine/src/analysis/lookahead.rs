//! How far a player without a table must look to find a move.

use std::cmp::Reverse;

use crate::model::{Presentation, Side, Value, Variant};

/// The look-ahead gives up after visiting this many positions, or beyond this many plies.
const MOST_NODES: u64 = 1_000_000;
const MOST_PLIES: u32 = 30;
/// A finished game counts for more than any lead.
const DECIDED: i64 = 1 << 32;

/// The least depth of minimax, in plies, at which the move to `right` looks better than every other
/// move. `None` if the look-ahead gives up first. A position that is unfinished at that depth is
/// judged by its score.
pub(super) fn plies_to_find<G: Variant>(
    game: &G,
    from: &G::Position,
    right: &G::Position,
) -> Option<u32> {
    let mut lookahead = Lookahead { game, player: game.to_move(from), nodes: 0 };
    let mut others = game.moves(from);
    others.retain(|(_, other)| other != right);
    for plies in 1..=MOST_PLIES {
        let worth = lookahead.minimax(right, plies - 1, i64::MIN, i64::MAX)?;
        let mut stands_out = true;
        for (_, other) in &others {
            stands_out =
                stands_out && lookahead.minimax(other, plies - 1, worth - 1, worth)? < worth;
        }
        if stands_out {
            return Some(plies);
        }
    }
    None
}

struct Lookahead<'a, G> {
    game: &'a G,
    /// Everything is judged for this side.
    player: Side,
    nodes: u64,
}

impl<G: Variant> Lookahead<'_, G> {
    fn judge(&self, position: &G::Position) -> i64 {
        let Self { game, player, .. } = *self;
        let halves =
            |value: Value| i64::from(value.seen_by(player, game.to_move(position)).halves());
        match (game.result(position), game.presentation().score(position)) {
            (Some(result), _) => halves(result).signum() * DECIDED + halves(result),
            (None, None) => halves(game.standing(position)),
            (None, Some(score)) => {
                let lead = 2 * (i64::from(score.red) - i64::from(score.green));
                if player == Side::Red { lead } else { -lead }
            }
        }
    }

    /// The worth of `position` for `player`, looking `plies` ahead. The result is exact if it lies
    /// strictly between `alpha` and `beta`, and is otherwise only a bound. `None` once
    /// [`MOST_NODES`] positions have been visited.
    fn minimax(
        &mut self,
        position: &G::Position,
        plies: u32,
        mut alpha: i64,
        mut beta: i64,
    ) -> Option<i64> {
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            return None;
        } else if plies == 0 || self.game.result(position).is_some() {
            return Some(self.judge(position));
        }
        let is_players_turn = self.game.to_move(position) == self.player;
        let mut moves = self.game.moves(position);
        if plies > 1 {
            moves.sort_by_cached_key(|(_, next)| Reverse(self.game.promise(position, next)));
        }
        for (_, next) in &moves {
            let worth = self.minimax(next, plies - 1, alpha, beta)?;
            if is_players_turn {
                alpha = alpha.max(worth);
            } else {
                beta = beta.min(worth);
            }
            if alpha >= beta {
                break;
            }
        }
        Some(if is_players_turn { alpha } else { beta })
    }
}
