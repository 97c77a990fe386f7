//! What hosts remember by themselves: its project, and collecting it with `follow`.

use std::{
    path::PathBuf,
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use serde_json::json;

#[cfg(target_os = "linux")]
use crate::terminal::on_terminal;
use crate::{chat::Chat, home::*};

/// Returns Claude Code's folder for a project.
fn claude_folder(home: &Home, project: &str) -> PathBuf {
    let path = home.root.join(project).display().to_string();
    home.root.join(".claude/projects").join(path.replace(|c: char| !c.is_ascii_alphanumeric(), "-"))
}

fn record_session(home: &Home, project: &str, id: &str) {
    let line = json!({ "cwd": home.root.join(project), "message": "A private word." });
    write(&claude_folder(home, project).join(format!("{id}.jsonl")), line.to_string());
}

/// Two projects that share one of Claude's folders, which has one memory.
fn two_projects() -> Home {
    let home = Home::new();
    home.at("code/订单");
    home.at("code/博客");
    write(&claude_folder(&home, "code/订单").join("memory/tax.md"), "Taxes are in cents.");
    home
}

fn waiting(home: &Home, field: &str) -> Vec<String> {
    home.column(&["review"], field)
}

/// Waits until so many candidates have been collected.
fn wait_for(home: &Home, count: usize) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while waiting(home, "id").len() < count {
        assert!(Instant::now() < deadline, "{:?}", waiting(home, "title"));
        thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn the_recorded_folder_decides_the_project() {
    let home = two_projects();
    record_session(&home, "code/订单", "one");
    home.ok(&["import", "claude"]);
    assert_eq!(waiting(&home, "project"), ["订单"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_that_two_projects_share_is_asked_about() {
    let home = two_projects();
    record_session(&home, "code/订单", "one");
    record_session(&home, "code/博客", "two");
    let entry = "---\noriginSessionId: two\n---\nPosts have tags.";
    write(&claude_folder(&home, "code/订单").join("memory/tags.md"), entry);
    assert_has(&text(&home.run(&["import", "claude"]).stderr), &["could be about", "订单", "博客"]);
    assert_eq!(waiting(&home, "project"), ["博客"]);
    assert_has(&on_terminal(&home, "import claude", "k\n"), &["Which project"]);
    assert_eq!(home.column(&["review", "--project", "订单"], "title"), ["Taxes are in cents."]);
}

#[test]
fn a_start_hook_collects_only_with_follow_and_offers_an_entry_once() {
    let home = two_projects().checkout("shop", None);
    let home = home.env("HERMES_HOME", home.root.join(".hermes").to_str().unwrap());
    home.ok(&["init"]);
    record_session(&home, "shop", "one");
    write(&claude_folder(&home, "shop").join("memory/MEMORY.md"), "- Ports start at 4000.\n");
    write(&home.root.join(".hermes/memories/USER.md"), "Likes short answers.");
    Chat(home.clone(), "codex", "one").start();
    assert_eq!(home.ok(&["review"]), "");

    home.ok(&["config", "set", "follow", "true"]);
    assert_lacks(&Chat(home.clone(), "codex", "two").start(), &["Ports"]);
    wait_for(&home, 2);
    assert_eq!(home.titles(&["review"]), ["Likes short answers.", "Ports start at 4000."]);

    home.ok(&["import", "--collect"]);
    home.ok(&["purge", "--yes", &home.column(&["review", "--from", "hermes"], "id")[0]]);
    write(&home.root.join(".hermes/memories/USER.md"), "Likes short answers.\n§\nWorks at night.");
    home.ok(&["import", "--collect"]);
    assert_eq!(home.titles(&["review"]), ["Ports start at 4000.", "Works at night."]);
}

#[test]
fn the_watcher_collects() {
    let home = Home::new();
    home.ok(&["init"]);
    home.ok(&["config", "set", "follow", "true"]);
    let mut watcher =
        home.program(MAM).arg("watch").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    write(&home.root.join(".gemini/GEMINI.md"), "## Gemini Added Memories\n- Works at night.\n");
    wait_for(&home, 1);
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert_eq!(waiting(&home, "title"), ["Works at night."]);
}

#[test]
#[cfg(target_os = "linux")]
fn setup_asks_before_following() {
    let home = Home::new();
    home.at(".claude");
    assert_has(&on_terminal(&home, "setup", "\n\n\ny\n"), &["remember by themselves"]);
    assert_has(&home.ok(&["config", "show"]), &["follow: true"]);
}
