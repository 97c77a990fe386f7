//! Each format gives the right notes, is recognised, is left unchanged, and adds nothing twice.

use std::{io::Write, path::Path};

use serde_json::{Value, json};

use crate::home::{Home, assert_has, assert_lacks, files_under, text, write};

/// The notes that the source at `path` gives, by title.
fn imported(home: &Home, format: &str, path: &str) -> Value {
    let source = home.root.join(path);
    let folder = if source.is_dir() { source.as_path() } else { source.parent().unwrap() };
    let before = files_under(folder);
    let report = home.json(&["import", "auto", source.to_str().unwrap(), "--confirm"]);
    assert_eq!(report["format"], format);
    assert!(
        report["problems"]
            .as_array()
            .unwrap()
            .iter()
            .all(|problem| problem["severity"] == "warning"),
        "{report:#}"
    );
    assert_eq!(home.json(&["import", format, source.to_str().unwrap()])["added"], json!([]));
    assert_eq!(files_under(folder), before);
    assert_lacks(&home.ok(&["doctor"]), &[".md"]);
    let notes = home.json(&["export", "--all"])["results"].clone();
    notes
        .as_array()
        .unwrap()
        .iter()
        .map(|note| (note["title"].as_str().unwrap(), note.clone()))
        .collect()
}

fn fixture(format: &str, name: &str) -> Value {
    imported(
        &Home::new(),
        format,
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures/import")
            .join(name)
            .to_str()
            .unwrap(),
    )
}

fn with_files(files: &[(&str, &str)]) -> Home {
    let home = Home::new();
    for (path, text) in files {
        write(&home.root.join(path), text);
    }
    home
}

/// The connection stays open, so that the rows are still in the write-ahead log.
fn database(home: &Home, sql: &str) -> rusqlite::Connection {
    let connection = rusqlite::Connection::open(home.at("in").root.join("in/memory.db")).unwrap();
    connection.execute_batch(&format!("PRAGMA journal_mode = WAL; {sql}")).unwrap();
    connection
}

