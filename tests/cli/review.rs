//! `mam review`, through a real pseudo-terminal.

use crate::{home::*, terminal::on_terminal};

fn with_status(home: &Home, status: &str) -> String {
    home.titles(&["list", "--status", status]).join(" ")
}

fn candidates(texts: &[&str]) -> Home {
    let home = Home::new();
    for (name, text) in ('a'..).zip(texts) {
        home.write(
            &format!("inbox/{name}.md"),
            format!("---\ncreated: 2027-01-01\nproposed_by: codex\ncues: [a-cue]\n---\n{text}"),
        );
    }
    home.env("AGENT_MEMORY_CONFIRM_BY", "human")
}

#[test]
fn twenty_candidates_take_twenty_keys() {
    let texts: Vec<String> = (0..20).map(|number| format!("word{number}")).collect();
    let home = candidates(&texts.iter().map(String::as_str).collect::<Vec<_>>());
    assert_has(
        &on_terminal(&home, "review", &"cr".repeat(10)),
        &["20/20", "by codex", "a-cue", "Decided on 20 notes; 0 left"],
    );
    assert_eq!(with_status(&home, "active"), "a c e g i k m o q s");
}

#[test]
fn arrows_and_enter_decide_and_undo_goes_back() {
    let home = candidates(&["One", "Two", "Three", "Four"]);
    on_terminal(&home, "review", "\r\x1b[C\r汉cusq");
    assert_eq!(
        ["active", "rejected", "candidate"].map(|status| with_status(&home, status)),
        ["a", "b", "c d"]
    );
}

#[test]
fn a_candidate_is_edited_moved_merged_or_put_in_anothers_place() {
    let home = candidates(&[
        "Staging listens on port 8443",
        "Retry failed uploads three times with backoff",
        "Draft wording",
    ])
    .env("EDITOR", "sed -i s/Draft/Final/");
    home.write("30-learnings/port.md", "Staging listens on port 8080");
    home.write("30-learnings/retry.md", "Retry failed uploads %% mine %%");
    assert_has(
        &on_terminal(&home, "review", "pmeo\rweb\rc"),
        &["Conflicts with", "port 8080", "Updates", "Final wording"],
    );
    assert_eq!(
        (with_status(&home, "active"), with_status(&home, "superseded")),
        ("a c retry".into(), "b port".into())
    );
    assert_has(
        &home.read("30-learnings/retry.md"),
        &["%% mine %%\n\nRetry failed uploads three times", "a-cue"],
    );
    assert_eq!(home.json(&["show", "c"])["project"], "web");
}

#[test]
fn a_replacement_shows_its_diff_and_a_due_note_comes_up() {
    let home = Home::with(&[
        ("30-learnings/old.md", "Ship on Monday"),
        ("30-learnings/due.md", "---\nreview_after: 2020-01-01\n---\nCheck me"),
    ]);
    home.ok(&["propose", "--supersedes", "old", "Ship on Friday"]);
    assert_has(
        &on_terminal(&home, "review", "cc"),
        &["-Ship on Monday", "+Ship on Friday", "due for review"],
    );
    assert_eq!(home.ok(&["review"]), "");
}

#[test]
fn confirming_a_conflict_offers_to_replace_and_a_bare_undo_asks() {
    let home = Home::with(&[
        ("30-learnings/old.md", "Use pnpm, not npm"),
        ("inbox/new.md", "Use npm, not pnpm"),
    ]);
    assert_has(
        &on_terminal(&home, "confirm new", "y\n"),
        &["Use pnpm, not npm", "Replace that note?"],
    );
    assert_has(
        &on_terminal(&home, "undo", "n\n"),
        &["confirm", "30-learnings/old.md", "nothing was changed"],
    );
    assert_eq!(with_status(&home, "active"), "new");
}
