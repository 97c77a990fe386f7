//! Times a whole-process search of a seeded vault, beside the Python `mam` 0.2.2.
//!
//! Run `cargo bench`. It installs the Python program from PyPI into the target folder.

use std::{
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const NOTES: usize = 10_000;
const ROUNDS: usize = 7;
/// How many times this program runs in each round, for each run of the slower one.
const REPEATS: usize = 5;
const VOCABULARY: f64 = 50_000.0;
const FOLDERS: [(&str, &str); 3] =
    [("00-profile", "preferences"), ("20-decisions", "decision"), ("30-learnings", "learning")];

/// A linear congruential generator: the vault is the same on every run.
struct Random(u64);

impl Random {
    fn fraction(&mut self) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// A word's rank, with the frequencies of Zipf's law.
    fn rank(&mut self) -> usize {
        VOCABULARY.powf(self.fraction()) as usize
    }
}

fn english(rank: usize) -> String {
    const SYLLABLES: [&str; 16] = [
        "ba", "co", "dar", "fen", "gi", "hal", "ki", "lo", "mun", "nor", "pa", "rit", "so", "tum",
        "ver", "zo",
    ];
    std::iter::successors(Some(rank + 16), |rest| (*rest >= 16).then_some(rest / 16))
        .map(|rest| SYLLABLES[rest % 16])
        .collect()
}

fn chinese(rank: usize) -> String {
    [rank % 2500, (rank * 7 + rank / 2500) % 2500]
        .iter()
        .filter_map(|offset| char::from_u32(0x4e00 + 3 * *offset as u32))
        .collect()
}

/// Notes of 70 words; one in five is Chinese and one in fifty is twenty times as long.
fn write_vault(vault: &Path) -> Result<()> {
    let mut random = Random(1);
    for number in 0..NOTES {
        let (folder, note_type) = FOLDERS[number % FOLDERS.len()];
        let mut words = |count: usize| -> String {
            let word = |rank| if number % 5 == 0 { chinese(rank) } else { english(rank) + " " };
            (0..count).map(|_| word(random.rank())).collect()
        };
        let title = words(5);
        let body: String =
            (0..if number % 50 == 1 { 20 } else { 1 }).map(|_| words(70) + "\n\n").collect();
        let id = format!("{note_type}-2026-01-01-{number:08x}");
        let header = format!(
            "id: {id}\ntitle: {title}\ntype: {note_type}\nscope: global\nstatus: active\nupdated: \"2026-01-01T00:00:00+00:00\""
        );
        fs::create_dir_all(vault.join(folder))?;
        fs::write(
            vault.join(folder).join(format!("2026-01-01-note-{number:08x}.md")),
            format!("---\n{header}\n---\n\n{body}"),
        )?;
    }
    Ok(())
}

fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(output.stdout)
}

fn install_python_mam() -> Result<PathBuf> {
    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python-mam");
    if !environment.join("bin/mam").exists() {
        output_of(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
        output_of(
            Command::new(environment.join("bin/pip"))
                .args(["install", "multi-agent-memory==0.2.2"]),
        )?;
    }
    Ok(environment.join("bin/mam"))
}

/// The wall time of one search in milliseconds. A search that finds nothing measures nothing.
fn time(program: &Path, home: &Path, query: &str) -> Result<f64> {
    let mut command = Command::new(program);
    command.env_clear().env("HOME", home).current_dir(home).args(["search", query]);
    let started = Instant::now();
    if output_of(&mut command)?.is_empty() {
        return Err(format!("{command:?} found nothing").into());
    }
    Ok(started.elapsed().as_secs_f64() * 1000.0)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> Result<()> {
    let (ours, python) = (Path::new(env!("CARGO_BIN_EXE_mam")), install_python_mam()?);
    let scratch = tempfile::tempdir()?;
    let home = scratch.path();
    write_vault(&home.join("Documents/Obsidian/AgentMemory"))?;
    let words =
        |ranks: &[usize]| ranks.iter().map(|rank| english(*rank)).collect::<Vec<_>>().join(" ");

    println!(
        "{NOTES} notes; the first search, which builds the index, took {:.0} ms\n",
        time(ours, home, &words(&[900]))?
    );
    time(&python, home, &words(&[900]))?;
    println!("| Query | mam | Python mam 0.2.2 | Ratio |\n|---|---|---|---|");
    for (name, query) in [
        ("one rare word", words(&[900])),
        ("two middling words", words(&[40, 90])),
        ("three of the commonest words", words(&[1, 3, 10])),
    ] {
        let (mut our_times, mut their_times) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            their_times.push(time(&python, home, &query)?);
            our_times.extend(
                (0..REPEATS).map(|_| time(ours, home, &query)).collect::<Result<Vec<_>>>()?,
            );
        }
        let (our_time, their_time) = (median(our_times), median(their_times));
        println!(
            "| {name} | {our_time:.1} ms | {their_time:.0} ms | {:.0} |",
            their_time / our_time
        );
    }
    Ok(())
}
