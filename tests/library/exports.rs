//! Exports, row by row against the reference engine.

use std::collections::HashSet;
use std::fs::{self, File};

use indexmap::IndexMap;
use itertools::Itertools;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use serde_json::{Value as Json, json};
use stonepurse::*;
use stonepurse_engine::solve::solve_dense;

use crate::common::reached;
use crate::heap::Heap;
use crate::passes::least_memory;
use crate::support::{Tested, control, has_no_flag, on_threads, variants};

type Row = IndexMap<String, Json>;

fn filter(change: impl FnOnce(&mut Filter)) -> Filter {
    let mut filter = Filter::default();
    change(&mut filter);
    filter
}

fn names(columns: &str) -> Option<Vec<String>> {
    Some(columns.split(',').map(String::from).collect())
}

/// All that the values say, of the usual rows.
fn everything() -> Filter {
    filter(|filter| {
        filter.columns = names("position,value,outcome,best,plies");
        filter.moves = true;
    })
}

fn bytes(values: &impl Indexed, filter: &Filter, name: &str, control: &Control) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    export(values, filter, &path, control).map(|_| fs::read(path).unwrap())
}

fn rows(values: &impl Indexed, filter: &Filter) -> Vec<Row> {
    let lines = bytes(values, filter, "rows.jsonl", &control()).unwrap();
    serde_json::Deserializer::from_slice(&lines).into_iter().try_collect().unwrap()
}

fn position<G: Variant>(game: &G, row: &Row) -> G::Position {
    game.parse_position(row["position"].as_str().unwrap()).unwrap()
}

fn assert_true_rows<G: Variant>(rows: &[Row], reference: &impl Values<Game = G>) {
    let game = reference.game();
    for row in rows {
        let position = position(game, row);
        let right = probe(reference, &position).unwrap();
        let mut expected: Row = row.keys().map(|key| (key.clone(), Json::Null)).collect();
        expected["position"] = json!(position.to_string());
        expected["value"] = json!(right.value);
        expected["outcome"] = json!(right.value.outcome());
        expected["best"] = json!(right.best().first().map(|best| best.step.to_string()));
        expected["plies"] = json!(right.plies);
        for choice in &right.moves {
            expected.insert(format!("move_{}", choice.step), json!(choice.value));
        }
        assert_eq!(*row, expected, "{}", game.flags());
    }
}

/// From a kernel, a table and the dense engine, with lists and without, on any threads.
fn matches_the_reference_engine<G: Tested>(game: G) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.spt");
    let solution = save(&game, None, &path, &control()).unwrap();
    let all = on_threads(3, || rows(&solution, &everything()));
    assert_eq!(all.len() as u64, solution.positions());
    let positions = all.iter().map(|row| position(&game, row));
    assert_true_rows(&all, &Reference::solve(&game, positions, &control()).unwrap());

    let csv = |values: &dyn Fn(&Control) -> Result<Vec<u8>>| least_memory(values).1;
    let table = Table::<G>::open(&path).unwrap().with_cache(1 << 20);
    let dense = solve_dense(&game, &control()).unwrap();
    let right = bytes(&solution, &everything(), "rows.csv", &control()).unwrap();
    assert!(
        csv(&|control| bytes(&table, &everything(), "rows.csv", control)) == right,
        "{}",
        game.flags()
    );
    assert!(
        csv(&|control| bytes(&dense, &everything(), "rows.csv", control)) == right,
        "{}",
        game.flags()
    );
}

#[test]
fn stones_match_the_reference_engine() {
    let more = ["--piles 2,2 --stones 66", "--piles 12,2 --stones 11 --must 10"];
    variants::<Stones>(14, &more).into_iter().for_each(matches_the_reference_engine);
}

#[test]
fn purses_match_the_reference_engine() {
    let more = [
        "--purses 1 --coins 130",
        "--purses 11 --coins 4 --passing never",
        "--purses 16 --coins 2",
    ];
    variants::<Purses>(30, &more).into_iter().for_each(matches_the_reference_engine);
}

#[test]
fn kalah_matches_the_reference_engine() {
    variants::<Kalah>(8, &[]).into_iter().for_each(matches_the_reference_engine);
}

#[test]
fn distances_beyond_a_byte_are_exact() {
    let solution =
        solve(&Heap::from_flags("--ring 602 --seeds 1 --seed-worth 2").unwrap(), &control())
            .unwrap();
    let rows = rows(&solution, &everything());
    assert!(rows.iter().any(|row| row["plies"].as_u64() > Some(400)));
    assert_true_rows(&rows, &solution);
}

