//! The explorer, for a solution.

use std::net::IpAddr;
use std::sync::Mutex;

use pyo3::prelude::*;
use stonepurse::app::Registry;
use stonepurse::{Control, Error, Explorer};

use crate::errors::Result;
use crate::values::Values;

#[pyclass(frozen, module = "stonepurse._native")]
pub struct Server {
    values: Py<Values>,
    #[pyo3(get)]
    url: String,
    state: Mutex<State>,
}

enum State {
    Listening(Explorer),
    Running(Control),
    Stopped,
}

fn replace(state: &Mutex<State>, new: State) -> State {
    std::mem::replace(&mut state.lock().expect("nothing panics under this lock"), new)
}

#[pymethods]
impl Server {
    /// Takes the port. Requests wait until `run` is called.
    #[new]
    fn new(py: Python, values: Py<Values>, host: IpAddr, port: u16) -> Result<Self> {
        let solved = values.get();
        let registry =
            if solved.code.is_some() { Registry::default() } else { Registry::standard() };
        let mut explorer = Explorer::bind(registry, host, port)?;
        explorer.offer(solved.game.clone(), solved.call(py)?.values);
        let url = explorer.url();
        Ok(Self { values, url, state: Mutex::new(State::Listening(explorer)) })
    }

    /// Serves until `stop` is called, or until an exception comes from a signal or the game's code.
    fn run(&self, py: Python) -> Result<()> {
        let state = &self.state;
        self.values.get().run(py, None, |values, control| {
            let State::Listening(explorer) = replace(state, State::Running(control.clone())) else {
                return Ok(());
            };
            match explorer.run(&control.beside(values.bytes())) {
                Err(Error::Cancelled) => Ok(()),
                ended => ended,
            }
        })
    }

    fn stop(&self) {
        if let State::Running(control) = replace(&self.state, State::Stopped) {
            control.cancel();
        }
    }
}
