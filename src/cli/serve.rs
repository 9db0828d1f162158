//! `serve`: starts the explorer's server.

use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::path::PathBuf;

use stonepurse_engine::error::{Error, Result};

use super::rules::Games;
use super::terminal::Terminal;
use crate::web::{self, VariantCache};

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
        let cache = VariantCache::new(games.registry, &self.tables, &terminal.control)?;
        let taken = |error| {
            Error::Request(format!(
                "cannot listen on port {} of {} ({error}); choose another --port or --host",
                self.port, self.host
            ))
        };
        let listener = TcpListener::bind((self.host, self.port)).map_err(taken)?;
        let url = format!("http://{}/", listener.local_addr().map_err(taken)?);
        terminal.show(&serde_json::json!({ "url": url }), || {
            Ok(format!("The explorer is at {url} (Ctrl-C stops it)\n"))
        })?;
        web::serve(listener, games.registry.clone(), cache, &terminal.control)
    }
}
