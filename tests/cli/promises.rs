//! What later releases must keep: stored data opens whole, and JSON keeps its fields.

use std::{collections::BTreeSet, fs, path::Path};

use multi_agent_memory::{Caller, Clock, Memory, Settings};
use serde_json::Value;

use crate::home::*;

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

fn frozen(name: &str) -> String {
    format!("{FROZEN}/{name}")
}

fn copy(from: &str, to: &Path) {
    for (path, bytes) in files_under(frozen(from).as_ref()).iter() {
        write(&to.join(path), bytes);
    }
}

/// A home with the frozen vault and its state, whose folder is named after the vault's path.
fn thawed() -> Home {
    let home = Home::new();
    copy("vault", &home.vault);
    home.settings(fs::read(frozen("settings.yaml")).unwrap());
    copy("state", home.index().parent().unwrap());
    home
}

/// Whether `now` has all that `then` had.
fn keeps(then: &Value, now: &Value) -> bool {
    match then {
        Value::Object(fields) => fields.iter().all(|(key, value)| keeps(value, &now[key])),
        _ => then == now,
    }
}

fn assert_has_the_notes(home: &Home) {
    let lines = |text: &str| {
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>()
    };
    let (then, now) = (
        lines(&fs::read_to_string(frozen("notes.jsonl")).unwrap()),
        lines(&home.ok(&["export", "--all"])),
    );
    assert_eq!(then.len(), now.len());
    for (then, now) in then.iter().zip(&now) {
        assert!(keeps(then, now), "{then}\n{now}");
    }
}

#[test]
fn a_vault_and_state_of_format_1_open_whole() {
    let home = thawed();
    assert_has_the_notes(&home);
    assert_eq!(home.files(), files_under(frozen("vault").as_ref()));
    assert_eq!(home.titles(&["search", "迁移"]), ["数据库迁移要先备份"]);
    let history = home.json(&["history"]);
    assert_eq!(history["operations"].as_array().unwrap().len(), 11);
    // Use counts for a time only, so this asks on the day after.
    let day = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_798_300_000);
    let settings = Settings::new(&home.vault, home.root.join(".local/share/multi-agent-memory"));
    let stats = Memory::new(settings, Caller::default(), Clock::Fixed(day)).stats().unwrap();
    assert_eq!(stats.most_used[0].title, "Queues run on Postgres");

    home.ok(&["undo"]);
    assert_has(&home.ok(&["context", "tabs"]), &["Indent with tabs"]);
    assert_eq!(home.ok(&["recover"]), "recovered 1 pending summaries\n");
}

#[test]
fn a_backup_and_an_export_of_format_1_open_whole() {
    let home = Home::new();
    home.ok(&["restore", &frozen("backup.zip")]);
    let restored = home.files();
    for (path, bytes) in files_under(frozen("vault").as_ref()) {
        let is_carried = path.starts_with(".memory/pending") || !path.starts_with('.');
        assert!(!is_carried || restored.get(&path) == Some(&bytes), "{path}");
    }
    assert_eq!(home.json(&["config", "show"])["recall_limit"], 5);

    let other = Home::new();
    other.ok(&["import", "mam", &frozen("notes.jsonl"), "--confirm"]);
    assert_eq!(
        other.titles(&["list", "--status", "all"]),
        home.titles(&["list", "--status", "all"])
    );
}

/// Each field's path, with the kind of its value unless that is null.
fn fields(path: &str, value: &Value, found: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(entries) if !entries.is_empty() => {
            for (key, value) in entries.iter() {
                fields(&format!("{path}.{key}"), value, found);
            }
            return;
        }
        Value::Array(items) if !items.is_empty() => {
            for item in items.iter() {
                fields(&format!("{path}[]"), item, found);
            }
            return;
        }
        Value::Object(_) => "{}",
        Value::Array(_) => "[]",
        Value::String(_) => ":text",
        Value::Number(_) => ":number",
        Value::Bool(_) => ":flag",
        Value::Null => "",
    };
    found.insert(format!("{path}{kind}"));
}

#[test]
fn json_output_keeps_its_fields() {
    let home = Home::with(&[
        (
            "20-decisions/port.md",
            "---\nid: port\nproject: api\ntags: [net]\n---\nThe staging server listens on port \
             80\n",
        ),
        (
            "20-decisions/port (conflicted copy).md",
            "---\nid: port\nproject: api\n---\nThe port is 81\n",
        ),
        (
            "30-learnings/steps.md",
            "---\nid: steps\n---\n# Release\n\n1. Tag it\n2. Build it\n3. Ship it\n",
        ),
        ("30-learnings/old.md", "---\nid: old\nexpires: 2020-01-01\n---\nThe office is closed\n"),
        ("inbox/new.md", "---\nid: new\n---\nUse pnpm\n"),
    ]);
    write(&home.root.join("CLAUDE.md"), "- Run the linter before a commit\n");
    #[rustfmt::skip]
    let commands = [
        "search staging", "list", "context staging --project api", "recall staging", "show steps", "review", "conflicts", "why steps release",
        "tidy", "stats", "status", "doctor", "project list", "skill steps", "propose Lint_first", "remember Test_first", "confirm new", "pin new",
        "edit new --tag tools", "forget new", "history --limit 1", "undo", "session-summary Done", "pending --summary Left", "recover",
        "import markdown CLAUDE.md", "export -o notes.jsonl", "backup -o memory.zip", "restore memory.zip", "purge old --yes", "rebuild-index",
        "token create bot", "token list", "model status", "config path", "version",
    ];
    let shape = |command: &str| {
        let mut found = BTreeSet::new();
        fields("", &home.json(&command.split(' ').collect::<Vec<_>>()), &mut found);
        format!("mam {command}\n  {}\n", Vec::from_iter(found).join("\n  "))
    };
    insta::assert_snapshot!(commands.map(shape).concat());
}
