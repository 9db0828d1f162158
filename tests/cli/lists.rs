//! `--positions`, with lists as people save them.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use itertools::Itertools;
use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::{Value as Json, json};

use crate::{BINARY, Run, run, run_in};

const A: &str = "1/4,0,5/2/g";
const B: &str = "0/1,0,0/0/-";

fn probe(list: impl Into<Vec<u8>>) -> Run {
    run_in(".", "probe purses --json --quiet --positions -", list)
}

#[test]
fn every_form_gives_the_same_answers() {
    let right = run(&format!("probe purses --json {A} {B}")).out;
    for list in [
        format!("{A}\n{B}"),
        format!("# mine\n\n  1 / 4, 0, 5 / 2 / G  # first\r\n\u{a0}{B}\t\r\r"),
        format!("position\n\"{A}\"\n{B}\n"),
        format!("position,value\n\"{A}\",1\n,\n\"{B}\",0\n"),
        format!("sep=;\nMy positions;;\n;;\nvalue;Position;best\n0,5;{A};p1\n1;{B};\n"),
        format!("Title\t\r\n\"POSITION\"\tnote\r\n{A}\t\"a, b\"\r\n\"{B}\"\t#1\r\n"),
        format!("#,position,note\n#1, \"{A}\",\"two\nlines\"\n# a comment\n2,\"{B}\",\n"),
        format!(",position\n0,\"{A}\"\n1,\"{B}\"\n"),
        format!("Позиции для статьи\n{A}\n{B}\n"),
        format!("sep=,\nPassed positions, 2024\n\"{A}\"\n\"{B}\"\n"),
        format!("n,\"my\nnote\",position\n1,a,\"{A}\"\n2,b,\"{B}\"\n"),
        format!("position;\"my\r\nnote\"\n{A};a\n{B};b\n"),
    ] {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{list}").encode_utf16().flat_map(bytes).collect()
        };
        let marked = format!("\u{feff}{list}").into_bytes();
        for bytes in [
            list.clone().into_bytes(),
            marked,
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            encoding_rs::WINDOWS_1251.encode(&list.replace('\u{a0}', " ")).0.into(),
        ] {
            let answered = probe(bytes);
            assert_eq!((answered.code, &answered.out), (0, &right), "{list:?}: {}", answered.err);
        }
    }
}

#[test]
fn a_comment_in_another_encoding_stops_no_list_and_utf_16_needs_its_mark() {
    let list = format!("# позиции\n{A} # первая\n{B}\n");
    let answered = probe(encoding_rs::WINDOWS_1251.encode(&list).0.into_owned());
    assert_eq!((answered.code, answered.lines().len()), (0, 2), "{}", answered.err);
    probe(list.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).failed(2, "in UTF-8");
}

#[test]
fn a_bad_line_is_named_and_the_others_are_answered() {
    for list in [
        format!("{A}\n\n1/2/3\n{B}\n"),
        format!("n,position\n1,\"{A}\"\n2,\"1/4\n3,\"{B}\"\n"),
        format!("n;position\n1;{A}\n2\n3;{B}\n"),
    ] {
        let answered = probe(list);
        answered.failed(2, "line 3");
        assert_eq!(answered.lines().len(), 2);
    }
    probe(format!("{A}{}\n", " ".repeat(1 << 20))).failed(2, "too long");
    for first in ["c9x", "р1 p2", "p1 p9", "pass", "1/2"] {
        probe(format!("{first}\n{A}\n")).failed(2, "line 1");
    }
    probe(format!("Title\nSubtitle\n{A}\n")).failed(2, "line 2");
    probe("# nothing\n").failed(2, "no position");
}

