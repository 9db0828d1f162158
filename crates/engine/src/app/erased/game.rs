//! [`AnyGame`], for every game.

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use super::Erased;
use super::searcher::ErasedSearcher;
use super::values::ErasedValues;
use crate::analysis::export::{Filter, check_columns, check_export};
use crate::analysis::promises::check_promises;
use crate::analysis::record::Heading;
use crate::analysis::verify::prove;
use crate::analysis::wording;
use crate::app::any_arrays::GameArrays;
use crate::app::any_game::{
    AnyGame, BarredMove, Checked, Estimate, LegalMove, PositionInfo, Scope,
};
use crate::app::any_position::AnyPosition;
use crate::app::any_searcher::{AnySearcher, EndgameTable, SearchSettings};
use crate::app::any_values::{AnySolution, AnyTable};
use crate::app::record::AnyReport;
use crate::app::sealed::Sealed;
use crate::error::{Error, Result};
use crate::model::notation::tidy;
use crate::model::{
    Encoding, PASS, Presentation, RuleOption, Side, Terms, Value, answer_bytes, says_only_who_wins,
};
use crate::runtime::Control;
use crate::runtime::memory::beyond_overhead;
use crate::search::Endgames;
use crate::solve::check::{Effort, UNFOUNDED_SHORTCUTS, check_sample_of_play};
use crate::solve::{
    Forecast, Indexed, Plan, Purpose, Solution, Solvable, SolveSettings, Table, forecast, solve,
    solve_with,
};

/// The most bytes that a table's cache of blocks takes.
const MOST_CACHE: u64 = 4 << 30;

impl<G: Solvable> Erased<G> {
    fn plan(&self, scope: Scope, control: &Control) -> Result<Plan<G>> {
        let up_to = match scope {
            Scope::Whole => None,
            Scope::UpTo(limit) => Some(limit),
            Scope::For(positions) => {
                return Plan::to_solve_for(&self.game, &self.all_typed(positions)?, control);
            }
        };
        Plan::to_solve(&self.game, &SolveSettings { up_to, ..Default::default() }, control)
    }

    fn described(&self, from: &G::Position, step: &G::Move, to: &G::Position) -> LegalMove {
        let trail = self.game.presentation().trail(from, step);
        LegalMove { step: step.to_string(), to: to.to_string(), trail }
    }

    /// Opens a table for this variant, after holding it against the rules.
    fn table(&self, path: &Path, hash: u64, control: &Control) -> Result<Table<G>> {
        let table = self.unchecked_table(path, hash, control)?;
        table.check_against_rules(control)?;
        table.for_game(&self.game)
    }

    /// Opens a table. Its cache leaves room for a transposition table of `hash` bytes, and for the
    /// extra memory that the transposition table takes while it grows.
    fn unchecked_table(&self, path: &Path, hash: u64, control: &Control) -> Result<Table<G>> {
        let table = Table::open_unchecked(path, &self.kind.blueprint)?;
        control.afford(table.positions(), beyond_overhead(table.bytes_beside_cache()) as f64)?;
        let budget = control.budget().saturating_sub(table.bytes_beside_cache());
        let cache = (budget / 4).min(budget.saturating_sub(hash) / 2).min(MOST_CACHE);
        Ok(table.with_cache(cache))
    }
}

impl<G: Solvable> Sealed for Erased<G> {}

impl<G: Solvable> AnyGame for Erased<G> {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn options(&self) -> Vec<(&'static str, String)> {
        self.heading.rules.texts(self.kind.blueprint.options)
    }

