//! Numbers Python's positions, and reads their moves.

use std::sync::Arc;

use hashbrown::HashTable;
use indexmap::IndexSet;
use itertools::Itertools;
use pyo3::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::SmolStr;
use stonepurse::{Error, Value};

use super::code::{Code, Facts, Position};
use super::graph::{Edge, Graph, gain};
use super::methods::{Methods, Object, wrong};
use crate::errors::Result;

/// Where a move leads if the class of its position is not listed.
const UNLISTED: u32 = u32::MAX;
/// The most positions, which is as many as a tier can have.
const MOST_POSITIONS: usize = 1 << 31;

/// The most that a table can hold.
const MOST_TO_COME: Value = Value::from_halves(i16::MAX as i32);

/// A position in the hash table. It holds the object too, so that a look-up reads nothing else.
struct Slot {
    hash: u32,
    number: u32,
    object: Py<PyAny>,
}

/// Python's hash of a small number is that number, and the table needs all bits mixed.
fn mixed(hash: u64) -> u64 {
    hash.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

pub struct Reader {
    code: Arc<Code>,
    table: HashTable<Slot>,
    pub positions: Vec<Position>,
    /// The number of each class's representative.
    pub representatives: Vec<u32>,
    /// Whether all classes are listed, so that a new position must belong to one of them.
    pub is_complete: bool,
    pub steps: IndexSet<SmolStr, FxBuildHasher>,
    /// For each move's text, the last of the `readings` in which it occurred.
    last_seen: Vec<u64>,
    readings: u64,
    /// The moves of those positions that are no representatives, and that the engine has asked for.
    spared: FxHashMap<u32, Box<[Edge]>>,
}

impl Reader {
    pub fn new(code: Arc<Code>) -> Self {
        Self {
            code,
            table: HashTable::new(),
            positions: Vec::new(),
            representatives: Vec::new(),
            is_complete: false,
            steps: IndexSet::default(),
            last_seen: Vec::new(),
            readings: 0,
            spared: FxHashMap::default(),
        }
    }

    /// The bytes of the reader's own lists, without Python's objects.
    pub fn bytes(&self) -> usize {
        let per_position = size_of::<Position>() + size_of::<Facts>() + 2 * size_of::<usize>();
        self.table.allocation_size() + self.positions.len() * per_position
    }

    /// The hash of a position, and its number if it has one.
    fn find(&self, object: &Object) -> Result<(u32, Option<u32>)> {
        let hash = (mixed(Methods::hash(object)? as u64) >> 32) as u32;
        for slot in self.table.iter_hash(mixed(hash.into())).filter(|slot| slot.hash == hash) {
            if Methods::are_equal(object, slot.object.bind(object.py()))? {
                return Ok((hash, Some(slot.number)));
            }
        }
        Ok((hash, None))
    }

    /// The number of a position. Returns `None` if the listing is complete, and lacks its class.
    pub fn number(&mut self, object: &Object) -> Result<Option<u32>> {
        let (hash, known) = self.find(object)?;
        if known.is_some() {
            return Ok(known);
        }
        let Some(form) = self.code.methods.other_form(object)? else {
            return self.add(object, hash, None);
        };
        let form = match self.find(&form)? {
            (hash, None) => self.add(&form, hash, None)?,
            (_, known) => known,
        };
        let class = form.map(|form| self.positions[form as usize].class);
        class.map_or(Ok(None), |class| self.add(object, hash, Some(class)))
    }

    /// Adds a position to a class, or else as the representative of a new one.
    fn add(&mut self, object: &Object, hash: u32, class: Option<u32>) -> Result<Option<u32>> {
        if class.is_none() && self.is_complete {
            return Ok(None);
        } else if self.positions.len() == MOST_POSITIONS {
            return Err(
                Error::Rules("the game has over 2³¹ positions; make it smaller".into()).into()
            );
        }
        let methods = &self.code.methods;
        let (to_move, standing) = (methods.to_move(object)?, methods.standing(object)?);
        let number = self.positions.len() as u32;
        let class = class.unwrap_or_else(|| {
            self.representatives.push(number);
            self.representatives.len() as u32 - 1
        });
        let slot = Slot { hash, number, object: object.clone().unbind() };
        self.table.insert_unique(mixed(hash.into()), slot, |slot| mixed(slot.hash.into()));
        let (object, code) = (object.clone().unbind(), self.code.clone());
        let facts = Facts { number, class, to_move, standing, object, code };
        self.positions.push(Position(Arc::new(facts)));
        Ok(Some(number))
    }

    /// Appends a position's moves to `edges`. If it has none, returns what its result adds to its
    /// standing.
    pub fn read(
        &mut self,
        py: Python,
        number: u32,
        edges: &mut Vec<Edge>,
    ) -> Result<Option<Value>> {
        let position = self.positions[number as usize].clone();
        let (object, methods) = (position.object.bind(py), &position.code.methods);
        let first = edges.len();
        self.readings += 1;
        let reading = self.readings;
        methods.for_each_move(object, |text, next| {
            let step = self.steps.get_index_of(text).unwrap_or_else(|| {
                self.last_seen.push(0);
                self.steps.insert_full(text.into()).0
            });
            if std::mem::replace(&mut self.last_seen[step], reading) == reading {
                let why = format!("two of its moves are written {text:?}; give each its own text");
                return Err(wrong(object, why).into());
            }
            edges.push(Edge { step: step as u32, to: self.number(next)?.unwrap_or(UNLISTED) });
            Ok(())
        })?;
        if edges.len() > first {
            return Ok(None);
        }
        let ending = methods.result(object)? - position.standing;
        if ending.max(-ending) > MOST_TO_COME {
            let why = "its result is over 16,383 points from its standing; count in larger units";
            return Err(wrong(object, why).into());
        }
        Ok(Some(ending))
    }

    /// Reads a position again, and fails unless it has these `edges` and this `ending`.
    pub fn check_unchanged(
        &mut self,
        py: Python,
        number: u32,
        edges: &[Edge],
        ending: Option<Value>,
    ) -> Result<()> {
        let mut again = Vec::new();
        let new_ending = self.read(py, number, &mut again)?;
        let position = &self.positions[number as usize];
        let (object, methods) = (position.object.bind(py), &self.code.methods);
        let (what, more) = if !again.iter().sorted().eq(edges.iter().sorted()) {
            ("moves change", ", and a class of positions needs `__eq__` and `__hash__`")
        } else if new_ending != ending {
            ("result changes", "")
        } else if methods.to_move(object)? != position.to_move {
            ("side to move changes", "")
        } else if methods.standing(object)? != position.standing {
            ("standing changes", "")
        } else {
            return Ok(());
        };
        let why =
            format!("its {what} between calls. Rules must depend on the position alone{more}");
        Err(wrong(object, why).into())
    }

    /// Reads a position that is no representative, and returns its moves. Fails unless it plays
    /// like its representative.
    pub fn check_alike(&mut self, py: Python, graph: &Graph, number: u32) -> Result<Vec<Edge>> {
        let mut edges = Vec::new();
        let ending = self.read(py, number, &mut edges)?;
        let own = &self.positions[number as usize];
        let (class, other) = (graph.class(own.class), graph.representative(own.class));
        let effect = |from: &Position, edge: &Edge| {
            let to = self.positions.get(edge.to as usize)?;
            Some((to.class, gain(from, to), to.to_move == from.to_move))
        };
        let unmatched = |(from, edges): (&Position, &[Edge]), (to, others): (_, &[Edge])| {
            let effects = others.iter().map(|edge| effect(to, edge)).sorted().collect_vec();
            let edge =
                edges.iter().find(|edge| effects.binary_search(&effect(from, edge)).is_err())?;
            let (step, from) = (&self.steps[edge.step as usize], from.object.bind(py));
            Some(format!("the move {step:?} in {from:?} has no counterpart"))
        };
        let (ours, theirs) = ((own, &edges[..]), (other, graph.edges(own.class)));
        let difference = match (ending, class.ending) {
            (None, None) => unmatched(ours, theirs).or_else(|| unmatched(theirs, ours)),
            (Some(_), Some(_)) => (ending != class.ending).then(|| "their results differ".into()),
            _ => Some("the game is over in only one of them".into()),
        };
        let Some(difference) = difference else { return Ok(edges) };
        let form = other.object.bind(py);
        let why = format!("`canonical` is no symmetry: it gives {form:?}, but {difference}");
        Err(wrong(own.object.bind(py), why).into())
    }

    /// The moves of a position that is no representative.
    pub fn spared_moves(
        &mut self,
        py: Python,
        graph: &Graph,
        number: u32,
    ) -> Result<Vec<(SmolStr, Position)>> {
        if !self.spared.contains_key(&number) {
            let edges = self.check_alike(py, graph, number)?;
            self.spared.insert(number, edges.into());
        }
        let of_edge = |&Edge { step, to }: &Edge| {
            (self.steps[step as usize].clone(), self.positions[to as usize].clone())
        };
        Ok(self.spared[&number].iter().map(of_edge).collect())
    }
}
