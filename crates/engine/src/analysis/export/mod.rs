//! Positions and values as CSV, JSON Lines or Parquet, or as columns in memory.

mod block;
mod book;
mod columns;
mod filter;
mod format;
mod memory;
mod output;
#[cfg(feature = "parquet")]
mod parquet;
mod passed;
mod plan;
mod probed;
mod selection;
mod target;
mod text;
mod writer;

use std::path::Path;

pub(crate) use self::book::book_by_ply;
use self::book::{book, book_rows};
pub use self::filter::Filter;
pub use self::format::Format;
pub use self::memory::{Cells, Series};
use self::plan::{ExportPlan, Method};
use self::probed::ProbedRows;
use self::selection::Selection;
pub(crate) use self::target::Target;
use super::record::Heading;
use crate::error::Result;
use crate::runtime::disk::anchored;
use crate::runtime::replace::check_output;
use crate::runtime::{Control, threads};
use crate::solve::graph::Actions;
use crate::solve::{Indexed, Plan, Solvable};

/// Writes a row for each position with Red to move and no flag, and returns how many.
///
/// The file's extension chooses the format: `.csv`, `.jsonl` or `.parquet`. The columns are
/// `position`, `value`, `outcome`, `best` and the position's parts. Games with a bank add
/// `to_come`, and games that say only who wins add `plies_to_end`. The filter can choose other rows
/// and columns.
///
/// # Errors
/// [`Request`](crate::error::Error::Request) for any other extension or for a filter that does not
/// fit the variant, [`NoRoom`](crate::error::Error::NoRoom), [`Io`](crate::error::Error::Io), and
/// as [`probe`](crate::analysis::ask::probe). After an error, an existing file is left as it was.
pub fn export<V: Indexed>(
    values: &V,
    filter: &Filter,
    path: impl AsRef<Path>,
    control: &Control,
) -> Result<u64> {
    export_rows(values, filter, Target::File(&anchored(path.as_ref())?), control)
}

/// Makes every check of an export that needs no values, so that a bad request fails before solving.
pub(crate) fn check_export<G: Solvable>(
    plan: &Plan<G>,
    filter: &Filter,
    path: &Path,
    control: &Control,
) -> Result<()> {
    let actions = Actions::listed(plan.game())?;
    ExportPlan::new(plan, &filter.for_game::<G>(), &Target::File(path), actions.as_ref(), control)?;
    filter.within.map_or(Ok(()), |plies| book(plan.game(), plies, control).map(drop))
}

/// Makes the checks of an export that need neither values nor a plan.
pub(crate) fn check_columns<G: Solvable>(game: &G, filter: &Filter) -> Result<()> {
    columns::Column::chosen(game, true, filter).map(drop)
}

pub(crate) fn export_rows<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    filter: &Filter,
    target: Target,
    control: &Control,
) -> Result<u64> {
    if let Target::File(path) = target {
        check_output(path, control)?;
    }
    let plan = values.plan();
    let filter = &filter.for_game::<G>();
    let mut actions = Actions::listed(plan.game())?;
    let mut export = ExportPlan::new(plan, filter, &target, actions.as_ref(), control)?;
    if actions.is_none() && (filter.moves || export.method == Method::Pass) {
        actions = Some(Actions::occurring(plan, control)?);
        export = ExportPlan::new(plan, filter, &target, actions.as_ref(), control)?;
    }
    let heading = Heading::of(plan.game());
    let moves = actions.as_ref().filter(|_| filter.moves);
    let spare = control.beside(export.held);

    if let Some(plies) = filter.within {
        let positions = book_rows(values, plies, filter, &export.extents, &spare)?;
        let (mut output, spare) = export.open(target, &heading, positions.len() as u64, &spare)?;
        let spare = spare.beside(size_of_val(&positions[..]) as u64);
        let mut rows = ProbedRows::new(values, &export.columns, moves, &mut output, &spare);
        positions.into_iter().try_for_each(|position| rows.push(position))?;
        rows.finish()?;
        return output.finish();
    }
    // Sifting by outcome reads every value, so an extra cache helps. But tracing needs all the
    // spare memory itself.
    let extra_cache = (!filter.traces()).then(|| values.extra_cache(spare.budget()));
    let selection = Selection::new(values, filter, &export.extents, control)?;
    drop(extra_cache);
    let (mut output, spare) = export.open(target, &heading, selection.rows, &spare)?;
    if let (Method::Pass, Some(actions)) = (export.method, &actions) {
        passed::write(values, filter, &selection, actions, &mut output, &spare)?;
        return output.finish();
    }
    let mut rows = ProbedRows::new(values, &export.columns, moves, &mut output, &spare);
    for tier in &selection.tiers {
        for numbers in selection.stretches(tier, control) {
            for numbers in numbers?.chunks(threads::PART as usize) {
                let positions = selection.positions(tier.extent.tier, numbers)?;
                positions.into_iter().try_for_each(|(_, position)| rows.push(position))?;
            }
        }
    }
    rows.finish()?;
    output.finish()
}
