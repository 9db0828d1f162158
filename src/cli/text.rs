//! Records and tables as text.

use comfy_table::{CellAlignment, Table, presets};

use crate::app::presented::Presented;
use crate::app::record::Record;

/// Aligned columns. Those that hold only numbers are set to the right.
pub(super) fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let is_number = |text: &str| text.bytes().all(|byte| b"0123456789+-.,%".contains(&byte));
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header).add_rows(&rows);
    for (at, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        if rows.iter().all(|row| is_number(&row[at])) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

/// Words in lines of at most 90 characters, indented.
pub(super) fn wrapped(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 90 => *line += &format!(" {word}"),
            _ => lines.push(format!("  {word}")),
        }
    }
    lines.join("\n") + "\n"
}

pub(super) fn moves<G: Presented>(record: &Record<G>) -> String {
    let row = |at: usize| {
        let choice = &record.moves[at];
        let step = format!("{} {}", if at < record.best.len() { '*' } else { ' ' }, choice.step);
        vec![step, choice.value.to_string(), choice.outcome.to_string(), choice.to.clone()]
    };
    table(&["  move", "value", "outcome", "leads to"], (0..record.moves.len()).map(row))
}

pub(super) fn record<G: Presented>(game: &G, position: &G::Position, record: &Record<G>) -> String {
    let Record { to_move, value, .. } = *record;
    let (board, result) = (game.board(position), game.result_in_words(value, to_move));
    if record.moves.is_empty() {
        return format!(
            "{position}: play is over, and {result} ({value} for {to_move}).\n\n{board}\n"
        );
    }
    let rule = record.start_rule.as_ref().map(|rule| format!("{rule}\n")).unwrap_or_default();
    let plies =
        record.plies.map(|plies| format!("Plies until the next gain or the end: {plies}.\n\n"));
    format!(
        "{position}: {to_move} moves, and with best play {result} ({value} for {to_move}).\n\n{board}\n{rule}{}{}\n",
        plies.unwrap_or_default(),
        moves(record)
    )
}
