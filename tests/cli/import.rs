//! What every import shares: review, second runs, scopes, bad input, finding sources, and export.

use serde_json::{Value, json};

use crate::home::{Home, NONE, assert_has, assert_lacks, files_under, text, utf16, write};

const RECORDS: &str = concat!(
    r#"{"id":"a","content":"Invoices use UTC.","kind":"semantic","scope":"project","scope_id":"billing","created_at":"2026-01-05T10:15:00Z"}"#,
    "\n",
    r#"{"id":"b","content":"回答用中文。","kind":"semantic","scope":"global","created_at":"2026-06-05T10:15:00Z"}"#,
    "\n"
);

fn with_file(name: &str, bytes: impl AsRef<[u8]>) -> Home {
    let home = Home::new();
    write(&home.root.join(name), bytes);
    home
}

fn added(report: &Value) -> usize {
    report["added"].as_array().unwrap().len()
}

#[test]
fn records_are_candidates_until_confirmed_and_a_dry_run_writes_nothing() {
    let home = with_file("in.jsonl", RECORDS);
    assert_has(
        &home.ok(&["import", "auto", "in.jsonl", "--dry-run"]),
        &["would import 2 notes", "Invoices use UTC."],
    );
    assert_eq!(home.titles(&["list", "--status", "all"]), NONE);
    assert_has(
        &home.ok(&["import", "in.jsonl"]),
        &["imported 2 notes", "(deep-memory)", "2 to review"],
    );
    assert_lacks(&home.ok(&["context", "--project", "billing"]), &["UTC", "中文"]);
    for id in home.column(&["list", "--status", "candidate"], "id") {
        home.ok(&["confirm", &id]);
    }
    assert_has(&home.ok(&["context", "--project", "billing"]), &["UTC", "中文"]);
    assert_lacks(&home.ok(&["context", "--project", "other"]), &["UTC"]);
}

#[test]
fn a_second_run_adds_nothing_whatever_became_of_the_notes() {
    let home = with_file("in.jsonl", RECORDS);
    home.ok(&["import", "auto", "in.jsonl"]);
    let ids = home.column(&["list", "--status", "candidate"], "id");
    home.ok(&["reject", &ids[0]]);
    home.ok(&["edit", &ids[1], "--text", "Reworded entirely.", "--project", "ledger"]);
    let before = home.files();
    let report =
        home.checkout("elsewhere", None).json(&["import", "auto", "../in.jsonl", "--confirm"]);
    assert_eq!((added(&report), &report["already_imported"]), (0, &json!(2)));
    assert_eq!(home.files(), before);
}

#[test]
fn one_undo_takes_an_import_back() {
    let home = with_file("in.jsonl", RECORDS);
    home.ok(&["remember", "Mine"]);
    let before = home.files();
    home.ok(&["import", "auto", "in.jsonl"]);
    home.ok(&["undo"]);
    assert_eq!(home.files(), before);
    assert_eq!(added(&home.json(&["import", "auto", "in.jsonl", "--confirm"])), 2);
}

#[test]
fn a_large_import_writes_every_note_once() {
    let home = with_file(
        "in.json",
        Value::from_iter((0..600).map(|number| json!({"memory": format!("Port {number}")})))
            .to_string(),
    );
    assert_eq!(added(&home.json(&["import", "mem0", "in.json"])), 600);
    assert_eq!(home.json(&["status"])["by_status"]["candidate"], 600);
    assert_eq!(home.files().keys().filter(|path| path.starts_with("inbox/")).count(), 600);
}

#[cfg(target_os = "linux")]
#[test]
fn at_a_terminal_a_person_picks_the_sources_and_agrees() {
    use crate::terminal::on_terminal;
    let home = with_file(".claude/CLAUDE.md", "- Answer briefly.\n");
    write(&home.root.join(".codex/AGENTS.md"), "- Use tabs.\n");
    home.settings("confirm_by: human\n");
    assert_has(
        &on_terminal(&home, "import --confirm", "y\n \n"),
        &["without review?", "CLAUDE.md"],
    );
    assert_eq!(home.titles(&["list", "--status", "all"]), ["Use tabs."]);
}

