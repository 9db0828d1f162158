//! The graph of any tier, by the plain rules and a look-up for each move.

use std::cell::Cell;

use super::{Actions, Edge, Graph, Listing, MoveWorth, Moves, Node};
use crate::error::{Error, Result};
use crate::model::{Prospect, Space, Value};
use crate::solve::{Indexed, Solvable};

/// The graph of one tier of any game. It generates each position's moves and looks up their values.
pub struct PlainGraph<'a, G: Solvable> {
    /// The values of the tier, and of the tiers that its moves lead to.
    pub values: &'a dyn Indexed<Game = G>,
    /// The tier whose positions are listed.
    pub tier: usize,
    /// The numbering of moves. Without it, every action number is 0.
    pub actions: Option<&'a Actions>,
}

struct PlainMoves<'a, G: Solvable> {
    graph: &'a PlainGraph<'a, G>,
    moves: Vec<(G::Move, G::Position)>,
    scores: Vec<MoveWorth>,
    /// The prospect of each move, and of the position.
    prospects: Vec<Prospect>,
    own: Prospect,
    distance: Option<u32>,
    /// What went wrong in working out an edge.
    failure: Cell<Option<Error>>,
}

impl<G: Solvable> PlainMoves<'_, G> {
    /// Loads the moves of `position` into `self`, and returns the position's node.
    fn node(&mut self, rank: u64, position: &G::Position) -> Result<Node<'_>> {
        let PlainGraph { values, tier, .. } = *self.graph;
        let game = values.game();
        let space = values.plan().space();
        let mover = game.to_move(position);
        let standing = game.standing(position);
        self.own = values.prospect(position)?;
        self.distance = self.own.distance(game, position);
        let to_come = self.own.value - standing;
        let can_cycle = game.can_cycle(position);
        if space.stage(tier).is_setup()
            && let same = game.canonical(position)
            && space.tier_of(&same) != Some(tier)
        {
            // This position ends the setting up, and has the same moves as a position in a lower
            // tier.
            let best = Some(MoveWorth::new(values.value(&same)? - game.standing(&same), true));
            return Ok(Node { rank, to_come, best, can_cycle, moves: None });
        }
        self.moves.clear();
        self.scores.clear();
        self.prospects.clear();
        game.for_each_move(position, |step, next| self.moves.push((step, next)));
        for (_, next) in &self.moves {
            let prospect = values.prospect(next)?.before(mover, game.to_move(next));
            let is_progress = space.tier_of(next) != Some(tier) || game.result(next).is_some();
            self.scores.push(MoveWorth::new(prospect.value - standing, is_progress));
            self.prospects.push(prospect);
        }
        self.own.check_plies(position, self.prospects.iter().copied())?;
        let result = || Some(MoveWorth::new(game.result(position)? - standing, true));
        Ok(Node {
            rank,
            to_come,
            best: self.scores.iter().copied().max().or_else(result),
            can_cycle,
            moves: (!self.moves.is_empty()).then_some(self),
        })
    }

    fn action(&self, step: &G::Move) -> u32 {
        let number = self.graph.actions.map_or(Ok(0), |actions| actions.number(step));
        number.map_err(|error| self.failure.set(Some(error))).unwrap_or(0)
    }
}

impl<G: Solvable> Moves for PlainMoves<'_, G> {
    fn count(&self) -> u32 {
        self.moves.len() as u32
    }

    fn staying(&self, to_come: Value, edges: &mut Vec<Edge>) {
        let plan = self.graph.values.plan();
        for ((step, next), &score) in self.moves.iter().zip(&self.scores) {
            if score == MoveWorth::new(to_come, false) {
                match plan
                    .rank_in(self.graph.tier, next)
                    .and_then(|rank| rank.ok_or_else(|| plan.outside(next)))
                {
                    Ok(rank) => edges.push(Edge::new(rank, self.action(step))),
                    Err(error) => self.failure.set(Some(error)),
                }
            }
        }
    }

    fn first_with(&self, least: MoveWorth) -> Option<u32> {
        let good = self.moves.iter().zip(&self.scores).filter(|&(_, &score)| score >= least);
        good.map(|((step, _), _)| self.action(step)).min()
    }

    fn for_each(&self, visit: &mut dyn FnMut(u32, Value)) {
        for ((step, _), score) in self.moves.iter().zip(&self.scores) {
            visit(self.action(step), score.to_come());
        }
    }

    fn first_by_plies_to_end(&self) -> Option<u32> {
        self.own.plies_to_end?;
        let best =
            self.moves.iter().zip(&self.prospects).filter(|&(_, &prospect)| prospect == self.own);
        best.map(|((step, _), _)| self.action(step)).min()
    }

    fn distance(&self) -> Option<u32> {
        self.distance
    }
}

impl<G: Solvable> Graph for PlainGraph<'_, G> {
    fn list(&self, ranks: &[u64], _listing: Listing, visit: &mut dyn FnMut(Node)) -> Result<()> {
        let mut moves = PlainMoves {
            graph: self,
            moves: Vec::new(),
            scores: Vec::new(),
            prospects: Vec::new(),
            own: Value::ZERO.into(),
            distance: None,
            failure: Cell::new(None),
        };
        for (&rank, position) in
            ranks.iter().zip(self.values.plan().positions_of(self.tier, ranks)?)
        {
            visit(moves.node(rank, &position)?);
        }
        moves.failure.take().map_or(Ok(()), Err)
    }
}
