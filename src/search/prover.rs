//! One thread's depth-first proof of "at least `need`?", on a stack of its own.
//!
//! Inside a layer, one side is content with endless play and the other must get out. So a move to
//! a position that is still *open* counts for the content side, but only on the ground that this
//! position does too. Such answers stay out of the shared table. As in Tarjan's algorithm, they
//! wait on a stack until the first position of their component is answered:
//!
//! - for the content side: the component is a trap that the other cannot leave, and all are proved;
//! - for the other side: they may rest on a false ground, and are dropped.
//!
//! An answer for the side that must get out never rests on a cycle.

use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::memory::{Entry, Key};
use super::test::{Answer, Ground, TO_THE_END, Test, Verdict};
use crate::error::{Error, Result};
use crate::model::Game;

/// A position that has taken this many nodes is worth sharing out.
const LARGE: u64 = 8;
/// The nodes between two looks at the other threads, and between two looks at the limits.
const SHARE_EVERY: u64 = 32;
const POLL_EVERY: u64 = 1024;
/// A node can have very many moves, so this many also call for a look at the limits.
const POLL_MOVES: u64 = 1 << 15;

/// A position with its question.
#[derive(Clone)]
struct Node<P> {
    position: P,
    key: Option<Key>,
    need: i32,
    standing: i32,
    /// Whether its parent has the same side to move.
    again: bool,
    put_off: bool,
    /// Its number among the parent's moves.
    number: u32,
    promise: i32,
}

struct Frame {
    /// Its place in `nodes`. The successors that it has yet to try are `next..nodes.len()`.
    node: usize,
    first: usize,
    next: usize,
    depth: u32,
    /// The best move so far; its ground is the weakest of all moves until one is good enough.
    answer: Answer,
    best: (u32, Option<Key>),
    /// Its place in `open`, if it can lie on a cycle.
    open: Option<u32>,
    visited_before: u64,
}

pub(super) struct Prover<'a, G: Game> {
    test: &'a Test<'a, G>,
    leads: bool,
    shared: bool,
    nodes: Vec<Node<G::Position>>,
    frames: Vec<Frame>,
    /// How many frames, from the root, are marked as busy.
    marked: usize,
    open: Vec<(Node<G::Position>, u16)>,
    open_at: FxHashMap<G::Position, u32>,
    visited: u64,
    /// The nodes and the moves since the last look at the limits.
    unpolled: (u64, u64),
}

fn proof(bound: i32) -> Answer {
    Answer { bound, ground: Ground::Proof }
}

impl<'a, G: Game> Prover<'a, G> {
    pub(super) fn new(test: &'a Test<'a, G>, leads: bool, shared: bool) -> Self {
        let (nodes, frames, open, open_at) = Default::default();
        Self {
            test,
            leads,
            shared,
            nodes,
            frames,
            marked: 0,
            open,
            open_at,
            visited: 0,
            unpolled: (0, 0),
        }
    }

    pub(super) fn run(
        mut self,
        root: &G::Position,
        need: i32,
        depth: u32,
    ) -> Result<Option<Verdict>> {
        let verdict = self.walk(root, need, depth);
        self.unmark(0);
        self.test.nodes.fetch_add(self.unpolled.0, Relaxed);
        verdict
    }

    fn walk(&mut self, root: &G::Position, need: i32, depth: u32) -> Result<Option<Verdict>> {
        let game = self.test.game;
        let (key, standing) = (game.key(root).map(Key::new), game.standing(root).halves());
        let position = root.clone();
        self.nodes.push(Node {
            position,
            key,
            need,
            standing,
            again: true,
            put_off: false,
            number: 0,
            promise: 0,
        });
        self.expand(0, depth, key.and_then(|key| self.test.memory.get(key)))?;
        loop {
            let top = self.frames.len() - 1;
            let frame = &mut self.frames[top];
            if frame.answer.bound >= self.nodes[frame.node].need || frame.next == self.nodes.len() {
                let (node, best, answer) = (frame.node, frame.best.0, self.conclude());
                match self.frames.last_mut() {
                    Some(parent) => parent.absorb(&self.nodes, node, answer),
                    None => return Ok(Some((answer, best as usize))),
                }
                continue;
            }
            let (at, depth) = (frame.next, frame.depth - u32::from(frame.depth != TO_THE_END));
            // The first move tried most often settles the question, so all threads help with it.
            let (eldest, node) = (at == frame.first && frame.best.1.is_none(), &mut self.nodes[at]);
            if self.shared
                && !eldest
                && !node.put_off
                && node.key.is_some_and(|key| self.test.busy.has(key))
            {
                node.put_off = true;
                self.nodes[at..].rotate_left(1);
                continue;
            }
            frame.next += 1;
            let entry = node.key.and_then(|key| self.test.memory.get(key));
            match self.known(&self.nodes[at], entry, depth) {
                Some(answer) => self.frames[top].absorb(&self.nodes, at, answer),
                None => {
                    let is_large = self.frames[top].visited_before + LARGE <= self.visited;
                    self.expand(at, depth, entry)?;
                    if self.shared && !eldest && is_large {
                        self.mark();
                    }
                    let is_due =
                        self.visited.is_multiple_of(SHARE_EVERY) || self.unpolled.1 >= POLL_MOVES;
                    if is_due && !self.look_round()? {
                        return Ok(None);
                    }
                }
            }
        }
    }

