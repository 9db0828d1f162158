//! The ranks of one job, and the messages that they send each other.
//!
//! Any thread may send and receive. Messages from one rank arrive in the order in which they were
//! sent.

mod inbox;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::inbox::Inbox;
use super::{Control, binary};
use crate::error::{Error, Result};

/// The rank that prints, and writes the results.
pub const LEADER: usize = 0;
/// How often a thread that waits for a message checks whether it should stop.
const PATIENCE: Duration = Duration::from_millis(20);

/// What a message is about. A receiver asks for one topic, so the topic decides who reads the
/// message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topic {
    /// The contribution of the rank with this number to an all-gather or a barrier.
    Gathering(usize),
    /// A request for cells of a slice, to the thread that serves a rank's slices.
    Slices,
    /// News of a tier that is solved.
    Solved,
    /// A message to the thread that hands out the variants of a sweep.
    Sweep,
    /// The answer to the question with this ticket.
    Answer(u64),
    /// Why a rank has given up.
    Failure,
}

/// What one rank sends to another: a *note*, which is a record in bincode, and then any raw bytes.
#[derive(Clone)]
pub struct Message {
    /// The rank that sent the message.
    pub from: usize,
    /// The encoded note, followed by the raw bytes.
    pub bytes: Arc<Vec<u8>>,
}

impl Message {
    /// Decodes the note, and returns it with the raw bytes. Fails if the note does not decode as a
    /// `T`, which means that the sender is doing other work than this rank.
    pub fn open<T: DeserializeOwned>(&self) -> Result<(T, &[u8])> {
        binary::decode(&self.bytes).ok_or_else(|| out_of_step(self.from))
    }
}

fn out_of_step(rank: usize) -> Error {
    Error::Request(format!(
        "rank {rank} does other work than this one; start the same program with the same arguments on all"
    ))
}

/// Sends a message to another rank's inbox, without waiting for the message to arrive.
type Post = dyn Fn(usize, Topic, Message) + Send + Sync;

/// One rank's view of its job.
#[derive(Clone)]
pub struct Cluster {
    /// The number of this rank, from 0.
    pub rank: usize,
    /// How many ranks the job has.
    pub ranks: usize,
    inbox: Arc<Inbox>,
    post: Arc<Post>,
    tickets: Arc<AtomicU64>,
}

impl Cluster {
    /// The view of rank `rank` out of `ranks`. Messages for this rank must be delivered to `inbox`.
    /// `post` sends a message to the rank with the given number, without waiting for the message to
    /// arrive.
    pub fn new(rank: usize, ranks: usize, inbox: Arc<Inbox>, post: Arc<Post>) -> Self {
        Self { rank, ranks, inbox, post, tickets: Arc::default() }
    }

    /// One view for each rank of a job whose ranks are threads of this process, as in tests.
    pub fn in_one_process(ranks: usize) -> Vec<Self> {
        let inboxes: Vec<Arc<Inbox>> = (0..ranks).map(|_| Arc::default()).collect();
        let all = inboxes.clone();
        let post: Arc<Post> = Arc::new(move |to, topic, message| all[to].deliver(topic, message));
        let rank = |(rank, inbox)| Self::new(rank, ranks, inbox, post.clone());
        inboxes.into_iter().enumerate().map(rank).collect()
    }

    /// Whether this rank is the [`LEADER`].
    pub fn is_leader(&self) -> bool {
        self.rank == LEADER
    }

    pub(crate) fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.ranks).filter(|&rank| rank != self.rank)
    }

    /// Makes a message from this rank, with `note` encoded and the `enclosed` bytes after it.
    pub fn message(&self, note: &impl Serialize, enclosed: &[u8]) -> Message {
        Message { from: self.rank, bytes: Arc::new([&binary::encode(note), enclosed].concat()) }
    }

    /// Sends a message to the rank `to`, which may be this rank, without waiting for it to arrive.
    pub fn send(&self, to: usize, topic: Topic, message: Message) {
        if to == self.rank {
            self.inbox.deliver(topic, message)
        } else {
            (self.post)(to, topic, message)
        }
    }

    pub(crate) fn broadcast(&self, topic: Topic, message: &Message) {
        self.others().for_each(|rank| self.send(rank, topic, message.clone()));
    }

    /// A fresh topic, on which the answer to one question is to come back.
    pub(crate) fn ticket(&self) -> Topic {
        Topic::Answer(self.tickets.fetch_add(1, Relaxed))
    }

    /// Waits for the next message on `topic`. `gives_up` is called regularly during the wait, and
    /// if it returns `true`, the result is `None`.
    pub fn receive_unless(&self, topic: Topic, gives_up: &dyn Fn() -> bool) -> Option<Message> {
        loop {
            match self.inbox.take(topic, PATIENCE) {
                None if !gives_up() => {}
                message => return message,
            }
        }
    }

    pub(crate) fn receive(&self, topic: Topic, control: &Control) -> Result<Message> {
        self.receive_unless(topic, &|| control.is_cancelled()).ok_or(Error::Cancelled)
    }

    /// An all-gather: sends a message to all other ranks, and returns the messages that they send.
    /// All ranks must make their all-gathers in the same order.
    pub(crate) fn gather(&self, message: &Message, control: &Control) -> Result<Vec<Message>> {
        self.broadcast(Topic::Gathering(self.rank), message);
        self.others().map(|rank| self.receive(Topic::Gathering(rank), control)).collect()
    }

    /// Like [`gather`](Self::gather), but sends one note and returns the other ranks' notes,
    /// decoded.
    pub(crate) fn gather_notes<T>(&self, note: &T, control: &Control) -> Result<Vec<T>>
    where
        T: Serialize + DeserializeOwned,
    {
        let messages = self.gather(&self.message(note, &[]), control)?;
        messages.iter().map(|message| Ok(message.open()?.0)).collect()
    }

    /// Waits until all ranks have reached this barrier.
    pub fn barrier(&self, control: &Control) -> Result<()> {
        self.gather_notes(&(), control).map(drop)
    }

    /// A barrier that fails unless all ranks pass the same `work` and run the same release.
    pub(crate) fn agree(&self, work: &impl Serialize, control: &Control) -> Result<()> {
        let own = self.message(&(env!("CARGO_PKG_VERSION"), work), &[]);
        let other =
            self.gather(&own, control)?.into_iter().find(|message| message.bytes != own.bytes);
        other.map_or(Ok(()), |message| Err(out_of_step(message.from)))
    }
}
