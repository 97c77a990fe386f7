//! Connecting and disconnecting hosts.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::{Value, json};

use crate::home::*;

/// Every file in the home but mam's own state.
pub fn host_files(home: &Home) -> BTreeMap<String, String> {
    let files = files_under(&home.root)
        .into_iter()
        .filter(|(path, _)| !path.starts_with(".local") && !path.starts_with("Documents"));
    files.map(|(path, bytes)| (path, text(&bytes))).collect()
}

pub fn with_files(files: &[(&str, &str)]) -> Home {
    let home = Home::new().env("PATH", Path::new(MAM).parent().unwrap().to_str().unwrap());
    for (path, text) in files.iter() {
        write(&home.root.join(path), text);
    }
    home
}

const THEIRS: &str = "\u{feff}{\r\n\t// mine\r\n\t\"env\": {\"RATE\": 1.10},\r\n\t\"permissions\": {\"allow\": \
     [\"Bash(mam search *)\"]},\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\"hooks\": \
     [{\"type\": \"command\", \"command\": \"mam search x | say\"}]}\r\n\t\t]\r\n\t}\r\n}";

#[test]
fn installing_twice_and_uninstalling_gives_the_original_bytes() {
    let home = with_files(&[
        (".claude/settings.json", THEIRS),
        (".gemini/settings.json", ""),
        (".config/opencode/opencode.jsonc", "{\"permission\": \"ask\",}"),
    ]);
    let before = host_files(&home);
    assert_has(
        &home.ok(&["install", "--all", "--dry-run"]),
        &["would be updated", "+", "mam hook claude"],
    );
    assert_eq!(host_files(&home), before);

    assert_has(&home.ok(&["install", "--all"]), &["updated: ", "installed: "]);
    let installed = host_files(&home);
    let settings = &installed[".claude/settings.json"];
    assert_has(
        settings,
        &[
            "\u{feff}{\r\n\t// mine",
            "1.10",
            "mam search x | say",
            "Bash(mam confirm *)",
            "PowerShell(mam confirm *)",
        ],
    );
    assert_eq!(
        (
            settings.matches("mam hook claude").count(),
            settings.matches("Bash(mam search *)").count()
        ),
        (7, 1)
    );
    assert_eq!(settings.matches('\n').count(), settings.matches("\r\n").count());
    assert_has(
        &installed[".config/opencode/opencode.jsonc"],
        &["\"*\": \"ask\"", "\"mam confirm*\": \"ask\""],
    );
    assert_has(
        &installed[".codex/rules/mam.rules"],
        &[
            "[\"mam\", \"project\", \"list\"], decision=\"allow\"",
            "[\"mam\", \"confirm\"], decision=\"prompt\"",
        ],
    );
    assert!(!installed.contains_key(".codex/config.toml"));
    assert_eq!(home.json(&["status"])["adapters"].as_object().unwrap().len(), 9);

    assert!(
        home.ok(&["install-agent", "--agent", "all"])
            .lines()
            .all(|line| line.starts_with("already installed: "))
    );
    assert_eq!(host_files(&home), installed);
    home.ok(&["uninstall", "--all"]);
    assert_eq!(host_files(&home), before);
    assert!(!home.root.join(".codex").exists() && !home.root.join(".claude/skills").exists());
}

#[test]
fn uninstalling_keeps_what_the_user_has_added_since() {
    let home = with_files(&[(".claude/settings.json", THEIRS)]);
    home.ok(&["install", "--agent", "claude", "--agent", "codex"]);
    for (path, old, new) in [
        (".claude/settings.json", "1.10", "2.20"),
        (".codex/hooks.json", "{\n", "{\n  \"mine\": 1,\n"),
    ] {
        write(&home.root.join(path), host_files(&home)[path].replacen(old, new, 1));
    }
    home.ok(&["install", "--agent", "claude"]);
    home.ok(&["remember", "Kept"]);
    home.ok(&["uninstall", "--purge"]);

    let after = host_files(&home);
    let compact = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(compact(&after[".claude/settings.json"]), compact(&THEIRS.replace("1.10", "2.20")));
    assert_eq!((compact(&after[".codex/hooks.json"]).as_str(), after.len()), ("{\"mine\":1}", 2));
    assert!(!home.root.join(".local/share/multi-agent-memory/vaults").exists());
    assert_eq!(home.titles(&["list"]), ["Kept"]);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let home = with_files(&[("dotfiles/claude.json", "{}")]);
    let (real, link) = (
        home.root.join("dotfiles/claude.json"),
        home.at(".claude").root.join(".claude/settings.json"),
    );
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    for (command, has_hooks) in [("install", true), ("uninstall", false)] {
        home.ok(&[command, "--agent", "claude"]);
        assert_eq!(
            (link.is_symlink(), real.metadata().unwrap().permissions().mode() & 0o777),
            (true, 0o640)
        );
        assert_eq!(fs::read_to_string(&real).unwrap().contains("mam hook"), has_hooks);
    }
}

