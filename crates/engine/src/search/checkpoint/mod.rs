//! What a search has proved, in a file, so that it outlasts a stop and serves later positions.
//!
//! The file is replaced whole. The new file has the proofs that took the most work, from both the
//! transposition table and the old file, so a run with a smaller table loses nothing.
//!
//! A new checkpoint is written at once, without proofs, so that a search of another variant that
//! names the same file is refused before it does any work. Searches of one variant may share a
//! file, and take turns to replace it.

mod file;
mod provenance;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use self::file::{Found, Writer, of_another_version, read};
use self::provenance::Provenance;
use super::transpositions::{Entry, MOST_WORK, TranspositionTable};
use crate::error::{Error, Result};
use crate::model::{Game, Variant};
use crate::runtime::Control;
use crate::runtime::disk::anchored;
use crate::runtime::lock::Claim;
use crate::runtime::replace::{Replacement, check_output};
use crate::runtime::sync::Mutex;
use crate::store::bad_table;
use crate::text::unmarked;

const MOST_PROOFS: u64 = 1 << 22;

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

pub(super) struct SearchCheckpoint {
    path: PathBuf,
    header: Header,
    /// How many proofs the file had when it was opened.
    pub proofs: u64,
    due: Mutex<Instant>,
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
        "another program wrote this checkpoint, so its proofs are not used; it is kept with .old \
         and a number after its name",
    );
    Ok(())
}
