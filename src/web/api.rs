//! The JSON routes. All but `games` take `game`, `position` and rule options by their flag names.

use std::sync::Arc;

use hyper::StatusCode;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;
use tokio::sync::watch;

use super::cache::{Status, VariantCache};
use super::response::{Response, refusal, success};
use crate::app::{AnyValues, GameKind, Registry};
use crate::error::{Error, Result};
use crate::model::RuleOption;
use crate::runtime::Control;
use crate::runtime::threads::pool;

pub(super) struct Server {
    registry: Registry,
    cache: Arc<VariantCache>,
    /// Probes run here, so that no solve holds them up.
    probes: rayon::ThreadPool,
}

impl Server {
    pub(super) fn new(registry: Registry, cache: VariantCache) -> Result<Self> {
        Ok(Self { registry, probes: pool(cache.threads)?, cache: Arc::new(cache) })
    }
}

fn failure(error: &Error) -> Response {
    let status = match error {
        Error::TooLarge { .. } => StatusCode::UNPROCESSABLE_ENTITY,
        _ if error.is_wrong_request() => StatusCode::BAD_REQUEST,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    };
    refusal(status, error)
}

type Options = IndexMap<&'static str, String>;

#[derive(Serialize)]
struct Games {
    games: Vec<GameForm>,
    /// The variant of the server's table.
    featured: Option<Featured>,
}

#[derive(Serialize)]
struct GameForm {
    name: &'static str,
    options: &'static [RuleOption],
    defaults: Options,
}

#[derive(Serialize)]
struct Featured {
    game: String,
    rules: Options,
}

fn games(server: &Server) -> Games {
    let form = |kind: &dyn GameKind| GameForm {
        name: kind.name(),
        options: kind.options(),
        defaults: kind.defaults().into_iter().collect(),
    };
    let featured = server.cache.featured.as_ref().map(|game| Featured {
        game: game.heading().game.clone(),
        rules: game.options().into_iter().collect(),
    });
    Games { games: server.registry.kinds().map(form).collect(), featured }
}

/// Answers about a position, from values that cover it.
type Answer = fn(&dyn AnyValues, &str, &Control) -> Result<Response>;

enum Reply {
    Now(Response),
    /// Once the values are there.
    Later {
        status: watch::Receiver<Status>,
        position: String,
        answer: Answer,
    },
}

type Fields = Vec<(String, String)>;

pub(super) async fn answer(server: Arc<Server>, route: String, query: &str) -> Response {
    if route == "games" {
        return success(games(&server));
    }
    let fields: Fields = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    let (mut status, position, answer) =
        match blocking(&server, move |server| reply(server, &route, &fields)).await {
            Ok(Reply::Later { status, position, answer }) => (status, position, answer),
            Ok(Reply::Now(response)) => return response,
            Err(error) => return failure(&error),
        };
    let ended = status
        .wait_for(|status| !matches!(status, Status::Solving(_)))
        .await
        .map(|status| status.clone());
    match ended {
        Ok(Status::Ready(values)) => {
            let answered =
                blocking(&server, move |server| answer(&*values, &position, &server.cache.control));
            answered.await.unwrap_or_else(|error| failure(&error))
        }
        Ok(Status::Failed(error)) => failure(&error),
        _ => failure(&Error::Cancelled),
    }
}

async fn blocking<T: Send + 'static>(
    server: &Arc<Server>,
    work: impl FnOnce(&Server) -> Result<T> + Send + 'static,
) -> Result<T> {
    let server = server.clone();
    let outcome =
        tokio::task::spawn_blocking(move || server.probes.install(|| work(&server))).await;
    outcome.map_err(|error| Error::at("the server")(error.into()))?
}

fn reply(server: &Server, route: &str, fields: &Fields) -> Result<Reply> {
    let fields = fields.iter().map(|(name, text)| (name.as_str(), text.as_str()));
    let (own, rules): (Vec<_>, Vec<_>) =
        fields.partition(|(name, _)| ["game", "position", "move"].contains(name));
    let field = |wanted| own.iter().find(|&&(name, _)| name == wanted).map(|&(_, text)| text);
    let game = server.registry.kind(field("game").unwrap_or(""))?.game(&rules)?;
    let position = match field("position") {
        Some(text) => game.position(text)?.text,
        None => game.start(),
    };
    let answer: Answer = match route {
        "probe" => |values, position, control| values.probe(position, control).map(success),
        "line" => |values, position, control| values.best_line(position, control).map(success),
        "paths" => {
            let trails = game.moves(&position)?.into_iter().map(|legal| (legal.step, legal.trail.places));
            return Ok(Reply::Now(success(trails.collect::<IndexMap<_, _>>())));
        }
        "play" => {
            let to = game.play(&position, field("move").unwrap_or(""))?;
            return Ok(Reply::Now(success(json!({ "to": to }))));
        }
        "progress" => {
            return Ok(Reply::Now(success(json!({ "done": server.cache.progress(&*game) }))));
        }
        _ => return Ok(Reply::Now(refusal(StatusCode::NOT_FOUND, "there is no such route"))),
    };
    Ok(match server.cache.request(&game, &position)? {
        Some(status) => Reply::Later { status, position, answer },
        None => Reply::Now(refusal(
            StatusCode::TOO_MANY_REQUESTS,
            "too many variants are being solved; ask again later",
        )),
    })
}
