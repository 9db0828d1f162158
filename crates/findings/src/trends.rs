//! The author's claims S1 and P1. They compare variants, so they are tested on the simulations in
//! sweeps.

use itertools::{Itertools, iproduct};
use stonepurse_engine::analysis::simulation::Simulation;
use stonepurse_engine::model::Variant;
use stonepurse_games::{Purses, Stones, purses, stones};

use super::data::Swept;
use super::evidence::{Claim, Test};

/// Picks a mean and its standard error from a simulation.
type Measure = fn(&Simulation) -> (f64, Option<f64>);

const LENGTH: Measure = |played| (played.mean_plies, played.mean_plies_error);
const RISK: Measure = |played| (played.mean_risk, played.mean_risk_error);

/// A test that a measure rises with the size of the variant. The cases are the pairs of variants in
/// which the second is one step larger, by `is_step`, and the measures differ by more than two
/// standard errors.
fn rises<G: Variant>(
    statement: &str,
    rows: &[Swept<G>],
    is_step: fn(&G::Rules, &G::Rules) -> bool,
    measure: Measure,
) -> Test {
    let difference = |(small, large): (&Swept<G>, &Swept<G>)| {
        let (before, before_error) = measure(small.simulation.as_ref()?);
        let (after, after_error) = measure(large.simulation.as_ref()?);
        let is_clear = (after - before).abs() > 2.0 * before_error?.hypot(after_error?);
        is_clear.then_some(after > before)
    };
    let steps = iproduct!(rows, rows)
        .filter(|(small, large)| is_step(small.game.rules(), large.game.rules()));
    let (rises, falls): (Vec<_>, Vec<_>) = steps.filter_map(difference).partition(|&rises| rises);
    Test::rather(statement, rises.len() as u64, falls.len() as u64)
}

fn sorted(piles: impl IntoIterator<Item = u32>) -> Vec<u32> {
    piles.into_iter().sorted().collect()
}

fn has_a_higher_norm(small: &stones::Rules, large: &stones::Rules) -> bool {
    let raised = |pile| {
        sorted(small.piles.iter().enumerate().map(|(at, norm)| norm + u32::from(at == pile)))
    };
    (0..small.piles.len()).map(raised).contains(&sorted(large.piles.iter().copied()))
}

fn has_a_pile_more(small: &stones::Rules, large: &stones::Rules) -> bool {
    let fewer = large.piles.iter().copied().combinations(large.piles.len() - 1);
    fewer.map(sorted).contains(&sorted(small.piles.iter().copied()))
}

pub(super) fn s1(rows: &[Swept<Stones>]) -> Claim {
    Claim::new(
        "S1",
        "More piles and higher norms make the game longer and harder.",
        vec![
            rises("A third pile makes games longer", rows, has_a_pile_more, LENGTH),
            rises("A norm that is 1 higher does", rows, has_a_higher_norm, LENGTH),
            rises("A third pile makes a move riskier", rows, has_a_pile_more, RISK),
            rises("A norm that is 1 higher makes it riskier", rows, has_a_higher_norm, RISK),
        ],
        "The cases are pairs of two- and three-pile games with norms up to 12, played at 10% errors, that \
         differ by over two standard errors. A move is riskier if more of the choices would worsen the outcome.",
    )
}

pub(super) fn p1(grid: &[Swept<Purses>]) -> Claim {
    let has_more_coins = |small: &purses::Rules, large: &purses::Rules| {
        small.purses == large.purses && small.coins + 2 == large.coins
    };
    let has_a_purse_more = |small: &purses::Rules, large: &purses::Rules| {
        small.purses + 1 == large.purses && small.coins == large.coins
    };
    Claim::new(
        "P1",
        "More purses and more coins make the game longer.",
        vec![
            rises("One more purse makes games longer", grid, has_a_purse_more, LENGTH),
            rises("Two more coins do", grid, has_more_coins, LENGTH),
        ],
        "The cases are such pairs with up to 8 purses and 30 coins, played at 10% errors, that differ by over two standard errors.",
    )
}
