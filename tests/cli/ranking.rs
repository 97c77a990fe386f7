//! What counts besides a note's words, and the sets that guard recall.

use std::time::{Duration, SystemTime};

use crate::{chat::Chat, home::*};

/// Notes called a, b and so on, of one date unless their header has another.
fn vault(notes: &[(&str, &str)]) -> Home {
    let home = Home::new();
    for (name, (header, body)) in ('a'..).zip(notes) {
        let date = if header.contains("updated") { "" } else { "updated: 2020-01-01\n" };
        home.write(&format!("30-learnings/{name}.md"), format!("---\n{date}{header}\n---\n{body}"));
    }
    home
}

fn order(home: &Home, query: &str) -> String {
    home.column(&["search", query], "title").concat()
}

#[test]
fn a_path_finds_the_notes_that_cite_it() {
    let home = vault(&[
        ("", "The auth rs module in src is big, auth is"),
        ("cites: [src/auth.rs:3-9]", "Tokens last an hour"),
    ]);
    assert_eq!(order(&home, "change src/auth.rs"), "ba");
    assert_has(&home.ok(&["search", "auth.rs", "--explain"]), &["citation 0.50"]);
}

#[test]
fn times_are_understood_in_both_languages() {
    let ago = |days: u64| {
        let time =
            jiff::Timestamp::try_from(SystemTime::now() - Duration::from_secs(days * 86_400))
                .unwrap();
        format!("updated: {time}")
    };
    let home =
        vault(&[(&ago(0), "Cache 缓存 one"), (&ago(7), "Cache 缓存 two"), (&ago(7), "Unrelated")])
            .env("TZ", "UTC");
    assert_eq!(order(&home, "cache"), "ab");
    assert_eq!(order(&home, "the cache last week"), "bac");
    assert_eq!(order(&home, "上周的缓存"), "bac");
    assert_eq!(order(&home, "yesterday"), "");
}

#[test]
fn a_doubtful_match_is_one_line_once_and_small_talk_gets_nothing() {
    let home = vault(&[
        ("title: Invoices", "Invoice numbers must never have gaps, so fix the tests with care"),
        ("", "Logs rotate daily"),
        ("", "Use tabs"),
    ]);
    let chat = Chat(home, "claude", "s");
    for prompt in
        ["continue", "thanks, now run the tests and fix them", "用中文解释一下", "it is what it is"]
    {
        assert_eq!(chat.say(prompt), "", "{prompt}");
    }
    // The more else a prompt is about, the less the same two words say.
    let diluted = |count| {
        (0..count)
            .fold("invoice gaps".to_owned(), |prompt, number| format!("{prompt} word{number}"))
    };
    let is_doubtful = |prompt: &String| chat.0.json(&["why", "a", prompt])["reason"] == "pointer";
    let vague = &(0..20).map(|step| diluted(step * 4)).find(is_doubtful).unwrap();
    let pointer = chat.say(vague);
    assert_has(&pointer, &["Perhaps relevant (`mam show ", "Invoices"]);
    assert_lacks(&pointer, &["gaps"]);
    assert_eq!(chat.say(vague), "");
    assert_has(&chat.say("why do invoice numbers have gaps?"), &["must never have gaps"]);
}

#[test]
fn recall_on_our_own_projects_does_not_fall() {
    let report =
        Home::new().json(&["eval", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recall/projects")]);
    let (hook, figure) =
        (&report["injection"], |value: &serde_json::Value| value.as_f64().unwrap());
    assert!(
        figure(&report["hit@5"]) >= 82.0
            && figure(&hook["recalled"]) >= 47.0
            && figure(&hook["needless"]) <= 5.0,
        "{hook}"
    );
}
