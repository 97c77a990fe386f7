//! What a repository's own notes add to a hook, with one worktree and with ten.

use std::fs;

use serde_json::json;

use crate::{
    Result,
    measure::{Bench, MAM, median},
    vault::{self, Writer},
};

const VAULT_NOTES: usize = 1000;
const TEAM_NOTES: u64 = 500;
/// Each column's name, and how many worktrees have the notes.
const COLUMNS: [(&str, usize); 3] = [("No `.mam`", 0), ("500 notes", 1), ("In ten worktrees", 10)];
const RUNS: usize = 201;

/// Prints a table with a row for a prompt, and one for a tool call that matches nothing.
pub fn print_table() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut benches = Vec::new();
    for (_, worktrees) in COLUMNS {
        let bench = Bench { home: scratch.path().join(worktrees.to_string()) };
        prepare(&bench, worktrees)?;
        benches.push(bench);
    }
    let call = json!({ "command": "cargo test --workspace" });
    let events = [
        (
            "A prompt",
            json!({ "hook_event_name": "UserPromptSubmit", "prompt": Writer(1).english(12) }),
        ),
        (
            "A tool call",
            json!({ "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": call }),
        ),
    ];
    println!("| Event | {} |\n|---|---:|---:|---:|", COLUMNS.map(|(name, _)| name).join(" | "));
    for (name, event) in events {
        // The columns take turns, so that a slow moment touches all alike.
        let mut times = vec![Vec::new(); benches.len()];
        for _ in 0..RUNS {
            for (bench, times) in benches.iter().zip(&mut times) {
                times.push(bench.run(MAM, &["hook", "claude"], &event.to_string())?.0);
            }
        }
        let mut cells = Vec::new();
        for times in &times {
            cells.push(format!("{:.1}", median(RUNS, |run| Ok(times[run]))?));
        }
        println!("| {name} | {} |", cells.join(" | "));
    }
    Ok(())
}

/// Makes a vault and a checkout. With any `worktrees`, that has trusted notes, one in ten of them a
/// guard, and each worktree has been used.
fn prepare(bench: &Bench, worktrees: usize) -> Result<()> {
    let git = |words: &[&str]| {
        let author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];
        bench.run("git", &[&author, words].concat(), "")
    };
    let folder = bench.home.join("p3/.mam");
    fs::create_dir_all(bench.home.join("p3"))?;
    vault::write(&bench.home.join("Documents/Obsidian/AgentMemory"), VAULT_NOTES)?;
    git(&["init", "--quiet"])?;
    bench.run(MAM, &["status"], "")?;
    if worktrees == 0 {
        return Ok(());
    }
    fs::create_dir(&folder)?;
    for note in 0..TEAM_NOTES {
        let guard = format!("---\ncommands: [make task{note}]\nguard: once\n---\n");
        let header = if note % 10 == 0 { guard.as_str() } else { "" };
        fs::write(
            folder.join(format!("{note}.md")),
            format!("{header}{}\n", Writer(note).english(70)),
        )?;
    }
    git(&["add", "--all"])?;
    git(&["commit", "--quiet", "--message", "Add notes"])?;
    bench.run(MAM, &["project", "trust"], "")?;
    for number in 1..worktrees {
        let worktree = format!("../worktree{number}");
        git(&["worktree", "add", "--quiet", &worktree])?;
        bench.run("env", &["-C", &worktree, MAM, "status"], "")?;
    }
    bench.run(MAM, &["status"], "")?;
    Ok(())
}
