//! What the weaker-first-move rule does in one variant.

use serde::{Deserialize, Serialize};

use crate::analysis::record::Heading;
use crate::error::Result;
use crate::games::purses::{Figures, Purses};
use crate::runtime::Control;

/// The part of a report that is about the rule. The rest would take far longer.
#[derive(Serialize, Deserialize)]
pub(in crate::findings) struct RuleRow {
    #[serde(flatten)]
    pub heading: Heading,
    #[serde(flatten)]
    pub figures: Figures,
}

impl RuleRow {
    pub(in crate::findings) fn of(game: &Purses, control: &Control) -> Result<Self> {
        Ok(Self { heading: Heading::of(game), figures: Figures::solving(game, control)? })
    }
}
