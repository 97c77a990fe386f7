//! The server as a process: its channel, its company and its end.

use std::{fs, thread};

use serde_json::json;

use super::client::*;
use crate::home::*;

#[test]
fn every_protocol_version_is_spoken() {
    let home = Home::with(&[("30-learnings/port.md", "The port is 80.")]);
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut client = Client::spawn(&home, &["mcp"]);
        let server = client.initialize(version, json!({}));
        assert_eq!(server["protocolVersion"], version);
        assert_has(server["instructions"].as_str().unwrap(), &["memory_propose", "never confirm"]);
        assert_eq!(client.found("port"), ["port"]);
    }
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let mut client = Client::spawn(&home, &["mcp"]);
    let server = client.request("server/discover", json!({ "_meta": meta }));
    assert_has(&server.to_string(), &["2026-07-28", "memory_propose"]);
    let call = json!({ "_meta": meta, "name": "memory_search", "arguments": { "query": "port" } });
    assert_eq!(titles(&structured(&client.request("tools/call", call))), ["port"]);
}

#[test]
fn a_bad_message_gets_an_error_and_the_server_goes_on() {
    let home = Home::new();
    let mut client = Client::spawn(&home, &["mcp"]);
    client.send(r#"{"jsonrpc":"2.0","id":1,"result":{}}"#);
    client.initialize("2025-11-25", json!({}));
    let huge = "x".repeat(17 << 20);
    let oversized =
        format!(r#"{{"jsonrpc":"2.0","method":"ping","params":{{"a":"{huge}"}},"id":7}}"#);
    for (line, code, id) in [
        (b"{not json".to_vec(), -32700, json!(null)),
        (b"\xff\xfe\x00".to_vec(), -32700, json!(null)),
        (b"[".repeat(100_000), -32700, json!(null)),
        (b"[1]".to_vec(), -32600, json!(null)),
        (br#"{"jsonrpc":"2.0","id":"a","method":5}"#.to_vec(), -32600, json!("a")),
        (oversized.into_bytes(), -32600, json!(7)),
        (format!("{{\"a\":\"{huge}").into_bytes(), -32600, json!(null)),
    ] {
        client.send(line);
        let answer = client.receive();
        assert_eq!((&answer["error"]["code"], &answer["id"]), (&json!(code), &id), "{answer}");
    }
    for (tool, arguments, field) in [
        ("search", json!({ "query": {} }), "`query`"),
        ("search", json!({ "query": "x", "limit": -1 }), "`limit`"),
        ("search", json!({ "query": "x", "limit": "many" }), "`limit`"),
        ("search", json!({ "query": "x", "project": [] }), "`project`"),
        ("propose", json!({ "text": "x", "cues": "[\"a\"" }), "`cues`"),
        ("read", json!({}), "`id`"),
    ] {
        assert_has(&client.refused(tool, arguments), &[field]);
    }
    for (tool, arguments) in [("search", json!("x")), ("nothing", json!({}))] {
        assert_eq!(client.call(tool, arguments)["error"]["code"], -32602);
    }
    assert_eq!(client.request("no/such", json!({}))["error"]["code"], -32601);
    assert_has(&client.refused("propose", json!({ "text": &huge[..9 << 20] })), &["8 MiB"]);
    client.send("\r");
    client.send("\u{feff}{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"ping\"}\r");
    assert_eq!(client.receive()["result"], json!({}));
}

#[test]
fn a_running_server_sees_edits_and_outlives_its_index_and_its_vault() {
    let home = Home::with(&[("inbox/a.md", "The port is 80."), ("inbox/b.md", "The port is 81.")]);
    let mut client = Client::new(&home.env("RUST_LOG", "trace"));
    client.ok("confirm", json!({ "id": "a" }));
    client.ok("reject", json!({ "id": "b" }));
    home.write("30-learnings/c.md", "The port is 82.");
    home.write("30-learnings/broken.md", b"---\nstatus: [\n\xff\x00");
    let index = home.index();
    let whole = fs::read(&index).unwrap();
    for damage in [Some(&whole[..whole.len() / 2]), Some(b"junk"), None] {
        damage.map_or_else(|| fs::remove_file(&index), |bytes| fs::write(&index, bytes)).unwrap();
        assert_eq!(client.found("port"), ["a", "c"]);
    }
    home.ok(&["rebuild-index"]);
    assert_eq!(titles(&client.ok("list", json!({ "status": "rejected" }))), ["b"]);

    fs::rename(&home.vault, home.root.join("moved")).unwrap();
    assert_has(&Client::new(&home).refused("brief", json!({})), &["AgentMemory", "hint:"]);
    fs::rename(home.root.join("moved"), &home.vault).unwrap();
    let settings = home.settings("recall_limit: many\n");
    assert_has(&client.refused("brief", json!({})), &["recall_limit"]);
    home.refused(&["mcp"]);
    fs::remove_file(settings).unwrap();
    assert_eq!(client.found("port"), ["a", "c"]);
}

#[test]
fn servers_and_hooks_can_all_start_with_no_index_or_an_old_one() {
    let home = Home::with(&[("00-profile/port.md", "The port is 80.")]);
    let (home, index) = (&home, home.index());
    for round in 0..6 {
        fs::remove_file(&index).unwrap();
        if round % 2 == 1 {
            let old = rusqlite::Connection::open(&index).unwrap();
            old.execute_batch("CREATE TABLE notes (id); PRAGMA user_version = 0").unwrap();
        }
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| assert_eq!(Client::new(home).found("port"), ["port"]));
                scope.spawn(|| {
                    let hook =
                        home.piped(&["hook", "claude"], br#"{"hook_event_name":"SessionStart"}"#);
                    assert!(hook.status.success());
                    assert_lacks(&text(&[hook.stdout, hook.stderr].concat()), &["locked"]);
                });
            }
        });
        let database = rusqlite::Connection::open(&index).unwrap();
        let check = database.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0));
        assert_eq!(check.unwrap(), "ok");
    }
}

