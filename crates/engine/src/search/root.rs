//! Narrows a position's bounds with null-window tests.
//!
//! Tests near the value are the hard ones, and nobody knows beforehand how hard. So work goes in
//! rounds of growing size. Each round deepens a depth-limited guess, tightens the bounds from
//! outside as far as that is cheap, and then tests at the guess. So a search that is stopped early
//! still has a guess and both bounds.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use super::Bounds;
use super::belief::Belief;
use super::busy::Busy;
use super::endgames::Endgames;
use super::growth::Transpositions;
use super::null_window::{Basis, Question, Shared, TestResult};
use super::prover::Prover;
use crate::error::Result;
use crate::model::{Game, Value};
use crate::runtime::sync::Mutex;
use crate::runtime::{Control, Event, threads};
use crate::solve::check::{broken, check_bounds};

/// The nodes of the first round, which one thread does alone.
const FIRST_ROUND: u64 = 1 << 11;
/// The guess and each outer bound get a round's nodes divided by this.
const SIDE_SHARE: u64 = 32;
/// The divisor for an outer bound that is still the bound that the rules give, in a round of at
/// least `LONG_ROUND` nodes.
const FIRST_BOUND_SHARE: u64 = 2;
const LONG_ROUND: u64 = 1 << 20;
/// The least step of an outer bound: a whole point.
const LEAST_STRIDE: i32 = 2;

/// What is proved and guessed about one position, in half points.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub lower: i32,
    pub upper: i32,
    guess: i32,
    depth: u32,
    /// For the lower and the upper bound, the most by which the next test tries to move that bound.
    strides: [i32; 2],
    /// The number of a move that looks like earning `guess`.
    guessed_move: Option<usize>,
    /// The number of a move that is proved to earn `lower`.
    pub proved_move: Option<usize>,
}

impl Window {
    pub(super) fn is_exact(&self) -> bool {
        self.lower == self.upper
    }

    /// The number of a move that looks like earning more than is proved.
    pub(super) fn promising_move(&self) -> Option<usize> {
        self.guessed_move.filter(|_| self.guess > self.lower)
    }

