//! A listed game, as the engine sees any game.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::{fmt, ptr};

use itertools::Itertools;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use smol_str::SmolStr;
use stonepurse::{
    Encoding, Error, Game, Place, Presentation, Side, Solvable, Space, Value, Variant,
};
use stonepurse_engine::model::Blueprint;
use stonepurse_engine::model::notation::tidy;
use stonepurse_engine::text::quoted;

use super::code::{Code, Harm, Position};
use super::graph::{Edge, Graph};
use super::layers::Layers;
use super::methods::Object;
use super::reader::Reader;
use crate::errors::Result;

pub struct Listed {
    pub code: Arc<Code>,
    pub graph: Graph,
    pub layers: Layers,
    pub reader: Mutex<Reader>,
    /// The bytes that all this takes, with Python's positions.
    pub bytes: u64,
}

impl Listed {
    /// Runs `work` with the reader, which calls the user's methods.
    fn reading<T>(&self, py: Python, work: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        thread_local! {
            /// The listings whose readers this thread has locked.
            static LOCKED: RefCell<Vec<*const Listed>> = const { RefCell::new(Vec::new()) };
        }
        if LOCKED.with_borrow(|locked| locked.contains(&ptr::from_ref(self))) {
            let why =
                "a method of the game has asked the game's own solution; rules must not do that";
            return Err(Error::Rules(why.into()).into());
        }
        LOCKED.with_borrow_mut(|locked| locked.push(self));
        let done = work(&mut self.reader.lock_py_attached(py).expect("nothing panics under it"));
        LOCKED.with_borrow_mut(Vec::pop);
        done
    }

    fn is_representative(&self, position: &Position) -> bool {
        self.graph.class(position.class).representative == position.number
    }

    /// A user's object as a position, or `None` if its class is not listed.
    pub fn find(&self, object: &Object) -> Result<Option<Position>> {
        self.reading(object.py(), |reader| {
            let Some(number) = reader.number(object)? else { return Ok(None) };
            let position = reader.positions[number as usize].clone();
            if !self.is_representative(&position) {
                reader.spared_moves(object.py(), &self.graph, number)?;
            }
            Ok(Some(position))
        })
    }

    /// The position that has `text`, of all that are listed. This asks Python for each one's text.
    fn written_as(&self, text: &str) -> stonepurse::Result<Position> {
        let found = self.code.attempt(Harm::OneCall, |py| {
            self.reading(py, |reader| {
                let has_text = |position: &&Position| position.text().is_none_or(|own| own == text);
                Ok(reader.positions.iter().filter(has_text).take(2).cloned().collect_vec())
            })
        });
        let fault = match &found.unwrap_or_default()[..] {
            [position] => return Ok(position.clone()),
            [] => "is no position",
            _ => "is the text of several positions; give the moves instead",
        };
        Err(Error::Notation(format!("{} {fault}", quoted(text))))
    }

    /// The moves of a position that is no representative, or `None` if Python fails to give them.
    fn spared_moves(&self, position: &Position) -> Option<Vec<(SmolStr, Position)>> {
        self.code.attempt(Harm::AllValues, |py| {
            self.reading(py, |reader| reader.spared_moves(py, &self.graph, position.number))
        })
    }
}

#[derive(Clone)]
pub struct RulesGame {
    pub name: &'static str,
    pub listed: Arc<Listed>,
    pub has_score: bool,
    /// Whether the engine counts the plies to the end, if there is no score.
    pub counts_plies: bool,
}

impl RulesGame {
    pub fn new(name: &str, listed: Listed, has_score: bool) -> Self {
        /// A game's name must live for ever, so each name is kept once.
        static NAMES: Mutex<Vec<&str>> = Mutex::new(Vec::new());
        let mut names = NAMES.lock().expect("nothing panics under this lock");
        let known = names.iter().copied().find(|&known| known == name);
        let name = known.unwrap_or_else(|| String::from(name).leak());
        names.extend(known.is_none().then_some(name));
        Self { name, listed: Arc::new(listed), has_score, counts_plies: true }
    }
}

impl fmt::Debug for RulesGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Game for RulesGame {
    type Position = Position;
    type Move = SmolStr;

    fn start(&self) -> Position {
        self.listed.graph.position(self.listed.graph.root).clone()
    }

    fn to_move(&self, position: &Position) -> Side {
        position.to_move
    }

    /// If Python fails to give a position's own moves, those of its representative stand in.
    #[inline]
    fn for_each_move(&self, position: &Position, mut visit: impl FnMut(SmolStr, Position)) {
        let graph = &self.listed.graph;
        if !self.listed.is_representative(position)
            && let Some(moves) = self.listed.spared_moves(position)
        {
            return moves.into_iter().for_each(|(step, next)| visit(step, next));
        }
        for &Edge { step, to } in graph.edges(position.class) {
            visit(graph.steps[step as usize].clone(), graph.position(to).clone());
        }
    }

