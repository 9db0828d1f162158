//! Matches against the engine: they end, and it gets its value.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use stonepurse::app::*;
use stonepurse::{Error, Purses, Side, Stones, Value};

use crate::support::{Tested, control};

/// A variant with its values.
pub struct Solved {
    pub game: Arc<dyn AnyGame>,
    pub values: Arc<dyn AnyValues>,
}

impl Solved {
    pub fn new(name: &str, flags: &str) -> Self {
        let words = flags.split_whitespace().map(|word| word.trim_start_matches("--"));
        let game = Registry::standard().kind(name).unwrap().game(&words.tuples().collect_vec());
        let game = game.unwrap();
        let values: Box<dyn AnyValues> = game.solve(Scope::Whole, &control()).unwrap();
        Self { game, values: values.into() }
    }

    fn engine(&self, level: Level, seed: Option<u64>) -> Opponent {
        let mut settings = OpponentSettings::default();
        settings.level = level;
        settings.varies = seed.is_some();
        settings.seed = seed;
        Opponent::knowing(self.game.clone(), self.values.clone(), &settings, &control())
    }

    pub fn perfect(&self) -> Opponent {
        self.engine(Level::Perfect, None)
    }

    pub fn begin(&self, from: &str, moves: &str) -> Match {
        let mut play = self.perfect().begin(from).unwrap();
        play.replay(moves.split_whitespace()).unwrap();
        play
    }

    fn value_for(&self, side: Side, play: &Match) -> Value {
        let position = play.position();
        self.values.value(&position.text).unwrap().unwrap().seen_by(side, position.to_move)
    }
}

fn played_out(mut play: Match, engine: &mut Opponent) -> Match {
    while play.ending().is_none() {
        engine.play(&mut play).unwrap();
    }
    play
}

/// The other player moves at random, or tries to draw the game out without losing value.
fn a_game_ends_with_the_value(solved: &Solved, seed: u64) -> Cause {
    let mut rng = Rng::with_seed(seed);
    let side = if rng.bool() { Side::Red } else { Side::Green };
    let is_stubborn = rng.u32(..4) == 0;
    let mut engine = solved.engine(Level::Perfect, Some(seed));
    let mut play = solved.begin(&solved.game.start(), "");
    let mut most = solved.value_for(side, &play);
    while play.ending().is_none() {
        assert!(play.plies().len() < 1500, "{} with seed {seed}", solved.game.flags());
        if play.position().to_move == side {
            engine.play(&mut play).unwrap();
        } else {
            let mut moves = solved.values.moves(&play.position().text).unwrap();
            let best = moves.iter().map(|choice| choice.value).max().unwrap();
            moves.retain(|choice| !is_stubborn || choice.value == best);
            play.play(&rng.choice(moves).unwrap().step).unwrap();
        }
        most = most.max(solved.value_for(side, &play));
    }
    let ending = play.ending().unwrap();
    assert!(
        ending.value.seen_by(side, Side::Red) >= most,
        "{} with seed {seed}",
        solved.game.flags()
    );
    ending.cause
}

fn a_thousand_games_end<G: Tested>() {
    let mut rng = Rng::with_seed(13);
    let standard = Solved::new(G::NAME, "");
    let mut causes =
        (0..1000).map(|seed| a_game_ends_with_the_value(&standard, seed)).collect_vec();
    for _ in 0..50 {
        let solved = Solved::new(G::NAME, &G::random_flags(&mut rng));
        causes.extend((0..10).map(|_| a_game_ends_with_the_value(&solved, rng.u64(..))));
    }
    for cause in [Cause::Finished, Cause::Repetition] {
        assert!(causes.contains(&cause), "{cause:?}");
    }
}

#[test]
fn a_thousand_games_of_stones_end_and_the_engine_gets_its_value() {
    a_thousand_games_end::<Stones>();
}

#[test]
fn a_thousand_games_of_purses_end_and_the_engine_gets_its_value() {
    a_thousand_games_end::<Purses>();
}

