//! Jobs under Open MPI, on this machine only.

#![cfg(target_os = "linux")]

#[path = "outside/faults.rs"]
mod faults;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value as Json;

const BINARY: &str = env!("CARGO_BIN_EXE_stonepurse");
const LOCAL: &str = "--allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader --mca oob_tcp_if_include lo";
const VARIANTS: [&str; 4] = [
    "stones --piles 3,4,5 --stones 9",
    "purses --purses 6 --coins 12",
    "kalah --pits 3 --seeds 2",
    "quixo --size 3",
];

/// It has the built-in games, and one from outside.
fn quixo() -> PathBuf {
    let arguments =
        ["build", "--workspace", "--features=mpi", "--message-format=json", "--example=quixo"];
    let built = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Json>();
    messages
        .filter_map(|message| Some(message.unwrap()["executable"].as_str()?.into()))
        .next()
        .unwrap()
}

fn start(
    program: impl AsRef<Path>,
    folder: impl AsRef<Path>,
    ranks: usize,
    arguments: &str,
) -> Child {
    let mut command = Command::new("mpirun");
    command
        .args(LOCAL.split(' '))
        .args(["--timeout", "300", "-n", &ranks.to_string()])
        .arg(program.as_ref());
    command.args(arguments.split_whitespace()).args(["--cluster", "--threads", "2", "--json"]);
    command
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

/// The one record of a job.
fn record(job: Child) -> Json {
    let output = job.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", errors(&output));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The record and the table of one process.
fn alone(program: impl AsRef<Path>, variant: &str) -> (Json, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(program.as_ref());
    let output = command
        .current_dir(&folder)
        .args(format!("solve {variant} --save table --json").split(' '))
        .output();
    (serde_json::from_slice(&output.unwrap().stdout).unwrap(), table(&folder))
}

/// Nothing else may be left in the folder.
fn table(folder: impl AsRef<Path>) -> Vec<u8> {
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    fs::read(folder.as_ref().join("table")).unwrap()
}

#[test]
fn every_game_has_the_same_table_on_any_number_of_ranks() {
    let program = quixo();
    for variant in VARIANTS {
        let (start_record, right) = alone(&program, variant);
        // `tests/library/clusters.rs` has every combination, without the cost of starting MPI.
        for (ranks, spill) in [(1, ""), (2, ""), (3, "--spill ."), (5, "--spill .")] {
            let folder = tempfile::tempdir().unwrap();
            let found = record(start(
                &program,
                &folder,
                ranks,
                &format!("solve {variant} --save table {spill}"),
            ));
            assert!(found["ranks"] == ranks && found["line"] == start_record["line"], "{found}");
            assert!(table(&folder) == right, "{variant} {spill} on {ranks} ranks");
        }
    }
}

#[test]
fn a_job_estimates_for_its_own_ranks_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let found = record(start(BINARY, &folder, 3, "solve stones --estimate --save table"));
    assert!(found["ranks"] == 3 && found["seconds"].as_f64().unwrap() > 0.0, "{found}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

/// The ranks that a job has started so far.
fn ranks_of(job: &Child) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{}/task", job.id())).into_iter().flatten().flatten();
    let children: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    children.split_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?)).collect()
}

fn bytes_in(folder: &Path) -> u64 {
    fs::read_dir(folder)
        .unwrap()
        .flatten()
        .filter_map(|entry| Some(entry.metadata().ok()?.len()))
        .sum()
}

#[test]
fn a_job_whose_rank_is_killed_goes_on_with_other_ranks() {
    let mut rng = fastrand::Rng::with_seed(16);
    for (variant, spill) in
        [("stones --piles 4,6,8", "--spill ."), ("purses --purses 7 --coins 16", "")]
    {
        let folder = tempfile::tempdir().unwrap();
        let solve = format!("solve {variant} --save table {spill}");
        for ranks in [3, 2] {
            let goal = bytes_in(folder.path()) + rng.u64(2000..10_000);
            let mut job = start(BINARY, &folder, ranks, &solve);
            while bytes_in(folder.path()) < goal && job.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_millis(1));
            }
            // A job that was quicker than this has no rank left.
            let _ = rng.choice(ranks_of(&job)).map(|rank| kill_process(rank, Signal::KILL));
            job.wait_with_output().unwrap();
        }
        record(start(BINARY, &folder, 4, &solve));
        assert!(table(&folder) == alone(BINARY, variant).1, "{variant}");
    }
}

#[test]
fn a_rank_that_fails_ends_the_job_with_one_message() {
    let folder = tempfile::tempdir().unwrap();
    let output = start(BINARY, &folder, 3, "solve stones --piles 1,2").wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(2) && errors(&output).matches("error: ").count() == 1,
        "{}",
        errors(&output)
    );

    // The second rank cannot make its file.
    let spill = "solve stones --piles 2,3,4 --spill .";
    fs::create_dir(folder.path().join("stones.d6ba80e5.spill.1")).unwrap();
    let output = start(BINARY, &folder, 2, spill).wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(1) && errors(&output).contains("error: rank 1: "),
        "{}",
        errors(&output)
    );
}

#[test]
fn a_sweep_is_handed_out() {
    let folder = tempfile::tempdir().unwrap();
    let sweep = "sweep purses --purses 1..4 --coins 2..8 --output rows.csv";
    assert_eq!(record(start(BINARY, &folder, 3, sweep))["rows"], 16);
    let rows = fs::read_to_string(folder.path().join("rows.csv")).unwrap();
    assert_eq!(rows.matches(",solved,").count(), 16);
}

#[test]
fn a_rank_finds_files_that_its_system_remembers_as_missing() {
    let folder = tempfile::tempdir().unwrap();
    let solve = format!(
        "LD_PRELOAD={} FAULTS=stale-names {BINARY} solve {} --save table",
        faults::FAULTS.display(),
        VARIANTS[0]
    );
    record(start("env", &folder, 2, &solve));
    assert!(table(&folder) == alone(BINARY, VARIANTS[0]).1);
}

#[test]
fn tasks_that_mpi_has_not_joined_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let solve = format!("solve {} --save table", VARIANTS[0]);
    let mut task = Command::new(BINARY);
    task.args(solve.split(' ')).arg("--cluster").current_dir(&folder);
    task.envs([("OMPI_MCA_btl", "self"), ("OMPI_MCA_ess_singleton_isolated", "1")]);
    let output = task.env("SLURM_STEP_NUM_TASKS", "16").output().unwrap();
    assert!(
        output.status.code() == Some(2) && errors(&output).contains("--mpi=pmix"),
        "{output:?}"
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    // One rank may be asked for within a larger allocation.
    record(start("env", &folder, 1, &format!("SLURM_NTASKS=16 {BINARY} {solve}")));
}
