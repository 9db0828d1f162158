//! What search asks of the stone game: its lays, listed from a table, and how good each one looks.
//!
//! A *word* has 16 bits for each of four piles, so that one instruction works on all four.

use std::sync::Arc;

use stonepurse_engine::model::{BySide, Game};

use super::{Capture, MAX_PILES, Move, Position, Stones};

const PILES_IN_A_WORD: usize = 4;
/// A word with a 1 for each pile.
const EACH: u64 = 0x0001_0001_0001_0001;
const LOW_BYTES: u64 = 0xff * EACH;
const HIGH_BITS: u64 = EACH << 15;
/// The norm of a pile that the variant does not have. No reply comes near it.
const NO_NORM: u16 = 255;

type Words = [u64; MAX_PILES / PILES_IN_A_WORD];

#[derive(Clone, Debug, Default)]
pub(super) struct Candidates {
    norms: Words,
    /// For each reserve up to a full hand, the lays that fit into empty piles. There is no such
    /// table unless the piles fit one word, and a word has a bit for each lay.
    by_reserve: Option<Arc<[Vec<u64>]>>,
}

fn words(count: impl Fn(usize) -> u16) -> Words {
    let word =
        |first| (0..PILES_IN_A_WORD).map(|at| u64::from(count(first + at)) << (16 * at)).sum();
    [0, PILES_IN_A_WORD].map(word)
}

/// The sum of a word's four numbers, which one multiplication leaves in the top part.
#[inline(always)]
pub(super) fn total(word: u64) -> u16 {
    (word.wrapping_mul(EACH) >> 48) as u16
}

impl Candidates {
    pub(super) fn of(game: &Stones) -> Self {
        let rules = &game.rules;
        let lays = |reserve: u32| {
            let empty = Position { reserves: BySide::both(reserve as u16), ..game.start() };
            let word = |(step, _): (Move, _)| words(|pile| step.laid[pile].into())[0];
            game.moves(&empty).into_iter().map(word).collect()
        };
        let sizes = rules.lays_by_size();
        let has_table = rules.capture == Capture::End
            && rules.piles.len() <= PILES_IN_A_WORD
            && sizes.iter().all(|&lays| lays <= u64::BITS.into())
            && sizes[rules.must as usize..].iter().sum::<u64>() <= u64::BITS.into();
        Self {
            norms: words(|pile| rules.piles.get(pile).map_or(NO_NORM, |&norm| norm as u16)),
            by_reserve: has_table.then(|| (0..=rules.full_hand()).map(lays).collect()),
        }
    }
}

/// Gives the moves of [`Game::for_each_move`], in the same order.
#[inline(always)]
pub(super) fn for_each(game: &Stones, position: &Position, mut visit: impl FnMut(Move, Position)) {
    let Position { len, turn, .. } = *position;
    let Some(table) = game.candidates.by_reserve.as_ref().filter(|_| game.can_lay(position, turn))
    else {
        return game.for_each_move(position, visit);
    };
    let piles = position.word() as u64;
    let shift = 8 * turn.index();
    let reserves = position.reserves.roles(turn);
    // When a lay is taken off these rooms, a pile's high bit stays set if the lay fits there.
    let rooms =
        (game.candidates.norms[0] - (piles & LOW_BYTES) - (piles >> 8 & LOW_BYTES)) | HIGH_BITS;
    let lays = &table[usize::from(reserves.mover).min(table.len() - 1)];
    let fits = |lay: u64| u64::from((rooms - lay) & HIGH_BITS == HIGH_BITS);
    let mut fitting = lays.iter().rev().fold(0, |all, &lay| all << 1 | fits(lay));
    while fitting != 0 {
        let lay = lays[fitting.trailing_zeros() as usize];
        fitting &= fitting - 1;
        let filled = piles + (lay << shift);
        let staying = filled & (((rooms - lay - EACH) >> 15 & EACH) * 0xffff);
        let mut reserves = reserves;
        reserves.mover =
            reserves.mover - total(lay) + total((filled ^ staying) >> shift & LOW_BYTES);
        let piles = bytemuck::cast(u128::from(staying).to_le_bytes());
        let laid = std::array::from_fn(|pile| (u128::from(lay) >> (16 * pile)) as u8);
        visit(
            Move { laid, len },
            Position { piles, reserves: reserves.sides(turn), len, turn: !turn },
        );
    }
}

/// A lay looks better the more it captures, and to a lesser degree the more stones it keeps in
/// reserve. It looks worse for each stone that it leaves within reach of the opponent's reply, and
/// a little worse for each own stone that is within twice that reach.
#[inline(always)]
pub(super) fn promise(game: &Stones, from: &Position, to: &Position) -> i32 {
    let mover = from.turn;
    let reply = game.hand(from.reserve(!mover).into());
    let reach = u64::from(reply.most - u32::from(reply.spread));
    let shift = 8 * mover.index();
    let cost = |piles: u64, norms: u64| {
        let own = piles >> shift & LOW_BYTES;
        let other = piles >> (8 - shift) & LOW_BYTES;
        // A pile's high bit is set here if this many stones would fill the pile.
        let within =
            |reach: u64| ((own + other + (HIGH_BITS + reach * EACH - norms)) >> 15 & EACH) * 0xffff;
        let exposed = (8 * own + 2 * other) & within(reach);
        let near = within(2 * reach);
        i32::from(total(exposed + 16 * other + (own & near) - (other & near)))
    };
    let [first, second] = game.candidates.norms;
    let has_second = usize::from(from.len) > PILES_IN_A_WORD;
    4 * i32::from(to.reserve(mover))
        - cost(to.word() as u64, first)
        - if has_second { cost((to.word() >> 64) as u64, second) } else { 0 }
}
