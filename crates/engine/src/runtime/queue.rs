//! Numbered results that threads finish in any order, and hand on in the order of their numbers.

use std::collections::VecDeque;

use super::sync::{Condvar, Mutex};

pub(super) struct Queue<T> {
    state: Mutex<State<T>>,
    moved: Condvar,
}

struct State<T> {
    /// The first number that is not handed on yet.
    next: usize,
    /// The results from `next` on. An entry is `None` if its result is unfinished or claimed.
    waiting: VecDeque<Option<T>>,
    is_stopped: bool,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        let state = State { next: 0, waiting: VecDeque::new(), is_stopped: false };
        Self { state: Mutex::new(state), moved: Condvar::default() }
    }
}

impl<T> Queue<T> {
    /// Waits until `number` is among the next `room` numbers to be handed on. Returns `false` if
    /// the queue has stopped.
    pub(super) fn wait_for_room(&self, number: usize, room: usize) -> bool {
        let is_early = |state: &mut State<T>| !state.is_stopped && number >= state.next + room;
        !self.moved.wait_while(self.state.lock(), is_early).is_stopped
    }

    pub(super) fn put(&self, number: usize, result: T) {
        let State { next, waiting, .. } = &mut *self.state.lock();
        let place = number - *next;
        waiting.resize_with(waiting.len().max(place + 1), || None);
        waiting[place] = Some(result);
    }

    /// Takes the next result in order, if that result is finished. No further result can be claimed
    /// until [`release`](Self::release) is called.
    pub(super) fn claim(&self) -> Option<T> {
        self.state.lock().waiting.front_mut()?.take()
    }

    pub(super) fn release(&self) {
        let mut state = self.state.lock();
        state.next += 1;
        state.waiting.pop_front();
        self.moved.notify_all();
    }

    pub(super) fn stop(&self) {
        self.state.lock().is_stopped = true;
        self.moved.notify_all();
    }
}
