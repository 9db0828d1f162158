//! The author's claims S1 and P1, which compare variants, from the rows of sweeps.

use itertools::{Itertools, iproduct};

use super::claim::{Claim, Tally};
use super::data::Swept;
use crate::{Purses, Stones, Variant};

#[derive(Default)]
struct Trend {
    rises: Tally,
    falls: Tally,
}

/// Over the pairs in which the second variant is one step larger: whether `measure` rises, and
/// whether it falls. The pairs are taken in the order of the rows.
fn compare<G: Variant>(
    rows: &[Swept<G>],
    is_step: impl Fn(&G::Rules, &G::Rules) -> bool,
    measure: impl Fn(&Swept<G>) -> f64,
) -> Trend {
    let mut trend = Trend::default();
    for (small, large) in iproduct!(rows, rows)
        .filter(|(small, large)| is_step(small.game.rules(), large.game.rules()))
    {
        let commands = || {
            [small, large]
                .map(|row| format!("stonepurse solve {} {}", G::NAME, row.game.flags()))
                .join("; ")
        };
        trend.rises.add(measure(large) > measure(small), commands);
        trend.falls.add(measure(large) < measure(small), commands);
    }
    trend
}

pub(super) fn s1(three_piles: &[Swept<Stones>], families: &[Swept<Stones>]) -> Claim {
    type Rules = <Stones as Variant>::Rules;
    let higher = |small: &Rules, large: &Rules| {
        small.piles.iter().zip(&large.piles).map(|(a, b)| b.checked_sub(*a)).sum::<Option<u32>>()
            == Some(1)
    };
    let one_more = |small: &Rules, large: &Rules| {
        large.piles.split_last().is_some_and(|(_, rest)| rest == small.piles)
    };
    let length = |row: &Swept<Stones>| f64::from(row.line_length);
    let rows =
        three_piles.iter().cloned().sorted_by_key(|row| row.game.rules().stones).collect_vec();
    let Trend { rises: longer, falls: shorter } = compare(&rows, higher, length);
    let harder = compare(&rows, higher, |row| row.safe_share).falls;
    let longer_by_pile = compare(families, one_more, length).rises;
    Claim::new("S1", "More piles and higher norms make the game longer and harder.", &[
            longer.hits > shorter.hits,
            longer_by_pile.share() > 0.5,
            harder.share() > 0.5,
            shorter.hits == 0,
        ], format!(
            "Raising one norm of a three-pile game by 1 makes the best line longer in {longer} and shorter in {}. It lowers \
             the share of safe moves in {}. One more pile in the families k,2k,… makes the line longer in {longer_by_pile}.",
            shorter.percent(),
            harder.percent()
        )).shown_by("The second has the shorter line", shorter.first)
}

pub(super) fn p1(grid: &[Swept<Purses>]) -> Claim {
    let rows = grid.iter().cloned().sorted_by_key(|row| row.game.rules().coins).collect_vec();
    let length = |row: &Swept<Purses>| f64::from(row.line_length);
    let Trend { rises: by_coins, .. } = compare(
        &rows,
        |small, large| (small.purses, small.coins + 2) == (large.purses, large.coins),
        length,
    );
    let Trend { rises: by_purses, falls: shorter } = compare(
        &rows,
        |small, large| (small.purses + 1, small.coins) == (large.purses, large.coins),
        length,
    );
    Claim::new("P1", "More purses and more coins make the game longer.", &[by_coins.share() > 0.5, by_purses.hits > shorter.hits, shorter.hits == 0], format!(
            "Two more coins make the best line longer in {by_coins} of the steps in the grid. One more purse makes it longer \
             in {by_purses}, and shorter in {}.",
            shorter.percent()
        )).shown_by("The second has the shorter line", shorter.first)
}
