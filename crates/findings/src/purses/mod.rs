//! The findings on the purse game that take more than a sweep or a report.

pub(super) mod claims;
pub(super) mod rule;
pub(super) mod thumb;
pub(super) mod toss;
pub(super) mod weaker;
