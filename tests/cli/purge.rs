//! `purge`.

use crate::{home::*, meaning};

fn traces(home: &Home, word: &str) -> Vec<String> {
    files_under(&home.root)
        .into_iter()
        .filter(|(path, bytes)| path.contains(word) || text(bytes).to_lowercase().contains(word))
        .map(|(path, _)| path)
        .collect()
}

#[test]
fn no_trace_is_left_and_other_history_stays() {
    let home = Home::new();
    meaning::install(&home, &[&["car"]]);
    let other = home.id(&["remember", "An older note"]);
    let id = home.id(&["propose", "Quokka rides in the car", "--supersedes", &other]);
    home.ok(&["confirm", &id]);
    home.ok(&["edit", &id, "--text", "Now wombat does"]);
    write(&home.root.join(".local/share/multi-agent-memory/memory.sqlite3"), "quokka");
    assert_has(&home.refused(&["purge", &id]), &["--yes"]);
    assert_has(&home.ok(&["purge", &id, "--yes"]), &["purged", "Git", "sync services", &other]);
    assert_eq!([traces(&home, "quokka"), traces(&home, "wombat")].concat(), NONE);
    let vectors = std::fs::read_dir(home.index().with_file_name("vectors"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    assert_eq!(
        rusqlite::Connection::open(vectors).unwrap().query_row(
            "SELECT count(*) FROM vectors",
            [],
            |row| row.get(0)
        ),
        Ok(1)
    );
    assert_has(&home.refused(&["undo"]), &["cannot be undone"]);
    assert_has(&home.ok(&["history", &other]), &["+An older note"]);
}

#[test]
fn a_summarys_receipt_goes_too() {
    let home = Home::new();
    for recover in [true, false] {
        home.ok(&["pending", "--session-id", "s1", "--summary", "Met a quokka"]);
        recover.then(|| home.ok(&["recover"]));
    }
    home.ok(&["purge", &home.column(&["list"], "id")[0], "--yes"]);
    assert_eq!(traces(&home, "quokka"), NONE);
}

#[test]
fn a_note_that_was_deleted_by_hand_can_still_be_purged() {
    let home = Home::new();
    let saved = home.json(&["remember", "Quokka"]);
    std::fs::remove_file(saved["file"].as_str().unwrap()).unwrap();
    home.ok(&["purge", saved["id"].as_str().unwrap(), "--yes"]);
    assert_eq!(traces(&home, "quokka"), NONE);
}
