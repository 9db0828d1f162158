//! The section on the author's claims.

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::text::counted;

use super::markdown::{Section, share};
use crate::data::Data;
use crate::evidence::{Claim, Example, NEARLY_ALWAYS, Test};
use crate::purses::claims::VARIANTS;
use crate::trends;

/// A verdict on a statement with fewer cases gets a warning.
const FEW_CASES: u64 = 100;

fn test(Test { statement, cases, right, chance, groups }: &Test) -> String {
    let baseline = chance.map(|chance| format!(", against {}", share(chance))).unwrap_or_default();
    let groups = groups.iter().map(|group| group.map_or("no cases".into(), share)).join(", ");
    let groups = if groups.is_empty() { groups } else { format!(" (by purses: {groups})") };
    format!("- {statement}: {} in {}{baseline}{groups}.\n", share(*right), counted(*cases, "case"))
}

fn claim(claim: &Claim) -> String {
    let is_thin = |test: &Test| test.chance.is_some() && test.cases < FEW_CASES;
    let example = |Example { shows, command }: &Example| format!(" {shows}: `{command}`");
    format!(
        "**{id} {verdict}{caution}.** *{text}*\n\n{tests}\n{method}{example}",
        id = claim.id,
        verdict = claim.verdict(),
        caution = if claim.tests.iter().any(is_thin) { ", on few cases" } else { "" },
        text = claim.claim,
        tests = claim.tests.iter().map(test).join(""),
        method = claim.method,
        example = claim.example.as_ref().map(example).unwrap_or_default(),
    )
}

pub(super) fn judged(data: &Data) -> Result<Section> {
    let mut claims = vec![trends::s1(&data.sweep("stones-erring")?)];
    claims.extend(data.lines("stones-claims")?);
    claims.push(trends::p1(&data.sweep("purses-grid")?));
    claims.extend(data.lines("purses-claims")?);

    let by_verdict =
        claims.iter().sorted_by_key(|claim| claim.verdict()).chunk_by(|claim| claim.verdict());
    let verdicts = by_verdict.into_iter().map(|(verdict, claims)| {
        format!("*{verdict}*: {}", claims.map(|claim| &claim.id).join(", "))
    });
    let standard = format!(
        "All are judged by one standard. A statement *fails* if it is right no more often than its baseline. \
         Otherwise it *holds* if it is right in {} of its cases, and else *holds as a tendency*. One that \
         says only that something can happen holds if it ever does. A claim *holds in part* if some of its \
         statements fail.\n\n\
         Where one thing is said to happen and not its opposite, the baseline is a half, and draws and ties are \
         no cases. For advice it is a move at random, and the cases are as for \
         [the rules of thumb](#how-to-play-it). S2 to S6 are tested on the standard piles, in the positions \
         that play can reach. P2 to P6 are tested on `{VARIANTS}`, where each number of purses counts alike. \
         All is under our defaults.",
        share(NEARLY_ALWAYS)
    );
    Ok(Section {
        title: "The author's claims",
        answer: format!("His {} claims come out so: {}.", claims.len(), { verdicts }.join("; ")),
        paragraphs: [standard].into_iter().chain(claims.iter().map(claim)).collect(),
    })
}
