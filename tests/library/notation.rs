//! Notation, rule options and move generation.

use std::collections::HashMap;

use fastrand::Rng;
use stonepurse::*;

use crate::support::{Tested, control};

fn round_trips<G: Tested>() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..6 {
        let game = G::random(&mut rng);
        assert_eq!(G::from_flags(&game.flags()).unwrap().rules(), game.rules());
        let (solution, mut to_come) = (solve(&game, &control()).unwrap(), HashMap::new());
        for (at, position) in game.all_positions().into_iter().enumerate() {
            let value = solution.value(&position).unwrap() - game.standing(&position);
            assert_eq!(
                *to_come.entry(game.key(&position).unwrap()).or_insert(value),
                value,
                "the key of {position}"
            );
            for (step, next) in game.moves(&position).into_iter().filter(|_| at % 16 == 0) {
                let untidy = format!(" {} ", next.to_string().to_uppercase().replace('/', " / "));
                assert!(game.parse_position(&untidy).unwrap() == next, "{next}");
                assert!(
                    game.play(&position, &step.to_string()).unwrap() == next,
                    "{position} {step}"
                );
            }
        }
    }
}

#[test]
fn positions_and_moves_round_trip() {
    round_trips::<Stones>();
    round_trips::<Purses>();
    round_trips::<Kalah>();
}

/// Whatever is accepted prints back to itself, and can be played from.
fn survives<G: Variant>(flags: &str, text: &str) {
    let game = G::from_flags(flags).unwrap();
    if let Ok(position) = game.parse_position(text) {
        assert!(game.parse_position(&position.to_string()).unwrap() == position);
        assert_eq!(game.moves(&position).is_empty(), game.result(&position).is_some());
    }
    if let Ok(next) = game.play(&game.start(), text) {
        assert!(game.moves(&game.start()).iter().any(|legal| legal.1 == next));
    }
}

/// Any text, text from the notation's characters, or a position or a move with odd numbers in it.
fn random_text(rng: &mut Rng) -> String {
    const SHAPES: [&str; 11] = [
        "N:N,N:N/N:N/T",
        "N:N,N:N/N:N/T",
        "N/N,N/N/T",
        "N/N,N/N/T/passed",
        "N/N,N/N/T/over",
        "N/N,N/N/T/noN-N",
        "N,N/N/N,N/N/T",
        "N+N",
        "pN",
        "cNl",
        "sNr",
    ];
    const ODD_NUMBERS: [&str; 5] = ["4294967295", "65536", "256", "-1", ""];
    let fill = |rng: &mut Rng, place| match (place, rng.u8(..9)) {
        ('N', ..6) => rng.u8(..5).to_string(),
        ('N', 6) => rng.u16(..1000).to_string(),
        ('N', _) => rng.choice(ODD_NUMBERS).unwrap().into(),
        ('T', _) => rng.choice(["r", "g", "-"]).unwrap().into(),
        (other, _) => other.to_string(),
    };
    let len = rng.usize(..25);
    match rng.u8(..5) {
        0 => (0..len).map(|_| rng.char(..)).collect(),
        1 => (0..len).map(|_| *rng.choice(b"0123456789,:/+rgpcslno -").unwrap() as char).collect(),
        _ => rng.choice(SHAPES).unwrap().chars().map(|place| fill(rng, place)).collect(),
    }
}

#[test]
fn parsers_take_any_text() {
    let mut rng = Rng::with_seed(1);
    for text in (0..6000).map(|_| random_text(&mut rng)) {
        survives::<Stones>("--piles 4,5", &text);
        survives::<Purses>("--purses 2 --coins 6", &text);
        survives::<Kalah>("--pits 2 --seeds 3", &text);
    }
}

