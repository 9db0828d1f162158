//! The program still makes the files that are published.
//!
//! This is a unit test, since a test in `tests/` would have the program compiled a second time.

use std::fs;
use std::path::Path;

use crate::{Arguments, Part};

const QUICK_PARTS: [Part; 5] =
    [Part::Readings, Part::PurseClaims, Part::PurseRule, Part::Opening, Part::Page];
/// How the names of their files begin.
const QUICK_FILES: [&str; 8] = [
    "stones-readings",
    "stones-last-lay",
    "purses-weaker",
    "purses-claims",
    "purses-rule",
    "stones-replies",
    "stones-ban",
    "README",
];

#[test]
fn the_quick_findings_and_the_page_are_as_published() {
    let results = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../results");
    let folder = tempfile::tempdir().unwrap();
    let names: Vec<_> = fs::read_dir(&results)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    let is_made = |name: &str| {
        name.ends_with(".svg") || QUICK_FILES.iter().any(|quick| name.starts_with(quick))
    };
    for name in names.iter().filter(|name| !is_made(name)) {
        fs::copy(results.join(name), folder.path().join(name)).unwrap();
    }
    Arguments { folder: folder.path().into(), only: QUICK_PARTS.into(), memory: None }
        .run()
        .unwrap();
    for name in &names {
        let [made, published] =
            [folder.path(), &results].map(|at| fs::read(at.join(name)).unwrap());
        assert!(made == published, "{name} differs");
    }
}
