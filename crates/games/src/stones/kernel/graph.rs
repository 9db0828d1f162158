//! The graph of the [nodes](super::nodes) and the lays between them. One graph serves every tier.

use std::ops::Range;

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::BySide;
use stonepurse_engine::runtime::{Control, threads};

use super::bands::Bands;
use super::kinds::Kinds;
use super::lays::{Lister, Lists};
use super::nodes::{Exit, Nodes, TileNode};
use super::order::{Level, arrange};
use super::sources::Sources;
use super::split::Split;
use super::symmetry::Symmetry;
use crate::stones::piles::{self, Counts, Piles, Ranking};
use crate::stones::space::StoneSpace;

pub(super) struct Graph {
    pub split: Split,
    pub kinds: Kinds,
    pub bands: Bands,
    pub sources: Sources,
    pub nodes: Nodes,
    /// For each band, the nodes that are its exits.
    pub exits: Vec<Vec<u32>>,
    /// The levels from the highest down. They are solved in the reverse order.
    pub levels: Vec<Level>,
}

impl Graph {
    /// Builds the graph, with the nodes of each group sorted by `key`. Also returns, for each part
    /// by its number, what `keep` makes of the part's lists and nodes.
    pub(super) fn new<Key: Ord, Kept: Send>(
        space: &StoneSpace,
        key: impl Fn(&Piles) -> Key,
        keep: impl Fn(Lists, Range<usize>, &Self) -> Kept + Sync,
        control: &Control,
    ) -> Result<(Self, Vec<Kept>)> {
        let StoneSpace { game, cap, .. } = space;
        let split = Split::new(space);
        let bands = Bands::new(space, &split);
        let symmetry = Symmetry::new(&split.outer);
        let stones = Counts::both(*cap);
        let all_contents = || piles::contents(&split.outer, stones).map(|content| content.piles);
        let canonical = all_contents().filter(|&piles| symmetry.canonical(piles) == piles);
        let (contents, levels) = arrange(&split, &symmetry, canonical, key);
        control.check()?;

        let ranking = Ranking::new(&split.outer, stones, |_| 1);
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
            room: split.outer.iter().zip(piles).map(fit).sum(),
            twin: nodes.of(&piles.map(BySide::swapped)) as u32,
        };
        nodes.all =
            contents.iter().map(|piles| piles.as_ref().map_or(TileNode::SPARE, node)).collect();
        let mut exits = vec![Vec::new(); bands.0.len()];
        let exit = |(piles, node): (&Option<Piles>, u32)| {
            let band = bands.of(&split, piles.as_ref()?)?;
            exits[band].push(node);
            Some(Exit { band: band as u8, number: exits[band].len() as u32 - 1 })
        };
        nodes.exits = contents.iter().zip(0..).map(exit).collect();

        let (kinds, sources) = (Kinds::new(game, &split), Sources::new(&bands));
        let graph = Self { split, kinds, bands, sources, nodes, exits, levels };
        let lister = Lister { game, cap: *cap, graph: &graph, contents: &contents };
        let levels = graph.levels.iter();
        let parts = levels.flat_map(|level| level.parts.iter().map(move |part| (level, part)));
        let lists = threads::try_map(parts.collect_vec(), |(level, part)| {
            control.check()?;
            Ok(keep(lister.list(level, part), part.nodes.clone(), &graph))
        })?;
        Ok((graph, lists))
    }

    #[inline]
    pub(super) fn last_band(&self) -> usize {
        self.exits.len() - 1
    }
}
