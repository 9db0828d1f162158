//! The order in which the contents of the piles are solved. It is the same for every band.
//!
//! A pile that holds both colours is *mixed*. Until a capture leaves the layer, it stays mixed and
//! can only grow. So play can circle only within a *group*: contents that agree in their mixed
//! piles. Groups with as many stones in mixed piles form a *wave*, and do not depend on each other.
//!
//! ```text
//! rows:  | ghosts | fullest wave | … | wave without mixed piles |
//! wave:  | task | task | …           a thread takes a task
//! task:  | group | group | …         a group is swept until it settles, if it has a cycle
//! group: | pair | pair | …           contents and their colours exchanged; fullest first
//! ```
//!
//! A *ghost* row stands for contents after a capture, so that every move leads to a row.

use rayon::prelude::*;

use super::edges::{Edges, Lays};
use crate::error::Result;
use crate::game::Variant;
use crate::game::stones::Capture;
use crate::values::piles::{self, Piles, Ranking};
use crate::values::{Control, Index, StonesIndex};

/// About the pairs in a task.
const TASK_PAIRS: usize = 96;

pub(super) struct Graph {
    /// Numbers the contents.
    pub ranking: Ranking,
    /// By rank.
    pub nodes: Vec<Node>,
    /// Those with the fewest stones first.
    pub exits: Vec<Exit>,
    pub ghosts: usize,
    /// The ghosts and the pairs' rows together.
    pub rows: usize,
    pub waves: Vec<Vec<Edges>>,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub row: u32,
    /// Its number among the exits, or `u32::MAX`.
    pub exit: u32,
}

/// Contents that a capture can lead to. Later bands read only these.
pub(super) struct Exit {
    pub row: u32,
    /// The ghost for a capture of one stone. Those for two, three, … follow.
    pub first_ghost: u32,
    /// The most stones that can have been captured.
    pub ghosts: u16,
    /// The stones in its piles.
    pub stones: u16,
}

/// A pair, as it is sorted: the fields up to `height` give the order of solving.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pair {
    wave: std::cmp::Reverse<u16>,
    pub group: u32,
    height: std::cmp::Reverse<u16>,
    pub ranks: [u32; 2],
}

pub(super) fn exchanged(piles: &Piles) -> Piles {
    piles.map(|[own, other]| [other, own])
}

/// The most stones that a capturer can have put into the pile that he has just emptied.
pub(super) fn leftover(index: &StonesIndex) -> u32 {
    let rules = index.game().rules();
    if rules.capture == Capture::Immediate { rules.must + rules.extra - 1 } else { 0 }
}

impl Graph {
    pub(super) fn new(index: &StonesIndex, control: &Control) -> Result<Self> {
        let caps = [index.cap; 2];
        let mut contents = Vec::with_capacity(index.census.at_most(index.cap, index.cap) as usize);
        piles::for_each(index.norms(), caps, &mut |&piles, _| contents.push(piles));
        let ranking = Ranking::new(index.norms(), caps, |_| 1);
        let pair = |(rank, piles): (usize, &Piles)| Pair::new(&ranking, rank as u32, piles);
        let (mut pairs, exits): (Vec<_>, _) = rayon::join(
            || contents.par_iter().enumerate().filter_map(pair).collect(),
            || exits(index, &contents),
        );
        control.check()?;
        pairs.par_sort_unstable();

        let nodes = vec![Node { row: 0, exit: u32::MAX }; contents.len()];
        let ghosts = exits.iter().map(|&(_, _, ghosts)| usize::from(ghosts)).sum();
        let rows = ghosts + 2 * pairs.len();
        let mut graph = Self { ranking, nodes, exits: Vec::new(), ghosts, rows, waves: Vec::new() };
        for (pair, row) in pairs.iter().zip((ghosts as u32..).step_by(2)) {
            graph.nodes[pair.ranks[1] as usize].row = row + 1;
            graph.nodes[pair.ranks[0] as usize].row = row;
        }
        let mut first_ghost = 0;
        for (stones, rank, ghosts) in exits {
            let node = &mut graph.nodes[rank as usize];
            node.exit = graph.exits.len() as u32;
            graph.exits.push(Exit { row: node.row, first_ghost, ghosts, stones });
            first_ghost += u32::from(ghosts);
        }

        let waves: Vec<_> = pairs.chunk_by(|a, b| a.wave == b.wave).map(tasks).collect();
        let lays = Lays::new(index, &graph, &contents);
        let edges = |task: &&[Pair]| control.check().map(|()| lays.edges(task));
        graph.waves = waves
            .par_iter()
            .map(|wave| wave.par_iter().map(edges).collect())
            .collect::<Result<_>>()?;
        Ok(graph)
    }
}

impl Pair {
    /// The pair of these contents, if they are its first member.
    fn new(ranking: &Ranking, rank: u32, piles: &Piles) -> Option<Self> {
        let mirror = exchanged(piles);
        (*piles <= mirror).then(|| {
            let mixed = piles.map(|pile| if pile.contains(&0) { [0, 0] } else { pile });
            let stones = |piles| std::cmp::Reverse(piles::held(piles).iter().sum::<usize>() as u16);
            let group = ranking.rank(&mixed.min(exchanged(&mixed))) as u32;
            let ranks = [rank, ranking.rank(&mirror) as u32];
            Self { wave: stones(&mixed), group, height: stones(piles), ranks }
        })
    }
}

/// The stones, rank and number of ghosts of each exit. The mover there is the capture's victim.
fn exits(index: &StonesIndex, contents: &[Piles]) -> Vec<(u16, u32, u16)> {
    let leftover = leftover(index);
    let exit = |(piles, rank): (&Piles, u32)| {
        let emptied = piles
            .iter()
            .zip(index.norms())
            .filter(|&(&[own, other], _)| own == 0 && u32::from(other) <= leftover);
        let taken: usize = emptied.map(|(_, &norm)| norm as usize - 1).sum();
        (taken > 0).then(|| {
            let [own, other] = piles::held(piles);
            ((own + other) as u16, rank, taken.min(index.cap - own) as u16)
        })
    };
    let mut exits: Vec<_> = contents.iter().zip(0..).filter_map(exit).collect();
    exits.sort_by_key(|exit| exit.0);
    exits
}

/// Cuts a wave between groups.
fn tasks(mut wave: &[Pair]) -> Vec<&[Pair]> {
    let mut tasks = Vec::new();
    while let Some(last) = wave.get(TASK_PAIRS).or(wave.last()) {
        let (task, rest) = wave.split_at(wave.partition_point(|pair| pair.group <= last.group));
        tasks.push(task);
        wave = rest;
    }
    tasks
}
