//! `bench`: measures the engines on this machine.

use stonepurse_engine::error::Result;
use stonepurse_engine::text::{bytes, table};
use stonepurse_games::bench::{Measurement, Suite, signature};

use super::terminal::Terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print only the signature, which is the same on every machine
    #[arg(long)]
    signature: bool,
}

impl Arguments {
    pub(super) fn run(&self, terminal: &Terminal) -> Result<()> {
        if self.signature {
            let signature = signature(&terminal.control)?;
            return terminal.show(&serde_json::json!({ "signature": signature }), || {
                Ok(format!("{signature}\n"))
            });
        }
        let suite = Suite::run(&terminal.control)?;
        terminal.show(&suite, || Ok(describe(&suite)))
    }
}

fn describe(Suite { results, peak_bytes, signature }: &Suite) -> String {
    const HEADER: [&str; 8] =
        ["work", "engine", "threads", "seconds", "million/s", "of", "× reference", "× one thread"];
    let row = |row: &Measurement| {
        vec![
            row.work.clone(),
            row.engine.into(),
            row.threads.to_string(),
            format!("{:.3}", row.seconds),
            format!("{:.2}", row.per_second / 1e6),
            row.unit.into(),
            row.over_baseline.map(|factor| format!("{factor:.1}")).unwrap_or_default(),
            row.scaling.map(|factor| format!("{factor:.2}")).unwrap_or_default(),
        ]
    };
    let table = table(&HEADER, results.iter().map(row).collect());
    let memory =
        peak_bytes.map(|peak| format!("Peak memory: {}. ", bytes(peak as f64))).unwrap_or_default();
    format!("{table}\n{memory}All values were right. Signature: {signature}\n")
}
