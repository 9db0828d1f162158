//! Hands each tier of a plan to the solver as soon as the tiers that it reads are solved.
//!
//! A *slot* is a thread that solves one tier after another. Threads without a slot take parts of
//! the tiers at hand. In a cluster, a listener adds the tiers that the other ranks have solved.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::Scope;

use super::agenda::Agenda;
use super::replay::{Recording, TierTimes};
use super::{Division, Job, TierSolver, Wanted};
use crate::error::{Error, Result};
use crate::runtime::cluster::{Cluster, Topic};
use crate::runtime::sync::Mutex;
use crate::runtime::threads::Sharing;
use crate::runtime::workers::Workers;
use crate::runtime::{Control, Event};
use crate::store::{Shape, Slice, TierStore};

/// A thread that waits for other ranks looks for parts to take at this interval.
const NAP: Duration = Duration::from_millis(1);

/// Progress is not reported after every quick tier, but about `REPORTS` times in all, and whenever
/// a tier ends at least `SILENCE` after the last report.
const REPORTS: usize = 100;
const SILENCE: Duration = Duration::from_millis(100);

/// The message that a home rank sends when it has solved a tier: the tier and its slices' shapes.
type News = (usize, Vec<(Slice, Shape)>);

pub(super) struct Scheduler<'a, P> {
    pub solver: &'a dyn TierSolver<P>,
    pub division: Division,
    pub store: &'a TierStore,
    pub slots: usize,
    pub wanted: Wanted,
    /// For each tier, about how long it takes, or `None` if the plan does not cover the tier.
    pub efforts: Vec<Option<u64>>,
    pub recording: Option<&'a Recording>,
    pub control: &'a Control,
}

struct Run<'a, P> {
    scheduler: &'a Scheduler<'a, P>,
    total_effort: u64,
    state: Mutex<State<'a>>,
    is_stopped: AtomicBool,
}

struct State<'a> {
    agenda: Agenda<'a>,
    slots: usize,
    effort_done: u64,
    tiers_left: usize,
    last_report: Instant,
    failure: Option<Error>,
}

impl<P> Scheduler<'_, P> {
    /// Solves the tiers that neither the store nor its checkpoint has yet.
    pub(super) fn run(&self) -> Result<()> {
        let Self { solver, store, control, .. } = *self;
        let covered = self.efforts.iter().positions(Option::is_some).collect_vec();
        let is_saved =
            |&tier: &usize| store.checkpoint().is_some_and(|checkpoint| checkpoint.has(tier));
        let (saved, open): (Vec<_>, Vec<_>) =
            covered.iter().filter(|&&tier| !store.has(tier)).copied().partition(is_saved);
        let is_own = |&tier: &usize| self.division == Division::Parts || store.is_home(tier);
        let own = open.iter().copied().filter(is_own).collect_vec();
        own.iter().for_each(|&tier| store.expect(&solver.reads(tier)));

        if !saved.is_empty() {
            control.tell(Event::Resumed { done: saved.len(), total: covered.len() });
        }
        let workers = Workers::new(Sharing::ALL, None, control);
        saved.iter().try_for_each(|&tier| store.restore(tier, &workers))?;
        // No rank may ask for a restored tier before the tier's home rank has restored it.
        self.cluster().map_or(Ok(()), |cluster| cluster.barrier(control))?;

        let needs = |tier| self.needs(tier);
        let agenda = Agenda::new(
            (0..self.efforts.len()).map(|tier| store.has(tier)).collect(),
            &own,
            &needs,
        );
        let run = Run {
            scheduler: self,
            total_effort: open.iter().filter_map(|&tier| self.efforts[tier]).sum(),
            state: Mutex::new(State {
                agenda,
                slots: 1,
                effort_done: 0,
                tiers_left: open.len(),
                last_report: Instant::now(),
                failure: None,
            }),
            is_stopped: false.into(),
        };
        control.progress("solving", 0, run.total_effort)?;
        rayon::in_place_scope(|scope| match self.cluster().filter(|_| own.len() < open.len()) {
            Some(cluster) => run.slot_among(cluster, open.len() - own.len(), scope),
            None => run.slot(scope),
        });
        solver.release();
        run.state.into_inner().failure.map_or(Ok(()), Err)
    }

    fn cluster(&self) -> Option<&Cluster> {
        self.store.homes().map(|homes| &homes.cluster)
    }

    fn needs(&self, tier: usize) -> Vec<usize> {
        self.solver.reads(tier).into_iter().map(|id| id.tier).dedup().collect()
    }

    fn solve(&self, tier: usize) -> Result<()> {
        let Self { solver, store, wanted, control, .. } = *self;
        let began = Instant::now();
        let sharing = if self.slots > 1 { Sharing::Urgent } else { Sharing::ALL };
        let workers = Workers::new(
            sharing,
            self.cluster().filter(|_| self.division == Division::Parts),
            control,
        );
        let workers = if self.recording.is_some() { workers.timed() } else { workers };
        let reads = &solver.reads(tier);
        let solved = solver.solve(&Job { tier, wanted, workers: &workers, store, reads })?;
        store.release(reads);
        store.insert(tier, &solved, &workers)?;
        match (self.cluster(), self.division) {
            (None, _) => {}
            // No rank may ask for the tier before its home rank has stored it.
            (Some(cluster), Division::Parts) => cluster.barrier(control)?,
            (Some(cluster), Division::Tiers) => {
                let news: News = (tier, solved.shapes());
                cluster.broadcast(Topic::Solved, &cluster.message(&news, &[]));
            }
        }
        if let Some(recording) = self.recording {
            recording.add(TierTimes::new(
                tier,
                self.needs(tier),
                began.elapsed(),
                workers.into_times(),
            ));
        }
        Ok(())
    }
}

