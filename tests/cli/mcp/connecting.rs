//! `mcp-config`, and installing the server in editors and beside hooks.

use std::fs;

use serde_json::{Value, json};

use super::client::Client;
use crate::{
    home::*,
    install::{host_files, with_files},
};

const EDITORS: &str = "cursor,vscode,copilot,windsurf,devin,antigravity,claude-desktop";

#[test]
fn each_snippet_is_in_its_hosts_language() {
    let home = with_files(&[]);
    let snippet = |agent| home.ok(&["mcp-config", "--agent", agent]);
    let parsed = |agent| serde_json::from_str::<Value>(&snippet(agent)).unwrap();
    let program = &parsed("generic")["mcpServers"]["mam"]["command"];
    assert_eq!(std::path::Path::new(program.as_str().unwrap()), std::path::Path::new(MAM));
    let entry = json!({ "command": program, "args": ["mcp"] });
    for agent in ["generic", "cursor", "windsurf", "antigravity", "claude-desktop", "gemini"] {
        assert_eq!(parsed(agent), json!({ "mcpServers": { "mam": entry } }));
    }
    assert_eq!(parsed("vscode")["servers"]["mam"]["type"], "stdio");
    assert_eq!(parsed("opencode")["mcp"]["mam"]["command"], json!([program, "mcp"]));
    assert_eq!(parsed("pi")["mcpServers"]["mam"]["exposure"], "direct");
    assert_eq!(parsed("zcode")["mcp"]["servers"]["mam"]["args"], json!(["mcp"]));
    let mam = program;
    assert_eq!(snippet("codex"), format!("[mcp_servers.mam]\ncommand = {mam}\nargs = [\"mcp\"]\n"));
    assert_eq!(
        snippet("hermes"),
        format!("mcp_servers:\n  mam:\n    command: {mam}\n    args: [\"mcp\"]\n")
    );
    assert_eq!(home.json(&["mcp-config", "--agent", "codex"])["mcp_servers"]["mam"], entry);
    assert_has(&home.refused(&["mcp-config", "--agent", "ed"]), &["hermes"]);
    assert_has(&home.refused(&["install", "--agent", "hermes"]), &["mcp-config"]);
    assert!(host_files(&home).is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "a file's name cannot hold a quote there")]
