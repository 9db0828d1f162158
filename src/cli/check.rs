//! `check`: holds a game's code to its promises.

use serde::Serialize;
use stonepurse_engine::app::{Checked, Heading};
use stonepurse_engine::error::Result;
use stonepurse_engine::text::counted;

use super::rules::Games;
use super::terminal::Terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game
    game: String,
}

#[derive(Serialize)]
struct Passed<'a> {
    #[serde(flatten)]
    heading: &'a Heading,
    ok: bool,
    #[serde(flatten)]
    checked: Checked,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let game = games.named(&self.game)?;
        let checked = game.check(&terminal.control)?;
        terminal.show(&Passed { heading: game.heading(), ok: true, checked }, || {
            let positions = counted(checked.positions, "position");
            Ok(match checked.is_whole {
                true => format!("The game keeps its promises in all {positions}.\n"),
                false => format!(
                    "The game keeps its promises in a sample of {positions}. The variant is too \
                     large to check whole, so check a smaller one too.\n"
                ),
            })
        })
    }
}
