//! Runs the commands that the manual shows, and compares what they print.
//!
//! In a `console` block, a line that begins with `$ ` is a command and the others are its output.
//! `...` stands for any text, or as a line of its own for any lines.

use std::fs;

use crate::run_in;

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
            for example in block.split("\n$ stonepurse ").skip(1) {
                let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
                let ran = run_in(&folder, command, "");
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
    assert!(probes.len() >= 8);
    probes
        .iter()
        .for_each(|arguments| _ = run_in(".", &format!("probe --json {arguments}"), "").record());
}

#[test]
fn a_pattern_can_fail() {
    assert!(
        matches("a ... s\n...\nend", "a 0.1 s\nx\ny\nend")
            && !matches("a\n...\nend", "a\nx")
            && !matches("a", "ab")
    );
}