#[test]
fn an_illegal_move_is_explained_by_its_rule() {
    fn check<G: Variant>(flags: &str, cases: &[(&str, &str, &str)]) {
        let game = G::from_flags(flags).unwrap();
        for (position, step, rule) in cases {
            let error = game.play(&game.parse_position(position).unwrap(), step).err().unwrap();
            assert!(
                matches!(&error, Error::IllegalMove(why) if why.contains(rule)),
                "{position} {step}: {error}"
            );
        }
    }
    let (open, empty) = ("2:2,0:0,0:0/20:20/r", "2:2,0:0,0:0/0:20/r");
    check::<Stones>(
        "",
        &[
            (open, "0+3+0", "at least two piles"),
            (open, "2+1+0", "pile 1 has room for 1"),
            (open, "1+1+0", "3 to 4"),
            (open, "pass", "only when"),
            (empty, "1+1+1", "must pass"),
            ("0:0,0:0,0:0/0:0/r", "pass", "over"),
        ],
    );
    check::<Purses>(
        "--coins 6 --passing never",
        &[
            ("0/1,0,0/0/-", "c1l", "placed"),
            ("0/1,0,0/0/-", "p4", "1 to 3"),
            ("2/2,0,1/1/r", "p1", "carry or sow"),
            ("2/2,0,1/1/r", "c2l", "empty"),
            ("2/2,0,1/1/r", "s3l", "single coin"),
            ("2/2,0,1/1/r", "c1l", "where it began"),
            ("2/2,0,1/1/r/no3-2", "c3l", "undo"),
            ("2/2,0,1/1/r", "pass", "never"),
        ],
    );
}

#[test]
fn every_limit_holds_from_both_sides() {
    fn check<G: Variant>(pairs: &[(&str, &str)]) {
        for (inside, outside) in pairs {
            assert!(G::from_flags(inside).is_ok(), "{inside}");
            assert!(matches!(G::from_flags(outside), Err(Error::RuleOption(_))), "{outside}");
        }
    }
    check::<Stones>(&[
        ("--piles 2,2", "--piles 2"),
        ("--piles 2,2,2,2,2,2,2,2", "--piles 2,2,2,2,2,2,2,2,2"),
        ("--piles 2,100", "--piles 2,101"),
        ("--piles 2,3", "--piles 1,3"),
        ("--stones 1", "--stones 0"),
        ("--stones 1000", "--stones 1001"),
        ("--must 1", "--must 0"),
        ("--must 20", "--must 21"),
        ("--extra 20", "--extra 21"),
        ("--extra 0", "--extra 4294967295"),
        (
            "--piles 9,9,9,9,9,9,9,9 --must 8 --extra 2",
            "--piles 9,9,9,9,9,9,9,9 --must 8 --extra 3",
        ),
    ]);
    check::<Purses>(&[
        ("--purses 1", "--purses 0"),
        ("--purses 16", "--purses 17"),
        ("--coins 2", "--coins 0"),
        ("--coins 1000", "--coins 1002"),
        ("--coins 8", "--coins 7"),
    ]);
    check::<Kalah>(&[
        ("--pits 8", "--pits 9"),
        ("--pits 1", "--pits 0"),
        ("--seeds 21", "--seeds 22"),
    ]);
}

#[test]
fn positions_can_be_made_from_their_parts() -> Result<()> {
    let stones = Stones::from_flags("")?;
    let made = stones.position(&[[2, 0], [0, 3], [1, 1]], [27, 26], Side::Green)?;
    assert_eq!(made.to_string(), "2:0,0:3,1:1/27:26/g");
    let purses = Purses::from_flags("--purses 3 --coins 12")?;
    assert_eq!(purses.position([1, 2], &[4, 0, 5], Some(Side::Green))?.to_string(), "1/4,0,5/2/g");
    let kalah = Kalah::from_flags("--pits 2 --seeds 2")?;
    assert!(kalah.position([&[2, 2], &[2, 2]], [0, 0], Side::Red)? == kalah.start());

    let refusals = [
        stones.position(&[[5, 0], [0, 0], [0, 0]], [25, 30], Side::Red).err(),
        purses.position([0, 0], &[4, 0], None).err(),
        kalah.position([&[2, 2], &[4]], [0, 0], Side::Red).err(),
    ];
    assert!(refusals.iter().all(|error| matches!(error, Some(Error::ImpossiblePosition(_)))));
    Ok(())
}

#[test]
fn the_key_of_a_stone_position_turns_back_into_it() {
    let mut rng = Rng::with_seed(3);
    for game in (0..8).map(|_| Stones::random(&mut rng)) {
        for position in game.all_positions() {
            let turned_back = game.position_of(game.key(&position).unwrap());
            assert!(game.canonical(&turned_back) == game.canonical(&position), "{position}");
        }
    }
}
