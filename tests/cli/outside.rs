//! Proxies, providers and Git, set up as people really have them.

use std::{
    io::{Read, Write},
    net::TcpListener,
    thread,
};

use serde_json::json;

use crate::{
    home::*,
    service_mock::Service,
    sync::{joined, url},
};

fn with_notes(count: usize) -> Home {
    let home = Home::new();
    for number in 0..count {
        home.write(&format!("30-learnings/{number}.md"), format!("Note {number}"));
    }
    home
}

/// Starts a service that takes no more than ten texts at once, and fails at its first request.
fn small_batches() -> Service {
    Service::start(|request, earlier| {
        let count = request["input"].as_array().unwrap().len();
        let data = vec![json!({ "embedding": [1.0, 0.5] }); count];
        Some(match count {
            _ if earlier == 0 => ("502 Bad Gateway", String::new()),
            ..=10 => ("200 OK", json!({ "data": data }).to_string()),
            _ => ("400 Bad Request", "batch size is invalid".to_owned()),
        })
    })
}

#[test]
fn the_batch_fits_the_service_and_loopback_takes_no_proxy() {
    let (service, proxy) = (small_batches(), Service::start(|_, _| None));
    let home = with_notes(25).env("AGENT_MEMORY_EMBEDDING_URL", &service.url);
    let home = home.env("https_proxy", &proxy.url).env("http_proxy", &proxy.url);
    assert_eq!(text(&home.run(&["search", "note"]).stderr), "");
    assert_eq!(home.json(&["model", "status"])["stale"], 0);
    assert!(proxy.requests().is_empty());
}

#[test]
fn a_socks_proxy_carries_what_no_other_variable_claims() {
    let socks = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("socks5h://{}", socks.local_addr().unwrap());
    let asked_for = thread::spawn(move || {
        let (mut client, _) = socks.accept().unwrap();
        let mut bytes = [0; 256];
        assert!(client.read(&mut bytes).unwrap() > 0);
        client.write_all(&[5, 0]).unwrap();
        let length = client.read(&mut bytes).unwrap();
        text(&bytes[..length])
    });
    let for_https = Service::start(|_, _| None);
    let home = with_notes(1).env("AGENT_MEMORY_EMBEDDING_URL", "http://vectors.invalid/v1");
    home.env("all_proxy", &address).env("https_proxy", &for_https.url).ok(&["search", "note"]);
    assert_has(&asked_for.join().unwrap(), &["vectors.invalid"]);
    assert!(for_https.requests().is_empty());
}

#[test]
fn a_model_that_refuses_json_object_is_asked_without_it() {
    let service = Service::start(|request, _| {
        if request.get("response_format").is_some() {
            return Some(("400 Bad Request", "must be 'json_schema' or 'text'".to_owned()));
        }
        let parts = json!({ "notes": [{ "text": "Queues run on Postgres." }, { "text": "Answers should be brief." }] });
        let message = json!({ "content": parts.to_string() });
        Some(("200 OK", json!({ "choices": [{ "message": message }] }).to_string()))
    });
    let home = Home::new().env("AGENT_MEMORY_LLM_URL", &service.url);
    let long = "Queues run on Postgres. Answers should be brief. ".repeat(12);
    assert_eq!(home.json(&["propose", &long])["parts"].as_array().unwrap().len(), 2);
}

#[test]
fn an_mcp_entry_names_the_variable_of_a_key_and_never_its_value() {
    let home = Home::new().env("THE_KEY", "plain-words");
    home.settings("embedding_key: $THE_KEY\n");
    let entry = |host: &str| home.json(&["mcp-config", "--agent", host]);
    assert_eq!(entry("codex")["mcp_servers"]["mam"]["env_vars"], json!(["THE_KEY"]));
    assert_eq!(entry("cursor")["mcpServers"]["mam"]["env"]["THE_KEY"], "${env:THE_KEY}");
    assert_eq!(entry("gemini")["mcpServers"]["mam"]["env"]["THE_KEY"], "${THE_KEY}");
    assert_lacks(&entry("claude").to_string(), &["plain-words"]);
}

