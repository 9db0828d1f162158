//! The answers that the page draws. They hold all that it shows, so the page needs to know no
//! rules.

use itertools::Itertools;
use serde::Serialize;
use stonepurse_engine::app::{
    AnyGame, AnyRules, Appraisal, AppraisedMove, BarredMove, BoundsRecord, Cause, Closing, Ending,
    Judge, Judgement, LegalMove, LineEnd, Match, Ply, PositionInfo, Score, Trail, image_of,
};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Side, Value};

use super::matches::Question;
use super::response::{Form, Response, success};

/// For how many plies a start rule stays in view: until both sides have moved.
const START_RULE_PLIES: usize = 2;

/// A match, with the position after `at` of its plies.
#[derive(Serialize)]
struct View<'a> {
    rules: &'a AnyRules,
    guide: Vec<String>,
    /// The game's verb for scoring, such as "captured".
    scored: &'static str,
    plies: Vec<PlyView<'a>>,
    /// If a requested move was illegal, the reason. `plies` then stops before that move.
    refused: Option<String>,
    at: usize,
    position: &'a str,
    to_move: Side,
    #[serde(flatten)]
    board: Board,
    /// Whether the variant is too large to solve. Values are then missing, unless the request has
    /// given a search some time.
    searched: bool,
    #[serde(flatten)]
    worth: Option<Worth>,
    /// The value in words, if it is proved.
    prospect: Option<String>,
    remark: Option<String>,
    /// The rule that picked who begins, if it applied here or up to `START_RULE_PLIES` plies
    /// earlier.
    start_rule: Option<StartRuleView>,
    /// The legal moves, in the order in which the game lists them.
    moves: Vec<MoveView>,
    barred: Vec<BarredMove>,
    /// The side that has nothing left but to pass.
    side_out: Option<Side>,
    ending: Option<&'a Ending>,
}

/// A position, for drawing.
#[derive(Serialize)]
struct Board {
    parts: Vec<i32>,
    /// The game's own board, as text or SVG.
    board: String,
    /// The address of an image that shows `board`, if that is SVG.
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<String>,
    score: Option<Score>,
}

/// What is proved of a value in the match.
#[derive(Serialize)]
struct Worth {
    #[serde(flatten)]
    proved: BoundsRecord,
    plies_to_end: Option<u32>,
}

#[derive(Serialize)]
struct StartRuleView {
    reason: String,
    stakes: String,
}

#[derive(Serialize)]
struct PlyView<'a> {
    #[serde(flatten)]
    ply: &'a Ply,
    /// What the ply has added to each side's score.
    scored: Option<Score>,
    #[serde(flatten)]
    judgement: Option<Judgement>,
}

#[derive(Serialize)]
struct MoveView {
    #[serde(rename = "move")]
    step: String,
    to: String,
    #[serde(flatten)]
    worth: Option<Worth>,
    /// Whether the move is proved to keep the value.
    is_best: bool,
    /// The game's own value of the move, if repetition changes it.
    unrepeated: Option<Value>,
    closing: Option<ClosingView>,
    trail: Trail,
    /// The position after the move.
    #[serde(flatten)]
    board: Board,
}

#[derive(Serialize)]
struct ClosingView {
    cause: Cause,
    /// What the move does, as in "ends the game by repetition: Red wins".
    text: String,
}

impl Board {
    fn of(game: &dyn AnyGame, position: &PositionInfo) -> Result<Self> {
        let text = &position.text;
        let board = game.board(text)?;
        Ok(Self { parts: game.parts(text)?, image: image_of(&board), board, score: position.score })
    }
}

/// `positions` has the position before the plies, and the one after each.
fn ply_views<'a>(plies: &'a [Ply], positions: &[PositionInfo]) -> Vec<PlyView<'a>> {
    let view = |(ply, (from, to)): (&'a Ply, (&PositionInfo, &PositionInfo))| {
        let gain = |(from, to): (Score, Score)| Score {
            red: to.red.saturating_sub(from.red),
            green: to.green.saturating_sub(from.green),
        };
        PlyView { ply, scored: from.score.zip(to.score).map(gain), judgement: None }
    };
    plies.iter().zip(positions.iter().tuple_windows()).map(view).collect()
}

