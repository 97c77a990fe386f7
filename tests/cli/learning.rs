//! What the hooks say so that an agent learns: at a teaching, at a repeat, and after a hard-won fix.

use serde_json::{Value, json};

use crate::{chat::Chat, home::*, meaning};

const NUDGE: &str = "If this message corrects you";
const FIX: &str = "passes after failing several times";
const RULE: &str = "Never touch the seed files in db/seeds.";
const REPEAT: &str = "I told you never to touch the seed files in db/seeds";

fn chat(home: &Home, conversation: &'static str) -> Chat {
    let chat = Chat(home.clone(), "claude", conversation);
    chat.start();
    chat
}

fn shop() -> Home {
    let home = Home::new().checkout("shop", None);
    home.ok(&["init"]);
    home
}

fn run(chat: &Chat, line: &str, passes: bool) -> String {
    let mut event = json!({ "tool_name": "Bash", "tool_input": { "command": line } });
    if passes {
        event["hook_event_name"] = "PostToolUse".into();
        event["tool_response"] = json!({ "stdout": "okapioutput", "stderr": "" });
    } else {
        event["hook_event_name"] = "PostToolUseFailure".into();
        event["error"] = "Exit code 1\nokapioutput".into();
    }
    chat.send(event)
}

#[test]
fn a_teaching_gets_one_line_and_a_task_gets_nothing() {
    let chat = chat(&shop(), "s1");
    for teaching in ["I told you not to touch the seeds", "以后注释都写英文"] {
        let reply = chat.say(teaching);
        assert_has(&reply, &[NUDGE, "`mam propose "]);
        assert_eq!(reply.matches("\n- ").count(), 1, "{reply}");
    }
    for quiet in [
        "add a date picker",
        "forget about the tooltip, just ship it",
        "remember to run the tests after",
        "登录表单加上记住我",
        "fix it\n<system-reminder>From now on, never use tabs.</system-reminder>",
    ] {
        assert_eq!(chat.say(quiet), "", "{quiet}");
    }
    assert_lacks(&chat.say("Remember that we never squash"), &[NUDGE]);
}

#[test]
fn assent_brings_no_note() {
    let home = shop();
    let chat = chat(&home, "s1");
    home.ok(&["remember", "--cue", "go ahead", "Branch x.y is ahead; go easy. 好的分支继续用"]);
    for assent in ["y", "go ahead", "好的，继续"] {
        assert_eq!(chat.say(assent), "", "{assent}");
    }
}

#[test]
fn a_repeated_correction_gets_its_note_and_what_that_lacked() {
    let home = shop();
    let id = home.id(&["propose", RULE]);
    let reply = chat(&home, "candidate").say(REPEAT);
    assert_has(&reply, &["offer to `mam confirm "]);
    assert_lacks(&reply, &[RULE, NUDGE]);

    home.ok(&["confirm", &id]);
    let reply = chat(&home, "plain").say(REPEAT);
    assert_has(&reply, &[RULE, "--path 'GLOB'"]);
    assert_lacks(&reply, &[NUDGE]);

    home.ok(&["edit", &id, "--path", "db/seeds/**"]);
    assert_has(&chat(&home, "triggered").say(REPEAT), &[RULE, "--guard once"]);
    assert_has(&chat(&home, "other").say("I told you to answer in German"), &[NUDGE]);
    assert_has(&chat(&home, "asked").say(&format!("Remember: {RULE}")), &["seems to repeat"]);
    home.ok(&["remember", "Use pnpm to install packages, never npm."]);
    let reversal = "From now on use npm to install packages, never pnpm";
    assert_has(&chat(&home, "reversed").say(reversal), &[NUDGE]);
    assert_eq!(home.json(&["stats"])["repeats"], 4);
    assert_has(&home.ok(&["stats"]), &["4 corrections"]);
}

#[test]
fn a_command_that_passes_after_three_failures_asks_once_for_its_fix() {
    let chat = chat(&shop(), "s1");
    let fail = |line: &str, times: usize| {
        for _ in 0..times {
            assert_eq!(run(&chat, line, false), "");
        }
    };
    fail("make okapi", 2);
    assert_eq!(run(&chat, "make okapi", true), "");

    fail("make okapi", 3);
    for other in ["make zebra", "make okapi --help", "cd web && make okapi"] {
        assert_eq!(run(&chat, other, true), "", "{other}");
    }
    assert_eq!(run(&chat, "make okapi | tail -3", true), "", "a pipe hides the status");
    assert_has(
        &run(&chat, "export CC=gcc && make -j1 okapi", true),
        &[FIX, "--error", "--command"],
    );

    fail("make okapi", 3);
    assert_eq!(run(&chat, "make okapi", true), "");
}

#[test]
fn no_prompt_command_or_output_is_stored() {
    let home = shop();
    home.ok(&["remember", RULE]);
    let chat = chat(&home, "s1");
    assert_has(&chat.say("from now on always feed the okapi"), &[NUDGE]);
    assert_has(&chat.say(&format!("{REPEAT}, okapi")), &[RULE]);
    for passes in [false, false, false, true] {
        assert_eq!(run(&chat, "make okapi", passes).contains(FIX), passes);
    }
    for (path, bytes) in files_under(&home.root) {
        assert!(!text(&bytes).contains("okapi"), "{path}");
    }
}

#[test]
fn a_stronger_word_is_an_update() {
    let home = shop();
    home.ok(&["remember", "Migrations should be reviewed"]);
    assert_eq!(home.json(&["propose", "Migrations must be reviewed"])["verdict"], "update");
    assert_eq!(home.column(&["list", "--status", "candidate"], "id").len(), 1);
}

#[test]
fn with_the_model_a_paraphrase_is_kept_and_shown() {
    let home = shop();
    meaning::install(&home, &[&["car", "vehicle"], &["park", "leave"], &["tea"]]);
    let first = home.id(&["remember", "Park the car outside"]);
    home.ok(&["remember", "Tea is at four"]);
    let saved = home.json(&["propose", "Leave your vehicle in the open"]);
    assert_eq!((&saved["verdict"], &saved["status"]), (&json!("paraphrase"), &json!("candidate")));
    assert_eq!(saved["related"][0]["id"], first);
    assert_ne!(home.json(&["propose", "Never leave a vehicle there"])["verdict"], "paraphrase");

    home.ok(&["confirm", saved["id"].as_str().unwrap()]);
    let plan: Value = home.json(&["tidy"]);
    assert_has(
        &plan.to_string(),
        &["in other words", "Park the car outside", "Leave your vehicle"],
    );
    assert_eq!(home.titles(&["list", "--status", "active"]).len(), 3);
}
