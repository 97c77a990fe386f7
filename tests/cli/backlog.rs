//! Hooks in a vault that has much waiting, or much that is not the caller's.

use serde_json::json;

use crate::{chat::Chat, home::*, http::server::eventually};

const RULE: (&str, &str) = ("30-learnings/rule.md", "Invoice numbers must never have gaps");

fn count_in(home: &Home, folder: &str) -> usize {
    home.files().keys().filter(|path| path.starts_with(folder)).count()
}

fn tick(home: &Home, count: usize) {
    for number in 0..count {
        let path = format!("inbox/{number}.md");
        home.write(&path, format!("---\nstatus: candidate\napprove: true\n---\nTicked {number}"));
        home.age(&path);
    }
}

#[test]
fn the_brief_comes_first_and_later_prompts_finish_the_filing() {
    let home = Home::with(&[RULE]);
    tick(&home, 120);
    for number in 0..80 {
        let receipt = json!({
            "schema": 1, "status": "pending", "session_id": format!("s{number}"),
            "summary": format!("Stopped at step {number}"),
        });
        home.write(&format!(".memory/pending/s{number}.json"), receipt.to_string());
    }
    home.ok(&["status"]);
    let chat = Chat(home.clone(), "claude", "s");
    assert_has(&chat.start(), &["Ticked"]);
    for _ in 0..60 {
        if count_in(&home, "inbox/") + count_in(&home, ".memory/pending/") == 0 {
            break;
        }
        chat.say("continue");
    }
    assert_eq!((count_in(&home, "30-learnings/"), count_in(&home, "90-sessions/")), (121, 80));
}

#[test]
fn many_ticks_are_one_change_and_a_bad_one_stops_no_other() {
    let home = Home::new();
    tick(&home, 30);
    home.ok(&["recover"]);
    home.ok(&["undo"]);
    assert_eq!(count_in(&home, "inbox/"), 30);
    tick(&home, 30);
    home.write("inbox/15.md", "---\n{status: candidate, approve: true, id: x}\n---\nOdd");
    home.age("inbox/15.md");
    home.ok(&["recover"]);
    assert!(count_in(&home, "30-learnings/") >= 29);
}

#[test]
fn a_huge_note_starves_no_hook_and_is_read_whole_afterwards() {
    let home = Home::with(&[RULE]);
    home.ok(&["status"]);
    let filler = "Some words about nothing much, and more of them.\n\n".repeat(60_000);
    home.write("30-learnings/huge.md", format!("# Zeppelin mooring\n\n{filler}Xylophone tuning"));
    let chat = Chat(home.clone(), "claude", "s");
    assert_has(&chat.start(), &["never have gaps", "Zeppelin"]);
    let has_ending = || {
        let event = json!({ "hook_event_name": "UserPromptSubmit", "prompt": "xylophone tuning" });
        chat.send(event).contains("Xylophone tuning")
    };
    assert_eq!(home.titles(&["search", "xylophone"]), ["Zeppelin mooring"]);
    eventually(has_ending);
    std::fs::remove_file(home.vault.join("30-learnings/huge.md")).unwrap();
    assert_has(&Chat(home, "claude", "other").start(), &["never have gaps"]);
}

#[test]
fn notes_that_the_caller_cannot_see_have_no_say_in_what_a_prompt_gets() {
    let home = Home::with(&[RULE, ("30-learnings/tabs.md", "Use tabs")]);
    for number in 0..600 {
        let folder = ["inbox", "10-projects/other"][number % 2];
        home.write(&format!("{folder}/{number}.md"), format!("Invoice numbers gaps {number}"));
    }
    home.ok(&["status"]);
    let given = Chat(home.clone(), "claude", "s").say("why do invoice numbers have gaps?");
    assert_has(&given, &["must never have gaps"]);
    let agent = home.env("CLAUDECODE", "1");
    for query in ["invoice", "\"never have gaps\"", "invo*", "invoicce numberss"] {
        assert_eq!(agent.column(&["search", query], "path"), [RULE.0], "{query}");
    }
}
