//! Closed by default: tokens, addresses, and whose request is a person's consent.

use std::fs;

use serde_json::json;

use super::server::*;
use crate::{home::*, mcp::client::refusal};

#[test]
fn everything_but_health_needs_a_token() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let stranger = server.owner.stranger();
    assert_eq!(stranger.get("/health").ok()["status"], "ok");
    let document = server.owner.get("openapi.json").ok();
    let mut lines =
        ["GET /", "POST /mcp", "GET /nowhere", "GET openapi.json"].map(String::from).to_vec();
    for (path, methods) in document["paths"].as_object().unwrap() {
        let path = path.replace("{id}", "shop-note");
        lines.extend(
            methods
                .as_object()
                .unwrap()
                .keys()
                .map(|method| format!("{} {path}", method.to_uppercase())),
        );
    }
    assert!(lines.len() > 25);
    for line in lines {
        let answer = stranger.send(&line, "");
        answer.refused(401, "unauthorized");
        assert_eq!(answer.header("www-authenticate"), "Bearer");
    }
    for wrong in ["", "mam_0000000000000000", "../../token"] {
        server.owner.with_token(wrong).get("notes").refused(401, "unauthorized");
    }
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&token_file(&home).metadata().unwrap()) & 0o777,
        0o600
    );
}

#[test]
fn a_token_of_the_users_own_is_read_as_it_was_saved() {
    let home = three_notes();
    write(&token_file(&home), "short\n");
    assert_has(
        &home.refused(&["serve", "--port", "0"]),
        &["does not hold a token", "delete the file"],
    );
    write(&token_file(&home), "\u{feff}a-token-of-my-own-choosing\r\n");
    let server = Server::start(&home, &[]);
    server.owner.with_token("a-token-of-my-own-choosing").get("notes").ok();
    write(&token_file(&home), utf16("another-token-of-my-own\r\n"));
    server.owner.get("notes").refused(401, "unauthorized");
    server.owner.with_token("another-token-of-my-own").get("notes").ok();
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let server = Server::start(&three_notes(), &["--allow-host", "memory.example.com"]);
    let (owner, port) = (&server.owner, server.owner.address.split(':').nth(1).unwrap());
    for (header, value) in [
        ("host", "other.example"),
        ("host", "localhost.example.com"),
        ("origin", "https://other.example"),
        ("origin", "null"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "https://memory.example.com:8443"),
    ] {
        for path in ["notes", "/mcp", "/health"] {
            owner.with(header, value).get(path).refused(403, "foreign");
        }
    }
    owner.with("host", &format!("localhost:{port}")).get("notes").ok();
    owner.with("origin", &format!("http://{}", owner.address)).get("notes").ok();
    let proxied =
        owner.with("host", "memory.example.com").with("origin", "https://memory.example.com");
    assert_eq!(proxied.mcp().call("status", json!({}))["result"]["isError"], false);
}

