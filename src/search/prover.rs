//! One thread's depth-first proof of "at least `need`?", on a stack of its own.
//!
//! Inside a layer, one side is content with endless play and the other must get out. So a move to
//! a position that is still *open* counts for the content side, but only provided that this
//! position does too. Such answers stay out of the shared table. As in Tarjan's algorithm, they
//! wait on a stack until the first position of their component is answered:
//!
//! - for the content side: the component is a trap that the other cannot leave, and all are proved;
//! - for the other side: they may rest on a false assumption, and are dropped.
//!
//! An answer for the side that must get out never rests on a cycle.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::null_window::{Answer, Basis, Question, Shared, TO_THE_END, Verdict};
use super::stack::{Best, Frame, Node};
use super::transpositions::{Entry, Key};
use crate::error::{Result, Work};
use crate::model::Game;

/// A position that has taken this many nodes is worth sharing out.
const LARGE: u64 = 8;
/// The nodes between two looks at the other threads, and between two looks at the limits.
const SHARE_EVERY: u64 = 32;
const POLL_EVERY: u64 = 1024;
/// A node can have very many moves, so this many also call for a look at the limits.
const POLL_MOVES: u64 = 1 << 15;

/// What a search may take, however little its transposition table leaves.
const LEAST_MEMORY: u64 = 4 << 20;

/// A position whose component is not answered yet.
struct Open<P> {
    node: Node<P>,
    hint: u16,
}

/// The work since the last look at the limits.
#[derive(Default)]
struct Unpolled {
    nodes: u64,
    moves: u64,
}

pub(super) struct Prover<'a, G: Game> {
    shared: &'a Shared<'a, G>,
    /// Called at each look at the limits.
    on_poll: &'a dyn Fn(),
    nodes: Vec<Node<G::Position>>,
    frames: Vec<Frame>,
    /// How many frames, from the root, are marked as busy.
    marked: usize,
    open: Vec<Open<G::Position>>,
    open_at: FxHashMap<G::Position, u32>,
    visited: u64,
    unpolled: Unpolled,
}

impl<'a, G: Game> Prover<'a, G> {
    pub(super) fn new(shared: &'a Shared<'a, G>, on_poll: &'a dyn Fn()) -> Self {
        Self {
            shared,
            on_poll,
            nodes: Vec::new(),
            frames: Vec::new(),
            marked: 0,
            open: Vec::new(),
            open_at: FxHashMap::default(),
            visited: 0,
            unpolled: Unpolled::default(),
        }
    }

    /// Asks about a position that has moves. `None` if the nodes ran out, or another thread won.
    pub(super) fn run(mut self, root: &G::Position, question: Question) -> Result<Option<Verdict>> {
        let verdict = self.walk(root, question);
        self.unmark(0);
        self.shared.nodes.fetch_add(self.unpolled.nodes, Relaxed);
        verdict
    }

    fn has_company(&self) -> bool {
        self.shared.threads > 1
    }

    #[inline]
    fn entry_of(&self, node: usize) -> Option<Entry> {
        self.shared.transpositions.get(self.nodes[node].key?)
    }

    fn walk(&mut self, root: &G::Position, question: Question) -> Result<Option<Verdict>> {
        self.push_node(root.clone(), question.need, true, 0);
        self.expand(0, question.depth, self.entry_of(0))?;
        loop {
            let frame = self.frames.last().expect("the root has a frame until it is answered");
            if !frame.is_cut_off() && frame.next < self.nodes.len() {
                if !self.try_next_move()? {
                    return Ok(None);
                }
                continue;
            }
            let node = frame.node;
            let step = frame.best.number as usize;
            let answer = self.conclude();
            match self.frames.last_mut() {
                Some(parent) => parent.absorb(&self.nodes[node], answer),
                None => return Ok(Some(Verdict { answer, step })),
            }
        }
    }

    /// Defers, answers or enters the top frame's next successor. `false` means stop.
    #[inline]
    fn try_next_move(&mut self) -> Result<bool> {
        let has_company = self.has_company();
        let top = self.frames.len() - 1;
        let frame = &mut self.frames[top];
        let at = frame.next;
        // The first move tried most often settles the question, so all threads help with it.
        let is_eldest = at == frame.first && frame.best.key.is_none();
        let may_defer = has_company && !is_eldest;
        let node = &mut self.nodes[at];
        if may_defer && !node.deferred && node.key.is_some_and(|key| self.shared.busy.has(key)) {
            node.deferred = true;
            self.nodes[at..].rotate_left(1);
            return Ok(true);
        }
        frame.next += 1;
        let depth = frame.depth - u32::from(frame.depth != TO_THE_END);
        let is_large = frame.visited_before + LARGE <= self.visited;
        let entry = self.entry_of(at);
        if let Some(answer) = self.known(&self.nodes[at], entry, depth) {
            self.frames[top].absorb(&self.nodes[at], answer);
            return Ok(true);
        }
        self.expand(at, depth, entry)?;
        if may_defer && is_large {
            self.mark();
        }
        let is_due = self.visited.is_multiple_of(SHARE_EVERY) || self.unpolled.moves >= POLL_MOVES;
        Ok(!is_due || self.poll()?)
    }

