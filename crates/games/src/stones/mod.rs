//! "All or Nothing": fill a pile to its norm, and capture the opponent's stones in it.

mod board;
mod candidates;
mod census;
mod kernel;
mod layout;
mod moves;
mod notation;
mod piles;
mod presentation;
mod report;
mod rules;
mod space;

pub use report::{ByReserve, Handicap, Longest, StoneReport};
pub use rules::{Capture, Endless, LastLay, Margin, Rules, ShortHand};
use rules::{MAX_PILES, MAX_STONES};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Side, Value};
use stonepurse_engine::solve::reach::Tracing;
use stonepurse_engine::solve::{Backend, OneToOne, Plan, Scale, Solvable, SolverKind, TableLayout};
use stonepurse_engine::store::Coding;

use self::candidates::Candidates;
use self::layout::StoneTableLayout;
use self::space::StoneSpace;

/// The stone game under one set of [`Rules`]. Make it with
/// [`Variant`](stonepurse_engine::model::Variant).
#[derive(Clone, Debug)]
pub struct Stones {
    rules: Rules,
    stones: u16,
    /// The indices of the piles, sorted from the lowest norm to the highest.
    by_norm: Vec<usize>,
    candidates: Candidates,
}

/// The piles, the reserves and the turn, written like `2:0,0:3,1:1/27:26/r`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Red's and Green's stones in each pile. Piles from `len` on are empty.
    pub(crate) piles: [[u8; 2]; MAX_PILES],
    pub(crate) reserves: BySide<u16>,
    pub(crate) len: u8,
    pub(crate) turn: Side,
}

const LOW_BYTES: u128 = u128::MAX / 0x101;
const RESERVE_BITS: u32 = MAX_STONES.ilog2() + 1;

/// How many states (Red's stones, Green's stones) a pile has with fewer than `height` stones in
/// all. Below a height of 2 there are three: 0:0, 0:1 and 1:0.
#[inline]
fn states_below(height: u32) -> u32 {
    height * (height + 1) / 2
}

/// The stones laid in each pile, written like `1+2+0`, or `pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// All zero for a pass.
    laid: [u8; MAX_PILES],
    len: u8,
}

/// How many stones a player with a given reserve must and may lay in one turn. See
/// [`Stones::hand`].
#[derive(Clone, Copy)]
pub struct Hand {
    /// The fewest stones that the turn may lay. It is 0 only for an empty reserve.
    pub least: u32,
    /// The most stones that the turn may lay.
    pub most: u32,
    /// Whether the stones must go into at least two piles.
    pub spread: bool,
}

/// A lay that is decided for the first few piles only, with its effect on those piles and on the
/// mover's reserve. The piles are packed into integers, because bytes that are written one by one
/// are slow to read back as a whole.
#[derive(Clone, Copy, Default)]
struct PartialLay {
    laid: u64,
    piles: u128,
    stones: u32,
    piles_used: u32,
    /// The mover's own stones in the piles that the lay has taken. They return to the reserve.
    returned: u16,
}

impl Position {
    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Side {
        self.turn
    }

    /// Red's and Green's stones in each pile.
    #[inline]
    pub fn piles(&self) -> &[[u8; 2]] {
        &self.piles[..usize::from(self.len)]
    }

    /// The stones that `side` holds in reserve.
    #[inline]
    pub fn reserve(&self, side: Side) -> u16 {
        self.reserves[side]
    }

    /// The stones of `side` that are not captured.
    #[inline]
    pub fn living(&self, side: Side) -> u16 {
        self.reserve(side) + self.living_in_piles(side)
    }

    #[inline]
    fn living_in_piles(&self, side: Side) -> u16 {
        let piles = self.word() >> (8 * side.index()) & LOW_BYTES;
        candidates::total(piles as u64 + (piles >> 64) as u64)
    }

    /// The piles, 16 bits each, with Red's stones in the low byte.
    #[inline]
    fn word(&self) -> u128 {
        u128::from_le_bytes(bytemuck::cast(self.piles))
    }

    /// The stones of both sides in a pile. Piles are counted from 0.
    #[inline]
    pub fn height(&self, pile: usize) -> u32 {
        u32::from(self.piles[pile][0] + self.piles[pile][1])
    }