fn move_views(game: &dyn AnyGame, now: &Match, known: Option<&Appraisal>) -> Result<Vec<MoveView>> {
    let closings = now.closings()?;
    let view = |(number, LegalMove { step, to, trail, .. }): (usize, LegalMove)| {
        let own: Option<AppraisedMove> = known.map(|known| known.moves[number]);
        let in_words =
            |own: &Closing| ClosingView { cause: own.ending.cause, text: own.to_string() };
        Ok(MoveView {
            worth: own
                .map(|own| Worth { proved: own.bounds.into(), plies_to_end: own.plies_to_end }),
            is_best: own.zip(known).is_some_and(|(own, all)| own.bounds.lower >= all.bounds.upper),
            unrepeated: own.and_then(|own| own.unrepeated),
            closing: closings.iter().find(|closing| closing.step == step).map(in_words),
            board: Board::of(game, &game.position(&to)?)?,
            step,
            to,
            trail,
        })
    };
    game.moves(&now.position().text)?.into_iter().enumerate().map(view).collect()
}

fn start_rule(judge: &mut Judge, now: &Match) -> Result<Option<StartRuleView>> {
    let recent = now.positions().iter().rev().take(START_RULE_PLIES + 1);
    let rule = recent.map(|position| judge.start_rule(&position.text)).flatten_ok().next();
    Ok(rule.transpose()?.map(|rule| StartRuleView { stakes: rule.stakes(), reason: rule.reason }))
}

/// Answers the route `match` with a `View`. That needs no distances, so with solved values it is
/// quick in any variant.
pub(super) fn of_match(question: Question) -> Result<Response> {
    let Question { query, values, .. } = question;
    let game = &*query.game;
    let (play, refused) = question.replay()?;
    let at = query.field("at", "a whole number")?.unwrap_or(usize::MAX).min(play.plies().len());
    let now = &play.until(at);
    let here = now.position();
    let mut plies = ply_views(play.plies(), play.positions());
    let (mut appraisal, mut rule) = (None, None);
    if values.is_some() || query.text("time").is_some() {
        let judge = &mut question.judge(question.time()?)?;
        appraisal = Some(judge.appraise(now)?);
        rule = start_rule(judge, now)?;
        let (judged, skipped) = match values {
            Some(_) => (&play, 0),
            None => (now, query.field("judge_after", "a whole number")?.unwrap_or(at).min(at)),
        };
        for (ply, judgement) in plies[skipped..].iter_mut().zip(judge.judge(judged, skipped)?) {
            ply.judgement = Some(judgement);
        }
    }
    let is_open = now.ending().is_none();
    let value = appraisal.as_ref().and_then(|known| known.bounds.value());
    Ok(success(&View {
        rules: &game.heading().rules,
        guide: play.guide(),
        scored: game.terms().scored,
        plies,
        refused: refused.map(|error| error.worded(&Form)),
        at,
        position: &here.text,
        to_move: here.to_move,
        board: Board::of(game, here)?,
        searched: values.is_none(),
        prospect: value.map(|value| game.result_in_words(value, here.to_move)),
        remark: game.remark(&here.text)?.filter(|_| is_open),
        start_rule: rule,
        moves: if is_open { move_views(game, now, appraisal.as_ref())? } else { Vec::new() },
        barred: if is_open { game.barred(&here.text)? } else { Vec::new() },
        side_out: now.side_out()?,
        ending: now.ending(),
        worth: appraisal
            .map(|known| Worth { proved: known.bounds.into(), plies_to_end: known.plies_to_end }),
    }))
}

#[derive(Serialize)]
struct LineView<'a> {
    plies: Vec<PlyView<'a>>,
    more: usize,
    #[serde(flatten)]
    end: LineEnd,
    ending: &'a Option<Ending>,
}

/// Answers the route `outlook` with the best line in the form for display: cut short if it is long,
/// and with how it ends. The answer is `null` if a search proves no line in time.
pub(super) fn outlook(question: Question) -> Result<Response> {
    let Question { query, .. } = question;
    let play = question.replay_whole()?;
    // Without moves, the line begins at the position itself, and so with any forced pass.
    let last = if query.moves().is_empty() { 0 } else { usize::MAX };
    let play = play.until(query.field("at", "a whole number")?.unwrap_or(last));
    let Some(line) = question.judge(question.time()?)?.line(&play)? else {
        return Ok(success(&()));
    };
    let texts = [&play.position().text].into_iter().chain(line.plies.iter().map(|ply| &ply.to));
    let positions: Vec<_> = texts.map(|text| query.game.position(text)).try_collect()?;
    let plies = ply_views(&line.plies, &positions);
    Ok(success(&LineView { plies, more: line.more, end: line.end, ending: &line.ending }))
}
