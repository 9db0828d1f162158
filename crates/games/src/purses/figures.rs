//! What beginning stage two is worth in one variant of the purse game, and what the
//! weaker-first-move rule makes of that.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stonepurse_engine::analysis::chart::{Bars, Quantity};
use stonepurse_engine::analysis::tally::{Comparisons, Outcomes};
use stonepurse_engine::analysis::walk::Extent;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Game, Side, Value, Variant};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::{Indexed, Solution, Values, solve_up_to};
use stonepurse_engine::text::{count, ratio, table, wrapped};

use super::space::Tier;
use super::{Beginning, Position, Purses, Rules, Starter, Tie};

/// What beginning stage two is worth.
///
/// `value`, `by_starter` and `by_tie` are values of the game's start. The other counts and means
/// are taken over the *final layouts*: those that stage one can end in.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figures {
    /// The start's value for Red.
    pub value: Value,
    /// The number of final layouts.
    pub layouts: u64,
    /// The number of final layouts in which the two best carries are equal.
    pub ties: u64,
    /// The outcomes for the player who begins stage two.
    pub starter: Outcomes,
    /// How often beginning is better than not beginning, as good, and worse.
    pub first_move: Comparisons,
    /// The final layouts by how much more a player gets by beginning than by not beginning, from
    /// the least gain to the greatest.
    pub gains: Vec<Gain>,
    /// The mean gain from beginning, in coins.
    pub mean_gain: f64,
    /// How often the player with the weaker best carry stands better than the opponent, as well,
    /// and worse, judged by the mean of the values with either beginner. Ties are left out.
    pub weaker_stands: Comparisons,
    /// The start's value for Red under each choice of `--starter`.
    pub by_starter: ByStarter<Value>,
    /// The start's value for Red under each choice of `--tie`.
    pub by_tie: ByTie,
    /// The mean winning margin in coins under each choice of `--starter`. A draw counts as 0.
    pub mean_margin: ByStarter<f64>,
    /// Whether the weaker-first-move rule makes the game fairer: the mean margin is smaller than if
    /// Red always begins, and the start's value is no farther from 0 than if either side always
    /// begins.
    pub rule_helps: bool,
}

/// One gain from beginning stage two, and how often it occurs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gain {
    /// How much more a player gets by beginning than by not beginning.
    pub gain: Value,
    /// The number of final layouts with this gain.
    pub layouts: u64,
}

/// The start's value for Red under each [`Tie`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ByTie {
    /// Red begins on a tie.
    pub red: Value,
    /// Green begins on a tie.
    pub green: Value,
}

/// A figure under each [`Starter`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ByStarter<T> {
    /// The player with the smaller best carry begins.
    pub weaker: T,
    /// The player with the larger best carry begins.
    pub stronger: T,
    /// Red always begins.
    pub red: T,
    /// Green always begins.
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

    fn add(&mut self, rules: &Rules, rule: Beginning) {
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
    /// Solves `game`, with stage one under each start rule, and works out the figures.
    ///
    /// # Errors
    /// As [`solve_up_to`].
    pub fn solving(game: &Purses, control: &Control) -> Result<Self> {
        Self::new(&solve_up_to(game, game.rules.coins, control)?, control)
    }

    pub(super) fn new(stage_two: &Solution<Purses>, control: &Control) -> Result<Self> {
        let game = stage_two.game();
        let start_under =
            |rules| stage_two.for_game(&Purses::new(rules)?, control)?.value(&game.start());
        let mut starts = ByStarter::<Value>::default();
        for starter in STARTERS.all() {
            *starts.of(starter) = start_under(Rules { starter, ..game.rules.clone() })?;
        }
        let value = *starts.of(game.rules.starter);
        let with_tie = |tie| {
            if tie == game.rules.tie {
                Ok(value)
            } else {
                start_under(Rules { tie, ..game.rules.clone() })
            }
        };
        let by_tie = ByTie { red: with_tie(Tie::Red)?, green: with_tie(Tie::Green)? };

        let plan = stage_two.plan();
        let add_up = |positions: Vec<Position>| {
            let mut sums = Sums::default();
            for position in &positions {
                sums.add(&game.rules, Beginning::of(stage_two, position)?);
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
            value,
            layouts,
            ties,
            starter,
            first_move,
            gains: gains.into_iter().map(|(gain, layouts)| Gain { gain, layouts }).collect(),
            mean_gain: ratio(all_gains, layouts),
            weaker_stands,
            by_starter: starts,
            by_tie,
            mean_margin: margins.map(|sum| ratio(sum, layouts)),
            rule_helps: margins.weaker < margins.red && leads.weaker <= leads.red.min(leads.green),
        })
    }

    pub(super) fn text(&self) -> String {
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
             The start is worth {} if Red begins on equal carries, and {} if Green does.\n\
             Stage one can end in {layouts} layouts, and in {ties} the best carries are equal.\n\
             Beginning stage two gains {mean_gain:.2} coins on average. It is\n  {first_move}.\n\
             The player who begins\n  {starter}.\n\
             If a tossed coin chose who begins, the player with the weaker carry would stand\n  {weaker_stands}.\n\
             Layouts by the gain from beginning:\n{gains}",
            mean_margin.weaker,
            mean_margin.red,
            by_starter.weaker,
            by_starter.red,
            self.by_tie.red,
            self.by_tie.green,
            verdict = if self.rule_helps { "makes" } else { "does not make" },
            starters = table(&["--starter", "weaker", "stronger", "red", "green"], starters),
            layouts = count(self.layouts),
            ties = count(self.ties),
            gains = wrapped(self.gains.iter().map(|row| format!("{}:{}", row.gain, row.layouts))),
        )
    }

    /// A bar for each of `gains`, showing the percentage of the final layouts with that gain.
    pub(super) fn bars(&self, title: String, gains: &[Value]) -> Bars {
        let bar = |&gain: &Value| {
            let layouts =
                self.gains.iter().find(|row| row.gain == gain).map_or(0, |row| row.layouts);
            (gain.to_string(), 100.0 * layouts as f64 / self.layouts as f64)
        };
        Bars {
            title,
            x: "coins gained by beginning".into(),
            y: Quantity::neutral("% of final layouts"),
            bars: gains.iter().map(bar).collect(),
        }
    }
}
