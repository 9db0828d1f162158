//! `solve --estimate`: what a solve would take in memory, disk and time.

use std::num::NonZero;

use serde::Serialize;
use stonepurse_engine::app::{AnyGame, Forecast, Heading};
use stonepurse_engine::error::{Flags, Result, Wording};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::SolveSettings;
use stonepurse_engine::text::{bytes, count, counted, duration};

use super::terminal::Terminal;

#[derive(Serialize)]
struct Estimate<'a> {
    #[serde(flatten)]
    heading: &'a Heading,
    #[serde(skip_serializing_if = "Option::is_none")]
    up_to: Option<u32>,
    #[serde(flatten)]
    forecast: Forecast,
    ranks: usize,
    threads: usize,
}

pub(super) fn show(
    game: &dyn AnyGame,
    settings: &SolveSettings,
    ranks: NonZero<usize>,
    control: &Control,
    terminal: &Terminal,
) -> Result<()> {
    let estimate = Estimate {
        heading: game.heading(),
        up_to: settings.up_to,
        forecast: game.forecast(settings, ranks, control)?,
        ranks: ranks.get(),
        threads: rayon::current_num_threads(),
    };
    if settings.cluster.as_ref().is_some_and(|cluster| !cluster.is_leader()) {
        return Ok(());
    }
    terminal.show(&estimate, || Ok(describe(&estimate, settings, terminal)))
}

fn describe(estimate: &Estimate, settings: &SolveSettings, terminal: &Terminal) -> String {
    let Estimate { forecast, ranks, threads, .. } = *estimate;
    let threads = counted(threads as u64, "thread");
    let (machines, each) = match ranks {
        1 => (threads, ""),
        _ => (format!("{ranks} ranks of {threads}"), " on each rank"),
    };
    let mut text = format!(
        "Solving {} positions on {machines} would take about:\n",
        count(forecast.positions)
    );
    let mut add = |name, amount: String| text += &format!("  {name:<8} {amount}\n");
    add("memory", bytes(forecast.memory_bytes as f64) + each);
    add("disk", bytes(forecast.disk_bytes as f64));
    if let Some(traffic) = forecast.traffic_bytes.filter(|_| ranks > 1) {
        add("traffic", bytes(traffic as f64));
    }
    let time = |seconds| if seconds < 1.0 { format!("{seconds} s") } else { duration(seconds) };
    add("time", forecast.seconds.map_or("unknown, since even a trial is too large".into(), time));
    if !forecast.fits {
        let cure =
            if settings.spill.is_none() { "; try --spill FOLDER, or more --ranks" } else { "" };
        let control = &terminal.control;
        text += &format!(
            "That is too much memory: {} is {}{cure}.\n",
            bytes(control.budget() as f64),
            Flags.sentence(&control.limit().to_string())
        );
    }
    text
}
