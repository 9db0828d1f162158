//! One of the author's claims, as measured.

use serde::{Deserialize, Serialize};

use crate::model::Variant;
use crate::text::{count, percent};

#[derive(Clone, Copy, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Verdict {
    Holds,
    #[serde(rename = "holds in part")]
    #[strum(to_string = "holds in part")]
    HoldsInPart,
    Fails,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Claim {
    pub id: String,
    pub claim: String,
    pub verdict: Verdict,
    /// How it is measured, and what came out.
    pub figure: String,
    /// What the command shows.
    pub example: String,
    pub command: String,
}

impl Claim {
    /// It holds if every test passed, and fails if none did.
    pub(super) fn new(id: &str, claim: &str, tests: &[bool], figure: String) -> Self {
        let verdict = match tests.iter().filter(|&&passed| passed).count() {
            0 => Verdict::Fails,
            passed if passed == tests.len() => Verdict::Holds,
            _ => Verdict::HoldsInPart,
        };
        let example = "None was found".into();
        Self {
            id: id.into(),
            claim: claim.into(),
            verdict,
            figure,
            example,
            command: String::new(),
        }
    }

    /// With a command that shows `example`, if one was found.
    pub(super) fn shown_by(self, example: &str, command: Option<String>) -> Self {
        match command {
            Some(command) => Self { example: example.into(), command, ..self },
            None => self,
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

    pub(super) fn share(&self) -> f64 {
        self.hits as f64 / self.cases.max(1) as f64
    }

    pub(super) fn percent(&self) -> String {
        percent(self.hits, self.cases)
    }
}

/// Adds a later tally.
impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, later: Self) {
        self.cases += later.cases;
        self.hits += later.hits;
        self.first = self.first.take().or(later.first);
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {} ({})", count(self.hits), count(self.cases), self.percent())
    }
}

pub(super) fn probe_command<G: Variant>(game: &G, positions: impl std::fmt::Display) -> String {
    format!("stonepurse probe {} {} {positions}", G::NAME, game.flags())
}
