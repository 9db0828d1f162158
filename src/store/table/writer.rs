//! Saving a table: solve into a journal, arrange that into blocks, and rename.

use std::io::Write;
use std::path::Path;

use rayon::prelude::*;

use super::block::{self, Blocker};
use super::header::{self, Entry, JOURNAL_MAGIC, MAGIC, number};
use super::journal::JournalFile;
use crate::error::{Error, Result};
use crate::model::{Index, Indexed, Sink};
use crate::runtime::Control;
use crate::runtime::replace::{Replacement, target_of};
use crate::solve::{Solution, Solvable, estimate, solve_journaled};

/// The lowest at which the standard stones table stays under 1.5 bits a position.
const LEVEL: i32 = 6;
/// The blocks that are compressed side by side.
const BATCH: usize = 64;

/// Solves a variant, or with `up_to` its endgame, and saves the table.
///
/// Each finished step goes to a `.partial` file beside `path`. After a failure or a cancellation,
/// the same call goes on from there. `path` is replaced only by a whole table.
///
/// ```
/// use stonepurse::{Control, Game, Stones, Table, Values, Variant, save};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("small.spt");
/// let game = Stones::from_flags("--piles 2,3,4")?;
/// save(&game, None, &path, &Control::new())?;
/// let table = Table::<Stones>::open(&path)?;
/// assert_eq!(table.value(&game.start())?.to_f64(), 3.5);
/// # Ok::<(), stonepurse::Error>(())
/// ```
///
/// # Errors
/// As [`solve`](crate::solve), and [`Error::Io`] if writing fails or another run holds the file.
pub fn save<G: Solvable>(
    game: &G,
    up_to: Option<u32>,
    path: impl AsRef<Path>,
    control: &Control,
) -> Result<Solution<G>> {
    let (index, path) = (G::Index::new(game, up_to)?, target_of(path.as_ref())?);
    estimate::<G>(&index, true, control)?;
    let header = header::encode(JOURNAL_MAGIC, game, index.up_to());
    let name = format!("{:08x}", number(&header, header.len() - 4..header.len()));
    let mut journal =
        JournalFile::open(path.with_added_extension(format!("{name}.partial")), header, control)?;
    let saved =
        solve_journaled(index, Some(&mut journal), control).and_then(|solution: Solution<G>| {
            let mut writer = Writer::new::<G>(solution.index(), (&path, &name), control)?;
            solution.arrange(&mut journal, &mut writer)?;
            writer.finish().map(|()| solution)
        });
    if saved.is_ok() || journal.is_empty() {
        journal.remove()?;
    }
    saved
}

struct Writer<'a> {
    path: &'a Path,
    control: &'a Control,
    file: Replacement,
    header: Vec<u8>,
    differences: bool,
    /// For each section, its cells so far and the number of its next block.
    sections: Vec<(Blocker, u64)>,
    waiting: Vec<(u64, Vec<i16>)>,
    entries: Vec<Entry>,
    written: u64,
    offset: u64,
}

impl<'a> Writer<'a> {
    fn new<G: Solvable>(
        index: &G::Index,
        (path, name): (&'a Path, &str),
        control: &'a Control,
    ) -> Result<Self> {
        let header = header::encode(MAGIC, index.game(), index.up_to());
        let mut file = Replacement::with_suffix(path, &format!("{name}.tmp"))?;
        file.write_all(&header).map_err(Error::at(path))?;
        let firsts = block::first_blocks(index.sections());
        Ok(Self {
            entries: vec![Entry::default(); firsts[firsts.len() - 1] as usize],
            sections: index.sections().iter().map(|&len| Blocker::new(len)).zip(firsts).collect(),
            differences: G::Index::SMOOTH,
            offset: header.len() as u64,
            waiting: Vec::new(),
            written: 0,
            path,
            control,
            file,
            header,
        })
    }

    fn flush(&mut self) -> Result<()> {
        let encode = |(number, cells): (u64, Vec<i16>)| {
            (number, block::encode(&cells, self.differences, LEVEL))
        };
        let encoded: Vec<_> =
            std::mem::take(&mut self.waiting).into_par_iter().map(encode).collect();
        for (number, bytes) in encoded {
            let bytes = bytes.map_err(Error::at(self.path))?;
            self.file.write_all(&bytes).map_err(Error::at(self.path))?;
            let (len, crc) = (bytes.len() as u32, crc32fast::hash(&bytes));
            self.entries[number as usize] = Entry { offset: self.offset, len, crc };
            self.offset += u64::from(len);
            self.written += 1;
        }
        self.control.progress("saving", self.written, self.entries.len() as u64)
    }

    fn finish(mut self) -> Result<()> {
        self.flush()?;
        assert_eq!(self.written, self.entries.len() as u64, "an engine fills every section");
        let end = header::encode_end(&self.header, &self.entries, self.offset);
        self.file.write_all(&end).map_err(Error::at(self.path))?;
        self.file.commit()
    }
}

impl Sink for Writer<'_> {
    fn write(&mut self, section: usize, cells: &[i16]) -> Result<()> {
        let (blocker, next) = &mut self.sections[section];
        blocker.push(cells, |block| {
            self.waiting.push((*next, block));
            *next += 1;
            Ok::<(), Error>(())
        })?;
        if self.waiting.len() >= BATCH { self.flush() } else { Ok(()) }
    }
}
