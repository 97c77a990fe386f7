//! The watcher never makes an answer stale, whatever happens to it or to the vault.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader},
    process::Child,
    thread,
    time::Duration,
};

use crate::home::*;

/// A running `mam watch`, killed when it is dropped.
struct Watcher(Child);

impl Watcher {
    fn start(home: &Home) -> Self {
        let mut child = home.program(MAM).arg("watch").spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().starts_with("watching")));
        Self(child)
    }

    fn signal(&self, home: &Home, name: &str) {
        assert!(
            home.program("sh")
                .args(["-c", &format!("kill -{name} {}", self.0.id())])
                .status()
                .unwrap()
                .success()
        );
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill();
        self.0.wait().unwrap();
    }
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    assert!((0..600).any(|_| holds() || {
        thread::sleep(Duration::from_millis(25));
        false
    }));
}

fn has_barrier(home: &Home) -> bool {
    home.json(&["status"])["watcher"]["barrier"] == true
}

/// Random changes, each followed at once by a search that must give exactly what is on the disk.
/// `STRESS_ROUNDS` sets how many.
fn stress(seed: u64, starts_watcher: bool, kills_it: bool) {
    let rounds: usize =
        std::env::var("STRESS_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let home = Home::with(&[("30-learnings/first.md", "marker 0")]);
    let mut notes = BTreeMap::from([("30-learnings/first.md".to_owned(), "marker 0".to_owned())]);
    let (index, mut watcher, mut state) =
        (home.index(), starts_watcher.then(|| Watcher::start(&home)), seed);
    let mut random = |below: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % below
    };
    for round in 1..=rounds {
        let (text, file) = (format!("marker {round:06}"), |path: &str| home.vault.join(path));
        let some = notes.keys().nth(random(notes.len())).unwrap().clone();
        let folder = some.rsplit_once('/').unwrap().0;
        match random(20) {
            0..=6 => home.write(&some, notes.entry(some.clone()).insert_entry(text).get()),
            7..=10 => {
                home.write(&format!("{some}.tmp"), &text);
                fs::rename(file(&format!("{some}.tmp")), file(&some)).unwrap();
                notes.insert(some, text);
            }
            11..=13 if notes.len() < 20 => {
                let path =
                    [format!("20-decisions/{round}/deep/n.md"), format!("{folder}/{round}.md")]
                        [random(2)]
                    .clone();
                home.write(&path, notes.entry(path.clone()).or_insert(text));
            }
            14 | 15 => {
                let path = format!("30-learnings/{round}.md");
                fs::rename(file(&some), file(&path)).unwrap();
                notes.remove(&some).map(|text| notes.insert(path, text));
            }
            16 if folder.ends_with("deep") => {
                let moved = format!("30-learnings/{round}-deep");
                fs::rename(file(folder), file(&moved)).unwrap();
                notes = notes
                    .into_iter()
                    .map(|(path, text)| {
                        (path.replacen(&format!("{folder}/"), &format!("{moved}/"), 1), text)
                    })
                    .collect();
            }
            19 => drop(fs::remove_file(&index)),
            _ if notes.len() > 1 => {
                notes.remove(&some).map(|_| fs::remove_file(file(&some)).unwrap()).unwrap()
            }
            _ => {}
        }
        watcher.take_if(|_| kills_it && round == rounds / 2);
        let found = home.json(&["search", "marker", "--limit", "99"]);
        let field = |hit: &serde_json::Value, name: &str| hit[name].as_str().unwrap().to_owned();
        let found: BTreeMap<_, _> = found["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|hit| (field(hit, "path"), field(hit, "excerpt")))
            .collect();
        assert_eq!(found, notes, "round {round}");
        // After a walk the barrier takes a moment to come back, and it is the barrier that is under
        // test.
        if watcher.is_some() && random(2) == 0 {
            eventually(|| has_barrier(&home));
        }
    }
}

#[test]
fn stress_with_the_watcher_running() {
    stress(1, true, false);
}

#[test]
fn stress_with_the_watcher_killed_midway() {
    stress(2, true, true);
}

#[test]
fn stress_with_no_watcher() {
    stress(3, false, false);
}

#[test]
fn one_runs_for_each_vault_and_stop_ends_it() {
    let home = Home::new().env("AGENT_MEMORY_STATE_DIR", &format!("~/{}", "long/".repeat(30)));
    drop(Watcher::start(&home));
    assert_eq!(
        (home.ok(&["stop"]).as_str(), &home.json(&["status"])["watcher"]["running"]),
        ("no watcher is running\n", &false.into())
    );

    let mut watcher = Watcher::start(&home);
    eventually(|| home.ok(&["doctor"]).contains("calls skip their walk"));
    assert_has(&home.refused(&["watch"]), &[&watcher.0.id().to_string(), "mam stop"]);
    assert_has(&home.ok(&["stop"]), &["stopped"]);
    assert!(watcher.0.wait().unwrap().success());
}

#[test]
fn it_indexes_and_files_with_nobody_asking() {
    let home = Home::with(&[("inbox/n.md", "x")]);
    let (index, _watcher) = (home.index(), Watcher::start(&home));
    home.write("inbox/n.md", "---\napprove: true\n---\nTicked");
    home.age("inbox/n.md");
    eventually(|| home.vault.join("30-learnings/n.md").exists());
    let settled =
        "SELECT path FROM notes WHERE NOT EXISTS (SELECT 1 FROM folders WHERE digest IS NULL)";
    eventually(|| {
        rusqlite::Connection::open(&index).unwrap().query_row(settled, [], |row| row.get(0))
            == Ok("30-learnings/n.md".to_owned())
    });
}

#[test]
fn a_reader_walks_when_the_watcher_cannot_vouch() {
    let home = Home::with(&[("30-learnings/n.md", "marker"), ("Notes/reference.md", "marker")]);
    let watcher = Watcher::start(&home);
    let found = |home: &Home| home.column(&["search", "marker", "--limit", "2"], "excerpt");
    let expect = |change: &dyn Fn(), text: &str| {
        eventually(|| has_barrier(&home));
        change();
        assert_eq!(found(&home), [text]);
    };
    let other_settings = home.env("AGENT_MEMORY_INCLUDE", "Notes");
    expect(&|| assert_eq!(found(&other_settings).len(), 2), "marker");
    assert_has(&other_settings.ok(&["doctor"]), &["other settings"]);

    // Stopped, and then with more events waiting than the kernel keeps.
    expect(
        &|| (watcher.signal(&home, "STOP"), home.write("30-learnings/n.md", "marker stopped")).0,
        "marker stopped",
    );
    for number in 0..17_000 {
        home.write(&format!("30-learnings/.{}", number % 2), "");
    }
    home.write("30-learnings/n.md", "marker overflowed");
    watcher.signal(&home, "CONT");
    expect(&|| {}, "marker overflowed");

    for (moved, text) in
        [("Documents/Obsidian/AgentMemory", "marker root"), ("Documents", "marker above")]
    {
        expect(
            &|| {
                (
                    fs::rename(home.root.join(moved), home.root.join(text)).unwrap(),
                    home.write("30-learnings/n.md", text),
                )
                    .0
            },
            text,
        );
    }
    expect(&|| fs::write(home.index(), "junk").unwrap(), "marker above");

    write(&home.root.join("outside.md"), "marker linked");
    expect(
        &|| {
            (
                fs::remove_file(home.vault.join("30-learnings/n.md")).unwrap(),
                fs::hard_link(home.root.join("outside.md"), home.vault.join("30-learnings/n.md"))
                    .unwrap(),
            )
                .0
        },
        "marker linked",
    );
    write(&home.root.join("outside.md"), "marker through the link");
    assert_eq!(found(&home), ["marker through the link"]);
    eventually(|| home.ok(&["doctor"]).contains("hard link"));
}

#[test]
fn an_edit_through_a_hard_link_that_is_made_later_is_seen() {
    for is_saved_again in [false, true] {
        let home = Home::with(&[("30-learnings/n.md", "marker old")]);
        let _watcher = Watcher::start(&home);
        if is_saved_again {
            home.ok(&["edit", "30-learnings/n.md", "--text", "marker saved"]);
        }
        // The watcher reads a fresh file once more, which would hide a missed event.
        thread::sleep(Duration::from_secs(3));
        let outside = home.root.join("outside.md");
        fs::hard_link(home.vault.join("30-learnings/n.md"), &outside).unwrap();
        fs::write(&outside, "marker through the link").unwrap();
        fs::remove_file(&outside).unwrap();
        assert_eq!(home.column(&["search", "marker"], "excerpt"), ["marker through the link"]);
    }
}

#[test]
fn a_checkouts_index_follows_both_the_vault_and_its_own_notes() {
    let home = Home::with(&[("30-learnings/own.md", "marker 0")]).checkout("shop", None);
    let team_note = home.root.join("shop/.mam/team.md");
    write(&team_note, "marker 0");
    let home = home.env("AGENT_MEMORY_TRUST", "1");
    let _watcher = Watcher::start(&home);
    eventually(|| has_barrier(&home));
    for round in 1..=4 {
        // Once the files have settled, a search relies on the watcher.
        thread::sleep(Duration::from_millis(350));
        for _ in 0..2 {
            assert_eq!(home.titles(&["search", "marker"]), ["own", "team"]);
        }
        let word = format!("zebra{round}x");
        if round % 2 == 0 {
            write(&team_note, format!("marker {word}"));
        } else {
            home.write("30-learnings/own.md", format!("marker {word}"));
        }
        assert_eq!(home.titles(&["search", &format!("\"{word}\"")]).len(), 1);
    }
}
