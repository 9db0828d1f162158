//! Records and tables as text.

use crate::app::presented::Presented;
use crate::app::record::Record;

pub(super) use crate::text::wrapped;

pub(super) fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    crate::text::table(header, rows.into_iter().collect())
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
