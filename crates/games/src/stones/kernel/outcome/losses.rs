//! What follows when the opponent takes the tile's pile with some of the mover's stones in it.
//!
//! The cells of a diagonal each lie in another bit of their rows, so one word holds a whole
//! diagonal. Each cell is a bit in a row of boundary values, from the tier that is left after that
//! loss. So transposing 32 such rows gives the words of 32 nodes.

use fearless_simd::Simd;
use itertools::{Itertools, iproduct, izip};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::Side;
use stonepurse_engine::runtime::workers::Workers;
use stonepurse_engine::solve::vectors::with_simd;

use super::OutcomeKernel;
use super::bits::Bits;
use super::boundary::WORD;
use super::layout::{NodeTiles, seen_by};
use super::masks::Masks;
use crate::stones::kernel::bands::after_losses;
use crate::stones::piles::Counts;

/// For each side to move, diagonal and asker, a word for each node.
pub(super) struct Losses<'a> {
    words: &'a [u32],
    nodes: usize,
}

impl<'a> Losses<'a> {
    /// The words that the losses take.
    pub(super) fn len<const N: usize>(kernel: &OutcomeKernel<N>) -> usize {
        4 * kernel.masks.diagonals.len() * kernel.padded_nodes()
    }

    /// Works the losses of a tier out, in `words`. `last_band` finds a lower half's last band.
    pub(super) fn new<'b, const N: usize>(
        kernel: &OutcomeKernel<N>,
        living: Counts,
        last_band: impl Fn(Counts) -> &'b [u32],
        words: &'a mut [u32],
        workers: &Workers,
    ) -> Result<Self> {
        let OutcomeKernel { graph, layout, masks, .. } = kernel;
        let diagonals = masks.diagonals.len();
        let nodes = words.len() / (4 * diagonals);
        let rows_by_bit = |(mover, diagonal, asker): (Side, usize, Side)| {
            let mut rows = [&[][..]; WORD];
            for (lost, lower) in
                (1..).zip(after_losses(seen_by(mover, living), graph.split.norm - 1))
            {
                let (full, followed) =
                    graph.split.captures(lost).nth(diagonal).expect("it has one");
                let bit = layout.place(asker, seen_by(mover, full)).bit;
                rows[bit] = &last_band(lower)[kernel.row(followed, asker == mover)];
            }
            rows
        };
        let lists = iproduct!(Side::BOTH, 0..diagonals, Side::BOTH).map(rows_by_bit);
        workers.for_each(lists.zip(words.chunks_exact_mut(nodes)), |(rows, words)| {
            with_simd!(kernel.instructions, _simd => transpose(&rows, words.as_chunks_mut().0));
        })?;
        Ok(Self { words, nodes })
    }

    /// Fills the `tiles` of the nodes from `first_node` on with nothing but their losses.
    #[inline(always)]
    pub(super) fn write<S: Simd, const N: usize>(
        &self,
        simd: S,
        masks: &Masks<N>,
        first_node: usize,
        tiles: &mut [NodeTiles<N>],
    ) {
        let mut lists =
            self.words.chunks_exact(self.nodes).map(|list| &list[first_node..]).tuples();
        for mover in 0..2 {
            for (number, (cells, (red, green))) in
                masks.diagonals.iter().zip(&mut lists).enumerate()
            {
                for (tiles, &red, &green) in izip!(&mut *tiles, red, green) {
                    let mut tile = Bits::splat(simd, red) & Bits::load(simd, &cells.red)
                        | Bits::splat(simd, green) & Bits::load(simd, &cells.green);
                    if number > 0 {
                        tile = tile | Bits::load(simd, &tiles[mover]);
                    }
                    tiles[mover] = tile.rows();
                }
            }
        }
    }
}

/// Gives each node a word with its bit from each of `rows`. An empty row gives 0.
#[inline(always)]
fn transpose(rows: &[&[u32]; WORD], nodes: &mut [[u32; WORD]]) {
    for (at, square) in nodes.iter_mut().enumerate() {
        for (word, row) in square.iter_mut().zip(rows) {
            *word = row.get(at).copied().unwrap_or(0);
        }
        exchange_quarters::<16>(square);
        exchange_quarters::<8>(square);
        exchange_quarters::<4>(square);
        exchange_quarters::<2>(square);
        exchange_quarters::<1>(square);
    }
}

/// Cuts `square` into squares of twice `SIDE` bits a side. In each, this exchanges the two quarters
/// that lie off the diagonal.
#[inline(always)]
fn exchange_quarters<const SIDE: usize>(square: &mut [u32; WORD]) {
    let low_halves = u32::MAX / ((1 << SIDE) + 1);
    for rows in square.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = rows.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let differing = (*upper >> SIDE ^ *lower) & low_halves;
            *upper ^= differing << SIDE;
            *lower ^= differing;
        }
    }
}
