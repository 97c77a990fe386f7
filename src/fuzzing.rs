//! What must hold for any bytes at all. `fuzz/` searches for exceptions, and `cargo test` replays
//! its seeds and its findings.
#![allow(clippy::unwrap_used)]

use std::{fs, path::Path};

use serde_json::json;

use crate::{
    base::{
        clock::{Clock, Moment},
        error::{ErrorKind, Result},
        secrets,
        text::{self, Query, Source, Statement},
        yaml::NewValue,
    },
    config::{
        environment::Environment,
        settings::{Settings, SettingsFile},
    },
    domain::{
        note::{self, NotePath, Status},
        scope::Caller,
        trigger::{CommandPattern, Guard, PathGlob, ShellLine},
    },
    machine::hosts::{Document, Toml, leaves},
    memory::Memory,
    services::{
        conversation::{Habits, HostEvent},
        recall::Search,
        transfer::{Format, Import},
        write::Draft,
    },
};

/// Checks that reading never panics, and that changing keys changes those keys and nothing else.
pub fn header(bytes: &[u8]) {
    let path = NotePath::new("30-learnings/note.md");
    let read = |bytes: &[u8]| note::parse(&path, bytes, Moment(0));
    let Ok(before) = read(bytes) else { return };
    let title = text::first_chars(&Source::decode(bytes).text, 40).to_owned();
    let keys = [
        ("status", Some(NewValue::Text("deprecated".into()))),
        ("source", Some(NewValue::Text(title.clone()))),
        ("cues", Some(NewValue::List(vec!["a: b".into(), title]))),
        ("pinned", Some(NewValue::Literal("true".into()))),
        ("approve", None),
    ];
    let _ = note::set_body(&path, bytes, "New text");
    let Ok(revised) = note::set_keys(&path, bytes, &keys) else { return };
    let after = read(&revised).unwrap();
    assert!(after.note.pinned && after.note.status != Status::Active);
    assert_eq!(after.note.audience(), before.note.audience());
    assert_eq!((after.note.id, after.sections), (before.note.id, before.sections));
}

/// Checks that any text is a query, and that what it matches can be cut out of any other.
pub fn query(bytes: &[u8]) {
    let whole = String::from_utf8_lossy(bytes);
    let (words, note) = whole.split_once('\n').unwrap_or((&whole, &whole));
    assert!(text::tokens(&whole).into_iter().all(|token| whole.get(token.span).is_some()));
    let parsed = Query::parse(words);
    assert!(parsed.find(note).into_iter().all(|(span, _)| note.get(span).is_some()));
    text::excerpt(note, &parsed);
    Statement::read(words).relation_to(&Statement::read(note));
    with_memory(|memory, _| assert_index_held(memory.search(&Search::new(words))));
}

/// Checks that no event gets a candidate, or more than a host takes.
pub fn hook(bytes: &[u8]) {
    let Ok(event) = HostEvent::read(bytes) else { return };
    let name = event.text("hook_event_name").unwrap_or_default();
    with_memory(|memory, home| {
        let Some(occasion) = event.occasion(name, &Environment::bare(home)) else { return };
        let reply = memory.answer(&event.turn(name, occasion, Habits::default())).unwrap();
        assert!(reply.context.len() < 10_000 && !reply.context.contains("unconfirmed deploy"));
    });
}

/// Checks that any text is a shell line and a trigger, and that quoting a line leaves no command of
/// it.
pub fn shell(bytes: &[u8]) {
    let whole = String::from_utf8_lossy(bytes);
    let (trigger, line) = whole.split_once('\n').unwrap_or((&whole, &whole));
    let lines = [ShellLine::read(&whole), ShellLine::read(line), ShellLine::read_powershell(line)];
    for command in lines.iter().flat_map(|line| &line.commands) {
        command.files();
        let _ = CommandPattern::parse(trigger).map(|pattern| pattern.matches(command));
    }
    let _ = PathGlob::parse(trigger).map(|glob| glob.matches(text::first_chars(line, 200)));
    let quoted = ShellLine::read(&format!("echo '{}'", whole.replace('\'', "'\\''")));
    assert!(quoted.commands.iter().all(|command| command.program() == "echo"));
}

