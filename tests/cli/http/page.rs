//! What the server does for the notebook. `tests/browser` drives the page itself.

use serde_json::json;

use super::server::{Client, Server, three_notes};
use crate::home::{Home, assert_has};

fn signed_in(home: &Home, owner: &Client) -> Client {
    let link = home.ok(&["ui", "--no-open", "--port", "0"]);
    let path = link.trim().strip_prefix(&format!("http://{}", owner.address)).unwrap();
    let answer = owner.stranger().get(path);
    owner.stranger().with("cookie", answer.header("set-cookie").split(';').next().unwrap())
}

#[test]
fn the_page_has_every_file_that_it_names_and_no_other() {
    let server = Server::start(&three_notes(), &[]);
    let page = server.owner.get("/");
    let policy = page.header("content-security-policy");
    assert_has(policy, &["default-src 'none'", "script-src 'self' 'sha256-", "trusted-types"]);
    assert!(!policy.contains("unsafe"));
    let files: Vec<&str> =
        page.text.split('"').filter(|piece| piece.starts_with("/assets/")).collect();
    assert!(files.len() > 10);
    for file in files {
        assert_eq!(server.owner.get(file).status, 200, "{file}");
        server.owner.stranger().get(file).refused(401, "unauthorized");
    }
    let outside = "/assets/1/..%2F..%2F..%2F..%2Fadapters%2Fpi%2Fagent-memory.js";
    server.owner.get(outside).refused(404, "not_found");
}

#[test]
fn a_note_is_rendered_without_markup_of_its_own_however_deep_it_is() {
    let text =
        "Deploy <b>now</b>: [a](javascript:alert(1)) ![b](https://example.com/b.png) [[Shop|c]]";
    let deep = format!("{} bottom", ">".repeat(5000));
    let home = Home::with(&[("30-learnings/odd.md", text), ("30-learnings/deep.md", &deep)]);
    let server = Server::start(&home, &[]);
    let rendered = server.owner.get("notes/30-learnings%2Fodd.md/rendered?q=deploying").ok();
    let children = rendered["content"][0]["children"].as_array().unwrap();
    assert!(children.contains(&json!("<b>")));
    let elements: Vec<_> = children.iter().filter(|node| node.is_object()).collect();
    let expected = json!([
        { "tag": "mark", "children": ["Deploy"] },
        { "tag": "span", "children": ["a"] },
        { "tag": "a", "class": "image", "href": "https://example.com/b.png", "children": ["b"] },
        { "tag": "a", "note": "Shop", "children": ["c"] },
    ]);
    assert_eq!(json!(elements), expected);
    let rendered = server.owner.get("notes/30-learnings%2Fdeep.md/rendered").ok();
    assert_has(&rendered["content"].to_string(), &["bottom"]);
}

#[test]
fn only_a_person_changes_settings_and_no_key_comes_back() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let set = |client: &Client, key: &str, value: &str| {
        client.send("PATCH settings", json!({ "key": key, "value": value }).to_string())
    };
    set(&server.owner, "confirm_by", "human").refused(403, "needs_human");
    assert_eq!(server.owner.get("settings").ok()["settings"]["confirm_by"], "anyone");

    let browser = signed_in(&home, &server.owner);
    assert_eq!(set(&browser, "confirm_by", "human").ok()["settings"]["confirm_by"], "human");
    assert_has(&set(&browser, "recall_limit", "0").refused(400, "invalid"), &["between 1 and"]);
    let shown = set(&browser, "rerank_key", "plain words").ok();
    assert!(shown["settings"]["rerank_key"].is_string());
    assert!(!shown.to_string().contains("plain words"));
}
