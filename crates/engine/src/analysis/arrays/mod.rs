//! Many positions as arrays of numbers, for programs that learn from them.

mod label;
mod moves;
mod parts;
mod population;

pub use self::label::Labels;
pub(crate) use self::label::{label, values_of};
pub(crate) use self::moves::{legal, step};
pub(crate) use self::parts::{Parts, push_row, row_names};
pub(crate) use self::population::Population;
use crate::error::{Error, Result};
use crate::runtime::Control;

/// An array of `rows` × `width` zeros, or an error if the array does not fit in memory.
fn zeros<T: bytemuck::Zeroable>(rows: usize, width: usize, control: &Control) -> Result<Vec<T>> {
    let bytes = rows as f64 * (width * size_of::<T>()) as f64;
    control.afford(rows as u64, bytes)?;
    bytemuck::try_zeroed_vec(rows.saturating_mul(width))
        .map_err(|()| Error::OutOfMemory(bytes as u64))
}
