//! [`AnyValues`], for every game's solutions and tables.

use std::path::Path;
use std::slice;
use std::sync::OnceLock;

use itertools::Itertools;

use super::Erased;
use crate::analysis::arrays::Population;
use crate::analysis::batch::{self, Answer, Detail};
use crate::analysis::by_ply::{PlyOutcomes, by_ply};
use crate::analysis::choices::{Choice, Evaluation};
use crate::analysis::export::{Filter, export};
use crate::analysis::probe::within_little_memory;
use crate::analysis::puzzles::puzzles;
use crate::analysis::record::{Heading, MoveRecord};
use crate::analysis::simulation::{Simulation, SimulationSettings, simulate};
use crate::analysis::verify::{check_sample, verify_all};
use crate::app::any_arrays::ValueArrays;
use crate::app::any_position::AnyPosition;
use crate::app::any_values::{AnySolution, AnyTable, AnyValues};
use crate::app::record::{AnyReport, Puzzle, Record, SimulationRecord};
use crate::app::sealed::Sealed;
use crate::app::start_rule::StartRule;
use crate::error::{Error, Result, Work};
use crate::model::{Presentation, Value};
use crate::runtime::Control;
use crate::solve::{Indexed, Solution, Solvable, Table, Values, save, solve_for};
use crate::store::table::TableInfo;

pub(super) struct ErasedValues<G: Solvable, V> {
    pub game: Erased<G>,
    pub values: V,
    /// The positions that play reaches. They are traced when a sample first needs them.
    pub reachable: OnceLock<Population>,
}

impl<G: Solvable> Erased<G> {
    pub(super) fn record(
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
            plies_to_end: probe.plies_to_end,
            score: self.game.presentation().score(position),
            best: steps(probe.best()),
            moves: probe.moves.iter().map(MoveRecord::of).collect(),
            start_rule: (self.kind.start_rule)(values, position)?,
            line: line.as_deref().map(steps),
            foremost: probe.foremost,
        })
    }
}

impl<G: Solvable, V: Indexed<Game = G> + Send> ErasedValues<G, V> {
    pub(super) fn new(game: Erased<G>, values: V) -> Self {
        Self { game, values, reachable: OnceLock::new() }
    }

    /// The tier of a position, if it is covered.
    fn tier_of(&self, position: &AnyPosition) -> Option<usize> {
        let (plan, position) = (self.values.plan(), self.game.typed(position).ok()?);
        plan.tier_of(position).filter(|_| !plan.is_unreached(position))
    }

    /// Solves what follows those of the `positions` that play does not reach, if there are any.
    fn beyond(
        &self,
        positions: &[G::Position],
        control: &Control,
    ) -> Result<Option<ErasedValues<G, Solution<G>>>> {
        let is_unreached = |position: &&G::Position| self.values.plan().is_unreached(position);
        let unreached = positions.iter().filter(is_unreached).cloned().collect_vec();
        if unreached.is_empty() {
            return Ok(None);
        }
        let solution = solve_for(&self.game.game, &unreached, &self.spare(control))?;
        Ok(Some(ErasedValues::new(self.game.clone(), solution)))
    }

    fn records(
        &self,
        positions: &[G::Position],
        detail: Detail,
        control: &Control,
        take: &mut dyn FnMut(Result<Record>) -> Result<()>,
    ) -> Result<()> {
        let Self { game, values, .. } = self;
        batch::probe_each(
            values,
            positions,
            detail,
            &self.spare(control),
            &mut |position, answer| match answer {
                Ok(answer) => take(Ok(game.record(values, position, answer)?)),
                Err(refusal) => take(Err(refusal)),
            },
        )
    }

    /// A copy of `control` with only the memory that these values leave.
    pub(super) fn spare(&self, control: &Control) -> Control {
        control.beside(self.bytes())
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
        self.values.bytes() + self.reachable.get().map_or(0, Population::bytes)
    }

    fn value(&self, position: &str) -> Result<Option<Value>> {
        self.values.get(&self.game.read(position)?)
    }

    fn covers(&self, position: &AnyPosition) -> bool {
        self.tier_of(position).is_some()
    }

    fn is_at_hand(&self, position: &AnyPosition) -> bool {
        self.tier_of(position).is_some_and(|tier| self.values.is_at_hand(tier))
    }

    fn look_up(&self, position: &AnyPosition) -> Result<Value> {
        self.values.value(self.game.typed(position)?)
    }

