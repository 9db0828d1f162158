//! The stone game for people.

use crate::app::presented::{Presented, headline, result_in_words};
use crate::games::stones::{Endless, Move, Position, Stones};
use crate::model::{Outcome, Side, Value, Variant};

impl Presented for Stones {
    const PIECE: &'static str = "stone";

    fn board(&self, position: &Position) -> String {
        let mut board = String::new();
        for (pile, (&[red, green], norm)) in
            position.piles().iter().zip(&self.rules().piles).enumerate()
        {
            let (red, green) = ("R".repeat(red.into()), "G".repeat(green.into()));
            let room = ".".repeat(self.room(position, pile) as usize);
            board += &format!(
                "  pile {}  {:>3}/{norm:<3} {red}{green}{room}\n",
                pile + 1,
                position.height(pile)
            );
        }
        for side in [Side::Red, Side::Green] {
            let (reserve, captured) =
                (position.reserve(side), self.stones() - position.living(!side));
            board += &format!("  {side:<5}   {reserve:>3} in reserve, {captured} captured\n");
        }
        board
    }

    fn headline(&self, value: Value) -> String {
        match (self.rules().endless, value.outcome()) {
            (Endless::Draw, Outcome::Win) => {
                "With best play Red wins, so moving first wins the game.".into()
            }
            (Endless::Draw, Outcome::Loss) => {
                "With best play Green wins, so moving first loses the game.".into()
            }
            (_, Outcome::Draw) => headline::<Self>(value),
            _ if value.halves() % 2 == 0 => headline::<Self>(value) + " Play never ends.",
            _ => headline::<Self>(value) + " Laying last counts as half a stone.",
        }
    }

    fn result_in_words(&self, value: Value, side: Side) -> String {
        match (self.rules().endless, value.outcome()) {
            (Endless::Draw, Outcome::Win) => format!("{side} wins"),
            (Endless::Draw, Outcome::Loss) => format!("{} wins", !side),
            _ => result_in_words::<Self>(value, side),
        }
    }

    fn trail(&self, _position: &Position, step: &Move) -> Vec<usize> {
        step.laid()
            .iter()
            .enumerate()
            .flat_map(|(pile, &count)| std::iter::repeat_n(pile, count.into()))
            .collect()
    }
}
