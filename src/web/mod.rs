//! The explorer's server: the page, and the JSON routes.

mod api;
mod cache;
mod catalogue;
mod connection;
mod files;
mod guard;
mod matches;
mod pasted;
mod query;
mod queues;
mod response;
mod view;

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use hyper::header::{ALLOW, HeaderValue};
use hyper::{Method, StatusCode};
use stonepurse_engine::app::{AnyGame, AnyValues};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::runtime::Control;

use self::api::Api;
use self::cache::{Solved, VariantCache};
use self::catalogue::Catalogue;
use self::guard::{API_PREFIX, Guard};
use self::response::{Request, Response, refusal};
use crate::app::Registry;

/// How often the server checks for Ctrl-C, and for solves that nobody waits for.
const TICK: Duration = Duration::from_millis(100);

/// The explorer's server, which `serve` runs.
pub struct Explorer {
    listener: TcpListener,
    address: SocketAddr,
    registry: Registry,
    solved: Vec<Solved>,
}

impl Explorer {
    /// Listens for requests about the games of `registry`. The port 0 is any that is free. Whoever
    /// can reach `host` can make this machine solve.
    ///
    /// # Errors
    /// [`Error::Request`] if the port is taken, or the address is not this machine's.
    pub fn bind(registry: Registry, host: IpAddr, port: u16) -> Result<Self> {
        let taken = |error| {
            Error::Request(format!(
                "cannot listen on port {port} of {host} ({error}); choose another ‹port› or ‹host›"
            ))
        };
        let listener = TcpListener::bind((host, port)).map_err(taken)?;
        let address = listener.local_addr().map_err(taken)?;
        Ok(Self { listener, address, registry, solved: Vec::new() })
    }

    /// Answers for `game` from `values`. The page opens with the first such game, which need not be
    /// in the registry.
    pub fn offer(&mut self, game: Arc<dyn AnyGame>, values: Arc<dyn AnyValues>) {
        self.solved.push((game, values));
    }

    /// The page's address.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Serves until `control` is cancelled. Its memory is for the server's own solves and searches.
    ///
    /// # Errors
    /// [`Error::Cancelled`] in the end, or [`Error::Io`] if the server cannot start.
    pub fn run(self, control: &Control) -> Result<()> {
        let Self { listener, address, registry, solved } = self;
        let failed = Error::at("the server");
        let cache = Arc::new(VariantCache::new(&solved, control));
        let solved = solved.into_iter().map(|(game, _)| game).collect();
        let api = Arc::new(Api::new(Catalogue { registry, solved }, cache.clone()));
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(&failed)?;
        let outcome = runtime.block_on(async {
            listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(listener)?;
            tokio::spawn(accept(listener, Guard::new(address.ip()), api));
            while !control.is_cancelled() {
                tokio::time::sleep(TICK).await;
                cache.cancel_abandoned();
            }
            Ok(())
        });
        cache.cancel_all();
        runtime.shutdown_timeout(5 * TICK);
        outcome.map_err(failed).and_then(|()| control.check())
    }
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
