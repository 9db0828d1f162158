//! Builds `faults.c`, for the tests that load it with `LD_PRELOAD`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub static FAULTS: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    // Another program of tests may be using the last one.
    let built = tempfile::NamedTempFile::new_in(folder).unwrap().into_temp_path();
    let arguments = ["-shared", "-fPIC", "tests/outside/faults.c", "-ldl", "-o"];
    assert!(Command::new("cc").args(arguments).arg(&built).status().unwrap().success());
    let library = folder.join("faults.so");
    built.persist(&library).unwrap();
    library
});
