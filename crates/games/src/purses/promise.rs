//! How good a move looks, for the order in which search tries moves. The weights are fitted so that
//! proofs of small variants take few nodes.

use stonepurse_engine::model::{ByRole, Side};

use super::{MAX_PURSES, Phase, Position};

/// For each coin in the mover's purse, and in the opponent's. A coin for the opponent costs little,
/// since it too shortens the game.
const BANKED: ByRole<i32> = ByRole { mover: 32, opponent: -4 };
/// For each coin that one carry would bring to the mover, and to the opponent.
const CARRIED: ByRole<i16> = ByRole { mover: 4, opponent: -8 };
/// For each common purse that has coins, and again if they would reach the mover's purse. Such
/// purses make for more moves.
const FILLED: i16 = -4;

#[inline(always)]
pub(super) fn promise(from: &Position, to: &Position) -> i32 {
    let mover = from.turn;
    let len = i16::from(to.len);
    // The loop runs over a whole array, so that it becomes a few vector instructions.
    let commons: &[u16; MAX_PURSES] = to.row[1..].first_chunk().expect("the row has room");
    let mut worth = 0;
    for (purse, &coins) in (1..).zip(commons) {
        let coins = if purse <= len { coins as i16 } else { 0 };
        let steps = if mover == Side::Red { purse } else { len + 1 - purse };
        let carry =
            |steps| if coins == steps || coins == 2 * (len + 1) - steps { coins } else { 0 };
        let moving = CARRIED.mover * carry(steps)
            + CARRIED.opponent * carry(len + 1 - steps)
            + FILLED * (i16::from(coins > 0) + i16::from(coins >= steps.max(1)));
        // A coin is best placed near the mover's own purse.
        worth += if from.phase == Phase::Placing { -steps * coins } else { moving };
    }
    let banked = |side| i32::from(to.banked(side));
    i32::from(worth) + BANKED.mover * banked(mover) + BANKED.opponent * banked(!mover)
}
