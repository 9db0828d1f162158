//! The engine's side of `play`: from a solution where there is time for one, and else by search.

use std::time::Duration;

use super::search::bounds_in_words;
use super::terminal::Terminal;
use super::text;
use crate::app::presented::{Presented, is_quick};
use crate::app::record::Record;
use crate::error::{Error, Result};
use crate::search::Searched;
use crate::{Searcher, Solution, Value, Values, probe, solve_for};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Level {
    /// Three moves in four at random
    Easy,
    /// One move in three at random
    Medium,
    /// One move in ten at random
    Hard,
    /// Always the best move
    Perfect,
}

enum Knowledge<'a, G: Presented> {
    Solved(Solution<G>),
    Searched(std::cell::RefCell<Searcher<'a, G>>, &'a crate::Control),
}

pub(super) struct Opponent<'a, G: Presented> {
    game: &'a G,
    knowledge: Knowledge<'a, G>,
    level: Level,
    rng: fastrand::Rng,
}

impl<'a, G: Presented> Opponent<'a, G> {
    pub(super) fn new(
        game: &'a G,
        from: &G::Position,
        (level, rng, time): (Level, fastrand::Rng, Duration),
        terminal: &'a Terminal,
    ) -> Result<Self> {
        let control = &terminal.control;
        let knowledge = if is_quick(game, game.needs(from), control) {
            Knowledge::Solved(solve_for(game, std::slice::from_ref(from), control)?)
        } else {
            terminal.print(
                "This variant is too large to solve now, so the engine searches, and may err.\n",
            )?;
            Knowledge::Searched(Searcher::with_own_tables(game).time(time).into(), control)
        };
        Ok(Self { game, knowledge, level, rng })
    }

    /// The value, if it is proved.
    pub(super) fn value(&self, position: &G::Position) -> Result<Option<Value>> {
        match &self.knowledge {
            Knowledge::Solved(solution) => solution.get(position),
            Knowledge::Searched(searcher, control) => {
                Searched::new(self.game, &mut searcher.borrow_mut(), control).get(position)
            }
        }
    }

    /// The move to play in an unfinished position, and what is known of its value.
    pub(super) fn best(&self, position: &G::Position) -> Result<(String, String)> {
        let (step, value) = match &self.knowledge {
            Knowledge::Solved(solution) => {
                let found = probe(solution, position)?;
                (found.best().first().map(|choice| choice.step.clone()), found.value.to_string())
            }
            Knowledge::Searched(searcher, control) => {
                let found = searcher.borrow_mut().search(position, control)?;
                (
                    found.guess,
                    bounds_in_words(found.bounds)
                        + if found.best.is_some() { "" } else { ", unproved" },
                )
            }
        };
        Ok((step.map(|step| step.to_string()).unwrap_or_default(), value))
    }

    pub(super) fn choose(&mut self, position: &G::Position) -> Result<String> {
        let careless = self.rng.f64() < [0.75, 1.0 / 3.0, 0.1, 0.0][self.level as usize];
        match self.rng.choice(self.game.moves(position)).filter(|_| careless) {
            Some((step, _)) => Ok(step.to_string()),
            None => self.best(position).map(|(step, _)| step),
        }
    }

    pub(super) fn hint(&self, position: &G::Position) -> Result<String> {
        self.best(position).map(|(step, value)| format!("Try {step} (value {value}).\n"))
    }

    pub(super) fn moves(&self, position: &G::Position) -> Result<String> {
        Ok(match &self.knowledge {
            Knowledge::Solved(solution) => text::moves(&Record::probe(solution, position)?),
            Knowledge::Searched(..) => text::wrapped(
                &self
                    .game
                    .moves(position)
                    .iter()
                    .map(|(step, _)| step.to_string())
                    .collect::<Vec<_>>(),
            ),
        })
    }

    /// Who begins stage two and why, where that has just been decided and the values are known.
    pub(super) fn start_rule(&self, position: &G::Position) -> Result<String> {
        let rule = match &self.knowledge {
            Knowledge::Solved(solution) => G::start_rule(solution, position),
            Knowledge::Searched(searcher, control) => G::start_rule(
                &Searched::new(self.game, &mut searcher.borrow_mut(), control),
                position,
            ),
        };
        match rule {
            Ok(Some(rule)) => Ok(rule.to_string()),
            Ok(None) | Err(Error::Outside(_)) => Ok(String::new()),
            Err(error) => Err(error),
        }
    }
}
