//! Solves many variants, a row for each.

mod checkpoint;
mod family;
mod file;
mod handout;
mod measure;
mod ranges;
mod row;
mod run;

pub use file::SweepFile;
use itertools::Itertools;
pub use measure::Measure;
pub use row::{Row, Status};

use self::ranges::Entry;
use super::any_game::GameKind;
use crate::analysis::chart::{Bars, Chart, Figure, Grid, GridCell, Quantity};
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
    /// The cluster whose ranks share the work, if this process is its leader.
    cluster: Option<Cluster>,
}

/// Whether a CSV has the column `seconds`. Without that column, the file is the same on every
/// machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// The CSV has the column `seconds`.
    Timed,
    /// The CSV leaves the column `seconds` out.
    Timeless,
}

impl Sweep {
    /// A sweep over every combination of the options' values. An option takes a range like `2..6`
    /// or a list like `2,4`, and can be repeated. If the option's value is itself a list, each item
    /// can be a range: the piles `2..3,6` stand for `2,6` and `3,6`.
    ///
    /// # Errors
    /// [`Error::RuleOption`] or [`Error::Rules`] if any variant is impossible, and
    /// [`Error::Request`] if there are too many variants.
    pub fn new(kind: &dyn GameKind, options: &[(&str, &str)]) -> Result<Self> {
        Self::within(kind, options, &Control::new())
    }

    /// As [`new`](Self::new), but the rows of the variants must fit in the memory of `control`.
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

    /// One sweep over the variants of several, whose options are each as for [`new`](Self::new). A
    /// variant that is in more than one of them comes only once.
    ///
    /// # Errors
    /// As [`new`](Self::new).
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
    /// [`Error::Request`] if the number of games is 0, or a chance of an error is not from 0 to 1.
    pub fn simulating(self, settings: SimulationSettings) -> Result<Self> {
        settings.check()?;
        Ok(Self { simulation: Some(settings), ..self })
    }

    /// Makes this process the leader of `cluster`, whose other ranks must call
    /// [`assist`](Self::assist) to share the work. With `None`, the sweep runs in this process
    /// alone.
    pub fn leading(self, cluster: Option<Cluster>) -> Self {
        Self { cluster, ..self }
    }

    /// Solves the variants that the leader hands to this rank.
    pub fn assist(&self, cluster: &Cluster, control: &Control) -> Result<()> {
        let control = &self.spare(control);
        handout::agree(self, cluster, control)?;
        handout::assist(self, cluster, control)
    }

    /// A copy of `control` with only the memory that the sweep's variants and rows leave for
    /// solving.
    fn spare(&self, control: &Control) -> Control {
        control.beside(ranges::bytes_of(self.entries.len()))
    }

    /// The variants, with the game's last option changing fastest.
    pub fn variants(&self) -> impl ExactSizeIterator<Item = &Heading> {
        self.entries.iter().map(|entry| &entry.heading)
    }

    /// Solves the variants, and returns a row for each, in order. A variant that is too large for
    /// the memory, or for a limit of the rules, gets a row with [`Status::TooLarge`].
    ///
    /// # Errors
    /// As [`solve`](crate::solve::solve).
    pub fn run(&self, control: &Control) -> Result<Vec<Row>> {
        run::run(self, vec![None; self.entries.len()], &|_| Ok(()), control)
    }

    /// The rows as CSV. After the header, each line has a variant's rule options, what was found,
    /// and any simulation.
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

    /// An axis for each rule option of the game, whether or not the sweep varies the option.
    pub fn axes(&self) -> Vec<Axis> {
        let options =
            self.variants().map(|variant| variant.rules.texts(self.options)).collect_vec();
        let axis = |(at, option): (usize, &RuleOption)| Axis {
            name: option.name,
            texts: options.iter().map(|options| options[at].1.clone()).collect(),
        };
        self.options.iter().enumerate().map(axis).collect()
    }

    /// A chart of the values of `rows`: bars if at most one option varies, and otherwise a grid.
    /// The last option that varies runs along the bottom of the grid.
    pub fn chart(&self, rows: &[Row]) -> Chart {
        let (mut varying, fixed): (Vec<_>, Vec<_>) =
            self.axes().into_iter().partition(Axis::varies);
        // If the first varying option already tells the variants apart, the others only follow from
        // it, as the reserve does from the piles, and get no axis.
        if varying.first().is_some_and(|first| first.texts.iter().all_unique()) {
            varying.truncate(1);
        }
        let unnamed = || Axis { name: "", texts: vec![self.name.into()] };
        let across = varying.pop().or_else(|| fixed.into_iter().next()).unwrap_or_else(unnamed);
        let title = format!("The value for Red at the start of {}", self.name);
        let quantity = Quantity::value_for(crate::model::Side::Red);
        let values = across
            .texts
            .into_iter()
            .zip(rows.iter().map(|row| row.value.map(|value| value.to_f64())));
        if varying.is_empty() {
            let bars = values.filter_map(|(label, value)| Some((label, value?))).collect();
            return Chart::of([Bars { title, x: across.name.into(), y: quantity, bars }]);
        }
        let cell = |(at, (column, value)): (usize, (String, Option<f64>))| GridCell {
            column,
            row: varying.iter().map(|axis: &Axis| &axis.texts[at]).join(" / "),
            figure: value.map(|number| Figure { number, text: number.to_string() }),
        };
        let y = varying.iter().map(|axis| axis.name).join(" / ");
        Chart::of([Grid {
            title,
            quantity,
            x: across.name.into(),
            y,
            cells: values.enumerate().map(cell).collect(),
        }])
    }
}

/// One rule option, with the value that it has in each variant of a sweep.
pub struct Axis {
    /// The option's name.
    pub name: &'static str,
    /// The option's value as text, for each variant in order.
    pub texts: Vec<String>,
}

impl Axis {
    /// Whether the option has more than one value in the sweep.
    pub fn varies(&self) -> bool {
        !self.texts.iter().all_equal()
    }
}
