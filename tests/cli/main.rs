//! Tests that run the binary.

mod commands;
mod designing;
mod docs;
mod errors;
mod examples;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod faults;
#[cfg(target_os = "linux")]
mod files;
mod large;
mod lists;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(target_os = "linux")]
mod mistakes;
mod outside;
mod play;
mod released;
mod searches;
mod server;
#[cfg(target_os = "linux")]
mod shapes;
#[cfg(unix)]
mod stops;
mod study;
mod sweeps;
mod teaching;
mod typing;
#[cfg(target_os = "linux")]
mod watch;

use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::{Duration, Instant};

use assert_cmd::Command;
use itertools::Itertools;
use serde_json::Value as Json;

const BINARY: &str = env!("CARGO_BIN_EXE_stonepurse");

/// What a run ended with.
struct Run {
    code: i32,
    out: String,
    err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), out, err }
    }
}

fn run_in(folder: impl AsRef<Path>, arguments: &str, input: impl Into<Vec<u8>>) -> Run {
    run_program(BINARY.as_ref(), folder, arguments, input)
}

fn run_program(
    program: &Path,
    folder: impl AsRef<Path>,
    arguments: &str,
    input: impl Into<Vec<u8>>,
) -> Run {
    let mut command = Command::new(program);
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    Run::of(command.current_dir(folder), arguments, input)
}

/// A line of `sh`, in which `stonepurse` is the binary. A process that is killed gives 128 or more.
#[cfg(target_os = "linux")]
fn run_script(folder: impl AsRef<Path>, script: &str) -> Run {
    let script = script.replace("stonepurse", &format!("'{BINARY}'")) + "; exit $?";
    Command::new("sh").current_dir(folder).args(["-c", &script]).output().unwrap().into()
}

/// The program of an example. `cargo test` has built it, unless only some tests were chosen.
fn example(name: &str) -> PathBuf {
    // With the packages of `cargo test --workspace`, the dependencies keep their features and their
    // build.
    let arguments = ["build", "--workspace", "--message-format=json", "--example", name];
    let built = Command::new(env!("CARGO")).args(arguments).unwrap();
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Json>();
    let mut programs =
        messages.filter_map(|message| Some(message.unwrap()["executable"].as_str()?.into()));
    programs.next().unwrap()
}

fn run(arguments: &str) -> Run {
    run_in(".", arguments, "")
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(60), "it did not come about");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Run {
    fn of(command: &mut Command, arguments: &str, input: impl Into<Vec<u8>>) -> Self {
        command.args(arguments.split_whitespace()).write_stdin(input);
        let run = Self::from(command.output().unwrap());
        assert!(!run.err.contains("panicked"), "{arguments}: {}", run.err);
        run
    }

    fn lines(&self) -> Vec<Json> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The one record of a run that succeeded.
    #[track_caller]
    fn record(&self) -> Json {
        assert_eq!((self.code, self.out.lines().count()), (0, 1), "{}", self.err);
        self.lines().remove(0)
    }

    /// The keys of that record, in order.
    #[track_caller]
    fn keys(&self) -> String {
        self.record();
        keys(&serde_json::from_str(&self.out).unwrap())
    }

    #[track_caller]
    fn failed(&self, code: i32, cause: &str) {
        assert!(
            self.code == code && self.err.contains(cause),
            "wanted {code} and {cause:?}: {} {}",
            self.code,
            self.err
        );
    }
}

/// A JSON object in the order of its text.
type Ordered = indexmap::IndexMap<String, Json>;

fn keys(object: &Ordered) -> String {
    object.keys().join(" ")
}

/// The moves of a position's record, with their values, in the order of their text.
fn values_of_moves(record: &Json) -> Vec<String> {
    let moves = record["moves"].as_array().unwrap().iter();
    moves.map(|step| format!("{} {}", step["move"], step["value"])).sorted().collect()
}
