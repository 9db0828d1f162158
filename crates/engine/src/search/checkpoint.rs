//! What a search has proved, in a file, so that it outlasts a stop and serves later positions.
//!
//! ```text
//! | "stonepurse search" | header | some proofs | some proofs | … | no proofs | CRC-32 of all before it |
//! ```
//!
//! The header and each list of proofs are in bincode, after their length in four bytes. Numbers of
//! four bytes are little-endian. The file is replaced whole. The new file has the proofs that took
//! the most work, from both the transposition table and the old file, so a run with a smaller table
//! loses nothing.
//!
//! A new checkpoint is written at once, without proofs, so that a search of another variant that
//! names the same file is refused before it does any work. Searches of one variant may share a
//! file, and take turns to replace it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::transpositions::{Entry, MOST_WORK, TranspositionTable};
use crate::error::{Error, Result};
use crate::model::{Game, Variant};
use crate::runtime::disk::anchored;
use crate::runtime::lock::Claim;
use crate::runtime::replace::{Replacement, check_output};
use crate::runtime::sync::Mutex;
use crate::runtime::{Control, binary};
use crate::store::bad_table;
use crate::text::unmarked;

const MAGIC: &[u8] = b"stonepurse search";
/// The version of the file format. It must rise whenever a proof changes its form.
const VERSION: u32 = 1;

const MOST_PROOFS: u64 = 1 << 22;
const LIST_LEN: usize = 1 << 12;
/// More bytes than any list of proofs or any header takes.
const MOST_BYTES: u32 = 1 << 20;

/// The next save is due after `LEAST_GAP`, or after `GAP_IN_SAVES` times as long as the last save
/// took, whichever is later.
const LEAST_GAP: Duration = Duration::from_secs(30);
const GAP_IN_SAVES: u32 = 50;

#[derive(Clone, Serialize, Deserialize)]
struct Header {
    version: u32,
    /// The game and all its options, as on the command line.
    variant: String,
    /// The keys of the positions along one sample game. They show whether the program that wrote
    /// the file computes keys in the same way.
    keys: Vec<Option<u128>>,
    key_bits: u32,
}

/// A position's key, and what is known of the position.
type Proof = (u128, Entry);

const NO_PROOFS: &[Proof] = &[];

pub(super) struct SearchCheckpoint {
    path: PathBuf,
    header: Header,
    /// How many proofs the file had when it was opened.
    pub proofs: u64,
    due: Mutex<Instant>,
}

/// A reader or a writer that keeps a checksum of the bytes that pass through it.
struct Summed<T> {
    inner: T,
    sum: crc32fast::Hasher,
}

impl Summed<Replacement> {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.sum.update(bytes);
        self.inner.write_all(bytes)
    }

    fn put_record(&mut self, record: &impl Serialize) -> io::Result<()> {
        let bytes = binary::encode(record);
        self.put(&(bytes.len() as u32).to_le_bytes())?;
        self.put(&bytes)
    }
}

impl Summed<BufReader<File>> {
    fn take(&mut self, len: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; len];
        self.inner.read_exact(&mut bytes)?;
        self.sum.update(&bytes);
        Ok(bytes)
    }

    fn take_number(&mut self) -> io::Result<u32> {
        Ok(u32::from_le_bytes(self.take(size_of::<u32>())?.try_into().expect("it has four bytes")))
    }

    fn take_record<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let len = self.take_number()?;
        let bytes = if len <= MOST_BYTES { self.take(len as usize)? } else { Vec::new() };
        binary::decode(&bytes).map(|(record, _)| record).ok_or(ErrorKind::InvalidData.into())
    }

    /// Reads to the end, and says whether the checksum is right.
    fn take_proofs(&mut self, visit: &mut dyn FnMut(Proof)) -> io::Result<bool> {
        loop {
            let proofs: Vec<Proof> = self.take_record()?;
            if proofs.is_empty() {
                let sum = self.sum.clone().finalize();
                return Ok(sum == self.take_number()? && self.inner.fill_buf()?.is_empty());
            }
            proofs.into_iter().for_each(&mut *visit);
        }
    }
}

