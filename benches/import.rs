//! Times the import of 10,000 records into an empty vault, and what follows it.
//!
//! `cargo bench --bench import [-- RECORDS]` prints the table of
//! `docs/internals/measurements.md`.

use std::{error::Error, fs, process::Command, time::Instant};

use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let count = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(10_000);
    let home = tempfile::tempdir()?;
    fs::write(home.path().join("records.jsonl"), (0..count).map(record).collect::<String>())?;
    let time = |name: &str, arguments: &[&str], key: &str, expected: usize| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mam"));
        command.env_clear().env("HOME", home.path()).env("USERPROFILE", home.path());
        let started = Instant::now();
        let output = command.current_dir(home.path()).args(arguments).arg("--json").output()?;
        let seconds = started.elapsed().as_secs_f64();
        let printed: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        if printed[key].as_array().map_or(printed[key].clone(), |items| items.len().into())
            != expected
        {
            return Err(format!(
                "{name}: wrong `{key}`: {}",
                String::from_utf8_lossy(&output.stderr)
            )
            .into());
        }
        println!("| {name} | {seconds:.2} |");
        Ok::<_, Box<dyn Error>>(())
    };
    println!("| {count} records | Seconds |\n|---|---:|");
    time("Dry run", &["import", "auto", "records.jsonl", "--dry-run"], "added", count)?;
    time(
        "Import, with indexing",
        &["import", "auto", "records.jsonl", "--confirm"],
        "added",
        count,
    )?;
    time("Second run", &["import", "auto", "records.jsonl"], "already_imported", count)?;
    time("Export", &["export", "-o", "export.jsonl"], "notes", count)
}

/// A deep-memory record of 40 made-up words, of which a few are common and most are rare.
fn record(number: usize) -> String {
    const SYLLABLES: [&str; 12] =
        ["ka", "lo", "mi", "ne", "ru", "sa", "ti", "vo", "ba", "de", "fu", "go"];
    let word = |position: usize| {
        let hash = blake3::hash(format!("{number} {position}").as_bytes());
        let bytes = hash.as_bytes();
        bytes[1..=1 + usize::from(bytes[0] % 4)]
            .iter()
            .map(|byte| SYLLABLES[usize::from(*byte) % 12])
            .collect::<String>()
    };
    let record = json!({
        "id": format!("m-{number}"),
        "content": (0..40).map(word).collect::<Vec<_>>().join(" "),
        "kind": "semantic",
        "importance": 0.6,
        "conflict_status": "active",
        "scope": "project",
        "scope_id": format!("project-{}", number % 20),
        "created_at": format!("2026-{:02}-{:02}T10:15:00+00:00", 1 + number % 12, 1 + number % 28),
    });
    format!("{record}\n")
}
