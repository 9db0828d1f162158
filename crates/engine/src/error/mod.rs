//! The one error type of the library.
//!
//! An error names no flag and no keyword. Where its cause or its cure is a setting, it has that
//! setting as data, and each front end writes it in its own [`Wording`].

mod wording;

use std::io;
use std::path::{Path, PathBuf};

pub use self::wording::{Cure, Wording};
use crate::text::quoted;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request failed. Each message names the cause and, where there is one, the cure.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The rules describe no game, or a game's code breaks a promise.
    Rules(String),
    /// One rule option has a value that describes no game, or that passes a limit.
    RuleOption(Box<OptionFlaw>),
    /// A position or move is misspelt.
    Notation(String),
    /// A position is well spelt, but cannot exist under these rules.
    ImpossiblePosition(String),
    /// A move is well spelt, but breaks a rule.
    IllegalMove(String),
    /// The solved values do not cover this position.
    Outside(Uncovered),
    /// The arguments do not fit together.
    Request(String),
    /// The work would not fit in memory, and was not begun.
    #[non_exhaustive]
    TooLarge {
        /// The positions that the work covers.
        positions: f64,
        /// The bytes that it would need.
        needed: f64,
        /// The bytes that it may use, or `None` if no memory would make it possible.
        allowed: Option<u64>,
        /// What sets that allowance.
        limit: Limit,
        /// What kind of work it is, which decides the cures.
        work: Work,
    },
    /// A file would not fit on its disk, and was not begun.
    #[non_exhaustive]
    NoRoom {
        /// The file.
        path: PathBuf,
        /// The bytes that it would need, with any that are written on the way.
        needed: f64,
        /// The bytes that are free.
        free: u64,
    },
    /// The system refused memory that the estimate had counted on.
    OutOfMemory(u64),
    /// A file is not a whole, readable table.
    #[non_exhaustive]
    BadTable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Stored values contradict the rules.
    WrongValue(String),
    /// Reading or writing a file failed.
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        source: io::Error,
    },
    /// Another rank of the job has failed.
    Rank {
        /// Its number.
        rank: usize,
        /// Its own error.
        cause: String,
    },
    /// The work was cancelled through its [`Control`](crate::runtime::Control).
    Cancelled,
}

/// What is wrong with one rule option.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OptionFlaw {
    /// The option's name, such as `must`.
    pub option: String,
    /// The rest of a sentence that begins with the option, such as "is 0; it must be from 1 to 20".
    pub flaw: String,
    /// Whether the rules describe a game, but a larger one than this program takes.
    pub is_past_limit: bool,
    /// In a sweep, the options of the variant that has the flaw, each with its text.
    pub variant: Vec<(String, String)>,
}

/// A position that some values do not cover.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Uncovered {
    /// The position.
    pub position: String,
    /// The limit of the values, if they are an endgame and the position lies beyond it.
    pub up_to: Option<u32>,
    /// The least limit that covers the position, or `None` if that takes the whole variant.
    pub needs: Option<u32>,
}

/// The kind of work that was too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Work {
    /// A solve, whose whole need is known beforehand.
    Solve,
    /// A solve that would need less memory if it spilled to the disk.
    Spillable {
        /// The least memory that the spilled solve would take.
        memory: u64,
        /// About the disk that it would take.
        disk: u64,
    },
    /// An analysis. It is refused at the first need that does not fit, so it may need still more.
    Analysis,
    /// Verifying, which is an analysis that has no smaller form.
    Verify,
}

/// What limits the memory. Its text completes the sentence "2 GiB is …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Limit {
    /// The user has chosen the limit.
    #[strum(to_string = "allowed")]
    Chosen,
    /// The machine has no more memory free.
    #[strum(to_string = "free on this machine")]
    Free,
    /// The process is in a control group with a limit.
    #[strum(to_string = "left of the job's or the container's limit (cgroup)")]
    ControlGroup,
    /// `ulimit -v` is set.
    #[strum(to_string = "left of the limit on address space (ulimit -v)")]
    AddressSpace,
    /// `ulimit -d` is set.
    #[strum(to_string = "left of the limit on data (ulimit -d)")]
    DataSize,
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Io { source, .. } = self { Some(source) } else { None }
    }
}

impl Error {
    /// Whether the request is wrong or too large, and not the work that failed.
    pub fn is_wrong_request(&self) -> bool {
        use Error::{BadTable, Cancelled, Io, OutOfMemory, Rank, WrongValue};
        !matches!(
            self,
            BadTable { .. } | Cancelled | Io { .. } | OutOfMemory(_) | Rank { .. } | WrongValue(_)
        )
    }

    /// A rule option that describes no game. `flaw` completes a sentence that begins with the option.
    pub fn bad_option(option: &str, flaw: String) -> Self {
        Self::of_option(option, flaw, false)
    }

    /// As [`bad_option`](Self::bad_option), for a game that is larger than this program takes. A sweep
    /// marks such a variant as too large, and goes on.
    pub fn past_limit(option: &str, flaw: String) -> Self {
        Self::of_option(option, flaw, true)
    }

    fn of_option(option: &str, flaw: String, is_past_limit: bool) -> Self {
        let option = option.into();
        Self::RuleOption(Box::new(OptionFlaw { option, flaw, is_past_limit, variant: Vec::new() }))
    }

    /// A position that some values do not cover.
    #[cold]
    pub fn outside(position: &dyn std::fmt::Display) -> Self {
        Self::Outside(Uncovered { position: position.to_string(), up_to: None, needs: None })
    }

    /// A position that is spelt as `text`, and cannot exist.
    pub fn impossible(text: &str, why: String) -> Self {
        Self::ImpossiblePosition(format!("{}: {why}", quoted(text)))
    }

    /// Work that no memory would make possible, since its positions cannot be numbered.
    pub fn past_numbering(positions: f64, needed: f64) -> Self {
        Self::TooLarge { positions, needed, allowed: None, limit: Limit::Free, work: Work::Solve }
    }

    /// If this is about memory, it then names the cure for that work.
    pub fn during(mut self, doing: Work) -> Self {
        if let Self::TooLarge { work, .. } = &mut self {
            *work = doing;
        }
        self
    }

    /// If this is about some text or a position, it then begins by saying where that stands.
    pub fn within(mut self, place: impl std::fmt::Display) -> Self {
        use Error::{IllegalMove, ImpossiblePosition, Notation, Outside, Request};
        if let IllegalMove(first)
        | ImpossiblePosition(first)
        | Notation(first)
        | Request(first)
        | Outside(Uncovered { position: first, .. }) = &mut self
        {
            *first = format!("{place}: {first}");
        }
        self
    }

    /// The same, for a row of an array. They count from 0.
    #[cold]
    pub(crate) fn in_row(self, row: usize) -> Self {
        self.within(format_args!("row {row}"))
    }

    /// A `map_err` adapter that adds the file's name.
    pub fn at(path: impl AsRef<Path>) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.as_ref().to_owned(), source }
    }
}