#[test]
fn placements_and_sparse_samples_have_the_same_columns() {
    let game = Purses::from_flags("--purses 5 --coins 8").unwrap();
    let solution = solve(&game, &control()).unwrap();
    let all = rows(&solution, &everything());
    let mut few = everything();
    for size in [20, 600] {
        few.sample = Some(size);
        let sample = rows(&solution, &few);
        assert!(sample.len() as u64 == size && sample.iter().all(|row| all.contains(row)));
    }
    let mut placements = everything();
    placements.stage_one = true;
    let placements = rows(&solution, &placements);
    assert_eq!(placements.len(), all.len());
    assert_true_rows(&placements, &solution);
}

fn has_a_true_book<G: Solvable>(flags: &str, plies: u32) -> Vec<Row> {
    let game = G::from_flags(flags).unwrap();
    let mut near = vec![game.start()];
    for _ in 0..plies {
        let next = near.iter().flat_map(|at| game.moves(at)).map(|(_, next)| next);
        near = near.iter().cloned().chain(next).unique().collect();
    }
    let solution = solve(&game, &control()).unwrap();
    let mut book = everything();
    book.within = Some(plies);
    let all = rows(&solution, &book);
    assert!(
        all.iter()
            .map(|row| row["position"].as_str().unwrap())
            .eq(near.iter().map(ToString::to_string))
    );
    assert_true_rows(&all, &solution);
    book.outcome = Some(Outcome::Win);
    assert!(rows(&solution, &book).iter().eq(all.iter().filter(|row| row["outcome"] == "win")));

    let book = rows(&solution, &filter(|filter| filter.within = Some(plies)));
    let parts = |row: &Row| {
        game.part_names()
            .iter()
            .map(|name| &row[name])
            .chain([&row["turn"], &row["flag"]])
            .join(" ")
    };
    assert!(book.iter().map(parts).all_unique(), "the parts name a position");
    book
}

#[test]
fn a_book_has_all_that_is_near_the_start() {
    assert_eq!(has_a_true_book::<Stones>("--piles 3,4,5", 0).len(), 1);
    has_a_true_book::<Stones>("--piles 3,4,5", 3);
    has_a_true_book::<Kalah>("--pits 2 --seeds 2", 100);
    let book = has_a_true_book::<Purses>("--purses 3 --coins 4", 6);
    let flags = |text: &str| {
        let row = book.iter().find(|row| row["position"] == text).unwrap();
        json!([row["turn"], row["flag"]])
    };
    assert_eq!(flags("0/1,0,0/0/-"), json!([1, 3]));
    assert_eq!(flags("0/0,1,3/0/g/no2-1"), json!([1, 201]));
}

#[test]
fn reachable_rows_are_those_that_play_reaches() {
    fn check<G: Tested>(game: G) {
        let solution = solve(&game, &control()).unwrap();
        let position = |row: &Row| position(&game, row);
        let sorted = |change: &dyn Fn(&mut Filter)| {
            let mut chosen = filter(|filter| filter.moves = true);
            change(&mut chosen);
            let mut rows = rows(&solution, &chosen);
            rows.sort_by_cached_key(|row| row["position"].to_string());
            rows
        };
        let mut right = sorted(&|filter| filter.within = Some(u32::MAX));
        assert!(right.iter().map(position).collect::<HashSet<_>>() == reached(&game));
        right.retain(|row| has_no_flag(&game, &position(row)));
        assert!(sorted(&|filter| filter.reachable = true) == right, "{}", game.flags());

        let wins = right.iter().filter(|row| row["outcome"] == "win").cloned().collect_vec();
        let sampled = |outcome, sample| {
            sorted(&|filter| {
                (filter.reachable, filter.outcome, filter.sample) = (true, outcome, sample)
            })
        };
        assert!(sampled(Some(Outcome::Win), None) == wins, "{}", game.flags());
        for (outcome, among) in [(None, &right), (Some(Outcome::Win), &wins)] {
            let sample = sampled(outcome, Some(20));
            assert!(sample.iter().dedup().count() == among.len().min(20), "{}", game.flags());
            assert!(sample.iter().all(|row| among.contains(row)), "{}", game.flags());
        }
        for limit in [2, 5] {
            let endgame = solve_up_to(&game, limit, &control()).unwrap();
            let covered = right.iter().filter(|row| game.needs(&position(row)) <= Some(limit));
            let found = rows(&endgame, &filter(|filter| filter.reachable = true));
            let positions = |row: &Row| row["position"].to_string();
            let covered = covered.map(positions).sorted();
            assert!(found.iter().map(positions).sorted().eq(covered), "{}", game.flags());
        }
    }
    variants::<Stones>(5, &["--piles 2,3 --stones 9 --must 2"]).into_iter().for_each(check);
    // With 66 coins, the splits of a bank fill more than a word.
    let purses = [
        "--purses 2 --coins 66 --passing never",
        "--coins 8 --first-move carry",
        "--coins 8 --passing never",
    ];
    variants::<Purses>(6, &purses).into_iter().for_each(check);
    variants::<Kalah>(3, &["--pits 3"]).into_iter().for_each(check);
}

