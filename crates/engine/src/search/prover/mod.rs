//! One thread's depth-first proof of "at least `need`?", on stacks of its own.

mod cycles;
mod examine;
mod open;
mod poll;
mod stack;

use self::open::{Asked, OpenPositions};
use self::stack::{Frame, Node, Rating};
use super::belief::push_successors;
use super::horizon::Horizon;
use super::null_window::{Answer, Basis, GaveUp, Shared, TestResult};
use crate::error::Result;
use crate::model::{Game, Value};
use crate::solve::check::{Interval, broken, check_bounds, guarded, without_candidates};
use crate::solve::vectors::tuned;

/// A position that has taken this many nodes is worth sharing out.
const LARGE: u64 = 64;

pub(super) struct Prover<'a, G: Game> {
    shared: &'a Shared<'a, G>,
    /// Called at each look at the limits.
    on_poll: &'a dyn Fn(),
    /// The root, and then the successors of each frame.
    positions: Vec<G::Position>,
    /// As many ratings as there are positions. A frame's ratings are in no fixed order.
    ratings: Vec<Rating>,
    /// The successors of each frame that are examined, and have yet to be tried.
    nodes: Vec<Node>,
    frames: Vec<Frame>,
    open: OpenPositions<G::Position>,
    /// Successors whose points to come are on their way from an endgame table.
    coming: Vec<(&'a i8, Node)>,
    /// The nodes from this index on have yet to be read from the transposition table.
    unread: usize,
    /// How many frames, from the root, are marked as busy.
    marked: usize,
    /// How many frames, from the root, are known to lie outside the endgame table.
    asked: usize,
    visited: u64,
    /// How many of the visited nodes are in the count of the whole search.
    counted: u64,
    unpolled_moves: u64,
}

impl<'a, G: Game> Prover<'a, G> {
    fn new(shared: &'a Shared<'a, G>, on_poll: &'a dyn Fn()) -> Self {
        Self {
            shared,
            on_poll,
            positions: Vec::new(),
            ratings: Vec::new(),
            nodes: Vec::new(),
            frames: Vec::new(),
            open: OpenPositions::new(),
            coming: Vec::new(),
            unread: 0,
            marked: 0,
            asked: 1,
            visited: 0,
            counted: 0,
            unpolled_moves: 0,
        }
    }

    /// Answers the shared question for a position that has moves. Several provers take turns, each
    /// working while the others wait for memory, until one of them has finished.
    pub(super) fn run(
        shared: &'a Shared<'a, G>,
        on_poll: &'a dyn Fn(),
        root: &G::Position,
    ) -> Result<Result<TestResult, GaveUp>> {
        let level = shared.control.kernel.level()?;
        let mut provers: Vec<_> = (0..shared.lanes).map(|_| Self::new(shared, on_poll)).collect();
        let mut turn = 0;
        let mut walk = || {
            provers.iter_mut().for_each(|prover| prover.begin(root));
            tuned!(level, TUNED => loop {
                if let Some(end) = provers[turn].walk::<TUNED>()? {
                    break Ok(end);
                }
                turn = if turn + 1 == provers.len() { 0 } else { turn + 1 };
            })
        };
        let result = if shared.game.is_trusted() { Ok(walk()) } else { guarded(walk) };
        let result = result.unwrap_or_else(|panic| {
            let prover = &provers[turn];
            let top = prover.frames.last().map_or(root, |frame| prover.position(&frame.node));
            Err(broken(top, format_args!("here or one move later, {panic}")))
        });
        for prover in &mut provers {
            prover.unmark(0);
            prover.count_nodes();
        }
        result
    }

    #[inline(always)]
    fn position(&self, node: &Node) -> &G::Position {
        &self.positions[node.rating.index()]
    }

