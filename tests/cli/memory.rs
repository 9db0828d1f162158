//! `--memory`, against the peak that the system measures.

use std::fs::{self, File};
use std::path::Path;

use itertools::Itertools;
use parquet::data_type::ByteArrayType;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::watch::{OVERHEAD_MIB, Used, watch};
use crate::{BINARY, Run, example, run_in, run_script};

/// Runs a command under a cap, and fails as soon as its resident memory passes that.
#[track_caller]
fn run_within(program: impl AsRef<Path>, folder: &Path, arguments: &str, mebibytes: u64) -> Run {
    run_and_watch(program, folder, arguments, mebibytes).0
}

/// The same, with what it has used.
#[track_caller]
fn run_and_watch(
    program: impl AsRef<Path>,
    folder: &Path,
    arguments: &str,
    mebibytes: u64,
) -> (Run, Used) {
    watch(program.as_ref(), folder, arguments, mebibytes, OVERHEAD_MIB << 10)
}

/// The measure itself: a brief command has a peak, and the memory of the tests is no part of it.
#[test]
fn a_peak_is_that_of_the_command_alone() {
    let folder = tempfile::tempdir().unwrap();
    let _held = std::hint::black_box(vec![1_u8; (2 * OVERHEAD_MIB as usize) << 20]);
    assert_eq!(run_within("true", folder.path(), "", 0).code, 0);
}

#[test]
fn a_search_stays_within_its_memory() {
    let folder = tempfile::tempdir().unwrap();
    let search =
        "search stones --piles 100,100,100,100,100,100,100,100 --stones 1000 --time 1 --json";
    assert_eq!(run_within(BINARY, folder.path(), search, 16).record()["stopped"], "time");

    let timed =
        "search stones --piles 50,60,70 --stones 1000 --time 10m --hash 7M --no-table --json";
    let stopped = run_within(BINARY, folder.path(), timed, 8);
    assert!(stopped.record()["stopped"] == "memory" && stopped.err.contains("--memory"));
    assert!(run_in(".", "search kalah --pits 3 --json", "").record()["stopped"].is_null());
}

#[test]
fn a_large_hash_leaves_room_for_the_endgames() {
    let folder = tempfile::tempdir().unwrap();
    let search = |more: &str| {
        let search = format!("search kalah --json 4,4,4,4,3,3/0/4,4,4,3,3,3/0/r {more}");
        let run = run_within(BINARY, folder.path(), &search, 40);
        assert!(run.code == 0 && !run.out.contains(r#""exact":false"#), "{}", run.err);
    };
    // Each search fills the hash. The second position has longer keys, and so needs another table.
    search("3,3,3,3,3,52/0/2,2,1,0,0,0/0/r --hash 20M");
    run_in(&folder, "solve kalah --up-to 16 --save t.spt", "").failed(0, "");
    search("--table t.spt --hash 38M");
}

/// On huge pages, each of its few nodes would touch 2 MiB.
#[test]
fn a_brief_search_touches_little_of_a_large_hash() {
    let folder = tempfile::tempdir().unwrap();
    let search = "search kalah --seeds 6 --hash 4G --time 0.1 --no-table --json";
    let (ran, Used { peak, .. }) = run_and_watch(BINARY, folder.path(), search, 8 << 10);
    let nodes = ran.record()["nodes"].as_u64().unwrap();
    assert!(peak < (OVERHEAD_MIB << 10) + 8 * nodes, "{peak} KiB for {nodes} nodes");
}

#[test]
fn under_ulimit_work_is_done_or_refused_and_never_aborts() {
    for (flag, kibibytes) in [
        ("-v", [40_000, 60_000, 90_000, 130_000, 250_000]),
        ("-d", [12_000, 30_000, 60_000, 90_000, 250_000]),
    ] {
        for work in ["purses --purses 8 --coins 22", "stones --piles 6,12,18"] {
            let codes = kibibytes.map(|limit| {
                let ran = run_script(
                    ".",
                    &format!("ulimit {flag} {limit}; stonepurse solve {work} --threads 2"),
                );
                if ran.code != 0 {
                    ran.failed(2, &format!("(ulimit {flag})"));
                }
                ran.code
            });
            assert!(codes[0] == 2 && codes[4] == 0, "{flag} {work}: {codes:?}");
        }
    }
}

#[test]
fn with_no_memory_left_a_sweep_marks_its_rows_and_a_save_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| {
        run_script(&folder, &format!("ulimit -d 5000; stonepurse {arguments} --threads 1"))
    };
    assert_eq!(run("sweep purses --json").record()["status"], "too_large");
    run("solve purses --save t.spt").failed(2, "(ulimit -d)");
}

#[test]
#[ignore = "takes a minute"]
fn quixo_on_four_by_four_has_the_published_outcomes_within_its_memory() {
    let folder = tempfile::tempdir().unwrap();
    let report =
        run_within(example("quixo"), folder.path(), "report quixo --size 4 --json", 130).record();
    assert_eq!(report["value"], 1);
    assert_eq!(
        report["outcomes"],
        serde_json::json!({"win": 26_434_489, "draw": 1_608_496, "loss": 15_003_736})
    );
}

#[test]
fn a_save_stays_within_its_memory() {
    let folder = tempfile::tempdir().unwrap();
    run_within(BINARY, folder.path(), "solve stones --piles 6,12,18 --save x.spt --json", 80)
        .record();
}

#[test]
fn bad_and_blank_lines_are_not_kept() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("list"), "x\n".repeat(300_000) + &"\n".repeat(10 << 20)).unwrap();
    run_within(BINARY, folder.path(), "probe kalah --positions list", 1).failed(2, "line 300000:");
}

