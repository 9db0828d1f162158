//! Saving must go on writing what the released files hold.

use std::fs;

use stonepurse::{Kalah, Purses, Solvable, Stones, Table, Values, save};

use crate::support::control;

/// What a table holds, whatever its compression and the order of its blocks.
#[derive(Debug, PartialEq)]
struct Contents {
    header: Vec<u8>,
    /// In the directory's order, each block's flags and its stored cells.
    blocks: Vec<(u8, Vec<u8>)>,
}

impl Contents {
    /// Reads a small file by `docs/table-format.md` alone.
    fn of(file: &[u8]) -> Self {
        let number = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
        let block = |entry: usize| {
            let bytes = &file[number(entry)..][..number(entry + 8)];
            (bytes[0], zstd::decode_all(&bytes[1..]).unwrap())
        };
        let trailer = file.len() - 16;
        Self {
            header: file[..20 + number(12)].to_vec(),
            blocks: (number(trailer)..trailer).step_by(16).map(block).collect(),
        }
    }
}

fn reproduces_version_1<G: Solvable>() {
    let released = format!("tests/data/{}-v1.spt", G::NAME);
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("table.spt");
    save(Table::<G>::open(&released).unwrap().game(), None, &saved, &control()).unwrap();

    let released = Contents::of(&fs::read(released).unwrap());
    assert!(released.blocks.len() >= 10);
    assert_eq!(Contents::of(&fs::read(saved).unwrap()), released);
}

#[test]
fn saving_reproduces_the_cells_of_version_1() {
    reproduces_version_1::<Stones>();
    reproduces_version_1::<Purses>();
    reproduces_version_1::<Kalah>();
}
