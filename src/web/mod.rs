//! The explorer's server: the page, and guards round the JSON routes.

mod api;
mod cache;

use std::net::{IpAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::get;
pub(crate) use cache::VariantCache;

use self::api::refusal;
use crate::app::Registry;
use crate::error::{Error, Result};
use crate::runtime::Control;

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// The page's files: route, type and contents.
const FILES: &[(&str, &str, &str)] = &[
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("page/style.css")),
    ("/address.js", SCRIPT, include_str!("page/address.js")),
    ("/api.js", SCRIPT, include_str!("page/api.js")),
    ("/app.js", SCRIPT, include_str!("page/app.js")),
    ("/dom.js", SCRIPT, include_str!("page/dom.js")),
    ("/panels.js", SCRIPT, include_str!("page/panels.js")),
    ("/purses.js", SCRIPT, include_str!("page/purses.js")),
    ("/stones.js", SCRIPT, include_str!("page/stones.js")),
];

/// Serves until `control` is cancelled.
pub(crate) fn serve(
    listener: TcpListener,
    registry: Registry,
    cache: VariantCache,
    control: &Control,
) -> Result<()> {
    let failed = Error::at("the server");
    let on_loopback = listener.local_addr().map_err(&failed)?.ip().to_canonical().is_loopback();
    let mut router = api::routes().with_state(Arc::new(api::Server::new(registry, cache)?));
    for &(route, kind, contents) in FILES {
        router = router
            .route(route, get(move || async move { ([(header::CONTENT_TYPE, kind)], contents) }));
    }
    let router = router.fallback(async || refusal(StatusCode::NOT_FOUND, "there is no such page"));
    let router = router.layer(middleware::from_fn_with_state(on_loopback, guard));

    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(64)
        .build()
        .map_err(&failed)?;
    let outcome = runtime.block_on(async {
        listener.set_nonblocking(true)?;
        tokio::spawn(
            axum::serve(tokio::net::TcpListener::from_std(listener)?, router).into_future(),
        );
        while !control.is_cancelled() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    });
    runtime.shutdown_background();
    outcome.map_err(failed).and_then(|()| control.check())
}

/// Keeps other sites out: by a name that they point at loopback, or by requests from their pages.
async fn guard(State(on_loopback): State<bool>, request: Request, next: Next) -> Response {
    let host = text_of(&request, "host");
    let site = text_of(&request, "sec-fetch-site");
    let mut response = if on_loopback && !host.is_some_and(is_loopback) {
        refusal(StatusCode::FORBIDDEN, "the Host header is foreign; use localhost or 127.0.0.1")
    } else if request.uri().path().starts_with("/api/") && site == Some("cross-site") {
        refusal(StatusCode::FORBIDDEN, "other sites may not ask this server")
    } else {
        next.run(request).await
    };
    let policy =
        "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'";
    response.headers_mut().extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy)),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
        (header::CACHE_CONTROL, HeaderValue::from_static("no-cache")),
    ]);
    response
}

fn text_of<'a>(request: &'a Request, header: &str) -> Option<&'a str> {
    request.headers().get(header)?.to_str().ok()
}

fn is_loopback(host: &str) -> bool {
    !host.contains('@')
        && host.parse::<Authority>().is_ok_and(|authority| {
            let address = authority.host().trim_matches(['[', ']']).parse::<IpAddr>();
            authority.host().eq_ignore_ascii_case("localhost")
                || address.is_ok_and(|address| address.is_loopback())
        })
}
