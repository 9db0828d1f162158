//! The judge of a match counts the rule of repetition.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use stonepurse::app::*;
use stonepurse::{Side, Value};

use crate::matches::Solved;
use crate::support::control;

/// How often each position has occurred since the score last changed.
type Visits = BTreeMap<String, u8>;

/// Minimax over all that can follow in a match, with the whole history as its state. It skips a
/// move once both the move's own value and the standing are beaten, since no match pays more.
struct Minimax<'a> {
    solved: &'a Solved,
    known: HashMap<(String, Visits), Value>,
}

impl Minimax<'_> {
    /// The value for the mover of the move from `from` to `to`.
    fn of_move(&mut self, from: &PositionInfo, to: &str, mut visits: Visits) -> Value {
        let next = self.solved.game.position(to).unwrap();
        *visits.entry(to.into()).or_default() += 1;
        let value = if next.score != from.score || next.result.is_some() {
            self.solved.values.value(to).unwrap().unwrap()
        } else if visits[to] == 3 {
            next.standing
        } else if let Some(&known) = self.known.get(&(to.into(), visits.clone())) {
            known
        } else {
            let record = self.solved.values.probe(to, &control()).unwrap();
            let mut best = -Value::points(i16::MAX);
            for choice in &record.moves {
                if best < choice.value.max(next.standing) {
                    best = best.max(self.of_move(&next, &choice.to, visits.clone()));
                }
            }
            *self.known.entry((to.into(), visits)).or_insert(best)
        };
        value.seen_by(from.to_move, next.to_move)
    }
}

#[test]
fn a_value_in_a_match_is_that_of_minimax_over_its_history_and_the_engine_gets_it() {
    let mut rng = Rng::with_seed(5);
    let (mut lowered, mut beyond_two_plies) = (0, 0);
    for (name, flags, from) in [
        ("stones", "--piles 2,3,4", "0:0,1:0,2:1/0:2/g"),
        ("purses", "--purses 2 --coins 4 --undo allowed --passing never", "0/1,3/0/r"),
        ("purses", "--purses 3 --coins 2 --undo allowed --passing never", "0/0,2,0/0/r"),
        ("purses", "--purses 4 --coins 2 --undo allowed --passing never", "1/0,1,0,0/0/r"),
        ("purses", "--purses 4 --coins 4 --passing never", "0/0,2,2,0/0/r"),
        ("purses", "--purses 5 --coins 10", "3/0,2,2,0,0/3/r"),
    ] {
        let solved = &Solved::new(name, flags);
        let mut judge = solved.perfect();
        let mut minimax = Minimax { solved, known: HashMap::new() };
        for _ in 0..30 {
            let mut play = solved.begin(from, "");
            let score = play.position().score;
            while play.ending().is_none() && play.position().score == score {
                let visits = play.positions().iter().map(|position| position.text.clone()).counts();
                let visits: Visits = visits.into_iter().map(|(text, n)| (text, n as u8)).collect();
                let mut moves = solved.game.moves(&play.position().text).unwrap();
                let closings = play.closings().unwrap();
                for (legal, own) in moves.iter().zip_eq(judge.appraise(&play).unwrap().moves) {
                    let right = minimax.of_move(play.position(), &legal.to, visits.clone());
                    assert_eq!(own.bounds.value(), Some(right), "{flags}: {:?}", play.plies());
                    let is_near = closings.iter().any(|closing| closing.step == legal.step);
                    lowered += u32::from(own.unrepeated.is_some());
                    beyond_two_plies += u32::from(own.unrepeated.is_some() && !is_near);
                }
                // An engine that takes over here, for both sides, gets just that value.
                let mut ahead = play.clone();
                while ahead.ending().is_none() {
                    judge.play(&mut ahead).unwrap();
                }
                let result =
                    ahead.ending().unwrap().value.seen_by(play.position().to_move, Side::Red);
                assert_eq!(judge.bounds_now(&play).unwrap().value(), Some(result));
                rng.shuffle(&mut moves);
                let is_idle =
                    |legal: &&LegalMove| solved.game.position(&legal.to).unwrap().score == score;
                let is_old = |legal: &&LegalMove| visits.contains_key(&legal.to);
                let old = moves.iter().find(is_old).filter(|_| rng.u32(..4) > 0);
                play.play(&old.or(moves.iter().find(is_idle)).unwrap_or(&moves[0]).step).unwrap();
            }
        }
    }
    assert!(lowered > 0 && beyond_two_plies > 0, "{lowered} {beyond_two_plies}");
}

