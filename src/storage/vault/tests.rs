//! Stops the write path at each of its steps, as a kill and as a full disk would.

use std::{cell::Cell, collections::BTreeMap, fs, io, panic, path::Path, rc::Rc, time::SystemTime};

use crate::{
    base::{
        clock::Clock,
        error::{ErrorKind, Result},
        testing::AT_CHECKPOINT,
    },
    config::{environment::Environment, settings::Settings},
    domain::{
        note::NoteType,
        scope::{Caller, Scope},
        trigger::Guard,
    },
    memory::Memory,
    services::{
        recall::Search,
        transfer::{Import, Restore, Syncing},
        write::{Draft, Edit, Summary},
    },
};

/// Runs `command`, calling `interrupt` at its `step`th checkpoint. `None` if it was killed.
fn interrupted(
    step: usize,
    mut interrupt: impl FnMut() -> io::Result<()> + 'static,
    command: impl FnOnce() -> Result<()>,
) -> Option<Result<()>> {
    let mut steps = 0..;
    AT_CHECKPOINT
        .set(Some(Box::new(move || if steps.next() == Some(step) { interrupt() } else { Ok(()) })));
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(command)).ok();
    AT_CHECKPOINT.set(None);
    outcome
}

fn kill() -> io::Result<()> {
    panic::resume_unwind(Box::new("killed"))
}

fn fill_the_disk() -> io::Result<()> {
    Err(io::ErrorKind::StorageFull.into())
}

/// An active note, a candidate that supersedes it, and a receipt.
fn scene() -> (tempfile::TempDir, Memory) {
    let home = tempfile::tempdir().unwrap();
    let settings = Settings::new(home.path().join("vault"), home.path().join("state"));
    let memory = Memory::new(settings, Caller::default(), Clock::Fixed(SystemTime::UNIX_EPOCH));
    memory.save_receipt(&Summary::new("Moved the port")).unwrap();
    fs::write(home.path().join("vault/30-learnings/old.md"), "---\nid: old\n---\nThe port is 80")
        .unwrap();
    fs::write(
        home.path().join("vault/inbox/new.md"),
        "---\nid: new\nsupersedes: old\n---\nThe port is 443",
    )
    .unwrap();
    (home, memory)
}

fn recalled(memory: &Memory) -> Vec<String> {
    let mut texts: Vec<String> = memory
        .search(&Search::new("port"))
        .unwrap()
        .results
        .into_iter()
        .map(|hit| hit.excerpt)
        .collect();
    texts.sort();
    texts
}

fn files(home: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(home.join("vault")).into_iter().map(|entry| entry.unwrap());
    let file = |path: &Path| {
        (path.strip_prefix(home).unwrap().display().to_string(), fs::read(path).unwrap())
    };
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| file(entry.path())).collect()
}

