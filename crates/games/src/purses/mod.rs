//! "Whose Purse Is Better": place coins in a row of purses, then move them into your own.

mod bans;
mod board;
mod figures;
mod flags;
mod graph;
mod kernel;
mod key;
mod layout;
mod notation;
mod presentation;
mod promise;
mod report;
mod rules;
mod space;
mod start_rule;

pub use figures::{ByStarter, ByTie, Figures, Gain};
pub use report::PurseReport;
use rules::MAX_PURSES;
pub use rules::{FirstMove, Passing, Rules, Starter, Tie, Undo};
pub use start_rule::Beginning;
pub(crate) use start_rule::start_rule;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Side, Value};
use stonepurse_engine::solve::reach::Tracing;
use stonepurse_engine::solve::{Backend, Plan, Solvable, SolverKind, TableLayout};

use self::layout::PurseTableLayout;
use self::space::PurseSpace;
pub use self::space::Tier;

/// The purse game under one set of [`Rules`]. Make it with
/// [`Variant`](stonepurse_engine::model::Variant).
#[derive(Clone, Debug)]
pub struct Purses {
    rules: Rules,
    distances: BySide<promise::Distances>,
}

/// The coins in every purse, the turn and a flag, written like `1/4,0,5/2/g`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Red's purse, the `len` common purses, Green's purse, and then zeros.
    pub(crate) row: [u16; MAX_PURSES + 2],
    pub(crate) len: u8,
    pub(crate) turn: Side,
    pub(crate) phase: Phase,
}

/// The stage of the game, and in stage two the flag that the last move left: a ban or a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    /// Stage one, with coins still to place.
    Placing,
    /// The last coin has just been placed, and the start rule has decided who moves.
    Placed,
    /// Stage two, without a flag.
    Moving,
    /// The coins in `from` may not be carried to `to`.
    Banned { from: u8, to: u8 },
    /// The opponent has just passed.
    Passed,
    /// Both players have passed.
    Over,
}

/// The direction in which lifted coins take their first step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards Red's purse.
    Left,
    /// Towards Green's purse.
    Right,
}

pub(crate) const DIRECTIONS: [Direction; 2] = [Direction::Left, Direction::Right];

/// A move, written `p2`, `c2l`, `s2r` or `pass`. Common purses count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// Puts a coin into a purse, in stage one.
    Place(u8),
    /// Puts all of a purse's coins where their last step lands.
    Carry(u8, Direction),
    /// Drops one of a purse's coins at every step.
    Sow(u8, Direction),
    /// Does nothing.
    Pass,
}

impl Position {
    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Side {
        self.turn
    }

    /// The coins in the common purses, from Red's end.
    #[inline]
    pub fn commons(&self) -> &[u16] {
        &self.row[1..=usize::from(self.len)]
    }

    /// The coins in the purse of `side`.
    #[inline]
    pub fn banked(&self, side: Side) -> u16 {
        self.row[self.home(side)]
    }

    /// The coins in all the common purses together.
    #[inline]
    pub fn in_play(&self) -> u16 {
        self.commons().iter().sum()
    }

    /// This position with the purse `from` emptied, the flag cleared and the turn passed on.
    #[inline(always)]
    fn lifted(&self, from: usize) -> Self {
        let mut lifted = Self { turn: !self.turn, phase: Phase::Moving, ..*self };
        lifted.row[from] = 0;
        lifted
    }

    /// This position with the colours exchanged: the row is reversed, and the other side moves.
    #[inline(always)]
    fn mirrored(mut self) -> Self {
        let last = self.len + 1;
        self.row[..=usize::from(last)].reverse();
        if let Phase::Banned { from, to } = self.phase {
            self.phase = Phase::Banned { from: last - from, to: last - to };
        }
        self.turn = !self.turn;
        self
    }

    #[inline]
    fn home(&self, side: Side) -> usize {
        side.index() * (usize::from(self.len) + 1)
    }
}

