//! Going through the layers of an index: all their positions, or a seeded sample.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::model::Layer;
use crate::runtime::Control;

/// About the bytes that a pass with distances takes for each position of a layer.
const BYTES_PER_POSITION: f64 = 400.0;

/// Refuses a pass that holds this many positions of one layer at once.
pub(crate) fn afford_layer(largest: u64, control: &Control) -> Result<()> {
    control.afford(largest, largest as f64 * BYTES_PER_POSITION)
}

/// Refuses a pass over whole layers, if the largest is too large.
pub(crate) fn afford_layers(layers: &[(Layer, u64)], control: &Control) -> Result<()> {
    afford_layer(layers.iter().map(|layer| layer.1).max().unwrap_or(0), control)
}

/// Calls `visit` with each layer in turn, and reports progress by their sizes.
pub(crate) fn for_each_layer(
    task: &'static str,
    layers: &[(Layer, u64)],
    control: &Control,
    mut visit: impl FnMut(Layer) -> Result<()>,
) -> Result<()> {
    let (mut done, total) = (0, layers.iter().map(|layer| layer.1).sum());
    control.progress(task, done, total)?;
    layers.iter().try_for_each(|&(layer, len)| {
        visit(layer)?;
        done += len;
        control.progress(task, done, total)
    })
}

/// `count` distinct numbers below `total`, or all of them, by Floyd's method.
pub(crate) fn sample(count: u64, total: u64, rng: &mut fastrand::Rng) -> BTreeSet<u64> {
    let mut chosen = BTreeSet::new();
    for last in total.saturating_sub(count)..total {
        if !chosen.insert(rng.u64(..=last)) {
            chosen.insert(last);
        }
    }
    chosen
}
