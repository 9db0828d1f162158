//! Kalah, in the variant of Irving, Donkers and Uiterwijk, "Solving Kalah" (2000).
//!
//! Others have solved it, so it calibrates the engines.

mod board;
mod kernel;
mod key;
mod notation;
mod rules;
mod space;

use std::cmp::Ordering;
use std::fmt;
use std::sync::{Arc, OnceLock};

use rules::MAX_PITS;
pub use rules::{EmptyCapture, Rules};

use self::space::KalahSpace;
use crate::error::Result;
use crate::model::{ByRole, BySide, Game, Side, Value};
use crate::solve::{OneToOne, Plan, Solvable, SolverKind, TableLayout};

/// Kalah under one set of [`Rules`]. Make it with [`Variant`](crate::Variant).
#[derive(Clone)]
pub struct Kalah {
    rules: Rules,
    /// By seeds and pit.
    sowings: Arc<[[Sowing; MAX_PITS]]>,
    total: Total,
}

/// How many seeds a position may have in all.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Total {
    OfTheStart,
    /// As many as a byte counts.
    Any,
}

impl fmt::Debug for Kalah {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kalah").field("rules", &self.rules).finish_non_exhaustive()
    }
}

/// Each side's pits and store, and the turn, written like `3,3,3/0/3,3,3/0/r`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Red's and Green's pits, in sowing order. Pits from `len` on are empty.
    pub(crate) pits: BySide<[u8; MAX_PITS]>,
    pub(crate) stores: BySide<u8>,
    pub(crate) len: u8,
    pub(crate) turn: Side,
}

/// The pit to sow, written as its number: `1` is the farthest from the mover's store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u8);

impl Position {
    /// The seeds in the pits of `side`, in sowing order.
    #[inline]
    pub fn pits(&self, side: Side) -> &[u8] {
        &self.pits[side][..usize::from(self.len)]
    }

    /// The seeds in the store of `side`.
    #[inline]
    pub fn store(&self, side: Side) -> u8 {
        self.stores[side]
    }

    /// The pits of `side` as the bytes of a word.
    #[inline]
    fn word(&self, side: Side) -> u64 {
        u64::from_le_bytes(self.pits[side])
    }

    /// The seeds in the pits of `side`. They fit a byte, so one product adds them in the top one.
    #[inline]
    fn seeds(&self, side: Side) -> i16 {
        (self.word(side).wrapping_mul(0x0101_0101_0101_0101) >> 56) as i16
    }
}

impl Kalah {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.rules.pits as usize
    }

    fn with_total(rules: Rules, total: Total) -> Self {
        // They cover any count, since a table's game is asked about the positions of others.
        static BY_PITS: [OnceLock<Arc<[[Sowing; MAX_PITS]]>>; MAX_PITS] =
            [const { OnceLock::new() }; _];
        let pits = rules.pits as usize;
        let sowings = |seeds| std::array::from_fn(|pit| Sowing::new(pits, pit, seeds));
        let sowings = BY_PITS[pits - 1].get_or_init(|| (0..=u8::MAX).map(sowings).collect());
        Self { rules, sowings: sowings.clone(), total }
    }

    fn most_seeds(&self) -> u32 {
        if self.total == Total::Any { u8::MAX.into() } else { self.seeds() }
    }

    /// All the seeds at the start.
    #[inline]
    pub(crate) fn seeds(&self) -> u32 {
        2 * self.rules.pits * self.rules.seeds
    }

    #[inline]
    pub(crate) fn sowing(&self, pit: usize, seeds: usize) -> &Sowing {
        &self.sowings[seeds][pit]
    }

    #[inline(always)]
    fn sow(&self, position: &Position, pit: usize) -> Position {
        let mover = position.turn;
        let len = self.len();
        let without = |pits: u64, pit: usize| pits & !(0xff << (8 * pit));
        let seeds = |pits: u64, pit: usize| (pits >> (8 * pit)) as u8;
        let sowing = self.sowing(pit, seeds(position.word(mover), pit).into());
        let mut own = without(position.word(mover), pit) + u64::from_le_bytes(sowing.own);
        let mut other = position.word(!mover) + u64::from_le_bytes(sowing.other);
        let mut stores = position.stores.roles(mover);
        stores.mover += sowing.banked;
        if sowing.last < len && seeds(own, sowing.last) == 1 {
            let opposite = len - 1 - sowing.last;
            if seeds(other, opposite) > 0 || self.rules.empty_capture == EmptyCapture::Yes {
                stores.mover += 1 + seeds(other, opposite);
                own = without(own, sowing.last);
                other = without(other, opposite);
            }
        }
        Position {
            pits: ByRole { mover: own, opponent: other }.sides(mover).map(u64::to_le_bytes),
            stores: stores.sides(mover),
            len: position.len,
            turn: if sowing.last == len { mover } else { !mover },
        }
    }
}

