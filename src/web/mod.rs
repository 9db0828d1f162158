//! The explorer's server: the page, and guards round the JSON routes.

mod api;
mod cache;
mod response;

use std::net::{IpAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use cache::VariantCache;
use hyper::body::Incoming;
use hyper::header::{self, HeaderValue};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::TokioIo;

use self::api::Server;
use self::response::{Response, document, refusal};
use crate::app::Registry;
use crate::error::{Error, Result};
use crate::runtime::Control;

type Request = hyper::Request<Incoming>;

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
    let server = Arc::new(Server::new(registry, cache)?);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(64)
        .build()
        .map_err(&failed)?;
    let outcome = runtime.block_on(async {
        listener.set_nonblocking(true)?;
        let on_loopback = listener.local_addr()?.ip().to_canonical().is_loopback();
        tokio::spawn(accept(tokio::net::TcpListener::from_std(listener)?, server, on_loopback));
        while !control.is_cancelled() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    });
    runtime.shutdown_background();
    outcome.map_err(failed).and_then(|()| control.check())
}

async fn accept(listener: tokio::net::TcpListener, server: Arc<Server>, on_loopback: bool) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The process may have run out of files, until some connections end.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let server = server.clone();
        let service = service_fn(move |request| {
            let response = guard(server.clone(), on_loopback, request);
            async { Ok::<_, std::convert::Infallible>(response.await) }
        });
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

async fn route(server: Arc<Server>, request: &Request) -> Response {
    let path = request.uri().path();
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        refusal(StatusCode::METHOD_NOT_ALLOWED, "only GET is answered")
    } else if let Some(route) = path.strip_prefix("/api/") {
        api::answer(server, route.into(), request.uri().query().unwrap_or_default()).await
    } else if let Some(&(_, kind, contents)) = FILES.iter().find(|&&(route, ..)| route == path) {
        document(kind, contents)
    } else {
        refusal(StatusCode::NOT_FOUND, "there is no such page")
    }
}

/// Keeps other sites out: by a name that they point at loopback, or by requests from their pages.
async fn guard(server: Arc<Server>, on_loopback: bool, request: Request) -> Response {
    let host = text_of(&request, "host");
    let site = text_of(&request, "sec-fetch-site");
    let mut response = if on_loopback && !host.is_some_and(is_loopback) {
        refusal(StatusCode::FORBIDDEN, "the Host header is foreign; use localhost or 127.0.0.1")
    } else if request.uri().path().starts_with("/api/") && site == Some("cross-site") {
        refusal(StatusCode::FORBIDDEN, "other sites may not ask this server")
    } else {
        route(server, &request).await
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
