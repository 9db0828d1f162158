//! The ranks of one job, and the messages that they send each other.
//!
//! Any thread may send and receive. Messages from one rank arrive in the order in which they were sent.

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
/// So often a thread that waits looks whether it should stop.
const PATIENCE: Duration = Duration::from_millis(20);

/// Who is to read a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topic {
    /// What this rank adds to a gathering.
    Gathering(usize),
    /// A question for the thread that lends slices.
    Slices,
    /// News of a tier that is solved.
    Solved,
    /// For the thread that hands out the variants of a sweep.
    Sweep,
    /// The answer to the question with this ticket.
    Answer(u64),
    /// Why a rank has given up.
    Failure,
}

/// A note in bincode, and any bytes after it.
#[derive(Clone)]
pub struct Message {
    pub from: usize,
    pub bytes: Arc<Vec<u8>>,
}

impl Message {
    pub fn open<T: DeserializeOwned>(&self) -> Result<(T, &[u8])> {
        binary::decode(&self.bytes).ok_or_else(|| out_of_step(self.from))
    }
}

fn out_of_step(rank: usize) -> Error {
    Error::Request(format!(
        "rank {rank} does other work than this one; start the same program with the same arguments on all"
    ))
}

/// Carries a message to another rank's inbox, without waiting for it to arrive.
type Post = dyn Fn(usize, Topic, Message) + Send + Sync;

/// One rank's view of its job.
#[derive(Clone)]
pub struct Cluster {
    pub rank: usize,
    pub ranks: usize,
    inbox: Arc<Inbox>,
    post: Arc<Post>,
    tickets: Arc<AtomicU64>,
}

impl Cluster {
    pub fn new(rank: usize, ranks: usize, inbox: Arc<Inbox>, post: Arc<Post>) -> Self {
        Self { rank, ranks, inbox, post, tickets: Arc::default() }
    }

    /// The ranks of a job whose ranks are threads.
    pub fn in_one_process(ranks: usize) -> Vec<Self> {
        let inboxes: Vec<Arc<Inbox>> = (0..ranks).map(|_| Arc::default()).collect();
        let all = inboxes.clone();
        let post: Arc<Post> = Arc::new(move |to, topic, message| all[to].deliver(topic, message));
        let rank = |(rank, inbox)| Self::new(rank, ranks, inbox, post.clone());
        inboxes.into_iter().enumerate().map(rank).collect()
    }

    pub fn is_leader(&self) -> bool {
        self.rank == LEADER
    }

    pub(crate) fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.ranks).filter(|&rank| rank != self.rank)
    }

    pub fn message(&self, note: &impl Serialize, enclosed: &[u8]) -> Message {
        Message { from: self.rank, bytes: Arc::new([&binary::encode(note), enclosed].concat()) }
    }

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

    /// A topic for the answer to one question.
    pub(crate) fn ticket(&self) -> Topic {
        Topic::Answer(self.tickets.fetch_add(1, Relaxed))
    }

    /// The next message, unless `gives_up` comes true first.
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

    /// Gives a message to all other ranks, and returns theirs. All must gather in the same order.
    pub(crate) fn gather(&self, message: &Message, control: &Control) -> Result<Vec<Message>> {
        self.broadcast(Topic::Gathering(self.rank), message);
        self.others().map(|rank| self.receive(Topic::Gathering(rank), control)).collect()
    }

    /// The same for notes.
    pub(crate) fn gather_notes<T>(&self, note: &T, control: &Control) -> Result<Vec<T>>
    where
        T: Serialize + DeserializeOwned,
    {
        let messages = self.gather(&self.message(note, &[]), control)?;
        messages.iter().map(|message| Ok(message.open()?.0)).collect()
    }

    /// Waits until all ranks have come here.
    pub fn barrier(&self, control: &Control) -> Result<()> {
        self.gather_notes(&(), control).map(drop)
    }

    /// The same, and fails unless they all name the same work.
    pub(crate) fn agree(&self, work: &impl Serialize, control: &Control) -> Result<()> {
        let own = self.message(&(env!("CARGO_PKG_VERSION"), work), &[]);
        let other =
            self.gather(&own, control)?.into_iter().find(|message| message.bytes != own.bytes);
        other.map_or(Ok(()), |message| Err(out_of_step(message.from)))
    }
}
