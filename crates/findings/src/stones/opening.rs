//! The first few plies of the stone game.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use stonepurse_engine::analysis::batch::probe;
use stonepurse_engine::analysis::record::Heading;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Game, Value};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::{Solution, Values};
use stonepurse_games::stones::{Position, Stones};

use super::takes_a_pile;

/// One of Green's replies to Red's best opening.
#[derive(Serialize, Deserialize)]
pub(crate) struct Reply {
    pub reply: String,
    /// The value for Red after the reply.
    pub value: Value,
    /// Red's answers that keep that value.
    pub best: Vec<String>,
    /// How many of Red's answers win.
    pub winning: usize,
    /// How many answers Red has.
    pub legal: usize,
}

/// Green's replies to Red's best opening, the strongest reply first.
pub(crate) fn replies(solution: &Solution<Stones>, control: &Control) -> Result<Vec<Reply>> {
    let probe = |position: &Position| probe(solution, position, control);
    let opening = probe(&solution.game().start())?.moves.swap_remove(0);
    let mut replies = Vec::new();
    for reply in probe(&opening.to)?.moves {
        let answers = probe(&reply.to)?;
        replies.push(Reply {
            reply: reply.step.to_string(),
            value: answers.value,
            best: answers.best().iter().map(|answer| answer.step.to_string()).collect(),
            winning: answers.moves.iter().filter(|answer| answer.value > Value::ZERO).count(),
            legal: answers.moves.len(),
        });
    }
    Ok(replies)
}

/// The value of the start for Red: without a ban, and if no pile may be taken in the first two or
/// four plies.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ban {
    #[serde(flatten)]
    pub heading: Heading,
    /// The first ply at which a pile can be taken without a ban.
    pub first_take: u32,
    pub without: Value,
    pub two_plies: Value,
    pub four_plies: Value,
}

impl Ban {
    pub(crate) fn of(solution: &Solution<Stones>) -> Result<Self> {
        let game = solution.game();
        let banned_for = |plies| value_with_ban(solution, &game.start(), plies);
        Ok(Self {
            heading: Heading::of(game),
            first_take: first_take(game),
            without: banned_for(0)?,
            two_plies: banned_for(2)?,
            four_plies: banned_for(4)?,
        })
    }
}

/// The value of a position if no pile may be taken in the next `plies` plies. A player whose every
/// move takes a pile is exempt from the ban.
fn value_with_ban(solution: &Solution<Stones>, position: &Position, plies: u32) -> Result<Value> {
    let game = solution.game();
    if plies == 0 || game.result(position).is_some() {
        return solution.value(position);
    }
    let moves = game.moves(position).into_iter();
    let allowed = moves.min_set_by_key(|(step, _)| takes_a_pile(game, position, step));
    let replies = allowed.iter().map(|(_, next)| value_with_ban(solution, next, plies - 1));
    replies.process_results(|replies| -replies.min().expect("the game is not over"))
}

/// The earliest ply at which a pile can be taken. The game must allow a pile to be taken at some
/// point, or this never returns.
pub(super) fn first_take(game: &Stones) -> u32 {
    let can_take =
        |at: &Position| game.moves(at).iter().any(|(step, _)| takes_a_pile(game, at, step));
    let mut positions = vec![game.start()];
    let mut ply = 1;
    while !positions.iter().any(can_take) {
        positions =
            positions.iter().flat_map(|at| game.moves(at)).map(|(_, next)| next).unique().collect();
        ply += 1;
    }
    ply
}

#[cfg(test)]
mod tests {
    use stonepurse_engine::model::Variant;

    use super::*;

    #[test]
    fn a_ban_leaves_the_openings_that_take_no_pile() {
        let game = Stones::from_flags("--piles 2,3,4").unwrap();
        let solution = stonepurse_engine::solve::solve(&game, &Control::new()).unwrap();
        let after = |step| -solution.value(&game.play(&game.start(), step).unwrap()).unwrap();
        let quiet = [
            "0+1+2", "0+1+3", "0+2+1", "0+2+2", "1+0+2", "1+0+3", "1+1+1", "1+1+2", "1+2+0",
            "1+2+1",
        ];
        let banned = value_with_ban(&solution, &game.start(), 1).unwrap();
        assert_eq!(Some(banned), quiet.into_iter().map(after).max());
        assert!(banned < solution.value(&game.start()).unwrap());
    }
}