#[test]
fn a_malformed_or_unmanaged_file_is_refused_untouched() {
    for (host, path, content, cause) in [
        ("claude", ".claude/settings.json", "{\n\"a\": 1\n\"b\": 2}", "line"),
        ("claude", ".claude/settings.json", "{\"hooks\": []}", "`hooks` is not an object"),
        ("gemini", ".gemini/settings.json", "[]", "not a JSON object"),
        ("codex", ".codex/rules/mam.rules", "# mine", "not written by mam"),
    ] {
        let home = with_files(&[(path, content)]);
        let before = host_files(&home);
        assert_has(&home.refused(&["install", "--agent", host]), &[cause]);
        assert_eq!(host_files(&home), before);
        assert_eq!(home.run(&["install", "--all"]).status.code(), Some(2));
        assert!(home.root.join(".pi/agent/extensions/agent-memory.js").exists());
    }
    Home::new().refused(&["install"]);
    Home::new().refused(&["install", "--agent", "nobody"]);
}

#[test]
fn force_replaces_a_file_and_keeps_a_backup() {
    let path = ".pi/agent/extensions/agent-memory.js";
    let home = with_files(&[(path, "mine")]);
    let output = home.ok(&["install", "--agent", "pi", "--force"]);
    assert_eq!(
        fs::read_to_string(output.split("(backup: ").nth(1).unwrap().split(")\n").next().unwrap())
            .unwrap(),
        "mine"
    );

    write(&home.root.join(path), host_files(&home)[path].clone() + "// edited");
    assert_has(&home.refused(&["install", "--agent", "pi"]), &["has been edited"]);
    assert_has(&home.ok(&["uninstall", "--agent", "pi"]), &["backup"]);
    assert_eq!(host_files(&home)[path], "mine");
}

#[test]
fn the_python_mam_is_taken_over() {
    let hook = |command: &str| json!({"type": "command", "command": command, "timeout": 5});
    let settings = json!({"hooks": {
        "SessionStart": [{"matcher": "", "hooks": [hook("mam recover"), hook("mam context"), hook("mam protocol"), hook("theirs")]}],
        "Stop": [{"matcher": "", "hooks": [hook("mam pending --session-id claude-code --summary-file \"$AGENT_MEMORY_SUMMARY_FILE\" >/dev/null")]}],
    }});
    let files = [
        (".claude/settings.json", &*format!("{settings:#}\n")),
        (
            ".claude/CLAUDE.md",
            "my rules\n\n<!-- multi-agent-memory-managed:start -->\nOld words\n<!-- \
             multi-agent-memory-managed:end -->\n",
        ),
        (".pi/agent/extensions/agent-memory.js", "// multi-agent-memory-managed\nold"),
    ];
    // The Python program ignores the variable, so its files are then in another folder than ours.
    for folder in [".claude", "elsewhere"] {
        let home = with_files(&files).env("CLAUDE_CONFIG_DIR", &format!("~/{folder}"));
        let targets = |range: std::ops::Range<usize>| json!({"targets": files[range].iter().map(|(path, _)| home.root.join(path)).collect::<Vec<_>>()});
        let manifest = home.root.join(".local/share/multi-agent-memory/adapters.json");
        write(&manifest, json!({"schema": 1, "adapters": {"claude": targets(0..2), "pi": targets(2..3), "codex": targets(0..0)}}).to_string());
        assert_has(&home.ok(&["doctor"]), &["Claude Code (claude) still has the Python"]);

        home.ok(&["install", "--agent", "claude,pi"]);
        let after = host_files(&home);
        assert_eq!(after[".claude/CLAUDE.md"], "my rules\n");
        assert_has(&after[".claude/settings.json"], &["theirs"]);
        assert_lacks(
            &after[".claude/settings.json"],
            &["mam recover\"", "mam context\"", "--session-id"],
        );
        assert_eq!(after[&format!("{folder}/settings.json")].matches("mam hook claude").count(), 7);
        assert_eq!(after.keys().filter(|path| path.contains("-backup-")).count(), 3);
        assert_eq!(
            serde_json::from_slice::<Value>(&fs::read(&manifest).unwrap()).unwrap()["adapters"],
            json!({"codex": {"targets": []}})
        );
        home.ok(&["uninstall", "--all"]);
        assert_lacks(&host_files(&home)[".claude/settings.json"], &["mam "]);
    }
}

#[test]
fn the_hosts_variables_and_home_say_where() {
    let variables = [
        ("CODEX_HOME", "a", "a/hooks.json"),
        ("GEMINI_CLI_HOME", "b", "b/.gemini/settings.json"),
        ("XDG_CONFIG_HOME", "c", "c/opencode/opencode.json"),
        ("PI_CODING_AGENT_DIR", "d", "d/extensions/agent-memory.js"),
    ];
    let home = variables
        .iter()
        .fold(with_files(&[]), |home, (name, folder, _)| home.env(name, &format!("~/{folder}")));
    home.ok(&["install", "--all", "--home", "other"]);
    assert!(host_files(&home).keys().all(|path| path.starts_with("other/.")));
    home.ok(&["install", "--all"]);
    for (.., file) in variables.iter() {
        assert!(home.root.join(file).is_file(), "{file}");
    }
    home.ok(&["uninstall", "--all"]);
    assert!(
        host_files(&home).keys().all(|path| path.starts_with("other/."))
            && !host_files(&home).is_empty()
    );
}

