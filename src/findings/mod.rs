//! The published findings. Each part writes its own files, and the page is made from those.

mod claim;
mod data;
mod page;
mod purse_claims;
mod stone_claims;
mod variant_claims;

use std::path::Path;
use std::time::Instant;

use itertools::Itertools;

use crate::analysis::verify::check_sample;
use crate::app::presented::{Presented, with_game};
use crate::app::sweep::{self, COLUMNS, Row};
use crate::app::{json_line, ranges};
use crate::error::Result;
use crate::games::purses::report::PurseReport;
use crate::games::stones::report::StoneReport;
use crate::runtime::replace::Replacement;
use crate::{Control, Purses, Stones, Variant, solve};

/// Times are left out, so that the files are the same on every machine.
const TIMELESS: usize = COLUMNS.len() - 1;
/// The positions of a large variant that are held against the plain rules.
const SAMPLE: u64 = 200_000;

const LARGE: [(&str, &str); 6] = [
    ("stones", "--piles 4,8,12,16"),
    ("stones", "--piles 10,20,30"),
    ("stones", "--piles 5,10,15,20"),
    ("purses", "--purses 6 --coins 80"),
    ("purses", "--purses 10 --coins 30"),
    ("purses", "--purses 8 --coins 40"),
];

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Part {
    /// Each doubtful reading of the rules (seconds)
    Readings,
    /// P2 to P6 (seconds)
    PurseClaims,
    /// The weaker-first-move rule (seconds)
    PurseRule,
    /// 1 to 8 purses with up to 30 coins (a minute)
    PurseGrid,
    /// Families of piles, and must and extra (a minute)
    Families,
    /// The report on the standard stone game, and S2 to S6 (minutes)
    Standard,
    /// All three-pile games with norms up to 15 (minutes)
    ThreePiles,
    /// Six large variants, with their times (a quarter of an hour, and 6 GB)
    Large,
    /// README.md, from the files of the other parts
    Page,
}

struct Folder<'a> {
    path: &'a Path,
    control: &'a Control,
}

impl Part {
    pub(crate) fn make(self, path: &Path, control: &Control) -> Result<()> {
        let folder = Folder { path, control };
        match self {
            Self::Readings => {
                let stones = ["", "--short-hand spread", "--capture immediate", "--endless draw"];
                let all = "--short-hand free,spread --capture end,immediate --endless score,draw";
                folder.sweep::<Stones>(
                    "stones-readings",
                    &[&stones[..], &[all]].concat(),
                    false,
                )?;
                let purses = [
                    "",
                    "--tie green",
                    "--undo single,allowed",
                    "--passing never",
                    "--starter stronger,red,green",
                ];
                folder.sweep::<Purses>("purses-readings", &purses, false)
            }
            Self::PurseClaims => folder.write(
                "purses-claims.jsonl",
                purse_claims::all(control)?.iter().map(json_line).join(""),
            ),
            Self::PurseRule => {
                let mut lines = String::new();
                for game in
                    variants::<Purses>(&["--purses 3 --coins 8,12", "--purses 2..7 --coins 10,20"])?
                {
                    let report = PurseReport::new(&game, &control.silent())?;
                    lines += &json_line(&report);
                    if (game.rules().purses, game.rules().coins) == (5, 20) {
                        folder.write("purses-rule.svg", report.plot(&game)?)?;
                    }
                }
                folder.write("purses-rule.jsonl", lines)
            }
            Self::PurseGrid => {
                folder.sweep::<Purses>("purses-grid", &["--purses 1..8 --coins 2..30"], true)?;
                folder.sweep::<Purses>(
                    "purses-grid-never",
                    &["--purses 1..8 --coins 2..30 --passing never"],
                    true,
                )?;
                folder.sweep::<Purses>(
                    "purses-grid-red",
                    &["--purses 1..8 --coins 2..30 --starter red"],
                    true,
                )
            }
            Self::Families => {
                let multiples =
                    (2..=8).map(|k| format!("--piles {k},{},{}", 2 * k, 3 * k)).collect_vec();
                let others = [
                    "--piles 2,4 --piles 2,4,6,8",
                    "--piles 3,6 --piles 3,6,9,12",
                    "--piles 4,8",
                    "--piles 5,10",
                ];
                folder.sweep::<Stones>(
                    "stones-families",
                    &multiples.iter().map(String::as_str).chain(others).collect_vec(),
                    true,
                )?;
                folder.sweep::<Stones>("stones-hands", &["--must 2..5 --extra 0..3"], true)
            }
            Self::Standard => {
                let game = Stones::from_flags("")?;
                let report = StoneReport::new(&game, control)?;
                folder.write("stones-standard.svg", report.plot(&game)?)?;
                folder.write("stones-standard.jsonl", json_line(&report))?;
                folder.write(
                    "stones-claims.jsonl",
                    stone_claims::all(&game, control)?.iter().map(json_line).join(""),
                )
            }
            Self::ThreePiles => {
                folder.sweep::<Stones>("stones-three-piles", &["--piles 2..15,2..15,2..15"], false)
            }
            Self::Large => {
                let lines = LARGE
                    .iter()
                    .map(|(name, flags)| with_game!(name, G => large::<G>(flags, control)));
                folder.write("large.jsonl", lines.collect::<Result<String>>()?)?;
                folder.write(
                    "purses-8x40.jsonl",
                    json_line(&PurseReport::new(&Purses::from_flags(LARGE[5].1)?, control)?),
                )
            }
            Self::Page => folder.write("README.md", page::write(&data::Data(path))?),
        }
    }
}

/// The variants of several sweeps, each once.
fn variants<G: Variant>(sweeps: &[&str]) -> Result<Vec<G>> {
    let games = |flags: &&str| {
        let pairs = flags
            .split_whitespace()
            .tuples()
            .map(|(flag, text)| (flag.trim_start_matches('-'), text));
        ranges::variants::<G>(&pairs.collect_vec())
    };
    let games: Vec<G> = sweeps.iter().map(games).flatten_ok().try_collect()?;
    Ok(games.into_iter().unique_by(G::options).collect())
}

fn large<G: Presented>(flags: &str, control: &Control) -> Result<String> {
    let began = Instant::now();
    let solution = solve(&G::from_flags(flags)?, control)?;
    let mut line = serde_json::json!(Row::solved(&solution, began)?);
    line["threads"] = rayon::current_num_threads().into();
    line["checked"] = check_sample(&solution, SAMPLE, control)?.into();
    line["command"] = format!("stonepurse solve {} {flags} --check {SAMPLE}", G::NAME).into();
    Ok(json_line(&line))
}

impl Folder<'_> {
    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        Replacement::new(&self.path.join(name))?.fill(contents)
    }

    fn sweep<G: Presented>(&self, name: &str, sweeps: &[&str], plot: bool) -> Result<()> {
        let games = variants::<G>(sweeps)?;
        let rows = sweep::sweep(&games, vec![None; games.len()], |_| Ok(()), self.control)?;
        if let Some((game, _)) = games.iter().zip(&rows).find(|(_, row)| row.value.is_none()) {
            return Err(crate::Error::Request(format!(
                "{} {} is too large here; allow more --memory",
                G::NAME,
                game.flags()
            )));
        }
        if plot {
            self.write(&format!("{name}.svg"), sweep::plot(&games, &rows)?)?;
        }
        self.write(&format!("{name}.csv"), sweep::csv(&games, &rows, TIMELESS)?)
    }
}
