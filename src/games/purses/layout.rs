//! How the purse game lies in a table.
//!
//! A tier of stage two has a section for each [`Plane`], with a cell for each layout. Those of
//! stage one follow, from the fullest. A layout with all coins placed is read from stage two.

use std::sync::Arc;

use super::flags::{CostlyBan, after_passes, banned_carry};
use super::space::{PurseSpace, Tier};
use super::{Phase, Position};
use crate::error::Result;
use crate::model::{Game, Space, Value};
use crate::solve::TableLayout;
use crate::solve::vectors::Cell;
use crate::store::table::{TableFile, TableWriter};
use crate::store::{Checkpoint, Slice};

#[derive(Clone, Copy)]
enum Plane {
    /// The coins still to come, without a flag.
    Value,
    /// The carry of the costly ban, or 0.
    Carry,
    /// What that ban costs.
    Loss,
}

const PLANES: [Plane; 3] = [Plane::Value, Plane::Carry, Plane::Loss];

pub(super) struct PurseLayout(pub Arc<PurseSpace>);

impl PurseLayout {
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

impl TableLayout<Position> for PurseLayout {
    fn sections(&self) -> Vec<u64> {
        self.contents().map(|(tier, _)| self.0.listed(tier)).collect()
    }

    fn write_section(
        &self,
        section: usize,
        tiers: &Checkpoint,
        out: &mut TableWriter,
    ) -> Result<()> {
        let (tier, plane) = self.contents().nth(section).expect("the section exists");
        let layouts = self.0.listed(tier);
        let field: fn(&CostlyBan) -> i16 = match plane {
            Plane::Value => {
                return tiers
                    .reader(tier, Slice::Values, 0)?
                    .runs(layouts, |cells| out.extend(cells));
            }
            Plane::Carry => |ban| ban.carry,
            Plane::Loss => |ban| ban.loss,
        };
        let solved = tiers.load(tier, &[Slice::Flags])?;
        let flags = solved.get(Slice::Flags).map_or(&[][..], i16::in_cells);
        let mut bans = bytemuck::cast_slice::<_, CostlyBan>(flags).iter().peekable();
        for layout in 0..layouts as u32 {
            out.push(bans.next_if(|ban| ban.layout == layout).map_or(0, field))?;
        }
        Ok(())
    }

    fn to_come(&self, position: &Position, tier: usize, table: &TableFile) -> Result<Value> {
        let space = &self.0;
        let position = space.game.canonical(position);
        let layout = space.layout(&position);
        if position.phase == Phase::Placing {
            let after_stage_two = PLANES.len() * (space.halves.limit + 1);
            let section = after_stage_two + tier - space.number(Tier::Placed) - 1;
            return table.cell(section, layout).map(Value::points);
        }
        let cell = |plane| table.cell(PLANES.len() * space.coins(tier) + plane as usize, layout);
        let mut coins = cell(Plane::Value)?;
        if let Some(carry) = banned_carry(position.phase)
            && cell(Plane::Carry)? == carry
        {
            coins = coins.saturating_sub(cell(Plane::Loss)?);
        }
        Ok(after_passes(position.phase, coins))
    }
}
