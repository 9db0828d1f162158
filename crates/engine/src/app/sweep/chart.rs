//! The chart of a sweep's rows.

use itertools::Itertools;

use super::axis::Axis;
use super::measure::Measure;
use super::order::Order;
use super::row::Row;
use crate::analysis::chart::{
    BarTable, Bars, Chart, Curves, Figure, Grid, GridCell, Panel, Quantity,
};
use crate::model::Side;
use crate::text::counted;

/// A table of bars has at most this many rows.
const MOST_LISTED: usize = 40;

/// The chart of `rows`, which are sorted by `order`. It shows the value of each variant, and the
/// main figures of any simulations.
///
/// | the rows | their chart |
/// | --- | --- |
/// | a comparison, sorted rows, or simulations along one option | a table with bars |
/// | a few variants at several rates of errors | curves against the rate |
/// | any others | for each figure, bars along one option or a grid of several |
pub fn chart(rows: &[Row], order: &Order) -> Chart {
    let sheet = Sheet::new(rows);
    let is_listed = order.keys().next().is_some() || rows.iter().any(|row| row.changed.is_some());
    if is_listed {
        return Chart::of([sheet.table(order)]);
    }
    let variants = rows.iter().dedup_by(|a, b| a.heading == b.heading).collect_vec();
    let has_one_rate = |row: &Row| {
        row.simulation.is_none_or(|played| played.settings.red_errs == played.settings.green_errs)
    };
    if variants.len() < rows.len()
        && variants.len() <= Curves::MOST
        && rows.iter().all(has_one_rate)
    {
        return Chart::of(sheet.measures.iter().map(|measure| sheet.curves(measure)));
    } else if !sheet.measures.is_empty() && sheet.axes.len() <= 1 && rows.len() <= MOST_LISTED {
        return Chart::of([sheet.table(order)]);
    }
    let title = format!("The value for Red at the start of {}", sheet.game);
    let values = sheet.panel(title, Quantity::value_for(Side::Red), &value);
    let simulated = sheet.measures.iter().map(|measure| {
        sheet.panel(sheet.title_of(measure), measure.quantity(), &|row| measure.of_row(row))
    });
    Chart::of([values].into_iter().chain(simulated))
}

/// The value of a row's start, for Red.
fn value(row: &Row) -> Option<Figure> {
    let value = row.value?.seen_by(Side::Red, row.to_move.unwrap_or(Side::Red));
    Some(Figure { number: value.to_f64(), text: value.to_string() })
}

/// Rows, with what tells them apart and what they measure.
struct Sheet<'a> {
    rows: &'a [Row],
    game: &'a str,
    /// The rule options that vary, without those that follow from earlier ones, and then the rate
    /// of errors if it varies.
    axes: Vec<Axis>,
    errors: Axis,
    measures: &'static [Measure],
}

impl<'a> Sheet<'a> {
    fn new(rows: &'a [Row]) -> Self {
        let mut axes = Vec::new();
        for axis in Axis::of_rules(rows) {
            axes.extend((!axis.follows_from(&axes)).then_some(axis));
        }
        axes.extend(Some(Axis::of_errors(rows)).filter(Axis::varies));
        let is_simulated = rows.iter().any(|row| row.simulation.is_some());
        Self {
            rows,
            game: rows.first().map_or("", |row| &row.heading.game),
            axes,
            errors: Axis::of_errors(rows),
            measures: if is_simulated { &Measure::DRAWN } else { &[] },
        }
    }

    /// Who has played the games, as in "players who err (10%)".
    fn players(&self) -> String {
        let rate = self.errors.texts.iter().find(|text| !text.is_empty());
        let rate = rate.filter(|_| !self.errors.varies()).map(|rate| format!(" ({rate})"));
        format!("players who err{}", rate.unwrap_or_default())
    }

    fn title_of(&self, measure: &Measure) -> String {
        format!("{} between {}: {}", self.game, self.players(), measure.name)
    }

    /// A row's place on some axes, as in "piles 3,4; must 2".
    fn label(&self, at: usize, axes: &[Axis]) -> String {
        let label = axes.iter().map(|axis| format!("{} {}", axis.name, axis.texts[at])).join("; ");
        if label.is_empty() { self.game.into() } else { label }
    }

