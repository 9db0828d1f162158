//! `search`: proves the values of positions by alpha-beta.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use stonepurse_engine::app::{
    AnyGame, AnySearcher, EndgameTable, Ending, SearchRecord, SearchSettings, SearchedMove,
};
use stonepurse_engine::error::{Error, Flags, Result, Wording};
use stonepurse_engine::search::Stop;
use stonepurse_engine::text::{count, parse_size, table};

use super::parsers::duration;
use super::positions::{ListFlags, Questions};
use super::reading::Reading;
use super::rules::Games;
use super::terminal::Terminal;
use super::{signals, text};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game
    game: String,
    /// Positions, or moves from the start in quotes [default: the start]
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// Stop after this long on each position (in seconds, or like 5m), with the bounds proved so far
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,
    /// The size to which the transposition table may grow [default: a quarter of the memory]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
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
    /// Keep what is proved in this file, and go on from what it has
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    list: ListFlags,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let reader = games.reader(&*games.named(&self.game)?, None);
        let mut questions = Questions::new(&self.list, &self.words, &reader, terminal)?;
        let endgames = match &self.table {
            Some(path) => EndgameTable::File(path.clone()),
            None if self.no_table => EndgameTable::None,
            None => EndgameTable::Own,
        };
        let mut settings = SearchSettings::default();
        settings.hash = self.hash;
        settings.time = self.time;
        settings.all_moves = self.moves;
        settings.endgames = endgames;
        settings.checkpoint = self.checkpoint.clone();
        if self.checkpoint.is_some() {
            // Saving goes through the whole transposition table, which can take a minute.
            signals::be_patient();
        }
        let mut last = None;
        let answered = answer(&mut questions, &settings, &mut last, terminal);
        let saved = last.map_or(Ok(()), |(_, searcher)| searcher.save(&questions.control));
        saved.and(answered)
    }
}

/// A searcher, and the variant that it is for.
type Kept = (Arc<dyn AnyGame>, Box<dyn AnySearcher>);

fn answer(
    questions: &mut Questions,
    settings: &SearchSettings,
    last: &mut Option<Kept>,
    terminal: &Terminal,
) -> Result<()> {
    let control = &questions.control.clone();
    questions.allow(control.budget() / 16);
    let mut has_begun = false;
    while let Some(question) = questions.batch(0)?.pop() {
        let Reading { game, position } = match &question.reading {
            Ok(reading) => reading,
            Err(error) => {
                questions.answer_with_error(&question, error)?;
                continue;
            }
        };
        if let Some((_, searcher)) = last.take_if(|(variant, _)| !Arc::ptr_eq(variant, game)) {
            searcher.save(control)?;
        }
        let (_, searcher) = match last {
            Some(kept) => kept,
            None => match game.searcher(settings, control) {
                Ok(searcher) => last.insert((game.clone(), searcher)),
                // The checkpoint or the table suited an earlier position, so the fault lies with
                // this position, and the rest of the list can go on.
                Err(error @ Error::Request(_)) if has_begun => {
                    questions.refuse(&question, &error)?;
                    continue;
                }
                Err(error) => return Err(error),
            },
        };
        has_begun = true;
        let record = searcher.search(&position.to_string(), control)?;
        terminal.show(&record, || describe(&**game, &record))?;
        control.check()?;
        if record.stopped == Some(Stop::Memory) {
            let limit = Flags.sentence(&control.limit().to_string());
            terminal.note(format_args!(
                "The search stopped, since it outgrew the memory that is {limit}."
            ));
        }
    }
    Ok(())
}

pub(super) fn describe(game: &dyn AnyGame, record: &SearchRecord) -> Result<String> {
    let SearchRecord { position, to_move, proved, nodes, seconds, .. } = record;
    let verdict = match (Ending::at(game, position)?, proved.value) {
        (Some(ending), _) => text::over(&ending),
        (None, Some(value)) => text::prospect(game, value, *to_move) + ".",
        (None, None) => format!("not proved; the value for {to_move} is {}.", proved.bounds),
    };
    let mut text = format!("{position}: {verdict}\n\n{}", super::text::board(game, position)?);
    text.extend(record.start_rule.as_ref().map(|rule| rule.to_string()));
    text += &match (record.best.first(), &record.guess) {
        (Some(best), _) => format!("Best move: {best}\n"),
        (None, Some(guess)) => format!("Best move so far, unproved: {guess}\n"),
        (None, None) => String::new(),
    };
    if let Some(moves @ [_, ..]) = record.moves.as_deref() {
        let row = |SearchedMove { step, to, proved, .. }: &SearchedMove| {
            vec![step.clone(), proved.bounds.to_string(), to.clone()]
        };
        text += &table(&["move", "value", "leads to"], moves.iter().map(row).collect());
    }
    let end = match record.stopped {
        None => "",
        Some(Stop::Time) => ", until the time was up",
        Some(Stop::Memory) => ", until the memory ran out",
        Some(_) => ", until it was interrupted",
    };
    Ok(text + &format!("Searched {} nodes in {seconds:.2} s{end}.\n\n", count(*nodes)))
}