#[test]
fn forty_plies_without_progress_end_a_game_unless_there_is_a_gainer() {
    let solved = Solved::new("purses", "--purses 8 --coins 4");
    let walk = |from: &str, is_wanted: &dyn Fn(&MoveRecord) -> bool| {
        let mut play = solved.begin(from, "");
        while play.ending().is_none() && play.plies().len() < 45 {
            let mut moves = solved.values.moves(&play.position().text).unwrap().into_iter();
            let is_new = |to: &str| play.positions().iter().all(|earlier| earlier.text != to);
            let keeps_score =
                |to: &str| solved.game.position(to).unwrap().score == play.position().score;
            let step = moves.find(|choice| {
                is_wanted(choice)
                    && is_new(&choice.to)
                    && keeps_score(&choice.to)
                    && !choice.to.ends_with("over")
            });
            play.play(&step.unwrap().step).unwrap();
        }
        (play.plies().len(), play.ending().map(|ending| ending.cause))
    };
    let from = "0/0,0,1,1,1,1,0,0/0/r";
    assert_eq!(walk(from, &|choice| choice.value == Value::ZERO), (40, Some(Cause::Idleness)));
    assert_eq!(walk(from, &|_| true), (45, None));
}

#[test]
fn forced_passes_are_made_and_a_record_may_have_them_or_not() {
    let solved = Solved::new("stones", "--piles 3,4,5");
    let from = "0:0,0:0,0:0/0:9/r";
    let play = solved.begin(from, "1+1+1 1+2+0");
    let steps = |play: &Match| play.plies().iter().map(|ply| ply.step.clone()).join(" ");
    assert_eq!(steps(&play), "pass 1+1+1 pass 1+2+0 pass");
    assert!(play.plies().iter().all(|ply| ply.forced == (ply.side == Side::Red)));
    assert_eq!(solved.begin(from, &steps(&play)).plies(), play.plies());

    let mut play = solved.begin(from, "");
    assert!(matches!(play.replay(["pass", "pass"]), Err(Error::IllegalMove(_))));
    assert!(!play.undo(None));
}

#[test]
fn the_engine_ends_a_game_that_it_has_won() {
    let solved = Solved::new("purses", "--purses 5 --coins 8");
    let from = "5/0,0,2,0,0/1/r/passed";
    let best = solved.values.probe(from, &control()).unwrap().best;
    assert!(best.len() > 1 && best.contains(&"pass".into()) && best[0] != "pass", "{best:?}");
    for seed in [None, Some(1), Some(2), Some(3)] {
        let play = played_out(solved.begin(from, ""), &mut solved.engine(Level::Perfect, seed));
        assert_eq!(play.plies().len(), 1);
        assert_eq!(play.ending().unwrap().reason, "Both passed. Red banked 5, Green 1.");
    }
}

#[test]
fn the_engine_varies_only_when_asked_to() {
    let solved = Solved::new("purses", "");
    let start = solved.game.start();
    let opening = |seed| {
        let mut play = solved.begin(&start, "");
        solved.engine(Level::Perfect, seed).play(&mut play).unwrap();
        play.plies()[0].step.clone()
    };
    let best = solved.values.probe(&start, &control()).unwrap().best;
    assert!(best.len() > 1 && opening(None) == best[0]);
    assert!((0..40).map(Some).map(opening).sorted().dedup().eq(best));
}

