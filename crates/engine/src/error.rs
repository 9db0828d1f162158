//! The one error type of the library.

use std::io;
use std::path::{Path, PathBuf};

use crate::text::{amount, bytes, quoted};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request failed. Each message names the cause and, where there is one, the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The rule options describe no game, or pass a limit.
    #[error("{0}")]
    Rules(String),
    /// A position or move is misspelt.
    #[error("{0}")]
    Notation(String),
    /// A position is well spelt, but cannot exist under these rules.
    #[error("{0}")]
    ImpossiblePosition(String),
    /// A move is well spelt, but breaks a rule.
    #[error("{0}")]
    IllegalMove(String),
    /// The solved values do not cover this position.
    #[error("{0} is outside the table; solve more of the game, or search the position")]
    Outside(String),
    /// A position lies beyond the limit of some values.
    #[error(
        "{position} is outside the table, which stops at --up-to {up_to}, and it needs {}; solve \
        more of the game, or search the position",
        needs.map_or("the whole variant".into(), |needs| needs.to_string())
    )]
    #[non_exhaustive]
    BeyondLimit {
        /// The position.
        position: String,
        /// The limit.
        up_to: u32,
        /// The least one that covers the position, if any does.
        needs: Option<u32>,
    },
    /// The arguments do not fit together.
    #[error("{0}")]
    Request(String),
    /// The work would not fit in memory, and was not begun.
    #[error("too large: {}", shortage(*positions, *needed, *allowed, *limit, *work))]
    #[non_exhaustive]
    TooLarge {
        /// The positions that the work covers.
        positions: f64,
        /// The bytes that it would need.
        needed: f64,
        /// The bytes that it may use, or `None` if no memory would make it possible.
        allowed: Option<u64>,
        #[doc(hidden)]
        limit: Limit,
        #[doc(hidden)]
        work: Work,
    },
    /// A file would not fit on its disk, and was not begun.
    #[error(
        "too large: {} needs about {} of disk, and {} is free; make room, choose another disk, or \
         ask for less",
        path.display(), bytes(*needed), bytes(*free as f64)
    )]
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
    #[error("the system refused {} of memory; free some, or set a lower --memory", bytes(*.0 as f64))]
    OutOfMemory(u64),
    /// A file is not a whole, readable table.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    BadTable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Stored values contradict the rules.
    #[error("{0}")]
    WrongValue(String),
    /// Reading or writing a file failed.
    #[error("{}: {source}{}", path.display(), cure_of(source))]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        source: io::Error,
    },
    /// Another rank of the job has failed.
    #[error("rank {rank}: {cause}")]
    Rank {
        /// Its number.
        rank: usize,
        /// Its own error.
        cause: String,
    },
    /// The work was cancelled through its [`Control`](crate::Control).
    #[error("interrupted")]
    Cancelled,
}

/// What was too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Its whole need is known beforehand.
    Solve,
    /// A solve that could spill, with the least memory and the disk that it would then take.
    Spillable { memory: u64, disk: u64 },
    /// It is refused at the first need that does not fit, and may have had more.
    Analysis,
    /// An analysis that has no smaller form.
    Verify,
    /// The `verify` command, which has one.
    VerifyCommand,
}

/// What limits the memory. It completes "2 GiB is …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Limit {
    #[strum(to_string = "allowed (--memory)")]
    Chosen,
    #[strum(to_string = "free on this machine")]
    Free,
    #[strum(to_string = "left of the job's or the container's limit (cgroup)")]
    ControlGroup,
    #[strum(to_string = "left of the limit on address space (ulimit -v)")]
    AddressSpace,
    #[strum(to_string = "left of the limit on data (ulimit -d)")]
    DataSize,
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
        use Error::{BeyondLimit, IllegalMove, ImpossiblePosition, Notation, Outside, Request};
        if let IllegalMove(first)
        | ImpossiblePosition(first)
        | Notation(first)
        | Request(first)
        | Outside(first)
        | BeyondLimit { position: first, .. } = &mut self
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

fn cure_of(failure: &io::Error) -> &'static str {
    match failure.kind() {
        io::ErrorKind::FileTooLarge => "; raise the limit (ulimit -f), or choose another disk",
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "; make room, or choose another disk"
        }
        _ => "",
    }
}

fn shortage(positions: f64, needed: f64, allowed: Option<u64>, limit: Limit, work: Work) -> String {
    let needed = bytes(needed);
    let allowed = allowed.map(|allowed| bytes(allowed as f64));
    let about = match work {
        _ if allowed.as_ref() == Some(&needed) => "just over",
        Work::Solve | Work::Spillable { .. } => "about",
        Work::Analysis | Work::Verify | Work::VerifyCommand => "at least",
    };
    let allowance = match allowed {
        Some(allowed) => format!("and {allowed} is {limit}"),
        None => "which is past what can be numbered".into(),
    };
    let less = "choose a smaller variant, solve an endgame with --up-to, or use search";
    let cure = match work {
        Work::Solve => less,
        Work::Spillable { memory, disk } => &format!(
            "with --spill FOLDER it needs only {} of memory, and about {} of disk; or {less}",
            bytes(memory as f64),
            bytes(disk as f64)
        ),
        Work::Analysis => "allow more, or ask for less",
        Work::Verify => "allow more",
        Work::VerifyCommand => "allow more, or check only the checksums with --quick",
    };
    format!("{} positions need {about} {needed} of memory, {allowance}; {cure}", amount(positions))
}
