//! How to play a variant of the purse game, and what to know of a position.

use itertools::Itertools;
use stonepurse_engine::model::{BySide, Game, Presentation, Score, Side, Terms, Trail};
use stonepurse_engine::text::counted;

use super::{DIRECTIONS, FirstMove, Move, Passing, Phase, Position, Purses, Rules, Starter, Undo};

impl Presentation<Self> for Purses {
    fn terms(&self) -> Terms {
        Terms { progress: "a banked coin", ..Terms::BANKING }
    }

    fn score(&self, position: &Position) -> Option<Score> {
        Some(Score::of(BySide::from_fn(|side| position.banked(side))))
    }

    fn remark(&self, position: &Position) -> Option<String> {
        remark(self, position)
    }

    fn barred(&self, position: &Position) -> Vec<Move> {
        if position.phase == Phase::Placing || self.result(position).is_some() {
            return Vec::new();
        }
        let legal = self.moves(position);
        let filled = (1..=position.len).filter(|&purse| position.row[usize::from(purse)] > 0);
        let carries =
            filled.cartesian_product(DIRECTIONS).map(|(from, way)| Move::Carry(from, way));
        carries.filter(|carry| legal.iter().all(|(step, _)| step != carry)).collect()
    }

    fn trail(&self, position: &Position, step: &Move) -> Trail {
        let places = match *step {
            Move::Place(purse) => vec![purse.into()],
            Move::Carry(from, way) | Move::Sow(from, way) => {
                self.path(from.into(), way, position.row[usize::from(from)]).collect()
            }
            Move::Pass => Vec::new(),
        };
        Trail { places, taken: Vec::new() }
    }

    fn picture(&self, position: &Position) -> Option<String> {
        Some(super::board::picture(self, position))
    }

    fn guide(&self) -> Vec<String> {
        paragraphs(&self.rules)
    }
}

fn paragraphs(rules: &Rules) -> Vec<String> {
    let Rules { purses, coins, undo, passing, .. } = *rules;
    let placing = format!(
        "Red's purse is at one end and Green's at the other, with {} between them. In stage one \
         the players take turns to place a coin in a common purse, until all {coins} are in.",
        counted(purses.into(), "common purse"),
    );
    let opening = match rules.first_move {
        FirstMove::Any => "",
        FirstMove::Carry => {
            " The first move must be a carry that brings that player as many coins as any would, \
             if there is a carry at all."
        }
    };
    let lifting = "In stage two, lift all the coins from a common purse and walk left or right, a \
        purse for each coin, turning round at the ends. Either carry them all to the last step, or \
        sow one at every step. Coins in a player's purse are banked: they stay, whoever put them in.";
    let ban = match undo {
        Undo::Banned => "Coins that were just carried into an empty purse may not be carried back.",
        Undo::Single => {
            "Coins that were just carried into an empty purse may not be carried back, but a \
             single coin may."
        }
        Undo::Allowed => "You may carry back what the opponent has just carried.",
    };
    let end = match passing {
        Passing::Free => {
            "You may pass. Two passes in a row end the game, as do empty common purses."
        }
        Passing::Never => "You may not pass. The game ends when the common purses are empty.",
    };
    vec![
        placing,
        beginner(rules) + opening,
        lifting.into(),
        format!("A carry may not end where it began. {ban}"),
        format!("{end} The fuller purse wins, and endless play is judged so too."),
        "The move p1 places a coin in purse 1, c1l carries from it to the left, and s1r sows from \
         it to the right."
            .into(),
    ]
}

fn beginner(rules: &Rules) -> String {
    let size = match rules.starter {
        Starter::Red => return "Red always begins stage two.".into(),
        Starter::Green => return "Green always begins stage two.".into(),
        Starter::Weaker => "smaller",
        Starter::Stronger => "larger",
    };
    format!(
        "A player's best carry is the most coins that one carry could bring into their own purse. \
         Whoever then has the {size} one begins stage two, and on a tie {} does.",
        Side::from(rules.tie),
    )
}

pub(super) fn remark(game: &Purses, position: &Position) -> Option<String> {
    let mover = position.turn;
    Some(match position.phase {
        Phase::Placing => {
            let left = game.rules.coins - u32::from(position.in_play());
            format!("{} still to place.", counted(left.into(), "coin"))
        }
        Phase::Over => "Both passed.".into(),
        _ if position.in_play() == 0 => "The common purses are empty.".into(),
        Phase::Passed => {
            format!("{} has just passed. If {mover} passes too, the game ends.", !mover)
        }
        Phase::Banned { from, to } => {
            format!("The coins in purse {from} may not be carried back to purse {to}.")
        }
        Phase::Placed if game.must_carry(position) => {
            format!("{mover} must open with a best carry, if there is a carry at all.")
        }
        Phase::Placed | Phase::Moving => return None,
    })
}
