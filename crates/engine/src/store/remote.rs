//! Slices whose home is another rank: asking that rank for cells, and answering such questions.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use serde::{Deserialize, Serialize};

use super::block::CELLS;
use super::cells::{Cells, RunMut};
use super::{SliceId, TierStore};
use crate::error::{Error, Result};
use crate::runtime::Control;
use crate::runtime::cluster::{Cluster, Topic};
use crate::runtime::threads::no_threads;

/// The most cells that one question asks for.
const QUESTION_CELLS: usize = 16 * CELLS;
/// A thread stops asking further questions while this many cells are on their way to it.
const CELLS_UNDER_WAY: usize = 4 * QUESTION_CELLS;

/// Which rank keeps each tier.
pub struct Homes {
    /// The job whose ranks keep the tiers.
    pub cluster: Cluster,
    /// The home rank of each tier.
    ranks: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
enum Note {
    Ask { id: SliceId, cells: Range<usize>, answer: Topic },
    Stop,
}

/// A request for the cells of a slice from the index `first` on, with the run that they are to
/// fill.
pub(super) struct Question<'a> {
    id: SliceId,
    first: usize,
    run: RunMut<'a>,
}

/// The questions whose answers fill `cells` with the cells of a slice from the index `first` on.
pub(super) fn questions(
    id: SliceId,
    first: usize,
    cells: &mut Cells,
) -> impl Iterator<Item = Question<'_>> {
    let firsts = (first..).step_by(QUESTION_CELLS);
    firsts.zip(cells.runs_mut(QUESTION_CELLS)).map(move |(first, run)| Question { id, first, run })
}

impl Homes {
    /// Deals the chains of tiers out to the ranks, where `chains` has the chain of each tier.
    /// Higher chains take longer, so the deal begins with the highest and goes back and forth to
    /// even out the work: with three ranks, the chains go to the ranks 0, 1, 2, 2, 1, 0, 0, 1 and
    /// so on.
    pub(crate) fn dealing(cluster: Cluster, chains: &[usize]) -> Self {
        let highest = chains.iter().copied().max().unwrap_or(0);
        let round = 2 * cluster.ranks;
        let turns = chains.iter().map(|chain| (highest - chain) % round);
        Self { ranks: turns.map(|turn| turn.min(round - 1 - turn) as u32).collect(), cluster }
    }

    fn of(&self, tier: usize) -> usize {
        self.ranks[tier] as usize
    }

    pub(super) fn is_here(&self, tier: usize) -> bool {
        self.of(tier) == self.cluster.rank
    }

    /// Fills the run of each question from the slice's home rank. Several questions are sent before
    /// the first answer is awaited.
    pub(super) fn ask(&self, questions: Vec<Question>, control: &Control) -> Result<()> {
        let cluster = &self.cluster;
        let mut questions = questions.into_iter();
        let mut asked = VecDeque::new();
        let mut under_way = 0;
        loop {
            while under_way < CELLS_UNDER_WAY
                && let Some(Question { id, first, run }) = questions.next()
            {
                let answer = cluster.ticket();
                let note = Note::Ask { id, cells: first..first + run.len(), answer };
                cluster.send(self.of(id.tier), Topic::Slices, cluster.message(&note, &[]));
                under_way += run.len();
                asked.push_back((answer, run));
            }
            let Some((answer, mut run)) = asked.pop_front() else { return Ok(()) };
            let message = cluster.receive(answer, control)?;
            match message.open::<Option<String>>()? {
                (None, bytes) => run.copy_from_le_bytes(bytes),
                (Some(cause), _) => return Err(Error::Rank { rank: message.from, cause }),
            }
            under_way -= run.len();
        }
    }
}

/// A thread that answers the other ranks' questions for slices, until the `SliceServer` is dropped.
pub(crate) struct SliceServer {
    cluster: Cluster,
    thread: Option<JoinHandle<()>>,
}

impl SliceServer {
    pub(crate) fn start(store: Arc<TierStore>, cluster: &Cluster) -> Result<Self> {
        let own = cluster.clone();
        let thread =
            thread::Builder::new().name("slices".into()).spawn(move || answer(&store, &own));
        Ok(Self { cluster: cluster.clone(), thread: Some(thread.map_err(no_threads)?) })
    }
}

fn answer(store: &TierStore, cluster: &Cluster) {
    while let Some(message) = cluster.receive_unless(Topic::Slices, &|| false)
        && let Ok((Note::Ask { id, cells, answer }, _)) = message.open()
    {
        let reply = match store.run(id, cells) {
            Ok(run) => cluster.message(&None::<String>, &run.to_le_bytes(0..run.len())),
            Err(error) => cluster.message(&Some(error.to_string()), &[]),
        };
        cluster.send(message.from, answer, reply);
    }
}

impl Drop for SliceServer {
    fn drop(&mut self) {
        let cluster = &self.cluster;
        cluster.send(cluster.rank, Topic::Slices, cluster.message(&Note::Stop, &[]));
        // If the thread has panicked, its panic has been printed already. Panicking again in `drop`
        // could abort the process.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