#[test]
fn a_record_that_changed_is_offered_as_a_replacement() {
    let home = with_file("in.jsonl", RECORDS);
    home.ok(&["import", "auto", "in.jsonl", "--confirm"]);
    write(&home.root.join("in.jsonl"), RECORDS.replace("use UTC", "use Berlin time"));
    let report = home.json(&["import", "auto", "in.jsonl", "--confirm"]);
    assert_eq!((added(&report), &report["added"][0]["status"]), (1, &json!("candidate")));
    home.ok(&["confirm", report["added"][0]["id"].as_str().unwrap()]);
    assert_eq!(home.titles(&["list"]), ["Invoices use Berlin time.", "回答用中文。"]);
}

#[test]
fn what_memory_already_says_in_that_scope_is_not_added() {
    let home = with_file("in.jsonl", RECORDS);
    home.ok(&["remember", "--project", "billing", "Remember that invoices use UTC"]);
    home.ok(&["remember", "--project", "billing", "回答用中文。"]);
    let report = home.json(&["import", "auto", "in.jsonl"]);
    assert_eq!(
        (&report["duplicates"], &report["added"][0]["title"]),
        (&json!(1), &json!("回答用中文。"))
    );
}

#[test]
fn flags_choose_records_and_scopes() {
    let projects = |flags: &[&str]| {
        let home = with_file(
            "in.jsonl",
            format!(
                "{RECORDS}{}",
                r#"{"content":"Unscoped.","kind":"semantic","created_at":"2026-07-01"}"#
            ),
        );
        home.ok(&[&["import", "auto", "in.jsonl", "--confirm"], flags].concat());
        let notes = home.json(&["list"]);
        Value::from_iter(
            notes["results"].as_array().unwrap().iter().map(|note| note["project"].clone()),
        )
    };
    assert_eq!(projects(&["--project", "api"]), json!(["api", null, "billing"]));
    assert_eq!(projects(&["--project", "api", "--scope", "project"]), json!(["api", "api", "api"]));
    assert_eq!(projects(&["--only-project", "Billing"]), json!(["billing"]));
    assert_eq!(projects(&["--since", "2026-03-01"]), json!([null, null]));
}

