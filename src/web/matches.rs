//! The routes in which the engine plays or judges a match.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use stonepurse_engine::app::{AnyValues, Judge, Level, Match, Opponent, OpponentSettings, Review};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::Side;
use stonepurse_engine::runtime::Control;

use super::query::Query;
use super::response::{Response, success};

/// The seconds for the search of one position, unless the request names them, and the most that it
/// may name.
const SECONDS: f64 = 1.0;
const MOST_SECONDS: f64 = 600.0;
/// The most moves that the route `finish` makes. If it searches, they share the time of this many.
const MOST_FINISHING_MOVES: u32 = 400;
const FINISHING_SEARCHES: u32 = 20;

/// A request about a match.
pub(super) struct Question<'a> {
    pub query: &'a Query,
    /// `None` if the variant is too large to solve.
    pub values: Option<&'a Arc<dyn AnyValues>>,
    pub control: &'a Control,
}

impl Question<'_> {
    /// Replays the query's moves as far as they are legal. Also returns the error of the first
    /// illegal move, if there is one.
    pub(super) fn replay(&self) -> Result<(Match, Option<Error>)> {
        let Query { game, position, .. } = self.query;
        let mut play = match self.values {
            Some(values) => Match::new(game.clone(), position, Some(values.clone()))?,
            None => Match::unsolved(game.clone(), position)?,
        };
        match play.replay(self.query.moves().iter().map(|step| &**step)) {
            Err(error) if !error.is_wrong_request() => Err(error),
            replayed => Ok((play, replayed.err())),
        }
    }

    pub(super) fn replay_whole(&self) -> Result<Match> {
        let (play, refused) = self.replay()?;
        refused.map_or(Ok(play), Err)
    }

    pub(super) fn time(&self) -> Result<Duration> {
        let wanted = format!("seconds, up to {MOST_SECONDS}");
        match self.query.field("time", &wanted)?.unwrap_or(SECONDS) {
            seconds @ 0.0..=MOST_SECONDS => Ok(Duration::from_secs_f64(seconds)),
            _ => Err(Error::Request(format!("time takes {wanted}"))),
        }
    }

    /// A judge that searches each position for `time`, unless there are values.
    pub(super) fn judge(&self, time: Duration) -> Result<Judge> {
        let game = self.query.game.clone();
        match self.values {
            Some(values) => Ok(Judge::solved(game, values.clone(), self.control)),
            None => Judge::searching(game, time, None, self.control),
        }
    }

    fn opponent(&self, level: Level, time: Duration) -> Result<Opponent> {
        let mut settings = OpponentSettings::default();
        settings.level = level;
        settings.seed = self.query.field("seed", "a whole number")?;
        settings.varies = true;
        Ok(Opponent::of(self.judge(time)?, &settings))
    }

    fn level(&self) -> Result<Level> {
        Ok(self.query.field("level", "easy, medium, hard or perfect")?.unwrap_or_default())
    }
}

/// Answers with the engine's next move.
pub(super) fn reply(question: Question) -> Result<Response> {
    let mut opponent = question.opponent(question.level()?, question.time()?)?;
    let mut play = question.replay_whole()?;
    let before = play.plies().len();
    opponent.play(&mut play)?;
    Ok(success(&play.plies()[before]))
}

/// Answers with the plies that the engine makes for both sides, until the match is over.
pub(super) fn finish(question: Question) -> Result<Response> {
    let time = question.time()? * FINISHING_SEARCHES / MOST_FINISHING_MOVES;
    let mut opponent = question.opponent(question.level()?, time)?;
    let mut play = question.replay_whole()?;
    let before = play.plies().len();
    for _ in 0..MOST_FINISHING_MOVES {
        if play.ending().is_none() {
            opponent.play(&mut play)?;
        }
    }
    Ok(success(&json!({ "plies": play.plies()[before..] })))
}

pub(super) fn review(question: Question) -> Result<Response> {
    let side = match question.query.text("side") {
        Some("red") => Some(Side::Red),
        Some("green") => Some(Side::Green),
        Some("both") | None => None,
        Some(_) => return Err(Error::Request("side takes red, green or both".into())),
    };
    let mut judge = question.judge(question.time()?)?;
    Ok(success(&Review::of(&question.replay_whole()?, side, &mut judge)?))
}
