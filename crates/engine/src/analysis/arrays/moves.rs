//! Moves as numbers. A move's number, its *action*, is its index in [`Variant::actions`].

use rustc_hash::FxHashMap;

use super::parts::{Parts, push_row};
use super::zeros;
use crate::error::{Error, Result};
use crate::model::{Encoding, Variant};
use crate::runtime::Control;

pub(super) struct ActionIndex<'a, G: Variant> {
    game: &'a G,
    actions: Vec<G::Move>,
    by_key: FxHashMap<u64, usize>,
}

impl<'a, G: Variant> ActionIndex<'a, G> {
    pub(super) fn new(game: &'a G) -> Result<Self> {
        let unnumbered =
            || Error::Request(format!("{} does not number its moves", game.blueprint().name));
        let actions = game.actions().ok_or_else(unnumbered)?;
        let keyed = |(index, step)| Some((game.encoding().move_key(step)?, index));
        let by_key = actions.iter().enumerate().map(keyed).collect::<Option<_>>();
        Ok(Self { game, by_key: by_key.ok_or_else(unnumbered)?, actions })
    }

    pub(super) fn len(&self) -> usize {
        self.actions.len()
    }

    #[inline]
    pub(super) fn of(&self, step: &G::Move) -> usize {
        let index = self.game.encoding().move_key(step).and_then(|key| self.by_key.get(&key));
        *index.expect("a legal move is among the actions")
    }
}

/// Row by row, whether each action is legal.
pub(crate) fn legal<G: Variant>(parts: &Parts<G>, control: &Control) -> Result<Vec<bool>> {
    let index = ActionIndex::new(parts.game)?;
    let mut legal = zeros(parts.rows(), index.len(), control)?;
    for (row, legal) in legal.chunks_mut(index.len()).enumerate() {
        control.check()?;
        parts.game.for_each_move(&parts.position(row)?, |step, _| legal[index.of(&step)] = true);
    }
    Ok(legal)
}

/// Plays `actions[row]` in each row, and returns the rows of the resulting positions.
pub(crate) fn step<G: Variant>(
    parts: &Parts<G>,
    actions: &[i32],
    control: &Control,
) -> Result<Vec<i32>> {
    if actions.len() != parts.rows() {
        return Err(Error::Request("each row must have one action".into()));
    }
    let game = parts.game;
    let index = ActionIndex::new(game)?;
    let mut cells = zeros(parts.rows(), parts.width, control)?;
    cells.clear();
    for (row, &action) in actions.iter().enumerate() {
        control.check()?;
        let position = parts.position(row)?;
        let next = after(&index, &position, action).map_err(|error| error.in_row(row))?;
        push_row(game, &next, &mut cells);
    }
    Ok(cells)
}

fn after<G: Variant>(
    index: &ActionIndex<G>,
    position: &G::Position,
    action: i32,
) -> Result<G::Position> {
    let Some(action) = usize::try_from(action).ok().filter(|&action| action < index.len()) else {
        let last = index.len() - 1;
        return Err(Error::IllegalMove(format!(
            "there is no action {action}; they run from 0 to {last}"
        )));
    };
    let mut moves = index.game.moves(position).into_iter();
    if let Some((_, next)) = moves.find(|(step, _)| index.of(step) == action) {
        return Ok(next);
    }
    // The move is illegal. Playing it by its text makes the game say which rule the move breaks.
    let text = index.actions[action].to_string();
    index.game.play(position, &text).map_err(|why| why.within(format_args!("{text} in {position}")))
}
