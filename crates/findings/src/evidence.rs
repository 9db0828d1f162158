//! The one standard by which claims are judged: each statement by what it asserts.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use stonepurse_engine::analysis::choices::{Choice, Evaluation};
use stonepurse_engine::model::{Game, Variant};
use stonepurse_engine::text::ratio;

/// A statement about the usual case must beat its baseline by this share of the cases.
pub(super) const CLEAR_LEAD: f64 = 0.05;

/// How often a statement says that something happens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Asserts {
    /// In some case.
    Sometimes,
    /// In a larger share of the cases than this baseline.
    MoreThan(f64),
    /// In every case.
    Always,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub(super) enum Judgement {
    #[strum(to_string = "true")]
    True,
    #[strum(to_string = "true as a possibility")]
    Possible,
    #[strum(to_string = "true as a rule")]
    Usual,
    /// Only for a claim: some of its statements are true, but not all.
    #[strum(to_string = "partly true")]
    InPart,
    #[strum(to_string = "close to chance")]
    Chance,
    #[strum(to_string = "false")]
    False,
}

/// One statement, as measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Test {
    pub statement: String,
    pub asserts: Asserts,
    /// How many cases can decide the statement.
    pub cases: u64,
    /// The share of the cases in which the statement is right.
    pub right: f64,
    /// If this test is the mean of several groups, the share `right` of each group that has cases.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<f64>,
}

impl Test {
    fn new(statement: &str, asserts: Asserts, cases: u64, right: f64) -> Self {
        Self { statement: statement.into(), asserts, cases, right, groups: Vec::new() }
    }

    fn baseline(&self) -> Option<f64> {
        if let Asserts::MoreThan(baseline) = self.asserts { Some(baseline) } else { None }
    }

    /// The mean of one statement's tests in several groups. Each group that has cases counts alike,
    /// however many it has.
    pub(super) fn mean(groups: &[Self]) -> Self {
        let tested = groups.iter().filter(|group| group.cases > 0).collect_vec();
        let mean = |shares: f64| shares / tested.len() as f64;
        let baseline = tested.iter().map(|group| group.baseline()).sum::<Option<f64>>().map(mean);
        Self {
            statement: groups[0].statement.clone(),
            asserts: baseline.map_or(groups[0].asserts, Asserts::MoreThan),
            cases: groups.iter().map(|group| group.cases).sum(),
            right: mean(tested.iter().map(|group| group.right).sum()),
            groups: tested.iter().map(|group| group.right).collect(),
        }
    }

    /// A test that one thing happens rather than its opposite. The baseline is a half.
    pub(super) fn rather(statement: &str, right: u64, wrong: u64) -> Self {
        let cases = right + wrong;
        Self::new(statement, Asserts::MoreThan(0.5), cases, ratio(right as f64, cases))
    }

    /// A test that something happens in a larger share of the cases in `own` than in `others`.
    pub(super) fn more_than(statement: &str, own: &Tally, others: &Tally) -> Self {
        Self::new(statement, Asserts::MoreThan(others.share()), own.cases, own.share())
    }

    /// A test that something can happen.
    pub(super) fn sometimes(statement: &str, tally: &Tally) -> Self {
        Self::new(statement, Asserts::Sometimes, tally.cases, tally.share())
    }

    /// A test that something happens in every case.
    pub(super) fn always(statement: &str, tally: &Tally) -> Self {
        Self::new(statement, Asserts::Always, tally.cases, tally.share())
    }

    pub(super) fn verdict(&self) -> Judgement {
        match self.asserts {
            Asserts::Sometimes if self.right > 0.0 => Judgement::Possible,
            Asserts::Always if self.right == 1.0 => Judgement::True,
            Asserts::MoreThan(baseline) if self.right >= baseline + CLEAR_LEAD => Judgement::Usual,
            Asserts::MoreThan(baseline) if self.right > baseline - CLEAR_LEAD => Judgement::Chance,
            _ => Judgement::False,
        }
    }
}

/// One of the author's claims.
#[derive(Serialize, Deserialize)]
pub(super) struct Claim {
    pub id: String,
    pub claim: String,
    pub tests: Vec<Test>,
    /// Which cases the tests cover, and what else a reader should know.
    pub method: String,
    pub example: Option<Example>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Example {
    pub shows: String,
    pub command: String,
}

impl Claim {
    pub(super) fn new(id: &str, claim: &str, tests: Vec<Test>, method: impl Into<String>) -> Self {
        Self { id: id.into(), claim: claim.into(), tests, method: method.into(), example: None }
    }

    /// Adds a command that shows an example, if an example was found.
    pub(super) fn shown_by(self, shows: &str, command: Option<String>) -> Self {
        Self { example: command.map(|command| Example { shows: shows.into(), command }), ..self }
    }

