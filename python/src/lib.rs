//! The native part of the Python package. Records cross to Python as the JSON that the command line
//! prints, and batches as numpy arrays. The Python code in `python/stonepurse` gives them types,
//! names and documentation.

mod arrays;
mod errors;
mod filter;
mod fork;
mod game;
mod matches;
mod pools;
mod records;
mod rules;
mod searcher;
mod server;
mod simulation;
mod sweep;
mod trial;
mod values;
mod work;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: stonepurse::Allocator = stonepurse::Allocator;

// The module needs the GIL: some locks are taken only while the GIL is held, so that a `fork` never
// finds them locked.
#[pymodule(gil_used = true)]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;
    use stonepurse::Error;
    use stonepurse::app::Registry;

    use crate::errors::Result;
    #[pymodule_export]
    use crate::filter::Filter;
    #[pymodule_export]
    use crate::game::{Game, Request};
    #[pymodule_export]
    use crate::matches::Match;
    #[pymodule_export]
    use crate::rules::Listing;
    #[pymodule_export]
    use crate::searcher::Searcher;
    #[pymodule_export]
    use crate::server::Server;
    #[pymodule_export]
    use crate::simulation::Games;
    #[pymodule_export]
    use crate::sweep::{Order, sweep};
    #[pymodule_export]
    use crate::trial::Trial;
    #[pymodule_export]
    use crate::values::{Values, open};
    #[pymodule_export]
    use crate::work::Settings;

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        crate::fork::count_forks(module.py())
    }

    /// Runs the command line, which takes over the process as `main` would, and returns the exit
    /// status.
    #[pyfunction]
    fn run_command(py: Python, mut arguments: Vec<OsString>) -> u8 {
        arguments.insert(0, "stonepurse".into());
        py.detach(|| stonepurse::command_line_with(&Registry::standard(), arguments))
    }

    #[pyfunction]
    fn parse_size(name: &str, text: &str) -> Result<u64> {
        let wrong = |cure| Error::Request(format!("{name}= cannot be {text:?}; {cure}"));
        Ok(stonepurse_engine::text::parse_size(text).map_err(wrong)?)
    }
}
