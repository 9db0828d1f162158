//! `--positions`, with lists as people save them.

use crate::{Run, run, run_in};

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
    ] {
        let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
            format!("{mark}{list}").encode_utf16().flat_map(bytes).collect()
        };
        let marked = format!("\u{feff}{list}").into_bytes();
        for bytes in [
            list.clone().into_bytes(),
            marked,
            utf16("\u{feff}", u16::to_le_bytes),
            utf16("\u{feff}", u16::to_be_bytes),
            utf16("", u16::to_le_bytes),
        ] {
            let answered = probe(bytes);
            assert_eq!((answered.code, &answered.out), (0, &right), "{list:?}: {}", answered.err);
        }
    }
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
    probe("# nothing\n").failed(2, "no position");
    probe(&b"PK\x03\x04\0\0\0\0"[..]).failed(2, "not text");
}
