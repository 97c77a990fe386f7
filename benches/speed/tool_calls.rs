//! What the hooks around a tool call cost, against an event that the hook ignores.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{
    Result,
    measure::{Bench, MAM, median},
    vault::{self, Writer, word},
};

const SIZES: [usize; 2] = [100, 100_000];
const TRIGGERS: usize = 500;
const RUNS: usize = 201;

/// Prints a table with a row for each sort of event.
pub fn print_table() -> Result<()> {
    let columns = SIZES.into_iter().map(measure).collect::<Result<Vec<_>>>()?;
    println!("| Event | 100 notes | Ratio | 100,000 notes | Ratio |\n|---|---:|---:|---:|---:|");
    for (row, (name, _)) in events().iter().enumerate() {
        let cells =
            columns.iter().map(|times| format!("{:.1} | {:.2}", times[row], times[row] / times[0]));
        println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    Ok(())
}

/// The events that are timed. Only the last one matches a trigger.
fn events() -> [(&'static str, Value); 7] {
    let tool = |event: &str, tool: &str, input: Value| json!({ "hook_event_name": event, "tool_name": tool, "tool_input": input });
    let file = json!({ "file_path": "src/api/handlers/users.rs" });
    let line = json!({ "command": "cargo test --workspace && git diff src/api/handlers/users.rs" });
    let mut ran = tool("PostToolUse", "Bash", line.clone());
    ran["tool_response"] = json!({ "stdout": Writer(1).english(300) });
    let mut failed = tool("PostToolUseFailure", "Bash", line.clone());
    failed["error"] =
        format!("Exit code 1\nerror: cannot open {} for {}", word(700), word(3000)).into();
    [
        ("An event that the hook ignores", json!({ "hook_event_name": "Notification" })),
        ("Before an edit", tool("PreToolUse", "Edit", file.clone())),
        ("After an edit", tool("PostToolUse", "Edit", file)),
        ("Before a command", tool("PreToolUse", "Bash", line)),
        ("After a command", ran),
        ("After a failure, which is searched for", failed),
        (
            "An edit that brings a note",
            tool("PostToolUse", "Edit", json!({ "file_path": "src/part0/a.rs" })),
        ),
    ]
}

/// The median time of each event. They take turns, so that a slow moment touches all alike.
fn measure(size: usize) -> Result<Vec<f64>> {
    let scratch = tempfile::tempdir()?;
    let bench = Bench { home: scratch.path().to_owned() };
    let folder = bench.home.join("Documents/Obsidian/AgentMemory");
    fs::create_dir_all(bench.home.join("p3/.git"))?;
    let with_triggers = size.min(TRIGGERS);
    vault::write(&folder, size - with_triggers)?;
    write_rules(&folder.join("30-learnings"), with_triggers)?;
    bench.run(MAM, &["rebuild-index"], "")?;
    bench.run("sync", &["-f", "."], "")?;

    let mut events = events();
    let mut times = vec![Vec::new(); events.len()];
    for run in 0..RUNS {
        for ((name, event), times) in events.iter_mut().zip(&mut times) {
            event["session_id"] = format!("run-{run}").into();
            let (time, reply) = bench.run(MAM, &["hook", "claude"], &event.to_string())?;
            if reply.is_empty() == name.contains("brings") {
                return Err(format!("{name}: the reply is `{reply}`").into());
            }
            times.push(time);
        }
    }
    times.iter().map(|times| median(RUNS, |run| Ok(times[run]))).collect()
}

/// Spreads the triggers over `count` global notes. Half are globs, and one note in five guards.
fn write_rules(folder: &Path, count: usize) -> Result<()> {
    fs::create_dir_all(folder)?;
    for note in 0..count {
        let (mut paths, mut commands, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for number in (note..TRIGGERS).step_by(count) {
            match number % 10 {
                0..=2 => paths.push(format!("src/part{number}/**/*.{{rs,ts}}")),
                3..=4 => paths.push(format!("*.kind{number}")),
                5..=7 => commands.push(format!("cargo task{number} * --force")),
                _ => errors.push(format!("failure number {number} of the service")),
            }
        }
        let guard = if note % 5 == 0 { "once" } else { "none" };
        let header = format!(
            "paths: {}\ncommands: {}\nerrors: {}\nguard: {guard}",
            json!(paths),
            json!(commands),
            json!(errors)
        );
        let text = format!("---\n{header}\n---\n{}\n", Writer(note as u64).english(40));
        fs::write(folder.join(format!("rule-{note}.md")), text)?;
    }
    Ok(())
}
