//! An error in words: its cause, and then its cures.

use std::{fmt, io};

use itertools::Itertools;

use super::{Error, Limit, OptionFlaw, Uncovered, Work};
use crate::text::{amount, bytes};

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
}

/// The wording of `Display`, which is for the users of the library.
struct Fields;

impl Wording for Fields {
    fn setting(&self, name: &str, value: Option<&str>) -> String {
        let field = name.replace('-', "_");
        value.map_or_else(|| format!("`{field}`"), |value| format!("`{field} = {value}`"))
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
    fn worded(self, wording: &dyn Wording) -> String {
        let setting = |name| wording.setting(name, None);
        match self {
            Self::Spill { memory, disk } => format!(
                "with {} it needs only {} of memory, and about {} of disk",
                wording.setting("spill", Some("FOLDER")),
                bytes(memory as f64),
                bytes(disk as f64)
            ),
            Self::SmallerVariant => "choose a smaller variant".into(),
            Self::Endgame => format!("solve an endgame with {}", setting("up-to")),
            Self::SolveMore => "solve more of the game".into(),
            Self::Search => "use search".into(),
            Self::MoreMemory => "allow more".into(),
            Self::LessMemory => format!("free some, or set a lower {}", setting("memory")),
            Self::LessWork => "ask for less".into(),
            Self::MakeRoom => "make room".into(),
            Self::OtherDisk => "choose another disk".into(),
            Self::LargerFiles => "raise the limit (ulimit -f)".into(),
        }
    }
}

impl Limit {
    /// The text of `Display`, followed by the name of the setting if the user has chosen the limit.
    pub fn worded(self, wording: &dyn Wording) -> String {
        match self {
            Self::Chosen => format!("{self} ({})", wording.setting("memory", None)),
            _ => self.to_string(),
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
                Work::Spillable { memory, disk } => {
                    vec![Spill { memory, disk }, SmallerVariant, Endgame, Search]
                }
                Work::Analysis => vec![MoreMemory, LessWork],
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
        let offered = self.cures().into_iter().filter(|&cure| wording.offers(cure));
        // A spill is told in a clause of its own, before the list of the other cures.
        let (spill, others): (Vec<_>, Vec<_>) =
            offered.partition(|cure| matches!(cure, Cure::Spill { .. }));
        let cures = [spill, others].into_iter().filter_map(|cures| alternatives(&cures, wording));
        match cures.collect_vec().join("; or ") {
            cures if cures.is_empty() => self.cause(wording),
            cures => format!("{}; {cures}", self.cause(wording)),
        }
    }

    fn cause(&self, wording: &dyn Wording) -> String {
        match self {
            Self::Rules(text)
            | Self::Notation(text)
            | Self::ImpossiblePosition(text)
            | Self::IllegalMove(text)
            | Self::Request(text)
            | Self::WrongValue(text) => text.clone(),
            Self::RuleOption(flaw) => flaw.worded(wording),
            Self::Outside(uncovered) => uncovered.worded(wording),
            &Self::TooLarge { positions, needed, allowed, limit, work } => {
                let needed = bytes(needed);
                let allowed = allowed.map(|allowed| bytes(allowed as f64));
                let about = match work {
                    _ if allowed.as_ref() == Some(&needed) => "just over",
                    Work::Solve | Work::Spillable { .. } => "about",
                    Work::Analysis | Work::Verify => "at least",
                };
                let allowance = match allowed {
                    Some(allowed) => format!("and {allowed} is {}", limit.worded(wording)),
                    None => "which is past what can be numbered".into(),
                };
                let positions = amount(positions);
                format!(
                    "too large: {positions} positions need {about} {needed} of memory, {allowance}"
                )
            }
            Self::NoRoom { path, needed, free } => format!(
                "too large: {} needs about {} of disk, and {} is free",
                path.display(),
                bytes(*needed),
                bytes(*free as f64)
            ),
            Self::OutOfMemory(size) => {
                format!("the system refused {} of memory", bytes(*size as f64))
            }
            Self::BadTable { path, cause } => format!("{}: {cause}", path.display()),
            Self::Io { path, source } => format!("{}: {source}", path.display()),
            Self::Rank { rank, cause } => format!("rank {rank}: {cause}"),
            Self::Cancelled => "interrupted".into(),
        }
    }
}

/// Lists cures in the form "a, b, or c". Returns `None` if there are no cures.
fn alternatives(cures: &[Cure], wording: &dyn Wording) -> Option<String> {
    let (last, others) = cures.split_last()?;
    let others: String = others.iter().map(|cure| cure.worded(wording) + ", ").collect();
    let or = if others.is_empty() { "" } else { "or " };
    Some(format!("{others}{or}{}", last.worded(wording)))
}

impl OptionFlaw {
    fn worded(&self, wording: &dyn Wording) -> String {
        let given = |(name, text): &(String, String)| wording.setting(name, Some(text));
        let variant = self.variant.iter().map(given).join(" ");
        let colon = if variant.is_empty() { "" } else { ": " };
        format!("{variant}{colon}{} {}", wording.setting(&self.option, None), self.flaw)
    }
}

impl Uncovered {
    fn worded(&self, wording: &dyn Wording) -> String {
        let outside = format!("{} is outside the table", self.position);
        let Some(up_to) = self.up_to else { return outside };
        let limit = wording.setting("up-to", Some(&up_to.to_string()));
        let needs = self.needs.map_or("the whole variant".into(), |needs| needs.to_string());
        format!("{outside}, which stops at {limit}, and it needs {needs}")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(&Fields))
    }
}
