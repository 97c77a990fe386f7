//! What `doctor` must not call well, and what must come back as it went out.

use crate::home::*;

#[test]
#[cfg(unix)]
fn a_memory_folder_that_is_a_dangling_link_is_reported() {
    let home = Home::with(&[("inbox/a.md", "A")]);
    std::os::unix::fs::symlink(home.root.join("unplugged"), home.vault.join("30-learnings"))
        .unwrap();
    assert_has(&text(&home.run(&["doctor"]).stdout), &["30-learnings", "leads to no folder"]);
}

#[test]
fn an_emptied_note_reaches_no_other_project() {
    let home = Home::new();
    let saved =
        home.json(&["remember", "--project", "bank", "--type", "decision", "Merger is in May"]);
    for left in ["", "\n\n", "---\n---\n"] {
        home.write(saved["path"].as_str().unwrap(), left);
        assert_lacks(&home.ok(&["context"]), &["merger"]);
        assert_has(&text(&home.run(&["doctor"]).stdout), &["the file is empty"]);
    }
}

#[test]
fn a_note_that_is_only_a_title_stays_so_through_an_export() {
    let (home, other) = (Home::new(), Home::new());
    for title in ["Use pnpm", "Use tabs"] {
        home.write(&format!("30-learnings/{title}.md"), format!("---\ntitle: {title}\n---\n"));
    }
    let file = other.root.join("export.jsonl");
    write(&file, home.ok(&["export", "--all"]));
    other.ok(&["import", "mam", file.to_str().unwrap(), "--confirm"]);
    assert_eq!(other.titles(&["list"]), ["Use pnpm", "Use tabs"]);
    assert!(other.read("30-learnings/Use pnpm.md").trim_end().ends_with("---"));
}

#[test]
fn only_a_persons_mark_keeps_what_looks_like_a_secret() {
    let home = Home::new();
    let marked = "The demo login\n\npassword=demo1234 <!-- mam:allow -->";
    let masked = home.run(&["remember", "The test login\n\npassword=test1234"]);
    assert_has(&text(&masked.stderr), &["line 3", "mam:allow"]);
    let id = home.env("CLAUDECODE", "1").id(&["propose", marked]);
    assert_lacks(&home.ok(&["show", &id]), &["demo1234"]);
    home.ok(&["remember", marked]);
    assert_has(&home.ok(&["context", "demo login"]), &["password=demo1234"]);
    assert_lacks(&home.ok(&["doctor"]), &["secret"]);
}
