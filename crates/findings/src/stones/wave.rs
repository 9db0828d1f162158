//! The wave in the value of the start, as the piles grow.
//!
//! A pile is *safe* while it has at least a full hand of free places: a lay uses two piles, so
//! nobody can fill it. The *safe room* is how many stones the piles take before one is unsafe. If
//! that were all that mattered, the game would be a subtraction game, in which each player takes
//! `must` to `must + extra` from the safe room. Its period is `2 × must + extra`, and its first player
//! loses where the remainder is below `must`.

use std::f64::consts::TAU;

use itertools::Itertools;
use stonepurse_engine::analysis::chart::{Bars, Quantity};
use stonepurse_engine::model::{Side, Variant};
use stonepurse_games::stones::{Rules, Stones};

use crate::data::{Swept, mean_value};

/// The games in which the wave was first seen.
pub(crate) const SEEN: &str = "--piles 2..15,2..15,2..15";
/// Games that test it: with larger piles, with four, with two, and with other hands.
pub(crate) const LARGER: &str = "--piles 8..17,8..17,16..17";
pub(crate) const FOUR: &str = "--piles 6..9,6..9,6..9,6..9";
pub(crate) const TWO: &str = "--piles 6..22,6..22";
pub(crate) const HANDS: &str = "--piles 6..12,6..12,6..12 --must 2..4 --extra 0..2";

/// The wave shows only in games whose norms are all at least this.
pub(crate) const LEAST_NORM: u32 = 6;

/// A wave is found if it explains this share of the variance,
pub(crate) const LEAST_EXPLAINED: f64 = 0.1;
/// and its period is off by at most this share.
pub(crate) const MOST_OFF: f64 = 0.2;

pub(crate) fn safe_room(rules: &Rules) -> u32 {
    rules.piles.iter().map(|norm| norm.saturating_sub(rules.must + rules.extra)).sum()
}

pub(crate) fn period(rules: &Rules) -> u32 {
    2 * rules.must + rules.extra
}

pub(crate) fn has_large_piles(rules: &Rules) -> bool {
    rules.piles.iter().all(|&norm| norm >= LEAST_NORM)
}

fn favours_red(rules: &Rules) -> bool {
    safe_room(rules) % period(rules) >= rules.must
}

/// What some games with one hand show of the wave.
pub(crate) struct Wave {
    pub predicted: u32,
    /// The period of the sine that fits the values best.
    pub fitted: f64,
    /// The share of the values' variance around their trend that this sine explains.
    pub explained: f64,
    /// Red's mean value where the subtraction game is a win for him, and where it is not.
    pub favoured: f64,
    pub others: f64,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The sum of the squares that is left after a least-squares fit of `values` by some `terms`.
fn unexplained(mut values: Vec<f64>, mut terms: Vec<Vec<f64>>) -> f64 {
    while let Some(term) = terms.pop() {
        let norm = dot(&term, &term);
        for other in terms.iter_mut().chain([&mut values]).filter(|_| norm > 1e-9) {
            let share = dot(other, &term) / norm;
            other.iter_mut().zip(&term).for_each(|(number, part)| *number -= share * part);
        }
    }
    dot(&values, &values)
}

/// The period from 2 to 16, to a tenth, of the sine that fits `values` best beside a straight line,
/// and the share of the variance around the line that it explains.
fn best_sine(places: &[f64], values: &[f64]) -> (f64, f64) {
    let term = |of: &dyn Fn(f64) -> f64| places.iter().map(|&place| of(place)).collect_vec();
    let line = vec![term(&|_| 1.0), term(&|place| place)];
    let around_line = unexplained(values.into(), line.clone());
    let fit = |tenths| {
        let period = f64::from(tenths) / 10.0;
        let sines = [f64::sin, f64::cos].map(|sine| term(&|place| sine(TAU * place / period)));
        (period, 1.0 - unexplained(values.into(), [&sines, &line[..]].concat()) / around_line)
    };
    (20..=160).map(fit).max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are periods")
}

impl Wave {
    pub(crate) fn of(games: &[Swept<Stones>]) -> Self {
        let rooms = games.iter().map(|row| safe_room(row.game.rules()).into()).collect_vec();
        let values = games.iter().map(|row| row.value.to_f64()).collect_vec();
        let (fitted, explained) = best_sine(&rooms, &values);
        let [favoured, others] = [true, false]
            .map(|is| mean_value(games.iter().filter(|row| favours_red(row.game.rules()) == is)));
        Self { predicted: period(games[0].game.rules()), fitted, explained, favoured, others }
    }

    pub(crate) fn is_found(&self) -> bool {
        let off = (self.fitted / f64::from(self.predicted) - 1.0).abs();
        self.explained >= LEAST_EXPLAINED && off <= MOST_OFF
    }
}

/// The mean value of the `games` for each safe room.
pub(crate) fn bars(title: String, games: &[Swept<Stones>]) -> Bars {
    let by_room = games.iter().into_group_map_by(|row| safe_room(row.game.rules()));
    let bar = |(room, rows): (u32, Vec<&Swept<Stones>>)| {
        let mark = if favours_red(rows[0].game.rules()) { "" } else { "*" };
        (format!("{room}{mark}"), mean_value(rows))
    };
    Bars {
        title,
        x: "safe room (* where the count favours Green)".into(),
        y: Quantity::favouring(Side::Red, "mean value for Red"),
        bars: by_room.into_iter().sorted_by_key(|(room, _)| *room).map(bar).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sine_on_a_slope_is_found_and_noise_is_none() {
        let places = (0..200).map(|at| f64::from(at % 31)).collect_vec();
        let sine = places.iter().map(|place| place / 2.0 + (TAU * place / 7.0 + 1.0).sin());
        let (period, explained) = best_sine(&places, &sine.collect_vec());
        assert!(period == 7.0 && explained > 0.999);
        let mut rng = fastrand::Rng::with_seed(1);
        let noise = places.iter().map(|_| rng.f64()).collect_vec();
        assert!(best_sine(&places, &noise).1 < LEAST_EXPLAINED);
    }
}
