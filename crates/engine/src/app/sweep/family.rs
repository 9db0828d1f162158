//! Variants that share their endgames form a *family*. Only the largest variant of a family is
//! solved, and the others take their values from its solution.

use std::cmp::Reverse;
use std::time::Instant;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Sweep;
use super::row::Row;
use crate::app::any_game::{AnyGame, Estimate, Scope};
use crate::error::{Error, Result};
use crate::runtime::Control;
use crate::text::unmarked;

/// The most positions that a small family can have.
const SMALL: u64 = 20_000_000;

/// Called with a variant's index in the sweep and its row, as soon as the variant is solved.
pub(super) type OnRow<'a> = &'a (dyn Fn(usize, Row) -> Result<()> + Sync);

/// A variant that is to be solved.
pub(super) struct Member {
    /// The variant's index in the sweep.
    pub at: usize,
    pub estimate: Estimate,
}

/// Small families run side by side, and large ones one after another.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Size {
    Small,
    Large,
}

/// The memory that one family of each size may take.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Budgets {
    small: u64,
    pub large: u64,
}

impl Budgets {
    pub(super) fn here(control: &Control) -> Self {
        Self {
            small: control.budget() / rayon::current_num_threads() as u64,
            large: control.budget(),
        }
    }

    pub(super) fn min(self, other: Self) -> Self {
        Self { small: self.small.min(other.small), large: self.large.min(other.large) }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Family {
    /// The members' indices in the sweep, the largest member first.
    places: Vec<usize>,
    /// The positions of the largest member.
    pub positions: u64,
    pub size: Size,
}

fn game_at(sweep: &Sweep, at: usize) -> &dyn AnyGame {
    sweep.entries[at].game.as_deref().expect("a member is within the limits of the rules")
}

/// Puts the variant's name before an error in its rules, since a sweep has many variants.
fn naming(game: &dyn AnyGame) -> impl Fn(Error) -> Error {
    |error| match error {
        Error::Rules(text) => Error::Rules(format!("{}: {text}", unmarked(game.title()))),
        other => other,
    }
}

impl Family {
    /// Groups `members` into families, and returns the smallest family first.
    pub(super) fn all(sweep: &Sweep, members: Vec<Member>, budgets: Budgets) -> Vec<Self> {
        let unshared = |member: &Member| {
            let game = game_at(sweep, member.at);
            let texts = game.options().into_iter().zip(sweep.options);
            // A listing has only what play reaches under its own rules, and so serves no others.
            texts
                .filter(|(_, option)| !(option.shares_endgames && game.is_size_known()))
                .map(|(text, _)| text)
                .collect_vec()
        };
        let family = |mut members: Vec<Member>| {
            members.sort_by_key(|member| Reverse(member.estimate.positions));
            let Estimate { positions, bytes, .. } = members[0].estimate;
            let is_small = positions <= SMALL && bytes <= budgets.small;
            let places = members.iter().map(|member| member.at).collect();
            Self { places, positions, size: if is_small { Size::Small } else { Size::Large } }
        };
        let families = members.into_iter().into_group_map_by(unshared).into_values().map(family);
        families.sorted_by_key(|family| (family.positions, family.places[0])).collect()
    }

    pub(super) fn positions(families: &[Self]) -> u64 {
        families.iter().fold(0, |total, family| total.saturating_add(family.positions))
    }

    pub(super) fn solve(&self, sweep: &Sweep, on_row: OnRow, control: &Control) -> Result<()> {
        let Budgets { small, large } = Budgets::here(control);
        let control = &control.share(if self.size == Size::Small { small } else { large });
        let mut began = Instant::now();
        let largest = game_at(sweep, self.places[0]);
        let largest = largest.solve(Scope::Whole, control).map_err(naming(largest))?;
        for &at in &self.places {
            let game = game_at(sweep, at);
            let solution = largest.for_game(game.heading(), control)?;
            let games = sweep.entries[at].simulation.as_ref();
            on_row(at, Row::solved(game, &*solution, began, games, control)?)?;
            began = Instant::now();
        }
        Ok(())
    }
}
