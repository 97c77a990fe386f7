//! Times whole processes on seeded vaults, beside the Python `mam` 0.2.2, `rg` and `find`.
//!
//! `cargo bench --bench speed [-- SIZE...]` prints the table of
//! `docs/internals/measurements.md` and, for the usual sizes, redraws its plot. It needs Linux,
//! `python3`, `rg` and GNU `time`. With the `model` folder of a `state_dir` in place of the sizes, it
//! times the model instead, with `tools` the hooks around a tool call, with `team` a repository's
//! notes, and with `targets` each cost against its floor.

mod measure;
mod plot;
mod targets;
mod team;
mod tool_calls;
mod vault;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::Duration,
};

use measure::{Bench, MAM, median};
use serde_json::{Value, json};
use vault::{Writer, word};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
/// Each row's name, and its figure for each size.
type Table = Vec<(String, Vec<f64>)>;

const SIZES: [usize; 3] = [1000, 10_000, 100_000];
const RUNS: usize = 15;

fn main() -> Result<()> {
    let model = std::env::args().find(|argument| Path::new(argument).ends_with("model"));
    let model = model.map(std::path::absolute).transpose()?;
    if std::env::args().any(|argument| argument == "targets") {
        return targets::print_table(model.as_deref());
    }
    if let Some(folder) = model {
        return with_the_model(&folder);
    }
    if std::env::args().any(|argument| argument == "tools") {
        return tool_calls::print_table();
    }
    if std::env::args().any(|argument| argument == "team") {
        return team::print_table();
    }
    let given: Vec<usize> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let sizes = if given.is_empty() { SIZES.to_vec() } else { given };
    let (python, mut table) = (install_python_mam()?, Table::new());
    for size in &sizes {
        eprintln!("measuring {size} notes");
        for (position, (name, figure)) in measure(*size, &python)?.into_iter().enumerate() {
            if position == table.len() {
                table.push((name, Vec::new()));
            }
            table[position].1.push(figure);
        }
    }
    let line = |name: &str, cells: Vec<String>| println!("| {name} | {} |", cells.join(" | "));
    line("Notes", sizes.iter().map(usize::to_string).collect());
    line("---", sizes.iter().map(|_| "---:".to_owned()).collect());
    for (name, figures) in &table {
        line(
            name,
            figures
                .iter()
                .map(|figure| format!("{figure:.*}", usize::from(*figure < 100.0)))
                .collect(),
        );
    }
    if sizes == SIZES {
        plot::draw(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/internals/performance.svg"),
            &sizes,
            &table,
        )?;
    }
    Ok(())
}

fn measure(size: usize, python: &Path) -> Result<Vec<(String, f64)>> {
    let scratch = tempfile::tempdir()?;
    let bench = Bench { home: scratch.path().to_owned() };
    let vault = bench.home.join("Documents/Obsidian/AgentMemory");
    fs::create_dir_all(bench.home.join("p3/.git"))?;
    vault::write(&vault, size)?;
    bench.run("sync", &["-f", "."], "")?;
    let slow_runs = if size > 10_000 { 1 } else { 3 };
    let time = |program: &Path, arguments: &[&str], runs| {
        median(runs, |_| Ok(bench.run(program, arguments, "")?.0))
    };
    let rebuild = time(MAM.as_ref(), &["rebuild-index"], slow_runs)?;

    let mut rows = operations(&bench, &vault, "")?;
    let watcher = bench.start_watcher()?;
    rows.extend(operations(&bench, &vault, ", with the watcher")?);
    let (watcher_memory, watcher_time) = watcher.idle_cost()?;
    drop(watcher);

    let (folder, query) = (vault.to_str().ok_or("path")?, query(0));
    let status: Value = serde_json::from_str(&bench.run(MAM, &["status"], "")?.1)?;
    let others = [
        ("Rebuild", rebuild),
        ("Tidy", time(MAM.as_ref(), &["tidy"], 1)?),
        ("Python mam 0.2.2, search", time(python, &["search", &query], slow_runs)?),
        ("`rg`, one word", time("rg".as_ref(), &["-l", &word(3000), folder], 5)?),
        ("`find`, stat walk", time("find".as_ref(), &[folder, "-size", "+1G"], 9)?),
        ("Search, peak MB", bench.peak_memory(&["search", &query])?),
        ("Rebuild, peak MB", bench.peak_memory(&["rebuild-index"])?),
        ("Idle watcher, MB", watcher_memory),
        ("Idle watcher, CPU ms in a second", watcher_time),
        (
            "Index, MB",
            fs::metadata(status["index"].as_str().ok_or("no index")?)?.len() as f64 / 1e6,
        ),
    ];
    rows.extend(others.map(|(name, figure)| (name.to_owned(), figure)));
    Ok(rows)
}

