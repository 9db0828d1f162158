//! The general engine on random games, against the reference engine and a plain walk.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use stonepurse_engine::analysis::ask::best_line;
use stonepurse_engine::analysis::verify::verify;
use stonepurse_engine::error::{Cure, Error, Result, Work};
use stonepurse_engine::model::{Game, Value};
use stonepurse_engine::runtime::cluster::Cluster;
use stonepurse_engine::runtime::{Control, Event, Kernel};
use stonepurse_engine::solve::*;

use crate::common::{control, on_threads, reached};
use crate::maze::{Maze, Position, Rules};

type Listed = Maze<false>;
type Ranked = Maze<true>;

/// The plies to the end of each position that is won or lost. Round `n` finds those with `n` plies.
fn plain_walk(game: &Listed, values: &HashMap<Position, Value>) -> HashMap<Position, u32> {
    let keeping = |from: &Position| {
        let next = game.moves(from).into_iter().map(|(_, next)| next);
        let value = |next: &Position| values[next].seen_by(game.to_move(from), game.to_move(next));
        (*from, next.filter(|next| value(next) == values[from]).collect_vec())
    };
    let mut open = values.keys().filter(|at| values[at] != Value::ZERO).map(keeping).collect_vec();
    let mut plies = HashMap::new();
    for round in 0.. {
        let is_found = |(from, next): &mut (Position, Vec<Position>)| {
            let known = next.iter().filter(|next| plies.contains_key(*next)).count();
            known == next.len() || known > 0 && values[from] > Value::ZERO
        };
        let found = open.extract_if(.., is_found).collect_vec();
        if found.is_empty() {
            break;
        }
        plies.extend(found.into_iter().map(|(position, _)| (position, round)));
    }
    assert!(open.is_empty(), "every win ends");
    plies
}

/// Holds both forms of a maze against the plain engines. Returns its longest win.
fn check(rules: &Rules, threads: usize, folder: &Path) -> u32 {
    let game = &Maze(rules.clone());
    let reference = Reference::solve(game, [game.start()], &control()).unwrap();
    let values: HashMap<_, _> =
        reached(game).into_iter().map(|at| (at, reference.value(&at).unwrap())).collect();
    let says_who_wins = rules.stake == 0 || rules.floors == 1;
    let plies = if says_who_wins { plain_walk(game, &values) } else { HashMap::new() };

    let path = &folder.join("maze.spt");
    let (listed, ranked) = on_threads(threads, || {
        let ranked = solve::<Ranked>(&Maze(rules.clone()), &control());
        (save(game, None, path, &control()).unwrap(), ranked.unwrap())
    });
    let table = Table::<Listed>::open(path).unwrap();
    for (at, &value) in &values {
        for found in [listed.prospect(at), table.prospect(at), ranked.prospect(at)] {
            let found = found.map(|found| (found.value, found.plies_to_end)).unwrap();
            assert_eq!(found, (value, plies.get(at).copied()), "{at} under {rules:?}");
        }
    }
    let keys = values.keys().map(|at| game.key(at)).unique().count() as u64;
    assert_eq!([listed.positions(), verify(&table, &control()).unwrap()], [keys; 2]);
    if let Some(&plies) = plies.get(&game.start()) {
        assert_eq!(best_line(&listed, &game.start()).unwrap().len(), plies as usize);
    }
    plies.into_values().max().unwrap_or(0)
}

#[test]
fn random_games_have_the_values_of_the_reference_engine_and_the_plies_of_a_plain_walk() {
    let folder = tempfile::tempdir().unwrap();
    let longest = |seed| check(&Rules::random(seed, 60), 1 + seed as usize % 3, folder.path());
    assert!((0..200).map(longest).filter(|&plies| plies >= 5).count() >= 30);
}

/// These take the frontier, and cells of two bytes.
#[test]
fn so_have_games_with_long_wins() {
    let folder = tempfile::tempdir().unwrap();
    let longest = |seed| {
        let rules = Rules { rooms: 601, floors: 2, is_corridor: true, ..Rules::random(seed, 1) };
        check(&Rules { stake: rules.stake.min(1), ..rules }, 2, folder.path())
    };
    assert!((0..16).map(longest).filter(|&plies| plies > 200).count() >= 2);
}

/// These take one pass in the order of the ranks.
#[test]
fn so_have_games_without_cycles() {
    let folder = tempfile::tempdir().unwrap();
    let longest = |seed| {
        let stake = seed as i16 % 2;
        let rules = Rules { seed, stake, floors: 2, rooms: 1500, shift: 8, ..Rules::default() };
        check(&Rules { is_downhill: true, ..rules }, 2, folder.path())
    };
    assert!((0..4).map(longest).any(|plies| plies > 20));
}

