//! The formats. Each has a file with two functions: `recognises` and `read`.

mod agent_memory;
mod basic_memory;
pub(super) mod claude;
mod claude_mem;
mod claude_project;
mod cline;
pub(super) mod codex;
mod cursor;
mod deep_memory;
pub(super) mod gemini;
pub(super) mod hermes;
mod mam;
mod markdown;
mod mcp_memory;
mod mem0;
mod memory_palace;
mod rules;

use super::{
    Import,
    record::RecordBatch,
    rule_files::{ReadFile, add_rules},
    source::{Input, InputContent, SAVE_AS_UTF8, check_count},
};
use crate::{
    base::{
        error::{Error, Result},
        words::word_enum,
    },
    config::settings::Settings,
    domain::note::Severity,
};

word_enum! {
    /// A kind of memory that can be imported. `docs/guide/import.md` describes each.
    pub enum Format ("format") {
        /// An export of deep-memory, its portable folder, or its database.
        DeepMemory = "deep-memory" | "deep_memory",
        /// Hermes's memory files, or sessions with explicit facts.
        Hermes = "hermes",
        /// The export, database or vault of agent-memory.
        AgentMemory = "agent-memory" | "agent_memory",
        /// The database of Memory Palace.
        MemoryPalace = "memory-palace" | "memory_palace",
        /// A basic-memory project.
        BasicMemory = "basic-memory" | "basic_memory",
        /// The graph of the MCP reference memory server.
        McpMemory = "mcp-memory" | "mcp_memory",
        /// The records of mem0, or a backup of OpenMemory.
        Mem0 = "mem0" | "openmemory",
        /// The database or the export of claude-mem.
        ClaudeMem = "claude-mem" | "claude_mem",
        /// Claude Code's auto memory.
        Claude = "claude" | "claude-code",
        /// Codex's memories.
        Codex = "codex",
        /// Gemini CLI's memory.
        Gemini = "gemini",
        /// Cursor's rules.
        Cursor = "cursor",
        /// Cline's rules, or a memory bank.
        Cline = "cline",
        /// A folder of notes, or an instruction file.
        Markdown = "markdown",
        /// What `mam export` writes.
        Mam = "mam",
    }
}

/// How one format is recognised and read.
struct FormatReader {
    format: Format,
    /// Whether the source shows that it is in this format.
    recognises: fn(&Input) -> bool,
    read: fn(&Input, &mut RecordBatch) -> Result<()>,
    /// Whether it reads Markdown, which need not show what wrote it.
    reads_prose: bool,
}

macro_rules! reader {
    ($format:ident, $module:ident, $reads_prose:literal) => {
        FormatReader {
            format: Format::$format,
            recognises: $module::recognises,
            read: $module::read,
            reads_prose: $reads_prose,
        }
    };
}

/// Every format's reader. They are tried in this order, so the most particular come first.
static READERS: [FormatReader; 15] = [
    reader!(Mam, mam, false),
    reader!(DeepMemory, deep_memory, false),
    reader!(ClaudeMem, claude_mem, false),
    reader!(MemoryPalace, memory_palace, false),
    reader!(McpMemory, mcp_memory, false),
    reader!(Hermes, hermes, false),
    reader!(AgentMemory, agent_memory, false),
    reader!(Mem0, mem0, false),
    reader!(Codex, codex, true),
    reader!(Gemini, gemini, true),
    reader!(Cline, cline, true),
    reader!(Claude, claude, true),
    reader!(Cursor, cursor, true),
    reader!(BasicMemory, basic_memory, true),
    reader!(Markdown, markdown, true),
];

/// Reads `input` in the format that the request names, or else in the one that it looks like. The
/// rule files in `read_files` are not read again.
pub fn read(
    input: &Input,
    request: &Import,
    settings: &Settings,
    read_files: &mut Vec<ReadFile>,
) -> Result<(Format, RecordBatch)> {
    let named = READERS.iter().find(|reader| Some(reader.format) == request.format);
    let Some(reader) = named.or_else(|| likely_reader(input)) else { return Err(unknown(input)) };
    let may_fit = if reader.reads_prose {
        matches!(input.content, InputContent::Folder | InputContent::Prose)
    } else {
        (reader.recognises)(input) || likely_reader(input).is_none()
    };
    if !may_fit {
        return Err(unfit(input, reader.format, "it is in another format", None));
    }
    let mut batch = RecordBatch { wants_everything: request.everything, ..RecordBatch::default() };
    (reader.read)(input, &mut batch)
        .and_then(|()| {
            add_rules(&mut batch, settings, read_files);
            check_count(batch.records.len())
        })
        .map_err(|error| unfit(input, reader.format, &error.to_string(), error.plain_hint()))?;
    if batch.records.is_empty() && batch.skipped.is_empty() {
        if let Some(first) = batch.problems.iter().find(|it| it.severity == Severity::Error) {
            let why = format!("no record could be read; {}", first.summary());
            // Any other fault in every record suggests the wrong format.
            let is_about_text = first.fix == SAVE_AS_UTF8 || reader.reads_prose;
            let fix = if is_about_text { Some(first.fix.as_str()) } else { None };
            return Err(unfit(input, reader.format, &why, fix));
        }
        if !(reader.recognises)(input)
            && (likely_reader(input).is_some()
                || matches!(input.content, InputContent::Database(_)))
        {
            return Err(unfit(input, reader.format, "it holds no such records", None));
        }
    }
    Ok((reader.format, batch))
}

fn likely_reader(input: &Input) -> Option<&'static FormatReader> {
    READERS.iter().find(|reader| (reader.recognises)(input))
}

/// Makes the error for a source that cannot be read as `format`. The next step is the format that
/// it looks like, if that is another, or else `fix`.
fn unfit(input: &Input, format: Format, why: &str, fix: Option<&str>) -> Error {
    let error =
        Error::invalid(format!("cannot import {} as {format}: {why}", input.path.display()));
    if let Some(FormatReader { format: likely, .. }) = likely_reader(input)
        && *likely != format
    {
        return error.with_hint(format!("it looks like {likely}; try `mam import {likely} PATH`"));
    }
    match fix {
        Some(fix) => error.with_hint(fix),
        None => error
            .with_hint("check that this is the right format")
            .with_command_line_hint("`mam import --help` says what each format is"),
    }
}

/// Makes the error for a source that no format recognises.
fn unknown(input: &Input) -> Error {
    let path = input.path.display();
    if input.path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
        return Error::invalid(format!("{path} is empty")).with_hint("export it again");
    }
    if matches!(input.content, InputContent::Zip) {
        return Error::invalid(format!("{path} is a zip, and not one of OpenMemory's"))
            .with_hint("`mam restore` reads a backup of mam; unpack any other zip first");
    }
    if matches!(input.content, InputContent::Json { .. })
        && let Err(fault) = input.objects("", &[], &mut RecordBatch::default())
    {
        return Error::invalid(format!("cannot import {path}: {fault}"))
            .with_hint(fault.plain_hint().unwrap_or_default());
    }
    Error::invalid(format!("the format of {path} is not recognised"))
        .with_hint("name it, as in `mam import mem0 PATH`")
        .with_command_line_hint(
            "name it, as in `mam import mem0 PATH`; `mam import --help` lists the formats",
        )
}
