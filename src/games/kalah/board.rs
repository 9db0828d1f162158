//! Kalah for people.

use itertools::Itertools;

use crate::app::presented::Presented;
use crate::games::kalah::{Kalah, Position};
use crate::model::Side;

impl Presented for Kalah {
    const PIECE: &'static str = "seed";

    fn board(&self, position: &Position) -> String {
        let pit = |seeds: &u8| format!("({seeds:^3}) ");
        let green = position.pits(Side::Green).iter().rev().map(pit).join("");
        let red = position.pits(Side::Red).iter().map(pit).join("");
        let [red_store, green_store] = position.stores;
        format!(
            "  Green [{green_store:^3}] {}\n              {red}[{red_store:^3}] Red\n",
            green.trim_end()
        )
    }
}
