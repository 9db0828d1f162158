//! What the tests of the engine share with those of the whole library.

use std::collections::HashSet;

use stonepurse_engine::model::Game;
use stonepurse_engine::runtime::Control;

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub fn control() -> Control {
    Control::new().memory(4 << 30)
}

/// What play reaches, by the plain rules.
pub fn reached<G: Game>(game: &G) -> HashSet<G::Position> {
    let mut seen = HashSet::from([game.start()]);
    let mut waiting = vec![game.start()];
    while let Some(position) = waiting.pop() {
        let successors = game.moves(&position).into_iter().map(|(_, next)| next);
        waiting.extend(successors.filter(|next| seen.insert(next.clone())));
    }
    seen
}
