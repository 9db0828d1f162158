//! The author's claims S2 to S6.

use itertools::Itertools;
use stonepurse_engine::analysis::simulation::{SimulationSettings, simulate};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Game, Variant};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::{Indexed, Solution, Values, solve};
use stonepurse_engine::text::{count, listed, percent};
use stonepurse_games::stones::Stones;

use super::opening::first_take;
use super::survey::{Choices, Offers, Survey};
use super::takes_a_pile;
use crate::evidence::{Claim, Tally, Test};

const EXTRAS: [u32; 4] = [0, 1, 2, 3];

fn with_extra(game: &Stones, extra: u32) -> Result<Stones> {
    let mut rules = game.rules().clone();
    rules.extra = extra;
    Stones::new(rules)
}

/// The piles on which S2 is tested.
pub(crate) const S2_PILES: &str = "--piles 3..7,3..7,3..7";

/// Tests S2 on each of the `games`, with each of the [`EXTRAS`].
pub(crate) fn s2(games: &[Stones], control: &Control) -> Result<Claim> {
    let choices = |game, extra| Choices::over(&solve(&with_extra(game, extra)?, control)?, control);
    let series = |game| EXTRAS.into_iter().map(|extra| choices(game, extra)).try_collect();
    let all: Vec<Vec<Choices>> = games.iter().map(series).try_collect()?;
    let rises = |statement, tally: fn(&Choices) -> &Tally| {
        let steps = all.iter().flat_map(|series| {
            series.iter().map(|choices| tally(choices).share()).tuple_windows::<(_, _)>()
        });
        let rises = steps.clone().filter(|(fewer, more)| fewer < more).count();
        let falls = steps.filter(|(fewer, more)| fewer > more).count();
        Test::rather(statement, rises as u64, falls as u64)
    };
    Ok(Claim::new(
        "S2",
        "More extra stones make the game less predictable, and give a player more ways to turn it.",
        vec![
            rises(
                "With one more, the choice of move decides the outcome in more of the positions",
                |all| &all.decisive,
            ),
            rises("With one more, more of the won positions have several winning moves", |all| {
                &all.several_wins
            }),
        ],
        format!(
            "The cases are the steps from 0 up to 3 extra stones, in {} games with three small piles.",
            games.len()
        ),
    ))
}

fn s3(game: &Stones) -> Result<Claim> {
    let first_take = |extra| with_extra(game, extra).map(|game| first_take(&game));
    let plies: Vec<u32> = EXTRAS.into_iter().map(first_take).try_collect()?;
    let mut is_safe = Tally::default();
    let (game, start) = (&with_extra(game, 1)?, &game.start());
    for (step, _) in game.moves(start) {
        is_safe.add(!takes_a_pile(game, start, &step), String::new);
    }
    Ok(Claim::new(
        "S3",
        "With one extra stone, no pile can be taken by the first move.",
        vec![Test::always("An opening takes no pile", &is_safe)],
        format!(
            "The author adds that extras are reasonable as long as no pile can be taken within the first two \
             moves. That is a matter of taste, but the standard game itself falls short of it. With 0, 1, 2 and \
             3 extra stones, a pile can first be taken at move {}.",
            listed(&plies)
        ),
    ))
}

fn s4(solution: &Solution<Stones>, choices: &Choices, control: &Control) -> Result<Claim> {
    let control = &control.beside(solution.bytes());
    let perfect = SimulationSettings::new(5000, 0.0);
    let green_errs = simulate(solution, &perfect.with_errors(0.0, 0.1), control)?;
    let red_errs = simulate(solution, &perfect.with_errors(0.1, 0.0), control)?;
    Ok(Claim::new(
        "S4",
        "The winner is decided by skill at counting, which starts to tell once the piles are nearly full.",
        vec![
            Test::rather(
                "A player who never errs beats one who errs on a tenth of his moves",
                green_errs.red + red_errs.green,
                green_errs.green + red_errs.red,
            ),
            Test::more_than(
                "With the piles two thirds full, the choice of move decides the outcome",
                &choices.decisive_late,
                &choices.decisive_earlier,
            ),
        ],
        "The better player has each colour in half of the games. The baseline of the second is the share with emptier piles.",
    ))
}

fn s5(offers: &Offers) -> Claim {
    let Offers { cornered_loses, others_lose, cornered_gains, .. } = offers;
    Claim::new(
        "S5",
        "What matters is who makes the last move after which no capture is possible; the next player \
         then surely takes something.",
        vec![Test::more_than("A cornered player loses at least a stone over the rest of the game", cornered_loses, others_lose)],
        format!(
            "That the next player takes something is true by definition, so we test whether it matters. A \
             player is cornered if he can capture nothing and every lay offers a capture. The baseline is the \
             share for one who can capture nothing but has a safe lay. A cornered player gains a stone or \
             more in {}.",
            percent(cornered_gains.hits, cornered_gains.cases)
        ),
    )
    .shown_by("The cornered player gains here", cornered_gains.first.0.clone())
}

fn s6(Offers { pays, is_repaid, .. }: &Offers) -> Claim {
    Claim::new(
        "S6",
        "It can pay to offer a capture that needs fewer than `must` stones, since the rest of that turn \
         sets up a counter-capture.",
        vec![
            Test::sometimes("Only such an offer keeps the value", pays),
            Test::sometimes("Every way to accept it then allows a capture at once", is_repaid),
        ],
        format!("The cases are the {} positions with nothing to capture, a safe lay and such an offer.", count(pays.cases)),
    )
    .shown_by("Both are so here", is_repaid.first.0.clone())
}

/// The claims S3 to S6, which are about one variant.
pub(crate) fn all(
    solution: &Solution<Stones>,
    survey: &Survey,
    control: &Control,
) -> Result<Vec<Claim>> {
    Ok(vec![
        s3(solution.game())?,
        s4(solution, &survey.choices, control)?,
        s5(&survey.offers),
        s6(&survey.offers),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stones::opening::Ban;

    #[test]
    fn no_measure_depends_on_the_order_of_the_piles() {
        let control = &Control::new();
        let measures = ["2,3,5", "5,2,3", "3,5,2"].map(|piles| {
            let game = Stones::from_flags(&format!("--piles {piles}")).unwrap();
            let solution = solve(&game, control).unwrap();
            let survey = Survey::of(&solution, control).unwrap();
            let mut claims = all(&solution, &survey, control).unwrap();
            claims.push(s2(&[game], control).unwrap());
            let claims = claims.into_iter().map(|claim| (claim.tests, claim.method)).collect_vec();
            let Ban { two_plies, four_plies, .. } = Ban::of(&solution).unwrap();
            (claims, two_plies, four_plies)
        });
        assert!(measures.iter().all_equal(), "{measures:#?}");
    }
}
