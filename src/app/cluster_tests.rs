//! Clusters whose ranks are threads of this process. `tests/cluster.rs` has real ones.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use itertools::{Itertools, iproduct};

use crate::analysis::verify::check_sample;
use crate::error::{Error, Result};
use crate::games::kalah::Kalah;
use crate::games::purses::Purses;
use crate::games::stones::Stones;
use crate::runtime::cluster::Cluster;
use crate::runtime::{Control, Event, threads};
use crate::solve::{Solvable, SolveSettings, solve_with};

/// [`solve`] for one game, and a variant's flags. A registry would compile every analysis too.
type Case = (fn(&str, &SolveSettings, u64, &Control) -> Result<()>, &'static str);

/// Each has tiers of several parts. The first has several bands, and the second wide cells.
const CASES: [Case; 6] = [
    (solve::<Stones>, "--piles 3,4,5,13 --stones 10"),
    (solve::<Stones>, "--piles 2,4 --stones 64 --capture immediate"),
    (solve::<Purses>, "--purses 8 --coins 14"),
    (solve::<Purses>, "--purses 7 --coins 12 --passing never --undo single --first-move carry"),
    (solve::<Kalah>, "--pits 4 --seeds 2"),
    (solve::<Kalah>, "--pits 3 --seeds 3 --empty-capture no"),
];

/// Solves within so much memory. In a cluster it checks the leader's look-ups.
fn solve<G: Solvable>(
    flags: &str,
    settings: &SolveSettings,
    memory: u64,
    control: &Control,
) -> Result<()> {
    let solution = solve_with(&G::from_flags(flags)?, settings, &control.share(memory))?;
    let Some(cluster) = &settings.cluster else { return Ok(()) };
    if cluster.is_leader() {
        assert!(check_sample(&solution, 300, &control.silent())? >= 300);
    }
    cluster.meet(control)
}

/// What the leader returns. A rank that fails ends the job.
fn job<T: Send>(
    ranks: usize,
    control: &Control,
    work: impl Fn(&Cluster) -> Result<T> + Sync,
) -> Result<T> {
    let run = |cluster| {
        let _end = scopeguard::guard_on_unwind((), |()| control.cancel());
        threads::pool(2)?.install(|| work(&cluster)).inspect_err(|_| control.cancel())
    };
    let outcomes = thread::scope(|scope| {
        let ranks =
            Cluster::in_one_process(ranks).into_iter().map(|cluster| scope.spawn(|| run(cluster)));
        ranks.collect_vec().into_iter().map(|rank| rank.join().unwrap()).collect_vec()
    });
    let telling = outcomes
        .into_iter()
        .find_or_first(|outcome| !matches!(outcome, Ok(_) | Err(Error::Cancelled)));
    telling.unwrap()
}

/// Saves a table in the least memory that is allowed.
fn save(
    (solve, flags): Case,
    folder: &Path,
    ranks: usize,
    spills: bool,
    control: &Control,
) -> Result<Vec<u8>> {
    let path = folder.join("table");
    job(ranks, control, |cluster| {
        let spill = spills.then(|| folder.into());
        let settings = &SolveSettings {
            save: Some(path.clone()),
            spill,
            cluster: Some(cluster.clone()),
            ..Default::default()
        };
        let Err(Error::TooLarge { needed, .. }) = solve(flags, settings, 0, control) else {
            panic!("it takes some memory");
        };
        solve(flags, settings, needed as u64, control)
    })?;
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1, "only the table stays");
    Ok(fs::read(path).unwrap())
}

fn plain_table((solve, flags): Case) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let settings = &SolveSettings { save: Some(path.clone()), ..Default::default() };
    let control = &Control::new();
    solve(flags, settings, control.budget(), control).unwrap();
    fs::read(path).unwrap()
}

#[test]
fn a_table_depends_neither_on_the_ranks_nor_on_a_spill() {
    for case @ (_, flags) in CASES {
        let right = plain_table(case);
        for (ranks, spills) in iproduct!([1, 2, 3, 5], [false, true]) {
            let folder = tempfile::tempdir().unwrap();
            let table = save(case, folder.path(), ranks, spills, &Control::new()).unwrap();
            assert!(table == right, "{flags} on {ranks} ranks, spilling: {spills}");
        }
    }
}

#[test]
fn a_job_goes_on_with_any_number_of_ranks() {
    let mut rng = fastrand::Rng::with_seed(16);
    for (case @ (_, flags), spills) in iproduct!(CASES, [false, true]) {
        let folder = tempfile::tempdir().unwrap();
        let resumed = Arc::new(AtomicUsize::new(0));
        let table = (1..).find_map(|attempt| {
            let ranks = rng.usize(1..=5);
            let stop_after = ranks * rng.usize(2..4 << attempt);
            let (handle, resumed, seen) = (Control::new(), resumed.clone(), AtomicUsize::new(0));
            let control = handle.clone().on_event(move |event| match event {
                Event::Resumed { .. } => _ = resumed.fetch_add(1, Relaxed),
                Event::Progress { .. } if seen.fetch_add(1, Relaxed) == stop_after => {
                    handle.cancel()
                }
                _ => {}
            });
            let saved = save(case, folder.path(), ranks, spills, &control);
            saved.inspect_err(|error| assert!(matches!(error, Error::Cancelled), "{error}")).ok()
        });
        assert!(
            table == Some(plain_table(case)) && resumed.load(Relaxed) > 0,
            "{flags}, spilling: {spills}"
        );
    }
}

#[test]
fn ranks_with_different_work_are_refused() {
    let control = &Control::new();
    let other_rules = job(2, control, |cluster| {
        let settings = SolveSettings { cluster: Some(cluster.clone()), ..Default::default() };
        let (solve, flags) = CASES[cluster.rank];
        solve(flags, &settings, control.budget(), control)
    });
    assert!(other_rules.unwrap_err().to_string().contains("does other work"));
}

#[cfg(feature = "cli")]
#[test]
fn a_sweep_has_the_same_rows_on_any_number_of_ranks() {
    use super::{Registry, SimulationSettings, Sweep};
    use crate::model::options::split_flags;

    let registry = Registry::default().with::<Purses>();
    let purses = registry.kind("purses").unwrap();
    let sweep = || {
        let options = split_flags("--purses 1..5 --coins 2..10 --passing free,never");
        Sweep::new(purses, &options)?.simulating(SimulationSettings::new(50, 0.1))
    };
    let csv = |sweep: Sweep, control| sweep.csv(&sweep.run(control)?, super::Timing::Timeless);
    let control = &Control::new();
    let right = csv(sweep().unwrap(), control).unwrap();
    let largest = purses.game(&split_flags("--purses 5 --coins 10")).unwrap();
    let largest = largest.estimate(super::Scope::Whole, control).unwrap().bytes;
    for ranks in [1, 2, 5] {
        let rows = job(ranks, control, |cluster| match cluster.is_leader() {
            true => csv(sweep()?.leading(Some(cluster.clone())), control),
            // This is too little for two of the largest at once.
            false => sweep()?.assist(cluster, &control.share(largest + 1)).map(|()| Vec::new()),
        });
        assert!(rows.unwrap() == right, "{ranks} ranks");
    }
}
