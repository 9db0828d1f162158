//! What beginning stage two is worth in one variant of the purse game, and what the
//! weaker-first-move rule makes of that.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::space::Tier;
use super::{Passing, Position, Purses, Rules, StartRule, Starter};
use crate::analysis::chart::{Bars, Chart};
use crate::analysis::record::Heading;
use crate::analysis::report::{Report, whole_plan};
use crate::analysis::tally::{Comparisons, Outcomes};
use crate::analysis::walk::Extent;
use crate::analysis::wording::headline;
use crate::error::Result;
use crate::model::{Game, Side, Value, Values, Variant};
use crate::runtime::Control;
use crate::solve::{Indexed, Plan, Purpose, Solution, solve_up_to};
use crate::store::Slice;
use crate::text::{count, ratio, table, wrapped};

/// The [`Report`] on the purse game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PurseReport {
    /// The variant.
    #[serde(flatten)]
    pub heading: Heading,
    /// Under its own rules.
    #[serde(flatten)]
    pub figures: Figures,
    /// The same under `--passing never`, where beginning can also be a burden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_passing: Option<Figures>,
}

/// All but `value` and `by_starter` are over the layouts that stage one can end in.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figures {
    /// The start, for Red.
    pub value: Value,
    /// How many layouts there are.
    pub layouts: u64,
    /// Those in which the two best carries are equal.
    pub ties: u64,
    /// For the player who begins stage two.
    pub starter: Outcomes,
    /// Beginning against not beginning.
    pub first_move: Comparisons,
    /// What a player gets more by beginning than by not.
    pub gains: Vec<Gain>,
    /// The mean of that.
    pub mean_gain: f64,
    /// Where the best carries differ: how the player with the weaker one stands, on the average of
    /// beginning and not.
    pub weaker_stands: Comparisons,
    /// The start, for Red.
    pub by_starter: ByStarter<Value>,
    /// By how much the game is won, on average.
    pub mean_margin: ByStarter<f64>,
    /// Whether the rule narrows that margin against a fixed beginner, with a start no less even.
    pub rule_helps: bool,
}

/// How often beginning is worth so much.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gain {
    /// What it is worth.
    pub gain: Value,
    /// In how many layouts.
    pub layouts: u64,
}

/// A figure under each [`Starter`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ByStarter<T> {
    /// The player with the smaller best carry begins.
    pub weaker: T,
    /// The one with the larger does.
    pub stronger: T,
    /// Red does.
    pub red: T,
    /// Green does.
    pub green: T,
}

const STARTERS: ByStarter<Starter> = ByStarter {
    weaker: Starter::Weaker,
    stronger: Starter::Stronger,
    red: Starter::Red,
    green: Starter::Green,
};

impl<T> ByStarter<T> {
    fn map<U>(self, mut change: impl FnMut(T) -> U) -> ByStarter<U> {
        let Self { weaker, stronger, red, green } = self;
        ByStarter {
            weaker: change(weaker),
            stronger: change(stronger),
            red: change(red),
            green: change(green),
        }
    }

    fn of(&mut self, starter: Starter) -> &mut T {
        match starter {
            Starter::Weaker => &mut self.weaker,
            Starter::Stronger => &mut self.stronger,
            Starter::Red => &mut self.red,
            Starter::Green => &mut self.green,
        }
    }

    fn all(self) -> [T; 4] {
        [self.weaker, self.stronger, self.red, self.green]
    }
}

/// Sums over final layouts.
#[derive(Default)]
struct Sums {
    ties: u64,
    starter: Outcomes,
    first_move: Comparisons,
    weaker_stands: Comparisons,
    gains: BTreeMap<Value, u64>,
    margins: ByStarter<f64>,
}

impl Sums {
    fn merged(mut self, mut other: Self) -> Self {
        self.ties += other.ties;
        self.starter += other.starter;
        self.first_move += other.first_move;
        self.weaker_stands += other.weaker_stands;
        for (gain, layouts) in other.gains {
            *self.gains.entry(gain).or_default() += layouts;
        }
        for starter in STARTERS.all() {
            *self.margins.of(starter) += *other.margins.of(starter);
        }
        self
    }

    fn add(&mut self, rules: &Rules, rule: StartRule) {
        let beginner_under = |starter| Rules { starter, ..rules.clone() }.beginner(rule.carries());
        let gain = rule.red_begins - rule.green_begins;
        self.starter += Outcomes::of(rule.begun_by(rule.begins).seen_by(rule.begins, Side::Red));
        self.first_move += Comparisons::of(gain);
        *self.gains.entry(gain).or_default() += 1;
        for starter in STARTERS.all() {
            *self.margins.of(starter) += rule.begun_by(beginner_under(starter)).to_f64().abs();
        }
        if rule.red_carry == rule.green_carry {
            self.ties += 1;
        } else {
            let twice_the_mean = rule.red_begins + rule.green_begins;
            let weaker = beginner_under(Starter::Weaker);
            self.weaker_stands += Comparisons::of(twice_the_mean.seen_by(weaker, Side::Red));
        }
    }
}

impl Figures {
    fn solving(game: &Purses, control: &Control) -> Result<Self> {
        Self::new(&solve_up_to(game, game.rules.coins, control)?, control)
    }

