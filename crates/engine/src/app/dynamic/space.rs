//! The numbering of a game whose type is not known.

use std::ops::Range;
use std::sync::Arc;

use super::forward::forward;
use super::game::{DynGame, Typed};
use super::position::DynPosition;
use crate::error::Result;
use crate::model::{Place, Space, Stage};
use crate::solve::general::{DenseMoves, RankedMoves};
use crate::solve::listing::{KeyRules, Listing};
use crate::solve::{Backend, Keying, Solvable};

pub(super) struct DynSpace {
    erased: Box<dyn DynNumbering + Send + Sync>,
}

/// A space in its own type, with its game.
struct TypedSpace<G: Solvable>(DenseMoves<G, G::Space>);

impl DynSpace {
    fn of<G: Solvable>(game: &G, space: G::Space) -> Self {
        Self {
            erased: Box::new(TypedSpace(DenseMoves { game: game.clone(), space: Arc::new(space) })),
        }
    }
}

fn keying<G: Solvable>(game: &G) -> Keying<G> {
    game.keying().expect("only a keyed game is asked")
}

forward! {
    impl Solvable, for DynGame, through DynSolvable, as game: Typed<G>;
    own {
        type Space = DynSpace;

        fn backend() -> impl Backend<Self> {
            DynBackend
        }

        fn keying(&self) -> Option<Keying<Self>> {
            self.erased.is_keyed().then_some(Keying {
                rules: |game| game.erased.key_rules(),
                position_of: |game, key| game.erased.position_of(key),
                space: |game, listing| game.erased.listed(listing),
            })
        }
    }
    also {
        fn is_keyed() -> bool { game.keying().is_some() }
        fn key_rules() -> Arc<dyn KeyRules> { (keying(game).rules)(game) }
        fn position_of(key: u128) -> DynPosition {
            DynPosition::new((keying(game).position_of)(game, key))
        }
        fn listed(listing: Arc<Listing>) -> DynSpace {
            DynSpace::of(game, (keying(game).space)(game, listing))
        }
    }
    fn space() -> Result<DynSpace> { Ok(DynSpace::of(game, game.space()?)) }
    fn space_up_to(limit: u32) -> Result<DynSpace> {
        Ok(DynSpace::of(game, game.space_up_to(limit)?))
    }
    fn needs(at: &DynPosition) -> Option<u32> { game.needs(at.typed()) }
}

struct DynBackend;

impl Backend<DynGame> for DynBackend {
    fn ranked_moves(&self, _game: &DynGame, space: &Arc<DynSpace>) -> Arc<dyn RankedMoves> {
        space.erased.moves()
    }
}

forward! {
    impl Space, for DynSpace, through DynNumbering, as typed: TypedSpace<G>;
    own {
        type Position = DynPosition;

        fn unrank(&self, tier: usize, ranks: Range<u64>, mut visit: impl FnMut(DynPosition)) {
            self.erased.visit_ranks(tier, ranks, &mut visit);
        }
    }
    also {
        fn visit_ranks(tier: usize, ranks: Range<u64>, visit: &mut dyn FnMut(DynPosition)) {
            typed.space.unrank(tier, ranks, |position| visit(DynPosition::new(position)))
        }
        fn moves() -> Arc<dyn RankedMoves> {
            Arc::new(DenseMoves { game: typed.game.clone(), space: typed.space.clone() })
        }
    }
    fn tiers() -> usize { typed.space.tiers() }
    fn size(tier: usize) -> u64 { typed.space.size(tier) }
    fn rank(at: &DynPosition) -> Option<Place> { typed.space.rank(at.typed()) }
    fn dependencies(tier: usize) -> Vec<usize> { typed.space.dependencies(tier) }
    fn tier_of(at: &DynPosition) -> Option<usize> { typed.space.tier_of(at.typed()) }
    fn name(tier: usize) -> String { typed.space.name(tier) }
    fn bytes() -> u64 { typed.space.bytes() }
    fn is_named(tier: usize, name: &str) -> bool { typed.space.is_named(tier, name) }
    fn limit(tier: usize) -> Option<u32> { typed.space.limit(tier) }
    fn listed(tier: usize) -> u64 { typed.space.listed(tier) }
    fn with_flags(at: &DynPosition) -> Vec<DynPosition> {
        typed.space.with_flags(at.typed()).into_iter().map(DynPosition::new).collect()
    }
    fn first_half(tier: usize) -> u64 { typed.space.first_half(tier) }
    fn stage(tier: usize) -> Stage { typed.space.stage(tier) }
}
