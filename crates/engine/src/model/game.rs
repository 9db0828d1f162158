//! The rules of a game, as the engines ask for them.

use std::fmt::Display;
use std::hash::Hash;

use super::{Side, Value};

/// The initial capacity of a list of moves. Most lists then never have to grow, and growing can
/// make threads wait for each other in the allocator.
pub(crate) const USUAL_MOVES: usize = 24;
/// The bounds of a game whose values say only who wins.
pub(crate) const WHO_WINS: (Value, Value) = (Value::points(-1), Value::points(1));

/// A game of two players with perfect information, in which one player's gain is the other's loss.
///
/// Play may go round in circles, and a player may move twice in a row. The required methods are
/// enough for [`Reference`](crate::solve::Reference), [`Searcher`](crate::search::Searcher),
/// [`probe`](crate::analysis::ask::probe) and [`best_line`](crate::analysis::ask::best_line), if
/// the game is won (+1), drawn (0) or lost (−1). A game with a score must also have
/// [`standing`](Self::standing), [`layer`](Self::layer) and [`bounds`](Self::bounds). The other
/// optional methods save time or memory.
///
/// Every [`Value`] here is for the side to move.
pub trait Game: Send + Sync {
    /// Everything that decides how play goes on and how it is scored.
    type Position: Clone + Eq + Hash + Display + Send + Sync;
    /// A move. No two moves of the same position may have the same text.
    type Move: Clone + Display + Send + Sync;

    /// Where play begins.
    fn start(&self) -> Self::Position;

    /// The side to move. In a finished position, the side from whose view the value is given.
    fn to_move(&self, position: &Self::Position) -> Side;

    /// Calls `visit` with each legal move and the position that it leads to, always in the same
    /// order. There must be at least one move, unless [`result`](Self::result) says that the game
    /// is over.
    fn for_each_move(
        &self,
        position: &Self::Position,
        visit: impl FnMut(Self::Move, Self::Position),
    );

    /// The final value, if the game is over.
    fn result(&self, position: &Self::Position) -> Option<Value>;

    /// What endless play would pay from here: usually the score so far. The default is a draw.
    fn standing(&self, _position: &Self::Position) -> Value {
        Value::ZERO
    }

    /// A number that no move raises, such as the pieces in play. A move that changes either side's
    /// [`standing`](Self::standing) must lower it. A solve works on one layer at a time, so many
    /// layers make it quicker and smaller. By default all positions are in one layer.
    fn layer(&self, _position: &Self::Position) -> u32 {
        0
    }

    /// The least and the most that the value can be. The default is −1 and +1. In a game with a
    /// score, tight bounds save search, if each position's bounds follow from those of its moves.
    fn bounds(&self, _position: &Self::Position) -> (Value, Value) {
        WHO_WINS
    }

    /// The position in 128 bits, without loss, or `None` if it does not fit. Positions may share a
    /// key only if they play alike, as those do that differ only in their colours or in the score
    /// so far. Search remembers only positions that have a key.
    fn key(&self, position: &Self::Position) -> Option<u128>;

    /// The most bits in the [`key`](Self::key) of any position that can follow this position. If
    /// keys have at most about 60 bits, search remembers four times as many positions in the same
    /// memory.
    fn key_bits(&self, _position: &Self::Position) -> u32 {
        u128::BITS
    }

    /// Whether play might come back to this position. Return `false` only if it never can.
    fn can_cycle(&self, _position: &Self::Position) -> bool {
        true
    }

    /// One representative for all the positions that play alike, such as a position and its twin
    /// with the colours exchanged, or a board and its mirror image. The representative's moves must
    /// lead to the same representatives as those of `position`, with the same gains.
    fn canonical(&self, position: &Self::Position) -> Self::Position {
        position.clone()
    }

    /// How good the move from `from` to `to` looks. Search tries high numbers first.
    fn promise(&self, from: &Self::Position, to: &Self::Position) -> i32 {
        self.standing(to).seen_by(self.to_move(from), self.to_move(to)).halves()
    }

    /// The value of an unfinished position, if it is certain without a search, as where the side
    /// to move can win at once. Search then makes none of the position's moves.
    ///
    /// Unless the game [is trusted](Self::is_trusted), search uses this method and the next only if
    /// what they say follows from the next two plies, all along some random games.
    fn foreseen(&self, _position: &Self::Position) -> Option<Value> {
        None
    }

    /// As [`for_each_move`](Self::for_each_move), but it may leave out moves that need no trying,
    /// such as those that lose at once. Search calls it where the value is not
    /// [`foreseen`](Self::foreseen). A best move must remain, and where play can cycle, one that
    /// is quickest to leave the layer or end the game.
    #[inline(always)]
    fn for_each_candidate(
        &self,
        position: &Self::Position,
        visit: impl FnMut(Self::Move, Self::Position),
    ) {
        self.for_each_move(position, visit);
    }

    /// The [`key`](Self::key) of the position's [`canonical`](Self::canonical) form. Write this
    /// method only if you can find that key more quickly than the form itself.
    #[inline(always)]
    fn canonical_key(&self, position: &Self::Position) -> Option<u128> {
        self.key(&self.canonical(position))
    }

    /// Whether solves, searches and tables may skip their checks of this game's code. Only a game
    /// whose rules never change, and that has tests of its own, should say so.
    fn is_trusted(&self) -> bool {
        false
    }

    /// The legal moves, each with the position that it leads to.
    fn moves(&self, position: &Self::Position) -> Vec<(Self::Move, Self::Position)> {
        let mut moves = Vec::with_capacity(USUAL_MOVES);
        self.for_each_move(position, |step, next| moves.push((step, next)));
        moves
    }
}

/// Whether the move from `from` to `to` leaves the layer or ends the game.
#[inline]
pub(crate) fn is_progress<G: Game>(game: &G, from: &G::Position, to: &G::Position) -> bool {
    game.layer(to) != game.layer(from) || game.result(to).is_some()
}

/// What the move from `from` to `to` adds to the mover's standing.
#[inline(always)]
pub(crate) fn gain_of<G: Game>(game: &G, from: &G::Position, to: &G::Position) -> Value {
    game.standing(to).seen_by(game.to_move(from), game.to_move(to)) - game.standing(from)
}