    /// An answer that needs no moves.
    #[inline]
    fn known(&self, node: &Node<G::Position>, entry: Option<Entry>, depth: u32) -> Option<Answer> {
        if let Some(answer) = node.recall(entry) {
            return Some(answer);
        }
        if self.shared.game.can_cycle(&node.position)
            && let Some(&open) = self.open_at.get(&node.position)
        {
            return Some(Answer { bound: node.endless_bound(), basis: Basis::Cycle(open) });
        }
        (depth == 0).then_some(Answer { bound: node.standing, basis: Basis::Guess })
    }

    #[inline(always)]
    fn push_node(&mut self, position: G::Position, need: i32, again: bool, number: u32) {
        let game = self.shared.game;
        let key = game.key(&position).map(Key::new);
        if let Some(key) = key {
            self.shared.transpositions.prefetch(key);
        }
        let standing = game.standing(&position).halves();
        let node =
            Node { position, key, need, standing, again, deferred: false, number, priority: 0 };
        self.nodes.push(node);
    }

    /// Pushes a frame with a node's successors. Those that the rules or a table settle are
    /// absorbed at once, so a good one ends the frame before any is searched.
    #[inline]
    fn expand(&mut self, at: usize, depth: u32, entry: Option<Entry>) -> Result<()> {
        let Shared { endgames, transpositions, .. } = self.shared;
        let position = self.nodes[at].position.clone();
        let mut frame = self.begin_frame(at, depth);
        self.generate(&mut frame, &position);
        if let Some(endgames) = endgames {
            self.sift(&mut frame, |node| {
                Ok(endgames.get(&node.position)?.map(|value| Answer::proof(value.halves())))
            })?;
        }
        // Rating comes before the look-ups, so that the prefetched buckets have time to arrive.
        self.rate(&frame, &position, entry.map_or(0, |entry| entry.hint));
        self.sift(&mut frame, |node| {
            Ok(node.recall(node.key.and_then(|key| transpositions.get(key))))
        })?;
        self.nodes[frame.first..].sort_by_key(|node| Reverse(node.priority));
        self.frames.push(frame);
        Ok(())
    }

    /// A frame without successors yet. Its position becomes open, if it can lie on a cycle.
    #[inline(always)]
    fn begin_frame(&mut self, at: usize, depth: u32) -> Frame {
        let node = &self.nodes[at];
        let mut open = None;
        if self.shared.game.can_cycle(&node.position) {
            let place = self.open.len() as u32;
            self.open_at.insert(node.position.clone(), place);
            self.open.push(Open { node: node.clone(), hint: 0 });
            open = Some(place);
        }
        let visited_before = self.visited;
        self.visited += 1;
        Frame {
            node: at,
            first: self.nodes.len(),
            next: self.nodes.len(),
            need: node.need,
            depth,
            answer: Answer::proof(-i32::MAX),
            best: Best::default(),
            open,
            visited_before,
        }
    }

    /// Pushes the successors that the bounds of the rules leave open, and absorbs the others.
    #[inline(always)]
    fn generate(&mut self, frame: &mut Frame, position: &G::Position) {
        let game = self.shared.game;
        let mover = game.to_move(position);
        let mut moves = 0;
        game.for_each_move(position, |_, next| {
            let number = moves;
            moves += 1;
            if frame.is_cut_off() {
                return;
            }
            let again = game.to_move(&next) == mover;
            let need = if again { frame.need } else { 1 - frame.need };
            let (lower, upper) =
                game.result(&next).map_or_else(|| game.bounds(&next), |value| (value, value));
            let bound = if lower.halves() >= need {
                lower
            } else if upper.halves() < need {
                upper
            } else {
                return self.push_node(next, need, again, number);
            };
            frame
                .raise(Answer::proof(bound.halves()).for_parent(again), Best { number, key: None });
        });
        self.unpolled.nodes += 1;
        self.unpolled.moves += u64::from(moves);
    }

    /// Gives the successors their priorities. The best move of an earlier visit comes first.
    #[inline(always)]
    fn rate(&mut self, frame: &Frame, position: &G::Position, hint: u16) {
        let successors = &mut self.nodes[frame.first..];
        if frame.is_cut_off() || successors.len() <= 1 {
            return;
        }
        for node in successors {
            node.priority = if node.key.is_some_and(|key| key.tag() == hint) {
                i32::MAX
            } else {
                self.shared.game.promise(position, &node.position)
            };
        }
    }