impl Purses {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.rules.purses as usize
    }

    /// The purse in which a walk of `steps` from the purse `from` ends.
    ///
    /// The walk turns round at the players' purses, so it goes round a circle on which every common
    /// purse lies twice. With three common purses, that circle is 0, 1, 2, 3, 4, 3, 2, 1.
    #[inline]
    pub(crate) fn landing(&self, from: usize, direction: Direction, steps: u16) -> usize {
        let circle = 2 * (self.len() as u32 + 1);
        let first = if direction == Direction::Right { from as u32 } else { circle - from as u32 };
        let last = first + u32::from(steps);
        let last = if last < circle { last } else { last % circle };
        last.min(circle - last) as usize
    }

    /// The purses that `coins` from a purse step on, in order.
    pub(crate) fn path(
        &self,
        from: usize,
        direction: Direction,
        coins: u16,
    ) -> impl Iterator<Item = usize> {
        (1..=coins).map(move |steps| self.landing(from, direction, steps))
    }

    /// For each side, what a carry of `coins` from the purse `from` can bring into that side's
    /// purse: all the coins if either direction ends there, and otherwise 0.
    pub(crate) fn carries_home(&self, from: usize, coins: u16) -> BySide<u16> {
        let ends = DIRECTIONS.map(|direction| self.landing(from, direction, coins));
        let homes = BySide { red: 0, green: self.len() + 1 };
        homes.map(|home| if ends.contains(&home) { coins } else { 0 })
    }

    /// The most coins that one carry could now bring to each side.
    pub fn best_carries(&self, position: &Position) -> BySide<u16> {
        let carries = (1..=self.len()).map(|from| self.carries_home(from, position.row[from]));
        carries.fold(BySide::both(0), larger_carries)
    }

    /// The position of stage one with these coins placed.
    pub(crate) fn placing(&self, commons: &[u16]) -> Position {
        let position = self.moving(commons, BySide::both(0), Side::Red);
        let placed = position.in_play();
        if u32::from(placed) == self.rules.coins {
            let turn = self.rules.beginner(self.best_carries(&position));
            return Position { phase: Phase::Placed, turn, ..position };
        }
        let turn = if placed.is_multiple_of(2) { Side::Red } else { Side::Green };
        Position { phase: Phase::Placing, turn, ..position }
    }

    /// A position of stage two without a flag.
    #[inline]
    pub(crate) fn moving(&self, commons: &[u16], banked: BySide<u16>, turn: Side) -> Position {
        let mut row = [0; MAX_PURSES + 2];
        row[1..=self.len()].copy_from_slice(commons);
        row[0] = banked.red;
        row[self.len() + 1] = banked.green;
        Position { row, len: self.len() as u8, turn, phase: Phase::Moving }
    }

    /// Whether `position` can have a ban on carrying from `from` to `to`. For that, the last move
    /// must have carried the coins the other way, from `to` into `from`.
    pub(crate) fn ban_can_arise(&self, position: &Position, from: usize, to: usize) -> bool {
        let common = 1..=self.len();
        if !common.contains(&from) || !common.contains(&to) {
            return false;
        }
        position.row[to] == 0 && self.carry_is_banned(position.row[from], from, to)
    }

    /// Whether a carry of `coins` from `to` can end in `from`, and the rules then ban the carry
    /// back. The purse `from` is taken to have been empty.
    pub(crate) fn carry_is_banned(&self, coins: u16, from: usize, to: usize) -> bool {
        let arrives = DIRECTIONS.iter().any(|&way| self.landing(to, way, coins) == from);
        coins > 0 && from != to && self.rules.bans(coins) && arrives
    }

    /// Whether `--first-move carry` binds the mover in `position`. Such a position has fewer moves
    /// than its layout has later in stage two, so its value may differ.
    #[inline]
    pub(crate) fn must_carry(&self, position: &Position) -> bool {
        position.phase == Phase::Placed && self.rules.first_move == FirstMove::Carry
    }

    /// Calls `visit` with the carries that bring the mover the most coins. Returns `false` if the
    /// mover has no legal carry.
    fn for_each_best_carry(
        &self,
        position: &Position,
        visit: &mut impl FnMut(Move, Position),
    ) -> bool {
        let most = self.best_carries(position)[position.turn];
        let mut has_carry = false;
        for from in (1..=self.len()).filter(|&from| position.row[from] >= most.max(1)) {
            for direction in DIRECTIONS {
                if let Some(next) = self.carry(position, from, direction)
                    && next.banked(position.turn) == most
                {
                    has_carry = true;
                    visit(Move::Carry(from as u8, direction), next);
                }
            }
        }
        has_carry
    }

    /// The position after a carry from the purse `from`, which must have coins, or `None` if that
    /// carry is illegal.
    #[inline(always)]
    fn carry(&self, position: &Position, from: usize, direction: Direction) -> Option<Position> {
        let coins = position.row[from];
        let to = self.landing(from, direction, coins);
        if to == from || position.phase == (Phase::Banned { from: from as u8, to: to as u8 }) {
            return None;
        }
        let mut next = position.lifted(from);
        if (1..=self.len()).contains(&to) && next.row[to] == 0 && self.rules.bans(coins) {
            next.phase = Phase::Banned { from: to as u8, to: from as u8 };
        }
        next.row[to] += coins;
        Some(next)
    }

    #[inline(always)]
    fn for_each_lift(
        &self,
        position: &Position,
        from: usize,
        visit: &mut impl FnMut(Move, Position),
    ) {
        let coins = position.row[from];
        for direction in DIRECTIONS {
            if let Some(next) = self.carry(position, from, direction) {
                visit(Move::Carry(from as u8, direction), next);
            }
            if coins > 1 {
                let mut next = position.lifted(from);
                self.path(from, direction, coins).for_each(|purse| next.row[purse] += 1);
                visit(Move::Sow(from as u8, direction), next);
            }
        }
    }
}

