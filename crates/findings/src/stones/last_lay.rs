//! Why Red needs the rule that the last lay breaks a tie, although the best line ends in no tie.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use stonepurse_engine::analysis::batch::probe;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Presentation, Side};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::{Solution, Values};
use stonepurse_games::stones::Stones;

/// A game in which Red plays best under the rule.
#[derive(Serialize, Deserialize)]
pub(crate) struct Line {
    pub moves: Vec<String>,
    pub red: u32,
    pub green: u32,
    /// The side that has laid last, or `None` if the line repeats for ever.
    pub last: Option<Side>,
}

impl Line {
    /// Each side plays the first of the best moves in its own solution. The two variants must differ
    /// only in how they score, so that they have the same positions.
    pub(crate) fn between(players: BySide<&Solution<Stones>>, control: &Control) -> Result<Self> {
        let game = players.red.game();
        let mut positions = vec![game.start()];
        let mut moves = Vec::new();
        let mut at = game.start();
        while game.result(&at).is_none() && positions.iter().all_unique() {
            let best = probe(players[at.turn()], &at, control)?.moves.swap_remove(0);
            moves.push(best.step.to_string());
            at = best.to;
            positions.push(at);
        }
        let score = game.score(&at).expect("the stone game keeps a score");
        let last = game.result(&at).map(|_| !at.turn());
        Ok(Self { moves, red: score.red, green: score.green, last })
    }
}