    /// An answer that needs no moves.
    #[inline]
    fn known(&self, node: &Node<G::Position>, entry: Option<Entry>, depth: u32) -> Option<Answer> {
        if let Some(answer) = node.recall(entry) {
            return Some(answer);
        }
        if self.test.game.can_cycle(&node.position)
            && let Some(&open) = self.open_at.get(&node.position)
        {
            let bound = if node.is_content() { node.need } else { node.need - 1 };
            return Some(Answer { bound, ground: Ground::Cycle(open) });
        }
        (depth == 0).then_some(Answer { bound: node.standing, ground: Ground::Guess })
    }

    /// Pushes a frame with a node's successors. Those that the rules or a table settle are
    /// absorbed at once, so a good one ends the frame before any is searched.
    #[inline]
    fn expand(&mut self, at: usize, depth: u32, entry: Option<Entry>) -> Result<()> {
        let (Test { game, memory, table, .. }, first) = (self.test, self.nodes.len());
        let Node { position, need, .. } = self.nodes[at].clone();
        let open = game.can_cycle(&position).then(|| {
            self.open_at.insert(position.clone(), self.open.len() as u32);
            self.open.push((self.nodes[at].clone(), 0));
            self.open.len() as u32 - 1
        });
        let answer = proof(-i32::MAX);
        let mut frame = Frame {
            node: at,
            first,
            next: first,
            depth,
            answer,
            best: (0, None),
            open,
            visited_before: self.visited,
        };
        self.visited += 1;

        let (mover, hint, mut number) =
            (game.to_move(&position), entry.map_or(0, |entry| entry.hint), 0);
        game.for_each_move(&position, |_, next| {
            number += 1;
            if frame.answer.bound >= need {
                return;
            }
            let again = game.to_move(&next) == mover;
            let next_need = if again { need } else { 1 - need };
            let (lower, upper) =
                game.result(&next).map_or_else(|| game.bounds(&next), |value| (value, value));
            if lower.halves() >= next_need || upper.halves() < next_need {
                let bound = if lower.halves() >= next_need { lower } else { upper };
                return frame.raise(need, (again, proof(bound.halves())), (number - 1, None));
            }
            let key = game.key(&next).map(Key::new);
            key.inspect(|&key| memory.prefetch(key));

            let standing = game.standing(&next).halves();
            self.nodes.push(Node {
                position: next,
                key,
                need: next_need,
                standing,
                again,
                put_off: false,
                number: number - 1,
                promise: 0,
            });
        });

        self.unpolled = (self.unpolled.0 + 1, self.unpolled.1 + u64::from(number));
        if let Some(table) = table {
            self.sift(&mut frame, |node| {
                Ok(table.get(&node.position)?.map(|value| proof(value.halves())))
            })?;
        }
        // This gives the buckets time to arrive.
        if frame.answer.bound < need && self.nodes.len() > first + 1 {
            for node in &mut self.nodes[first..] {
                let hinted = node.key.is_some_and(|key| key.tag() == hint);
                node.promise =
                    if hinted { i32::MAX } else { game.promise(&position, &node.position) };
            }
        }
        self.sift(&mut frame, |node| Ok(node.recall(node.key.and_then(|key| memory.get(key)))))?;
        self.nodes[first..].sort_by_key(|node| std::cmp::Reverse(node.promise));
        self.frames.push(frame);
        Ok(())
    }

    /// Absorbs and drops the successors that `known` answers, and drops all after a good one.
    #[inline(always)]
    fn sift(
        &mut self,
        frame: &mut Frame,
        known: impl Fn(&Node<G::Position>) -> Result<Option<Answer>>,
    ) -> Result<()> {
        let (need, mut end) = (self.nodes[frame.node].need, frame.first);
        for child in frame.first..self.nodes.len() {
            if frame.answer.bound >= need {
                end = frame.first;
                break;
            } else if let Some(answer) = known(&self.nodes[child])? {
                frame.absorb(&self.nodes, child, answer);
            } else {
                if end < child {
                    self.nodes.swap(end, child);
                }
                end += 1;
            }
        }
        self.nodes.truncate(end);
        Ok(())
    }

