//! What a person sees, through a real pseudo-terminal from util-linux's `script`.

use std::{io::Write, process::Stdio};

use crate::home::*;

pub fn on_terminal(home: &Home, arguments: &str, typed: &str) -> String {
    let mut script = home.env("TERM", "xterm").env("MAM", MAM).program("script");
    script.args(["-qec", &format!("stty cols 100 rows 40; \"$MAM\" {arguments}"), "/dev/null"]);
    let mut child = script.stdin(Stdio::piped()).spawn().unwrap();
    let mut keyboard = child.stdin.take().unwrap();
    keyboard.write_all(typed.as_bytes()).unwrap();
    text(&child.wait_with_output().unwrap().stdout)
}

#[test]
fn lists_are_aligned_by_display_width_and_matches_are_highlighted() {
    let home = Home::with(&[
        ("10-projects/支付网关/Title one.md", "Retry the 数据库"),
        ("10-projects/api/Title two.md", "x"),
    ]);
    let list = on_terminal(&home, "list", "");
    let plain = console::strip_ansi_codes(&list);
    let starts: Vec<usize> = plain
        .lines()
        .map(|line| console::measure_text_width(line.split("Title").next().unwrap()))
        .collect();
    assert!(
        starts.len() == 2 && starts[0] == starts[1] && plain.contains("project:支付网关"),
        "{plain}"
    );

    assert_has(
        &on_terminal(&home, "search 'retries 數據庫'", ""),
        &["\x1b[1mRetry\x1b[0m", "\x1b[1m数据库\x1b[0m"],
    );
    assert_lacks(
        &(on_terminal(&home.env("NO_COLOR", "1"), "search retry", "")
            + &home.ok(&["search", "retry"])),
        &["\x1b"],
    );
}

#[test]
fn setup_offers_obsidians_vaults_and_ticks_the_hosts_that_it_finds() {
    let home = Home::new();
    home.at("Notes");
    home.at(".zcode/cli");
    let list = serde_json::json!({"vaults": {"a1": {"path": home.root.join("Notes"), "ts": 1}}});
    write(&home.root.join(".config/obsidian/obsidian.json"), list.to_string());
    assert_has(
        &on_terminal(&home, "setup", "\n\n\n"),
        &["224 MB to download", "Notes/AgentMemory", "[x] zcode", "Restart"],
    );
    assert!(
        home.root.join("Notes/AgentMemory/inbox").is_dir()
            && home.root.join(".zcode/cli/config.json").is_file()
    );
    assert_has(&home.ok(&["config", "show"]), &["Notes/AgentMemory"]);
}

#[test]
fn setup_asks_before_adopting_other_notes() {
    let home = Home::with(&[("Inbox/letter.md", "Private")]);
    assert_has(&on_terminal(&home, "setup", "n\n"), &["already has 1 note", "nothing was set up"]);
    assert_eq!(home.files().len(), 1);
}

#[test]
fn long_work_shows_a_progress_bar() {
    let home = Home::new();
    for number in 0..400 {
        home.write(&format!("30-learnings/{number}.md"), "x");
    }
    assert_has(
        &on_terminal(&home, "rebuild-index", ""),
        &["indexing", "/400", "indexed 400 documents"],
    );
    assert!(home.run(&["rebuild-index"]).stderr.is_empty());
}

#[test]
fn confirm_by_human_shows_the_note_and_asks() {
    let home =
        Home::with(&[("inbox/n.md", "The proposed text")]).env("AGENT_MEMORY_CONFIRM_BY", "human");
    assert_has(
        &on_terminal(&home, "confirm n", "n\n"),
        &["The proposed text", "nothing was changed"],
    );
    assert_eq!(home.titles(&["list"]), NONE);
    on_terminal(&home, "confirm n", "y\n");
    assert_eq!(home.titles(&["list"]), ["n"]);
}