#[test]
fn the_pages_of_a_parquet_list_count() {
    let folder = tempfile::tempdir().unwrap();
    let schema = parse_message_type("message rows { required binary position (STRING); }").unwrap();
    let plain = WriterProperties::builder().set_dictionary_enabled(false);
    let one_page = plain.set_data_page_size_limit(usize::MAX).build();
    let file = File::create(folder.path().join("list")).unwrap();
    let mut file = SerializedFileWriter::new(file, schema.into(), one_page.into()).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    let padded = format!("0/1,0,0/11/r{}", " ".repeat(30_000));
    let rows = vec![padded.as_str().into(); 1000];
    column.typed::<ByteArrayType>().write_batch(&rows, None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    file.close().unwrap();

    let probe = "probe purses --json --positions list";
    run_within(BINARY, folder.path(), probe, 5).failed(2, "smaller row groups");
    assert_eq!(run_within(BINARY, folder.path(), probe, 120).lines().len(), 1000);
}

#[test]
fn verifying_and_exporting_stay_within_their_memory() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "solve purses --purses 12 --coins 10 --passing never --save t.spt --json", "")
        .record();
    run_in(&folder, "solve purses --purses 12 --coins 8 --passing never --save s.spt --json", "")
        .record();
    for (arguments, mebibytes) in [
        ("verify t.spt", 140),
        ("verify t.spt", 10),
        ("export --table s.spt -o w.csv --moves", 40),
        ("export stones --piles 4,6,8 -o w.parquet", 20),
        ("report stones --piles 4,7,10", 6),
    ] {
        run_within(BINARY, folder.path(), &format!("{arguments} --json"), mebibytes).record();
    }
    for arguments in
        ["verify t.spt", "export --table t.spt -o w.csv", "export stones --within 9 -o w.csv"]
    {
        run_within(BINARY, folder.path(), arguments, 3).failed(2, "is allowed (--memory); ");
    }
    run_in(&folder, "verify t.spt --memory 3M", "").failed(2, "--quick");
}

#[test]
fn a_refusal_says_whether_its_figure_is_the_whole_need() {
    run_in(".", "solve stones --memory 1M", "").failed(2, "need about");
    let book =
        run_in(".", "export purses --purses 9 --coins 12 --within 40 -o w.csv --memory 20M", "");
    book.failed(2, "need at least");
    assert!(!book.err.contains("--up-to"));
}

#[test]
#[ignore = "takes a minute"]
fn long_distances_stay_within_their_memory() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "solve purses --purses 12 --coins 12 --passing never --save t.spt --json", "")
        .record();
    let mut rng = fastrand::Rng::with_seed(1);
    let position = |_| {
        let mut commons = [0; 12];
        (0..12).for_each(|_| commons[rng.usize(..12)] += 1);
        format!("0/{}/0/r\n", commons.iter().join(","))
    };
    fs::write(folder.path().join("list"), (0..4000).map(position).join("")).unwrap();
    let probe = "probe --table t.spt --positions list --json";
    // The pass and the waiting answers need 20.4 MiB. Searches alone would take far more.
    let capped = run_within(BINARY, folder.path(), probe, 24);
    assert_eq!((capped.code, capped.lines().len()), (0, 4000), "{}", capped.err);

    // A few positions at a time find their distances by a search, and not by the pass.
    let mut slowest = capped.lines();
    slowest.sort_by_key(|record| record["plies"].as_u64());
    let record = &slowest[3990];
    let alone = format!("probe --table t.spt --json {}", record["position"].as_str().unwrap());
    assert!(record["plies"].as_u64() > Some(10) && run_in(&folder, &alone, "").record() == *record);
}

#[test]
fn a_spill_solves_what_is_refused_without_it() {
    let folder = tempfile::tempdir().unwrap();
    for (variant, mebibytes) in
        [("stones --piles 4,6,8,10", 20), ("purses --purses 4 --coins 120", 14)]
    {
        let solve = format!("solve {variant} --json");
        run_within(BINARY, folder.path(), &solve, mebibytes)
            .failed(2, "--spill FOLDER it needs only");
        let spilled =
            run_within(BINARY, folder.path(), &format!("{solve} --spill tiers"), mebibytes)
                .record();
        let plain = run_in(".", &solve, "").record();
        assert!(
            ["value", "moves", "line"].iter().all(|&key| spilled[key] == plain[key]),
            "{variant}"
        );
        assert_eq!(fs::read_dir(folder.path().join("tiers")).unwrap().count(), 0);
    }
}

