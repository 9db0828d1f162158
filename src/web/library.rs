//! The variants that the server has solved. Each is solved once, on threads of its own, and the
//! least recently used give way when memory runs short.

use std::any::Any;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tokio::sync::watch;

use crate::app::presented::{Presented, is_quick};
use crate::error::{Error, Result};
use crate::model::Values;
use crate::runtime::{Control, Event};
use crate::solve::Indexed;
use crate::{Game, Table, Value};

/// The solves that may run or wait at once.
const MOST_SOLVES: usize = 64;
/// What a variant is allowed beyond its estimate, for layers that are solved again.
const MOST_SPARE: u64 = 256 << 20;

/// Values of any source, which [`Shelved`] holds as `Any`.
pub(super) struct Shared<G>(Box<dyn Values<Game = G> + Send>);

impl<G: Game> Values for Shared<G> {
    type Game = G;

    fn game(&self) -> &G {
        self.0.game()
    }

    fn get(&self, position: &G::Position) -> Result<Option<Value>> {
        self.0.get(position)
    }
}

pub(super) type Shelved = Arc<dyn Any + Send + Sync>;

#[derive(Clone)]
pub(super) enum State {
    /// The share that is done.
    Solving(f64),
    Ready(Shelved),
    Failed(Arc<Error>),
}

struct Slot {
    /// The game's name and options.
    variant: (&'static str, Vec<(&'static str, String)>),
    up_to: Option<u32>,
    state: watch::Sender<State>,
    /// 0 for a table, and for a solve that still waits for memory.
    bytes: u64,
    used: Instant,
}

impl Slot {
    fn serves<G: Presented>(&self, game: &G, needs: Option<u32>) -> bool {
        self.variant == (G::NAME, game.options())
            && self.up_to.is_none_or(|limit| needs.is_some_and(|needs| needs <= limit))
    }

    fn is_solving(&self) -> bool {
        matches!(*self.state.borrow(), State::Solving(_))
    }
}

pub(crate) struct Library {
    control: Control,
    pub(super) threads: usize,
    slots: Mutex<Vec<Slot>>,
    solve_ended: Condvar,
    /// The game and options of the table, for the page to open with.
    pub(super) featured: Option<(&'static str, Vec<(&'static str, String)>)>,
}

impl Library {
    pub(crate) fn new(control: &Control) -> Self {
        let (slots, solve_ended, featured) = Default::default();
        // What is free is read once, before any solve has taken some.
        let control = control.silent().memory(control.budget());
        Self { control, threads: rayon::current_num_threads(), slots, solve_ended, featured }
    }

    pub(crate) fn add_table<G: Presented>(&mut self, table: Table<G>) {
        let (variant, up_to) = ((G::NAME, table.game().options()), table.plan().up_to());
        self.control = self.control.clone().memory(self.control.budget() - table.cache_bytes());
        self.featured = Some(variant.clone());
        let state = watch::Sender::new(State::Ready(Arc::new(Shared(Box::new(table)))));
        self.slots().push(Slot { variant, up_to, state, bytes: 0, used: Instant::now() });
    }

    fn slots(&self) -> MutexGuard<'_, Vec<Slot>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How far the solve of a variant has got, if one is running.
    pub(super) fn progress<G: Presented>(&self, game: &G) -> Option<f64> {
        let share = |slot: &Slot| {
            if let State::Solving(share) = *slot.state.borrow() { Some(share) } else { None }
        };
        self.slots().iter().filter(|slot| slot.serves(game, Some(0))).find_map(share)
    }

    fn find<G: Presented>(
        slots: &mut [Slot],
        game: &G,
        needs: Option<u32>,
    ) -> Option<watch::Receiver<State>> {
        let slot = slots
            .iter_mut()
            .filter(|slot| slot.serves(game, needs))
            .min_by_key(|slot| slot.is_solving())?;
        slot.used = Instant::now();
        Some(slot.state.subscribe())
    }

    /// Where the values for a position will appear. `None` if too many solves are under way.
    pub(super) fn request<G: Presented>(
        self: &Arc<Self>,
        game: &G,
        position: &G::Position,
    ) -> Result<Option<watch::Receiver<State>>> {
        let needs = game.needs(position);
        if let Some(found) = Self::find(&mut self.slots(), game, needs) {
            return Ok(Some(found));
        }
        let index = crate::solve::Plan::new(
            game,
            if is_quick(game, None, &self.control) { None } else { needs },
        )?;
        let bytes = index.afford(crate::solve::Purpose::Solve, &self.control)?;
        let bytes = (bytes
            + (4 * index.positions()).min(MOST_SPARE).min(self.control.budget() / 4))
        .min(self.control.budget());

        let mut slots = self.slots();
        if let Some(found) = Self::find(&mut slots, game, needs) {
            return Ok(Some(found));
        } else if slots.iter().filter(|slot| slot.is_solving()).count() >= MOST_SOLVES {
            return Ok(None);
        }
        let ((state, receiver), up_to) = (watch::channel(State::Solving(0.0)), index.up_to());
        let (library, sender) = (self.clone(), state.clone());
        std::thread::Builder::new()
            .spawn(move || library.solve::<G>(index, bytes, &sender))
            .map_err(Error::at("a thread"))?;
        slots.push(Slot {
            variant: (G::NAME, game.options()),
            up_to,
            state,
            bytes: 0,
            used: Instant::now(),
        });
        Ok(Some(receiver))
    }

    /// Waits until a solve's memory is free, dropping finished variants to make it so.
    fn reserve(&self, bytes: u64, state: &watch::Sender<State>) {
        let mut slots = self.slots();
        loop {
            let held = |solving| {
                slots
                    .iter()
                    .filter(|slot| slot.is_solving() == solving)
                    .map(|slot| slot.bytes)
                    .sum::<u64>()
            };
            let room = self.control.budget() - bytes;
            if held(true) + held(false) <= room {
                break;
            } else if held(true) > room {
                slots = self.solve_ended.wait(slots).unwrap_or_else(PoisonError::into_inner);
            } else if let Some(oldest) = (0..slots.len())
                .filter(|&at| slots[at].bytes > 0 && !slots[at].is_solving())
                .min_by_key(|&at| slots[at].used)
            {
                slots.remove(oldest);
            }
        }
        slots
            .iter_mut()
            .filter(|slot| slot.state.same_channel(state))
            .for_each(|slot| slot.bytes = bytes);
    }

    fn solve<G: Presented>(
        &self,
        index: crate::solve::Plan<G>,
        bytes: u64,
        state: &watch::Sender<State>,
    ) {
        self.reserve(bytes, state);
        let progress = state.clone();
        let control = self.control.clone().memory(bytes).on_event(move |event| {
            if let Event::Progress { done, total, .. } = event {
                progress.send_replace(State::Solving(done as f64 / total.max(1) as f64));
            }
        });
        let solved = crate::runtime::threads::pool(self.threads)
            .and_then(|pool| pool.install(|| crate::Solution::of(index, None, &control)));
        let mut slots = self.slots();
        state.send_replace(match solved {
            Ok(solution) => State::Ready(Arc::new(Shared(Box::new(solution)))),
            Err(error) => {
                slots.retain(|slot| !slot.state.same_channel(state));
                State::Failed(Arc::new(error))
            }
        });
        self.solve_ended.notify_all();
    }
}
