//! Position records as text.

use stonepurse_engine::app::{AnyGame, Ending, Line, LineEnd, MoveRecord, Record};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Side, Value};
use stonepurse_engine::text::{count, table, wrapped};

/// A table of the moves, with a star at each move that keeps the position's value. A
/// "win in 3" takes three plies, the move itself included.
pub(super) fn moves(record: &Record) -> String {
    let row = |MoveRecord { step, to, value, outcome, plies_to_end, .. }: &MoveRecord| {
        let star = if *value == record.value { '*' } else { ' ' };
        let outcome = match plies_to_end {
            Some(plies) => format!("{outcome} in {plies}"),
            None => outcome.to_string(),
        };
        vec![format!("{star} {step}"), value.to_string(), outcome, to.clone()]
    };
    table(&["  move", "value", "outcome", "leads to"], record.moves.iter().map(row).collect())
}

/// Says in words how best play ends, where `value` is the value for `side`.
pub(super) fn prospect(game: &dyn AnyGame, value: Value, side: Side) -> String {
    format!("with best play {} ({value} for {side})", game.result_in_words(value, side))
}

/// Says how play has ended. For a finished position, this text replaces `prospect`.
pub(super) fn over(ending: &Ending) -> String {
    format!("play is over, and {ending}")
}

/// The board and an empty line after it, or nothing if the game draws no board.
pub(super) fn board(game: &dyn AnyGame, position: &str) -> Result<String> {
    let board = game.board(position)?;
    Ok(if board.is_empty() { board } else { board + "\n" })
}

pub(super) fn record(game: &dyn AnyGame, record: &Record) -> Result<String> {
    let Record { ref position, to_move, value, .. } = *record;
    let board = board(game, position)?;
    if let Some(ending) = Ending::at(game, position)? {
        return Ok(format!("{position}: {}\n\n{board}", over(&ending)));
    }
    let prospect = prospect(game, value, to_move);
    let mut text = format!("{position}: {to_move} moves, and {prospect}.\n\n{board}");
    if let Some(rule) = &record.start_rule {
        text += &format!("{rule}\n");
    }
    if let Some(plies) = record.plies_to_end {
        text += &format!("Plies until the end: {plies}.\n\n");
    } else if let Some(plies) = record.plies {
        text += &format!("Plies until the next gain or the end: {plies}.\n\n");
    }
    text += &(moves(record) + "\n");
    if let Some(steps) = &record.line {
        text += &(line(game, position, steps)? + "\n");
    }
    Ok(text)
}

/// A best line, and why it ends.
pub(super) fn line(game: &dyn AnyGame, from: &str, steps: &[String]) -> Result<String> {
    let Line { plies, more, end, ending, .. } = Line::new(game, from, steps)?;
    let mut text = match end {
        LineEnd::Over => "Best play, to the end:\n".into(),
        LineEnd::Repeats { cycle } => {
            format!("One line of best play, whose last {cycle} plies repeat for ever:\n")
        }
    };
    text += &wrapped(plies.iter().map(|ply| &ply.step));
    if more > 0 {
        text += &format!("  … and {} more, which --json lists.\n", count(more as u64));
    }
    text.extend(ending.map(|ending| format!("Then {}\n", over(&ending))));
    Ok(text + "\n")
}
