//! The variants that the server has solved. Each variant is solved once, on threads of its own.
//! When memory runs short, the least recently used variants are dropped.

mod slot;

use std::sync::Arc;

use stonepurse_engine::app::{AnyGame, AnyValues, Estimate, Scope};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::runtime::allocator::return_freed_memory;
use stonepurse_engine::runtime::pace::Pace;
use stonepurse_engine::runtime::sync::{Condvar, Mutex};
use stonepurse_engine::runtime::threads::{background_pool, pool};
use stonepurse_engine::runtime::{Control, Event};
use tokio::sync::watch;

pub(super) use self::slot::Status;
use self::slot::{Progress, Slot};

/// How many solves may be running or waiting at once.
const MOST_SOLVES: usize = 64;
/// The most memory that a variant gets beyond its estimate, for tiers that are solved again on
/// demand.
const MOST_SPARE: u64 = 256 << 20;
/// The most memory for a game that is solved from its rules alone. One that outgrows it does so in
/// a few seconds, and is then searched.
const MOST_LISTED: u64 = 400 << 20;
/// The bytes that even the smallest variant takes, for its rules, its solver and its slot.
const PER_VARIANT: u64 = 16 << 10;
/// Once dropped variants add up to these bytes, their memory is returned to the system.
const WORTH_RETURNING: u64 = 1 << 20;
/// A solve of more positions than this runs on background threads, which give way to other work.
const LIGHT_POSITIONS: u64 = 50_000_000;
/// How many leases may be held at once. Each takes up to a third of the free memory, which leaves a
/// third for light solves.
pub(super) const LEASES: usize = 2;

/// A variant with its values.
pub(super) type Solved = (Arc<dyn AnyGame>, Arc<dyn AnyValues>);

pub(super) struct VariantCache {
    pub(super) control: Control,
    pub(super) threads: usize,
    contents: Mutex<Contents>,
    /// Wakes the solves that wait for memory.
    changed: Condvar,
}

#[derive(Default)]
struct Contents {
    slots: Vec<Slot>,
    leased: u64,
    /// The bytes of the variants that have been dropped since memory was last returned.
    dropped: u64,
}

impl Contents {
    /// Subscribes to a slot of `game` that covers the endgame limit `needs`, now or once its solve
    /// ends. A slot that is ready is preferred.
    fn find(&mut self, game: &dyn AnyGame, needs: Option<u32>) -> Option<watch::Receiver<Status>> {
        let serving = self.slots.iter_mut().filter(|slot| slot.is_of(game) && slot.covers(needs));
        Some(serving.min_by_key(|slot| slot.is_solving())?.subscribe())
    }

    fn slot_of(&self, status: &watch::Sender<Status>) -> usize {
        let found = self.slots.iter().position(|slot| slot.status.same_channel(status));
        found.expect("only its own solve removes a slot that is being solved")
    }

    fn held(&self) -> u64 {
        self.slots.iter().map(|slot| slot.bytes).sum()
    }

    /// Drops idle variants, least recently used first, until at most `bytes` are held, and returns
    /// whether that succeeded. Nothing is dropped if the variants in use alone hold more.
    fn shrink_to(&mut self, bytes: u64) -> bool {
        let in_use: u64 =
            self.slots.iter().filter(|slot| !slot.is_idle()).map(|slot| slot.bytes).sum();
        while in_use <= bytes && self.held() > bytes {
            let idle = self.slots.iter().enumerate().filter(|(_, slot)| slot.is_idle());
            let Some((oldest, _)) = idle.min_by_key(|(_, slot)| slot.used) else { break };
            self.dropped += self.slots.remove(oldest).bytes;
        }
        // This happens under the lock, so that nobody is promised memory that is still resident.
        if self.dropped >= WORTH_RETURNING {
            self.dropped = 0;
            return_freed_memory();
        }
        self.held() <= bytes
    }
}

/// Memory set aside for answering a heavy request. Dropping the lease gives the memory back.
pub(super) struct Lease<'a> {
    cache: &'a VariantCache,
    pub bytes: u64,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.cache.contents.lock().leased -= self.bytes;
        self.cache.changed.notify_all();
    }
}

impl VariantCache {
    /// A cache that begins with the `given` values. They are not counted against the memory.
    pub(super) fn new(given: &[Solved], control: &Control) -> Self {
        let slot = |(game, values): &Solved| {
            let status = watch::Sender::new(Status::Ready(values.clone()));
            Slot::new(&**game, values.up_to(), status, control.detached())
        };
        let slots = given.iter().map(slot).collect();
        Self {
            // The free memory is measured once, before any solve has taken some of it.
            control: control.silent().share(control.budget()),
            threads: rayon::current_num_threads(),
            contents: Mutex::new(Contents { slots, ..Default::default() }),
            changed: Condvar::default(),
        }
    }

    /// How far the solve of a variant has got, if one is running.
    pub(super) fn progress(&self, game: &dyn AnyGame) -> Progress {
        let contents = self.contents.lock();
        contents
            .slots
            .iter()
            .filter(|slot| slot.is_of(game))
            .find_map(Slot::progress)
            .unwrap_or_default()
    }

    /// Makes the solves of a variant end as soon as nobody waits for them, without the grace
    /// period.
    pub(super) fn dismiss(&self, game: &dyn AnyGame) {
        self.contents
            .lock()
            .slots
            .iter_mut()
            .filter(|slot| slot.is_of(game))
            .for_each(Slot::dismiss);
    }

