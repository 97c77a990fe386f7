//! `backup` and `restore`.

use std::{
    fs::File,
    io::{BufReader, BufWriter},
    path::PathBuf,
};

use clap::Args;

use super::{CommandContext, table::row, with_consent};
use crate::{
    base::{
        error::{Error, IoContext, Result, printable},
        fs::resolve,
        text::counted,
    },
    memory::{Memory, Restore, Restored},
};

#[derive(Args)]
pub struct BackupArguments {
    /// The zip to write, or a folder for it; by default mam-backup-DATE-TIME.zip here
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep API keys and tokens in the settings
    #[arg(long, alias = "with_keys")]
    with_keys: bool,
}

#[derive(Args)]
pub struct RestoreArguments {
    /// A zip that `mam backup` wrote
    file: PathBuf,
    /// Check it and show what would change, and change nothing
    #[arg(long, alias = "dry_run")]
    dry_run: bool,
    /// Leave this machine's settings as they are
    #[arg(long, alias = "no_settings")]
    no_settings: bool,
}

impl CommandContext {
    pub(super) fn backup(&self, arguments: &BackupArguments) -> Result<()> {
        let memory = self.memory()?;
        let place = match &arguments.output {
            Some(path) => resolve(&self.file(path)),
            None => resolve(&self.environment.directory),
        };
        let file = if place.is_dir() { place.join(memory.backup_name()) } else { place };
        if file.exists() && !(file.is_file() && File::open(&file).is_ok_and(is_replaceable)) {
            return Err(Error::invalid(format!("{} exists, and is not a zip", file.display()))
                .with_hint("name another file"));
        }
        // An earlier backup stays until this one is whole. The new file is private.
        let mut staged = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))
            .or_cannot("write", &file)?;
        let report = memory.backup(BufWriter::new(staged.as_file_mut()), arguments.with_keys)?;
        crate::base::fs::flush(staged.as_file())
            .and_then(|()| Ok(staged.persist(&file)?))
            .or_cannot("write", &file)?;

        let mut value = serde_json::to_value(&report).map_err(Error::invalid)?;
        value["file"] = file.to_string_lossy().into();
        self.output.either(&value, || {
            let settings = if report.settings { " and the settings" } else { "" };
            let text = format!(
                "wrote {}{settings} to {}\n",
                counted(report.files, "file"),
                file.display()
            );
            match report.keys_left_out.as_slice() {
                [] => text,
                keys => format!("{text}left out {}; --with-keys keeps them\n", keys.join(", ")),
            }
        })
    }

    /// Puts a backup back. If consent is needed, the question shows what a dry run found.
    pub(super) fn restore(&self, arguments: &RestoreArguments) -> Result<()> {
        let path = self.file(&arguments.file);
        let restore = |memory: &Memory, dry_run| {
            let file = File::open(&path).or_cannot("read", &path)?;
            memory.restore(
                BufReader::new(file),
                Restore { dry_run, without_settings: arguments.no_settings },
            )
        };
        let mut memory = self.memory()?;
        if !arguments.dry_run {
            memory = with_consent(memory, |memory| {
                Ok(format!("{}Go on?", describe_restore(&restore(memory, true)?)))
            })?;
        }
        let report = restore(&memory, arguments.dry_run)?;
        self.output.either(&report, || {
            let mut text = String::new();
            if report.dry_run {
                for path in &report.added {
                    text += &row(&["add", path]);
                }
                for path in &report.replaced {
                    text += &row(&["replace", path]);
                }
            }
            text + &describe_restore(&report)
        })
    }
}

/// Whether a file is empty or a zip, so that a slip of the hand does not cost some other file.
fn is_replaceable(mut file: File) -> bool {
    let mut start = [0; 2];
    std::io::Read::read(&mut file, &mut start).is_ok_and(|length| length == 0 || start == *b"PK")
}

/// Says how many files a restore changed, or would change.
fn describe_restore(report: &Restored) -> String {
    let added = report.added.len();
    let replaced = report.replaced.len();
    let verb = if report.dry_run { "would restore" } else { "restored" };
    let mut text = format!(
        "{verb} {}: {added} added, {replaced} replaced; {} the same already, {} not in the backup \
         and kept\n",
        counted(added + replaced, "file"),
        report.unchanged,
        report.kept
    );
    if !report.settings.is_empty() {
        text += &format!("{verb} the settings {}\n", printable(report.settings.join(", ")));
    }
    if replaced > 0 && !report.dry_run {
        text += "`mam undo` brings back what was replaced\n";
    }
    text
}
