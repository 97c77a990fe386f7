//! Bad, large, slow and many requests are refused, and the server goes on.

use std::io::Write;

use serde_json::json;

use super::server::*;
use crate::home::*;

#[test]
fn a_bad_request_is_told_what_is_wrong() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let (owner, before) = (&server.owner, home.files());
    let deep = format!(r#"{{"supersedes": {}"#, "[".repeat(100_000));
    for (line, body, cause) in [
        ("POST notes", "{", "EOF"),
        ("POST notes", r#"{"text": "a"} x"#, "trailing"),
        ("POST notes", "[]", "not a JSON object"),
        ("POST notes", "", "missing field `text`"),
        ("POST notes", r#"{"text": 5}"#, "text: invalid type"),
        ("POST notes", r#"{"text": "a", "status": "active"}"#, "unknown field `status`"),
        ("POST notes", r#"{"text": "a", "importance": 7}"#, "importance"),
        ("POST notes", &deep, "recursion limit"),
        ("POST notes?projct=shop", r#"{"text": "a"}"#, "unknown field `projct`"),
        ("PATCH notes/shop-note", "{}", "what to change"),
        ("GET search?limit=-1", "", "limit"),
        ("GET search?type=poem", "", "poem"),
        ("GET search?status=odd", "", "`odd` is not a status"),
        ("GET search?projct=shop", "", "unknown field `projct`"),
        ("GET notes/%FF", "", "UTF-8"),
    ] {
        assert_has(&owner.send(line, body).refused(400, "invalid"), &[cause]);
    }
    owner.send("POST notes", b"{\"text\": \"caf\xe9\"}").refused(400, "invalid");
    owner
        .get("notes/..%2F..%2F..%2F.local%2Fshare%2Fmulti-agent-memory%2Ftoken")
        .refused(404, "not_found");
    owner.get("nowhere").refused(404, "no_route");
    owner.send("DELETE search", "").refused(405, "no_method");
    let session = owner.mcp();
    assert!((400..500).contains(&session.send("POST /mcp", "{").status));
    assert_eq!(session.call("search", json!({ "query": [] }))["result"]["isError"], true);
    assert_eq!(session.send("DELETE /mcp", "").status, 204);
    assert_eq!(home.files(), before);

    for body in [utf16("{\"text\": \"Café one\"}\r\n"), "\u{feff}{\"text\": \"Café two\"}".into()]
    {
        owner.send("POST notes", body).ok();
    }
    assert_eq!(owner.get("notes?status=candidate").titles(), ["Café one", "Café two"]);
}

#[test]
fn a_large_body_is_refused_whether_or_not_its_size_is_stated() {
    let server = Server::start(&three_notes(), &[]);
    let (owner, large) = (&server.owner, "x".repeat(9 << 20));
    owner.send("POST notes", &large).refused(413, "too_large");
    owner.send("POST /mcp", &large).refused(413, "too_large");
    let announced =
        owner.open("POST /api/v1/notes", "content-length: 99999999999\r\nexpect: 100-continue\r\n");
    assert_has(&until_closed(announced), &["413", "too_large"]);
    let mut chunked =
        owner.open("POST /api/v1/notes", "transfer-encoding: chunked\r\nconnection: close\r\n");
    write!(chunked, "{:x}\r\n{large}\r\n0\r\n\r\n", large.len()).unwrap();
    assert_has(&until_closed(chunked), &["413", "too_large"]);
    owner.get("notes").ok();
}

#[test]
fn each_token_has_a_rate_of_its_own() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let bot = server.owner.with_token(&home.ok(&["token", "create", "bot", "--rate-limit", "1"]));
    for client in [&bot, &server.owner.stranger()] {
        let refused =
            (0..5000).map(|_| client.get("whoami")).find(|answer| answer.status == 429).unwrap();
        refused.refused(429, "rate_limited");
        assert_eq!(refused.header("retry-after"), "1");
        server.owner.get("whoami").ok();
    }
    eventually(|| bot.get("whoami").status == 200);
}

#[test]
fn silent_clients_are_dropped() {
    let server = Server::start(&three_notes(), &["--idle-timeout", "1"]);
    let owner = &server.owner;
    let kept_alive = owner.open("GET /health", "");
    let half_a_head = owner.open("GET /health", "x-more: ");
    let half_a_body = owner.open("POST /api/v1/notes", "content-length: 50\r\n");
    assert_has(&until_closed(kept_alive), &["200 OK"]);
    assert_lacks(&until_closed(half_a_head), &["200 OK"]);
    assert_has(&until_closed(half_a_body), &["408", "\"timeout\""]);
    owner.get("notes").ok();
}
