//! Stops the write path at each of its steps, as a kill and as a full disk would.

use std::{cell::RefCell, collections::BTreeMap, fs, io, panic, path::Path, time::SystemTime};

use crate::{Caller, Clock, Draft, ErrorKind, Memory, Result, Search, Settings, Summary};

type Hook = Box<dyn FnMut() -> io::Result<()>>;

thread_local! {
    static AT_CHECKPOINT: RefCell<Option<Hook>> = const { RefCell::new(None) };
}

pub fn checkpoint() -> io::Result<()> {
    AT_CHECKPOINT.with_borrow_mut(|hook| hook.as_mut().map_or(Ok(()), |hook| hook()))
}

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

#[test]
fn the_vault_reads_correctly_after_a_failure_at_every_step() {
    let commands: [fn(&Memory) -> Result<()>; 5] = [
        |memory| memory.confirm(&["new"]).map(drop),
        |memory| memory.reject(&["new"]).map(drop),
        |memory| memory.forget(&["old"]).map(drop),
        |memory| memory.recover().map(drop),
        |memory| {
            memory
                .remember(&Draft::from_file_text(
                    r#"{"id": "newer", "body": "The port is 8080", "supersedes": "old"}"#,
                )?)
                .map(drop)
        },
    ];
    for command in commands {
        let outcomes = [false, true].map(|is_run| {
            let (home, memory) = scene();
            is_run.then(|| command(&memory).unwrap());
            let answer = recalled(&memory);
            memory.recover().unwrap();
            (answer, files(home.path()))
        });
        for fault in [kill, fill_the_disk] {
            let mut steps = 0;
            loop {
                let (home, memory) = scene();
                if matches!(interrupted(steps, fault, || command(&memory)), Some(Ok(())))
                    && steps > 8
                {
                    break;
                }
                let before_reading = files(home.path());
                let answer = recalled(&memory);
                assert!(
                    outcomes.iter().any(|(expected, _)| *expected == answer),
                    "step {steps}: {answer:?}"
                );
                assert_eq!(files(home.path()), before_reading, "a reader must not recover");

                memory.recover().unwrap();
                assert!(
                    outcomes.iter().any(|(_, expected)| *expected == files(home.path())),
                    "step {steps}: {:?}",
                    files(home.path()).keys()
                );
                assert_eq!(memory.doctor(), [], "step {steps}");
                steps += 1;
            }
        }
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
