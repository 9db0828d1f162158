//! Search in a game whose type is not known. The search itself runs on the game's own type.

use std::marker::PhantomData;

use super::game::{DynGame, Typed};
use super::position::{DynMove, DynPosition};
use crate::app::any_searcher::SearchSettings;
use crate::app::erased::own_searcher;
use crate::error::Result;
use crate::model::Value;
use crate::runtime::Control;
use crate::search::{EndgameTable, Endgames, Prove, Quick, Search, Sought};
use crate::solve::Solvable;

type DynEndgames = Endgames<'static, DynPosition>;

pub(super) fn searcher(
    game: &DynGame,
    endgames: DynEndgames,
    settings: &SearchSettings,
    control: &Control,
) -> Result<Box<dyn Prove<DynGame>>> {
    game.erased.searcher(endgames, settings, control)
}

pub(super) trait DynSearch {
    fn searcher(
        &self,
        endgames: DynEndgames,
        settings: &SearchSettings,
        control: &Control,
    ) -> Result<Box<dyn Prove<DynGame>>>;
}

impl<G: Solvable> DynSearch for Typed<G> {
    fn searcher(
        &self,
        endgames: DynEndgames,
        settings: &SearchSettings,
        control: &Control,
    ) -> Result<Box<dyn Prove<DynGame>>> {
        let endgames = match endgames {
            Endgames::Owned(table) => {
                Endgames::Owned(Box::new(TypedEndgames::<G>(table, PhantomData)))
            }
            Endgames::None | Endgames::Borrowed(_) => Endgames::None,
        };
        Ok(Box::new(TypedSearcher(own_searcher(&self.0, endgames, settings, control)?)))
    }
}

struct TypedSearcher<G>(Box<dyn Prove<G>>);

impl<G: Solvable> Prove<DynGame> for TypedSearcher<G> {
    fn prove(
        &mut self,
        position: &DynPosition,
        sought: Sought,
        control: &Control,
    ) -> Result<Search<DynGame>> {
        let Search { bounds, best, guess, moves, nodes, elapsed, stopped } =
            self.0.prove(position.typed(), sought, control)?;
        let erase = |(step, to, bounds)| (DynMove::new(step), DynPosition::new(to), bounds);
        let [best, guess] = [best, guess].map(|step| step.map(DynMove::new));
        Ok(Search {
            bounds,
            best,
            guess,
            moves: moves.into_iter().map(erase).collect(),
            nodes,
            elapsed,
            stopped,
        })
    }

    fn save(&self, control: &Control) -> Result<()> {
        self.0.save(control)
    }
}

/// An endgame table that takes the positions of `G`.
struct TypedEndgames<G>(Box<dyn EndgameTable<DynPosition> + Send>, PhantomData<G>);

impl<G: Solvable> EndgameTable<G::Position> for TypedEndgames<G> {
    fn value(&self, position: &G::Position) -> Result<Option<Value>> {
        self.0.value(&DynPosition::new(position.clone()))
    }

    fn quick_value(&self, position: &G::Position) -> Result<Quick<'_>> {
        self.0.quick_value(&DynPosition::new(position.clone()))
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn built_bytes(&self) -> u64 {
        self.0.built_bytes()
    }

    fn grow(&mut self, root: &G::Position, seconds: f64, control: &Control) -> Result<()> {
        self.0.grow(&DynPosition::new(root.clone()), seconds, control)
    }
}