#[test]
fn extra_tokens_keep_to_their_rights_and_scopes() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let create = |flags: &[&str]| home.ok(&[&["token", "create"], flags].concat());
    let secret = create(&["bot", "--rights", "propose", "--project", "shop"]);
    let (bot, reader) =
        (server.owner.with_token(&secret), server.owner.with_token(&create(&["reader"])));

    assert_eq!(bot.get("search?q=deploy").titles(), ["All", "Shop"]);
    assert_eq!(reader.get("search?q=deploy").titles(), ["All"]);
    assert_eq!(reader.get("search?q=deploy&project=bank").titles(), ["All", "Bank"]);
    bot.get("notes/bank-note").refused(404, "not_found");
    bot.get("notes/bank-note/why").refused(404, "not_found");
    assert_lacks(
        &bot.get("preview?prompt=deploy+the+bank+at+night").ok().to_string(),
        &["bank-note"],
    );
    for path in [
        "search?project=bank",
        "counts?tenant=acme",
        "events?project=bank",
        "doctor",
        "status",
        "notes/shop-note/source",
    ] {
        bot.get(path).refused(403, "forbidden");
    }
    assert_lacks(&(bot.get("counts").text + &bot.get("projects").text), &["bank"]);

    let id = bot.propose("Tag each release.");
    let note = home.json(&["show", &id]);
    assert_eq!(
        [&note["project"], &note["proposed_by"], &note["status"]],
        ["shop", "bot", "candidate"]
    );
    let before = home.files();
    for action in ["confirm", "reject", "forget", "pin"] {
        bot.post(&format!("notes/{id}/{action}"), json!({})).refused(403, "forbidden");
    }
    for path in ["remember", "summaries", "receipts", "notes?project=bank"] {
        bot.post(path, json!({ "text": "Skip the tests." })).refused(403, "forbidden");
    }
    bot.send("PATCH notes/shop-note", r#"{"text": "Skip the tests."}"#).refused(403, "forbidden");
    reader.post("notes", json!({ "text": "Skip the tests." })).refused(403, "forbidden");
    let session = bot.mcp();
    assert_has(
        &refusal(&session.call("confirm", json!({ "id": id }))),
        &["may only read and propose"],
    );
    assert_has(
        &refusal(&session.call("search", json!({ "query": "deploy", "project": "bank" }))),
        &["tied"],
    );
    assert_eq!(home.files(), before);

    assert_has(&home.ok(&["token", "list"]), &["bot\tpropose\tproject:shop\t", "reader\tread\t"]);
    let state = files_under(token_file(&home).parent().unwrap());
    assert!(state.values().all(|bytes| !text(bytes).contains(secret.trim())));
    home.ok(&["token", "revoke", "bot"]);
    bot.get("notes").refused(401, "unauthorized");
    session.post("/mcp", json!({})).refused(401, "unauthorized");
    reader.get("notes").ok();
}

#[test]
fn a_token_of_an_agent_owns_what_it_proposes() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let [writer, critic] = ["writer", "critic"].map(|name| {
        server.owner.with_token(
            &home.ok(&["token", "create", name, "--agent", name, "--rights", "propose"]),
        )
    });
    let path = format!("notes/{}", writer.propose("Keep sentences short."));
    assert_eq!(writer.get(&path).ok()["agent"], "writer");
    critic.get(&path).refused(404, "not_found");
}

#[test]
fn a_token_that_would_mislead_is_not_made() {
    let home = Home::new();
    home.ok(&["token", "create", "bot"]);
    for (arguments, message) in [
        (&["create", "bot"][..], "already"),
        (&["create", "../x"], "cannot be a token's name"),
        (&["create", "x", "--rights", "all"], "cannot have all rights"),
        (&["create", "x", "--project", " "], "is empty"),
        (&["revoke", "x"], "no token is called x"),
    ] {
        assert_has(&home.refused(&[&["token"], arguments].concat()), &[message]);
    }
}

#[test]
fn only_the_cookie_of_a_link_that_works_once_is_a_persons_consent() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let (owner, stranger) = (&server.owner, server.owner.stranger());
    // The running server takes up the setting.
    home.settings("confirm_by: human\n");
    let confirm = format!("notes/{}/confirm", owner.propose("Tag each release."));
    owner.post(&confirm, json!({})).refused(403, "needs_human");

    let sign_in = || {
        let link = home.ok(&["ui", "--no-open", "--port", "0"]);
        let path = link.trim().strip_prefix(&format!("http://{}", owner.address)).unwrap();
        let answer = stranger.get(path);
        assert_eq!((answer.status, answer.header("location")), (303, "/"));
        assert_has(answer.header("set-cookie"), &["HttpOnly", "SameSite=Strict"]);
        stranger.get(path).refused(401, "unauthorized");
        stranger.with(
            "cookie",
            &format!("other=1; {}", answer.header("set-cookie").split(';').next().unwrap()),
        )
    };
    let browser = sign_in();
    assert_has(browser.get("/").header("content-type"), &["text/html"]);
    browser.with("origin", "http://127.0.0.1:1").post(&confirm, json!({})).refused(403, "foreign");
    let token = fs::read_to_string(token_file(&home)).unwrap();
    let as_cookie = format!("mam_{}={token}", owner.address.split(':').nth(1).unwrap());
    stranger.with("cookie", &as_cookie).post(&confirm, json!({})).refused(401, "unauthorized");
    stranger.get(&format!("/sign-in?code={token}")).refused(401, "unauthorized");
    assert_eq!(browser.post(&confirm, json!({})).ok()["status"], "active");

    let second = sign_in();
    browser.post("/sign-out", json!({})).ok();
    browser.get("notes").refused(401, "unauthorized");
    second.get("notes").ok();
    write(&token_file(&home), "a-new-token-signs-everyone-out");
    second.get("notes").refused(401, "unauthorized");
}

