//! What is typed into the page's position box: a position, or moves as the page writes them.

use serde_json::json;
use stonepurse_engine::app::{AnyGame, Match};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::notation::tidy;

use super::query::Query;
use super::response::{Response, success};

/// What the page writes between and beside its moves, other than their numbers.
const LABELS: [&str; 3] = ["start", "red", "green"];
const MARKS: [char; 2] = ['●', '▼'];

/// Answers the route `read` with the `position` and the `moves` that the field `text` stands for.
/// Moves are tried from the game's start, and then from the query's position.
pub(super) fn read(query: &Query) -> Result<Response> {
    let text = query.text("text").unwrap_or_default().trim();
    let game = &query.game;
    let as_position = game.position(text).map(|position| position.text);
    let answer = |position: &str, moves: &[&str]| {
        let position = if position == game.start() { "" } else { position };
        Ok(success(&json!({ "position": position, "moves": moves })))
    };
    if let Some(position) = as_position.as_ref().ok().filter(|own| tidy(own) == tidy(text)) {
        return answer(position, &[]);
    }
    let mut refusal = None;
    for from in [&game.start(), &query.position] {
        let mut play = Match::unsolved(game.clone(), from)?;
        match play_all(&**game, &mut play, text) {
            Ok(()) => {
                let moves: Vec<_> = play.plies().iter().map(|ply| &*ply.step).collect();
                return answer(from, &moves);
            }
            Err(error) if play.plies().iter().any(|ply| !ply.forced) => {
                refusal
                    .get_or_insert(error.within(format_args!("move {}", play.plies().len() + 1)));
            }
            Err(_) => {}
        }
    }
    answer(&as_position.map_err(|error| refusal.unwrap_or(error))?, &[])
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ','
}

fn play_all(game: &dyn AnyGame, play: &mut Match, mut text: &str) -> Result<()> {
    loop {
        text = text.trim_start_matches(is_separator);
        let word = text.split(is_separator).next().unwrap_or_default();
        if word.is_empty() {
            return Ok(());
        }
        // A move's own text may have spaces and commas, so the longest that fits is taken.
        let legal = game.moves(&play.position().text)?;
        let begins = |step: &&str| {
            let rest = text.strip_prefix(step);
            rest.is_some_and(|rest| rest.chars().next().is_none_or(is_separator))
        };
        let step =
            legal.iter().map(|legal| &*legal.step).filter(begins).max_by_key(|step| step.len());
        let digits = word.len() - word.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let was_forced = play.plies().last().is_some_and(|ply| ply.forced && ply.step == word);
        let taken = match step {
            Some(step) => play.play(step).map(|()| step.len())?,
            None if digits > 0 && word[digits..].starts_with('.') => digits + 1,
            None if was_forced || word.starts_with(MARKS) || LABELS.contains(&&*tidy(word)) => {
                word.len()
            }
            None => play.play(word).map(|()| word.len())?,
        };
        text = &text[taken..];
    }
}
