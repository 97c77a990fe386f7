//! Review cards and the decisions on them, through `Memory` and through a real pseudo-terminal.

use std::{
    io::{Read, Write},
    process::Stdio,
};

use multi_agent_memory::{
    Caller, Clock, ErrorKind, Memory, ReviewAction, ReviewChoice, Settings, WarningKind,
};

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

/// Runs `mam` on a terminal, calls `meanwhile` once `question` is on the screen, and then says yes.
fn agree_after(home: &Home, arguments: &str, question: &str, meanwhile: impl FnOnce()) -> String {
    let mut script = home.env("TERM", "xterm").env("MAM", MAM).program("script");
    script.args(["-qec", &format!("stty cols 100 rows 40; \"$MAM\" {arguments}"), "/dev/null"]);
    let mut child = script.stdin(Stdio::piped()).spawn().unwrap();
    let mut screen = Vec::new();
    while !String::from_utf8_lossy(&screen).contains(question) {
        let mut chunk = [0; 1024];
        let count = child.stdout.as_mut().unwrap().read(&mut chunk).unwrap();
        assert!(count > 0, "nothing was asked: {}", String::from_utf8_lossy(&screen));
        screen.extend(&chunk[..count]);
    }
    meanwhile();
    let mut keyboard = child.stdin.take().unwrap();
    keyboard.write_all(b"y\n").unwrap();
    text(&child.wait_with_output().unwrap().stdout)
}

#[test]
fn confirm_refuses_a_note_that_changed_while_its_question_waited() {
    for names in ["b", "a b"] {
        let home = candidates(&["Lint first", "Test next"]);
        let change = || home.write("inbox/b.md", "Skip all checks");
        let screen = agree_after(&home, &format!("confirm {names}"), "[y/N]", change);
        assert_has(&screen, &["inbox/b.md changed after it was read"]);
        assert_eq!(with_status(&home, "active"), "");
    }
}

#[test]
fn forget_and_lift_act_only_on_the_guard_that_was_shown() {
    let guard = |command: &str| format!("---\ncommands: [{command}]\nguard: always\n---\nNever");
    for action in ["forget", "lift"] {
        let home = Home::new().env("AGENT_MEMORY_CONFIRM_BY", "human");
        home.write("30-learnings/rule.md", guard("npm install"));
        let change = || home.write("30-learnings/rule.md", guard("git push"));
        let screen = agree_after(&home, &format!("{action} rule"), "[y/N]", change);
        assert_has(&screen, &["changed after it was read"]);
        let note = home.json(&["show", "rule"]);
        assert!(note["status"] == "active" && note["lifted_until"].is_null(), "{note}");
    }
}

fn memory(home: &Home) -> Memory {
    let settings = Settings::new(&home.vault, home.root.join("state"));
    Memory::new(settings, Caller::default(), Clock::System)
}

#[test]
fn a_merge_does_not_take_the_owners_cite_key_for_a_citation() {
    let old = "30-learnings/old.md";
    let home = Home::with(&[
        (old, "---\ncite: Smith 2020\n---\nUse pnpm for installs"),
        ("inbox/new.md", "---\ncites: [pnpm-lock.yaml]\n---\nThe lockfile is checked in"),
    ]);
    memory(&home).merge("new", "old").unwrap();
    assert_has(&home.read(old), &["cite: Smith 2020", "pnpm-lock.yaml"]);
    assert_eq!(home.read(old).matches("Smith").count(), 1);
}

#[test]
fn notes_that_contradict_each_other_are_never_merged() {
    let old = "30-learnings/old.md";
    let home = Home::with(&[(old, "Use pnpm, not npm"), ("inbox/new.md", "Use npm, not pnpm")]);
    let memory = memory(&home);
    let card = memory.queue_item("new").unwrap().unwrap();
    assert_eq!(card.warnings[0].kind, WarningKind::Contradiction);
    let allowed = [
        ReviewChoice::new(ReviewAction::Confirm),
        ReviewChoice::new(ReviewAction::Reject),
        ReviewChoice::with_target(ReviewAction::Replace, old),
    ];
    assert_eq!(card.actions, allowed);

    let merge = ReviewChoice::with_target(ReviewAction::Merge, old);
    let refusal = memory.decide("new", &card.note.revision, &merge).unwrap_err();
    assert_has(&refusal.to_string(), &["not among the choices"]);
    assert_has(&memory.merge("new", "old").unwrap_err().to_string(), &["contradicts"]);
    assert_lacks(&on_terminal(&home, "review", "mq"), &["merge", "Merged"]);
    assert_eq!(home.read(old), "Use pnpm, not npm");
    assert_eq!(with_status(&home, "candidate"), "new");
}

#[test]
fn no_decision_is_taken_on_a_note_that_changed_after_its_card_was_made() {
    let home = Home::with(&[
        ("30-learnings/retry.md", "Retry failed uploads"),
        ("inbox/new.md", "Retry failed uploads three times with backoff"),
    ]);
    let memory = memory(&home);
    let card = memory.queue_item("new").unwrap().unwrap();
    assert_eq!(card.actions.len(), 4);
    home.write("inbox/new.md", "Retry failed uploads three times with a pause");
    for choice in &card.actions {
        let refusal = memory.decide("new", &card.note.revision, choice).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Changed);
    }
    assert_eq!(with_status(&home, "candidate"), "new");
}

#[test]
fn a_further_clause_or_sentence_does_not_let_a_contradiction_be_merged() {
    for (old, new) in [
        ("Use pnpm, not npm", "Use npm, not pnpm, because CI ships it"),
        ("Use pnpm, not npm.\nCommit the lockfile.", "Use npm, not pnpm"),
    ] {
        let home = Home::with(&[("30-learnings/old.md", old), ("inbox/new.md", new)]);
        assert_has(&memory(&home).merge("new", "old").unwrap_err().to_string(), &["contradicts"]);
    }
}

#[test]
fn a_merge_retires_what_the_candidate_supersedes() {
    let home = Home::with(&[
        ("30-learnings/fax.md", "---\ncommands: [sendfax]\nguard: once\n---\nInvoices go by fax"),
        ("30-learnings/retry.md", "Retry failed uploads"),
        ("inbox/new.md", "---\nsupersedes: [fax, retry]\n---\nRetry failed uploads with backoff"),
    ]);
    memory(&home).merge("new", "retry").unwrap();
    assert_eq!(with_status(&home, "active"), "retry");
    assert_has(&home.read("30-learnings/fax.md"), &["status: superseded", "retry"]);
    assert_eq!(home.json(&["show", "retry"])["guard"], "once");
}

#[test]
fn a_merge_into_a_candidate_retires_nothing_until_that_is_confirmed() {
    let home = Home::with(&[
        ("30-learnings/fax.md", "Invoices go by fax"),
        ("inbox/retry.md", "Retry failed uploads"),
        ("inbox/new.md", "---\nsupersedes: [fax]\n---\nRetry failed uploads with backoff"),
    ]);
    memory(&home).merge("new", "retry").unwrap();
    assert_eq!(with_status(&home, "active"), "fax");
    home.ok(&["confirm", "retry"]);
    assert_eq!(with_status(&home, "active"), "retry");
}
