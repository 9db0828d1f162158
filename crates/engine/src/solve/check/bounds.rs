//! Holds a game's `bounds` against what is known of the values, and against each other.

use rustc_hash::FxHashMap;

use super::broken;
use crate::error::Result;
use crate::model::{Game, Value, is_progress};

/// Fails if the position's `bounds` leave out every value from `least` to `most`, which are known
/// to hold its true value.
pub(crate) fn check_bounds<G: Game>(
    game: &G,
    position: &G::Position,
    least: Option<Value>,
    most: Option<Value>,
) -> Result<()> {
    let (lower, upper) = game.bounds(position);
    let truth = match (least, most) {
        _ if game.result(position).is_some() => return Ok(()),
        (Some(least), Some(most)) if least == most && (least < lower || upper < most) => {
            least.to_string()
        }
        (Some(least), _) if least > upper => format!("at least {least}"),
        (_, Some(most)) if most < lower => format!("at most {most}"),
        _ if lower > upper => {
            let why =
                format!("its `bounds` are {lower} and {upper}, but the least must come first");
            return Err(broken(position, why));
        }
        _ => return Ok(()),
    };
    Err(broken(
        position,
        format_args!("its `bounds` are {lower} and {upper}, but it is worth {truth}"),
    ))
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
        if game.to_move(next) == game.to_move(position) { (lower, upper) } else { (-upper, -lower) }
    };
    let best = moves.iter().map(of_move).reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)));
    let Some((least, most)) = best else { return true };
    let (lower, upper) = game.bounds(position);
    let may_be_endless = game.can_cycle(position)
        && moves.iter().any(|(_, next)| !is_progress(game, position, next));
    let allows_endless = (lower..=upper).contains(&game.standing(position));
    lower <= least && most <= upper && (allows_endless || !may_be_endless)
}

/// The least and the most that a value can be. `None` is no limit.
type Interval = (Option<Value>, Option<Value>);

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
