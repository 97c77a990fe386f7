//! `mam why`.

use crate::{chat::Chat, home::*};

const ASK: &str = "run the zebra migration";

#[test]
fn each_reason_is_told() {
    let text = "The zebra migration needs a vacuum";
    let home = Home::with(&[
        (
            "30-learnings/good.md",
            &format!(
                "---\nid: an-id-that-makes-the-heading-too-long-for-the-least-budget\n---\n{text}"
            ),
        ),
        ("30-learnings/slight.md", "Run daily, and rest"),
        ("30-learnings/other.md", "Use tabs"),
        ("30-learnings/over.md", &format!("---\nexpires: 2020-01-01\n---\n{text}")),
        ("inbox/waiting.md", text),
        ("10-projects/web/theirs.md", text),
        ("90-sessions/summary.md", text),
    ]);
    let reason =
        |home: &Home, name| home.json(&["why", name, ASK])["reason"].as_str().unwrap().to_owned();
    let names = ["good", "slight", "other", "over", "waiting", "theirs", "summary"];
    assert_eq!(
        names.map(|name| reason(&home, name)),
        ["given", "below_gate", "no_match", "expired", "inactive", "other_scope", "search_only"]
    );
    assert_has(&home.ok(&["why", "good", ASK]), &["rank 1", "keywords 1.00", "in the brief"]);
    assert_eq!(
        home.json(&["why", "good", ASK])["parts"]["keywords"],
        home.json(&["context", ASK, "--explain"])["results"][0]["parts"]["keywords"]
    );
    let tight = home.env("AGENT_MEMORY_CONTEXT_BUDGET", "100");
    assert_eq!(
        (reason(&tight, "good"), tight.json(&["why", "good"])["reason"].to_string()),
        ("over_budget".into(), "\"over_budget\"".into())
    );
    Chat(home.clone(), "claude", "s").say(ASK);
    assert_eq!(reason(&home, "good"), "already_given");
    assert_has(&home.env("CLAUDECODE", "1").refused(&["why", "theirs"]), &["not found"]);
}

#[test]
fn a_recent_summary_is_explained_as_the_hook_treats_it() {
    let home = Home::with(&[("30-learnings/other.md", "Use tabs")]);
    let api = home.checkout("api", None);
    let text = "Migrated the zebra billing ledger to postgres partitions; the backfill is next";
    let saved = api.json(&["session-summary", "--text", text]);
    let prompt = "continue the zebra billing ledger backfill on postgres partitions";
    assert_eq!(api.json(&["why", saved["id"].as_str().unwrap(), prompt])["reason"], "given");
}

#[test]
fn a_bare_why_lists_this_projects_hooks_and_keeps_no_prompt() {
    let home =
        Home::with(&[("10-projects/api/Zebra rule.md", "The zebra migration needs a vacuum")]);
    let api = home.checkout("api", None);
    let chat = Chat(api.clone(), "codex", "s");
    chat.start();
    chat.say(&format!("{ASK} xylophone"));
    assert_has(
        &api.ok(&["why"]),
        &["codex", "start: ", "given  ", "prompt 1: nothing", "already given", "Zebra rule"],
    );
    assert_has(&home.checkout("web", None).ok(&["why"]), &["No hook has answered here"]);
    assert!(
        !files_under(&home.root.join(".local"))
            .values()
            .any(|bytes| text(bytes).contains("xylophone"))
    );
}