impl Header {
    /// The variant, with each option marked for the wording of an error.
    fn marked_variant(&self) -> String {
        let variant = unmarked(self.variant.escape_debug());
        let mut words = variant.split(" --");
        let game = words.next().unwrap_or_default().to_owned();
        words.fold(game, |text, option| format!("{text} ‹{}›", option.trim_end()))
    }

    /// Fails unless a file with the header `found` is of the same variant as this header, with the
    /// same keys.
    fn check(&self, found: &Self, path: &Path) -> Result<()> {
        if found.variant != self.variant {
            return Err(Error::Request(format!(
                "{} is a checkpoint of {}, not of {}; name another file",
                unmarked(path.display()),
                found.marked_variant(),
                self.marked_variant()
            )));
        }
        if found.keys == self.keys { Ok(()) } else { Err(of_another_version(path)) }
    }
}

impl SearchCheckpoint {
    /// Opens or creates the checkpoint. Fails at once if an existing file cannot be used, or if the
    /// file could not be written.
    pub(super) fn open<G: Variant>(game: &G, path: &Path, control: &Control) -> Result<Self> {
        let path = check_output(&anchored(path)?, control)?;
        let options = game.options().into_iter().map(|(name, text)| format!(" --{name} {text}"));
        let mut header = Header {
            version: VERSION,
            variant: G::NAME.to_owned() + &options.collect::<String>(),
            keys: sample_keys(game),
            key_bits: 0,
        };
        let _claim = Claim::wait_for(&path, control)?;
        let mut proofs = 0;
        match read(&path, &mut |_| proofs += 1)? {
            Some(found) => {
                let found = found.whole(&path)?;
                header.check(&found, &path)?;
                header.key_bits = found.key_bits;
            }
            None => Writer::new(Replacement::new(&path, control)?, &header).commit(&path)?,
        }
        Ok(Self { path, header, proofs, due: Mutex::new(Instant::now() + LEAST_GAP) })
    }

    /// How many bits the file's keys had when it was opened.
    pub(super) fn key_bits(&self) -> u32 {
        self.header.key_bits
    }

    /// Calls `visit` with each proof in the file. If this fails, the caller must discard the proofs
    /// that were visited.
    fn for_each_saved(&self, visit: &mut dyn FnMut(Proof)) -> Result<()> {
        let Some(found) = read(&self.path, visit)? else { return Ok(()) };
        self.header.check(&found.whole(&self.path)?, &self.path)
    }

    pub(super) fn load(&self, table: &TranspositionTable) -> Result<()> {
        self.for_each_saved(&mut |(key, entry)| table.add_plain(key, entry))
    }

    /// Saves if a save is due. A search is worth more than its checkpoint, so a failure only gives
    /// a warning.
    pub(super) fn save_if_due(&self, table: &TranspositionTable, control: &Control) {
        let is_due = Instant::now() >= *self.due.lock();
        if is_due && self.save(table, control).is_err() {
            control.warn("the checkpoint could not be written, and the search goes on");
        }
    }

    pub(super) fn save(&self, table: &TranspositionTable, control: &Control) -> Result<()> {
        let began = Instant::now();
        let saved = self.replace(table, control);
        *self.due.lock() = Instant::now() + LEAST_GAP.max(GAP_IN_SAVES * began.elapsed());
        saved
    }

    /// Replaces the file. Fails and leaves the old file alone if that file cannot be read, or now
    /// belongs to another variant or version.
    fn replace(&self, table: &TranspositionTable, control: &Control) -> Result<()> {
        let _claim = Claim::wait_for(&self.path, control)?;
        // If the header is right but the proofs have been damaged meanwhile, the file is written
        // anew without them.
        let saved_bits = match read(&self.path, &mut |_| {})? {
            Some(Found { header, is_whole }) => {
                self.header.check(&header, &self.path)?;
                is_whole.then_some(header.key_bits)
            }
            None => None,
        };
        let for_each = |visit: &mut dyn FnMut(Proof)| {
            table.for_each(&mut |key, entry| visit((key, entry)));
            let mut if_lacking = |proof: Proof| {
                if !table.has_plain(proof.0) {
                    visit(proof);
                }
            };
            if saved_bits.is_some() { self.for_each_saved(&mut if_lacking) } else { Ok(()) }
        };
        let mut by_work = [0; MOST_WORK as usize + 1];
        for_each(&mut |(_, entry)| by_work[usize::from(entry.work.min(MOST_WORK))] += 1)?;
        let fits = |&work: &u16| by_work[usize::from(work)..].iter().sum::<u64>() <= MOST_PROOFS;
        let least_work = (0..MOST_WORK).find(fits).unwrap_or(MOST_WORK);

        let key_bits = table.keys.bits.max(saved_bits.unwrap_or(0));
        let header = Header { key_bits, ..self.header.clone() };
        let mut writer = Writer::new(Replacement::new(&self.path, control)?, &header);
        for_each(&mut |proof| {
            if proof.1.work >= least_work {
                writer.add(proof);
            }
        })?;
        writer.commit(&self.path)
    }
}

