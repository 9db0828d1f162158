//! Reading and writing the stone game's positions and moves.

use std::fmt;

use itertools::Itertools;

use super::{Move, Position, Rules, Stones, rules};
use crate::error::{Error, Result};
use crate::model::notation::{numbers, pair, side, tidy, total};
use crate::model::{Described, Game, RuleOption, Side, Variant};
use crate::text::quoted;

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let piles = self
            .piles()
            .iter()
            .format_with(",", |[red, green], f| f(&format_args!("{red}:{green}")));
        let [red, green] = self.reserves;
        write!(f, "{piles}/{red}:{green}/{}", self.turn.letter())
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.laid.iter().all(|&count| count == 0) {
            return f.write_str("pass");
        }
        write!(f, "{}", self.laid().iter().format("+"))
    }
}

fn fields(text: &str) -> Option<(Vec<[u32; 2]>, [u32; 2], Side)> {
    let (piles, reserves, turn) = text.split('/').collect_tuple()?;
    let piles = piles.split(',').map(|pile| pair(pile, ':')).collect::<Option<_>>()?;
    Some((piles, pair(reserves, ':')?, side(turn)?))
}

impl Variant for Stones {
    const NAME: &'static str = "stones";
    type Rules = Rules;

    fn new(rules: Rules) -> Result<Self> {
        let stones = rules.check()?;
        Ok(Self { rules: Rules { stones: Some(stones), ..rules }, stones: stones as u16 })
    }

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let Some((piles, reserves, turn)) = fields(&tidy(text)) else {
            return Err(Error::Notation(format!(
                "{} is not a position; write PILES/RESERVES/TURN with red:green pairs, like {}",
                quoted(text),
                self.start()
            )));
        };
        let impossible = |why| Err(Error::ImpossiblePosition(format!("{}: {why}", quoted(text))));
        let norms = &self.rules.piles;
        if piles.len() != norms.len() {
            return impossible(format!(
                "it has {} piles, but --piles has {}",
                piles.len(),
                norms.len()
            ));
        }
        let mut position = Position { turn, ..self.start() };
        for (at, (pile, &norm)) in piles.iter().zip(norms).enumerate() {
            if total(pile) >= norm.into() {
                let (number, height) = (at + 1, total(pile));
                return impossible(format!(
                    "pile {number} holds {height} stones, but is taken at its norm of {norm}"
                ));
            }
            position.piles[at] = pile.map(|count| count as u8);
        }
        for side in [Side::Red, Side::Green] {
            let living = total(piles.iter().chain([&reserves]).map(|pair| &pair[side.index()]));
            if living > self.stones.into() {
                return impossible(format!(
                    "{side} has {living} stones, but only {} exist (--stones)",
                    self.stones
                ));
            }
        }
        position.reserves = reserves.map(|count| count as u16);
        Ok(position)
    }
}

impl Described for Stones {
    const OPTIONS: &'static [RuleOption] = rules::OPTIONS;

    fn objection(&self, position: &Position, text: &str) -> Error {
        let len = self.rules.piles.len();
        let hand = self.hand(position.reserve(position.turn).into());
        let laid = numbers(text, '+').filter(|laid| laid.len() == len);
        let why = match laid {
            _ if text == "pass" => "you may pass only when you have no legal lay".into(),
            None => {
                let example = self.moves(position).pop().map(|(step, _)| step.to_string());
                return Error::Notation(format!(
                    "{} is not a move; write the stones for each of the {len} piles, like {}",
                    quoted(text),
                    example.unwrap_or_default()
                ));
            }
            Some(_) if !self.can_lay(position, position.turn) => {
                "you have no legal lay, so you must pass".into()
            }
            Some(laid) if !(hand.least.into()..=hand.most.into()).contains(&total(&laid)) => {
                let wanted = [hand.least, hand.most].iter().dedup().join(" to ");
                format!("this turn must lay {wanted} of your stones, not {}", total(&laid))
            }
            Some(laid) => {
                let room = |pile| self.room(position, pile);
                match (0..len).find(|&pile| laid[pile] > self.rules.fit(room(pile))) {
                    Some(pile) => format!(
                        "no pile may pass its norm, and pile {} has room for {}",
                        pile + 1,
                        room(pile)
                    ),
                    None if laid.iter().join("+") != text => "write no leading zeros".into(),
                    None => "the stones must go into at least two piles".into(),
                }
            }
        };
        Error::IllegalMove(why)
    }

    fn part_names(&self) -> Vec<String> {
        let places = (1..=self.rules.piles.len()).map(|pile| format!("pile{pile}"));
        let places = places.chain(["reserve".into()]);
        places.flat_map(|place| [format!("{place}_red"), format!("{place}_green")]).collect()
    }

    fn parts(&self, position: &Position) -> Vec<u16> {
        let laid = position.piles().iter().flatten().map(|&count| count.into());
        laid.chain(position.reserves).collect()
    }
}
