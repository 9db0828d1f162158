//! An error in words: its cause, and then its cures.
//!
//! The text of an error or of a warning marks each setting that it names, as in `‹hash›` or
//! `‹undo single›`. A front end's [`Wording`] turns the marks into its own flags or keywords.

use std::{fmt, io};

use itertools::Itertools;

use super::{Error, OptionFlaw, Uncovered, Work};
use crate::text::{amount, bytes, count, counted, unmarked};

/// How one front end writes errors.
pub trait Wording {
    /// Writes a rule option or another setting, with its value if one is given. `name` is the flag
    /// without its leading dashes. For `up-to` and 9, the command line writes `--up-to 9`, and
    /// Python writes `up_to=9`.
    fn setting(&self, name: &str, value: Option<&str>) -> String;

    /// Whether a cure is open to the users of this front end. A message leaves out the cures that
    /// are not.
    fn offers(&self, _cure: Cure) -> bool {
        true
    }

    /// Writes a text with each marked setting in it as [`setting`](Self::setting) does.
    fn sentence(&self, text: &str) -> String {
        let mut parts = text.split('‹');
        let before = parts.next().unwrap_or_default().to_owned();
        parts.fold(before, |done, part| {
            let Some((marked, rest)) = part.split_once('›') else { return done + "‹" + part };
            let (name, value) = marked.split_once(' ').unzip();
            done + &self.setting(name.unwrap_or(marked), value) + rest
        })
    }
}

/// The wording of a command line, which writes each setting as its flag.
pub struct Flags;

impl Wording for Flags {
    fn setting(&self, name: &str, value: Option<&str>) -> String {
        value.map_or_else(|| format!("--{name}"), |value| format!("--{name} {value}"))
    }
}

/// A way round a lack of memory, of disk or of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cure {
    /// Spill the tiers to the disk.
    Spill {
        /// The least memory that the spilled solve takes, in bytes.
        memory: u64,
        /// Roughly the disk space that the spilled solve takes, in bytes.
        disk: u64,
    },
    /// Spill the positions that are listed to the disk.
    SpillKeys,
    /// Choose a smaller variant.
    SmallerVariant,
    /// Solve only an endgame.
    Endgame,
    /// Solve more of the game.
    SolveMore,
    /// Search the position.
    Search,
    /// Allow more memory.
    MoreMemory,
    /// Free some memory, or set a lower limit, so that the work is planned within the memory that
    /// is really there.
    LessMemory,
    /// Ask for less.
    LessWork,
    /// Make room on the disk.
    MakeRoom,
    /// Write to another disk.
    OtherDisk,
    /// Raise `ulimit -f`.
    LargerFiles,
}

impl Cure {
    fn text(self) -> String {
        match self {
            Self::Spill { memory, disk } => format!(
                "with ‹spill FOLDER› it needs only {} of memory, and about {} of disk",
                bytes(memory as f64),
                bytes(disk as f64)
            ),
            Self::SpillKeys => "keep the finished layers on disk with ‹spill FOLDER›".into(),
            Self::SmallerVariant => "choose a smaller variant".into(),
            Self::Endgame => "solve an endgame with ‹up-to›".into(),
            Self::SolveMore => "solve more of the game".into(),
            Self::Search => "use search".into(),
            Self::MoreMemory => "allow more".into(),
            Self::LessMemory => "free some, or set a lower ‹memory›".into(),
            Self::LessWork => "ask for less".into(),
            Self::MakeRoom => "make room".into(),
            Self::OtherDisk => "choose another disk".into(),
            Self::LargerFiles => "raise the limit (ulimit -f)".into(),
        }
    }
}

