//! The JSON routes. Every route but `games` takes the fields `game` and `position`, and the rule
//! options under the names of their flags.

use std::sync::Arc;

use hyper::StatusCode;
use indexmap::IndexMap;
use serde_json::json;
use stonepurse_engine::app::AnyValues;
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::runtime::Control;
use strum::EnumString;
use tokio::task::spawn_blocking;

use super::cache::{Status, VariantCache};
use super::catalogue::Catalogue;
use super::matches::Question;
use super::query::{OF_MATCH, OF_POSITION, Query};
use super::queues::{Queues, Weight, joined};
use super::response::{Response, failure, refusal, success};
use super::{matches, pasted, view};

#[derive(Clone, Copy, EnumString)]
#[strum(serialize_all = "lowercase")]
enum Route {
    Probe,
    Line,
    Paths,
    Play,
    Read,
    Progress,
    Cancel,
    Match,
    Reply,
    Finish,
    Review,
    Outlook,
}

/// Why a request gets no values.
enum Unsolved {
    /// Too many solves are under way.
    Busy,
    Failed(Arc<Error>),
}

impl From<Error> for Unsolved {
    fn from(error: Error) -> Self {
        Self::Failed(Arc::new(error))
    }
}

type Answer = Result<Response, Unsolved>;

pub(super) struct Api {
    catalogue: Catalogue,
    cache: Arc<VariantCache>,
    queues: Queues,
}

impl Api {
    pub(super) fn new(catalogue: Catalogue, cache: Arc<VariantCache>) -> Self {
        Self { catalogue, queues: Queues::new(cache.clone()), cache }
    }

    pub(super) async fn answer(self: Arc<Self>, route: &str, query: &str) -> Response {
        if route == "games" {
            return success(&self.catalogue.games());
        }
        let Ok(route) = route.parse() else {
            return refusal(StatusCode::NOT_FOUND, "there is no such route");
        };
        let busy = "too many variants are being solved; ask again later";
        self.route(route, query.into()).await.unwrap_or_else(|unsolved| match unsolved {
            Unsolved::Busy => refusal(StatusCode::TOO_MANY_REQUESTS, busy),
            Unsolved::Failed(error) => failure(&error),
        })
    }

    async fn route(self: Arc<Self>, route: Route, query: String) -> Answer {
        use Route::*;
        let is_of_match = matches!(route, Read | Match | Reply | Finish | Review | Outlook);
        let fields = if is_of_match { OF_MATCH } else { OF_POSITION };
        let api = self.clone();
        let query = joined(spawn_blocking(move || Query::new(&query, fields, &api.catalogue)));
        let query = Arc::new(query.await?);
        match route {
            Probe => {
                self.solved(query, |values, at, control| Ok(success(&values.probe(at, control)?)))
                    .await
            }
            Line => {
                let line = |values: &dyn AnyValues, at: &str, control: &Control| {
                    Ok(success(&values.best_line(at, control)?))
                };
                self.solved(query, line).await
            }
            Paths => self.by_rules(query, paths).await,
            Play => self.by_rules(query, play).await,
            Read => self.by_rules(query, pasted::read).await,
            Progress => Ok(success(&self.cache.progress(&*query.game))),
            Cancel => {
                self.cache.dismiss(&*query.game);
                Ok(success(&json!({})))
            }
            Match => {
                let searches = query.text("time").is_some();
                self.of_match(query, view::of_match, searches).await
            }
            Reply => self.of_match(query, matches::reply, true).await,
            Finish => self.of_match(query, matches::finish, true).await,
            Review => self.of_match(query, matches::review, true).await,
            Outlook => self.of_match(query, view::outlook, true).await,
        }
    }

    /// Waits for the solve that the query's position needs.
    async fn values(&self, query: &Arc<Query>) -> Result<Arc<dyn AnyValues>, Unsolved> {
        let (cache, own) = (self.cache.clone(), query.clone());
        let request = joined(spawn_blocking(move || cache.request(&own.game, own.parsed.needs())));
        let mut status = request.await?.ok_or(Unsolved::Busy)?;
        let ended = status.wait_for(|status| !matches!(status, Status::Solving(_))).await;
        match ended.map(|status| status.clone()) {
            Ok(Status::Ready(values)) => Ok(values),
            Ok(Status::Failed(error)) => Err(Unsolved::Failed(error)),
            _ => Err(Error::Cancelled.into()),
        }
    }

    async fn by_rules(&self, query: Arc<Query>, answer: fn(&Query) -> Result<Response>) -> Answer {
        Ok(self.queues.run(weight(&query), Arc::new(move |_| answer(&query))).await?)
    }

    async fn solved(
        &self,
        query: Arc<Query>,
        answer: fn(&dyn AnyValues, &str, &Control) -> Result<Response>,
    ) -> Answer {
        let values = self.values(&query).await?;
        let weight = Weight { held: values.bytes(), ..weight(&query) };
        let work = move |control: &Control| answer(&*values, &query.position, control);
        Ok(self.queues.run(weight, Arc::new(work)).await?)
    }

    /// Answers from solved values if there can be any. `searches` says whether the answer searches
    /// if there are none.
    async fn of_match(
        &self,
        query: Arc<Query>,
        answer: fn(Question) -> Result<Response>,
        searches: bool,
    ) -> Answer {
        let values = match self.values(&query).await {
            Err(Unsolved::Failed(error)) if matches!(*error, Error::TooLarge { .. }) => None,
            values => Some(values?).filter(|values| values.covers(&query.parsed)),
        };
        let weight = Weight {
            held: values.as_ref().map_or(0, |values| values.bytes()),
            is_slow: searches && values.is_none(),
            ..weight(&query)
        };
        let work = move |control: &Control| {
            answer(Question { query: &query, values: values.as_ref(), control })
        };
        Ok(self.queues.run(weight, Arc::new(work)).await?)
    }
}

/// The page gets each move with its path and with the board after the move, so an answer is twice
/// the size of a plain record.
fn weight(query: &Query) -> Weight {
    Weight { held: 0, answer: query.game.answer_bytes().saturating_mul(2), is_slow: false }
}

/// The places that each move passes through.
fn paths(query: &Query) -> Result<Response> {
    let moves = query.game.moves(&query.position)?.into_iter();
    let paths: IndexMap<_, _> = moves.map(|legal| (legal.step, legal.trail.places)).collect();
    Ok(success(&paths))
}

fn play(query: &Query) -> Result<Response> {
    let to = query.game.play(&query.position, query.text("move").unwrap_or_default())?;
    Ok(success(&json!({ "to": to })))
}
