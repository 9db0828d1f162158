//! Kalah's options and their limits.

use serde::{Deserialize, Serialize};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::options::check_range;
use stonepurse_engine::model::{OptionKind, RuleOption};

pub(super) const MAX_PITS: usize = 8;

/// Whether a last seed in an empty pit is banked when the opposite pit is empty too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EmptyCapture {
    /// The seed goes to the mover's store.
    #[default]
    Yes,
    /// The seed stays in its pit.
    No,
}

/// The options of Kalah.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// The pits of each side, from 1 to 8. The default is 6.
    pub pits: u32,
    /// The seeds in each pit, at most 255 on the whole board. The default is 3.
    pub seeds: u32,
    /// Whether a last seed in an empty pit is banked even with no seeds opposite.
    pub empty_capture: EmptyCapture,
}

impl Default for Rules {
    fn default() -> Self {
        Self { pits: 6, seeds: 3, empty_capture: EmptyCapture::default() }
    }
}

pub(super) const OPTIONS: &[RuleOption] = &[
    RuleOption::new("pits", OptionKind::Number, "Pits on each side"),
    RuleOption::new("seeds", OptionKind::Number, "Seeds in each pit").sharing_endgames(),
    RuleOption::new(
        "empty-capture",
        OptionKind::Choice(&["yes", "no"]),
        "Whether a last seed is banked with no seeds opposite",
    ),
];

impl Rules {
    pub(super) fn check(&self) -> Result<()> {
        check_range("pits", self.pits, 1..=MAX_PITS as u32)?;
        check_range("seeds", self.seeds, 1..=u32::from(u8::MAX) / (2 * self.pits))
    }
}
