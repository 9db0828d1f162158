//! The distance to progress: the plies until the layer is left or the game ends, when both sides
//! keep the value, the gainer hurries and the other side delays.
//!
//! A distance is found by iterative deepening of the question "does progress come within n plies?",
//! so a short distance needs only the few positions nearby. The bounds that each question proves
//! are kept for later questions. Below, a position *ends* within n plies if its distance is at most
//! n.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::choices::value_of_move;
use crate::error::{Error, Result};
use crate::model::{Game, Value, is_progress};
use crate::runtime::Control;
use crate::solve::Values;

/// How much more `value` is than endless play would pay, for the side to move. The gain is positive
/// if the side to move is the gainer, and negative if the other side is. It is 0 where no distance
/// is needed: if there is no gainer, or if play cannot cycle.
pub(crate) fn gain<G: Game>(game: &G, position: &G::Position, value: Value) -> Value {
    if game.can_cycle(position) { value - game.standing(position) } else { Value::ZERO }
}

/// Called with `(from, to, value)`, says whether the move from `from` to `to` keeps `value`, the
/// value of `from`.
type Keeps<'a, P> = Box<dyn Fn(&P, &P, Value) -> Result<bool> + 'a>;

/// Called with a position in which the gainer is not to move, and a value for the side to move.
/// Says whether no move that makes progress gets more than that value.
type Concedes<'a, P> = Box<dyn Fn(&P, Value) -> Result<bool> + 'a>;

/// What counts as progress.
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    /// Leaving the layer, or ending the game.
    Exit,
    /// Only ending the game. The side that wins is then the gainer.
    End,
}

impl Goal {
    pub(crate) fn is_reached<G: Game>(
        self,
        game: &G,
        from: &G::Position,
        to: &G::Position,
    ) -> bool {
        match self {
            Self::Exit => is_progress(game, from, to),
            Self::End => game.result(to).is_some(),
        }
    }

    /// Whether the side to move is the gainer, if `position` has this value.
    pub(crate) fn hurries<G: Game>(self, game: &G, position: &G::Position, value: Value) -> bool {
        match self {
            Self::Exit => value > game.standing(position),
            Self::End => value > Value::ZERO,
        }
    }
}

/// Gives the distance of a position, if a pass over its tier has already found that distance.
pub(crate) type Known<'a, P> = dyn Fn(&P) -> Option<u32> + Sync + 'a;

pub(crate) struct Distances<'a, G: Game> {
    game: &'a G,
    goal: Goal,
    keeps: Keeps<'a, G::Position>,
    concedes: Option<Concedes<'a, G::Position>>,
    control: &'a Control,
    known: Option<&'a Known<'a, G::Position>>,
    /// The index in `nodes` of each canonical position, with whether the gainer is to move there.
    numbers: FxHashMap<(G::Position, bool), usize>,
    nodes: Vec<DistanceNode<G::Position>>,
    successors: Vec<usize>,
    /// `histogram[n - 1]` is the number of nodes whose `too_few` is `n`.
    histogram: Vec<usize>,
}

struct DistanceNode<P> {
    /// The position as the search first reached it, since the values may not cover its canonical
    /// form.
    position: P,
    value: Value,
    hurries: bool,
    /// Bounds on the distance, which is more than `too_few` and at most `enough`.
    too_few: u32,
    enough: u32,
    /// The range of [`Distances::successors`] with the moves that keep the value and make no
    /// progress. `None` until those moves are listed.
    successors: Option<Range<usize>>,
}

/// The open question whether `node` ends within `plies`. The node's first `tried` successors have
/// been examined, and have not decided the question.
struct Frame {
    node: usize,
    plies: u32,
    tried: usize,
}

impl<'a, G: Game> Distances<'a, G> {
    pub(crate) fn new(
        game: &'a G,
        keeps: impl Fn(&G::Position, &G::Position, Value) -> Result<bool> + 'a,
        control: &'a Control,
    ) -> Self {
        Self {
            game,
            goal: Goal::Exit,
            keeps: Box::new(keeps),
            concedes: None,
            control,
            known: None,
            numbers: FxHashMap::default(),
            nodes: Vec::new(),
            successors: Vec::new(),
            histogram: Vec::new(),
        }
    }

