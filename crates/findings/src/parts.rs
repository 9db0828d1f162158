//! What each part computes, and the files that it writes.

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;
use stonepurse_engine::analysis::chart::{Grid, GridCell};
use stonepurse_engine::analysis::record::json_line;
use stonepurse_engine::app::{Chart, Report, SimulationSettings, Status, Sweep, Timing};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::Variant;
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::replace::Replacement;
use stonepurse_engine::solve::{Indexed, Solvable, solve};
use stonepurse_games::purses::{PurseReport, Purses};
use stonepurse_games::stones::{Handicap, StoneReport, Stones};

use super::data::Data;
use super::erring::{self, SWEPT_GAMES, Series, USUAL_ERRS};
use super::purses::rule::RuleRow;
use super::purses::toss::Tossed;
use super::stones::Survey;
use super::stones::opening::{self, Ban};
use super::variants::{PURSE_READINGS, STONE_READINGS, sweep, under, variants};
use super::{large, page, purses, stones};

const PURSE_GRID: &str = "--purses 1..8 --coins 2..30";
const THREE_PILES: &str = "--piles 2..12,2..12,2..12";
/// The chart of handicaps shows only reserves of at least this many stones.
const LEAST_DRAWN: u16 = 16;

pub(super) struct Folder<'a> {
    pub path: &'a Path,
    pub control: &'a Control,
}

