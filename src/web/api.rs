//! The JSON routes. All but `games` take `game`, `position` and rule options by their flag names.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::library::{self, Library, Shared, Shelved};
use crate::app::presented::{Presented, each_game, with_game};
use crate::app::record::{MoveRecord, Record};
use crate::error::{Error, Result};

use crate::runtime::threads::pool;
use crate::{Variant, best_line};

pub(super) struct Server {
    library: Arc<Library>,
    /// Probes run here, so that no solve holds them up.
    probes: rayon::ThreadPool,
}

impl Server {
    pub(super) fn new(library: Library) -> Result<Self> {
        Ok(Self { probes: pool(library.threads)?, library: Arc::new(library) })
    }
}

pub(super) fn routes() -> Router<Arc<Server>> {
    Router::new().route("/api/games", get(games)).route("/api/{route}", get(answer))
}

pub(super) fn refusal(status: StatusCode, why: impl ToString) -> Response {
    (status, Json(json!({ "error": why.to_string() }))).into_response()
}

fn failure(error: &Error) -> Response {
    let status = match error {
        Error::TooLarge { .. } => StatusCode::UNPROCESSABLE_ENTITY,
        _ if error.is_wrong_request() => StatusCode::BAD_REQUEST,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    };
    refusal(status, error)
}

/// Each game's options with their defaults, and the variant of the server's table.
async fn games(State(server): State<Arc<Server>>) -> Json<Value> {
    let object = |options: &[(&str, String)]| {
        options.iter().map(|(name, text)| (*name, json!(text))).collect::<Value>()
    };
    let games = each_game!(G => json!({ "name": G::NAME, "options": G::OPTIONS, "defaults": object(&G::default_options()) }));
    let featured = server
        .library
        .featured
        .as_ref()
        .map(|(game, options)| json!({ "game": game, "rules": object(options) }));
    Json(json!({ "games": games, "featured": featured }))
}

enum Reply {
    Now(Response),
    /// Once the values are there.
    Later(watch::Receiver<library::State>, Box<dyn FnOnce(Shelved) -> Result<Value> + Send>),
}

type Fields = Vec<(String, String)>;

async fn answer(
    State(server): State<Arc<Server>>,
    Path(route): Path<String>,
    query: Result<Query<Fields>, QueryRejection>,
) -> Response {
    let Ok(Query(fields)) = query else {
        return refusal(StatusCode::BAD_REQUEST, "the query cannot be read");
    };
    let reply = blocking(
        &server,
        move |library| with_game!(field(&fields, "game").unwrap_or(""), G => reply::<G>(library, &route, &fields)),
    );
    let (mut state, finish) = match reply.await {
        Ok(Reply::Later(state, finish)) => (state, finish),
        Ok(Reply::Now(response)) => return response,
        Err(error) => return failure(&error),
    };
    let ended = state
        .wait_for(|state| !matches!(state, library::State::Solving(_)))
        .await
        .map(|state| state.clone());
    match ended {
        Ok(library::State::Ready(values)) => blocking(&server, |_| finish(values))
            .await
            .map_or_else(|error| failure(&error), |record| Json(record).into_response()),
        Ok(library::State::Failed(error)) => failure(&error),
        _ => failure(&Error::Cancelled),
    }
}

async fn blocking<T: Send + 'static>(
    server: &Arc<Server>,
    work: impl FnOnce(&Arc<Library>) -> Result<T> + Send + 'static,
) -> Result<T> {
    let server = server.clone();
    let outcome =
        tokio::task::spawn_blocking(move || server.probes.install(|| work(&server.library))).await;
    outcome.map_err(|error| Error::at("the server")(error.into()))?
}

fn field<'a>(fields: &'a Fields, name: &str) -> Option<&'a str> {
    fields.iter().find(|(key, _)| key == name).map(|(_, text)| &**text)
}

fn reply<G: Presented>(library: &Arc<Library>, route: &str, fields: &Fields) -> Result<Reply> {
    let rules = fields.iter().filter(|(key, _)| !["game", "position", "move"].contains(&&**key));
    let game = G::from_options(rules.map(|(name, text)| (&**name, &**text)))?;
    let position =
        field(fields, "position").map_or(Ok(game.start()), |text| game.parse_position(text))?;
    let now = |record: Value| Ok(Reply::Now(Json(record).into_response()));
    let finish: fn(&Shared<G>, &G::Position) -> Result<Value> = match route {
        "probe" => |values, position| Ok(json!(Record::probe(values, position)?)),
        "line" => |values, position| {
            Ok(best_line(values, position)?
                .iter()
                .map(|choice| json!(MoveRecord::of(choice)))
                .collect())
        },
        "paths" => {
            return now(game
                .moves(&position)
                .iter()
                .map(|(step, _)| (step.to_string(), json!(game.trail(&position, step))))
                .collect());
        }
        "play" => {
            return now(
                json!({ "to": game.play(&position, field(fields, "move").unwrap_or(""))?.to_string() }),
            );
        }
        "progress" => return now(json!({ "done": library.progress(&game) })),
        _ => return Ok(Reply::Now(refusal(StatusCode::NOT_FOUND, "there is no such route"))),
    };
    let Some(state) = library.request(&game, &position)? else {
        return Ok(Reply::Now(refusal(
            StatusCode::TOO_MANY_REQUESTS,
            "too many variants are being solved; ask again later",
        )));
    };
    Ok(Reply::Later(
        state,
        Box::new(move |values| {
            finish(values.downcast_ref().expect("a slot holds its own game"), &position)
        }),
    ))
}
