//! Each kernel, each ranking, search and probing. Run with `cargo bench --bench engines`.

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use stonepurse::*;

fn main() {
    divan::main();
}

fn solves<G: Solvable>(bencher: Bencher, flags: &str, limit: u32, kernel: Kernel) {
    let (game, control) = (G::from_flags(flags).unwrap(), Control::new().kernel(kernel));
    let positions = || solve_up_to(&game, limit, &control).unwrap().positions();
    bencher.counter(ItemsCount::new(positions())).bench(positions);
}

#[divan::bench(args = Kernel::available(), sample_count = 5)]
fn stones_kernel(bencher: Bencher, kernel: Kernel) {
    solves::<Stones>(bencher, "--piles 5,10,15", 30, kernel);
}

#[divan::bench(args = Kernel::available(), sample_count = 10)]
fn purses_kernel(bencher: Bencher, kernel: Kernel) {
    solves::<Purses>(bencher, "--purses 8 --coins 16", 16, kernel);
}

#[divan::bench(sample_count = 5)]
fn kalah_kernel(bencher: Bencher) {
    solves::<Kalah>(bencher, "--pits 6", 16, Kernel::Auto);
}

/// A solved game, and the positions of seeded random games.
fn sample<G: Solvable>() -> (Solution<G>, Vec<G::Position>) {
    let flags = match G::NAME {
        "stones" => "--piles 4,8,12",
        "purses" => "--purses 8 --coins 16",
        _ => "--pits 4 --seeds 3",
    };
    let (game, mut rng) = (G::from_flags(flags).unwrap(), fastrand::Rng::with_seed(1));
    let next =
        |at: &G::Position| Some(rng.choice(game.moves(at)).map_or(game.start(), |(_, next)| next));
    let positions = std::iter::successors(Some(game.start()), next).take(10_000).collect();
    (solve(&game, &Control::new()).unwrap(), positions)
}

/// A look-up in memory is a ranking and one read.
#[divan::bench(types = [Stones, Purses, Kalah])]
fn ranking<G: Solvable>(bencher: Bencher) {
    let (solution, positions) = sample::<G>();
    let look_up = || positions.iter().for_each(|at| _ = black_box(solution.value(at).unwrap()));
    look_up();
    bencher.counter(ItemsCount::new(positions.len())).bench(look_up);
}

#[divan::bench(types = [Stones, Purses, Kalah], sample_count = 5)]
fn probing<G: Solvable>(bencher: Bencher) {
    let (solution, positions) = sample::<G>();
    let probes = || {
        positions[..1000].iter().for_each(|at| _ = black_box(probe(&solution, at).unwrap().value))
    };
    probes();
    bencher.counter(ItemsCount::new(1000usize)).bench(probes);
}

#[divan::bench(types = [Stones, Purses, Kalah], sample_count = 3)]
fn searching<G: Solvable>(bencher: Bencher) {
    let flags = match G::NAME {
        "stones" => "--piles 3,6,9",
        "purses" => "--purses 5 --coins 14",
        _ => "--pits 6 --seeds 3",
    };
    let game = G::from_flags(flags).unwrap();
    bencher.bench(|| {
        Searcher::new(&game).hash(32 << 20).search(&game.start(), &Control::new()).unwrap().nodes
    });
}
