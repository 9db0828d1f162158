//! News of long work, on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::runtime::Event;
use crate::text::{bytes, count, counted};

/// Work that ends sooner gets no bar.
const BAR_AFTER: Duration = Duration::from_millis(400);
/// Where there is no terminal, a search prints a line this often.
const LINE_EVERY: Duration = Duration::from_secs(5);

/// If standard error is closed, there is nobody to tell.
pub(super) fn tell(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

pub(super) struct Progress {
    task: &'static str,
    /// When the task began, or when its last line was printed.
    since: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(super) fn new() -> Self {
        Self { task: "", since: Instant::now(), bar: None }
    }

    /// Takes the bar off the screen.
    pub(super) fn clear(&mut self) {
        self.begin("");
    }

    fn begin(&mut self, task: &'static str) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        self.task = task;
        self.since = Instant::now();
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

    pub(super) fn show(&mut self, event: Event) {
        match event {
            Event::Estimate { positions, bytes: size } => {
                self.begin("solving");
                tell(format_args!(
                    "Solving {} positions in about {} of memory.",
                    count(positions),
                    bytes(size as f64)
                ));
            }
            Event::Resumed { done, total } => {
                tell(format_args!("Going on after {done} of {total} tiers."))
            }
            Event::Restarted => {
                tell("The unfinished solve is of another format or program, so it begins again.")
            }
            Event::Export { rows, bytes: size } => {
                self.clear();
                tell(format_args!(
                    "Writing {}, about {}.",
                    counted(rows, "row"),
                    bytes(size as f64)
                ));
            }
            Event::Progress { done, total, .. } if done == total => self.clear(),
            Event::Progress { task, done, total } => {
                if let Some(bar) = self.bar(task, "{prefix} [{wide_bar}] {percent}%, {eta} left") {
                    bar.set_length(total);
                    bar.set_position(done);
                }
            }
            Event::Search { lower, upper, nodes, seconds } => {
                let speed = nodes as f64 / seconds / 1e6;
                self.show_search(format!(
                    "from {lower} to {upper}, {} nodes, {speed:.1} million a second",
                    count(nodes)
                ));
            }
        }
    }

    fn show_search(&mut self, text: String) {
        if let Some(bar) = self.bar("searching", "{prefix} {wide_msg}") {
            bar.set_message(text.clone());
        }
        if self.since.elapsed() >= LINE_EVERY && !io::stderr().is_terminal() {
            self.since = Instant::now();
            tell(format_args!("Searching: {text}."));
        }
    }
}
