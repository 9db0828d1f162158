//! The search of one position: its tables and its counts, and how one test is run.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use super::Bounds;
use super::belief::Belief;
use super::busy::Busy;
use super::endgames::Endgames;
use super::growth::Transpositions;
use super::horizon::Failures;
use super::null_window::{GaveUp, Question, Shared, TestResult};
use super::prover::Prover;
use super::window::Window;
use crate::error::Result;
use crate::model::{Game, Value};
use crate::runtime::sync::Mutex;
use crate::runtime::{Control, Event, threads};
use crate::solve::check::{Interval, check_bounds};

/// The nodes of the first round, which one thread does alone.
pub(super) const FIRST_ROUND: u64 = 1 << 11;
/// How many provers take turns on each thread, unless the transposition table is smaller than
/// `CACHED`, and so keeps nobody waiting.
const LANES: usize = 2;
const CACHED: u64 = 4 << 20;

pub(super) struct RootSearch<'s, 'a, G: Game> {
    pub game: &'s G,
    transpositions: RefCell<&'s mut Transpositions>,
    endgames: &'s mut Endgames<'a, G::Position>,
    /// What the look for short proofs remembers, once it has begun.
    pub failures: RefCell<Option<Failures>>,
    control: Control,
    busy: Busy,
    nodes: AtomicU64,
    pub began: Instant,
    pub belief: Belief,
    /// The root's bounds, which progress reports show.
    pub shown: Cell<[i32; 2]>,
    pub is_at_root: bool,
}

impl<'s, 'a, G: Game> RootSearch<'s, 'a, G> {
    pub(super) fn new(
        game: &'s G,
        belief: Belief,
        transpositions: &'s mut Transpositions,
        endgames: &'s mut Endgames<'a, G::Position>,
        control: Control,
    ) -> Self {
        Self {
            game,
            transpositions: RefCell::new(transpositions),
            endgames,
            failures: RefCell::new(None),
            control,
            busy: Busy::new(),
            nodes: AtomicU64::new(0),
            began: Instant::now(),
            belief,
            shown: Cell::default(),
            is_at_root: false,
        }
    }

    /// The window that the rules, the endgame table and the transposition table give without any
    /// search.
    pub(super) fn window(&self, position: &G::Position) -> Result<Window> {
        check_bounds(self.game, position, Interval::default())?;
        let solved = self.endgames.table().map_or(Ok(None), |table| table.value(position))?;
        let exact = self.game.result(position).or(solved);
        let (lower, upper) =
            exact.map_or_else(|| self.belief.bounds(self.game, position), |value| (value, value));
        let mut lower = lower.halves();
        let mut upper = upper.halves();
        let standing = self.game.standing(position).halves();
        let transpositions = self.transpositions.borrow();
        let table = transpositions.table();
        if let Some(entry) = table.key(self.game, position).and_then(|key| table.get(key)) {
            lower = entry.lower().map_or(lower, |to_come| (standing + to_come).clamp(lower, upper));
            upper = entry.upper().map_or(upper, |to_come| (standing + to_come).clamp(lower, upper));
        }
        Ok(Window::new(lower, upper, standing))
    }

    /// The bounds of a move that are known without any search, for the side that makes the move.
    pub(super) fn bounds_of_move(&self, from: &G::Position, to: &G::Position) -> Result<Bounds> {
        Ok(Bounds::of(&self.window(to)?).seen_by(self.game.to_move(from), self.game.to_move(to)))
    }

    fn failures_bytes(&self) -> u64 {
        self.failures.borrow().as_ref().map_or(0, Failures::bytes)
    }

    /// The search's control, with the memory of its tables taken off its budget.
    pub(super) fn control(&self) -> Control {
        self.control.beside(self.endgames.bytes() + self.failures_bytes())
    }

    pub(super) fn grow_endgames(&mut self, position: &G::Position) -> Result<()> {
        let control = &self.control.beside(self.failures_bytes());
        self.endgames.grow(position, self.spent(), control)
    }

    /// The nodes so far.
    pub(super) fn spent(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// One test, which gives up when the search's nodes reach `node_limit`. Every thread runs a
    /// prover, and the first to finish answers.
    pub(super) fn test(
        &self,
        position: &G::Position,
        question: Question,
        node_limit: u64,
    ) -> Result<Result<TestResult, GaveUp>> {
        self.control.check()?;
        self.transpositions.borrow_mut().grow(node_limit, &self.control)?;
        let transpositions = &**self.transpositions.borrow();
        let Self { nodes, began, .. } = self;
        let [lower, upper] = self.shown.get().map(Value::from_halves);
        let control = &self.control();
        let is_small = node_limit.saturating_sub(self.spent()) <= FIRST_ROUND;
        let threads = if is_small { 1 } else { rayon::current_num_threads() };
        let lanes = if is_small || transpositions.table().bytes() < CACHED { 1 } else { LANES };
        let shared = Shared {
            game: self.game,
            belief: self.belief,
            question,
            endgames: self.endgames.table(),
            transpositions: transpositions.table(),
            busy: &self.busy,
            control,
            provers: threads * lanes,
            lanes,
            nodes,
            node_limit,
            is_over: AtomicBool::new(false),
        };
        let report_and_save = || {
            control.tell(Event::Search {
                lower,
                upper,
                nodes: nodes.load(Relaxed),
                seconds: began.elapsed().as_secs_f64(),
            });
            transpositions.save_if_due(control);
        };
        let outcome = Mutex::new(Ok(Err(GaveUp::Spent)));
        threads::on_threads(threads, &|thread| {
            let on_poll: &dyn Fn() = if thread == 0 { &report_and_save } else { &|| () };
            let found = Prover::run(&shared, on_poll, position);
            shared.is_over.store(true, Relaxed);
            let mut outcome = outcome.lock();
            if matches!(*outcome, Ok(Err(GaveUp::Spent))) {
                *outcome = found;
            }
        });
        outcome.into_inner()
    }
}
