//! The moves of one side, as changes that are the same for a whole matrix row.

use itertools::Itertools;
use stonepurse_engine::runtime::threads;
use stonepurse_engine::solve::vectors::LANES;

use crate::kalah::space::KalahSpace;
use crate::kalah::{EmptyCapture, Kalah};
use crate::ranking::halves::{Half, Halves, Ranked, Unranking};
use crate::ranking::shift::{Shift, Shifts};

/// A move, as the ranks of the mover's side before and after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    pub to: u32,
    pub from: u32,
}

/// A kind of move that banks a seed: all that describes the move except its [`Step`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Banking {
    /// The seeds in the mover's pits after the move.
    pub own: usize,
    /// The seeds that are sown into the mover's store, without any capture.
    pub banked: usize,
    /// The seeds that are sown into the opponent's pits.
    pub spilt: usize,
    /// The number of the shift that gives the rank of the opponent's side after the sowing.
    pub shift: usize,
    /// The opponent's pit that is captured.
    pub opposite: Option<usize>,
    pub moves_again: bool,
}

/// A move that stays in the tier.
#[derive(Clone, Copy)]
pub(super) struct Inner {
    pub step: Step,
    /// If the last seed lands in an empty pit, the opponent's pit opposite. With seeds in that pit
    /// the move is a capture, and leaves the tier instead.
    pub unless_seeds_in: Option<u8>,
}

/// Up to [`LANES`] sides of which none can move to another, with their inner moves.
#[derive(Default)]
pub(super) struct Batch {
    pub sides: Vec<u32>,
    pub moves: Vec<Inner>,
}

/// The moves of all sides that have one sum.
pub(super) struct Moves {
    /// Each kind of banking move with its steps, which are sorted by the ranks that they lead to.
    pub banking: Vec<(Banking, Vec<Step>)>,
    /// The sides in batches. An inner move always leads to a side in an earlier batch.
    pub batches: Vec<Batch>,
}

pub(super) struct Sowings {
    pub by_sum: Vec<Moves>,
    pub shifts: Vec<Shift>,
    pub sides: Unranking,
    /// Whether a last seed is banked with no seeds opposite.
    pub banks_empty_capture: bool,
}

impl Sowings {
    pub(super) fn new(KalahSpace { game, halves }: &KalahSpace) -> Self {
        let pits = game.len();
        let mut shifts = Shifts::default();
        let mut shift =
            |pit, seeds| shifts.number(game.sowing(pit, seeds).other.map(u16::from), pits);
        let numbers = (0..pits)
            .map(|pit| (0..=halves.limit).map(|seeds| shift(pit, seeds)).collect())
            .collect();
        let sides = Unranking::new(pits, halves.limit);
        let banks_empty_capture = game.rules.empty_capture == EmptyCapture::Yes;
        let lister = Lister { game, halves, sides: &sides, shifts: numbers, banks_empty_capture };
        // The opponent has at least one seed, so the mover's sum stays below the limit.
        let mut by_sum = threads::map((0..halves.limit).rev(), |sum| lister.moves(sum));
        by_sum.reverse();
        Self { by_sum, shifts: shifts.build(halves, &sides), sides, banks_empty_capture }
    }
}

struct Lister<'a> {
    game: &'a Kalah,
    halves: &'a Halves,
    sides: &'a Unranking,
    /// `shifts[pit][seeds]`: the number of the shift that this sowing applies to the opponent's
    /// side.
    shifts: Vec<Vec<usize>>,
    banks_empty_capture: bool,
}

impl Lister<'_> {
    fn rank(&self, side: &Half) -> Ranked {
        self.halves.rank(side[..self.game.len()].iter().copied())
    }

    fn moves(&self, sum: usize) -> Moves {
        let pits = self.game.len();
        let mut banking = rustc_hash::FxHashMap::<_, Vec<_>>::default();
        let mut batching = Batching::default();
        let mut inner = Vec::new();
        for from in 0..self.halves.count(pits, sum) {
            let side = self.sides.get(sum, from);
            let step = |to: Ranked| Step { from: from as u32, to: to.rank as u32 };
            for pit in (0..pits).filter(|&pit| side[pit] > 0) {
                let seeds = usize::from(side[pit]);
                let sowing = self.game.sowing(pit, seeds);
                let mut after: Half = std::array::from_fn(|at| {
                    u16::from(sowing.own[at]) + if at == pit { 0 } else { side[at] }
                });
                let ends_in_empty_pit = sowing.last < pits && after[sowing.last] == 1;
                let opposite = ends_in_empty_pit.then(|| pits - 1 - sowing.last);
                if sowing.banked == 0 && !(ends_in_empty_pit && self.banks_empty_capture) {
                    let unless_seeds_in = opposite.map(|pit| pit as u8);
                    inner.push(Inner { step: step(self.rank(&after)), unless_seeds_in });
                }
                if ends_in_empty_pit {
                    after[sowing.last] = 0;
                } else if sowing.banked == 0 {
                    continue;
                }
                let to = self.rank(&after);
                let kind = Banking {
                    own: to.sum,
                    banked: sowing.banked.into(),
                    spilt: sowing.other.iter().map(|&seeds| usize::from(seeds)).sum(),
                    shift: self.shifts[pit][seeds],
                    opposite,
                    moves_again: sowing.last == pits,
                };
                banking.entry(kind).or_default().push(step(to));
            }
            batching.add(&mut inner);
        }
        for steps in banking.values_mut() {
            steps.sort_unstable();
            steps.shrink_to_fit();
        }
        batching.batches.iter_mut().for_each(|batch| batch.moves.shrink_to_fit());
        Moves { banking: banking.into_iter().sorted().collect(), batches: batching.batches }
    }
}

/// Puts each side into the first batch that has room and comes after the batches of all the sides
/// that it moves to.
#[derive(Default)]
struct Batching {
    batches: Vec<Batch>,
    /// By the rank of a side, the number of its batch.
    numbers: Vec<u32>,
    /// The numbers of the batches that have room.
    with_room: std::collections::BTreeSet<u32>,
}

impl Batching {
    /// Adds the side of the next rank, and empties `moves`, its inner moves, into its batch. An
    /// inner move lowers the rank, so the sides that these moves lead to already have batches.
    fn add(&mut self, moves: &mut Vec<Inner>) {
        let earliest = moves.iter().map(|inner| self.numbers[inner.step.to as usize] + 1).max();
        let number = self.with_room.range(earliest.unwrap_or(0)..).next().copied();
        let number = number.unwrap_or_else(|| {
            self.with_room.insert(self.batches.len() as u32);
            self.batches.push(Batch::default());
            self.batches.len() as u32 - 1
        });
        let batch = &mut self.batches[number as usize];
        batch.sides.push(self.numbers.len() as u32);
        batch.moves.append(moves);
        if batch.sides.len() == LANES {
            self.with_room.remove(&number);
        }
        self.numbers.push(number);
    }
}