#[test]
fn an_ending_says_who_won_by_what_score_and_why() {
    let ending = |name, flags, from: &str, moves| {
        let play = Solved::new(name, flags).begin(from, moves);
        let Ending { result, reason, .. } = play.ending().unwrap();
        format!("{result}: {reason}")
    };
    let small = "--piles 3,4,5";
    assert_eq!(
        ending("stones", small, "0:0,2:1,0:0/0:0/r", ""),
        "Red wins: Nobody can lay. Red captured 11, Green 10."
    );
    assert_eq!(
        ending("stones", small, "0:0,1:1,0:0/0:0/r", ""),
        "Green wins: Nobody can lay. Red captured 11, Green 11. Green laid last."
    );
    assert_eq!(
        ending(
            "stones",
            "--piles 2,2 --extra 1 --endless draw --stones 6",
            "0:0,0:0/4:5/r",
            "2+2 2+2 2+2 2+2"
        ),
        "the game is a draw: This position has come for the third time, so the game is scored as \
         it stands. Red captured 1, Green 2. In this variant endless play is a draw."
    );
    assert_eq!(
        ending("purses", "", "5/0,0,1/6/r", "c3r"),
        "Green wins: The common purses are empty. Red banked 5, Green 7."
    );
    assert_eq!(
        ending("kalah", "--pits 2 --seeds 2", "0,0/4/1,2/1/r", ""),
        "the game is a draw: Red's pits are empty. Red banked 4, Green 4."
    );
}

#[test]
fn weak_levels_make_small_errors_more_often_than_large_ones() {
    let solved = Solved::new("stones", "--piles 4,8,12");
    let from = "0:3,5:1,1:9/14:9/r";
    let record = solved.values.probe(from, &control()).unwrap();
    let losses = |level| {
        let mut engine = solved.engine(level, Some(1));
        let loss = |_| {
            let mut play = solved.begin(from, "");
            engine.play(&mut play).unwrap();
            (record.value - solved.value_for(Side::Red, &play)).to_f64()
        };
        (0..2000).map(loss).collect_vec()
    };
    let worst = (record.value - record.moves.last().unwrap().value).to_f64();
    assert!(worst >= 15.0, "{worst}");
    let errors = [Level::Perfect, Level::Hard, Level::Medium, Level::Easy].map(|level| {
        let losses = losses(level);
        let within =
            |least, most| losses.iter().filter(|&&loss| least < loss && loss <= most).count();
        assert!(within(worst / 2.0, worst) * 4 <= within(0.0, worst / 2.0), "{level:?}");
        within(0.0, worst)
    });
    assert!(errors[0] == 0 && errors.is_sorted_by(|fewer, more| fewer < more), "{errors:?}");
}

#[test]
fn a_match_is_played_undone_and_reviewed() {
    let solved = Solved::new("stones", "--piles 3,6,9");
    let start = solved.game.start();
    let mut engine = solved.perfect();
    let mut play = solved.begin(&start, "");
    assert!(matches!(play.play("9+9+9"), Err(Error::IllegalMove(_))));
    play.play(&engine.hint(&start).unwrap().step).unwrap();
    assert!(!play.undo(Some(Side::Green)));
    assert!(play.undo(Some(Side::Red)) && play.position().text == start);

    let worst = solved.values.probe(&start, &control()).unwrap().moves.pop().unwrap();
    play.play(&worst.step).unwrap();
    let mut play = played_out(play, &mut engine);
    assert_eq!(play.ending().unwrap().value, worst.value);
    assert!(engine.play(&mut play).is_err());
    let slips = Review::of(&play, None, &mut engine).unwrap().slips;
    assert_eq!(slips.len(), 1);
    assert_eq!((slips[0].ply, slips[0].before.to_f64(), slips[0].after), (1, 3.5, worst.value));
    assert!(Review::of(&play, Some(Side::Green), &mut engine).unwrap().slips.is_empty());
}

#[test]
fn who_begins_is_explained_by_the_rule_that_applies() {
    for (flags, position, reason) in [
        ("", "0/1,2,9/0/-", "so Red, with the smaller, begins"),
        ("--starter stronger", "0/1,2,9/0/-", "so Green, with the larger, begins"),
        ("--tie green", "0/4,4,4/0/-", "That is a tie, so Green begins"),
        ("--starter red", "0/1,2,9/0/-", "In this variant Red always begins"),
    ] {
        let rule = Solved::new("purses", flags).values.start_rule(position).unwrap().unwrap();
        assert!(rule.reason.contains(reason), "{flags}: {}", rule.reason);
    }
}
