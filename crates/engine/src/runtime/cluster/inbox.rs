//! The messages that have come to a rank, and wait to be read.

use std::collections::VecDeque;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{Message, Topic};
use crate::runtime::sync::{Condvar, Mutex};

/// The unread messages of one rank, in a queue for each topic.
#[derive(Default)]
pub struct Inbox {
    /// A topic has an entry only while it has unread messages.
    queues: Mutex<FxHashMap<Topic, VecDeque<Message>>>,
    arrival: Condvar,
}

impl Inbox {
    /// Adds a message to the queue of its topic, and wakes the threads that wait for messages.
    pub fn deliver(&self, topic: Topic, message: Message) {
        self.queues.lock().entry(topic).or_default().push_back(message);
        self.arrival.notify_all();
    }

    pub(super) fn take(&self, topic: Topic, patience: Duration) -> Option<Message> {
        let queues = self.queues.lock();
        let mut queues =
            self.arrival.wait_at_most(patience, queues, |all| !all.contains_key(&topic));
        let mut queue = queues.remove(&topic)?;
        let message = queue.pop_front();
        if !queue.is_empty() {
            queues.insert(topic, queue);
        }
        message
    }
}
