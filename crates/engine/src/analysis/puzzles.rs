//! Puzzles: positions in which exactly one of many moves wins. Puzzles are taken from games between
//! players who err, so play can reach each puzzle just as it stands. A game gives at most one
//! puzzle.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::choices::{Choice, Evaluation};
use super::lookahead::plies_to_find;
use super::self_play::{Players, SelfPlay};
use crate::error::Result;
use crate::model::{BySide, Game, Value};
use crate::runtime::{Control, threads};
use crate::solve::{Indexed, Solvable};

const LEAST_MOVES: usize = 5;
/// The players' chance of an error at each move. The chance is high, so that games are seldom
/// alike.
const ERRS: f64 = 0.3;
/// The search ends after this many games in a row without a new puzzle.
const MOST_FRUITLESS: u64 = 3000;

/// A puzzle's position, and how many plies a player must look ahead to find its winning move.
pub(crate) struct Rated<G: Game> {
    pub position: G::Position,
    pub difficulty: u32,
}

/// The only winning move, or `None` if the position is no puzzle.
fn only_win<G: Game>(evaluation: &Evaluation<G>) -> Option<&Choice<G>> {
    let wins = evaluation.choices.iter().filter(|choice| choice.value > Value::ZERO);
    wins.exactly_one().ok().filter(|_| evaluation.choices.len() >= LEAST_MOVES)
}

/// Finds at most `count` puzzles, and sorts them easiest first. No two puzzles differ only in their
/// colours.
pub(crate) fn puzzles<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    count: usize,
    seed: u64,
    control: &Control,
) -> Result<Vec<Rated<G>>> {
    let game = values.game();
    // The factor allows for `seen`, which also holds the positions that were too deep to rate.
    let bytes = 8.0 * count as f64 * size_of::<Rated<G>>() as f64;
    control.afford(count as u64, bytes)?;
    let players = Players {
        error: BySide::both(ERRS),
        sought: |evaluation| only_win(evaluation).map(|win| &win.to),
    };
    let mut series = SelfPlay::new(values, players, seed, &control.beside(bytes as u64))?;
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    let mut fruitless = 0;

    'search: while found.len() < count {
        let progress = |found: usize| control.progress("searching", found as u64, count as u64);
        let games = (4 * (count - found.len()) as u64).max(fruitless).min(series.room);
        let playouts = series.batch(games, &|_| progress(found.len()))?;
        for playouts in playouts.chunks(4 * rayon::current_num_threads()) {
            let samples = playouts.iter().map(|playout| playout.sample.as_ref());
            let fresh = samples
                .map(|sample| sample.filter(|sample| seen.insert(game.canonical(&sample.from))));
            let rated = threads::map(fresh, |sample| {
                let position = &sample?.from;
                let difficulty = plies_to_find(game, position, &sample?.to)?;
                Some(Rated { position: position.clone(), difficulty })
            });
            for puzzle in rated {
                fruitless = if puzzle.is_some() { 0 } else { fruitless + 1 };
                found.extend(puzzle);
                if found.len() == count || fruitless == MOST_FRUITLESS {
                    break 'search;
                }
            }
            progress(found.len())?;
        }
    }
    control.progress("searching", count as u64, count as u64)?;
    found.sort_by_key(|puzzle| puzzle.difficulty);
    Ok(found)
}