#[test]
fn azure_clones_are_one_project_with_the_notes_of_either() {
    let stored =
        "---\nscope: project\nproject: api\nrepo: dev.azure.com/v3/acme/shop/api\n---\nOld";
    let home = Home::with(&[("20-decisions/old.md", stored)]).env("AI_AGENT", "codex");
    let by_https = home.checkout("one", Some("https://acme@dev.azure.com/acme/shop/_git/api"));
    let by_ssh = home.checkout("two", Some("git@ssh.dev.azure.com:v3/acme/shop/api"));
    by_https.ok(&["remember", "New"]);
    for clone in [by_https, by_ssh] {
        assert_eq!(clone.titles(&["list"]), ["New", "old"]);
    }
}

#[test]
fn sync_gets_past_signed_pushes_and_the_other_hash() {
    for (theirs, ours) in [("sha256", "sha1"), ("sha1", "sha256")] {
        let remote = Home::new().at("memory.git");
        remote.git(&["init", "--bare", "-b", "main", &format!("--object-format={theirs}")]);
        let [first, second] =
            [with_notes(1), Home::new()].map(|home| home.env("GIT_DEFAULT_HASH", ours));
        write(&first.root.join(".gitconfig"), "[push]\ngpgSign = true\n");
        first.ok(&["sync", "--remote", &url(&remote)]);
        second.ok(&["sync", "--remote", &url(&remote)]);
        assert_eq!(second.read("30-learnings/0.md"), "Note 0");
    }
}

#[test]
fn a_file_that_github_would_refuse_is_left_out_and_named() {
    let (remote, []) = joined();
    let home = with_notes(1);
    let address = "https://github.com/acme/memory";
    home.git(&["config", "--global", &format!("url.{}.insteadOf", url(&remote)), address]);
    let film = std::fs::File::create(home.vault.join("30-learnings/film.mp4")).unwrap();
    film.set_len(101 << 20).unwrap();
    let output = home.env("GIT_ALLOW_PROTOCOL", "file").run(&["sync", "--remote", address]);
    assert_has(&text(&output.stderr), &["film.mp4 is left out", "100 MiB"]);
    assert_has(&text(&output.stdout), &["sent 1"]);
    assert_eq!(home.json(&["status"])["sync"]["unpushed"], 0);
}

#[cfg(unix)]
#[test]
fn a_timed_sync_gives_ssh_no_way_to_ask() {
    let home = Home::new();
    let seen = home.root.join("seen");
    let ssh = format!("echo $SSH_ASKPASS_REQUIRE $SSH_ASKPASS >{}; false", seen.display());
    home.settings("sync_remote: ssh://git.invalid/memory\nsync_every: 1m\n");
    home.env("GIT_SSH_COMMAND", &ssh).ok(&["watch", "--detach"]);
    crate::http::server::eventually(|| seen.metadata().is_ok_and(|file| file.len() > 0));
    home.ok(&["stop"]);
    assert_eq!(std::fs::read_to_string(&seen).unwrap(), "force false\n");
}

#[test]
fn a_narrowed_listing_says_so_and_a_person_in_an_editor_sees_all() {
    let home =
        crate::http::server::three_notes().env("TERM_PROGRAM", "vscode").env("CLAUDECODE", "1");
    let agent = home.env("COPILOT_CLI", "1");
    for command in [&["list"][..], &["search", "deploy"], &["export", "--all"]] {
        let whole = home.run(command);
        assert_has(&text(&whole.stdout), &["shop-note", "bank-note"]);
        assert_eq!(text(&whole.stderr), "");
        let narrowed = agent.run(command);
        assert_lacks(&text(&narrowed.stdout), &["shop-note", "bank-note"]);
        assert_has(&text(&narrowed.stderr), &["only global notes", "(copilot)"]);
        let named = home.run(&[command, &["--project", "shop"]].concat());
        assert_has(&text(&named.stderr), &["those of the project shop"]);
    }
}

#[test]
fn a_mark_stands_for_the_quotes_that_powershell_would_lose() {
    let home = Home::new();
    let id = home.id(&[
        "remember",
        "--text",
        "Send _Q_no cache_Q_",
        "--error",
        "_Q_etag_Q_ is stale",
        "--quote",
        "_Q_",
    ]);
    let note = home.json(&["show", &id]);
    assert_eq!(
        json!([note["title"], note["errors"]]),
        json!(["Send \"no cache\"", ["\"etag\" is stale"]])
    );
}
