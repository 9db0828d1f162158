//! Probing many positions on all threads. The positions are taken tier by tier, since the values
//! may hold only one tier in memory at a time.
//!
//! The distances in a tier are found in up to three steps. Each step works only on the answers that
//! are still missing:
//!
//! 1. A small search from each position, which is enough for most positions.
//! 2. A wide search, for as long as searching is cheaper than a pass over the whole tier.
//! 3. The pass over the whole tier. If the pass does not fit in memory, one thread searches with
//!    all the memory instead.

use itertools::Itertools;

use super::distance::Known;
use super::pass::{Goal, Pass, PassMemory, TierDistances};
use super::probe::{LITTLE_MEMORY, Prober};
use super::walk::{Member, Tiers};
use crate::error::Result;
use crate::model::{Game, Place, Space};
use crate::runtime::allocator::return_freed_memory;
use crate::runtime::sync::Mutex;
use crate::runtime::{Control, threads};
use crate::solve::{Indexed, Solvable};
use crate::store::table::ExtraCache;

/// A search that has filled this many times the memory of a pass has taken about as long as the
/// pass would.
const SEARCHED_PER_PASS: f64 = 8.0;
/// The questions are cut into this many runs for each thread, so that the threads finish at about
/// the same time.
const RUNS_PER_THREAD: usize = 8;

/// Answers one of a list of questions, given its index. If the prober runs out of memory, the
/// function is called again for the same index.
type Question<'a, G, T> = dyn Fn(&mut Prober<G>, usize) -> Result<T> + Sync + 'a;

/// Like [`Question`], but the function is given a position in place of an index.
type PositionQuestion<'a, G, T> =
    dyn Fn(&mut Prober<G>, &<G as Game>::Position) -> Result<T> + Sync + 'a;

pub(crate) struct TierProber<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    /// The tier of the latest pass, with the distances that the pass found.
    passed: Option<(usize, TierDistances)>,
    /// The memory that the searches do not need, which the values use as extra cache.
    extra_cache: Option<ExtraCache<'a>>,
}

impl<'a, G: Solvable> TierProber<'a, G> {
    pub(crate) fn new(values: &'a dyn Indexed<Game = G>) -> Self {
        Self { values, passed: None, extra_cache: None }
    }

    /// Sets `bytes` of the budget aside for the work, and lets the values use the rest as extra
    /// cache. Returns a control whose budget is reduced by what the cache really takes.
    fn cache_all_but(&mut self, bytes: f64, control: &Control) -> Control {
        let spare = (control.budget() as f64 - bytes) as u64;
        match &mut self.extra_cache {
            Some(extra_cache) => extra_cache.keep_within(spare),
            None => self.extra_cache = self.values.extra_cache(spare),
        }
        control.beside(self.extra_cache.as_ref().map_or(0, ExtraCache::bytes))
    }

    /// Asks `question` about positions of any tiers, and returns the answers in the positions'
    /// order. An answer is [`Outside`](crate::error::Error::Outside) if the values do not cover its
    /// position, and [`TooLarge`](crate::error::Error::TooLarge) if its distances do not fit in
    /// memory.
    pub(crate) fn map<T: Send>(
        &mut self,
        positions: &[G::Position],
        question: &PositionQuestion<G, T>,
        control: &Control,
    ) -> Result<Vec<Result<T>>> {
        let mut answers = positions.iter().map(|_| None).collect_vec();
        let mut done = 0;
        for (tier, members) in self.by_tiers(positions) {
            let ask = |prober: &mut Prober<G>, member: usize| {
                question(prober, &positions[members[member].number])
            };
            for (member, answer) in
                members.iter().zip(self.map_tier(tier, members.len(), &ask, control)?)
            {
                answers[member.number] = Some(answer);
            }
            done += members.len() as u64;
            control.progress("probing", done, positions.len() as u64)?;
        }
        control.progress("probing", positions.len() as u64, positions.len() as u64)?;
        let or_outside = |(answer, position): (Option<_>, &G::Position)| {
            let why = || {
                self.values
                    .value(position)
                    .err()
                    .unwrap_or_else(|| self.values.plan().outside(position))
            };
            answer.unwrap_or_else(|| Err(why()))
        };
        Ok(answers.into_iter().zip(positions).map(or_outside).collect())
    }

    /// Groups the positions by tier, and leaves out the positions that the values do not cover.
    fn by_tiers(&self, positions: &[G::Position]) -> Vec<(usize, Vec<Member>)> {
        let plan = self.values.plan();
        let mut tiers = Tiers::default();
        for (number, position) in positions.iter().enumerate() {
            if let Some(place) = plan.place_of(position) {
                tiers.add(place, number);
            }
        }
        tiers.in_order(plan)
    }

