//! The variants that the server has solved. Each is solved once, on threads of its own, and the
//! least recently used give way when memory runs short.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Condvar, Mutex};
use tokio::sync::watch;

use crate::app::{AnyGame, AnyTable, AnyValues, Estimate, Heading, Scope};
use crate::error::{Error, Result};
use crate::runtime::threads::pool;
use crate::runtime::{Control, Event};

/// The solves that may run or wait at once.
const MOST_SOLVES: usize = 64;
/// What a variant is allowed beyond its estimate, for tiers that are solved again.
const MOST_SPARE: u64 = 256 << 20;

#[derive(Clone)]
pub(super) enum Status {
    /// The share that is done.
    Solving(f64),
    Ready(Arc<dyn AnyValues>),
    Failed(Arc<Error>),
}

struct Slot {
    variant: Heading,
    up_to: Option<u32>,
    status: watch::Sender<Status>,
    /// 0 for a table, and for a solve that still waits for memory.
    bytes: u64,
    used: Instant,
}

impl Slot {
    fn new(game: &dyn AnyGame, up_to: Option<u32>, status: watch::Sender<Status>) -> Self {
        Self { variant: game.heading().clone(), up_to, status, bytes: 0, used: Instant::now() }
    }

    fn serves(&self, game: &dyn AnyGame, needs: Option<u32>) -> bool {
        self.variant == *game.heading()
            && self.up_to.is_none_or(|limit| needs.is_some_and(|needs| needs <= limit))
    }

    /// The share that is done, while it is solved.
    fn progress(&self) -> Option<f64> {
        if let Status::Solving(share) = *self.status.borrow() { Some(share) } else { None }
    }

    fn is_solving(&self) -> bool {
        self.progress().is_some()
    }
}

/// A slot that has or will have these values, with a finished one first.
fn find(
    slots: &mut [Slot],
    game: &dyn AnyGame,
    needs: Option<u32>,
) -> Option<watch::Receiver<Status>> {
    let slot = slots
        .iter_mut()
        .filter(|slot| slot.serves(game, needs))
        .min_by_key(|slot| slot.is_solving())?;
    slot.used = Instant::now();
    Some(slot.status.subscribe())
}

pub(crate) struct VariantCache {
    pub(super) control: Control,
    pub(super) threads: usize,
    slots: Mutex<Vec<Slot>>,
    solve_ended: Condvar,
    /// The variant of the table, for the page to open with.
    pub(super) featured: Option<Arc<dyn AnyGame>>,
}

impl VariantCache {
    pub(crate) fn new(control: &Control) -> Self {
        Self {
            // What is free is read once, before any solve has taken some.
            control: control.silent().memory(control.budget()),
            threads: rayon::current_num_threads(),
            slots: Mutex::default(),
            solve_ended: Condvar::new(),
            featured: None,
        }
    }

    pub(crate) fn add_table(&mut self, table: Box<dyn AnyTable>, game: Arc<dyn AnyGame>) {
        self.control = self.control.clone().memory(self.control.budget() - table.bytes());
        let up_to = table.up_to();
        let status = watch::Sender::new(Status::Ready(Arc::<dyn AnyTable>::from(table)));
        self.slots.get_mut().push(Slot::new(&*game, up_to, status));
        self.featured = Some(game);
    }

    /// How far the solve of a variant has got, if one is running.
    pub(super) fn progress(&self, game: &dyn AnyGame) -> Option<f64> {
        self.slots
            .lock()
            .iter()
            .filter(|slot| slot.variant == *game.heading())
            .find_map(Slot::progress)
    }

    /// Where the values for a position will appear. `None` if too many solves are under way.
    pub(super) fn request(
        self: &Arc<Self>,
        game: &Arc<dyn AnyGame>,
        position: &str,
    ) -> Result<Option<watch::Receiver<Status>>> {
        let needs = game.needs(position)?;
        if let Some(found) = find(&mut self.slots.lock(), &**game, needs) {
            return Ok(Some(found));
        }
        let scope =
            if game.is_quick(Scope::Whole, &self.control) { Scope::Whole } else { needs.into() };
        let Estimate { positions, up_to, bytes } = game.estimate(scope, &self.control)?;
        let budget = self.control.budget();
        let bytes = budget.min(bytes + (4 * positions).min(MOST_SPARE).min(budget / 4));

        let mut slots = self.slots.lock();
        if let Some(found) = find(&mut slots, &**game, needs) {
            return Ok(Some(found));
        } else if slots.iter().filter(|slot| slot.is_solving()).count() >= MOST_SOLVES {
            return Ok(None);
        }
        let (status, receiver) = watch::channel(Status::Solving(0.0));
        let slot = Slot::new(&**game, up_to, status.clone());
        let cache = self.clone();
        let game = game.clone();
        std::thread::Builder::new()
            .spawn(move || cache.solve(&*game, scope, bytes, &status))
            .map_err(Error::at("a thread"))?;
        slots.push(slot);
        Ok(Some(receiver))
    }

    /// Waits until a solve's memory is free, dropping finished variants to make it so.
    fn reserve(&self, bytes: u64, status: &watch::Sender<Status>) {
        let room = self.control.budget() - bytes;
        let mut slots = self.slots.lock();
        while slots.iter().map(|slot| slot.bytes).sum::<u64>() > room {
            let solving: u64 =
                slots.iter().filter(|slot| slot.is_solving()).map(|slot| slot.bytes).sum();
            let finished =
                (0..slots.len()).filter(|&at| slots[at].bytes > 0 && !slots[at].is_solving());
            match finished.min_by_key(|&at| slots[at].used) {
                Some(oldest) if solving <= room => _ = slots.remove(oldest),
                _ => self.solve_ended.wait(&mut slots),
            }
        }
        if let Some(slot) = slots.iter_mut().find(|slot| slot.status.same_channel(status)) {
            slot.bytes = bytes;
        }
    }

    fn solve(&self, game: &dyn AnyGame, scope: Scope, bytes: u64, status: &watch::Sender<Status>) {
        self.reserve(bytes, status);
        let progress = status.clone();
        let control = self.control.clone().memory(bytes).on_event(move |event| {
            if let Event::Progress { done, total, .. } = event {
                progress.send_replace(Status::Solving(done as f64 / total.max(1) as f64));
            }
        });
        let solved =
            pool(self.threads).and_then(|pool| pool.install(|| game.solve(scope, &control)));
        let mut slots = self.slots.lock();
        status.send_replace(match solved {
            Ok(solution) => Status::Ready(Arc::from(solution as Box<dyn AnyValues>)),
            Err(error) => {
                slots.retain(|slot| !slot.status.same_channel(status));
                Status::Failed(Arc::new(error))
            }
        });
        self.solve_ended.notify_all();
    }
}
