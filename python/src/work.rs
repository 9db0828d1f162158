//! Long calls. The work runs on other threads, while the calling thread waits without the GIL. Now
//! and then the calling thread checks for Ctrl-C, and passes progress and warnings on to Python.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::prelude::*;
use stonepurse::{Control, Error, Event, Kernel};

use crate::errors::{Result, warn};
use crate::pools::Pool;

/// How often progress is reported.
pub const TICK: Duration = Duration::from_millis(100);

/// The Python function to call with each `Progress`, if the caller gave one.
pub type Listener<'py> = Option<Bound<'py, PyAny>>;

#[pyclass(frozen, from_py_object, module = "stonepurse._native")]
#[derive(Clone, Default)]
pub struct Settings {
    threads: Option<usize>,
    pub kernel: Kernel,
    /// Each call works on a copy of this control, and the copy measures the free memory afresh.
    control: Control,
}

#[pymethods]
impl Settings {
    #[new]
    fn new(threads: Option<usize>, memory: Option<u64>, kernel: &str) -> Result<Self> {
        let kernel = kernel.parse()?;
        let control = memory.map_or_else(Control::new, |bytes| Control::new().memory(bytes));
        Ok(Self { threads, kernel, control: control.kernel(kernel) })
    }
}

impl Settings {
    /// These settings with the memory fixed at what is free now, for work that keeps its memory
    /// from call to call.
    pub fn with_fixed_memory(self) -> Self {
        Self { control: self.control.holding(0), ..self }
    }

    /// These settings, for work that runs beside something of this size.
    pub fn beside(self, bytes: u64) -> Self {
        Self { control: self.control.holding(bytes).beside(bytes), ..self }
    }

    /// The limits of work on the calling thread.
    pub fn control(&self) -> Control {
        self.control.detached().within_ulimits()
    }

    /// Runs `work` on a pool of threads, and waits for it. An exception from a signal handler or
    /// from the listener cancels the work, and is raised once the work has stopped.
    pub fn run<T: Send>(
        &self,
        py: Python,
        listener: Listener,
        work: impl FnOnce(Control) -> Result<T, Error> + Send,
    ) -> Result<T> {
        let news = Arc::new(Mutex::new(News::default()));
        let control = self.control.detached().on_event({
            let news = news.clone();
            move |event| news.lock().expect("news do not panic").add(event)
        });
        let attend = || {
            py.check_signals()?;
            let news = std::mem::take(&mut *news.lock().expect("news do not panic"));
            news.tell(py, &listener)
        };
        let pool = Pool::borrow(py, self.threads)?;
        let (sender, mut receiver) = channel();
        let mut attended = Ok(());
        let result = pool.threads.in_place_scope(|scope| {
            let own = control.clone();
            scope.spawn(move |_| drop(sender.send(work(own.within_ulimits()))));
            loop {
                let receiver = &mut receiver;
                match py.detach(move || receiver.recv_timeout(TICK)) {
                    Err(RecvTimeoutError::Timeout) if attended.is_ok() => {
                        attended = attend().inspect_err(|_| control.cancel());
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    ended => return ended,
                }
            }
        });
        pool.give_back(py);
        attended.and_then(|()| attend())?;
        Ok(result.expect("the scope has passed any panic on")?)
    }
}

/// The latest progress, and the warnings, since the calling thread last looked.
#[derive(Default)]
struct News {
    latest: Option<Event>,
    warnings: Vec<String>,
}

impl News {
    fn add(&mut self, event: Event) {
        match event {
            Event::Progress { .. } | Event::Search { .. } => self.latest = Some(event),
            Event::Warning { text, .. } => self.warnings.push(text.into()),
            Event::SolveIsQuicker { .. } => {
                self.warnings
                    .push("this search has already taken longer than a solve would".into());
            }
            _ => {}
        }
    }

    fn tell(self, py: Python, listener: &Listener) -> PyResult<()> {
        self.warnings.iter().try_for_each(|text| warn(py, text))?;
        let fields = match self.latest {
            Some(Event::Progress { task, done, total, .. }) => {
                (task, done, Some(total), None, None)
            }
            Some(Event::Search { lower, upper, nodes, .. }) => {
                ("searching", nodes, None, Some(lower.to_f64()), Some(upper.to_f64()))
            }
            _ => return Ok(()),
        };
        tell(listener, fields)
    }
}

/// The fields of a `Progress`: the task, the work done, all the work, and the bounds of a search.
type Progress = (&'static str, u64, Option<u64>, Option<f64>, Option<f64>);

pub fn tell(listener: &Listener, progress: Progress) -> PyResult<()> {
    let Some(listener) = listener else { return Ok(()) };
    let module = listener.py().import("stonepurse._progress")?;
    listener.call1((module.call_method1("Progress", progress)?,)).map(drop)
}