    #[inline(always)]
    fn with_other_colours(&self) -> Self {
        let piles: [u16; MAX_PILES] = bytemuck::cast(self.piles);
        Self {
            piles: bytemuck::cast(piles.map(u16::swap_bytes)),
            reserves: self.reserves.swapped(),
            len: self.len,
            turn: !self.turn,
        }
    }
}

impl PartialLay {
    /// The position after a whole lay.
    #[inline(always)]
    fn result(self, before: &Position) -> Position {
        let mut reserves = before.reserves.roles(before.turn);
        reserves.mover = reserves.mover - self.stones as u16 + self.returned;
        Position {
            piles: bytemuck::cast(self.piles.to_le_bytes()),
            reserves: reserves.sides(before.turn),
            len: before.len,
            turn: !before.turn,
        }
    }
}

impl Move {
    /// The stones that go into each pile: all zero for a pass.
    pub fn laid(&self) -> &[u8] {
        &self.laid[..usize::from(self.len)]
    }
}

impl Stones {
    /// What a player with `reserve` stones in reserve has to lay, whether or not the piles have
    /// room. In the standard game a reserve of 10 lays 3 or 4 stones in at least two piles, and a
    /// reserve of 2 lays both stones in any piles.
    #[inline]
    pub fn hand(&self, reserve: u32) -> Hand {
        let Rules { must, extra, short_hand, .. } = self.rules;
        if reserve < must {
            let spread = short_hand == ShortHand::Spread && reserve >= 2;
            Hand { least: reserve, most: reserve, spread }
        } else {
            Hand { least: must, most: reserve.min(must + extra), spread: must >= 2 }
        }
    }

    /// How many more stones would fill a pile to its norm. Piles are counted from 0.
    ///
    /// # Panics
    /// If the game has no such pile.
    #[inline]
    pub fn room(&self, position: &Position, pile: usize) -> u32 {
        self.rules.piles[pile] - position.height(pile)
    }

    /// The position with Red to move that has this [`key`](Game::key). A house rule that keeps the
    /// game's keys can use it to be [`Keyed`](stonepurse_engine::model::Keyed).
    pub fn position_of(&self, mut key: u128) -> Position {
        let mut position = self.start();
        for (pile, &norm) in position.piles.iter_mut().zip(&self.rules.piles).rev() {
            let states = u128::from(states_below(norm));
            let state = (key % states) as u32;
            key /= states;
            let height = ((8 * state + 1).isqrt() - 1) / 2;
            let red = state - states_below(height);
            *pile = [red as u8, (height - red) as u8];
        }
        let reserves = [key >> RESERVE_BITS, key % (1 << RESERVE_BITS)];
        Position { reserves: reserves.map(|stones| stones as u16).into(), ..position }
    }

    /// The most stones that the piles could take in one turn.
    #[inline]
    fn capacity(&self, position: &Position) -> u32 {
        (0..self.rules.piles.len()).map(|pile| self.rules.fit(self.room(position, pile))).sum()
    }

    /// Whether `side` has a legal lay. Every pile has room for at least one stone, so a hand that
    /// fits at all can also be spread over two piles.
    #[inline]
    fn can_lay(&self, position: &Position, side: Side) -> bool {
        let least = self.hand(position.reserve(side).into()).least;
        least > 0 && (least as usize <= self.rules.piles.len() || least <= self.capacity(position))
    }

    #[inline]
    fn pass(&self) -> Move {
        Move { laid: [0; MAX_PILES], len: self.rules.piles.len() as u8 }
    }

    /// Calls `visit` with each lay of exactly `stones` stones, as if Red were to move and had just
    /// that many in reserve.
    fn for_each_lay(
        &self,
        position: &Position,
        stones: u32,
        mut visit: impl FnMut(Move, Position),
    ) {
        let reserves = BySide { red: stones as u16, green: 0 };
        self.for_each_move(&Position { reserves, turn: Side::Red, ..*position }, |step, next| {
            if step.laid.iter().map(|&laid| u32::from(laid)).sum::<u32>() == stones {
                visit(step, next);
            }
        });
    }