/// What the model adds at 10,000 notes. They are short, so that embedding them takes minutes and
/// not an hour.
fn with_the_model(installed: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let bench = Bench { home: scratch.path().to_owned() };
    let folder = bench.home.join("Documents/Obsidian/AgentMemory/30-learnings");
    fs::create_dir_all(&folder)?;
    fs::create_dir_all(bench.home.join("p3/.git"))?;
    for number in 0..10_000 {
        fs::write(folder.join(format!("{number}.md")), Writer(number).english(3))?;
    }
    println!("| 10,000 notes | Rebuild | Search | Prompt hook |\n|---|---:|---:|---:|");
    for name in ["Keywords", "With the model"] {
        let rebuild = bench.run(MAM, &["rebuild-index"], "")?.0;
        let search = median(RUNS, |run| Ok(bench.run(MAM, &["search", &query(run)], "")?.0))?;
        let hook = median(RUNS, |run| {
            let prompt =
                format!("why does the {} job fail when I deploy it to staging", word(700 + run));
            let input = json!({ "hook_event_name": "UserPromptSubmit", "prompt": prompt });
            Ok(bench.run(MAM, &["hook", "claude"], &input.to_string())?.0)
        })?;
        println!("| {name} | {rebuild:.0} | {search:.1} | {hook:.1} |");
        bench.run(
            "cp",
            &["-r", &installed.to_string_lossy(), "../.local/share/multi-agent-memory"],
            "",
        )?;
    }
    Ok(())
}

/// A question of six words, from one that a third of the notes have to one that few do.
fn query(run: usize) -> String {
    [1, 20, 150, 700, 3000, 12_000]
        .map(|rank| word(if rank > 16 { rank + run } else { rank }))
        .join(" ")
}

fn operations(bench: &Bench, vault: &Path, suffix: &str) -> Result<Vec<(String, f64)>> {
    let mam = |arguments: &[&str]| match bench.run(MAM, arguments, "")? {
        (_, text) if text.is_empty() => Err(format!("{arguments:?} found nothing").into()),
        found => Result::Ok(found),
    };
    let hook = |event: &str, prompt: &str| {
        let input = json!({ "hook_event_name": event, "session_id": suffix.len().to_string(), "prompt": prompt });
        Ok(bench.run(MAM, &["hook", "claude"], &input.to_string())?.0)
    };
    let after_edit = |run: usize| {
        let text = Writer(run as u64).english(70);
        fs::write(
            vault.join("30-learnings/2026-01-01-note-0000000a.md"),
            format!("{text} {suffix}"),
        )?;
        Ok(mam(&["search", &query(run)])?.0)
    };
    let mut ids = Vec::new();
    let rows = [
        ("Search", median(RUNS, |run| Ok(mam(&["search", &query(run)])?.0))?),
        ("Brief", median(RUNS, |_| Ok(mam(&["context"])?.0))?),
        ("Start hook", median(RUNS, |_| hook("SessionStart", ""))?),
        (
            "Prompt hook, 12 words",
            median(RUNS, |run| hook("UserPromptSubmit", &Writer(run as u64).english(12)))?,
        ),
        (
            "Prompt hook, 2,000 words",
            median(RUNS, |run| hook("UserPromptSubmit", &Writer(run as u64).english(2000)))?,
        ),
        ("Search after one edit", median(RUNS, after_edit)?),
        (
            "Propose",
            median(RUNS, |run| {
                let (time, line) = mam(&["propose", &Writer(run as u64).english(30)])?;
                ids.push(line.split('\t').next().unwrap_or_default().to_owned());
                Ok(time)
            })?,
        ),
        ("Confirm", median(RUNS, |run| Ok(mam(&["confirm", &ids[run]])?.0))?),
    ];
    // What was just written must have settled before anything else is timed.
    thread::sleep(Duration::from_millis(100));
    mam(&["status"])?;
    Ok(rows.into_iter().map(|(name, figure)| (format!("{name}{suffix}"), figure)).collect())
}

fn install_python_mam() -> Result<PathBuf> {
    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python-mam");
    let is_installed = environment.join("bin/mam").exists()
        || (Command::new("python3").args(["-m", "venv"]).arg(&environment).status()?.success()
            && Command::new(environment.join("bin/pip"))
                .args(["install", "--quiet", "multi-agent-memory==0.2.2"])
                .status()?
                .success());
    is_installed
        .then(|| environment.join("bin/mam"))
        .ok_or_else(|| "the Python mam could not be installed".into())
}