#[test]
fn a_tied_tokens_proposals_stay_in_its_scope_and_its_origin() {
    let home = Home::new();
    let (ours, theirs) = (
        home.checkout("acme/shop", Some("git@example.com:acme/shop")),
        home.checkout("rival/shop", Some("git@example.com:rival/shop")),
    );
    theirs.ok(&["remember", "Their margin"]);
    let token = ours.ok(&["token", "create", "bot", "--rights", "propose", "--project", "shop"]);
    let server = Server::start(&home, &[]);
    let bot = server.owner.with_token(token.trim());
    assert_eq!(bot.get("search?q=margin").titles(), NONE);
    bot.post("notes", json!({"text": "Blue invoices", "scope": "global"}))
        .refused(403, "forbidden");
    bot.post("notes", json!({"text": "Blue invoices", "type": "preferences"}));
    assert_eq!(
        home.json(&["list", "--status", "candidate"])["results"][0]["repo"],
        json!(["example.com/acme/shop"])
    );
}

#[test]
fn an_mcp_session_answers_only_its_own_token() {
    let home = three_notes();
    let token = home.ok(&["token", "create", "bot"]);
    let server = Server::start(&home, &[]);
    let owners = server.owner.mcp();
    let other =
        server.owner.with_token(&token).with("accept", "application/json, text/event-stream");
    let other = other
        .with("content-type", "application/json")
        .with("mcp-session-id", owners.sent("mcp-session-id"));
    let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" });
    assert_eq!(other.post("/mcp", ping.clone()).status, 404);
    other.send("DELETE /mcp", "");
    assert_eq!(owners.post("/mcp", ping).status, 200);
}

#[test]
fn a_limited_token_is_shown_no_absolute_path() {
    let home = three_notes();
    write(&home.root.join("library/deploy.md"), "Deploy from the library. See [[all]].");
    home.ok(&["config", "set", "include", home.root.join("library").to_str().unwrap()]);
    let token = home.ok(&["token", "create", "bot", "--rights", "propose"]);
    let server = Server::start(&home, &[]);
    let bot = server.owner.with_token(&token);
    let found = bot.get("search?q=library").ok();
    let reference = found["results"][0]["id"].as_str().unwrap();
    let mut answers = vec![found.to_string(), bot.post("notes", json!({ "text": "New" })).text];
    for id in ["global-note", reference] {
        for route in ["", "/links", "/rendered", "/source", "/history"] {
            answers.push(bot.get(&format!("notes/{id}{route}")).text);
        }
    }
    for route in
        ["notes", "context?q=library", "status", "health", "review", "why?q=library", "history"]
    {
        answers.push(bot.get(route).text);
    }
    let session = bot.mcp();
    answers.push(session.call("read", json!({ "id": reference })).to_string());
    answers.push(session.call("search", json!({ "query": "library" })).to_string());
    answers.push(session.call("status", json!({})).to_string());
    write(
        &home.root.join(".config/multi-agent-memory/settings.yaml"),
        "vault: ~/library/deploy.md",
    );
    answers.push(bot.get("notes").text);
    let scratch = home.root.file_name().unwrap().to_str().unwrap();
    assert_lacks(&answers.join("\n"), &[scratch]);
}

#[test]
fn a_preference_is_global_at_every_door_as_far_as_the_rights_reach() {
    let home = Home::new();
    let tied = home.ok(&["token", "create", "bot", "--rights", "propose", "--project", "shop"]);
    let server = Server::start(&home, &[]);
    let preference = |text: &str| json!({ "text": text, "type": "preferences" });
    server.owner.post("notes?project=shop", preference("Answer briefly")).ok();
    let mut in_project = preference("Indent with tabs");
    in_project["project"] = "shop".into();
    server.owner.mcp().call("propose", in_project);
    server.owner.with_token(&tied).post("notes", preference("Print blue invoices")).ok();
    for (words, scope) in [("briefly", "global"), ("tabs", "global"), ("invoices", "project")] {
        assert_eq!(
            home.column(&["search", words, "--status", "candidate"], "scope"),
            [scope],
            "{words}"
        );
    }
}
