//! A recorded game, move by move.

use itertools::Itertools;
use serde::Serialize;

use super::judge::Judge;
use super::matches::{Match, Ply};
use super::transcript::Transcript;
use super::verdict::{Judgement, Verdict};
use crate::analysis::batch::Detail;
use crate::error::Result;
use crate::model::{Side, Value};
use crate::search::Bounds;

/// One move of a recorded game. It serialises as a line of `annotate --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Annotation {
    /// The game's number among those of its text, from 1.
    pub game: usize,
    /// The ply's number, from 1.
    pub ply: usize,
    /// The side that made the move.
    pub side: Side,
    /// The move.
    #[serde(rename = "move")]
    pub step: String,
    /// The value in the match before the move, for `side`. `None` if a search has not proved it.
    pub value: Option<Value>,
    /// How much the move lowers that value. `None` if a search has not proved it.
    pub loss: Option<Value>,
    /// The moves that would have kept the value. A search names one at most.
    pub best: Vec<String>,
    /// How serious the loss is.
    pub verdict: Verdict,
    /// The position before the move.
    pub position: String,
    /// What a search has proved of the values before and after the move. `None` if they are solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub searched: Option<Proved>,
}

/// The bounds of the values before and after a move, for the side that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Proved {
    /// The bounds before the move.
    pub before: Bounds,
    /// The bounds after the move.
    pub after: Bounds,
}

impl Transcript {
    /// Plays the record as a match, calls `take` with the annotation of each move in turn, and
    /// returns the match. `judge` must be of the transcript's variant.
    ///
    /// # Errors
    /// As the methods of [`Judge`], and [`Error::IllegalMove`](crate::error::Error::IllegalMove) if
    /// the record goes on after the match has ended.
    pub fn annotate(
        &self,
        judge: &mut Judge,
        take: &mut dyn FnMut(Annotation) -> Result<()>,
    ) -> Result<Match> {
        let play = self.as_match(judge)?;
        let judgements = judge.judge(&play, 0)?;
        let before = &self.positions()[..self.moves().len()];
        let mut judged = play.plies().iter().zip(judgements).take(before.len());
        let is_searched = judge.values().is_none();
        let mut annotate = |ply: &Ply, judgement: Judgement, mut best: Vec<String>| {
            let Judgement { before, after, verdict } = judgement;
            best.retain(|step| verdict == Verdict::Best || *step != ply.step);
            take(Annotation {
                game: self.number(),
                ply: ply.ply,
                side: ply.side,
                step: ply.step.clone(),
                value: before.value(),
                loss: judgement.loss(),
                best,
                verdict,
                position: play.positions()[ply.ply - 1].text.clone(),
                searched: is_searched.then_some(Proved { before, after }),
            })
        };
        if let Some(values) = judge.values() {
            let before: Vec<_> = before.iter().map(|text| judge.game.parse(text)).try_collect()?;
            values.probe_each(&before, Detail::Moves, &judge.control, &mut |record| {
                let (ply, judgement) = judged.next().expect("each position has its move");
                annotate(ply, judgement, judge.in_match(&play, ply.ply - 1, record?)?.best)
            })?;
        } else {
            for (ply, judgement) in judged {
                let best = judge.proved_move(&play, ply, judgement)?;
                annotate(ply, judgement, best.into_iter().collect())?;
            }
        }
        Ok(play)
    }

    fn as_match(&self, judge: &Judge) -> Result<Match> {
        let (game, from) = (judge.game.clone(), &self.positions()[0]);
        let mut play = match judge.values() {
            Some(values) => Match::new(game, from, Some(values.clone()))?,
            None => Match::unsolved(game, from)?,
        };
        match play.replay(self.moves().iter().map(|(_, step)| &**step)) {
            Err(error) => Err(error.within(format_args!("ply {}", play.plies().len() + 1))),
            Ok(()) => Ok(play),
        }
    }
}

impl Judge {
    /// A move that is proved to keep the value before `ply`, if one is found.
    pub(super) fn proved_move(
        &mut self,
        play: &Match,
        ply: &Ply,
        judgement: Judgement,
    ) -> Result<Option<String>> {
        if judgement.verdict == Verdict::Best {
            return Ok(Some(ply.step.clone()));
        } else if judgement.before.value().is_none() {
            return Ok(None);
        }
        let hint = self.advise(&play.until(ply.ply - 1))?;
        Ok((hint.is_proved && hint.step != ply.step).then_some(hint.step))
    }
}
