//! Values that the child of a `fork` can go on using.
//!
//! The child has only the thread that forked. If another thread was in a call on the values, that
//! thread may have left them locked for ever, so the child solves or opens the values again.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use stonepurse::app::AnyValues;

use crate::errors::Result;

/// How many forks lie between the process that imported the package and this process. Asking the
/// system for the process ID on each call would take as long as a look-up does.
static GENERATION: AtomicU32 = AtomicU32::new(0);

#[pyfunction]
fn next_generation() {
    GENERATION.fetch_add(1, Relaxed);
}

/// Has Python advance [`GENERATION`] in the child of each fork, on a system that has forks.
pub fn count_forks(py: Python) -> PyResult<()> {
    let Some(register) = py.import("os")?.getattr_opt("register_at_fork")? else { return Ok(()) };
    let hook = [("after_in_child", wrap_pyfunction!(next_generation, py)?)].into_py_dict(py)?;
    register.call((), Some(&hook)).map(drop)
}

pub struct ForkSafe(Mutex<State>);

struct State {
    call: Call,
    generation: u32,
}

/// The values, held for the length of one call.
#[derive(Clone)]
pub struct Call {
    pub values: Arc<dyn AnyValues>,
    /// Each call under way holds a clone, so the reference count tells whether any call is under
    /// way.
    under_way: Arc<()>,
}

impl State {
    fn new(values: Box<dyn AnyValues>) -> Self {
        let call = Call { values: values.into(), under_way: Arc::default() };
        Self { call, generation: GENERATION.load(Relaxed) }
    }
}

impl ForkSafe {
    pub fn new(values: Box<dyn AnyValues>) -> Self {
        Self(Mutex::new(State::new(values)))
    }

    /// Begins a call. If a fork has happened while another call was under way, `make_again` first
    /// replaces the values. The lock is taken only while the GIL is held, so no `fork` finds it
    /// locked.
    pub fn call(
        &self,
        _py: Python,
        make_again: impl FnOnce() -> Result<Box<dyn AnyValues>>,
    ) -> Result<Call> {
        let state = || self.0.lock().expect("nothing panics under this lock");
        let generation = GENERATION.load(Relaxed);
        let is_stranded = {
            let state = state();
            state.generation != generation && Arc::strong_count(&state.call.under_way) > 1
        };
        if is_stranded {
            let fresh = State::new(make_again()?);
            *state() = fresh;
        }
        let mut state = state();
        state.generation = generation;
        Ok(state.call.clone())
    }
}
