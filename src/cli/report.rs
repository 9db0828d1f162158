//! `report`.

use std::path::{Path, PathBuf};

use super::rules::RuleFlags;
use super::terminal::Terminal;
use super::text::{table, wrapped};
use crate::app::Signs;
use crate::app::presented::Presented;
use crate::error::{Error, Result};
use crate::games::purses::report::{ByStarter, Figures, PurseReport};
use crate::games::stones::report::StoneReport;
use crate::runtime::replace::{Replacement, target_of};
use crate::text::amount;
use crate::text::percent;
use crate::{Purses, Stones};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game
    #[arg(value_parser = ["stones", "purses"])]
    game: String,
    #[command(flatten)]
    plot: PlotFlag,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(clap::Args)]
pub(super) struct PlotFlag {
    /// Draw the picture too
    #[arg(long = "plot", value_name = "FILE.svg")]
    path: Option<PathBuf>,
}

impl PlotFlag {
    /// Fails before the work, if the picture could not be written after it.
    pub(super) fn check(&self) -> Result<()> {
        let is_svg =
            |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg"));
        match &self.path {
            Some(path) if !is_svg(path) => {
                Err(Error::Request(format!("{}: a plot's name must end in .svg", path.display())))
            }
            path => path.as_deref().map(target_of).transpose().map(drop),
        }
    }

    pub(super) fn draw(&self, svg: impl FnOnce() -> Result<String>) -> Result<()> {
        self.path.as_ref().map_or(Ok(()), |path| Replacement::new(path)?.fill(svg()?))
    }
}

impl Arguments {
    pub(super) fn run(&self, terminal: &Terminal) -> Result<()> {
        self.plot.check()?;
        if self.game == "stones" {
            let game = self.rules.game()?;
            let report = StoneReport::new(&game, &terminal.control)?;
            self.plot.draw(|| report.plot(&game))?;
            terminal.show(&report, || Ok(stones(&game, &report)))
        } else {
            let game = self.rules.game()?;
            let report = PurseReport::new(&game, &terminal.control)?;
            self.plot.draw(|| report.plot(&game))?;
            terminal.show(&report, || Ok(purses(&game, &report)))
        }
    }
}

fn shares(signs: Signs, names: [&str; 3]) -> String {
    let share = |(count, name)| {
        format!("{name} in {} ({})", amount(count as f64), percent(count, signs.total()))
    };
    [signs.above, signs.zero, signs.below]
        .into_iter()
        .zip(names)
        .map(share)
        .collect::<Vec<_>>()
        .join(", ")
}

const OUTCOMES: [&str; 3] = ["wins", "draws", "loses"];
const COMPARISONS: [&str; 3] = ["better", "equal", "worse"];

fn stones(game: &Stones, report: &StoneReport) -> String {
    let StoneReport { counts, line_length, .. } = report;
    let openings = report.openings.iter().map(|opening| {
        vec![opening.step.clone(), opening.value.to_string(), opening.outcome.to_string()]
    });
    let longest = report.longest.as_ref().map(|longest| {
        format!("The slowest gain takes {} plies, from {}.\n", longest.plies, longest.position)
    });
    let reserves: Vec<_> =
        report.by_reserve.iter().map(|row| format!("{}:{}", row.stones, row.value)).collect();
    format!(
        "{}\n\n{}\n\
         Of {} positions, the side to move\n  {}.\n\
         Of the {} that play can reach, it\n  {}.\n\
         Against not having the move, having it is\n  {}.\n\
         Best play never ends in {} positions ({}).\n{}\
         The best line has {line_length} plies.\n\n\
         The start's value for each size of reserve:\n{}",
        game.headline(report.value),
        table(&["opening", "value", "outcome"], openings),
        amount(counts.outcomes.total() as f64),
        shares(counts.outcomes, OUTCOMES),
        amount(counts.reachable.total() as f64),
        shares(counts.reachable, OUTCOMES),
        shares(counts.first_move, COMPARISONS),
        amount(counts.endless as f64),
        percent(counts.endless, counts.outcomes.total()),
        longest.unwrap_or_default(),
        wrapped(&reserves),
    )
}

fn purses(game: &Purses, report: &PurseReport) -> String {
    let never = report
        .without_passing
        .as_ref()
        .map(|never| format!("\nWith --passing never:\n\n{}", figures(never)));
    format!(
        "{}\n\n{}{}",
        game.headline(report.figures.value),
        figures(&report.figures),
        never.unwrap_or_default()
    )
}

fn figures(figures: &Figures) -> String {
    fn row<T>(name: &str, values: ByStarter<T>, text: fn(T) -> String) -> Vec<String> {
        [name.into()]
            .into_iter()
            .chain([values.weaker, values.stronger, values.red, values.green].map(text))
            .collect()
    }
    let Figures { by_starter, mean_margin, mean_gain, .. } = *figures;
    let starters = [
        row("value of the start", by_starter, |value| value.to_string()),
        row("mean margin", mean_margin, |mean| format!("{mean:.2}")),
    ];
    let gains: Vec<_> =
        figures.gains.iter().map(|row| format!("{}:{}", row.gain, row.layouts)).collect();
    format!(
        "The weaker-first-move rule {} the game fairer here. The mean winning margin is {:.2} coins\n\
         with it and {:.2} if Red always begins, and the start is worth {} against {}.\n\n{}\n\
         Stage one can end in {} layouts, and in {} the best carries are equal.\n\
         Beginning stage two gains {mean_gain:.2} coins on average. It is\n  {}.\n\
         The player who begins\n  {}.\n\
         The player with the weaker carry really stands\n  {}.\n\
         Layouts by the gain from beginning:\n{}",
        if figures.rule_helps { "makes" } else { "does not make" },
        mean_margin.weaker,
        mean_margin.red,
        by_starter.weaker,
        by_starter.red,
        table(&["--starter", "weaker", "stronger", "red", "green"], starters),
        amount(figures.layouts as f64),
        amount(figures.ties as f64),
        shares(figures.first_move, COMPARISONS),
        shares(figures.starter, OUTCOMES),
        shares(figures.weaker_stands, COMPARISONS),
        wrapped(&gains),
    )
}
