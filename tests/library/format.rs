//! Saving must go on writing what the released files hold.

use std::fs;

use stonepurse::{Kalah, Purses, Solvable, Stones, Table, Values, save};

use crate::support::control;

/// What a table holds, whatever its compression and the order of its blocks.
#[derive(Clone, Debug, PartialEq)]
pub struct Contents {
    header: Vec<u8>,
    /// In the directory's order, each block's flags and its stored cells.
    pub blocks: Vec<(u8, Vec<u8>)>,
}

impl Contents {
    /// Reads a small file by `docs/table-format.md` alone.
    pub fn of(file: &[u8]) -> Self {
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

    /// With right checksums.
    pub fn file(&self) -> Vec<u8> {
        let mut file = self.header.clone();
        let mut end = Vec::new();
        for (flags, cells) in &self.blocks {
            let block = [vec![*flags], zstd::encode_all(&cells[..], 1).unwrap()].concat();
            end.extend((file.len() as u64).to_le_bytes());
            end.extend((block.len() as u32).to_le_bytes());
            end.extend(crc32fast::hash(&block).to_le_bytes());
            file.extend(block);
        }
        end.extend((file.len() as u64).to_le_bytes());
        let crc = crc32fast::hash(&[&self.header[..self.header.len() - 4], &end].concat());
        [&file[..], &end, &crc.to_le_bytes(), b"DONE"].concat()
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

#[test]
fn no_table_is_larger_than_the_first_release_made_it() {
    #[derive(serde::Deserialize)]
    struct Size {
        game: String,
        flags: String,
        bytes: u64,
    }
    fn saved_bytes<G: Solvable>(flags: &str) -> u64 {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table.spt");
        save(&G::from_flags(flags).unwrap(), None, &path, &control()).unwrap();
        fs::metadata(path).unwrap().len()
    }
    for line in include_str!("../data/table-sizes.jsonl").lines() {
        let Size { game, flags, bytes } = serde_json::from_str(line).unwrap();
        let saved = match &*game {
            "stones" => saved_bytes::<Stones>(&flags),
            "purses" => saved_bytes::<Purses>(&flags),
            _ => saved_bytes::<Kalah>(&flags),
        };
        assert!(saved <= bytes, "{line}: {saved}");
    }
}
