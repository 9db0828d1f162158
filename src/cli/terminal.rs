//! Standard output, standard error, progress bars and Ctrl-C.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::{Common, INTERRUPTED};
use crate::error::{Error, Result};
use crate::runtime::threads::no_threads;
use crate::runtime::{Control, Event};
use crate::text::amount;
use crate::text::bytes;

/// Work that ends sooner gets no bar.
const BAR_AFTER: Duration = Duration::from_millis(400);
/// Where there is no terminal, a search prints a line this often.
const LINE_EVERY: Duration = Duration::from_secs(5);
/// How long work has to wind up after Ctrl-C. Only a read that waits for input takes longer.
const GRACE: Duration = Duration::from_secs(2);

pub(super) struct Terminal {
    pub control: Control,
    pub json: bool,
    quiet: bool,
    progress: Arc<Mutex<Progress>>,
    complained: Cell<bool>,
}

struct Progress {
    task: &'static str,
    /// When the task began, or when its last line was printed.
    since: Instant,
    bar: Option<ProgressBar>,
}

impl Terminal {
    pub(super) fn new(common: &Common) -> Self {
        let progress =
            Arc::new(Mutex::new(Progress { task: "", since: Instant::now(), bar: None }));
        let mut control = Control::new().kernel(common.kernel);
        if let Some(bytes) = common.memory {
            control = control.memory(bytes);
        }
        if !common.quiet {
            let progress = progress.clone();
            control = control.on_event(move |event| {
                progress.lock().unwrap_or_else(PoisonError::into_inner).show(event)
            });
        }
        Self {
            control,
            json: common.json,
            quiet: common.quiet,
            progress,
            complained: Cell::new(false),
        }
    }

    /// Starts the threads, and listens for Ctrl-C.
    pub(super) fn start(&self, common: &Common) -> Result<()> {
        common.kernel.level()?;
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(common.threads.unwrap_or(0).into());
        threads.use_current_thread().build_global().map_err(no_threads)?;
        let control = self.control.clone();
        let interrupt = move || {
            control.cancel();
            std::thread::sleep(GRACE);
            std::process::exit(INTERRUPTED.into());
        };
        ctrlc::set_handler(interrupt).map_err(no_threads)
    }

    pub(super) fn clear(&self) {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner).begin("");
    }

    /// Prints text that has its own line ends.
    pub(super) fn print(&self, text: impl Display) -> Result<()> {
        self.clear();
        let mut out = io::stdout().lock();
        out.write_all(text.to_string().as_bytes())
            .and_then(|()| out.flush())
            .map_err(Error::at("standard output"))
    }

    /// Prints a record with `--json`, and otherwise its text.
    pub(super) fn show(
        &self,
        record: &impl Serialize,
        text: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        self.print(if self.json { format!("{}\n", serde_json::json!(record)) } else { text()? })
    }

    /// Says that a file of rows is written.
    pub(super) fn wrote(&self, rows: u64, path: &std::path::Path) -> Result<()> {
        let record = serde_json::json!({ "file": path.display().to_string(), "rows": rows });
        self.show(&record, || {
            Ok(format!("Wrote {} rows to {}.\n", amount(rows as f64), path.display()))
        })
    }

    /// A remark on standard error, which `--quiet` drops.
    pub(super) fn note(&self, text: impl Display) {
        if !self.quiet {
            self.clear();
            tell(text);
        }
    }

    /// Reports an error. If the command goes on to its end, it exits with 2.
    pub(super) fn complain(&self, error: impl Display) {
        self.clear();
        self.complained.set(true);
        tell(format_args!("error: {error}"));
    }

    pub(super) fn has_complained(&self) -> bool {
        self.complained.get()
    }
}

/// If standard error is closed, there is nobody to tell.
fn tell(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

impl Progress {
    fn begin(&mut self, task: &'static str) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
        (self.task, self.since) = (task, Instant::now());
    }

    /// The bar of a task, once that has run long enough. It draws only on a terminal.
    fn bar(&mut self, task: &'static str, template: &str) -> Option<&ProgressBar> {
        if task != self.task {
            self.begin(task);
        }
        if self.bar.is_none() && self.since.elapsed() >= BAR_AFTER {
            let style = ProgressStyle::with_template(template).ok()?.progress_chars("=> ");
            self.bar = Some(
                ProgressBar::no_length()
                    .with_style(style)
                    .with_prefix(task)
                    .with_elapsed(self.since.elapsed()),
            );
        }
        self.bar.as_ref()
    }

    fn show(&mut self, event: Event) {
        match event {
            Event::Estimate { positions, bytes: size } => {
                self.begin("solving");
                tell(format_args!(
                    "Solving {} positions in about {} of memory.",
                    amount(positions as f64),
                    bytes(size as f64)
                ));
            }
            Event::Resumed { done, total } => {
                tell(format_args!("Going on after {done} of {total} tiers."))
            }
            Event::Restarted => {
                tell("The unfinished solve is of another format, so it begins again.")
            }
            Event::Export { rows, bytes: size } => {
                self.begin("");
                tell(format_args!(
                    "Writing {} rows, about {}.",
                    amount(rows as f64),
                    bytes(size as f64)
                ));
            }
            Event::Progress { done, total, .. } if done == total => self.begin(""),
            Event::Progress { task, done, total } => {
                if let Some(bar) = self.bar(task, "{prefix} [{wide_bar}] {percent}%, {eta} left") {
                    bar.set_length(total);
                    bar.set_position(done);
                }
            }
            Event::Search { lower, upper, nodes, seconds } => {
                let speed = nodes as f64 / seconds / 1e6;
                let text = || {
                    format!(
                        "from {lower} to {upper}, {} nodes, {speed:.1} million a second",
                        amount(nodes as f64)
                    )
                };
                self.bar("searching", "{prefix} {wide_msg}").inspect(|bar| bar.set_message(text()));
                if self.since.elapsed() >= LINE_EVERY && !io::stderr().is_terminal() {
                    self.since = Instant::now();
                    tell(format_args!("Searching: {}.", text()));
                }
            }
        }
    }
}
