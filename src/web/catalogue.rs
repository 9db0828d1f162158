//! The games that the server has.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use stonepurse_engine::app::{AnyGame, GameKind, Level};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::RuleOption;
use stonepurse_engine::text::quoted;
use strum::{EnumMessage, VariantArray};

use crate::app::Registry;

pub(super) struct Catalogue {
    pub registry: Registry,
    /// The variants whose values were given to the server.
    pub solved: Vec<Arc<dyn AnyGame>>,
}

type Texts = IndexMap<&'static str, String>;

/// The answer of the route `games`.
#[derive(Serialize)]
pub(super) struct Games {
    games: Vec<GameForm>,
    /// The first of the tables.
    featured: Option<TableVariant>,
    tables: Vec<TableVariant>,
    /// The engine's levels by name, each with a line that describes it.
    levels: Texts,
}

#[derive(Serialize)]
struct GameForm {
    name: String,
    options: &'static [RuleOption],
    defaults: Texts,
    is_built_in: bool,
}

#[derive(Serialize)]
struct TableVariant {
    game: String,
    rules: Texts,
}

impl Catalogue {
    /// The solved games that cannot be made from a name and options, such as one written in Python.
    fn unregistered(&self) -> impl Iterator<Item = &Arc<dyn AnyGame>> {
        self.solved.iter().filter(|game| self.registry.kind(&game.heading().game).is_err())
    }

    pub(super) fn game(&self, name: &str, rules: &[(&str, &str)]) -> Result<Arc<dyn AnyGame>> {
        match (self.unregistered().find(|game| game.heading().game == name), rules) {
            (Some(game), []) => Ok(game.clone()),
            (Some(_), [(option, _), ..]) => {
                Err(Error::Rules(format!("this game has no option {}", quoted(option))))
            }
            (None, _) => self.registry.kind(name)?.game(rules),
        }
    }

    pub(super) fn games(&self) -> Games {
        let form = |kind: &dyn GameKind| GameForm {
            name: kind.name().into(),
            options: kind.options(),
            defaults: kind.defaults().into_iter().collect(),
            is_built_in: kind.is_built_in(),
        };
        let fixed = |game: &Arc<dyn AnyGame>| GameForm {
            name: game.heading().game.clone(),
            options: &[],
            defaults: Texts::new(),
            is_built_in: false,
        };
        let variant = |game: &Arc<dyn AnyGame>| TableVariant {
            game: game.heading().game.clone(),
            rules: game.options().into_iter().collect(),
        };
        let level =
            |level: &Level| (level.into(), level.get_documentation().unwrap_or_default().into());
        Games {
            games: self.registry.kinds().map(form).chain(self.unregistered().map(fixed)).collect(),
            featured: self.solved.first().map(variant),
            tables: self.solved.iter().map(variant).collect(),
            levels: Level::VARIANTS.iter().map(level).collect(),
        }
    }
}