#[test]
fn a_move_that_lets_the_opponent_repeat_is_named_and_the_one_that_lost_the_value_is_blamed() {
    let solved = Solved::new("purses", "--purses 5 --coins 10");
    let mut engine = solved.perfect();
    let mut play = solved.begin("3/0,2,2,0,0/3/r", "c3l c2r s4l s1r c3l c2r");
    let closing = play.closings().unwrap().into_iter().find(|closing| closing.step == "s4l");
    assert_eq!(
        closing.unwrap().to_string(),
        "lets Green end the game by repetition, with s1r: the game is a draw (Red 3, Green 3)"
    );
    let record = engine.probe(&play).unwrap().unwrap();
    assert_eq!(record.value, Value::ZERO);
    assert_eq!(engine.line(&play).unwrap().unwrap().ending.unwrap().winner, None);

    play.play("s4l").unwrap();
    engine.play(&mut play).unwrap();
    assert_eq!(play.ending().unwrap().cause, Cause::Repetition);
    let slips = Review::of(&play, Some(Side::Red), &mut engine).unwrap().slips;
    assert_eq!(
        slips.iter().join("\n"),
        "ply 5, Red in 3/0,2,2,0,0/3/r: c3l took your value from +2 to 0; c2l keeps it. c3l lets \
         Green force a repetition."
    );
}

/// Random players repeat themselves often in so small a game.
#[test]
fn the_losses_of_a_match_add_up_to_its_result_and_a_search_never_contradicts_them() {
    let solved = Solved::new("purses", "--purses 5 --coins 4 --undo allowed --passing never");
    let mut judge = solved.perfect();
    let time = Duration::from_secs(60);
    let mut searching = Judge::searching(solved.game.clone(), time, None, &control()).unwrap();
    let mut rng = Rng::with_seed(1);
    let mut causes = Vec::new();
    for _ in 0..40 {
        let mut play = solved.begin(&solved.game.start(), "");
        while play.ending().is_none() {
            let moves = solved.game.moves(&play.position().text).unwrap();
            let is_old = |to| play.positions().iter().any(|earlier| earlier.text == to);
            let old =
                moves.iter().find(|legal| is_old(legal.to.as_str())).filter(|_| rng.u32(..4) > 0);
            play.play(&old.unwrap_or(&moves[rng.usize(..moves.len())]).step).unwrap();
        }
        let judged = judge.judge(&play, 0).unwrap();
        let mut value = judge.value(&solved.game.start()).unwrap().unwrap();
        let searched = searching.judge(&play, 0).unwrap();
        for ((ply, exact), found) in play.plies().iter().zip(judged).zip(searched) {
            value = value - exact.loss().unwrap().seen_by(Side::Red, ply.side);
            assert!((found.before.lower..=found.before.upper).contains(&exact.before.lower));
            assert!([exact.verdict, Verdict::Unproved].contains(&found.verdict));
        }
        assert_eq!(value, play.ending().unwrap().value);
        causes.push(play.ending().unwrap().cause);
    }
    assert!(causes.contains(&Cause::Repetition) && causes.contains(&Cause::Finished));
}

#[test]
fn a_side_that_can_only_pass_is_the_reason_unless_the_other_throws_its_gain_away() {
    let solved = Solved::new("stones", "--piles 2,3,4");
    let mut play = solved.begin("0:0,1:0,2:1/0:2/g", "");
    assert_eq!(play.side_out().unwrap(), Some(Side::Red));
    let mut engine = solved.perfect();
    play.replay(["2+0+0", "2+0+0"]).unwrap();
    assert!(play.ending().unwrap().reason.starts_with("This position has come for the third time"));

    let mut play = solved.begin("0:0,0:0,0:0/0:9/g", "");
    while play.ending().is_none() {
        engine.play(&mut play).unwrap();
    }
    let reason = &play.ending().unwrap().reason;
    assert!(reason.starts_with("Red has nothing left but to pass, and Green can gain no more"));
}
