//! The value of the start, if a coin is tossed for who begins on equal carries.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Game, Side, Value, Variant};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::{Indexed, Solution, Values, solve_up_to};
use stonepurse_games::purses::{Beginning, Position, Purses};

use crate::variants::variants;

const HALF: Value = Value::from_halves(1);

/// What a tossed tie does to the values of some variants, under one reading.
#[derive(Serialize, Deserialize)]
pub(crate) struct Tossed {
    pub reading: String,
    pub variants: usize,
    /// The variants in which Red's expected value is not 0: the flags of each, and that value.
    pub uneven: Vec<(String, Value)>,
}

impl Tossed {
    pub(crate) fn over(sizes: &str, reading: &str, control: &Control) -> Result<Self> {
        let games = variants::<Purses>(&[&format!("{sizes} {reading}")])?;
        let mut uneven = Vec::new();
        for (done, game) in (0..).zip(&games) {
            control.progress("tossing", done, games.len() as u64)?;
            let value = value(game, &control.silent())?;
            uneven.extend((value != Value::ZERO).then(|| (game.flags(), value)));
        }
        control.progress("tossing", games.len() as u64, games.len() as u64)?;
        Ok(Self { reading: reading.into(), variants: games.len(), uneven })
    }
}

/// Red's expected value at the start.
fn value(game: &Purses, control: &Control) -> Result<Value> {
    let stage_two = &solve_up_to(game, game.rules().coins, control)?;
    let control = &control.beside(stage_two.bytes());
    let red_gets = |least| {
        Proof { stage_two, least, known: FxHashMap::default(), control }.red_gets(&game.start())
    };
    let mut value = Value::ZERO;
    while red_gets(value + HALF)? {
        value = value + HALF;
    }
    while !red_gets(value)? {
        value = value - HALF;
    }
    Ok(value)
}

/// Red's expected value once the last coin is placed.
fn expected(stage_two: &Solution<Purses>, position: &Position) -> Result<Value> {
    let rule = Beginning::of(stage_two, position)?;
    Ok(if rule.red_carry == rule.green_carry {
        Value::from_halves((rule.red_begins + rule.green_begins).halves() / 2)
    } else {
        rule.begun_by(rule.begins)
    })
}

/// How far a layout is from its mirror image: the differences in coins, summed over the purses.
fn asymmetry(position: &Position) -> u16 {
    let commons = position.commons();
    commons.iter().zip(commons.iter().rev()).map(|(&left, &right)| left.abs_diff(right)).sum()
}

/// A search of stage one for whether Red can get at least `least`. The move that leaves the most
/// symmetric layout is nearly always good enough, so it is tried first, and few layouts are
/// visited.
struct Proof<'a> {
    stage_two: &'a Solution<Purses>,
    least: Value,
    known: FxHashMap<Position, bool>,
    control: &'a Control,
}

impl Proof<'_> {
    fn red_gets(&mut self, position: &Position) -> Result<bool> {
        let game = self.stage_two.game();
        if u32::from(position.in_play()) == game.rules().coins {
            return Ok(expected(self.stage_two, position)? >= self.least);
        } else if let Some(&known) = self.known.get(position) {
            return Ok(known);
        }
        self.control.check()?;
        let len = self.known.len();
        self.control.afford(len as u64, (4 * len * size_of::<(Position, bool)>()) as f64)?;

        let movers_wish = game.to_move(position) == Side::Red;
        let mut gets = !movers_wish;
        let mut moves = game.moves(position);
        moves.sort_by_key(|(_, next)| asymmetry(next));
        for (_, next) in &moves {
            if self.red_gets(next)? == movers_wish {
                gets = movers_wish;
                break;
            }
        }
        self.known.insert(*position, gets);
        Ok(gets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn minimax(stage_two: &Solution<Purses>, position: &Position) -> Value {
        let game = stage_two.game();
        if game.can_cycle(position) {
            return expected(stage_two, position).unwrap();
        }
        let moves = game.moves(position);
        let values = moves.iter().map(|(_, next)| minimax(stage_two, next));
        if position.turn() == Side::Red { values.max() } else { values.min() }.unwrap()
    }

    /// The starters other than `weaker` are included because they give values on both sides of 0.
    #[test]
    fn it_is_the_value_of_plain_minimax() {
        let sizes =
            "--purses 1..4 --coins 2..8 --starter weaker,stronger,red,green --passing free,never";
        let mut values = Vec::new();
        for game in variants::<Purses>(&[sizes]).unwrap() {
            let solution = stonepurse_engine::solve::solve(&game, &Control::new()).unwrap();
            let right = minimax(&solution, &game.start());
            assert_eq!(value(&game, &Control::new()).unwrap(), right, "{}", game.flags());
            values.push(right);
        }
        assert!(values.iter().any(|&value| value != Value::ZERO));
    }
}
