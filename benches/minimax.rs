//! Search beside the `minimax` crate, on Kalah without tables, with the same rules and as much
//! hash. Run with `cargo bench --bench minimax`.
//!
//! That crate wants turns to alternate, so here its move is a whole turn, extra moves included.
//! It cannot tell when a value is proved, so it is given a depth that no game reaches.

use std::hash::BuildHasher;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use minimax::Strategy;
use stonepurse::kalah::Position;
use stonepurse::{Control, Game, Kalah, Searcher, Side, Value, Variant};

const HASH: usize = 64 << 20;
const DEPTH: u8 = 90;
static GAME: LazyLock<Kalah> = LazyLock::new(|| Kalah::from_flags("--pits 4 --seeds 4").unwrap());
/// The positions whose moves were made, as `Search::nodes` counts them.
static NODES: AtomicU64 = AtomicU64::new(0);

struct Turns;

fn turns(position: &Position, ends: &mut Vec<Position>) {
    NODES.fetch_add(1, Relaxed);
    GAME.for_each_move(position, |_, next| {
        let again = GAME.to_move(&next) == GAME.to_move(position) && GAME.result(&next).is_none();
        if again { turns(&next, ends) } else { ends.push(next) }
    });
}

impl minimax::Game for Turns {
    type S = (Position, Side);
    type M = Position;

    fn generate_moves(
        (position, side): &Self::S,
        moves: &mut Vec<Position>,
    ) -> Option<minimax::Winner> {
        // Its winners have no margin, so a finished game passes until the depth is used up.
        if GAME.result(position).is_some() {
            moves.push(*position)
        } else {
            turns(position, moves)
        }
        moves.sort_by_key(|next| std::cmp::Reverse(next.store(*side)));
        None
    }

    fn apply((_, side): &mut Self::S, next: Position) -> Option<Self::S> {
        Some((next, !*side))
    }

    fn get_winner(_state: &Self::S) -> Option<minimax::Winner> {
        None
    }

    fn zobrist_hash(state: &Self::S) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(state)
    }
}

impl minimax::Evaluator for Turns {
    type G = Self;

    fn evaluate(&self, (position, side): &(Position, Side)) -> i16 {
        let value = GAME.result(position).unwrap_or(GAME.standing(position));
        (if GAME.to_move(position) == *side { value } else { -value }).halves() as i16 / 2
    }
}

fn report(name: &str, search: impl FnOnce() -> (Value, u64)) -> (Value, f64) {
    let (began, (value, nodes)) = (Instant::now(), search());
    let seconds = began.elapsed().as_secs_f64();
    println!(
        "{name:<22} {value:>4} {seconds:>8.3} s {nodes:>11} nodes {:>6.2} million a second",
        nodes as f64 / seconds / 1e6
    );
    (value, seconds)
}

fn main() {
    println!("kalah {}", GAME.flags());
    let (theirs, their_seconds) = report("minimax, 1 thread", || {
        let options = minimax::IterativeOptions::new()
            .with_table_byte_size(HASH)
            .with_mtdf()
            .with_double_step_increment();
        let mut search = minimax::IterativeSearch::new(Turns, options);
        search.set_max_depth(DEPTH);
        search.choose_move(&(GAME.start(), Side::Red));
        (Value::points(search.root_value()), NODES.load(Relaxed))
    });
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (ours, seconds) = report(&format!("stonepurse, {threads} thread"), || {
            let found = pool
                .install(|| {
                    Searcher::new(&*GAME).hash(HASH as u64).search(&GAME.start(), &Control::new())
                })
                .unwrap();
            (found.bounds.lower, found.nodes)
        });
        assert_eq!(ours, theirs);
        println!("  {:.0} times as fast as minimax", their_seconds / seconds);
    }
}
