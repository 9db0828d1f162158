//! The JSON routes. Every route but `games` takes the fields `game` and `position`, and the rule
//! options under the names of their flags.

use std::sync::Arc;

use hyper::StatusCode;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;
use stonepurse_engine::app::{AnyGame, AnyValues, GameKind, Level};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::RuleOption;
use stonepurse_engine::runtime::Control;
use strum::{EnumMessage, EnumString, VariantArray};
use tokio::sync::watch;

use super::cache::{Status, VariantCache};
use super::query::{OF_MATCH, OF_POSITION, Query};
use super::queues::{Queues, joined};
use super::response::{Response, failure, refusal, success};
use super::view;
use crate::app::Registry;

#[derive(Clone, Copy, EnumString)]
#[strum(serialize_all = "lowercase")]
enum Route {
    Probe,
    Line,
    Paths,
    Play,
    Progress,
    Cancel,
    Match,
    Reply,
    Review,
    Outlook,
}

/// Answers a query, from values that cover its position.
type Answer = fn(&Query, &Arc<dyn AnyValues>, &Control) -> Result<Response>;

enum Reply {
    Now(Response),
    /// The places that each move passes through. Listing them needs no values.
    Paths(Query),
    /// The query is answered once `status` says that the values are ready.
    Later {
        status: watch::Receiver<Status>,
        query: Query,
        answer: Answer,
    },
}

pub(super) struct Api {
    registry: Registry,
    cache: Arc<VariantCache>,
    queues: Queues,
}

impl Api {
    pub(super) fn new(registry: Registry, cache: Arc<VariantCache>) -> Self {
        Self { registry, queues: Queues::new(cache.clone()), cache }
    }

    pub(super) async fn answer(self: Arc<Self>, route: &str, query: &str) -> Response {
        if route == "games" {
            return success(&self.games());
        }
        let Ok(route) = route.parse() else {
            return refusal(StatusCode::NOT_FOUND, "there is no such route");
        };
        let api = self.clone();
        let query = query.to_owned();
        let answered = match joined(tokio::task::spawn_blocking(move || api.reply(route, &query)))
            .await
        {
            Ok(Reply::Now(response)) => Ok(response),
            Ok(Reply::Paths(query)) => self.paths(query).await,
            Ok(Reply::Later { status, query, answer }) => self.later(status, query, answer).await,
            Err(error) => Err(error),
        };
        answered.unwrap_or_else(|error| failure(&error))
    }

    fn reply(&self, route: Route, query: &str) -> Result<Reply> {
        let is_of_match = matches!(route, Route::Match | Route::Reply | Route::Review);
        let query =
            Query::new(query, if is_of_match { OF_MATCH } else { OF_POSITION }, &self.registry)?;
        let Query { game, position, .. } = &query;
        let answer: Answer = match route {
            Route::Probe => {
                |query, values, control| Ok(success(&values.probe(&query.position, control)?))
            }
            Route::Line => {
                |query, values, control| Ok(success(&values.best_line(&query.position, control)?))
            }
            Route::Match => view::of_match,
            Route::Reply => view::reply,
            Route::Review => view::review,
            Route::Outlook => view::outlook,
            Route::Paths => return Ok(Reply::Paths(query)),
            Route::Play => {
                let to = game.play(position, query.text("move").unwrap_or_default())?;
                return Ok(Reply::Now(success(&json!({ "to": to }))));
            }
            Route::Progress => return Ok(Reply::Now(success(&self.cache.progress(&**game)))),
            Route::Cancel => {
                self.cache.dismiss(&**game);
                return Ok(Reply::Now(success(&json!({}))));
            }
        };
        let busy = "too many variants are being solved; ask again later";
        Ok(match self.cache.request(game, position)? {
            Some(status) => Reply::Later { status, query, answer },
            None => Reply::Now(refusal(StatusCode::TOO_MANY_REQUESTS, busy)),
        })
    }

    async fn later(
        &self,
        mut status: watch::Receiver<Status>,
        query: Query,
        answer: Answer,
    ) -> Result<Response> {
        let ended = status.wait_for(|status| !matches!(status, Status::Solving(_))).await;
        let values = match ended.map(|status| status.clone()) {
            Ok(Status::Ready(values)) => values,
            Ok(Status::Failed(error)) => return Ok(failure(&error)),
            _ => return Err(Error::Cancelled),
        };
        let (held, answer_bytes) = (values.bytes(), answer_bytes(&query));
        self.queues
            .run(held, answer_bytes, Arc::new(move |control| answer(&query, &values, control)))
            .await
    }

    async fn paths(&self, query: Query) -> Result<Response> {
        let answer_bytes = answer_bytes(&query);
        let paths = move |_: &Control| {
            let moves = query.game.moves(&query.position)?.into_iter();
            let paths: IndexMap<_, _> =
                moves.map(|legal| (legal.step, legal.trail.places)).collect();
            Ok(success(&paths))
        };
        self.queues.run(0, answer_bytes, Arc::new(paths)).await
    }

    fn games(&self) -> Games {
        let form = |kind: &dyn GameKind| GameForm {
            name: kind.name(),
            options: kind.options(),
            defaults: kind.defaults().into_iter().collect(),
        };
        let variant = |game: &Arc<dyn AnyGame>| TableVariant {
            game: game.heading().game.clone(),
            rules: game.options().into_iter().collect(),
        };
        let level =
            |level: &Level| (level.into(), level.get_documentation().unwrap_or_default().into());
        Games {
            games: self.registry.kinds().map(form).collect(),
            featured: self.cache.tables.first().map(variant),
            tables: self.cache.tables.iter().map(variant).collect(),
            levels: Level::VARIANTS.iter().map(level).collect(),
        }
    }
}

/// Roughly the memory that an answer takes. The page gets each move with its path and with the
/// board after the move, so an answer is twice the size of a plain record.
fn answer_bytes(query: &Query) -> u64 {
    query.game.answer_bytes().saturating_mul(2)
}

type Texts = IndexMap<&'static str, String>;

#[derive(Serialize)]
struct Games {
    games: Vec<GameForm>,
    /// The first of the tables.
    featured: Option<TableVariant>,
    tables: Vec<TableVariant>,
    /// The engine's levels by name, each with a line that describes it.
    levels: Texts,
}

#[derive(Serialize)]
struct GameForm {
    name: &'static str,
    options: &'static [RuleOption],
    defaults: Texts,
}

#[derive(Serialize)]
struct TableVariant {
    game: String,
    rules: Texts,
}