    /// Takes in the result of a test at `position`. Fails if the result lies outside the window,
    /// which only wrong `bounds` or keys can bring about.
    fn learn(
        &mut self,
        position: &dyn Display,
        need: i32,
        TestResult { answer, step }: TestResult,
    ) -> Result<()> {
        if !(self.lower..=self.upper).contains(&answer.bound) {
            let why =
                "a search from here contradicts its own proofs, so some `bounds` or `key` is wrong";
            return Err(broken(position, why));
        }
        if answer.bound >= need {
            self.lower = answer.bound;
            self.proved_move = Some(step);
        } else {
            self.upper = answer.bound;
        }
        self.guess = self.guess.clamp(self.lower, self.upper);
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Bound {
    Lower,
    Upper,
}

/// The search of one position.
pub(super) struct RootSearch<'s, 'a, G: Game> {
    pub game: &'s G,
    transpositions: RefCell<&'s mut Transpositions>,
    endgames: &'s mut Endgames<'a, G::Position>,
    control: Control,
    busy: Busy,
    nodes: AtomicU64,
    pub began: Instant,
    belief: Belief,
    /// The root's bounds, which progress reports show.
    shown: Cell<[i32; 2]>,
    is_at_root: bool,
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
        check_bounds(self.game, position, None, None)?;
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
        let guess = standing.clamp(lower, upper);
        Ok(Window {
            lower,
            upper,
            guess,
            depth: 0,
            strides: [i32::MAX; 2],
            guessed_move: None,
            proved_move: None,
        })
    }

    /// The bounds of a move that are known without any search, for the side that makes the move.
    pub(super) fn bounds_of_move(&self, from: &G::Position, to: &G::Position) -> Result<Bounds> {
        Ok(Bounds::of(&self.window(to)?).seen_by(self.game.to_move(from), self.game.to_move(to)))
    }

    /// The search's control, with the endgame table's memory taken off its budget.
    pub(super) fn control(&self) -> Control {
        self.control.beside(self.endgames.bytes())
    }

    /// The nodes so far.
    pub(super) fn spent(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// One test, which gives up when the search's nodes reach `node_limit`. Every thread runs a
    /// prover, and the first to finish answers.
    fn test(
        &self,
        position: &G::Position,
        question: Question,
        node_limit: u64,
    ) -> Result<Option<TestResult>> {
        self.control.check()?;
        self.transpositions.borrow_mut().grow(node_limit, &self.control)?;
        let transpositions = &**self.transpositions.borrow();
        let Self { nodes, began, .. } = self;
        let [lower, upper] = self.shown.get().map(Value::from_halves);
        let control = &self.control();
        let is_small = node_limit.saturating_sub(self.spent()) <= FIRST_ROUND;
        let shared = Shared {
            game: self.game,
            belief: self.belief,
            endgames: self.endgames.table(),
            transpositions: transpositions.table(),
            busy: &self.busy,
            control,
            threads: if is_small { 1 } else { rayon::current_num_threads() },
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
        let outcome = Mutex::new(Ok(None));
        threads::on_threads(shared.threads, &|thread| {
            let on_poll: &dyn Fn() = if thread == 0 { &report_and_save } else { &|| () };
            let found = Prover::new(&shared, on_poll).run(position, question);
            shared.is_over.store(true, Relaxed);
            let mut outcome = outcome.lock();
            if matches!(*outcome, Ok(None)) {
                *outcome = found;
            }
        });
        outcome.into_inner()
    }

    /// As [`test`](Self::test), but if `position` is the root, progress reports show its `window`.
    fn test_in(
        &self,
        window: &Window,
        position: &G::Position,
        question: Question,
        node_limit: u64,
    ) -> Result<Option<TestResult>> {
        if self.is_at_root {
            self.shown.set([window.lower, window.upper]);
        }
        self.test(position, question, node_limit)
    }

    /// Whether the side to move gets at least `need`.
    pub(super) fn at_least(&self, position: &G::Position, need: i32) -> Result<bool> {
        let window = self.window(position)?;
        if window.lower >= need || window.upper < need {
            return Ok(window.lower >= need);
        }
        for nodes in rounds() {
            if let Some(result) =
                self.test(position, Question::exact(need), self.spent() + nodes)?
            {
                return Ok(result.answer.bound >= need);
            }
        }
        unreachable!("the rounds have no end")
    }

    /// Narrows the root's `window`, and shows its bounds in reports of progress.
    pub(super) fn narrow_root(&mut self, root: &G::Position, window: &mut Window) -> Result<()> {
        self.is_at_root = true;
        self.narrow(root, window)?;
        self.is_at_root = false;
        self.shown.set([window.lower, window.upper]);
        Ok(())
    }

    /// Narrows `window` until it is exact. After a failure, the bounds in `window` are still true.
    pub(super) fn narrow(&mut self, position: &G::Position, window: &mut Window) -> Result<()> {
        for nodes in rounds() {
            if self.round(position, window, nodes)? {
                break;
            }
        }
        Ok(())
    }

    /// Spends about `nodes` nodes, and returns whether the window is then exact.
    fn round(&mut self, position: &G::Position, window: &mut Window, nodes: u64) -> Result<bool> {
        let (least, most) = self.belief.bounds(self.game, position);
        if self.is_at_root && window.lower > least.halves() {
            self.find_proved_move(position, window, self.spent() + nodes / SIDE_SHARE)?;
        }
        self.deepen(position, window, self.spent() + nodes / SIDE_SHARE)?;
        let untouched = [window.lower == least.halves(), window.upper == most.halves()];
        for bound in [Bound::Lower, Bound::Upper] {
            let is_urgent = untouched[bound as usize] && nodes >= LONG_ROUND;
            let share = if is_urgent { FIRST_BOUND_SHARE } else { SIDE_SHARE };
            self.tighten(position, window, bound, self.spent() + nodes / share)?;
        }
        self.close_in(position, window, self.spent() + nodes)?;
        if !window.is_exact() {
            self.endgames.grow(position, self.spent(), &self.control)?;
        }
        Ok(window.is_exact())
    }

    /// Finds a move that earns a lower bound from an earlier search. The transposition table keeps
    /// no moves, so the bound is proved again.
    fn find_proved_move(
        &self,
        position: &G::Position,
        window: &mut Window,
        limit: u64,
    ) -> Result<()> {
        let need = window.lower;
        if window.proved_move.is_none()
            && !window.is_exact()
            && let Some(result) = self.test_in(window, position, Question::exact(need), limit)?
        {
            window.learn(position, need, result)?;
        }
        Ok(())
    }

    /// Iterative deepening: improves the guess by finding the value of the game cut off at ever
    /// greater depths, by MTD(f).
    fn deepen(&self, position: &G::Position, window: &mut Window, limit: u64) -> Result<()> {
        while self.spent() < limit && !window.is_exact() {
            let mut guessed = Window { depth: window.depth + 1, ..*window };
            while guessed.lower < guessed.upper {
                let need = guessed.guess.max(guessed.lower + 1);
                let question = Question { need, depth: guessed.depth };
                let Some(mut result) = self.test_in(window, position, question, limit)? else {
                    return Ok(());
                };
                if result.answer.basis == Basis::Proof {
                    window.learn(position, need, result)?;
                }
                result.answer.bound = result.answer.bound.clamp(guessed.lower, guessed.upper);
                guessed.learn(position, need, result)?;
                guessed.guess = result.answer.bound;
            }
            window.guess = guessed.guess.clamp(window.lower, window.upper);
            window.depth = guessed.depth;
            window.guessed_move = guessed.proved_move;
        }
        Ok(())
    }

    /// Moves one bound towards the guess, at most a quarter of the way at a time. The steps grow
    /// while their tests end in time, and shrink when one does not.
    fn tighten(
        &self,
        position: &G::Position,
        window: &mut Window,
        bound: Bound,
        limit: u64,
    ) -> Result<()> {
        loop {
            let way = match bound {
                Bound::Lower => window.guess - window.lower,
                Bound::Upper => window.upper - window.guess,
            };
            let stride = window.strides[bound as usize].min(way / 4) / LEAST_STRIDE * LEAST_STRIDE;
            if stride == 0 || self.spent() >= limit {
                return Ok(());
            }
            let need = match bound {
                Bound::Lower => window.lower + stride,
                Bound::Upper => window.upper + 1 - stride,
            };
            let Some(result) = self.test_in(window, position, Question::exact(need), limit)? else {
                window.strides[bound as usize] = (stride / 2).max(LEAST_STRIDE);
                return Ok(());
            };
            window.strides[bound as usize] = 2 * stride;
            window.learn(position, need, result)?;
        }
    }

    /// Tests at the guess, which follows the bounds as they move, until the window is exact or the
    /// node count reaches `limit`.
    fn close_in(&self, position: &G::Position, window: &mut Window, limit: u64) -> Result<()> {
        while !window.is_exact() {
            let need = window.guess.max(window.lower + 1);
            let Some(result) = self.test_in(window, position, Question::exact(need), limit)? else {
                break;
            };
            window.learn(position, need, result)?;
        }
        Ok(())
    }
}

/// The nodes of each round, without end.
fn rounds() -> impl Iterator<Item = u64> {
    itertools::iterate(FIRST_ROUND, |nodes| (3 * nodes).min(u64::MAX / 4))
}