/// For each side, the larger of two carries.
#[inline]
fn larger_carries(a: BySide<u16>, b: BySide<u16>) -> BySide<u16> {
    BySide::from_fn(|side| a[side].max(b[side]))
}

impl Game for Purses {
    type Position = Position;
    type Move = Move;

    fn start(&self) -> Position {
        self.placing(&[0; MAX_PURSES][..self.len()])
    }

    #[inline]
    fn to_move(&self, position: &Position) -> Side {
        position.turn
    }

    #[inline(always)]
    fn for_each_move(&self, position: &Position, mut visit: impl FnMut(Move, Position)) {
        if position.phase == Phase::Placing {
            for purse in 1..=self.len() {
                let mut next = *position;
                next.row[purse] += 1;
                visit(Move::Place(purse as u8), self.placing(next.commons()));
            }
        } else if self.result(position).is_none() {
            if self.must_carry(position) && self.for_each_best_carry(position, &mut visit) {
                return;
            }
            for from in (1..=self.len()).filter(|&from| position.row[from] > 0) {
                self.for_each_lift(position, from, &mut visit);
            }
            if self.rules.passing == Passing::Free {
                let phase =
                    if position.phase == Phase::Passed { Phase::Over } else { Phase::Passed };
                visit(Move::Pass, Position { turn: !position.turn, phase, ..*position });
            }
        }
    }

    #[inline]
    fn result(&self, position: &Position) -> Option<Value> {
        let over = match position.phase {
            Phase::Placing => false,
            Phase::Over => true,
            _ => position.in_play() == 0,
        };
        over.then(|| self.standing(position))
    }

    #[inline]
    fn standing(&self, position: &Position) -> Value {
        let banked = |side| position.banked(side) as i16;
        Value::points(banked(position.turn) - banked(!position.turn))
    }

    #[inline]
    fn layer(&self, position: &Position) -> u32 {
        match position.phase {
            Phase::Placing => 2 * self.rules.coins - u32::from(position.in_play()),
            _ => position.in_play().into(),
        }
    }

    #[inline(always)]
    fn bounds(&self, position: &Position) -> (Value, Value) {
        let open = Value::points(self.layer(position).min(self.rules.coins) as i16);
        let standing = self.standing(position);
        // After the opponent's pass, the mover can end the game as it stands by passing too.
        let at_risk = if position.phase == Phase::Passed { Value::ZERO } else { open };
        (standing - at_risk, standing + open)
    }

    #[inline(always)]
    fn key(&self, position: &Position) -> Option<u128> {
        key::key(self, position)
    }

    fn key_bits(&self, _position: &Position) -> u32 {
        key::bits(self)
    }

    #[inline]
    fn can_cycle(&self, position: &Position) -> bool {
        position.phase != Phase::Placing
    }

    #[inline]
    fn canonical(&self, position: &Position) -> Position {
        let mut same = *position;
        match position.phase {
            Phase::Placing => return same,
            Phase::Placed if self.must_carry(position) => return same,
            Phase::Placed => same.phase = Phase::Moving,
            _ => {}
        }
        if position.turn == Side::Green {
            same = same.mirrored();
        }
        same.row[0] = 0;
        same.row[self.len() + 1] = 0;
        same
    }

    #[inline(always)]
    fn promise(&self, from: &Position, to: &Position) -> i32 {
        promise::promise(self, from, to)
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

impl Solvable for Purses {
    type Space = PurseSpace;

    const HAS_KERNEL: bool = true;

    fn space(&self) -> Result<PurseSpace> {
        PurseSpace::new(self, None)
    }

    fn space_up_to(&self, limit: u32) -> Result<PurseSpace> {
        PurseSpace::new(self, Some(limit))
    }

    fn needs(&self, position: &Position) -> Option<u32> {
        (position.phase != Phase::Placing).then(|| position.in_play().into())
    }

    fn backend() -> impl Backend<Self> {
        PurseBackend
    }
}

struct PurseBackend;

impl Backend<Purses> for PurseBackend {
    fn solver(&self) -> SolverKind<Purses> {
        kernel::KIND
    }

    fn table_layout(&self, plan: &Plan<Purses>) -> Box<dyn TableLayout<Position>> {
        Box::new(PurseTableLayout(plan.space().clone()))
    }

    #[inline]
    fn tracing(&self) -> Option<Tracing<Purses>> {
        Some(graph::TRACING)
    }
}