impl Error {
    /// The cures for this error, the best first. The list is empty for an error that holds only a
    /// message, since such a message names its own cure.
    pub fn cures(&self) -> Vec<Cure> {
        use Cure::*;
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match *self {
            Self::Outside(_) => vec![SolveMore, Search],
            Self::TooLarge { work, .. } => match work {
                Work::Solve => vec![SmallerVariant, Endgame, Search],
                Work::SingleTier => vec![MoreMemory, SmallerVariant, Search],
                Work::Spillable { memory, disk } => {
                    vec![Spill { memory, disk }, SmallerVariant, Endgame, Search]
                }
                Work::Listing { would_spill, .. } => {
                    let spill = would_spill.then_some(SpillKeys);
                    spill.into_iter().chain([MoreMemory, SmallerVariant, Search]).collect()
                }
                Work::Analysis | Work::Sweep => vec![MoreMemory, LessWork],
                Work::Verify => vec![MoreMemory],
            },
            Self::NoRoom { .. } => vec![MakeRoom, OtherDisk, LessWork],
            Self::OutOfMemory(_) => vec![LessMemory],
            Self::Io { ref source, .. } => match source.kind() {
                FileTooLarge => vec![LargerFiles, OtherDisk],
                StorageFull | QuotaExceeded => vec![MakeRoom, OtherDisk],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    /// The cause and the cures, as a front end writes them.
    pub fn worded(&self, wording: &dyn Wording) -> String {
        let mut cures = self.cures();
        cures.retain(|&cure| wording.offers(cure));
        wording.sentence(&self.with_cures(cures))
    }

    /// The cause and these cures, with the settings marked.
    fn with_cures(&self, cures: Vec<Cure>) -> String {
        // A spill gets a clause of its own, before the list of the other cures.
        let (spill, others): (Vec<_>, Vec<_>) =
            cures.into_iter().partition(|cure| matches!(cure, Cure::Spill { .. }));
        match [spill, others].iter().filter_map(|cures| alternatives(cures)).join("; or ") {
            cures if cures.is_empty() => self.cause(),
            cures => format!("{}; {cures}", self.cause()),
        }
    }

    fn cause(&self) -> String {
        match self {
            Self::Rules(text)
            | Self::Notation(text)
            | Self::ImpossiblePosition(text)
            | Self::IllegalMove(text)
            | Self::Request(text)
            | Self::WrongValue(text) => text.clone(),
            Self::RuleOption(flaw) => flaw.text(),
            Self::Outside(uncovered) => uncovered.text(),
            &Self::TooLarge {
                positions,
                allowed,
                limit,
                work: Work::Listing { layers, .. },
                ..
            } => {
                let finished = match layers {
                    0 => String::new(),
                    _ => format!(", with {} finished", counted(layers as u64, "layer")),
                };
                format!(
                    "too large: listing what play reaches stopped at {} positions{finished}, since \
                     {} of memory is {limit}",
                    count(positions as u64),
                    bytes(allowed.unwrap_or(0) as f64)
                )
            }
            &Self::TooLarge { positions, needed, allowed, limit, work } => {
                let needed = bytes(needed);
                let allowed = allowed.map(|allowed| bytes(allowed as f64));
                let about = match work {
                    _ if allowed.as_ref() == Some(&needed) => "just over",
                    Work::Solve | Work::SingleTier | Work::Spillable { .. } | Work::Sweep => {
                        "about"
                    }
                    Work::Analysis | Work::Verify | Work::Listing { .. } => "at least",
                };
                let allowance = match allowed {
                    Some(allowed) => format!("and {allowed} is {limit}"),
                    None => "which is past what can be numbered".into(),
                };
                let what = match work {
                    Work::Sweep => format!("the rows of {} variants", amount(positions)),
                    _ => format!("{} positions", amount(positions)),
                };
                format!("too large: {what} need {about} {needed} of memory, {allowance}")
            }
            Self::NoRoom { path, needed, free } => format!(
                "too large: {} needs about {} of disk, and {} is free",
                unmarked(path.display()),
                bytes(*needed),
                bytes(*free as f64)
            ),
            Self::OutOfMemory(size) => {
                format!("the system refused {} of memory", bytes(*size as f64))
            }
            Self::BadTable { path, cause } => format!("{}: {cause}", unmarked(path.display())),
            Self::Io { path, source } => format!("{}: {source}", unmarked(path.display())),
            Self::Rank { rank, cause } => format!("rank {rank}: {cause}"),
            Self::Cancelled => "interrupted".into(),
        }
    }
}

/// Lists cures in the form "a, b, or c". Returns `None` if there are no cures.
fn alternatives(cures: &[Cure]) -> Option<String> {
    let (last, others) = cures.split_last()?;
    let others: String = others.iter().map(|cure| cure.text() + ", ").collect();
    let or = if others.is_empty() { "" } else { "or " };
    Some(format!("{others}{or}{}", last.text()))
}

impl OptionFlaw {
    fn text(&self) -> String {
        format!("‹{}› {}", self.option, self.flaw)
    }
}

impl Uncovered {
    fn text(&self) -> String {
        let outside = format!("{} is outside the table", self.position);
        let Some(up_to) = self.up_to else { return outside };
        let needs =
            self.needs.map_or("the whole variant".into(), |needs| format!("‹up-to {needs}›"));
        format!("{outside}, which stops at ‹up-to {up_to}›, and it needs {needs}")
    }
}

/// The settings stay marked, so a text that quotes this error can still be worded.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.with_cures(self.cures()))
    }
}
