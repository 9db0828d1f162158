//! The section on the author's claims.

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::text::counted;

use super::markdown::{Section, and, share};
use crate::data::Data;
use crate::evidence::{Asserts, CLEAR_LEAD, Claim, Example, Test};
use crate::trends;

fn test(test @ Test { statement, asserts, cases, right, groups }: &Test) -> String {
    let (kind, baseline) = match asserts {
        Asserts::Sometimes => ("Sometimes", String::new()),
        Asserts::Always => ("Always", String::new()),
        Asserts::MoreThan(baseline) => {
            ("As a rule", format!(", against a baseline of {}", share(*baseline)))
        }
    };
    let range = groups.iter().copied().minmax().into_option().map(|(least, most)| {
        format!(", and from {} to {} by the number of purses", share(least), share(most))
    });
    format!(
        "- {statement}. *{kind}?* That is so in {} of {}{baseline}{}: {}.\n",
        share(*right),
        counted(*cases, "case"),
        range.unwrap_or_default(),
        test.verdict(),
    )
}

fn claim(claim: &Claim) -> String {
    let example = |Example { shows, command }: &Example| format!(" {shows}: `{command}`");
    format!(
        "### {id} is {verdict}\n\n> {text}\n\n{tests}\n{method}{example}",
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

    let verdicts = claims.iter().map(Claim::verdict).sorted().dedup_with_count();
    let verdicts = verdicts
        .map(|(len, verdict)| format!("{len} {} {verdict}", if len == 1 { "is" } else { "are" }));
    let standard = format!(
        "We judge each statement by what it asserts, which is why a rare trick can confirm one claim while a \
         near certainty falls short of another.\n\n\
         - What is said to happen *sometimes* needs one case, however rare. It is then *true as a possibility*.\n\
         - What is said to happen *always* is *true* only if no case is against it.\n\
         - Anything else is about the usual case. It is *true as a rule* if it beats its baseline by {lead:.0} percentage \
         points, and *false* if it falls as far short. Between those it is *close to chance*. The baseline \
         for advice is a move at random. For a statement with just two possible answers, it is 50%.\n\n\
         A claim gets the weakest verdict of its statements. But if some are true in one of these senses and others in none, it is *partly true*. The claims \
         are in our own English. S3 to S6 are about the standard stone game, in the positions that play can reach. \
         P2 to P6 are about 2 to 6 purses with up to 16 coins (data: [stones](stones-claims.jsonl), [purses](purses-claims.jsonl)).",
        lead = 100.0 * CLEAR_LEAD,
    );
    Ok(Section {
        title: "Is the author right about his games?",
        headline: format!("Mostly. Of his {} claims, {}.", claims.len(), and(verdicts)),
        commands: vec!["findings results --only standard --only purse-claims --only page".into()],
        paragraphs: [standard].into_iter().chain(claims.iter().map(claim)).collect(),
    })
}
