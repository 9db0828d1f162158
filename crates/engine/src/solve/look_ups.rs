//! Many look-ups at once. Their cells lie far apart, so one by one each would wait for memory.

use crate::error::Result;
use crate::model::Value;
use crate::runtime::Control;

/// The processor still knows the pages of so many cells when they are read.
const AHEAD: usize = 256;

/// `find` says where the cell of a position is, and asks the processor for it. Some positions later,
/// `read` gets that answer.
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
