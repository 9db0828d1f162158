//! Saving, reading, verifying and exporting tables.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;
use rayon::prelude::*;
use stonepurse::*;
use tempfile::TempDir;

use crate::support::{Tested, control, on_threads};

fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.spt");
    (folder, path)
}

fn holds_the_solution<G: Tested>(path: &Path) {
    let table = Table::<G>::open(path).unwrap();
    let solution = solve(table.game(), &control()).unwrap();
    let same = |at: &G::Position| {
        assert_eq!(table.value(at).unwrap(), solution.value(at).unwrap(), "{at}")
    };
    table.game().all_positions().par_iter().for_each(same);
    table.check_blocks(&control()).unwrap();
    assert!(verify(&table, &control()).unwrap() >= table.positions());
}

fn round_trips<G: Tested>(large: &str) {
    let (mut rng, (folder, path)) = (Rng::with_seed(8), scratch());
    for game in (0..15).map(|_| G::random(&mut rng)).chain([G::from_flags(large).unwrap()]) {
        on_threads(1, || save(&game, None, &path, &control().kernel(Kernel::Portable))).unwrap();
        let bytes = fs::read(&path).unwrap();
        on_threads(3, || save(&game, None, &path, &control())).unwrap();
        assert!(bytes == fs::read(&path).unwrap(), "{}", game.flags());
        holds_the_solution::<G>(&path);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn stones_round_trip() {
    round_trips::<Stones>("--piles 2,3 --stones 70");
}

#[test]
fn purses_round_trip() {
    round_trips::<Purses>("--purses 2 --coins 140");
}

#[test]
fn kalah_round_trips() {
    round_trips::<Kalah>("--pits 4 --seeds 1");
}

#[test]
fn files_of_format_1_still_open() {
    holds_the_solution::<Stones>(Path::new("tests/data/stones-v1.spt"));
    holds_the_solution::<Purses>(Path::new("tests/data/purses-v1.spt"));
    holds_the_solution::<Kalah>(Path::new("tests/data/kalah-v1.spt"));
}

#[test]
fn a_tiny_cache_gives_the_same_values() {
    let (game, (_folder, path)) = (Stones::from_flags("--piles 3,6,9").unwrap(), scratch());
    let solution = save(&game, None, &path, &control()).unwrap();
    let table = Table::<Stones>::open(&path).unwrap().with_cache(1);
    for choice in best_line(&solution, &game.start()).unwrap() {
        assert_eq!(table.value(&choice.to).unwrap(), solution.value(&choice.to).unwrap());
    }
}

/// Cancels at the `nth` report of progress, and counts the steps that it resumes from.
fn stopping_at(nth: usize, resumed: &Arc<AtomicUsize>) -> Control {
    let (handle, count, resumed) = (control(), AtomicUsize::new(0), resumed.clone());
    handle.clone().on_event(move |event| match event {
        Event::Progress { .. } if count.fetch_add(1, Relaxed) == nth => handle.cancel(),
        Event::Resumed { done, .. } => resumed.store(done, Relaxed),
        _ => {}
    })
}

fn resumes<G: Tested>(flags: &str) {
    let (game, (folder, path), resumed) =
        (G::from_flags(flags).unwrap(), scratch(), Arc::default());
    save(&game, None, &path, &control()).unwrap();
    let whole = fs::read(&path).unwrap();
    fs::write(&path, "an older table").unwrap();
    for run in 0.. {
        let Err(error) = save(&game, None, &path, &stopping_at(3, &resumed)) else { break };
        assert!(matches!(error, Error::Cancelled) && run < 100, "{error}");
        assert_eq!(fs::read(&path).unwrap(), b"an older table");
        let journal = fs::read_dir(&folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .find(|file| *file != path)
            .unwrap();
        assert!(matches!(Table::<G>::open(&journal), Err(Error::BadTable { .. })));
        // As after a kill or a full disk, the last block is torn.
        let bytes = fs::read(&journal).unwrap();
        fs::write(&journal, &bytes[..bytes.len() - 3]).unwrap();
    }
    assert!(resumed.load(Relaxed) > 8 && fs::read(&path).unwrap() == whole);
}

#[test]
fn a_stopped_save_goes_on_to_the_same_bytes() {
    resumes::<Stones>("--piles 3,4,5 --stones 35");
    resumes::<Purses>("--purses 5 --coins 14");
    resumes::<Kalah>("--pits 3 --seeds 3");
}

#[test]
fn two_runs_on_one_path_do_not_mix() {
    let (game, (_folder, path)) = (Purses::from_flags("").unwrap(), scratch());
    let (second_game, second_path, refused) =
        (game.clone(), path.clone(), Arc::new(AtomicUsize::new(0)));
    let count = refused.clone();
    let meddling = control().on_event(move |_| {
        let error = save(&second_game, None, &second_path, &control()).unwrap_err();
        count.fetch_add(error.to_string().contains("another run").into(), Relaxed);
    });
    save(&game, None, &path, &meddling).unwrap();
    assert!(refused.load(Relaxed) > 10);
    holds_the_solution::<Purses>(&path);
}

/// A whole table, and all its positions.
type Known<G> = (Table<G>, Vec<<G as Game>::Position>);

/// A damaged file must fail the check, and must never give a wrong value.
fn is_caught<G: Tested>(bytes: &[u8], (right, positions): &Known<G>, path: &Path) {
    fs::write(path, bytes).unwrap();
    let Ok(table) = Table::<G>::open(path) else { return };
    assert!(matches!(table.check_blocks(&control()), Err(Error::BadTable { .. })));
    for position in positions.iter().step_by(37) {
        assert!(
            table.value(position).ok().is_none_or(|value| value == right.value(position).unwrap())
        );
    }
}

fn released<G: Tested>() -> (Vec<u8>, Known<G>) {
    let path = format!("tests/data/{}-v1.spt", G::NAME);
    let table = Table::<G>::open(&path).unwrap();
    let positions = table.game().all_positions();
    (fs::read(path).unwrap(), (table, positions))
}

#[test]
fn any_changed_byte_and_any_cut_is_caught() {
    let ((bytes, right), (_folder, path), mut rng) =
        (released::<Purses>(), scratch(), Rng::with_seed(9));
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= rng.u8(1..);
        is_caught(&changed, &right, &path);
        is_caught(&bytes[..at], &right, &path);
    }
    is_caught(&[&bytes[..], &[0]].concat(), &right, &path);
}

#[test]
fn spliced_files_are_caught() {
    let ((whole, right), (_folder, path)) = (released::<Kalah>(), scratch());
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let at = rng.usize(..whole.len());
        let cut = at..whole.len().min(at + rng.usize(..40));
        let mut bytes = whole.clone();
        bytes.splice(cut, (0..rng.usize(..40)).map(|_| rng.u8(..)));
        if bytes != whole {
            is_caught(&bytes, &right, &path);
        }
    }
}

/// Takes a table apart and puts it together with right checksums, from `docs/table-format.md`
/// alone. `edit` gets the JSON, and the stored bytes of each block.
pub fn rebuilt(bytes: &[u8], edit: impl FnOnce(&mut String, &mut [Vec<u8>])) -> Vec<u8> {
    let number = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    let mut json = String::from_utf8(bytes[16..16 + number(12)].to_vec()).unwrap();
    let entries = (number(bytes.len() - 16)..bytes.len() - 16).step_by(16);
    let unpack = |at| {
        (
            bytes[number(at)],
            zstd::decode_all(&bytes[number(at) + 1..number(at) + number(at + 8)]).unwrap(),
        )
    };
    let (flags, mut blocks): (Vec<u8>, Vec<Vec<u8>>) = entries.map(unpack).unzip();
    edit(&mut json, &mut blocks);

    let header = [&bytes[..12], &(json.len() as u32).to_le_bytes(), json.as_bytes()].concat();
    let (mut file, mut end) =
        ([&header[..], &crc32fast::hash(&header).to_le_bytes()].concat(), Vec::new());
    for (flags, block) in flags.into_iter().zip(blocks) {
        let block = [vec![flags], zstd::encode_all(&block[..], 1).unwrap()].concat();
        end.extend((file.len() as u64).to_le_bytes());
        end.extend(
            [block.len() as u32, crc32fast::hash(&block)].map(u32::to_le_bytes).as_flattened(),
        );
        file.extend(block);
    }
    end.extend((file.len() as u64).to_le_bytes());
    let crc = crc32fast::hash(&[&header[..], &end].concat());
    [&file[..], &end, &crc.to_le_bytes(), b"DONE"].concat()
}

/// Each of these files has right checksums, and every value in it is the best of its moves.
#[test]
fn a_value_that_only_a_cycle_holds_up_is_caught() {
    let (game, (_folder, path)) =
        (Stones::from_flags("--piles 2,2 --stones 3 --must 2 --extra 0").unwrap(), scratch());
    save(&game, None, &path, &control()).unwrap();
    let (whole, right) = (fs::read(&path).unwrap(), solve(&game, &control()).unwrap());
    for gain in [1, -1] {
        // With 3 stones against none, Red lays and takes back for ever, and Green passes.
        fs::write(
            &path,
            rebuilt(&whole, |_, blocks| {
                let cycling = |own: u8, other: u8| {
                    if (own, other) == (3, 0) {
                        gain
                    } else if (own, other) == (0, 3) {
                        -gain
                    } else {
                        0
                    }
                };
                for (own, block) in (0..).zip(blocks) {
                    let piles = [(0, 0), (0, 1), (1, 0)];
                    let contents =
                        itertools::iproduct!(piles, piles).filter(|(a, b)| a.0 + b.0 <= own);
                    let changes = contents
                        .flat_map(|(a, b)| (a.1 + b.1..=3).map(move |other| cycling(own, other)));
                    let mut last = 0i8;
                    for (byte, change) in block.iter_mut().zip(changes) {
                        (*byte, last) = (byte.wrapping_add_signed(change - last), change);
                    }
                }
            }),
        )
        .unwrap();
        let (table, position) =
            (Table::<Stones>::open(&path).unwrap(), game.parse_position("0:0,0:0/3:0/r").unwrap());
        table.check_blocks(&control()).unwrap();
        assert_eq!(
            (table.value(&position).unwrap() - right.value(&position).unwrap()).halves(),
            i32::from(gain)
        );
        let error = verify(&table, &control()).unwrap_err().to_string();
        assert!(error.contains("only a cycle holds it up"), "{error}");
    }
}

#[test]
fn a_wrong_value_after_a_ban_is_caught() {
    let ((bytes, _), (_folder, path)) = (released::<Purses>(), scratch());
    fs::write(&path, rebuilt(&bytes, |_, _| ())).unwrap();
    holds_the_solution::<Purses>(&path);
    let forget_bans = |_: &mut String, blocks: &mut [Vec<u8>]| {
        blocks[..3 * 9].iter_mut().skip(2).step_by(3).for_each(|losses| losses.fill(0))
    };
    fs::write(&path, rebuilt(&bytes, forget_bans)).unwrap();
    assert!(matches!(
        verify(&Table::<Purses>::open(&path).unwrap(), &control()),
        Err(Error::WrongValue(_))
    ));
}

#[test]
fn a_header_cannot_ask_for_much() {
    let ((bytes, _), (_folder, path)) = (released::<Stones>(), scratch());
    for piles in ["[100,100,100,100,100,100,100,100]", "[20,30,40]", "[]", "[0,4294967295]", "7"] {
        fs::write(
            &path,
            rebuilt(&bytes, |json, _| {
                *json = json.replace("[2,3,4]", piles).replace(":9,", ":1000,")
            }),
        )
        .unwrap();
        assert!(matches!(Table::<Stones>::open(&path), Err(Error::BadTable { .. })), "{piles}");
    }
}

fn exported<G: Tested>(
    solution: &Solution<G>,
    change: impl FnOnce(&mut Filter),
) -> Vec<serde_json::Value> {
    let (folder, mut filter) = (tempfile::tempdir().unwrap(), Filter::default());
    change(&mut filter);
    let path = folder.path().join("rows.jsonl");
    let count = export(solution, &filter, &path, &control()).unwrap();
    let rows: Vec<_> = fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(rows.len() as u64, count);
    rows
}

#[test]
fn exported_rows_agree_with_probe() {
    fn check<G: Tested>(flags: &str, stage_one: bool) {
        let solution = solve(&G::from_flags(flags).unwrap(), &control()).unwrap();
        let rows = exported(&solution, |filter| filter.stage_one = stage_one);
        assert_eq!(rows.len() as u64, solution.positions());
        for row in rows {
            let right = probe(
                &solution,
                &solution.game().parse_position(row["position"].as_str().unwrap()).unwrap(),
            )
            .unwrap();
            assert_eq!(row["value"].as_f64(), Some(right.value.to_f64()), "{row}");
            assert_eq!(
                row["best"].as_str(),
                right.best().first().map(|choice| choice.step.to_string()).as_deref(),
                "{row}"
            );
        }
    }
    check::<Stones>("--piles 2,3,4 --must 2", false);
    check::<Purses>("--purses 4 --coins 10", false);
    check::<Purses>("--purses 4 --coins 10", true);
    check::<Kalah>("--pits 2", false);
}

#[test]
fn filters_choose_the_right_rows() {
    let game = Stones::from_flags("--piles 2,3,4").unwrap();
    let (solution, reached) = (
        solve(&game, &control()).unwrap(),
        Reference::solve(&game, [game.start()], &control()).unwrap(),
    );
    let all = exported(&solution, |_| ());
    let position =
        |row: &serde_json::Value| game.parse_position(row["position"].as_str().unwrap()).unwrap();
    let those = |keep: &dyn Fn(&serde_json::Value) -> bool| {
        all.iter().filter(|row| keep(row)).cloned().collect::<Vec<_>>()
    };
    let rows = exported(&solution, |filter| filter.reachable = true);
    let is_reached = |at: &&_| reached.get(at).unwrap().is_some();
    assert_eq!(rows.len(), game.all_positions().iter().filter(is_reached).count());
    assert!(rows.iter().all(|row| is_reached(&&position(row))));
    assert_eq!(
        exported(&solution, |filter| filter.outcome = Some(Outcome::Loss)),
        those(&|row| row["outcome"] == "loss")
    );
    let living = |row: &_| [Side::Red, Side::Green].map(|side| position(row).living(side));
    assert_eq!(
        exported(&solution, |filter| filter.layer = Some("4:7".into())),
        those(&|row| matches!(living(row), [4, 7] | [7, 4]))
    );
    let sample = |seed| {
        exported(&solution, |filter| {
            (filter.sample, filter.seed, filter.outcome) = (Some(50), seed, Some(Outcome::Win))
        })
    };
    assert!(sample(1) == sample(1) && sample(1) != sample(2) && sample(1).len() == 50);
    assert!(sample(1).iter().all(|row| row["outcome"] == "win" && all.contains(row)));
}
