//! [`AnySearcher`], for every game.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use super::Erased;
use crate::analysis::batch::{Answer, Detail};
use crate::analysis::probe::{LITTLE_MEMORY, Prober};
use crate::analysis::record::seconds;
use crate::app::any_searcher::{AnySearcher, SearchSettings};
use crate::app::record::{Record, SearchRecord, SearchedMove};
use crate::app::sealed::Sealed;
use crate::app::start_rule::StartRule;
use crate::error::{Error, Result};
use crate::model::{Presentation, answer_bytes};
use crate::runtime::{Control, Event};
use crate::search::{Bounds, Endgames, Prove, Searched, Searcher, Sought};
use crate::solve::{Plan, Purpose, Solvable, has_plies_to_end};

/// A searcher that runs on `G` itself.
pub(in crate::app) fn own_searcher<G: Solvable>(
    game: &G,
    endgames: Endgames<'static, G::Position>,
    settings: &SearchSettings,
    control: &Control,
) -> Result<Box<dyn Prove<G>>> {
    let mut searcher = Searcher::owning(game.clone(), endgames);
    if let Some(bytes) = settings.hash {
        searcher = searcher.hash(bytes);
    }
    if let Some(limit) = settings.time {
        searcher = searcher.time(limit);
    }
    if let Some(path) = &settings.checkpoint {
        searcher = searcher.checkpoint(path, control)?;
    }
    Ok(Box::new(searcher))
}

pub(super) struct ErasedSearcher<G: Solvable> {
    pub game: Erased<G>,
    pub searcher: Box<dyn Prove<G>>,
    pub all_moves: bool,
    pub time: Option<Duration>,
    /// Whether a search has already given the advice that a solve is quicker.
    pub has_advised: Arc<AtomicBool>,
}

impl<G: Solvable> ErasedSearcher<G> {
    /// A copy of `control` that sends [`Event::SolveIsQuicker`] when the search has taken longer
    /// than a solve would. A searcher sends the event at most once.
    fn advising(&self, position: &G::Position, control: &Control) -> Control {
        /// A shorter search is over before anyone has read the advice.
        const LEAST_SECONDS: f64 = 1.0;
        let game = self.game.game.clone();
        let needs = game.needs(position);
        let threads = rayon::current_num_threads() as f64;
        let room = control.silent();
        let solve = LazyLock::new(move || {
            let plan = game.keying().is_none().then(|| Plan::new(&game, needs))?.ok()?;
            plan.afford(Purpose::Solve, &room).ok().map(|_| plan.rough_seconds() / threads)
        });
        let has_advised = self.has_advised.clone();
        control.commented(move |event| match event {
            Event::Search { seconds: taken @ LEAST_SECONDS.., .. } => {
                let seconds = solve.filter(|&seconds| seconds < taken)?;
                (!has_advised.swap(true, Relaxed)).then_some(Event::SolveIsQuicker { seconds })
            }
            _ => None,
        })
    }
}

impl<G: Solvable> Sealed for ErasedSearcher<G> {}

impl<G: Solvable> AnySearcher for ErasedSearcher<G> {
    fn search(&mut self, text: &str, control: &Control) -> Result<SearchRecord> {
        let position = self.game.read(text)?;
        let control = &control.beside(answer_bytes(&self.game.game));
        let advising = self.advising(&position, control);
        let sought = if self.all_moves { Sought::AllMoves } else { Sought::BestMove };
        let found = self.searcher.prove(&position, sought, &advising)?;
        let is_exact = found.bounds.value().is_some();
        let searched = |(step, to, bounds): &(G::Move, G::Position, Bounds)| SearchedMove {
            step: step.to_string(),
            to: to.to_string(),
            proved: (*bounds).into(),
        };
        Ok(SearchRecord {
            heading: self.game.heading.clone(),
            position: position.to_string(),
            to_move: self.game.game.to_move(&position),
            proved: found.bounds.into(),
            score: self.game.game.presentation().score(&position),
            best: found.best.iter().map(G::Move::to_string).collect(),
            nodes: found.nodes,
            seconds: seconds(found.elapsed),
            stopped: found.stopped,
            guess: found.guess.filter(|_| found.best.is_none()).map(|step| step.to_string()),
            moves: self.all_moves.then(|| found.moves.iter().map(searched).collect()),
            start_rule: if is_exact { self.start_rule(text, control)? } else { None },
        })
    }

    fn probe(&mut self, text: &str, detail: Detail, control: &Control) -> Result<Option<Record>> {
        let position = &self.game.read(text)?;
        let game = &self.game.game;
        let control = &control.until(self.time.and_then(|time| Instant::now().checked_add(time)));
        // The distances of the position, and those of one of its moves, lie beside the search.
        let for_distances = &control.share(LITTLE_MEMORY.max(control.budget() / 8));
        let for_search = &control.beside(control.budget() / 4);
        let mut searched = Searched::new(game, &mut *self.searcher, for_search);
        if has_plies_to_end(game) {
            searched = searched.counting_plies(for_distances);
        }
        let answer = || {
            let mut prober = Prober::new(&searched, for_distances);
            let line = (detail == Detail::Line).then(|| prober.best_line(position)).transpose()?;
            self.game.record(&searched, position, Answer { probe: prober.probe(position)?, line })
        };
        match answer() {
            Err(Error::Cancelled) if control.is_cancelled() => Err(Error::Cancelled),
            Err(Error::Cancelled | Error::Outside(_) | Error::TooLarge { .. }) => Ok(None),
            record => record.map(Some),
        }
    }

    fn bounds(&mut self, position: &str, control: &Control) -> Result<Bounds> {
        Ok(self.searcher.prove(&self.game.read(position)?, Sought::Value, control)?.bounds)
    }

    fn save(&self, control: &Control) -> Result<()> {
        self.searcher.save(control)
    }

    fn start_rule(&mut self, position: &str, control: &Control) -> Result<Option<StartRule>> {
        let position = self.game.read(position)?;
        let Erased { game, kind, .. } = &self.game;
        let searched = Searched::new(game, &mut *self.searcher, control);
        match (kind.start_rule)(&searched, &position) {
            Err(Error::Outside(_)) => Ok(None),
            found => found,
        }
    }
}
