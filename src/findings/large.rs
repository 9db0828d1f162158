//! The largest variants that are published.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::app::{Registry, Row, Scope};
use crate::error::Result;
use crate::model::options::split_flags;
use crate::runtime::Control;

/// The positions of each that are held against the plain rules.
const SAMPLE: u64 = 200_000;

/// This one also gets the figures on its rule.
pub(super) const REPORTED_PURSES: &str = "--purses 8 --coins 40";

const VARIANTS: [(&str, &str); 6] = [
    ("stones", "--piles 4,8,12,16"),
    ("stones", "--piles 10,20,30"),
    ("stones", "--piles 5,10,15,20"),
    ("purses", "--purses 6 --coins 80"),
    ("purses", "--purses 10 --coins 30"),
    ("purses", REPORTED_PURSES),
];

#[derive(Serialize, Deserialize)]
pub(super) struct LargeRow {
    #[serde(flatten)]
    pub row: Row,
    threads: usize,
    pub checked: u64,
    pub command: String,
}

pub(super) fn all(control: &Control) -> Result<Vec<LargeRow>> {
    let solve = |(name, flags): (&str, &str)| {
        let game = Registry::standard().kind(name)?.game(&split_flags(flags))?;
        let began = Instant::now();
        let solution = game.solve(Scope::Whole, control)?;
        Ok(LargeRow {
            row: Row::solved(&*game, &*solution, began, control)?,
            threads: rayon::current_num_threads(),
            checked: solution.check_sample(SAMPLE, control)?,
            command: format!("stonepurse solve {name} {flags} --check {SAMPLE}"),
        })
    };
    VARIANTS.into_iter().map(solve).collect()
}
