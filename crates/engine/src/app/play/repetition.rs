//! What the rule of repetition leaves of a value.
//!
//! A *gainer* is a side that gets more from best play than from endless play. A gainer who hurries
//! never comes to a position twice. So the past of a match matters only through the positions that
//! have occurred twice already, and a value *in the match* is the value of a game in which those
//! positions are finished, and scored as they stand. That value lies between the standing and the
//! game's own value.
//!
//! This module finds it on a graph that grows from the positions asked about. A position on the
//! graph's rim may be worth anything in that range, and only the rim that can still change an
//! answer is expanded.

use indexmap::IndexMap;

use super::matches::Match;
use crate::app::any_game::{AnyGame, PositionInfo};
use crate::app::any_values::AnyValues;
use crate::error::Result;
use crate::model::{Side, Value};
use crate::runtime::Control;

/// The graph stops growing after this many expansions. Its rim then keeps the game's own values, so
/// a value is lowered only where that is proved.
const MOST_EXPANDED: usize = 4000;

/// The least and the most that a side may get.
type Range = [Value; 2];

/// A position with a gainer, which may lead back to a position that was seen twice.
struct Node {
    gainer: Side,
    to_move: Side,
    /// The standing and the game's own value, for the gainer.
    widest: Range,
    /// What the graph proves of the gainer's value in the match.
    proved: Range,
    /// `None` on the rim.
    successors: Option<Vec<Link>>,
}

#[derive(Clone, Copy)]
enum Link {
    /// A position whose value for Red is known.
    Settled(Value),
    /// The node with this index.
    Open(usize),
}

/// The values of positions, in a match as it stood at one moment.
pub(super) struct Repetitions<'a> {
    game: &'a dyn AnyGame,
    values: &'a dyn AnyValues,
    /// The positions that were seen twice, each with its gainer. Those without a gainer are left
    /// out, since they are worth their standing anyway.
    seen_twice: IndexMap<&'a str, Side>,
    layer: Option<u32>,
    nodes: IndexMap<String, Node>,
}

/// The gainer of a position whose side to move gets `value`.
fn gainer(position: &PositionInfo, value: Value) -> Option<Side> {
    let side = if value > position.standing { position.to_move } else { !position.to_move };
    (value != position.standing).then_some(side)
}

impl<'a> Repetitions<'a> {
    /// Returns `None` if repetition changes no value in `play` after `plies` plies.
    pub(super) fn of(
        play: &'a Match,
        plies: usize,
        values: &'a dyn AnyValues,
    ) -> Result<Option<Self>> {
        let game = &*play.game;
        let mut seen_twice = IndexMap::new();
        for position in play.seen_twice(plies) {
            let value = values.look_up(&game.parse(&position.text)?)?;
            seen_twice.extend(gainer(position, value).map(|side| (&*position.text, side)));
        }
        let layer = play.positions()[plies].cycling_layer;
        let nodes = IndexMap::new();
        Ok((!seen_twice.is_empty()).then_some(Self { game, values, seen_twice, layer, nodes }))
    }

    /// The value of the position on the board, for its side to move. `value` is the game's own.
    pub(super) fn value(
        mut self,
        position: &PositionInfo,
        value: Value,
        control: &Control,
    ) -> Result<Value> {
        let root = self.link(position, value);
        Ok(self.solve(&[root], position.to_move, control)?[0])
    }

    /// The values of the moves on the board, for `mover`. `moves` has the position that each leads
    /// to, and the game's own value of the move.
    pub(super) fn of_moves<'m>(
        mut self,
        mover: Side,
        moves: impl Iterator<Item = (&'m str, Value)>,
        control: &Control,
    ) -> Result<Vec<Value>> {
        let links: Result<Vec<_>> =
            moves.map(|(to, value)| self.follow(mover, to, value)).collect();
        self.solve(&links?, mover, control)
    }

    fn follow(&mut self, mover: Side, to: &str, value: Value) -> Result<Link> {
        let position = &self.game.position(to)?;
        Ok(if self.seen_twice.contains_key(to) {
            Link::Settled(position.standing.seen_by(Side::Red, position.to_move))
        } else {
            self.link(position, value.seen_by(position.to_move, mover))
        })
    }

