//! `purge`.

use std::fs;

use proptest::{collection::vec, prelude::*};

use crate::{
    home::*,
    meaning,
    sync::{joined, sync_in_turn, url},
};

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
    let vectors = fs::read_dir(home.index().with_file_name("vectors"))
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

#[test]
fn a_request_to_retire_it_keeps_none_of_its_words_and_a_copy_takes_no_history_with_it() {
    let home = Home::new();
    let saved = home.json(&["remember", "Quokka"]);
    let (id, path) = (saved["id"].as_str().unwrap(), saved["path"].as_str().unwrap());
    let copy = path.replace(".md", " 2.md");
    home.write(&copy, home.read(path));
    home.ok(&["purge", &copy, "--yes"]);
    assert_has(&home.ok(&["history", id]), &["+Quokka"]);
    home.ok(&["propose", "--retires", id]);
    home.ok(&["purge", id, "--yes"]);
    assert_eq!(traces(&home, "quokka"), NONE);
}

#[test]
fn a_clash_goes_too_and_the_remote_is_named() {
    let (remote, [a, b]) = joined();
    let id = a.id(&["remember", "Quokka rides"]);
    sync_in_turn(&[&a, &b]);
    a.ok(&["edit", &id, "--text", "Quokka walks"]);
    b.ok(&["edit", &id, "--text", "Quokka swims"]);
    sync_in_turn(&[&a, &b]);
    assert_has(&b.ok(&["purge", &id, "--yes"]), &[&url(&remote), "other machines"]);
    b.ok(&["sync"]);
    assert_eq!(traces(&b, "quokka"), NONE);
}

#[test]
fn another_note_with_its_text_is_named() {
    let home = Home::with(&[("30-learnings/other.md", "Ann said: the quokka rides\nat noon.")]);
    let id = home.id(&["remember", "the quokka rides at noon"]);
    assert_has(&home.ok(&["purge", &id, "--yes"]), &["30-learnings/other.md has its text too"]);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_byte_is_left_after_a_random_history(steps in vec(0..8_usize, 1..7), is_deleted: bool) {
        let mut home = Home::new();
        let older = home.id(&["remember", "An older note"]);
        let id = home.id(&["propose", "Quokka rides", "--supersedes", &older]);
        home.ok(&["confirm", &id]);
        let file = |home: &Home| home.vault.join(home.json(&["show", &id])["path"].as_str().unwrap());
        for (number, step) in steps.into_iter().enumerate() {
            let text = format!("Quokka takes step {}", "abcdefg".split_at(number).1);
            let draft = || home.id(&["propose", &text, "--supersedes", &id]);
            match step {
                0 => drop(home.ok(&["edit", &id, "--text", &text])),
                1 => drop(draft()),
                2 => drop(home.ok(&["reject", &draft()])),
                3 => drop(home.ok(&["pin", &id])),
                4 => drop((draft(), home.ok(&["undo"]))),
                5 => {
                    let old = file(&home);
                    fs::rename(&old, old.with_file_name(format!("Quokka {number}.md"))).unwrap();
                }
                6 => drop(home.run(&["propose", "--retires", &id])),
                _ => {
                    let moved = home.root.join(format!("vault{number}"));
                    fs::rename(&home.vault, &moved).unwrap();
                    home.settings(format!("vault: '{}'", moved.display()));
                    home.vault = moved;
                }
            }
        }
        if is_deleted {
            fs::remove_file(file(&home)).unwrap();
        }
        home.ok(&["purge", &id, "--yes"]);
        prop_assert_eq!(traces(&home, "quokka"), NONE);
        assert_has(&home.ok(&["show", &older]), &["An older note"]);
    }
}

#[test]
fn a_note_that_took_over_its_name_and_an_unplugged_vault_are_left_alone() {
    let home = Home::with(&[("30-learnings/deploy.md", "---\nid: first\n---\nQuokka")]);
    home.ok(&["pin", "first"]);
    let folder = home.vault.join("30-learnings");
    fs::rename(folder.join("deploy.md"), folder.join("old.md")).unwrap();
    home.write("30-learnings/deploy.md", "---\nid: second\n---\nDeploy at noon");
    let correction = home.id(&["propose", "Deploy at night", "--supersedes", "second"]);
    let (plugged, unplugged) = (home.root.join("stick"), home.root.join("drawer"));
    let other = home.env("AGENT_MEMORY_VAULT", plugged.to_str().unwrap());
    other.ok(&["remember", "On the stick"]);
    fs::rename(&plugged, &unplugged).unwrap();

    assert_eq!(home.json(&["purge", "first", "--yes"])["ids"], serde_json::json!(["first"]));
    assert_has(&home.json(&["show", &correction]).to_string(), &["[[deploy]]"]);
    fs::rename(&unplugged, &plugged).unwrap();
    assert_has(&other.ok(&["history"]), &["remember"]);
}