    fn rule_options(&self) -> &'static [RuleOption] {
        self.kind.blueprint.options
    }

    fn flags(&self) -> String {
        self.game.flags()
    }

    fn with_options(&self, options: &[(&str, &str)]) -> Result<Arc<dyn AnyGame>> {
        Ok(Arc::new(
            self.with_rules(&(self.kind.blueprint.changed)(&self.heading.rules, options)?)?,
        ))
    }

    fn lenient(&self) -> Arc<dyn AnyGame> {
        Arc::new(Self::new(self.game.lenient(), &self.kind))
    }

    fn implied_options(&self, position: &str) -> Vec<(&'static str, String)> {
        (self.kind.blueprint.implied_options)(position)
    }

    fn actions(&self) -> Option<Vec<String>> {
        Some(self.game.actions()?.iter().map(G::Move::to_string).collect())
    }

    fn start(&self) -> String {
        self.game.start().to_string()
    }

    fn parse(&self, position: &str) -> Result<AnyPosition> {
        let position = self.read(position)?;
        let needs = self.game.needs(&position);
        Ok(AnyPosition::new(position, &self.heading.rules, needs))
    }

    fn position(&self, position: &str) -> Result<PositionInfo> {
        let position = self.read(position)?;
        Ok(PositionInfo {
            text: position.to_string(),
            to_move: self.game.to_move(&position),
            result: self.game.result(&position),
            standing: self.game.standing(&position),
            score: self.game.presentation().score(&position),
            cycling_layer: self.game.can_cycle(&position).then(|| self.game.layer(&position)),
        })
    }

    fn board(&self, position: &str) -> Result<String> {
        Ok(self.game.board(&self.read(position)?))
    }

    fn picture(&self, position: &str) -> Result<Option<String>> {
        Ok(self.game.presentation().picture(&self.read(position)?))
    }

    fn moves(&self, position: &str) -> Result<Vec<LegalMove>> {
        let position = self.read(position)?;
        let moves = self.game.moves(&position);
        Ok(moves.iter().map(|(step, to)| self.described(&position, step, to)).collect())
    }

    fn play(&self, position: &str, step: &str) -> Result<String> {
        Ok(self.game.play(&self.read(position)?, step)?.to_string())
    }

    fn legal_move(&self, position: &str, text: &str) -> Result<LegalMove> {
        let position = self.read(position)?;
        let to = self.game.play(&position, text)?;
        let alike = self.game.moves(&position).into_iter().filter(|(_, next)| *next == to);
        let alike = alike.map(|(step, _)| self.described(&position, &step, &to));
        let distance = |legal: &LegalMove| (legal.step != text, tidy(&legal.step) != tidy(text));
        alike.min_by_key(distance).ok_or_else(|| self.game.objection(&position, &tidy(text)))
    }

    fn parts(&self, position: &str) -> Result<Vec<i32>> {
        let mut parts = Vec::new();
        self.game.parts(&self.read(position)?, &mut parts);
        Ok(parts)
    }

    fn must_pass(&self, position: &str) -> Result<bool> {
        let moves = self.game.moves(&self.read(position)?);
        Ok(matches!(&moves[..], [(only, _)] if only.to_string() == PASS))
    }

    fn side_out(&self, position: &str) -> Result<Option<Side>> {
        Ok(self.game.presentation().side_out(&self.read(position)?))
    }

    fn remark(&self, position: &str) -> Result<Option<String>> {
        Ok(self.game.presentation().remark(&self.read(position)?))
    }

    fn barred(&self, position: &str) -> Result<Vec<BarredMove>> {
        let position = self.read(position)?;
        let explain = |step: &G::Move| {
            let step = step.to_string();
            BarredMove { reason: self.game.objection(&position, &step).to_string(), step }
        };
        Ok(self.game.presentation().barred(&position).iter().map(explain).collect())
    }

    fn guide(&self) -> Vec<String> {
        self.game.presentation().guide()
    }

    fn terms(&self) -> Terms {
        self.game.presentation().terms()
    }

    fn result_in_words(&self, value: Value, side: Side) -> String {
        wording::result_in_words(&self.game, value, side)
    }

    fn says_only_who_wins(&self) -> bool {
        says_only_who_wins(&self.game)
    }

    fn headline(&self, value: Value) -> String {
        wording::headline(&self.game, value)
    }

    fn is_size_known(&self) -> bool {
        self.game.keying().is_none()
    }

    fn check(&self, control: &Control) -> Result<Checked> {
        let of_key = self.game.keying().map(|keying| keying.position_of);
        let sample = |effort| check_sample_of_play(&self.game, &[], of_key, effort, control);
        if !sample(Effort::Quick)?.do_shortcuts_follow && !self.game.is_trusted() {
            control.warn(UNFOUNDED_SHORTCUTS);
        }
        let all = solve(&self.game, control).and_then(|solution| {
            let control = &control.beside(solution.bytes());
            let positions = prove(&solution, control)?;
            check_promises(&solution, control).map(|()| positions)
        });
        match all {
            Ok(positions) => Ok(Checked { positions, is_whole: true }),
            Err(Error::TooLarge { .. }) => {
                Ok(Checked { positions: sample(Effort::Thorough)?.positions, is_whole: false })
            }
            Err(Error::WrongValue(cause)) => {
                Err(Error::Rules(format!("the game contradicts itself: {cause}")))
            }
            Err(error) => Err(error),
        }
    }

    fn estimate(&self, scope: Scope, control: &Control) -> Result<Estimate> {
        let plan = self.plan(scope, control)?;
        let bytes = plan.afford(Purpose::Solve, control)?;
        Ok(Estimate { positions: plan.positions(), up_to: plan.up_to(), bytes })
    }

    fn solve(&self, scope: Scope, control: &Control) -> Result<Box<dyn AnySolution>> {
        let values = Solution::of(self.plan(scope, control)?, control)?;
        Ok(Box::new(ErasedValues::new(self.clone(), values)))
    }

    fn save(
        &self,
        up_to: Option<u32>,
        path: &Path,
        control: &Control,
    ) -> Result<Box<dyn AnySolution>> {
        self.solve_with(
            &SolveSettings { up_to, save: Some(path.into()), ..Default::default() },
            control,
        )
    }

    fn solve_with(
        &self,
        settings: &SolveSettings,
        control: &Control,
    ) -> Result<Box<dyn AnySolution>> {
        let values = solve_with(&self.game, settings, control)?;
        Ok(Box::new(ErasedValues::new(self.clone(), values)))
    }

    fn forecast(
        &self,
        settings: &SolveSettings,
        ranks: NonZero<usize>,
        control: &Control,
    ) -> Result<Forecast> {
        forecast(&self.game, settings, ranks.get(), control)
    }

    fn open(&self, path: &Path, control: &Control) -> Result<Box<dyn AnyTable>> {
        Ok(Box::new(ErasedValues::new(self.clone(), self.table(path, 0, control)?)))
    }

    fn inspect(&self, path: &Path, control: &Control) -> Result<Box<dyn AnyTable>> {
        let table = self.unchecked_table(path, 0, control)?.for_game(&self.game)?;
        Ok(Box::new(ErasedValues::new(self.clone(), table)))
    }

    fn searcher(
        &self,
        settings: &SearchSettings,
        control: &Control,
    ) -> Result<Box<dyn AnySearcher>> {
        control.afford(
            self.game.encoding().most_moves() as u64,
            beyond_overhead(self.answer_bytes()) as f64,
        )?;
        let endgames = match &settings.endgames {
            EndgameTable::None => Endgames::None,
            EndgameTable::Own => Endgames::growing(&self.game),
            EndgameTable::File(path) => {
                let table = self.table(path, settings.hash.unwrap_or(0), control)?;
                Endgames::Owned(Box::new(table.for_search()))
            }
        };
        Ok(Box::new(ErasedSearcher {
            game: self.clone(),
            searcher: (self.kind.searcher)(&self.game, endgames, settings, control)?,
            all_moves: settings.all_moves,
            time: settings.time,
            has_advised: Arc::default(),
        }))
    }

    fn report(&self, control: &Control) -> Result<AnyReport> {
        (self.kind.report)(&self.game, None, control)
    }

    fn check_export(
        &self,
        scope: Scope,
        filter: &Filter,
        path: &Path,
        control: &Control,
    ) -> Result<()> {
        if !self.is_size_known() {
            return check_columns(&self.game, filter);
        }
        let plan = self.plan(scope, control)?;
        plan.afford(Purpose::Solve, control)?;
        check_export(&plan, filter, path, &control.beside(Solution::bytes_of(&plan, control)?))
    }

    fn answer_bytes(&self) -> u64 {
        answer_bytes(&self.game)
    }

    fn arrays(&self) -> &dyn GameArrays {
        self
    }
}
