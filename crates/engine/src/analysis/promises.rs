//! Holds a game's code to its promises at every position that values cover.

use dashmap::DashMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::choices::value_of_move;
use super::distance::{Distances, gain};
use super::walk::{Extent, for_each_tier};
use crate::error::{Error, Result};
use crate::model::{Place, Space, Value};
use crate::runtime::{Control, threads};
use crate::solve::check::{
    Interval, PositionOfKey, Shortcuts, broken, check_alike, check_bounds, check_move,
    check_result, guarded,
};
use crate::solve::listing::Identity;
use crate::solve::{Indexed, Solvable};

/// At most this many keys are remembered, and each takes about this many bytes.
const MOST_KEYS: u64 = 1 << 22;
const PER_KEY: u64 = 160;

struct Promises<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    /// The control of each thread.
    control: &'a Control,
    /// The game that reads positions for the command line.
    reader: G,
    of_key: PositionOfKey<G>,
    /// For some keys, the first place with that key, and what is still to come there. A listing has
    /// each key only once, and so needs no such map.
    by_key: DashMap<u128, (Place, Value), FxBuildHasher>,
    /// Of the keys whose hash is a multiple of this number, all are remembered.
    key_stride: u64,
}

/// Checks each position's moves, bounds, key, canonical form, shortcuts and text.
pub(crate) fn check_promises<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    control: &Control,
) -> Result<()> {
    let plan = values.plan();
    let extents: Vec<_> =
        plan.tiers().map(|tier| Extent { tier, len: plan.space().size(tier) }).collect();
    let all: u64 = extents.iter().map(|extent| extent.len).sum();
    let promises = Promises {
        values,
        control: &control.share(control.budget() / 2 / rayon::current_num_threads() as u64),
        reader: plan.game().lenient(),
        of_key: plan.game().keying().map(|keying| keying.position_of),
        by_key: DashMap::default(),
        key_stride: all.div_ceil((control.budget() / 2 / PER_KEY).clamp(1, MOST_KEYS)).max(1),
    };
    let total = extents.iter().map(|extent| extent.len).sum();
    let mut done = 0;
    for_each_tier("checking", &extents, &control.silent(), |Extent { tier, len }| {
        let parts: Vec<_> = threads::parts_of(len, threads::fine_part(len)).collect();
        let check = |part: usize| {
            for (rank, position) in
                parts[part].clone().zip(plan.positions_at(tier, parts[part].clone())?)
            {
                let checked = guarded(|| promises.check(Place { tier, rank }, &position));
                checked.unwrap_or_else(|panic| Err(broken(&position, panic)))?;
            }
            Ok(parts[part].end - parts[part].start)
        };
        threads::stream(parts.len(), &check, &mut |checked| {
            done += checked;
            control.progress("checking", done, total)
        })
    })
}

impl<G: Solvable> Promises<'_, G> {
    fn check(&self, place: Place, position: &G::Position) -> Result<()> {
        let game = self.values.game();
        let value = self.values.value(position)?;
        check_bounds(game, position, Interval::exactly(value))?;
        self.check_text(position)?;
        if self.of_key.is_none() {
            self.check_key(place, position, value - game.standing(position))?;
        }
        let moves = game.moves(position);
        check_result(game, position, !moves.is_empty())?;
        for (step, next) in &moves {
            check_move(game, position, step, next)?;
            check_alike(game, next, self.of_key)?;
        }
        self.check_shortcuts(position, &moves)?;
        // A numbered position may always have Red to move, but the next one will not.
        let Some((_, next)) = moves.first() else { return Ok(()) };
        self.check_shortcuts(next, &game.moves(next))?;
        self.check_text(next)
    }

    fn check_shortcuts(
        &self,
        position: &G::Position,
        moves: &[(G::Move, G::Position)],
    ) -> Result<()> {
        let game = self.values.game();
        let Some(shortcuts) = Shortcuts::of(game, position, moves)? else { return Ok(()) };
        let worths: Vec<_> = moves
            .iter()
            .map(|(_, next)| value_of_move(self.values, position, next))
            .try_collect()?;
        shortcuts.check(&worths.iter().copied().map(Interval::exactly).collect_vec())?;

        let value = self.values.value(position)?;
        let best = worths.iter().positions(|&worth| worth == value).collect_vec();
        let is_candidate = |at: usize| shortcuts.is_candidate[best[at]];
        if gain(game, position, value) <= Value::ZERO || (0..best.len()).all(is_candidate) {
            return Ok(());
        }
        let after = best.iter().map(|&at| &moves[at].1).collect_vec();
        let quickest =
            Distances::over(self.values, self.control).all_quickest(position, &after, value)?;
        if quickest.iter().copied().any(is_candidate) {
            return Ok(());
        }
        let step = &moves[best[quickest[0]]].0;
        let why = "which makes progress sooner than any candidate that is as good";
        Err(broken(position, format_args!("`for_each_candidate` leaves out {step}, {why}")))
    }

    /// A space may number positions that cannot exist, so the game may refuse a text as impossible.
    fn check_text(&self, position: &G::Position) -> Result<()> {
        let game = self.values.game();
        let is_same = |read: &G::Position| {
            read == position
                || game.to_move(read) == game.to_move(position)
                    && game.standing(read) == game.standing(position)
                    && Identity::of(game, read)
                        .is_some_and(|own| Some(own) == Identity::of(game, position))
        };
        match self.reader.parse_position(&position.to_string()) {
            Ok(read) if !is_same(&read) => {
                Err(broken(position, format_args!("`parse_position` reads its text as {read}")))
            }
            Err(Error::Notation(why)) => {
                Err(broken(position, format_args!("`parse_position` refuses its text ({why})")))
            }
            _ => Ok(()),
        }
    }

    fn check_key(&self, place: Place, position: &G::Position, to_come: Value) -> Result<()> {
        let is_sampled =
            |key: &u128| (self.by_key.hash_usize(key) as u64).is_multiple_of(self.key_stride);
        let Some(key) = self.values.game().key(position).filter(is_sampled) else { return Ok(()) };
        let (other, others) = *self.by_key.entry(key).or_insert((place, to_come));
        if others == to_come {
            return Ok(());
        }
        let other = self.values.plan().position_at(other)?;
        let why = format!(
            "it shares its `key` with {other}, but {to_come} is still to come here, and {others} there"
        );
        Err(broken(position, why))
    }
}
