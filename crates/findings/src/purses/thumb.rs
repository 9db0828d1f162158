//! Rules of thumb for the purse game, from the simplest to the strongest.

use stonepurse_engine::model::Side;
use stonepurse_games::purses::{Move, Purses};

use crate::strength::{Candidate, Rule};

/// The rules were chosen on the first two variants, and the others test them.
pub(crate) const VARIANTS: [&str; 4] =
    ["--purses 3", "--purses 5 --coins 20", "--purses 4 --coins 16", "--purses 6 --coins 14"];

/// For a placement, a number that is larger the nearer it is to the mover's own purse.
fn nearness(Candidate { from, step, .. }: &Candidate<Purses>) -> i32 {
    let Move::Place(purse) = **step else { return 0 };
    if from.turn() == Side::Red { -i32::from(purse) } else { purse.into() }
}

/// The mover's best carry after the move.
fn threat(Candidate { game, from, to, .. }: &Candidate<Purses>) -> i32 {
    game.best_carries(to)[from.turn()].into()
}

pub(crate) const RULES: [Rule<Purses>; 3] = [
    Rule {
        name: "Grab",
        text: "Place your coins anywhere. Then bank as many more coins for yourself than for the \
               opponent as you can.",
        worth: |candidate| [candidate.balance(1), 0, 0, 0],
    },
    Rule {
        name: "Count the reply",
        text: "Make what you bank, less what the opponent can bank in reply, as large as you can. \
               Among equal moves, bank the most at once.",
        worth: |candidate| [candidate.balance(2), candidate.balance(1), 0, 0],
    },
    Rule {
        name: "Build at home",
        text: "Place every coin next to your own purse. Then count the reply. Among equal moves, \
               prepare the largest carry for yourself; then bank the most at once.",
        worth: |candidate| {
            [nearness(candidate), candidate.balance(2), threat(candidate), candidate.balance(1)]
        },
    },
];
