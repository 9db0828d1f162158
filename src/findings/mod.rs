//! The published findings. Each part writes its own files, and the page is made from those.

mod claim;
mod data;
mod large;
mod page;
mod purse_claims;
mod stone_claims;
mod variant_claims;
mod variants;

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use self::variants::{sweep, variants};
use crate::analysis::record::json_line;
use crate::app::{Chart, Report, Status, Timing};
use crate::error::{Error, Result};
use crate::games::purses::{PurseReport, Purses};
use crate::games::stones::{StoneReport, Stones};
use crate::model::Variant;
use crate::runtime::Control;
use crate::runtime::replace::Replacement;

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

impl Part {
    pub(crate) fn make(self, path: &Path, control: &Control) -> Result<()> {
        let folder = Folder { path, control };
        match self {
            Self::Readings => folder.readings(),
            Self::PurseClaims => folder.write_lines("purses-claims", &purse_claims::all(control)?),
            Self::PurseRule => folder.purse_rule(),
            Self::PurseGrid => folder.purse_grids(),
            Self::Families => folder.families(),
            Self::Standard => folder.standard(),
            Self::ThreePiles => folder
                .sweep::<Stones>("stones-three-piles", &["--piles 2..15,2..15,2..15"])
                .map(drop),
            Self::Large => folder.large(),
            Self::Page => folder.write("README.md", page::write(&data::Data(path))?),
        }
    }
}

struct Folder<'a> {
    path: &'a Path,
    control: &'a Control,
}

impl Folder<'_> {
    fn readings(&self) -> Result<()> {
        let stones = [
            "",
            "--short-hand spread",
            "--capture immediate",
            "--endless draw",
            "--short-hand free,spread --capture end,immediate --endless score,draw",
        ];
        let purses = [
            "",
            "--tie green",
            "--undo single,allowed",
            "--passing never",
            "--starter stronger,red,green",
        ];
        self.sweep::<Stones>("stones-readings", &stones)?;
        self.sweep::<Purses>("purses-readings", &purses)?;
        Ok(())
    }

    fn purse_rule(&self) -> Result<()> {
        let mut reports = Vec::new();
        for game in variants::<Purses>(&["--purses 3 --coins 8,12", "--purses 2..7 --coins 10,20"])?
        {
            let report = PurseReport::new(&game, &self.control.silent())?;
            if game.flags() == "--purses 5 --coins 20" {
                self.draw("purses-rule", &report.chart(&game))?;
            }
            reports.push(report);
        }
        self.write_lines("purses-rule", &reports)
    }

    fn purse_grids(&self) -> Result<()> {
        for (name, flags) in [
            ("purses-grid", ""),
            ("purses-grid-never", "--passing never"),
            ("purses-grid-red", "--starter red"),
        ] {
            self.draw(
                name,
                &self.sweep::<Purses>(name, &[&format!("--purses 1..8 --coins 2..30 {flags}")])?,
            )?;
        }
        Ok(())
    }

    fn families(&self) -> Result<()> {
        let multiples = (2..=8).map(|k| format!("--piles {k},{},{}", 2 * k, 3 * k)).join(" ");
        let others =
            "--piles 2,4 --piles 2,4,6,8 --piles 3,6 --piles 3,6,9,12 --piles 4,8 --piles 5,10";
        let families = self.sweep::<Stones>("stones-families", &[&multiples, others])?;
        self.draw("stones-families", &families)?;
        let hands = self.sweep::<Stones>("stones-hands", &["--must 2..5 --extra 0..3"])?;
        self.draw("stones-hands", &hands)
    }

    fn standard(&self) -> Result<()> {
        let game = Stones::from_flags("")?;
        let report = StoneReport::new(&game, self.control)?;
        self.draw("stones-standard", &report.chart(&game))?;
        self.write_lines("stones-standard", &[report])?;
        self.write_lines("stones-claims", &stone_claims::all(&game, self.control)?)
    }

    fn large(&self) -> Result<()> {
        self.write_lines("large", &large::all(self.control)?)?;
        let report = PurseReport::new(&Purses::from_flags(large::REPORTED_PURSES)?, self.control)?;
        self.write_lines("purses-8x40", &[report])
    }

    /// Writes the rows of some sweeps, and returns their chart.
    fn sweep<G: Variant>(&self, name: &str, sweeps: &[&str]) -> Result<Chart> {
        let sweep = sweep::<G>(sweeps)?;
        let rows = sweep.run(self.control)?;
        if let Some(row) = rows.iter().find(|row| row.status != Status::Solved) {
            let flags = G::new(row.heading.rules.typed()?)?.flags();
            return Err(Error::Request(format!(
                "{} {flags} is too large here; allow more --memory",
                G::NAME
            )));
        }
        self.write(&format!("{name}.csv"), sweep.csv(&rows, Timing::Timeless)?)?;
        Ok(sweep.chart(&rows))
    }

    fn draw(&self, name: &str, chart: &Chart) -> Result<()> {
        self.write(&format!("{name}.svg"), chart.svg()?)
    }

    fn write_lines(&self, name: &str, records: &[impl Serialize]) -> Result<()> {
        self.write(&format!("{name}.jsonl"), records.iter().map(json_line).join(""))
    }

    fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        Replacement::new(&self.path.join(file), self.control)?.fill(contents)
    }
}
