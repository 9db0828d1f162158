//! A listing in a table. Section 0 is the index of all tiers. Each tier then has a section for the
//! pages of its keys, and one for its cells. `docs/table-format.md` has the details.

use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::pages::{self, PAGE, Page, PageSource};
use super::{Identity, KeyRules, ListedTier, Listing, TierFacts};
use crate::error::{Error, Result};
use crate::model::{Game, Place, Prospect};
use crate::runtime::binary;
use crate::solve::{Scale, TableCell, TableLayout};
use crate::store::table::{ChunkWriter, Contents, TableChunk, TableFile, TableInfo};
use crate::store::{Cells, Checkpoint, Slice, damaged};

/// The bytes of the cache for the blocks that pages are read from.
const BLOCK_CACHE: u64 = 1 << 20;

/// Each tier's layer, its positions, the bytes of its keys in memory, and its pages.
type Index = Vec<(u32, u64, u64, Vec<Page>)>;

fn keys_section(tier: usize) -> usize {
    1 + 2 * tier
}

fn cells_section(tier: usize) -> usize {
    2 + 2 * tier
}

fn sections(index_bytes: u64, tiers: &[ListedTier]) -> Vec<u64> {
    let tiers = tiers.iter().flat_map(|tier| [pages::len(tier.pages()), tier.facts.positions]);
    [index_bytes].into_iter().chain(tiers).collect()
}

fn undecodable(path: &Path) -> Error {
    damaged(path, "its keys cannot be decoded")
}

impl PageSource for TableFile {
    fn read(&self, tier: usize, bytes: Range<u64>) -> Result<Vec<u8>> {
        self.bytes(keys_section(tier), bytes)
    }

    fn damaged(&self) -> Error {
        undecodable(&self.path)
    }
}

impl Listing {
    /// The listing in a table, whose index takes `index_bytes`. Keys are read as they are needed.
    pub(crate) fn of_table(
        rules: Arc<dyn KeyRules>,
        path: &Path,
        info: &TableInfo,
        file: &File,
        index_bytes: u64,
    ) -> Result<Self> {
        let index = TableFile::first_section(path, info, file, index_bytes)?;
        let index = binary::decode::<Index>(&index).map(|(index, _)| index);
        let is_sound = |index: &Index| {
            index.is_sorted_by(|lower, upper| lower.0 < upper.0)
                && index.iter().all(|(_, positions, _, pages)| {
                    *positions > 0
                        && pages.len() as u64 == positions.div_ceil(PAGE as u64)
                        && pages::is_in_order(pages)
                })
        };
        let tier = |(number, (layer, positions, bytes, pages))| {
            let facts = TierFacts { layer, positions, open: positions, lower: Vec::new(), bytes };
            ListedTier { facts, held: None, pages: OnceLock::from(pages), number }
        };
        let index = index.filter(is_sound).ok_or_else(|| undecodable(path))?;
        let tiers = index.into_iter().enumerate().map(tier).collect_vec();
        let source = Arc::new(
            TableFile::new(path, info, file, &sections(index_bytes, &tiers))?
                .with_cache(BLOCK_CACHE),
        );
        Ok(Self::new(rules, tiers, Some(source), 0))
    }

    /// The first section of the listing's table.
    pub(crate) fn index(&self) -> &[u8] {
        let entry = |tier: &ListedTier| {
            (tier.facts.layer, tier.facts.positions, tier.facts.bytes, tier.pages().to_vec())
        };
        self.index.get_or_init(|| binary::encode(&self.tiers.iter().map(entry).collect::<Index>()))
    }
}

pub(crate) struct ListedLayout<G> {
    game: G,
    listing: Arc<Listing>,
    scale: Scale,
}

impl<G> ListedLayout<G> {
    pub(crate) fn new(game: G, listing: Arc<Listing>, scale: Scale) -> Self {
        Self { game, listing, scale }
    }

    fn cell_at(&self, Place { tier, rank }: Place) -> TableCell {
        TableCell { section: cells_section(tier), offset: rank, scale: self.scale }
    }
}

impl<G: Game> Contents for ListedLayout<G> {
    fn sections(&self) -> Vec<u64> {
        sections(self.listing.index().len() as u64, &self.listing.tiers)
    }

    fn chunk_blocks(&self) -> u64 {
        8
    }

    fn write(&self, chunk: &TableChunk, tiers: &Checkpoint, out: &mut ChunkWriter) -> Result<()> {
        let range = chunk.cells.clone();
        let Some(tier) = chunk.section.checked_sub(1).map(|section| section / 2) else {
            return out
                .extend_bytes(&self.listing.index()[range.start as usize..range.end as usize]);
        };
        let listed = &self.listing.tiers[tier];
        match &listed.held {
            _ if chunk.section == cells_section(tier) => chunk.copy_values(tier, tiers, out),
            Some(keys) => out.extend_bytes(&pages::encoded(keys, listed.pages(), range)),
            None => out.extend_bytes(&self.listing.filed(tier).source.read(listed.number, range)?),
        }
    }
}

impl<G: Game> TableLayout<G::Position> for ListedLayout<G> {
    fn cell(&self, position: &G::Position, _tier: usize) -> Option<TableCell> {
        Some(self.cell_at(self.listing.find(Identity::of(&self.game, position)?).ok()??))
    }

    fn to_come(
        &self,
        position: &G::Position,
        _tier: usize,
        table: &TableFile,
    ) -> Result<Option<Prospect>> {
        let Some(identity) = Identity::of(&self.game, position) else { return Ok(None) };
        self.listing.find(identity)?.map(|place| self.cell_at(place).read(table)).transpose()
    }

    fn bytes(&self) -> u64 {
        self.listing.index().len() as u64 + BLOCK_CACHE
    }

    fn read(&self, tier: usize, _slice: Slice, table: &TableFile) -> Result<Cells> {
        table.section(cells_section(tier))
    }
}
