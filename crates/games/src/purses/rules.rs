//! The purse game's options and their limits.

use serde::{Deserialize, Serialize};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::options::check_range;
use stonepurse_engine::model::{BySide, OptionKind, RuleOption, Side};

pub(crate) const MAX_PURSES: usize = 16;
const MAX_COINS: u32 = 1000;

/// Who begins stage two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Starter {
    /// The player whose best carry is smaller.
    #[default]
    Weaker,
    /// The player whose best carry is larger.
    Stronger,
    /// Always Red.
    Red,
    /// Always Green.
    Green,
}

/// Who begins when the two best carries are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tie {
    /// Red.
    #[default]
    Red,
    /// Green.
    Green,
}

impl From<Tie> for Side {
    fn from(tie: Tie) -> Self {
        if tie == Tie::Red { Self::Red } else { Self::Green }
    }
}

/// Whether a carry may be carried straight back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Undo {
    /// Never.
    #[default]
    Banned,
    /// Only a single coin.
    Single,
    /// Always.
    Allowed,
}

/// Whether a player may pass in stage two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Passing {
    /// At any time.
    #[default]
    Free,
    /// Not while a common purse holds a coin.
    Never,
}

/// How stage two may open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FirstMove {
    /// With any move.
    #[default]
    Any,
    /// With one of the carries that bring the beginner the most coins. If no carry is legal, any
    /// move will do.
    Carry,
}

/// The options of the purse game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// The common purses, from 1 to 16. The default is 3.
    pub purses: u32,
    /// The coins: even, from 2 to 1,000. The default is 12.
    pub coins: u32,
    /// Who begins stage two.
    pub starter: Starter,
    /// Who begins when the best carries are equal.
    pub tie: Tie,
    /// Whether a carry may be carried straight back.
    pub undo: Undo,
    /// Whether a player may pass.
    pub passing: Passing,
    /// How stage two may open.
    pub first_move: FirstMove,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            purses: 3,
            coins: 12,
            starter: Starter::default(),
            tie: Tie::default(),
            undo: Undo::default(),
            passing: Passing::default(),
            first_move: FirstMove::default(),
        }
    }
}

pub(super) const OPTIONS: &[RuleOption] = &[
    RuleOption::new("purses", OptionKind::Number, "Common purses, between the players' own"),
    RuleOption::new("coins", OptionKind::Even, "Coins, an even number").sharing_endgames(),
    RuleOption::new(
        "starter",
        OptionKind::Choice(&["weaker", "stronger", "red", "green"]),
        "Who begins stage two: the weaker or stronger best carry, or one side always",
    )
    .sharing_endgames(),
    RuleOption::new(
        "tie",
        OptionKind::Choice(&["red", "green"]),
        "Who begins on equal best carries",
    )
    .sharing_endgames(),
    RuleOption::new(
        "undo",
        OptionKind::Choice(&["banned", "single", "allowed"]),
        "Whether carrying coins straight back is banned, allowed for a single coin, or allowed",
    ),
    RuleOption::new("passing", OptionKind::Choice(&["free", "never"]), "Whether a player may pass"),
    RuleOption::new(
        "first-move",
        OptionKind::Choice(&["any", "carry"]),
        "Whether stage two opens with any move, or with one of the beginner's best carries",
    )
    .sharing_endgames()
    .optional_in_tables(),
];

impl Rules {
    pub(super) fn check(&self) -> Result<()> {
        check_range("purses", self.purses, 1..=MAX_PURSES as u32)?;
        check_range("coins", self.coins, 2..=MAX_COINS)?;
        if self.coins % 2 == 1 {
            return Err(Error::bad_option(
                "coins",
                format!(
                    "is {}, which is odd; both players place as many, so it must be even",
                    self.coins
                ),
            ));
        }
        Ok(())
    }

    /// Who begins stage two, given Red's and Green's best carry.
    pub(crate) fn beginner(&self, BySide { red, green }: BySide<u16>) -> Side {
        let red_begins = match self.starter {
            Starter::Red => true,
            Starter::Green => false,
            _ if red == green => self.tie == Tie::Red,
            Starter::Weaker => red < green,
            Starter::Stronger => red > green,
        };
        if red_begins { Side::Red } else { Side::Green }
    }

    /// Whether a carry of `coins` into an empty purse may not be carried back.
    pub(crate) fn bans(&self, coins: u16) -> bool {
        match self.undo {
            Undo::Banned => true,
            Undo::Single => coins > 1,
            Undo::Allowed => false,
        }
    }
}
