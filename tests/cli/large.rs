//! The flags for large solves. `tests/cluster.rs` has those that need MPI.

use crate::run;

#[test]
fn an_estimate_solves_nothing_and_counts_five_piles() {
    let folder = tempfile::tempdir().unwrap();
    let estimate = |flags| {
        let solve = "solve stones --piles 5,10,15,20,25 --memory 256G --estimate";
        crate::run_in(&folder, &format!("{solve} {flags}"), "")
    };
    let alone = estimate("--json");
    assert_eq!(
        alone.keys(),
        "game rules positions memory_bytes fits disk_bytes seconds traffic_bytes ranks threads"
    );
    let [alone, shared] =
        [alone, estimate("--json --ranks 16 --spill tiers")].map(|run| run.record());
    assert!((18e12..19e12).contains(&alone["positions"].as_f64().unwrap()));
    assert!(alone["fits"] == false && alone["disk_bytes"] == 0 && alone["traffic_bytes"] == 0);
    assert!(shared["fits"] == true && shared["disk_bytes"] != 0 && shared["traffic_bytes"] != 0);
    assert!(
        estimate("").out.contains("too much memory: 256.0 GiB is allowed (--memory); try --spill")
    );
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_replay_says_that_it_is_simulated() {
    let solve = "solve stones --piles 4,5,6 --replay 1,8";
    let record = run(&format!("{solve} --json")).record();
    assert!(record["simulated"][0]["speedup"] == 1.0 && record["simulated"][1]["cores"] == 8);
    assert_eq!(run(solve).out.matches("Simulated, not measured").count(), 2);
}

#[test]
fn flags_that_do_not_go_together_are_refused() {
    run("solve stones --ranks 2").failed(2, "--estimate");
    run("solve stones --estimate --ranks 0").failed(2, "--ranks");
    run("solve stones --estimate --ranks 2 --cluster").failed(2, "cannot be used with");
    run("solve stones --spill Cargo.toml").failed(2, "name a folder");
    #[cfg(not(feature = "mpi"))]
    run("solve stones --cluster").failed(2, "--features mpi");
}

#[cfg(target_os = "linux")]
#[test]
fn a_spill_that_fills_the_disk_goes_on_once_there_is_room() {
    let folder = tempfile::tempdir().unwrap();
    for variant in ["stones --piles 4,8,12", "purses --purses 6 --coins 20"] {
        let solve = format!("solve {variant} --spill tiers --json");
        let full =
            crate::run_script(&folder, &format!("trap '' XFSZ; ulimit -f 100; stonepurse {solve}"));
        full.failed(1, "too large");
        assert!(full.out.is_empty());
        let again = crate::run_in(&folder, &solve, "");
        again.failed(0, "Going on after");
        assert_eq!(
            again.record()["moves"],
            run(&format!("solve {variant} --json")).record()["moves"]
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_spill_outlasts_a_result_that_cannot_be_printed() {
    let folder = tempfile::tempdir().unwrap();
    let solve = "solve stones --piles 3,4,5 --spill new --json";
    crate::run_script(&folder, &format!("stonepurse {solve} >/dev/full"))
        .failed(1, "standard output");
    crate::run_in(&folder, &format!("{solve} --save new/t.spt"), "")
        .failed(0, "other settings of --save or --spill");
    crate::run_in(&folder, solve, "").failed(0, "Going on after 91 of 91 tiers");
}

#[test]
fn a_refusal_names_the_disk_that_an_estimate_does() {
    for save in ["", "--save t.spt"] {
        let solve = format!("solve stones --piles 6,12,18,24 --memory 8G {save}");
        let estimate = run(&format!("{solve} --spill tiers --estimate")).out;
        let disk =
            estimate.lines().find_map(|line| line.trim().strip_prefix("disk")).unwrap().trim();
        run(&solve).failed(2, &format!("about {disk} of disk"));
    }
    assert!(!run("probe stones --piles 6,12,18,24 --memory 8G --time 0").err.contains("--spill"));
}
