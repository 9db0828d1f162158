//! [`AnyValues`], for every game's solutions and tables.

use std::path::Path;
use std::sync::OnceLock;

use itertools::Itertools;

use super::Erased;
use crate::analysis::arrays::Population;
use crate::analysis::batch::{Answer, Detail, best_line, probe_each};
use crate::analysis::choices::{Choice, Evaluation};
use crate::analysis::export::{Filter, export};
use crate::analysis::probe::probe_with;
use crate::analysis::puzzles::puzzles;
use crate::analysis::record::{Heading, MoveRecord};
use crate::analysis::simulation::{Simulation, SimulationSettings, simulate};
use crate::analysis::verify::{check_sample, verify_all};
use crate::app::any_arrays::ValueArrays;
use crate::app::any_values::{AnySolution, AnyTable, AnyValues};
use crate::app::record::{AnyReport, Puzzle, Record, SimulationRecord};
use crate::app::sealed::Sealed;
use crate::app::start_rule::StartRule;
use crate::error::{Error, Result, Work};
use crate::model::{Value, Values};
use crate::runtime::Control;
use crate::solve::{Indexed, Solution, Solvable, Table, save};
use crate::store::table::TableInfo;

pub(super) struct ErasedValues<G: Solvable, V> {
    pub game: Erased<G>,
    pub values: V,
    /// Once a sample has needed it.
    pub reachable: OnceLock<Population>,
}

impl<G: Solvable> Erased<G> {
    fn record(
        &self,
        values: &dyn Values<Game = G>,
        position: &G::Position,
        Answer { probe, line }: Answer<G>,
    ) -> Result<Record> {
        let steps =
            |choices: &[Choice<G>]| choices.iter().map(|choice| choice.step.to_string()).collect();
        Ok(Record {
            heading: self.heading.clone(),
            position: position.to_string(),
            to_move: self.game.to_move(position),
            value: probe.value,
            outcome: probe.value.outcome(),
            plies: probe.plies,
            score: self.game.score(position),
            best: steps(probe.best()),
            moves: probe.moves.iter().map(MoveRecord::of).collect(),
            start_rule: (self.kind.start_rule)(values, position)?,
            line: line.as_deref().map(steps),
            foremost: probe.foremost,
        })
    }
}

impl<G: Solvable, V: Indexed<Game = G>> ErasedValues<G, V> {
    pub(super) fn new(game: Erased<G>, values: V) -> Self {
        Self { game, values, reachable: OnceLock::new() }
    }

    fn parse(&self, position: &str) -> Result<G::Position> {
        self.game.parse(position)
    }

    /// The position, if it is covered and its look-up is quick.
    fn at_hand(&self, position: &str) -> Result<Option<G::Position>> {
        let position = self.parse(position)?;
        let tier = self.values.plan().tier_of(&position);
        Ok(tier.is_some_and(|tier| self.values.is_at_hand(tier)).then_some(position))
    }

    /// Adds their limit to an error about a position beyond it.
    pub(super) fn explain(&self, error: Error) -> Error {
        let Error::Outside(position) = &error else { return error };
        self.parse(position).map_or(error, |position| self.values.plan().outside(&position))
    }

    fn held(&self) -> u64 {
        self.values.bytes() + self.reachable.get().map_or(0, Population::bytes)
    }

    /// The memory that these values leave.
    pub(super) fn spare(&self, control: &Control) -> Control {
        control.beside(self.held())
    }
}

impl<G: Solvable, V: Send + Sync> Sealed for ErasedValues<G, V> {}

impl<G: Solvable, V: Indexed<Game = G> + Send> AnyValues for ErasedValues<G, V> {
    fn positions(&self) -> u64 {
        self.values.plan().positions()
    }

    fn up_to(&self) -> Option<u32> {
        self.values.plan().up_to()
    }

    fn bytes(&self) -> u64 {
        self.held()
    }

    fn covers(&self, position: &str) -> bool {
        self.parse(position).is_ok_and(|position| self.values.plan().tier_of(&position).is_some())
    }

    fn value(&self, position: &str) -> Result<Option<Value>> {
        self.values.get(&self.parse(position)?)
    }

    fn value_or_cause(&self, position: &str) -> Result<Value> {
        self.values.value(&self.parse(position)?).map_err(|error| self.explain(error))
    }

    fn value_at_once(&self, position: &str) -> Result<Option<Value>> {
        self.at_hand(position)?.map(|position| self.values.value(&position)).transpose()
    }

    fn moves(&self, position: &str) -> Result<Vec<MoveRecord>> {
        let evaluation = Evaluation::of(&self.values, &self.parse(position)?)
            .map_err(|error| self.explain(error))?;
        Ok(evaluation.choices.iter().map(MoveRecord::of).collect())
    }