    pub(super) fn cancel_abandoned(&self) {
        self.contents.lock().slots.iter_mut().for_each(Slot::cancel_if_abandoned);
        self.changed.notify_all();
    }

    pub(super) fn cancel_all(&self) {
        self.contents.lock().slots.iter().for_each(|slot| slot.control.cancel());
        self.changed.notify_all();
    }

    /// Leases `answer` bytes for an answer, plus up to a third of the memory that the variants and
    /// the answer leave, to work in. Idle variants are dropped first, where possible, until the
    /// answer fits and a quarter of the budget is free.
    pub(super) fn lease(&self, answer: u64) -> Result<Lease<'_>> {
        let budget = self.control.budget();
        let mut contents = self.contents.lock();
        contents.shrink_to(budget.saturating_sub(answer));
        contents.shrink_to(budget - budget / 4);
        let in_use = contents.held() + contents.leased;
        self.control.beside(in_use).afford(1, answer as f64)?;
        let free = budget - contents.held() - answer;
        let bytes = answer + (free / (LEASES as u64 + 1)).min(free - contents.leased);
        contents.leased += bytes;
        Ok(Lease { cache: self, bytes })
    }

    /// Finds or starts a solve that covers the endgame limit `needs`, and returns the channel on
    /// which its values will appear. Returns `None` if too many solves are under way.
    pub(super) fn request(
        self: &Arc<Self>,
        game: &Arc<dyn AnyGame>,
        needs: Option<u32>,
    ) -> Result<Option<watch::Receiver<Status>>> {
        if let Some(found) = self.contents.lock().find(&**game, needs) {
            return Ok(Some(found));
        }
        let is_whole = !game.is_size_known() || game.is_quick(Scope::Whole, &self.control);
        let scope = if is_whole { Scope::Whole } else { needs.into() };
        let estimate = game.is_size_known().then(|| game.estimate(scope, &self.control));
        let estimate = estimate.transpose()?;

        let mut contents = self.contents.lock();
        if let Some(found) = contents.find(&**game, needs) {
            return Ok(Some(found));
        } else if contents.slots.iter().filter(|slot| slot.is_solving()).count() >= MOST_SOLVES {
            return Ok(None);
        }
        let (status, receiver) = watch::channel(Status::Solving(Progress::BEGUN));
        let control = self.control.detached();
        let slot = Slot::new(
            &**game,
            estimate.and_then(|known| known.up_to),
            status.clone(),
            control.clone(),
        );
        let solve =
            Solve { cache: self.clone(), game: game.clone(), scope, estimate, status, control };
        std::thread::Builder::new().spawn(|| solve.run()).map_err(Error::at("a thread"))?;
        contents.slots.push(slot);
        Ok(Some(receiver))
    }
}

struct Solve {
    cache: Arc<VariantCache>,
    game: Arc<dyn AnyGame>,
    scope: Scope<'static>,
    /// `None` for a game whose size shows only once it is listed.
    estimate: Option<Estimate>,
    status: watch::Sender<Status>,
    control: Control,
}

impl Solve {
    fn run(self) {
        let solved = self.reserve().and_then(|bytes| self.solve(bytes));
        if solved.is_err() {
            return_freed_memory();
        }
        let mut contents = self.cache.contents.lock();
        let own = contents.slot_of(&self.status);
        self.status.send_replace(match solved {
            Ok(values) => {
                contents.slots[own].bytes =
                    contents.slots[own].bytes.min(values.bytes() + PER_VARIANT);
                Status::Ready(values.into())
            }
            // The slot stays, so that the game is not listed again at each request.
            Err(error @ Error::TooLarge { .. }) if self.estimate.is_none() => {
                contents.slots[own].bytes = PER_VARIANT;
                Status::Failed(Arc::new(error))
            }
            Err(error) => {
                contents.slots.remove(own);
                Status::Failed(Arc::new(error))
            }
        });
        self.cache.changed.notify_all();
    }

    /// Waits until there is room for this solve, reserves that memory, and returns its size in
    /// bytes.
    fn reserve(&self) -> Result<u64> {
        let budget = self.control.budget();
        let bytes = self.estimate.map_or(MOST_LISTED, |Estimate { positions, bytes, .. }| {
            bytes + (4 * positions).min(MOST_SPARE).min((budget - bytes) / 4)
        });
        let bytes = (bytes + PER_VARIANT).min(budget);
        let mut has_room = false;
        let mut contents = self.cache.changed.wait_while(self.cache.contents.lock(), |contents| {
            let room = (budget - bytes).checked_sub(contents.leased);
            has_room = room.is_some_and(|room| contents.shrink_to(room));
            !has_room && !self.control.is_cancelled()
        });
        if !has_room {
            return Err(Error::Cancelled);
        }
        let own = contents.slot_of(&self.status);
        contents.slots[own].bytes = bytes;
        Ok(bytes)
    }

    fn solve(&self, bytes: u64) -> Result<Box<dyn AnyValues>> {
        let pace = Mutex::new(Pace::begin());
        let status = self.status.clone();
        let control = self.control.share(bytes).on_event(move |event| {
            if let Event::Progress { done, total, .. } = event {
                let done = done as f64 / total.max(1) as f64;
                let seconds_left = pace.lock().seconds_left(done);
                status.send_replace(Status::Solving(Progress { done: Some(done), seconds_left }));
            }
        });
        let is_light = self.estimate.is_some_and(|known| known.positions <= LIGHT_POSITIONS);
        let pool = if is_light { pool } else { background_pool };
        Ok(pool(self.cache.threads)?.install(|| self.game.solve(self.scope, &control))?)
    }
}
