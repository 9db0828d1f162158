//! Measures every engine. The `bench` command and `cargo bench --bench engines` both run the list
//! that [`benchmarks`] returns.

mod list;
mod suite;

pub use list::{Benchmark, Work, benchmarks};
pub use suite::{Measurement, Suite, signature};
