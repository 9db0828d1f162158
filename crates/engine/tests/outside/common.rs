//! What play reaches, by the plain rules.

use std::collections::HashSet;

use stonepurse::{Encoding, Game, Variant};

pub fn reached<G: Game>(game: &G) -> HashSet<G::Position> {
    let mut seen = HashSet::from([game.start()]);
    let mut waiting = vec![game.start()];
    while let Some(position) = waiting.pop() {
        let successors = game.moves(&position).into_iter().map(|(_, next)| next);
        waiting.extend(successors.filter(|next| seen.insert(next.clone())));
    }
    seen
}

/// Stage one counts as a flag.
pub fn has_no_flag<G: Variant>(game: &G, position: &G::Position) -> bool {
    game.encoding().flag(position) == 0
}