    /// Answers the questions `0..questions`, which are all about `tier`. The values must cover that
    /// tier.
    pub(crate) fn map_tier<T: Send>(
        &mut self,
        tier: usize,
        questions: usize,
        question: &Question<G, T>,
        control: &Control,
    ) -> Result<Vec<Result<T>>> {
        let plan = self.values.plan();
        let tier = plan.space().home(tier);
        if self.passed.take_if(|(passed, _)| *passed != tier).is_some() {
            return_freed_memory();
        }
        let mut asked = Asked { question, answers: (0..questions).map(|_| None).collect() };
        self.cache_all_but(LITTLE_MEMORY as f64, control);
        if self.search(&mut asked, Sharing::Threads, LITTLE_MEMORY, control)? {
            return Ok(asked.answers.into_iter().flatten().map(Ok).collect());
        }

        let needs = PassMemory::of(plan, &[tier], Goal::Proof)?;
        let control = &self.cache_all_but((1.0 + SEARCHED_PER_PASS) * needs.bytes(), control);
        let pass_fits = needs.afford(control).is_ok();
        // A search with little memory is slow, since it keeps forgetting the distances it has
        // found.
        let beside_pass = control.budget() as f64 - needs.bytes();
        let worthwhile = (SEARCHED_PER_PASS * needs.bytes()).min(beside_pass) as u64;
        let bytes = if pass_fits { worthwhile } else { control.budget() };
        let is_done =
            bytes > LITTLE_MEMORY && self.search(&mut asked, Sharing::Threads, bytes, control)?;

        if !is_done && pass_fits {
            self.passed = Some((tier, self.distances_by_a_pass(tier, control)?));
            return_freed_memory();
            self.search(&mut asked, Sharing::Threads, LITTLE_MEMORY, control)?;
        } else if !is_done {
            self.search(&mut asked, Sharing::Alone, bytes.max(LITTLE_MEMORY), control)?;
        }
        let or_refusal = |answer: Option<T>| answer.ok_or_else(|| needs.refusal(control));
        Ok(asked.answers.into_iter().map(or_refusal).collect())
    }

    fn distances_by_a_pass(&self, tier: usize, control: &Control) -> Result<TierDistances> {
        let pass = Pass::new(self.values, &[tier], Goal::Proof, None, &control.silent())?;
        Ok(pass.analyse(tier)?.analysis.distances)
    }

    /// Searches for the missing answers with `bytes` of memory in all. Returns whether every
    /// question now has an answer.
    fn search<T: Send>(
        &self,
        asked: &mut Asked<G, T>,
        sharing: Sharing,
        bytes: u64,
        control: &Control,
    ) -> Result<bool> {
        let Asked { question, ref mut answers } = *asked;
        let known = |position: &G::Position| {
            let (passed, distances) = self.passed.as_ref()?;
            let Place { tier, rank } = self.values.plan().space().rank(position)?;
            (tier == *passed).then(|| distances.get(rank))?
        };
        let known = self.passed.is_some().then_some(&known as &Known<_>);
        let mut missing =
            answers.iter_mut().enumerate().filter(|(_, answer)| answer.is_none()).collect_vec();
        let threads = match sharing {
            Sharing::Threads => rayon::current_num_threads(),
            Sharing::Alone => 1,
        };
        let threads = threads.min(missing.len());
        let control = control.share(bytes / threads.max(1) as u64);
        // Consecutive questions are about nearby positions, so each thread takes a run of
        // questions.
        let run = missing.len().div_ceil(RUNS_PER_THREAD * threads.max(1)).max(1);
        let runs = Mutex::new(missing.chunks_mut(run));
        threads::try_map(0..threads, |_| {
            let mut prober = Prober::new(self.values, &control).knowing(known);
            for (number, answer) in std::iter::from_fn(|| runs.lock().next()).flatten() {
                **answer = prober.within_memory(|prober| question(prober, *number))?;
                if answer.is_none() && sharing == Sharing::Threads {
                    break;
                }
            }
            Ok(())
        })?;
        Ok(missing.iter().all(|(_, answer)| answer.is_some()))
    }
}

/// Some questions about one tier, with the answers so far.
struct Asked<'a, G: Game, T> {
    question: &'a Question<'a, G, T>,
    answers: Vec<Option<T>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sharing {
    /// Each thread has a share of the memory, and stops at the first question that needs more.
    Threads,
    /// One thread has all the memory, and tries every question.
    Alone,
}
