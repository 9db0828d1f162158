//! Standard output and standard error, and the options that all commands take.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use stonepurse_engine::analysis::record::json_line;
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::runtime::sync::Mutex;
use stonepurse_engine::runtime::threads::no_threads;
use stonepurse_engine::runtime::{Control, Event, Kernel, allocator, exhaustion, memory};
use stonepurse_engine::text::{counted, parse_size};
use strum::VariantArray;

use super::help::Advice;
use super::parsers::{lower_case, one_of};
use super::progress::{Progress, tell};
use super::signals;

pub(super) const WRONG_REQUEST: u8 = 2;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct Common {
    /// Print JSON, one record a line
    #[arg(long, global = true)]
    json: bool,
    /// Threads to use [default: all]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Refuse work that needs more memory, such as 512M or 8G [default: what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// The vector instructions to use
    #[arg(long, global = true, default_value = "auto", value_parser = one_of(Kernel::VARIANTS, lower_case))]
    kernel: Kernel,
    /// Print no estimates and no progress
    #[arg(long, short, global = true)]
    quiet: bool,
}

pub(super) struct Terminal {
    pub control: Control,
    pub json: bool,
    pub advice: Advice,
    quiet: bool,
    progress: Arc<Mutex<Progress>>,
    complained: Cell<bool>,
}

impl Terminal {
    pub(super) fn new(common: &Common, advice: Advice) -> Self {
        let Common { json, quiet, kernel, memory, .. } = *common;
        let progress = Arc::new(Mutex::new(Progress::new()));
        let mut control = Control::new().kernel(kernel);
        if let Some(bytes) = memory {
            control = control.memory(bytes);
        }
        let shown = progress.clone();
        let control = control.on_event(move |event| {
            if !quiet || matches!(event, Event::Warning { .. }) {
                shown.lock().show(event);
            }
        });
        Self { control, json, advice, quiet, progress, complained: Cell::new(false) }
    }

    /// Starts the threads, and listens for signals.
    pub(super) fn start(&self, common: &Common) -> Result<()> {
        common.kernel.level()?;
        exhaustion::end_process_on_refusal(
            "error: the system refused memory; free some, or set a lower --memory\n",
        );
        let is_tight = memory::limit_arenas();
        if is_tight || common.memory.is_some() {
            allocator::keep_little();
        }
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(common.threads.unwrap_or(0).into());
        threads.use_current_thread().build_global().map_err(no_threads)?;
        signals::listen(self.control.clone()).map_err(no_threads)
    }

    pub(super) fn clear(&self) {
        self.progress.lock().clear();
    }

    /// Prints text that has its own line ends.
    pub(super) fn print(&self, text: impl Display) -> Result<()> {
        self.clear();
        let mut out = io::stdout().lock();
        out.write_all(text.to_string().as_bytes())
            .and_then(|()| out.flush())
            .map_err(Error::at("standard output"))
    }

    /// Prints `record` as a line of JSON with `--json`, and otherwise prints what `text` returns.
    pub(super) fn show(
        &self,
        record: &impl Serialize,
        text: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        self.print(if self.json { json_line(record) } else { text()? })
    }

    /// Reports that `rows` rows have been written to `path`.
    pub(super) fn wrote(&self, rows: u64, path: &Path) -> Result<()> {
        #[derive(Serialize)]
        struct Written<'a> {
            file: &'a str,
            rows: u64,
        }
        let file = &path.display().to_string();
        self.show(&Written { file, rows }, || {
            Ok(format!("Wrote {} to {file}.\n", counted(rows, "row")))
        })
    }

    /// A remark on standard error, which `--quiet` drops.
    pub(super) fn note(&self, text: impl Display) {
        if !self.quiet {
            self.clear();
            tell(text);
        }
    }

    /// A warning, which `--quiet` keeps.
    pub(super) fn warn(&self, text: impl Display) {
        self.clear();
        tell(format_args!("warning: {text}"));
    }

    /// Reports an error without stopping the command. Even if all else succeeds, the exit code will
    /// be 2.
    pub(super) fn complain(&self, error: impl Display) {
        self.clear();
        self.complained.set(true);
        tell(format_args!("error: {error}"));
    }

    pub(super) fn has_complained(&self) -> bool {
        self.complained.get()
    }
}
