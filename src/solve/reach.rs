//! The positions that play can reach from the start, in either colour and with any bank.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;

use super::{Plan, Solvable};
use crate::error::{Error, Result};
use crate::model::{Place, Space};
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::runtime::threads::{self, PART};

const WORD: u64 = u64::BITS as u64;
const _: () = assert!(PART.is_multiple_of(WORD), "a part has whole words");

/// A bit for each rank of a whole variant.
pub struct Marks {
    /// Each tier's first word, and last the number of all.
    starts: Vec<usize>,
    words: Buffer<AtomicU64>,
}

/// The ranks whose marks must be right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ranks {
    /// Those that have no flag, and do not set the board up.
    Listed,
    All,
}

/// Marks the successors of some rising ranks of one tier.
pub(crate) type Expand<'a> = Box<dyn Fn(&[u64]) + Sync + 'a>;

impl Marks {
    /// About the bytes of the marks of a whole variant, while they spread.
    pub(crate) fn memory<G: Solvable>(plan: &Plan<G>) -> f64 {
        let words = || plan.tiers().map(|tier| plan.space().size(tier).div_ceil(WORD) + 1);
        let at_hand = rayon::current_num_threads() as u64 * words().max().unwrap_or(0);
        let all: u64 = words().sum();
        (all + at_hand.min(all)) as f64 * size_of::<u64>() as f64
    }

    /// All that play can reach.
    pub(crate) fn reachable<G: Solvable>(game: &G, control: &Control) -> Result<Self> {
        Self::traced(game, Ranks::Listed, control)
    }

    fn traced<G: Solvable>(game: &G, ranks: Ranks, control: &Control) -> Result<Self> {
        let plan = Plan::new(game, None)?;
        let bytes = Self::memory(&plan);
        control.afford(plan.positions(), bytes + G::trace_bytes(&plan))?;
        let mut starts = vec![0];
        for tier in plan.tiers() {
            starts.push(starts[tier] + plan.space().size(tier).div_ceil(WORD) as usize);
        }
        let marks = Self { words: Buffer::zeroed(starts[starts.len() - 1])?, starts };
        plan.space().rank(&game.start()).into_iter().for_each(|start| marks.mark(start));
        let space = plan.space();
        let is_listed = |tier| !space.is_setup(tier) && space.listed(tier) == space.size(tier);
        let may_use_own = ranks == Ranks::Listed || plan.tiers().all(is_listed);
        let trace = if may_use_own { G::trace } else { trace_plainly };
        trace(&plan, &marks, &control.beside(bytes as u64))?;
        Ok(marks)
    }

    pub(crate) fn bytes(&self) -> u64 {
        size_of_val(&self.words[..]) as u64
    }

    #[inline]
    fn words_of(&self, tier: usize) -> &[AtomicU64] {
        &self.words[self.starts[tier]..self.starts[tier + 1]]
    }

    /// A place that the variant does not have is left for the check of the space to find.
    #[inline]
    pub(crate) fn mark(&self, Place { tier, rank }: Place) {
        let bit = 1 << (rank % WORD);
        if tier + 1 < self.starts.len()
            && let Some(word) = self.words_of(tier).get((rank / WORD) as usize)
            && word.load(Relaxed) & bit == 0
        {
            word.fetch_or(bit, Relaxed);
        }
    }

    #[inline]
    pub(crate) fn contains(&self, Place { tier, rank }: Place) -> bool {
        self.words_of(tier)[(rank / WORD) as usize].load(Relaxed) >> (rank % WORD) & 1 == 1
    }

    /// The marked ones among some ranks of a tier.
    pub(crate) fn among(&self, tier: usize, ranks: Range<u64>) -> Vec<u64> {
        ranks.filter(|&rank| self.contains(Place { tier, rank })).collect()
    }

    /// Expands every marked rank once, from the highest tier down. `width` tiers are at hand at
    /// most, each with what `expander` gives for it.
    pub(crate) fn spread<'a, G: Solvable>(
        &self,
        plan: &Plan<G>,
        width: usize,
        expander: &(dyn Fn(usize) -> Result<Expand<'a>> + Sync),
        control: &Control,
    ) -> Result<()> {
        let mut done = 0;
        for wave in plan.waves()?.iter().rev() {
            threads::try_map_at_most(width, wave, |&tier| {
                let is_reached = self.words_of(tier).iter().any(|word| word.load(Relaxed) != 0);
                if is_reached { self.spread_in(tier, &expander(tier)?, control) } else { Ok(()) }
            })?;
            done += wave.iter().map(|&tier| self.words_of(tier).len() as u64).sum::<u64>();
            control.progress("tracing", done, self.words.len() as u64)?;
        }
        Ok(())
    }