/// There are just these notes, and each has these fields.
#[track_caller]
fn assert_notes(notes: &Value, expected: &Value) {
    let titles = |notes: &Value| {
        notes.as_object().unwrap().keys().cloned().collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(titles(notes), titles(expected));
    for (title, fields) in expected.as_object().unwrap() {
        for (key, value) in fields.as_object().unwrap() {
            assert_eq!(&notes[title][key], value, "`{key}` of {title}");
        }
    }
}

#[test]
fn deep_memory() {
    let notes = fixture("deep-memory", "deep-memory");
    assert_notes(
        &notes,
        &json!({
            "Run migrations before seeding.": {"status": "active", "project": "billing", "kind": "procedural", "importance": 0.8, "confidence": "0.9", "source": "cli", "created": "2026-12-25T09:55:03.718+00:00"},
            "回答用中文，术语保留英文。": {"status": "active", "scope": "global"},
            "Staging listens on port 8080.": {"status": "superseded"},
            "Staging listens on port 8443.": {"status": "active"},
            "Releases go out on Fridays.": {"status": "deprecated", "workspace": "acme"},
            "The flaky test is being bisected.": {"kind": "episodic", "user": "dev"},
        }),
    );
    let home = with_files(&[(
        "in/a.jsonl",
        r#"{"id":"2","content":"New","kind":"semantic","workspace":"w","supersedes_id":"1","source":{"agent":"pi"}}
{"id":"1","content":"Old","conflict_status":"superseded","workspace":"w","superseded_by_id":"2"}
{"id":"3","content":"Unsure","conflict_status":"candidate","supersedes_id":"absent"}"#,
    )]);
    let notes = imported(&home, "deep-memory", "in/a.jsonl");
    assert_notes(
        &notes,
        &json!({"New": {"workspace": "w", "source": "pi"}, "Old": {"status": "superseded"}, "Unsure": {"status": "candidate", "supersedes": null}}),
    );
    assert_has(notes["New"]["supersedes"][0].as_str().unwrap(), &["-old-"]);
}

#[test]
fn hermes() {
    let home = with_files(&[(
        "in/a.jsonl",
        r#"{"role":"user","content":"only talk"}
{"session_id":"s7","timestamp":1799144100,"context":{"workspace":"billing"},"facts":["Use UTC."," ",{"text":"Seed last.","kind":"Procedural","importance":"0.9","scope":"global"}]}"#,
    )]);
    assert_notes(
        &imported(&home, "hermes", "in/a.jsonl"),
        &json!({
            "Use UTC.": {"workspace": "billing", "importance": 0.7, "source": "hermes:s7", "source_session": "s7", "created": "2027-01-05T10:15:00.000+00:00"},
            "Seed last.": {"scope": "global", "kind": "procedural", "importance": 0.9},
        }),
    );
}

#[test]
fn agent_memory() {
    let home = with_files(&[
        (
            "json/a.json",
            r#"{"exported_at":"2027-01-06","total":1,"memories":[{"id":7,"type":"procedural","content":"Use UTC.","project":"billing","agent_id":"","tags":"time,the db","importance":4,"created_at":"2027-01-05T10:15:00+00:00"}]}"#,
        ),
        (
            "vault/memories/billing/0007_use-utc.md",
            "---\nid: 7\ntype: procedural\nproject: billing\ntags: [time,the db]\nimportance: \
             4\ncreated: 2027-01-05T10:15:00+00:00\n---\n\nUse UTC.\n\n#time #the db\n",
        ),
    ]);
    let _open = database(
        &home,
        "CREATE TABLE memories (id, type, content, project, agent_id, tags, importance, \
         created_at);
        INSERT INTO memories VALUES (7, 'procedural', 'Use UTC.', 'billing', '', 'time,the db', 4, \
         '2027-01-05T10:15:00+00:00')",
    );
    for path in ["json/a.json", "vault", "in/memory.db"] {
        let notes = imported(&Home::new(), "agent-memory", home.root.join(path).to_str().unwrap());
        assert_notes(
            &notes,
            &json!({"Use UTC.": {"body": "Use UTC.", "project": "billing", "kind": "procedural", "importance": 0.75, "tags": ["time", "the-db"]}}),
        );
    }
}

#[test]
fn memory_palace() {
    let home = Home::new();
    let _open = database(
        &home,
        "CREATE TABLE memories (id, content, deprecated, migrated_to, created_at);
        CREATE TABLE paths (domain, path, memory_id, priority, disclosure);
        INSERT INTO memories VALUES (1, 'Ship daily.', 1, 2, '2027-01-04 09:00:00.000000'), (2, \
         'Ship weekly.', 0, NULL, '2027-01-05 10:15:00.000000'), (3, 'Stray.', 0, NULL, NULL);
        INSERT INTO paths VALUES ('notes', 'ship', 2, 3, NULL), ('core', 'billing/cadence', 2, 0, \
         'Before a release')",
    );
    assert_notes(
        &imported(&home, "memory-palace", "in/memory.db"),
        &json!({
            "cadence": {"body": "Ship weekly.", "aliases": ["notes://ship"], "cues": ["Before a release"], "importance": 0.8, "created": "2027-01-05T10:15:00.000+00:00"},
        }),
    );
}

#[test]
fn a_row_that_is_not_valid_text_is_refused() {
    let home = Home::new();
    let _open = database(
        &home,
        "CREATE TABLE memories (id, content, conflict_status);
        INSERT INTO memories VALUES (1, 'Ship daily.', NULL), (2, CAST(x'436166e9' AS TEXT), NULL)",
    );
    let output = home.run(&["import", "deep-memory", "in/memory.db"]);
    assert_has(&text(&output.stderr), &["row 2", "not valid UTF-8"]);
    assert_eq!(home.titles(&["list", "--status", "all"]), ["Ship daily."]);
}

#[test]
fn basic_memory() {
    assert_notes(
        &fixture("basic-memory", "basic-memory"),
        &json!({
            "Invoice clock": {"type": "decision", "tags": ["billing", "time"], "body": "- [rule] Invoices use UTC #time (agreed after the audit)\n- depends_on [[Ledger schema]]"},
            "Ledger schema": {"path": "30-learnings/Ledger schema.md"},
        }),
    );
    let home = with_files(&[
        (
            "in/a.md",
            "---\npermalink: a\n---\n\n---\ntitle: Stacked\ntype: person\ntags: x, y\n---\nText\n",
        ),
        ("in/b.md", "---\ntype: schema\n---\nFields\n"),
    ]);
    assert_notes(
        &imported(&home, "basic-memory", "in"),
        &json!({"Stacked": {"body": "Text", "tags": ["x", "y", "person"]}}),
    );
}

#[test]
fn mcp_memory() {
    assert_notes(
        &fixture("mcp-memory", "mcp-memory.jsonl"),
        &json!({
            "Billing API": {"body": "Billing API (service)\n\n- Invoices use UTC.\n- Listens on 8410.\n- writes_to [[Ledger]]", "tags": ["service"]},
            "Ledger": {"path": "30-learnings/Ledger.md"},
            "CI/CD": {"path": "30-learnings/CI-CD.md", "links": ["Billing API"]},
        }),
    );
}

#[test]
fn mem0_and_openmemory() {
    assert_notes(
        &fixture("mem0", "mem0.json"),
        &json!({
            "Invoices use UTC.": {"project": "billing", "proposed_by": "codex", "source_session": "s7"},
            "Prefers small commits.": {"user": "dev", "created": "2026-12-25T09:55:30.744+00:00"},
        }),
    );
    for shape in [
        r#"[{"text":"One"}]"#,
        r#"{"status":"ok","data":{"results":[{"memory":"One"}]}}"#,
        r#"{"next":"page 2","results":[{"memory":"One"}]}"#,
    ] {
        assert_notes(
            &imported(&with_files(&[("in/a.json", shape)]), "mem0", "in/a.json"),
            &json!({"One": {"scope": "global"}}),
        );
    }
    let home = Home::new().at("in");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(home.root.join("in/a.zip")).unwrap());
    zip.start_file("memories.json", zip::write::SimpleFileOptions::default()).unwrap();
    let memories = ["active", "paused", "deleted"]
        .map(|state| json!({"id": state, "user_id": "9a1b", "content": state, "state": state}));
    write!(
        zip,
        "{}",
        json!({"user": {"email": "a@example.com"}, "memories": memories, "export_meta": {}})
    )
    .unwrap();
    zip.finish().unwrap();
    assert_notes(
        &imported(&home, "mem0", "in/a.zip"),
        &json!({"active": {"status": "active", "scope": "global"}, "paused": {"status": "deprecated"}}),
    );
}