    /// Calls `visit` with each way to extend `lay` by 0, 1, 2, … stones in `pile`, as long as they
    /// fit and the whole lay has at most `most` stones.
    #[inline(always)]
    fn extend(
        &self,
        position: &Position,
        pile: usize,
        lay: PartialLay,
        most: u32,
        mut visit: impl FnMut(PartialLay),
    ) {
        let shift = 8 * position.turn.index();
        let mut content = u16::from_le_bytes(position.piles[pile]);
        let mut room = self.room(position, pile);
        let mut returned = lay.returned;
        for here in 0..self.rules.fit(room).min(most - lay.stones) + 1 {
            if here > 0 {
                content += 1 << shift;
                room -= 1;
            }
            if room == 0 {
                returned += u16::from((content >> shift) as u8);
                content = 0;
                room = self.rules.piles[pile];
            }
            visit(PartialLay {
                laid: lay.laid | u64::from(here) << (8 * pile),
                piles: lay.piles | u128::from(content) << (16 * pile),
                stones: lay.stones + here,
                piles_used: lay.piles_used + u32::from(here > 0),
                returned,
            });
        }
    }

    /// Completes a lay in every way, with the piles from `pile` on.
    fn complete(
        &self,
        position: &Position,
        hand: Hand,
        pile: usize,
        lay: PartialLay,
        visit: &mut impl FnMut(Move, Position),
    ) {
        let last = self.rules.piles.len() - 1;
        self.extend(
            position,
            pile,
            lay,
            hand.most,
            #[inline(always)]
            |lay| {
                if pile + 1 < last {
                    return self.complete(position, hand, pile + 1, lay, visit);
                }
                self.extend(
                    position,
                    last,
                    lay,
                    hand.most,
                    #[inline(always)]
                    |lay| {
                        if lay.stones >= hand.least && lay.piles_used > u32::from(hand.spread) {
                            visit(
                                Move { laid: lay.laid.to_le_bytes(), len: position.len },
                                lay.result(position),
                            );
                        }
                    },
                );
            },
        );
    }

    /// The opposing stones that `side` has captured.
    fn captured(&self, position: &Position, side: Side) -> u16 {
        self.stones - position.living(!side)
    }

    /// The side to move's captures minus the opponent's.
    #[inline]
    fn lead(position: &Position) -> Value {
        let living = |side| position.living(side) as i16;
        Value::points(living(position.turn) - living(!position.turn))
    }

    /// The value of endless play with this lead.
    #[inline]
    pub(crate) fn endless_value(&self, lead: Value) -> Value {
        match self.rules.endless {
            Endless::Score => self.judge(lead),
            Endless::Draw => Value::ZERO,
        }
    }

    /// Whether every value is +1, 0 or −1.
    #[inline]
    pub(crate) fn has_no_margins(&self) -> bool {
        self.rules.endless == Endless::Draw || self.rules.margin == Margin::Outcome
    }

    /// Whether a value shows that best play ends. A finished game then has the half stone of the
    /// last lay in its value, or, if endless play is a draw, is the only kind of game with a
    /// winner.
    pub(crate) fn values_tell_the_end(&self) -> bool {
        let has_halves = self.rules.margin == Margin::Exact;
        self.rules.last_lay == LastLay::Wins && (has_halves || self.rules.endless == Endless::Draw)
    }

    /// What laying last is worth.
    #[inline]
    fn last_lay(&self) -> Value {
        match self.rules.last_lay {
            LastLay::Wins => Value::from_halves(1),
            LastLay::Nothing => Value::ZERO,
        }
    }

    /// The value of a finished position for the side to move, who has this lead and did not lay
    /// last.
    #[inline]
    pub(crate) fn final_value(&self, lead: Value) -> Value {
        self.judge(lead - self.last_lay())
    }

    /// The value of a game that ends with this score.
    #[inline]
    fn judge(&self, score: Value) -> Value {
        if self.has_no_margins() { Value::points(score.halves().signum() as i16) } else { score }
    }
}

impl Game for Stones {
    type Position = Position;
    type Move = Move;

    fn start(&self) -> Position {
        let len = self.rules.piles.len() as u8;
        Position {
            piles: [[0; 2]; MAX_PILES],
            reserves: BySide::both(self.stones),
            len,
            turn: Side::Red,
        }
    }

    #[inline]
    fn to_move(&self, position: &Position) -> Side {
        position.turn
    }