/// The scene, with more for the larger change sets to work on.
fn crowded_scene() -> (tempfile::TempDir, Memory) {
    let (home, memory) = scene();
    for (path, text) in [
        (
            "vault/10-projects/a.md",
            "---\nid: a\nproject: api\nreview_after: 1960-01-01\n---\nOpen the port by hand",
        ),
        (
            "vault/10-projects/b.md",
            "---\nid: b\nproject: api\nexpires: 1960-01-01\n---\nNo port today",
        ),
        ("vault/inbox/c.md", "---\nid: c\nproject: api\n---\nClose the port again"),
        (
            "vault/10-projects/a (conflicted copy).md",
            "---\nid: a\nproject: api\n---\nLeave the port",
        ),
        ("CLAUDE.md", "- Scan each port weekly\n- Name the port in the ticket\n"),
    ] {
        let mut file = fs::File::create(home.path().join(path)).unwrap();
        io::Write::write_all(&mut file, text.as_bytes()).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    (home, memory)
}

type Command = fn(&Memory, &Path) -> Result<()>;

/// What the command needs first, and the command.
type Scenario = (fn(&Memory, &Path), Command);

const NOTHING: fn(&Memory, &Path) = |_, _| {};

/// Commands that are one step for a reader.
const SINGLE: [Command; 8] = [
    |memory, _| memory.confirm(&["new"]).map(drop),
    |memory, _| memory.reject(&["new"]).map(drop),
    |memory, _| memory.forget(&["old"]).map(drop),
    |memory, _| memory.pin(&["old"], true).map(drop),
    |memory, _| memory.recover().map(drop),
    |memory, _| memory.propose(&Draft::new("Each port is closed")).map(drop),
    |memory, _| memory.save_summary(&Summary::new("Opened a port")).map(drop),
    |memory, _| {
        let draft = r#"{"id": "newer", "body": "The port is 8080", "supersedes": "old"}"#;
        memory.remember(&Draft::from_file_text(draft)?).map(drop)
    },
];

/// Commands that change several notes, which a reader may meet one at a time.
const SEVERAL: [Scenario; 15] = [
    (
        |_, home| {
            // It is in the vault's folder so that its files are compared too.
            fs::create_dir_all(home.join("vault/api/.git")).unwrap();
            fs::write(home.join("vault/api/.git/HEAD"), "ref: refs/heads/main\n").unwrap();
        },
        |memory, home| {
            let environment = Environment::new(home.join("vault/api"), [("HOME", home)]);
            let settings = memory.settings().clone();
            let caller = Caller::identify(&environment, &settings);
            let in_checkout = Memory::new(settings, caller, Clock::Fixed(SystemTime::UNIX_EPOCH));
            in_checkout.share(&["a"]).map(drop)
        },
    ),
    (NOTHING, |memory, _| {
        let edit =
            Edit { commands: vec!["nmap".into()], guard: Some(Guard::Always), ..Edit::default() };
        memory.edit(&["old", "b"], &edit).map(drop)
    }),
    (
        |_, home| {
            for name in ["x", "y"] {
                let text =
                    format!("---\nid: {name}\napprove: true\npaths: db/**\n---\nPort {name}");
                let mut file =
                    fs::File::create(home.join(format!("vault/inbox/{name}.md"))).unwrap();
                io::Write::write_all(&mut file, text.as_bytes()).unwrap();
                file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
            }
        },
        |memory, _| memory.file_decided(),
    ),
    (NOTHING, |memory, _| {
        let edit = Edit { note_type: Some(NoteType::Decision), ..Edit::default() };
        memory.edit(&["old", "b"], &edit).map(drop)
    }),
    (NOTHING, |memory, _| memory.reaffirm(&["a"]).map(drop)),
    (NOTHING, |memory, _| memory.merge("c", "a").map(drop)),
    (NOTHING, |memory, _| {
        memory.resolve("10-projects/a (conflicted copy).md", None, false).map(drop)
    }),
    (NOTHING, |memory, _| memory.rename_project("api", "shop").map(drop)),
    (NOTHING, |memory, _| memory.forget_scope(Scope::Project, Some("api")).map(drop)),
    (NOTHING, |memory, _| memory.purge(&["old"]).map(drop)),
    (NOTHING, |memory, _| memory.apply_tidy(&memory.tidy()?.token, &["expired"]).map(drop)),
    (NOTHING, |memory, home| {
        memory.import(&Import { confirm: true, ..Import::new(home.join("CLAUDE.md")) }).map(drop)
    }),
    (|memory, _| drop(memory.confirm(&["new"]).unwrap()), |memory, _| memory.undo(None).map(drop)),
    (
        |memory, home| {
            memory.backup(fs::File::create(home.join("backup.zip")).unwrap(), false).unwrap();
            memory.confirm(&["new", "c"]).unwrap();
        },
        |memory, home| {
            let backup = fs::File::open(home.join("backup.zip")).unwrap();
            memory.restore(backup, Restore::default()).map(drop)
        },
    ),
    (
        |_, home| {
            let git = std::process::Command::new("git")
                .args(["init", "-q", "--bare"])
                .arg(home.join("remote"))
                .status();
            assert!(git.unwrap().success());
            let settings = Settings::new(home.join("other"), home.join("other-state"));
            let other =
                Memory::new(settings, Caller::default(), Clock::Fixed(SystemTime::UNIX_EPOCH));
            for text in ["Ship from the port", "A port needs a name"] {
                other.remember(&Draft::new(text)).unwrap();
            }
            sync(&other, home).unwrap();
        },
        sync,
    ),
];

fn sync(memory: &Memory, home: &Path) -> Result<()> {
    let remote = Some(home.join("remote").display().to_string());
    memory.sync(&Syncing { remote, ..Syncing::default() }).map(drop)
}

/// The vault's files with each random id, which is eight hexadecimal digits, left out.
fn files_but_ids(home: &Path) -> Vec<String> {
    let is_id = |word: &str| word.len() == 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mut files = Vec::from_iter(files(home).into_iter().map(|(path, bytes)| {
        let whole = format!("{path}\n{}", String::from_utf8_lossy(&bytes));
        let whole = whole.replace(&*home.file_name().unwrap().to_string_lossy(), "home");
        whole.split(['-', '.', '\n', ']']).filter(|word| !is_id(word)).collect::<Vec<_>>().join(" ")
    }));
    files.sort();
    files
}

/// Stops a command at each step in turn, and returns how many it has. A reader must get what
/// `is_right` accepts, given the answers before and after, and a recovery all of the change or
/// none.
fn stop_at_every_step(
    (prepare, command): Scenario,
    is_right: fn(&[String], [&[String]; 2]) -> bool,
) -> usize {
    let prepared = || {
        let (home, memory) = crowded_scene();
        prepare(&memory, home.path());
        (home, memory)
    };
    let steps = Rc::new(Cell::new(0));
    let [before, after] = [false, true].map(|is_run| {
        let ((home, memory), steps) = (prepared(), steps.clone());
        AT_CHECKPOINT.set(Some(Box::new(move || {
            steps.update(|count| count + 1);
            Ok(())
        })));
        if is_run {
            command(&memory, home.path()).unwrap();
        }
        AT_CHECKPOINT.set(None);
        let answer = recalled(&memory);
        memory.recover().unwrap();
        (answer, files_but_ids(home.path()))
    });
    assert!(steps.get() > 3);
    for (fault, step) in [kill, fill_the_disk]
        .into_iter()
        .flat_map(|fault| (0..steps.get()).map(move |step| (fault, step)))
    {
        let (home, memory) = prepared();
        let is_acknowledged =
            matches!(interrupted(step, fault, || command(&memory, home.path())), Some(Ok(())));
        let (before_reading, answer) = (files(home.path()), recalled(&memory));
        assert!(is_right(&answer, [&before.0, &after.0]), "step {step}: {answer:?}");
        assert_eq!(files(home.path()), before_reading, "a reader must not recover");

        memory.recover().unwrap();
        let recovered = files_but_ids(home.path());
        assert!(
            recovered == after.1 || recovered == before.1 && !is_acknowledged,
            "step {step}: {recovered:#?}"
        );
        assert!(
            memory.doctor().iter().all(|problem| !problem.message.contains("interrupted")),
            "step {step}"
        );
    }
    steps.get()
}

#[test]
fn a_single_change_is_made_or_not_after_a_failure_at_every_step() {
    for (kind, command) in SINGLE.into_iter().enumerate() {
        println!(
            "{kind}: {} steps",
            stop_at_every_step((NOTHING, command), |answer, ends| ends.contains(&answer))
        );
    }
}

#[test]
fn a_large_change_set_is_finished_or_not_begun_after_a_failure_at_every_step() {
    for (number, kind) in SEVERAL.into_iter().enumerate() {
        let steps = stop_at_every_step(kind, |answer, [before, after]| {
            answer.iter().all(|text| before.contains(text) || after.contains(text))
                && before.iter().all(|text| answer.contains(text) || !after.contains(text))
        });
        println!("{number}: {steps} steps");
    }
}

#[test]
fn a_recovery_on_a_disk_that_is_still_full_gives_nothing_up() {
    for step in 0..3 {
        let (_home, memory) = scene();
        assert!(interrupted(3, kill, || memory.confirm(&["new"]).map(drop)).is_none());
        assert!(interrupted(step, fill_the_disk, || memory.recover().map(drop)).unwrap().is_err());
        memory.recover().unwrap();
        assert_eq!(recalled(&memory), ["Moved the port", "The port is 443"]);
        assert_eq!(memory.doctor(), []);
    }
}

#[test]
fn a_vault_that_goes_during_a_write_is_not_made_anew() {
    for step in 0..11 {
        let (home, memory) = scene();
        let places = ["vault", "away"].map(|name| home.path().join(name));
        let [vault, away] = places.clone();
        let _ = interrupted(
            step,
            move || fs::rename(&vault, &away),
            || memory.confirm(&["new"]).map(drop),
        );
        assert!(!places[0].exists(), "step {step}");
        fs::rename(&places[1], &places[0]).unwrap();
        memory.recover().unwrap();
        assert_eq!(recalled(&memory), ["Moved the port", "The port is 443"]);
    }
}

#[test]
fn an_edit_made_after_a_kill_is_kept_and_reported() {
    let (home, memory) = scene();
    // The record is written, and no note is touched yet.
    assert!(interrupted(3, kill, || memory.confirm(&["new"]).map(drop)).is_none());
    let edited = "---\nid: new\nsupersedes: old\n---\nThe port is 444";
    fs::write(home.path().join("vault/inbox/new.md"), edited).unwrap();

    memory.recover().unwrap();
    assert_eq!(fs::read_to_string(home.path().join("vault/inbox/new.md")).unwrap(), edited);
    assert_eq!(recalled(&memory), ["Moved the port", "The port is 80"]);
    assert!(memory.doctor()[0].message.contains("inbox/new.md changed"));
}

#[test]
fn an_edit_made_during_a_write_is_kept() {
    // Every step up to the rename that replaces the note.
    for step in 0..=4 {
        let (home, memory) = scene();
        let path = home.path().join("vault/inbox/new.md");
        let target = path.clone();
        let outcome = interrupted(
            step,
            move || fs::write(&target, "mine"),
            || memory.confirm(&["new"]).map(drop),
        );
        assert_eq!(outcome.unwrap().unwrap_err().kind(), ErrorKind::Changed);
        memory.recover().unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "mine");
        assert_eq!(memory.doctor(), []);
    }
}

