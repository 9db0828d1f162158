//! The sections on the stone game with other piles and hands.

use itertools::Itertools;
use stonepurse_engine::analysis::tally::Outcomes;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Value, Variant};
use stonepurse_engine::text::count;
use stonepurse_games::stones::{Rules, Stones};

use super::markdown::{Section, part_of, share, share_of, table, winners_by_reading};
use crate::data::{Data, Swept, mean_value, outcomes};
use crate::stones::wave::{
    HANDS, LARGER, LEAST_EXPLAINED, LEAST_NORM, MOST_OFF, SEEN, Wave, has_large_piles,
};
use crate::variants::STONE_READINGS;

type Games = Vec<Swept<Stones>>;

fn those(games: &[Swept<Stones>], is_chosen: impl Fn(&Rules) -> bool) -> Games {
    games.iter().filter(|row| is_chosen(row.game.rules())).cloned().collect()
}

fn drawn(games: &[Swept<Stones>]) -> Games {
    games.iter().filter(|row| row.value == Value::ZERO).cloned().collect()
}

/// Whether a player whose reserve is less than a turn can fill a pile with it.
fn has_a_small_pile(rules: &Rules) -> bool {
    rules.piles.iter().any(|&norm| norm < rules.must)
}

fn hand(rules: &Rules) -> String {
    match rules.extra {
        0 => format!("exactly {}", rules.must),
        extra => format!("{} to {}", rules.must, rules.must + extra),
    }
}

pub(super) fn winners(data: &Data) -> Result<Section> {
    let seen = data.sweep::<Stones>("stones-three-piles")?;
    let larger = those(&data.sweep("stones-wave-piles")?, |rules| rules.piles.len() == 3);
    let Outcomes { win, draw, loss } = outcomes(&seen);
    let band = |name: &str, games: &Games| {
        let all = outcomes(games);
        let [red, green] = [all.win, all.loss].map(|won| share_of(won, all.total()));
        [name.into(), count(all.total()), red, green, format!("{:+.1}", mean_value(games))]
    };
    let by_sum = [6..=20, 21..=27, 28..=34, 35..=45].map(|sums| {
        let games = those(&seen, |rules| sums.contains(&rules.piles.iter().sum::<u32>()));
        band(&format!("norms that add up to {} to {}", sums.start(), sums.end()), &games)
    });
    let of_small = |games: &[Swept<Stones>]| {
        let drawn = drawn(games);
        part_of(those(&drawn, has_a_small_pile).len() as u64, drawn.len() as u64)
    };
    let pool = data.sweep("stones-pool")?;
    let readings = [
        those(&seen, |rules| rules.piles.iter().all(|&norm| norm <= 12)),
        data.sweep("stones-three-piles-readings")?,
    ];
    Ok(Section {
        title: "Who wins with other piles?",
        headline: format!(
            "Mostly Green. Of the {} three-pile games with norms up to 15, Green wins {loss}, Red wins {win}, and \
             {draw} are drawn. That rests on our rule that the captures decide endless play.",
            seen.len()
        ),
        commands: vec![format!("stonepurse sweep stones {SEEN}")],
        paragraphs: vec![
            "Green's lead seems to fade in the largest of these games ([data](stones-three-piles.csv)). But it comes \
             back in [still larger ones](stones-wave-piles.csv), which we solved to test that. The fourth row \
             happens to hold two crests of the wave in the next section, and only one trough."
                .into(),
            table(
                ["games", "how many", "Red wins", "Green wins", "mean value"],
                by_sum.into_iter().chain([band("norms from 8, with one of 16 or 17", &larger)]),
            ),
            format!(
                "Draws come from a small pile, which allows endless play: a player with two stones left lays both \
                 in an empty pile of norm 2, takes it, and has them back. Indeed {} draws have such a pile. With \
                 other hands, any pile whose norm is below `must` does the same. Among {} \
                 [small games with various hands](stones-pool.csv), {} draws have one.",
                of_small(&seen),
                pool.len(),
                of_small(&pool),
            ),
            format!(
                "If endless play is a draw instead, the player who is behind escapes into it. These are the {} games with norms up to 12 \
                 ([data](stones-three-piles-readings.csv)):",
                readings[0].len()
            ),
            winners_by_reading(&readings.concat(), &STONE_READINGS),
        ],
    })
}

