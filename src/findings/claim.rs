//! One of the author's claims, as measured.

use serde::{Deserialize, Serialize};

use crate::model::Variant;
use crate::text::amount;
use crate::text::percent;

#[derive(Serialize, Deserialize)]
pub(super) struct Claim {
    pub id: String,
    pub claim: String,
    pub verdict: String,
    /// How it is measured, and what came out.
    pub figure: String,
    /// What the command shows.
    pub example: String,
    pub command: String,
}

impl Claim {
    /// The verdict is "holds" if every test passed, "fails" if none did, and else "holds in part".
    pub(super) fn new(
        [id, claim]: [&str; 2],
        tests: &[bool],
        figure: String,
        (example, command): (&str, Option<String>),
    ) -> Self {
        let verdict = match tests.iter().filter(|&&passed| passed).count() {
            0 => "fails",
            passed if passed == tests.len() => "holds",
            _ => "holds in part",
        };
        let example = if command.is_some() { example } else { "None was found" }.into();
        Self {
            id: id.into(),
            claim: claim.into(),
            verdict: verdict.into(),
            figure,
            example,
            command: command.unwrap_or_default(),
        }
    }
}

/// The cases in which a claim applies, those in which it is wrong or has the property looked for,
/// and the first of these.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub cases: u64,
    pub hits: u64,
    pub first: Option<String>,
}

impl Tally {
    pub(super) fn add(&mut self, hit: bool, example: impl FnOnce() -> String) {
        self.cases += 1;
        self.hits += u64::from(hit);
        if hit && self.first.is_none() {
            self.first = Some(example());
        }
    }

    /// This tally followed by a later one.
    pub(super) fn then(self, later: Self) -> Self {
        Self {
            cases: self.cases + later.cases,
            hits: self.hits + later.hits,
            first: self.first.or(later.first),
        }
    }

    pub(super) fn share(&self) -> f64 {
        self.hits as f64 / self.cases.max(1) as f64
    }

    pub(super) fn percent(&self) -> String {
        percent(self.hits, self.cases)
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} of {} ({})",
            amount(self.hits as f64),
            amount(self.cases as f64),
            self.percent()
        )
    }
}

pub(super) fn probe_command<G: Variant>(game: &G, positions: impl std::fmt::Display) -> String {
    format!("stonepurse probe {} {} {positions}", G::NAME, game.flags())
}
