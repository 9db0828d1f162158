//! The three encodings of Parquet that an export uses.
//!
//! They are written here in whole bytes, which the format allows, and zstd then finds more repeats
//! than in packed bits. With the general encoders of the `parquet` crate, an export takes at least
//! twice as long, and its file is a quarter larger.

use itertools::Itertools;

fn varint(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn zigzag(out: &mut Vec<u8>, number: i32) {
    varint(out, (number << 1 ^ number >> 31).cast_unsigned().into());
}

/// Numbers in their lowest `bytes` each, which are 1, 2 or 4, and then zeros up to `len` numbers.
fn packed(out: &mut Vec<u8>, numbers: impl Iterator<Item = u32>, bytes: usize, len: usize) {
    let end = out.len() + len * bytes;
    match bytes {
        1 => out.extend(numbers.map(|number| number as u8)),
        2 => out.extend(numbers.flat_map(|number| (number as u16).to_le_bytes())),
        _ => out.extend(numbers.flat_map(u32::to_le_bytes)),
    }
    out.resize(end, 0);
}

/// The header of a bit-packed run with so many numbers, which come in groups of eight.
fn run_header(out: &mut Vec<u8>, len: usize) {
    varint(out, (len.div_ceil(8) as u64) << 1 | 1);
}

/// `RLE`, for the definition levels of an optional column.
pub(super) fn levels(out: &mut Vec<u8>, is_present: &[bool]) {
    let mut run = Vec::new();
    run_header(&mut run, is_present.len());
    let bits = |group: &[bool]| group.iter().rev().fold(0, |bits, &bit| bits << 1 | u8::from(bit));
    run.extend(is_present.chunks(8).map(bits));
    out.extend((run.len() as u32).to_le_bytes());
    out.extend(run);
}

/// `RLE_DICTIONARY`, for numbers whose dictionary has `entries` from `least` on, at most 2¹⁶.
pub(super) fn dictionary_indexes(out: &mut Vec<u8>, numbers: &[i32], least: i32, entries: usize) {
    let bytes = if entries <= 1 << 8 { 1 } else { 2 };
    out.push(8 * bytes as u8);
    run_header(out, numbers.len());
    let indexes = numbers.iter().map(|number| number.abs_diff(least));
    packed(out, indexes, bytes, numbers.len().next_multiple_of(8));
}

/// `DELTA_BINARY_PACKED`, for lengths.
pub(super) fn deltas(out: &mut Vec<u8>, lengths: &[i32]) {
    const MINIBLOCK: usize = 256;
    const MINIBLOCKS: usize = 8;
    for number in [MINIBLOCK * MINIBLOCKS, MINIBLOCKS, lengths.len()] {
        varint(out, number as u64);
    }
    zigzag(out, lengths.first().copied().unwrap_or(0));
    let is_short = lengths.iter().fold(0, |all, length| all | length) <= i8::MAX.into();
    let (least, bytes) = if is_short { (i8::MIN.into(), 1) } else { (i32::MIN, 4) };
    let deltas = lengths
        .array_windows()
        .map(|[before, length]| (length - before).abs_diff(least))
        .collect_vec();
    for block in deltas.chunks(MINIBLOCK * MINIBLOCKS) {
        zigzag(out, least);
        out.extend([8 * bytes as u8; MINIBLOCKS]);
        packed(out, block.iter().copied(), bytes, block.len().next_multiple_of(MINIBLOCK));
    }
}