    fn result(&self, position: &Position) -> Option<Value> {
        Some(self.listed.graph.class(position.class).ending? + position.standing)
    }

    fn standing(&self, position: &Position) -> Value {
        position.standing
    }

    fn layer(&self, position: &Position) -> u32 {
        self.listed.layers.seat(position.class).layer
    }

    fn bounds(&self, position: &Position) -> (Value, Value) {
        let open = self.listed.layers.most_to_come(position.class);
        // The engine counts the plies only within the bounds −1 and +1.
        let open = if self.counts_plies { open } else { Value::points(2) };
        (position.standing - open, position.standing + open)
    }

    fn key(&self, position: &Position) -> Option<u128> {
        Some(position.class.into())
    }

    fn can_cycle(&self, position: &Position) -> bool {
        self.listed.layers.seat(position.class).can_cycle
    }

    fn canonical(&self, position: &Position) -> Position {
        self.listed.graph.representative(position.class).clone()
    }

    /// The listing has made the checks.
    fn is_trusted(&self) -> bool {
        true
    }
}

impl Variant for RulesGame {
    const NAME: &'static str = "python";
    type Rules = ();

    fn new((): ()) -> stonepurse::Result<Self> {
        Err(Error::Rules("a game that is written in Python is made from its class".into()))
    }

    fn rules(&self) -> &() {
        &()
    }

    fn blueprint(&self) -> Blueprint<Self> {
        let mut blueprint = Blueprint::default();
        blueprint.name = self.name;
        blueprint
    }

    fn parse_position(&self, text: &str) -> stonepurse::Result<Position> {
        self.listed.code.named(text).map_or_else(|| self.listed.written_as(text), Ok)
    }

    /// Two moves may differ only in their case or their spaces, so the exact text comes first.
    fn play(&self, position: &Position, text: &str) -> stonepurse::Result<Position> {
        let moves = self.moves(position);
        let loosely =
            || moves.iter().filter(|(step, _)| tidy(step) == tidy(text)).exactly_one().ok();
        match moves.iter().find(|(step, _)| step == text).or_else(loosely) {
            Some((_, next)) => Ok(next.clone()),
            None if moves.is_empty() => Err(Error::IllegalMove("the game is over".into())),
            None => Err(self.objection(position, text)),
        }
    }

    fn board(&self, position: &Position) -> String {
        let code = &self.listed.code;
        let board = code.attempt(Harm::OneCall, |py| code.methods.board(position.object.bind(py)));
        board.unwrap_or_default()
    }

    fn unit(&self) -> Option<&'static str> {
        self.has_score.then_some("point")
    }

    fn actions(&self) -> Option<Vec<SmolStr>> {
        Some(self.listed.graph.steps.clone())
    }

    fn presentation(&self) -> &impl Presentation<Self> {
        self
    }

    fn encoding(&self) -> &impl Encoding<Self> {
        self
    }
}

impl Presentation<Self> for RulesGame {
    fn guide(&self) -> Vec<String> {
        self.listed.code.methods.guide.clone()
    }
}

impl Encoding<Self> for RulesGame {
    /// No row of an export is read back, so its text need not be remembered.
    fn write_position(&self, position: &Position, out: &mut Vec<u8>) {
        out.extend(position.text().unwrap_or_default().as_bytes());
    }
}

impl Solvable for RulesGame {
    type Space = Self;

    fn space(&self) -> stonepurse::Result<Self> {
        Ok(self.clone())
    }
}

impl Space for RulesGame {
    type Position = Position;

    fn tiers(&self) -> usize {
        self.listed.layers.layers.len()
    }

    fn size(&self, tier: usize) -> u64 {
        self.listed.layers.layers[tier].classes.len() as u64
    }

    #[inline]
    fn rank(&self, position: &Position) -> Option<Place> {
        let seat = self.listed.layers.seat(position.class);
        Some(Place { tier: seat.layer as usize, rank: seat.rank.into() })
    }

    fn unrank(&self, tier: usize, ranks: Range<u64>, visit: impl FnMut(Position)) {
        let Listed { graph, layers, .. } = &*self.listed;
        let classes = &layers.layers[tier].classes[ranks.start as usize..ranks.end as usize];
        classes.iter().map(|&class| graph.representative(class).clone()).for_each(visit);
    }

    fn dependencies(&self, tier: usize) -> Vec<usize> {
        self.listed.layers.layers[tier].lower.iter().copied().collect()
    }

    fn bytes(&self) -> u64 {
        self.listed.bytes
    }
}
