//! Rules of thumb for the stone game, from the simplest to the strongest.

use stonepurse_games::stones::Stones;

use crate::strength::{Candidate, Rule};

/// The rules were chosen on the first variant, and the others test them.
pub(crate) const VARIANTS: [&str; 3] = ["--piles 5,10,15", "--piles 4,8,12", "--piles 7,9,11"];

fn laid(candidate: &Candidate<Stones>) -> i32 {
    candidate.step.laid().iter().map(|&stones| i32::from(stones)).sum()
}

/// How many piles the move leaves with exactly four free places.
fn fours(Candidate { game, to, .. }: &Candidate<Stones>) -> i32 {
    (0..to.piles().len()).filter(|&pile| game.room(to, pile) == 4).count() as i32
}

/// The stones that the move lays in the pile with the most free places.
fn in_roomiest(Candidate { game, from, step, .. }: &Candidate<Stones>) -> i32 {
    let roomiest = (0..from.piles().len()).max_by_key(|&pile| game.room(from, pile));
    roomiest.map_or(0, |pile| step.laid()[pile].into())
}

pub(crate) const RULES: [Rule<Stones>; 4] = [
    Rule {
        name: "Grab",
        text: "Capture as many stones as you can.",
        worth: |candidate| [candidate.balance(1), 0, 0, 0],
    },
    Rule {
        name: "Count the reply",
        text: "Make what you capture, less what the opponent can capture in reply, as large as you \
               can. Among equal moves, lay the fewest stones.",
        worth: |candidate| [candidate.balance(2), -laid(candidate), 0, 0],
    },
    Rule {
        name: "Leave four",
        text: "Count the reply. Among equal moves, leave as many piles as you can with exactly four \
               free places; then lay the fewest stones; then lay the fewest in the pile with the \
               most free places.",
        worth: |candidate| {
            [candidate.balance(2), fours(candidate), -laid(candidate), -in_roomiest(candidate)]
        },
    },
    Rule {
        name: "Count three moves",
        text: "Count the captures of your move, of the reply and of your next move. Among equal \
               moves, lay the fewest stones; then the fewest in the pile with the most free places.",
        worth: |candidate| [candidate.balance(3), -laid(candidate), -in_roomiest(candidate), 0],
    },
];
