//! The section on the author's claims.

use itertools::Itertools;

use super::markdown::{Section, share};
use crate::error::Result;
use crate::findings::data::Data;
use crate::findings::evidence::{Claim, Example, NEARLY_ALWAYS, Test};
use crate::findings::purses::claims::VARIANTS;
use crate::findings::trends;
use crate::text::counted;

fn test(Test { statement, cases, right, chance }: &Test) -> String {
    let chance = chance.map(|chance| format!(", against {} by chance", share(chance)));
    let cases = counted(*cases, "case");
    format!("- {statement}: {} of {cases}{}.\n", share(*right), chance.unwrap_or_default())
}

fn claim(claim: &Claim) -> String {
    let example = |Example { shows, command }: &Example| format!(" {shows}: `{command}`");
    format!(
        "**{id} {verdict}.** *{text}*\n\n{tests}\n{method}{example}",
        id = claim.id,
        verdict = claim.verdict(),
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
        "All are judged by one standard. A statement *fails* if it is right no more often than chance. \
         Otherwise it *holds* if it is right in {} of its cases, and else *holds as a tendency*. One that \
         says only that something can happen holds if it ever does. A claim *holds in part* if some of its \
         statements fail. For advice, chance is a move at random, and the cases are as for \
         [the rules of thumb](#how-to-play-it). S2 to S6 are tested on the standard piles, in the positions \
         that play can reach, and P2 to P6 on `{VARIANTS}`, all under our defaults.",
        share(NEARLY_ALWAYS)
    );
    Ok(Section {
        title: "The author's claims",
        answer: format!("His {} claims come out so: {}.", claims.len(), { verdicts }.join("; ")),
        paragraphs: [standard].into_iter().chain(claims.iter().map(claim)).collect(),
    })
}
