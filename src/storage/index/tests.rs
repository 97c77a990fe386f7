use std::{cell::Cell, fs, panic, path::Path, time::Duration};

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::{
    base::clock::Clock,
    domain::{note::Status, scope::Caller},
    memory::Memory,
    services::recall::Search,
};

const PATHS: &[&str] = &[
    "inbox/a.md",
    "inbox/rejected/b.md",
    "30-learnings/a.md",
    "30-learnings/a 2.md",
    "30-learnings/b.MD",
    "30-learnings/sub/c.md",
    "10-projects/p/c.md",
    "20-decisions/d.md",
    ".trash/d.md",
];
const HEADERS: &[&str] = &[
    "",
    "id: x",
    "id: y",
    "id: y\nsupersedes: x",
    "id: x\nsupersedes: y",
    "supersedes: \"[[d]]\"",
    "approve: true",
    "status: candidate",
    "title: a: b\ntags: [fig]",
    "status: \"open",
    "source_session: s1",
    "retires: x",
];
const WORDS: &[&str] = &["apple ", "mango ", "melon ", "数据库", "\n\n# Part\n", "getUser ", "\0"];

#[derive(Clone, Debug)]
enum FileEdit {
    Write(&'static str, String),
    /// The same size, and the old modification time.
    Swap(&'static str),
    Move(&'static str, &'static str),
    Remove(&'static str),
    RemoveFolder(&'static str),
    Settle,
}

fn edit() -> impl Strategy<Value = FileEdit> {
    let path = || prop::sample::select(PATHS);
    let body = prop::collection::vec(
        (prop::sample::select(WORDS), prop::sample::select(&[1, 1, 2, 200][..])),
        0..4,
    );
    let text = (prop::sample::select(HEADERS), body).prop_map(|(header, body)| {
        format!(
            "---\n{header}\n---\n{}",
            body.iter().map(|(word, times)| word.repeat(*times)).collect::<String>()
        )
    });
    prop_oneof![
        12 => (path(), text).prop_map(|(path, text)| FileEdit::Write(path, text)),
        4 => path().prop_map(FileEdit::Swap),
        4 => (path(), path()).prop_map(|(from, to)| FileEdit::Move(from, to)),
        2 => path().prop_map(FileEdit::Remove),
        1 => path().prop_map(FileEdit::RemoveFolder),
        2 => Just(FileEdit::Settle),
    ]
}

fn apply(vault: &Path, edit: &FileEdit) -> std::io::Result<()> {
    let prepared = |path: &str| {
        fs::create_dir_all(vault.join(path).parent().unwrap()).map(|()| vault.join(path))
    };
    match edit {
        FileEdit::Write(path, text) => fs::write(prepared(path)?, text),
        FileEdit::Swap(path) => {
            let (path, time) = (vault.join(path), vault.join(path).metadata()?.modified()?);
            fs::write(
                &path,
                fs::read_to_string(&path)?.replace("apple", "mango").replace("melon", "apple"),
            )?;
            File::options().write(true).open(path)?.set_modified(time)
        }
        FileEdit::Move(from, to) => fs::rename(vault.join(from), prepared(to)?),
        FileEdit::Remove(path) => fs::remove_file(vault.join(path)),
        FileEdit::RemoveFolder(path) => fs::remove_dir_all(vault.join(path).parent().unwrap()),
        FileEdit::Settle => {
            thread::sleep(Duration::from_millis(60));
            Ok(())
        }
    }
}

fn answers(memory: &Memory) -> serde_json::Value {
    use Status::{Active, Candidate, Conflict, Deprecated, Rejected, Superseded, Unknown};
    let statuses = vec![Active, Candidate, Conflict, Deprecated, Rejected, Superseded, Unknown];
    let search = |query: &str| {
        memory.list(&Search { statuses: statuses.clone(), ..Search::new(query) }).unwrap()
    };
    let searches = ["", "apple", "mango fig user", "\"melon melon\" 数据 m*"].map(search);
    json!([searches, memory.context(&Search::default()).unwrap(), memory.doctor()])
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(24))]

    #[test]
    fn any_edits_leave_the_index_equal_to_a_rebuild(rounds in prop::collection::vec(prop::collection::vec(edit(), 1..5), 1..8)) {
        let home = tempfile::tempdir().unwrap();
        let vault = home.path().join("vault");
        let open = |state: &str| Memory::new(Settings::new(&vault, home.path().join(state)), Caller::default(), Clock::System);
        fs::create_dir(&vault).unwrap();
        for (round, edits) in rounds.iter().enumerate() {
            // An edit of a file that is not there is no edit.
            for edit in edits {
                let _ = apply(&vault, edit);
            }
            prop_assert_eq!(answers(&open("kept")), answers(&open(&format!("fresh-{round}"))));
        }
    }
}

#[test]
fn a_build_goes_on_where_it_stopped_and_then_reads_only_what_changed() {
    let home = tempfile::tempdir().unwrap();
    let settings = Settings::new(home.path().join("vault"), home.path().join("state"));
    let folder = settings.vault.join("30-learnings");
    fs::create_dir_all(&folder).unwrap();
    for number in 0..2300 {
        fs::write(folder.join(format!("{number}.md")), "text").unwrap();
    }
    let vault = Vault::new(&settings);
    let index = Index::new(&settings, &vault);
    let settle = || while !vault.walk()[0].files.iter().all(|file| file.is_settled) {};
    let files_read_and_notes = || {
        let read = Cell::new(0);
        let notes = index
            .read(&vault, &|done, _| read.set(done), |snapshot| Ok(snapshot.totals()?.notes))
            .unwrap();
        (read.get(), notes)
    };

    settle();
    let kill = |done, _| {
        if done == 2000 {
            // The batch's time is up, so it is committed.
            std::thread::sleep(super::refresh::BATCH_TIME);
        }
        if done == 2100 {
            panic::resume_unwind(Box::new("killed"))
        }
    };
    assert!(panic::catch_unwind(|| index.read(&vault, &kill, |_| Ok(()))).is_err());
    assert!(matches!(files_read_and_notes(), (200..=300, 2300)));
    assert_eq!(files_read_and_notes(), (0, 2300));

    fs::write(folder.join("7.md"), "next").unwrap();
    settle();
    assert_eq!(files_read_and_notes(), (1, 2300));
}

/// As on a file system whose clock did not tick between two writes.
#[test]
fn a_file_that_was_fresh_when_read_is_read_again_under_the_same_stamp() {
    let home = tempfile::tempdir().unwrap();
    let vault = Vault::new(&Settings::new(home.path(), home.path().join("state")));
    let file = home.path().join("inbox/n.md");
    fs::create_dir(home.path().join("inbox")).unwrap();
    fs::write(&file, "apple").unwrap();
    let mut listing = vault.walk();
    listing[0].files[0].is_settled = false;

    let mut connection = Connection::open_in_memory().unwrap();
    schema::ensure(&mut connection).unwrap();
    refresh::refresh(&mut connection, &listing, Depth::Whole, &|_, _| {}).unwrap();
    fs::write(&file, "mango").unwrap();
    assert!(!refresh::is_current(&connection, &listing).unwrap());
    refresh::refresh(&mut connection, &listing, Depth::Whole, &|_, _| {}).unwrap();
    assert_eq!(
        connection
            .query_row("SELECT text FROM sections", [], |row| row.get::<_, String>(0))
            .unwrap(),
        "mango"
    );
}
