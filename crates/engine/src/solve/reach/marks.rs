//! A mark for each position that play reaches, and how the marks spread from the start.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use itertools::{Itertools, izip};

use super::bits::{Bits, WORD, lowest};
use super::twins::{Twin, TwinSet, Twins};
use crate::error::{Error, Result};
use crate::model::Space;
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::runtime::threads::{self, PART};
use crate::solve::{Backend, Plan, Solvable};

/// The words that a thread takes at a time.
const PART_WORDS: usize = (2 * PART / WORD) as usize;
/// How many parts are collected and handed to the threads at a time.
const LISTED_PARTS: usize = 1 << 12;

/// A bit for each position of a whole variant. Within a tier, the bits are numbered by [`Twins`].
pub struct Marks {
    /// The index of each tier's first word, followed by the total number of words.
    starts: Vec<usize>,
    twins: Vec<Twins>,
    words: Buffer<AtomicU64>,
}

/// The ranks that get marks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ranks {
    /// The ranks without a flag, in the tiers that do not set the board up.
    Listed,
    /// Every rank of every tier.
    All,
}

impl Ranks {
    fn in_tier(self, space: &impl Space, tier: usize) -> u64 {
        match self {
            Self::Listed if space.stage(tier).is_setup() => 0,
            Self::Listed => space.listed(tier),
            Self::All => space.size(tier),
        }
    }
}

/// Positions of a tier that are marked but not yet expanded.
#[derive(Clone, Copy)]
pub struct Fresh<'a> {
    /// The number of the position that bit 0 stands for.
    pub first: u64,
    /// Bit `i` of these words stands for the position with the number `first + i`.
    pub words: &'a [u64],
}

/// Spreads the marks of one tier.
pub trait Expand: Sync {
    /// Marks the successors of these positions.
    fn expand(&self, fresh: Fresh);

    /// Marks any successors that `expand` has put off. It is called once for a tier, when all the
    /// tier's marks so far are expanded.
    fn resume(&mut self, _control: &Control) -> Result<()> {
        Ok(())
    }
}

impl<F: Fn(Fresh) + Sync> Expand for F {
    fn expand(&self, fresh: Fresh) {
        self(fresh);
    }
}

/// Makes the [`Expand`] for a tier, or returns `None` if that tier needs no work. It may also add
/// marks to that tier.
type Expander<'a, 'b> = dyn Fn(usize) -> Result<Option<Box<dyn Expand + 'a>>> + Sync + 'b;

impl Fresh<'_> {
    /// These positions as sets of twins, in order. The members of a set have the same side to move.
    pub fn sets(self, twins: Twins) -> Vec<TwinSet> {
        let mut sets = Vec::new();
        for (first, mut word) in
            (self.first..).step_by(WORD as usize).zip(self.words.iter().copied())
        {
            while word != 0 {
                let place = u64::from(word.trailing_zeros());
                let first = twins.twin(first + place);
                let mask = word >> place & lowest(WORD.min(twins.splits - first.red_bank));
                word ^= mask << place;
                sets.push(TwinSet { first, mask });
            }
        }
        sets
    }
}

impl Marks {
    /// About the bytes of the marks of a whole variant, while they spread.
    pub(crate) fn memory<G: Solvable>(plan: &Plan<G>, ranks: Ranks) -> f64 {
        let bytes = |tier| {
            let per_rank = Twins::of(plan, tier).per_rank() as f64;
            ranks.in_tier(&**plan.space(), tier) as f64 * per_rank / 8.0 + 32.0
        };
        let all: f64 = plan.tiers().map(bytes).sum();
        let largest = plan.tiers().map(bytes).fold(0.0, f64::max);
        all + all.min(rayon::current_num_threads() as f64 * largest)
    }

    /// [`memory`](Self::memory), plus the bytes that the game's own tracing takes.
    pub(crate) fn tracing_memory<G: Solvable>(plan: &Plan<G>, ranks: Ranks) -> f64 {
        Self::memory(plan, ranks)
            + G::backend().tracing().map_or(0.0, |tracing| (tracing.bytes)(plan))
    }

    /// Marks every position among `ranks` that play reaches from the start. Fails if the game has
    /// no [`Tracing`](super::Tracing), or if the marks would not fit in memory.
    pub fn traced<G: Solvable>(game: &G, ranks: Ranks, control: &Control) -> Result<Self> {
        let Some(tracing) = G::backend().tracing() else {
            let name = game.blueprint().name;
            return Err(Error::Request(format!("{name} does not number what play reaches")));
        };
        let plan = Plan::new(game, None)?;
        let space = &**plan.space();
        control.afford(plan.positions(), Self::tracing_memory(&plan, ranks))?;
        let twins = plan.tiers().map(|tier| Twins::of(&plan, tier)).collect_vec();
        let mut starts = vec![0];
        for (tier, twins) in twins.iter().enumerate() {
            starts.push(
                starts[tier] + Bits::words_for(ranks.in_tier(space, tier) * twins.per_rank()),
            );
        }
        let marks = Self { words: Buffer::zeroed(starts[twins.len()])?, starts, twins };
        let start = game.start();
        if let Some(at) = space.rank(&start).filter(|at| at.rank < ranks.in_tier(space, at.tier)) {
            marks.mark(at.tier, TwinSet { first: Twin::of(game, &start, at.rank), mask: 1 });
        }
        let is_listed = |tier| ranks.in_tier(space, tier) == Ranks::Listed.in_tier(space, tier);
        let trace = if plan.tiers().all(is_listed) { tracing.trace } else { trace_plainly };
        trace(&plan, &marks, &control.beside(Self::memory(&plan, ranks) as u64))?;
        Ok(marks)
    }

