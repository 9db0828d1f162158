//! The stone game's index.
//!
//! A section holds the positions in which the mover has one number of living stones. It is ordered
//! by the piles, and then by the opponent's reserve, along which values change least.

use std::sync::OnceLock;

use super::piles::{self, Census, Piles, Ranking};
use crate::error::Result;
use crate::games::stones::{Position, Stones};
use crate::model::{Game, Side, Value, Variant};
use crate::model::{Index, Layer, Numbered, Place, check_size};

pub struct StonesIndex {
    game: Stones,
    up_to: Option<u32>,
    /// The most living stones of a side.
    pub(crate) cap: usize,
    pub(crate) census: Census,
    sections: Vec<u64>,
    rankings: Vec<OnceLock<Ranking>>,
}

impl StonesIndex {
    pub(crate) fn norms(&self) -> &[u32] {
        &self.game.rules().piles
    }

    /// The piles and the living stones, the mover's first, of a position that is covered.
    #[inline]
    pub(crate) fn view(&self, position: &Position) -> Option<(Piles, [usize; 2])> {
        let position = self.game.canonical(position);
        let living = [Side::Red, Side::Green].map(|side| usize::from(position.living(side)));
        let fits = position.piles().len() == self.norms().len()
            && self.norms().iter().enumerate().all(|(pile, &norm)| position.height(pile) < norm);
        (fits && living[0].max(living[1]) <= self.cap).then_some((position.piles, living))
    }
}

impl Numbered for Stones {
    type Index = StonesIndex;
}

impl Index<Stones> for StonesIndex {
    const SMOOTH: bool = true;

    fn new(game: &Stones, up_to: Option<u32>) -> Result<Self> {
        let up_to = up_to.map(|stones| stones.min(game.stones().into()));
        let cap = up_to.unwrap_or(game.stones().into()) as usize;
        let census = Census::new(&game.rules().piles, cap);
        let section = |own| (0..=cap).map(|other| census.at_most(own, other)).sum();
        let sections: Vec<f64> = (0..=cap).map(section).collect();
        check_size(sections.iter().sum())?;
        let sections = sections.iter().map(|&len| len as u64).collect();
        let rankings = (0..=cap).map(|_| OnceLock::new()).collect();
        Ok(Self { game: game.clone(), up_to, cap, census, sections, rankings })
    }

    fn needs(position: &Position) -> Option<u32> {
        Some(position.living(Side::Red).max(position.living(Side::Green)).into())
    }

    fn game(&self) -> &Stones {
        &self.game
    }

    fn up_to(&self) -> Option<u32> {
        self.up_to
    }

    fn sections(&self) -> &[u64] {
        &self.sections
    }

    fn layers(&self) -> Vec<(Layer, u64)> {
        let layer = |more, fewer| {
            let len = self.census.at_most(more, fewer) as u64;
            (Layer::Living(more as u32, fewer as u32), if more == fewer { len } else { 2 * len })
        };
        let diagonal = |sum: usize| {
            (sum.div_ceil(2)..=sum.min(self.cap)).map(move |more| layer(more, sum - more))
        };
        (0..=2 * self.cap).flat_map(diagonal).collect()
    }

    fn for_each_in(&self, layer: Layer, mut visit: impl FnMut(Position)) {
        let Layer::Living(more, fewer) = layer else { return };
        let start = self.game.start();
        for living in
            [[more, fewer], [fewer, more]].into_iter().take(1 + usize::from(more != fewer))
        {
            piles::for_each(
                self.norms(),
                living.map(|count| count as usize),
                &mut |&piles, left| {
                    visit(Position {
                        piles,
                        reserves: left.map(|count| count as u16).into(),
                        ..start
                    });
                },
            );
        }
    }

    #[inline]
    fn place(&self, position: &Position) -> Option<Place> {
        let (piles, [own, _]) = self.view(position)?;
        let ranking = self.rankings[own].get_or_init(|| {
            Ranking::new(self.norms(), [own, self.cap], |[_, other]| (self.cap + 1 - other) as u64)
        });
        let offset = ranking.rank(&piles) + u64::from(position.reserve(!position.turn));
        Some(Place { section: own, offset })
    }

    #[inline]
    fn to_come(
        &self,
        _game: &Stones,
        position: &Position,
        cell: impl Fn(Place) -> Result<i16>,
    ) -> Result<Option<Value>> {
        Ok(self
            .place(position)
            .map(cell)
            .transpose()?
            .map(|halves| Value::from_halves(halves.into())))
    }

    fn positions(&self) -> u64 {
        self.sections.iter().sum()
    }
}
