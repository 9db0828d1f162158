//! What the games bring for speed, held against the general forms that no public call can choose.

use std::path::Path;

use itertools::{Itertools, iproduct};
use stonepurse::{Kalah, Purses, Stones};
use stonepurse_engine::analysis::choices::Evaluation;
use stonepurse_engine::analysis::pass::{Goal, Pass};
use stonepurse_engine::analysis::probe::Prober;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Space, Value, Variant};
use stonepurse_engine::runtime::{Control, Kernel};
use stonepurse_engine::solve::graph::{
    Actions, Edge, Graph, Listing, MoveWorth, PlainGraph, Source,
};
use stonepurse_engine::solve::{
    Backend, Indexed, Plan, Reference, Solvable, SolveSettings, Values, describe, solve,
    solve_dense, solve_up_to, solve_with,
};
use stonepurse_engine::store::table::{ChunkWriter, Contents, TableChunk, write_table};
use stonepurse_engine::store::{Checkpoint, Coding};

#[derive(Debug, PartialEq)]
struct Listed {
    to_come: Value,
    best: Option<MoveWorth>,
    moves: Vec<(u32, Value)>,
    staying: Vec<Edge>,
    first_best: Option<u32>,
}

fn listed(graph: &dyn Graph, ranks: &[u64]) -> Vec<Listed> {
    let mut all = Vec::new();
    let listing = graph.list(ranks, Listing::All, &mut |node| {
        let mut moves = Vec::new();
        let mut staying = Vec::new();
        let mut first_best = None;
        if let Some(legal) = node.moves {
            legal.for_each(&mut |action, to_come| moves.push((action, to_come)));
            moves.sort();
            assert_eq!(legal.count() as usize, moves.len());
            for to_come in moves.iter().map(|&(_, to_come)| to_come).unique() {
                legal.staying(to_come, &mut staying);
            }
            staying.sort_by_key(|edge| edge.action());
            first_best = node.best.and_then(|best| legal.first_with(best));
        }
        all.push(Listed { to_come: node.to_come, best: node.best, moves, staying, first_best });
    });
    listing.map(|()| all).unwrap()
}

/// On every rank, those with a flag too.
fn has_the_plain_graphs_and_distances<G: Solvable>(flags: &str) {
    let game = G::from_flags(flags).unwrap();
    let control = Control::new().memory(1 << 30);
    let values = &solve(&game, &control).unwrap();
    let plan = values.plan();
    let space = plan.space();
    let tiers = plan.tiers().filter(|&tier| !space.stage(tier).is_setup()).collect_vec();
    let actions = Actions::listed(&game).unwrap();
    let actions = actions.as_ref();
    let source = Source { plan, slices: values.slices().unwrap(), actions };
    let graphs = (G::backend().solver().graphs.unwrap().build)(source, &tiers, &control).unwrap();
    let pass = Pass::new(values, &tiers, Goal::Proof, None, &control).unwrap();
    let positions = |tier| plan.positions_at(tier, 0..space.size(tier)).unwrap();
    let reference =
        Reference::solve(&game, tiers.iter().copied().flat_map(positions), &control).unwrap();
    let mut prober = Prober::new(&reference, &control);
    for tier in tiers.iter().copied() {
        let ranks = (0..space.size(tier)).collect_vec();
        let own = listed(&*graphs.of(tier, &control).unwrap(), &ranks);
        let plain = listed(&PlainGraph { values, tier, actions }, &ranks);
        let distances = pass.analyse(tier).unwrap().analysis.distances;
        for (rank, position, own, plain) in itertools::izip!(ranks, positions(tier), own, plain) {
            assert_eq!(own, plain, "{flags}: {position}");
            let plies = prober.plies(&position, &Evaluation::of(&reference, &position).unwrap());
            assert_eq!(distances.get(rank), plies.unwrap(), "{flags}: {position}");
        }
    }
}

#[test]
fn stones_have_the_plain_graphs_and_distances() {
    let sizes =
        ["--piles 4,2,3 --stones 6", "--piles 2,5 --stones 8", "--piles 2,2,2,3 --stones 3"];
    let hands =
        ["--must 1 --extra 0", "--must 2 --extra 2", "--must 3 --extra 1", "--must 6 --extra 0"];
    let judging = iproduct!(["score", "draw", "score --margin outcome"], ["wins", "nothing"]);
    let all = iproduct!(sizes, hands, ["free", "spread"], ["end", "immediate"], judging);
    for (size, hand, short, capture, (endless, last_lay)) in all {
        has_the_plain_graphs_and_distances::<Stones>(&format!(
            "{size} {hand} --short-hand {short} --capture {capture} --endless {endless} \
             --last-lay {last_lay}"
        ));
    }
}

