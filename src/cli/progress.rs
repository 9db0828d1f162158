//! Progress bars and notices about long work, on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use stonepurse_engine::error::{Flags, Wording};
use stonepurse_engine::runtime::Event;
use stonepurse_engine::runtime::pace::Pace;
use stonepurse_engine::text::{amount, bytes, count, counted, duration};

/// A bar appears only once the work has taken this long.
const BAR_AFTER: Duration = Duration::from_millis(400);
/// When standard error is not a terminal, progress is logged in lines: the first after this long,
/// and then one whenever the elapsed time has doubled (at 2, 4, 8, … seconds).
const FIRST_LINE: Duration = Duration::from_secs(2);
/// The gap between logged lines stops growing at this length.
const LONGEST_GAP: Duration = Duration::from_secs(300);

/// Prints a line on standard error. A failure is ignored, since there is nowhere to report it.
pub(super) fn tell(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

pub(super) struct Progress {
    task: &'static str,
    pace: Pace,
    /// How long the task must have run before the next line is logged.
    next_line: Duration,
    bar: Option<ProgressBar>,
    warned: Vec<&'static str>,
}

impl Progress {
    pub(super) fn new() -> Self {
        Self { task: "", pace: Pace::begin(), next_line: FIRST_LINE, bar: None, warned: Vec::new() }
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
        self.pace = Pace::begin();
        self.next_line = FIRST_LINE;
    }

    /// Shows how the task stands: as a bar with `template` on a terminal, and as a line in a log.
    fn report(&mut self, template: &str, share: f64, text: impl FnOnce() -> String) {
        const STEPS: f64 = 1000.0;
        let elapsed = self.pace.elapsed();
        if elapsed < BAR_AFTER {
            return;
        } else if !io::stderr().is_terminal() {
            if elapsed >= self.next_line {
                self.next_line = elapsed + elapsed.min(LONGEST_GAP);
                let (initial, rest) = self.task.split_at(1);
                tell(format_args!("{}{rest}: {}.", initial.to_uppercase(), text()));
            }
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            ProgressBar::new(STEPS as u64)
                .with_style(style.progress_chars("=> "))
                .with_prefix(self.task)
        });
        bar.set_position((share * STEPS) as u64);
        bar.set_message(text());
    }

    fn turn_to(&mut self, task: &'static str) {
        if task != self.task {
            self.begin(task);
        }
    }

    pub(super) fn show(&mut self, event: Event) {
        match event {
            Event::Estimate { positions, bytes: size, .. } => {
                self.begin("solving");
                tell(format_args!(
                    "Solving {} in about {} of memory.",
                    counted(positions, "position"),
                    bytes(size as f64)
                ));
            }
            Event::Listing { positions, bytes: size, .. } => {
                self.turn_to("listing");
                self.report("{prefix} {wide_msg}", 0.0, || {
                    format!("{} positions so far, in {}", count(positions), bytes(size as f64))
                });
            }
            Event::ListingResumed { positions, .. } => {
                tell(format_args!("Going on after {} listed.", counted(positions, "position")))
            }
            Event::Resumed { done, total, .. } => {
                tell(format_args!("Going on after {done} of {total} tiers."))
            }
            Event::Restarted => {
                tell("The unfinished solve is of another format or program, so it begins again.")
            }
            Event::Export { rows, bytes: size, .. } => {
                self.clear();
                tell(format_args!(
                    "Writing {}, about {}.",
                    counted(rows, "row"),
                    bytes(size as f64)
                ));
            }
            Event::Progress { done, total, .. } if done == total => self.clear(),
            Event::Progress { task, done, total, .. } => {
                self.turn_to(task);
                let share = done as f64 / total as f64;
                let left = self.pace.seconds_left(share);
                self.report("{prefix} [{wide_bar}] {msg}", share, || {
                    let left = left
                        .map(|seconds| format!(", about {} left at this pace", duration(seconds)));
                    format!("{:.0}%{}", (100.0 * share).floor(), left.unwrap_or_default())
                });
            }
            Event::Search { lower, upper, nodes, seconds, .. } => {
                self.turn_to("searching");
                let speed = nodes as f64 / seconds / 1e6;
                self.report("{prefix} {wide_msg}", 0.0, || {
                    format!(
                        "from {lower} to {upper}, {} nodes, {speed:.1} million a second",
                        count(nodes)
                    )
                });
            }
            Event::SolveIsQuicker { seconds, .. } => {
                self.clear();
                let time =
                    if seconds < 1.0 { "a second or less".into() } else { duration(seconds) };
                tell(format_args!(
                    "tip: probe would be quicker here: its solve takes roughly {time}"
                ));
            }
            Event::Sweep { variants, too_large, positions, .. } => {
                self.clear();
                let others = if too_large > 0 {
                    format!("; too large: {}", count(too_large as u64))
                } else {
                    String::new()
                };
                tell(format_args!(
                    "Solving {} with {} positions{others}.",
                    counted(variants as u64, "variant"),
                    amount(positions as f64)
                ));
            }
            Event::Warning { text, .. } if self.warned.contains(&text) => {}
            Event::Warning { text, .. } => {
                self.clear();
                self.warned.push(text);
                tell(format_args!("warning: {}", Flags.sentence(text)));
            }
            _ => {}
        }
    }
}
