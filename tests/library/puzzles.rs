//! Puzzles, held against plain minimax and a plain list of what play reaches.

use itertools::Itertools;
use stonepurse::app::Puzzle;
use stonepurse::*;

use crate::simulations::solved;
use crate::support::control;

/// For `player`, with any finished game beyond any lead.
fn minimax<G: Game>(game: &G, position: &G::Position, plies: u32, player: Side) -> i32 {
    let halves = |value: Value| value.seen_by(player, game.to_move(position)).halves();
    if let Some(result) = game.result(position) {
        return 10_000 * halves(result).signum() + halves(result);
    } else if plies == 0 {
        return halves(game.standing(position));
    }
    let moves = game.moves(position);
    let worths = moves.iter().map(|(_, next)| minimax(game, next, plies - 1, player));
    if game.to_move(position) == player { worths.max() } else { worths.min() }.unwrap()
}

fn check<G: Solvable>(flags: &str) {
    let game = G::from_flags(flags).unwrap();
    let reachable = Reference::solve(&game, [game.start()], &control()).unwrap();
    let mut puzzles = Vec::new();
    let mut keep = |puzzle| {
        puzzles.push(puzzle);
        Ok(())
    };
    solved(&game, &control()).puzzles(20, 1, &control(), &mut keep).unwrap();
    assert_eq!(
        puzzles.iter().map(|puzzle| &puzzle.record.position).unique().count(),
        20,
        "{flags}"
    );
    assert!(puzzles.is_sorted_by_key(|puzzle| puzzle.difficulty) && puzzles[19].difficulty > 2);

    for Puzzle { record, difficulty, .. } in puzzles {
        let position = game.parse_position(&record.position).unwrap();
        let moves = probe(&reachable, &position).unwrap().moves;
        assert!(moves.len() >= 5 && moves[0].value > Value::ZERO && moves[1].value <= Value::ZERO);
        let stands_out = |plies: u32| {
            let worth = |choice: &Choice<G>| minimax(&game, &choice.to, plies - 1, record.to_move);
            Some(worth(&moves[0])) > moves[1..].iter().map(worth).max()
        };
        const DEEPEST: u32 = 6;
        let right = (1..=DEEPEST).find(|&plies| stands_out(plies));
        assert_eq!(right, (difficulty <= DEEPEST).then_some(difficulty), "{flags} {position}");
    }
}

#[test]
fn a_puzzle_is_reachable_has_one_win_and_takes_its_difficulty_to_find() {
    check::<Stones>("--piles 3,4,5");
    check::<Purses>("--purses 4 --coins 8");
    check::<Kalah>("--pits 7 --seeds 1");
}
