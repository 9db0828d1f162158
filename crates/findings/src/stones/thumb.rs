//! Rules of thumb that a player could keep in mind.

use stonepurse_engine::analysis::choices::Evaluation;
use stonepurse_games::stones::Stones;

use crate::evidence::{Advice, Test};

/// In stones: what a move captures, the most that can be captured in reply, and what the move lays.
#[derive(Clone, Copy)]
pub(super) struct Exchange {
    pub taken: u32,
    pub offered: u32,
    pub laid: u32,
}

/// A rule of thumb, which advises the moves with the highest `worth`.
struct Rule {
    text: &'static str,
    worth: fn(&Exchange) -> i64,
}

fn balance(exchange: &Exchange) -> i64 {
    i64::from(exchange.taken) - i64::from(exchange.offered)
}

const RULES: [Rule; 5] = [
    Rule { text: "Capture as many stones as you can", worth: |exchange| exchange.taken.into() },
    Rule {
        text: "Leave as few to capture as you can",
        worth: |exchange| -i64::from(exchange.offered),
    },
    Rule { text: "Lay as few stones as you may", worth: |exchange| -i64::from(exchange.laid) },
    Rule {
        text: "Make what you capture, less what you leave to capture, as large as you can",
        worth: balance,
    },
    Rule {
        text: "Make what you capture, less what you leave to capture, as large as you can, with as few stones as will do",
        worth: |exchange| 100 * balance(exchange) - i64::from(exchange.laid),
    },
];

/// How each of the rules fares.
#[derive(Default)]
pub(super) struct RulesOfThumb([Advice; RULES.len()]);

impl RulesOfThumb {
    pub(super) fn tests(&self) -> Vec<Test> {
        self.0.iter().zip(RULES).map(|(advice, rule)| advice.test(rule.text)).collect()
    }

    /// Counts a position for each rule. `exchanges` has an entry for each of `evaluation.choices`.
    pub(super) fn add(&mut self, evaluation: &Evaluation<Stones>, exchanges: &[Exchange]) {
        for (advice, Rule { worth, .. }) in self.0.iter_mut().zip(RULES) {
            let most = exchanges.iter().map(worth).max();
            advice.add(evaluation, |at| Some(worth(&exchanges[at])) == most, String::new);
        }
    }
}

impl std::ops::AddAssign for RulesOfThumb {
    fn add_assign(&mut self, later: Self) {
        self.0.iter_mut().zip(later.0).for_each(|(advice, later)| *advice += later);
    }
}
