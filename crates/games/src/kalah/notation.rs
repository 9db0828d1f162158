//! Reading and writing Kalah's positions and moves.

use std::fmt;

use itertools::Itertools;
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::notation::{check_no_flag, number, numbers, side, tidy, total};
use stonepurse_engine::model::spelling::{Spelling, Spelt};
use stonepurse_engine::model::{BySide, Encoding, Game, Presentation, RuleOption, Side, Variant};
use stonepurse_engine::text::quoted;

use super::{Kalah, Move, Position, Rules, Total, board, rules};

impl Spelt for Position {
    #[inline(always)]
    fn spell(&self, text: &mut Spelling) {
        for side in Side::BOTH {
            text.counts(self.pits(side), b'/');
            text.count(self.store(side), b'/');
        }
        text.text(&[self.turn.letter() as u8]);
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display(f)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

/// A position as it is spelt, before it is checked against the rules.
struct Fields {
    pits: BySide<Vec<u32>>,
    stores: BySide<u32>,
    turn: Side,
}

fn fields(text: &str) -> Option<Fields> {
    let (red, red_store, green, green_store, turn) = text.split('/').collect_tuple()?;
    Some(Fields {
        pits: BySide { red: numbers(red, ',')?, green: numbers(green, ',')? },
        stores: BySide { red: number(red_store)?, green: number(green_store)? },
        turn: side(turn)?,
    })
}

impl Kalah {
    /// The position with these seeds in each side's pits, in sowing order, and in the stores. Each
    /// pair has Red's first.
    ///
    /// # Errors
    /// [`Error::ImpossiblePosition`] if the position cannot exist under these rules.
    pub fn position(&self, pits: [&[u32]; 2], stores: [u32; 2], turn: Side) -> Result<Position> {
        self.build(pits.into(), stores.into(), turn).map_err(Error::ImpossiblePosition)
    }

    /// The position, or why it cannot exist.
    #[inline]
    fn build(
        &self,
        pits: BySide<&[u32]>,
        stores: BySide<u32>,
        turn: Side,
    ) -> Result<Position, String> {
        let BySide { red, green } = BySide::from_fn(|side| pits[side].len());
        if red != green {
            return Err(format!("Red has {red} pits, and Green {green}"));
        } else if red != self.len() {
            return Err(format!("a side has {red} pits, but ‹pits› is {}", self.len()));
        }
        let seeds = total(pits.red.iter().chain(pits.green).chain([&stores.red, &stores.green]));
        if self.total == Total::Any && seeds > self.most_seeds().into() {
            return Err(format!(
                "its seeds add up to {seeds}, and the limit is {}",
                self.most_seeds()
            ));
        } else if self.total == Total::OfTheStart && seeds != u64::from(self.seeds()) {
            let all = self.seeds();
            return Err(format!("its seeds add up to {seeds}, but ‹pits› and ‹seeds› make {all}"));
        }
        Ok(Position {
            pits: pits.map(|side| std::array::from_fn(|pit| side.get(pit).map_or(0, |&n| n as u8))),
            stores: stores.map(|seeds| seeds as u8),
            len: self.len() as u8,
            turn,
        })
    }
}

impl Variant for Kalah {
    const NAME: &'static str = "kalah";
    const OPTIONS: &'static [RuleOption] = rules::OPTIONS;
    type Rules = Rules;

    fn new(rules: Rules) -> Result<Self> {
        rules.check()?;
        Ok(Self::with_total(rules, Total::OfTheStart))
    }

    fn lenient(&self) -> Self {
        Self::with_total(self.rules.clone(), Total::Any)
    }

    fn implied_options(position: &str) -> Vec<(&'static str, String)> {
        let pits = fields(&tidy(position)).map(|fields| fields.pits.map(|side| side.len()));
        let equal = pits.filter(|pits| pits.red == pits.green);
        equal.map(|pits| ("pits", pits.red.to_string())).into_iter().collect()
    }

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let Some(Fields { pits, stores, turn }) = fields(&tidy(text)) else {
            return Err(Error::Notation(format!(
                "{} is not a position; write PITS/STORE/PITS/STORE/TURN, like {}",
                quoted(text),
                self.start()
            )));
        };
        let pits = BySide::from_fn(|side| &pits[side][..]);
        self.build(pits, stores, turn).map_err(|why| Error::impossible(text, why))
    }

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

    fn board(&self, position: &Position) -> String {
        board::draw(position)
    }

    fn unit(&self) -> Option<&'static str> {
        Some("seed")
    }

    fn part_names(&self) -> Vec<String> {
        let places = || (1..=self.len()).map(|pit| format!("pit{pit}")).chain(["store".into()]);
        let named = |side| places().map(move |place| format!("{place}_{side}"));
        named("red").chain(named("green")).collect()
    }

    #[inline]
    fn parts(&self, position: &Position, parts: &mut Vec<i32>) {
        for side in Side::BOTH {
            parts.extend(position.pits(side).iter().map(|&seeds| i32::from(seeds)));
            parts.push(position.store(side).into());
        }
    }

    #[inline]
    fn with_other_turn(&self, position: &Position) -> Option<Position> {
        Some(Position { turn: !position.turn, ..*position })
    }

    fn actions(&self) -> Option<Vec<Move>> {
        Some((1..=self.len() as u8).map(Move).collect())
    }

    fn presentation(&self) -> &impl Presentation<Self> {
        self
    }

    #[inline]
    fn encoding(&self) -> &impl Encoding<Self> {
        self
    }
}

impl Encoding<Self> for Kalah {
    fn has_bank(&self) -> bool {
        true
    }

    #[inline]
    fn assemble(&self, parts: &[u32], turn: Side, flag: u32) -> Result<Position, String> {
        check_no_flag(flag)?;
        let (red, green) = parts.split_at(self.len() + 1);
        let sides = BySide { red, green };
        self.build(sides.map(|side| &side[..self.len()]), sides.map(|side| side[self.len()]), turn)
    }

    fn with_other_colours(&self, position: &Position) -> Option<Position> {
        let Position { pits, stores, len, turn } = *position;
        Some(Position { pits: pits.swapped(), stores: stores.swapped(), len, turn: !turn })
    }

    #[inline]
    fn write_position(&self, position: &Position, out: &mut Vec<u8>) {
        position.append_to(out);
    }

    #[inline]
    fn move_key(&self, step: &Move) -> Option<u64> {
        Some(step.0.into())
    }
}
