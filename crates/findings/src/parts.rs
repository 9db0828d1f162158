//! What each part computes, and the files that it writes.

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;
use stonepurse_engine::analysis::record::json_line;
use stonepurse_engine::app::{Report, SimulationSettings, Status, Sweep, Timing};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::{BySide, Variant};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::replace::Replacement;
use stonepurse_engine::solve::{Indexed, Solvable, solve};
use stonepurse_games::purses::Purses;
use stonepurse_games::stones::{StoneReport, Stones};

use super::data::Data;
use super::erring::{SWEPT_GAMES, Series, USUAL_ERRS};
use super::purses::rule::RuleRow;
use super::purses::toss::Tossed;
use super::purses::weaker::Weaker;
use super::stones::last_lay::Line;
use super::stones::opening::{self, Ban};
use super::stones::{Survey, wave};
use super::strength::{Rule, strengths};
use super::variants::{
    NO_LAST_LAY, PURSE_READINGS, RED_BEGINS, Reading, STONE_READINGS, TIE_GREEN, sweep, under,
    variants,
};
use super::{charts, designs, large, page, purses, stones};

pub(super) const PURSE_GRID: &str = "--purses 1..8 --coins 2..30";
/// The most coins that are solved for each number of purses, beyond the grid.
const PURSE_RANGE: [(u32, u32); 11] = [
    (2, 300),
    (3, 300),
    (4, 140),
    (5, 80),
    (6, 60),
    (7, 40),
    (8, 36),
    (9, 26),
    (10, 24),
    (11, 20),
    (12, 20),
];
const THREE_PILES: &str = "--piles 2..12,2..12,2..12";

pub(super) struct Folder<'a> {
    pub path: &'a Path,
    pub control: &'a Control,
}

