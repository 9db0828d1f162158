//! The estimates of memory and disk, on variants of odd shapes.

use std::path::Path;

use fastrand::Rng;
use itertools::Itertools;

use crate::watch::{OVERHEAD_MIB, Used, watch};
use crate::{BINARY, Run, run_in};

/// About what a release takes to do next to nothing. The tests' build is larger, so it is measured.
const RELEASE_MIB: u64 = 10;
/// Variants that need more take too long here.
const MOST_MIB: u64 = 70;

/// Each has `VARIANT` in place of the game and its rules.
const COMMANDS: [&str; 7] = [
    "solve VARIANT",
    "solve VARIANT --save t.spt",
    "solve VARIANT --spill tiers",
    "report VARIANT",
    "export VARIANT --sample 2000 --moves -o t.csv",
    "export VARIANT --sample 2000 --reachable -o t.parquet",
    "simulate VARIANT --games 50",
];

fn piles(rng: &mut Rng, count: usize, highest: u32) -> String {
    (0..count).map(|_| rng.u32(2..=highest)).join(",")
}

const SHAPES: [fn(&mut Rng) -> String; 5] = [
    // A long pile.
    |rng| {
        format!(
            "stones --piles {},{} --stones {}",
            rng.u32(2..=3),
            rng.u32(30..=100),
            rng.u32(10..=35)
        )
    },
    // Many stones.
    |rng| {
        format!(
            "stones --piles {} --stones {} --must {}",
            piles(rng, 2, 3),
            rng.u32(100..=220),
            rng.u32(1..=3)
        )
    },
    // Many lays.
    |rng| {
        let [must, extra] = [(); 2].map(|()| rng.u32(8..=20));
        let piles = piles(rng, 3, 3);
        format!(
            "stones --piles {piles} --stones 30 --must {must} --extra {extra} --capture immediate"
        )
    },
    // Many piles, and few stones.
    |rng| format!("stones --piles {} --stones {}", piles(rng, 7, 20), rng.u32(2..=3)),
    // Few purses, and many coins.
    |rng| {
        let purses = rng.usize(1..=3);
        let coins = [rng.u32(300..=500), rng.u32(100..=250), rng.u32(30..=60)][purses - 1];
        format!("purses --purses {purses} --coins {}", 2 * coins)
    },
];

/// A command under one cap after another.
struct Capped<'a> {
    folder: &'a Path,
    /// In KiB, what the promise allows beyond a cap.
    overhead: u64,
}

impl<'a> Capped<'a> {
    fn new(folder: &'a Path, command: &str) -> Self {
        let trifle = command.replace("VARIANT", "stones --piles 2,3 --stones 3");
        let (_, Used { peak, .. }) = watch(BINARY.as_ref(), folder, &trifle, 100, 0);
        Self { folder, overhead: peak + ((OVERHEAD_MIB - RELEASE_MIB) << 10) }
    }

    fn run(&self, command: &str, mebibytes: u64) -> (Run, Used) {
        watch(BINARY.as_ref(), self.folder, command, mebibytes, self.overhead)
    }

    /// Raises the cap to what each refusal asks for, until the command runs.
    fn run_in_least(&self, command: &str) -> Option<(Run, Used)> {
        let mut mebibytes = 1;
        while mebibytes <= MOST_MIB {
            let (ran, used) = self.run(command, mebibytes);
            if ran.code == 0 {
                return Some((ran, used));
            }
            ran.failed(2, "too large");
            assert_eq!(used.written, 0, "{command} is refused after its work: {}", ran.err);
            let (before, _) = ran.err.split_once(" of memory").unwrap();
            let (unit, number) = before.rsplit(' ').next_tuple().unwrap();
            let needed = stonepurse_engine::text::parse_size(&format!("{number}{unit}")).unwrap();
            mebibytes = needed.div_ceil(1 << 20).max(mebibytes + 1);
        }
        None
    }
}

/// The bytes that a solve has written must be near its estimate, or below.
fn check_disk(folder: &Path, solve: &str, ran: &Run, used: &Used) {
    let estimate = run_in(folder, &format!("{solve} --estimate --json"), "").record();
    let estimate = estimate["disk_bytes"].as_f64().unwrap();
    let written = (used.written << 10).saturating_sub(ran.out.len() as u64) as f64;
    assert!(written < 1.25 * estimate + 1e4, "{solve}: {written} bytes for {estimate}");
}

#[test]
fn each_command_keeps_the_least_cap_that_it_accepts() {
    let mut rng = Rng::with_seed(27);
    let mut runs = 0;
    for command in COMMANDS {
        let folder = tempfile::tempdir().unwrap();
        let capped = Capped::new(folder.path(), command);
        for shape in SHAPES {
            let command = command.replace("VARIANT", &shape(&mut rng));
            let Some((ran, used)) = capped.run_in_least(&format!("{command} --json --quiet"))
            else {
                continue;
            };
            if command.contains("--save") || command.contains("--spill") {
                check_disk(folder.path(), &command, &ran, &used);
            }
            runs += 1;
        }
    }
    assert!(runs >= 30, "{runs}");
}

#[test]
fn these_keep_their_caps_or_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let capped = Capped::new(folder.path(), "solve VARIANT");
    let tiny =
        "stones --piles 2,2 --stones 1..21 --must 1..20 --extra 0..19 --capture end,immediate";
    for (command, mebibytes, code) in [
        ("solve stones --piles 2,100", 113, 2),
        ("solve stones --piles 2,3 --stones 1000", 190, 2),
        ("solve stones --piles 3,4,5 --must 20 --extra 20 --capture immediate --stones 45", 22, 2),
        ("solve stones --piles 3,4,5 --must 20 --extra 20 --capture immediate --stones 45", 32, 0),
        ("search stones --piles 100,100,100,100 --must 10 --extra 20 --time 0.2 --moves", 8, 2),
        ("search stones --piles 100,100,100,100 --must 10 --extra 20 --time 0.2 --moves", 32, 0),
        ("play stones --piles 100,100,100,100 --must 10 --extra 20 --time 0.2 --side green", 32, 0),
        ("report purses --purses 2 --coins 1000", 23, 2),
        (&format!("sweep {tiny}"), 16, 2),
        ("sweep stones --piles 2,2 --stones 1..5 --must 1..20 --extra 0..19 --plot t.svg", 16, 0),
    ] {
        capped.run(command, mebibytes).0.failed(code, if code == 0 { "" } else { "too large" });
    }
}

#[test]
fn many_small_tiers_take_the_disk_that_is_estimated() {
    let folder = tempfile::tempdir().unwrap();
    let solve = "solve stones --piles 2,3 --stones 300 --save t.spt";
    let (ran, used) = watch(BINARY.as_ref(), folder.path(), solve, 200, 0);
    ran.failed(0, "");
    check_disk(folder.path(), solve, &ran, &used);
}
