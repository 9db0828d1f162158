//! The integers that kernels compute with, as vectors and as streams.

use fearless_simd::prelude::*;
use fearless_simd::{i8x16, i8x32, i16x16, i16x32};

use crate::error::Result;
use crate::model::{Sink, Source};

/// The cells that a kernel handles at once, whatever the width of the processor's registers.
pub(crate) const LANES: usize = 32;

/// Runs `$body` compiled for a [`Level`](fearless_simd::Level) that a kernel has chosen. All that
/// it calls with vectors must be `#[inline(always)]`.
macro_rules! with_simd {
    ($level:expr, $simd:ident => $body:expr) => {{
        use fearless_simd::{Level, Simd};
        match $level {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512($simd) => $simd.vectorize(#[inline(always)] || $body),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2($simd) => $simd.vectorize(#[inline(always)] || $body),
            #[cfg(target_arch = "x86_64")]
            level => {
                let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
                $body
            }
            #[cfg(not(target_arch = "x86_64"))]
            level => fearless_simd::dispatch!(level, $simd => $body),
        }
    }};
}
pub(crate) use with_simd;

/// The cells that are streamed at a time.
const BATCH: usize = 1 << 14;

/// A byte where the values allow it, and two where they do not.
pub(crate) trait Cell:
    fearless_simd::SimdIntElement
    + bytemuck::Pod
    + Into<i16>
    + std::ops::Neg<Output = Self>
    + Send
    + Sync
{
    /// Above every value. It and its negation stand for "no such move".
    const LIMIT: Self;

    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    type HalfVector<S: Simd>: SimdInt<S, Element = Self>;

    /// A number that the caller knows to fit.
    fn of(number: i32) -> Self;

    /// Whether this type holds values up to `largest`.
    fn holds(largest: usize) -> bool {
        largest < Into::<i16>::into(Self::LIMIT) as usize
    }

    #[inline(always)]
    fn splat<S: Simd>(simd: S, number: i32) -> Self::Vector<S> {
        SimdBase::splat(simd, Self::of(number))
    }

    /// The first [`LANES`] cells.
    #[inline(always)]
    fn load<S: Simd>(simd: S, cells: &[Self]) -> Self::Vector<S> {
        SimdBase::from_slice(simd, &cells[..LANES])
    }
}

macro_rules! cell {
    ($integer:ty, $vector:ident, $half:ident) => {
        impl Cell for $integer {
            const LIMIT: Self = <$integer>::MAX;
            type Vector<S: Simd> = $vector<S>;
            type HalfVector<S: Simd> = $half<S>;

            #[inline(always)]
            fn of(number: i32) -> Self {
                debug_assert!(Self::try_from(number).is_ok(), "{number} does not fit a cell");
                number as Self
            }
        }
    };
}
cell!(i8, i8x32, i8x16);
cell!(i16, i16x32, i16x16);

/// The bytes of a cell that holds values up to `largest`.
pub(crate) fn cell_size(largest: usize) -> f64 {
    if i8::holds(largest) { 1.0 } else { 2.0 }
}

pub(crate) fn write_cells(
    sink: &mut dyn Sink,
    stream: usize,
    cells: impl IntoIterator<Item = impl Into<i16>>,
) -> Result<()> {
    let (mut cells, mut batch) = (cells.into_iter(), Vec::with_capacity(BATCH));
    loop {
        batch.clear();
        batch.extend(cells.by_ref().take(BATCH).map(Into::into));
        if batch.is_empty() {
            return Ok(());
        }
        sink.write(stream, &batch)?;
    }
}

/// Reads `len` cells, and gives `take` each batch with the offset at which it begins.
pub(crate) fn read_batches(
    source: &mut dyn Source,
    stream: usize,
    len: usize,
    mut take: impl FnMut(usize, &[i16]) -> Result<()>,
) -> Result<()> {
    let mut batch = vec![0; BATCH.min(len)];
    (0..len).step_by(BATCH).try_for_each(|start| {
        let batch = &mut batch[..BATCH.min(len - start)];
        source.read(stream, batch)?;
        take(start, batch)
    })
}

pub(crate) fn read_cells<T: Cell>(
    source: &mut dyn Source,
    stream: usize,
    cells: &mut [T],
) -> Result<()> {
    read_batches(source, stream, cells.len(), |start, batch| {
        cells[start..].iter_mut().zip(batch).for_each(|(cell, &read)| *cell = T::of(read.into()));
        Ok(())
    })
}

/// Arranges records that are sections already, or a few sections one after another.
pub(crate) fn copy_sections(
    (records, sink): (&mut dyn Source, &mut dyn Sink),
    sections: &[u64],
    record_of: impl Fn(usize) -> usize,
) -> Result<()> {
    sections.iter().enumerate().try_for_each(|(section, &len)| {
        read_batches(records, record_of(section), len as usize, |_, batch| {
            sink.write(section, batch)
        })
    })
}

/// Cuts a slice into consecutive parts, so that threads can take one each.
pub(crate) fn cut<T>(mut slice: &mut [T], lens: impl IntoIterator<Item = usize>) -> Vec<&mut [T]> {
    let part =
        |len| slice.split_off_mut(..len).expect("the parts add up to no more than the slice");
    lens.into_iter().map(part).collect()
}
