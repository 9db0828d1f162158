//! The counts of a report, held against plain ones from the reference engine.

use itertools::Itertools;
use serde_json::{Value as Json, json};
use stonepurse::app::{Report, Summary};
use stonepurse::purses::PurseReport;
use stonepurse::stones::StoneReport;
use stonepurse::*;

use crate::common::reached;
use crate::passes::least_memory;
use crate::support::{Tested, control, has_no_flag, on_threads, variants};

fn signs(values: impl Iterator<Item = Value>) -> [usize; 3] {
    let counts = values.counts_by(|value| value.halves().signum());
    [1, 0, -1].map(|sign| counts.get(&sign).copied().unwrap_or(0))
}

fn outcomes(values: impl Iterator<Item = Value>) -> Json {
    let [win, draw, loss] = signs(values);
    json!({"win": win, "draw": draw, "loss": loss})
}

/// The positions that an export lists.
fn listed<G: Solvable>(solution: &Solution<G>) -> Vec<G::Position> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.csv");
    export(solution, &Filter::default(), &path, &control()).unwrap();
    let mut rows = csv::Reader::from_path(path).unwrap();
    rows.records().map(|row| solution.game().parse_position(&row.unwrap()[0]).unwrap()).collect()
}

fn counted_plainly<G: Tested>(solution: &Solution<G>) -> Json {
    let game = solution.game();
    let all = &listed(solution);
    let turned = |at: &G::Position| game.parse_position(&at.to_string().replace('r', "g")).unwrap();
    let roots = all.iter().cloned().chain(all.iter().map(turned)).chain([game.start()]);
    let reference = Reference::solve(game, roots, &control()).unwrap();
    let value = |at: &G::Position| reference.value(at).unwrap();

    let is_counted = |at: &&G::Position| has_no_flag(game, at) && game.result(at).is_none();
    let reached = reached(game);

    let unfinished = || all.iter().filter(|at| game.result(at).is_none());
    let [better, equal, worse] = signs(unfinished().map(|at| value(at) + value(&turned(at))));
    let is_zugzwang = |at: &&G::Position| value(at).max(value(&turned(at))) < Value::ZERO;
    let zugzwangs = unfinished().filter(is_zugzwang).map(ToString::to_string).collect_vec();
    let moves = unfinished().map(|at| game.moves(at).len()).collect_vec();
    let mean = (1e4 * moves.iter().sum::<usize>() as f64 / moves.len() as f64).round() / 1e4;
    let plies =
        all.iter().filter_map(|at| Some((probe(&reference, at).unwrap().plies?, at))).collect_vec();
    let longest = plies.iter().min_by_key(|(plies, _)| std::cmp::Reverse(plies));
    let openings = probe(&reference, &game.start()).unwrap().moves;
    let pie = openings.iter().min_set_by_key(|choice| choice.value.halves().abs());
    json!({
        "outcomes": outcomes(all.iter().map(value)),
        "reachable": outcomes(reached.iter().filter(is_counted).map(value)),
        "first_move": {"better": better, "equal": equal, "worse": worse},
        "longest": longest.map(|(plies, at)| json!({"plies": plies, "position": at.to_string()})),
        "plies": plies.iter().counts_by(|(plies, _)| plies.to_string()),
        "branching": {"mean": mean, "max": moves.iter().max()},
        "mutual_zugzwangs": zugzwangs.len(),
        "zugzwang_examples": zugzwangs.iter().take(5).collect_vec(),
        "pie": {
            "value": pie.first().map_or(value(&game.start()), |choice| choice.value.min(-choice.value)),
            "openings": pie.iter().map(|choice| choice.step.to_string()).sorted().collect_vec(),
        },
    })
}