    fn for_each_move(&self, position: &Position, mut visit: impl FnMut(Move, Position)) {
        let next = Position { turn: !position.turn, ..*position };
        if self.can_lay(position, position.turn) {
            let hand = self.hand(position.reserve(position.turn).into());
            self.complete(position, hand, 0, PartialLay::default(), &mut visit);
        } else if self.can_lay(position, next.turn) {
            visit(self.pass(), next);
        }
    }

    #[inline(always)]
    fn result(&self, position: &Position) -> Option<Value> {
        let over = !self.can_lay(position, Side::Red) && !self.can_lay(position, Side::Green);
        over.then(|| self.final_value(Self::lead(position)))
    }

    #[inline]
    fn standing(&self, position: &Position) -> Value {
        self.endless_value(Self::lead(position))
    }

    #[inline]
    fn layer(&self, position: &Position) -> u32 {
        u32::from(position.living(Side::Red) + position.living(Side::Green))
    }

    #[inline(always)]
    fn bounds(&self, position: &Position) -> (Value, Value) {
        // A side with an empty reserve never lays again, so it captures nothing more.
        let gain = |side: Side| match position.reserve(side) {
            0 => self.last_lay(),
            _ => Value::points(position.living(!side) as i16) + self.last_lay(),
        };
        let lead = Self::lead(position);
        let standing = self.standing(position);
        let least = lead - gain(!position.turn);
        let most = lead + gain(position.turn);
        (self.judge(least).min(standing), self.judge(most).max(standing))
    }

    /// Packs the mover's reserve, the opponent's reserve, and then each pile's state as one digit.
    #[inline(always)]
    fn key(&self, position: &Position) -> Option<u128> {
        let mover = position.turn;
        let mut key = u128::from(position.reserve(mover)) << RESERVE_BITS
            | u128::from(position.reserve(!mover));
        for (pile, &norm) in position.piles.iter().zip(&self.rules.piles) {
            let state = states_below(u32::from(pile[0] + pile[1])) + u32::from(pile[mover.index()]);
            key = key * u128::from(states_below(norm)) + u128::from(state);
        }
        Some(key)
    }

    fn key_bits(&self, _position: &Position) -> u32 {
        let states = self.rules.piles.iter().map(|&norm| u128::from(states_below(norm)));
        2 * RESERVE_BITS + states.product::<u128>().ilog2() + 1
    }

    #[inline(always)]
    fn for_each_candidate(&self, position: &Position, visit: impl FnMut(Move, Position)) {
        candidates::for_each(self, position, visit);
    }

    #[inline(always)]
    fn promise(&self, from: &Position, to: &Position) -> i32 {
        candidates::promise(self, from, to)
    }

    #[inline]
    fn canonical(&self, position: &Position) -> Position {
        match position.turn {
            Side::Red => *position,
            Side::Green => position.with_other_colours(),
        }
    }

    #[inline(always)]
    fn canonical_key(&self, position: &Position) -> Option<u128> {
        self.key(position)
    }

    #[inline]
    fn is_trusted(&self) -> bool {
        true
    }
}

impl Solvable for Stones {
    type Space = StoneSpace;

    const HAS_KERNEL: bool = true;

    fn space(&self) -> Result<StoneSpace> {
        self.space_up_to(u32::MAX)
    }

    fn space_up_to(&self, limit: u32) -> Result<StoneSpace> {
        StoneSpace::new(self, limit.min(self.stones.into()) as usize)
    }

    fn needs(&self, position: &Position) -> Option<u32> {
        Some(position.living(Side::Red).max(position.living(Side::Green)).into())
    }

    fn backend() -> impl Backend<Self> {
        StoneBackend
    }
}

struct StoneBackend;

impl Backend<Stones> for StoneBackend {
    fn solver(&self) -> SolverKind<Stones> {
        kernel::KIND
    }

    fn table_layout(&self, plan: &Plan<Stones>) -> Box<dyn TableLayout<Position>> {
        match plan.game().rules.margin {
            Margin::Exact => Box::new(StoneTableLayout::new(plan.space().clone())),
            Margin::Outcome => {
                Box::new(OneToOne::new(plan, Scale::HALVES).with_coding(Coding::Runs))
            }
        }
    }

    #[inline]
    fn tracing(&self) -> Option<Tracing<Stones>> {
        Some(moves::TRACING)
    }
}
