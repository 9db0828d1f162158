//! Solves many variants, a row for each.

mod axis;
mod chart;
mod checkpoint;
mod entry;
mod family;
mod file;
mod handout;
mod measure;
mod neighbours;
mod order;
mod ranges;
mod row;
mod run;

pub use axis::Axis;
pub use chart::chart as chart_of_rows;
pub use file::SweepFile;
use itertools::Itertools;
pub use measure::Measure;
pub use order::Order;
pub use row::{Row, Status};

use self::entry::Entry;
use super::any_game::{GameKind, Scope};
use crate::analysis::chart::Chart;
use crate::analysis::record::{Heading, json_line};
use crate::analysis::simulation::SimulationSettings;
use crate::error::{Error, Result};
use crate::model::RuleOption;
use crate::runtime::Control;
use crate::runtime::cluster::Cluster;

/// Some variants of one game.
pub struct Sweep {
    options: &'static [RuleOption],
    /// One for each row. The entries of one variant follow one another.
    entries: Vec<Entry>,
    order: Order,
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
        let entries = entries.into_iter().unique_by(|entry| json_line(&entry.heading.rules));
        Ok(Self::of(kind, entries.collect()))
    }

    /// A comparison, which shows what each rule does: the variant with these options, and then each
    /// variant that has one option [`changed`](Row::changed). A choice is changed to each of its
    /// other words, a number to the next below and above it, and a list by one such step of one
    /// item. All other options stay, even one whose default follows from the changed option.
    ///
    /// # Errors
    /// As [`GameKind::game`], and [`Error::TooLarge`] if the first variant cannot be solved.
    pub fn comparing(
        kind: &dyn GameKind,
        options: &[(&str, &str)],
        control: &Control,
    ) -> Result<Self> {
        let game = kind.game(options)?;
        game.estimate(Scope::Whole, &control.silent())?;
        let own = Entry::new(kind, options)?;
        Ok(Self::of(kind, [vec![own], neighbours::neighbours(kind, &*game)].concat()))
    }

    fn of(kind: &dyn GameKind, entries: Vec<Entry>) -> Self {
        Self { options: kind.options(), entries, order: Order::default(), cluster: None }
    }

    /// Adds a [`simulation`](Row::simulation) to each row.
    ///
    /// # Errors
    /// [`Error::Request`] if the number of games is 0, or a chance of an error is not from 0 to 1.
    pub fn simulating(self, settings: SimulationSettings) -> Result<Self> {
        self.simulating_each(&[settings])
    }

    /// Gives each variant a row for each of `simulations`, such as one for each rate of errors. A
    /// variant is still solved only once. With no simulations, the sweep stays as it is.
    ///
    /// # Errors
    /// As [`simulating`](Self::simulating), and [`Error::Request`] if there are too many rows.
    pub fn simulating_each(self, simulations: &[SimulationSettings]) -> Result<Self> {
        if simulations.is_empty() {
            return Ok(self);
        }
        simulations.iter().try_for_each(SimulationSettings::check)?;
        let simulations = simulations.iter().unique_by(json_line).collect_vec();
        let variants = self.entries.iter().dedup_by(|a, b| a.heading == b.heading);
        entry::combinations([variants.clone().count(), simulations.len()])?;
        let entries = variants
            .cartesian_product(simulations)
            .map(|(entry, &settings)| Entry { simulation: Some(settings), ..entry.clone() })
            .collect();
        Ok(Self { entries, ..self })
    }

    /// Sorts the rows by some of their columns, which `keys` names as for [`Order::parse`]. Call
    /// this after [`simulating`](Self::simulating), which adds columns.
    ///
    /// # Errors
    /// [`Error::Request`] if the rows have no such column.
    pub fn sorted_by(self, keys: &str) -> Result<Self> {
        let options = self.options.iter().map(RuleOption::key).collect_vec();
        Ok(Self { order: Order::parse(keys, &options, self.is_simulated())?, ..self })
    }

    /// The order of the rows.
    pub fn order(&self) -> &Order {
        &self.order
    }

    fn is_simulated(&self) -> bool {
        self.entries.iter().any(|entry| entry.simulation.is_some())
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
        control.beside(entry::bytes_of(self.entries.len()))
    }

    /// The variant of each row before any sorting, with the game's last option changing fastest.
    pub fn variants(&self) -> impl ExactSizeIterator<Item = &Heading> {
        self.entries.iter().map(|entry| &entry.heading)
    }

    /// Solves the variants, and returns their rows in [order](Self::order). A variant that is too large for
    /// the memory, or for a limit of the rules, gets a row with [`Status::TooLarge`].
    ///
    /// # Errors
    /// As [`solve`](crate::solve::solve).
    pub fn run(&self, control: &Control) -> Result<Vec<Row>> {
        run::run(self, vec![None; self.entries.len()], &|_| Ok(()), control)
    }

    /// The rows as CSV. After the header, each line has a variant's rule options, in a comparison
    /// the option that has changed, what was found, and any simulation.
    pub fn csv(&self, rows: &[Row], timing: Timing) -> Result<Vec<u8>> {
        let failed = Error::at("CSV");
        let is_comparison = self.entries.iter().any(|entry| entry.changed.is_some());
        let found = Row::COLUMNS.len() - usize::from(timing != Timing::Timed);
        let simulated = if self.is_simulated() { Row::SIMULATED.len() } else { 0 };
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |mut line: Vec<String>, changed: &str, cells: &[_], simulation: &[_]| {
            line.extend(is_comparison.then(|| changed.into()));
            line.extend(cells[..found].iter().chain(&simulation[..simulated]).cloned());
            writer.write_record(line).map_err(|error| failed(error.into()))
        };
        let keys = self.options.iter().map(RuleOption::key).collect();
        write(keys, "changed", &Row::COLUMNS.map(String::from), &Row::SIMULATED.map(String::from))?;
        for row in rows {
            let options = row.heading.rules.texts(self.options).into_iter().map(|(_, text)| text);
            let changed = row.changed.as_deref().unwrap_or_default();
            write(options.collect(), changed, &row.cells(), &row.simulated_cells())?;
        }
        writer.into_inner().map_err(|error| failed(error.into_error()))
    }

    /// A chart of the values of `rows`, and of the main figures of their simulations.
    pub fn chart(&self, rows: &[Row]) -> Chart {
        chart::chart(rows, &self.order)
    }
}