    #[inline(always)]
    fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the root has a frame until it is answered")
    }

    #[inline(always)]
    fn recall(&self, node: &Node) -> Option<Answer> {
        node.recall(self.shared.transpositions.get(node.key?))
    }

    /// Pushes the root's frame. It has all the moves, since the answer names one by its number.
    fn begin(&mut self, root: &G::Position) {
        let Shared { game, transpositions, question, .. } = *self.shared;
        let node = Node {
            rating: Rating::new(0, 0),
            key: transpositions.key(game, root),
            need: question.need,
            standing: game.standing(root).halves(),
            again: true,
        };
        self.positions.push(root.clone());
        self.ratings.push(node.rating);
        let asked = self.on_cycles(&node);
        self.push(node, asked, true);
        push_successors(game, root, &mut self.positions);
        self.rate_successors(root);
    }

    #[inline(always)]
    fn walk<const TUNED: bool>(&mut self) -> Result<Option<Result<TestResult, GaveUp>>> {
        self.read_look_ups();
        loop {
            let frame = self.frames.last().expect("the root has a frame until it is answered");
            if !frame.is_cut_off() {
                let has_unexamined = frame.examined < self.ratings.len();
                if let Some(node) = self.take_next(has_unexamined) {
                    if self.enter(node)?
                        && self.is_poll_due()
                        && let Some(reason) = self.poll()?
                    {
                        return Ok(Some(Err(reason)));
                    }
                    continue;
                } else if has_unexamined {
                    self.examine()?;
                    return Ok(None);
                }
            }
            if self.top().is_open && !self.leave() {
                self.restart();
                continue;
            }
            self.record()?;
            let Frame { node, answer, best, low_link, .. } = self.pop();
            let Some(parent) = self.frames.last_mut() else {
                return Ok(Some(Ok(TestResult { answer, step: best.index() - 1 })));
            };
            parent.absorb(node.rating, node.again, answer);
            parent.low_link = parent.low_link.min(low_link);
        }
    }

    /// Takes the top frame's most promising untried node. A node that another thread is searching
    /// waits until the frame has no other successors.
    #[inline(always)]
    fn take_next(&mut self, has_unexamined: bool) -> Option<Node> {
        let frame = self.frames.last_mut().expect("there is a top frame");
        let may_defer = self.shared.provers > 1 && frame.together == 0;
        loop {
            let mut best = frame.untried;
            let mut rating = self.nodes.get(best)?.rating;
            for (at, node) in self.nodes.iter().enumerate().skip(best + 1) {
                best = std::hint::select_unpredictable(node.rating > rating, at, best);
                rating = rating.max(node.rating);
            }
            if may_defer && rating.is_deferred() {
                return (!has_unexamined).then(|| self.nodes.swap_remove(best));
            } else if may_defer && self.nodes[best].key.is_some_and(|key| self.shared.busy.has(key))
            {
                self.nodes[best].rating = rating.deferred();
            } else {
                return Some(self.nodes.swap_remove(best));
            }
        }
    }

    /// Answers a successor of the top frame if that takes no search. Otherwise pushes a frame for
    /// it, and returns `true`.
    #[inline(always)]
    fn enter(&mut self, node: Node) -> Result<bool> {
        let Shared { game, belief, .. } = *self.shared;
        let visited = self.visited;
        let frame = self.top();
        let is_shared_out = frame.together == 0 && frame.visited_before + LARGE <= visited;
        frame.together = frame.together.saturating_sub(1);
        let expects_cut_off = std::mem::take(&mut frame.expects_cut_off) == node.again;

        let position = &self.position(&node).clone();
        let mut known = self.recall(&node);
        if known.is_none() {
            known = belief.foreseen(game, position).map(|value| Answer::proof(value.halves()));
        }
        let asked = self.on_cycles(&node);
        if let (None, Some(asked)) = (known, &asked)
            && let Some(place) = self.open.find(asked)
        {
            known = Some(self.come_back(&node, place));
        }
        if known.is_none() && !matches!(self.shared.question.horizon, Horizon::None) {
            known = self.beyond_horizon(&node);
        }
        if let Some(answer) = known {
            self.top().absorb(node.rating, node.again, answer);
            return Ok(false);
        }

        let first = self.positions.len();
        self.push(node, asked, expects_cut_off);
        belief.push_candidates(game, position, &mut self.positions);
        self.rate_successors(position);
        self.unpolled_moves += (self.positions.len() - first) as u64;
        if is_shared_out && self.shared.provers > 1 {
            self.mark();
        }
        Ok(true)
    }

    /// The guess for a successor of the top frame, if the successor lies at the horizon or has
    /// already failed to get a proof from as far away.
    #[cold]
    fn beyond_horizon(&self, node: &Node) -> Option<Answer> {
        let plies = self.shared.question.depth - self.frames.len() as u32;
        let bound = match self.shared.question.horizon {
            Horizon::Against { hurried, failures } => {
                let is_to_move = self.shared.game.to_move(self.position(node)) == hurried;
                let too_few = |key| failures.too_few(key, node.to_come(), is_to_move);
                (plies == 0 || plies <= node.key.map_or(0, too_few))
                    .then(|| node.barely(!is_to_move))
            }
            _ => (plies == 0).then_some(node.standing),
        };
        Some(Answer { bound: bound?, basis: Basis::Guess })
    }

    /// Pushes a frame without successors yet. Its position becomes open, if it is `asked`.
    #[inline(always)]
    fn push(&mut self, node: Node, asked: Option<Asked<G::Position>>, expects_cut_off: bool) {
        self.frames.push(Frame {
            node,
            first: self.positions.len(),
            examined: self.positions.len(),
            untried: self.nodes.len(),
            answer: Answer::proof(-i32::MAX),
            best: node.rating,
            expects_cut_off,
            is_rated: false,
            // Each thread keeps its answers for open positions to itself, so threads gain nothing
            // by staying together there.
            together: if asked.is_some() { 0 } else { node.hopeful_moves() },
            is_open: asked.is_some(),
            opened_before: self.open.len(),
            low_link: u32::MAX,
            visited_before: self.visited,
        });
        self.visited += 1;
        if let Some(asked) = asked {
            self.open.push(asked);
        }
    }

    /// Forgets all that the top frame has found.
    #[cold]
    fn restart(&mut self) {
        let frame = self.frames.last_mut().expect("there is a top frame");
        frame.examined = frame.first;
        frame.answer = Answer::proof(-i32::MAX);
        frame.low_link = u32::MAX;
        self.nodes.truncate(frame.untried);
    }

    /// Stores the top frame's answer.
    #[inline(always)]
    fn record(&self) -> Result<()> {
        let Shared { game, transpositions, question, .. } = *self.shared;
        let frame = self.frames.last().expect("there is a top frame");
        let Frame { ref node, answer, .. } = *frame;
        if !game.is_trusted() {
            self.audit(frame)?;
        }
        match (node.key, answer.basis, question.horizon) {
            (Some(key), Basis::Proof, _) => {
                transpositions
                    .add(key, node.entry(answer.bound, self.visited - frame.visited_before));
            }
            (Some(key), Basis::Guess, Horizon::Against { hurried, failures }) => {
                let is_to_move = game.to_move(self.position(node)) == hurried;
                let plies = question.depth + 1 - self.frames.len() as u32;
                failures.add(key, node.to_come(), is_to_move, plies);
            }
            _ => {}
        }
        Ok(())
    }

    /// Fails if what the search has found at a frame breaks a promise of the game's code.
    #[inline(always)]
    fn audit(&self, frame: &Frame) -> Result<()> {
        let game = self.shared.game;
        let position = self.position(&frame.node);
        if frame.first == self.positions.len() {
            return Err(without_candidates(game, position));
        }
        let (lower, upper) = game.bounds(position);
        let proved = Value::from_halves(frame.answer.bound);
        match (frame.answer.basis, frame.is_cut_off()) {
            (Basis::Proof, true) if proved > upper => {
                check_bounds(game, position, Interval { least: Some(proved), most: None })
            }
            (Basis::Proof, false) if proved < lower => {
                check_bounds(game, position, Interval { least: None, most: Some(proved) })
            }
            _ => Ok(()),
        }
    }

    /// Removes the top frame, with its successors.
    #[inline(always)]
    fn pop(&mut self) -> Frame {
        self.unmark(self.frames.len() - 1);
        let frame = self.frames.pop().expect("there is a top frame");
        self.asked = self.asked.min(self.frames.len());
        self.positions.truncate(frame.first);
        self.ratings.truncate(frame.first);
        self.nodes.truncate(frame.untried);
        frame
    }
}