/// Writes proofs as they come. The first failure is remembered, and reported at the end.
struct Writer {
    out: Summed<Replacement>,
    proofs: Vec<Proof>,
    written: io::Result<()>,
}

impl Writer {
    fn new(file: Replacement, header: &Header) -> Self {
        let mut out = Summed { inner: file, sum: Default::default() };
        let written = out.put(MAGIC).and_then(|()| out.put_record(header));
        Self { out, proofs: Vec::new(), written }
    }

    fn add(&mut self, proof: Proof) {
        self.proofs.push(proof);
        if self.proofs.len() == LIST_LEN {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if self.written.is_ok() && !self.proofs.is_empty() {
            self.written = self.out.put_record(&self.proofs);
        }
        self.proofs.clear();
    }

    fn commit(self, path: &Path) -> Result<()> {
        self.finish().map_err(Error::at(path))?.commit()
    }

    fn finish(mut self) -> io::Result<Replacement> {
        self.flush();
        self.written?;
        self.out.put_record(&NO_PROOFS)?;
        self.out.put(&self.out.sum.clone().finalize().to_le_bytes())?;
        Ok(self.out.inner)
    }
}

/// The keys of up to 100 positions along a fixed game. Ply `n` plays move number `n`, modulo the
/// number of moves.
fn sample_keys<G: Game>(game: &G) -> Vec<Option<u128>> {
    let mut position = game.start();
    let mut keys = Vec::new();
    for ply in 0..100 {
        keys.push(game.key(&position));
        let moves = game.moves(&position);
        let Some((_, next)) = moves.get(ply % moves.len().max(1)) else { break };
        position = next.clone();
    }
    keys
}

fn of_another_version(path: &Path) -> Error {
    bad_table(
        path,
        "another version of the program wrote this checkpoint; use that, or name another file",
    )
}

fn damaged(path: &Path) -> Error {
    bad_table(path, "the checkpoint is damaged; remove it, or name another file")
}

/// A file whose header could be read.
struct Found {
    header: Header,
    is_whole: bool,
}

impl Found {
    fn whole(self, path: &Path) -> Result<Header> {
        if self.is_whole { Ok(self.header) } else { Err(damaged(path)) }
    }
}

/// Turns the error of a short or malformed file into `None`. Any other failure to read is not
/// damage, and stays an error.
fn undamaged<T>(read: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match read {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::UnexpectedEof) => {
            Ok(None)
        }
        read => read.map(Some).map_err(Error::at(path)),
    }
}

/// Reads a checkpoint, or returns `None` if there is no file. `visit` gets the proofs before the
/// checksum has been checked.
fn read(path: &Path, visit: &mut dyn FnMut(Proof)) -> Result<Option<Found>> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened.map_err(Error::at(path))?,
    };
    let mut input = Summed { inner: BufReader::new(file), sum: Default::default() };
    if undamaged(input.take(MAGIC.len()), path)?.as_deref() != Some(MAGIC) {
        return Err(bad_table(path, "this is not a checkpoint of a search; name another file"));
    }
    let header: Header = undamaged(input.take_record(), path)?.ok_or_else(|| damaged(path))?;
    if header.version != VERSION {
        return Err(of_another_version(path));
    }
    let is_whole = undamaged(input.take_proofs(visit), path)? == Some(true);
    Ok(Some(Found { header, is_whole }))
}
