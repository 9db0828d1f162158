//! `play`: a game against the engine in the terminal.

mod commentary;
mod dialogue;
mod keyboard;
mod record;

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValue;
use stonepurse_engine::app::{Level, Opponent, OpponentSettings, Review};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::Side;
use strum::{EnumMessage, VariantArray};

use self::commentary::Commentary;
use self::dialogue::{Dialogue, HELP};
use self::keyboard::Keyboard;
use self::record::RecordFile;
use super::parsers::{duration, one_of};
use super::reading::Reading;
use super::rules::Games;
use super::terminal::Terminal;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sides {
    Red,
    Green,
    Both,
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game, unless a table is given, and then the position to play from [default: the start]
    #[arg(value_name = "GAME|POSITION")]
    words: Vec<String>,
    /// Your side
    #[arg(long, value_enum, default_value_t = Sides::Red)]
    side: Sides,
    /// How well the engine plays
    #[arg(long, value_parser = one_of(Level::VARIANTS, level), default_value = "perfect")]
    level: Level,
    /// Seeds the engine's errors, and its choice among equal moves [default: at random, but with piped input it takes the first of equal moves]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The time for a move, where the variant is too large to solve
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "3")]
    time: Duration,
    /// Read the values from a saved table
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// Keep the moves in a new file, for annotate
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

fn level(level: Level) -> PossibleValue {
    PossibleValue::new(<&str>::from(level)).help(level.get_documentation().unwrap_or_default())
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let (reader, positions) = games.leading(self.table.as_deref(), &self.words)?;
        let Reading { game, position: from } = match positions {
            [] => reader.read(&reader.game().start())?,
            [position] => reader.read(position)?,
            _ => {
                return Err(Error::Request(
                    "give one position, or a list of moves in quotes".into(),
                ));
            }
        };
        let from = from.to_string();
        let record_file = |path| RecordFile::new(path, self.table.as_deref(), &terminal.control);
        let record = self.record.as_deref().map(record_file).transpose()?;
        let player = match self.side {
            Sides::Red => Some(Side::Red),
            Sides::Green => Some(Side::Green),
            Sides::Both => None,
        };
        let mut keyboard = Keyboard::new(terminal)?;
        let mut settings = OpponentSettings::default();
        settings.level = self.level;
        settings.varies = self.seed.is_some() || keyboard.is_attended();
        settings.seed = self.seed;
        settings.time = self.time;
        settings.table = self.table.clone();
        let mut opponent = Opponent::new(game.clone(), &from, &settings, &terminal.control)?;
        let commentary = Commentary { game: &game, terminal, record };
        if opponent.values().is_none() {
            commentary.say(
                "This variant is too large to solve now, so the engine searches, and may err.\n",
            )?;
        }
        let role = player.map_or("play both sides".into(), |side| format!("are {side}"));
        commentary.say(format_args!("You {role}. {HELP}"))?;
        loop {
            let play =
                Dialogue::new(&mut opponent, &from, player, &mut keyboard, &commentary)?.run()?;
            commentary.review(&Review::of(&play, player, &mut opponent)?)?;
            // The file of `--record` holds one game, so no second game is offered.
            let is_last = play.ending().is_none() || terminal.json || self.record.is_some();
            if is_last || !keyboard.agrees("Play again?")? {
                return Ok(());
            }
        }
    }
}
