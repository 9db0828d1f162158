//! `serve`: starts the explorer's server.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use stonepurse_engine::app::AnyValues;
use stonepurse_engine::error::Result;

use super::rules::Games;
use super::terminal::Terminal;
use crate::Explorer;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,
    /// The address to listen on. Whoever can reach it can make this machine solve
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// Answer from this table wherever it has the values; it can be repeated
    #[arg(long = "table", value_name = "FILE")]
    tables: Vec<PathBuf>,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let control = &terminal.control;
        // The free memory is measured once, before any table has taken some of it.
        let mut budget = control.budget();
        // So the caches of all tables share a quarter of the memory.
        let share = control.share(budget / self.tables.len().max(1) as u64);
        let mut explorer = Explorer::bind(games.registry.clone(), self.host, self.port)?;
        for path in &self.tables {
            let game = games.registry.game_of_table(path)?;
            let table: Box<dyn AnyValues> = game.open(path, &share)?;
            budget = budget.saturating_sub(table.bytes());
            explorer.offer(game, table.into());
        }
        let url = explorer.url();
        terminal.show(&serde_json::json!({ "url": url }), || {
            Ok(format!("The explorer is at {url} (Ctrl-C stops it)\n"))
        })?;
        explorer.run(&control.share(budget))
    }
}
