//! File names, sync debris, and files that cannot be read.

use std::fs;

use crate::home::*;

#[test]
fn similar_and_odd_names_are_different_notes() {
    let home = Home::new();
    let names =
        ["api_key.md", "api-key.md", "api key.md", "🦀.md", "+++.md", "LOUD.MD", "a [1] #2 50%.md"];
    for (number, name) in names.iter().enumerate() {
        home.write(&format!("30-learnings/{name}"), format!("marker{}", "z".repeat(number + 1)));
    }
    for (number, name) in names.iter().enumerate() {
        let path = format!("30-learnings/{name}");
        assert_eq!(
            home.column(&["search", &format!("marker{}", "z".repeat(number + 1))], "path"),
            [path.as_str()]
        );
        home.ok(&["pin", &path]);
    }
}

#[test]
fn any_title_gets_a_portable_name_of_its_own() {
    let home = Home::new();
    let long = ["甲", "乙"].map(|ending| "长".repeat(100) + ending);
    let titles = [
        "CON",
        "nul.txt",
        "Why? a:b",
        "ends with dot.",
        ".env rules",
        "C# | F#",
        "../up",
        "🔥🔥",
        "🔥🔥",
        "[[a]] ^b %%",
        &long[0],
        &long[1],
    ];
    for (number, title) in titles.into_iter().enumerate() {
        let saved = home.json(&["propose", "--text", &format!("body {number}"), "--title", title]);
        let name = saved["path"].as_str().unwrap().strip_prefix("inbox/").unwrap();
        assert!(
            name.len() <= 120
                && name.starts_with("20")
                && !name.contains(|c| "<>:\"/\\|?*#^[]% ".contains(c)),
            "{name}"
        );
        assert_eq!(home.json(&["show", saved["id"].as_str().unwrap()])["title"], title);
    }
    assert_eq!(home.titles(&["list", "--status", "candidate"]).len(), titles.len());
}

#[test]
fn composed_and_decomposed_names_are_one_note() {
    let (composed, decomposed) = ("30-learnings/caf\u{e9}.md", "30-learnings/cafe\u{301}.md");
    let home = Home::with(&[(composed, "marker")]);
    let id = home.column(&["search", "marker"], "id");
    fs::rename(home.vault.join(composed), home.vault.join(decomposed)).unwrap();
    assert_eq!(home.column(&["search", "marker"], "id"), id);
    for link in ["[[caf\u{e9}]]", "[[cafe\u{301}]]"] {
        assert_eq!(home.json(&["show", link])["id"], id[0]);
    }
    if cfg!(target_os = "linux") {
        home.write(composed, "marker");
        assert_eq!(home.column(&["search", "marker"], "path").len(), 2);
        assert_has(&home.ok(&["doctor"]), &["on macOS and Windows this name is the same"]);
    }
}

#[test]
fn letter_case_makes_no_twins() {
    let home = Home::with(&[
        ("Inbox/waiting.md", "marker"),
        ("30-Learnings/redis limits.md", "---\nid: r\ntitle: redis limits\n---\nx"),
    ]);
    assert_eq!(home.titles(&["context", "marker"]), NONE);
    home.ok(&["edit", "r", "--title", "Redis limits"]);
    assert_has(&home.ok(&["propose", "New"]), &["Inbox"]);
    assert_has(&home.ok(&["confirm", "waiting"]), &["30-Learnings"]);
    assert_eq!(fs::read_dir(&home.vault).unwrap().count(), 2);
    assert_eq!(home.titles(&["list"]), ["Redis limits", "waiting"]);
}

#[test]
fn filing_never_replaces_another_file() {
    let home = Home::with(&[("inbox/rule.md", "new"), ("30-learnings/Rule.md", "old")]);
    home.ok(&["confirm", "inbox/rule.md"]);
    assert_eq!(home.read("30-learnings/Rule.md"), "old");
    assert_eq!(home.titles(&["list"]), ["Rule", "rule"]);
    assert_eq!(home.ok(&["doctor"]), "no problems found\n");
}

#[test]
fn conflicts_are_listed_and_never_recalled() {
    let copy = "---\nid: rule-1\n---\nDeploy on Friday";
    let conflicts = [
        ("30-learnings/rule-LAPTOP.md", copy),
        ("30-learnings/rule 2.md", copy),
        ("30-learnings/rule.sync-conflict-20270105-101500-ABCDEFG.md", copy),
        ("30-learnings/plain (Laptop's conflicted copy 2027-01-05).md", "Deploy on Friday"),
        ("30-learnings/git.md", "<<<<<<< HEAD\nDeploy on Friday\n=======\nb\n>>>>>>> other\n"),
        ("30-learnings/merged.md", "---\nstatus: active\nstatus: rejected\n---\nDeploy on Friday"),
    ];
    let home = Home::with(&conflicts);
    home.write("30-learnings/rule.md", "---\nid: rule-1\n---\nNever deploy late");
    home.write(
        "30-learnings/Phase 2.md",
        "Deploy\n=======\n```\n<<<<<<< a\n=======\n>>>>>>> b\n```",
    );
    assert_eq!(home.column(&["context", "deploy", "--status", "all"], "path").len(), 2);
    assert_lacks(&home.ok(&["context"]), &["Friday"]);
    assert_has(&home.ok(&["doctor"]), &conflicts.map(|(path, _)| path));
    home.refused(&["confirm", "30-learnings/rule 2.md"]);
    home.ok(&["forget", "rule-1"]);
    for (path, text) in conflicts {
        assert_eq!(home.read(path), text);
    }
}

