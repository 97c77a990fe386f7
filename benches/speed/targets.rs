//! Each cost beside the floor that it is judged by, as the fastest of many interleaved runs.

use std::{fs, path::Path};

use serde_json::json;

use crate::{
    Result, install_python_mam,
    measure::{Bench, MAM},
    query,
    vault::{self, Writer},
};

const VAULT: &str = "Documents/Obsidian/AgentMemory";

/// Prints the table. With the `model` folder of a `state_dir`, it has the model's row too.
pub fn print_table(model: Option<&Path>) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    println!("| Cost, against its floor | ms | Floor, ms | Ratio | Target |");
    println!("|---|---:|---:|---:|---:|");

    let small = home(&scratch.path().join("small"), 1000)?;
    let version =
        fastest(301, &[&|_| time(&small, MAM, &["version"]), &|_| time(&small, "true", &[])])?;
    print_row("`mam version`, an empty process", &version, 2);
    let find = |_| time(&small, "find", &[&format!("../{VAULT}"), "-size", "+1G"]);
    let hook = fastest(101, &[&|run| prompt_hook(&small, run), &find])?;
    print_row("A prompt hook at 1,000 notes, `find` stamping them", &hook, 1.5);
    if let Some(model) = model {
        let with_model = home(&scratch.path().join("model"), 1000)?;
        let state = "../.local/share/multi-agent-memory";
        time(&with_model, "cp", &["-r", &model.to_string_lossy(), state])?;
        time(&with_model, MAM, &["rebuild-index"])?;
        let hooks =
            fastest(51, &[&|run| prompt_hook(&with_model, run), &|run| prompt_hook(&small, run)])?;
        print_row("That hook with the model, and without", &hooks, 2);
    }

    let middle = home(&scratch.path().join("middle"), 10_000)?;
    let python = install_python_mam()?.to_string_lossy().into_owned();
    let ours = fastest(51, &[&|_| time(&middle, MAM, &["search", &query(0)])])?;
    let theirs = fastest(3, &[&|_| time(&middle, &python, &["search", &query(0)])])?;
    let searches = [theirs[0], ours[0]];
    print_row("The Python `mam`'s search of 10,000 notes, ours", &searches, "at least 100");
    let rebuild = |bench| time(bench, MAM, &["rebuild-index"]);
    let tidy = fastest(5, &[&|_| time(&middle, MAM, &["tidy"]), &|_| rebuild(&middle)])?;
    print_row("`tidy` at 10,000 notes, a rebuild", &tidy, 1);

    let large = home(&scratch.path().join("large"), 100_000)?;
    let grep = |_| time(&large, "grep", &["-r", "-l", &vault::word(3000), &format!("../{VAULT}")]);
    let rebuilds = fastest(2, &[&|_| rebuild(&large), &grep])?;
    print_row("A rebuild of 100,000 notes, `grep -r` reading them", &rebuilds, 6);
    print_row("That rebuild, one of 10,000 notes", &[rebuilds[0], tidy[1]], 12);
    Ok(())
}

/// Makes a home whose vault has this many notes, and has been indexed.
fn home(folder: &Path, notes: usize) -> Result<Bench> {
    let bench = Bench { home: folder.to_owned() };
    fs::create_dir_all(folder.join("p3/.git"))?;
    vault::write(&folder.join(VAULT), notes)?;
    time(&bench, "sync", &["-f", "."])?;
    time(&bench, MAM, &["status"])?;
    Ok(bench)
}

fn time(bench: &Bench, program: &str, arguments: &[&str]) -> Result<f64> {
    Ok(bench.run(program, arguments, "")?.0)
}

fn prompt_hook(bench: &Bench, run: usize) -> Result<f64> {
    let prompt = Writer(run as u64).english(12);
    let event =
        json!({ "hook_event_name": "UserPromptSubmit", "session_id": "1", "prompt": prompt });
    Ok(bench.run(MAM, &["hook", "claude"], &event.to_string())?.0)
}

/// Runs the trials in turn, `runs` times over, and returns the least time of each.
fn fastest(runs: usize, trials: &[&dyn Fn(usize) -> Result<f64>]) -> Result<Vec<f64>> {
    let mut least = vec![f64::INFINITY; trials.len()];
    for run in 0..runs {
        for (trial, least) in trials.iter().zip(&mut least) {
            *least = least.min(trial(run)?);
        }
    }
    Ok(least)
}

fn print_row(name: &str, times: &[f64], target: impl std::fmt::Display) {
    let (cost, floor) = (times[0], times[1]);
    println!("| {name} | {cost:.1} | {floor:.1} | {:.1} | {target} |", cost / floor);
}