#[test]
fn recover_updates_an_unedited_adapter_of_another_version() {
    let home = with_files(&[]);
    home.ok(&["install", "--agent", "pi"]);
    let (file, manifest) = (
        home.root.join(".pi/agent/extensions/agent-memory.js"),
        home.root.join(".local/share/multi-agent-memory/hosts.json"),
    );
    let (new, old) = (fs::read_to_string(&file).unwrap(), "// mam-managed\nolder");
    let hash = |text: &str| blake3::hash(text.as_bytes()).to_hex()[..32].to_owned();
    write(
        &manifest,
        fs::read_to_string(&manifest)
            .unwrap()
            .replace(&hash(&new), &hash(old))
            .replace("\"version\": \"", "\"version\": \"0"),
    );
    for (content, syncs, expected) in
        [("// mam-managed\nedited", "true", None), (old, "false", None), (old, "true", Some(&*new))]
    {
        write(&file, content);
        assert_eq!(
            home.env("AGENT_MEMORY_AUTO_SYNC_ADAPTERS", syncs).ok(&["recover"]),
            "recovered 0 pending summaries\n"
        );
        assert_eq!(fs::read_to_string(&file).unwrap(), expected.unwrap_or(content));
    }
}

#[test]
fn doctor_checks_each_host_from_end_to_end() {
    let home = with_files(&[(".gemini/settings.json", "{}")]);
    home.ok(&["install", "--agent", "claude,codex"]);
    assert_has(
        &home.ok(&["doctor"]),
        &[
            "Claude Code (claude): installed; no hook has run",
            "not trusted",
            "mam install --agent gemini",
            "1 error",
        ],
    );
    home.piped(&["hook", "claude"], b"{\"hook_event_name\": \"Stop\"}");
    fs::remove_file(home.root.join(".codex/rules/mam.rules")).unwrap();
    assert_has(
        &home.env("PATH", "/nowhere").ok(&["doctor"]),
        &["installed; last hook at 20", "mam.rules: Codex's adapter is missing", "not on the PATH"],
    );
}

#[test]
fn setup_does_it_all_in_one_step() {
    let home = with_files(&[(".codex/config.toml", "")]);
    home.refused(&["setup"]);
    let output = home.ok(&["setup", "--yes", "--vault", "Memory", "--lang", "zh"]);
    assert_has(
        &output,
        &["initialized", "hooks.json", "no problems found", "Restart Codex.", "trust"],
    );
    assert!(home.root.join("Memory/智能体记忆.md").exists() && !home.root.join(".claude").exists());
    assert_lacks(&home.ok(&["setup", "--yes"]), &["Restart", "\ninstalled: "]);
    assert!(!home.vault.exists());
}

#[test]
fn a_command_that_runs_unasked_cannot_be_given_other_settings() {
    let home = with_files(&[("other.yaml", "vault: ~/other")]);
    home.refused(&["propose", "x", "--config", "other.yaml"]);
}

#[test]
fn the_users_own_hooks_refusals_and_switches_are_respected() {
    let claude = "{\n  \"disableAllHooks\": true,\n  \"permissions\": {\n    \"ask\": [] // \
                  none\n  },\n  \"hooks\": {\"PreCompact\": [{\"hooks\": [{\"command\": \"mam \
                  context\"}]}]}\n}";
    let home = with_files(&[
        (".claude/settings.json", claude),
        (
            ".config/opencode/opencode.json",
            r#"{"permission": {"bash": {"*": "ask", "mam forget *": "deny"}}}"#,
        ),
    ]);
    home.ok(&["install", "--all"]);
    let rules: Value =
        serde_json::from_str(&host_files(&home)[".config/opencode/opencode.json"]).unwrap();
    assert_eq!(
        rules["permission"]["bash"].as_object().unwrap().keys().next_back().unwrap(),
        "mam forget *"
    );
    assert_has(&home.ok(&["doctor"]), &["set `disableAllHooks` to false"]);

    write(
        &home.root.join(".claude/settings.json"),
        host_files(&home)[".claude/settings.json"]
            .replace("mam hook claude", "/opt/mam hook claude"),
    );
    assert_lacks(&home.ok(&["install", "--agent", "claude"]), &["updated"]);
    home.ok(&["uninstall", "--all"]);
    let compact = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(compact(&host_files(&home)[".claude/settings.json"]), compact(claude));
}

#[test]
fn installing_an_editor_again_keeps_its_project() {
    let home = Home::new();
    home.ok(&["install", "--agent", "cursor", "--project", "shop"]);
    home.ok(&["install", "--agent", "cursor"]);
    assert_has(
        &std::fs::read_to_string(home.root.join(".cursor/mcp.json")).unwrap(),
        &["--project=shop"],
    );
}
