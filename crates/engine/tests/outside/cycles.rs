//! Search in games whose cycles are long or many. Node counts stand in for times.

use std::fmt;

use itertools::{Itertools, iproduct};
use stonepurse_engine::analysis::ask::probe;
use stonepurse_engine::model::{Game, Side, Value};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::search::Searcher;
use stonepurse_engine::solve::{Reference, Values, solve};

use crate::common::{control, on_threads, reached};
use crate::maze::{Maze, Rules};

#[test]
fn search_agrees_with_the_solve_in_random_games() {
    for seed in 0..60 {
        let game = &Maze::<false>(Rules::random(seed, 150));
        let solution = solve(game, &control()).unwrap();
        let positions = reached(game).into_iter().sorted_by_key(ToString::to_string).take(300);
        let mut searcher = Searcher::new(game).hash([1, 1 << 10, 1 << 20][seed as usize % 3]);
        for position in positions.step_by(if seed % 3 == 0 { 30 } else { 1 }) {
            let found = searcher.search(&position, &control()).unwrap();
            let right = probe(&solution, &position).unwrap();
            assert_eq!(found.bounds.value(), Some(right.value), "{position} in {game:?}");
            let keeps = |step| right.best().iter().any(|choice| choice.step == step);
            assert!(found.best.map_or(right.moves.is_empty(), keeps), "{position} in {game:?}");
        }
    }
}

/// These components are large enough for several provers, and for a dive to give up.
#[test]
fn so_it_does_in_large_ones_on_any_threads() {
    for (seed, stake) in iproduct!(0..4, [0, 3]) {
        let rules = Rules { seed, stake, floors: 2, rooms: 12_000, shift: 8, ..Rules::default() };
        let game = &Maze::<false>(rules);
        let solution = solve(game, &control()).unwrap();
        let mut searcher = Searcher::new(game).all_moves();
        let found = on_threads(1 + seed as usize, || searcher.search(&game.start(), &control()));
        for (_, next, bounds) in found.unwrap().moves {
            let right = solution.value(&next).unwrap().seen_by(Side::Red, game.to_move(&next));
            assert_eq!(bounds.value(), Some(right), "{next} in {game:?}");
        }
    }
}

/// Edward de Bono's L-game. A square is a bit, and the mover's L comes first.
struct LGame {
    shapes: Vec<u16>,
    /// For each of the symmetries that the game declares, the image of each set of squares.
    images: Vec<Vec<u16>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Board([u16; 3], Side);

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04x?}{}", self.0, self.1.letter())
    }
}

fn squares(set: u16) -> impl Iterator<Item = u32> + Clone {
    (0..16).filter(move |square| set >> square & 1 == 1)
}

impl LGame {
    fn new(symmetries: usize) -> Self {
        let image = |symmetry: u32, set| {
            let turned = |at| if symmetry & 4 == 0 { at } else { at % 4 * 4 + at / 4 };
            squares(set).map(|at| 1 << (turned(at) ^ [0, 3, 12, 15][symmetry as usize % 4])).sum()
        };
        let upright = [0, 1, 2, 4, 5, 6].map(|shift| 0x0311 << shift);
        Self {
            shapes: iproduct!(0..8, upright).map(|(symmetry, l)| image(symmetry, l)).collect(),
            images: (0..symmetries as u32)
                .map(|at| (0..=!0).map(|set| image(at, set)).collect())
                .collect(),
        }
    }

    fn places(&self, [own, other, coins]: [u16; 3]) -> impl Iterator<Item = u16> {
        self.shapes.iter().copied().filter(move |&l| l != own && l & (other | coins) == 0)
    }
}

impl Game for LGame {
    type Position = Board;
    type Move = u32;

    fn start(&self) -> Board {
        Board([0x6220, 0x0446, 0x8001], Side::Red)
    }

    fn to_move(&self, board: &Board) -> Side {
        board.1
    }

