//! How the player with the weaker best carry fares, with the first move of stage two and without it.

use serde::{Deserialize, Serialize};
use stonepurse_engine::analysis::tally::{Comparisons, Outcomes};
use stonepurse_engine::analysis::walk::Extent;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Side, Variant};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::{Indexed, solve};
use stonepurse_games::purses::{Beginning, Purses, Tier};

/// Counts over the layouts that stage one can end in, and whose best carries are unequal.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Weaker {
    pub flags: String,
    /// The weaker player's outcomes if he begins.
    pub begins: Outcomes,
    /// His outcomes if the opponent begins.
    pub waits: Outcomes,
    /// How he stands if a tossed coin chooses who begins.
    pub tossed: Comparisons,
}

impl Weaker {
    pub(crate) fn of(game: &Purses, control: &Control) -> Result<Self> {
        let solution = solve(game, control)?;
        let plan = solution.plan();
        let mut counts = Self { flags: game.flags(), ..Self::default() };
        Extent::listed(plan, plan.space().number(Tier::Placed)).for_each(plan, control, |at| {
            let rule = Beginning::of(&solution, &at)?;
            if rule.red_carry != rule.green_carry {
                let weaker =
                    if rule.red_carry < rule.green_carry { Side::Red } else { Side::Green };
                let [begins, waits] =
                    [weaker, !weaker].map(|first| rule.begun_by(first).seen_by(weaker, Side::Red));
                counts.begins += Outcomes::of(begins);
                counts.waits += Outcomes::of(waits);
                counts.tossed += Comparisons::of(begins + waits);
            }
            Ok(())
        })?;
        Ok(counts)
    }
}