    fn spread_in(&self, tier: usize, expand: &Expand, control: &Control) -> Result<()> {
        let part_words = (PART / WORD) as usize;
        let marked = self.words_of(tier);
        let mut expanded = Buffer::<u64>::zeroed(marked.len())?;
        loop {
            let parts = itertools::izip!(
                (0..).step_by(PART as usize),
                marked.chunks(part_words),
                expanded.chunks_mut(part_words)
            );
            let is_behind = |marked: &[AtomicU64], expanded: &[u64]| {
                marked
                    .iter()
                    .zip(expanded)
                    .any(|(marked, &expanded)| marked.load(Relaxed) != expanded)
            };
            let behind =
                parts.filter(|(_, marked, expanded)| is_behind(marked, expanded)).collect_vec();
            if behind.is_empty() {
                return Ok(());
            }
            threads::try_map(behind, |(first, marked, expanded)| {
                expand(&catch_up(first, marked, expanded));
                control.check()
            })?;
        }
    }
}

/// What play can reach of some plan. An endgame may number its tiers otherwise than the whole
/// variant does, but it ranks the positions in them alike.
pub(crate) struct Reachable {
    marks: Marks,
    /// By the plan's tier, that of the whole variant.
    tiers: Vec<usize>,
}

impl Reachable {
    pub(crate) fn within<G: Solvable>(
        plan: &Plan<G>,
        ranks: Ranks,
        control: &Control,
    ) -> Result<Self> {
        let whole = plan.game().space()?;
        let mut tiers = vec![0; plan.space().tiers()];
        for tier in plan.tiers().filter(|&tier| plan.space().size(tier) > 0) {
            let first = &plan.positions_at(tier, 0..1)[0];
            tiers[tier] = whole.tier_of(first).ok_or_else(|| Error::Outside(first.to_string()))?;
            debug_assert_eq!(whole.size(tiers[tier]), plan.space().size(tier));
        }
        Ok(Self { marks: Marks::traced(plan.game(), ranks, control)?, tiers })
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.marks.bytes()
    }

    /// How many ranks of a tier are reachable.
    pub(crate) fn count(&self, tier: usize) -> u64 {
        self.words(tier).map(|word| u64::from(word.count_ones())).sum()
    }

    /// Turns some rising numbers below that count into the reachable ranks that have them.
    pub(crate) fn select(&self, tier: usize, mut numbers: &mut [u64]) {
        let mut before = 0;
        for (first, word) in (0..).step_by(WORD as usize).zip(self.words(tier)) {
            let after = before + u64::from(word.count_ones());
            while numbers.first().is_some_and(|&number| number < after) {
                let number = numbers.split_off_first_mut().expect("there is a first");
                let rest = (before..*number).fold(word, |rest, _| rest & (rest - 1));
                *number = first + u64::from(rest.trailing_zeros());
            }
            before = after;
        }
        debug_assert!(numbers.is_empty());
    }

    fn words(&self, tier: usize) -> impl Iterator<Item = u64> {
        self.marks.words_of(self.tiers[tier]).iter().map(|word| word.load(Relaxed))
    }

    /// The reachable ones among some ranks of a tier.
    pub(crate) fn among(&self, tier: usize, ranks: Range<u64>) -> Vec<u64> {
        self.marks.among(self.tiers[tier], ranks)
    }
}

/// The ranks that are marked and not expanded, which then count as expanded.
fn catch_up(first: u64, marked: &[AtomicU64], expanded: &mut [u64]) -> Vec<u64> {
    let mut ranks = Vec::new();
    for (first, marked, expanded) in
        itertools::izip!((first..).step_by(WORD as usize), marked, expanded)
    {
        let mut fresh = marked.load(Relaxed) & !*expanded;
        *expanded |= fresh;
        while fresh != 0 {
            ranks.push(first + u64::from(fresh.trailing_zeros()));
            fresh &= fresh - 1;
        }
    }
    ranks
}

pub(super) fn trace_plainly<G: Solvable>(
    plan: &Plan<G>,
    marks: &Marks,
    control: &Control,
) -> Result<()> {
    let game = plan.game();
    let space = plan.space();
    let mark =
        |position: &G::Position| space.rank(position).into_iter().for_each(|at| marks.mark(at));
    let expander = |tier| -> Result<Expand> {
        Ok(Box::new(move |ranks| {
            for position in &plan.positions_of(tier, ranks) {
                game.for_each_move(position, |_, next| mark(&next));
            }
        }))
    };
    marks.spread(plan, usize::MAX, &expander, control)
}