    /// What a row of a comparison has changed, as in "must 3 → 2".
    fn change(&self, at: usize) -> String {
        let unchanged = self.rows.iter().find(|row| row.changed.is_none());
        let change = self.rows[at].changed.as_ref().zip(unchanged).map(|(key, unchanged)| {
            let [from, to] = [unchanged, &self.rows[at]].map(|row| row.heading.rules.text(key));
            format!("{} {from} → {to}", key.replace('_', "-"))
        });
        let rate = self.errors.varies().then(|| format!("; error {}", self.errors.texts[at]));
        change.unwrap_or("no change".into()) + &rate.unwrap_or_default()
    }

    fn table(&self, order: &Order) -> BarTable {
        let is_comparison = self.rows.iter().any(|row| row.changed.is_some());
        let label = |at| if is_comparison { self.change(at) } else { self.label(at, &self.axes) };
        let line = |(at, row): (usize, &Row)| {
            let simulated = self.measures.iter().map(|measure| measure.of_row(row));
            (label(at) + row.mark(), [value(row)].into_iter().chain(simulated).collect())
        };
        let most = if is_comparison { self.rows.len() } else { MOST_LISTED };

        let mut title = self.game.to_owned();
        if !self.measures.is_empty() {
            title += &format!(" between {}", self.players());
        }
        if order.keys().next().is_some() {
            title += &format!(", by {}", order.keys().join(" and "));
        }
        if self.rows.len() > most {
            title += &format!(": the first {most} of {}", self.rows.len());
        }
        let best = Quantity::favouring(Side::Red, "value for Red with best play");
        BarTable {
            title,
            columns: [best]
                .into_iter()
                .chain(self.measures.iter().map(Measure::quantity))
                .collect(),
            rows: self.rows.iter().enumerate().take(most).map(line).collect(),
            notes: self.notes(most),
        }
    }

    /// What a reader should know of the first `shown` rows.
    fn notes(&self, shown: usize) -> Vec<String> {
        let rows = || self.rows.iter().take(shown);
        let games = rows().find_map(|row| row.simulation).map(|played| played.settings.games);
        let games = games.map(|games| format!("Each row is from {}.", counted(games, "game")));
        let mark = rows().any(|row| row.only_who_wins).then(|| Row::MARK_MEANS.into());
        games.into_iter().chain(mark).collect()
    }

    /// A curve for each variant. The rate of errors must vary, and so be the last axis.
    fn curves(&self, measure: &Measure) -> Curves {
        let point = |(_, row): (usize, &Row)| Some(measure.point(row.simulation.as_ref()?));
        let rules = &self.axes[..self.axes.len() - usize::from(self.errors.varies())];
        let variants = self.rows.iter().enumerate().chunk_by(|&(at, row)| {
            let value =
                value(row).map_or("too large".into(), |value| format!("value {}", value.text));
            format!("{} ({value})", self.label(at, rules))
        });
        let series = variants.into_iter().map(|(name, rows)| {
            (name, rows.filter_map(point).sorted_by(|a, b| a.x.total_cmp(&b.x)).collect())
        });
        Curves {
            title: self.title_of(measure),
            x: "moves made at random (%)".into(),
            y: measure.quantity().name,
            series: series.collect(),
        }
    }

    /// Bars if at most one axis varies, and otherwise a grid, with the last axis along its bottom.
    fn panel(
        &self,
        title: String,
        quantity: Quantity,
        figure: &dyn Fn(&Row) -> Option<Figure>,
    ) -> Panel {
        let figures = self.rows.iter().map(figure).enumerate();
        let (across, upright) = self.axes.split_last().unzip();
        let x = across.map(|axis| axis.name.clone()).unwrap_or_default();
        let column = |at: usize| across.map_or(self.game, |axis| &axis.texts[at]).to_owned();
        let Some(upright @ [_, ..]) = upright else {
            let bars = figures.filter_map(|(at, figure)| Some((column(at), figure?.number)));
            return Bars { title, x, y: quantity, bars: bars.collect() }.into();
        };
        let cell = |(at, figure): (usize, _)| GridCell {
            column: column(at),
            row: upright.iter().map(|axis| &axis.texts[at]).join(" / "),
            figure,
        };
        let cells = figures.map(cell).filter(|cell| !cell.column.is_empty()).collect();
        let y = upright.iter().map(|axis| &axis.name).join(" / ");
        Grid { title, x, y, quantity, cells }.into()
    }
}
