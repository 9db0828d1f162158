//! A user's code, as the engine calls it: from any thread, and with no way to return an error.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use rustc_hash::FxHashMap;
use stonepurse::{Control, Side, Value};

use super::methods::Methods;
use crate::errors::Result;

pub struct Code {
    pub(super) methods: Methods,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    /// The texts that the engine has written, by the positions' numbers, and the way back.
    texts: FxHashMap<u32, Arc<str>>,
    named: FxHashMap<Arc<str>, Weak<Facts>>,
    /// The gravest failure.
    failure: Option<(PyErr, Harm)>,
    /// The work that a failure cancels.
    work: Vec<Weak<Control>>,
}

/// What a failure of the user's code spoils.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Harm {
    OneCall,
    /// Rules that fail at a mirror image are not symmetric, so no value can be believed.
    AllValues,
}

/// What is known of a position before its moves are read.
pub struct Facts {
    /// Positions are numbered as they are found.
    pub number: u32,
    /// The number of the position's *class*: all the positions that have its canonical form.
    pub class: u32,
    pub to_move: Side,
    pub standing: Value,
    pub object: Py<PyAny>,
    pub code: Arc<Code>,
}

/// A position, which only its own listing can compare with others.
#[derive(Clone, derive_more::Deref)]
pub struct Position(pub Arc<Facts>);

impl Code {
    pub(super) fn new(methods: Methods) -> Self {
        Self { methods, notes: Mutex::default() }
    }

    fn notes(&self, py: Python) -> MutexGuard<'_, Notes> {
        self.notes.lock_py_attached(py).expect("nothing panics under this lock")
    }

    /// Runs `work` with the GIL. A failure is kept for the caller in Python, and cancels the
    /// engine's work. The engine gets `None`, and must go on with a stand-in until it notices.
    pub(super) fn attempt<T>(
        &self,
        harm: Harm,
        work: impl FnOnce(Python) -> Result<T>,
    ) -> Option<T> {
        Python::attach(|py| {
            let keep = |failure: PyErr| {
                // Ctrl-C says nothing about the rules.
                let harm =
                    if failure.is_instance_of::<PyException>(py) { harm } else { Harm::OneCall };
                let mut notes = self.notes(py);
                notes.work.iter().filter_map(Weak::upgrade).for_each(|work| work.cancel());
                if notes.failure.as_ref().is_none_or(|(_, earlier)| harm > *earlier) {
                    notes.failure = Some((failure, harm));
                }
            };
            work(py).map_err(PyErr::from).map_err(keep).ok()
        })
    }

    pub fn cancel_on_failure(&self, control: &Arc<Control>) {
        Python::attach(|py| {
            let work = &mut self.notes(py).work;
            work.retain(|work| work.strong_count() > 0);
            work.push(Arc::downgrade(control));
        });
    }

    /// The failure that the current call must raise, if there is one.
    pub fn failure(&self, py: Python) -> Option<PyErr> {
        let failure = &mut self.notes(py).failure;
        let passing = failure.take_if(|(_, harm)| *harm == Harm::OneCall);
        passing.as_ref().or(failure.as_ref()).map(|(error, _)| error.clone_ref(py))
    }

    /// The position that the engine has written as `text`.
    pub(super) fn named(&self, text: &str) -> Option<Position> {
        Python::attach(|py| self.notes(py).named.get(text)?.upgrade()).map(Position)
    }
}

impl Position {
    /// The user's own text, which other positions may have too, or `None` if Python fails.
    pub fn text(&self) -> Option<String> {
        self.code.attempt(Harm::OneCall, |py| self.code.methods.text(self.object.bind(py)))
    }

    /// A text that [`Code::named`] turns back into this position.
    fn name(&self, py: Python) -> Arc<str> {
        if let Some(name) = self.code.notes(py).texts.get(&self.number) {
            return name.clone();
        }
        let Some(mut text) = self.text() else { return "".into() };
        let Notes { texts, named, .. } = &mut *self.code.notes(py);
        let register = || {
            while named.contains_key(&*text) {
                text += &format!(" #{}", self.number);
            }
            let name = Arc::<str>::from(text);
            named.insert(name.clone(), Arc::downgrade(&self.0));
            name
        };
        texts.entry(self.number).or_insert_with(register).clone()
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Python::attach(|py| self.name(py)).fmt(f)
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for Position {}

impl std::hash::Hash for Position {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.number.hash(hasher);
    }
}
