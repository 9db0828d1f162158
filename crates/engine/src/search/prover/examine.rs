//! Lists a position's successors, and settles those that need no search.

use super::Prover;
use super::stack::{Node, Rating};
use crate::error::Result;
use crate::model::{Game, Value};
use crate::runtime::buffer::prefetch;
use crate::search::endgames::Quick;
use crate::search::null_window::{Answer, Shared};

/// Where some move is expected to be good enough, only this many successors are examined before one
/// is searched. Nearly always, either one of these is good enough or no successor is.
const FIRST_EXAMINED: usize = 3;
/// But up to this many successors are always examined at once.
const FEW: usize = 8;

impl<G: Game> Prover<'_, G> {
    /// Gives each successor of the top frame its rating. If all are to be examined at once, their
    /// promise is left for later, since most of them then turn out to need no search.
    #[inline(always)]
    pub(super) fn rate_successors(&mut self, position: &G::Position) {
        let game = self.shared.game;
        let frame = self.frames.last_mut().expect("there is a top frame");
        let successors = &self.positions[frame.first..];
        self.ratings.extend((frame.first..self.positions.len()).map(|index| Rating::new(0, index)));
        frame.is_rated = frame.expects_cut_off && successors.len() > FEW;
        if frame.is_rated {
            let ratings = &mut self.ratings[frame.first..];
            for (next, rating) in successors.iter().zip(&mut *ratings) {
                *rating = rating.with(game.promise(position, next));
            }
            bring_forward(ratings);
        }
    }

    /// Examines the top frame's next successors. A successor that the rules or a table settle is
    /// absorbed at once, so a good one ends the frame before any successor is searched. The others
    /// become nodes.
    #[inline(always)]
    pub(super) fn examine(&mut self) -> Result<()> {
        let Shared { game, belief, transpositions, endgames, .. } = *self.shared;
        let Self { positions, ratings, nodes, coming, .. } = self;
        let frame = self.frames.last_mut().expect("there is a top frame");
        let mut batch = &ratings[frame.examined..];
        if frame.examined == frame.first && frame.is_rated {
            batch = &batch[..FIRST_EXAMINED];
        }
        frame.examined += batch.len();

        // All look-ups are begun before any is read, so that their waits for memory overlap.
        let mover = game.to_move(&positions[frame.node.rating.index()]);
        self.unread = nodes.len();
        for &rating in batch {
            let position = &positions[rating.index()];
            let again = game.to_move(position) == mover;
            let need = if again { frame.node.need } else { 1 - frame.node.need };
            let standing = game.standing(position).halves();
            let (lower, upper) = match game.result(position) {
                Some(value) => (value, value),
                None => belief.bounds(game, position),
            };
            let quick = match endgames {
                _ if lower.halves() >= need => Quick::Known(lower),
                _ if upper.halves() < need => Quick::Known(upper),
                Some(endgames) => endgames.quick_value(position)?,
                None => Quick::Unknown,
            };
            match quick {
                Quick::Known(value) => {
                    if frame.absorb(rating, again, Answer::proof(value.halves())) {
                        return Ok(());
                    }
                }
                Quick::ToCome(points) => {
                    prefetch(points);
                    coming.push((points, Node { rating, key: None, need, standing, again }));
                }
                Quick::Unknown => {
                    let key = transpositions.key(game, position);
                    key.inspect(|&key| transpositions.prefetch(key));
                    nodes.push(Node { rating, key, need, standing, again });
                }
            }
        }
        Ok(())
    }

    /// Reads the look-ups that [`examine`](Self::examine) has begun.
    #[inline(always)]
    pub(super) fn read_look_ups(&mut self) {
        let transpositions = self.shared.transpositions;
        let Self { nodes, coming, unread: first, .. } = self;
        let first = *first;
        let frame = self.frames.last_mut().expect("there is a top frame");
        while let Some((&points, node)) = coming.pop() {
            let answer = Answer::proof(node.standing + Value::points(points.into()).halves());
            if !frame.is_cut_off() {
                frame.absorb(node.rating, node.again, answer);
            }
        }
        if frame.is_cut_off() {
            return;
        }
        let mut kept = first;
        for at in first..nodes.len() {
            let node = &nodes[at];
            let entry = match node.key {
                Some(key) => transpositions.get(key),
                None => None,
            };
            if let Some(answer) = node.recall(entry) {
                if frame.absorb(node.rating, node.again, answer) {
                    return;
                }
            } else {
                if kept < at {
                    nodes[kept] = nodes[at];
                }
                kept += 1;
            }
        }
        nodes.truncate(kept);
        if kept > first + 1 && !frame.is_rated {
            let position = &self.positions[frame.node.rating.index()];
            for Node { rating, .. } in &mut nodes[first..] {
                *rating = rating
                    .with(self.shared.game.promise(position, &self.positions[rating.index()]));
            }
        }
    }
}

/// Puts the [`FIRST_EXAMINED`] highest ratings first, in order, without a branch that depends on
/// them.
#[inline(always)]
fn bring_forward(ratings: &mut [Rating]) {
    let (first, rest) = ratings.split_first_chunk_mut::<FIRST_EXAMINED>().expect("there are more");
    let mut highest = *first;
    let sift = |highest: &mut [Rating], mut rating: Rating| {
        for high in highest {
            (*high, rating) = (rating.max(*high), rating.min(*high));
        }
        rating
    };
    for at in 1..FIRST_EXAMINED {
        let rating = highest[at];
        highest[at] = sift(&mut highest[..at], rating);
    }
    for rating in rest {
        *rating = sift(&mut highest, *rating);
    }
    *first = highest;
}
