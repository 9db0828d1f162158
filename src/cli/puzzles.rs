//! `puzzles`: finds positions in which just one of many moves wins.

use stonepurse_engine::app::{Puzzle, Record, Scope};
use stonepurse_engine::error::Result;
use stonepurse_engine::text::counted;

use super::rules::Games;
use super::source::Source;
use super::terminal::Terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// How many to find
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// Another seed gives other puzzles
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let control = &terminal.control;
        let game = &*self.source.game(games)?;
        let values = self.source.values(game, Scope::Whole, control)?;
        let mut found = 0;
        let mut answers = String::new();
        values.puzzles(self.count as usize, self.seed, control, &mut |puzzle| {
            let Puzzle { record: Record { position, to_move, best, value, .. }, difficulty, .. } = &puzzle;
            found += 1;
            answers += &format!("  {found}. {} ({value})\n", best[0]);
            terminal.show(&puzzle, || {
                Ok(format!(
                    "Puzzle {found}, of difficulty {difficulty}: {to_move} moves and wins.\n\n{}  {position}\n\n",
                    game.board(position)?
                ))
            })
        })?;
        if found > 0 && !terminal.json {
            terminal.print(format_args!("Answers:\n{answers}"))?;
        }
        if found < self.count {
            terminal.warn(format_args!(
                "games of this variant gave {}, not {}; a puzzle needs five moves of which just one \
                 wins, so try a larger variant",
                counted(found.into(), "puzzle"),
                self.count
            ));
        }
        Ok(())
    }
}
