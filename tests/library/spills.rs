//! Solves whose tiers lie on disk.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use positioned_io::WriteAt;
use stonepurse::*;

use crate::heap::Heap;
use crate::support::{control, on_threads};

fn spilling(folder: &Path) -> SolveSettings {
    let mut settings = SolveSettings::default();
    settings.spill = Some(folder.into());
    settings
}

/// The least memory in which it is solved so.
fn tight<G: Solvable>(game: &G, settings: &SolveSettings) -> Control {
    let Err(Error::TooLarge { needed, .. }) = solve_with(game, settings, &Control::new().memory(1))
    else {
        panic!("a byte is not enough");
    };
    Control::new().memory(needed as u64)
}

/// Fails only if a look-up does.
fn compare<G: Solvable>(found: &Solution<G>, right: &Solution<G>) -> Result<()> {
    let space = right.game().space()?;
    for tier in 0..space.tiers() {
        let mut positions = Vec::new();
        space.unrank(tier, 0..space.size(tier), |position| positions.push(position));
        for position in positions {
            assert_eq!(found.value(&position)?, right.value(&position)?, "{position}");
        }
    }
    Ok(())
}

fn spills_alike<G: Solvable>(flags: &str) {
    let game = G::from_flags(flags).unwrap();
    let right = solve(&game, &control()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let settings = spilling(folder.path());
    for (threads, control) in [(1, tight(&game, &settings)), (5, control())] {
        let spilled = on_threads(threads, || solve_with(&game, &settings, &control)).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        compare(&spilled, &right).unwrap();
        drop(spilled);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}

#[test]
fn every_value_is_the_same_as_in_memory() {
    spills_alike::<Stones>("--piles 4,5,3,12 --stones 9 --capture immediate");
    spills_alike::<Stones>("--piles 4,5,3,12 --stones 9 --capture immediate --margin outcome");
    spills_alike::<Stones>("--piles 2,3 --stones 70");
    spills_alike::<Purses>("--purses 6 --coins 12 --passing never");
    spills_alike::<Purses>("--purses 2 --coins 130 --first-move carry");
    spills_alike::<Kalah>("--pits 3 --seeds 3");
    spills_alike::<Heap>("--seeds 20 --ring 5000");
}

/// Flips a byte, or cuts the file off there.
fn damage(folder: &Path, seed: u64) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let path = fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let bytes = fs::read(&path).unwrap();
    let at = rng.usize(..bytes.len());
    let mut file = File::options().write(true).open(path).unwrap();
    if rng.bool() { file.set_len(at as u64) } else { file.write_all_at(at as u64, &[!bytes[at]]) }
        .unwrap();
}

/// Returns how many of the damages were met.
fn survives_damage<G: Solvable>(flags: &str) -> usize {
    let game = G::from_flags(flags).unwrap();
    let right = solve(&game, &control()).unwrap();
    let is_met = |&seed: &u64| {
        let folder = tempfile::tempdir().unwrap();
        let settings = spilling(folder.path());
        let control = tight(&game, &settings);
        let (path, is_done) = (PathBuf::from(folder.path()), AtomicBool::new(false));
        let damaging = control.clone().on_event(move |event| {
            if matches!(event, Event::Progress { done, total, .. } if 4 * done > total)
                && !is_done.swap(true, Relaxed)
            {
                damage(&path, seed);
            }
        });
        let attempt = |control| compare(&solve_with(&game, &settings, control)?, &right);
        let Err(error) = attempt(&damaging) else { return false };
        assert!(error.to_string().contains("solves again what is lost"), "{error}");
        attempt(&control).unwrap();
        true
    };
    (0..8).filter(is_met).count()
}

#[test]
fn damage_during_a_solve_is_an_error_and_is_then_solved_again() {
    assert!(survives_damage::<Stones>("--piles 3,4,6") > 2);
    assert!(survives_damage::<Purses>("--purses 4 --coins 12") > 2);
    assert!(survives_damage::<Heap>("--seeds 12 --ring 300") > 2);
}
