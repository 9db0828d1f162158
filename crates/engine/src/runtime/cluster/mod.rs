//! The ranks of one job, and the letters that they send each other.
//!
//! Any thread may send and receive. Letters from one rank arrive in the order in which they were sent.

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

/// Who is to read a letter.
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
pub struct Letter {
    pub from: usize,
    pub bytes: Arc<Vec<u8>>,
}

impl Letter {
    pub fn open<T: DeserializeOwned>(&self) -> Result<(T, &[u8])> {
        binary::decode(&self.bytes).ok_or_else(|| out_of_step(self.from))
    }
}

fn out_of_step(rank: usize) -> Error {
    Error::Request(format!(
        "rank {rank} does other work than this one; start the same program with the same arguments on all"
    ))
}

/// Carries a letter to another rank's inbox, without waiting for it to arrive.
type Post = dyn Fn(usize, Topic, Letter) + Send + Sync;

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
        let post: Arc<Post> = Arc::new(move |to, topic, letter| all[to].deliver(topic, letter));
        let rank = |(rank, inbox)| Self::new(rank, ranks, inbox, post.clone());
        inboxes.into_iter().enumerate().map(rank).collect()
    }

    pub fn is_leader(&self) -> bool {
        self.rank == LEADER
    }

    pub(crate) fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.ranks).filter(|&rank| rank != self.rank)
    }

    pub fn letter(&self, note: &impl Serialize, enclosed: &[u8]) -> Letter {
        Letter { from: self.rank, bytes: Arc::new([&binary::encode(note), enclosed].concat()) }
    }

    pub fn send(&self, to: usize, topic: Topic, letter: Letter) {
        if to == self.rank {
            self.inbox.deliver(topic, letter)
        } else {
            (self.post)(to, topic, letter)
        }
    }

    pub(crate) fn broadcast(&self, topic: Topic, letter: &Letter) {
        self.others().for_each(|rank| self.send(rank, topic, letter.clone()));
    }

    /// A topic for the answer to one question.
    pub(crate) fn ticket(&self) -> Topic {
        Topic::Answer(self.tickets.fetch_add(1, Relaxed))
    }

    /// The next letter, unless `gives_up` comes true first.
    pub fn receive_unless(&self, topic: Topic, gives_up: &dyn Fn() -> bool) -> Option<Letter> {
        loop {
            match self.inbox.take(topic, PATIENCE) {
                None if !gives_up() => {}
                letter => return letter,
            }
        }
    }

    pub(crate) fn receive(&self, topic: Topic, control: &Control) -> Result<Letter> {
        self.receive_unless(topic, &|| control.is_cancelled()).ok_or(Error::Cancelled)
    }

    /// Gives a letter to all other ranks, and returns theirs. All must gather in the same order.
    pub(crate) fn gather(&self, letter: &Letter, control: &Control) -> Result<Vec<Letter>> {
        self.broadcast(Topic::Gathering(self.rank), letter);
        self.others().map(|rank| self.receive(Topic::Gathering(rank), control)).collect()
    }

    /// The same for notes.
    pub(crate) fn gather_notes<T>(&self, note: &T, control: &Control) -> Result<Vec<T>>
    where
        T: Serialize + DeserializeOwned,
    {
        let letters = self.gather(&self.letter(note, &[]), control)?;
        letters.iter().map(|letter| Ok(letter.open()?.0)).collect()
    }

    /// Waits until all ranks have come here.
    pub fn meet(&self, control: &Control) -> Result<()> {
        self.gather_notes(&(), control).map(drop)
    }

    /// The same, and fails unless they all name the same work.
    pub(crate) fn agree(&self, work: &impl Serialize, control: &Control) -> Result<()> {
        let own = self.letter(&(env!("CARGO_PKG_VERSION"), work), &[]);
        let other =
            self.gather(&own, control)?.into_iter().find(|letter| letter.bytes != own.bytes);
        other.map_or(Ok(()), |letter| Err(out_of_step(letter.from)))
    }
}
