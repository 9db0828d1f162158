//! Many look-ups at once, with prefetching. Their cells lie far apart, so look-ups done one by one
//! would each wait for memory.

use crate::error::Result;
use crate::model::Value;
use crate::runtime::Control;

/// How many cells are prefetched before any is read. With so few, the processor still has the
/// addresses of their pages cached when it reads them.
const AHEAD: usize = 256;

/// Looks up `positions` in batches. `find` locates a position's cell and prefetches it. Once the
/// whole batch has been located, `read` gets each position with what `find` returned for it.
#[inline]
pub(super) fn find_then_read<P, F>(
    positions: &[P],
    control: &Control,
    find: impl Fn(&P) -> F,
    read: impl Fn(&P, F) -> Result<Value>,
) -> Result<Vec<Value>> {
    let mut values = Vec::with_capacity(positions.len());
    let mut found = Vec::with_capacity(AHEAD);
    for positions in positions.chunks(AHEAD) {
        control.check()?;
        found.extend(positions.iter().map(&find));
        for (position, found) in positions.iter().zip(found.drain(..)) {
            values.push(read(position, found)?);
        }
    }
    Ok(values)
}
