//! What is typed into the page's position box: a position, or moves as the page writes them.

use serde_json::json;
use stonepurse_engine::app::{Transcript, TranscriptReader};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::notation::tidy;

use super::query::Query;
use super::response::{Response, success};

/// Answers the route `read` with the `position` and the `moves` that the field `text` stands for.
/// Moves are tried from the query's position, and then from the game's start.
pub(super) fn read(query: &Query) -> Result<Response> {
    let text = query.text("text").unwrap_or_default().trim();
    let start = query.game.start();
    let answer = |position: &str, moves: Vec<&String>| {
        let position = if position == start { "" } else { position };
        Ok(success(&json!({ "position": position, "moves": moves })))
    };
    let position = query.game.position(text).map(|position| position.text);
    if let Some(position) = position.as_ref().ok().filter(|own| tidy(own) == tidy(text)) {
        return answer(position, Vec::new());
    }
    let earlier = earlier_moves(query, text)?;
    let read = match moves_from(query, &query.position, &earlier, text) {
        Err(error) if earlier.is_empty() => moves_from(query, &start, &[], text).or(Err(error)),
        read => read,
    };
    match (read, position) {
        (Ok(Some(read)), _) => {
            answer(&read.positions()[0], read.moves().iter().map(|(_, step)| step).collect())
        }
        (_, Ok(position)) => answer(&position, Vec::new()),
        (Err(error), _) | (Ok(None), Err(error)) => Err(error),
    }
}

/// The page numbers plies. So a text that begins with `3.` goes on from two of the query's moves.
fn earlier_moves(query: &Query, text: &str) -> Result<Vec<String>> {
    let first = text.split_once('.').and_then(|(number, _)| number.parse::<usize>().ok());
    let needed = first.unwrap_or_default().saturating_sub(1);
    let moves: Vec<_> = query.moves().iter().take(needed).map(ToString::to_string).collect();
    if moves.len() < needed {
        let why = format!("the text begins at move {}; add the moves before it", needed + 1);
        return Err(Error::Notation(why));
    }
    Ok(moves)
}

/// Returns `None` if the text does not begin with moves.
fn moves_from(
    query: &Query,
    from: &str,
    earlier: &[String],
    text: &str,
) -> Result<Option<Transcript>> {
    let mut reader = TranscriptReader::new(query.game.clone(), Some(from))?;
    earlier.iter().try_for_each(|step| reader.read_word(step))?;
    let read = reader.read_words(text);
    let mut games = reader.finish();
    match read {
        Err(Error::Notation(_)) if games.is_empty() => Ok(None),
        Ok(()) if games.len() > 1 => Err(Error::Notation("give the moves of one game".into())),
        read => read.map(|()| games.pop()),
    }
}
