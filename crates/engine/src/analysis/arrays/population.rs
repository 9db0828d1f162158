//! The positions from which a sample is drawn, called its *members*. They are either one position
//! for each rank, or every position that play reaches. Positions with a flag and positions that set
//! the board up are included.

use fastrand::Rng;
use itertools::Itertools;

use super::label::row_bytes;
use super::moves::ActionIndex;
use super::parts::{push_row, row_names};
use super::zeros;
use crate::analysis::walk::{SAMPLED_BYTES, sample};
use crate::error::{Error, Result};
use crate::model::{Encoding, Space};
use crate::runtime::{Control, threads};
use crate::solve::reach::{Ranks, Reachable};
use crate::solve::{Plan, Solvable};

pub(crate) struct Population {
    /// Each tier, with its number of members.
    tiers: Vec<(usize, u64)>,
    /// The positions that play reaches, or `None` if every rank is a member.
    reachable: Option<Reachable>,
}

/// How a drawn member appears in the sample: in which row, and whether its colours are exchanged.
struct Seat {
    row: usize,
    has_other_colours: bool,
}

impl Population {
    pub(crate) fn all<G: Solvable>(plan: &Plan<G>) -> Self {
        let tiers = plan.tiers().map(|tier| (tier, plan.space().size(tier))).collect();
        Self { tiers, reachable: None }
    }

    pub(crate) fn reachable<G: Solvable>(plan: &Plan<G>, control: &Control) -> Result<Self> {
        let reachable = Reachable::within(plan, Ranks::All, control)?;
        let filled = plan.tiers().filter(|&tier| plan.space().size(tier) > 0);
        let tiers = filled.map(|tier| (tier, reachable.count(tier))).collect();
        Ok(Self { tiers, reachable: Some(reachable) })
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.reachable.as_ref().map_or(0, Reachable::bytes)
    }

    /// Draws `rows` members, and returns them as rows of parts in random order. Members repeat only
    /// after every member has appeared. Fails if there is too little memory to draw the rows, or to
    /// label them afterwards.
    pub(crate) fn draw<G: Solvable>(
        &self,
        plan: &Plan<G>,
        rows: u64,
        seed: u64,
        control: &Control,
    ) -> Result<Vec<i32>> {
        let game = plan.game();
        let width = row_names(game).len();
        let members: u64 = self.tiers.iter().map(|&(_, members)| members).sum();
        if members == 0 && rows > 0 {
            let cause =
                "play from the start reaches none of these positions; solve more of the game";
            return Err(Error::Request(cause.into()));
        }
        let drawing = (width * size_of::<i32>()) as f64 + SAMPLED_BYTES;
        let labelling = row_bytes(width, ActionIndex::new(game)?.len()) as f64;
        control.afford(rows, rows as f64 * drawing.max(labelling))?;

        let mut rng = Rng::with_seed(seed);
        let mut numbers = sample(rows, members, &mut rng);
        let seat = |row| Seat { row, has_other_colours: rng.bool() };
        let mut seats = (0..numbers.len()).map(seat).collect_vec();
        rng.shuffle(&mut seats);
        let mut cells = zeros(rows as usize, width, control)?;
        let (distinct, again) = cells.split_at_mut(numbers.len() * width);

        let parts = self.parts(&mut numbers, &seats);
        let unrank = |part: usize| {
            let Stretch { tier, numbers, seats } = parts[part];
            let mut cells = Vec::with_capacity(numbers.len() * width);
            if let Some(reachable) = &self.reachable {
                let positions = reachable.twins(tier).positions(plan, tier, numbers);
                positions.iter().for_each(|(_, position)| push_row(game, position, &mut cells));
                return Ok((seats, cells));
            }
            for (position, seat) in plan.positions_of(tier, numbers)?.into_iter().zip(seats) {
                let other =
                    seat.has_other_colours.then(|| game.encoding().with_other_colours(&position));
                push_row(game, &other.flatten().unwrap_or(position), &mut cells);
            }
            Ok((seats, cells))
        };
        let mut done = 0;
        threads::stream(parts.len(), &unrank, &mut |(own, cells)| {
            for (seat, cells) in own.iter().zip(cells.chunks(width)) {
                distinct[seat.row * width..][..width].copy_from_slice(cells);
            }
            done += own.len() as u64;
            control.progress("sampling", done, seats.len() as u64)
        })?;
        again.iter_mut().set_from(distinct.iter().copied().cycle());
        Ok(cells)
    }

    /// Turns sorted indices into the whole population into numbers within tiers, in place. Then
    /// cuts those numbers into parts for the threads, each within one tier.
    fn parts<'a>(&self, mut indices: &'a mut [u64], mut seats: &'a [Seat]) -> Vec<Stretch<'a>> {
        let mut parts = Vec::new();
        let mut first = 0;
        for &(tier, members) in &self.tiers {
            let len = indices.partition_point(|&index| index < first + members);
            let own = indices.split_off_mut(..len).expect("it is a part of them");
            own.iter_mut().for_each(|index| *index -= first);
            if let Some(reachable) = self.reachable.as_ref().filter(|_| len > 0) {
                reachable.select(tier, own);
            }
            for numbers in own.chunks(threads::PART as usize) {
                let seats = seats.split_off(..numbers.len()).expect("each has its seat");
                parts.push(Stretch { tier, numbers, seats });
            }
            first += members;
        }
        parts
    }
}

/// Some drawn members of one tier, which one thread turns into rows.
struct Stretch<'a> {
    tier: usize,
    /// The members' ranks or, if the population is what play reaches, their numbers as twins.
    numbers: &'a [u64],
    seats: &'a [Seat],
}