fn an_entry_leads_to_the_same_vault_from_any_surroundings() {
    let home =
        with_files(&[("my.yaml", "user: ann\n"), ("v \"1\"/10-projects/shop/a.md", "Till.")]);
    let there = home.env("AGENT_MEMORY_VAULT", "v \"1\"");
    let snippet = there.json(&["--config", "my.yaml", "mcp-config", "--project", "shop"]);
    let entry = &snippet["mcpServers"]["mam"];
    let arguments = entry["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
    let vault = entry["env"]["AGENT_MEMORY_VAULT"].as_str().unwrap();
    let elsewhere = home.at("elsewhere").env("AGENT_MEMORY_VAULT", vault);
    let mut client = Client::spawn(&elsewhere, &arguments.collect::<Vec<_>>());
    client.initialize("2025-06-18", json!({}));
    assert_eq!(client.found("till"), ["a"]);
    assert_eq!(client.ok("status", json!({}))["caller"]["user"], "ann");
    let toml: toml_edit::DocumentMut =
        there.ok(&["mcp-config", "--agent", "codex"]).parse().unwrap();
    assert_eq!(toml["mcp_servers"]["mam"]["env"]["AGENT_MEMORY_VAULT"].as_str(), Some(vault));
}

#[test]
fn installing_everywhere_twice_and_uninstalling_gives_the_original_bytes() {
    let home = with_files(&[
        (
            ".cursor/mcp.json",
            "\u{feff}{\r\n\t// mine\r\n\t\"mcpServers\": {\"db\": {\"command\": \"x\"},}\r\n}",
        ),
        (".gemini/antigravity/mcp_config.json", ""),
        (".claude.json", "{\"numStartups\": 3}"),
        (".codex/config.toml", "\u{feff}model = 'x' # mine\r\n[mcp_servers.db]\r\ncommand = 'y'"),
    ]);
    let before = host_files(&home);
    let install = ["install", "--all", "--mcp", "--agent", EDITORS];
    home.ok(&[&install[..], &["--dry-run"]].concat());
    assert_eq!(host_files(&home), before);
    home.ok(&install);
    let installed = host_files(&home);
    let program = std::path::Path::new(MAM).parent().unwrap().to_str().unwrap();
    let names_it = |text: &&String| text.replace("\\\\", "\\").contains(program);
    assert_eq!(installed.values().filter(names_it).count(), 16);
    assert_has(&installed[".cursor/mcp.json"], &["\u{feff}{\r\n\t// mine", "\"db\"", "\"mam\""]);
    assert_has(&installed[".gemini/antigravity/mcp_config.json"], &["\"mam\""]);
    assert_has(&installed[".codex/config.toml"], &["'y'\r\n\r\n[mcp_servers.mam]\r\n"]);
    let rules: Value = serde_json::from_str(&installed[".claude/settings.json"]).unwrap();
    assert_has(&rules["permissions"]["ask"].to_string(), &["mcp__mam__memory_confirm"]);
    assert_lacks(&rules["permissions"]["allow"].to_string(), &["memory_confirm", "memory_forget"]);

    for again in [&install[..], &["install", "--all"]] {
        assert!(home.ok(again).lines().all(|line| line.starts_with("already installed: ")));
    }
    let hosts = home.json(&["doctor"])["hosts"].take();
    assert!(
        hosts.as_array().unwrap().iter().all(|host| host["mcp"] == true && host["current"] == true)
    );
    home.ok(&["uninstall", "--all"]);
    assert_eq!(host_files(&home), before);
}

#[test]
fn what_a_host_writes_after_the_install_stays() {
    let state = format!("{{\"history\": \"{}\", \"starts\": 1}}", "x".repeat(5 << 20));
    let home = with_files(&[(".codex/config.toml", "model = 'x'\n"), ("c/.claude.json", &state)]);
    let home = home.env("CLAUDE_CONFIG_DIR", "~/c");
    home.ok(&["install", "--agent", "codex,claude", "--mcp"]);
    let files = host_files(&home);
    let theirs = "\n# trusted\n[projects.\"/a\"]\ntrust_level = \"trusted\"\n";
    let approval = "\n[mcp_servers.mam.tools.memory_pin]\napproval_mode = \"approve\"\n";
    write(
        &home.root.join(".codex/config.toml"),
        [&files[".codex/config.toml"], theirs, approval].concat(),
    );
    write(
        &home.root.join("c/.claude.json"),
        files["c/.claude.json"].replace("\"starts\": 1", "\"starts\": 2"),
    );

    assert_has(&home.ok(&["uninstall", "--all"]), &["config.toml (backup: "]);
    let files = host_files(&home);
    assert_eq!(files[".codex/config.toml"], format!("model = 'x'\n{theirs}"));
    let state: Value = serde_json::from_str(&files["c/.claude.json"]).unwrap();
    assert_eq!((state.as_object().unwrap().len(), &state["starts"]), (2, &json!(2)));
}

#[test]
fn a_file_or_an_entry_that_is_not_ours_to_change_is_left_alone() {
    for (agent, path, text, why) in [
        ("cursor", ".cursor/mcp.json", "{\"mcpServers\": ", "safely"),
        ("cursor", ".cursor/mcp.json", "{\"mcpServers\": []}", "not an object"),
        (
            "cursor",
            ".cursor/mcp.json",
            "{\"mcpServers\": {\"mam\": {\"command\": \"x\"}}}",
            "--force",
        ),
        ("codex", ".codex/config.toml", "a = 1\nmodel = ", "line 2"),
        ("codex", ".codex/config.toml", "mcp_servers = {}", "mcp_servers"),
    ] {
        let home = with_files(&[(path, text)]);
        assert_has(&home.refused(&["install", "--agent", agent, "--mcp"]), &[why]);
        home.ok(&["uninstall", "--all"]);
        assert_eq!(host_files(&home), [(path.to_owned(), text.to_owned())].into());
    }
    let own = "{\"mcpServers\": {\"mam\": {\"command\": \"/gone/mam\", \"args\": [\"mcp\"]}}}";
    let home = with_files(&[(".cursor/mcp.json", own)]);
    assert_has(&home.ok(&["install", "--agent", "cursor"]), &["already installed"]);
    assert_has(&home.ok(&["doctor"]), &["/gone/mam, which is not there", "--force"]);
    assert_has(&home.ok(&["install", "--agent", "cursor", "--force"]), &["backup: "]);
    assert_has(&home.ok(&["doctor"]), &["Cursor (cursor): installed", "no problems"]);
}

#[test]
fn doctor_misses_a_deleted_entry_and_uninstall_needs_no_manifest() {
    let home = with_files(&[]);
    home.ok(&["install", "--agent", "cursor,windsurf"]);
    write(&home.root.join(".cursor/mcp.json"), "{}");
    assert_has(&home.ok(&["doctor"]), &["Cursor's adapter is missing"]);
    fs::remove_file(home.json(&["status"])["adapter_manifest"].as_str().unwrap()).unwrap();
    home.ok(&["uninstall", "--agent", "windsurf"]);
    assert_lacks(&host_files(&home)[".codeium/windsurf/mcp_config.json"], &["mam"]);
}