/// Returns how many of the variants have a mutual zugzwang.
fn check<G: Tested, R: Report<G>>(keys: &str) -> usize {
    let games = variants::<G>(25, &[]).into_iter();
    let has_zugzwangs = |game: &G| {
        let solution = solve(game, &control()).unwrap();
        let roomy = json!(on_threads(3, || json!(R::new(game, &control()).unwrap())));
        let (_, tight) = least_memory(|control| R::of(&solution, control));
        assert_eq!(json!(tight), roomy, "{}", game.flags());
        let right = counted_plainly(&solution);
        for key in ["outcomes", "branching", "mutual_zugzwangs", "zugzwang_examples"]
            .into_iter()
            .chain(keys.split_whitespace())
        {
            assert_eq!(roomy[key], right[key], "{key} of {}", game.flags());
        }
        roomy["mutual_zugzwangs"] != 0
    };
    games.filter(has_zugzwangs).count()
}

#[test]
fn stones_have_the_plain_counts() {
    assert!(check::<Stones, StoneReport>("reachable first_move longest plies pie") > 2);
}

#[test]
fn purses_have_the_plain_counts() {
    assert!(check::<Purses, PurseReport>("reachable plies pie") > 0);
}

#[test]
fn the_default_purse_game_counts_what_play_reaches() {
    let game = Purses::from_flags("").unwrap();
    let report = PurseReport::new(&game, &control()).unwrap();
    assert_eq!(json!(report.reachable), json!({"win": 1686, "draw": 580, "loss": 856}));
    assert!(report.text(&game).contains("3,122 unfinished positions without a flag"));
}

#[test]
fn a_report_has_no_estimate_of_the_game_tree() {
    let game = Kalah::from_flags("--pits 2").unwrap();
    let report = json!(Summary::new(&game, &control()).unwrap());
    assert!(report.get("outcomes").is_some() && report.get("game_tree").is_none());
}

#[test]
fn kalah_has_the_plain_counts_and_no_distances() {
    assert!(check::<Kalah, Summary>("") > 0);
    let report = Summary::new(&Kalah::from_flags("--pits 2").unwrap(), &control()).unwrap();
    assert_eq!(report.census.plies, None);
}

#[test]
fn the_standard_game_has_the_known_distances() {
    let report: StoneReport =
        serde_json::from_str(include_str!("../../results/stones-standard.jsonl")).unwrap();
    let plies = report.census.plies.unwrap();
    assert_eq!([plies[&1], plies[&2]], [34_340_248, 4_934_320]);
    assert_eq!(plies.last_key_value(), Some((&20, &11)));
}

#[test]
fn a_handicap_counts_only_what_is_captured_from_then_on() {
    let report = |flags| StoneReport::new(&Stones::from_flags(flags).unwrap(), &control()).unwrap();
    let StoneReport { handicaps, by_reserve, .. } = report("--piles 2,3 --stones 4");
    let handicaps = handicaps.unwrap();
    let value = |red, green| {
        handicaps.iter().find(|row| [row.red, row.green] == [red, green]).unwrap().value
    };
    assert_eq!(handicaps.len(), 16);
    assert!(by_reserve.iter().all(|row| row.value == value(row.stones, row.stones)));
    // Red's one stone is captured wherever it goes. The piles cannot hold all of Green's, so play
    // never ends.
    assert_eq!(value(1, 4).to_f64(), -1.0);
    assert!(report("--piles 2,3 --endless draw").handicaps.is_none());
}

#[test]
fn no_count_depends_on_the_order_of_the_piles() {
    let counts = [2, 3, 4].into_iter().permutations(3).map(|piles| {
        let game = Stones::from_flags(&format!("--piles {}", piles.iter().join(","))).unwrap();
        let mut report = json!(StoneReport::new(&game, &control()).unwrap());
        let spelt =
            ["/rules", "/openings", "/zugzwang_examples", "/longest/position", "/pie/openings"];
        spelt.into_iter().for_each(|key| _ = report.pointer_mut(key).unwrap().take());
        report
    });
    assert!(counts.collect_vec().iter().all_equal());
}
