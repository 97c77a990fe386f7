//! `history` and `undo`.

use std::time::{Duration, SystemTime};

use multi_agent_memory::{Caller, Clock, Draft, Memory, Settings};

use crate::home::*;

fn actions(home: &Home) -> Vec<String> {
    let history = home.json(&["history"]);
    history["operations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|operation| operation["action"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn bare_undos_walk_back_and_an_undo_can_be_undone() {
    let home = Home::new();
    home.write("inbox/n.md", utf16("---\r\ntags: [a] # mine\r\n---\r\nOld text"));
    let first = home.files();
    home.ok(&["confirm", "n"]);
    home.ok(&["edit", "n", "--text", "New text"]);
    let last = home.files();
    assert_has(
        &home.ok(&["history", "n"]),
        &["edit", "-Old text", "+New text", "moved inbox/n.md to 30-learnings/n.md"],
    );
    assert_has(&home.ok(&["undo", "--dry-run"]), &["would undo", "edit"]);
    assert_has(&home.ok(&["undo"]), &["undid", "edit", "30-learnings/n.md"]);
    let undo = home.json(&["history"])["operations"][0]["id"].as_str().unwrap().to_owned();
    home.ok(&["undo", &undo]);
    assert_eq!(home.files(), last);
    home.ok(&["undo"]);
    assert_has(&home.ok(&["undo"]), &["confirm"]);
    assert_eq!(home.files(), first);
    assert_has(&home.refused(&["undo"]), &["nothing to undo"]);
}

#[test]
fn an_outside_edit_is_shown_and_never_lost() {
    let home = Home::with(&[("inbox/n.md", "Deploy on Monday")]);
    home.ok(&["confirm", "n"]);
    let confirmed = home.read("30-learnings/n.md");
    home.write(
        "30-learnings/n.md",
        confirmed.replace("Deploy on", "\nDeploy\non").replacen("---\n", "---\nmine: 1\n", 1),
    );
    assert_lacks(&home.ok(&["history"]), &["edited outside"]);
    home.write("30-learnings/n.md", confirmed.replace("Monday", "Friday"));
    assert_has(&home.refused(&["undo"]), &["30-learnings/n.md has changed"]);
    home.ok(&["pin", "n"]);
    assert_has(
        &home.ok(&["history"]),
        &["edited outside", "-Deploy on Monday", "+Deploy on Friday"],
    );
}

#[test]
fn undo_never_replaces_a_file_that_took_the_old_name() {
    let home = Home::with(&[("inbox/n.md", "First")]);
    home.ok(&["confirm", "n"]);
    home.write("inbox/n.md", "Second");
    assert_has(&home.refused(&["undo"]), &["inbox/n.md"]);
}

#[test]
fn history_is_private_and_keeps_to_its_age_and_size() {
    let home = Home::new();
    let state = home.root.join(".local/share/multi-agent-memory");
    let past = Clock::Fixed(SystemTime::now() - Duration::from_secs(40 * 86_400));
    Memory::new(Settings::new(&home.vault, &state), Caller::default(), past)
        .propose(&Draft::new("Long ago"))
        .unwrap();
    home.env("AGENT_MEMORY_HISTORY_DAYS", "50").ok(&["remember", "Kept"]);
    assert_eq!(actions(&home), ["remember", "propose"]);
    home.ok(&["remember", "Today"]);
    assert_eq!(actions(&home), ["remember", "remember"]);
    for word in ["alpha ", "gamma "] {
        assert!(
            home.env("AGENT_MEMORY_HISTORY_MEGABYTES", "1")
                .piped(&["propose", "-"], word.repeat(100_000).as_bytes())
                .status
                .success()
        );
    }
    assert_eq!(actions(&home), ["propose"]);
    #[cfg(unix)]
    for entry in walkdir::WalkDir::new(home.index().with_file_name("history")) {
        let mode = std::os::unix::fs::PermissionsExt::mode(
            &std::fs::metadata(entry.unwrap().path()).unwrap().permissions(),
        );
        assert_eq!(mode & 0o077, 0);
    }
}

#[test]
fn a_whole_scope_is_forgotten_after_a_yes_in_one_operation() {
    let home = Home::with(&[
        ("10-projects/api/a.md", "A"),
        ("10-projects/api/b.md", "B"),
        ("10-projects/web/c.md", "C"),
        ("00-profile/d.md", "D"),
    ]);
    assert_has(&home.refused(&["forget", "--project", "api"]), &["2 notes", "--yes"]);
    home.ok(&["forget", "--project", "api", "--yes"]);
    assert_eq!(home.titles(&["list"]), ["c", "d"]);
    home.ok(&["undo"]);
    assert_eq!(home.titles(&["list"]).len(), 4);
}
