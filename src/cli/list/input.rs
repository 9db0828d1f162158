//! The bytes of a list, from a file or as they arrive through a pipe.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use stonepurse_engine::runtime::sync::{Condvar, Mutex};

const CHUNK: usize = 1 << 16;
/// How many bytes a pipe may read ahead of the answers, until `Input::allow` grants more.
const LEAST_AHEAD: usize = 1 << 20;
/// A read of at least this many bytes suggests that the writer has flushed a full buffer, and that
/// more will follow.
const BULK: usize = 1 << 12;
/// After a read of `BULK` bytes, even `Patience::None` waits this long for more.
const NEXT_BULK: Duration = Duration::from_millis(50);
const MOMENT: Duration = Duration::from_millis(200);

/// How long to wait for more bytes from a pipe.
#[derive(Clone, Copy)]
pub(crate) enum Patience {
    /// Take what has arrived, and wait briefly only if bytes are arriving in bulk.
    None,
    /// Wait for up to `MOMENT`.
    Moment,
    /// Wait until bytes arrive, the input ends or the work is cancelled.
    Endless,
}

pub(super) enum Arrival {
    Bytes(Vec<u8>),
    NotYet,
    End,
}

pub(crate) enum Input {
    File(File),
    Pipe(Arc<Pipe>),
}

/// Input that a thread reads ahead, so that another program can write its whole list before reading
/// any answer.
#[derive(Default)]
pub(crate) struct Pipe {
    state: Mutex<Arrived>,
    changed: Condvar,
}

#[derive(Default)]
struct Arrived {
    bytes: VecDeque<u8>,
    allowed: usize,
    is_bulk: bool,
    end: Option<io::Result<()>>,
}

impl Input {
    /// Opens a file or a pipe. The path `-` stands for standard input.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Self::pipe(io::stdin());
        }
        let file = File::open(path)?;
        if file.metadata()?.is_file() { Ok(Self::File(file)) } else { Self::pipe(file) }
    }

    fn pipe(source: impl Read + Send + 'static) -> io::Result<Self> {
        let pipe = Arc::new(Pipe::default());
        let filled = pipe.clone();
        std::thread::Builder::new().spawn(move || {
            let end = filled.fill(source);
            filled.state.lock().end = Some(end);
            filled.changed.notify_all();
        })?;
        Ok(Self::Pipe(pipe))
    }

    /// Lets a pipe take this much memory for reading ahead.
    pub(super) fn allow(&self, bytes: u64) {
        if let Self::Pipe(pipe) = self {
            // Allow half, since the queue doubles its capacity when it grows.
            pipe.state.lock().allowed = (bytes / 2).try_into().unwrap_or(usize::MAX);
            pipe.changed.notify_all();
        }
    }

    pub(super) fn next(&mut self, patience: Patience) -> io::Result<Arrival> {
        match self {
            Self::Pipe(pipe) => pipe.next(patience),
            Self::File(file) => {
                let mut bytes = Vec::new();
                file.take(CHUNK as u64).read_to_end(&mut bytes)?;
                Ok(if bytes.is_empty() { Arrival::End } else { Arrival::Bytes(bytes) })
            }
        }
    }
}

impl Pipe {
    fn fill(&self, mut source: impl Read) -> io::Result<()> {
        let mut chunk = vec![0; CHUNK];
        loop {
            let len = match source.read(&mut chunk) {
                Ok(0) => return Ok(()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read?,
            };
            let mut state = self.state.lock();
            state.bytes.extend(&chunk[..len]);
            state.is_bulk = len >= BULK;
            self.changed.notify_all();
            let is_full = |state: &mut Arrived| state.bytes.len() >= state.allowed.max(LEAST_AHEAD);
            drop(self.changed.wait_while(state, is_full));
        }
    }

    fn next(&self, patience: Patience) -> io::Result<Arrival> {
        let mut state = self.state.lock();
        let longest = match patience {
            Patience::None if state.is_bulk => NEXT_BULK,
            Patience::None => Duration::ZERO,
            Patience::Moment | Patience::Endless => MOMENT,
        };
        let is_idle = |state: &mut Arrived| state.bytes.is_empty() && state.end.is_none();
        state = self.changed.wait_at_most(longest, state, is_idle);
        if state.bytes.is_empty() {
            state.is_bulk = false;
            return state.end.take().map_or(Ok(Arrival::NotYet), |end| end.map(|()| Arrival::End));
        }
        let len = state.bytes.len().min(CHUNK);
        let bytes = state.bytes.drain(..len).collect();
        self.changed.notify_all();
        Ok(Arrival::Bytes(bytes))
    }
}