#[test]
fn claude_mem() {
    let home = Home::new();
    let _open = database(
        &home,
        r#"CREATE TABLE observations (id, project, merged_into_project, type, title, narrative, facts, concepts, files_modified, created_at_epoch);
        INSERT INTO observations VALUES (1, 'old', 'billing', 'decision', 'UTC', 'An hour repeated.', '["Store UTC"]', '["gotcha"]', '["/home/a/billing/src/clock.rs", "/etc/hosts"]', 1799144100000),
        (2, 'billing', NULL, 'discovery', 'Routine', 'Read a file.', NULL, NULL, NULL, 1799144100000), (3, 'billing', NULL, 'sensitive', 'Private', 'Hidden.', NULL, NULL, NULL, 1799144100000)"#,
    );
    assert_notes(
        &imported(&home, "claude-mem", "in/memory.db"),
        &json!({
            "UTC": {"type": "decision", "project": "billing", "body": "An hour repeated.\n\n- Store UTC", "tags": ["gotcha"], "cites": ["src/clock.rs"], "created": "2027-01-05T10:15:00.000+00:00"},
        }),
    );
    home.ok(&["import", "claude-mem", "in/memory.db", "--all", "--confirm"]);
    assert_eq!(home.titles(&["list"]), ["Routine", "UTC"]);
}

