//! All moves of a variant, numbered.

use std::fmt::{Display, Write};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Edge;
use crate::error::{Error, Result};
use crate::model::Space;
use crate::runtime::{Control, threads};
use crate::solve::{Plan, Solvable};

/// The *actions* of a variant: all its different moves, numbered in the order of their text.
/// Between equally good moves, the lower number is chosen.
pub struct Actions {
    texts: Vec<String>,
    /// The actions' numbers, in the order in which the game lists its moves.
    as_listed: Vec<u32>,
}

impl Actions {
    /// The actions that the game lists itself, or `None` if the game has no such list.
    pub fn listed<G: Solvable>(game: &G) -> Result<Option<Self>> {
        let texts = |actions: Vec<G::Move>| actions.iter().map(ToString::to_string).collect();
        game.actions().map(texts).map(Self::new).transpose()
    }

    /// The actions that occur at any position of `plan`.
    pub(crate) fn occurring<G: Solvable>(plan: &Plan<G>, control: &Control) -> Result<Self> {
        Self::new(occurring(plan, control)?)
    }

    pub(crate) fn new(listed: Vec<String>) -> Result<Self> {
        if listed.len() >= 1 << Edge::ACTION_BITS {
            let cause =
                format!("the game has {} different moves, too many to export", listed.len());
            return Err(Error::Rules(cause));
        }
        let texts = listed.iter().cloned().sorted_unstable().dedup().collect();
        let mut actions = Self { texts, as_listed: Vec::new() };
        actions.as_listed = listed.iter().filter_map(|text| actions.find(text)).unique().collect();
        Ok(actions)
    }

    pub(crate) fn len(&self) -> usize {
        self.texts.len()
    }

    pub(crate) fn as_listed(&self) -> &[u32] {
        &self.as_listed
    }

    /// The text of each action, indexed by the action's number.
    pub(crate) fn texts(&self) -> &[String] {
        &self.texts
    }

    pub(crate) fn find(&self, text: &str) -> Option<u32> {
        self.texts.binary_search_by(|other| other.as_str().cmp(text)).ok().map(|at| at as u32)
    }

    /// A move's action number. Fails if the game has left the move out of its list.
    pub fn number(&self, step: &dyn Display) -> Result<u32> {
        let text = step.to_string();
        let missing = || Error::Rules(format!("the move {text} is not among the game's actions"));
        self.find(&text).ok_or_else(missing)
    }
}

/// The sorted texts of all moves that occur at any position of `plan`.
fn occurring<G: Solvable>(plan: &Plan<G>, control: &Control) -> Result<Vec<String>> {
    let mut all = FxHashSet::default();
    let total = plan.tiers().map(|tier| plan.space().size(tier)).sum();
    let mut done = 0;
    for tier in plan.tiers() {
        let parts = threads::parts(plan.space().size(tier)).collect_vec();
        let find = |part: usize| {
            control.check()?;
            let mut found = FxHashSet::default();
            let mut text = String::new();
            for position in plan.positions_at(tier, parts[part].clone())? {
                plan.game().for_each_move(&position, |step, _| {
                    text.clear();
                    write!(text, "{step}").expect("a string takes any text");
                    if !found.contains(&text) {
                        found.insert(text.clone());
                    }
                });
            }
            Ok(found)
        };
        threads::stream(parts.len(), &find, &mut |found| {
            all.extend(found);
            Ok(())
        })?;
        done += plan.space().size(tier);
        control.progress("listing moves", done, total)?;
    }
    Ok(all.into_iter().sorted_unstable().collect())
}
