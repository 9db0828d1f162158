//! Mistakes in the code of a user's game, and files from before a change of its rules.

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use tempfile::TempDir;

use crate::{Run, example, values_of_moves};

/// A folder with a cache of its own, and the program that has the game `four`.
struct Workshop {
    folder: TempDir,
    program: PathBuf,
    change: &'static str,
}

impl Workshop {
    fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), program: example("heap"), change: "" }
    }

    /// Goes on with another build of the program, whose rules have this change.
    fn rebuild(&mut self, change: &'static str) {
        // Another process writes the copy, since a file that this one holds open could not be run.
        let name = format!("build-{change}");
        let copy = format!("cp '{}' {name} && echo {name} >> {name}", self.program.display());
        Command::new("sh").current_dir(&self.folder).args(["-c", &copy]).assert().success();
        (self.program, self.change) = (self.folder.path().join(name), change);
    }

    fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(&self.program);
        command.env("FOUR_CHANGE", self.change).env("XDG_CACHE_HOME", self.folder.path());
        Run::of(command.current_dir(&self.folder), arguments, "")
    }
}

/// Asserts that the run gave no value, but an error that names a board and has this cause.
#[track_caller]
fn assert_refused(run: Run, code: i32, cause: &str) {
    run.failed(code, cause);
    let is_board = |word: &str| word.matches(',').count() >= 2;
    assert!(run.out.is_empty() && run.err.split(' ').any(is_board), "{}{}", run.out, run.err);
}

#[test]
fn each_ordinary_mistake_ends_in_an_error_that_names_a_position() {
    let shop = Workshop::new();
    for (mistake, cause) in [
        ("diagonal", "its `canonical` form is"),
        ("key", "`key`"),
        ("bounds", "its `bounds` are 0 and 0"),
        ("halves", "its `bounds` are -0.5 and +0.5"),
        ("panic", "the column is full"),
    ] {
        for command in ["solve", "search", "check", "probe", "report"] {
            let run = shop.run(&format!("{command} four --width 6 --mistake {mistake}"));
            assert_refused(run, 2, cause);
        }
    }
    assert_refused(shop.run("solve four --mistake diagonal --save t.spt"), 2, "`canonical`");
    assert!(!shop.folder.path().join("t.spt").exists());
}

#[test]
fn a_wrong_shortcut_is_refused_or_not_taken() {
    let shop = Workshop::new();
    for (mistake, cause) in [
        ("foreseen", "`foreseen` gives 0, but it is worth"),
        ("candidates", "`for_each_candidate`"),
        ("silent", "`for_each_candidate` gives no move"),
        ("unmirrored", "`canonical_key`"),
    ] {
        for command in ["search", "check"] {
            assert_refused(shop.run(&format!("{command} four --mistake {mistake}")), 2, cause);
        }
    }
    // Only the solved values refute these two.
    for (mistake, cause) in [("rash", "`foreseen` gives 0"), ("lazy", "leaves out")] {
        assert_refused(shop.run(&format!("check four --mistake {mistake}")), 2, cause);
        let search = shop.run(&format!("search four --mistake {mistake} r,g,r, --moves --json"));
        let solve = shop.run("probe four r,g,r, --json").record();
        assert!(search.err.contains("search does without"), "{}", search.err);
        assert_eq!(values_of_moves(&search.record()), values_of_moves(&solve));
    }
}

#[test]
fn check_passes_only_sound_games() {
    let shop = Workshop::new();
    for game in [
        "four --width 3",
        "heap",
        "stones --piles 2,3,4",
        "purses --purses 3 --coins 6",
        "kalah --pits 3 --seeds 2",
    ] {
        let checked = shop.run(&format!("check {game} --json")).record();
        assert!(checked["whole"] == true && checked["positions"].as_u64() > Some(50), "{game}");
    }
    assert_refused(shop.run("check four --width 3 --mistake parser"), 2, "reads its text as");
    shop.run("check heap --fault collision").failed(2, "the space is wrong");
}

#[test]
fn a_table_is_held_against_the_rules_before_it_answers() {
    let mut shop = Workshop::new();
    let value = shop.run("solve four --save t.spt --json").record()["value"].clone();
    let is_proving = |shop: &Workshop| {
        let run = shop.run("probe --table t.spt --json");
        assert_eq!(run.record()["value"], value);
        run.err.contains("proved first")
    };
    assert!(!is_proving(&shop));
    shop.change = "columns";
    assert_refused(shop.run("probe --table t.spt"), 1, "solve it again");

    shop.rebuild("none");
    assert_eq!([is_proving(&shop), is_proving(&shop)], [true, false]);

    shop.rebuild("rare");
    for command in ["probe --table", "search four --table", "report --table", "verify"] {
        assert_refused(shop.run(&format!("{command} t.spt")), 1, "ggg,rrrr");
    }
}

#[test]
fn a_search_checkpoint_of_other_rules_or_of_another_program_is_not_believed() {
    const SEARCH: &str = "search four --no-table --checkpoint proofs --threads 1 --json";
    let mut shop = Workshop::new();
    let nodes = |shop: &Workshop| shop.run(SEARCH).record()["nodes"].as_u64().unwrap();
    let afresh = nodes(&shop);
    assert!(nodes(&shop) < afresh / 10);
    let written = fs::read(shop.folder.path().join("proofs")).unwrap();

    shop.change = "columns";
    assert_refused(shop.run(SEARCH), 1, "have changed since the checkpoint was written");

    shop.rebuild("none");
    assert_eq!(nodes(&shop), afresh);
    assert!(fs::read(shop.folder.path().join("proofs.old1")).unwrap() == written);
}

#[test]
fn an_unfinished_save_goes_on_only_in_the_same_program() {
    const SAVE: &str = "solve heap --fault dependency --save h.spt";
    let mut shop = Workshop::new();
    shop.run(SAVE).failed(2, "the space is wrong");
    shop.run(SAVE).failed(2, "Going on");
    shop.rebuild("none");
    shop.run(SAVE).failed(2, "begins again");
}
