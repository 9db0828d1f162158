//! The program still makes the files that are published.

use std::fs;
use std::path::Path;
use std::process::Command;

const QUICK_PARTS: [&str; 5] = ["readings", "purse-claims", "purse-rule", "opening", "page"];
/// How the names of their files begin.
const QUICK_FILES: [&str; 7] = [
    "stones-readings",
    "purses-readings",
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
    for name in names.iter().filter(|name| !QUICK_FILES.iter().any(|quick| name.starts_with(quick)))
    {
        fs::copy(results.join(name), folder.path().join(name)).unwrap();
    }
    let made = Command::new(env!("CARGO_BIN_EXE_findings"))
        .arg(folder.path())
        .args(QUICK_PARTS.iter().flat_map(|part| ["--only", part]))
        .output()
        .unwrap();
    assert!(made.status.success(), "{made:?}");
    for name in &names {
        let [made, published] =
            [folder.path(), &results].map(|at| fs::read(at.join(name)).unwrap());
        assert!(made == published, "{name} differs");
    }
}
