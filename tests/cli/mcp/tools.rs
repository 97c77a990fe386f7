//! What the tools, resources and prompts give.

use serde_json::json;

use super::client::*;
use crate::home::*;

#[test]
fn a_note_goes_from_proposal_to_forgetting() {
    let home = Home::new().checkout("shop", None);
    let mut client = Client::new(&home);
    let id = client.propose("Deploy on Tuesdays.");
    assert_eq!(client.found("deploy"), NONE);
    assert_lacks(&client.ok("brief", json!({})).to_string(), &["Tuesdays"]);
    let waiting = client.ok("search", json!({ "query": "deploy", "include_candidates": true }));
    assert_has(&waiting["results"][0]["caution"].to_string(), &["unconfirmed"]);

    assert_eq!(client.ok("confirm", json!({ "id": id }))["status"], "active");
    assert_eq!(client.found("deploy"), ["Deploy on Tuesdays."]);
    client.ok("pin", json!({ "id": id }));
    client.ok("alias", json!({ "id": id, "alias": "Release Day" }));
    let note = client.ok("read", json!({ "id": "release day" }));
    assert_eq!(
        [&note["id"], &note["project"], &note["proposed_by"], &note["pinned"]],
        [&json!(id), &json!("shop"), &json!("some-editor"), &json!(true)]
    );

    assert_eq!(client.ok("forget", json!({ "id": id }))["status"], "deprecated");
    assert_eq!(client.found("deploy"), NONE);
    let other = client.propose("Indent with tabs.");
    assert_eq!(client.ok("reject", json!({ "id": other }))["status"], "rejected");

    client.ok("session_summary", json!({ "text": "Next: the invoices." }));
    assert_eq!(client.ok("brief", json!({}))["text"], home.ok(&["context"]));
    assert_has(&home.ok(&["context"]), &["Next: the invoices."]);
    let status = client.ok("status", json!({}));
    assert_eq!((&status["caller"]["project"], &status["documents"]), (&json!("shop"), &json!(3)));
}

#[test]
fn a_proposal_comes_back_with_its_verdict() {
    let home = Home::with(&[("20-decisions/port.md", "The staging server listens on port 8080.")]);
    let mut client = Client::new(&home);
    let again = client.ok("propose", json!({ "text": "The staging server listens on port 8080." }));
    assert_eq!([&again["verdict"], &again["path"]], ["duplicate", "20-decisions/port.md"]);
    let other = client.ok("propose", json!({ "text": "The staging server listens on port 9090." }));
    assert_eq!(other["related"][0]["title"], "port");
    let next = other["next"].as_str().unwrap();
    assert_has(next, &["conflict with", "memory_confirm", "supersedes"]);
    assert_lacks(next, &["--", "mam "]);
    client.ok("confirm", json!({ "id": other["id"], "supersedes": "port" }));
    assert_eq!(client.found("staging"), ["The staging server listens on port 9090."]);
}

#[test]
fn an_update_is_a_candidate_until_it_is_confirmed() {
    let home = Home::with(&[("20-decisions/day.md", "Deploy on Tuesdays, and on no other day.")]);
    let mut client = Client::new(&home);
    let revision = client.ok("read", json!({ "id": "day" }))["revision"].take();
    let with = |mut change: serde_json::Value| {
        (change["id"], change["revision"]) = (json!("day"), revision.clone());
        change
    };
    for (change, why) in [
        (json!({}), "changes nothing"),
        (json!({ "old_text": "Tuesdays" }), "new_text"),
        (json!({ "old_text": "on", "new_text": "at" }), "2 times"),
    ] {
        assert_has(&client.refused("update", with(change)), &[why]);
    }
    let change =
        json!({ "old_text": "Tuesdays", "new_text": "Mondays", "append": "Tag it first." });
    let candidate = client.ok("update", with(change));
    assert_lacks(&home.ok(&["context"]), &["Mondays"]);
    client.ok("confirm", json!({ "id": candidate["id"] }));
    assert_has(&home.ok(&["context"]), &["Mondays, and on no other day.\n\nTag it first."]);
    assert_lacks(&home.ok(&["context"]), &["Tuesdays"]);
}

