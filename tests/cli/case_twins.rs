//! Sync and restore between a disk that tells letter case apart and one that does not.
//!
//! `tests/case` mounts the second kind, and runs these.

use std::fs;

use crate::{
    home::*,
    sync::{joined, notes, sync_in_turn, url},
};

/// A home whose vault is on the disk that ignores case.
fn ignoring_case() -> Home {
    let disk = std::env::var("MAM_TEST_CASELESS_DISK").unwrap();
    let on_disk = Home::inside(disk.as_ref());
    on_disk.ok(&["init"]);
    assert!(on_disk.vault.join("30-LEARNINGS").exists());
    on_disk
}

fn two_machines() -> (Home, Home, Home) {
    let (remote, [linux]) = joined();
    let laptop = ignoring_case();
    laptop.ok(&["sync", "--remote", &url(&remote)]);
    (remote, linux, laptop)
}

/// The texts of the learnings, sorted.
fn texts(home: &Home) -> Vec<String> {
    let learnings = notes(home).into_iter().filter(|(path, _)| path.starts_with("30-"));
    let mut texts: Vec<String> = learnings.map(|(_, text)| text).collect();
    texts.sort();
    texts
}

#[test]
#[ignore = "needs a disk that ignores case"]
fn a_rename_by_case_arrives_and_can_be_undone() {
    let (_remote, linux, laptop) = two_machines();
    linux.write("30-learnings/deploy.md", "No id");
    linux.write("30-learnings/api/keys.md", "---\nid: keys\n---\nHas an id");
    linux.write("30-learnings/api/plan.png", "picture");
    sync_in_turn(&[&linux, &laptop]);
    let before = notes(&laptop);

    for (old, new) in [("deploy.md", "Deploy.md"), ("api", "API")] {
        let folder = linux.vault.join("30-learnings");
        fs::rename(folder.join(old), folder.join(new)).unwrap();
    }
    linux.write("30-learnings/Deploy.md", "No id, and edited");
    sync_in_turn(&[&linux, &laptop]);
    let learnings = |home: &Home| {
        notes(home).into_iter().filter(|(path, _)| path.starts_with("30-")).collect::<Vec<_>>()
    };
    assert_eq!(learnings(&laptop), learnings(&linux));
    assert_has(&laptop.ok(&["sync"]), &["received 0 files, sent 0"]);

    laptop.ok(&["undo", "--yes"]);
    assert_eq!(notes(&laptop), before);
}

#[test]
#[ignore = "needs a disk that ignores case"]
fn twins_both_arrive_by_sync_and_by_restore() {
    let (_remote, linux, laptop) = two_machines();
    linux.write("30-learnings/todo.md", "lower");
    sync_in_turn(&[&linux, &laptop]);
    for (name, text) in [
        ("Todo.md", "upper"),
        ("caf\u{e9}.md", "composed"),
        ("cafe\u{301}.md", "decomposed"),
        ("web/a.md", "in web"),
        ("WEB/a.md", "in WEB"),
        ("WEB/b.md", "only in WEB"),
    ] {
        linux.write(&format!("30-learnings/{name}"), text);
    }
    let all = texts(&linux);
    let backup = linux.root.join("backup.zip");
    linux.ok(&["backup", "--output", backup.to_str().unwrap()]);

    linux.ok(&["sync"]);
    assert_has(&text(&laptop.run(&["sync"]).stderr), &["Todo.md is now 30-learnings/Todo-"]);
    sync_in_turn(&[&laptop, &linux, &laptop]);
    assert_eq!((texts(&linux), texts(&laptop)), (all.clone(), all.clone()));
    assert_eq!(laptop.read("30-learnings/todo.md"), "lower");
    assert_has(&laptop.ok(&["sync"]), &["received 0 files, sent 0"]);

    let restored = ignoring_case();
    for _ in 0..2 {
        restored.ok(&["restore", backup.to_str().unwrap()]);
        assert_eq!(texts(&restored), all);
    }
}

#[test]
#[ignore = "needs a disk that ignores case"]
fn a_project_can_be_renamed_by_case() {
    let home = ignoring_case();
    home.ok(&["remember", "--type", "project", "--project", "api", "Deploy on Fridays"]);
    home.ok(&["project", "rename", "api", "API"]);
    assert_eq!(home.column(&["list"], "project"), ["API"]);
}
