//! Notes that follow the rule from which they were imported.

use serde_json::json;

use crate::{
    chat::Chat,
    home::*,
    import_rules::{put, shop},
};

const OLD: &str = "## Tools\n- Build with Node 20.\n- Format with Prettier.\n";
const NEW: &str = "## Tools\n- Build with Node 22.\n- Format with Prettier.\n";

/// A checkout whose rules are active, and the id of the one about Node.
fn imported() -> (Home, String) {
    let home = shop(&[("AGENTS.md", OLD)]);
    let report = home.json(&["import", "AGENTS.md", "--confirm"]);
    (home, report["added"][0]["id"].as_str().unwrap().to_owned())
}

fn brief(home: &Home) -> String {
    home.ok(&["context"])
}

#[test]
fn a_changed_rule_is_withheld_and_its_new_wording_waits_until_the_file_changes_back() {
    let (home, old) = imported();
    let before = home.files();
    let mut ids = Vec::new();
    for _ in 0..2 {
        put(&home, "AGENTS.md", NEW);
        assert_has(&brief(&home), &["Prettier"]);
        assert_lacks(&brief(&home), &["Node"]);
        assert_eq!(home.titles(&["review"]), ["Tools: Build with Node 22."]);
        assert_has(&home.ok(&["import", "AGENTS.md"]), &["imported 0 notes"]);
        ids.extend(home.column(&["review"], "id"));
        put(&home, "AGENTS.md", OLD);
        assert_has(&brief(&home), &["Node 20"]);
        assert_eq!(home.ok(&["review"]), "");
        assert_eq!(home.files(), before);
    }
    assert_eq!(ids[0], ids[1]);

    put(&home, "AGENTS.md", NEW);
    home.ok(&["confirm", "--all"]);
    assert_eq!(home.json(&["show", &old])["status"], "superseded");
    assert_has(&brief(&home), &["Node 22"]);
}

#[test]
fn only_the_checkout_whose_file_differs_withholds_the_note() {
    let (home, _) = imported();
    home.git(&["add", "."]);
    home.git(&["commit", "-m", "Rules"]);
    home.git(&["worktree", "add", "../next"]);
    write(&home.root.join("next/AGENTS.md"), NEW);
    let next = home.at("next");
    assert_lacks(&Chat(next.clone(), "gemini", "one").start(), &["Node 2"]);
    assert_eq!(home.files().keys().filter(|path| path.starts_with("inbox/")).count(), 1);
    assert_has(&brief(&home), &["Node 20"]);
    assert_eq!(home.column(&["review"], "id"), next.column(&["review"], "id"));
}

#[test]
fn a_withheld_notes_guard_holds_and_passes_to_its_replacement() {
    let (home, old) = imported();
    home.ok(&["edit", &old, "--command", "nvm use", "--guard", "always"]);
    put(&home, "AGENTS.md", NEW);
    let call = json!({ "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": { "command": "nvm use 18" } });
    let chat = Chat(home.clone(), "claude", "one");
    chat.start();
    assert_eq!(chat.reply(call)["hookSpecificOutput"]["permissionDecision"], "deny");
    home.ok(&["confirm", "--all"]);
    assert_eq!(home.titles(&["list", "--guards"]), ["Tools: Build with Node 22."]);
}

#[test]
fn a_trigger_from_the_old_text_does_not_outlive_it() {
    let home = shop(&[("AGENTS.md", "Check the build with `npm test` first.\n")]);
    home.ok(&["import", "AGENTS.md", "--confirm"]);
    put(&home, "AGENTS.md", "Check the build by hand first.\n");
    home.ok(&["confirm", "--all"]);
    assert_has(&home.ok(&["list"]), &["by hand"]);
    assert_lacks(&home.ok(&["list", "--json"]), &["npm test"]);
}

#[test]
fn rejecting_the_wording_or_editing_the_note_keeps_it() {
    let (home, _) = imported();
    put(&home, "AGENTS.md", NEW);
    home.ok(&["reject", "--all"]);
    assert_has(&brief(&home), &["Node 20"]);
    assert_has(&home.ok(&["import", "AGENTS.md"]), &["imported 0 notes"]);
    assert_eq!(home.ok(&["review"]), "");

    let (home, old) = imported();
    home.ok(&["edit", &old, "--text", "Build with Node 20, in Docker."]);
    put(&home, "AGENTS.md", NEW);
    assert_has(&brief(&home), &["in Docker"]);
    assert_eq!(home.ok(&["review"]), "");
}

