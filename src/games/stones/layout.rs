//! How the stone game lies in a table.
//!
//! With Red to move, a section holds the positions in which Red has one number of living stones.
//! It is ordered by the piles, and then by Green's reserve, along which values change least. So it
//! interleaves a half of each tier that has this number.

use std::sync::{Arc, OnceLock};

use super::Position;
use super::piles::{self, Counts, Ranking};
use super::space::{RedToMove, StoneSpace};
use crate::error::{Error, Result};
use crate::model::Value;
use crate::solve::TableLayout;
use crate::store::table::{TableFile, TableWriter};
use crate::store::{Checkpoint, Coding, Slice, SliceReader};

pub(super) struct StoneLayout {
    space: Arc<StoneSpace>,
    /// By section, once it is read.
    rankings: Vec<OnceLock<Ranking>>,
}

impl StoneLayout {
    pub(super) fn new(space: Arc<StoneSpace>) -> Self {
        Self { rankings: (0..=space.cap).map(|_| OnceLock::new()).collect(), space }
    }

    /// The living stones of the halves that make up a section.
    fn halves(&self, section: usize) -> impl Iterator<Item = Counts> {
        (0..=self.space.cap).map(move |green| Counts { red: section, green })
    }

    fn ranking(&self, section: usize) -> &Ranking {
        let cap = self.space.cap;
        let reserves = |held: Counts| (cap + 1 - held.green) as u64;
        let stones = Counts { red: section, green: cap };
        self.rankings[section].get_or_init(|| Ranking::new(self.space.norms(), stones, reserves))
    }
}

impl TableLayout<Position> for StoneLayout {
    fn sections(&self) -> Vec<u64> {
        let len = |living| {
            let ranks = self.space.half(living);
            ranks.end - ranks.start
        };
        (0..=self.space.cap).map(|section| self.halves(section).map(len).sum()).collect()
    }

    fn coding(&self) -> Coding {
        Coding::Differences
    }

    fn write_section(
        &self,
        section: usize,
        tiers: &Checkpoint,
        out: &mut TableWriter,
    ) -> Result<()> {
        let space = &self.space;
        let reader =
            |living| tiers.reader(space.tier(living), Slice::Values, space.half(living).start);
        let mut halves: Vec<SliceReader> =
            self.halves(section).map(reader).collect::<Result<_>>()?;
        for content in piles::contents(space.norms(), Counts { red: section, green: space.cap }) {
            let held_by_green = space.cap - content.left.green;
            for half in &mut halves[held_by_green..] {
                out.push(half.cell()?)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn to_come(&self, position: &Position, _tier: usize, table: &TableFile) -> Result<Value> {
        let outside = || Error::Outside(position.to_string());
        let RedToMove { piles, living } = self.space.red_to_move(position).ok_or_else(outside)?;
        let reserve = position.reserve(!position.turn);
        let offset = self.ranking(living.red).rank(&piles) + u64::from(reserve);
        Ok(Value::from_halves(table.cell(living.red, offset)?.into()))
    }
}
