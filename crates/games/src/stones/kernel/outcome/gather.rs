//! The lays of one node into the outer piles, for both sides.

use fearless_simd::Simd;
use stonepurse_engine::model::{BySide, Side};

use super::bits::Bits;
use super::layout::Rows;

/// The cells in which each side has a good lay with one of the outer `parts`, which are
/// [by size](super::couples::BySize). `laying` has each side's masks for those sizes, and `tiles`
/// finds the tiles that an outer part leads to.
///
/// Lays are taken by rising size. A lay of the next size has either a larger outer part, or one
/// more stone in the tile's pile, which is a single shift for all lays so far.
#[inline(always)]
pub(super) fn good_lays<'t, S: Simd, T: Copy, const N: usize>(
    simd: S,
    triangles: &BySide<Rows<N>>,
    laying: BySide<&[Rows<N>]>,
    (mut parts, lens): (&[T], &[[u16; 2]]),
    tiles: impl Fn(T) -> BySide<&'t Rows<N>>,
) -> BySide<Bits<S, N>> {
    let mut good = BySide::both(Bits::splat(simd, 0));
    let mut reached = good;
    let (red, green) = (&laying.red[..lens.len()], &laying.green[..lens.len()]);
    for size in 0..lens.len() {
        let [whole, rest] = lens[size];
        add(simd, &mut reached, &mut parts, whole, &tiles);
        good.red = good.red | reached.red & Bits::load(simd, &red[size]);
        good.green = good.green | reached.green & Bits::load(simd, &green[size]);
        if size + 1 == lens.len() {
            break;
        }
        add(simd, &mut reached, &mut parts, rest, &tiles);
        reached.red = reached.red.after_stone(Side::Red, triangles);
        reached.green = reached.green.after_stone(Side::Green, triangles);
    }
    good
}

/// Takes the first `len` of `parts`, and adds their tiles to `reached`.
#[inline(always)]
fn add<'t, S: Simd, T: Copy, const N: usize>(
    simd: S,
    reached: &mut BySide<Bits<S, N>>,
    parts: &mut &[T],
    len: u16,
    tiles: &impl Fn(T) -> BySide<&'t Rows<N>>,
) {
    if len == 0 {
        return;
    }
    for &part in parts.split_off(..len.into()).expect("the list has these parts") {
        let BySide { red, green } = tiles(part);
        reached.red = reached.red | Bits::load(simd, red);
        reached.green = reached.green | Bits::load(simd, green);
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};
    use stonepurse_engine::runtime::Kernel;
    use stonepurse_engine::solve::vectors::with_simd;

    use super::super::layout::{LANES, Layout};
    use super::*;
    use crate::stones::piles::Counts;

    /// [`good_lays`] for one side, a cell and a lay at a time.
    fn scalar_twin<const N: usize>(
        layout: Layout,
        side: Side,
        laying: &[Rows<N>],
        lens: &[[u16; 2]],
        tiles: &[Rows<N>],
    ) -> Rows<N> {
        let kinds = iproduct!(1..=lens.len(), 0..2).flat_map(|(stones, least_more)| {
            std::iter::repeat_n((stones, least_more), lens[stones - 1][least_more].into())
        });
        layout.tile(|asker, here| {
            let is_set = |tile: &Rows<N>, stones: Counts| {
                stones.total() <= layout.height
                    && layout.place(asker, stones).is_set(tile.as_flattened())
            };
            kinds.clone().zip(tiles).any(|((stones, least_more), tile)| {
                (stones + least_more..=lens.len()).any(|size| {
                    let mut after = here;
                    after[side] += size - stones;
                    is_set(&laying[size - 1], here) && is_set(tile, after)
                })
            })
        })
    }

    fn lays_are_as_their_scalar_twin<const N: usize>() {
        let mut random = fastrand::Rng::with_seed(1);
        for (kernel, padding, hand) in iproduct!(Kernel::available(), 0..4, 1..6) {
            let rows = N * LANES - 2 * padding;
            let layout = Layout { height: (rows - 1).min(30), rows, padding };
            let triangles = BySide::from_fn(|side| layout.tile(|asker, _| asker == side));
            let mut lens = (0..hand).map(|_| [random.u16(..3), random.u16(..2)]).collect_vec();
            lens[hand - 1][1] = 0;
            let parts = (0..lens.as_flattened().iter().sum::<u16>().into()).collect_vec();
            // A tile among the boundary values has any bits in its padding.
            let mut sparse = || (0..3).fold(u32::MAX, |row, _| row & random.u32(..));
            let mut tile = || [(); N].map(|()| [(); LANES].map(|()| sparse()));
            let tiles = BySide::from_fn(|_| parts.iter().map(|_| tile()).collect_vec());
            let mask = |size| layout.tile(|_, stones| (stones.red + stones.green * size) % 3 > 0);
            let laying = (0..hand).map(mask).collect_vec();
            let find = |part: usize| BySide::from_fn(|side| &tiles[side][part]);
            let good = with_simd!(kernel.level().unwrap(), simd => {
                good_lays(simd, &triangles, BySide::both(&laying), (&parts, &lens), find).map(Bits::rows)
            });
            for side in Side::BOTH {
                let twin = scalar_twin(layout, side, &laying, &lens, &tiles[side]);
                assert_eq!(good[side], twin, "{kernel}, {side}, {N} vectors, {lens:?}");
            }
        }
    }

    #[test]
    fn lays_on_vectors_are_those_on_single_cells() {
        lays_are_as_their_scalar_twin::<1>();
        lays_are_as_their_scalar_twin::<2>();
        lays_are_as_their_scalar_twin::<3>();
        lays_are_as_their_scalar_twin::<4>();
    }
}
