//! `play`, through pipes.

use serde_json::json;

use crate::{run, run_in};

#[test]
fn a_piped_game_is_explained_and_reviewed() {
    let played =
        run_in(".", "play stones", "0+3+0\nnonsense\nhint\nmoves\n0+1+2\nundo\n1+2+1\nquit\n");
    for text in [
        "at least two piles",
        "is not a move",
        "Try 1+2+0",
        "* 1+2+0",
        "Green plays",
        "1+2+1 took your value from +0.5 to -0.5",
    ] {
        assert!(played.out.contains(text), "{text}: {}", played.out);
    }
    assert!(played.code == 0 && !played.out.contains("0+1+2 took"));
    let whole = run_in(".", "play purses --purses 1 --coins 2 --side green", "p1\npass\npass\n");
    assert!(
        whole.out.contains("begins stage two") && whole.out.contains("Play is over"),
        "{}",
        whole.out
    );
    let searched =
        run_in(".", "play stones --piles 20,30,40 --side green --time 0.1 --memory 64M", "hint\n");
    assert!(
        searched.out.contains("Red plays") && searched.out.contains("unproved"),
        "{}",
        searched.out
    );
}

#[test]
fn a_player_who_can_only_pass_is_not_asked() {
    let played = run("play stones 0:0,0:0,0:0/0:28/r");
    assert!(played.out.contains("Red has no other move, and passes."), "{}", played.out);
    assert!(played.out.contains("Play is over: Green wins."), "{}", played.out);
}

#[test]
fn a_script_may_still_type_forced_passes() {
    let play = |script| {
        run_in(".", "play stones --piles 3,4,5 0:0,0:0,0:0/0:9/r --side both --json", script)
    };
    let typed = play("pass\n1+1+1\npass\n1+2+0\npass\n");
    assert!(typed.out == play("1+1+1\n1+2+0\n").out && !typed.err.contains("Not played"));
    assert_eq!(typed.lines().len(), 6);
    assert!(play("pass\npass\n").err.contains("Not played: you may pass only"));
}

#[test]
fn json_has_a_line_for_each_move_and_then_the_end() {
    let script = "p1\nhint\nnonsense\np1\nundo\np1\npass\npass\n";
    let played = run_in(".", "play purses --purses 1 --coins 2 --side both --json", script);
    let lines = played.lines();
    assert_eq!(
        lines[0],
        json!({"ply": 1, "side": "red", "move": "p1", "to": "0/1/0/-", "forced": false})
    );
    assert_eq!(lines[2], json!({"undone_to": 1}));
    let last = played.out.lines().last().unwrap();
    assert!(last.starts_with(r#"{"over":true,"winner":null,"reason":"Both passed."#), "{last}");
    assert!(played.code == 0 && lines.len() == 7 && played.err.contains("Try p1"));
    assert_eq!(run("play purses --json").lines()[0]["over"], false);
}

#[test]
fn piped_play_varies_only_with_a_seed() {
    let opening = |seed: &str| {
        run(&format!("play purses --side green --json {seed}")).lines()[0]["move"].clone()
    };
    let first = &run("probe purses --json").record()["best"][0];
    assert!((0..4).all(|_| opening("") == *first));
    assert!((0..12).any(|seed| opening(&format!("--seed {seed}")) != *first));
    assert_eq!(opening("--seed 7"), opening("--seed 7"));
}

#[test]
fn a_table_needs_no_solve() {
    let played = run_in(".", "play --table tests/data/purses-v1.spt --side green", "rules\n");
    assert!(played.out.contains("Red plays p") && played.out.contains("Two passes in a row"));
    assert!(played.code == 0 && !played.err.contains("Solving"), "{}", played.err);
}

#[test]
fn a_best_line_says_that_it_repeats_and_is_cut_short() {
    let text = run("probe stones 0:0,0:0,0:0/0:28/r --line").out;
    assert!(
        text.contains("plies repeat for ever") && text.contains("more, which --json lists"),
        "{text}"
    );
    assert!(run("solve stones --piles 2,3,4").out.contains("Best play, to the end"));
}

#[test]
fn half_a_stone_is_never_called_the_margin() {
    let solved = run("solve stones").out;
    assert!(solved.contains("Red wins by 1 stone or by laying last"), "{solved}");
    assert!(solved.contains("Red wins. Nobody can lay. Red captured 19, Green 18."), "{solved}");

    for command in ["probe", "search"] {
        let ask = |position| run(&format!("{command} stones --piles 3,4 {position}"));
        // Both are worth +0.5 to Red.
        let by_a_stone = ask("1:1,1:0/0:0/r").out;
        assert!(by_a_stone.contains("Red wins. Nobody can lay. Red captured 6, Green 5.\n"));
        assert!(ask("1:1,0:0/0:0/g").out.contains("Red captured 6, Green 6. Red laid last."));
        assert!(ask("1:1,0:0/3:0/r").out.contains("Red wins by 4 or 5 stones"));
        assert_eq!(ask("1:1,0:0/3:0/r --json").record()["score"], json!({"red": 6, "green": 3}));
    }
}
