//! Work that goes from one conversation to the next, and a project that an agent loses sight of.

use serde_json::json;

use crate::{chat::Chat, home::*};

const SUMMARY_LINE: &str = "`mam session-summary ";
const RULE: &str = "Invoices are rounded half to even.";

fn summarise(home: &Home, conversation: &str, text: &str) {
    home.env("CLAUDE_CODE_SESSION_ID", conversation).ok(&["session-summary", "--text", text]);
}

#[test]
fn the_brief_gives_one_summary_and_a_prompt_brings_the_other() {
    let home = Home::new().checkout("shop", None);
    let summaries = [
        ("Refund webhook retries are half done.", "Next, wire the backoff."),
        ("Avatar upload cropping is half done.", "Next, fix the rotation."),
    ];
    for (conversation, (task, next)) in ["a", "b"].into_iter().zip(summaries) {
        summarise(&home, conversation, &format!("{task}\n\n{}{next}", "More to say. ".repeat(30)));
    }
    let chat = Chat(home, "codex", "c");
    let brief = chat.start();
    let [(task, next)] =
        summaries.into_iter().filter(|it| !brief.contains(it.1)).collect::<Vec<_>>()[..]
    else {
        panic!("{brief}");
    };
    assert_has(&brief, &["Other recent work", task]);
    assert_eq!(chat.say("add a date picker"), "");
    assert_has(
        &chat.say(&format!("go on with the {}", task.split(" half").next().unwrap())),
        &[next],
    );
}

#[test]
fn a_hand_off_and_a_compaction_bring_the_summary_line() {
    let home = Home::new().checkout("shop", None);
    home.ok(&["init"]);
    let chat = Chat(home.clone(), "claude", "a");
    chat.start();
    for prompt in ["Write a handoff", "I'm switching to Codex", "写个交接", "我要换到 Codex 了"]
    {
        assert_has(&chat.say(prompt), &[SUMMARY_LINE]);
    }
    let compact = || chat.send(json!({"hook_event_name": "SessionStart", "source": "compact"}));
    assert_has(&compact(), &["has saved no summary"]);
    summarise(&home, "a", "Refunds are half done.");
    assert_lacks(&compact(), &["has saved no summary"]);
}

#[test]
fn a_note_is_withdrawn_when_it_changes_and_not_when_the_agent_moves() {
    let shop = Home::new().checkout("shop", None);
    let id = shop.id(&["remember", RULE]);
    assert_has(&Chat(shop.clone(), "claude", "a").start(), &[RULE]);
    for elsewhere in [shop.checkout("shop/vendor/lib", None), shop.at("")] {
        assert_eq!(Chat(elsewhere, "claude", "a").say("list the files"), "");
    }
    shop.ok(&["forget", &id]);
    assert_has(&Chat(shop.at(""), "claude", "a").say("list the files"), &["no longer hold"]);
}

#[test]
fn a_fork_is_told_how_to_get_its_notes_back() {
    let shop = Home::new().checkout("shop", Some("https://example.com/acme/shop.git"));
    shop.ok(&["remember", RULE]);
    assert_lacks(&Chat(shop.clone(), "claude", "a").start(), &["mam project link"]);
    let stranger = shop.checkout("blog", Some("https://example.com/acme/blog.git"));
    assert_lacks(&Chat(stranger, "claude", "b").start(), &["mam project link"]);

    shop.git(&["remote", "set-url", "origin", "https://example.com/me/shop.git"]);
    let brief = Chat(shop.clone(), "claude", "c").start();
    assert_lacks(&brief, &[RULE]);
    let command = brief.split('`').find_map(|part| part.strip_prefix("mam project link ")).unwrap();
    shop.ok(&["project", "link", command]);
    let brief = Chat(shop, "claude", "d").start();
    assert_has(&brief, &[RULE]);
    assert_lacks(&brief, &["mam project link"]);
}
