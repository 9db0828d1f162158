//! Makes the published findings again. Each part writes its own files, and the page is made from
//! those files.

mod charts;
mod data;
mod designs;
mod erring;
mod evidence;
mod large;
mod page;
mod parts;
#[cfg(test)]
mod published;
mod purses;
mod stones;
mod strength;
mod trends;
mod variants;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use stonepurse_engine::error::{Error, Flags, Result, Wording};
use stonepurse_engine::runtime::replace::check_output;
use stonepurse_engine::runtime::{Control, Event, allocator};
use stonepurse_engine::text::parse_size;

use self::parts::Folder;

/// Makes the published findings again: data, plots and page.
#[derive(Parser)]
struct Arguments {
    /// The folder to write to
    folder: PathBuf,
    /// Make only this part; can be repeated [default: all]
    #[arg(long, value_enum, value_name = "PART")]
    only: Vec<Part>,
    /// Refuse work that needs more memory, such as 512M or 8G [default: what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

fn main() -> ExitCode {
    match Arguments::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", error.worded(&Flags));
            ExitCode::FAILURE
        }
    }
}

impl Arguments {
    fn run(&self) -> Result<()> {
        let mut control = Control::new().on_event(|event| {
            if let Event::Warning { text, .. } = event {
                eprintln!("warning: {}", Flags.sentence(text));
            }
        });
        if let Some(bytes) = self.memory {
            allocator::keep_little();
            control = control.memory(bytes);
        }
        std::fs::create_dir_all(&self.folder).map_err(Error::at(&self.folder))?;
        check_output(&self.folder.join("README.md"), &control)?;
        let is_wanted = |part: &&Part| self.only.is_empty() || self.only.contains(part);
        for part in Part::value_variants().iter().filter(is_wanted) {
            if let Some(name) = part.to_possible_value() {
                eprintln!("Making {}.", name.get_name());
            }
            part.make(&self.folder, &control)?;
        }
        Ok(())
    }
}

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Part {
    /// Each doubtful reading of the rules (seconds)
    Readings,
    /// P2 to P6 (seconds)
    PurseClaims,
    /// The weaker-first-move rule (seconds)
    PurseRule,
    /// The replies to the best opening, and an early ban on captures (seconds)
    Opening,
    /// 1 to 8 purses with up to 30 coins, also with a tossed tie (minutes)
    PurseGrid,
    /// The purse game at larger sizes (a minute)
    PurseRange,
    /// Matches between rules of thumb and the solution (minutes)
    Thumb,
    /// Red's edge against the rate of errors (minutes)
    Errors,
    /// The report on the standard stone game, and S2 to S6 (minutes)
    Standard,
    /// All three-pile games with norms up to 15 (minutes)
    ThreePiles,
    /// Other piles and hands, which test the wave in three-piles (minutes)
    Wave,
    /// The variants that a designer would choose (minutes)
    Designs,
    /// Six large variants, with their times (three minutes, and 6 GB)
    Large,
    /// Piles 6,12,18,24 (ten minutes, 4 GB, and as much of disk)
    Largest,
    /// Who wins with piles 4,8,12,16,20 (80 minutes, 15 GB, and 9 GB of disk, with 37 GB free)
    FivePiles,
    /// README.md and its pictures, from the files of the other parts
    Page,
}

impl Part {
    fn make(self, path: &Path, control: &Control) -> Result<()> {
        let folder = Folder { path, control };
        match self {
            Self::Readings => folder.readings(),
            Self::PurseClaims => folder.purse_claims(),
            Self::PurseRule => folder.purse_rule(),
            Self::Opening => folder.opening(),
            Self::PurseGrid => folder.purse_grid(),
            Self::PurseRange => folder.purse_range(),
            Self::Thumb => folder.thumb(),
            Self::Errors => folder.errors(),
            Self::Standard => folder.standard(),
            Self::ThreePiles => folder.three_piles(),
            Self::Wave => folder.wave(),
            Self::Designs => folder.designs(),
            Self::Large => folder.large(),
            Self::Largest => folder.largest(),
            Self::FivePiles => folder.five_piles(),
            Self::Page => folder.page(),
        }
    }
}
