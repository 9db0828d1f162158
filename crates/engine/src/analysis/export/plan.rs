//! How an export will be made, and the memory and the disk space that the export takes.

use itertools::Itertools;

use super::columns::Column;
use super::filter::Filter;
use super::output::{Batches, Output};
use super::target::Target;
use super::writer::Costs;
use super::{passed, probed};
use crate::analysis::pass::{Goal, PassMemory};
use crate::analysis::record::Heading;
use crate::analysis::walk::{Extent, SAMPLED_BYTES};
use crate::error::Result;
use crate::runtime::{Control, Event};
use crate::solve::graph::Actions;
use crate::solve::reach::{Marks, Ranks, Twins};
use crate::solve::{Backend, Plan, Solvable};

/// Probing one position costs about as much as a pass over this many positions.
const PASSED_PER_PROBE: u64 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    /// A pass over each tier that has rows.
    Pass,
    /// A probe for each row.
    Probes,
}

/// About the bytes that an export needs.
struct ExportMemory {
    /// The bytes for finding what play reaches, before any row is made.
    tracing: f64,
    /// The bytes that are held from the first row to the last.
    held: f64,
    pass: f64,
    /// The bytes for each thread that works on a batch.
    batch: f64,
}

impl ExportMemory {
    fn of<G: Solvable>(
        plan: &Plan<G>,
        filter: &Filter,
        extents: &[Extent],
        method: Method,
        rows: u64,
        columns: usize,
        costs: Costs,
    ) -> Result<Self> {
        let is_sample = rows < extents.iter().map(|extent| extent.len).sum();
        let mut held = if is_sample { rows as f64 * SAMPLED_BYTES } else { 0.0 };
        let mut tracing = 0.0;
        if filter.traces() {
            let whole = Plan::new(plan.game(), None)?;
            held += Marks::memory(&whole, Ranks::Listed);
            tracing = Marks::tracing_memory(&whole, Ranks::Listed);
        }
        let (rows_at_hand, runs, pass) = match method {
            Method::Pass => {
                let tiers = extents.iter().map(|extent| extent.tier).collect_vec();
                let pass = PassMemory::of(plan, &tiers, Goal::BestMoves)?;
                let (largest, bundles) = passed::bundles(plan, &tiers, &pass, filter);
                held += largest;
                (rows, bundles, pass.bytes())
            }
            Method::Probes => {
                let row = probed::row_bytes::<G>(columns);
                let at_hand = rows.min(probed::BYTES.div_ceil(row) as u64).max(1);
                held += (at_hand as usize * row) as f64;
                (at_hand, rows as f64 / at_hand as f64, 0.0)
            }
        };
        // A book is left out: its size is not known yet, and its positions take far more memory
        // than its batches do.
        if filter.within.is_none() {
            held += (runs + (rows / costs.batch_rows) as f64) * costs.per_batch;
        }
        let batch = rows_at_hand.clamp(1, costs.batch_rows) as f64 * costs.in_batch;
        Ok(Self { tracing, held, pass, batch })
    }
}

pub(super) struct ExportPlan {
    pub columns: Vec<Column>,
    /// The tiers to export. An extent's length counts ranks or, if the filter traces play, the
    /// twins of those ranks.
    pub extents: Vec<Extent>,
    pub method: Method,
    costs: Costs,
    batches: Batches,
    /// The bytes that the export takes beside the memory of the pass or of the probes.
    pub held: u64,
}

impl ExportPlan {
    /// Fails if the filter does not fit the variant, or if the export is sure to be too large.
    pub(super) fn new<G: Solvable>(
        plan: &Plan<G>,
        filter: &Filter,
        target: &Target,
        actions: Option<&Actions>,
        control: &Control,
    ) -> Result<Self> {
        let game = plan.game();
        let mut columns = Column::chosen(game, plan.has_plies_to_end(), filter)?;
        columns.extend(actions.filter(|_| filter.moves).into_iter().flat_map(Column::of_moves));
        let costs = target.costs(&columns, &game.start().to_string())?;
        let mut extents = filter.tiers(plan)?;
        if filter.traces() {
            extents.iter_mut().for_each(|tier| tier.len *= Twins::of(plan, tier.tier).per_rank());
        }
        let positions: u64 = extents.iter().map(|extent| extent.len).sum();
        let most_rows = filter.sample.unwrap_or(positions).min(positions);
        let is_sparse = filter.within.is_some() || most_rows < positions / PASSED_PER_PROBE;
        // A pass finds one best move for each rank, but a twin of that rank may spell the move
        // differently.
        let is_respelt =
            filter.traces() && G::backend().tracing().is_some_and(|game| !game.twins_share_moves);
        let method =
            if is_sparse || is_respelt || filter.stage_one { Method::Probes } else { Method::Pass };

        let memory =
            ExportMemory::of(plan, filter, &extents, method, most_rows, columns.len(), costs)?;
        let needed = memory.held + memory.pass + memory.batch;
        control.afford(positions, needed.max(memory.tracing))?;
        // Threads beyond the first may take up to two thirds of the memory that is left.
        let further = (control.budget() as f64 - needed) / 1.5 / memory.batch;
        let width = rayon::current_num_threads().min(1 + further as usize);
        let held = (memory.held + width as f64 * memory.batch) as u64;
        let batches = Batches { rows: costs.batch_rows, width };
        if !filter.sifts() && filter.within.is_none() {
            target.afford(most_rows, most_rows as f64 * costs.written, &control.beside(held))?;
        }
        Ok(Self { columns, extents, method, costs, batches, held })
    }

    /// Opens the output for `rows` rows. Also returns a control with the memory that the rows leave
    /// free, which is less only if the rows are kept in memory.
    pub(super) fn open<'a, 'b: 'a>(
        &'a self,
        target: Target<'b>,
        heading: &Heading,
        rows: u64,
        control: &'a Control,
    ) -> Result<(Output<'a>, Control)> {
        let bytes = rows as f64 * self.costs.written;
        let spare = target.afford(rows, bytes, control)?;
        control.tell(Event::Export { rows, bytes: bytes as u64 });
        control.progress("exporting", 0, rows)?;
        let writer = target.writer(&self.columns, heading, control)?;
        Ok((Output::new(writer, self.batches, rows, control), spare))
    }
}
