//! Kalah, in the variant of Irving, Donkers and Uiterwijk, "Solving Kalah" (2000).
//!
//! Kalah's values are published, so they serve to check and calibrate the engines.

mod board;
mod kernel;
mod key;
mod notation;
mod presentation;
mod promise;
mod rules;
mod sowing;
mod space;

use std::fmt;
use std::sync::OnceLock;

use rules::MAX_PITS;
pub use rules::{EmptyCapture, Rules};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Side, Value};
use stonepurse_engine::solve::reach::{Tracing, trace_plainly};
use stonepurse_engine::solve::{Backend, OneToOne, Plan, Scale, Solvable, SolverKind, TableLayout};

use self::promise::Prospect;
use self::sowing::{EACH_PIT, Sowing, occupied};
use self::space::KalahSpace;

/// Kalah under one set of [`Rules`]. Make it with [`Variant`](stonepurse_engine::model::Variant).
#[derive(Clone)]
pub struct Kalah {
    rules: Rules,
    by_pit: &'static ByPit,
    total: Total,
}

/// A `T` for each number of seeds and each pit, as `table[seeds][pit]`. It covers every count that
/// fits a byte, since the game of a solved table can be asked about positions from variants with
/// more seeds.
type PitTable<T> = [[T; MAX_PITS]; 1 << u8::BITS];

struct ByPit {
    sowings: PitTable<Sowing>,
    prospects: PitTable<Prospect>,
}

impl ByPit {
    fn of(pits: usize) -> &'static Self {
        fn table<T>(pits: usize, new: fn(usize, usize, u8) -> T) -> PitTable<T> {
            std::array::from_fn(|seeds| {
                std::array::from_fn(|pit| new(pits, pit % pits, seeds as u8))
            })
        }
        static ALL: [OnceLock<Box<ByPit>>; MAX_PITS] = [const { OnceLock::new() }; _];
        // The tables are made outside `get_or_init`, since a `fork` during that call would leave
        // the `OnceLock` locked in the child.
        ALL[pits - 1].get().unwrap_or_else(|| {
            let sowings = table(pits, Sowing::new);
            let made = Box::new(Self { sowings, prospects: table(pits, Prospect::new) });
            ALL[pits - 1].get_or_init(|| made)
        })
    }
}

/// How many seeds a position may have in all.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Total {
    /// Exactly as many as the start has.
    OfTheStart,
    /// Any number up to 255.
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
    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Side {
        self.turn
    }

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

    /// The total of the seeds in the pits of `side`. The total fits a byte, so one multiplication
    /// adds up all the pits in the top byte of the product.
    #[inline]
    fn seeds(&self, side: Side) -> i16 {
        (self.word(side).wrapping_mul(EACH_PIT) >> 56) as i16
    }
}

impl Kalah {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.rules.pits as usize
    }

    fn with_total(rules: Rules, total: Total) -> Self {
        Self { by_pit: ByPit::of(rules.pits as usize), rules, total }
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
    fn sowing(&self, pit: usize, seeds: usize) -> &Sowing {
        &self.by_pit.sowings[seeds][pit]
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

    #[inline(always)]
    fn for_each_move(&self, position: &Position, mut visit: impl FnMut(Move, Position)) {
        let mut untried = occupied(position.word(position.turn));
        while untried != 0 && position.word(!position.turn) != 0 {
            let pit = untried.ilog2() as usize / 8;
            untried ^= 1 << (8 * pit);
            visit(Move(pit as u8 + 1), sowing::sow(self, position, pit));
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

    /// No position can repeat, since a move that banks nothing brings seeds nearer to the mover's
    /// store.
    #[inline]
    fn can_cycle(&self, _position: &Position) -> bool {
        false
    }

    fn canonical(&self, position: &Position) -> Position {
        let pits = position.pits.roles(position.turn).sides(Side::Red);
        Position { pits, stores: BySide::both(0), len: position.len, turn: Side::Red }
    }

    #[inline(always)]
    fn canonical_key(&self, position: &Position) -> Option<u128> {
        self.key(position)
    }

    #[inline]
    fn is_trusted(&self) -> bool {
        true
    }

    #[inline(always)]
    fn promise(&self, from: &Position, to: &Position) -> i32 {
        promise::promise(self, from, to)
    }
}

impl Solvable for Kalah {
    type Space = KalahSpace;

    const HAS_KERNEL: bool = true;

    fn space(&self) -> Result<KalahSpace> {
        self.space_up_to(self.seeds())
    }

    fn space_up_to(&self, limit: u32) -> Result<KalahSpace> {
        KalahSpace::new(self, limit.min(self.most_seeds()) as usize)
    }

    fn needs(&self, position: &Position) -> Option<u32> {
        Some(self.layer(position))
    }

    fn backend() -> impl Backend<Self> {
        KalahBackend
    }
}

struct KalahBackend;

impl Backend<Kalah> for KalahBackend {
    fn solver(&self) -> SolverKind<Kalah> {
        kernel::KIND
    }

    fn table_layout(&self, plan: &Plan<Kalah>) -> Box<dyn TableLayout<Position>> {
        Box::new(OneToOne::new(plan, Scale::Points(Value::points(1))))
    }

    #[inline]
    fn tracing(&self) -> Option<Tracing<Kalah>> {
        Some(Tracing {
            banked: |position| position.stores.map(u32::from),
            with_banked: |position, banked| Position {
                stores: banked.map(|seeds| seeds as u8),
                ..position
            },
            twins_share_moves: true,
            trace: trace_plainly,
            bytes: |_| 0.0,
        })
    }
}