    pub(crate) fn bytes(&self) -> u64 {
        size_of_val(&self.words[..]) as u64
    }

    #[inline(always)]
    pub(crate) fn bits(&self, tier: usize) -> Bits<'_> {
        Bits(&self.words[self.starts[tier]..self.starts[tier + 1]])
    }

    /// How the positions of a tier are numbered.
    #[inline]
    pub fn twins(&self, tier: usize) -> Twins {
        self.twins[tier]
    }

    /// Marks every member of a set.
    #[inline(always)]
    pub fn mark(&self, tier: usize, TwinSet { first, mask }: TwinSet) {
        self.bits(tier).add(self.twins[tier].number(first), mask);
    }

    /// The members of a set that have no mark yet.
    #[inline(always)]
    pub fn unmarked(&self, tier: usize, TwinSet { first, mask }: TwinSet) -> TwinSet {
        TwinSet { first, mask: mask & !self.bits(tier).get(self.twins[tier].number(first), mask) }
    }

    /// Calls `visit` with each marked position of a rank, as an offset from the rank's first
    /// number.
    #[inline(always)]
    pub(crate) fn for_each_of_rank(&self, tier: usize, rank: u64, mut visit: impl FnMut(usize)) {
        let per_rank = self.twins[tier].per_rank();
        let first = rank * per_rank;
        self.bits(tier)
            .for_each(first..first + per_rank, |number| visit((number - first) as usize));
    }

    /// Expands every marked position once, from the highest tier down. At most `width` tiers are
    /// expanded side by side.
    pub fn spread<G: Solvable>(
        &self,
        plan: &Plan<G>,
        width: usize,
        expander: &Expander,
        control: &Control,
    ) -> Result<()> {
        let mut done = 0;
        for wave in plan.waves()?.iter().rev() {
            threads::try_map_at_most(width, wave, |&tier| {
                let Some(mut expand) = expander(tier)? else { return Ok(()) };
                let mut expanded = Buffer::zeroed(self.bits(tier).0.len())?;
                self.catch_up(tier, &*expand, &mut expanded, control)?;
                expand.resume(control)?;
                self.catch_up(tier, &*expand, &mut expanded, control)
            })?;
            done += wave.iter().map(|&tier| self.bits(tier).0.len() as u64).sum::<u64>();
            control.progress("tracing", done, self.words.len() as u64)?;
        }
        Ok(())
    }

    /// Whether a tier has any mark.
    pub fn has_any(&self, tier: usize) -> bool {
        self.bits(tier).0.iter().any(|word| word.load(Relaxed) != 0)
    }

    /// Expands the marks of a tier until all of them are in `expanded`.
    fn catch_up(
        &self,
        tier: usize,
        expand: &dyn Expand,
        expanded: &mut [u64],
        control: &Control,
    ) -> Result<()> {
        let Bits(marked) = self.bits(tier);
        let is_behind = |marked: &[AtomicU64], expanded: &[u64]| {
            marked.iter().zip(expanded).any(|(marked, &expanded)| marked.load(Relaxed) != expanded)
        };
        while is_behind(marked, expanded) {
            let firsts = (0..).step_by(PART_WORDS * WORD as usize);
            let parts = izip!(firsts, marked.chunks(PART_WORDS), expanded.chunks_mut(PART_WORDS));
            let behind = parts.filter(|(_, marked, expanded)| is_behind(marked, expanded));
            for parts in &behind.chunks(LISTED_PARTS) {
                threads::try_map(parts, |(first, marked, expanded)| {
                    let mut words = [0; PART_WORDS];
                    for (fresh, marked, expanded) in izip!(&mut words, marked, expanded) {
                        *fresh = marked.load(Relaxed) & !*expanded;
                        *expanded |= *fresh;
                    }
                    expand.expand(Fresh { first, words: &words });
                    control.check()
                })?;
            }
        }
        Ok(())
    }
}

/// Traces play by the plain rules. `marks` must have bits for every rank, as with [`Ranks::All`].
pub fn trace_plainly<G: Solvable>(plan: &Plan<G>, marks: &Marks, control: &Control) -> Result<()> {
    let game = plan.game();
    let expand = |tier, fresh: Fresh| {
        let twins = marks.twins(tier);
        let sets = fresh.sets(twins);
        let firsts = sets.iter().map(|set| twins.number(set.first)).collect_vec();
        for (&TwinSet { mask, .. }, (_, first)) in
            sets.iter().zip(twins.positions(plan, tier, &firsts))
        {
            game.for_each_move(&first, |_, next| {
                let place = plan.space().rank(&next).expect("play stays in its variant");
                marks.mark(place.tier, TwinSet { first: Twin::of(game, &next, place.rank), mask });
            });
        }
    };
    let expand = &expand;
    let expander =
        |tier| Ok(Some(Box::new(move |fresh: Fresh| expand(tier, fresh)) as Box<dyn Expand>));
    marks.spread(plan, usize::MAX, &expander, control)
}