#[test]
fn two_servers_lose_none_of_each_others_notes() {
    let home = &Home::new();
    thread::scope(|scope| {
        for server in 0..2 {
            scope.spawn(move || {
                let mut client = Client::new(home);
                for number in 0..20 {
                    let text = format!("Shelf s{server}x{number} holds crate c{number}y{server}.");
                    client.ok("propose", json!({ "title": "Stock", "text": text }));
                }
            });
        }
    });
    assert_eq!(home.titles(&["list", "--status", "candidate"]).len(), 40);

    home.write("20-decisions/day.md", "Deploy on Tuesdays.");
    let (mut first, mut second) = (Client::new(home), Client::new(home));
    let revision = first.ok("read", json!({ "id": "day" }))["revision"].take();
    let change =
        |text| json!({ "id": "20-decisions/day.md", "revision": revision, "append": text });
    let candidate = first.ok("update", change("Tag it first."));
    let rival = second.ok("update", change("Warn the night shift."));
    first.ok("confirm", json!({ "id": candidate["id"] }));
    assert_has(&second.refused("update", change("Never at noon.")), &["changed"]);
    // An update that was waiting must not silently undo the one that was confirmed.
    second.call("confirm", json!({ "id": rival["id"] }));
    assert_has(&home.ok(&["context"]), &["Tag it first."]);
}

#[test]
fn the_server_ends_with_either_pipe_even_while_it_indexes() {
    let home = Home::new();
    assert_eq!(home.ok(&["mcp"]), "");
    for number in 0..300 {
        home.write(&format!("30-learnings/{number}.md"), "Some words.");
    }
    let index = home.index();
    for round in 0..30 {
        let _ = fs::remove_file(&index);
        let mut client = Client::new(&home);
        if round % 3 > 0 {
            client.post("tools/call", json!({ "name": "memory_status" }));
        }
        // `wait` would close the input, which half of these must end without.
        let input = client.server.stdin.take().filter(|_| round % 2 == 0 && cfg!(unix));
        client.output.take_if(|_| input.is_some());
        assert!(client.server.wait().unwrap().success());
    }
    home.ok(&["remember", "No lock is left."]);
    assert_eq!(home.json(&["status"])["documents"], 301);
}

#[test]
fn calls_sent_together_are_answered_in_order_before_the_end() {
    let home = Home::with(&[("inbox/port.md", "The port is 80.")]);
    let mut client = Client::new(&home);
    client.post("tools/call", json!({ "name": "memory_confirm", "arguments": { "id": "port" } }));
    client.post("tools/call", json!({ "name": "memory_search", "arguments": { "query": "port" } }));
    client.server.stdin.take();
    let mut answers = [client.receive(), client.receive()];
    answers.sort_by_key(|answer| answer["id"].as_u64());
    assert_eq!(titles(&structured(&answers[1])), ["port"]);
}
