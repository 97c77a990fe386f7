//! Runs and times whole processes in a scratch home.

use std::{
    ffi::OsStr,
    fs,
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use crate::Result;

pub const MAM: &str = env!("CARGO_BIN_EXE_mam");

pub struct Bench {
    pub home: PathBuf,
}

impl Bench {
    pub fn command(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("HOME", &self.home)
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.args(arguments).current_dir(self.home.join("p3"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The wall time of one run in milliseconds, and what it printed.
    pub fn run(
        &self,
        program: impl AsRef<OsStr>,
        arguments: &[&str],
        input: &str,
    ) -> Result<(f64, String)> {
        let mut command = self.command(program, arguments);
        let started = Instant::now();
        let mut child = command.spawn()?;
        child.stdin.take().ok_or("no pipe")?.write_all(input.as_bytes())?;
        let output = child.wait_with_output()?;
        let (time, text) =
            (started.elapsed().as_secs_f64() * 1000.0, String::from_utf8(output.stdout)?);
        if !output.status.success() || text.contains("is unavailable") {
            return Err(
                format!("{command:?}: {text}{}", String::from_utf8_lossy(&output.stderr)).into()
            );
        }
        Ok((time, text))
    }

    /// The most memory that one run held, in MB, by GNU time.
    pub fn peak_memory(&self, arguments: &[&str]) -> Result<f64> {
        let output = self.command("/usr/bin/time", &["-f", "%M", MAM]).args(arguments).output()?;
        Ok(String::from_utf8(output.stderr)?.lines().last().ok_or("no figure")?.parse::<f64>()?
            / 1000.0)
    }

    pub fn start_watcher(&self) -> Result<Watcher> {
        let mut watcher = Watcher(self.command(MAM, &["watch"]).spawn()?);
        BufReader::new(watcher.0.stderr.take().ok_or("no pipe")?).lines().next();
        Ok(watcher)
    }
}

pub struct Watcher(Child);

impl Watcher {
    /// Its resident memory in MB, and the milliseconds of processor time that it takes in an idle
    /// second.
    pub fn idle_cost(&self) -> Result<(f64, f64)> {
        let folder = PathBuf::from(format!("/proc/{}", self.0.id()));
        let busy = || -> Result<f64> {
            let threads = fs::read_dir(folder.join("task"))?
                .map(|thread| number(&thread?.path().join("schedstat"), ""));
            Ok(threads.sum::<Result<f64>>()? / 1e6)
        };
        thread::sleep(Duration::from_millis(800));
        let before = busy()?;
        thread::sleep(Duration::from_secs(1));
        Ok((number(&folder.join("status"), "VmRSS:")? / 1000.0, busy()? - before))
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn number(file: &Path, label: &str) -> Result<f64> {
    let text = fs::read_to_string(file)?;
    Ok(text
        .lines()
        .find_map(|line| line.strip_prefix(label)?.split_whitespace().next())
        .ok_or("no figure")?
        .parse()?)
}

pub fn median(runs: usize, mut once: impl FnMut(usize) -> Result<f64>) -> Result<f64> {
    let mut figures = (0..runs).map(&mut once).collect::<Result<Vec<_>>>()?;
    figures.sort_by(f64::total_cmp);
    Ok(figures[runs / 2])
}
