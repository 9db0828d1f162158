//! The largest variants that are published.

use std::path::Path;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use stonepurse_engine::app::Row;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::options::split_flags;
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::SolveSettings;

/// How many positions of each variant are checked against the plain rules.
const SAMPLE: u64 = 200_000;

/// The large purse variant for which the weaker-first-move rule is measured too.
pub(super) const REPORTED_PURSES: &str = "--purses 8 --coins 40";

const VARIANTS: [(&str, &str); 6] = [
    ("stones", "--piles 4,8,12,16"),
    ("stones", "--piles 10,20,30"),
    ("stones", "--piles 5,10,15,20"),
    ("purses", "--purses 6 --coins 80"),
    ("purses", "--purses 10 --coins 30"),
    ("purses", REPORTED_PURSES),
];

#[derive(Serialize, Deserialize)]
pub(super) struct LargeRow {
    #[serde(flatten)]
    pub row: Row,
    threads: usize,
    pub checked: u64,
    pub command: String,
}

pub(super) fn all(control: &Control) -> Result<Vec<LargeRow>> {
    VARIANTS
        .into_iter()
        .map(|variant| LargeRow::of(variant, "", &SolveSettings::default(), control))
        .collect()
}

/// Solves a variant of the stone game that needs the disk, in at most so many `gibibytes`. Its tiers
/// are spilled into `folder`, where a later run finds them after a stop.
pub(super) fn spilled(
    flags: &str,
    gibibytes: u64,
    folder: &Path,
    control: &Control,
) -> Result<LargeRow> {
    let mut settings = SolveSettings::default();
    settings.spill = Some(folder.into());
    let control = &control.share(control.budget().min(gibibytes << 30));
    let how = format!(" --memory {gibibytes}G --spill tiers");
    LargeRow::of(("stones", flags), &how, &settings, control)
}

impl LargeRow {
    /// Solves and checks one variant. `how` spells `settings` as flags, for the published command.
    fn of(
        (name, flags): (&str, &str),
        how: &str,
        settings: &SolveSettings,
        control: &Control,
    ) -> Result<Self> {
        let game = stonepurse_games::kind(name).game(&split_flags(flags))?;
        let began = Instant::now();
        let solution = game.solve_with(settings, control)?;
        Ok(Self {
            row: Row::solved(&*game, &*solution, began, None, control)?,
            threads: rayon::current_num_threads(),
            checked: solution.check_sample(SAMPLE, control)?,
            command: format!("stonepurse solve {name} {flags}{how} --check {SAMPLE}"),
        })
    }
}