#[test]
fn purses_have_the_plain_graphs_and_distances() {
    let sizes = [(1, 8), (2, 14), (3, 12), (5, 8), (8, 4), (11, 4), (16, 2)];
    for ((purses, coins), undo, passing) in
        iproduct!(sizes, ["banned", "single", "allowed"], ["free", "never"])
    {
        has_the_plain_graphs_and_distances::<Purses>(&format!(
            "--purses {purses} --coins {coins} --undo {undo} --passing {passing}"
        ));
    }
}

/// The same contents, in chunks of one block.
struct InSmallChunks<'a>(&'a dyn Contents);

impl Contents for InSmallChunks<'_> {
    fn sections(&self) -> Vec<u64> {
        self.0.sections()
    }

    fn coding(&self) -> Coding {
        self.0.coding()
    }

    fn chunk_blocks(&self) -> u64 {
        1
    }

    fn write(&self, chunk: &TableChunk, tiers: &Checkpoint, out: &mut ChunkWriter) -> Result<()> {
        self.0.write(chunk, tiers, out)
    }
}

fn saves_alike_in_any_way<G: Solvable>(flags: &str) {
    let game = G::from_flags(flags).unwrap();
    let control = Control::new().memory(1 << 30);
    let folder = tempfile::tempdir().unwrap();
    let bytes = |path: &Path| std::fs::read(path).unwrap();
    let usual = folder.path().join("usual");
    stonepurse::save(&game, None, &usual, &control).unwrap();

    let plan = Plan::new(&game, None).unwrap();
    let layout = G::backend().table_layout(&plan);
    assert!(layout.sections().iter().any(|&len| len > 2 << 16), "a section has three blocks");
    let other = folder.path().join("other");
    let mut settings = SolveSettings::default();
    settings.save = Some(other.clone());
    settings.spill = Some(folder.path().join("tiers"));
    let spilled = solve_with(&game, &settings, &control).unwrap();
    assert!(bytes(&other) == bytes(&usual), "{flags}");
    write_table(
        &other,
        &describe(&plan).unwrap(),
        &InSmallChunks(&*layout),
        spilled.checkpoint(),
        &control,
    )
    .unwrap();
    assert!(bytes(&other) == bytes(&usual), "{flags}");
}

#[test]
fn a_table_depends_neither_on_its_chunks_nor_on_its_checkpoint() {
    saves_alike_in_any_way::<Stones>("--piles 4,8,9 --stones 14");
    saves_alike_in_any_way::<Purses>("--purses 8 --coins 16");
    saves_alike_in_any_way::<Kalah>("--pits 4 --seeds 2");
}

/// The tiles have each number of vectors, and cells of both widths. Some piles are alike, and some
/// groups are large.
#[test]
fn the_stones_kernel_agrees_with_the_dense_engine_in_every_layout() {
    let small =
        ["4,5,6,7 --stones 7", "6,4,6,7 --stones 6 --must 4", "3,4,3,3,4 --stones 5", "5,5,5"];
    let large =
        [10, 12, 13, 15, 21, 24, 33].map(|norm| format!("2,{norm} --stones {}", norm / 2 + 2));
    let piles =
        small.into_iter().chain(large.iter().map(String::as_str)).chain(["3,8 --stones 64"]);
    for (piles, capture) in iproduct!(piles, ["end", "immediate"]) {
        let flags = format!("--piles {piles} --capture {capture}");
        let game = Stones::from_flags(&flags).unwrap();
        let dense = solve_dense(&game, &Control::new()).unwrap();
        let plan = dense.plan();
        for kernel in Kernel::available() {
            let own = solve(&game, &Control::new().kernel(kernel)).unwrap();
            for position in plan
                .tiers()
                .flat_map(|tier| plan.positions_at(tier, 0..plan.space().size(tier)).unwrap())
            {
                assert_eq!(
                    own.value(&position).unwrap(),
                    dense.value(&position).unwrap(),
                    "{flags}, {kernel}: {position}"
                );
            }
        }
    }
}

#[test]
fn the_kernels_solve_an_endgame_without_any_piece() {
    fn positions<G: Solvable>() -> u64 {
        solve_up_to(&G::from_flags("").unwrap(), 0, &Control::new()).unwrap().positions()
    }
    assert_eq!([positions::<Stones>(), positions::<Purses>(), positions::<Kalah>()], [1; 3]);
}
