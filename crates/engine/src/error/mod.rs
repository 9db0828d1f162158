//! The one error type of the library.
//!
//! An error does not spell out command-line flags or Python keywords. It marks each setting that it
//! names, and has its [`Cure`]s as data. Each front end writes both in its own [`Wording`].

mod wording;

use std::io;
use std::path::{Path, PathBuf};

pub use self::wording::{Cure, Flags, Wording};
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
    /// The work would not fit in memory. It was not begun, unless its size shows only as it goes.
    #[non_exhaustive]
    TooLarge {
        /// The positions that the work covers.
        positions: f64,
        /// The bytes of memory that the work would need.
        needed: f64,
        /// The bytes that the work may use, or `None` if no amount of memory would be enough.
        allowed: Option<u64>,
        /// What sets that allowance.
        limit: Limit,
        /// The kind of work, which decides the cures.
        work: Work,
    },
    /// A file would not fit on its disk, and was not begun.
    #[non_exhaustive]
    NoRoom {
        /// The file.
        path: PathBuf,
        /// The bytes of disk that the file would need, including any files written along the way.
        needed: f64,
        /// The bytes that are free on that disk.
        free: u64,
    },
    /// The system refused this many bytes of memory, which the estimate had counted on.
    OutOfMemory(u64),
    /// A file is not a whole, readable table.
    #[non_exhaustive]
    BadTable {
        /// The file.
        path: PathBuf,
        /// What is wrong with the file.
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
        /// The number of the rank that failed.
        rank: usize,
        /// The text of that rank's error.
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
    /// Whether the rules do describe a game, but that game is too large for this program.
    pub is_past_limit: bool,
}

/// A position that a solution or a table does not cover.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Uncovered {
    /// The position.
    pub position: String,
    /// The `up-to` limit of the solved endgame, if the position lies beyond that limit.
    pub up_to: Option<u32>,
    /// The least `up-to` limit that covers the position, or `None` if only the whole variant does.
    pub needs: Option<u32>,
}

/// The kind of work that was too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Work {
    /// A solve, whose whole need is known beforehand.
    Solve,
    /// A solve of a game that has only one tier, and so no endgame.
    SingleTier,
    /// A solve that would need less memory if it spilled to the disk.
    Spillable {
        /// The least memory that the spilled solve would take, in bytes.
        memory: u64,
        /// Roughly the disk space that the spilled solve would take, in bytes.
        disk: u64,
    },
    /// Listing the positions that play reaches, which has stopped at the limit. The error's
    /// `positions` are those that it had found by then.
    Listing {
        /// How many layers were finished.
        layers: usize,
        /// Whether spilling those layers to the disk would have freed much memory.
        would_spill: bool,
    },
    /// An analysis. It is refused at the first step that does not fit, so the whole analysis may
    /// need more memory than the error says.
    Analysis,
    /// Verifying a table. Unlike other analyses, it cannot be made smaller by asking for less.
    Verify,
    /// The rows of a sweep. The error's `positions` then counts variants.
    Sweep,
}

/// What limits the memory. Its text completes the sentence "2 GiB is …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Limit {
    /// The user has chosen the limit.
    #[strum(to_string = "allowed (‹memory›)")]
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
    /// Whether the request itself is at fault, by being wrong or too large. If this is `false`, the
    /// request was sound, and the work failed or was cancelled.
    pub fn is_wrong_request(&self) -> bool {
        use Error::{BadTable, Cancelled, Io, OutOfMemory, Rank, WrongValue};
        !matches!(
            self,
            BadTable { .. } | Cancelled | Io { .. } | OutOfMemory(_) | Rank { .. } | WrongValue(_)
        )
    }

    /// The error for a rule option whose value describes no game. `flaw` completes a sentence that
    /// begins with the option, such as "is 0; it must be from 1 to 20".
    pub fn bad_option(option: &str, flaw: String) -> Self {
        Self::of_option(option, flaw, false)
    }

    /// Like [`bad_option`](Self::bad_option), but for a game that is too large for this program. A
    /// sweep marks such a variant as too large, and goes on.
    pub fn past_limit(option: &str, flaw: String) -> Self {
        Self::of_option(option, flaw, true)
    }

    fn of_option(option: &str, flaw: String, is_past_limit: bool) -> Self {
        let option = option.into();
        Self::RuleOption(Box::new(OptionFlaw { option, flaw, is_past_limit }))
    }

    /// The error for a position that a solution or a table does not cover.
    #[cold]
    pub fn outside(position: &dyn std::fmt::Display) -> Self {
        Self::Outside(Uncovered { position: position.to_string(), up_to: None, needs: None })
    }

    /// The error for a position that is well spelt as `text`, but cannot exist.
    pub fn impossible(text: &str, why: String) -> Self {
        Self::ImpossiblePosition(format!("{}: {why}", quoted(text)))
    }

    /// The error for work with too many positions to number, which no amount of memory would cure.
    pub fn past_numbering(positions: f64, needed: f64) -> Self {
        Self::TooLarge { positions, needed, allowed: None, limit: Limit::Free, work: Work::Solve }
    }

    /// Sets the kind of work in a [`TooLarge`](Self::TooLarge) error, so that its message names the
    /// cures for that work. Other errors are unchanged.
    pub fn during(mut self, doing: Work) -> Self {
        if let Self::TooLarge { work, .. } = &mut self {
            *work = doing;
        }
        self
    }

    /// Says where the faulty input stands, by putting `place` before the message, as in "row 3: …".
    /// Only errors about a position, a move or a request are changed.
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

    /// Calls [`within`](Self::within) for a row of an array. Rows count from 0.
    #[cold]
    pub(crate) fn in_row(self, row: usize) -> Self {
        self.within(format_args!("row {row}"))
    }

    /// A `map_err` adapter that adds the file's name.
    pub fn at(path: impl AsRef<Path>) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.as_ref().to_owned(), source }
    }
}