/// What sowing some number of seeds from one pit adds to the board, before any capture.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sowing {
    pub own: [u8; MAX_PITS],
    pub banked: u8,
    pub other: [u8; MAX_PITS],
    /// The last seed's place on the ring: the mover's pits, the mover's store, the opponent's pits.
    pub last: usize,
}

impl Sowing {
    fn new(pits: usize, from: usize, seeds: u8) -> Self {
        let mut sowing = Self { last: from, ..Self::default() };
        for _ in 0..seeds {
            sowing.last = (sowing.last + 1) % (2 * pits + 1);
            match sowing.last.cmp(&pits) {
                Ordering::Less => sowing.own[sowing.last] += 1,
                Ordering::Equal => sowing.banked += 1,
                Ordering::Greater => sowing.other[sowing.last - pits - 1] += 1,
            }
        }
        sowing
    }
}

impl Game for Kalah {
    type Position = Position;
    type Move = Move;

    fn start(&self) -> Position {
        let side =
            std::array::from_fn(|pit| if pit < self.len() { self.rules.seeds as u8 } else { 0 });
        Position {
            pits: BySide::both(side),
            stores: BySide::both(0),
            len: self.len() as u8,
            turn: Side::Red,
        }
    }

    #[inline]
    fn to_move(&self, position: &Position) -> Side {
        position.turn
    }

    #[inline]
    fn for_each_move(&self, position: &Position, mut visit: impl FnMut(Move, Position)) {
        if self.result(position).is_none() {
            for pit in (0..self.len()).rev().filter(|&pit| position.pits(position.turn)[pit] > 0) {
                visit(Move(pit as u8 + 1), self.sow(position, pit));
            }
        }
    }

    #[inline]
    fn result(&self, position: &Position) -> Option<Value> {
        let own = position.seeds(position.turn);
        let other = position.seeds(!position.turn);
        (own == 0 || other == 0).then(|| self.standing(position) + Value::points(own - other))
    }

    #[inline]
    fn standing(&self, position: &Position) -> Value {
        let store = |side| i16::from(position.store(side));
        Value::points(store(position.turn) - store(!position.turn))
    }

    #[inline]
    fn layer(&self, position: &Position) -> u32 {
        (position.seeds(Side::Red) + position.seeds(Side::Green)) as u32
    }

    #[inline]
    fn bounds(&self, position: &Position) -> (Value, Value) {
        let standing = self.standing(position);
        let open = Value::points(self.layer(position) as i16);
        (standing - open, standing + open)
    }

    #[inline(always)]
    fn key(&self, position: &Position) -> Option<u128> {
        Some(key::key(self, position))
    }

    fn key_bits(&self, position: &Position) -> u32 {
        key::bits(self, self.layer(position))
    }

    /// A move that banks nothing brings seeds nearer to the mover's store.
    #[inline]
    fn can_cycle(&self, _position: &Position) -> bool {
        false
    }

    fn canonical(&self, position: &Position) -> Position {
        let pits = position.pits.roles(position.turn).sides(Side::Red);
        Position { pits, stores: BySide::both(0), len: position.len, turn: Side::Red }
    }

    /// The weights are fitted to the nodes that proofs of five small variants take.
    #[inline]
    fn promise(&self, from: &Position, to: &Position) -> i32 {
        let banked = 8 * i32::from(to.store(from.turn));
        if to.turn == from.turn {
            return 200 + banked;
        }
        let own = to.pits(from.turn);
        let other = to.pits(to.turn);
        let mut prospects = 0;
        let mut threat = 0;
        for pit in 0..own.len() {
            let ours = usize::from(own[pit]);
            let theirs = usize::from(other[pit]);
            prospects += i32::from(ours > 0) - i32::from(theirs > 0);
            prospects -=
                i32::from(pit + ours == own.len()) + 2 * i32::from(pit + theirs == own.len());
            if own.get(pit + ours) == Some(&0) && ours > 0 {
                threat = threat.max(1 + i32::from(other[own.len() - 1 - pit - ours]));
            }
        }
        banked + 3 * (prospects + threat)
    }
}

impl Solvable for Kalah {
    type Space = KalahSpace;
    const SOLVER: SolverKind<Self> = kernel::KIND;

    fn space(&self) -> Result<KalahSpace> {
        self.space_up_to(self.seeds())
    }

    fn space_up_to(&self, limit: u32) -> Result<KalahSpace> {
        KalahSpace::new(self, limit.min(self.most_seeds()) as usize)
    }

    fn needs(&self, position: &Position) -> Option<u32> {
        Some(self.layer(position))
    }

    fn table_layout(plan: &Plan<Self>) -> Box<dyn TableLayout<Position>> {
        Box::new(OneToOne::new(plan, Value::points(1)))
    }
}
