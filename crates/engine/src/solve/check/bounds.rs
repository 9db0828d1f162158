//! Holds a game's `bounds` against what is known of the values, and against each other.

use rustc_hash::FxHashMap;

use super::{Interval, broken};
use crate::error::Result;
use crate::model::{Game, is_progress};

/// Fails if the position's `bounds` leave out every value of `truth`, which is known to hold its
/// value.
pub(crate) fn check_bounds<G: Game>(
    game: &G,
    position: &G::Position,
    truth: Interval,
) -> Result<()> {
    let (lower, upper) = game.bounds(position);
    let flaw = match truth.excludes(Interval::between(lower, upper)) {
        _ if game.result(position).is_some() => return Ok(()),
        true => format!("it is worth {truth}"),
        false if lower > upper => "the least must come first".into(),
        false => return Ok(()),
    };
    Err(broken(position, format_args!("its `bounds` are {lower} and {upper}, but {flaw}")))
}

/// Whether a position's `bounds` follow from those of its `moves`, and allow for endless play. If
/// that is so at every position, then all bounds are right. So bounds that are too tight fail this
/// test somewhere, however long the line that refutes them.
pub(super) fn bounds_follow<G: Game>(
    game: &G,
    position: &G::Position,
    moves: &[(G::Move, G::Position)],
) -> bool {
    let of_move = |(_, next): &(G::Move, G::Position)| {
        let (lower, upper) = game.result(next).map_or_else(|| game.bounds(next), |end| (end, end));
        Interval::between(lower, upper).of_move(game, position, next)
    };
    let best = Interval::best_of(moves.iter().map(of_move));
    let Some((least, most)) = best.least.zip(best.most) else { return true };
    let (lower, upper) = game.bounds(position);
    let may_be_endless = game.can_cycle(position)
        && moves.iter().any(|(_, next)| !is_progress(game, position, next));
    let allows_endless = (lower..=upper).contains(&game.standing(position));
    lower <= least && most <= upper && (allows_endless || !may_be_endless)
}

/// What the results of nearby positions prove about a value.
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
            return Ok(Interval::exactly(result));
        } else if let Some(&known) = self.known.get(position) {
            return Ok(known);
        } else if plies == 0 || self.moves_left == 0 {
            return Ok(Interval::default());
        }
        // A cycle back to this position then proves nothing.
        self.known.insert(position.clone(), Interval::default());
        let moves = game.moves(position);
        self.moves_left = self.moves_left.saturating_sub(moves.len());
        let mut of_moves = Vec::new();
        for (_, next) in &moves {
            of_moves.push(self.check(next, plies - 1)?.of_move(game, position, next));
        }
        let truth = Interval::best_of(of_moves);
        check_bounds(game, position, truth)?;
        self.known.insert(position.clone(), truth);
        Ok(truth)
    }
}
