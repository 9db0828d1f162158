//! `solve`: solves a variant or its endgame, and reports the result.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Instant;

use itertools::Itertools;
use serde::Serialize;
use stonepurse_engine::analysis::record::seconds;
use stonepurse_engine::app::{AnyGame, AnySolution, AnyValues, Heading, MoveRecord, Record};
use stonepurse_engine::error::Result;
use stonepurse_engine::solve::{Replay, SolveSettings};
use stonepurse_engine::text::{count, counted};

use super::cluster::ClusterFlag;
use super::rules::Games;
use super::terminal::Terminal;
use super::{estimate, text};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game
    game: String,
    /// Save the table. After a stop, the same command goes on from the tiers written
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Stop at N stones a side, N coins or seeds in play, or layer N of another game: an endgame table
    #[arg(long, value_name = "N")]
    up_to: Option<u32>,
    /// Check a seeded sample of about N positions against their moves, with the plain rules
    #[arg(long, value_name = "N")]
    check: Option<u64>,
    /// Keep on disk what --memory cannot hold. After a stop, the same command goes on from there
    #[arg(long, value_name = "FOLDER")]
    spill: Option<PathBuf>,
    #[command(flatten)]
    cluster: ClusterFlag,
    /// Solve nothing, and say what memory, disk and time it would take
    #[arg(long)]
    estimate: bool,
    /// The machines like this one that the estimate is for. With --cluster it is for the job's own ranks
    #[arg(long, value_name = "N", requires = "estimate", conflicts_with = "cluster", value_parser = clap::value_parser!(u16).range(1..))]
    ranks: Option<u16>,
    /// Time each task, and simulate the solve on so many cores, such as 8,64
    #[arg(long, value_name = "CORES", value_delimiter = ',', conflicts_with_all = ["cluster", "estimate"], value_parser = clap::value_parser!(u16).range(1..))]
    replay: Vec<u16>,
}

#[derive(Serialize)]
struct Whole<'a> {
    #[serde(flatten)]
    start: &'a Record,
    line: Vec<&'a str>,
    #[serde(flatten)]
    work: &'a Work,
}

#[derive(Serialize)]
struct Endgame<'a> {
    #[serde(flatten)]
    heading: &'a Heading,
    up_to: Option<u32>,
    #[serde(flatten)]
    work: &'a Work,
}

#[derive(Serialize)]
struct Work {
    positions: u64,
    seconds: f64,
    threads: usize,
    kernel: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    checked: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ranks: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    simulated: Vec<Replay>,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        self.cluster.run(terminal, &|cluster, control| {
            let game = &*games.named(&self.game)?;
            let mut settings = SolveSettings::default();
            settings.up_to = self.up_to;
            settings.save = self.save.clone();
            settings.spill = self.spill.clone();
            settings.cluster = cluster.cloned();
            settings.recording = (!self.replay.is_empty()).then(Default::default);
            let settings = &settings;
            if self.estimate {
                let ranks = cluster.map(|cluster| cluster.ranks).or(self.ranks.map(usize::from));
                let ranks = ranks.and_then(NonZero::new).unwrap_or(NonZero::<usize>::MIN);
                return estimate::show(game, settings, ranks, control, terminal);
            }
            let began = Instant::now();
            let solution = game.solve_with(settings, control)?;
            let is_leader = cluster.is_none_or(|cluster| cluster.is_leader());
            let reported = if is_leader {
                self.report(game, &*solution, settings, began, terminal)
            } else {
                Ok(())
            };
            // While it reports, the leader looks positions up in the other ranks' tiers. The
            // barrier keeps those ranks running until the leader has finished.
            let finished =
                reported.and_then(|()| cluster.map_or(Ok(()), |cluster| cluster.barrier(control)));
            // Cancel after a failure, since a cancelled solution leaves its spilled tiers on disk
            // for the next run.
            finished.inspect_err(|_| control.cancel())
        })
    }

    fn report(
        &self,
        game: &dyn AnyGame,
        solution: &dyn AnySolution,
        settings: &SolveSettings,
        began: Instant,
        terminal: &Terminal,
    ) -> Result<()> {
        let control = &terminal.control;
        let replay = |&cores: &u16| Some(settings.recording.as_ref()?.replay(cores.into()));
        let work = || -> Result<Work> {
            Ok(Work {
                positions: solution.positions(),
                seconds: seconds(began.elapsed()),
                threads: rayon::current_num_threads(),
                kernel: match (solution.is_dense(), game.is_size_known()) {
                    (false, _) => control.kernel.resolved().name(),
                    (true, true) => "dense",
                    (true, false) => "listed",
                },
                checked: self
                    .check
                    .map(|count| solution.check_sample(count, control))
                    .transpose()?,
                ranks: settings.cluster.as_ref().map(|cluster| cluster.ranks),
                simulated: self.replay.iter().filter_map(replay).collect(),
            })
        };
        if let up_to @ Some(_) = solution.up_to() {
            let work = &work()?;
            let endgame = Endgame { heading: game.heading(), up_to, work };
            return terminal.show(&endgame, || Ok(self.footer(game, up_to, work)));
        }
        let start = &solution.probe(&game.start(), control)?;
        let line = solution.best_line(&start.position, control)?;
        let work = &work()?;
        let whole =
            Whole { start, line: line.iter().map(|choice| choice.step.as_str()).collect(), work };
        terminal.show(&whole, || {
            Ok(describe(game, solution, start, &line)? + &self.footer(game, None, work))
        })
    }

    fn footer(&self, game: &dyn AnyGame, up_to: Option<u32>, work: &Work) -> String {
        let Work { positions, seconds, threads, kernel, checked, ranks, .. } = *work;
        let mut text = format!(
            "Solved {variant}{endgame}: {positions} positions in {seconds:.2} s \
             ({ranks}threads: {threads}, kernel: {kernel}).\n",
            ranks = ranks.map(|ranks| format!("ranks: {ranks}, ")).unwrap_or_default(),
            variant = game.title(),
            endgame = up_to.map(|limit| format!(" --up-to {limit}")).unwrap_or_default(),
            positions = count(positions),
        );
        if let Some(checked) = checked {
            text += &format!("{} sampled positions agree with the rules.\n", count(checked));
        }
        for Replay { cores, seconds, speedup } in &work.simulated {
            let cores = counted(*cores as u64, "core");
            text += &format!(
                "Simulated, not measured: {seconds:.2} s on {cores}, {speedup:.1} times as fast as on one.\n"
            );
        }
        if let Some(path) = &self.save {
            text += &format!("Saved the table as {}.\n", path.display());
        }
        text
    }
}

fn describe(
    game: &dyn AnyGame,
    solution: &dyn AnyValues,
    start: &Record,
    line: &[MoveRecord],
) -> Result<String> {
    let mut text =
        format!("{}\n\n{}", game.headline(start.value), text::board(game, &start.position)?);
    if line.is_empty() {
        return Ok(text);
    }
    text += &format!("{}\n", text::moves(start));
    for MoveRecord { to, .. } in line {
        if let Some(rule) = solution.start_rule(to)? {
            text += &format!("Best play ends stage one in {to}:\n\n{}\n{rule}\n", game.board(to)?);
        }
    }
    let steps = line.iter().map(|choice| choice.step.clone()).collect_vec();
    Ok(text + &text::line(game, &start.position, &steps)?)
}
