//! `search`.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::positions::ListFlag;
use super::rules::{RuleFlags, game_names};
use super::terminal::Terminal;
use super::{inspect, size, text};
use crate::app::presented::{Presented, StartRule, with_game};
use crate::app::record::{Heading, seconds};
use crate::error::Result;
use crate::search::Searched;
use crate::text::amount;
use crate::{Bounds, Error, Search, Searcher};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game
    #[arg(value_parser = game_names())]
    game: String,
    /// Positions [default: the start]
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// Stop after this long on each position, with the bounds proved so far
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    time: Option<Duration>,
    /// The size of the transposition table [default: 256M, or a quarter of the memory]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    hash: Option<u64>,
    /// An endgame table: from solve --up-to, or of a smaller variant
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// Build no endgame table in memory
    #[arg(long, conflicts_with = "table")]
    no_table: bool,
    /// Find the value of every move too
    #[arg(long)]
    moves: bool,
    #[command(flatten)]
    list: ListFlag,
    #[command(flatten)]
    rules: RuleFlags,
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "write a number of seconds, such as 10 or 0.5".into())
}

impl Arguments {
    pub(super) fn run(&self, terminal: &Terminal) -> Result<()> {
        with_game!(&self.game, G => self.search::<G>(terminal))
    }

    fn search<G: Presented>(&self, terminal: &Terminal) -> Result<()> {
        let (game, control) = (self.rules.game::<G>()?, &terminal.control);
        let table = self
            .table
            .as_ref()
            .map(|path| inspect::open(path, terminal)?.for_game(&game))
            .transpose()?;
        let mut searcher = match &table {
            Some(table) => Searcher::with_table(table),
            None if self.no_table => Searcher::new(&game),
            None => Searcher::with_own_tables(&game),
        };
        if let Some(bytes) = self.hash {
            searcher = searcher.hash(bytes);
        }
        if let Some(limit) = self.time {
            searcher = searcher.time(limit);
        }
        if self.moves {
            searcher = searcher.all_moves();
        }

        for asked in self.list.gather(&game, &self.words, terminal)? {
            let found = searcher.search(&asked.position, control)?;
            let searched = Searched::new(&game, &mut searcher, control);
            let rule = match found.bounds.value().map(|_| G::start_rule(&searched, &asked.position))
            {
                None | Some(Err(Error::Outside(_))) => None,
                Some(rule) => rule?,
            };
            let record = self.record(&game, &asked.position, (&found, rule.as_ref()));
            terminal
                .show(&record, || Ok(describe(&game, &asked.position, (&found, rule.as_ref()))))?;
            control.check()?;
            if self.time.is_none() && found.bounds.value().is_none() {
                terminal.note(
                    "The search stopped, since its path outgrew the memory; allow more --memory.",
                );
            }
        }
        Ok(())
    }

    fn record<G: Presented>(
        &self,
        game: &G,
        position: &G::Position,
        (found, rule): (&Search<G>, Option<&StartRule>),
    ) -> serde_json::Value {
        let bounds = |bounds: Bounds| json!({ "value": bounds.value(), "outcome": bounds.outcome(), "exact": bounds.value().is_some(), "lower": bounds.lower, "upper": bounds.upper });
        let best: Vec<_> = found.best.iter().map(G::Move::to_string).collect();
        let mut record = joined([
            json!(Heading::of(game)),
            json!({ "position": position.to_string(), "to_move": game.to_move(position) }),
            bounds(found.bounds),
            json!({ "best": best, "nodes": found.nodes, "seconds": seconds(found.elapsed) }),
        ]);
        if let (None, Some(guess)) = (&found.best, &found.guess) {
            record["guess"] = guess.to_string().into();
        }
        if self.moves {
            let moves = found.moves.iter().map(|(step, to, known)| {
                joined([json!({ "move": step.to_string(), "to": to.to_string() }), bounds(*known)])
            });
            record["moves"] = moves.collect();
        }
        if let Some(rule) = rule {
            record["start_rule"] = json!(rule);
        }
        record
    }
}

/// One object with the keys of all.
fn joined<const N: usize>(objects: [serde_json::Value; N]) -> serde_json::Value {
    objects
        .iter()
        .filter_map(|object| object.as_object())
        .flatten()
        .map(|(key, value)| (key, value.clone()))
        .collect()
}

pub(super) fn bounds_in_words(bounds: Bounds) -> String {
    bounds.value().map_or_else(
        || format!("from {} to {}", bounds.lower, bounds.upper),
        |value| value.to_string(),
    )
}

fn describe<G: Presented>(
    game: &G,
    position: &G::Position,
    (found, rule): (&Search<G>, Option<&StartRule>),
) -> String {
    let side = game.to_move(position);
    let verdict = match found.bounds.value() {
        Some(value) => {
            format!("with best play {} ({value} for {side})", game.result_in_words(value, side))
        }
        None => format!("not proved; the value for {side} is {}", bounds_in_words(found.bounds)),
    };
    let mut text = format!("{position}: {verdict}.\n\n{}\n", game.board(position));
    text.extend(rule.map(StartRule::to_string));
    text += &match (&found.best, &found.guess) {
        (Some(best), _) => format!("Best move: {best}\n"),
        (None, Some(guess)) => format!("Best move so far, unproved: {guess}\n"),
        (None, None) => "Play is over.\n".into(),
    };
    if !found.moves.is_empty() {
        let rows = found.moves.iter().map(|(step, to, bounds)| {
            vec![step.to_string(), bounds_in_words(*bounds), to.to_string()]
        });
        text += &text::table(&["move", "value", "leads to"], rows);
    }
    text + &format!(
        "Searched {} nodes in {:.2} s.\n\n",
        amount(found.nodes as f64),
        seconds(found.elapsed)
    )
}
