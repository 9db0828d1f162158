//! The records and the text of each command.

use std::fs;

use serde_json::json;

use crate::{Ordered, keys, run, run_in};

#[test]
fn solve_gives_the_position_record_and_more() {
    let solved = run("solve stones --json --threads 3");
    let record = solved.record();
    assert!(solved.out.contains(r#""rules":{"piles":[5,10,15],"stones":30,"must":3,"#));
    assert_eq!(
        solved.keys(),
        "game rules position to_move value outcome plies plies_to_end score best moves line positions seconds threads kernel"
    );
    let rules = json!({"piles":[5,10,15],"stones":30,"must":3,"extra":1,"short_hand":"free","capture":"end","endless":"score","last_lay":"wins","margin":"exact"});
    assert_eq!(
        (&record["rules"], &record["best"], &record["threads"]),
        (&rules, &json!(["1+2+0"]), &json!(3))
    );
    assert_eq!(
        record["moves"][0],
        json!({"move":"1+2+0","to":"1:0,2:0,0:0/27:30/g","value":0.5,"outcome":"win","plies_to_end":null})
    );
    let endgame = run("solve --json kalah --up-to 4");
    assert_eq!(endgame.keys(), "game rules up_to positions seconds threads kernel");
    assert_eq!(endgame.record()["positions"], 1820);
}

#[test]
fn threads_change_nothing() {
    for game in ["stones --piles 3,4,5", "purses --purses 6", "kalah --pits 3"] {
        let lines = ["1", "64"].map(|threads| {
            run(&format!("solve {game} --json --threads {threads}")).record()["line"].take()
        });
        assert_eq!(lines[0], lines[1]);
    }
}

#[test]
fn the_start_rule_is_explained() {
    #[derive(serde::Deserialize)]
    struct WithRule {
        start_rule: Ordered,
    }
    for command in ["probe", "search"] {
        let answered = run(&format!("{command} purses 0/7,3/0/- --purses 2 --coins 10 --json"));
        let record = answered.record();
        assert_eq!(
            keys(&serde_json::from_str::<WithRule>(&answered.out).unwrap().start_rule),
            "red_carry green_carry begins red_begins green_begins"
        );
        assert_eq!(
            (&record["value"], &record["to_move"]),
            (&json!(2), &record["start_rule"]["begins"])
        );
    }
    assert!(run("solve purses").out.contains("begins stage two"));
}

#[test]
fn a_table_answers_as_a_fresh_solve_does() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run_in(&folder, arguments, "");
    run("solve purses --purses 4 --up-to 9 --save t.spt --json").record();
    let positions = "1/4,0,3,0/4/g 3/0,1,5,0/3/r/no2-1 3/0,1,5,0/3/r/passed --json";
    let fresh = run(&format!("probe purses --purses 4 {positions}"));
    assert_eq!(
        (fresh.lines().len(), run(&format!("probe --table t.spt {positions}")).out),
        (3, fresh.out)
    );
    assert_eq!(
        run("probe --table t.spt --coins 10 --json 1/4,0,3,0/2/g").record()["rules"]["purses"],
        4
    );
    run("probe --table t.spt").failed(2, "outside the table");
    assert_eq!(run("info t.spt --json").record()["up_to"], 9);
    assert!(run("verify t.spt --json").record()["values_checked"].as_u64() > Some(715));

    let searched =
        run("search purses --purses 4 --coins 14 --tie green --table t.spt --moves --json");
    assert_eq!(
        searched.keys(),
        "game rules position to_move value outcome exact lower upper score best nodes seconds stopped moves"
    );
    assert_eq!(
        searched.record()["value"],
        run("solve purses --purses 4 --coins 14 --tie green --json").record()["value"]
    );
    run("search purses --purses 4 --undo single --table t.spt").failed(2, "--undo");
    run("search stones --table t.spt").failed(2, "not of stones");
}

#[test]
fn a_search_that_runs_out_of_time_shows_no_value() {
    let record = run("search stones --piles 5,10,15,20,25,30 --time 0.2 --hash 1M --json").record();
    assert_eq!(
        json!([record["exact"], record["value"], record["outcome"], record["best"]]),
        json!([false, null, null, []])
    );
    assert!(record["guess"].is_string() && record["lower"].as_f64() < record["upper"].as_f64());
}

#[test]
fn an_outcome_is_not_told_as_a_margin() {
    let text = run("probe stones --piles 2,3,4 --endless draw 0:0,1:1,1:2/2:0/r").out;
    assert!(text.contains("Red wins (+1 for Red)"), "{text}");
}

#[test]
fn exports_have_their_columns() {
    let folder = tempfile::tempdir().unwrap();
    let told =
        run_in(&folder, "export purses --purses 2 --coins 4 --layer 1 --output rows.csv", "");
    assert!(told.err.contains("Writing 2 rows"), "{}", told.err);
    let expected = "position,value,outcome,best,red,purse1,purse2,green,to_come\n\
                    \"1/1,0/2/r\",0,draw,c1l,1,1,0,2,1\n\"1/0,1/2/r\",0,draw,c2l,1,0,1,2,1\n";
    assert_eq!(fs::read_to_string(folder.path().join("rows.csv")).unwrap(), expected);

    use parquet::file::reader::{FileReader, SerializedFileReader};
    run_in(&folder, "export purses --purses 2 --coins 4 --output rows.parquet --json", "").record();
    let reader =
        SerializedFileReader::new(fs::File::open(folder.path().join("rows.parquet")).unwrap())
            .unwrap();
    let rows: Vec<_> =
        reader.get_row_iter(None).unwrap().map(|row| row.unwrap().to_string()).collect();
    assert!(
        rows.len() == 15
            && rows[0].contains("best: null")
            && rows[1].contains(r#"best: "c1l", red: 1, purse1: 1"#),
        "{rows:?}"
    );
}

#[test]
fn every_command_has_examples() {
    for command in
        "solve probe search report sweep export info verify play serve bench completions".split(' ')
    {
        assert!(
            run(&format!("{command} --help"))
                .out
                .contains(&format!("Examples:\n  stonepurse {command}"))
        );
    }
    assert!(run("completions bash").out.contains("--short-hand"));
}

#[test]
fn the_signature_is_the_same_on_every_kernel() {
    for flags in ["", "--kernel portable --threads 5"] {
        let record = run(&format!("bench --signature --json {flags}")).record();
        assert_eq!(record["signature"], "77901-d930de24", "{flags}");
    }
}
