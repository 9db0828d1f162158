//! Gives the classes of a graph their layers and their ranks.
//!
//! A class's layer is the most changes of the standing that can still follow it. So no move raises
//! the layer, and a move that changes the standing lowers it. Within a layer, classes are ranked
//! after those that they lead to, so that one pass settles a layer that has no cycle.

use std::collections::BTreeSet;

use pyo3::Python;
use stonepurse::{Control, Error, Result, Side, Value};

use super::code::Position;
use super::graph::{Edge, Graph, gain};
use super::methods::wrong;

#[derive(Clone, Copy)]
pub struct Seat {
    pub layer: u32,
    pub rank: u32,
    pub can_cycle: bool,
    /// The most half points by which the standing can still change.
    reach: i32,
}

#[derive(Default)]
pub struct Layer {
    /// The class of each rank.
    pub classes: Vec<u32>,
    /// The lower layers that one move can lead to.
    pub lower: BTreeSet<usize>,
}

pub struct Layers {
    seats: Vec<Seat>,
    pub layers: Vec<Layer>,
}

/// All that the search reads of a position. A list of these misses the cache far less often.
#[derive(Clone, Copy)]
struct Brief {
    class: u32,
    red_standing: Value,
}

impl Brief {
    fn of(position: &Position) -> Self {
        let red_standing = position.standing.seen_by(Side::Red, position.to_move);
        Self { class: position.class, red_standing }
    }
}

const UNSEATED: Seat = Seat { layer: u32::MAX, rank: 0, can_cycle: false, reach: 0 };

impl Layers {
    /// Fails if the standing can change on a cycle.
    pub fn of(graph: &Graph, control: &Control) -> Result<Self> {
        let mut layers = Self { seats: vec![UNSEATED; graph.classes.len()], layers: Vec::new() };
        let briefs: Vec<_> = graph.positions.iter().map(Brief::of).collect();
        let add = |classes: &[u32]| control.check().and(layers.add(graph, &briefs, classes));
        for_each_component(graph, &briefs, add)?;
        Ok(layers)
    }

    #[inline]
    pub fn seat(&self, class: u32) -> Seat {
        self.seats[class as usize]
    }

    /// The most by which the value of a class can differ from its standing.
    pub fn most_to_come(&self, class: u32) -> Value {
        Value::from_halves(self.seat(class).reach)
    }

    pub fn bytes(&self) -> u64 {
        (self.seats.len() * (size_of::<Seat>() + size_of::<u32>())) as u64
    }

    /// Seats a component. All components that it leads to must have their seats.
    fn add(&mut self, graph: &Graph, briefs: &[Brief], classes: &[u32]) -> Result<()> {
        let mut own = Seat { layer: 0, ..UNSEATED };
        let mut lowest = u32::MAX;
        let moves = || {
            classes
                .iter()
                .flat_map(|&class| graph.edges(class).iter().map(move |edge| (class, edge)))
        };
        for (class, edge) in moves() {
            let [from, to] =
                [graph.class(class).representative, edge.to].map(|at| briefs[at as usize]);
            let gain = (to.red_standing - from.red_standing).halves();
            let next = self.seat(to.class);
            if next.layer != UNSEATED.layer {
                own.layer = own.layer.max(next.layer + u32::from(gain != 0));
                own.reach = own.reach.max(next.reach.saturating_add(gain.abs()).min(i32::MAX / 2));
                lowest = lowest.min(next.layer);
            } else if gain != 0 {
                return Err(gain_on_cycle(graph, class, edge));
            } else {
                own.can_cycle = true;
            }
        }
        if own.layer as usize == self.layers.len() {
            self.layers.push(Layer::default());
        }
        let layer = &mut self.layers[own.layer as usize];
        if lowest < own.layer {
            let reached =
                moves().map(|(_, edge)| self.seats[briefs[edge.to as usize].class as usize]);
            let lower = reached.filter(|next| next.layer < own.layer);
            layer.lower.extend(lower.map(|next| next.layer as usize));
        }
        for &class in classes {
            let reach = graph.class(class).ending.map_or(own.reach, |ending| ending.halves().abs());
            self.seats[class as usize] = Seat { rank: layer.classes.len() as u32, reach, ..own };
            layer.classes.push(class);
        }
        Ok(())
    }
}

#[cold]
fn gain_on_cycle(graph: &Graph, class: u32, edge: &Edge) -> Error {
    let from = graph.representative(class);
    let why = format!(
        "the move {:?} changes the standing by {}, and play can come back here. A standing must \
         not change round a cycle, or endless play has no value. Remember that `standing` is for \
         the side to move",
        graph.steps[edge.step as usize],
        gain(from, graph.position(edge.to)),
    );
    Python::attach(|py| wrong(from.object.bind(py), why))
}

/// Calls `visit` with the classes of each strongly connected component, after all components that
/// it leads to. This is Tarjan's algorithm, on a stack of its own.
fn for_each_component(
    graph: &Graph,
    briefs: &[Brief],
    mut visit: impl FnMut(&[u32]) -> Result<()>,
) -> Result<()> {
    const UNSEEN: u32 = u32::MAX - 1;
    const DONE: u32 = u32::MAX;
    // The classes whose components are not complete, and for each class the lowest index in that
    // list which it is known to lead to.
    let mut open = Vec::new();
    let mut lowest = vec![UNSEEN; graph.classes.len()];
    // Each class on the path, by its index in `open`, and how many of its moves are dealt with.
    let mut path: Vec<(u32, u32)> = Vec::new();
    // Most moves lead to a class that was found later. So searches from the last class backwards
    // are short, and read the graph nearly in order.
    let mut roots = (0..graph.classes.len() as u32).rev();
    loop {
        let Some((index, dealt)) = path.last_mut() else {
            let Some(root) = roots.find(|&root| lowest[root as usize] == UNSEEN) else {
                return Ok(());
            };
            lowest[root as usize] = 0;
            path.push((0, 0));
            open.push(root);
            continue;
        };
        let class = open[*index as usize];
        let Some(edge) = graph.edges(class).get(*dealt as usize) else {
            if lowest[class as usize] == *index {
                visit(&open[*index as usize..])?;
                open.drain(*index as usize..).for_each(|member| lowest[member as usize] = DONE);
            }
            path.pop();
            continue;
        };
        let next = briefs[edge.to as usize].class;
        if lowest[next as usize] == UNSEEN {
            lowest[next as usize] = open.len() as u32;
            path.push((open.len() as u32, 0));
            open.push(next);
        } else {
            lowest[class as usize] = lowest[class as usize].min(lowest[next as usize]);
            *dealt += 1;
        }
    }
}
