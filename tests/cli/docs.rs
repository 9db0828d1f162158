//! Runs the commands that the manual shows, and compares what they print.
//!
//! In a `console` block, a line that begins with `$ ` is a command and the others are its output.
//! `...` stands for any text, or as a line of its own for any lines.

use std::fs;

use crate::{example, run_in, run_program};

fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once("...") else { return pattern == text };
    let rest =
        if head.is_empty() || head.ends_with('\n') { rest.trim_start_matches('\n') } else { rest };
    text.strip_prefix(head).is_some_and(|text| {
        (0..=text.len()).filter_map(|skip| text.get(skip..)).any(|text| matches(rest, text))
    })
}

#[test]
fn the_manual_is_true() {
    let (mut commands, docs) =
        (0, fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path()));
    for page in docs
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain(["README.md".into()])
    {
        let (folder, text) = (tempfile::tempdir().unwrap(), fs::read_to_string(&page).unwrap());
        for block in text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap())
        {
            for shown in block.split("\n$ ").skip(1) {
                let (command, expected) = shown.split_once('\n').unwrap_or((shown, ""));
                let ran = match command.split_once(' ').unwrap() {
                    ("stonepurse", arguments) => run_in(&folder, arguments, ""),
                    (name, arguments) => run_program(&example(name), &folder, arguments, ""),
                };
                assert!(
                    ran.code == 0 && matches(expected.trim_end(), ran.out.trim_end()),
                    "{page:?}: {command}\n{}{}",
                    ran.out,
                    ran.err
                );
                commands += 1;
            }
        }
    }
    assert!(commands >= 12);
}

#[test]
fn the_examples_of_the_findings_can_be_pasted() {
    let page = fs::read_to_string("results/README.md").unwrap();
    let probes: Vec<_> =
        page.split('`').filter_map(|code| code.strip_prefix("stonepurse probe ")).collect();
    assert!(probes.len() >= 6);
    probes
        .iter()
        .for_each(|arguments| _ = run_in(".", &format!("probe --json {arguments}"), "").record());
}

#[test]
fn the_tutorial_quotes_the_examples_as_they_are() {
    let words = |code: &str| code.split_whitespace().collect::<Vec<_>>().join(" ");
    let source = |name| words(&fs::read_to_string(format!("examples/{name}.rs")).unwrap());
    let source = ["subtraction", "connect4", "quixo"].map(source).concat();
    let page = fs::read_to_string("docs/library.md").unwrap();
    let tutorial = page.split("\n## ").find(|section| section.starts_with("A game of")).unwrap();
    let quotes: Vec<_> =
        tutorial.split("```rust").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(quotes.len() >= 4);
    for piece in quotes.iter().flat_map(|quote| quote.split("// ...")) {
        assert!(source.contains(&words(piece)), "{piece}");
    }
}

#[test]
fn a_pattern_can_fail() {
    assert!(
        matches("a ... s\n...\nend", "a 0.1 s\nx\ny\nend")
            && !matches("a\n...\nend", "a\nx")
            && !matches("a", "ab")
    );
}
