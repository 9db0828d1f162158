//! Tests of the library, through its public interface.

mod engines;
mod expected;
mod notation;
mod play;
mod search;
mod support;
mod tables;
