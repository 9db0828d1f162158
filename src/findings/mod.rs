//! The published findings. Each part writes its own files, and the page is made from those.

mod data;
mod erring;
mod evidence;
mod large;
mod page;
mod parts;
mod purses;
mod stones;
mod trends;
mod variants;

use std::path::Path;

use self::parts::Folder;
use crate::error::Result;
use crate::runtime::Control;

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Part {
    /// Each doubtful reading of the rules (seconds)
    Readings,
    /// P2 to P6 (seconds)
    PurseClaims,
    /// The weaker-first-move rule (seconds)
    PurseRule,
    /// The replies to the best opening, and an early ban on captures (seconds)
    Opening,
    /// 1 to 8 purses with up to 30 coins, also with a tossed tie (minutes)
    PurseGrid,
    /// Families of piles, and must and extra (a minute)
    Families,
    /// Red's edge against the rate of errors (minutes)
    Errors,
    /// The report on the standard stone game, rules of thumb, and S2 to S6 (minutes)
    Standard,
    /// All three-pile games with norms up to 15 (ten minutes)
    ThreePiles,
    /// The sharpest fair variants, from purse-grid and three-piles (a minute)
    Fair,
    /// Six large variants, with their times (three minutes, and 6 GB)
    Large,
    /// Piles 6,12,18,24 (ten minutes, 4 GB, and as much of disk)
    Largest,
    /// README.md, from the files of the other parts
    Page,
}

impl Part {
    pub(crate) fn make(self, path: &Path, control: &Control) -> Result<()> {
        let folder = Folder { path, control };
        match self {
            Self::Readings => folder.readings(),
            Self::PurseClaims => folder.purse_claims(),
            Self::PurseRule => folder.purse_rule(),
            Self::Opening => folder.opening(),
            Self::PurseGrid => folder.purse_grid(),
            Self::Families => folder.families(),
            Self::Errors => folder.errors(),
            Self::Standard => folder.standard(),
            Self::ThreePiles => folder.three_piles(),
            Self::Fair => folder.fair(),
            Self::Large => folder.large(),
            Self::Largest => folder.largest(),
            Self::Page => folder.page(),
        }
    }
}
