//! The fields of a request.

use std::borrow::Cow;
use std::str::FromStr;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use stonepurse_engine::app::{AnyGame, AnyPosition};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::text::quoted;

use super::catalogue::Catalogue;

/// The fields of a route about a position. Any other field is taken as a rule option.
pub(super) const OF_POSITION: &[&str] = &["game", "position", "move"];
/// The fields of a route about a match. Any other field is taken as a rule option.
pub(super) const OF_MATCH: &[&str] =
    &["game", "position", "moves", "at", "level", "seed", "side", "time", "judge_after", "text"];

pub(super) struct Query {
    pub game: Arc<dyn AnyGame>,
    /// The position asked about, in the game's own notation. For a match, the position where the
    /// moves begin.
    pub position: String,
    pub parsed: AnyPosition,
    fields: Vec<(String, String)>,
}

impl Query {
    pub(super) fn new(text: &str, own: &[&str], catalogue: &Catalogue) -> Result<Self> {
        let all = form_urlencoded::parse(text.as_bytes()).into_owned();
        let (fields, rules): (Vec<_>, Vec<_>) = all.partition(|(name, _)| own.contains(&&**name));
        let rules: Vec<_> = rules.iter().map(|(name, text)| (&**name, &**text)).collect();
        let game = catalogue.game(find(&fields, "game").unwrap_or_default(), &rules)?;
        let parsed =
            game.parse(&find(&fields, "position").map_or_else(|| game.start(), String::from))?;
        Ok(Self { game, position: parsed.to_string(), parsed, fields })
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        find(&self.fields, name)
    }

    /// Parses an optional field. `wanted` describes the valid values for the error, as in "a whole
    /// number".
    pub(super) fn field<T: FromStr>(&self, name: &str, wanted: &str) -> Result<Option<T>> {
        let wrong =
            |text| Error::Request(format!("{name} cannot be {}; it takes {wanted}", quoted(text)));
        self.text(name).map(|text| text.parse().map_err(|_| wrong(text))).transpose()
    }

    /// The moves of a match. A comma in a move is written `%2C`, and a percent sign `%25`.
    pub(super) fn moves(&self) -> Vec<Cow<'_, str>> {
        let moves = self.text("moves").unwrap_or_default().split(',');
        let decoded = moves.map(|step| percent_decode_str(step).decode_utf8_lossy());
        decoded.filter(|step| !step.is_empty()).collect()
    }
}

fn find<'a>(fields: &'a [(String, String)], wanted: &str) -> Option<&'a str> {
    fields.iter().find(|(name, _)| name == wanted).map(|(_, text)| &**text)
}
