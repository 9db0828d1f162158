//! How well a rule of thumb plays, in matches against the solution.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use stonepurse_engine::analysis::choices::Evaluation;
use stonepurse_engine::analysis::tally::Outcomes;
use stonepurse_engine::app::{AnyGame, AnyValues, Match, Opponent, OpponentSettings, Scope};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::options::split_flags;
use stonepurse_engine::model::{BySide, Game, Side, Value};
use stonepurse_engine::runtime::{Control, threads};
use stonepurse_engine::solve::{Indexed, Solvable, solve};
use stonepurse_engine::text::ratio;

use crate::erring::USUAL_ERRS;
use crate::evidence::{Advice, Test};

/// The opponent's rates of errors.
pub(crate) const RATES: [f64; 7] = [0.0, 0.05, USUAL_ERRS, 0.2, 0.3, 0.4, 0.5];
/// The matches with each colour, at each rate.
pub(crate) const MATCHES: u64 = 1000;

/// A move that a rule of thumb weighs.
pub(crate) struct Candidate<'a, G: Game> {
    pub game: &'a G,
    pub from: &'a G::Position,
    pub step: &'a G::Move,
    pub to: &'a G::Position,
}

/// What a move from `from` to `to` adds to the mover's lead, in points.
fn gain<G: Game>(game: &G, from: &G::Position, to: &G::Position) -> i32 {
    let after = game.standing(to).seen_by(game.to_move(from), game.to_move(to));
    (after - game.standing(from)).halves() / 2
}

/// What the side to move gains in the next `plies` plies, if both sides play for that alone.
fn exchange<G: Game>(game: &G, from: &G::Position, plies: u32) -> i32 {
    if plies == 0 {
        return 0;
    }
    let mut most = None;
    game.for_each_move(from, |step, to| {
        most = most.max(Some(Candidate { game, from, step: &step, to: &to }.balance(plies)));
    });
    most.unwrap_or(0)
}

impl<G: Game> Candidate<'_, G> {
    /// What the mover gains, less what he loses, in this move and those that follow it: `plies`
    /// plies in all.
    pub(crate) fn balance(&self, plies: u32) -> i32 {
        let Self { game, from, to, .. } = *self;
        let later = exchange(game, to, plies - 1);
        gain(game, from, to) + if game.to_move(from) == game.to_move(to) { later } else { -later }
    }
}

/// A rule of thumb. It advises the moves of the highest worth, in which a later number breaks the
/// ties of an earlier one.
pub(crate) struct Rule<G: Game> {
    pub name: &'static str,
    pub text: &'static str,
    pub worth: fn(&Candidate<G>) -> [i32; 4],
}

impl<G: Game> Rule<G> {
    /// The advised moves, as indices in the list of the legal moves.
    fn advised(&self, game: &G, from: &G::Position) -> Vec<usize> {
        let moves = game.moves(from);
        let worth = |(step, to): &(_, _)| (self.worth)(&Candidate { game, from, step, to });
        let worths = moves.iter().map(worth).collect_vec();
        (0..moves.len()).max_set_by_key(|&at| worths[at])
    }
}

/// How one rule fares in one variant.
#[derive(Serialize, Deserialize)]
pub(crate) struct Strength {
    pub flags: String,
    pub name: String,
    /// How often the rule keeps the value, in the positions that players at [`USUAL_ERRS`] meet.
    pub keeps: Test,
    /// One for each of the [`RATES`].
    pub duels: Vec<Duel>,
}

/// The results of a rule against one opponent.
#[derive(Serialize, Deserialize)]
pub(crate) struct Duel {
    /// The opponent's rate of errors.
    pub errs: f64,
    pub as_red: Outcomes,
    pub as_green: Outcomes,
    /// The mean final value for the rule.
    pub mean_value: f64,
}

impl Duel {
    pub(crate) fn outcomes(&self) -> Outcomes {
        self.as_red + self.as_green
    }

    /// The rule's share of the points, where a draw counts as half a win.
    pub(crate) fn score(&self) -> f64 {
        let outcomes = self.outcomes();
        (outcomes.win as f64 + outcomes.draw as f64 / 2.0) / outcomes.total() as f64
    }
}