    fn for_each_move(&self, &Board(pieces, turn): &Board, mut visit: impl FnMut(u32, Board)) {
        let [_, other, coins] = pieces;
        for l in self.places(pieces) {
            let steps = iproduct!(squares(coins), squares(!(l | other | coins)));
            for coins in steps.map(|(from, to)| coins ^ 1 << from ^ 1 << to).chain([coins]) {
                visit(u32::from(l) << 16 | u32::from(coins), Board([other, l, coins], !turn));
            }
        }
    }

    fn result(&self, board: &Board) -> Option<Value> {
        self.places(board.0).next().is_none().then_some(Value::points(-1))
    }

    fn key(&self, board: &Board) -> Option<u128> {
        Some(board.0.into_iter().fold(0, |key, set| key << 16 | u128::from(set)))
    }

    fn canonical(&self, board: &Board) -> Board {
        let images = self.images.iter().map(|image| board.0.map(|set| image[usize::from(set)]));
        Board(images.min().unwrap(), Side::Red)
    }

    fn is_trusted(&self) -> bool {
        true
    }
}

/// The game has 2,296 positions, or 18,368 without its symmetries.
#[test]
fn a_drawn_component_takes_few_passes() {
    for (symmetries, positions) in [(8, 2296), (1, 18_368)] {
        let game = &LGame::new(symmetries);
        let found =
            on_threads(1, || Searcher::new(game).search(&game.start(), &control())).unwrap();
        assert_eq!(found.bounds.value(), Some(Value::ZERO));
        assert!(found.nodes < 40 * positions, "{} nodes", found.nodes);
    }
}

/// The sides count up, and Red wins when the count reaches `plies`. But Red's first move in each
/// position jumps past that count, to a path that goes on for as long as the numbers do.
struct Wilderness {
    plies: u64,
    /// Whether the path lies in a lower layer than the start.
    has_layers: bool,
}

const PATH: u64 = 100;

impl Game for Wilderness {
    type Position = u64;
    type Move = u64;

    fn start(&self) -> u64 {
        0
    }

    fn to_move(&self, at: &u64) -> Side {
        Side::BOTH[*at as usize % 2]
    }

    fn for_each_move(&self, &at: &u64, mut visit: impl FnMut(u64, u64)) {
        if at < self.plies && at % 2 == 0 {
            visit(PATH + 1, PATH + 1);
        }
        if at != self.plies {
            visit(at + 1, at + 1);
        }
    }

    fn result(&self, &at: &u64) -> Option<Value> {
        (at == self.plies).then_some(Value::points(-1))
    }

    fn layer(&self, &at: &u64) -> u32 {
        (self.has_layers && at < PATH).into()
    }

    fn key(&self, &at: &u64) -> Option<u128> {
        Some(at.into())
    }
}

#[test]
fn a_short_win_is_found_beside_a_path_that_outgrows_the_memory() {
    for (plies, has_layers) in [(3, false), (41, false), (5, true)] {
        let game = &Wilderness { plies, has_layers };
        let found = Searcher::new(game).search(&0, &Control::new().memory(1 << 20)).unwrap();
        assert_eq!((found.bounds.value(), found.best), (Some(Value::points(1)), Some(1)));
        assert!(found.nodes < 50_000, "{} nodes", found.nodes);
    }
}

#[test]
fn the_best_moves_of_separate_searches_end_a_won_game() {
    let mut longest = 0;
    for seed in 0..80 {
        let game = &Maze::<false>(Rules { stake: 0, ..Rules::random(seed, 30) });
        let reference = Reference::solve(game, [game.start()], &control()).unwrap();
        let value = reference.value(&game.start()).unwrap();
        let mut line = vec![game.start()];
        while let Some(at) =
            line.last().filter(|at| value != Value::ZERO && game.result(at).is_none())
        {
            let best = Searcher::new(game).hash(1 << 12).search(at, &control()).unwrap().best;
            let (_, next) =
                game.moves(at).into_iter().find(|(step, _)| Some(*step) == best).unwrap();
            assert!(!line.contains(&next), "{next} in {game:?}");
            line.push(next);
        }
        longest = longest.max(line.len());
    }
    assert!(longest > 12, "{longest}");
}
