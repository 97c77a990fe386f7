//! `export`.

use std::{fs::File, io::Read, path::Path};

use serde_json::json;

use super::{CommandContext, flags::ExportArguments};
use crate::{
    base::{
        clock::Clock,
        error::{Error, IoContext, Result},
        fs::{open_private, replace_file, resolve},
        text::counted,
    },
    domain::{note::Status, scope::Caller},
    memory::{Memory, Search},
};

impl CommandContext {
    /// Writes the brief into the file of `--context` or, without that flag, the notes as JSON
    /// Lines.
    pub(super) fn export(&self, arguments: &ExportArguments) -> Result<()> {
        let Some(context) = &arguments.context else { return self.export_lines(arguments) };
        let file = self.file(context);
        // The project is that of the file, which is where it may be committed.
        let mut environment = self.environment.clone();
        if let Some(folder) = resolve(&file).parent() {
            environment.directory = folder.to_owned();
        }
        let settings = self.settings()?;
        let caller = self.shared.narrow(Caller::identify(&environment, &settings));
        let search = Search { budget: arguments.budget, ..arguments.filters.search(&[]) };
        let count = Memory::new(settings, caller, Clock::System).export_context(
            &search,
            &file,
            arguments.all_scopes,
        )?;
        self.output.either(&json!({ "file": file.to_string_lossy(), "notes": count }), || {
            format!("wrote {} to {}\n", counted(count, "note"), file.display())
        })
    }

    /// Writes the notes as JSON Lines, to standard output or to a file that is new or an earlier
    /// export.
    fn export_lines(&self, arguments: &ExportArguments) -> Result<()> {
        let mut search = arguments.filters.search(&[]);
        if arguments.all {
            search.statuses = Status::meant_by("all")?;
        }
        let notes = self.memory_to_list()?.export(&search)?;
        let lines = notes.iter().map(|note| serde_json::to_string(note).map(|line| line + "\n"));
        let lines: String = lines.collect::<serde_json::Result<_>>().map_err(Error::invalid)?;
        let file = match &arguments.output {
            Some(path) if path != "-" => resolve(&self.file(path)),
            _ => return self.output.either(&json!({ "results": notes }), || lines),
        };
        if file.exists() && !file.is_file() {
            return Err(Error::invalid(format!("{} is not a file", file.display()))
                .with_hint("name a file, or leave out --output to print the notes"));
        }
        let is_note =
            Memory::is_markdown(&file) && file.starts_with(resolve(&self.settings()?.vault));
        if is_note || !is_export_or_absent(&file) {
            return Err(Error::invalid(format!(
                "{} is a note's place or holds something else, so nothing was written",
                file.display()
            ))
            .with_hint("name a new file, such as memory.jsonl"));
        }
        // A new file is created private.
        open_private(&file).or_cannot("write", &file)?;
        replace_file(&file, lines.as_bytes())?;
        self.output.either(&json!({ "file": file.to_string_lossy(), "notes": notes.len() }), || {
            format!("wrote {} to {}\n", counted(notes.len(), "note"), file.display())
        })
    }
}

/// Whether a file is missing, empty or starts as an export does, so that it may be replaced.
fn is_export_or_absent(path: &Path) -> bool {
    const START: &[u8] = br#"{"mam":"#;
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(START.len() as u64).read_to_end(&mut start));
    START.starts_with(&start)
}