enum Player<'a, G: Game> {
    /// Plays best, but with this chance at random.
    Errs(f64),
    Follows(&'a Rule<G>),
}

/// A solved variant, in which matches are played.
struct Arena<'a, G> {
    game: &'a G,
    any_game: Arc<dyn AnyGame>,
    values: Arc<dyn AnyValues>,
    control: &'a Control,
}

impl<G: Solvable> Arena<'_, G> {
    fn play(&self, players: &BySide<Player<G>>, seed: u64) -> Result<Match> {
        let mut rng = Rng::with_seed(seed);
        let mut settings = OpponentSettings::default();
        (settings.varies, settings.seed) = (true, Some(rng.u64(..)));
        let mut engine =
            Opponent::knowing(self.any_game.clone(), self.values.clone(), &settings, self.control);
        let mut play = engine.begin(&self.any_game.start())?;
        while play.ending().is_none() {
            let from = &self.game.parse_position(&play.position().text)?;
            let moves = self.game.moves(from);
            let chosen = match players[play.position().to_move] {
                Player::Follows(rule) => rng.choice(rule.advised(self.game, from)),
                Player::Errs(chance) => (rng.f64() < chance).then(|| rng.usize(..moves.len())),
            };
            match chosen {
                Some(at) => play.play(&moves[at].0.to_string())?,
                None => engine.play(&mut play)?,
            }
        }
        Ok(play)
    }

    fn duel(&self, rule: &Rule<G>, errs: f64) -> Result<Duel> {
        let values_as = |side: Side| {
            let player = |own| if own == side { Player::Follows(rule) } else { Player::Errs(errs) };
            let players = &BySide::from_fn(player);
            threads::try_map(0..MATCHES, |number| {
                let play = self.play(players, 2 * number + side.index() as u64)?;
                Ok(play.ending().expect("the match is over").value.seen_by(side, Side::Red))
            })
        };
        let (red, green) = (values_as(Side::Red)?, values_as(Side::Green)?);
        let outcomes = |values: &[Value]| {
            values.iter().fold(Outcomes::default(), |sum, &value| sum + Outcomes::of(value))
        };
        let sum = red.iter().chain(&green).map(|value| value.to_f64()).sum();
        let mean_value = ratio(sum, 2 * MATCHES);
        Ok(Duel { errs, as_red: outcomes(&red), as_green: outcomes(&green), mean_value })
    }

    /// The positions of some matches between good players, each as often as it was met.
    fn met(&self) -> Result<Vec<G::Position>> {
        let players = &BySide::from_fn(|_| Player::Errs(USUAL_ERRS));
        let matches = threads::try_map(0..MATCHES, |seed| self.play(players, seed))?;
        let positions = matches.iter().flat_map(Match::positions);
        positions.map(|position| self.game.parse_position(&position.text)).collect()
    }
}

/// Measures each of the `rules` in `game`.
pub(crate) fn strengths<G: Solvable>(
    game: &G,
    rules: &[Rule<G>],
    control: &Control,
) -> Result<Vec<Strength>> {
    let solution = solve(game, control)?;
    let control = &control.beside(solution.bytes());
    let any_game = stonepurse_games::kind(G::NAME).game(&split_flags(&game.flags()))?;
    let values: Box<dyn AnyValues> = any_game.solve(Scope::Whole, control)?;
    let arena = Arena { game, any_game, values: values.into(), control };
    let met = arena.met()?;
    let strength = |rule: &Rule<G>| {
        let mut advice = Advice::default();
        for position in &met {
            let advised = rule.advised(game, position);
            advice.add(
                &Evaluation::of(&solution, position)?,
                |at| advised.contains(&at),
                String::new,
            );
        }
        Ok(Strength {
            flags: game.flags(),
            name: rule.name.into(),
            keeps: advice.test(rule.text),
            duels: RATES.iter().map(|&errs| arena.duel(rule, errs)).try_collect()?,
        })
    };
    rules.iter().map(strength).collect()
}
