//! What can be learnt from solved values. Each part is written once, over the traits in `values`.

pub(crate) mod choices;
pub(crate) mod distance;
pub(crate) mod export;
pub(crate) mod probe;
pub(crate) mod reach;
pub(crate) mod verify;
pub(crate) mod walk;
pub(crate) mod wording;
