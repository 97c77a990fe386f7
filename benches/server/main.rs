//! Times a search through a running server, and then has many clients read and write at once.
//!
//! `cargo bench --bench server [-- NOTES [SECONDS]]` needs Linux. It fails if a request fails, if a
//! write is lost or unseen, or if the server's memory keeps growing.

mod crowd;
mod server;
#[path = "../speed/vault.rs"]
mod vault;

use std::time::{Duration, Instant};

use server::Server;
use vault::{Writer, word};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const SEARCHES: usize = 500;
/// How much more memory the server may hold at the end than after a third of the time.
const MOST_GROWTH: f64 = 1.25;

fn main() -> Result<()> {
    let mut given = std::env::args().filter_map(|argument| argument.parse().ok());
    let (notes, seconds) = (given.next().unwrap_or(10_000), given.next().unwrap_or(60));
    let home = tempfile::tempdir()?;
    vault::write(&home.path().join("vault"), notes)?;
    let server = Server::start(home.path())?;
    // The watcher reads files again that were written just before it started.
    std::thread::sleep(Duration::from_secs(4));

    println!("| {notes} notes | Median, ms | 99th percentile, ms |\n|---|--:|--:|");
    let mut writer = Writer(7);
    search(&server, "Search, two words", |run| {
        format!("{} {}", word(100 + run), word(2000 + run))
    })?;
    search(&server, "Search, a sentence", |_| writer.english(12))?;

    let mut outcome = crowd::run(&server, Duration::from_secs(seconds as u64))?;
    report(&format!("{} clients: a read", crowd::CLIENTS), &mut outcome.reads);
    report(&format!("{} clients: a write", crowd::CLIENTS), &mut outcome.writes);
    let (memory, lost) = (&outcome.memory, outcome.lost(&server, notes)?);
    println!(
        "\n{} reads and {} writes in {seconds} s; {lost} lost",
        outcome.reads.len(),
        outcome.writes.len()
    );
    println!("Resident memory in MB, at each sixth of the time: {memory:.0?}");
    if lost > 0 {
        return Err("writes were lost".into());
    }
    if memory[memory.len() - 1] > memory[1] * MOST_GROWTH {
        return Err("the server's memory grew".into());
    }
    Ok(())
}

fn search(server: &Server, name: &str, mut query: impl FnMut(usize) -> String) -> Result<()> {
    let (client, mut times, mut hits) = (server.client(), Vec::new(), 0);
    for run in 0..SEARCHES {
        let query = query(run);
        hits += timed(&mut times, || client.search(&query))?.len();
    }
    if hits == 0 {
        return Err("no search found anything".into());
    }
    report(name, &mut times);
    Ok(())
}

/// Does `work`, and adds the milliseconds that it took to `times`.
fn timed<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let done = work();
    times.push(started.elapsed().as_secs_f64() * 1000.0);
    done
}

fn report(name: &str, times: &mut [f64]) {
    times.sort_by(f64::total_cmp);
    println!("| {name} | {:.1} | {:.1} |", times[times.len() / 2], times[times.len() * 99 / 100]);
}
