//! Checkpoints that must not be trusted.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use stonepurse::{Error, Event, Stones, Variant, save};

use crate::support::control;

/// A save names its checkpoint after the table and the rules.
static NAME: LazyLock<OsString> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    stop_a_save(folder.path()).file_name().unwrap().into()
});

fn game() -> Stones {
    Stones::from_flags("--piles 2,3,4").unwrap()
}

/// The table that a save makes when it finds this checkpoint, and how it says that it began.
fn saved_after(checkpoint: Option<&[u8]>) -> (Vec<u8>, Vec<&'static str>) {
    let folder = tempfile::tempdir().unwrap();
    if let Some(checkpoint) = checkpoint {
        fs::write(folder.path().join(&*NAME), checkpoint).unwrap();
    }
    let news = Arc::new(Mutex::new(Vec::new()));
    let heard = news.clone();
    let control = control().on_event(move |event| match event {
        Event::Resumed { .. } => heard.lock().unwrap().push("resumed"),
        Event::Restarted => heard.lock().unwrap().push("restarted"),
        _ => {}
    });
    let path = folder.path().join("table.spt");
    save(&game(), None, &path, &control).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    (fs::read(path).unwrap(), news.lock().unwrap().clone())
}

/// Stops a save once all is solved, and returns the path of its checkpoint.
fn stop_a_save(folder: &Path) -> PathBuf {
    let handle = control();
    let control = handle.clone().on_event(move |event| {
        if matches!(event, Event::Progress { done, total, .. } if done == total) {
            handle.cancel();
        }
    });
    assert!(matches!(
        save(&game(), None, folder.join("table.spt"), &control),
        Err(Error::Cancelled)
    ));
    fs::read_dir(folder).unwrap().next().unwrap().unwrap().path()
}

#[test]
fn one_of_another_version_or_solver_is_begun_again() {
    let folder = tempfile::tempdir().unwrap();
    let own = fs::read(stop_a_save(folder.path())).unwrap();
    let (right, news) = saved_after(Some(&own));
    assert_eq!(news, ["resumed"]);

    let version = 8;
    let solver_version = own.windows(8).position(|bytes| bytes == b"stones 5").unwrap() + 7;
    for at in [version, solver_version] {
        let mut other = own.clone();
        other[at] += 1;
        let (table, news) = saved_after(Some(&other));
        assert_eq!(news, ["restarted"]);
        assert!(table == right);
    }
}

#[test]
fn damage_anywhere_costs_time_and_never_a_value() {
    let folder = tempfile::tempdir().unwrap();
    let own = fs::read(stop_a_save(folder.path())).unwrap();
    let (right, _) = saved_after(None);
    let mut rng = fastrand::Rng::with_seed(12);
    for _ in 0..40 {
        let mut damaged = own.clone();
        damaged[rng.usize(..own.len())] ^= rng.u8(1..);
        assert!(saved_after(Some(&damaged)).0 == right);
    }
}