    /// Finds distances from solved values, which say whether a move keeps the value.
    pub(crate) fn over(values: &'a dyn Values<Game = G>, control: &'a Control) -> Self {
        let keeps = move |from: &_, to: &_, value| Ok(value_of_move(values, from, to)? == value);
        Self::new(values.game(), keeps, control)
    }

    pub(crate) fn towards(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// For a `keeps` that may wrongly say yes to a move that makes no progress. A position then
    /// ends only if the side that delays `concedes` the value there.
    pub(crate) fn confirming(
        self,
        concedes: impl Fn(&G::Position, Value) -> Result<bool> + 'a,
    ) -> Self {
        Self { concedes: Some(Box::new(concedes)), ..self }
    }

    fn is_progress(&self, from: &G::Position, to: &G::Position) -> bool {
        self.goal.is_reached(self.game, from, to)
    }

    /// Takes distances from `known` where it has them, and searches only for the others.
    pub(crate) fn knowing(self, known: Option<&'a Known<'a, G::Position>>) -> Self {
        Self { known, ..self }
    }

    /// Drops all nodes with their bounds, and frees their memory.
    pub(crate) fn forget(&mut self) {
        self.numbers = FxHashMap::default();
        self.nodes = Vec::new();
        self.successors = Vec::new();
        self.histogram = Vec::new();
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The distance of an unfinished position that has a gainer. Fails if the gainer cannot force
    /// progress, which means that `value` is wrong and only a cycle holds it up.
    pub(crate) fn plies(&mut self, position: &G::Position, value: Value) -> Result<u32> {
        if let Some(plies) = self.known.and_then(|known| known(position)) {
            return Ok(plies);
        }
        let node = self.node(position.clone(), value)?;
        let (_, plies) = self.nearest(&[node])?;
        Ok(plies)
    }

    /// The plies from `from` until progress, if the first move is the one to `to`. That move must
    /// keep `value`.
    pub(crate) fn plies_by(
        &mut self,
        from: &G::Position,
        to: &G::Position,
        value: Value,
    ) -> Result<u32> {
        if self.is_progress(from, to) {
            return Ok(1);
        }
        Ok(1 + self.plies(to, self.value_after(from, to, value))?)
    }

    /// The index in `moves` of the move that makes progress soonest, or of the first such move in a
    /// tie. `moves` must not be empty, and each of them must keep `value`.
    pub(crate) fn quickest(
        &mut self,
        from: &G::Position,
        moves: &[&G::Position],
        value: Value,
    ) -> Result<usize> {
        if let Some(known) = self.known_quickest(from, moves) {
            return Ok(known[0]);
        }
        let nodes = self.nodes_after(from, moves, value)?;
        let (first, _) = self.nearest(&nodes)?;
        Ok(first)
    }

    /// Like [`quickest`](Self::quickest), but only if some move makes progress within `most` plies.
    /// No move may make progress itself.
    pub(crate) fn quickest_within(
        &mut self,
        from: &G::Position,
        moves: &[&G::Position],
        value: Value,
        most: u32,
    ) -> Result<Option<usize>> {
        let nodes = self.nodes_after(from, moves, value)?;
        (1..most).find_map(|plies| self.first_within(&nodes, plies).transpose()).transpose()
    }

    /// Like [`quickest`](Self::quickest), but gives the indices of all tied moves, in order.
    pub(crate) fn all_quickest(
        &mut self,
        from: &G::Position,
        moves: &[&G::Position],
        value: Value,
    ) -> Result<Vec<usize>> {
        if let Some(known) = self.known_quickest(from, moves) {
            return Ok(known);
        }
        let nodes = self.nodes_after(from, moves, value)?;
        let (first, plies) = self.nearest(&nodes)?;
        let mut quickest = Vec::new();
        for (at, &node) in nodes.iter().enumerate().skip(first) {
            quickest.extend(self.ends_within(node, plies)?.then_some(at));
        }
        Ok(quickest)
    }

    /// The indices of all the quickest moves, or `None` if finding them takes a search.
    fn known_quickest(&self, from: &G::Position, moves: &[&G::Position]) -> Option<Vec<usize>> {
        debug_assert!(!moves.is_empty());
        let is_quickest = |to: &&G::Position| moves.len() == 1 || self.is_progress(from, to);
        let at_once = moves.iter().positions(is_quickest).collect_vec();
        if !at_once.is_empty() {
            return Some(at_once);
        }
        let plies: Vec<u32> = moves.iter().map(|to| self.known?(to)).collect::<Option<_>>()?;
        let least = plies.iter().min()?;
        Some(plies.iter().positions(|plies| plies == least).collect())
    }

    fn nodes_after(
        &mut self,
        from: &G::Position,
        moves: &[&G::Position],
        value: Value,
    ) -> Result<Vec<usize>> {
        let node = |to: &&G::Position| self.node((*to).clone(), self.value_after(from, to, value));
        moves.iter().map(node).collect()
    }

    fn value_after(&self, from: &G::Position, to: &G::Position, value: Value) -> Value {
        value.seen_by(self.game.to_move(to), self.game.to_move(from))
    }

    /// The index in `nodes` of the first node with the least distance, and that distance.
    fn nearest(&mut self, nodes: &[usize]) -> Result<(usize, u32)> {
        let mut too_few = 0;
        let (mut nearest, mut enough) = loop {
            // The limit grows in strides of about a sixteenth, since each try may search to the
            // full depth. The bisection below then finds the exact distance.
            let plies = too_few + 1 + too_few / 16;
            if let Some(nearest) = self.first_within(nodes, plies)? {
                break (nearest, plies);
            }
            // A node that needs over n plies has a successor that needs over n − 1. So if no node
            // has some level as its `too_few`, play can stay among the nodes above that level for
            // ever, and the gain cannot be forced.
            if self.histogram.get(..plies as usize - 1).is_none_or(|levels| levels.contains(&0)) {
                return Err(self.unforced(nodes[0]));
            }
            too_few = plies;
        };
        while too_few + 1 < enough {
            let plies = too_few.midpoint(enough);
            match self.first_within(nodes, plies)? {
                Some(at) => (nearest, enough) = (at, plies),
                None => too_few = plies,
            }
        }
        Ok((nearest, enough))
    }

    fn first_within(&mut self, nodes: &[usize], plies: u32) -> Result<Option<usize>> {
        for (at, &node) in nodes.iter().enumerate() {
            if self.ends_within(node, plies)? {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// Whether the distance of `node` is at most `plies`. The search is depth first, and uses an
    /// explicit stack since a distance can be too long for recursion.
    fn ends_within(&mut self, node: usize, plies: u32) -> Result<bool> {
        let mut stack = Vec::new();
        loop {
            if let Some(ends) = self.answer(node, plies) {
                return Ok(ends);
            }
            let mut question = stack.pop().unwrap_or(Frame { node, plies, tried: 0 });
            if self.answer(question.node, question.plies).is_none() {
                let deeper = self.advance(&mut question)?;
                stack.push(question);
                stack.extend(deeper);
            }
        }
    }

    fn answer(&self, node: usize, plies: u32) -> Option<bool> {
        let DistanceNode { too_few, enough, .. } = self.nodes[node];
        (plies <= too_few || plies >= enough).then_some(plies >= enough)
    }

    /// Works on an open question. Either tightens the bounds of the question's node and returns
    /// `None`, or returns a question about a successor that must be answered first.
    fn advance(&mut self, question: &mut Frame) -> Result<Option<Frame>> {
        self.control.check()?;
        let Frame { node, plies, .. } = *question;
        if self.nodes[node].too_few == 0 {
            let ends = self.ends_at_once(node)?;
            self.learn(node, 1, ends)?;
            return Ok(None);
        }
        // The gainer looks for a quick move, and the other side for a slow move.
        let hurries = self.nodes[node].hurries;
        let mut ends = !hurries;
        for edge in self.successors_of(node)?.skip(question.tried) {
            let next = self.successors[edge];
            match self.answer(next, plies - 1) {
                None => return Ok(Some(Frame { node: next, plies: plies - 1, tried: 0 })),
                Some(next_ends) if next_ends == hurries => {
                    ends = hurries;
                    break;
                }
                Some(_) => question.tried += 1,
            }
        }
        self.learn(node, plies, ends)?;
        Ok(None)
    }

    /// Whether the node's distance is 1. With the gainer to move, some move that keeps the value
    /// must make progress. With the other side to move, all such moves must.
    fn ends_at_once(&mut self, node: usize) -> Result<bool> {
        let DistanceNode { ref position, value, hurries, .. } = self.nodes[node];
        if !hurries {
            return Ok(self.successors_of(node)?.is_empty());
        }
        for (_, next) in self.game.moves(position) {
            if self.is_progress(position, &next) && (self.keeps)(position, &next, value)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn successors_of(&mut self, node: usize) -> Result<Range<usize>> {
        if let Some(listed) = &self.nodes[node].successors {
            return Ok(listed.clone());
        }
        let position = self.nodes[node].position.clone();
        let value = self.nodes[node].value;
        let first = self.successors.len();
        for (_, next) in self.game.moves(&position) {
            if !self.is_progress(&position, &next) && (self.keeps)(&position, &next, value)? {
                let next_value = self.value_after(&position, &next, value);
                let successor = self.node(next, next_value)?;
                self.successors.push(successor);
            }
        }
        Ok(self.nodes[node].successors.insert(first..self.successors.len()).clone())
    }

    fn learn(&mut self, node: usize, plies: u32, ends: bool) -> Result<()> {
        let node = &mut self.nodes[node];
        debug_assert!(node.too_few < plies && plies < node.enough);
        let concedes = self.concedes.as_ref().filter(|_| !node.hurries && node.enough == u32::MAX);
        if ends && concedes.map_or(Ok(true), |concedes| concedes(&node.position, node.value))? {
            node.enough = plies;
            return Ok(());
        }
        if node.too_few > 0 {
            self.histogram[node.too_few as usize - 1] -= 1;
        }
        if ends {
            // The side that delays has a better way out, so no number of plies is enough.
            node.too_few = u32::MAX - 1;
            return Ok(());
        }
        node.too_few = plies;
        self.histogram.resize(self.histogram.len().max(plies as usize), 0);
        self.histogram[plies as usize - 1] += 1;
        Ok(())
    }

    /// The index of a position's node. The node is added if the position is new.
    fn node(&mut self, position: G::Position, value: Value) -> Result<usize> {
        let unused = self.nodes.len();
        if self.numbers.len() == self.numbers.capacity() {
            // A full map is copied into a new map of twice the size.
            self.control.afford(unused as u64, (self.bytes() + 2 * self.map_bytes()) as f64)?;
        }
        let hurries = self.goal.hurries(self.game, &position, value);
        let number =
            *self.numbers.entry((self.game.canonical(&position), hurries)).or_insert(unused);
        if number == unused {
            self.nodes.push(DistanceNode {
                hurries,
                position,
                value,
                too_few: 0,
                enough: u32::MAX,
                successors: None,
            });
            self.control.afford(self.nodes.len() as u64, self.bytes() as f64)?;
        }
        Ok(number)
    }

    /// The bytes of `numbers`. A hash map keeps an eighth of its buckets empty, and has a control
    /// byte for each bucket.
    fn map_bytes(&self) -> usize {
        self.numbers.capacity() * 8 / 7 * (size_of::<((G::Position, bool), usize)>() + 1)
    }

    fn bytes(&self) -> usize {
        self.map_bytes()
            + self.nodes.capacity() * size_of::<DistanceNode<G::Position>>()
            + self.successors.capacity() * size_of::<usize>()
    }

    fn unforced(&self, node: usize) -> Error {
        let DistanceNode { ref position, value, .. } = self.nodes[node];
        unforced(position, value - self.game.standing(position))
    }
}

pub(super) fn unforced(position: &dyn std::fmt::Display, gain: Value) -> Error {
    Error::WrongValue(format!(
        "{position} is stored with a gain of {gain}, which cannot be forced: only a cycle holds it \
         up; solve it again"
    ))
}