#[test]
fn a_repeated_id_hides_nothing_and_is_refused() {
    let paths = ["30-learnings/first.md", "30-learnings/second.md", "inbox/sec.md"];
    let home = Home::with(&paths.map(|path| (path, "---\nid: same\n---\nmarker")));
    assert_eq!(home.titles(&["context", "marker"]), ["first", "second"]);
    assert_has(&home.refused(&["confirm", "same"]), &paths);
    assert_has(&home.ok(&["doctor"]), &paths);
    home.ok(&["forget", home.vault.join(paths[0]).to_str().unwrap()]);
    assert_eq!(home.titles(&["context", "marker"]), ["second"]);
}

#[test]
fn nothing_outside_the_memory_folders_is_read_or_named() {
    let home = Home::with(&[
        ("Diary/day.md", "marker"),
        ("top.md", "marker"),
        ("30-learnings/.old/n.md", "marker"),
        ("30-learnings/n.txt", "marker"),
    ]);
    assert_eq!(home.titles(&["search", "marker", "--status", "all"]), NONE);
    home.write("30-learnings/day.md", "x");
    for name in [
        "Diary/day.md",
        "30-learnings/../Diary/day.md",
        "../30-learnings/day.md",
        "/elsewhere/30-learnings/day.md",
    ] {
        assert_has(&home.refused(&["forget", name]), &["not found"]);
    }
}

#[test]
fn included_folders_are_read_only_reference() {
    let home = Home::with(&[
        ("Notes/book.md", "---\nstatus: [Published]\nproject: x\naliases: [Tome]\n---\nmarker"),
        ("30-learnings/n.md", "marker"),
    ]);
    write(&home.root.join("outside/wiki.md"), "marker");
    home.settings("include: [Notes, ~/outside, ., 30-learnings, Missing]");
    assert_eq!(home.titles(&["search", "marker"]), ["book", "n", "wiki"]);
    assert_eq!(home.titles(&["context"]), ["n"]);
    assert_has(
        &home.ok(&["context", "tome"]),
        &["## book [reference; global]", "Read-only reference"],
    );
    assert_has(&home.refused(&["pin", "Notes/book.md"]), &["read-only"]);
    assert_has(&home.ok(&["doctor"]), &["Missing", "1 warning"]);
}

#[cfg(unix)]
#[test]
fn files_that_cannot_be_loaded_are_skipped_and_named() {
    use std::os::unix::fs::symlink;
    let levels: String = (1..9)
        .map(|level| format!("l{level}: &l{level} [{}]\n", format!("*l{}, ", level - 1).repeat(9)))
        .collect();
    let home = Home::with(&[
        ("30-learnings/good.md", "marker"),
        ("inbox/waiting.md", "marker"),
        ("30-learnings/.evicted.md.icloud", ""),
        ("30-learnings/bomb.md", &format!("---\nl0: &l0 x\n{levels}---\nmarker")),
        ("30-learnings/deep.md", &format!("---\na:\n{}x\n---\nmarker", "- ".repeat(20_000))),
        ("30-learnings/flow.md", &format!("---\na: {}\n---\nmarker", "[".repeat(20_000))),
        ("30-learnings/header.md", &format!("---\na: {}\n---\nmarker", "x".repeat(70_000))),
        ("30-learnings/binary.md", "marker\0\x01\x02\0\0x"),
    ]);
    let folder = home.vault.join("30-learnings");
    fs::File::create(folder.join("huge.md")).unwrap().set_len(1 << 32).unwrap();
    assert!(home.program("mkfifo").arg(folder.join("fifo.md")).status().unwrap().success());
    symlink(&folder, folder.join("loop")).unwrap();
    symlink("../inbox/waiting.md", folder.join("link.md")).unwrap();

    let output = home.run(&["search", "marker"]);
    assert_eq!(text(&output.stdout).lines().count(), 1, "{}", text(&output.stdout));
    // The file with zeros is loaded, but has no status by which it could be recalled.
    assert_eq!(home.column(&["list", "--status", "unknown"], "path"), ["30-learnings/binary.md"]);
    assert_eq!(
        text(&output.stderr),
        "warning: 9 files could not be searched; `mam doctor` says why\n"
    );
    let names = [
        "evicted.md: the note is unavailable",
        "bomb.md",
        "deep.md",
        "flow.md",
        "header.md",
        "binary.md",
        "huge.md",
        "fifo.md",
        "loop",
        "link.md",
    ];
    assert_has(&home.ok(&["doctor"]), &names);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_still_searched() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let home = Home::new();
    for name in [b"caf\xe9.md", b"caf\xe8.md"] {
        write(&home.vault.join("30-learnings").join(OsStr::from_bytes(name)), "marker");
    }
    assert_eq!(home.titles(&["search", "marker"]), ["caf%E8", "caf%E9"]);
}
