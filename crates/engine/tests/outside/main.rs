//! Games from outside the crate. This file has a game with a sound space and with broken ones.

mod common;
mod cycles;
mod heap;
mod maze;
mod mazes;
mod rare;

use itertools::Itertools;
use stonepurse_engine::analysis::ask::probe;
use stonepurse_engine::analysis::export::{Filter, export};
use stonepurse_engine::analysis::verify::verify;
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::*;
use stonepurse_engine::search::Searcher;
use stonepurse_engine::solve::*;

use crate::common::{control, on_threads};
use crate::heap::Heap;

fn heap(flags: &str) -> Heap {
    Heap::from_flags(flags).unwrap()
}

fn all_positions(game: &Heap) -> Vec<<Heap as Game>::Position> {
    let mut positions = Vec::new();
    for tier in 0..game.tiers() {
        game.unrank(tier, 0..game.size(tier), |position| positions.push(position));
    }
    positions
}

#[test]
fn its_solution_its_table_and_its_search_match_the_reference_engine() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("heap.spt");
    for (ring, worth) in itertools::iproduct!(3..14, [1, 100]) {
        let game = heap(&format!("--ring {ring} --seed-worth {worth}"));
        let positions = all_positions(&game);
        let reference = Reference::solve(&game, positions.clone(), &control()).unwrap();
        let solution = save(&game, None, &path, &control()).unwrap();
        let table = Table::<Heap>::open(&path).unwrap();
        let mut searcher = Searcher::with_own_tables(&game).hash(1 << 16);
        for position in &positions {
            let right = reference.get(position).unwrap();
            assert_eq!(solution.get(position).unwrap(), right, "{position}");
            assert_eq!(table.get(position).unwrap(), right, "{position}");
            assert_eq!(searcher.search(position, &control()).unwrap().bounds.value(), right);
        }
        assert_eq!(verify(&table, &control()).unwrap(), positions.len() as u64);
    }
}

#[test]
fn an_endgame_has_the_lowest_tiers() {
    let game = heap("");
    let endgame = solve_up_to(&game, 3, &control()).unwrap();
    assert_eq!((endgame.up_to(), endgame.positions()), (Some(3), 4 * 7));
    assert_eq!(endgame.get(&game.start()).unwrap(), None);
    assert!(matches!(endgame.for_game(&heap("--seeds 3"), &control()), Err(Error::Request(_))));
}

#[test]
fn a_broken_space_is_refused_with_the_first_position_that_breaks_it() {
    for (fault, small, large) in [
        (
            "inverse",
            r#"at "0",4,0,Red: unrank has it at rank 4 of tier 0, but rank gives rank 5"#,
            r#"at "0",19997,0,Red"#,
        ),
        (
            "collision",
            r#"at "1",0,0,Red: One leads to "1",1,0,Green, which shares rank 0"#,
            r#"at "1",0,0,Red"#,
        ),
        (
            "dependency",
            r#"at "3",2,0,Red: Share leads to "0",5,1,Green, in tier 0, which is no"#,
            r#"at "3",2,0,Red"#,
        ),
        ("circle", "tier 0 depends on tier 0", "tier 0 depends on tier 0"),
        ("short", "unrank gives 6 positions for the ranks 0..7", "..20000 of tier 0"),
    ] {
        // A solve checks a large tier only as it goes, and must name the same position.
        for (ring, cause) in [(7, small), (20_000, large)] {
            let game = heap(&format!("--fault {fault} --ring {ring} --seeds 3"));
            let errors = on_threads(3, || {
                [check_space(&game, &control()).err(), solve(&game, &control()).err()]
            });
            for error in errors {
                assert!(
                    matches!(&error, Some(Error::Rules(why)) if why.contains(cause)),
                    "{fault}: {error:?}"
                );
            }
        }
    }
    let one_layer = &heap("--fault layer");
    let [of_space, of_game] =
        [check_space(one_layer, &control()).err(), solve(one_layer, &control()).err()]
            .map(|error| error.unwrap().to_string());
    assert!(of_space.contains("must leave its tier exactly when it lowers the layer"));
    assert!(of_game.contains("changes the standing, and does not lower the layer"));
    assert!(
        solve(&heap("--ring 1"), &control()).unwrap_err().to_string().contains("it is the start")
    );
    assert_eq!(check_space(&heap(""), &control()).unwrap(), 70);
}

#[test]
fn a_value_that_does_not_fit_a_cell_is_refused() {
    let fitting = heap("--seeds 1 --seed-worth 16383");
    let take = fitting.parse_position("1,0,0,Red").unwrap();
    assert_eq!(solve(&fitting, &control()).unwrap().value(&take).unwrap(), Value::points(16383));
    let error = solve(&heap("--seeds 1 --seed-worth 16384"), &control()).unwrap_err();
    assert!(error.to_string().contains("at most 16383"), "{error}");
}

/// Its bounds are −1 and +1, and only its last move changes the standing.
#[test]
fn a_score_without_a_unit_is_refused() {
    let error = solve(&heap("--seeds 1"), &control()).unwrap_err().to_string();
    assert!(error.contains(r#"at "1",0,0,Red"#) && error.contains("give it a `unit`"), "{error}");
}

#[test]
fn its_text_survives_an_export() {
    let game = heap("");
    let solution = solve(&game, &control()).unwrap();
    let expected: Vec<(String, Option<String>)> = all_positions(&game)
        .iter()
        .map(|at| {
            (
                at.to_string(),
                probe(&solution, at).unwrap().best().first().map(|best| best.step.into()),
            )
        })
        .collect();
    assert!(expected.iter().any(|(_, best)| best.as_deref() == Some("Take, \"again\"")));

    #[derive(serde::Deserialize)]
    struct Row {
        position: String,
        best: Option<String>,
    }
    let folder = tempfile::tempdir().unwrap();
    let exported = |name| {
        let path = folder.path().join(name);
        export(&solution, &Filter::default(), &path, &control()).unwrap();
        std::fs::read_to_string(path).unwrap()
    };
    let pair = |row: Row| (row.position, row.best);
    let csv = exported("rows.csv");
    assert!(
        csv::Reader::from_reader(csv.as_bytes())
            .deserialize()
            .map(Result::unwrap)
            .map(pair)
            .eq(expected.clone())
    );
    assert!(
        exported("rows.jsonl")
            .lines()
            .map(|line| pair(serde_json::from_str(line).unwrap()))
            .eq(expected)
    );
}

#[test]
fn its_reachable_rows_are_the_positions_that_play_reaches() {
    let game = heap("");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.csv");
    let mut filter = Filter::default();
    filter.reachable = true;
    let reached = crate::common::reached(&game);
    for solution in
        [solve(&game, &control()), solve_up_to(&game, 2, &control())].map(Result::unwrap)
    {
        export(&solution, &filter, &path, &control()).unwrap();
        let mut rows = csv::Reader::from_path(&path).unwrap();
        let rows = rows.records().map(|row| row.unwrap()[0].to_owned());
        let covered = reached.iter().filter(|at| solution.get(at).unwrap().is_some());
        assert!(rows.sorted().eq(covered.map(ToString::to_string).sorted()));
    }
}
