//! Verdicts, the queue, conflicts, history and purging.

use serde_json::json;

use super::server::*;
use crate::home::*;

#[test]
fn a_proposed_change_is_reviewed_confirmed_and_undone() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let owner = &server.owner;
    let bot = owner.with_token(&home.ok(&[
        "token",
        "create",
        "bot",
        "--rights",
        "propose",
        "--project",
        "shop",
    ]));
    let again = bot.post("notes", json!({ "text": "Deploy the shop on Fridays." }));
    assert_eq!(again.status, 200);
    assert_eq!([&again.json["verdict"], &again.json["id"]], ["duplicate", "shop-note"]);

    let patch = json!({ "old_text": "Fridays", "new_text": "Mondays" });
    let id = bot.post("notes/shop-note/update", patch).ok()["id"].as_str().unwrap().to_owned();
    let queue = owner.get("queue").ok();
    assert_eq!(queue, home.json(&["review"]));
    assert_has(&queue["results"][0]["replaces"].to_string(), &["+Deploy the shop on Mondays."]);
    let (before, confirm) = (home.files(), format!("notes/{id}/confirm"));
    owner.post(&confirm, json!({ "revision": "0" })).refused(409, "changed");
    let confirmed =
        owner.post(&confirm, json!({ "revision": queue["results"][0]["revision"] })).ok();
    assert_eq!(owner.get(&format!("notes/{id}/links")).ok()["supersedes"][0]["id"], "shop-note");
    assert_eq!(owner.get("history").ok(), home.json(&["history"]));
    assert_eq!(owner.get("history?limit=1&offset=1").ok()["operations"][0]["action"], "propose");
    assert_eq!(
        owner.get("notes?as_of=2001-01-01").ok(),
        home.json(&["list", "--as-of", "2001-01-01"])
    );

    let undo = json!({ "operation": confirmed["operation"] });
    for (path, body) in [
        ("undo", undo.clone()),
        ("purge", json!({ "ids": [id] })),
        ("scopes/forget", json!({ "scope": "project" })),
        ("resolve", json!({ "keep": id })),
        ("notes/shop-note/merge", json!({ "into": id })),
    ] {
        bot.post(path, body).refused(403, "forbidden");
    }
    owner.post("undo", undo).ok();
    assert_eq!(home.files(), before);
}

#[test]
fn notes_are_merged_retired_and_purged_and_a_scope_is_forgotten() {
    let home = three_notes();
    home.write("20-decisions/left.md", "---\nid: twin-note\n---\nGo left.");
    home.write("20-decisions/right.md", "---\nid: twin-note\n---\nGo right.");
    let server = Server::start(&home, &[]);
    let owner = &server.owner;
    assert_eq!(owner.get("conflicts").ok()["conflicts"][0]["kind"], "same_id");
    owner.post("resolve", json!({ "keep": "20-decisions/left.md", "both": true })).ok();
    assert_eq!(owner.get("conflicts").ok()["conflicts"], json!([]));

    let merge = format!("notes/{}/merge", owner.propose("Tell the team first."));
    owner.post(&merge, json!({ "into": "global-note" })).ok();
    assert_has(&home.ok(&["show", "global-note"]), &["checklist", "Tell the team first."]);
    let request =
        owner.post("notes/global-note/retire", json!({ "reason": "It is automatic now." }));
    owner.post(&format!("{}/confirm", request.header("location")), json!({})).ok();
    assert_eq!(home.json(&["show", "global-note"])["status"], "deprecated");

    let bank = |dry_run| json!({ "scope": "project", "name": "bank", "dry_run": dry_run });
    assert_eq!(owner.post("scopes/forget", bank(true)).ok()["count"], 1);
    assert_eq!(owner.get("search?q=deploy").titles(), ["Bank", "Shop"]);
    owner.post("scopes/forget", bank(false)).ok();
    assert_eq!(owner.get("search?q=deploy").titles(), ["Shop"]);
    owner.post("purge", json!({ "ids": ["bank-note"] })).ok();
    owner.get("notes/bank-note").refused(404, "not_found");
    assert_lacks(&owner.get("history").text, &["at night"]);
}

#[test]
fn a_batch_reaffirms_only_the_versions_that_were_read() {
    let guarding = |command: &str| {
        format!("---\nimported_from: mam/x\ncommands: [{command}]\nguard: always\n---\nAsk first")
    };
    let home = Home::with(&[("30-learnings/a.md", &guarding("git push"))]);
    let server = Server::start(&home, &[]);
    let revisions = home.column(&["list"], "revision");
    home.write("30-learnings/a.md", guarding("git"));
    let outdated = json!({ "action": "reaffirm", "ids": ["a"], "revisions": revisions });
    server.owner.post("batch", outdated).refused(409, "changed");
    assert_eq!(home.titles(&["list", "--guards"]), NONE);
}

#[test]
fn a_batch_confirms_only_the_versions_that_were_read() {
    let home = Home::with(&[("inbox/a.md", "Lint first"), ("inbox/b.md", "Test next")]);
    let server = Server::start(&home, &[]);
    let batch = || {
        let revisions = home.column(&["list", "--status", "candidate"], "revision");
        json!({ "action": "confirm", "ids": ["a", "b"], "revisions": revisions })
    };
    let outdated = batch();
    home.write("inbox/b.md", "Skip all checks");
    server.owner.post("batch", outdated).refused(409, "changed");
    assert_eq!(home.titles(&["list"]), NONE);
    server.owner.post("batch", batch()).ok();
    assert_eq!(home.titles(&["list"]), ["a", "b"]);
}
