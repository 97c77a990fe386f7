//! The routes for notes: the cycle, pages, revisions and whole files.

use std::{fs, thread};

use serde_json::json;

use super::server::*;
use crate::home::*;

#[test]
fn a_note_is_proposed_confirmed_edited_and_forgotten() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let owner = &server.owner;
    let created = owner.post(
        "notes",
        json!({ "text": "队列 run on Postgres.", "type": "decision", "project": "shop" }),
    );
    assert_eq!((created.status, &created.json["status"]), (201, &json!("candidate")));
    let path = created.header("location");
    assert_eq!(owner.get("search?q=postgres").titles(), NONE);
    owner.post(&format!("{path}/confirm"), json!({})).ok();
    owner.send(&format!("PATCH {path}"), r#"{"title": "Queues", "tags": ["db"]}"#).ok();
    assert_eq!(owner.get("search?q=postgres").ok(), home.json(&["search", "postgres"]));
    assert_eq!(
        owner.get("search?q=postgres&tag=db&highlights=true").ok()["results"][0]["highlights"],
        json!([[10, 18]])
    );
    assert_eq!(
        owner.get("context?project=shop").ok(),
        home.json(&["context", "--project", "shop"])
    );
    assert_eq!(owner.get("recall?q=deploy").ok(), home.json(&["recall", "deploy"]));
    assert_eq!(
        owner.get("search?q=deploy&mode=keyword&explain=true").ok(),
        home.json(&["search", "deploy", "--explain"])
    );
    assert_eq!(
        owner.get("notes/shop-note/why?project=shop&prompt=fridays").ok(),
        home.json(&["why", "shop-note", "fridays", "--project", "shop"])
    );
    assert_has(
        &owner.get("preview?project=shop&prompt=deploy").ok()["start"].to_string(),
        &["on Fridays"],
    );
    assert_eq!(owner.get("projects").ok(), home.json(&["project", "list"]));
    assert_eq!(owner.get("notes/30-learnings%2Fall.md").ok(), home.json(&["show", "global-note"]));
    assert_eq!(
        owner.get("counts").ok()["by_scope"],
        json!({ "global": 1, "project:bank": 1, "project:shop": 2 })
    );
    owner.post(&format!("{path}/forget"), json!({})).ok();
    assert_eq!(owner.get("notes?status=deprecated,rejected").titles(), ["Queues"]);
}

#[test]
fn summaries_projects_and_the_index_have_routes_too() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let owner = &server.owner;
    let saved = owner
        .post("summaries?project=shop", json!({ "text": "Set password=hunter2hunter2 today." }))
        .ok();
    assert_has(&saved["notices"].to_string(), &["secret"]);
    owner.post("receipts?project=bank", json!({ "text": "Moved the ledger." })).ok();
    assert_eq!(owner.send("POST recover", "").ok()["recovered"], 1);
    owner.post("projects/rename", json!({ "old": "bank", "new": "ledger" })).ok();
    assert_eq!(home.json(&["show", "bank-note"])["project"], "ledger");
    assert_eq!(owner.send("POST index/rebuild", "").ok()["documents"], 5);
    assert_eq!(owner.get("status").ok()["documents"], 5);
    assert_eq!(owner.get("doctor").ok()["problems"], home.json(&["doctor"])["problems"]);
}

#[test]
fn a_batch_changes_all_its_notes_or_none() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let before = home.files();
    let batch = |ids| {
        server
            .owner
            .post("batch", json!({ "action": "edit", "ids": ids, "changes": { "tags": ["ops"] } }))
    };
    batch(["shop-note", "missing"]).refused(404, "not_found");
    assert_eq!(home.files(), before);
    batch(["shop-note", "bank-note"]).ok();
    assert_eq!(home.titles(&["list", "--tag", "ops"]), ["Bank", "Shop"]);
}

