//! Whether two positions play alike, as they must if they share a key or a canonical form.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::broken;
use crate::error::Result;
use crate::model::{Game, Value, gain_of};

/// Turns a key back into a position, if the game can do that.
pub(crate) type PositionOfKey<G> = Option<fn(&G, u128) -> <G as Game>::Position>;

/// A move, as far as it matters to the value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Effect {
    /// The key of the canonical form of the next position, or else that form's hash.
    to: u128,
    gain: Value,
    moves_again: bool,
}

impl Effect {
    pub(super) fn of<G: Game>(game: &G, from: &G::Position, to: &G::Position) -> Self {
        let canonical = game.canonical(to);
        Self {
            to: game.key(&canonical).unwrap_or_else(|| FxBuildHasher.hash_one(&canonical).into()),
            gain: gain_of(game, from, to),
            moves_again: game.to_move(to) == game.to_move(from),
        }
    }
}

/// The different effects of a position's moves, in order.
fn effects<G: Game>(game: &G, position: &G::Position) -> Vec<Effect> {
    let mut effects = Vec::new();
    game.for_each_move(position, |_, next| effects.push(Effect::of(game, position, &next)));
    effects.sort_unstable();
    effects.dedup();
    effects
}

fn result_to_come<G: Game>(game: &G, position: &G::Position) -> Option<Value> {
    Some(game.result(position)? - game.standing(position))
}

/// A checksum of a position's key, result and moves. It changes if the rules do at that position.
pub(crate) fn behaviour_digest<G: Game>(game: &G, position: &G::Position) -> u32 {
    let effects = effects(game, position).into_iter();
    let effects: Vec<_> =
        effects.map(|effect| (effect.to, effect.gain.halves(), effect.moves_again)).collect();
    let result = result_to_come(game, position).map(Value::halves);
    crc32fast::hash(&crate::runtime::binary::encode(&(game.key(position), result, effects)))
}

/// Fails unless `position` plays like `other`. `tie` says what they have to do with each other, and
/// completes the sentence "… {other}, but …".
pub(super) fn compare<G: Game>(
    game: &G,
    position: &G::Position,
    other: &G::Position,
    tie: &str,
) -> Result<()> {
    if position == other {
        return Ok(());
    }
    let results = [position, other].map(|position| result_to_come(game, position));
    let difference = match results {
        [Some(_), None] | [None, Some(_)] => "the game is over in only one of them".into(),
        [own, others] if own != others => "their results differ".into(),
        _ if effects(game, position) != effects(game, other) => {
            let lacking = |own, others| {
                let others = effects(game, others);
                let mut moves = game.moves(own).into_iter();
                let (step, _) =
                    moves.find(|(_, next)| !others.contains(&Effect::of(game, own, next)))?;
                Some(format!("the move {step} in {own} has no counterpart"))
            };
            lacking(position, other).or_else(|| lacking(other, position)).unwrap_or_default()
        }
        [None, _] if game.layer(position) != game.layer(other) => "their layers differ".into(),
        _ => return Ok(()),
    };
    Err(broken(position, format_args!("{tie} {other}, but {difference}")))
}

/// Fails unless a position plays like its canonical form, and like the positions that the keys of
/// the two turn back into.
pub(crate) fn check_alike<G: Game>(
    game: &G,
    position: &G::Position,
    of_key: PositionOfKey<G>,
) -> Result<()> {
    let canonical = &game.canonical(position);
    compare(game, position, canonical, "its `canonical` form is")?;
    if game.canonical_key(position) != game.key(canonical) {
        let why = format_args!("its `canonical_key` is not the `key` of {canonical}");
        return Err(broken(position, why));
    }
    let Some(of_key) = of_key else { return Ok(()) };
    for position in
        [Some(position), (canonical != position).then_some(canonical)].into_iter().flatten()
    {
        let key = game.key(position).ok_or_else(|| broken(position, "it has no `key`"))?;
        let turned_back = &of_key(game, key);
        compare(game, position, turned_back, "`position_of` turns its `key` into")?;
        if game.key(turned_back) != Some(key) {
            return Err(broken(
                position,
                format_args!(
                    "`position_of` turns its `key` into {turned_back}, which has another key"
                ),
            ));
        }
    }
    Ok(())
}