    /// Pops the top frame, which is answered, and records what that proves.
    #[inline]
    fn conclude(&mut self) -> Answer {
        self.unmark(self.frames.len() - 1);
        let Frame { node, first, mut answer, best, open, visited_before, .. } =
            self.frames.pop().expect("a frame");
        self.nodes.truncate(first);
        let (node, memory) = (&self.nodes[node], self.test.memory);
        let hint = best.1.filter(|_| answer.bound >= node.need).map_or(0, Key::tag);
        let work = self.visited - visited_before;
        if let Some(open) = open {
            if matches!(answer.ground, Ground::Cycle(earlier) if earlier < open) {
                self.open[open as usize].1 = hint;
                return answer;
            }
            let trapped =
                answer.ground != Ground::Guess && (answer.bound >= node.need) == node.is_content();
            for (member, hint) in self.open.drain(open as usize..) {
                self.open_at.remove(&member.position);
                if let (true, Some(key)) = (trapped, member.key) {
                    let bound = if member.is_content() { member.need } else { member.need - 1 };
                    memory.add(key, member.entry(proof(bound), hint, 1));
                }
            }
            if trapped {
                answer.ground = Ground::Proof;
            }
        }
        if let Some(key) = node.key {
            memory.add(key, node.entry(answer, hint, work));
        }
        answer
    }

    fn mark(&mut self) {
        for frame in &self.frames[self.marked..] {
            self.nodes[frame.node].key.inspect(|&key| self.test.busy.set(key, true));
        }
        self.marked = self.frames.len();
    }

    fn unmark(&mut self, from: usize) {
        while self.marked > from {
            self.marked -= 1;
            self.nodes[self.frames[self.marked].node]
                .key
                .inspect(|&key| self.test.busy.set(key, false));
        }
    }

    /// Looks at the limits, and at what the other threads have found. `false` means stop.
    #[cold]
    fn look_round(&mut self) -> Result<bool> {
        let test = self.test;
        if self.unpolled.0 >= POLL_EVERY || self.unpolled.1 >= POLL_MOVES {
            let (new, _) = std::mem::take(&mut self.unpolled);
            let nodes = test.nodes.fetch_add(new, Relaxed) + new;
            test.control.check()?;
            // The stacks of all threads may take half of the memory. Past that the search stops.
            let stacks =
                (self.nodes.capacity() + 3 * self.open.capacity()) * size_of::<Node<G::Position>>();
            if (2 * stacks * rayon::current_num_threads()) as u64 > test.control.budget() {
                return Err(Error::Cancelled);
            }
            if self.leads {
                (test.tick)();
            }
            if nodes >= test.limit || test.over.load(Relaxed) {
                return Ok(false);
            }
        }

        // The longer the path, the rarer the look, so that it stays a small part of the work.
        if self.shared && self.visited.is_multiple_of((2 * self.marked as u64).next_power_of_two())
        {
            self.drop_answered();
        }
        Ok(true)
    }

    /// Abandons the work under the first position that another thread has answered meanwhile.
    fn drop_answered(&mut self) {
        let answered = (1..self.marked).find_map(|at| {
            let node = &self.nodes[self.frames[at].node];
            Some((at, node.recall(self.test.memory.get(node.key?))?))
        });
        let Some((at, answer)) = answered else { return };
        self.unmark(at);
        if let Some(open) = self.frames[at..].iter().find_map(|frame| frame.open) {
            self.open
                .drain(open as usize..)
                .for_each(|(member, _)| _ = self.open_at.remove(&member.position));
        }
        let (node, first) = (self.frames[at].node, self.frames[at].first);
        self.frames.truncate(at);
        self.nodes.truncate(first);
        self.frames[at - 1].absorb(&self.nodes, node, answer);
    }
}

impl<P> Node<P> {
    /// Whether endless play would give the side to move what it needs.
    fn is_content(&self) -> bool {
        self.standing >= self.need
    }

    #[inline]
    fn recall(&self, entry: Option<Entry>) -> Option<Answer> {
        Some(proof(self.standing + entry?.settles(self.need - self.standing)?))
    }

    #[inline]
    fn entry(&self, answer: Answer, hint: u16, work: u64) -> Entry {
        let to_come = (answer.ground == Ground::Proof).then_some(answer.bound - self.standing);
        let enough = answer.bound >= self.need;
        Entry::new(to_come.filter(|_| enough), to_come.filter(|_| !enough), hint, work)
    }
}

impl Frame {
    #[inline]
    fn absorb<P>(&mut self, nodes: &[Node<P>], child: usize, answer: Answer) {
        let child = &nodes[child];
        self.raise(nodes[self.node].need, (child.again, answer), (child.number, child.key));
    }

    #[inline]
    fn raise(&mut self, need: i32, (again, answer): (bool, Answer), step: (u32, Option<Key>)) {
        let bound = if again { answer.bound } else { -answer.bound };
        self.answer.ground =
            if bound >= need { answer.ground } else { self.answer.ground.min(answer.ground) };
        if bound > self.answer.bound {
            (self.answer.bound, self.best) = (bound, step);
        }
    }
}