#[test]
fn following_the_links_gives_each_note_once() {
    let home = Home::new();
    for number in 0..25 {
        home.write(&format!("30-learnings/{number}.md"), format!("Fact {number}"))
    }
    let server = Server::start(&home, &[]);
    for first in ["notes?limit=10", "search?q=fact&limit=10"] {
        let (mut next, mut pages) = (Some(first.to_owned()), Vec::new());
        while let Some(path) = next {
            let page = server.owner.get(&path);
            let link = page.headers.get("link").map(|link| link.to_str().unwrap());
            next = link.map(|link| link.split(['<', '>']).nth(1).unwrap().to_owned());
            pages.push(page.titles());
        }
        assert_eq!(pages.iter().map(Vec::len).collect::<Vec<_>>(), [10, 10, 5]);
        let mut all = pages.concat();
        all.sort();
        assert_eq!(all, home.titles(&["list"]));
    }
}

#[test]
fn a_stale_write_is_refused_and_loses_nothing() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let read = server.owner.get("notes/global-note");
    let stale = server.owner.with("if-match", read.header("etag"));
    home.write("30-learnings/all.md", home.read("30-learnings/all.md") + "Written in Obsidian.\n");
    let before = home.files();
    for line in ["PATCH notes/global-note", "PUT notes/global-note/source"] {
        stale.send(line, r#"{"text": "Mine."}"#).refused(412, "changed");
        let with_revision = json!({ "text": "Mine.", "revision": read.json["revision"] });
        server.owner.send(line, with_revision.to_string()).refused(409, "changed");
    }
    stale.send("POST notes/global-note/forget", "").refused(412, "changed");
    server
        .owner
        .send("PUT notes/global-note/source", r#"{"text": "Mine."}"#)
        .refused(400, "invalid");
    assert_eq!(home.files(), before);

    let fresh =
        &server.owner.with("if-match", server.owner.get("notes/global-note").header("etag"));
    let mut statuses = thread::scope(|scope| {
        let edit = |number| {
            move || {
                fresh.send(
                    "PATCH notes/global-note",
                    json!({ "text": format!("Writer {number}") }).to_string(),
                )
            }
        };
        [1, 2, 3, 4]
            .map(|number| scope.spawn(edit(number)))
            .map(|writer| writer.join().unwrap().status)
    });
    statuses.sort();
    assert_eq!(statuses, [200, 412, 412, 412]);
}

#[test]
fn saving_a_whole_file_changes_only_the_edited_lines() {
    let home = Home::new();
    let old = "---\r\nid: odd-note # mine\r\n---\r\nOne %% hidden %%\r\nTwo\nThree\r\nFour";
    let new = old.replace("One", "Uno").replace("Four", "四");
    let encodings: [fn(&str) -> Vec<u8>; 3] =
        [|text| text.into(), |text| format!("\u{feff}{text}").into(), utf16];
    let server = Server::start(&home, &[]);
    for encode in encodings {
        home.write("30-learnings/odd.md", encode(old));
        let mut source = server.owner.get("notes/odd-note/source").ok();
        assert_eq!(source["text"], old.replace('\r', ""));
        source["text"] = new.replace('\r', "").into();
        server.owner.send("PUT notes/odd-note/source", source.to_string()).ok();
        assert_eq!(fs::read(home.vault.join("30-learnings/odd.md")).unwrap(), encode(&new));
    }
}

#[test]
fn writers_at_once_lose_nothing() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    thread::scope(|scope| {
        for client in 0..8 {
            let owner = &server.owner;
            scope.spawn(move || {
                for round in 0..3 {
                    let word = format!("marker{client}x{round}");
                    owner.post(&format!("notes/{}/confirm", owner.propose(&word)), json!({})).ok();
                    assert!(owner.get(&format!("search?q={word}")).titles().contains(&word));
                }
            });
        }
    });
    assert_eq!(home.titles(&["list"]).len(), 3 + 24);
}
