//! The order of a sweep's work.
//!
//! Variants that share their endgames form a family, for which only the largest is solved. Small
//! families run side by side, and large ones one after another.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use itertools::Itertools;

use super::Sweep;
use super::ranges::Entry;
use super::row::{Row, Status};
use crate::app::any_game::{AnyGame, Estimate, Scope};
use crate::error::{Error, Result};
use crate::model::RuleOption;
use crate::runtime::{Control, Event, threads};

/// A family counts as small up to this many positions.
const SMALL: u64 = 20_000_000;

/// Called with each row as soon as it is solved.
type OnRow<'a> = &'a (dyn Fn(&Row) -> Result<()> + Sync);

struct Member<'a> {
    /// Its place in the sweep.
    at: usize,
    game: &'a dyn AnyGame,
    estimate: Estimate,
}

/// The largest member comes first.
struct Family<'a>(Vec<Member<'a>>);

impl Family<'_> {
    fn largest(&self) -> &Member<'_> {
        &self.0[0]
    }

    fn work(&self) -> u64 {
        self.largest().estimate.positions
    }

    /// Each member's place and row.
    fn solve(&self, sweep: &Sweep, on_row: OnRow, control: &Control) -> Result<Vec<(usize, Row)>> {
        let mut began = Instant::now();
        let largest = self.largest().game.solve(Scope::Whole, control)?;
        let mut rows = Vec::new();
        for &Member { at, game, .. } in &self.0 {
            let solution = largest.for_game(game.heading(), control)?;
            let mut row = Row::solved(game, &*solution, began, control)?;
            let simulate = |settings| solution.simulate(&settings, control);
            row.simulation = sweep.simulation.map(simulate).transpose()?;
            on_row(&row)?;
            rows.push((at, row));
            began = Instant::now();
        }
        Ok(rows)
    }
}

/// From the smallest.
fn families<'a>(members: Vec<Member<'a>>, options: &[RuleOption]) -> Vec<Family<'a>> {
    let unshared = |member: &Member| {
        let texts = member.game.options().into_iter().zip(options);
        texts.filter(|(_, option)| !option.shares_endgames).map(|(text, _)| text).collect_vec()
    };
    let family = |mut members: Vec<Member<'a>>| {
        members.sort_by_key(|member| Reverse(member.estimate.positions));
        Family(members)
    };
    let families = members.into_iter().into_group_map_by(unshared).into_values().map(family);
    families.sorted_by_key(|family| (family.work(), family.largest().at)).collect()
}

/// The variants that are still to be solved. Those that are too large get their rows at once.
fn members<'a>(
    entries: &'a [Entry],
    rows: &mut [Option<Row>],
    control: &Control,
) -> Result<Vec<Member<'a>>> {
    let mut members = Vec::new();
    for (at, (Entry { heading, game }, row)) in
        entries.iter().zip(rows).enumerate().filter(|(_, (_, row))| row.is_none())
    {
        control.progress("planning", at as u64, entries.len() as u64)?;
        let Some(game) = game.as_deref() else {
            *row = Some(Row::too_large(heading, None));
            continue;
        };
        match game.estimate(Scope::Whole, control) {
            Ok(estimate) => members.push(Member { at, game, estimate }),
            Err(Error::TooLarge { positions, .. }) => {
                *row = Some(Row::too_large(heading, Some(positions)))
            }
            Err(error) => return Err(error),
        }
    }
    Ok(members)
}

/// The progress of the whole sweep.
struct Tally {
    done: AtomicU64,
    total: u64,
    control: Control,
}

impl Tally {
    /// A control for a solve that is so much of the work, whose progress then counts here.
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

/// Fills the `rows` that are `None`.
pub(super) fn run(
    sweep: &Sweep,
    mut rows: Vec<Option<Row>>,
    on_row: OnRow,
    control: &Control,
) -> Result<Vec<Row>> {
    // Every variant is held against the same figure for what is free.
    let control = &control.beside(0);
    let members = members(&sweep.entries, &mut rows, control)?;
    let variants = members.len();
    let families = families(members, sweep.options);
    let total = families.iter().fold(0, |total: u64, family| total.saturating_add(family.work()));
    let too_large = rows.iter().flatten().filter(|row| row.status == Status::TooLarge).count();
    control.tell(Event::Sweep { variants, too_large, positions: total });
    let tally = Arc::new(Tally { done: AtomicU64::new(0), total, control: control.clone() });
    let solve = |family: &Family, budget: u64| {
        let control = tally.clone().following(family.work()).share(budget);
        family.solve(sweep, on_row, &control)
    };

    let share = control.budget() / rayon::current_num_threads() as u64;
    let (small, large): (Vec<_>, Vec<_>) = families.iter().partition(|family| {
        let Estimate { positions, bytes, .. } = family.largest().estimate;
        positions <= SMALL && bytes <= share
    });
    control.progress("sweeping", 0, total)?;
    let mut found = threads::try_map(small, |family| solve(family, share))?;
    for family in large {
        found.push(solve(family, control.budget())?);
    }
    for (at, row) in found.into_iter().flatten() {
        rows[at] = Some(row);
    }
    Ok(rows.into_iter().flatten().collect())
}
