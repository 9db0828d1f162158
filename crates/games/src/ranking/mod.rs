//! The ranking of rows of counts, which the purse game and Kalah share.

pub(crate) mod halves;
pub(crate) mod keys;
pub(crate) mod shift;
