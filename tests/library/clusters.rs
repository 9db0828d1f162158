//! Clusters whose ranks are threads of this process. `tests/cluster.rs` has real ones.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{fs, thread};

use itertools::{Itertools, iproduct};
use stonepurse::app::{AnyGame, Registry};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::options::split_flags;
use stonepurse_engine::runtime::cluster::Cluster;
use stonepurse_engine::runtime::{Control, Event, threads};
use stonepurse_engine::solve::SolveSettings;

/// Each has tiers of several parts. The first has several bands, and the second wide cells.
const VARIANTS: [(&str, &str); 7] = [
    ("stones", "--piles 3,4,5,13 --stones 10"),
    ("stones", "--piles 2,4 --stones 64 --capture immediate"),
    ("stones", "--piles 3,4,5,13 --stones 10 --margin outcome"),
    ("purses", "--purses 8 --coins 14"),
    ("purses", "--purses 7 --coins 12 --passing never --undo single --first-move carry"),
    ("kalah", "--pits 4 --seeds 2"),
    ("kalah", "--pits 3 --seeds 3 --empty-capture no"),
];

fn game((name, flags): (&str, &str)) -> Arc<dyn AnyGame> {
    Registry::standard().kind(name).unwrap().game(&split_flags(flags)).unwrap()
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

fn on(cluster: &Cluster) -> SolveSettings {
    let mut settings = SolveSettings::default();
    settings.cluster = Some(cluster.clone());
    settings
}

/// Saves a table in the least memory that is allowed, and checks the leader's look-ups.
fn save(
    game: &dyn AnyGame,
    folder: &Path,
    ranks: usize,
    spills: bool,
    control: &Control,
) -> Result<Vec<u8>> {
    let path = folder.join("table");
    job(ranks, control, |cluster| {
        let settings = &mut on(cluster);
        settings.save = Some(path.clone());
        settings.spill = spills.then(|| folder.into());
        let Err(Error::TooLarge { needed, .. }) = game.solve_with(settings, &control.share(0))
        else {
            panic!("it takes some memory");
        };
        let solution = game.solve_with(settings, &control.share(needed as u64))?;
        if cluster.is_leader() {
            assert!(solution.check_sample(300, &control.silent())? >= 300);
        }
        cluster.barrier(control)
    })?;
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1, "only the table stays");
    Ok(fs::read(path).unwrap())
}

fn plain_table(game: &dyn AnyGame) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    game.save(None, &path, &Control::new()).unwrap();
    fs::read(path).unwrap()
}

#[test]
fn a_table_depends_neither_on_the_ranks_nor_on_a_spill() {
    for variant in VARIANTS {
        let game = &*game(variant);
        let right = plain_table(game);
        for (ranks, spills) in iproduct!([1, 2, 3, 5], [false, true]) {
            let folder = tempfile::tempdir().unwrap();
            let table = save(game, folder.path(), ranks, spills, &Control::new()).unwrap();
            assert!(table == right, "{variant:?} on {ranks} ranks, spilling: {spills}");
        }
    }
}

#[test]
fn a_job_goes_on_with_any_number_of_ranks() {
    let mut rng = fastrand::Rng::with_seed(16);
    for (variant, spills) in iproduct!(VARIANTS, [false, true]) {
        let game = &*game(variant);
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
            let saved = save(game, folder.path(), ranks, spills, &control);
            saved.inspect_err(|error| assert!(matches!(error, Error::Cancelled), "{error}")).ok()
        });
        assert!(
            table == Some(plain_table(game)) && resumed.load(Relaxed) > 0,
            "{variant:?}, spilling: {spills}"
        );
    }
}

#[test]
fn ranks_with_different_work_are_refused() {
    let control = &Control::new();
    let other_rules = job(2, control, |cluster| {
        let settings = on(cluster);
        game(VARIANTS[cluster.rank]).solve_with(&settings, control).map(drop)
    });
    assert!(other_rules.unwrap_err().to_string().contains("does other work"));
}

#[test]
fn a_sweep_has_the_same_rows_on_any_number_of_ranks() {
    use stonepurse_engine::app::{SimulationSettings, Sweep};

    let registry = Registry::standard();
    let sweep = || {
        let options = split_flags("--purses 1..5 --coins 2..10 --passing free,never");
        Sweep::new(registry.kind("purses")?, &options)?.simulating(SimulationSettings::new(50, 0.1))
    };
    let csv = |sweep: Sweep, control| {
        sweep.csv(&sweep.run(control)?, stonepurse_engine::app::Timing::Timeless)
    };
    let control = &Control::new();
    let right = csv(sweep().unwrap(), control).unwrap();
    let largest = game(("purses", "--purses 5 --coins 10"))
        .estimate(stonepurse_engine::app::Scope::Whole, control)
        .unwrap()
        .bytes;
    for ranks in [1, 2, 5] {
        let rows = job(ranks, control, |cluster| match cluster.is_leader() {
            true => csv(sweep()?.leading(Some(cluster.clone())), control),
            // This is too little for two of the largest at once.
            false => sweep()?.assist(cluster, &control.share(largest + 1)).map(|()| Vec::new()),
        });
        assert!(rows.unwrap() == right, "{ranks} ranks");
    }
}
