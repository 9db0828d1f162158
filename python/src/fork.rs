//! Values that the child of a `fork` can go on using.
//!
//! The child has only the thread that forked. If another thread was in a call on the values, it may
//! have left them locked for ever, so the child makes them again.

use std::sync::{Arc, Mutex};

use pyo3::Python;
use stonepurse::app::AnyValues;

use crate::errors::Result;

pub struct ForkSafe(Mutex<State>);

struct State {
    call: Call,
    process: u32,
}

/// The values, for the time of one call.
#[derive(Clone)]
pub struct Call {
    pub values: Arc<dyn AnyValues>,
    /// Each call under way has a clone.
    under_way: Arc<()>,
}

impl State {
    fn new(values: Box<dyn AnyValues>) -> Self {
        let call = Call { values: values.into(), under_way: Arc::default() };
        Self { call, process: std::process::id() }
    }
}

impl ForkSafe {
    pub fn new(values: Box<dyn AnyValues>) -> Self {
        Self(Mutex::new(State::new(values)))
    }

    /// Begins a call. The lock is taken only with the GIL, so no `fork` finds it held.
    pub fn call(
        &self,
        _py: Python,
        make_again: impl FnOnce() -> Result<Box<dyn AnyValues>>,
    ) -> Result<Call> {
        let state = || self.0.lock().expect("nothing panics under this lock");
        let process = std::process::id();
        let is_stranded = {
            let state = state();
            state.process != process && Arc::strong_count(&state.call.under_way) > 1
        };
        if is_stranded {
            let fresh = State::new(make_again()?);
            *state() = fresh;
        }
        let mut state = state();
        state.process = process;
        Ok(state.call.clone())
    }
}
