//! How the purse game's tiers are stored as the sections of a table.
//!
//! A tier of stage two has a section for each [`Plane`], with a cell for each layout. The tiers of
//! stage one follow with one section each, the tier with the most coins first. A layout with all
//! coins placed has no cell of its own, and is read from stage two.

use std::sync::Arc;

use itertools::izip;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Game, Prospect, Space};
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::solve::{TableCell, TableLayout};
use stonepurse_engine::store::table::{ChunkWriter, Contents, TableChunk, TableFile};
use stonepurse_engine::store::{Cells, Checkpoint, Slice, SliceReader};

use super::Position;
use super::flags::{CostlyBan, after_passes, banned_carry};
use super::space::{PurseSpace, Tier};

#[derive(Clone, Copy)]
enum Plane {
    /// The coins still to come, without a flag.
    Value,
    /// The code of the carry that the layout's costly ban forbids, or 0 without a costly ban.
    Carry,
    /// The coins that the costly ban costs.
    Loss,
}

const PLANES: [Plane; 3] = [Plane::Value, Plane::Carry, Plane::Loss];

pub(super) struct PurseTableLayout(pub Arc<PurseSpace>);

impl PurseTableLayout {
    #[inline]
    fn section(&self, tier: usize, plane: Plane) -> usize {
        let space = &self.0;
        match space.tier(tier) {
            Tier::InPlay(_) | Tier::Placed => PLANES.len() * space.coins(tier) + plane as usize,
            Tier::Placing(_) => {
                let after_stage_two = PLANES.len() * (space.halves.limit + 1);
                after_stage_two + tier - space.number(Tier::Placed) - 1
            }
        }
    }

    /// The tier and the plane of each section.
    fn contents(&self) -> impl Iterator<Item = (usize, Plane)> {
        (0..self.0.tiers()).flat_map(|tier| {
            let planes = match self.0.tier(tier) {
                Tier::InPlay(_) => &PLANES[..],
                Tier::Placed => &[],
                Tier::Placing(_) => &[Plane::Value],
            };
            planes.iter().map(move |&plane| (tier, plane))
        })
    }
}

impl Contents for PurseTableLayout {
    fn sections(&self) -> Vec<u64> {
        self.contents().map(|(tier, _)| self.0.listed(tier)).collect()
    }

    fn write(&self, chunk: &TableChunk, tiers: &Checkpoint, out: &mut ChunkWriter) -> Result<()> {
        let (tier, plane) = self.contents().nth(chunk.section).expect("the section exists");
        let field: fn(CostlyBan) -> i16 = match plane {
            Plane::Value => return chunk.copy_values(tier, tiers, out),
            Plane::Carry => |ban| ban.carry,
            Plane::Loss => |ban| ban.loss,
        };
        let mut bans = SavedBans::from(chunk.cells.start, tier, tiers)?;
        let mut next = bans.next()?;
        for layout in chunk.cells.clone() {
            let ban = next.filter(|ban| u64::from(ban.layout) == layout);
            out.push(ban.map_or(0, field))?;
            if ban.is_some() {
                next = bans.next()?;
            }
        }
        Ok(())
    }
}

/// The costly bans of a tier on disk, in the order of their layouts.
struct SavedBans<'a> {
    cells: Option<SliceReader<'a>>,
    left: u64,
}

impl<'a> SavedBans<'a> {
    /// Starts reading at the first costly ban whose layout is `layout` or a later one.
    fn from(layout: u64, tier: usize, tiers: &'a Checkpoint) -> Result<Self> {
        let all = tiers.len(tier, Slice::Flags) / CostlyBan::CELLS as u64;
        let at = |ban: u64| -> Result<Self> {
            let cells = (ban < all)
                .then(|| tiers.reader(tier, Slice::Flags, ban * CostlyBan::CELLS as u64));
            Ok(Self { cells: cells.transpose()?, left: all - ban })
        };
        let mut unknown = 0..if layout == 0 { 0 } else { all };
        while !unknown.is_empty() {
            let middle = unknown.start.midpoint(unknown.end);
            if at(middle)?.next()?.is_some_and(|ban| u64::from(ban.layout) < layout) {
                unknown.start = middle + 1;
            } else {
                unknown.end = middle;
            }
        }
        at(unknown.start)
    }

    fn next(&mut self) -> Result<Option<CostlyBan>> {
        let Some(reader) = self.cells.as_mut().filter(|_| self.left > 0) else { return Ok(None) };
        self.left -= 1;
        let mut cells = [0; CostlyBan::CELLS];
        reader.fill(&mut cells)?;
        Ok(Some(bytemuck::cast(cells)))
    }
}

impl TableLayout<Position> for PurseTableLayout {
    fn cell(&self, _position: &Position, _tier: usize) -> Option<TableCell> {
        None
    }

    fn to_come(
        &self,
        position: &Position,
        tier: usize,
        table: &TableFile,
    ) -> Result<Option<Prospect>> {
        let space = &self.0;
        let position = space.game.canonical(position);
        let layout = space.layout(&position);
        let cell = |plane| table.cell(self.section(tier, plane), layout);
        let mut coins = cell(Plane::Value)?;
        if let Some(carry) = banned_carry(position.phase)
            && cell(Plane::Carry)? == carry
        {
            coins = coins.saturating_sub(cell(Plane::Loss)?);
        }
        Ok(Some(after_passes(position.phase, coins).into()))
    }

    fn read(&self, tier: usize, slice: Slice, table: &TableFile) -> Result<Cells> {
        if slice == Slice::Values {
            return table.section(self.section(tier, Plane::Value));
        }
        let blocks = |plane| table.blocks(self.section(tier, plane));
        let mut count = 0;
        for carries in blocks(Plane::Carry) {
            count += carries?.into_iter().filter(|&carry| carry != 0).count();
        }
        let mut cells = Buffer::zeroed(count * CostlyBan::CELLS)?;
        let mut bans =
            bytemuck::cast_slice_mut::<i16, [i16; CostlyBan::CELLS]>(&mut cells).iter_mut();
        let mut layouts = 0..;
        for (carries, losses) in blocks(Plane::Carry).zip(blocks(Plane::Loss)) {
            let costly = izip!(carries?, losses?, &mut layouts).filter(|&(carry, ..)| carry != 0);
            for ((carry, loss, layout), ban) in costly.zip(&mut bans) {
                *ban = bytemuck::cast(CostlyBan { layout, carry, loss });
            }
        }
        Ok(Cells::Wide(cells))
    }
}
