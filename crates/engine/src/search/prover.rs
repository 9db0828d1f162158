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

use std::sync::atomic::Ordering::Relaxed;

use super::null_window::{Answer, Basis, Question, Shared, TO_THE_END, TestResult};
use super::open::OpenPositions;
use super::stack::{DEFERRED, Frame, SearchNode, foremost};
use super::transpositions::Entry;
use crate::error::{Result, Work};
use crate::model::{Game, Value};
use crate::solve::check::{broken, check_bounds, check_result, guarded};

/// A position that has taken this many nodes is worth sharing out.
const LARGE: u64 = 8;
/// The nodes between two looks at what the other threads have answered.
const SHARE_EVERY: u64 = 32;
/// The nodes between two looks at the limits.
const POLL_EVERY: u64 = 1024;
/// A node can have very many moves, so the limits are also looked at after this many moves.
const POLL_MOVES: u64 = 1 << 15;

/// How many successors are examined before any is searched. Nearly always, either one of these is
/// good enough or no successor is.
const FIRST_EXAMINED: usize = 3;
/// Decoding a block of an endgame table takes about as long as searching this many nodes.
const SLOW_LOOK_UP: u64 = 512;

/// The bytes that the provers' stacks may take, however little memory the transposition table
/// leaves.
const LEAST_MEMORY: u64 = 4 << 20;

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
    nodes: Vec<SearchNode<G::Position>>,
    frames: Vec<Frame>,
    /// How many frames, from the root, are marked as busy.
    marked: usize,
    /// How many frames, from the root, are known to lie outside the endgame table.
    asked: usize,
    open: OpenPositions<G::Position>,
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
            asked: 1,
            open: OpenPositions::new(),
            visited: 0,
            unpolled: Unpolled::default(),
        }
    }

    /// Answers `question` for a position that has moves. Returns `None` if the node limit was
    /// reached, or if another thread answered first.
    pub(super) fn run(
        mut self,
        root: &G::Position,
        question: Question,
    ) -> Result<Option<TestResult>> {
        let result = match self.shared.game.is_trusted() {
            true => self.walk(root, question),
            false => guarded(|| self.walk(root, question)).unwrap_or_else(|panic| {
                let top = self.frames.last().map_or(root, |frame| &self.nodes[frame.node].position);
                Err(broken(top, format_args!("here or one move later, {panic}")))
            }),
        };
        self.unmark(0);
        self.shared.nodes.fetch_add(self.unpolled.nodes, Relaxed);
        result
    }

    fn has_company(&self) -> bool {
        self.shared.threads > 1
    }

    #[inline]
    fn entry_of(&self, node: usize) -> Option<Entry> {
        self.shared.transpositions.get(self.nodes[node].key?)
    }

    fn walk(&mut self, root: &G::Position, question: Question) -> Result<Option<TestResult>> {
        let mut node = SearchNode::new(root.clone(), question.need, true, 0, 0);
        node.key = self.shared.transpositions.key(self.shared.game, root);
        node.standing = self.shared.game.standing(root).halves();
        self.nodes.push(node);
        self.expand(0, question.depth);
        loop {
            let frame = self.frames.last().expect("the root has a frame until it is answered");
            if !frame.is_cut_off() && frame.next < self.nodes.len() {
                if !self.try_next_move()? {
                    return Ok(None);
                }
                continue;
            }
            let node = frame.node;
            let step = frame.best as usize;
            let has_moves = frame.first < self.nodes.len();
            let answer = self.conclude();
            if !self.shared.game.is_trusted() {
                self.audit(&self.nodes[node], has_moves, answer)?;
            }
            match self.frames.last_mut() {
                Some(parent) => parent.absorb(&self.nodes[node], answer),
                None => return Ok(Some(TestResult { answer, step })),
            }
        }
    }

    /// Fails if what the search has found at a node breaks a promise of the game's code.
    #[inline]
    fn audit(&self, node: &SearchNode<G::Position>, has_moves: bool, answer: Answer) -> Result<()> {
        let game = self.shared.game;
        let proved = (answer.basis == Basis::Proof).then_some(Value::from_halves(answer.bound));
        match (has_moves, answer.bound >= node.need) {
            (false, _) => check_result(game, &node.position, false),
            (true, true) => check_bounds(game, &node.position, proved, None),
            (true, false) => check_bounds(game, &node.position, None, proved),
        }
    }

    /// Defers, answers or enters the top frame's next successor. `false` means stop.
    #[inline]
    fn try_next_move(&mut self) -> Result<bool> {
        let has_company = self.has_company();
        let top = self.frames.len() - 1;
        let frame = &mut self.frames[top];
        let at = frame.next;
        if at == frame.examined {
            self.examine()?;
            return Ok(true);
        }
        let untried = &mut self.nodes[at..frame.examined];
        let best = foremost(untried);
        let may_defer = has_company && frame.together == 0;
        let node = &mut untried[best];
        if may_defer
            && node.priority != DEFERRED
            && node.key.is_some_and(|key| self.shared.busy.has(key))
        {
            node.priority = DEFERRED;
            return Ok(true);
        }
        if best > 0 {
            untried.swap(0, best);
        }
        frame.next += 1;
        frame.together = frame.together.saturating_sub(1);
        let depth = frame.depth - u32::from(frame.depth != TO_THE_END);
        let is_large = frame.visited_before + LARGE <= self.visited;
        let entry = self.entry_of(at);
        if let Some(answer) = self.known(&self.nodes[at], entry, depth) {
            self.frames[top].absorb(&self.nodes[at], answer);
            return Ok(true);
        }
        self.expand(at, depth);
        if may_defer && is_large {
            self.mark();
        }
        let is_due = self.visited.is_multiple_of(SHARE_EVERY) || self.unpolled.moves >= POLL_MOVES;
        Ok(!is_due || self.poll()?)
    }

    /// A node's answer, if it needs no search: from the table's `entry`, from a cycle back to an
    /// open position, or from the depth limit.
    #[inline]
    fn known(
        &self,
        node: &SearchNode<G::Position>,
        entry: Option<Entry>,
        depth: u32,
    ) -> Option<Answer> {
        if let Some(answer) = node.recall(entry) {
            return Some(answer);
        }
        if self.shared.game.can_cycle(&node.position)
            && let Some(open) = self.open.find(node)
        {
            return Some(Answer { bound: node.endless_bound(), basis: Basis::Cycle(open) });
        }
        (depth == 0).then_some(Answer { bound: node.standing, basis: Basis::Guess })
    }

    /// Pushes a frame with a node's successors.
    #[inline(always)]
    fn expand(&mut self, at: usize, depth: u32) {
        let game = self.shared.game;
        let position = &self.nodes[at].position.clone();
        let frame = self.begin_frame(at, depth);
        let mover = game.to_move(position);
        let mut moves = 0;
        let nodes = &mut self.nodes;
        game.for_each_move(
            position,
            #[inline(always)]
            |_, next| {
                let again = game.to_move(&next) == mover;
                let need = if again { frame.need } else { 1 - frame.need };
                let priority = game.promise(position, &next).max(DEFERRED + 1);
                nodes.push(SearchNode::new(next, need, again, moves, priority));
                moves += 1;
            },
        );
        self.unpolled.nodes += 1;
        self.unpolled.moves += u64::from(moves);
        self.frames.push(frame);
    }

    /// A frame without successors yet. Its position becomes open, if it can lie on a cycle.
    #[inline(always)]
    fn begin_frame(&mut self, at: usize, depth: u32) -> Frame {
        let node = &self.nodes[at];
        let open = self.shared.game.can_cycle(&node.position).then(|| self.open.push(node.clone()));
        let visited_before = self.visited;
        self.visited += 1;
        Frame {
            node: at,
            first: self.nodes.len(),
            next: self.nodes.len(),
            examined: self.nodes.len(),
            need: node.need,
            depth,
            answer: Answer::proof(-i32::MAX),
            best: 0,
            // Each thread keeps its answers for open positions to itself, so threads gain nothing
            // by staying together there.
            together: if open.is_some() { 0 } else { node.hopeful_moves() },
            open,
            visited_before,
        }
    }

    /// Examines the top frame's most promising successors on the first call, and all its other
    /// successors on the second. A successor that the rules or a table settle is absorbed at once,
    /// so a good one ends the frame before any successor is searched.
    #[inline(always)]
    fn examine(&mut self) -> Result<()> {
        let Shared { game, transpositions, .. } = *self.shared;
        let frame = self.frames.last_mut().expect("there is a top frame");
        let nodes = &mut self.nodes[..];
        let first = frame.examined;
        frame.examined = nodes.len();
        if first == frame.first && nodes.len() - first > FIRST_EXAMINED {
            frame.examined = first + FIRST_EXAMINED;
            for at in first..frame.examined {
                nodes.swap(at, at + foremost(&nodes[at..]));
            }
        }
        for at in first..frame.examined {
            let node = &mut nodes[at];
            let position = &node.position;
            if let Some(answer) = self.shared.answer_at_once(position, node.need)? {
                if frame.settle(nodes, at, answer) {
                    return Ok(());
                }
                continue;
            }
            node.standing = game.standing(position).halves();
            node.key = transpositions.key(game, position);
            if let Some(key) = node.key {
                transpositions.prefetch(key);
            }
        }
        for at in frame.next..frame.examined {
            let node = &nodes[at];
            if let Some(answer) = node.recall(node.key.and_then(|key| transpositions.get(key)))
                && frame.settle(nodes, at, answer)
            {
                break;
            }
        }
        Ok(())
    }

    /// Pops the top frame, which is answered, and records what that proves.
    #[inline]
    fn conclude(&mut self) -> Answer {
        self.unmark(self.frames.len() - 1);
        let frame = self.frames.pop().expect("there is a top frame");
        self.asked = self.asked.min(self.frames.len());
        self.nodes.truncate(frame.first);
        let mut answer = frame.answer;
        if let Some(open) = frame.open {
            if matches!(answer.basis, Basis::Cycle(earlier) if earlier < open) {
                return answer;
            }
            let content_side_wins = frame.is_cut_off() == self.nodes[frame.node].is_content();
            if content_side_wins && answer.basis != Basis::Guess {
                self.record_trap(open);
                answer.basis = Basis::Proof;
            }
            self.open.close(open);
        }
        let node = &self.nodes[frame.node];
        if let Some(key) = node.key.filter(|_| answer.basis == Basis::Proof) {
            let work = self.visited - frame.visited_before;
            self.shared.transpositions.add(key, node.entry(answer.bound, work));
        }
        answer
    }

    /// Records that play can be kept among the open positions from `first` on.
    #[inline]
    fn record_trap(&self, first: u32) {
        for node in self.open.since(first) {
            if let Some(key) = node.key {
                self.shared.transpositions.add(key, node.entry(node.endless_bound(), 1));
            }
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
            // The stacks of all threads may take half of the memory that is left. Past that the
            // search stops.
            let stacks =
                self.nodes.capacity() * size_of::<SearchNode<G::Position>>() + self.open.bytes();
            let needed = (2 * stacks * rayon::current_num_threads()) as u64;
            if needed > shared.control.budget().max(LEAST_MEMORY) {
                return Err(shared.control.refusal(Work::Analysis, nodes, needed as f64));
            }
            self.ask_endgames()?;
            (self.on_poll)();
            if nodes >= shared.node_limit || shared.is_over.load(Relaxed) {
                return Ok(false);
            }
        }

        // The longer the marked path, the less often it is checked, so that checking stays a small
        // part of the work.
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
        if let Some((at, answer)) = answered {
            self.abandon(at, answer);
        }
    }

    /// Looks in the endgame table for each position on the path whose search has taken long enough
    /// to be worth a slow look-up.
    fn ask_endgames(&mut self) -> Result<()> {
        let Some(endgames) = self.shared.endgames else { return Ok(()) };
        while let Some(frame) = self.frames.get(self.asked)
            && frame.visited_before + SLOW_LOOK_UP <= self.visited
        {
            let node = &self.nodes[frame.node];
            if let Some(value) = endgames.value(&node.position)? {
                let to_come = Some(value.halves() - node.standing);
                if let Some(key) = node.key {
                    self.shared.transpositions.add(key, Entry::new(to_come, to_come, SLOW_LOOK_UP));
                }
                self.abandon(self.asked, Answer::proof(value.halves()));
                break;
            }
            self.asked += 1;
        }
        Ok(())
    }

    /// Gives up the frames from index `at` on, and passes `answer`, the answer of the frame at
    /// `at`, to that frame's parent.
    fn abandon(&mut self, at: usize, answer: Answer) {
        self.asked = self.asked.min(at);
        self.unmark(at);
        if let Some(open) = self.frames[at..].iter().find_map(|frame| frame.open) {
            self.open.close(open);
        }
        let Frame { node, first, .. } = self.frames[at];
        self.frames.truncate(at);
        self.nodes.truncate(first);
        self.frames[at - 1].absorb(&self.nodes[node], answer);
    }
}
