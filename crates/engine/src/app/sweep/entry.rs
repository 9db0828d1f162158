//! What one row of a sweep is about.

use std::sync::Arc;

use crate::analysis::record::Heading;
use crate::analysis::simulation::SimulationSettings;
use crate::app::any_game::{AnyGame, GameKind};
use crate::error::{Error, Result, Work};
use crate::runtime::Control;
use crate::runtime::memory::beyond_overhead;

pub(super) const MOST_VARIANTS: usize = 100_000;

/// A variant, and the games that are to be played in it.
#[derive(Clone)]
pub(super) struct Entry {
    pub heading: Heading,
    /// `None` if the variant exceeds a size limit of the rules.
    pub game: Option<Arc<dyn AnyGame>>,
    pub simulation: Option<SimulationSettings>,
    /// In a comparison, the key of the one option in which the variant differs from the first.
    pub changed: Option<String>,
}

impl Entry {
    /// The variant with these options, even if it exceeds a size limit of the rules.
    pub(super) fn new(kind: &dyn GameKind, options: &[(&str, &str)]) -> Result<Self> {
        let (heading, game) = match kind.game(options) {
            Ok(game) => (game.heading().clone(), Some(game)),
            Err(Error::RuleOption(flaw)) if flaw.is_past_limit => (kind.heading(options)?, None),
            Err(error) => return Err(error),
        };
        Ok(Self { heading, game, simulation: None, changed: None })
    }
}

/// About the bytes that a sweep keeps for this many entries: their rules, their games, and their
/// rows as records, as text and in a chart.
pub(super) fn bytes_of(entries: usize) -> u64 {
    const EACH: u64 = 7 << 10;
    beyond_overhead(entries as u64 * EACH)
}

/// Fails unless this many entries fit in memory.
pub(super) fn afford(entries: usize, control: &Control) -> Result<()> {
    if bytes_of(entries) > control.budget() {
        return Err(control.refusal(Work::Sweep, entries as u64, bytes_of(entries) as f64));
    }
    Ok(())
}

/// How many ways there are to pick one element from each of some lists, which have these `lengths`.
/// Fails above [`MOST_VARIANTS`].
pub(super) fn combinations(lengths: impl IntoIterator<Item = usize>) -> Result<usize> {
    let all = lengths.into_iter().try_fold(1, usize::checked_mul);
    all.filter(|&all| all <= MOST_VARIANTS).ok_or_else(|| {
        Error::Request(format!("a sweep takes at most {MOST_VARIANTS} variants; narrow its ranges"))
    })
}
