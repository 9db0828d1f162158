//! Runs a command under `--memory`, and takes from the system what it has used.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use itertools::Itertools;

use crate::{Run, example};

/// What a process takes beside its work: its code, its stacks and its buffers. The code that a
/// test build touches is 4 MiB more than that of a release.
pub const OVERHEAD_MIB: u64 = if cfg!(debug_assertions) { 18 } else { 16 };

static PEAK: LazyLock<PathBuf> = LazyLock::new(|| example("peak"));

/// All in KiB.
pub struct Used {
    pub peak: u64,
    pub read: u64,
    pub written: u64,
}

/// It fails as soon as the command's resident memory passes the cap by more than `overhead` KiB.
#[track_caller]
pub fn watch(
    program: &Path,
    folder: &Path,
    arguments: &str,
    mebibytes: u64,
    overhead: u64,
) -> (Run, Used) {
    let limit = (mebibytes << 10) + overhead;
    let report = folder.join("peak");
    let output = Command::new(&*PEAK)
        .arg(&report)
        .arg(limit.to_string())
        .arg(program)
        .args(arguments.split_whitespace())
        .args(["--memory", &format!("{mebibytes}M")])
        .current_dir(folder)
        .env("RAYON_NUM_THREADS", "2")
        .output()
        .unwrap();
    let figures = fs::read_to_string(report).unwrap();
    let (peak, read, written) =
        figures.split(' ').map(|figure| figure.parse().unwrap()).collect_tuple().unwrap();
    assert!((1..=limit).contains(&peak), "{arguments} --memory {mebibytes}M: {peak} KiB");
    assert!(output.status.code() < Some(128), "{arguments}: a signal has ended it: {output:?}");
    (output.into(), Used { peak, read, written })
}
