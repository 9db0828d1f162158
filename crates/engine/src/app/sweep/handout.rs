//! A sweep in a cluster. A thread on the leader, the *clerk*, hands a family of variants to each
//! rank that is free, and collects the rows. The largest families go first, so that the ranks
//! finish together.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use serde::{Deserialize, Serialize};

use super::Sweep;
use super::entry::Entry;
use super::family::{Budgets, Family, OnRow, Size};
use super::row::Row;
use crate::analysis::record::json_line;
use crate::error::{Error, Result};
use crate::runtime::cluster::{Cluster, LEADER, Topic};
use crate::runtime::{Control, threads};

/// What a rank tells the clerk.
#[derive(Serialize, Deserialize)]
enum Note {
    /// The rank asks for a family of this size, to be sent under the topic `answer`.
    Free { size: Size, answer: Topic },
    /// The variant at index `at` of the sweep is solved. Its row follows in the message, as JSON.
    Row { at: usize },
    /// The rank has finished a family with this many positions.
    Solved { positions: u64 },
    /// The rank will ask for no more families.
    Done,
}

/// Checks that all ranks were given the same sweep, and returns the smallest budgets that any rank
/// has. Every rank calls this first.
pub(super) fn agree(sweep: &Sweep, cluster: &Cluster, control: &Control) -> Result<Budgets> {
    let entry = |entry: &Entry| json_line(&(&entry.heading, entry.simulation));
    let entries: String = sweep.entries.iter().map(entry).collect();
    cluster.agree(&crc32fast::hash(entries.as_bytes()), control)?;
    let own = Budgets::here(control);
    Ok(cluster.gather_notes(&own, control)?.into_iter().fold(own, Budgets::min))
}

/// Runs the clerk on the leader, which also solves families like any other rank. `families` must be
/// sorted with the smallest first.
pub(super) fn lead(
    sweep: &Sweep,
    families: Vec<Family>,
    on_row: OnRow,
    cluster: &Cluster,
    control: &Control,
) -> Result<()> {
    let has_failed = AtomicBool::new(false);
    // If the clerk fails, the leader's own work is cancelled, or it would wait for an answer for
    // ever.
    let keep_books = || {
        clerk(families, on_row, cluster, &has_failed, control).inspect_err(|_| {
            if !has_failed.load(Relaxed) {
                control.cancel();
            }
        })
    };
    thread::scope(|threads| {
        let clerk = threads.spawn(keep_books);
        let _stop = scopeguard::guard_on_unwind((), |()| has_failed.store(true, Relaxed));
        let own = assist(sweep, cluster, &control.silent());
        has_failed.store(own.is_err(), Relaxed);
        match (own, clerk.join().expect("the clerk does not panic")) {
            (Ok(()) | Err(Error::Cancelled), Err(error)) => Err(error),
            (own, _) => own,
        }
    })
}

fn clerk(
    families: Vec<Family>,
    on_row: OnRow,
    cluster: &Cluster,
    has_failed: &AtomicBool,
    control: &Control,
) -> Result<()> {
    let total = Family::positions(&families);
    let (mut small, mut large): (Vec<_>, Vec<_>) =
        families.into_iter().partition(|family| family.size == Size::Small);
    let mut done = 0u64;
    let mut at_work = cluster.ranks;
    while at_work > 0 {
        let gives_up = || has_failed.load(Relaxed) || control.is_cancelled();
        let message = cluster.receive_unless(Topic::Sweep, &gives_up).ok_or(Error::Cancelled)?;
        match message.open()? {
            (Note::Free { size, answer }, _) => {
                let family = if size == Size::Small { small.pop() } else { large.pop() };
                cluster.send(message.from, answer, cluster.message(&family, &[]));
            }
            (Note::Row { at }, json) => {
                let unreadable = |error: serde_json::Error| Error::Rank {
                    rank: message.from,
                    cause: error.to_string(),
                };
                on_row(at, serde_json::from_slice(json).map_err(unreadable)?)?;
            }
            (Note::Solved { positions }, _) => {
                done = done.saturating_add(positions);
                control.progress("sweeping", done, total)?;
            }
            (Note::Done, _) => at_work -= 1,
        }
    }
    Ok(())
}

/// Solves families until the clerk has none left.
pub(super) fn assist(sweep: &Sweep, cluster: &Cluster, control: &Control) -> Result<()> {
    let tell = |note: Note, enclosed: &[u8]| {
        cluster.send(LEADER, Topic::Sweep, cluster.message(&note, enclosed))
    };
    let on_row = |at, row: Row| {
        tell(Note::Row { at }, json_line(&row).as_bytes());
        Ok(())
    };
    let solve_all = |size| loop {
        let answer = cluster.ticket();
        tell(Note::Free { size, answer }, &[]);
        let (Some(family), _) = cluster.receive(answer, control)?.open::<Option<Family>>()? else {
            return Ok(());
        };
        family.solve(sweep, &on_row, control)?;
        tell(Note::Solved { positions: family.positions }, &[]);
    };
    solve_all(Size::Large)?;
    threads::try_map(0..rayon::current_num_threads(), |_| solve_all(Size::Small))?;
    tell(Note::Done, &[]);
    Ok(())
}
