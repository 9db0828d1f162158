//! One connection: its time limit, and JSON for a request that cannot even be read.

use std::convert::Infallible;
use std::io;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use hyper::StatusCode;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::response::{Request, Response, refusal};

/// For a request to arrive whole, and for a connection to stay idle.
const PATIENCE: Duration = Duration::from_secs(10);
/// For a client to take the last words.
const LINGER: Duration = Duration::from_secs(1);

/// The future of a response is dropped if the client leaves.
pub(super) async fn serve<F: Future<Output = Response>>(
    mut stream: TcpStream,
    respond: impl Fn(Request) -> F,
) {
    let exchange = Exchange::default();
    let service = service_fn(|request| {
        let response = respond(request);
        async {
            let response = response.await;
            exchange.has_response.store(true, Relaxed);
            Ok::<_, Infallible>(response)
        }
    });
    let gate = TokioIo::new(Gate { stream: &mut stream, exchange: &exchange });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
    let response = match builder.serve_connection(gate, service).await {
        Err(error) if error.is_timeout() && exchange.has_begun.load(Relaxed) => {
            refusal(StatusCode::REQUEST_TIMEOUT, "only a part of the request came; send it again")
        }
        Err(error) if error.is_parse_too_large() => {
            refusal(StatusCode::URI_TOO_LONG, "the request is too long; shorten it")
        }
        Err(error) if error.is_parse() => refusal(StatusCode::BAD_REQUEST, "this is not HTTP/1"),
        _ => return,
    };
    // If the client has gone, there is nobody to tell.
    let _ = timeout(LINGER, close_with(&mut stream, &response)).await;
}

async fn close_with(stream: &mut TcpStream, response: &Response) -> io::Result<u64> {
    let text = format!(
        "HTTP/1.1 {}\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\
         connection: close\r\n\r\n{}",
        response.status(),
        response.body().len(),
        response.body()
    );
    stream.write_all(text.as_bytes()).await?;
    stream.shutdown().await?;
    // Closing with input unread would reset the connection, and lose the response.
    tokio::io::copy(stream, &mut tokio::io::sink()).await
}

/// How far the request at hand has got.
#[derive(Default)]
struct Exchange {
    has_begun: AtomicBool,
    has_response: AtomicBool,
}

/// Lets only our own responses out. hyper answers a bad request by itself, with an empty body.
struct Gate<'a> {
    stream: &'a mut TcpStream,
    exchange: &'a Exchange,
}

impl AsyncRead for Gate<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let read = ready!(Pin::new(&mut self.stream).poll_read(context, buffer));
        self.exchange.has_begun.store(true, Relaxed);
        Poll::Ready(read)
    }
}

impl AsyncWrite for Gate<'_> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if !self.exchange.has_response.load(Relaxed) {
            return Poll::Ready(Ok(bytes.len()));
        }
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    /// hyper has a whole response in its buffer at once, and flushes when that is written.
    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        if self.exchange.has_response.swap(false, Relaxed) {
            self.exchange.has_begun.store(false, Relaxed);
        }
        Poll::Ready(Ok(()))
    }

    /// The stream closes when its owner drops it.
    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
