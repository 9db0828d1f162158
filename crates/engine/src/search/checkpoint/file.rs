//! The file of a search checkpoint.
//!
//! ```text
//! | "stonepurse search" | header | some proofs | … | no proofs | CRC-32 of all before it |
//! ```
//!
//! The header and each list of proofs are in bincode, after their length in four bytes. Numbers of
//! four bytes are little-endian. The header of version 2 ends with a provenance. A built-in game
//! needs none, and so its checkpoints are of version 1.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Header, Proof};
use crate::error::{Error, Result};
use crate::runtime::binary;
use crate::runtime::replace::Replacement;
use crate::store::bad_table;

const MAGIC: &[u8] = b"stonepurse search";
const LIST_LEN: usize = 1 << 12;
/// More bytes than any list of proofs or any header takes.
const MOST_BYTES: u32 = 1 << 20;
const NO_PROOFS: &[Proof] = &[];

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

/// Writes proofs as they come. The first failure is remembered, and reported at the end.
pub(super) struct Writer {
    out: Summed<Replacement>,
    proofs: Vec<Proof>,
    written: io::Result<()>,
}

impl Writer {
    pub(super) fn new(file: Replacement, header: &Header) -> Self {
        let mut out = Summed { inner: file, sum: Default::default() };
        let written = out.put(MAGIC).and_then(|()| match &header.provenance {
            Some(provenance) => out.put_record(&(header, provenance)),
            None => out.put_record(header),
        });
        Self { out, proofs: Vec::new(), written }
    }

    pub(super) fn add(&mut self, proof: Proof) {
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

    pub(super) fn commit(self, path: &Path) -> Result<()> {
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

pub(super) fn of_another_version(path: &Path) -> Error {
    bad_table(
        path,
        "another version of the program wrote this checkpoint; use that, or name another file",
    )
}

fn damaged(path: &Path) -> Error {
    bad_table(path, "the checkpoint is damaged; remove it, or name another file")
}

/// A file whose header could be read.
pub(super) struct Found {
    pub header: Header,
    pub is_whole: bool,
}

impl Found {
    pub(super) fn whole(self, path: &Path) -> Result<Header> {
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
pub(super) fn read(path: &Path, visit: &mut dyn FnMut(Proof)) -> Result<Option<Found>> {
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
