//! The rows of a sweep as a table. Each column is named by the key that sorts by it.

use itertools::Itertools;
use stonepurse_engine::app::{Axis, Measure, Order, Row};
use stonepurse_engine::model::Side;
use stonepurse_engine::text::{amount, chance, counted, table};

/// A column's name, and its cell in each row.
type Column = (String, Vec<String>);

/// The table of a sweep. It begins with the first rule option, which is the game's size, and the
/// other options that vary.
pub(super) fn sweep(rows: &[Row], order: &Order) -> String {
    let axes = Axis::of_rules(rows).into_iter().enumerate();
    let shown = axes.filter(|(at, axis)| *at == 0 || axis.varies());
    describe(shown.map(|(_, Axis { name, texts })| (name, texts)).collect(), rows, order)
}

/// The table of a comparison with the variant `title`.
pub(super) fn comparison(title: &str, rows: &[Row], order: &Order) -> String {
    let axes = Axis::of_rules(rows);
    let change = |(at, row): (usize, &Row)| {
        let name = row.changed.as_ref().map(|key| key.replace('_', "-"));
        let axis = axes.iter().find(|axis| Some(&axis.name) == name.as_ref());
        axis.map_or("nothing".into(), |axis| format!("--{} {}", axis.name, axis.texts[at]))
    };
    let changes = rows.iter().enumerate().map(change).collect();
    let table = describe(vec![("changed".into(), changes)], rows, order);
    if rows.iter().all(|row| row.changed.is_none()) {
        return format!("{title} has no rule option that can be changed.\n\n{table}");
    }
    format!("{title}, and what becomes of it if one rule option is changed:\n\n{table}")
}

/// `columns` are those that tell the variants apart.
fn describe(mut columns: Vec<Column>, rows: &[Row], order: &Order) -> String {
    let is_simulated = rows.iter().any(|row| row.simulation.is_some());
    let errors = Axis::of_errors(rows);
    let legend = legend(rows, errors.varies());
    if errors.varies() {
        columns.push((errors.name, errors.texts));
    }
    let mut add = |key: &str, cell: &dyn Fn(&Row) -> Option<String>| {
        columns.push((key.into(), rows.iter().map(|row| cell(row).unwrap_or_default()).collect()));
    };
    if rows.iter().any(|row| row.to_move.is_some()) {
        add("to_move", &|row| row.value.map(|_| row.to_move.unwrap_or(Side::Red).to_string()));
    }
    add("value", &|row| Some(row.value?.to_string()));
    add("outcome", &|row| {
        Some(row.outcome.map_or("too large".into(), |known| format!("{known}{}", row.mark())))
    });
    add("keeping", &|row| Some(format!("{} of {}", row.best.len(), row.moves?)));
    // The columns of a simulation need the room of the next three.
    let has_room_for = |key| !is_simulated || order.keys().contains(&key);
    if has_room_for("best") {
        add("best", &|row| Some(best(row)));
    }
    if has_room_for("positions") {
        add("positions", &|row| row.positions.map(amount));
    }
    if has_room_for("seconds") {
        add("seconds", &|row| Some(format!("{:.2}", row.seconds?)));
    }
    for measure in Measure::ALL.iter().filter(|_| is_simulated) {
        add(measure.key, &|row| Some(measure.figure(row.simulation.as_ref()?).text));
    }

    let header = columns.iter().map(|(name, _)| name.as_str()).collect_vec();
    let line = |at: usize| columns.iter().map(|(_, cells)| cells[at].clone()).collect();
    table(&header, (0..rows.len()).map(line).collect()) + &legend.unwrap_or_default()
}

fn best(row: &Row) -> String {
    const MOST: usize = 4;
    let more = if row.best.len() > MOST { " …" } else { "" };
    row.best.iter().take(MOST).join(" ") + more
}

/// Says what the columns of the simulations mean, if there are any.
fn legend(rows: &[Row], has_rates: bool) -> Option<String> {
    let simulations = || rows.iter().filter_map(|row| row.simulation.as_ref());
    let settings = simulations().next()?.settings;
    let [red, green] = [settings.red_errs, settings.green_errs].map(chance);
    let errs = match has_rates {
        true => "the players move at random as often as `error` says".into(),
        false => format!("Red moves at random {red} of the time, and Green {green}"),
    };
    let meaning = |measure: &Measure| {
        let errors = simulations().filter_map(|played| measure.error(played));
        let error = errors.reduce(f64::max).map(|error| format!("± {error:.2}"));
        vec![measure.key.into(), measure.quantity().name, error.unwrap_or_default()]
    };
    let meanings = Measure::ALL.iter().map(meaning).collect();
    let is_marked = rows.iter().any(|row| row.only_who_wins);
    let mark = if is_marked { format!("{}\n", Row::MARK_MEANS) } else { String::new() };
    Some(format!(
        "\n`value` is for the side that moves first, with best play. `keeping` counts the best openings.\n\
         From `red` on, each row is from {}, in which {errs}.\n{mark}\n{}",
        counted(settings.games, "game"),
        table(&["column", "meaning", "largest standard error"], meanings)
    ))
}
