//! Random games. A token goes through the rooms of a maze with several floors, and each room's
//! moves are drawn from the seed. There are cycles, extra turns, and rooms that play cannot reach.

use std::fmt;
use std::ops::Range;

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::{Game, Keyed, Place, Side, Space, Value, Variant};
use stonepurse_engine::solve::Solvable;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub seed: u64,
    pub floors: u8,
    /// The rooms on each floor.
    pub rooms: u32,
    /// The most points that a move to a lower floor gains or loses. With 0, a value says only who
    /// wins.
    pub stake: i16,
    /// How far the room is shifted in a key, from 8 to 96.
    pub shift: u32,
    /// Whether moves lead only to rooms nearby, and the game ends only in a floor's last room. Wins
    /// are then long.
    pub is_corridor: bool,
    /// Whether moves within a floor lead only to lower rooms, down to room 0, where the game ends.
    pub is_downhill: bool,
    /// A mistake: `bounds` allows at most this many points to come.
    pub most_to_come: Option<i16>,
}

/// With `RANKED` the game has a space of its own, and otherwise it is solved from its rules alone.
#[derive(Clone, Debug)]
pub struct Maze<const RANKED: bool>(pub Rules);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    floor: u8,
    room: u32,
    /// The score of the side to move, less that of its opponent.
    lead: i16,
    turn: Side,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}/{}", self.floor, self.room, self.lead, self.turn.letter())
    }
}

impl Rules {
    /// A maze with at most `most_rooms` on a floor.
    pub fn random(seed: u64, most_rooms: u32) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            seed,
            floors: rng.u8(1..=4),
            rooms: rng.u32(1..=most_rooms),
            stake: rng.choice([0, 0, 3, 200]).unwrap(),
            shift: rng.choice([8, 23, 60, 96]).unwrap(),
            is_corridor: rng.u8(..4) == 0,
            ..Self::default()
        }
    }

    fn rng_of(&self, position: &Position) -> Rng {
        Rng::with_seed(self.seed << 40 | u64::from(position.room) << 8 | u64::from(position.floor))
    }

    fn door(&self, from: &Position, rng: &mut Rng) -> Position {
        let goes_down = from.floor > 0 && rng.u8(..) < if self.is_corridor { 2 } else { 80 };
        let floor = if goes_down { rng.u8(..from.floor) } else { from.floor };
        let gain = if goes_down { rng.i16(-self.stake..=self.stake) } else { 0 };
        let room = match (self.is_corridor, self.is_downhill && !goes_down) {
            (true, _) => rng.u32(..=from.room),
            (_, true) => rng.u32(from.room.saturating_sub(20)..from.room),
            _ => rng.u32(..self.rooms),
        };
        let again = Position { floor, room, lead: from.lead + gain, turn: from.turn };
        if rng.u8(..5) == 0 { again } else { again.handed_over() }
    }
}

impl Position {
    fn of(floor: u8, room: u32) -> Self {
        Self { floor, room, lead: 0, turn: Side::Red }
    }

    fn handed_over(self) -> Self {
        Self { lead: -self.lead, turn: !self.turn, ..self }
    }
}

impl<const RANKED: bool> Game for Maze<RANKED> {
    type Position = Position;
    type Move = u8;

    fn start(&self) -> Position {
        Position::of(self.0.floors - 1, if self.0.is_downhill { self.0.rooms - 1 } else { 0 })
    }

    fn to_move(&self, position: &Position) -> Side {
        position.turn
    }

    fn for_each_move(&self, position: &Position, mut visit: impl FnMut(u8, Position)) {
        if self.result(position).is_some() {
            return;
        }
        let mut rng = self.0.rng_of(position).fork();
        let mut doors = rng.u8(1..=3);
        if self.0.is_corridor {
            // If both sides could turn back, nearly every room would be drawn.
            visit(0, Position { room: position.room + 1, ..*position }.handed_over());
            doors = if position.room.is_multiple_of(2) { doors - 1 } else { 0 };
        }
        (1..=doors).for_each(|door| visit(door, self.0.door(position, &mut rng)));
    }

    fn result(&self, position: &Position) -> Option<Value> {
        let mut rng = self.0.rng_of(position);
        let is_over = match self.0.is_corridor {
            true => position.room + 1 == self.0.rooms,
            false if self.0.is_downhill => position.room == 0 || rng.u8(..) == 0,
            false => rng.u8(..6) == 0 && position.room > 0,
        };
        is_over.then(|| self.standing(position) + Value::points(rng.i16(-1..=1)))
    }

    fn standing(&self, position: &Position) -> Value {
        Value::points(position.lead)
    }

    fn layer(&self, position: &Position) -> u32 {
        position.floor.into()
    }

    fn bounds(&self, position: &Position) -> (Value, Value) {
        let open = 1 + self.0.stake * i16::from(position.floor);
        let open = Value::points(open.min(self.0.most_to_come.unwrap_or(open)));
        (self.standing(position) - open, self.standing(position) + open)
    }

    fn key(&self, position: &Position) -> Option<u128> {
        Some(u128::from(position.room) << self.0.shift | u128::from(position.floor))
    }
}

impl<const RANKED: bool> Variant for Maze<RANKED> {
    const NAME: &'static str = "maze";
    type Rules = Rules;

    fn new(rules: Rules) -> Result<Self> {
        Ok(Self(rules))
    }

    fn rules(&self) -> &Rules {
        &self.0
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let read = || {
            let [floor, room, lead, turn] = text.split('/').collect::<Vec<_>>().try_into().ok()?;
            Some(Position {
                lead: lead.parse().ok()?,
                turn: if turn == "r" { Side::Red } else { Side::Green },
                ..Position::of(floor.parse().ok()?, room.parse().ok()?)
            })
        };
        read().ok_or_else(|| Error::Notation(format!("{text:?} is not a position")))
    }
}

impl Keyed for Maze<false> {
    fn position_of(&self, key: u128) -> Position {
        Position::of(key as u8, (key >> self.0.shift) as u32)
    }
}

impl Solvable for Maze<true> {
    type Space = Self;

    fn space(&self) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Space for Maze<true> {
    type Position = Position;

    fn tiers(&self) -> usize {
        self.0.floors.into()
    }

    fn size(&self, _tier: usize) -> u64 {
        self.0.rooms.into()
    }

    fn rank(&self, position: &Position) -> Option<Place> {
        Some(Place { tier: position.floor.into(), rank: position.room.into() })
    }

    fn unrank(&self, tier: usize, ranks: Range<u64>, visit: impl FnMut(Position)) {
        ranks.map(|rank| Position::of(tier as u8, rank as u32)).for_each(visit);
    }
}