/// Its tiers have many batches and pages.
fn large(shift: u32) -> Rules {
    Rules { seed: 1, floors: 5, rooms: 40_000, shift, ..Rules::default() }
}

#[test]
fn so_has_a_large_game() {
    let folder = tempfile::tempdir().unwrap();
    assert!(check(&Rules { floors: 2, ..large(60) }, 3, folder.path()) > 10);
}

fn saved(game: &Listed, folder: &Path, spills: bool, control: &Control) -> Result<Vec<u8>> {
    let path = folder.join("table");
    let mut settings = SolveSettings::default();
    settings.save = Some(path.clone());
    settings.spill = spills.then(|| folder.into());
    solve_with(game, &settings, control)?;
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1, "only the table stays");
    Ok(fs::read(path).unwrap())
}

fn plain_table(game: &Listed) -> Vec<u8> {
    on_threads(1, || saved(game, tempfile::tempdir().unwrap().path(), false, &control())).unwrap()
}

#[test]
fn a_table_does_not_depend_on_threads_kernel_memory_or_spilling() {
    for game in [8, 96].map(|shift| Maze(large(shift))) {
        let plain = plain_table(&game);
        assert!(plain.len() > 50_000);
        for (threads, kernel, spills) in [(3, Kernel::Portable, false), (4, Kernel::Auto, true)] {
            let folder = tempfile::tempdir().unwrap();
            let attempt = |memory| {
                let control = Control::new().memory(memory).kernel(kernel);
                match on_threads(threads, || saved(&game, folder.path(), spills, &control)) {
                    Err(Error::TooLarge { .. }) => None,
                    table => Some(table.unwrap()),
                }
            };
            let tightest = (1..).map(|step| (step * step) << 16).find_map(attempt);
            assert!(tightest.unwrap() == plain, "{threads} threads");
        }
    }
}

#[test]
fn nor_on_ranks() {
    let game = &Maze(large(23));
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("table");
    let control = &control();
    let run = |cluster: Cluster| {
        let _end = scopeguard::guard_on_unwind((), |()| control.cancel());
        let mut settings = SolveSettings::default();
        settings.save = Some(path.clone());
        settings.cluster = Some(cluster.clone());
        let _solution = on_threads(2, || solve_with::<Listed>(game, &settings, control)).unwrap();
        cluster.barrier(control).unwrap();
    };
    std::thread::scope(|scope| {
        Cluster::in_one_process(3).into_iter().for_each(|rank| _ = scope.spawn(|| run(rank)));
    });
    assert!(fs::read(path).unwrap() == plain_table(game));
}

#[test]
fn a_listing_stops_at_the_memory_limit_and_later_goes_on() {
    let game = Maze(Rules { floors: 12, ..large(96) });
    let folder = tempfile::tempdir().unwrap();
    let stops_halfway = |memory: u64| {
        let refusal = saved(&game, folder.path(), false, &Control::new().memory(memory));
        let refusal = refusal.unwrap_err();
        let Error::TooLarge { positions, work: Work::Listing { layers, .. }, .. } = refusal else {
            panic!("{refusal}");
        };
        assert!(refusal.cures().contains(&Cure::MoreMemory));
        layers > 0 && positions > 0.0
    };
    assert!((1..).map(|step| step << 19).any(stops_halfway));

    let has_resumed = Arc::new(AtomicBool::new(false));
    let noted = has_resumed.clone();
    let control = control().on_event(move |event| {
        noted.fetch_or(matches!(event, Event::ListingResumed { .. }), Relaxed);
    });
    assert!(saved(&game, folder.path(), false, &control).unwrap() == plain_table(&game));
    assert!(has_resumed.load(Relaxed));
}

/// The lowest floor gets positions from above, and finds them again by its own moves.
#[test]
fn a_refusal_counts_no_position_twice() {
    let game: Listed = Maze(Rules { floors: 2, ..large(8) });
    let all = solve(&game, &control()).unwrap().positions() as f64;
    let listed = |step: u64| match solve(&game, &Control::new().memory(step << 15)) {
        Err(Error::TooLarge { positions, work: Work::Listing { .. }, .. }) => Some(positions),
        _ => None,
    };
    let most = on_threads(1, || (1..).map_while(listed).fold(0.0, f64::max));
    assert!(0.8 * all < most && most <= all, "{most} of {all}");
}

#[test]
fn an_endgame_has_the_lowest_layers_of_what_play_reaches() {
    let game: Listed = Maze(large(8));
    let whole = solve(&game, &control()).unwrap();
    let endgame = solve_up_to(&game, 2, &control()).unwrap();
    assert!(endgame.positions() > 10_000);
    for at in reached(&game) {
        let right = whole.get(&at).unwrap().filter(|_| game.layer(&at) <= 2);
        assert_eq!(endgame.get(&at).unwrap(), right, "{at}");
    }
}
