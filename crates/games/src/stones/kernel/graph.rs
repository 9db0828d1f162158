//! The graph of the [nodes](super::nodes) and the lays between them. One graph serves every tier.

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::BySide;
use stonepurse_engine::runtime::{Control, threads};

use super::bands::Bands;
use super::completions::Readings;
use super::lays::{Lister, Lists};
use super::nodes::{Exit, Nodes, TileNode};
use super::order::{Level, arrange};
use super::shuffle::Shuffle;
use super::sources::Sources;
use super::symmetry::Symmetry;
use super::tile::Shape;
use super::transposition::Transposition;
use crate::stones::piles::{self, Counts, Piles, Ranking};
use crate::stones::space::StoneSpace;

pub(super) struct Graph {
    pub shape: Shape,
    pub transposition: Transposition,
    pub placing_of_losses: Shuffle,
    pub bands: Bands,
    pub readings: Readings,
    pub sources: Sources,
    pub nodes: Nodes,
    /// For each band, the nodes that are its exits.
    pub exits: Vec<Vec<u32>>,
    /// The levels from the highest down. They are solved in the reverse order.
    pub levels: Vec<Level>,
    /// The lists of each part, indexed by the part's number.
    pub lists: Vec<Lists>,
}

impl Graph {
    pub(super) fn new(space: &StoneSpace, control: &Control) -> Result<Self> {
        let StoneSpace { game, cap, .. } = space;
        let shape = Shape::new(space);
        let bands = Bands::new(space, &shape);
        let symmetry = Symmetry::new(&shape.outer);
        let stones = Counts::both(*cap);
        let all_contents = || piles::contents(&shape.outer, stones).map(|content| content.piles);
        let canonical = all_contents().filter(|&piles| symmetry.canonical(piles) == piles);
        let (contents, levels) = arrange(&shape, &symmetry, canonical);
        control.check()?;

        let ranking = Ranking::new(&shape.outer, stones, |_| 1);
        let mut by_rank = vec![0; all_contents().count()];
        for (piles, node) in contents.iter().zip(0..) {
            if let Some(piles) = piles {
                by_rank[ranking.rank(piles) as usize] = node;
            }
        }
        for (rank, piles) in all_contents().enumerate() {
            by_rank[rank] = by_rank[ranking.rank(&symmetry.canonical(piles)) as usize];
        }
        let mut nodes = Nodes { all: Vec::new(), exits: Vec::new(), ranking, by_rank };

        let fit = |(&norm, pile): (&u32, &BySide<u8>)| {
            game.rules.fit(norm - u32::from(pile.total())) as u16
        };
        let node = |piles: &Piles| TileNode {
            held: piles::held(piles).map(|stones| stones as u16),
            room: shape.outer.iter().zip(piles).map(fit).sum(),
            twin: nodes.of(&piles.map(BySide::swapped)) as u32,
        };
        nodes.all =
            contents.iter().map(|piles| piles.as_ref().map_or(TileNode::SPARE, node)).collect();
        let mut exits = vec![Vec::new(); bands.0.len()];
        let exit = |(piles, node): (&Option<Piles>, u32)| {
            let band = bands.of(&shape, piles.as_ref()?)?;
            exits[band].push(node);
            Some(Exit { band: band as u8, number: exits[band].len() as u32 - 1 })
        };
        nodes.exits = contents.iter().zip(0..).map(exit).collect();

        let readings = Readings::new(game, &shape, *cap);
        let sources = Sources::new(&bands);
        let lister = Lister {
            game,
            cap: *cap,
            shape: &shape,
            readings: &readings,
            sources: &sources,
            nodes: &nodes,
        };
        let parts =
            levels.iter().flat_map(|level| level.parts.iter().map(move |part| (level, part)));
        let lists = threads::try_map(parts.collect_vec(), |(level, part)| {
            control.check().map(|()| lister.list(level, part, &contents))
        })?;
        Ok(Self {
            transposition: Transposition::new(&shape),
            placing_of_losses: shape.placing_of_losses(),
            shape,
            bands,
            readings,
            sources,
            nodes,
            exits,
            levels,
            lists,
        })
    }
}
