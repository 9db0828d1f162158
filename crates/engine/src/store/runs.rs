//! Cells of one byte as *runs* of equal cells, for arrays that have only a few values.
//!
//! ```text
//! cells   2 2 2 -2 -2 2 0 0 0
//! bytes   NEW 2  3   NEW -2  2   1   NEW 0  3
//! ```
//!
//! Most runs have the cell of the run before the last, so a run is mostly just its length. The
//! first two runs count as coming after runs of 0.

use std::mem::swap;

/// The next byte is the cell of the next run.
const NEW: u8 = 0;
/// This many cells, and then more of the same run.
const MORE: u8 = u8::MAX;

/// The most bytes that `len` cells take.
pub(super) fn most_bytes(len: usize) -> usize {
    3 * len
}

/// Every cell must fit a byte.
pub(super) fn encode(cells: &[i16]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let (mut expected, mut last) = (0, 0);
    for run in cells.chunk_by(i16::eq) {
        if run[0] != expected {
            bytes.extend([NEW, run[0] as u8]);
        }
        let (full, rest) = (run.len() / usize::from(MORE), run.len() % usize::from(MORE));
        bytes.extend(std::iter::repeat_n(MORE, full));
        bytes.extend((rest > 0).then_some(rest as u8));
        // A run that ends with `MORE` looks unfinished, so its cell stays the expected one.
        (expected, last) = if rest > 0 { (last, run[0]) } else { (run[0], last) };
    }
    bytes
}

/// Returns `None` unless the runs fill `cells` exactly.
pub(super) fn decode(bytes: &[u8], mut cells: &mut [i8]) -> Option<()> {
    let mut bytes = bytes.iter();
    let (mut expected, mut last) = (0, 0);
    while let Some(&byte) = bytes.next() {
        if byte == NEW {
            expected = bytes.next()?.cast_signed();
            continue;
        }
        cells.split_off_mut(..byte.into())?.fill(expected);
        if byte != MORE {
            swap(&mut expected, &mut last);
        }
    }
    cells.is_empty().then_some(())
}
