//! What the weaker-first-move rule does in one variant.

use serde::{Deserialize, Serialize};
use stonepurse_engine::analysis::record::Heading;
use stonepurse_engine::error::Result;
use stonepurse_engine::runtime::Control;
use stonepurse_games::purses::{Figures, Purses};

/// The part of a report that is about the rule. The rest of the report would take far longer.
#[derive(Serialize, Deserialize)]
pub(crate) struct RuleRow {
    #[serde(flatten)]
    pub heading: Heading,
    #[serde(flatten)]
    pub figures: Figures,
}

impl RuleRow {
    pub(crate) fn of(game: &Purses, control: &Control) -> Result<Self> {
        Ok(Self { heading: Heading::of(game), figures: Figures::solving(game, control)? })
    }
}