#[test]
fn a_rule_that_moves_to_another_heading_is_a_new_wording() {
    let home = shop(&[("AGENTS.md", "## Always\n- Squash the commits.\n")]);
    home.ok(&["import", "AGENTS.md", "--confirm"]);
    put(&home, "AGENTS.md", "## Never\n- Squash the commits.\n");
    let report = home.json(&["import", "AGENTS.md", "--confirm"]);
    assert_eq!(report["added"][0]["status"], "candidate");
    assert_eq!(report["added"][0]["replaces"].as_array().unwrap().len(), 1);
    assert_lacks(&brief(&home), &["Squash"]);
}

#[test]
fn a_note_whose_rule_is_gone_stays_and_is_asked_about_once() {
    let (home, _) = imported();
    std::fs::remove_file(home.root.join("shop/AGENTS.md")).unwrap();
    assert_has(&brief(&home), &["Node 20", "Prettier"]);
    assert_eq!(home.column(&["review"], "reason"), ["source_gone"; 2]);
    home.ok(&["confirm", "--all", "--from", "AGENTS.md"]);
    assert_eq!(home.ok(&["review"]), "");
    assert_has(&brief(&home), &["Node 20", "Prettier"]);
    put(&home, "AGENTS.md", NEW);
    assert_eq!(home.titles(&["review"]), ["Tools: Build with Node 22."]);
}

#[test]
fn undoing_the_import_takes_a_new_wording_with_it() {
    let (home, _) = imported();
    put(&home, "AGENTS.md", NEW);
    assert_has(&home.ok(&["review"]), &["Node 22"]);
    home.ok(&["undo"]);
    assert_eq!(home.ok(&["list", "--status", "all"]), "");
}

#[test]
fn a_gap_in_a_command_is_a_change_and_a_new_line_break_is_none() {
    let home = shop(&[("AGENTS.md", "Clean up with `rm -r build /tmp/x` after a run.\n")]);
    home.ok(&["import", "AGENTS.md", "--confirm"]);
    put(&home, "AGENTS.md", "Clean up with\n`rm -r build /tmp/x` after a run.\n");
    assert_eq!(home.ok(&["review"]), "");
    put(&home, "AGENTS.md", "Clean up with `rm -r build/tmp/x` after a run.\n");
    assert_eq!(home.column(&["review"], "reason"), ["candidate"]);
}

#[test]
fn a_rule_that_moves_to_another_file_is_followed_there() {
    let (home, _) = imported();
    std::fs::rename(home.root.join("shop/AGENTS.md"), home.root.join("shop/CLAUDE.md")).unwrap();
    assert_has(&home.ok(&["import", "--yes"]), &["2 of them followed from now on"]);
    put(&home, "CLAUDE.md", NEW);
    assert_eq!(home.titles(&["review"]), ["Tools: Build with Node 22."]);
}

#[test]
fn notes_that_the_first_release_imported_are_followed_once_imported_again() {
    let fixture =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/import/mam-0.3.0");
    let home = shop(&[]);
    let file = std::fs::read_to_string(fixture.join("rules.md")).unwrap();
    for (path, bytes) in files_under(&fixture.join("30-learnings")) {
        home.write(&format!("30-learnings/{path}"), bytes);
    }
    put(&home, "AGENTS.md", &file.replace("Node 20", "Node 22"));
    let report = home.json(&["import", "AGENTS.md"]);
    assert_eq!(report["now_followed"], 1);
    assert_eq!(
        home.titles(&["review"]),
        ["Labels: bug; docs; ci", "Never: Deploy on a Friday.", "Tools: Build with Node 22."]
    );
    assert_lacks(&brief(&home), &["Node 20", "Friday"]);
    home.ok(&["confirm", "--all"]);
    assert_eq!(home.titles(&["list"]).len(), 4);

    put(&home, "AGENTS.md", &file.replace("Node 20", "Node 22").replace("Prettier", "Biome"));
    assert_eq!(home.titles(&["review"]), ["Tools: Format the code with Biome."]);
}
