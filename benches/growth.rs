//! Times each kind of input at a hundredth, a tenth and nearly all of its limit.
//!
//! `cargo bench --bench growth` prints the table of
//! `docs/internals/measurements.md`. It needs GNU `time`.

use std::{error::Error, fs, path::Path, process::Command, time::Instant};

use serde_json::json;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Puts an input of this many bytes in a home, and returns the arguments that take it.
type Case = fn(&Path, usize) -> Result<Vec<String>>;

fn main() -> Result<()> {
    let cases: [(&str, usize, Case); 5] = [
        ("A note, proposed", 80_000, note),
        ("A header, edited", 600, header),
        ("A query", 600, query),
        ("An MCP request", 80_000, request),
        ("A backup, restored", 1_000_000, archive),
    ];
    println!("| Input | Size | At that size | 10 times | 100 times |\n|---|---:|---:|---:|---:|");
    for (name, bytes, case) in cases {
        print!("| {name} | {} kB |", bytes as f64 / 1000.0);
        for factor in [1, 10, 100] {
            let home = tempfile::tempdir()?;
            fs::write(home.path().join("input"), "")?;
            let arguments = case(home.path(), bytes * factor)?;
            let (milliseconds, megabytes) = run(home.path(), &arguments)?;
            print!(" {milliseconds:.0} ms, {megabytes:.0} MB |");
        }
        println!();
    }
    Ok(())
}

/// The wall time and the peak memory of one command, with the file `input` as its input.
fn run(home: &Path, arguments: &[impl AsRef<std::ffi::OsStr>]) -> Result<(f64, f64)> {
    let mut command = Command::new("/usr/bin/time");
    command.args(["-f", "%M", env!("CARGO_BIN_EXE_mam")]).args(arguments).current_dir(home);
    command.env_clear().env("HOME", home).env("AGENT_MEMORY_VAULT", home.join("vault"));
    let started = Instant::now();
    let output = command.stdin(fs::File::open(home.join("input"))?).output()?;
    let (time, report) = (started.elapsed(), String::from_utf8(output.stderr)?);
    if !output.status.success()
        || String::from_utf8_lossy(&output.stdout).contains("\"isError\":true")
    {
        return Err(report.into());
    }
    Ok((time.as_secs_f64() * 1e3, report.lines().last().ok_or("no figure")?.parse::<f64>()? / 1e3))
}

/// Lines of made-up words, of which there are 4,096.
fn words(bytes: usize) -> String {
    let word = |number: usize| {
        let hash = blake3::hash(&number.to_le_bytes());
        let letters = hash.as_bytes()[..3].iter().map(|byte| char::from(b'a' + byte % 16));
        format!("w{}o{}", String::from_iter(letters), if number % 12 == 11 { '\n' } else { ' ' })
    };
    (0..bytes / 6).map(word).collect()
}

fn split(line: &str) -> Result<Vec<String>> {
    Ok(line.split(' ').map(str::to_owned).collect())
}

fn note(home: &Path, bytes: usize) -> Result<Vec<String>> {
    fs::write(home.join("input"), words(bytes))?;
    split("propose -")
}

fn header(home: &Path, bytes: usize) -> Result<Vec<String>> {
    let keys: String =
        (0..bytes / 20).map(|number| format!("key{number:05}: any value\n")).collect();
    run(home, &["init"])?;
    fs::write(home.join("vault/inbox/note.md"), format!("---\nid: note\n{keys}---\nText\n"))?;
    split("edit note --tag new")
}

fn query(home: &Path, bytes: usize) -> Result<Vec<String>> {
    run(home, &["remember", &words(6000)])?;
    Ok(vec!["search".to_owned(), words(bytes)])
}

fn request(home: &Path, bytes: usize) -> Result<Vec<String>> {
    let info = json!({ "name": "bench", "version": "1" });
    let offer = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info });
    let call = json!({ "name": "memory_propose", "arguments": { "text": words(bytes) } });
    let messages = [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": offer }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call }),
    ];
    fs::write(home.join("input"), messages.map(|message| format!("{message}\n")).concat())?;
    split("mcp")
}

fn archive(home: &Path, bytes: usize) -> Result<Vec<String>> {
    run(home, &["init"])?;
    let text = words(10_000);
    for number in 0..bytes / text.len() {
        fs::write(home.join(format!("vault/30-learnings/{number}.md")), &text)?;
    }
    run(home, &["backup", "-o", "backup.zip"])?;
    fs::remove_dir_all(home.join("vault/30-learnings"))?;
    split("restore backup.zip")
}