    fn link(&mut self, position: &PositionInfo, value: Value) -> Link {
        let PositionInfo { to_move, standing, .. } = *position;
        let can_return = position.cycling_layer == self.layer && position.result.is_none();
        let is_exposed = |side: &Side| can_return && self.seen_twice.values().any(|at| at == side);
        let Some(gainer) = gainer(position, value).filter(is_exposed) else {
            return Link::Settled(value.seen_by(Side::Red, to_move));
        };
        let widest = [standing, value].map(|value| value.seen_by(gainer, to_move));
        let entry = self.nodes.entry(position.text.clone());
        let index = entry.index();
        entry.or_insert(Node { gainer, to_move, widest, proved: widest, successors: None });
        Link::Open(index)
    }

    fn solve(&mut self, roots: &[Link], viewer: Side, control: &Control) -> Result<Vec<Value>> {
        let mut room = MOST_EXPANDED;
        loop {
            let mut rim = self.rim_that_matters(roots);
            rim.truncate(room);
            if rim.is_empty() {
                break;
            }
            room -= rim.len();
            for index in rim {
                control.check()?;
                self.expand(index)?;
            }
            self.back_up();
        }
        let value = |link: &Link| match *link {
            Link::Settled(value) => value.seen_by(viewer, Side::Red),
            Link::Open(at) => self.nodes[at].proved[1].seen_by(viewer, self.nodes[at].gainer),
        };
        Ok(roots.iter().map(value).collect())
    }

    fn expand(&mut self, index: usize) -> Result<()> {
        let (text, node) = self.nodes.get_index(index).expect("links lead to nodes");
        let mover = node.to_move;
        let moves = self.values.moves(text)?;
        let links = moves.iter().map(|legal| self.follow(mover, &legal.to, legal.value));
        self.nodes[index].successors = Some(links.collect::<Result<_>>()?);
        Ok(())
    }

    /// What `gainer` gets by way of `link`.
    fn range(&self, link: Link, gainer: Side) -> Range {
        match link {
            Link::Settled(value) => [value.seen_by(gainer, Side::Red); 2],
            Link::Open(at) if self.nodes[at].gainer == gainer => self.nodes[at].proved,
            // Where the other side is the gainer, nothing is to be had beyond the standing.
            Link::Open(at) => [-self.nodes[at].widest[0]; 2],
        }
    }

    /// Raises the expanded nodes from their standing, as long as their successors allow. So play
    /// that stays on a cycle earns only the standing.
    fn back_up(&mut self) {
        for node in self.nodes.values_mut().filter(|node| node.successors.is_some()) {
            node.proved = [node.widest[0]; 2];
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for index in (0..self.nodes.len()).rev() {
                let Node { gainer, to_move, widest: [least, most], proved, .. } = self.nodes[index];
                let better = if to_move == gainer { Value::max } else { Value::min };
                let links = self.nodes[index].successors.iter().flatten();
                let ranges = links.map(|&link| self.range(link, gainer));
                if let Some(best) = ranges.reduce(|a, b| [better(a[0], b[0]), better(a[1], b[1])]) {
                    self.nodes[index].proved = best.map(|value| value.clamp(least, most));
                    has_changed |= self.nodes[index].proved != proved;
                }
            }
        }
    }

    /// The nodes on the rim that may change what is proved of the `roots`, the nearest first.
    fn rim_that_matters(&self, roots: &[Link]) -> Vec<usize> {
        let undecided = |link: &Link| match *link {
            Link::Open(at) if self.nodes[at].proved[0] < self.nodes[at].proved[1] => Some(at),
            _ => None,
        };
        let mut reached: indexmap::IndexSet<usize> = roots.iter().filter_map(undecided).collect();
        let mut next = 0;
        while let Some(&index) = reached.get_index(next) {
            let Node { gainer, to_move, proved, ref successors, .. } = self.nodes[index];
            let matters = |link: &&Link| {
                let [least, most] = self.range(**link, gainer);
                if to_move == gainer { most > proved[0] } else { least < proved[1] }
            };
            reached.extend(successors.iter().flatten().filter(matters).filter_map(undecided));
            next += 1;
        }
        reached.into_iter().filter(|&index| self.nodes[index].successors.is_none()).collect()
    }
}