impl Folder<'_> {
    pub(super) fn readings(&self) -> Result<()> {
        let all = "--short-hand free,spread --capture end,immediate --endless score,draw --last-lay wins,nothing";
        self.sweep::<Stones>("stones-readings", &[all])?;
        let control = &self.control.silent();
        let ours = &solve(&Stones::from_flags("")?, control)?;
        let without = &solve(&Stones::from_flags(NO_LAST_LAY.flags)?, control)?;
        let line = |green| Line::between(BySide { red: ours, green }, control);
        self.write_lines("stones-last-lay", &[line(ours)?, line(without)?])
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
        let weaker = Weaker::of(&Purses::from_flags("--purses 5 --coins 20")?, control)?;
        self.write_lines("purses-weaker", &[weaker])
    }

    pub(super) fn purse_grid(&self) -> Result<()> {
        self.simulate::<Purses>("purses-grid", &[PURSE_GRID])?;
        let others = [&PURSE_READINGS[1..], &[RED_BEGINS]].concat();
        self.sweep::<Purses>("purses-grid-readings", &under(PURSE_GRID, &others))?;

        let readings = PURSE_READINGS.iter().filter(|&&reading| reading != TIE_GREEN);
        let tossed = readings.map(|reading| Tossed::over(PURSE_GRID, reading.flags, self.control));
        self.write_lines("purses-tossed", &tossed.collect::<Result<Vec<_>>>()?)
    }

    pub(super) fn purse_range(&self) -> Result<()> {
        let flags =
            |(purses, coins)| format!("--purses {purses} --coins 2..{coins} --tie red,green");
        self.sweep::<Purses>("purses-range", &PURSE_RANGE.map(flags))
    }

    pub(super) fn thumb(&self) -> Result<()> {
        self.thumb_in(&stones::thumb::VARIANTS, &stones::thumb::RULES)?;
        self.thumb_in(&purses::thumb::VARIANTS, &purses::thumb::RULES)
    }

    fn thumb_in<G: Solvable>(&self, flags: &[&str], rules: &[Rule<G>]) -> Result<()> {
        let games = variants::<G>(flags)?;
        let all = games.iter().map(|game| strengths(game, rules, &self.control.silent()));
        self.write_lines(
            &format!("{}-thumb", G::NAME),
            &all.flatten_ok().collect::<Result<Vec<_>>>()?,
        )
    }

    pub(super) fn opening(&self) -> Result<()> {
        let control = &self.control.silent();
        let games = variants::<Stones>(&under("", &STONE_READINGS))?;
        self.write_lines(
            "stones-replies",
            &opening::replies(&solve(&games[0], control)?, control)?,
        )?;
        let bans: Vec<_> =
            games.iter().map(|game| Ban::of(&solve(game, control)?)).try_collect()?;
        self.write_lines("stones-ban", &bans)
    }

    pub(super) fn errors(&self) -> Result<()> {
        self.curves::<Stones>(&STONE_READINGS)?;
        self.curves::<Purses>(&PURSE_READINGS)
    }

    fn curves<G: Solvable>(&self, readings: &[Reading]) -> Result<()> {
        let games = variants::<G>(&under("", readings))?;
        let series: Vec<_> =
            games.iter().map(|game| Series::curve(game, self.control)).try_collect()?;
        self.write_lines(&format!("{}-errors", G::NAME), &series)
    }

    pub(super) fn standard(&self) -> Result<()> {
        let solution = solve(&Stones::from_flags("")?, self.control)?;
        let report = StoneReport::of(&solution, &self.control.beside(solution.bytes()))?;
        self.write_lines("stones-standard", &[report])?;
        let survey = Survey::of(&solution, self.control)?;
        let small = variants(&[stones::claims::S2_PILES])?;
        let mut claims =
            vec![stones::claims::s2(&small, &self.control.beside(solution.bytes()).silent())?];
        claims.extend(stones::claims::all(&solution, &survey, self.control)?);
        self.write_lines("stones-claims", &claims)
    }

    pub(super) fn three_piles(&self) -> Result<()> {
        self.simulate::<Stones>("stones-erring", &["--piles 2..12,2..12", THREE_PILES])?;
        let others = under(THREE_PILES, &STONE_READINGS[1..]);
        self.sweep::<Stones>("stones-three-piles-readings", &others)?;
        self.sweep::<Stones>("stones-three-piles", &[wave::SEEN])
    }

    pub(super) fn wave(&self) -> Result<()> {
        self.sweep::<Stones>("stones-wave-piles", &[wave::LARGER, wave::FOUR, wave::TWO])?;
        self.sweep::<Stones>("stones-wave-hands", &[wave::HANDS])
    }

    pub(super) fn designs(&self) -> Result<()> {
        self.simulate::<Stones>("stones-pool", &[designs::STONE_POOL])?;
        let pool = Data(self.path).sweep::<Stones>("stones-pool")?;
        self.write_lines("stones-designs", &designs::shortlist(&pool, self.control)?)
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
        let data = &Data(self.path);
        for (name, svg) in charts::all(data)? {
            self.write(&format!("{name}.svg"), svg)?;
        }
        self.write("README.md", page::write(data)?)
    }

    /// Writes the rows of some sweeps.
    fn sweep<G: Variant>(&self, name: &str, sweeps: &[impl AsRef<str>]) -> Result<()> {
        self.run::<G>(name, &sweep::<G>(sweeps)?)
    }

    /// As [`Self::sweep`], but each row also has a simulation between erring players.
    fn simulate<G: Variant>(&self, name: &str, sweeps: &[&str]) -> Result<()> {
        let settings = SimulationSettings::new(SWEPT_GAMES, USUAL_ERRS);
        self.run::<G>(name, &sweep::<G>(sweeps)?.simulating(settings)?)
    }

    fn run<G: Variant>(&self, name: &str, sweep: &Sweep) -> Result<()> {
        let rows = sweep.run(self.control)?;
        if let Some(row) = rows.iter().find(|row| row.status != Status::Solved) {
            let flags = G::new(row.heading.rules.typed()?)?.flags();
            return Err(Error::Request(format!(
                "{} {flags} is too large here; allow more --memory",
                G::NAME
            )));
        }
        self.write(&format!("{name}.csv"), sweep.csv(&rows, Timing::Timeless)?)
    }

    fn write_lines(&self, name: &str, records: &[impl Serialize]) -> Result<()> {
        self.write(&format!("{name}.jsonl"), records.iter().map(json_line).join(""))
    }

    fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        Replacement::new(&self.path.join(file), self.control)?.fill(contents)
    }
}
