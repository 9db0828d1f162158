//! The stone game's options and their limits.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::options::{check_part, check_range};
use stonepurse_engine::model::{OptionKind, RuleOption};

pub(crate) const MAX_PILES: usize = 8;
const MAX_NORM: u32 = 100;
pub(super) const MAX_STONES: u32 = 1000;
const MAX_MUST_OR_EXTRA: u32 = 20;
/// Every interface lists a position's moves, so their number has a limit of its own.
const MAX_LAYS: u64 = 50_000;

/// Whether a hand of fewer than `must` stones may go into one pile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ShortHand {
    /// A short hand may go into a single pile.
    #[default]
    Free,
    /// Two or more stones must go into at least two piles.
    Spread,
}

/// When a full pile is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Capture {
    /// At the end of the turn.
    #[default]
    End,
    /// The moment that the pile is full. The turn's further stones may go into the emptied pile.
    Immediate,
}

/// How endless play is judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Endless {
    /// By the captures as they stand.
    #[default]
    Score,
    /// As a draw. Values are then only +1, 0 and −1.
    Draw,
}

/// What laying last is worth in a finished game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LastLay {
    /// The last lay wins on equal captures, and counts as half a stone in the value.
    #[default]
    Wins,
    /// Equal captures are a draw.
    Nothing,
}

/// How much a value says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Margin {
    /// By how many stones a side wins.
    #[default]
    Exact,
    /// Only who wins: the sign of the exact value. That is quicker to solve.
    Outcome,
}

/// The options of the stone game. The default is the standard game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// The norm of each pile: 2 to 8 piles, each from 2 to 100.
    pub piles: Vec<u32>,
    /// Each player's reserve, from 1 to 1,000. `None` is the sum of the norms.
    pub stones: Option<u32>,
    /// The stones that a turn must lay, from 1 to 20.
    pub must: u32,
    /// The further stones that a turn may lay, from 0 to 20.
    pub extra: u32,
    /// Whether a short hand may go into one pile.
    pub short_hand: ShortHand,
    /// When a full pile is taken.
    pub capture: Capture,
    /// How endless play is judged.
    pub endless: Endless,
    /// What laying last is worth.
    pub last_lay: LastLay,
    /// How much a value says.
    pub margin: Margin,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            piles: vec![5, 10, 15],
            stones: None,
            must: 3,
            extra: 1,
            short_hand: ShortHand::default(),
            capture: Capture::default(),
            endless: Endless::default(),
            last_lay: LastLay::default(),
            margin: Margin::default(),
        }
    }
}

pub(super) const OPTIONS: &[RuleOption] = &[
    RuleOption::new("piles", OptionKind::List, "The norm of each pile: the stones that fill it"),
    RuleOption::new(
        "stones",
        OptionKind::Number,
        "Each player's reserve [default: the sum of the norms]",
    )
    .sharing_endgames(),
    RuleOption::new("must", OptionKind::Number, "Stones that a turn must lay"),
    RuleOption::new("extra", OptionKind::Number, "Further stones that a turn may lay"),
    RuleOption::new(
        "short-hand",
        OptionKind::Choice(&["free", "spread"]),
        "Whether a reserve too small for a turn is free to go into one pile, or must be spread",
    ),
    RuleOption::new(
        "capture",
        OptionKind::Choice(&["end", "immediate"]),
        "Whether a full pile is taken at the end of the turn, or immediately",
    ),
    RuleOption::new(
        "endless",
        OptionKind::Choice(&["score", "draw"]),
        "Whether endless play is judged by the score, or is a draw",
    ),
    RuleOption::new(
        "last-lay",
        OptionKind::Choice(&["wins", "nothing"]),
        "Whether the last lay wins on equal captures, or counts for nothing",
    )
    .optional_in_tables(),
    RuleOption::new(
        "margin",
        OptionKind::Choice(&["exact", "outcome"]),
        "Whether a value is the exact margin, or says only who wins, which is quicker to solve",
    )
    .optional_in_tables(),
];

impl Rules {
    /// Checks the options against their limits, and returns each player's starting reserve.
    pub(super) fn check(&self) -> Result<u32> {
        let len = self.piles.len() as u32;
        check_part(
            "piles",
            len,
            2..=MAX_PILES as u32,
            format_args!("has the length {len}; the number of piles"),
        )?;
        for &norm in &self.piles {
            check_part("piles", norm, 2..=MAX_NORM, format_args!("has the norm {norm}; a norm"))?;
        }
        let stones = self.stones.unwrap_or(self.piles.iter().sum());
        check_range("stones", stones, 1..=MAX_STONES)?;
        check_range("must", self.must, 1..=MAX_MUST_OR_EXTRA)?;
        check_range("extra", self.extra, 0..=MAX_MUST_OR_EXTRA)?;
        let lays: u64 = self.lays_by_size()[self.must as usize..].iter().sum();
        if lays > MAX_LAYS {
            return Err(Error::past_limit(
                "must",
                format!(
                    "is too large for these piles: a turn would have about {lays} moves, and the limit \
                 is {MAX_LAYS}; use fewer piles, or lower ‹must› or ‹extra›"
                ),
            ));
        }
        Ok(stones)
    }

    /// The most stones that one turn can lay.
    #[inline]
    pub(crate) fn full_hand(&self) -> u32 {
        self.must + self.extra
    }

    /// An upper bound on the stones that one turn can capture. The turn fills at most one pile for
    /// each stone that it lays, and a pile of norm 10 gives up at most 9 stones.
    pub(crate) fn most_captured(&self) -> u32 {
        let largest = self.piles.iter().k_largest(self.full_hand() as usize);
        largest.map(|norm| norm - 1).sum()
    }

    /// The most stones that one turn can put into a pile that has `room` left.
    #[inline]
    pub(crate) fn fit(&self, room: u32) -> u32 {
        let hand = self.full_hand();
        if self.capture == Capture::End { room.min(hand) } else { hand }
    }

    /// How many ways there are to share out 0, 1, 2, … stones among the empty piles.
    pub(super) fn lays_by_size(&self) -> Vec<u64> {
        let mut ways = vec![0; self.full_hand() as usize + 1];
        ways[0] = 1;
        for &norm in &self.piles {
            for size in (0..ways.len()).rev() {
                ways[size] = ways[size.saturating_sub(self.fit(norm) as usize)..=size].iter().sum();
            }
        }
        ways
    }
}
