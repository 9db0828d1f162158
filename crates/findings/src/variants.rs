//! The variants that a part is about, from flags as `sweep` takes them.

use itertools::Itertools;
use stonepurse_engine::app::Sweep;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::Variant;
use stonepurse_engine::model::options::split_flags;
use stonepurse_engine::runtime::Control;

/// The flags of each reading of the rules: first our defaults, and then one change at a time.
pub(super) const STONE_READINGS: [&str; 5] =
    ["", "--last-lay nothing", "--endless draw", "--capture immediate", "--short-hand spread"];
pub(super) const PURSE_READINGS: [&str; 6] =
    ["", "--tie green", "--first-move carry", "--passing never", "--undo single", "--undo allowed"];

/// `flags` joined with each of the `readings` in turn.
pub(super) fn under(flags: &str, readings: &[&str]) -> Vec<String> {
    readings.iter().map(|reading| format!("{flags} {reading}")).collect()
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
