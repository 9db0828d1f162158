//! The fields of a request.

use std::str::FromStr;
use std::sync::Arc;

use stonepurse_engine::app::AnyGame;
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::text::quoted;

use crate::app::Registry;

/// The fields of a route about a position. Any other field is taken as a rule option.
pub(super) const OF_POSITION: &[&str] = &["game", "position", "move"];
/// The fields of a route about a match. Any other field is taken as a rule option.
pub(super) const OF_MATCH: &[&str] = &["game", "position", "moves", "at", "level", "seed", "side"];

pub(super) struct Query {
    pub game: Arc<dyn AnyGame>,
    /// The position asked about, in the game's own notation. For a match, the position where the
    /// moves begin.
    pub position: String,
    fields: Vec<(String, String)>,
}

impl Query {
    pub(super) fn new(text: &str, own: &[&str], registry: &Registry) -> Result<Self> {
        let all = form_urlencoded::parse(text.as_bytes()).into_owned();
        let (fields, rules): (Vec<_>, Vec<_>) = all.partition(|(name, _)| own.contains(&&**name));
        let rules: Vec<_> = rules.iter().map(|(name, text)| (&**name, &**text)).collect();
        let game = registry.kind(find(&fields, "game").unwrap_or_default())?.game(&rules)?;
        let position = match find(&fields, "position") {
            Some(text) => game.position(text)?.text,
            None => game.start(),
        };
        Ok(Self { game, position, fields })
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        find(&self.fields, name)
    }

    /// Parses an optional field. `wanted` describes the valid values for the error, as in "a whole
    /// number".
    pub(super) fn parsed<T: FromStr>(&self, name: &str, wanted: &str) -> Result<Option<T>> {
        let wrong =
            |text| Error::Request(format!("{name} cannot be {}; it takes {wanted}", quoted(text)));
        self.text(name).map(|text| text.parse().map_err(|_| wrong(text))).transpose()
    }

    pub(super) fn moves(&self) -> impl Iterator<Item = &str> {
        self.text("moves").unwrap_or_default().split(',').filter(|step| !step.is_empty())
    }
}

fn find<'a>(fields: &'a [(String, String)], wanted: &str) -> Option<&'a str> {
    fields.iter().find(|(name, _)| name == wanted).map(|(_, text)| &**text)
}
