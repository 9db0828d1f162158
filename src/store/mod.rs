//! Where solved values are kept.

pub(crate) mod table;