    fn new(stage_two: &Solution<Purses>, control: &Control) -> Result<Self> {
        let game = stage_two.game();
        let mut starts = ByStarter::<Value>::default();
        for starter in STARTERS.all() {
            let variant = Purses::new(Rules { starter, ..game.rules.clone() })?;
            *starts.of(starter) = stage_two.for_game(&variant, control)?.value(&game.start())?;
        }

        let plan = stage_two.plan();
        let add_up = |positions: Vec<Position>| {
            let mut sums = Sums::default();
            for position in &positions {
                sums.add(&game.rules, StartRule::of(stage_two, position)?);
            }
            Ok(sums)
        };
        let placed = Extent::listed(plan, plan.space().number(Tier::Placed));
        let sums = placed
            .map_parts(plan, control, add_up)?
            .into_iter()
            .fold(Sums::default(), Sums::merged);

        let Sums { ties, starter, first_move, weaker_stands, gains, margins } = sums;
        let layouts = starter.total();
        let all_gains = gains.iter().map(|(gain, &layouts)| gain.to_f64() * layouts as f64).sum();
        let leads = starts.map(|value| value.halves().abs());
        Ok(Self {
            value: *starts.of(game.rules.starter),
            layouts,
            ties,
            starter,
            first_move,
            gains: gains.into_iter().map(|(gain, layouts)| Gain { gain, layouts }).collect(),
            mean_gain: ratio(all_gains, layouts),
            weaker_stands,
            by_starter: starts,
            mean_margin: margins.map(|sum| ratio(sum, layouts)),
            rule_helps: margins.weaker < margins.red && leads.weaker <= leads.red.min(leads.green),
        })
    }

    fn text(&self) -> String {
        let Self { by_starter, mean_margin, mean_gain, first_move, starter, weaker_stands, .. } =
            self;
        let row = |name: &str, cells: ByStarter<String>| {
            [name.into()].into_iter().chain(cells.all()).collect()
        };
        let starters = vec![
            row("value of the start", by_starter.map(|value| value.to_string())),
            row("mean margin", mean_margin.map(|mean| format!("{mean:.2}"))),
        ];
        format!(
            "The weaker-first-move rule {verdict} the game fairer here. The mean winning margin is {:.2} coins\n\
             with it and {:.2} if Red always begins, and the start is worth {} against {}.\n\n{starters}\n\
             Stage one can end in {layouts} layouts, and in {ties} the best carries are equal.\n\
             Beginning stage two gains {mean_gain:.2} coins on average. It is\n  {first_move}.\n\
             The player who begins\n  {starter}.\n\
             The player with the weaker carry really stands\n  {weaker_stands}.\n\
             Layouts by the gain from beginning:\n{gains}",
            mean_margin.weaker,
            mean_margin.red,
            by_starter.weaker,
            by_starter.red,
            verdict = if self.rule_helps { "makes" } else { "does not make" },
            starters = table(&["--starter", "weaker", "stronger", "red", "green"], starters),
            layouts = count(self.layouts),
            ties = count(self.ties),
            gains = wrapped(self.gains.iter().map(|row| format!("{}:{}", row.gain, row.layouts))),
        )
    }

    /// The share of the layouts with each of `gains`.
    fn bars(&self, title: String, gains: &[Value]) -> Bars {
        let bar = |&gain: &Value| {
            let layouts =
                self.gains.iter().find(|row| row.gain == gain).map_or(0, |row| row.layouts);
            (gain.to_string(), 100.0 * layouts as f64 / self.layouts as f64)
        };
        Bars {
            title,
            x: "coins gained by beginning",
            y: "% of final layouts",
            bars: gains.iter().map(bar).collect(),
        }
    }
}

impl PurseReport {
    /// Solves the variant without passing, unless that is its own rule.
    fn with(game: &Purses, figures: Figures, control: &Control) -> Result<Self> {
        let mut without_passing = None;
        if game.rules.passing == Passing::Free {
            let never = Purses::new(Rules { passing: Passing::Never, ..game.rules.clone() })?;
            without_passing = Some(Figures::solving(&never, control)?);
        }
        Ok(Self { heading: Heading::of(game), figures, without_passing })
    }
}

impl Report<Purses> for PurseReport {
    fn new(game: &Purses, control: &Control) -> Result<Self> {
        Self::with(game, Figures::solving(game, control)?, control)
    }

    fn of(values: &dyn Indexed<Game = Purses>, control: &Control) -> Result<Self> {
        let game = whole_plan(values)?.game();
        // Stage one is solved again under each rule, by the kernel, which reads only its own slices.
        let Some(slices) = values.slices().filter(|_| !values.plan().is_dense()) else {
            return Self::new(game, control);
        };
        let stage_two = Plan::new(game, Some(game.rules.coins))?;

        if game.rules.passing == Passing::Free {
            stage_two.afford(Purpose::Solve, control)?;
        }
        let figures = Figures::new(
            &Solution::adopt(stage_two, slices, &[Slice::Values, Slice::Flags], control)?,
            control,
        )?;
        Self::with(game, figures, control)
    }

    fn text(&self, game: &Purses) -> String {
        let mut text = format!("{}\n\n{}", headline(game, self.figures.value), self.figures.text());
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
        Chart::bars(all().zip(titles).map(|(figures, title)| figures.bars(title, &gains)).collect())
    }
}
