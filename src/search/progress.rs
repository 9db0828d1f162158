//! Finds a move that keeps a known value, and does not go round in a circle.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::inquiry::{Inquiry, Window};
use crate::error::Result;
use crate::model::{Game, is_progress};

/// The number of such a move, for a position that has moves and an exact window.
pub(super) fn best_move<G: Game>(
    inquiry: &Inquiry<G>,
    position: &G::Position,
    window: &Window,
) -> Result<usize> {
    let (game, value) = (inquiry.game, window.lower);
    let gains = game.can_cycle(position) && value > game.standing(position).halves();
    let successors = game.moves(position).into_iter().map(|(_, next)| next).enumerate();
    let order = |(number, next): &(usize, _)| {
        (gains && !is_progress(game, position, next), window.proved_move != Some(*number))
    };
    let mut race = Race { inquiry, within: FxHashMap::default() };
    let mut keeping = Vec::new();
    for (number, next) in successors.sorted_by_key(order) {
        if race.keeps(position, &next, value)? {
            if !gains || is_progress(game, position, &next) {
                return Ok(number);
            }
            keeping.push((number, next));
        }
    }
    // The gainer takes the quickest, so the distance falls with each of his moves.
    let mut plies = 0;
    while keeping.len() > 1 {
        plies += 1;
        for (number, next) in &keeping {
            if race.ends_within(next, value_after(game, (position, next), value), plies)? {
                return Ok(*number);
            }
        }
    }
    let lost = || {
        crate::Error::WrongValue(format!("no move keeps the value of {position}; verify the table"))
    };
    keeping.pop().map(|(number, _)| number).ok_or_else(lost)
}

fn value_after<G: Game>(game: &G, (from, to): (&G::Position, &G::Position), value: i32) -> i32 {
    if game.to_move(from) == game.to_move(to) { value } else { -value }
}

struct Race<'r, 's, 'a, G: Game> {
    inquiry: &'r Inquiry<'s, 'a, G>,
    /// For each position, the most plies known to be too few, and the fewest known to be enough.
    within: FxHashMap<G::Position, (u32, u32)>,
}

impl<G: Game> Race<'_, '_, '_, G> {
    fn keeps(&self, from: &G::Position, to: &G::Position, value: i32) -> Result<bool> {
        match self.inquiry.game.to_move(from) == self.inquiry.game.to_move(to) {
            true => self.inquiry.at_least(to, value),
            false => self.inquiry.at_least(to, 1 - value).map(|more| !more),
        }
    }

    /// Whether the layer is left within `plies` when both keep `value` and only the gainer hurries.
    fn ends_within(&mut self, position: &G::Position, value: i32, plies: u32) -> Result<bool> {
        let (too_few, enough) = self.within.get(position).copied().unwrap_or((0, u32::MAX));
        if plies <= too_few || plies >= enough {
            return Ok(plies >= enough);
        }
        let game = self.inquiry.game;
        let hurries = value > game.standing(position).halves();
        let mut ends = !hurries;
        for (_, next) in game.moves(position) {
            let leaves = is_progress(game, position, &next);
            // The gainer looks for a quick move, and the other side for a slow one.
            let may_serve = if hurries { leaves || plies > 1 } else { !leaves };
            if may_serve
                && self.keeps(position, &next, value)?
                && (leaves
                    || self.ends_within(
                        &next,
                        value_after(game, (position, &next), value),
                        plies - 1,
                    )?)
                    == hurries
            {
                ends = hurries;
                break;
            }
        }
        self.within.insert(position.clone(), if ends { (too_few, plies) } else { (plies, enough) });
        Ok(ends)
    }
}