/// Checks that our entries go into a host's settings and come out again, and leave the user's as
/// they were.
pub fn settings(bytes: &[u8]) {
    let environment = Environment::new("/", [("HOME", "/home")]);
    let file = SettingsFile::holding("settings.yaml", bytes.to_vec());
    let _ = file.apply(&mut Settings::new("vault", "state"), &environment);

    if let Ok(mut json) = Document::parse(bytes) {
        json.original = json.value();
        let hook = json!({ "hooks": [{ "type": "command", "command": "mam hook claude" }] });
        let wanted = json!({ "hooks": { "Stop": [hook] }, "permissions": { "allow": ["mam"] } });
        let mut added = leaves(&wanted);
        added.retain(|leaf| json.add(leaf) == Ok(true));
        let merged = Document::parse(&json.bytes()).unwrap();
        assert!(added.iter().all(|leaf| merged.add(leaf) == Ok(false)));
        for leaf in &added {
            json.remove(leaf);
        }
        let left = Document::parse(&json.bytes()).unwrap().value();
        assert!(left == json.original || json.original.is_null());
        json.remove_hooks(&[]);
        Document::parse(&json.bytes()).unwrap();
    }
    if let Ok(mut toml) = Toml::parse(bytes) {
        let original = toml.value();
        let path = ["mcp_servers".to_owned(), "mam".to_owned()];
        if toml.append(&path, &json!({ "command": "mam" })).is_ok() {
            assert_eq!(toml.value()["mcp_servers"]["mam"]["command"], "mam");
            toml.remove(&path);
            assert_eq!(Toml::parse(&toml.bytes()).unwrap().value(), original);
        }
    }
}

/// Checks that masking leaves nothing more to mask.
pub fn secrets(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    assert!(secrets::find(&text).windows(2).all(|pair| pair[0].end <= pair[1].start));
    let masked = secrets::redact(&text);
    assert_eq!(secrets::redact(&masked), masked);
}

/// Checks that any file is planned or refused in any format, and never becomes active unasked. The
/// first byte chooses the file's name and its format.
pub fn import(bytes: &[u8]) {
    const FILES: [(&str, Option<Format>); 10] = [
        ("records.jsonl", None),
        ("records.json", Some(Format::Mem0)),
        ("CLAUDE.md", None),
        ("memory/MEMORY.md", Some(Format::Claude)),
        ("memories/MEMORY.md", Some(Format::Codex)),
        ("gemini/GEMINI.md", Some(Format::Gemini)),
        ("rules/style.mdc", Some(Format::Cursor)),
        ("memory-bank/progress.md", Some(Format::Cline)),
        ("basic/note.md", Some(Format::BasicMemory)),
        ("agent/note.md", None),
    ];
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let (name, format) = FILES[usize::from(choice.wrapping_sub(b'0')) % FILES.len()];
    with_memory(|memory, home| {
        let file = home.join(name);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(&file, bytes)).unwrap();
        let path = home.join(name.split('/').next().unwrap());
        let planned = memory.import(&Import { format, dry_run: true, ..Import::new(path) });
        let mut added = planned.iter().flat_map(|plan| &plan.added);
        assert!(added.all(|note| note.status != Status::Active));
        assert_index_held(planned);
    });
}

/// Panics if the index failed. A refusal of the input is fine.
fn assert_index_held<T>(outcome: Result<T>) {
    assert!(outcome.as_ref().err().is_none_or(|error| error.kind() != ErrorKind::Index));
}

/// Calls `run` with this thread's memory, which has a few notes, a guard and a candidate, and with
/// its folder.
fn with_memory(run: impl FnOnce(&Memory, &Path)) {
    thread_local! {
        static FIXTURE: (Memory, tempfile::TempDir) = {
            let home = tempfile::tempdir().unwrap();
            let settings = Settings::new(home.path().join("vault"), home.path().join("state"));
            let memory = Memory::new(settings, Caller::default(), Clock::System);
            for text in ["Deploy with src/api/router.ts and MAX_RETRY", "数据库迁移要先备份"] {
                memory.remember(&Draft::new(text)).unwrap();
            }
            let mut rule = Draft::new("An unconfirmed deploy");
            rule.paths = vec!["**".to_owned()]; rule.commands = vec!["git *".to_owned()];
            rule.guard = Some(Guard::Always);
            memory.propose(&rule).unwrap();
            rule.text = "Only a release manager pushes".to_owned();
            memory.remember(&rule).unwrap();
            (memory, home)
        };
    }
    FIXTURE.with(|(memory, home)| run(memory, home.path()));
}

#[test]
fn every_seed_and_finding_passes() {
    let names = ["header", "query", "hook", "settings", "secrets", "import", "shell"];
    for (name, check) in
        names.into_iter().zip([header, query, hook, settings, secrets, import, shell])
    {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(name);
        for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            println!("{}", file.display());
            check(&fs::read(file).unwrap());
        }
    }
}
