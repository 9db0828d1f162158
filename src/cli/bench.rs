//! `bench`.

use super::terminal::Terminal;
use super::text::table;
use crate::app::bench::{Measurement, Suite};
use crate::error::Result;
use crate::text::bytes;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print only the signature, which is the same on every machine
    #[arg(long)]
    signature: bool,
}

impl Arguments {
    pub(super) fn run(&self, terminal: &Terminal) -> Result<()> {
        if self.signature {
            let signature = crate::app::bench::signature(&terminal.control)?;
            return terminal.show(&serde_json::json!({ "signature": signature }), || {
                Ok(format!("{signature}\n"))
            });
        }
        let suite = Suite::run(&terminal.control)?;
        let times = |factor: Option<f64>, decimals: usize| {
            factor.map(|factor| format!("{factor:.decimals$}")).unwrap_or_default()
        };
        let row = |row: &Measurement| {
            let (speed, threads) =
                (format!("{:.2}", row.per_second / 1e6), row.threads.to_string());
            let seconds = format!("{:.3}", row.seconds);
            vec![
                row.work.clone(),
                row.engine.into(),
                threads,
                seconds,
                speed,
                row.unit.into(),
                times(row.over_baseline, 0),
                times(row.scaling, 2),
            ]
        };
        terminal.show(&suite, || {
            let header = [
                "work",
                "engine",
                "threads",
                "seconds",
                "million/s",
                "of",
                "× reference",
                "× one thread",
            ];
            let memory = suite
                .peak_bytes
                .map(|peak| format!("Peak memory: {}. ", bytes(peak as f64)))
                .unwrap_or_default();
            Ok(format!(
                "{}\n{memory}All values were right. Signature: {}\n",
                table(&header, suite.results.iter().map(row)),
                suite.signature
            ))
        })
    }
}
