//! The columns of an export.

use itertools::Itertools;

use super::Filter;
use crate::analysis::arrays::row_names;
use crate::error::{Error, Result};
use crate::model::{Encoding, Variant};
use crate::solve::graph::Actions;
use crate::text::quoted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Position,
    Value,
    Outcome,
    Best,
    /// A part of the position, by its index. The turn and the flag follow the game's own parts.
    Part(usize),
    ToCome,
    Plies(Until),
    /// The value of a move, by the move's action.
    Move(usize),
}

/// What a column of plies counts up to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    Progress,
    End,
}

impl Field {
    pub(super) fn can_be_empty(self) -> bool {
        matches!(self, Self::Best | Self::Plies(_) | Self::Move(_))
    }
}

#[derive(Clone)]
pub(super) struct Column {
    pub name: String,
    pub field: Field,
}

impl Column {
    /// The columns that a filter names, or the usual columns if it names none. The columns of the
    /// moves are not included.
    pub(super) fn chosen<G: Variant>(
        game: &G,
        has_plies_to_end: bool,
        filter: &Filter,
    ) -> Result<Vec<Self>> {
        let column = |name: &str, field| Self { name: name.into(), field };
        let has_turn = filter.within.is_some() || filter.reachable;
        let parts = if has_turn { row_names(game) } else { game.part_names() };
        let mut all = vec![
            column("position", Field::Position),
            column("value", Field::Value),
            column("outcome", Field::Outcome),
            column("best", Field::Best),
        ];
        all.extend(parts.iter().enumerate().map(|(at, name)| column(name, Field::Part(at))));
        all.extend(game.encoding().has_bank().then(|| column("to_come", Field::ToCome)));
        let is_offered = has_plies_to_end || filter.columns.is_some();
        all.extend(is_offered.then(|| column("plies_to_end", Field::Plies(Until::End))));
        let Some(names) = &filter.columns else { return Ok(all) };
        all.push(column("plies", Field::Plies(Until::Progress)));
        choose(&all, names)
    }

    pub(super) fn of_moves(actions: &Actions) -> impl Iterator<Item = Self> {
        let column = |&action: &u32| Self {
            name: format!("move_{}", actions.texts()[action as usize]),
            field: Field::Move(action as usize),
        };
        actions.as_listed().iter().map(column)
    }
}

fn choose(all: &[Column], names: &[String]) -> Result<Vec<Column>> {
    let cure = || {
        let usual = all.iter().map(|column| &column.name).join(", ");
        format!(
            "choose among {usual} (‹moves› adds a column for each move, and ‹within› or ‹reachable› adds turn and flag)"
        )
    };
    let mut chosen: Vec<Column> = Vec::new();
    for name in names.iter().map(|name| name.trim()) {
        let is_named = |column: &&Column| column.name.eq_ignore_ascii_case(name);
        if chosen.iter().any(|column| is_named(&column)) {
            return Err(Error::Request(format!(
                "‹columns› has {} twice; name it once",
                quoted(name)
            )));
        }
        let unknown = || Error::Request(format!("there is no column {}; {}", quoted(name), cure()));
        chosen.push(all.iter().find(is_named).ok_or_else(unknown)?.clone());
    }
    if chosen.is_empty() {
        return Err(Error::Request(format!("‹columns› names no column; {}", cure())));
    }
    Ok(chosen)
}
