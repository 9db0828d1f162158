//! Counting the contents of the piles, without listing them.

use super::piles::Counts;

/// Entry `[red][green]` counts the contents of the piles that hold at most `red` of Red's stones
/// and at most `green` of Green's. The counts are exact below 2⁵³.
pub(super) struct Census(Vec<Vec<f64>>);

impl Census {
    pub(super) fn new(norms: &[u32], cap: usize) -> Self {
        let mut exactly = vec![vec![1.0]];
        for &norm in norms {
            let side = (exactly.len() + norm as usize - 1).min(cap + 1);
            let mut next = vec![vec![0.0; side]; side];
            for (before, row) in exactly.iter().enumerate() {
                // `spread` is the sum of `row` shifted by 0, 1, … `green` of Green's stones. Those
                // are the numbers that fit into this pile beside `norm - 1 - green` of Red's.
                let mut spread = vec![0.0; side];
                for green in 0..norm as usize {
                    add(&mut spread[green.min(side)..], row);
                    if let Some(target) = next.get_mut(before + norm as usize - 1 - green) {
                        add(target, &spread);
                    }
                }
            }
            exactly = next;
        }
        let mut above = vec![0.0; exactly.len()];
        for row in &mut exactly {
            (1..row.len()).for_each(|green| row[green] += row[green - 1]);
            add(row, &above);
            above.copy_from_slice(row);
        }
        Self(exactly)
    }

    pub(super) fn at_most(&self, stones: Counts) -> f64 {
        let last = self.0.len() - 1;
        self.0[stones.red.min(last)][stones.green.min(last)]
    }
}

fn add(target: &mut [f64], row: &[f64]) {
    target.iter_mut().zip(row).for_each(|(sum, count)| *sum += count);
}