    fn probe(&self, position: &str, control: &Control) -> Result<Record> {
        let mut record = None;
        self.probe_each(&[position], Detail::Moves, &control.silent(), &mut |answer| {
            record = Some(answer?);
            Ok(())
        })?;
        Ok(record.expect("each position has an answer"))
    }

    fn probe_at_once(&self, position: &str) -> Result<Option<Record>> {
        let Some(position) = self.at_hand(position)? else { return Ok(None) };
        match probe_with(&self.values, &position, &Control::new().memory(1 << 20)) {
            Ok(probe) => {
                self.game.record(&self.values, &position, Answer { probe, line: None }).map(Some)
            }
            Err(Error::TooLarge { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn probe_each(
        &self,
        positions: &[&str],
        detail: Detail,
        control: &Control,
        take: &mut dyn FnMut(Result<Record>) -> Result<()>,
    ) -> Result<()> {
        let Self { game, values, .. } = self;
        let control = &self.spare(control);
        probe_each(values, &game.parse_all(positions)?, detail, control, &mut |position, answer| {
            match answer {
                Ok(answer) => take(Ok(game.record(values, position, answer)?)),
                Err(refusal) => take(Err(self.explain(refusal))),
            }
        })
    }

    fn best_line(&self, position: &str, control: &Control) -> Result<Vec<MoveRecord>> {
        let line = best_line(&self.values, self.parse(position)?, &self.spare(control));
        Ok(line.map_err(|error| self.explain(error))?.iter().map(MoveRecord::of).collect())
    }

    fn start_rule(&self, position: &str) -> Result<Option<StartRule>> {
        (self.game.kind.start_rule)(&self.values, &self.parse(position)?)
    }

    fn verify(&self, control: &Control) -> Result<u64> {
        verify_all(&self.values, &self.spare(control)).map_err(|error| error.during(Work::Verify))
    }

    fn check_sample(&self, count: u64, control: &Control) -> Result<u64> {
        check_sample(&self.values, count, &self.spare(control))
    }

    fn export(&self, filter: &Filter, path: &Path, control: &Control) -> Result<u64> {
        export(&self.values, filter, path, &self.spare(control))
            .map_err(|error| self.explain(error))
    }

    fn report(&self, control: &Control) -> Result<AnyReport> {
        (self.game.kind.report)(&self.game.game, Some(&self.values), &self.spare(control))
    }

    fn simulate(&self, settings: &SimulationSettings, control: &Control) -> Result<Simulation> {
        simulate(&self.values, settings, &self.spare(control)).map_err(|error| self.explain(error))
    }

    fn simulation_record(
        &self,
        settings: &SimulationSettings,
        control: &Control,
    ) -> Result<SimulationRecord> {
        Ok(SimulationRecord {
            simulation: self.simulate(settings, control)?,
            heading: self.game.heading.clone(),
            value: self.values.value(&self.game.game.start())?,
        })
    }

    fn puzzles(
        &self,
        count: usize,
        seed: u64,
        control: &Control,
        take: &mut dyn FnMut(Puzzle) -> Result<()>,
    ) -> Result<()> {
        let found = puzzles(&self.values, count, seed, &self.spare(control));
        let found = found.map_err(|error| self.explain(error))?;
        let texts = found.iter().map(|puzzle| puzzle.position.to_string()).collect_vec();
        let mut difficulties = found.iter().map(|puzzle| puzzle.difficulty);
        self.probe_each(
            &texts.iter().map(String::as_str).collect_vec(),
            Detail::Moves,
            control,
            &mut |record| {
                take(Puzzle {
                    record: record?,
                    difficulty: difficulties.next().expect("each has its record"),
                })
            },
        )
    }

    fn save(&self, path: &Path, control: &Control) -> Result<()> {
        save(&self.game.game, self.up_to(), path, &self.spare(control)).map(drop)
    }

    fn arrays(&self) -> &dyn ValueArrays {
        self
    }
}

impl<G: Solvable> AnySolution for ErasedValues<G, Solution<G>> {
    fn is_dense(&self) -> bool {
        self.values.plan().is_dense()
    }

    fn for_game(&self, variant: &Heading, control: &Control) -> Result<Box<dyn AnySolution>> {
        if variant.game != G::NAME {
            return Err(Error::Request(format!(
                "these are values of {}, not of {}",
                G::NAME,
                variant.game
            )));
        }
        let game = self.game.with_rules(&variant.rules)?;
        let values = self.values.for_game(&game.game, control)?;
        Ok(Box::new(Self::new(game, values)))
    }
}

impl<G: Solvable> AnyTable for ErasedValues<G, Table<G>> {
    fn info(&self) -> &TableInfo {
        self.values.info()
    }

    fn check_blocks(&self, control: &Control) -> Result<()> {
        self.values.check_blocks(control)
    }
}
