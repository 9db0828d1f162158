//! Reading and writing Kalah's positions and moves.

use std::fmt;

use itertools::Itertools;

use super::{Kalah, Move, Position, Rules, Sowing, rules};
use crate::error::{Error, Result};
use crate::model::notation::{number, numbers, side, tidy, total};
use crate::model::{Described, Game, RuleOption, Side, Variant};
use crate::text::quoted;

const SIDES: [Side; 2] = [Side::Red, Side::Green];

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for side in SIDES {
            write!(f, "{}/{}/", self.pits(side).iter().format(","), self.store(side))?;
        }
        write!(f, "{}", self.turn.letter())
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

fn fields(text: &str) -> Option<([Vec<u32>; 2], [u32; 2], Side)> {
    let (red, red_store, green, green_store, turn) = text.split('/').collect_tuple()?;
    let pits = [numbers(red, ',')?, numbers(green, ',')?];
    Some((pits, [number(red_store)?, number(green_store)?], side(turn)?))
}

impl Variant for Kalah {
    const NAME: &'static str = "kalah";
    type Rules = Rules;

    fn new(rules: Rules) -> Result<Self> {
        rules.check()?;
        let sowings =
            |seeds| std::array::from_fn(|pit| Sowing::new(rules.pits as usize, pit, seeds));
        Ok(Self {
            sowings: (0..=(2 * rules.pits * rules.seeds) as u8).map(sowings).collect(),
            rules,
        })
    }

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let Some((pits, stores, turn)) = fields(&tidy(text)) else {
            return Err(Error::Notation(format!(
                "{} is not a position; write PITS/STORE/PITS/STORE/TURN, like {}",
                quoted(text),
                self.start()
            )));
        };
        let impossible = |why| Err(Error::ImpossiblePosition(format!("{}: {why}", quoted(text))));
        if let Some(side) = pits.iter().find(|side| side.len() != self.len()) {
            return impossible(format!(
                "a side has {} pits, but --pits is {}",
                side.len(),
                self.len()
            ));
        }
        let seeds = total(pits.iter().flatten().chain(&stores));
        if seeds != u64::from(self.seeds()) {
            return impossible(format!(
                "its seeds add up to {seeds}, but --pits and --seeds make {}",
                self.seeds()
            ));
        }
        let pits =
            pits.map(|side| std::array::from_fn(|pit| side.get(pit).map_or(0, |&n| n as u8)));
        Ok(Position { pits, stores: stores.map(|seeds| seeds as u8), len: self.len() as u8, turn })
    }
}

impl Described for Kalah {
    const OPTIONS: &'static [RuleOption] = rules::OPTIONS;

    fn objection(&self, _position: &Position, text: &str) -> Error {
        match (1..=self.len()).find(|pit| pit.to_string() == text) {
            Some(pit) => Error::IllegalMove(format!("pit {pit} is empty")),
            None => Error::Notation(format!(
                "{} is not a move; write a pit from 1 to {}",
                quoted(text),
                self.len()
            )),
        }
    }

    fn part_names(&self) -> Vec<String> {
        let places = || (1..=self.len()).map(|pit| format!("pit{pit}")).chain(["store".into()]);
        let named = |side| places().map(move |place| format!("{place}_{side}"));
        named("red").chain(named("green")).collect()
    }

    fn parts(&self, position: &Position) -> Vec<u16> {
        let seeds = |side| position.pits(side).iter().copied().chain([position.store(side)]);
        SIDES.into_iter().flat_map(seeds).map(u16::from).collect()
    }
}
