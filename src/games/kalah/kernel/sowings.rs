//! The moves of one side, as changes that are the same for a whole matrix row.

use crate::games::kalah::EmptyCapture;
use crate::games::kalah::space::KalahSpace;
use crate::games::ranking::halves::{Half, Unranking};
use crate::games::ranking::shift::{Shift, Shifts};

/// A sowing of the rules, with the shift of the opponent's side.
pub(super) struct Sowing {
    own: Half,
    pub banked: usize,
    pub spilt: usize,
    pub shift: usize,
    /// The last seed's place on the ring: the mover's pits, the store, the opponent's pits.
    pub last: usize,
}

/// A sowing from one side.
pub(super) struct SideMove<'a> {
    pub sowing: &'a Sowing,
    /// The side after it, before any capture.
    pub after: Half,
    /// The opponent's pit that it may capture.
    pub opposite: Option<usize>,
}

pub(super) struct Sowings {
    /// By pit and seeds.
    sowings: Vec<Vec<Sowing>>,
    pub shifts: Vec<Shift>,
    pub sides: Unranking,
    /// Whether a last seed is banked with no seeds opposite.
    pub captures_nothing: bool,
}

impl Sowings {
    pub(super) fn new(KalahSpace { game, halves }: &KalahSpace) -> Self {
        let pits = game.len();
        let mut shifts = Shifts::default();
        let mut sowing = |pit: usize, seeds: usize| {
            let plain = game.sowing(pit, seeds);
            Sowing {
                own: plain.own.map(u16::from),
                banked: plain.banked.into(),
                spilt: plain.other.iter().map(|&seeds| usize::from(seeds)).sum(),
                shift: shifts.number(plain.other.map(u16::from), pits),
                last: plain.last,
            }
        };
        let sowings = (0..pits)
            .map(|pit| (0..=halves.limit).map(|seeds| sowing(pit, seeds)).collect())
            .collect();
        let sides = Unranking::new(pits, halves.limit);
        let captures_nothing = game.rules.empty_capture == EmptyCapture::Yes;
        Self { sowings, shifts: shifts.build(halves, &sides), sides, captures_nothing }
    }

    /// The moves of the side with this sum and rank.
    #[inline]
    pub(super) fn moves(&self, sum: usize, rank: usize) -> impl Iterator<Item = SideMove<'_>> {
        let pits = self.sides.width;
        let side = self.sides.get(sum, rank);
        (0..pits).filter(move |&pit| side[pit] > 0).map(move |pit| {
            let sowing = &self.sowings[pit][usize::from(side[pit])];
            let after: Half =
                std::array::from_fn(|at| sowing.own[at] + if at == pit { 0 } else { side[at] });
            let ends_in_empty_pit = sowing.last < pits && after[sowing.last] == 1;
            SideMove { sowing, after, opposite: ends_in_empty_pit.then(|| pits - 1 - sowing.last) }
        })
    }
}
