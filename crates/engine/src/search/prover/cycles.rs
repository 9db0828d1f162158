//! Answers that rest on cycles.
//!
//! Inside a layer, one side is content with endless play and the other must get out. So a move to
//! a position that is still *open* counts for the content side, but only provided that this
//! position does too. Such answers stay out of the shared table. As in Tarjan's algorithm, they
//! wait on a stack until the first position of their component is answered:
//!
//! - If no assumption has proved false, the component is a trap that the other side cannot leave,
//!   and all its answers are proved.
//! - Otherwise they are dropped, and if the first position is still in doubt, its search is
//!   repeated. Each such pass goes through the component once, and proves more ways out.
//!
//! An answer for the side that must get out never rests on a cycle.

use super::Prover;
use super::open::Asked;
use super::stack::Node;
use crate::model::Game;
use crate::search::horizon::Horizon;
use crate::search::null_window::{Answer, Basis};

impl<G: Game> Prover<'_, G> {
    /// What identifies a node among the open positions, or `None` if its cycles do not matter. A
    /// hurried side that must get out gains nothing from a cycle, and has a horizon to end it.
    #[inline(always)]
    pub(super) fn on_cycles(&self, node: &Node) -> Option<Asked<G::Position>> {
        let game = self.shared.game;
        let position = self.position(node);
        let matter = game.can_cycle(position)
            && match self.shared.question.horizon {
                Horizon::Against { hurried, .. } => {
                    node.is_content() == (game.to_move(position) == hurried)
                }
                _ => true,
            };
        matter.then(|| Asked::of(game, position, node))
    }

    /// The answer for a successor of the top frame that is open at `place`.
    #[inline]
    pub(super) fn come_back(&mut self, node: &Node, place: u32) -> Answer {
        let open = self.open.at(place);
        if let Some(to_come) = open.proved {
            return Answer::proof(node.standing + to_come);
        }
        open.is_assumed = true;
        let frame = self.top();
        frame.low_link = frame.low_link.min(place);
        Answer { bound: node.barely(node.is_content()), basis: Basis::Cycle }
    }

    /// Deals with the open positions of the top frame, which is open and has its answer. Returns
    /// `false` if the frame must be searched again.
    #[inline(always)]
    pub(super) fn leave(&mut self) -> bool {
        let frame = self.frames.last_mut().expect("there is a top frame");
        let own = frame.opened_before;
        match frame.answer.basis {
            Basis::Guess => {}
            Basis::Proof if self.open.len() == own + 1 => {}
            _ => return self.leave_component(),
        }
        frame.low_link = u32::MAX;
        self.open.close(own);
        true
    }

    fn leave_component(&mut self) -> bool {
        let frame = self.frames.last_mut().expect("there is a top frame");
        let own = frame.opened_before;
        let Answer { bound, basis } = frame.answer;
        self.open.at(own).proved = (basis == Basis::Proof).then_some(bound - frame.node.standing);
        if frame.low_link < own {
            return true;
        }
        let component = self.open.since(own);
        if !component.iter().any(|open| open.misleads()) {
            for open in component.iter().filter(|open| open.proved.is_none()) {
                if let Some(key) = open.asked.key() {
                    let node = Node { need: open.asked.to_come, standing: 0, ..frame.node };
                    let entry = node.entry(node.barely(node.is_content()), 1);
                    self.shared.transpositions.add(key, entry);
                }
            }
            frame.answer.basis = Basis::Proof;
        } else if basis == Basis::Cycle {
            self.open.keep_proved(own + 1);
            self.open.at(own).is_assumed = false;
            return false;
        }
        self.open.close(own);
        true
    }
}
