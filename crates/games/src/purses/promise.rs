//! How good a move looks, for the order in which search tries moves. The weights are fitted so that
//! proofs of small variants take few nodes.

use stonepurse_engine::model::{ByRole, Side};

use super::{MAX_PURSES, Phase, Position, Purses};

/// For each coin in the mover's purse, and in the opponent's. A coin for the opponent costs little,
/// since it too shortens the game.
const BANKED: ByRole<i32> = ByRole { mover: 32, opponent: -4 };
/// For each coin that one carry would bring to the mover, and to the opponent.
const CARRIED: ByRole<i16> = ByRole { mover: 4, opponent: -8 };
/// For each common purse that has coins, and again if they would reach the mover's purse. Such
/// purses make for more moves.
const FILLED: i16 = -4;

/// A number for each common purse. All arithmetic runs over whole arrays, without a branch, so that
/// it becomes a few vector instructions.
type ByPurse = [i16; MAX_PURSES];

/// How far the common purses lie from one side's purse.
#[derive(Clone, Debug)]
pub(super) struct Distances {
    /// The steps on the direct way, or 0 for a purse that the variant does not have.
    direct: ByPurse,
    /// The steps on the way round the other side's purse.
    around: ByPurse,
}

impl Distances {
    pub(super) fn new(purses: usize, side: Side) -> Self {
        let steps = |at: usize| match side {
            _ if at >= purses => 0,
            Side::Red => at + 1,
            Side::Green => purses - at,
        };
        Self {
            direct: std::array::from_fn(|at| steps(at) as i16),
            around: std::array::from_fn(|at| (2 * (purses + 1) - steps(at)) as i16),
        }
    }

    /// The coins that a carry from the purse with index `at` would bring home.
    #[inline(always)]
    fn carried(&self, at: usize, coins: i16) -> i16 {
        coins * i16::from((coins == self.direct[at]) | (coins == self.around[at]))
    }
}

#[inline(always)]
pub(super) fn promise(game: &Purses, from: &Position, to: &Position) -> i32 {
    let mover = from.turn;
    let (own, other) = (&game.distances[mover], &game.distances[!mover]);
    let coins = |at: usize| to.row[at + 1] as i16 * i16::from(own.direct[at] > 0);
    let mut worth = 0;
    if from.phase == Phase::Placing {
        // A coin is best placed near the mover's own purse.
        for at in 0..MAX_PURSES {
            worth -= own.direct[at] * coins(at);
        }
    } else {
        for at in 0..MAX_PURSES {
            let coins = coins(at);
            worth += CARRIED.mover * own.carried(at, coins)
                + CARRIED.opponent * other.carried(at, coins)
                + FILLED * (i16::from(coins > 0) + i16::from(coins >= own.direct[at].max(1)));
        }
    }
    let banked = |side| i32::from(to.banked(side));
    i32::from(worth) + BANKED.mover * banked(mover) + BANKED.opponent * banked(!mover)
}
