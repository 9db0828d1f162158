//! A game from outside the crate that is awkward on purpose. It has a score, cycles, extra turns,
//! a flag that Kalah has too, text that needs quoting, and faults to order.
//!
//! A token goes round a ring, one or two squares a move. On square 0 the mover may instead take a
//! seed from the heap and move again, and on square 2 take one and give the opponent two more.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::{Game, OptionKind, Place, RuleOption, Side, Space, Value, Variant};
use stonepurse_engine::solve::Solvable;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    None,
    /// `rank` is one too high for the last two squares but one.
    Inverse,
    /// With Green to move, `rank` takes every square for square 0.
    Collision,
    /// A tier does not admit that it depends on any but the next below it.
    Dependency,
    /// A tier depends on itself.
    Circle,
    /// `unrank` leaves out the last rank.
    Short,
    /// All positions are in one layer.
    Layer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    seeds: u8,
    ring: u32,
    /// The points for a seed.
    seed_worth: i16,
    fault: Fault,
}

impl Default for Rules {
    fn default() -> Self {
        Self { seeds: 9, ring: 7, seed_worth: 1, fault: Fault::None }
    }
}

#[derive(Clone, Debug)]
pub struct Heap(Rules);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    seeds: u8,
    token: u32,
    /// In seeds, for the side to move.
    lead: i16,
    turn: Side,
}

/// A token on this square has a long text.
const LONG_WINDED: u32 = 77;

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\",{},{},{}", self.seeds, self.token, self.lead, self.turn)?;
        f.write_str(&" and so on".repeat(if self.token == LONG_WINDED { 20 } else { 0 }))
    }
}

impl Game for Heap {
    type Position = Position;
    type Move = &'static str;

    fn start(&self) -> Position {
        Position { seeds: self.0.seeds, token: 1, lead: 0, turn: Side::Red }
    }

    fn to_move(&self, position: &Position) -> Side {
        position.turn
    }

    fn for_each_move(&self, position: &Position, mut visit: impl FnMut(&'static str, Position)) {
        let Position { seeds, token, lead, turn } = *position;
        if seeds == 0 {
            return;
        }
        let on = |squares| (token + squares) % self.0.ring;
        if token == 0 {
            visit(
                "Take, \"again\"",
                Position { seeds: seeds - 1, token: on(1), lead: lead + 1, turn },
            );
        } else if token == 2 && seeds >= 3 {
            visit(
                "Share",
                Position { seeds: seeds - 3, token: on(3), lead: 1 - lead, turn: !turn },
            );
        }
        visit("One", Position { seeds, token: on(1), lead: -lead, turn: !turn });
        if token % 3 != 1 {
            visit("Two", Position { seeds, token: on(2), lead: -lead, turn: !turn });
        }
    }

    fn result(&self, position: &Position) -> Option<Value> {
        (position.seeds == 0).then(|| self.standing(position))
    }

    fn standing(&self, position: &Position) -> Value {
        Value::from_halves(2 * i32::from(position.lead) * i32::from(self.0.seed_worth))
    }

    fn layer(&self, position: &Position) -> u32 {
        if self.0.fault == Fault::Layer { 0 } else { position.seeds.into() }
    }

    fn bounds(&self, position: &Position) -> (Value, Value) {
        let open = Value::from_halves(2 * i32::from(position.seeds) * i32::from(self.0.seed_worth));
        (self.standing(position) - open, self.standing(position) + open)
    }

    fn key(&self, position: &Position) -> Option<u128> {
        Some(u128::from(position.token) << 8 | u128::from(position.seeds))
    }
}

impl Variant for Heap {
    const NAME: &'static str = "heap";
    const OPTIONS: &'static [RuleOption] = &[
        RuleOption::new("seeds", OptionKind::Number, "Seeds in the heap"),
        RuleOption::new("ring", OptionKind::Number, "Squares in the ring"),
        RuleOption::new("seed-worth", OptionKind::Number, "Points for a seed"),
        RuleOption::new(
            "fault",
            OptionKind::Choice(&[
                "none",
                "inverse",
                "collision",
                "dependency",
                "circle",
                "short",
                "layer",
            ]),
            "What is wrong with the space",
        ),
    ];
    type Rules = Rules;

    fn new(rules: Rules) -> Result<Self> {
        Ok(Self(rules))
    }

    fn rules(&self) -> &Rules {
        &self.0
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let read = || {
            let [seeds, token, lead, turn] = text.split(',').collect::<Vec<_>>().try_into().ok()?;
            Some(Position {
                seeds: seeds.trim_matches('"').parse().ok()?,
                token: token.parse().ok()?,
                lead: lead.parse().ok()?,
                turn: if turn.starts_with("Red") { Side::Red } else { Side::Green },
            })
        };
        read().ok_or_else(|| Error::Notation(format!("{text:?} is not a position")))
    }

    fn part_names(&self) -> Vec<String> {
        vec!["token".into(), "token, \"scaled\"".into()]
    }

    fn parts(&self, position: &Position, parts: &mut Vec<i32>) {
        parts.extend([position.token as i32, -1000 * position.token as i32]);
    }
}

impl Solvable for Heap {
    type Space = Self;

    fn space(&self) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Space for Heap {
    type Position = Position;

    fn tiers(&self) -> usize {
        usize::from(self.0.seeds) + 1
    }

    fn size(&self, _tier: usize) -> u64 {
        self.0.ring.into()
    }

    fn rank(&self, position: &Position) -> Option<Place> {
        let rank = match self.0.fault {
            Fault::Inverse if (self.0.ring - 3..self.0.ring - 1).contains(&position.token) => {
                position.token + 1
            }
            Fault::Collision if position.turn == Side::Green => 0,
            _ => position.token,
        };
        let is_inside = position.seeds <= self.0.seeds && position.token < self.0.ring;
        is_inside.then_some(Place { tier: position.seeds.into(), rank: rank.into() })
    }

    fn unrank(&self, tier: usize, ranks: Range<u64>, visit: impl FnMut(Position)) {
        let is_left_out = |token| self.0.fault == Fault::Short && token + 1 == self.0.ring;
        let tokens = ranks.map(|rank| rank as u32).filter(|&token| !is_left_out(token));
        tokens
            .map(|token| Position { seeds: tier as u8, token, lead: 0, turn: Side::Red })
            .for_each(visit);
    }

    fn dependencies(&self, tier: usize) -> Vec<usize> {
        match self.0.fault {
            Fault::Dependency => (tier.saturating_sub(1)..tier).collect(),
            Fault::Circle => (0..=tier).collect(),
            _ => (0..tier).collect(),
        }
    }
}