#[test]
fn a_file_that_is_no_list_gets_one_message_with_the_cause() {
    let rows = format!("1,\"{A}\"\n").repeat(30);
    for (file, cause) in [
        (format!("n,board\n{rows}").as_bytes(), "give that heading to column 2"),
        (rows.as_bytes(), "give that heading to column 2"),
        (format!("Study;\n\nboard;n\n{A};1\n").as_bytes(), "give that heading to column 1"),
        (b"red,green,value\n1,2,3\n", r#"no column named "position"; add one"#),
        (b"\x1f\x8b\x08\0\0\0\0\0\0\x03+\xc8/\xce,\xc9\xcc\xcf\xe3\x02\0", "gzip"),
        (b"PK\x03\x04\x14\0\x06\0\x08\0\0\0!\0", "workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0\0", "workbook"),
        (b"\x7fELF\0\0\0\0", "not text"),
    ] {
        let refused = probe(file);
        refused.failed(2, cause);
        assert_eq!(refused.err.lines().count(), 1, "{}", refused.err);
    }
}

/// A run that is kept open, and asked one line at a time.
struct Dialogue {
    child: Child,
    answers: Receiver<String>,
}

impl Dialogue {
    fn new(arguments: &str) -> Self {
        let mut child = Command::new(BINARY)
            .args(arguments.split_whitespace())
            .args(["--json", "--quiet", "--positions", "-", "--keep-open"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let out = BufReader::new(child.stdout.take().unwrap());
        let (sender, answers) = channel();
        std::thread::spawn(move || out.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, answers }
    }

    fn ask(&mut self, line: &str) -> Json {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
        serde_json::from_str(&self.answers.recv_timeout(Duration::from_secs(60)).unwrap()).unwrap()
    }
}

#[test]
fn each_line_is_answered_before_the_next_is_written() {
    for command in ["probe", "search"] {
        let mut dialogue = Dialogue::new(&format!("{command} stones --piles 2,3,4"));
        assert_eq!(dialogue.ask("")["line"], 1);
        let failure = dialogue.ask("nonsense");
        assert!(failure["line"] == 2 && failure["error"].as_str().unwrap().contains("nonsense"));
        assert_eq!(dialogue.ask("wrong, position")["line"], 3);
        // Each needs more than the one before it.
        assert_eq!(dialogue.ask("0:0,0:0,0:0/1:0/r")["value"], 1.5);
        assert_eq!(dialogue.ask("0:0,0:0,0:0/9:9/r")["value"], 3.5);
        assert_eq!(dialogue.ask("# no position")["line"], 6);
        assert_eq!(dialogue.child.wait().unwrap().code(), Some(2));
    }
}

#[test]
fn answers_do_not_depend_on_what_was_asked_before() {
    let positions = ["5/0,1,0/6/r", A, B, "0/4,4,4/0/-", "p1 p2"];
    let together = probe(positions.join("\n")).lines();
    assert_eq!(together.len(), positions.len());
    for order in positions.iter().zip(&together).permutations(2) {
        let mut dialogue = Dialogue::new("probe purses");
        for (position, record) in order {
            assert_eq!(&dialogue.ask(position), record);
        }
        assert!(dialogue.child.wait().unwrap().success());
    }
}

#[test]
fn a_position_that_is_too_large_spoils_only_its_own_line() {
    let list = "0:0,0:0,0:0/2:1/r\n0:0,0:0,0:0/60:60/r\n0:0,0:0,0:0/1:2/g\n";
    let probe =
        "probe stones --piles 10,20,30 --memory 8M --time 0 --json --positions - --keep-open";
    let answered = run_in(".", probe, list);
    answered.failed(2, "line 2: too large");
    let [first, refused, third] = answered.lines().try_into().unwrap();
    assert!(first["value"].is_number() && first["value"] == third["value"]);
    assert_eq!(refused["line"], 2);
}

#[test]
fn a_program_may_write_its_whole_list_before_it_reads() {
    const LINES: usize = 20_000;
    let mut child = Command::new(BINARY)
        .args("probe purses --json --quiet --positions -".split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let list = format!("{A} # {}\n", "padding ".repeat(30)).repeat(LINES);
    child.stdin.take().unwrap().write_all(list.as_bytes()).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout.lines().count(), LINES);
}

#[test]
fn a_position_may_be_given_as_moves() {
    let probe = |list: &str| run_in(".", "probe stones --piles 3,4,5 --json --positions -", list);
    let by_moves = probe("0+2+2  2+0+1").record();
    assert_eq!(by_moves, probe("0:2,2:0,2:1/8:9/r").record());
    probe("0+2+2 9+0+0").failed(2, "move 2 of");
    probe("9+0+0").failed(2, "as a first move");
}

#[test]
fn a_line_in_a_list_is_that_of_first_best_moves() {
    for game in ["stones --piles 2,3,4", "purses --coins 6", "kalah --pits 3 --seeds 2"] {
        let probe = |list: String| {
            run_in(".", &format!("probe {game} --line --json --positions -"), list).lines()
        };
        let line = run(&format!("solve {game} --json")).record()["line"].clone();
        let steps =
            line.as_array().unwrap().iter().map(|step| step.as_str().unwrap()).collect_vec();
        assert!(steps.len() > 2);
        let records = probe((1..=steps.len()).map(|len| steps[..len].join(" ")).join("\n"));
        assert_eq!(records.len(), steps.len());
        for (played, record) in (1..).zip(records) {
            // A line that repeats goes on for longer from a later position.
            let found = record["line"].as_array().unwrap();
            assert_eq!(found[..steps.len() - played], steps[played..], "{game}, {played}");
        }
    }
}

#[test]
fn a_parquet_export_names_its_rules_and_serves_as_a_list() {
    let folder = tempfile::tempdir().unwrap();
    let answers = ["rows.csv", "rows.parquet"].map(|name| {
        run_in(&folder, &format!("export stones --piles 2,3,4 --json -o {name}"), "").record();
        run_in(&folder, &format!("probe stones --piles 2,3,4 --json --positions {name}"), "")
    });
    let [by_csv, by_parquet] = &answers;
    assert!(by_parquet.code == 0 && by_parquet.out == by_csv.out, "{}", by_parquet.err);

    let path = folder.path().join("rows.parquet");
    let file = SerializedFileReader::new(File::open(&path).unwrap()).unwrap();
    let about = &file.metadata().file_metadata().key_value_metadata().unwrap()[0];
    let Json::Object(record) = by_csv.lines().remove(0) else { panic!("a record is an object") };
    assert_eq!(about.key, "stonepurse");
    assert_eq!(
        serde_json::from_str::<Json>(about.value.as_ref().unwrap()).unwrap(),
        json!({"game": "stones", "rules": record["rules"]})
    );

    File::options().write(true).open(&path).unwrap().set_len(1000).unwrap();
    run_in(&folder, "probe stones --positions rows.parquet", "").failed(2, "save it again");
}
