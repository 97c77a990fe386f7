//! Standard output and standard error: data on the first, everything else on the second.

use std::{
    io::{self, IsTerminal, Write},
    process::ExitCode,
    sync::Mutex,
};

use console::style;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::{
    base::error::{Error, Result, printable},
    memory::Event,
};

/// The fewest items that get a progress bar. Less work is over before a bar could be read.
const FEWEST_FOR_A_BAR: usize = 300;

/// Prints a command's result on standard output, as text or as JSON.
pub struct Output {
    pub is_json: bool,
    /// Whether a person is reading. Piped output is plain and never changes shape.
    pub is_terminal: bool,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, is_terminal: io::stdout().is_terminal() }
    }

    /// Prints `text` as it is. A reader that has closed the pipe is no error.
    pub fn text(&self, text: &str) -> Result<()> {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            // The reader has all that it wants, as with `| head`.
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::io("write to", "standard output".as_ref(), &cause))
            }
            _ => Ok(()),
        }
    }

    /// Prints `value` as indented JSON, with or without `--json`.
    pub fn json(&self, value: &impl Serialize) -> Result<()> {
        let text = serde_json::to_string_pretty(value).map_err(|cause| {
            Error::invalid(format!("cannot write JSON: {cause}"))
                .with_hint("use paths that are UTF-8")
        })?;
        self.text(&(text + "\n"))
    }

    /// Prints `value` with `--json`, and else what `text` returns.
    pub fn either(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        if self.is_json { self.json(value) } else { self.text(&text()) }
    }

    /// Prints one piece of text, which `--json` puts under `name`.
    pub fn field(&self, name: &str, text: &str) -> Result<()> {
        self.either(&serde_json::json!({ name: text }), || format!("{text}\n"))
    }
}

/// Writes to standard error, which may be closed.
pub fn aside(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Writes a warning to standard error.
pub fn warn(message: &str) {
    aside(&format!("{} {}", style("warning:").for_stderr().yellow().bold(), printable(message)));
}

/// Explains the error that ended a command, and returns the exit status for it.
pub fn failure(error: &Error) -> ExitCode {
    explain(error);
    ExitCode::from(2)
}

/// Writes an error and its hint to standard error.
pub fn explain(error: &Error) {
    aside(&format!("{} {error}", style("error:").for_stderr().red().bold()));
    if let Some(hint) = error.hint() {
        aside(&format!("{} {hint}", style("hint:").for_stderr().cyan().bold()));
    }
}

/// Prints help, or what is wrong with the arguments.
pub fn usage(usage: &clap::Error) -> ExitCode {
    let plain = usage.to_string();
    let masked = printable(&plain);
    if usage.use_stderr() && masked != plain {
        aside(masked.trim_end());
    } else {
        let _ = usage.print();
    }
    if usage.use_stderr() { ExitCode::from(2) } else { ExitCode::SUCCESS }
}

/// Returns a function that shows the library's events as progress bars and warnings.
pub fn observer() -> impl Fn(Event<'_>) + Send + Sync {
    let writing = progress("writing");
    let indexing = progress("indexing");
    let embedding = progress("embedding");
    let downloading = progress("downloading, in MB");
    let megabytes = |bytes: u64| (bytes / 1_000_000) as usize;
    move |event| match event {
        Event::Indexing { done, total } => indexing(done, total),
        Event::Embedding { done, total } => embedding(done, total),
        Event::Downloading { done, total } => downloading(megabytes(done), megabytes(total)),
        Event::Writing { done, total } => writing(done, total),
        Event::Notice(message) => warn(message),
    }
}

/// Returns a function that shows progress on a terminal, once there is enough work, and then clears
/// it away.
pub fn progress(activity: &'static str) -> impl Fn(usize, usize) + Send + Sync {
    let shown: Mutex<Option<ProgressBar>> = Mutex::new(None);
    move |done, total| {
        if total < FEWEST_FOR_A_BAR {
            return;
        }
        let Ok(mut shown) = shown.lock() else { return };
        let bar = shown.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{msg} {wide_bar:.cyan/dim} {pos}/{len}")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(total as u64).with_style(style).with_message(activity)
        });
        bar.set_position(done as u64);
        if done == total {
            bar.finish_and_clear();
            *shown = None;
        }
    }
}
