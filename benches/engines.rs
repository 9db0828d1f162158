//! The benchmarks of `stonepurse bench`, with more samples and their spread, on all threads.
//! Run with `cargo bench --bench engines`, and add `-- purses` or another word to choose among them.

use divan::Bencher;
use divan::counter::ItemsCount;
use stonepurse::Control;
use stonepurse_games::bench::{Benchmark, benchmarks};

fn main() {
    divan::main();
}

#[divan::bench(args = benchmarks(), sample_count = 10, sample_size = 1, max_time = 5)]
fn engines(bencher: Bencher, benchmark: &Benchmark) {
    let work = benchmark.prepare(&Control::new()).unwrap();
    bencher.counter(ItemsCount::new(work().unwrap())).bench(|| work().unwrap());
}