impl Folder<'_> {
    pub(super) fn readings(&self) -> Result<()> {
        let all = "--short-hand free,spread --capture end,immediate --endless score,draw --last-lay wins,nothing";
        self.sweep::<Stones>(
            "stones-readings",
            &[under("", &STONE_READINGS), vec![all.into()]].concat(),
        )?;
        let starters = vec!["--starter stronger,red,green".into()];
        self.sweep::<Purses>("purses-readings", &[under("", &PURSE_READINGS), starters].concat())?;
        Ok(())
    }

    pub(super) fn purse_claims(&self) -> Result<()> {
        self.write_lines("purses-claims", &purses::claims::all(self.control)?)
    }

    pub(super) fn purse_rule(&self) -> Result<()> {
        let control = &self.control.silent();
        let sizes = ["--purses 3 --coins 8,12", "--purses 2..7 --coins 10,20"];
        let games = variants::<Purses>(&sizes.map(|sizes| under(sizes, &PURSE_READINGS)).concat())?;
        let rows: Vec<_> = games.iter().map(|game| RuleRow::of(game, control)).try_collect()?;
        self.write_lines("purses-rule", &rows)?;
        let drawn = Purses::from_flags("--purses 5 --coins 20")?;
        self.draw("purses-rule", &PurseReport::new(&drawn, control)?.chart(&drawn))
    }

    pub(super) fn purse_grid(&self) -> Result<()> {
        self.draw("purses-grid", &self.simulate::<Purses>("purses-grid", &[PURSE_GRID])?)?;
        let others = [&PURSE_READINGS[1..], &["--starter red"]].concat();
        self.sweep::<Purses>("purses-grid-readings", &under(PURSE_GRID, &others))?;
        let green = sweep::<Purses>(&under(PURSE_GRID, &["--tie green"]))?;
        self.draw("purses-grid-green", &green.chart(&green.run(self.control)?))?;

        let readings = PURSE_READINGS.iter().filter(|reading| !reading.starts_with("--tie"));
        let tossed = readings.map(|reading| Tossed::over(PURSE_GRID, reading, self.control));
        self.write_lines("purses-tossed", &tossed.collect::<Result<Vec<_>>>()?)
    }

    pub(super) fn families(&self) -> Result<()> {
        let multiples = (2..=8).map(|k| format!("--piles {k},{},{}", 2 * k, 3 * k)).join(" ");
        let others =
            "--piles 2,4 --piles 2,4,6,8 --piles 3,6 --piles 3,6,9,12 --piles 4,8 --piles 5,10";
        self.draw(
            "stones-families",
            &self.sweep::<Stones>("stones-families", &[multiples.as_str(), others])?,
        )?;
        self.draw(
            "stones-hands",
            &self.sweep::<Stones>("stones-hands", &["--must 2..5 --extra 0..3"])?,
        )
    }

    pub(super) fn opening(&self) -> Result<()> {
        let control = &self.control.silent();
        let games = variants::<Stones>(
            &[under("", &STONE_READINGS), vec!["--extra 0..3".into()]].concat(),
        )?;
        self.write_lines(
            "stones-replies",
            &opening::replies(&solve(&games[0], control)?, control)?,
        )?;
        let bans: Vec<_> =
            games.iter().map(|game| Ban::of(&solve(game, control)?)).try_collect()?;
        self.write_lines("stones-ban", &bans)
    }

    pub(super) fn errors(&self) -> Result<()> {
        let stones = self.curves::<Stones>(&STONE_READINGS)?;
        let purses = self.curves::<Purses>(&PURSE_READINGS)?;
        let panels = vec![erring::curves::<Stones>(&stones), erring::curves::<Purses>(&purses)];
        self.draw("errors", &Chart::curves(panels))
    }

    fn curves<G: Solvable>(&self, readings: &[&str]) -> Result<Vec<Series>> {
        let games = variants::<G>(readings)?;
        let series: Vec<_> =
            games.iter().map(|game| Series::curve(game, self.control)).try_collect()?;
        self.write_lines(&format!("{}-errors", G::NAME), &series)?;
        Ok(series)
    }

    pub(super) fn standard(&self) -> Result<()> {
        let game = Stones::from_flags("")?;
        let solution = solve(&game, self.control)?;
        let report = StoneReport::of(&solution, &self.control.beside(solution.bytes()))?;
        self.draw("stones-standard", &report.chart(&game))?;
        self.draw(
            "stones-handicaps",
            &handicap_grid(report.handicaps.as_deref().unwrap_or_default()),
        )?;
        self.write_lines("stones-standard", &[report])?;

        let survey = Survey::of(&solution, self.control)?;
        self.write_lines("stones-advice", &survey.advice())?;
        self.write_lines("stones-claims", &stones::claims::all(&solution, &survey, self.control)?)
    }

    pub(super) fn three_piles(&self) -> Result<()> {
        self.simulate::<Stones>("stones-erring", &["--piles 2..12,2..12", THREE_PILES])?;
        self.sweep::<Stones>(
            "stones-three-piles-readings",
            &under(THREE_PILES, &STONE_READINGS[1..]),
        )?;
        self.sweep::<Stones>("stones-three-piles", &["--piles 2..15,2..15,2..15"])?;
        Ok(())
    }

    pub(super) fn fair(&self) -> Result<()> {
        self.fair_among::<Stones>("stones-erring", &STONE_READINGS)?;
        self.fair_among::<Purses>("purses-grid", &PURSE_READINGS)
    }

    fn fair_among<G: Solvable>(&self, name: &str, readings: &[&str]) -> Result<()> {
        let fair =
            erring::fair_and_sharp(&Data(self.path).sweep::<G>(name)?, readings, self.control)?;
        self.write_lines(&format!("{}-fair", G::NAME), &fair)
    }

    pub(super) fn large(&self) -> Result<()> {
        self.write_lines("large", &large::all(self.control)?)?;
        let row = RuleRow::of(&Purses::from_flags(large::REPORTED_PURSES)?, self.control)?;
        self.write_lines("purses-8x40", &[row])
    }

    pub(super) fn largest(&self) -> Result<()> {
        let row = large::spilled("--piles 6,12,18,24", 8, self.path, self.control)?;
        self.write_lines("largest", &[row])
    }

    pub(super) fn five_piles(&self) -> Result<()> {
        let flags = "--piles 4,8,12,16,20 --margin outcome";
        self.write_lines("five-piles", &[large::spilled(flags, 18, self.path, self.control)?])
    }

    pub(super) fn page(&self) -> Result<()> {
        self.write("README.md", page::write(&Data(self.path))?)
    }

    /// Writes the rows of some sweeps, and returns their chart.
    fn sweep<G: Variant>(&self, name: &str, sweeps: &[impl AsRef<str>]) -> Result<Chart> {
        self.run::<G>(name, &sweep::<G>(sweeps)?)
    }

    /// As [`Self::sweep`], but each row also has a simulation between erring players.
    fn simulate<G: Variant>(&self, name: &str, sweeps: &[&str]) -> Result<Chart> {
        let settings = SimulationSettings::new(SWEPT_GAMES, USUAL_ERRS);
        self.run::<G>(name, &sweep::<G>(sweeps)?.simulating(settings)?)
    }

    fn run<G: Variant>(&self, name: &str, sweep: &Sweep) -> Result<Chart> {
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

fn handicap_grid(handicaps: &[Handicap]) -> Chart {
    let cell = |handicap: &Handicap| GridCell {
        column: handicap.green.to_string(),
        row: handicap.red.to_string(),
        value: Some(handicap.value.to_f64()),
    };
    let drawn = handicaps.iter().filter(|handicap| handicap.red.min(handicap.green) >= LEAST_DRAWN);
    Chart::grid(Grid {
        title: "The standard piles with other reserves: the value for Red".into(),
        x: "Green's reserve",
        y: "Red's reserve".into(),
        cells: drawn.map(cell).collect(),
    })
}
