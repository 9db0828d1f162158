//! Probing many positions on all threads. They are worked through by tiers, since values may hold
//! only one at a time.
//!
//! The distances of a tier are found in up to three steps, each for the answers that are still missing:
//!
//! 1. A small search from each position, which is enough for most positions.
//! 2. A wide search, for as long as that is cheaper than a pass over the whole tier.
//! 3. That pass. If the pass does not fit, one thread searches with all the memory.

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

/// A search that has filled so many times the memory of a pass has taken about as long.
const SEARCHED_PER_PASS: f64 = 8.0;
/// With so many runs of questions for each, the threads finish at about the same time.
const RUNS_PER_THREAD: usize = 8;

/// Answers the question with some number. It is asked again if the memory has run out.
type Question<'a, G, T> = dyn Fn(&mut Prober<G>, usize) -> Result<T> + Sync + 'a;

/// The same, about a position.
type PositionQuestion<'a, G, T> =
    dyn Fn(&mut Prober<G>, &<G as Game>::Position) -> Result<T> + Sync + 'a;

pub(crate) struct TierProber<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    /// The tier that a pass has last been over.
    passed: Option<(usize, TierDistances)>,
    /// What the values have of the memory that the searches leave.
    extra_cache: Option<ExtraCache<'a>>,
}

impl<'a, G: Solvable> TierProber<'a, G> {
    pub(crate) fn new(values: &'a dyn Indexed<Game = G>) -> Self {
        Self { values, passed: None, extra_cache: None }
    }

    /// Lends the values what work of so many bytes leaves, and gives the memory that then remains.
    fn cache_all_but(&mut self, bytes: f64, control: &Control) -> Control {
        let spare = (control.budget() as f64 - bytes) as u64;
        match &mut self.extra_cache {
            Some(extra_cache) => extra_cache.keep_within(spare),
            None => self.extra_cache = self.values.extra_cache(spare),
        }
        control.beside(self.extra_cache.as_ref().map_or(0, ExtraCache::bytes))
    }

    /// Answers positions of any tiers, in their order. In place of an answer there may be
    /// [`Error::Outside`] or [`Error::TooLarge`].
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
            answer.unwrap_or_else(|| Err(self.values.plan().outside(position)))
        };
        Ok(answers.into_iter().zip(positions).map(or_outside).collect())
    }

    /// Those that are covered.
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

    /// Answers so many questions about one tier that is covered.
    pub(crate) fn map_tier<T: Send>(
        &mut self,
        tier: usize,
        questions: usize,
        question: &Question<G, T>,
        control: &Control,
    ) -> Result<Vec<Result<T>>> {
        let plan = self.values.plan();
        let tier = plan.space().stage(tier).home(tier);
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
        // Where memory is short a search is slow, since it forgets all the time.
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

    /// Fills in the answers that are missing, within `bytes`, and says whether all are there now.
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
        // Questions that follow each other are near each other, so a thread takes a run of them.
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
    /// Each thread has a share of the memory, and stops at a position that is too large for it.
    Threads,
    /// One thread has all of it, and tries every position.
    Alone,
}
