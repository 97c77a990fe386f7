//! A vault written by the Python `mam` 0.2.2.

use std::path::Path;

use crate::home::*;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/python-0.2.2");

fn python_vault() -> Home {
    let home = Home::new();
    for (path, bytes) in files_under(&Path::new(FIXTURE).join("vault")).iter() {
        home.write(path, bytes);
    }
    home
}

#[cfg(unix)]
#[test]
fn the_same_script_prints_the_same() {
    let path = format!(
        "{}:{}",
        Path::new(MAM).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let home = python_vault().env("PATH", &path);
    let ours =
        text(&home.program("sh").arg(format!("{FIXTURE}/script.sh")).output().unwrap().stdout);
    let theirs = std::fs::read_to_string(format!("{FIXTURE}/transcript.txt")).unwrap();
    for (ours, theirs) in ours.split("\n$ ").zip(theirs.split("\n$ ")) {
        assert_eq!(ours, theirs);
    }
    assert_eq!(ours.len(), theirs.len());
}

#[test]
fn the_vault_opens_whole_with_the_corrections_to_scope() {
    let home = python_vault();
    let global = [
        "- Lists start with a dash",
        "007",
        "Deploy: staging first",
        "`cargo test` comes before each push",
        "null",
        "yes",
        "回答用中文，术语保留英文",
    ];
    assert_eq!(home.titles(&["context"]), global);
    assert_has(
        &home.ok(&["context", "--project", "billing"]),
        &["## Invoices are numbered by year [project; project]"],
    );
    assert_eq!(home.titles(&["list", "--status", "all"]).len(), 12);
    assert_has(
        &home.ok(&["doctor"]),
        &["a-fact-whose-project", "names no project", "1 error, 3 warnings"],
    );
    home.ok(&["recover"]);
    assert_eq!(home.titles(&["search", "登录"]), ["Late night"]);
}