    fn probe(&self, text: &str, control: &Control) -> Result<Record> {
        let position = self.game.read(text)?;
        if let Some(beyond) = self.beyond(slice::from_ref(&position), control)? {
            return beyond.probe(text, &self.spare(control));
        }
        let probe = batch::probe(&self.values, &position, &self.spare(control).silent())?;
        self.game.record(&self.values, &position, Answer { probe, line: None })
    }

    fn probe_at_once(&self, position: &AnyPosition) -> Result<Option<Record>> {
        if !self.is_at_hand(position) {
            return Ok(None);
        }
        let position = self.game.typed(position)?;
        let record = |probe| self.game.record(&self.values, position, Answer { probe, line: None });
        within_little_memory(&self.values, |prober| prober.probe(position))?.map(record).transpose()
    }

    fn probe_each(
        &self,
        positions: &[AnyPosition],
        detail: Detail,
        control: &Control,
        take: &mut dyn FnMut(Result<Record>) -> Result<()>,
    ) -> Result<()> {
        let positions = self.game.all_typed(positions)?;
        let beyond = match self.beyond(&positions, control) {
            Err(Error::TooLarge { .. }) if positions.len() > 1 => None,
            beyond => beyond?,
        };
        let Some(beyond) = beyond else { return self.records(&positions, detail, control, take) };
        let is_unreached = |position: &G::Position| self.values.plan().is_unreached(position);
        positions.chunk_by(|a, b| is_unreached(a) == is_unreached(b)).try_for_each(|run| {
            match is_unreached(&run[0]) {
                true => beyond.records(run, detail, &self.spare(control), take),
                false => self.records(run, detail, &control.beside(beyond.bytes()), take),
            }
        })
    }

    fn moves(&self, position: &str) -> Result<Vec<MoveRecord>> {
        let evaluation = Evaluation::of(&self.values, &self.game.read(position)?)?;
        Ok(evaluation.choices.iter().map(MoveRecord::of).collect())
    }

    fn best_line(&self, text: &str, control: &Control) -> Result<Vec<MoveRecord>> {
        let position = self.game.read(text)?;
        if let Some(beyond) = self.beyond(slice::from_ref(&position), control)? {
            return beyond.best_line(text, &self.spare(control));
        }
        let line = batch::best_line(&self.values, position, &self.spare(control))?;
        Ok(line.iter().map(MoveRecord::of).collect())
    }

    fn start_rule(&self, position: &str) -> Result<Option<StartRule>> {
        (self.game.kind.start_rule)(&self.values, &self.game.read(position)?)
    }

    fn verify(&self, control: &Control) -> Result<u64> {
        verify_all(&self.values, &self.spare(control)).map_err(|error| error.during(Work::Verify))
    }

    fn check_sample(&self, count: u64, control: &Control) -> Result<u64> {
        check_sample(&self.values, count, &self.spare(control))
    }

    fn export(&self, filter: &Filter, path: &Path, control: &Control) -> Result<u64> {
        export(&self.values, filter, path, &self.spare(control))
    }

    fn report(&self, control: &Control) -> Result<AnyReport> {
        (self.game.kind.report)(&self.game.game, Some(&self.values), &self.spare(control))
    }

    fn by_ply(&self, control: &Control) -> Result<Vec<PlyOutcomes>> {
        by_ply(&self.values, &self.spare(control))
    }

    fn simulate(&self, settings: &SimulationSettings, control: &Control) -> Result<Simulation> {
        simulate(&self.values, settings, &self.spare(control))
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
        let found = puzzles(&self.values, count, seed, &self.spare(control))?;
        let positions = found.iter().map(|puzzle| puzzle.position.clone()).collect_vec();
        let mut difficulties = found.iter().map(|puzzle| puzzle.difficulty);
        self.records(&positions, Detail::Moves, control, &mut |record| {
            take(Puzzle {
                record: record?,
                difficulty: difficulties.next().expect("each has its record"),
            })
        })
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
        self.values.plan().is_general()
    }

    fn for_game(&self, variant: &Heading, control: &Control) -> Result<Box<dyn AnySolution>> {
        if variant.game != self.game.heading.game {
            return Err(Error::Request(format!(
                "these are values of {}, not of {}",
                self.game.heading.game, variant.game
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

    fn verify_and_note(&self, control: &Control) -> Result<u64> {
        let values = self.verify(control).map_err(|error| self.values.stale(error))?;
        self.values.note_proof(control).map(|()| values)
    }

    fn check_blocks(&self, control: &Control) -> Result<()> {
        self.values.check_blocks(control)
    }
}
