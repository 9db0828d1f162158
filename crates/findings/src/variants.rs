//! The variants that a part is about, from flags as `sweep` takes them.

use itertools::Itertools;
use stonepurse_engine::app::Sweep;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::Variant;
use stonepurse_engine::model::options::split_flags;
use stonepurse_engine::runtime::Control;

use crate::data::Swept;

/// One way to settle a doubt in the rules, or to leave a rule out.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Reading {
    pub flags: &'static str,
    pub words: &'static str,
}

const fn reading(flags: &'static str, words: &'static str) -> Reading {
    Reading { flags, words }
}

pub(super) const OURS: Reading = reading("", "our rules");
pub(super) const NO_LAST_LAY: Reading = reading("--last-lay nothing", "equal captures are a draw");
pub(super) const ENDLESS_DRAW: Reading = reading("--endless draw", "endless play is a draw");
pub(super) const TIE_GREEN: Reading = reading("--tie green", "Green begins on equal carries");
pub(super) const NO_PASSING: Reading = reading("--passing never", "nobody may pass");
pub(super) const RED_BEGINS: Reading = reading("--starter red", "Red always begins stage two");

/// First our rules, and then one change at a time.
pub(super) const STONE_READINGS: [Reading; 5] = [
    OURS,
    NO_LAST_LAY,
    ENDLESS_DRAW,
    reading("--capture immediate", "a pile is taken the moment it fills"),
    reading("--short-hand spread", "a player's last two stones must use two piles"),
];
pub(super) const PURSE_READINGS: [Reading; 6] = [
    OURS,
    TIE_GREEN,
    reading("--first-move carry", "stage two opens with the best carry"),
    NO_PASSING,
    reading("--undo single", "a single coin may be carried straight back"),
    reading("--undo allowed", "any coins may be carried straight back"),
];

impl Reading {
    /// Whether a variant's flags, beyond its size, are those of this reading.
    pub(super) fn is_of(self, game: &impl Variant) -> bool {
        const SIZES: [&str; 3] = ["piles", "purses", "coins"];
        let flags = game.flags();
        let others = split_flags(&flags).into_iter().filter(|(name, _)| !SIZES.contains(name));
        others.eq(split_flags(self.flags))
    }

    /// The `rows` that have this reading.
    pub(super) fn among<G: Variant>(
        self,
        rows: &[Swept<G>],
    ) -> impl Iterator<Item = &Swept<G>> + Clone {
        rows.iter().filter(move |row| self.is_of(&row.game))
    }
}

/// `flags` joined with each of the `readings` in turn.
pub(super) fn under(flags: &str, readings: &[Reading]) -> Vec<String> {
    readings.iter().map(|reading| format!("{flags} {}", reading.flags)).collect()
}

/// One sweep over the variants of several sets of flags. Each variant comes only once.
pub(super) fn sweep<G: Variant>(sweeps: &[impl AsRef<str>]) -> Result<Sweep> {
    let sweeps = sweeps.iter().map(|flags| split_flags(flags.as_ref())).collect_vec();
    Sweep::joining(
        &*stonepurse_games::kind(G::NAME),
        &sweeps.iter().map(Vec::as_slice).collect_vec(),
        &Control::new(),
    )
}

/// The variants of [`sweep`], as games of type `G`.
pub(super) fn variants<G: Variant>(sweeps: &[impl AsRef<str>]) -> Result<Vec<G>> {
    sweep::<G>(sweeps)?.variants().map(|variant| G::new(variant.rules.typed()?)).collect()
}