    /// Absorbs and drops the successors that `known` answers, and drops all after a good one.
    #[inline(always)]
    fn sift(
        &mut self,
        frame: &mut Frame,
        known: impl Fn(&Node<G::Position>) -> Result<Option<Answer>>,
    ) -> Result<()> {
        let mut end = frame.first;
        for child in frame.first..self.nodes.len() {
            if frame.is_cut_off() {
                end = frame.first;
                break;
            } else if let Some(answer) = known(&self.nodes[child])? {
                frame.absorb(&self.nodes[child], answer);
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
        let frame = self.frames.pop().expect("there is a top frame");
        self.nodes.truncate(frame.first);
        let mut answer = frame.answer;
        let hint = frame.best.key.filter(|_| frame.is_cut_off()).map_or(0, Key::tag);
        if let Some(open) = frame.open {
            if matches!(answer.basis, Basis::Cycle(earlier) if earlier < open) {
                self.open[open as usize].hint = hint;
                return answer;
            }
            let content_side_wins = frame.is_cut_off() == self.nodes[frame.node].is_content();
            if content_side_wins && answer.basis != Basis::Guess {
                self.record_trap(open);
                answer.basis = Basis::Proof;
            }
            self.close(open);
        }
        let node = &self.nodes[frame.node];
        if let Some(key) = node.key {
            let work = self.visited - frame.visited_before;
            self.shared.transpositions.add(key, node.entry(answer, hint, work));
        }
        answer
    }

    /// Records that play can be kept among the open positions from `first` on.
    #[inline]
    fn record_trap(&self, first: u32) {
        for Open { node, hint } in &self.open[first as usize..] {
            if let Some(key) = node.key {
                let entry = node.entry(Answer::proof(node.endless_bound()), *hint, 1);
                self.shared.transpositions.add(key, entry);
            }
        }
    }

    /// Forgets the open positions from `first` on.
    #[inline]
    fn close(&mut self, first: u32) {
        for open in self.open.drain(first as usize..) {
            self.open_at.remove(&open.node.position);
        }
    }

    /// Marks the whole path as busy.
    fn mark(&mut self) {
        self.set_busy(self.marked..self.frames.len(), true);
        self.marked = self.frames.len();
    }

    #[inline]
    fn unmark(&mut self, from: usize) {
        if from < self.marked {
            self.set_busy(from..self.marked, false);
            self.marked = from;
        }
    }

    fn set_busy(&self, frames: std::ops::Range<usize>, busy: bool) {
        for key in self.frames[frames].iter().filter_map(|frame| self.nodes[frame.node].key) {
            self.shared.busy.set(key, busy);
        }
    }

    /// Looks at the limits, and at what the other threads have found. `false` means stop.
    #[cold]
    fn poll(&mut self) -> Result<bool> {
        let shared = self.shared;
        if self.unpolled.nodes >= POLL_EVERY || self.unpolled.moves >= POLL_MOVES {
            let new = std::mem::take(&mut self.unpolled).nodes;
            let nodes = shared.nodes.fetch_add(new, Relaxed) + new;
            shared.control.check()?;
            // The stacks of all threads may take half of the memory that is left. Past that the search stops.
            let stacks =
                (self.nodes.capacity() + 3 * self.open.capacity()) * size_of::<Node<G::Position>>();
            let needed = (2 * stacks * rayon::current_num_threads()) as u64;
            if needed > shared.control.budget().max(LEAST_MEMORY) {
                return Err(shared.control.refusal(Work::Analysis, nodes, needed as f64));
            }
            (self.on_poll)();
            if nodes >= shared.node_limit || shared.is_over.load(Relaxed) {
                return Ok(false);
            }
        }

        // The longer the path, the rarer the look, so that it stays a small part of the work.
        let period = (2 * self.marked as u64).next_power_of_two();
        if self.has_company() && self.visited.is_multiple_of(period) {
            self.drop_answered();
        }
        Ok(true)
    }

    /// Abandons the work under the first position that another thread has answered meanwhile.
    fn drop_answered(&mut self) {
        let answered = (1..self.marked).find_map(|at| {
            let node = self.frames[at].node;
            Some((at, self.nodes[node].recall(self.entry_of(node))?))
        });
        let Some((at, answer)) = answered else { return };
        self.unmark(at);
        if let Some(open) = self.frames[at..].iter().find_map(|frame| frame.open) {
            self.close(open);
        }
        let Frame { node, first, .. } = self.frames[at];
        self.frames.truncate(at);
        self.nodes.truncate(first);
        self.frames[at - 1].absorb(&self.nodes[node], answer);
    }
}
