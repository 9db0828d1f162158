//! The standard stones table: its size, and the time to save and to probe it.
//! Run with `cargo bench --bench table`.

use std::process::Command;
use std::time::Instant;

use stonepurse::*;

/// The median milliseconds of a whole process.
fn process(runs: usize, arguments: &[&str]) -> f64 {
    let run = |_| {
        let began = Instant::now();
        assert!(
            Command::new(env!("CARGO_BIN_EXE_stonepurse"))
                .args(arguments)
                .output()
                .unwrap()
                .status
                .success()
        );
        began.elapsed()
    };
    let mut times: Vec<_> = (0..runs).map(run).collect();
    times.sort();
    1e3 * times[runs / 2].as_secs_f64()
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("standard.spt");
    let name = path.to_str().unwrap();
    println!("solve --save: {:.0} ms", process(3, &["solve", "stones", "--save", name]));

    let table = Table::<Stones>::open(&path)?;
    let bytes = table.info().bytes;
    println!(
        "size: {bytes} bytes, {:.2} bits a position",
        8.0 * bytes as f64 / table.positions() as f64
    );

    let (game, mut rng) = (table.game(), fastrand::Rng::with_seed(1));
    let next = |at: &_| Some(rng.choice(game.moves(at)).map_or(game.start(), |(_, next)| next));
    let mut positions: Vec<_> =
        std::iter::successors(Some(game.start()), next).take(1_000_000).collect();
    rng.shuffle(&mut positions);
    let mut times: Vec<_> = positions[..41]
        .iter()
        .map(|at| process(3, &["probe", "--table", name, &at.to_string()]))
        .collect();
    times.sort_by(f64::total_cmp);
    println!("probe --table, the start: {:.1} ms", process(21, &["probe", "--table", name]));
    println!(
        "probe --table, positions of random games: median {:.1} ms, slowest {:.1} ms",
        times[20], times[40]
    );

    for state in ["cold", "cached"] {
        let began = Instant::now();
        positions.iter().try_for_each(|at| table.value(at).map(drop))?;
        println!("look-ups, {state}: {:.1} million a second", 1.0 / began.elapsed().as_secs_f64());
    }
    Ok(())
}
