//! One connection, and its time limit.

use std::convert::Infallible;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;

use super::response::{Request, Response};

/// How long a request may take to arrive, and how long a connection may stay idle.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Answers requests until the client leaves. A response that is still being worked out is then
/// dropped, which cancels its work.
pub(super) async fn serve<F: Future<Output = Response>>(
    stream: TcpStream,
    respond: impl Fn(Request) -> F,
) {
    let service = service_fn(|request| {
        let response = respond(request);
        async { Ok::<_, Infallible>(response.await) }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(TIMEOUT);
    // hyper answers a malformed request itself. After any other failure, nobody is left to tell.
    let _ = builder.serve_connection(TokioIo::new(stream), service).await;
}
