//! Solves many variants, a row for each.

mod checkpoint;
mod family;
mod file;
mod handout;
mod ranges;
mod row;
mod run;

pub use file::SweepFile;
use itertools::Itertools;
pub use row::{Row, Status};

use self::ranges::Entry;
use super::any_game::GameKind;
use crate::analysis::chart::{Bars, Chart, Grid, GridCell};
use crate::analysis::record::{Heading, json_line};
use crate::analysis::simulation::SimulationSettings;
use crate::error::{Error, Result};
use crate::model::RuleOption;
use crate::runtime::Control;
use crate::runtime::cluster::Cluster;

/// Some variants of one game.
pub struct Sweep {
    name: &'static str,
    options: &'static [RuleOption],
    entries: Vec<Entry>,
    simulation: Option<SimulationSettings>,
    /// The job that it leads.
    cluster: Option<Cluster>,
}

/// Whether a CSV has the column `seconds`, without which it is the same on every machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    Timed,
    Timeless,
}

impl Sweep {
    /// Every combination of the options. Each takes a range like `2..6` or a list like `2,4`, and
    /// can be repeated. In an option that is a list itself, each item can be a range.
    ///
    /// # Errors
    /// [`Error::Rules`] if any variant is impossible, and [`Error::Request`] if there are too many.
    pub fn new(kind: &dyn GameKind, options: &[(&str, &str)]) -> Result<Self> {
        Self::within(kind, options, &Control::new())
    }

    /// [`new`](Self::new), for variants whose rows must fit in the memory of `control`.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn within(
        kind: &dyn GameKind,
        options: &[(&str, &str)],
        control: &Control,
    ) -> Result<Self> {
        Self::joining(kind, &[options], control)
    }

    /// The variants of several sweeps, each once.
    pub fn joining(
        kind: &dyn GameKind,
        sweeps: &[&[(&str, &str)]],
        control: &Control,
    ) -> Result<Self> {
        let mut entries = Vec::new();
        for options in sweeps {
            entries.extend(ranges::variants(kind, options, control)?);
        }
        let options = kind.options();
        let entries =
            entries.into_iter().unique_by(|entry| json_line(&entry.heading.rules)).collect();
        Ok(Self { name: kind.name(), options, entries, simulation: None, cluster: None })
    }

    /// Adds a [`simulation`](Row::simulation) to each row.
    ///
    /// # Errors
    /// [`Error::Request`] if there is no game to play, or a chance is none.
    pub fn simulating(self, settings: SimulationSettings) -> Result<Self> {
        settings.check()?;
        Ok(Self { simulation: Some(settings), ..self })
    }

    /// Shares the work with the other ranks, which must [`assist`](Self::assist).
    pub fn leading(self, cluster: Option<Cluster>) -> Self {
        Self { cluster, ..self }
    }

    /// Solves the variants that the leader hands to this rank.
    pub fn assist(&self, cluster: &Cluster, control: &Control) -> Result<()> {
        let control = &self.spare(control);
        handout::agree(self, cluster, control)?;
        handout::assist(self, cluster, control)
    }

    /// The memory that its variants and their rows leave for solving.
    fn spare(&self, control: &Control) -> Control {
        control.beside(ranges::bytes_of(self.entries.len()))
    }

    /// The variants, with the game's last option changing fastest.
    pub fn variants(&self) -> impl ExactSizeIterator<Item = &Heading> {
        self.entries.iter().map(|entry| &entry.heading)
    }

    /// A row for each variant, in order. One that is too large, for the memory or for a limit of the
    /// rules, is marked so.
    ///
    /// # Errors
    /// As [`solve`](crate::solve::solve).
    pub fn run(&self, control: &Control) -> Result<Vec<Row>> {
        run::run(self, vec![None; self.entries.len()], &|_| Ok(()), control)
    }

    /// A line for each row: the rule options, what was found, and any simulation.
    pub fn csv(&self, rows: &[Row], timing: Timing) -> Result<Vec<u8>> {
        let failed = Error::at("CSV");
        let found = Row::COLUMNS.len() - usize::from(timing != Timing::Timed);
        let simulated = if self.simulation.is_some() { Row::SIMULATED.len() } else { 0 };
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |options: Vec<String>, cells: &[String], simulation: &[String]| {
            let line = options.iter().chain(&cells[..found]).chain(&simulation[..simulated]);
            writer.write_record(line).map_err(|error| failed(error.into()))
        };
        let keys = self.options.iter().map(RuleOption::key).collect();
        write(keys, &Row::COLUMNS.map(String::from), &Row::SIMULATED.map(String::from))?;
        for row in rows {
            let options = row.heading.rules.texts(self.options).into_iter().map(|(_, text)| text);
            write(options.collect(), &row.cells(), &row.simulated_cells())?;
        }
        writer.into_inner().map_err(|error| failed(error.into_error()))
    }

    /// Each option, with its text in each variant.
    pub fn axes(&self) -> Vec<Axis> {
        let options =
            self.variants().map(|variant| variant.rules.texts(self.options)).collect_vec();
        let axis = |(at, option): (usize, &RuleOption)| Axis {
            name: option.name,
            texts: options.iter().map(|options| options[at].1.clone()).collect(),
        };
        self.options.iter().enumerate().map(axis).collect()
    }

    /// The values of `rows`: bars if one option varies, and otherwise a grid, with the last that
    /// varies along the bottom.
    pub fn chart(&self, rows: &[Row]) -> Chart {
        let (mut varying, fixed): (Vec<_>, Vec<_>) =
            self.axes().into_iter().partition(Axis::varies);
        // An option that only follows from the first, as the reserve does from the piles, is no axis.
        if varying.first().is_some_and(|first| first.texts.iter().all_unique()) {
            varying.truncate(1);
        }
        let unnamed = || Axis { name: "", texts: vec![self.name.into()] };
        let across = varying.pop().or_else(|| fixed.into_iter().next()).unwrap_or_else(unnamed);
        let title = format!("The value for Red at the start of {}", self.name);
        let values = across
            .texts
            .into_iter()
            .zip(rows.iter().map(|row| row.value.map(|value| value.to_f64())));
        if varying.is_empty() {
            let bars = values.filter_map(|(label, value)| Some((label, value?))).collect();
            return Chart::bars(vec![Bars { title, x: across.name, y: "value for Red", bars }]);
        }
        let cell = |(at, (column, value))| GridCell {
            column,
            row: varying.iter().map(|axis: &Axis| &axis.texts[at]).join(" / "),
            value,
        };
        let y = varying.iter().map(|axis| axis.name).join(" / ");
        Chart::grid(Grid {
            title,
            x: across.name,
            y,
            cells: values.enumerate().map(cell).collect(),
        })
    }
}

pub struct Axis {
    pub name: &'static str,
    pub texts: Vec<String>,
}

impl Axis {
    pub fn varies(&self) -> bool {
        !self.texts.iter().all_equal()
    }
}