#[test]
fn columns_come_as_they_are_named() {
    let solution = solve(&Purses::from_flags("--purses 2 --coins 2").unwrap(), &control()).unwrap();
    let csv = |columns| {
        let filter = filter(|filter| filter.columns = names(columns));
        bytes(&solution, &filter, "rows.csv", &control())
            .map(|text| String::from_utf8(text).unwrap())
    };
    assert!(
        csv("green, Purse2,purse1,plies,red")
            .unwrap()
            .starts_with("green,purse2,purse1,plies,red\n1,0,0,,1\n1,0,1,1,0\n")
    );
    assert!(csv("best").unwrap().starts_with("best\n\"\"\nc1l\n"));
    for (columns, cause) in
        [("value,plys", "choose among position, "), ("red,red", "twice"), ("", "no column")]
    {
        assert!(
            matches!(csv(columns), Err(Error::Request(why)) if why.contains(cause)),
            "{columns}"
        );
    }
}

fn parquet_rows(bytes: &[u8]) -> (Vec<Row>, usize) {
    let mut file = tempfile::tempfile().unwrap();
    std::io::Write::write_all(&mut file, bytes).unwrap();
    let reader = SerializedFileReader::<File>::new(file).unwrap();
    let cell = |(name, field): (String, Field)| match field {
        Field::Null => (name, Json::Null),
        Field::Int(number) => (name, json!(number)),
        Field::Double(points) => (name, json!(Value::from_halves((2.0 * points) as i32))),
        Field::Str(text) => (name, json!(text)),
        other => panic!("{other:?}"),
    };
    let rows = reader
        .get_row_iter(None)
        .unwrap()
        .map(|row| row.unwrap().into_columns().into_iter().map(cell).collect());
    (rows.collect(), reader.num_row_groups())
}

/// Gives the groups of the Parquet file.
fn all_formats_agree<G: Solvable>(flags: &str, filter: &Filter) -> usize {
    let solution = solve(&G::from_flags(flags).unwrap(), &control()).unwrap();
    let right = rows(&solution, filter);
    let parquet = |control: &Control| bytes(&solution, filter, "rows.parquet", control);
    let file = on_threads(3, || parquet(&control())).unwrap();
    assert!(on_threads(1, || least_memory(parquet)).1 == file, "{flags}");
    let (found, groups) = parquet_rows(&file);
    assert!(found == right, "{flags}");

    let csv = bytes(&solution, filter, "rows.csv", &control()).unwrap();
    let text = |cell: &Json| {
        cell.as_str().map_or_else(|| cell.to_string().replace("null", ""), String::from)
    };
    let mut csv = csv::Reader::from_reader(&csv[..]);
    assert!(right.first().is_none_or(|row| csv.headers().unwrap().iter().eq(row.keys())));
    for (line, row) in csv.records().zip_eq(&right) {
        assert!(line.unwrap().iter().eq(row.values().map(text)), "{row:?}");
    }
    groups
}

#[test]
fn parquet_and_csv_hold_what_json_does() {
    let usual = Filter::default();
    let few_columns = filter(|filter| filter.columns = names("position,best,pile3_red"));
    assert!(all_formats_agree::<Stones>("--piles 3,4,6", &few_columns) > 1);
    all_formats_agree::<Stones>("--piles 2,3,4", &usual);
    all_formats_agree::<Purses>("--purses 4 --coins 8", &everything());
    assert_eq!(all_formats_agree::<Purses>("", &filter(|filter| filter.sample = Some(0))), 0);
    // Its parts need two bytes and then four, one position is long, and all need quotes.
    all_formats_agree::<Heap>("--ring 7", &usual);
    all_formats_agree::<Heap>("--ring 300 --seeds 9", &usual);
    all_formats_agree::<Heap>("--ring 7 --seeds 1 --seed-worth 2", &everything());
}

#[test]
fn parquet_takes_a_third_of_what_the_first_release_needed() {
    const FIRST_RELEASE: usize = 8_800_353;
    let solution = solve(&Stones::from_flags("--piles 3,6,9").unwrap(), &control()).unwrap();
    assert!(
        3 * bytes(&solution, &Filter::default(), "rows.parquet", &control()).unwrap().len()
            <= FIRST_RELEASE
    );
}
