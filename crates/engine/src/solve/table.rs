//! Looking values up in a saved table.

use std::path::Path;
use std::sync::Arc;

use super::files::start_key;
use super::listing::Listing;
use super::look_ups::find_then_read;
use super::vectors::cell_size;
use super::{Indexed, Plan, Scale, Slices, Solvable, TableLayout, TierWork};
use crate::error::{Error, Result};
use crate::model::{Blueprint, Prospect, Space, Value, answer_bytes, check_shares_endgames};
use crate::runtime::Control;
use crate::solve::{Backend, Values};
use crate::store::table::{ExtraCache, TableFile, TableInfo};
use crate::store::{Cells, Slice, bad_table, damaged};
use crate::text::unmarked;

/// A saved table, open for reading from any number of threads.
///
/// It reads and checks only the blocks that are asked for, and keeps them in a bounded cache.
/// [`save`](crate::solve::save) writes such a table.
pub struct Table<G: Solvable> {
    /// What the table covers: the plan that was saved, or a view of that plan for another variant.
    plan: Arc<Plan<G>>,
    saved: Arc<Plan<G>>,
    layout: Box<dyn TableLayout<G::Position>>,
    file: TableFile,
    /// The tiers below this number are quick to look up, since their blocks never leave the cache.
    /// Until `for_search` is called, all tiers count as quick.
    quick_tiers: usize,
}

impl<G: Solvable> Table<G> {
    /// Opens a table, and checks its header and directory, but none of its values. The cache is
    /// still to be [sized](Self::with_cache).
    pub(crate) fn open_unchecked(path: &Path, blueprint: &Blueprint<G>) -> Result<Self> {
        let (info, file) = TableInfo::open(path)?;
        let game = Self::game_of(path, &info, blueprint)?;
        let stale = |why: &str| Err(bad_table(path, format!("{why}; solve it again")));
        let plan = match (
            game.keying(),
            info.general.as_ref().and_then(|general| general.keys.as_ref()),
        ) {
            (None, None) => Plan::new(&game, info.up_to)
                .map_err(|_| damaged(path, "its size does not fit its rules"))?,
            (Some(keying), Some(keys)) if keys.start == start_key(&game)? => {
                let listing =
                    Listing::of_table((keying.rules)(&game), path, &info, &file, keys.index_bytes)?;
                Plan::listed(&game, &keying, listing, info.up_to)?
            }
            (Some(_), Some(_)) => {
                return stale(&format!(
                    "the start, {}, had another key when the table was made",
                    game.start()
                ));
            }
            _ => {
                return stale(
                    "the game numbered its positions in another way when the table was made",
                );
            }
        };
        let counts_plies = info.general.as_ref().is_some_and(|general| general.plies_to_end);
        let plan = plan.with_scale(if counts_plies { Scale::Plies } else { Scale::HALVES });
        let layout = G::backend().table_layout(&plan);
        let file = TableFile::new(path, &info, &file, &layout.sections())?;
        let plan = Arc::new(plan);
        Ok(Self { saved: plan.clone(), plan, layout, file, quick_tiers: usize::MAX })
    }

    /// The variant that a table's header names.
    pub(crate) fn game_of(path: &Path, info: &TableInfo, blueprint: &Blueprint<G>) -> Result<G> {
        if info.game != blueprint.name {
            return Err(Error::Request(format!(
                "{} is a table of {}, not of {}",
                unmarked(path.display()),
                info.game.escape_debug(),
                blueprint.name
            )));
        }
        let game = (blueprint.make)(&info.rules);
        game.map_err(|why| bad_table(path, format!("the table's rules are not known here ({why})")))
    }

    /// Sets the most bytes for the cache of blocks. The default is 256 MiB.
    #[must_use]
    pub fn with_cache(self, bytes: u64) -> Self {
        let for_keys = self.saved.listing().map_or(0, |listing| listing.set_cache(bytes / 3 * 2));
        Self { file: self.file.with_cache(bytes - for_keys), ..self }
    }

    /// Prepares the table for search. Search reads all over a table, and decoding a block takes as
    /// long as searching hundreds of nodes. So the cache keeps the lowest tiers for good, and only
    /// those tiers are [quick](Values::get_quickly).
    pub(crate) fn for_search(mut self) -> Self {
        if self.saved.listing().is_some() {
            return Self {
                quick_tiers: if self.file.keeps_all() { usize::MAX } else { 0 },
                ..self
            };
        }
        let game = self.saved.game();
        let (lower, upper) = game.bounds(&game.start());
        let by_bounds = upper.max(-lower).halves() as usize;
        let largest = if self.saved.has_plies_to_end() { usize::MAX } else { by_bounds };
        let mut cells = self.file.keep_first_sections(cell_size(largest) as u64);
        let is_kept = |&tier: &usize| {
            let left = cells.checked_sub(self.saved.space().listed(tier));
            cells = left.unwrap_or(0);
            left.is_some()
        };
        self.quick_tiers = self.saved.tiers().take_while(is_kept).last().map_or(0, |tier| tier + 1);
        self
    }

