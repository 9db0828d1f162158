//! The report on one variant of the purse game.

use serde::{Deserialize, Serialize};
use stonepurse_engine::analysis::census::{Census, Counts};
use stonepurse_engine::analysis::chart::Chart;
use stonepurse_engine::analysis::pie::Pie;
use stonepurse_engine::analysis::record::Heading;
use stonepurse_engine::analysis::report::{Report, whole_plan};
use stonepurse_engine::analysis::tally::Outcomes;
use stonepurse_engine::analysis::wording::headline;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Value, Variant};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::{Indexed, Plan, Purpose, Solution, solve_up_to};
use stonepurse_engine::store::Slice;
use stonepurse_engine::text::count;

use super::{Figures, Passing, Purses, Rules};

/// The [`Report`] on the purse game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PurseReport {
    /// The variant.
    #[serde(flatten)]
    pub heading: Heading,
    /// What beginning stage two is worth under the variant's own rules.
    #[serde(flatten)]
    pub figures: Figures,
    /// The figures under `--passing never`, where beginning can also be a burden. `None` if the
    /// variant itself forbids passing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_passing: Option<Figures>,
    /// The census of the layouts of stage two, with Red to move and the banked coins split evenly.
    #[serde(flatten)]
    pub census: Census,
    /// The outcomes of the unfinished positions of stage two that play reaches without a flag. Each
    /// position counts as it occurs in play, with its own turn and its own banked coins.
    pub reachable: Outcomes,
    /// The start's value and best openings if Green may change sides after the first placement.
    pub pie: Pie,
}

/// The part of a report that needs no other variant's values.
struct Own {
    census: Census,
    reachable: Outcomes,
    pie: Pie,
}

impl Own {
    fn of(values: &dyn Indexed<Game = Purses>, control: &Control) -> Result<Self> {
        let counts = Counts::with_reachable(values, control)?;
        let census = Census::new(values.plan(), &counts)?;
        Ok(Self { census, reachable: counts.reachable, pie: Pie::of(values)? })
    }
}

impl PurseReport {
    /// Completes the report. If `game` allows passing, this solves it again with `--passing never`.
    fn with(game: &Purses, figures: Figures, own: Own, control: &Control) -> Result<Self> {
        let Own { census, reachable, pie } = own;
        let mut without_passing = None;
        if game.rules.passing == Passing::Free {
            let never = Purses::new(Rules { passing: Passing::Never, ..game.rules.clone() })?;
            without_passing = Some(Figures::solving(&never, control)?);
        }
        Ok(Self { heading: Heading::of(game), figures, without_passing, census, reachable, pie })
    }
}

impl Report<Purses> for PurseReport {
    fn new(game: &Purses, control: &Control) -> Result<Self> {
        let whole = Plan::new(game, None)?;
        let spare = &control.beside(Solution::bytes_of(&whole, control)?);
        Counts::afford(&whole, spare)?;
        let stage_two = solve_up_to(game, game.rules.coins, control)?;
        let own = Own::of(&stage_two.for_game(game, control)?, spare)?;
        let figures = Figures::new(&stage_two, control)?;
        drop(stage_two);
        Self::with(game, figures, own, control)
    }

    fn of(values: &dyn Indexed<Game = Purses>, control: &Control) -> Result<Self> {
        let game = whole_plan(values)?.game();
        // The kernel solves stage one again under each start rule, and can read stage two only from
        // slices in its own form. Without such slices, the whole game is solved anew.
        let Some(slices) = values.slices().filter(|_| !values.plan().is_general()) else {
            return Self::new(game, control);
        };
        let stage_two = Plan::new(game, Some(game.rules.coins))?;
        if game.rules.passing == Passing::Free {
            stage_two.afford(Purpose::Solve, control)?;
        }
        let own = Own::of(values, control)?;
        let figures = Figures::new(
            &Solution::adopt(stage_two, slices, &[Slice::Values, Slice::Flags], control)?,
            control,
        )?;
        Self::with(game, figures, own, control)
    }

    fn text(&self, game: &Purses) -> String {
        let Self { figures, census, reachable, pie, .. } = self;
        let mut text = format!(
            "{headline}\n{pie}\n\n{figures}\n\
             In stage two, with the banked coins split evenly:\n{census}\
             Of the {reached} unfinished positions without a flag that play reaches in stage two, each with\n\
             its own turn and its own banks, the side to move\n  {reachable}.\n",
            headline = headline(game, figures.value),
            figures = figures.text(),
            reached = count(reachable.total()),
        );
        if let Some(never) = &self.without_passing {
            text += &format!("\nWith --passing never:\n\n{}", never.text());
        }
        text
    }

    fn chart(&self, game: &Purses) -> Chart {
        let all = || [&self.figures].into_iter().chain(&self.without_passing);
        let found = || all().flat_map(|figures| &figures.gains).map(|row| row.gain.halves());
        let range = found().min().unwrap_or(0)..=found().max().unwrap_or(0);
        let gains: Vec<Value> = range.step_by(2).map(Value::from_halves).collect();
        let titles = [
            format!("What beginning stage two is worth in purses {}", game.flags()),
            "The same with --passing never".into(),
        ];
        Chart::of(all().zip(titles).map(|(figures, title)| figures.bars(title, &gains)))
    }
}
