//! Measures every engine. `bench` and `cargo bench --bench engines` both run this one list.

mod list;
mod suite;

pub use list::{Benchmark, Work, benchmarks};
pub use suite::{Measurement, Suite, signature};