/// The peak of a solve, which must be within a quarter of its estimate.
fn peak_near_estimate(solve: &str, mebibytes: u64) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let (solved, used) = run_and_watch(BINARY, folder.path(), solve, mebibytes);
    solved.failed(0, "");
    let peak = used.peak as f64 * 1024.0;
    let forecast =
        run_within(BINARY, folder.path(), &format!("{solve} --estimate --json"), mebibytes);
    let estimate = forecast.record()["memory_bytes"].as_f64().unwrap();
    assert!((0.75..1.25).contains(&(estimate / peak)), "{solve}: {estimate} for {peak}");
    peak
}

#[test]
fn the_peak_of_a_spilled_solve_is_near_its_estimate() {
    peak_near_estimate("solve purses --purses 6 --coins 50 --spill tiers --threads 2", 80);
    peak_near_estimate("solve kalah --up-to 19 --spill tiers --threads 2", 110);
}

#[test]
fn the_peak_is_near_its_estimate_on_any_number_of_threads() {
    for variant in [
        "stones --piles 4,7,9,11",
        "stones --piles 5,8,9,12 --margin outcome",
        "purses --purses 8 --coins 30",
        "kalah --up-to 20",
    ] {
        let peaks = [2, 16].map(|threads| {
            peak_near_estimate(&format!("solve {variant} --threads {threads}"), 1 << 10)
        });
        assert!(peaks[1] < 1.25 * peaks[0], "{variant}: {peaks:?}");
    }
}

/// Quixo has 43 million values of up to two bytes. A tier that was all on cycles would add as much
/// again.
#[test]
fn an_estimate_learns_from_its_trial_what_cycles_take() {
    let folder = tempfile::tempdir().unwrap();
    let estimate = |mebibytes| {
        let estimate = "solve quixo --size 4 --estimate --json";
        let record = run_within(example("quixo"), folder.path(), estimate, mebibytes).record();
        (record["fits"] == true, record["memory_bytes"].as_u64().unwrap() / 1_000_000)
    };
    assert!(matches!(estimate(200), (true, 86..140)));
    assert!(matches!(estimate(100), (false, 170..)));
}

#[test]
fn a_cap_that_a_job_fits_does_not_make_it_read_its_table_again() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "solve stones --save t.spt", "").failed(0, "");
    let table = fs::metadata(folder.path().join("t.spt")).unwrap().len() >> 10;
    for job in
        ["export --table t.spt --sample 20000 -o t.csv", "simulate --table t.spt --games 2000"]
    {
        let (ran, Used { read, .. }) = run_and_watch(BINARY, folder.path(), job, 64);
        assert!(ran.code == 0 && read < 2 * table, "{job}: {read} KiB of {table}: {}", ran.err);
    }
}

#[test]
fn an_export_that_runs_out_of_memory_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let export =
        "stonepurse export stones --piles 4,6,8 --moves -o t.parquet --memory 1G --threads 2";
    let refusals = (14..40).step_by(5).filter(|mebibytes| {
        let ran = run_script(
            &folder,
            &format!(
                "ulimit -d {}; {export}; ended=$?; rm -f t.parquet; (exit $ended)",
                mebibytes << 10
            ),
        );
        assert!(
            ran.code <= 1 && fs::read_dir(&folder).unwrap().count() == 0,
            "{mebibytes}: {}",
            ran.err
        );
        // Whether Rust's allocation fails first, or zstd's own, depends on the threads.
        let causes = ["the system refused", "not enough memory"];
        ran.err.contains("Writing") && causes.iter().any(|cause| ran.err.contains(cause))
    });
    assert!(refusals.count() > 0);
}

#[test]
fn memory_that_the_system_refuses_is_an_error() {
    for (kibibytes, work, code, cause) in [
        (180_000, "solve stones --piles 2,100 --stones 130", 2, "(ulimit -d)"),
        (60_000, "report purses --purses 2 --coins 1000", 2, "(ulimit -d)"),
        // These are allowed more than the system will give.
        (30_000, "solve stones --piles 2,3 --stones 500 --memory 1G", 1, "the system refused"),
        (
            30_000,
            "sweep purses --purses 1..16 --coins 2..1000 --tie red,green --undo banned,single --memory 1G",
            1,
            "the system refused",
        ),
    ] {
        run_script(
            ".",
            &format!("ulimit -c 0; ulimit -d {kibibytes}; stonepurse {work} --threads 2"),
        )
        .failed(code, cause);
    }
}