#[test]
fn a_hit_says_when_the_code_that_it_cites_is_gone() {
    let home = Home::new().checkout("shop", None);
    write(&home.root.join("shop/till.rs"), "fn round_to_cents() {}\n");
    let mut client = Client::new(&home);
    let note = client.ok("propose", json!({ "text": "Round to cents.", "cites": ["till.rs:1"] }));
    client.ok("confirm", json!({ "id": note["id"] }));
    assert_eq!(client.ok("search", json!({ "query": "cents" }))["results"][0]["stale"], false);
    write(&home.root.join("shop/till.rs"), "// Nothing.\n");
    assert_eq!(client.ok("search", json!({ "query": "cents" }))["results"][0]["stale"], true);
    assert_eq!(client.ok("read", json!({ "id": note["id"] }))["stale"], true);
}

#[test]
fn a_long_note_is_read_by_section_or_in_pieces() {
    let filler = "灯塔 keeps burning. ".repeat(3000);
    let body = format!("# Guide\n\n## Setup\nRun it.\n### Linux\nUse apt.\n## Rest\n{filler}END");
    let home = Home::with(&[("30-learnings/guide.md", &body)]);
    let mut client = Client::new(&home);
    let setup = client.ok("read", json!({ "id": "30-learnings/guide.md", "section": "setup" }));
    assert_eq!(setup["body"], "## Setup\nRun it.\n### Linux\nUse apt.");
    assert_eq!(setup["sections"], json!(["Guide", "Setup", "Linux", "Rest"]));
    assert_has(
        &client.refused("read", json!({ "id": "guide", "section": "x" })),
        &["Setup; Linux"],
    );

    let (mut whole, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let piece = client.ok("read", json!({ "id": "guide", "offset": offset }));
        assert!(piece["body"].as_str().unwrap().len() <= 24 << 10);
        whole += piece["body"].as_str().unwrap();
        offset = piece["next_offset"].clone();
    }
    assert_eq!(whole.trim_end(), body);
    assert_eq!(client.ok("read", json!({ "id": "guide", "offset": u64::MAX }))["body"], "");
}

#[test]
fn a_list_comes_in_pages() {
    let home = Home::new();
    for number in 0..5 {
        home.write(&format!("20-decisions/d{number}.md"), "Decided.");
    }
    let mut client = Client::new(&home);
    let first = client.ok("list", json!({ "limit": 3, "type": "" }));
    let second = client.ok("list", json!({ "limit": 3, "offset": first["next_offset"] }));
    let mut all = [titles(&first), titles(&second)].concat();
    all.sort();
    assert_eq!(all, ["d0", "d1", "d2", "d3", "d4"]);
    assert!(second["next_offset"].is_null());
    assert_eq!(titles(&client.ok("list", json!({ "offset": u64::MAX }))), NONE);
    assert_has(&client.refused("list", json!({ "limit": 101 })), &["at most 100"]);
}

#[test]
fn a_refusal_has_the_command_lines_cause_but_no_flag_and_a_secret_is_reported() {
    let home = Home::new();
    let mut client = Client::new(&home);
    for (tool, arguments, command) in [
        ("read", json!({ "id": "nothing" }), &["show", "nothing"][..]),
        ("confirm", json!({ "id": "nothing" }), &["confirm", "nothing"]),
        ("propose", json!({ "text": " " }), &["propose", "--text", " "]),
    ] {
        let (to_client, to_person) = (client.refused(tool, arguments), home.refused(command));
        let (cause, hint) = to_client.split_once("\nhint: ").unwrap();
        assert_eq!(to_person.split_once("\nhint: ").unwrap().0, format!("error: {cause}"));
        assert_has(&to_person, &[" --"]);
        assert_lacks(hint, &["--"]);
    }
    assert_eq!(
        format!("error: {}\n", client.refused("search", json!({ "query": "x", "since": "soon" }))),
        home.refused(&["search", "x", "--since", "soon"])
    );
    assert_has(&client.refused("propose", json!({ "text": "x", "type": "fact" })), &["decision"]);
    let saved = client.ok("propose", json!({ "text": "Log in with password=hunter2-Xy93kq" }));
    assert_has(&saved["notices"].to_string(), &["secret"]);
    assert_lacks(&home.read(saved["path"].as_str().unwrap()), &["hunter2"]);
}

