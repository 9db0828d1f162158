//! What beginning stage two is worth in one variant of the purse game, and what the
//! weaker-first-move rule makes of that.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::app::record::Heading;
use crate::app::{Signs, plot};
use crate::error::Result;
use crate::games::purses::StartRule;
use crate::games::purses::{Passing, Purses, Rules, Starter};
use crate::model::Values;
use crate::model::{Game, Side, Value, Variant};
use crate::runtime::Control;
use crate::solve::Indexed;
use crate::solve_up_to;
use crate::text::ratio;

pub(crate) const STARTERS: [Starter; 4] =
    [Starter::Weaker, Starter::Stronger, Starter::Red, Starter::Green];

#[derive(Serialize)]
pub(crate) struct PurseReport {
    #[serde(flatten)]
    heading: Heading<Purses>,
    #[serde(flatten)]
    pub figures: Figures,
    /// The same under `--passing never`, where beginning can also be a burden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_passing: Option<Figures>,
}

/// All but `value` and `by_starter` are over the layouts that stage one can end in.
#[derive(Serialize)]
pub(crate) struct Figures {
    pub value: Value,
    pub layouts: u64,
    pub ties: u64,
    #[serde(serialize_with = "Signs::as_outcomes")]
    pub starter: Signs,
    #[serde(serialize_with = "Signs::as_comparisons")]
    pub first_move: Signs,
    /// What a player gets more by beginning than by not.
    pub gains: Vec<Gain>,
    pub mean_gain: f64,
    /// Where the best carries differ: how the player with the weaker one stands, on the average of
    /// beginning and not.
    #[serde(serialize_with = "Signs::as_comparisons")]
    pub weaker_stands: Signs,
    pub by_starter: ByStarter<Value>,
    /// By how much the game is won, on average.
    pub mean_margin: ByStarter<f64>,
    /// Whether the rule narrows that margin against a fixed beginner, with a start no less even.
    pub rule_helps: bool,
}

#[derive(Serialize)]
pub(crate) struct Gain {
    pub gain: Value,
    pub layouts: u64,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct ByStarter<T> {
    pub weaker: T,
    pub stronger: T,
    pub red: T,
    pub green: T,
}

impl<T> From<[T; 4]> for ByStarter<T> {
    fn from([weaker, stronger, red, green]: [T; 4]) -> Self {
        Self { weaker, stronger, red, green }
    }
}

impl Figures {
    fn new(game: &Purses, control: &Control) -> Result<Self> {
        let rules = STARTERS.map(|starter| Rules { starter, ..game.rules().clone() });
        let stage_two = solve_up_to(game, game.rules().coins, control)?;
        let mut starts = [Value::ZERO; 4];
        for (start, rules) in starts.iter_mut().zip(&rules) {
            *start =
                stage_two.for_game(&Purses::new(rules.clone())?, control)?.value(&game.start())?;
        }

        let (mut ties, mut margins, mut gains) = (0, [0.0; 4], BTreeMap::<Value, u64>::new());
        let [mut starter, mut first_move, mut weaker_stands] = [Signs::default(); 3];
        crate::analysis::walk::Extent::listed(
            stage_two.plan(),
            stage_two.plan().space().number(crate::games::purses::Tier::Placed),
        )
        .positions(stage_two.plan())
        .into_iter()
        .try_for_each(|position| {
            let StartRule { red_carry, green_carry, begins, red_begins, green_begins } =
                StartRule::of(&stage_two, &position)?;
            let for_red = |beginner| if beginner == Side::Red { red_begins } else { green_begins };
            starter += Signs::of_value(for_red(begins).seen_by(begins, Side::Red));
            first_move += Signs::of(red_begins.cmp(&green_begins));
            *gains.entry(red_begins - green_begins).or_default() += 1;
            for (margin, rules) in margins.iter_mut().zip(&rules) {
                *margin += for_red(rules.beginner([red_carry, green_carry].into())).to_f64().abs();
            }
            if red_carry == green_carry {
                ties += 1;
            } else {
                let weaker = rules[0].beginner([red_carry, green_carry].into());
                weaker_stands +=
                    Signs::of_value((red_begins + green_begins).seen_by(weaker, Side::Red));
            }
            control.check()
        })?;

        let (layouts, evenness) = (starter.total(), starts.map(|value| value.halves().abs()));
        Ok(Self {
            value: starts[game.rules().starter as usize],
            mean_gain: ratio(
                gains.iter().map(|(gain, &count)| gain.to_f64() * count as f64).sum(),
                layouts,
            ),
            gains: gains.into_iter().map(|(gain, layouts)| Gain { gain, layouts }).collect(),
            by_starter: starts.into(),
            mean_margin: margins.map(|sum| ratio(sum, layouts)).into(),
            rule_helps: margins[0] < margins[2] && evenness[0] <= evenness[2].min(evenness[3]),
            layouts,
            ties,
            starter,
            first_move,
            weaker_stands,
        })
    }
}

impl PurseReport {
    pub(crate) fn new(game: &Purses, control: &Control) -> Result<Self> {
        let never = Purses::new(Rules { passing: Passing::Never, ..game.rules().clone() })?;
        let figures = Figures::new(game, control)?;
        let without_passing =
            (game.rules() != never.rules()).then(|| Figures::new(&never, control)).transpose()?;
        Ok(Self { heading: Heading::of(game), figures, without_passing })
    }

    pub(crate) fn plot(&self, game: &Purses) -> Result<String> {
        let all = || [&self.figures].into_iter().chain(&self.without_passing);
        let gains = || all().flat_map(|figures| &figures.gains).map(|row| row.gain.halves());
        let range = (gains().min().unwrap_or(0)..=gains().max().unwrap_or(0))
            .step_by(2)
            .map(Value::from_halves);
        let titles = [
            format!("What beginning stage two is worth in purses {}", game.flags()),
            "The same with --passing never".into(),
        ];
        let panel = |(figures, title): (&Figures, String)| {
            let layouts = |gain| {
                figures.gains.iter().find(|row| row.gain == gain).map_or(0, |row| row.layouts)
            };
            let bars = range.clone().map(|gain| {
                (gain.to_string(), 100.0 * layouts(gain) as f64 / figures.layouts as f64)
            });
            plot::Bars {
                title,
                x: "coins gained by beginning",
                y: "% of final layouts",
                bars: bars.collect(),
            }
        };
        plot::bars(&all().zip(titles).map(panel).collect::<Vec<_>>())
    }
}