#[test]
fn a_batch_that_an_autosave_cuts_into_can_be_undone() {
    for (is_killed, step) in [(false, 4), (false, 9), (true, 4), (true, 9)] {
        let (home, memory) = scene();
        let inbox = home.path().join("vault").join("inbox");
        for name in ["a", "b", "c", "d"] {
            fs::write(inbox.join(format!("{name}.md")), format!("---\nid: {name}\n---\n{name}"))
                .unwrap();
        }
        let mut expected = files(home.path());
        let typed_in = inbox.join("c.md");
        let saved = "---\nid: c\n---\nmine";
        let key = typed_in.strip_prefix(home.path()).unwrap().display().to_string();
        expected.insert(key, saved.into());
        let autosave = move || {
            fs::write(&typed_in, saved)?;
            if is_killed { kill() } else { Ok(()) }
        };
        interrupted(step, autosave, || memory.confirm(&["a", "b", "c", "d"]).map(drop));
        memory.undo(None).unwrap();
        assert_eq!(files(home.path()), expected);
    }
}

#[test]
fn history_holds_the_bytes_that_were_replaced() {
    let (home, memory) = scene();
    memory.forget(&["old"]).unwrap();
    let records = walkdir::WalkDir::new(home.path().join("state"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let texts: Vec<String> = records
        .filter(|path| path.extension() == Some("change".as_ref()))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    assert!(texts.iter().any(|text| text.contains("\"action\":\"forget\"")
        && text.contains("---\nid: old\n---\nThe port is 80")));
}
