//! Session summaries and receipts.

use serde_json::Value;

use crate::home::*;

#[test]
fn a_receipt_is_recovered_once_into_the_project_that_left_it() {
    let home = Home::new();
    let api = home.checkout("api", Some("git@example.com:one/api.git")).env("AGENT_NAME", "coder");
    api.ok(&["pending", "--session-id", "Abc/1", "--summary", "Draft"]);
    api.ok(&["pending", "--session_id", "Abc/1", "--summary", "Final"]);
    let saved = home.read(".memory/pending/abc-1.json");
    let receipt: Value = serde_json::from_str(&saved).unwrap();
    assert_eq!(
        (&receipt["schema"], &receipt["status"], &receipt["title"]),
        (&1.into(), &"summary_pending".into(), &Value::Null)
    );

    let elsewhere = home.checkout("web", None);
    let children: Vec<_> =
        (0..6).map(|_| elsewhere.program(MAM).arg("recover").spawn().unwrap()).collect();
    let outputs = children.into_iter().map(|child| text(&child.wait_with_output().unwrap().stdout));
    assert_eq!(outputs.filter(|output| output == "recovered 1 pending summaries\n").count(), 1);
    let files = home.files();
    // A sync tool brings the receipt back.
    home.write(".memory/pending/abc-1.json", &saved);
    elsewhere.ok(&["recover"]);
    assert_eq!(home.files(), files);

    assert_eq!(elsewhere.titles(&["context"]), NONE);
    let note = &api.json(&["context"])["results"][0];
    assert_eq!(
        [&note["title"], &note["branch"], &note["agent"], &note["source"]],
        ["Final", "main", "coder", "recovered"]
    );
}

#[test]
fn one_conversations_receipt_never_replaces_anothers() {
    let home = Home::new();
    for (session, summary) in [
        ("a/b", "One"),
        ("a-b", "Two"),
        ("a-b", "Two again"),
        ("codex", "Three"),
        ("codex", "Four"),
        ("codex", "Four"),
    ] {
        home.ok(&["pending", "--session-id", session, "--summary", summary]);
    }
    assert_eq!(home.ok(&["recover"]), "recovered 4 pending summaries\n");
    assert_eq!(home.titles(&["search"]), ["Four", "One", "Three", "Two again"]);
    assert_eq!(home.titles(&["context"]), NONE);
}

#[test]
fn no_summary_saves_nothing_and_a_bad_receipt_stops_no_other() {
    let home = Home::with(&[(".memory/pending/bad.json", "{oops")]);
    write(&home.root.join("empty.txt"), " \n");
    for flags in [
        &[][..],
        &["--summary-file", ""],
        &["--summary-file", "absent"],
        &["--summary-file", "empty.txt"],
    ] {
        assert_eq!(
            home.ok(&[&["pending"], flags].concat()),
            "no summary supplied; nothing saved\n"
        );
    }
    write(&home.root.join("summary.txt"), utf16("完成了\r\n"));
    home.ok(&["pending", "--summary-file", "summary.txt"]);
    assert_eq!(home.ok(&["recover"]), "recovered 1 pending summaries\n");
    assert_eq!(home.titles(&["search"]), ["完成了"]);
    assert_eq!(home.read(".memory/pending/bad.json"), "{oops");
    assert_has(&home.ok(&["doctor"]), &["bad.json", "line 1"]);
}
