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
//! The header of version 2 ends with a [`Provenance`]. A built-in game needs none, and so its
//! checkpoints are of version 1.
//!
//! A new checkpoint is written at once, without proofs, so that a search of another variant that
//! names the same file is refused before it does any work. Searches of one variant may share a
//! file, and take turns to replace it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::provenance::Provenance;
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
    #[serde(skip)]
    provenance: Option<Provenance>,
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

    /// Reads a record, and returns it with the bytes that follow it within its length.
    fn take_record<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<u8>)> {
        let len = self.take_number()?;
        let bytes = if len <= MOST_BYTES { self.take(len as usize)? } else { Vec::new() };
        let (record, rest) = binary::decode(&bytes).ok_or(ErrorKind::InvalidData)?;
        Ok((record, rest.into()))
    }

    /// Reads to the end, and says whether the checksum is right.
    fn take_proofs(&mut self, visit: &mut dyn FnMut(Proof)) -> io::Result<bool> {
        loop {
            let (proofs, _): (Vec<Proof>, _) = self.take_record()?;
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
    /// same keys and from the same rules.
    fn check(&self, found: &Self, path: &Path) -> Result<()> {
        self.check_variant(found, path)?;
        let is_alike = found.keys == self.keys && found.provenance == self.provenance;
        if is_alike { Ok(()) } else { Err(of_another_version(path)) }
    }

    /// Fails with the first sampled position at which the rules of `found` are not those of `game`.
    fn check_rules<G: Game>(&self, found: &Self, game: &G, path: &Path) -> Result<()> {
        let both = self.provenance.as_ref().zip(found.provenance.as_ref());
        let other_key = || {
            let at = self.keys.iter().zip(&found.keys).position(|(own, other)| own != other)?;
            fixed_game(game).into_iter().nth(at)
        };
        let Some(position) =
            both.and_then(|(own, other)| own.first_change(other, game)).or_else(other_key)
        else {
            return Ok(());
        };
        let cause = format!(
            "the rules or the key at {position} have changed since the checkpoint was written"
        );
        Err(bad_table(path, format!("{cause}; remove it, or name another file")))
    }

    fn check_variant(&self, found: &Self, path: &Path) -> Result<()> {
        if found.variant != self.variant {
            return Err(Error::Request(format!(
                "{} is a checkpoint of {}, not of {}; name another file",
                unmarked(path.display()),
                found.marked_variant(),
                self.marked_variant()
            )));
        }
        Ok(())
    }
}

impl SearchCheckpoint {
    /// Opens or creates the checkpoint. Fails at once if an existing file cannot be used, or if the
    /// file could not be written.
    pub(super) fn open<G: Variant>(game: &G, path: &Path, control: &Control) -> Result<Self> {
        let path = check_output(&anchored(path)?, control)?;
        let options = game.options().into_iter().map(|(name, text)| format!(" --{name} {text}"));
        let provenance = (!game.is_trusted()).then(|| Provenance::of(game)).transpose()?;
        let mut header = Header {
            version: if provenance.is_some() { 2 } else { 1 },
            variant: G::NAME.to_owned() + &options.collect::<String>(),
            keys: fixed_game(game).iter().map(|position| game.key(position)).collect(),
            key_bits: 0,
            provenance,
        };
        let _claim = Claim::wait_for(&path, control)?;
        let mut proofs = 0;
        let mut found =
            read(&path, &mut |_| proofs += 1)?.map(|found| found.whole(&path)).transpose()?;
        if let Some(foreign) =
            found.take_if(|found| !game.is_trusted() && found.provenance != header.provenance)
        {
            header.check_variant(&foreign, &path)?;
            header.check_rules(&foreign, game, &path)?;
            set_aside(&path, control)?;
            proofs = 0;
        }
        match found {
            Some(found) => {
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
        let written = out.put(MAGIC).and_then(|()| match &header.provenance {
            Some(provenance) => out.put_record(&(header, provenance)),
            None => out.put_record(header),
        });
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

/// Up to 100 positions along a fixed game. Ply `n` plays move number `n`, modulo the number of
/// moves.
fn fixed_game<G: Game>(game: &G) -> Vec<G::Position> {
    let mut positions = vec![game.start()];
    for ply in 0..99 {
        let moves = game.moves(&positions[ply]);
        let Some((_, next)) = moves.get(ply % moves.len().max(1)) else { break };
        positions.push(next.clone());
    }
    positions
}

/// Renames a checkpoint whose proofs cannot be trusted, so that the program that wrote it can still
/// use it.
fn set_aside(path: &Path, control: &Control) -> Result<()> {
    let mut names = (1u32..).map(|number| path.with_added_extension(format!("old{number}")));
    let unused = names.find(|name| !name.exists()).expect("some name is free");
    fs::rename(path, unused).map_err(Error::at(path))?;
    control.warn(
        "another program wrote this checkpoint, so its proofs are not used; it is kept with .old and a number after its name",
    );
    Ok(())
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
    let (mut header, rest): (Header, _) =
        undamaged(input.take_record(), path)?.ok_or_else(|| damaged(path))?;
    match header.version {
        1 => {}
        2 => header.provenance = Some(binary::decode(&rest).ok_or_else(|| damaged(path))?.0),
        _ => return Err(of_another_version(path)),
    }
    let is_whole = undamaged(input.take_proofs(visit), path)? == Some(true);
    Ok(Some(Found { header, is_whole }))
}
