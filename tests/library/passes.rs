//! The pass over whole tiers, as reports and `verify` use it.

use std::fs;

use fastrand::Rng;
use serde_json::json;
use stonepurse::app::Report;
use stonepurse::purses::PurseReport;
use stonepurse::stones::StoneReport;
use stonepurse::*;

use crate::format::Contents;
use crate::heap::Heap;
use crate::support::{Tested, control};

/// The least memory with which `work` is not refused. It leaves no room for any list.
pub fn least_memory<T>(work: impl Fn(&Control) -> Result<T>) -> (u64, T) {
    let mut bytes = 1;
    loop {
        match work(&Control::new().memory(bytes)) {
            Err(Error::TooLarge { needed, .. }) => bytes = (bytes + 1).max(needed.ceil() as u64),
            done => return (bytes, done.unwrap()),
        }
    }
}

#[test]
fn the_standard_report_is_the_published_one() {
    let report = StoneReport::new(&Stones::from_flags("").unwrap(), &control()).unwrap();
    let published = include_str!("../../results/stones-standard.jsonl");
    assert_eq!(serde_json::to_string(&report).unwrap(), published.trim_end());
}

#[test]
fn a_table_gives_the_report_of_a_solve_unless_it_is_an_endgame() {
    fn check<G: Solvable, R: Report<G>>(flags: &str) {
        let game = G::from_flags(flags).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table.spt");
        let of_table = |up_to| {
            save(&game, up_to, &path, &control()).unwrap();
            R::of(&Table::<G>::open(&path).unwrap(), &control())
        };
        assert_eq!(json!(of_table(None).unwrap()), json!(R::new(&game, &control()).unwrap()));
        assert!(matches!(of_table(Some(3)), Err(Error::Request(why)) if why.contains("‹up-to 3›")));
    }
    check::<Stones, StoneReport>("--piles 4,3,5 --capture immediate");
    check::<Purses, PurseReport>("--purses 4 --coins 10 --tie green");
    check::<Purses, PurseReport>("--purses 2 --coins 130 --passing never");
    check::<Kalah, app::Summary>("--pits 2 --seeds 2");
}

/// A changed cell may also be one that no position reads, such as the cost of no ban.
fn every_wrong_value_is_caught<G: Tested>(flags: &str) {
    let game = G::from_flags(flags).unwrap();
    let positions = game.all_positions();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.spt");
    let right = save(&game, None, &path, &control()).unwrap();
    let whole = Contents::of(&fs::read(&path).unwrap());
    let mut rng = Rng::with_seed(13);
    let mut caught = 0;
    for _ in 0..300 {
        let mut changed = whole.clone();
        let (_, cells) = rng.choice(&mut changed.blocks).unwrap();
        let at = rng.usize(..cells.len());
        cells[at] = cells[at].wrapping_add_signed(rng.choice([-128, -2, -1, 1, 2]).unwrap());
        fs::write(&path, changed.file()).unwrap();
        let table = Table::<G>::open(&path).unwrap();
        let is_right =
            positions.iter().all(|at| table.value(at).unwrap() == right.value(at).unwrap());
        match verify(&table, &control()) {
            Err(Error::WrongValue(_)) if !is_right => caught += 1,
            other => assert!(other.is_ok() && is_right, "{flags}: {other:?}"),
        }
    }
    assert!(caught > 100);
}

#[test]
fn verify_passes_a_changed_table_only_if_all_its_values_are_right() {
    every_wrong_value_is_caught::<Stones>("--piles 2,3,2 --stones 5");
    every_wrong_value_is_caught::<Stones>(
        "--piles 3,3 --stones 6 --capture immediate --endless draw",
    );
    every_wrong_value_is_caught::<Purses>("--purses 4 --coins 6");
    every_wrong_value_is_caught::<Purses>("--purses 5 --coins 4 --passing never");
    every_wrong_value_is_caught::<Kalah>("--pits 2 --seeds 2");
}

#[test]
fn a_tier_takes_a_few_bytes_a_position() {
    fn bytes_a_rank<G: Solvable>(flags: &str) -> u64 {
        let game = G::from_flags(flags).unwrap();
        let solution = solve(&game, &control()).unwrap();
        let space = game.space().unwrap();
        let (bytes, _) = least_memory(|control| verify(&solution, control));
        bytes / (0..space.tiers()).map(|tier| space.size(tier)).max().unwrap()
    }
    assert!(bytes_a_rank::<Purses>("--purses 7 --coins 12 --passing never") <= 3);
    assert!(bytes_a_rank::<Kalah>("--pits 3 --seeds 3") <= 2);
    assert!(bytes_a_rank::<Heap>("--ring 200 --seeds 2") <= 3);
}