    /// The weakest verdict on the claim's statements, unless only some of them are true.
    pub(super) fn verdict(&self) -> Judgement {
        let verdicts = self.tests.iter().map(Test::verdict).minmax().into_option();
        let (best, worst) = verdicts.expect("a claim has tests");
        if (best..worst).contains(&Judgement::InPart) { Judgement::InPart } else { worst }
    }
}

/// The first example that was offered, if any was.
#[derive(Clone, Default)]
pub(super) struct First(pub Option<String>);

impl First {
    pub(super) fn offer(&mut self, example: impl FnOnce() -> String) {
        self.0.get_or_insert_with(example);
    }
}

/// Keeps the earlier example, and takes the later example only if there is no earlier one.
impl std::ops::AddAssign for First {
    fn add_assign(&mut self, later: Self) {
        self.0 = self.0.take().or(later.0);
    }
}

/// A count of cases and of *hits*, the cases that have some property, with the first hit as an
/// example.
#[derive(Clone, Default, derive_more::AddAssign)]
pub(super) struct Tally {
    pub cases: u64,
    pub hits: u64,
    pub first: First,
}

impl Tally {
    pub(super) fn add(&mut self, hit: bool, example: impl FnOnce() -> String) {
        self.cases += 1;
        self.hits += u64::from(hit);
        if hit {
            self.first.offer(example);
        }
    }

    /// The share is not rounded, since a single case decides what is said of all or of some.
    pub(super) fn share(&self) -> f64 {
        self.hits as f64 / self.cases.max(1) as f64
    }
}

/// How a piece of advice fares against a move at random. Its cases are the positions in which the
/// advice allows some moves but not all, and some move loses value.
#[derive(Clone, Default, derive_more::AddAssign)]
pub(super) struct Advice {
    cases: u64,
    /// Two sums over the cases: of the share of the advised moves that keep the value, and of the
    /// share of all moves that do. A share of 1 counts as [`Self::UNIT`]. The sums are integers, so
    /// that they do not depend on the order of adding.
    advised: u64,
    any: u64,
    /// A position in which no advised move keeps the value.
    pub counterexample: First,
}

impl Advice {
    const UNIT: u64 = 1 << 24;

    /// Counts a position, if it is a case. `is_advised` takes a move's index in
    /// `evaluation.choices`.
    pub(super) fn add<G: Game>(
        &mut self,
        evaluation: &Evaluation<G>,
        is_advised: impl Fn(usize) -> bool,
        example: impl FnOnce() -> String,
    ) {
        let keeps = |choice: &Choice<G>| choice.value == evaluation.value;
        let all = &evaluation.choices;
        let advised = || all.iter().enumerate().filter(|&(at, _)| is_advised(at));
        let [advised_moves, advised_keeping, keeping] = [
            advised().count(),
            advised().filter(|(_, choice)| keeps(choice)).count(),
            evaluation.keeping().count(),
        ];
        if advised_moves == 0 || advised_moves == all.len() || keeping == all.len() {
            return;
        }
        self.cases += 1;
        self.advised += Self::UNIT * advised_keeping as u64 / advised_moves as u64;
        self.any += Self::UNIT * keeping as u64 / all.len() as u64;
        if advised_keeping == 0 {
            self.counterexample.offer(example);
        }
    }

    pub(super) fn test(&self, statement: &str) -> Test {
        let share = |sum: u64| ratio(sum as f64 / Self::UNIT as f64, self.cases);
        Test::new(statement, Asserts::MoreThan(share(self.any)), self.cases, share(self.advised))
    }
}

pub(super) fn probe_command<G: Variant>(game: &G, position: impl std::fmt::Display) -> String {
    format!("stonepurse probe {} {} {position}", G::NAME, game.flags())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_group_does_not_outvote_the_others() {
        let groups = [(4, 6), (0, 0), (3, 7), (600, 400)]
            .map(|(right, wrong)| Test::rather("", right, wrong));
        let mean = Test::mean(&groups);
        assert_eq!((mean.verdict(), mean.cases), (Judgement::False, 1020));
        assert_eq!(mean.groups, [0.4, 0.3, 0.6]);
    }

    #[test]
    fn a_claim_has_the_verdict_of_its_tests_together() {
        let verdict = |rights: &[u64]| {
            let tests = rights.iter().map(|&right| Test::rather("", right, 100 - right)).collect();
            Claim::new("", "", tests, "").verdict()
        };
        let all = [&[56][..], &[54], &[46], &[44], &[99, 60], &[99, 50], &[10, 50]].map(verdict);
        use Judgement::{Chance, False, InPart, Usual};
        assert_eq!(all, [Usual, Chance, Chance, False, Usual, InPart, False]);
    }

    #[test]
    fn one_case_in_millions_decides_always_and_sometimes() {
        let verdicts = [0, 1, 4_999_999, 5_000_000].map(|hits| {
            let tally = Tally { cases: 5_000_000, hits, ..Tally::default() };
            [Test::sometimes("", &tally).verdict(), Test::always("", &tally).verdict()]
        });
        use Judgement::{False, Possible, True};
        assert_eq!(verdicts, [[False; 2], [Possible, False], [Possible, False], [Possible, True]]);
    }
}
