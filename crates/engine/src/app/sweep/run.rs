//! The order of a sweep's work.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use super::entry::{self, Entry};
use super::family::{Budgets, Family, Member, OnRow, Size};
use super::row::{Row, Status};
use super::{Sweep, handout};
use crate::app::any_game::Scope;
use crate::error::{Error, Result, Work};
use crate::runtime::sync::Mutex;
use crate::runtime::{Control, Event, threads};

/// The variants that are still to be solved. A variant that is too large is left out, and gets its
/// row at once.
fn members(entries: &[Entry], rows: &mut [Option<Row>], control: &Control) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    let open = entries.iter().zip(rows).enumerate().filter(|(_, (_, row))| row.is_none());
    for (heading, alike) in &open.chunk_by(|&(at, _)| &entries[at].heading) {
        let alike = alike.collect_vec();
        let (first, (Entry { game, .. }, _)) = alike[0];
        control.progress("planning", first as u64, entries.len() as u64)?;
        // A variant that is too large has only its number of positions, if that is known.
        let size = match game.as_ref().map(|game| game.estimate(Scope::Whole, &control.silent())) {
            Some(Ok(estimate)) => Ok(estimate),
            None | Some(Err(Error::TooLarge { work: Work::Listing { .. }, .. })) => Err(None),
            Some(Err(Error::TooLarge { positions, .. })) => Err(Some(positions)),
            Some(Err(error)) => return Err(error),
        };
        for (at, (_, row)) in alike {
            match size {
                Ok(estimate) => members.push(Member { at, estimate }),
                Err(positions) => *row = Some(Row::too_large(heading, positions)),
            }
        }
    }
    Ok(members)
}

/// Sets memory aside for the rows' lists of best openings, and returns how many bytes. At worst, a
/// row lists every legal opening.
///
/// Members are admitted from the smallest, as long as a member's solve fits in `budget` beside the
/// lists so far. The remaining members are removed, and get rows that say they are too large.
fn make_room_for_rows(
    entries: &[Entry],
    members: &mut Vec<Member>,
    rows: &mut [Option<Row>],
    budget: u64,
) -> Result<u64> {
    /// The bytes that `entry::bytes_of` counts for a variant already cover this many moves.
    const USUAL: usize = 24;
    const PER_MOVE: usize = 100;
    members.sort_by_key(|member| member.estimate.bytes);
    let mut bytes = 0;
    let mut fitting = 0;
    for Member { at, estimate } in &*members {
        let game = entries[*at].game.as_deref().expect("a member is within the limits");
        let own = (game.moves(&game.start())?.len().saturating_sub(USUAL) * PER_MOVE) as u64;
        if bytes + own + estimate.bytes > budget {
            break;
        }
        bytes += own;
        fitting += 1;
    }
    for Member { at, estimate } in members.drain(fitting..) {
        rows[at] = Some(Row::too_large(&entries[at].heading, Some(estimate.positions as f64)));
    }
    members.sort_by_key(|member| member.at);
    Ok(bytes)
}

/// The progress of the whole sweep.
struct Tally {
    done: AtomicU64,
    total: u64,
    control: Control,
}

impl Tally {
    /// A control for one solve, which passes the solve's progress on as progress of the sweep. The
    /// whole solve counts as `work` out of the sweep's `total`.
    fn following(self: Arc<Self>, work: u64) -> Control {
        let counted = AtomicU64::new(0);
        self.control.clone().on_event(move |event| {
            if let Event::Progress { task: "solving", done, total } = event {
                let own = (u128::from(work) * u128::from(done) / u128::from(total.max(1))) as u64;
                let step = own.saturating_sub(counted.fetch_max(own, Relaxed));
                let done = self.done.fetch_add(step, Relaxed).saturating_add(step);
                self.control.tell(Event::Progress { task: "sweeping", done, total: self.total });
            }
        })
    }
}

/// Fills the `rows` that are `None`, and calls `keep` with each row as soon as its variant is
/// solved. Returns all rows, in the sweep's order.
pub(super) fn run(
    sweep: &Sweep,
    mut rows: Vec<Option<Row>>,
    keep: &(dyn Fn(&Row) -> Result<()> + Sync),
    control: &Control,
) -> Result<Vec<Row>> {
    entry::afford(sweep.entries.len(), control)?;
    // Free memory is measured once, so that every variant is judged by the same figure.
    let control = &sweep.spare(control);
    let budgets = match &sweep.cluster {
        Some(cluster) => handout::agree(sweep, cluster, control)?,
        None => Budgets::here(control),
    };
    let mut members = members(&sweep.entries, &mut rows, &control.share(budgets.large))?;
    let row_bytes = make_room_for_rows(&sweep.entries, &mut members, &mut rows, budgets.large)?;
    let control = &control.beside(row_bytes);
    let variants = members.iter().map(|member| &sweep.entries[member.at].heading).dedup().count();
    let budgets = budgets.min(Budgets::here(control));
    let families = Family::all(sweep, members, budgets);
    let total = Family::positions(&families);
    let too_large = rows.iter().flatten().filter(|row| row.status == Status::TooLarge);
    let too_large = too_large.map(|row| &row.heading).dedup().count();
    control.tell(Event::Sweep { variants, too_large, positions: total });
    control.progress("sweeping", 0, total)?;

    let rows = Mutex::new(rows);
    let on_row = |at: usize, row| keep(&row).map(|()| rows.lock()[at] = Some(row));
    match &sweep.cluster {
        Some(cluster) => handout::lead(sweep, families, &on_row, cluster, control)?,
        None => solve_here(sweep, &families, &on_row, control)?,
    }
    let rows = rows.into_inner().into_iter().flatten().zip(&sweep.entries);
    let rows = rows.map(|(row, entry)| Row { changed: entry.changed.clone(), ..row });
    Ok(sweep.order.sorted(rows.collect()))
}

fn solve_here(sweep: &Sweep, families: &[Family], on_row: OnRow, control: &Control) -> Result<()> {
    let total = Family::positions(families);
    let tally = Arc::new(Tally { done: AtomicU64::new(0), total, control: control.clone() });
    let solve =
        |family: &Family| family.solve(sweep, on_row, &tally.clone().following(family.positions));
    let (small, large): (Vec<_>, Vec<_>) =
        families.iter().partition(|family| family.size == Size::Small);
    threads::try_map(small, solve)?;
    large.into_iter().try_for_each(solve)
}
