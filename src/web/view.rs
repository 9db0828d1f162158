//! The answers about a match. They hold all that the page draws, so the page needs to know no
//! rules.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use stonepurse_engine::app::{
    AnyRules, AnyValues, BarredMove, Ending, Line, Match, MoveRecord, Opponent, OpponentSettings,
    Ply, Review, Score, Trail,
};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::{Side, Value};
use stonepurse_engine::runtime::Control;

use super::query::Query;
use super::response::{Form, Response, success};

/// For how many plies a start rule stays in view: until both sides have moved.
const START_RULE_PLIES: usize = 2;

/// A match, with the position after `at` of its plies.
#[derive(Serialize)]
struct View<'a> {
    rules: &'a AnyRules,
    guide: Vec<String>,
    plies: &'a [Ply],
    /// If a requested move was illegal, the reason. `plies` then stops before that move.
    refused: Option<String>,
    at: usize,
    position: &'a str,
    to_move: Side,
    parts: Vec<i32>,
    score: Option<Score>,
    value: Value,
    /// `value` in words.
    prospect: String,
    remark: Option<String>,
    /// The rule that picked who begins, if it applied here or up to `START_RULE_PLIES` plies
    /// earlier.
    start_rule: Option<StartRuleView>,
    /// The legal moves, in the order in which the game lists them.
    moves: Vec<MoveView>,
    barred: Vec<BarredMove>,
    ending: Option<&'a Ending>,
}

#[derive(Serialize)]
struct StartRuleView {
    reason: String,
    stakes: String,
}

#[derive(Serialize)]
struct MoveView {
    #[serde(flatten)]
    record: MoveRecord,
    is_best: bool,
    trail: Trail,
    /// The position after the move, as numbers. `score` is the score in that position.
    parts: Vec<i32>,
    score: Option<Score>,
}

/// Replays the query's moves as far as they are legal. Also returns the error of the first illegal
/// move, if there is one.
fn replay(query: &Query, values: &Arc<dyn AnyValues>) -> Result<(Match, Option<Error>)> {
    let mut play = Match::new(query.game.clone(), &query.position, Some(values.clone()))?;
    match play.replay(query.moves()) {
        Err(error) if !error.is_wrong_request() => Err(error),
        replayed => Ok((play, replayed.err())),
    }
}

fn replay_whole(query: &Query, values: &Arc<dyn AnyValues>) -> Result<Match> {
    let (play, refused) = replay(query, values)?;
    refused.map_or(Ok(play), Err)
}

/// Answers the route `match` with a `View`. That needs values but no distances, so it is quick in
/// any variant.
pub(super) fn of_match(
    query: &Query,
    values: &Arc<dyn AnyValues>,
    _: &Control,
) -> Result<Response> {
    let game = &*query.game;
    let (play, refused) = replay(query, values)?;
    let plies = play.plies();
    let at = query.parsed("at", "a whole number")?.unwrap_or(usize::MAX).min(plies.len());
    let here = &play.positions()[at];
    let position = &*here.text;
    let value = values.look_up(&game.parse(position)?)?;
    let ending = play.ending().filter(|_| at == plies.len());
    let mut moves = Vec::new();
    let mut barred = Vec::new();
    if ending.is_none() {
        for (record, legal) in values.moves(position)?.into_iter().zip(game.moves(position)?) {
            let is_best = record.value == value;
            moves.push(MoveView {
                record,
                is_best,
                trail: legal.trail,
                parts: game.parts(&legal.to)?,
                score: game.position(&legal.to)?.score,
            });
        }
        barred = game.barred(position)?;
    }
    let start_rules = play.positions()[at.saturating_sub(START_RULE_PLIES)..=at]
        .iter()
        .map(|earlier| values.start_rule(&earlier.text));
    let start_rule = start_rules.flatten_ok().next().transpose()?;
    Ok(success(&View {
        rules: &game.heading().rules,
        guide: play.guide(),
        plies,
        refused: refused.map(|error| error.worded(&Form)),
        at,
        position,
        to_move: here.to_move,
        parts: game.parts(position)?,
        score: here.score,
        value,
        prospect: game.result_in_words(value, here.to_move),
        remark: game.remark(position)?.filter(|_| ending.is_none()),
        start_rule: start_rule
            .map(|rule| StartRuleView { stakes: rule.stakes(), reason: rule.reason }),
        moves,
        barred,
        ending,
    }))
}

/// Answers the route `reply` with the engine's next move in the match.
pub(super) fn reply(
    query: &Query,
    values: &Arc<dyn AnyValues>,
    control: &Control,
) -> Result<Response> {
    let mut settings = OpponentSettings::default();
    settings.level = query.parsed("level", "easy, medium, hard or perfect")?.unwrap_or_default();
    settings.seed = query.parsed("seed", "a whole number")?;
    settings.varies = true;
    let mut play = replay_whole(query, values)?;
    let before = play.plies().len();
    Opponent::knowing(query.game.clone(), values.clone(), &settings, control).play(&mut play)?;
    Ok(success(&play.plies()[before]))
}

pub(super) fn review(
    query: &Query,
    values: &Arc<dyn AnyValues>,
    control: &Control,
) -> Result<Response> {
    let side = match query.text("side") {
        Some("red") => Some(Side::Red),
        Some("green") => Some(Side::Green),
        Some("both") | None => None,
        Some(_) => return Err(Error::Request("side takes red, green or both".into())),
    };
    let settings = &OpponentSettings::default();
    let mut judge = Opponent::knowing(query.game.clone(), values.clone(), settings, control);
    Ok(success(&Review::of(&replay_whole(query, values)?, side, &mut judge)?))
}

/// Answers the route `outlook` with the best line in the form for display: cut short if it is long,
/// and with how it ends.
pub(super) fn outlook(
    query: &Query,
    values: &Arc<dyn AnyValues>,
    control: &Control,
) -> Result<Response> {
    let line = values.best_line(&query.position, control)?;
    let steps = line.into_iter().map(|choice| choice.step).collect_vec();
    Ok(success(&Line::new(&*query.game, &query.position, &steps)?))
}
