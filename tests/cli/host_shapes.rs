//! The hosts whose events, replies and settings have shapes of their own.
//!
//! Cursor's and VS Code's payloads follow their documentation and source, as neither runs here.

use std::fs;

use serde_json::{Value, json};

use crate::{
    home::*,
    install::{host_files, with_files},
};

/// A checkout with a plain note, a note for some files, one for an error, and a guard.
fn project() -> Home {
    let home = with_files(&[("船厂/.git/HEAD", "ref: refs/heads/main\n")]).at("船厂");
    home.ok(&["remember", "Altitudes are in metres"]);
    home.ok(&["remember", "Never renumber migrations", "--path", "db/迁移/**"]);
    home.ok(&["remember", "Tap the regulator", "--error", "valve jammed"]);
    home.ok(&["remember", "Only the captain pushes", "--command", "git push", "--guard", "always"]);
    home
}

fn hook(home: &Home, arguments: &[&str], common: &Value, own: Value) -> Value {
    let mut event = common.clone();
    event.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
    let output = home.piped(&[&["hook"], arguments].concat(), event.to_string().as_bytes());
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), String::new()));
    if output.stdout.is_empty() {
        Value::Null
    } else {
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

/// What every event of Cursor's has. On Windows it writes a folder as `/c:/code`.
fn from_cursor(home: &Home) -> Value {
    let root = home.root.join("船厂").to_str().unwrap().replace('\\', "/");
    let root = format!("/{}", root.trim_start_matches('/'));
    json!({ "conversation_id": "c1", "cursor_version": "2.6.0", "workspace_roots": [root] })
}

fn from_vscode(home: &Home) -> Value {
    json!({ "session_id": "v1", "timestamp": "2026-12-01T10:00:00Z", "cwd": home.root.join("船厂") })
}

#[test]
fn cursor_is_answered_in_its_own_shapes() {
    let home = project();
    // Cursor runs the user's hooks in its own folder.
    let send = |own| hook(&home.at(".cursor"), &["cursor"], &from_cursor(&home), own);
    let context = |own| send(own)["additional_context"].as_str().unwrap_or_default().to_owned();
    let brief = context(json!({ "hook_event_name": "sessionStart", "composer_mode": "agent" }));
    assert_has(&brief, &["metres"]);
    assert_lacks(&brief, &["Never renumber"]);

    let file = home.root.join("船厂").join("db").join("迁移").join("1.sql");
    let read = json!({
        "hook_event_name": "postToolUse", "cwd": "", "tool_name": "Read", "tool_input": { "file_path": file },
    });
    assert_has(&context(read.clone()), &["Never renumber"]);
    assert_eq!(send(read.clone()), Value::Null);
    assert_eq!(send(json!({ "hook_event_name": "preCompact", "trigger": "auto" })), Value::Null);
    assert_has(&context(read), &["Never renumber"]);

    let shell = |event: &str, command: &str| json!({ "hook_event_name": event, "tool_name": "Shell", "tool_input": { "command": command } });
    let mut failed = shell("postToolUse", "make");
    failed["tool_output"] = json!({ "exitCode": 2, "stdout": "Valve jammed" }).to_string().into();
    assert_has(&context(failed), &["Tap the regulator"]);
    let refusal = send(shell("preToolUse", "cd db; git push"));
    assert_eq!(refusal["permission"], "deny");
    assert_has(refusal["agent_message"].as_str().unwrap(), &["Only the captain"]);
    assert_eq!(send(shell("preToolUse", "git pull")), Value::Null);
}

#[test]
fn vscode_is_answered_through_copilots_hooks() {
    let home = project();
    let send = |event: &str, tool: &str, input: Value| {
        let own = json!({ "hook_event_name": event, "tool_name": tool, "tool_input": input, "tool_response": "" });
        hook(&home, &["copilot"], &from_vscode(&home), own)["hookSpecificOutput"].clone()
    };
    let edits =
        json!({ "replacements": [{ "filePath": "a.txt" }, { "filePath": "db/迁移/1.sql" }] });
    let after = send("PostToolUse", "multi_replace_string_in_file", edits);
    assert_has(after["additionalContext"].as_str().unwrap(), &["Never renumber"]);
    let before = send("PreToolUse", "run_in_terminal", json!({ "command": "git push" }));
    assert_eq!(before["permissionDecision"], "deny");
}

#[test]
fn a_host_that_also_runs_claudes_hooks_is_told_once() {
    for (host, start, common) in [
        ("cursor", "sessionStart", from_cursor as fn(&Home) -> Value),
        ("copilot", "SessionStart", from_vscode),
    ] {
        let home = project();
        let installs: [&[&str]; 4] =
            [&["claude", "--repo"], &["claude"], &[host, "--repo"], &[host]];
        let mut installed = Vec::new();
        for install in installs {
            home.ok(&[&["install", "--agent"], install].concat());
            installed.push(install);
            let mut replies = String::new();
            for arguments in &installed {
                let session = installed.len().to_string();
                let event = json!({
                    "hook_event_name": start, "session_id": session, "conversation_id": session
                });
                let reply = hook(&home, arguments, &common(&home), event);
                replies += reply["additional_context"]
                    .as_str()
                    .or(reply["additionalContext"].as_str())
                    .unwrap_or_default();
            }
            assert_eq!(replies.matches("Altitudes are in metres").count(), 1, "{installed:?}");
        }
        let claude = home.env("CLAUDE_CODE_SESSION_ID", "v1");
        let own = hook(
            &claude,
            &["claude"],
            &from_vscode(&home),
            json!({ "hook_event_name": "SessionStart" }),
        );
        assert_has(&own.to_string(), &["metres"]);
    }
}

#[test]
fn a_powershell_line_meets_triggers_and_guards() {
    let home = project();
    home.ok(&["remember", "Seeds are fixed", "--path", "db/seeds.sql", "--guard", "always"]);
    for (line, is_stopped) in [
        (r"if ($?) { & 'C:\Program Files\Git\cmd\git.exe' push }", true),
        (r"'x' | Set-Content .\db\seeds.sql", true),
        (r"Get-Content db\seeds.sql; Write-Host 'git push'", false),
    ] {
        let own = json!({ "hook_event_name": "PreToolUse", "tool_name": "PowerShell", "tool_input": { "command": line } });
        let reply = hook(&home, &["claude"], &json!({ "session_id": "s" }), own);
        assert_eq!(
            reply["hookSpecificOutput"]["permissionDecision"] == "deny",
            is_stopped,
            "{line}"
        );
    }
}

#[cfg(windows)]
#[test]
fn a_windows_path_is_found_however_it_is_written() {
    let home = project();
    let root = home.root.join("船厂").to_str().unwrap().to_owned();
    fs::create_dir_all(home.root.join("船厂/db/迁移")).unwrap();
    let (drive, rest) = root.split_once(':').unwrap();
    let in_git_bash = format!("/{}{}", drive.to_lowercase(), rest.replace('\\', "/"));
    for folder in [root.clone(), root.to_lowercase(), root.replace('\\', "/"), in_git_bash] {
        let input = json!({ "file_path": format!("{folder}/DB/迁移/1.sql") });
        let own =
            json!({ "hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": input });
        let reply =
            hook(&home.at("."), &["claude"], &json!({ "session_id": folder, "cwd": folder }), own);
        assert_has(&reply.to_string(), &["Never renumber"]);
    }
}

#[test]
fn a_fork_is_owed_corrections_as_a_resumed_conversation_is() {
    let home = project();
    let id = home.id(&["remember", "Ballast is sand"]);
    let send = |own| hook(&home, &["claude"], &json!({ "session_id": "s" }), own).to_string();
    send(json!({ "hook_event_name": "SessionStart", "source": "startup" }));
    home.ok(&["forget", &id]);
    send(json!({ "hook_event_name": "SessionStart", "source": "fork" }));
    assert_has(
        &send(json!({ "hook_event_name": "UserPromptSubmit", "prompt": "Go on" })),
        &[&id[id.len() - 8..]],
    );
}

const KIMI: &str = ".kimi-code/config.toml";

#[test]
fn kimis_toml_comes_back_byte_for_byte() {
    for theirs in [
        "",
        "\u{feff}# mine\r\ndefault_model = 'k'\r\n\r\n[[hooks]]\r\nevent = \"Stop\" # ring\r\ncommand = \"say\"\r\n",
        "hooks = []\n[permission]\nrules = [\n  { decision = \"deny\", pattern = \"Bash(rm *)\" },\n]\n",
    ] {
        let home = with_files(&[(KIMI, theirs)]);
        home.ok(&["install", "--agent", "kimi", "--mcp"]);
        assert_lacks(&home.ok(&["install", "--agent", "kimi"]), &["updated"]);
        let installed = host_files(&home)[KIMI].clone();
        assert_eq!(installed.matches("mam hook kimi").count(), 4);
        home.ok(&["uninstall", "--agent", "kimi"]);
        assert_eq!(host_files(&home), [(KIMI.to_owned(), theirs.to_owned())].into());

        home.ok(&["install", "--agent", "kimi", "--mcp"]);
        write(&home.root.join(KIMI), installed + "[later]\n");
        home.ok(&["uninstall", "--agent", "kimi"]);
        assert_eq!(host_files(&home)[KIMI], format!("{theirs}[later]\n"));
    }
    for malformed in ["hooks = [", "hooks = 3\n", "[hooks]\n"] {
        let home = with_files(&[(KIMI, malformed)]);
        assert_has(&home.refused(&["install", "--agent", "kimi"]), &["config.toml"]);
        assert_eq!(host_files(&home), [(KIMI.to_owned(), malformed.to_owned())].into());
    }
}

fn json_in(home: &Home, path: &str) -> Value {
    serde_json::from_slice(&fs::read(home.root.join(path)).unwrap()).unwrap()
}

#[test]
fn cursor_keeps_its_server_and_the_hooks_that_the_user_adds() {
    let home = with_files(&[]);
    home.ok(&["install", "--agent", "cursor"]);
    assert!(json_in(&home, ".cursor/mcp.json")["mcpServers"]["mam"].is_object());
    let mut hooks = json_in(&home, ".cursor/hooks.json");
    hooks["hooks"]["stop"].as_array_mut().unwrap().push(json!({ "command": "say" }));
    write(&home.root.join(".cursor/hooks.json"), hooks.to_string());
    assert_lacks(&home.ok(&["install", "--agent", "cursor"]), &["updated"]);
    home.ok(&["uninstall", "--agent", "cursor"]);
    let expected = json!({ "version": 1, "hooks": { "stop": [{ "command": "say" }] } });
    assert_eq!(json_in(&home, ".cursor/hooks.json"), expected);
}

#[test]
fn droids_hooks_go_where_they_neither_hide_nor_are_hidden() {
    let theirs = r#"{"PostToolUse": [{"hooks": [{"type": "command", "command": "lint"}]}]}"#;
    let home = with_files(&[(".factory/hooks.json", theirs)]);
    let before = host_files(&home);
    home.ok(&["install", "--agent", "droid"]);
    let overriding = json_in(&home, ".factory/hooks.json");
    assert_eq!(overriding.as_object().unwrap().len(), 1);
    assert_has(&overriding["PostToolUse"].to_string(), &["lint", "mam hook droid"]);
    let hooks = &json_in(&home, ".factory/settings.json")["hooks"];
    assert!(hooks["PostToolUse"].is_null() && hooks["PreToolUse"].is_array());
    home.ok(&["uninstall", "--agent", "droid"]);
    assert_eq!(host_files(&home), before);
}
