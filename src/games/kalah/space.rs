//! Kalah's index: a section for each number of seeds in play, with the mover's pits as the left
//! half and the opponent's as the right.

use crate::error::Result;
use crate::games::kalah::{Kalah, Position};
use crate::games::ranking::halves::{Half, Halves};
use crate::model::{Game, Side, Value};
use crate::model::{Index, Layer, Numbered, Place};

pub struct KalahIndex {
    game: Kalah,
    up_to: Option<u32>,
    pub(crate) halves: Halves,
    sections: Vec<u64>,
}

impl Numbered for Kalah {
    type Index = KalahIndex;
}

impl Index<Kalah> for KalahIndex {
    fn new(game: &Kalah, up_to: Option<u32>) -> Result<Self> {
        let up_to = up_to.map(|seeds| seeds.min(game.seeds()));
        let halves = Halves::new([game.len(); 2], up_to.unwrap_or(game.seeds()) as usize)?;
        let sections = (0..=halves.limit).map(|seeds| halves.layer_len(seeds) as u64).collect();
        Ok(Self { game: game.clone(), up_to, halves, sections })
    }

    fn needs(position: &Position) -> Option<u32> {
        Some(
            position
                .pits
                .red
                .iter()
                .chain(&position.pits.green)
                .map(|&seeds| u32::from(seeds))
                .sum(),
        )
    }

    fn game(&self) -> &Kalah {
        &self.game
    }

    fn up_to(&self) -> Option<u32> {
        self.up_to
    }

    fn sections(&self) -> &[u64] {
        &self.sections
    }

    fn layers(&self) -> Vec<(Layer, u64)> {
        (0..).map(Layer::InPlay).zip(self.sections.iter().copied()).collect()
    }

    fn for_each_in(&self, layer: Layer, visit: impl FnMut(Position)) {
        let Layer::InPlay(seeds) = layer else { return };
        let banked = (self.game.seeds() - seeds) as u8;
        let position = |halves: (Half, Half)| Position {
            pits: [halves.0, halves.1].map(|half| half.map(|seeds| seeds as u8)).into(),
            stores: [banked / 2, banked.div_ceil(2)].into(),
            len: self.game.len() as u8,
            turn: Side::Red,
        };
        self.halves.layouts(seeds as usize).map(position).for_each(visit);
    }

    #[inline]
    fn place(&self, position: &Position) -> Option<Place> {
        let section = self.game.layer(position) as usize;
        let half = |side| position.pits(side).iter().map(|&seeds| u16::from(seeds));
        (section <= self.halves.limit && usize::from(position.len) == self.game.len()).then(|| {
            Place {
                section,
                offset: self.halves.offset(half(position.turn), half(!position.turn)) as u64,
            }
        })
    }

    #[inline]
    fn to_come(
        &self,
        _game: &Kalah,
        position: &Position,
        cell: impl Fn(Place) -> Result<i16>,
    ) -> Result<Option<Value>> {
        Ok(self.place(position).map(cell).transpose()?.map(Value::points))
    }

    fn positions(&self) -> u64 {
        self.sections.iter().sum()
    }
}
