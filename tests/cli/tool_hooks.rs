//! `mam hook` around tool calls, given each host's own events.

use std::{fs, thread};

use serde_json::{Value, json};

use crate::{chat::Chat, home::*};

const FILE_RULE: &str = "Migrations are append-only.";
const COMMAND_RULE: &str = "Pushes go to a branch.";
const ERROR_RULE: &str = "Raise the limit first.";
const MIGRATION: &str = "db/migrations/1.sql";

/// A checkout with a rule of each kind.
fn shop() -> Home {
    let home = Home::new().checkout("shop", None);
    write(&home.root.join("shop").join(MIGRATION), "select 1;\n");
    home.ok(&["remember", "--path", "db/migrations/**", FILE_RULE]);
    home.ok(&["remember", "--command", "git push", COMMAND_RULE]);
    home.ok(&["remember", "--error", "zebra overflow", ERROR_RULE]);
    home
}

fn event(name: &str, tool: &str, input: Value) -> Value {
    json!({ "hook_event_name": name, "tool_name": tool, "tool_input": input })
}

fn with(mut event: Value, key: &str, value: Value) -> Value {
    event[key] = value;
    event
}

fn read_migration() -> Value {
    event("PostToolUse", "Read", json!({ "file_path": MIGRATION }))
}

/// The reason for which a shell line is refused; empty if it is not.
fn refusal(chat: &Chat, line: &str) -> String {
    let reply = chat.reply(event("PreToolUse", "Bash", json!({ "command": line })));
    if reply.is_null() {
        return String::new();
    }
    assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");
    reply["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap().to_owned()
}

fn file_of(home: &Home, id: &str) -> String {
    home.json(&["show", id])["path"].as_str().unwrap().to_owned()
}

#[test]
fn each_hosts_own_events_bring_the_note_once() {
    let home = shop();
    let absolute = home.root.join("shop").join(MIGRATION);
    let patch = format!("*** Begin Patch\n*** Update File: {MIGRATION}\n@@\n-a\n+b\n*** End Patch");
    let ran = |name, tool, response| {
        with(event(name, tool, json!({ "command": "make" })), "tool_response", response)
    };
    let in_folder = |event| with(event, "cwd", json!(home.root.join("shop/db")));
    #[rustfmt::skip]
    let cases = [
        ("claude", event("PostToolUse", "Read", json!({ "file_path": absolute })), FILE_RULE),
        ("claude", in_folder(event("PostToolUse", "Bash", json!({ "command": "cd db && cat migrations/1.sql" }))), FILE_RULE),
        ("claude", event("PostToolUse", "Bash", json!({ "command": "git -C . push" })), COMMAND_RULE),
        ("claude", ran("PostToolUse", "Bash", json!({ "stdout": "", "stderr": "\u{1b}[31mZebra\u{1b}[0m OVERFLOW" })), ERROR_RULE),
        ("claude", with(ran("PostToolUseFailure", "Bash", Value::Null), "error", json!("Exit code 3\nzebra overflow")), ERROR_RULE),
        ("codex", event("PostToolUse", "apply_patch", json!({ "command": patch })), FILE_RULE),
        ("codex", in_folder(event("PostToolUse", "Bash", json!({ "command": "cat migrations/1.sql" }))), FILE_RULE),
        ("codex", ran("PostToolUse", "Bash", json!("zebra overflow")), ERROR_RULE),
        ("gemini", event("AfterTool", "replace", json!({ "file_path": MIGRATION })), FILE_RULE),
        ("gemini", ran("AfterTool", "run_shell_command", json!({ "llmContent": "Output: zebra overflow\nExit Code: 3" })), ERROR_RULE),
        ("opencode", event("PostToolUse", "edit", json!({ "filePath": absolute })), FILE_RULE),
        ("opencode", event("PostToolUse", "shell", json!({ "command": "cat 1.sql", "workdir": "db/migrations" })), FILE_RULE),
        ("pi", event("PostToolUse", "read", json!({ "path": "~/shop/db/migrations/1.sql" })), FILE_RULE),
    ];
    for (number, (host, event, rule)) in cases.into_iter().enumerate() {
        let chat = Chat(home.clone(), host, format!("s{number}").leak());
        let told = chat.send(event.clone());
        assert!(told.contains(rule) && told.matches("\n## ").count() == 1, "{event}: {told}");
        assert_eq!(chat.send(event), "");
    }
}

#[test]
fn a_note_comes_again_after_compaction_and_to_each_subagent_but_not_to_parallel_calls() {
    let chat = Chat(shop(), "claude", "s1");
    let told: Vec<String> = thread::scope(|scope| {
        let calls: Vec<_> = (0..6).map(|_| scope.spawn(|| chat.send(read_migration()))).collect();
        calls.into_iter().map(|call| call.join().unwrap()).collect()
    });
    assert_eq!(told.concat().matches(FILE_RULE).count(), 1);
    assert_has(&told.concat(), &["(For files `db/migrations/**`)"]);
    assert_has(&chat.send(with(read_migration(), "agent_id", json!("a1"))), &[FILE_RULE]);
    chat.send(json!({ "hook_event_name": "SessionStart", "source": "compact" }));
    assert_has(&chat.send(read_migration()), &[FILE_RULE]);
}

#[test]
fn what_the_host_would_drop_is_not_spent() {
    let chat = Chat(shop(), "gemini", "s1");
    let read = event("AfterTool", "read_file", json!({ "file_path": MIGRATION }));
    assert_eq!(
        chat.send(with(read.clone(), "tool_response", json!({ "error": { "message": "no" } }))),
        ""
    );
    assert_eq!(chat.send(event("BeforeTool", "replace", json!({ "file_path": MIGRATION }))), "");
    assert_has(&chat.send(read), &[FILE_RULE]);
}

#[test]
fn a_failure_is_judged_by_its_status_or_else_by_its_output() {
    let home = shop();
    home.ok(&["remember", "When the bundler dies with EMFILE, close the watcher."]);
    let printed = "Error: EMFILE: cannot watch";
    for (number, (host, line, response, expected)) in [
        ("codex", "npm start", json!(printed), true),
        ("codex", "cat old.log", json!(printed), false),
        ("claude", "npm start", json!({ "stdout": printed }), false),
        ("claude", "npm start 2>&1 | tail", json!({ "stdout": printed }), true),
        ("pi", "npm start", json!({ "output": printed, "exit_code": 1 }), true),
        ("pi", "npm start", json!({ "output": printed, "exit_code": 0 }), false),
    ]
    .into_iter()
    .enumerate()
    {
        let ran = with(
            event("PostToolUse", "Bash", json!({ "command": line })),
            "tool_response",
            response,
        );
        let told = Chat(home.clone(), host, format!("s{number}").leak()).send(ran);
        assert_eq!(told.contains("close the watcher"), expected, "{host} {line}");
    }
    assert_eq!(home.json(&["stats"])["failures_answered"], 3);
}

#[test]
fn an_edit_to_a_note_shows_at_once_and_a_new_trigger_from_the_next_prompt() {
    let home = Home::new().checkout("shop", None);
    let note = |keys: &str, text: &str| {
        home.write("30-learnings/a.md", format!("---\nid: a\n{keys}\n---\n{text}"))
    };
    let fresh = |session| Chat(home.clone(), "claude", session).send(read_migration());
    note("paths: db/migrations/**", "First");
    assert_has(&fresh("s1"), &["First"]);
    note("paths: db/migrations/**", "Second");
    assert_has(&fresh("s1"), &["Second"]);
    for keys in [
        "paths: web/**",
        "paths: db/**\nstatus: deprecated",
        "paths: db/**\nproject: other",
        "paths: db/**\nexpires: 2020-01-01",
    ] {
        note(keys, "Third");
        assert_eq!(fresh("s2"), "", "{keys}");
    }
    fs::remove_file(home.vault.join("30-learnings/a.md")).unwrap();
    assert_eq!(fresh("s2"), "");

    home.write("30-learnings/b.md", "---\npaths: db/migrations/**\n---\nFourth");
    assert_eq!(fresh("s3"), "");
    Chat(home.clone(), "claude", "s3").say("go on");
    assert_has(&fresh("s3"), &["Fourth"]);
    fs::remove_file(home.index()).unwrap();
    assert_has(&fresh("s4"), &["Fourth"]);
}

#[test]
fn once_stops_the_first_call_and_always_stops_each_until_it_is_lifted() {
    let home = shop();
    let once = home.id(&["remember", "--command", "npm install", "--guard", "once", "Use pnpm."]);
    let always =
        home.id(&["remember", "--command", "make deploy", "--guard", "always", "CI deploys."]);
    let chat = Chat(home.clone(), "claude", "s1");
    assert_has(&refusal(&chat, "cd web && npm install"), &["Use pnpm.", "may make it again"]);
    assert_eq!(refusal(&chat, "npm install"), "");
    assert_eq!(chat.send(event("PostToolUse", "Bash", json!({ "command": "npm install" }))), "");
    assert_has(&refusal(&Chat(home.clone(), "codex", "s2"), "npm install"), &["Use pnpm."]);
    for _ in 0..2 {
        assert_has(&refusal(&chat, "make deploy"), &["CI deploys.", "only the user can lift it"]);
    }
    let before_tool = event("BeforeTool", "run_shell_command", json!({ "command": "make deploy" }));
    let reply = home.piped(&["hook", "gemini"], before_tool.to_string().as_bytes());
    assert_eq!(serde_json::from_slice::<Value>(&reply.stdout).unwrap()["decision"], "deny");

    let files = home.files();
    home.ok(&["lift", &always]);
    assert_eq!((refusal(&chat, "make deploy"), home.files()), (String::new(), files));
    assert_has(
        &home.ok(&["list", "--guards"]),
        &["always, for commands `make deploy` (lifted until", "once, for"],
    );
    assert_eq!(home.titles(&["list", "--guards"]), ["CI deploys.", "Use pnpm."]);
    home.ok(&["lift", &always, "--off"]);
    assert_has(&refusal(&chat, "make deploy"), &["CI deploys."]);

    assert_eq!(home.json(&["stats"])["calls_stopped"], 6);
    assert_eq!(home.json(&["why", &once])["calls_stopped"], 2);
    assert_has(&home.ok(&["why"]), &["tool call", "stopped the call"]);
    let state = files_under(&home.root.join(".local"));
    assert!(state.values().all(|bytes| !text(bytes).contains("cd web")));
}

#[test]
fn a_lift_ends_after_an_hour() {
    use multi_agent_memory::{Caller, Clock, Memory, Settings};
    let home = shop();
    let id = home.id(&["remember", "--command", "make deploy", "--guard", "always", "CI deploys."]);
    let lift_minutes_ago = |minutes: u64| {
        let time = std::time::SystemTime::now() - std::time::Duration::from_secs(60 * minutes);
        let settings =
            Settings::new(&home.vault, home.root.join(".local/share/multi-agent-memory"));
        Memory::new(settings, Caller::default(), Clock::Fixed(time)).lift(&id).unwrap();
        refusal(&Chat(home.clone(), "claude", "s1"), "make deploy")
    };
    assert_eq!(lift_minutes_ago(55), "");
    assert_has(&lift_minutes_ago(61), &["CI deploys."]);
}

#[test]
fn only_a_confirmed_guard_of_the_callers_scope_stops_a_call() {
    let home = shop();
    home.ok(&["propose", "--command", "make", "--guard", "always", "A candidate."]);
    home.ok(&[
        "remember",
        "--project",
        "other",
        "--command",
        "make",
        "--guard",
        "always",
        "Elsewhere.",
    ]);
    home.write("30-learnings/odd.md", "---\ncommands: [make]\nguard: sometimes\n---\nOdd.");
    let id = home.id(&["remember", "--command", "make", "--guard", "always", "Weakened by hand."]);
    let path = file_of(&home, &id);
    home.write(&path, home.read(&path).replace("guard: always\n", ""));
    let chat = Chat(home, "claude", "s1");
    assert_eq!(refusal(&chat, "make"), "");
    let told = chat.send(event("PostToolUse", "Bash", json!({ "command": "make" })));
    assert_has(&told, &["Odd.", "Weakened by hand."]);
    assert_lacks(&told, &["A candidate.", "Elsewhere."]);
}

#[test]
fn whatever_goes_wrong_the_call_goes_ahead_and_the_agent_hears_nothing() {
    let home = shop();
    home.ok(&["remember", "--command", "npm install", "--guard", "once", "Use pnpm."]);
    let chat = Chat(home.clone(), "claude", "s1");
    for odd in [
        event("PostToolUse", "WebFetch", json!({ "path": MIGRATION })),
        event("PostToolUse", "Read", json!("text")),
        event("PostToolUse", "Read", json!({ "file_path": "/db/migrations/1.sql" })),
        event("PostToolUse", "Read", json!({ "file_path": "a\u{0}b/".repeat(9000) })),
        event("PreToolUse", "Bash", json!({ "command": "$(".repeat(50_000) })),
        event("PreToolUse", "Bash", json!({ "command": 7 })),
        json!({ "hook_event_name": "PreToolUse" }),
    ] {
        assert_eq!(chat.reply(odd), Value::Null);
    }
    let large = json!({ "stdout": "noise ".repeat(3_500_000) });
    assert_eq!(
        chat.send(with(
            event("PostToolUse", "Bash", json!({ "command": "ls" })),
            "tool_response",
            large
        )),
        ""
    );

    // With no conversation, or no place for its record, a `once` would stop every try.
    assert_eq!(refusal(&Chat(home.clone(), "claude", ""), "npm install"), "");
    let conversations = home.index().with_file_name("conversations");
    let _ = fs::remove_dir_all(&conversations);
    write(&conversations, "");
    assert_eq!(refusal(&chat, "npm install"), "");
    home.settings("vault: [");
    assert_eq!((refusal(&chat, "npm install"), chat.send(read_migration())), Default::default());
}

#[test]
fn the_brief_leaves_out_what_triggers_will_bring() {
    let home = shop();
    home.ok(&[
        "remember",
        "--title",
        "Deploys",
        "--command",
        "make deploy",
        "--guard",
        "once",
        "CI deploys.",
    ]);
    home.ok(&["remember", "--title", "Tags", "--command", "git tag", "Sign each tag."]);
    home.ok(&["remember", "--type", "preferences", "--path", "*.py", "Four spaces."]);
    home.ok(&["pin", &home.id(&["remember", "--path", "*.go", "Tabs in Go."])]);
    home.write("30-learnings/plain.md", "---\nupdated: 2020-01-01\n---\nThe office is in Oslo.");
    let start = Chat(home.clone(), "claude", "s1").start();
    assert_has(
        &start,
        &[
            "(For files `*.py`)\nFour spaces.",
            "Tabs in Go.",
            "Oslo",
            "5 more notes about files",
            "\n- Tags (",
        ],
    );
    assert_lacks(&start, &[FILE_RULE, ERROR_RULE, "Deploys", "Sign each tag.", "Left out"]);

    let everywhere_else = home.ok(&["context"]);
    assert!(everywhere_else.find("Oslo").unwrap() < everywhere_else.find(FILE_RULE).unwrap());
    // Neither of these gets what a hook says after a tool.
    for whole in
        [Chat(home.clone(), "zcode", "s2").start(), Chat(home, "gemini", "s3").say("hello")]
    {
        assert!(whole.find(FILE_RULE).unwrap() < whole.find("Oslo").unwrap(), "{whole}");
    }
}

#[test]
fn the_brief_stays_whole_until_the_tool_hooks_are_installed_and_trusted() {
    let home = shop();
    home.ok(&["install", "--agent", "claude,codex,pi"]);
    let is_whole = |host| Chat(home.clone(), host, "s1").start().contains(FILE_RULE);
    assert_eq!(["claude", "codex", "pi"].map(is_whole), [false, true, false]);

    let file = home.root.join(".claude/settings.json");
    let mut older: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    older["hooks"].as_object_mut().unwrap().retain(|event, _| !event.contains("ToolUse"));
    write(&file, older.to_string());
    assert!(is_whole("claude"));
    home.ok(&["install", "--agent", "claude"]);
    let newer: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    assert!(
        older["hooks"]
            .as_object()
            .unwrap()
            .iter()
            .all(|(event, was)| newer["hooks"][event] == *was)
    );
    assert!(!is_whole("claude"));
}

#[test]
fn a_guard_holds_in_another_worktree_of_the_project_and_not_in_an_unknown_folder() {
    let home = shop();
    home.git(&["worktree", "add", ".claude/worktrees/w"]);
    home.ok(&["remember", "--path", "db/seeds.sql,*.lock", "--guard", "always", "Generated."]);
    let chat = Chat(home, "claude", "s1");
    for (line, is_stopped) in [
        ("echo > .claude/worktrees/w/db/seeds.sql", true),
        ("echo > $HOME/shop/db/seeds.sql", true),
        ("cd $(mktemp -d) && echo > Cargo.lock", false),
    ] {
        assert_eq!(refusal(&chat, line).contains("Generated."), is_stopped, "{line}");
    }
}

#[test]
fn the_person_hears_once_a_day_that_a_host_lacks_the_hooks_for_their_guards() {
    let home = shop();
    home.ok(&["install", "--agent", "claude"]);
    let told = |session| {
        let start = json!({ "hook_event_name": "SessionStart" });
        Chat(home.clone(), "claude", session).reply(start)["systemMessage"].to_string()
    };
    let guard = ["remember", "--command", "git reset", "--guard", "always", "Never reset."];
    home.ok(&guard);
    assert_eq!(told("with hooks"), "null");

    // Version 0.3.0 installed no hooks around tools.
    let file = home.root.join(".claude/settings.json");
    let mut settings: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    settings["hooks"].as_object_mut().unwrap().retain(|event, _| !event.contains("ToolUse"));
    fs::write(file, settings.to_string()).unwrap();
    home.ok(&["undo", "--yes"]);
    assert_eq!(told("with no guard"), "null");
    home.ok(&guard);
    assert_has(&told("first"), &["guards stop nothing", "mam doctor"]);
    assert_eq!(told("second"), "null");
}
