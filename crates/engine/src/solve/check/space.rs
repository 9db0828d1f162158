//! Checks a space against the rules of its game.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::model::{Place, Space};
use crate::runtime::{Control, threads};
use crate::solve::plan::dependencies;
use crate::solve::{Plan, Solvable, SolveSettings};

/// Checks every position and every move of a variant against all that [`Space`] promises, and
/// returns how many positions were checked.
///
/// # Errors
/// [`Error::Rules`] with the first position that breaks a promise, and [`Error::Cancelled`].
pub fn check_space<G: Solvable>(game: &G, control: &Control) -> Result<u64> {
    let plan = match game.keying() {
        Some(_) => Plan::to_solve(game, &SolveSettings::default(), control)?,
        None => Plan::new(game, None)?,
    };
    let space = &**plan.space();
    if plan.listing().is_none() {
        check_tiers(game, space, plan.tiers(), control)?;
    }
    check_start(&plan)?;
    Ok(plan.tiers().map(|tier| space.size(tier)).sum())
}

/// Checks that the start position has a rank, if the plan is of a whole variant.
pub(crate) fn check_start<G: Solvable>(plan: &Plan<G>) -> Result<()> {
    let start = plan.game().start();
    if plan.up_to().is_none() && plan.space().rank(&start).is_none() {
        return Err(broken(&start, "it is the start, and has no rank"));
    }
    Ok(())
}

/// Checks all of a small tier, and of a large tier the first position of each part.
pub(crate) fn check_sample_of_tier<G: Solvable>(
    game: &G,
    space: &G::Space,
    tier: usize,
    control: &Control,
) -> Result<()> {
    const CHECKED_WHOLE: u64 = 1 << 14;
    if space.size(tier) <= CHECKED_WHOLE {
        return check_tiers(game, space, tier..=tier, control);
    }
    let checker = Checker::new(game, space, tier)?;
    let check_first = |ranks: Range<u64>| checker.check(ranks.start..ranks.start + 1);
    threads::try_map(threads::parts(space.size(tier)), check_first).map(drop)
}

pub(crate) fn check_tiers<G: Solvable>(
    game: &G,
    space: &G::Space,
    tiers: impl Iterator<Item = usize> + Clone,
    control: &Control,
) -> Result<()> {
    let total = tiers.clone().map(|tier| space.size(tier)).sum();
    let mut done = 0;
    for tier in tiers {
        let checker = Checker::new(game, space, tier)?;
        let size = space.size(tier);
        threads::try_map(threads::parts_of(size, threads::fine_part(size)), |ranks| {
            control.check()?;
            checker.check(ranks)
        })?;
        done += size;
        control.progress("checking", done, total)?;
    }
    Ok(())
}

fn broken(position: &dyn std::fmt::Display, why: impl std::fmt::Display) -> Error {
    Error::Rules(format!("the space is wrong at {position}: {why}"))
}

fn in_words(place: Option<Place>) -> String {
    place.map_or("no place".into(), |Place { tier, rank }| format!("rank {rank} of tier {tier}"))
}

/// Checks positions of one tier.
struct Checker<'a, G: Solvable> {
    game: &'a G,
    space: &'a G::Space,
    tier: usize,
    dependencies: Vec<usize>,
}

impl<'a, G: Solvable> Checker<'a, G> {
    fn new(game: &'a G, space: &'a G::Space, tier: usize) -> Result<Self> {
        Ok(Self { game, space, tier, dependencies: dependencies(space, tier)? })
    }

    fn check(&self, ranks: Range<u64>) -> Result<()> {
        let positions = self.unrank(self.tier, ranks.clone())?;
        for (rank, position) in ranks.zip(&positions) {
            self.check_position(position, rank).map_err(|why| broken(position, why))?;
        }
        Ok(())
    }

    fn unrank(&self, tier: usize, ranks: Range<u64>) -> Result<Vec<G::Position>> {
        let mut positions = Vec::new();
        self.space.unrank(tier, ranks.clone(), |position| positions.push(position));
        if positions.len() as u64 != ranks.end - ranks.start {
            return Err(Error::Rules(format!(
                "the space is wrong: unrank gives {} positions for the ranks {ranks:?} of tier {tier}",
                positions.len()
            )));
        }
        Ok(positions)
    }

    fn check_position(&self, position: &G::Position, rank: u64) -> Result<(), String> {
        let place = Some(Place { tier: self.tier, rank });
        let found = self.place(position)?;
        if found != place {
            return Err(format!(
                "unrank has it at {}, but rank gives {}",
                in_words(place),
                in_words(found)
            ));
        }
        let moves = self.game.moves(position);
        if moves.is_empty() != self.game.result(position).is_some() {
            return Err("it must have either moves or a result".into());
        }
        for (step, next) in moves {
            self.check_move(position, &next)
                .map_err(|why| format!("{step} leads to {next}, {why}"))?;
        }
        Ok(())
    }

    fn place(&self, position: &G::Position) -> Result<Option<Place>, String> {
        let place = self.space.rank(position);
        if self.space.tier_of(position) != place.map(|place| place.tier) {
            return Err(format!("tier_of and rank disagree about {position}"));
        }
        Ok(place)
    }

    fn check_move(&self, from: &G::Position, to: &G::Position) -> Result<(), String> {
        let Self { game, space, tier: own_tier, .. } = *self;
        let place = self.place(to)?;
        let Some(Place { tier, rank }) = place else { return Err("which has no rank".into()) };
        if tier != own_tier && !self.dependencies.contains(&tier) {
            return Err(format!("in tier {tier}, which is no dependency of tier {own_tier}"));
        } else if rank >= space.size(tier) {
            return Err(format!(
                "at {}, which has only {} ranks",
                in_words(place),
                space.size(tier)
            ));
        }

        let holder =
            self.unrank(tier, rank..rank + 1).map_err(|error| error.to_string())?.remove(0);
        let share_key = || game.key(to).is_some() && game.key(to) == game.key(&holder);
        if game.canonical(to) != game.canonical(&holder) && !share_key() {
            return Err(format!(
                "which shares {} with {holder}, but neither its canonical form nor its key",
                in_words(place)
            ));
        }

        let stays = tier == space.home(own_tier);
        if game.layer(to) > game.layer(from) {
            return Err("which has a higher layer".into());
        } else if stays != (game.layer(to) == game.layer(from)) {
            return Err("and a move must leave its tier exactly when it lowers the layer".into());
        } else if stays
            && game.standing(to).seen_by(game.to_move(from), game.to_move(to))
                != game.standing(from)
        {
            return Err("and changes the standing without leaving the tier".into());
        }
        Ok(())
    }
}