    /// Uses this table for the endgames of a variant that differs only in `stones`, `coins`,
    /// `seeds`, `starter`, `tie` or `first-move`. The result covers the purse game's stage one only
    /// if the rules do not differ at all.
    ///
    /// # Errors
    /// [`Error::Request`] if other rules differ.
    pub fn for_game(self, game: &G) -> Result<Self> {
        check_shares_endgames(self.saved.game(), game)?;
        let is_own = self.saved.game().rules() == game.rules();
        let plan = if is_own { self.saved.clone() } else { Arc::new(self.saved.view(game)?) };
        Ok(Self { plan, ..self })
    }

    /// The bytes needed to find a position's cell and to answer for the position's moves.
    pub(crate) fn bytes_beside_cache(&self) -> u64 {
        let finding =
            self.layout.bytes() + self.saved.space().bytes() + self.file.directory_bytes();
        finding.saturating_add(answer_bytes(self.saved.game()))
    }

    #[inline]
    fn look_up(&self, position: &G::Position) -> Result<Option<Prospect>> {
        let to_come = |position: &_, tier| self.layout.to_come(position, tier, &self.file);
        self.plan.prospect(&self.saved, position, &to_come)
    }

    pub(crate) fn file(&self) -> &TableFile {
        &self.file
    }

    fn is_view(&self) -> bool {
        !Arc::ptr_eq(&self.plan, &self.saved)
    }

    /// What the header says.
    pub fn info(&self) -> &TableInfo {
        &self.file.info
    }

    /// How many positions the table covers, counted as by
    /// [`Solution::positions`](crate::solve::Solution::positions).
    pub fn positions(&self) -> u64 {
        self.plan.positions()
    }

    /// Reads every block, and checks its checksum.
    ///
    /// # Errors
    /// [`Error::BadTable`], [`Error::Io`] or [`Error::Cancelled`].
    pub fn check_blocks(&self, control: &Control) -> Result<()> {
        self.file.check_blocks(control)
    }
}

impl<G: Solvable> std::fmt::Debug for Table<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Table")
            .field("path", &self.file.path)
            .field("game", self.game())
            .finish_non_exhaustive()
    }
}

impl<G: Solvable> Values for Table<G> {
    type Game = G;

    fn game(&self) -> &G {
        self.plan.game()
    }

    #[inline]
    fn get(&self, position: &G::Position) -> Result<Option<Value>> {
        Ok(self.look_up(position)?.map(|prospect| prospect.value))
    }

    #[inline]
    fn get_quickly(&self, position: &G::Position) -> Result<Option<Value>> {
        let is_slow =
            self.saved.space().tier_of(position).is_some_and(|tier| tier >= self.quick_tiers);
        if is_slow { Ok(None) } else { self.get(position) }
    }

    #[inline]
    fn value(&self, position: &G::Position) -> Result<Value> {
        Ok(self.prospect(position)?.value)
    }

    #[inline]
    fn prospect(&self, position: &G::Position) -> Result<Prospect> {
        self.look_up(position)?.ok_or_else(|| self.plan.outside(position))
    }

    fn by_tiers<W: TierWork<G>>(&self, work: W) -> Option<W::Output> {
        Some(work.run(self))
    }
}

impl<G: Solvable> Indexed for Table<G> {
    fn plan(&self) -> &Plan<G> {
        &self.plan
    }

    fn bytes(&self) -> u64 {
        self.file.cache_bytes() + self.bytes_beside_cache()
    }

    fn extra_cache(&self, bytes: u64) -> Option<ExtraCache<'_>> {
        self.file.widen_cache(bytes)
    }

    fn is_in_memory(&self) -> bool {
        self.file.keeps_all()
    }

    fn values(&self, positions: &[G::Position], control: &Control) -> Result<Vec<Value>> {
        let is_stored =
            |&tier: &usize| !self.is_view() && !self.plan.space().stage(tier).is_restricted();
        let find = |position: &_| {
            let cell =
                self.layout.cell(position, self.plan.tier_of(position).filter(is_stored)?)?;
            self.file.prefetch(cell.section, cell.offset);
            Some(cell)
        };
        find_then_read(positions, control, find, |position, cell| match cell {
            Some(cell) => Ok(self.game().standing(position) + cell.read(&self.file)?.value),
            None => self.value(position),
        })
    }

    fn slices(&self) -> Option<&dyn Slices> {
        (!self.is_view()).then_some(self)
    }
}

impl<G: Solvable> Slices for Table<G> {
    fn slice(&self, tier: usize, slice: Slice, control: &Control) -> Result<Arc<Cells>> {
        control.check()?;
        self.layout.read(tier, slice, &self.file).map(Arc::new)
    }
}