impl<'a, P> Run<'a, P> {
    /// Solves tiers until none is ready.
    fn slot<'scope>(&'scope self, scope: &Scope<'scope>) {
        loop {
            let mut state = self.state.lock();
            let Some(tier) = state.agenda.take().filter(|_| !self.is_stopped.load(Relaxed)) else {
                state.slots -= 1;
                return;
            };
            self.open_slots(&mut state, scope);
            let next = state.agenda.peek();
            drop(state);
            let Scheduler { solver, store, .. } = self.scheduler;
            if let Some(next) = next.filter(|_| store.is_spilled()) {
                store.read_ahead(&solver.reads(next));
            }
            self.conclude(self.scheduler.solve(tier).map(|()| tier));
        }
    }

    fn open_slots<'scope>(&'scope self, state: &mut State, scope: &Scope<'scope>) {
        for _ in 0..state.agenda.ready().min(self.scheduler.slots - state.slots) {
            state.slots += 1;
            scope.spawn(|scope| self.slot(scope));
        }
    }

    fn conclude(&self, solved: Result<usize>) {
        let Scheduler { efforts, control, .. } = self.scheduler;
        let mut state = self.state.lock();
        let outcome = solved.and_then(|tier| {
            state.agenda.finish(tier);
            state.effort_done += efforts[tier].unwrap_or(0);
            state.tiers_left -= 1;
            let is_due = state.tiers_left.is_multiple_of((efforts.len() / REPORTS).max(1));
            if !is_due && state.last_report.elapsed() < SILENCE {
                return control.check();
            }
            state.last_report = Instant::now();
            control.progress("solving", state.effort_done, self.total_effort)
        });
        if let Err(error) = outcome {
            state.failure.get_or_insert(error);
            self.is_stopped.store(true, Relaxed);
        }
    }

    /// Solves tiers, and listens until `foreign` tiers have come from other ranks. The slots that
    /// are still open at that point solve the remaining tiers.
    fn slot_among<'scope>(&'scope self, cluster: &Cluster, foreign: usize, scope: &Scope<'scope>) {
        let caller = thread::current();
        let listen = || {
            let is_stopped = || self.is_stopped.load(Relaxed);
            for _ in 0..foreign {
                self.conclude(self.hear(cluster, &is_stopped));
                if is_stopped() {
                    break;
                }
                self.open_slots(&mut self.state.lock(), scope);
                caller.unpark();
            }
        };
        thread::scope(|threads| {
            let listener = threads.spawn(listen);
            let _stop = scopeguard::guard_on_unwind((), |()| self.is_stopped.store(true, Relaxed));
            self.slot(scope);
            while !listener.is_finished() {
                if rayon::yield_now() != Some(rayon::Yield::Executed) {
                    thread::park_timeout(NAP);
                }
            }
        });
    }

    fn hear(&self, cluster: &Cluster, is_stopped: &dyn Fn() -> bool) -> Result<usize> {
        let Scheduler { store, control, .. } = self.scheduler;
        let message =
            cluster.receive_unless(Topic::Solved, &|| is_stopped() || control.is_cancelled());
        let ((tier, shapes), _): (News, _) = message.as_ref().ok_or(Error::Cancelled)?.open()?;
        store.learn(tier, &shapes, &Workers::alone(control))?;
        Ok(tier)
    }
}
