//! Search against published values, and what it tells before it has finished.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::Value as Json;
use stonepurse::app::{EndgameTable, Registry, SearchSettings};
use stonepurse::*;

use crate::support::{control, on_threads};

/// Returns how many rows it has checked.
fn check_published(seeds: impl Fn(u32) -> bool) -> usize {
    let mut checked = 0;
    for line in include_str!("../data/kalah-published.jsonl").lines() {
        let row: Json = serde_json::from_str(line).unwrap();
        let game = Kalah::from_flags(row["rules"].as_str().unwrap()).unwrap();
        if !seeds(game.layer(&game.start())) {
            continue;
        }
        let mut searcher = Searcher::with_own_tables(&game);
        if row["moves"].is_object() {
            searcher = searcher.all_moves();
        }
        let found = searcher.search(&game.start(), &Control::new()).unwrap();
        assert_eq!(found.bounds.value().map(Value::to_f64), row["value"].as_f64(), "{line}");
        for (step, _, bounds) in found.moves {
            let published = row["moves"][step.to_string()].as_f64();
            assert_eq!(bounds.value().map(Value::to_f64), published, "{line}");
        }
        checked += 1;
    }
    checked
}

#[test]
fn kalah_has_the_values_that_others_have_published() {
    assert_eq!(check_published(|seeds| seeds <= 48), 17);
}

#[test]
#[ignore = "takes a few minutes"]
fn large_kalah_has_them_too() {
    assert_eq!(check_published(|seeds| seeds > 48), 4);
}

/// A control that keeps the first event that `wanted` takes, and then cancels.
fn waiting_for(wanted: fn(Event) -> bool) -> (Control, Arc<Mutex<Option<Event>>>) {
    let heard = Arc::new(Mutex::new(None));
    let control = Control::new().memory(1 << 30);
    let (kept, stopper) = (heard.clone(), control.clone());
    let listener = move |event| {
        if wanted(event) {
            kept.lock().unwrap().get_or_insert(event);
            stopper.cancel();
        }
    };
    (control.on_event(listener), heard)
}

/// The whole proof takes about 4 million nodes, and any bound a walk through all of stage one.
#[test]
fn a_long_search_with_a_time_limit_has_a_bound_of_its_own_early() {
    let game = Purses::from_flags("--purses 8 --coins 18").unwrap();
    let (control, _) = waiting_for(|event| {
        matches!(event, Event::Search { lower, nodes, .. }
            if lower > Value::points(-18) || nodes > 2_000_000)
    });
    let mut searcher = Searcher::new(&game).time(Duration::from_secs(3600));
    let found = searcher.search(&game.start(), &control).unwrap();
    assert!(found.bounds.lower > Value::points(-18), "{}", found.bounds);
    assert!(found.bounds.lower <= Value::ZERO && Value::ZERO <= found.bounds.upper);
}

#[test]
fn a_search_tells_when_a_solve_is_quicker() {
    let options = [("purses", "8"), ("coins", "24")];
    let game = Registry::standard().kind("purses").unwrap().game(&options).unwrap();
    let mut settings = SearchSettings::default();
    settings.endgames = EndgameTable::None;
    let (control, heard) = waiting_for(|event| matches!(event, Event::SolveIsQuicker { .. }));
    let record = game.searcher(&settings, &control).unwrap().search(&game.start(), &control);
    assert_eq!(record.unwrap().stopped, Some(Stop::Interrupt));
    let heard = heard.lock().unwrap();
    assert!(matches!(*heard, Some(Event::SolveIsQuicker { seconds: ..5.0, .. })));
}

/// A control that cancels at a search's report of this number.
fn stopping_at(report: u64) -> Control {
    let control = Control::new().memory(1 << 30);
    let stopper = control.clone();
    let reports = AtomicU64::new(0);
    control.on_event(move |event| {
        if matches!(event, Event::Search { .. }) && reports.fetch_add(1, Relaxed) == report {
            stopper.cancel();
        }
    })
}

#[test]
fn a_bound_from_an_earlier_search_comes_with_a_move_that_earns_it() {
    let game = Kalah::from_flags("--pits 5 --seeds 3").unwrap();
    let start = game.start();
    let all = Searcher::new(&game).all_moves().search(&start, &Control::new()).unwrap();
    let worth = |guess| all.moves.iter().find(|(step, ..)| Some(*step) == guess).unwrap().2.lower;
    let first_move = worth(Some(game.moves(&start)[0].0));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let mut telling = 0;
    for report in (0..9).map(|power| 1 << power) {
        let mut searcher = Searcher::new(&game);
        one_thread.install(|| searcher.search(&start, &stopping_at(report))).unwrap();
        let found = searcher.time(Duration::ZERO).search(&start, &Control::new()).unwrap();
        assert!(worth(found.guess) >= found.bounds.lower, "after report {report}");
        telling += u32::from(found.bounds.lower > first_move && found.best.is_none());
    }
    assert!(telling > 0);
}

#[test]
fn a_new_checkpoint_belongs_to_the_first_variant_that_opens_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proofs");
    let [first, second] = ["--pits 3", "--pits 4"].map(|flags| Kalah::from_flags(flags).unwrap());
    let open = |game| Searcher::new(game).checkpoint(&path, &control());
    let mut searcher = open(&first).unwrap();
    assert!(matches!(open(&second), Err(Error::Request(why)) if why.contains("‹pits 3›")));

    // Nor is a file replaced that has come to belong to another.
    searcher.search(&first.start(), &control()).unwrap();
    std::fs::remove_file(&path).unwrap();
    open(&second).unwrap();
    let others = std::fs::read(&path).unwrap();
    assert!(matches!(searcher.save(&control()), Err(Error::Request(_))));
    assert!(std::fs::read(&path).unwrap() == others);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_checkpoint_has_at_least_the_bounds_of_the_search_that_was_stopped() {
    let game = Kalah::from_flags("--pits 5 --seeds 7").unwrap();
    for threads in [1, 2] {
        let folder = tempfile::tempdir().unwrap();
        let open =
            || Searcher::new(&game).checkpoint(folder.path().join("proofs"), &control()).unwrap();
        let (stopping, _) = waiting_for(
            |event| matches!(event, Event::Search { lower, .. } if lower > Value::points(-70)),
        );
        let mut searcher = open();
        let stopped = on_threads(threads, || searcher.search(&game.start(), &stopping)).unwrap();
        searcher.save(&stopping).unwrap();
        assert!(
            stopped.stopped == Some(Stop::Interrupt) && stopped.bounds.lower > Value::points(-70)
        );

        let again = open().time(Duration::ZERO).search(&game.start(), &control()).unwrap();
        let (Bounds { lower, upper, .. }, saved) = (stopped.bounds, again.bounds);
        assert!(again.nodes == 0 && [lower, saved.lower, saved.upper, upper].is_sorted());
        // A second thread may prove a tighter bound as the first one stops.
        assert!(threads > 1 || saved == stopped.bounds, "{saved} for {}", stopped.bounds);
    }
}