pub(super) fn wave(data: &Data) -> Result<Section> {
    let piles = data.sweep("stones-wave-piles")?;
    let with = |len| Wave::of(&those(&piles, |rules| rules.piles.len() == len));
    let seen = data.sweep("stones-three-piles")?;
    let [large, small] =
        [true, false].map(|is| Wave::of(&those(&seen, |rules| has_large_piles(rules) == is)));
    let by_piles = [
        (format!("three piles, norms {LEAST_NORM} to 15, where we first saw it"), large),
        (format!("three piles, with a norm below {LEAST_NORM}"), small),
        ("three larger piles".into(), with(3)),
        ("four piles, norms 6 to 9".into(), with(4)),
        ("two piles, norms 6 to 22".into(), with(2)),
    ];
    let all = data.sweep::<Stones>("stones-wave-hands")?;
    let hands = all.iter().map(|row| hand(row.game.rules())).unique();
    let by_hand =
        hands.map(|own| (Wave::of(&those(&all, |rules| hand(rules) == own)), own)).collect_vec();
    let others = by_hand.iter().filter(|(_, own)| *own != hand(&Rules::default())).collect_vec();
    let found = others.iter().filter(|(wave, _)| wave.is_found()).count();
    let row = |name: String, wave: &Wave| {
        [
            name,
            wave.predicted.to_string(),
            format!("{:.1}", wave.fitted),
            share(wave.explained),
            format!("{:+.1} / {:+.1}", wave.favoured, wave.others),
            if wave.is_found() { "yes" } else { "no" }.into(),
        ]
    };
    let rows = by_piles.iter().map(|(name, wave): &(String, Wave)| row(name.clone(), wave));
    let rows =
        rows.chain(by_hand.iter().map(|(wave, hand)| row(format!("a turn lays {hand}"), wave)));
    Ok(Section {
        title: "Is there a pattern in who wins?",
        headline: format!(
            "Yes, a tendency. As three piles grow from norm {LEAST_NORM} on, Red's value rises and falls in a wave. Its period \
             is 7 stones, one round of the shortest and the longest turn. Of {} other hands that we tried, {found} have a \
             wave with the period that this predicts.",
            others.len(),
        ),
        commands: vec![
            format!("stonepurse sweep stones {LARGER}"),
            format!("stonepurse sweep stones {HANDS}"),
            "findings results --only three-piles --only wave --only page".into(),
        ],
        paragraphs: vec![
            "A pile with four or more free places cannot be taken. So a pile of norm 10 holds six stones safely, and \
             the *safe room* of a game is the sum of such numbers: 1 + 6 + 11 = 18 in the standard game. The \
             opening is a struggle not to be the first who runs out of it. Whether Red lays 3 or 4, Green can \
             make the round up to 7. So if the safe room is a multiple of 7, or 1 or 2 more, Green can make Red run out \
             first. Otherwise Red can do that to Green, and we say that *the count favours Red*."
                .into(),
            "![The mean value of three-pile games, by their safe room](stones-three-piles.svg)".into(),
            "The count gets the period right, but not quite the place: the troughs come about one stone early. In the \
             larger games the period still holds, but the count no longer says who profits. With a small pile \
             there is no wave; note the scale of the last chart."
                .into(),
            "With another hand, the same count predicts a period of twice `must`, plus `extra`. We tested that on three piles \
             with norms from 6 to 12. The prediction holds only if a turn lays at least 3 stones and may lay \
             more. The top chart shows a failure, and the other two fit:"
                .into(),
            "![The mean value by the safe room, for three other hands](stones-hands.svg)".into(),
            table(
                ["games", "predicted period", "period that fits best", "share of the variance that it explains", "mean value, if the count favours Red / if not", "a wave?"],
                rows,
            ),
            format!(
                "The fit is a sine beside a straight line. We speak of a wave if it explains at least {} of the \
                 variance, and its period is within {} of the prediction (data: [piles](stones-wave-piles.csv), \
                 [hands](stones-wave-hands.csv)). The wave decides no single game, and Green may well win where the count favours Red. The count ignores \
                 that a turn needs two safe piles, and all that follows the first capture.",
                share(LEAST_EXPLAINED),
                share(MOST_OFF),
            ),
        ],
    })
}
