//! Kalah for people.

use itertools::Itertools;

use super::Presented;
use crate::game::Side;
use crate::game::kalah::{Kalah, Position};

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
