//! The two sides, and pairs with an entry for each.

use std::ops::{Index, IndexMut, Not};

use serde::{Deserialize, Serialize};

/// One of the two players. Red moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The first player.
    Red,
    /// The second player.
    Green,
}

impl Side {
    /// Both sides, Red first.
    pub const BOTH: [Self; 2] = [Self::Red, Self::Green];

    /// 0 for Red and 1 for Green, for arrays in which the two sides' entries alternate.
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    /// The letter that stands for this side in a position.
    pub fn letter(self) -> char {
        if self == Self::Red { 'r' } else { 'g' }
    }
}

impl Not for Side {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        if self == Self::Red { Self::Green } else { Self::Red }
    }
}

/// One thing for Red and one for Green.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, derive_more::Add, derive_more::Sub)]
#[repr(C)]
pub struct BySide<T> {
    /// Red's entry.
    pub red: T,
    /// Green's entry.
    pub green: T,
}

impl<T> BySide<T> {
    /// Makes each side's entry by calling `entry`, for Red first.
    #[inline(always)]
    pub fn from_fn(mut entry: impl FnMut(Side) -> T) -> Self {
        Self { red: entry(Side::Red), green: entry(Side::Green) }
    }

    /// Gives both sides the same entry.
    #[inline(always)]
    pub fn both(entry: T) -> Self
    where
        T: Clone,
    {
        Self { red: entry.clone(), green: entry }
    }

    /// Applies `change` to each entry, to Red's first.
    #[inline(always)]
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> BySide<U> {
        BySide { red: change(self.red), green: change(self.green) }
    }

    /// Gives Red's entry to Green, and Green's entry to Red.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self { red: self.green, green: self.red }
    }

    /// The sum of the two entries.
    #[inline(always)]
    pub fn total(self) -> T
    where
        T: std::ops::Add<Output = T>,
    {
        self.red + self.green
    }

    /// The entries by their roles, when `mover` is to move.
    #[inline(always)]
    pub fn roles(self, mover: Side) -> ByRole<T> {
        match mover {
            Side::Red => ByRole { mover: self.red, opponent: self.green },
            Side::Green => ByRole { mover: self.green, opponent: self.red },
        }
    }
}

impl<T> From<[T; 2]> for BySide<T> {
    #[inline(always)]
    fn from([red, green]: [T; 2]) -> Self {
        Self { red, green }
    }
}

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, side: Side) -> &T {
        if side == Side::Red { &self.red } else { &self.green }
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    #[inline(always)]
    fn index_mut(&mut self, side: Side) -> &mut T {
        if side == Side::Red { &mut self.red } else { &mut self.green }
    }
}

/// One thing for the side to move and one for its opponent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByRole<T> {
    /// The entry of the side to move.
    pub mover: T,
    /// The entry of the side that is not to move.
    pub opponent: T,
}

impl<T> ByRole<T> {
    /// The entries by their colours, when `mover` is to move.
    #[inline(always)]
    pub fn sides(self, mover: Side) -> BySide<T> {
        match mover {
            Side::Red => BySide { red: self.mover, green: self.opponent },
            Side::Green => BySide { red: self.opponent, green: self.mover },
        }
    }
}
