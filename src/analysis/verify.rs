//! Proves stored values right with the plain rules.
//!
//! Two things together make the proof. Every value is the best of its moves. And every gain over
//! endless play, for either side, can be forced by moves that keep the value. Without the second,
//! a cycle of positions could hold up any value.

use rayon::prelude::*;

use super::choices::Evaluation;
use super::probe::Prober;
use super::walk::{afford_layers, for_each_layer};
use crate::error::Result;
use crate::model::{Index, Indexed};
use crate::runtime::Control;

/// Checks every value of a [`Table`](crate::Table) or a [`Solution`](crate::Solution), also after
/// a ban or a pass. Returns how many positions it checked.
///
/// # Errors
/// [`WrongValue`](crate::Error::WrongValue) with the first wrong position,
/// [`TooLarge`](crate::Error::TooLarge) if a layer would not fit in memory, and as [`Values::value`].
pub fn verify<V: Indexed>(values: &V, control: &Control) -> Result<u64> {
    let (index, mut checked) = (values.index(), 0);
    let layers = index.layers();
    afford_layers(&layers, control)?;
    for_each_layer("verifying", &layers, control, |layer| {
        let mut positions = index.positions_in(layer);
        let flagged: Vec<_> =
            positions.par_iter().flat_map_iter(|at| index.with_flags(at)).collect();
        positions.extend(flagged);
        checked += positions.len() as u64;
        Prober::map(values, &positions, control, |prober, at| prober.prove(at)).map(drop)
    })?;
    Ok(checked)
}

/// Holds about `count` positions against their successors, and returns how many. They come from a
/// few layers, chosen by their sizes, since a solution may have to solve a layer again.
#[cfg(feature = "cli")]
pub(crate) fn check_sample<V: Indexed>(
    values: &V,
    (count, seed): (u64, u64),
    control: &Control,
) -> Result<u64> {
    const LAYERS: u64 = 16;
    let (index, mut rng, mut checked) = (values.index(), fastrand::Rng::with_seed(seed), 0);
    let layers = index.layers();
    let marks =
        super::walk::sample(LAYERS.min(count), layers.iter().map(|layer| layer.1).sum(), &mut rng);
    let (mut first, mut chosen) = (0, Vec::new());
    for (layer, len) in layers {
        let shares = marks.range(first..first + len).count() as u64;
        if shares > 0 {
            chosen.push((
                layer,
                len,
                (count.div_ceil(marks.len() as u64).saturating_mul(shares)).min(len),
            ));
        }
        first += len;
    }
    super::walk::afford_layer(chosen.iter().map(|layer| layer.2).max().unwrap_or(0), control)?;
    for (done, &(layer, len, count)) in chosen.iter().enumerate() {
        control.progress("checking", done as u64, chosen.len() as u64)?;
        let mut wanted = super::walk::sample(count, len, &mut rng).into_iter().peekable();
        let (mut number, mut positions) = (0, Vec::new());
        index.for_each_in(layer, |position| {
            if wanted.next_if_eq(&number).is_some() {
                positions.extend(index.with_flags(&position));
                positions.push(position);
            }
            number += 1;
        });
        positions.par_iter().try_for_each(|at| Evaluation::of(values, at).map(drop))?;
        checked += positions.len() as u64;
    }
    control.progress("checking", 1, 1).map(|()| checked)
}