#[test]
fn resources_and_prompts_are_served() {
    let home = Home::with(&[
        ("00-profile/Short answers.md", "---\nid: short one\n---\nKeep answers short."),
        ("inbox/Guess.md", "Perhaps use tabs."),
    ]);
    let mut client = Client::new(&home);
    let listed = client.request("resources/list", json!({}));
    let review = client.request("prompts/get", json!({ "name": "review" }));
    assert_has(&review.to_string(), &["memory. Call memory_list with status candidate."]);
    assert_eq!(listed["result"]["resources"].as_array().unwrap().len(), 4);
    assert_eq!(
        client.resource("memory://brief"),
        home.ok(&["context"]).replace(" (`mam list --status candidate`)", "")
    );
    for page in ["memory://index", "memory://recent"] {
        assert_has(&client.resource(page), &["Short answers", "memory://note/short%20one"]);
        assert_lacks(&client.resource(page), &["Guess"]);
    }
    assert_has(&client.resource("memory://queue"), &["unconfirmed", "Perhaps use tabs."]);
    assert_has(&client.resource("memory://note/short%20one"), &["Keep answers short."]);
    for uri in ["memory://note/..%2F..%2Fsecret", "file:///notes.md", "memory://"] {
        assert_eq!(
            client.request("resources/read", json!({ "uri": uri }))["error"]["code"],
            -32002
        );
    }

    for prompt in client.request("prompts/list", json!({}))["result"]["prompts"].as_array().unwrap()
    {
        let request = json!({ "name": prompt["name"], "arguments": { "text": "Use {pnpm}." } });
        assert_has(
            &client.request("prompts/get", request).to_string(),
            &["memory_", "Use {pnpm}."],
        );
    }
    assert_eq!(client.request("prompts/get", json!({ "name": "x" }))["error"]["code"], -32602);
}

#[test]
fn the_definitions_are_as_recorded() {
    let home = Home::new();
    let tools = Client::new(&home).request("tools/list", json!({}))["result"]["tools"].take();
    let lines: Vec<String> = tools.as_array().unwrap().iter().map(ToString::to_string).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn lists_and_numbers_that_are_sent_as_text_are_understood() {
    let home = Home::new();
    let mut client = Client::new(&home);
    let proposal = json!({
        "text": "Port 8080 is taken", "cues": "[\"a\", \"端口\"]", "tags": "net", "importance": "0.9",
    });
    let id = client.ok("propose", proposal)["id"].as_str().unwrap().to_owned();
    let note = home.json(&["show", &id]);
    assert_eq!(
        json!([note["cues"], note["tags"], note["importance"]]),
        json!([["a", "端口"], ["net"], 0.9])
    );
    let search = json!({ "query": 8080, "limit": "5", "include_candidates": "True" });
    assert_eq!(titles(&client.ok("search", search)), ["Port 8080 is taken"]);
}

#[test]
fn a_repeated_heading_is_named_by_its_number() {
    let text = "---\nid: guide\n---\n# Linux\n## Setup\napt\n# macOS\n## Setup\nbrew\n";
    let home = Home::with(&[("30-learnings/guide.md", text)]);
    let mut client = Client::new(&home);
    let refusal = client.refused("read", json!({ "id": "guide", "section": "setup" }));
    assert_has(&refusal, &["2 sections", "Setup (1); Setup (2)"]);
    let second = client.ok("read", json!({ "id": "guide", "section": "Setup (2)" }));
    assert_eq!(second["body"], "## Setup\nbrew");
}