#[test]
fn claude() {
    let home = Home::new();
    home.checkout("my-api.v2", Some("git@example.com:acme/api.git"));
    let slug = home
        .root
        .join("my-api.v2")
        .to_str()
        .unwrap()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    for (path, text) in [
        (
            format!("{slug}/memory/MEMORY.md"),
            "# Memory\n- [Commits](small.md) — keep them small\n- The VPN is needed.\n",
        ),
        (
            format!("{slug}/memory/small.md"),
            "---\nname: small\ndescription: Commits: small\nmetadata:\n  type: feedback\n  \
             modified: 2027-01-05T10:15:00.000Z\n---\nSplit refactors.\n",
        ),
        ("-gone-web/memory/deep/bare.md".to_owned(), "No header.\n"),
        ("-gone-web/s.jsonl".to_owned(), "{\"type\":\"summary\"}\n{\"cwd\":\"/gone/web/src\"}\n"),
    ] {
        write(&home.root.join(".claude/projects").join(path), text);
    }
    assert_notes(
        &imported(&home, "claude", ".claude"),
        &json!({
            "Commits: small": {"type": "preferences", "project": "my-api.v2", "repo": ["example.com/acme/api"], "body": "Split refactors.", "updated": "2027-01-05T10:15:00.000+00:00"},
            "The VPN is needed.": {"project": "my-api.v2"},
            "No header.": {"project": "web"},
        }),
    );
}

#[test]
fn codex() {
    let home = with_files(&[
        (
            "in/MEMORY.md",
            "# Task Group: Billing\n\nscope: invoices\napplies_to: cwd=/gone/billing; \
             reuse_rule=safe\n\n## Task 1: fix\n\n### keywords\n\n- utc\n\n## User \
             preferences\n\n- Ask first. [Task 1][Task 2]\n\n## Reusable knowledge\n\n- Use \
             UTC.\n\n# Task Group: Shell\n\napplies_to: cwd=any\n\n## Failures and how to do \
             differently\n\n- Quote paths.\n",
        ),
        ("in/extensions/ad_hoc/notes/2027-tabs.md", "Use tabs.\n"),
        ("in/raw_memories.md", "Not consolidated.\n"),
    ]);
    assert_notes(
        &imported(&home, "codex", "in"),
        &json!({
            "Ask first.": {"type": "preferences", "project": "billing", "cues": ["Billing"]}, "Use UTC.": {"project": "billing"}, "Quote paths.": {"scope": "global"}, "Use tabs.": {"proposed_by": "codex"},
        }),
    );
}

#[test]
fn gemini() {
    let home = with_files(&[
        (".gemini/GEMINI.md", "## Gemini Added Memories\n- I use fish.\n"),
        (".gemini/tmp/slug/.project_root", "/gone/billing\n"),
        (".gemini/tmp/slug/memory/MEMORY.md", "- [Clock](clock.md)\n"),
        (".gemini/tmp/slug/memory/clock.md", "Use UTC.\n"),
    ]);
    assert_notes(
        &imported(&home, "gemini", ".gemini"),
        &json!({"I use fish.": {"scope": "global"}, "Use UTC.": {"project": "billing"}}),
    );
}

#[test]
fn cursor() {
    let home = with_files(&[
        (
            "api/.cursor/rules/db/sql.mdc",
            "---\ndescription: Migrations\nglobs: *.sql,db/**/*.{rs,toml}\nalwaysApply: \
             false\n---\nWrite a rollback.\n",
        ),
        (
            "api/.cursor/rules/all.mdc",
            "---\ndescription:\nglobs:\nalwaysApply: true\n---\nBe brief.\n",
        ),
        ("api/.cursorrules", "No classes.\n\nNo globals.\n"),
    ]);
    assert_notes(
        &imported(&home, "cursor", "api"),
        &json!({
            "Migrations": {"project": "api", "pinned": false, "body": "Write a rollback.", "paths": ["*.sql", "db/**/*.{rs,toml}"]},
            "Be brief.": {"pinned": true}, "No classes.": {"project": "api"}, "No globals.": {},
        }),
    );
}

