//! The purse game's index.
//!
//! A layout is seen from the mover's end. Its left half is read from that end, with the middle
//! purse if there is one, and its right half from the other end, so that a mirror image is a
//! transposition. Each layer of stage two has the three sections of [`Plane`]. Those of stage one
//! follow, from the fullest to the empty board.

use crate::error::Result;
use crate::games::purses::{MAX_PURSES, Passing, Phase, Position, Purses};
use crate::games::ranking::halves::{Half, Halves};
use crate::model::{Game, Side, Value, Variant};
use crate::model::{Index, Layer, Numbered, Place};

/// The sections of one layer of stage two.
#[derive(Clone, Copy)]
pub(crate) enum Plane {
    /// The coins still to come, without a flag.
    Value,
    /// The [`carry_code`] of the one ban that lowers the value, or 0.
    Carry,
    /// What that ban costs.
    Loss,
}

pub(crate) const PLANES: usize = 3;

/// A carry between two common purses. They differ, so it is never 0.
pub(crate) fn carry_code(from: usize, to: usize) -> u8 {
    ((from - 1) * MAX_PURSES + to - 1) as u8
}

pub struct PursesIndex {
    game: Purses,
    up_to: Option<u32>,
    pub(crate) halves: Halves,
    sections: Vec<u64>,
}

impl PursesIndex {
    /// The sections of stage two.
    pub(crate) fn stage_two_sections(&self) -> usize {
        PLANES * (self.halves.limit + 1)
    }

    #[inline]
    fn offset(&self, commons: &[u16]) -> u64 {
        let (left, right) = commons.split_at(self.halves.widths[0]);
        self.halves.offset(left.iter().copied(), right.iter().rev().copied()) as u64
    }

    /// A cell of a canonical position of stage two.
    fn cell_of(&self, position: &Position, plane: Plane) -> Option<Place> {
        let coins = usize::from(position.in_play());
        (coins <= self.halves.limit && position.commons().len() == self.game.len()).then(|| Place {
            section: PLANES * coins + plane as usize,
            offset: self.offset(position.commons()),
        })
    }
}

impl Numbered for Purses {
    type Index = PursesIndex;
}

impl Index<Purses> for PursesIndex {
    fn new(game: &Purses, up_to: Option<u32>) -> Result<Self> {
        let up_to = up_to.map(|coins| coins.min(game.rules().coins));
        let limit = up_to.unwrap_or(game.rules().coins) as usize;
        let halves = Halves::new([game.len().div_ceil(2), game.len() / 2], limit)?;
        let len = |coins| halves.layer_len(coins) as u64;
        let mut sections: Vec<u64> = (0..=limit).flat_map(|coins| [len(coins); PLANES]).collect();
        if up_to.is_none() {
            sections.extend((0..limit).rev().map(len));
        }
        Ok(Self { game: game.clone(), up_to, halves, sections })
    }

    fn needs(position: &Position) -> Option<u32> {
        (position.phase != Phase::Placing).then(|| position.in_play().into())
    }

    fn game(&self) -> &Purses {
        &self.game
    }

    fn up_to(&self) -> Option<u32> {
        self.up_to
    }

    fn sections(&self) -> &[u64] {
        &self.sections
    }

    fn layers(&self) -> Vec<(Layer, u64)> {
        let coins = 0..=self.halves.limit as u32;
        let len = |coins: u32| self.halves.layer_len(coins as usize) as u64;
        let stage_one = coins.clone().rev().filter(|_| self.up_to.is_none());
        let stage_two = coins.map(|coins| (Layer::InPlay(coins), len(coins)));
        stage_two.chain(stage_one.map(|coins| (Layer::Placed(coins), len(coins)))).collect()
    }

    fn for_each_in(&self, layer: Layer, visit: impl FnMut(Position)) {
        let (Layer::InPlay(coins) | Layer::Placed(coins)) = layer else { return };
        let banked = (self.game.rules().coins - coins) as u16;
        let ([left_width, right_width], len) = (self.halves.widths, self.game.len());
        let position = |(left, right): (Half, Half)| {
            let mut commons = [0; MAX_PURSES];
            commons[..right_width].copy_from_slice(&right[..right_width]);
            commons[..len].reverse();
            commons[..left_width].copy_from_slice(&left[..left_width]);
            match layer {
                Layer::Placed(_) => self.game.placing(&commons[..len]),
                _ => self.game.moving(
                    &commons[..len],
                    [banked / 2, banked.div_ceil(2)].into(),
                    Side::Red,
                ),
            }
        };
        self.halves.layouts(coins as usize).map(position).for_each(visit);
    }

    fn with_flags(&self, position: &Position) -> Vec<Position> {
        if position.phase != Phase::Moving {
            return Vec::new();
        }
        let carries = itertools::iproduct!(1..=position.len, 1..=position.len);
        let bans =
            carries.filter(|&(from, to)| self.game.ban_can_arise(position, from.into(), to.into()));
        let passed = (self.game.rules().passing == Passing::Free).then_some(Phase::Passed);
        let phases = bans.map(|(from, to)| Phase::Banned { from, to }).chain(passed);
        phases.map(|phase| Position { phase, ..*position }).collect()
    }

    fn place(&self, position: &Position) -> Option<Place> {
        match position.phase {
            Phase::Placing => {
                let later = self.halves.limit.checked_sub(usize::from(position.in_play()) + 1)?;
                let section = self.stage_two_sections() + later;
                (section < self.sections.len() && position.commons().len() == self.game.len())
                    .then(|| Place { section, offset: self.offset(position.commons()) })
            }
            Phase::Placed | Phase::Moving => {
                self.cell_of(&self.game.canonical(position), Plane::Value)
            }
            _ => None,
        }
    }

    fn to_come(
        &self,
        game: &Purses,
        position: &Position,
        cell: impl Fn(Place) -> Result<i16>,
    ) -> Result<Option<Value>> {
        let position = game.canonical(position);
        let place = match position.phase {
            Phase::Placing if game.rules() != self.game.rules() => None,
            Phase::Placing => self.place(&position),
            _ => self.cell_of(&position, Plane::Value),
        };
        let Some(place) = place else { return Ok(None) };
        let beside =
            |plane: Plane| cell(Place { section: place.section + plane as usize, ..place });
        let free = Value::points(cell(place)?);
        Ok(Some(match position.phase {
            Phase::Over => Value::ZERO,
            // A pass is never worth more than 0, and now it is worth exactly that.
            Phase::Passed => free.max(Value::ZERO),
            Phase::Banned { from, to }
                if beside(Plane::Carry)? == i16::from(carry_code(from.into(), to.into())) =>
            {
                free - Value::points(beside(Plane::Loss)?)
            }
            _ => free,
        }))
    }

    fn positions(&self) -> u64 {
        (0..=self.halves.limit).map(|coins| self.halves.layer_len(coins) as u64).sum()
    }
}
