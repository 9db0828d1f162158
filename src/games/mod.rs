//! The built-in games. Each folder holds all that is known of its game.

pub mod kalah;
pub mod purses;
mod ranking;
pub mod stones;

#[cfg(test)]
mod tests;
