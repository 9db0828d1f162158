//! The variants that a part is about, from flags as `sweep` takes them.

use itertools::Itertools;

use crate::app::{Registry, Sweep};
use crate::error::Result;
use crate::model::Variant;
use crate::model::options::split_flags;

/// The variants of several sweeps, each once.
pub(super) fn sweep<G: Variant>(sweeps: &[&str]) -> Result<Sweep> {
    let sweeps = sweeps.iter().map(|flags| split_flags(flags)).collect_vec();
    Sweep::joining(
        Registry::standard().kind(G::NAME)?,
        &sweeps.iter().map(Vec::as_slice).collect_vec(),
    )
}

/// The same, in their own type.
pub(super) fn variants<G: Variant>(sweeps: &[&str]) -> Result<Vec<G>> {
    sweep::<G>(sweeps)?.variants().map(|variant| G::new(variant.rules.typed()?)).collect()
}