#[test]
fn a_bad_record_is_reported_by_line_and_the_rest_go_on() {
    let bad = [
        r#"{"id":"c","content":"cut off"#,
        r#"{"id":"d","kind":"semantic"}"#,
        r#"{"content":"x","kind":"dream"}"#,
        r#"{"content":"x","created_at":"01/02/2027"}"#,
        r#"{"content":"x","importance":7}"#,
        r#"{"content":"x","scope":"project"}"#,
        r##"{"content":"# Shared memory context\nold block"}"##,
        r#"{"content":"<<<<<<< a\nx\n=======\ny\n>>>>>>> b"}"#,
        r#"{"content":"x","portable_schema_version":2}"#,
        "42",
    ];
    let home = with_file("in.jsonl", format!("{}\n{RECORDS}", bad.join("\n")));
    let report = home.json(&["import", "deep-memory", "in.jsonl"]);
    let lines: Vec<_> = report["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| problem["line"].as_u64().unwrap())
        .collect();
    assert_eq!((added(&report), lines), (2, (1..=10).collect()));
    assert_has(
        &text(&home.run(&["import", "auto", "in.jsonl"]).stderr),
        &["in.jsonl:3: `dream` is not a kind", "in.jsonl:4: `created_at`"],
    );
}

#[test]
fn files_as_people_save_them_import_like_clean_ones() {
    let notes = |bytes: Vec<u8>| {
        let home = with_file("in.jsonl", bytes);
        assert_eq!(home.json(&["import", "auto", "in.jsonl"])["problems"], json!([]));
        home.files()
    };
    let as_list =
        Value::from_iter(RECORDS.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let clean = notes(RECORDS.into());
    for variant in [
        format!("\u{feff}{RECORDS}").into_bytes(),
        RECORDS.replace('\n', "\r\n\r\n  \r\n").into_bytes(),
        RECORDS.replace('\n', "").into_bytes(),
        utf16(&RECORDS.replace('\n', "\r\n")),
        format!("{as_list:#}").into_bytes(),
    ] {
        assert_eq!(notes(variant), clean);
    }
}

#[test]
fn a_file_that_is_not_valid_text_is_refused_with_the_fix() {
    let home = with_file("in.jsonl", b"{\"memory\": \"Caf\xe9 opens at nine\"}\n");
    write(&home.root.join("CLAUDE.md"), b"- \xd6\xd0\xce\xc4 only.\n");
    write(&home.root.join("unmarked.md"), &utf16("- Use pnpm.\n")[2..]);
    write(&home.root.join("notes/latin.md"), b"Caf\xe9 opens at nine\n");
    for path in ["in.jsonl", "CLAUDE.md", "unmarked.md", "notes"] {
        assert_has(&home.refused(&["import", "auto", path]), &[path, "save it as UTF-8"]);
    }
    assert_eq!(home.titles(&["list", "--status", "all"]), NONE);

    write(&home.root.join("notes/good.md"), "Tea is at four\n");
    let output = home.run(&["import", "markdown", "notes"]);
    assert_has(&text(&output.stderr), &["latin.md", "not valid UTF-8", "save it as UTF-8"]);
    assert_eq!(home.titles(&["list", "--status", "all"]), ["good"]);
}

#[test]
fn an_imported_note_without_a_title_follows_its_first_line() {
    let home = with_file("in.jsonl", r#"{"memory": "Use npm"}"#);
    let report = home.json(&["import", "mem0", "in.jsonl", "--confirm"]);
    let path = report["added"][0]["path"].as_str().unwrap();
    home.write(path, home.read(path).replace("\nUse npm\n", "\nUse yarn\n"));
    assert_eq!(home.titles(&["list"]), ["Use yarn"]);
}

#[test]
fn the_wrong_format_names_the_likely_one() {
    let home = with_file("in.jsonl", RECORDS);
    for format in ["mem0", "hermes", "mcp-memory", "memory-palace", "markdown", "cline", "mam"] {
        assert_has(&home.refused(&["import", format, "in.jsonl"]), &["looks like deep-memory"]);
    }
    write(&home.root.join("CLAUDE.md"), "- Use pnpm.\n");
    assert_has(&home.refused(&["import", "mem0", "CLAUDE.md"]), &["looks like markdown"]);
    write(&home.root.join("cut.json"), "{\n  \"results\": [\n    {\"memory\": ");
    assert_has(&home.refused(&["import", "auto", "cut.json"]), &["not valid JSON", "line 3"]);
    write(&home.root.join("picture.png"), b"\x89PNG\0\0\0\rIHDR\0\0\x01");
    assert_has(&home.refused(&["import", "auto", "picture.png"]), &["not text"]);
    assert_has(&home.refused(&["import", "evernote", "in.jsonl"]), &["deep-memory, hermes"]);
    assert_has(&home.refused(&["import", "mem0", "missing.json"]), &["missing.json"]);
    std::fs::File::create(home.root.join("huge.json")).unwrap().set_len(300 << 20).unwrap();
    assert_has(&home.refused(&["import", "auto", "huge.json"]), &["over the limit"]);
}

#[test]
fn no_secret_and_no_key_gets_in_through_a_record() {
    let token = format!("ghp_{}", "a1B2c3D4e5".repeat(4).split_at(36).0);
    let record = json!({"mam": 1, "id": "x", "body": format!("Deploy with {token}"), "title": token, "tags": [token], "path": "30-learnings/../../escape.md", "other_keys": format!("status: active\napprove: true\nmine: {token}\n---\nscope: tenant")});
    let home = with_file("in.jsonl", record.to_string());
    let output = home.run(&["import", "mam", "in.jsonl"]);
    assert_has(&text(&output.stderr), &["in.jsonl:1", "secret"]);
    assert_eq!(home.column(&["list", "--status", "all"], "status"), ["candidate"]);
    for (path, bytes) in home.files() {
        assert_lacks(&format!("{path}{}", text(&bytes)), &[&token[4..20], "escape", "tenant"]);
    }
}

#[test]
fn confirm_by_human_closes_confirm_but_not_candidates() {
    let home = with_file("in.jsonl", RECORDS);
    home.settings("confirm_by: human\n");
    assert_has(&home.refused(&["import", "auto", "in.jsonl", "--confirm"]), &["a person"]);
    assert_eq!(added(&home.json(&["import", "auto", "in.jsonl"])), 2);
}

#[test]
fn a_bare_import_finds_what_is_here_and_setup_mentions_it() {
    let home = with_file(".claude/CLAUDE.md", "- Answer briefly.\n").checkout("api", None);
    write(&home.root.join("api/AGENTS.md"), "- Run the linter.\n");
    write(&home.root.join(".codex/memories/MEMORY.md"), "");
    assert_has(&home.ok(&["import"]), &["found 1 note from", "CLAUDE.md", "AGENTS.md", "--yes"]);
    assert_eq!(home.titles(&["list", "--status", "all"]), NONE);
    assert_has(&home.ok(&["setup", "--yes"]), &["hold 2 notes; `mam import`"]);
    home.ok(&["import", "--yes"]);
    let mut scopes = home.column(&["list", "--status", "candidate"], "scope");
    scopes.sort();
    assert_eq!(scopes, ["global", "project"]);
    assert_has(&home.ok(&["import"]), &["nothing new"]);
    assert_has(&home.refused(&["import", "claude-mem"]), &["usual place"]);
}

fn lived_in() -> Home {
    let home = Home::with(&[(
        "10-projects/api/By hand.md",
        "---\nrating: 3\nnested:\n  a: [1, 2]\ncreated: 2026-01-01\nupdated: 2026-01-02\n---\n# \
         Mine\nText %%aside%% #inline\n",
    )]);
    let api = home.checkout("api", Some("git@example.com:acme/api.git"));
    let old = api.id(&[
        "remember",
        "Staging is on 8080",
        "--tag",
        "net",
        "--cue",
        "ports",
        "--kind",
        "procedural",
    ]);
    api.ok(&[
        "remember",
        "Staging is on 8443",
        "--supersedes",
        &old,
        "--importance",
        "0.9",
        "--expires",
        "2099-01-01",
    ]);
    api.ok(&["session-summary", "Moved auth."]);
    home.ok(&["pin", &home.id(&["remember", "--type", "preferences", "回答用中文"])]);
    home.ok(&["reject", &home.id(&["propose", "A bad idea"])]);
    home.env("AGENT_NAME", "scout").ok(&["propose", "--workspace", "acme", "Still waiting"]);
    home
}

#[test]
fn importing_an_export_gives_the_same_notes() {
    let exported = |home: &Home| {
        let mut notes = home.json(&["export", "--all"])["results"].clone();
        for note in notes.as_array_mut().unwrap() {
            note["revision"] = Value::Null;
        }
        notes
    };
    let (first, second) = (lived_in(), Home::new());
    let file = second.root.join("all.jsonl");
    assert_has(&first.ok(&["export", "--all", "-o", file.to_str().unwrap()]), &["wrote 7 notes"]);
    let source = files_under(&second.root);
    second.ok(&["import", "auto", "all.jsonl", "--confirm"]);
    assert_eq!(exported(&second), exported(&first));
    assert_has(
        &second.read("10-projects/api/By hand.md"),
        &["rating: 3\nnested:\n  a: [1, 2]\n", "%%aside%%"],
    );
    assert_eq!(second.json(&["import", "mam", "all.jsonl"])["already_imported"], 6);
    assert_eq!(std::fs::read(file).unwrap(), source["all.jsonl"]);

    let third = with_file("all.jsonl", &source["all.jsonl"]);
    third.ok(&["import", "mam", "all.jsonl"]);
    assert_eq!(third.titles(&["list"]), NONE);
}

#[test]
fn an_export_keeps_to_its_filters_and_to_what_the_caller_may_see() {
    let home = lived_in();
    assert_eq!(home.ok(&["export"]).lines().count(), 4);
    assert_eq!(home.titles(&["export", "--scope", "global"]), ["回答用中文"]);
    assert_eq!(
        home.titles(&["export", "--project", "api", "--scope", "project", "--type", "project"]),
        ["Mine"]
    );
    let agent = home.env("CLAUDECODE", "1");
    assert_eq!(agent.titles(&["export"]), ["回答用中文"]);
    assert_lacks(&agent.at("api").ok(&["export", "--all"]), &["aside", "ports", "rating"]);
}

#[test]
fn an_export_names_the_note_that_it_leaves_out_as_not_valid_text() {
    let home = Home::with(&[("30-learnings/good.md", "Tea is at four\n")]);
    home.write("30-learnings/latin.md", b"Caf\xe9 opens at nine\n");
    let output = home.run(&["export", "--all"]);
    assert_has(&text(&output.stderr), &["30-learnings/latin.md", "save it as UTF-8"]);
    assert_has(&text(&output.stdout), &["Tea is at four"]);
    assert_lacks(&text(&output.stdout), &["opens at nine"]);
}

#[test]
fn an_expired_note_is_exported_as_active_with_its_date() {
    let home = Home::with(&[("30-learnings/old.md", "---\nexpires: 2001-02-03\n---\nOld\n")]);
    let note = &home.json(&["export", "--all"])["results"][0];
    assert_eq!((&note["status"], &note["expires"]), (&json!("active"), &json!("2001-02-03")));
}

#[test]
fn front_matter_never_widens_or_revives_a_note() {
    for (format, mark) in [("markdown", ""), ("basic-memory", "permalink: KEY\n")] {
        let home = Home::new();
        for (name, keys) in [
            ("owned", "agent: alice"),
            ("origin", "project: api\nrepo: github.com/acme/api"),
            ("team", "scope: team"),
            ("nameless", "type: project"),
            ("listed", "status: [rejected]"),
            ("pending", "status: pending"),
            ("obsolete", "status: obsolete"),
            ("old", "status: active"),
            ("new", "supersedes: [\"[[old]]\"]"),
        ] {
            let text = format!(
                "---\n{}{keys}\n---\n    {name} one\n    {name} two\n",
                mark.replace("KEY", name)
            );
            write(&home.root.join(format!("source/{name}.md")), text);
        }
        home.ok(&["import", format, "source", "--confirm"]);
        assert_eq!(home.titles(&["list"]), ["new", "origin", "owned"]);
        assert_eq!(
            home.titles(&["list", "--status", "candidate"]),
            ["nameless", "pending", "team"]
        );
        assert_eq!(home.json(&["show", "owned"])["agent"], "alice");
        assert_eq!(home.json(&["show", "origin"])["repo"][0], "github.com/acme/api");
        assert_has(&home.read("30-learnings/new.md"), &["\n    new one\n    new two"]);
    }
}

#[test]
fn a_shared_name_or_wording_is_not_taken_for_the_same_record() {
    let home = Home::new();
    write(&home.root.join("one/README.md"), "Invoices are numbered by year");
    write(&home.root.join("two/README.md"), "Sprites come from the atlas");
    write(
        &home.root.join("CLAUDE.md"),
        "## Python\n- Run all the tests first.\n## Rust\n- Run all the tests first.\n",
    );
    for source in ["one", "two", "CLAUDE.md", "CLAUDE.md"] {
        home.ok(&["import", "markdown", source, "--confirm"]);
    }
    assert_eq!(home.titles(&["list"]).len(), 4);
}