#[test]
fn cline() {
    let home = with_files(&[
        (
            "api/memory-bank/systemPatterns.md",
            "# Patterns\n\n## Clock\nUse UTC.\n```\n## not a heading\n```\n\n## Empty\n\n## \
             Retries\nSend a key.\n### Why\nTwice.\n",
        ),
        ("api/memory-bank/progress.md", "## Next\nRefunds.\n"),
    ]);
    let notes = imported(&home, "cline", "api/memory-bank");
    assert_notes(
        &notes,
        &json!({"Clock": {"type": "decision", "project": "api", "expires": null}, "Retries": {"body": "Send a key.\n### Why\nTwice."}, "Next": {"type": "project"}}),
    );
    assert!(notes["Next"]["expires"].is_string());
}

#[test]
fn hermes_memory_files() {
    let home = with_files(&[
        (".hermes/memories/MEMORY.md", "Builds run on the big box.\n§\nTwo lines:\n- one entry."),
        (".hermes/memories/USER.md", "Likes short answers."),
        (".hermes/SOUL.md", "You are Hermes."),
    ]);
    assert_notes(
        &imported(&home, "hermes", ".hermes"),
        &json!({
            "Builds run on the big box.": {"scope": "global", "proposed_by": "hermes"},
            "Two lines: one entry.": {"body": "Two lines:\n- one entry."},
            "Likes short answers.": {"type": "preferences"},
        }),
    );
}

#[test]
fn a_worktree_of_claude_mem_belongs_to_its_project() {
    let home = Home::new();
    let _open = database(
        &home,
        r#"CREATE TABLE observations (id, project, type, title, narrative, files_modified);
        INSERT INTO observations VALUES (1, 'shop/fix-tax', 'decision', 'Cents', 'Use cents.', '["/w/fix-tax/src/a.rs"]')"#,
    );
    assert_notes(
        &imported(&home, "claude-mem", "in/memory.db"),
        &json!({"Cents": {"project": "shop", "cites": ["src/a.rs"]}}),
    );
}

#[test]
fn the_second_version_of_codexs_memory_has_only_a_summary() {
    let summary = "v1\n\n## User preferences\n\n- Ask before deleting.\n\n## General Tips\n\n- Pin \
                   the toolchain.\n\n## What's in Memory\n\n- An index line.\n";
    let home = with_files(&[("memories_v2/memory_summary.md", summary)]);
    assert_notes(
        &imported(&home, "codex", "memories_v2"),
        &json!({"Ask before deleting.": {"type": "preferences"}, "Pin the toolchain.": {"type": "learning"}}),
    );
}

#[test]
fn a_folder_of_markdown() {
    let home = with_files(&[
        ("in/Plain.md", "Just text.\n"),
        (
            "in/deep/plain.md",
            "---\ntype: decision\nproject: api\nstatus: archived\ncreated: 2026-02-03\nrating: \
             3\n---\n# Dropped\nRedis.\n",
        ),
        ("in/.obsidian/hidden.md", "No.\n"),
        ("in/empty.md", "\n"),
    ]);
    let notes = imported(&home, "markdown", "in");
    assert_notes(
        &notes,
        &json!({"Plain": {"path": "30-learnings/Plain.md"}, "Dropped": {"status": "deprecated", "type": "decision", "project": "api", "created": "2026-02-03T00:00:00.000+00:00"}}),
    );
    assert_has(notes["Dropped"]["other_keys"].as_str().unwrap(), &["rating: 3"]);
}
