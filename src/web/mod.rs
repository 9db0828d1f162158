//! The explorer's server: the page, and the JSON routes.

mod api;
mod cache;
mod connection;
mod files;
mod guard;
mod query;
mod queues;
mod response;
mod view;

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use hyper::header::{ALLOW, HeaderValue};
use hyper::{Method, StatusCode};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::runtime::Control;

use self::api::Api;
pub(crate) use self::cache::VariantCache;
use self::guard::{API_PREFIX, Guard};
use self::response::{Request, Response, refusal};
use crate::app::Registry;

/// How often the server checks for Ctrl-C, and for solves that nobody waits for.
const TICK: Duration = Duration::from_millis(100);

/// Serves until `control` is cancelled.
pub(crate) fn serve(
    listener: TcpListener,
    registry: Registry,
    cache: VariantCache,
    control: &Control,
) -> Result<()> {
    let failed = Error::at("the server");
    let guard = Guard::new(listener.local_addr().map_err(&failed)?.ip());
    let cache = Arc::new(cache);
    let api = Arc::new(Api::new(registry, cache.clone()));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(&failed)?;
    let outcome = runtime.block_on(async {
        listener.set_nonblocking(true)?;
        tokio::spawn(accept(tokio::net::TcpListener::from_std(listener)?, guard, api));
        while !control.is_cancelled() {
            tokio::time::sleep(TICK).await;
            cache.cancel_abandoned();
        }
        Ok(())
    });
    runtime.shutdown_background();
    outcome.map_err(failed).and_then(|()| control.check())
}

async fn accept(listener: tokio::net::TcpListener, guard: Guard, api: Arc<Api>) {
    loop {
        let api = api.clone();
        let respond = move |request| respond(guard, api.clone(), request);
        match listener.accept().await {
            Ok((stream, _)) => _ = tokio::spawn(connection::serve(stream, respond)),
            // The process may have run out of file descriptors. Wait for some connections to end.
            Err(_) => tokio::time::sleep(TICK).await,
        }
    }
}

async fn respond(guard: Guard, api: Arc<Api>, request: Request) -> Response {
    let path = request.uri().path();
    if let Some(why) = guard.objection(&request) {
        refusal(StatusCode::FORBIDDEN, why)
    } else if ![Method::GET, Method::HEAD].contains(request.method()) {
        let mut response = refusal(StatusCode::METHOD_NOT_ALLOWED, "this server answers only GET");
        response.headers_mut().insert(ALLOW, HeaderValue::from_static("GET,HEAD"));
        response
    } else if let Some(route) = path.strip_prefix(API_PREFIX) {
        api.answer(route, request.uri().query().unwrap_or_default()).await
    } else {
        files::find(path).unwrap_or_else(|| refusal(StatusCode::NOT_FOUND, "there is no such page"))
    }
}
