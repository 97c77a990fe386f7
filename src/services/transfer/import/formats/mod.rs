//! The formats. Each has a file with two functions: `recognises` and `read`.

mod agent_memory;
mod basic_memory;
mod claude;
mod claude_mem;
mod cline;
mod codex;
mod cursor;
mod deep_memory;
mod gemini;
mod hermes;
mod mam;
mod markdown;
mod mcp_memory;
mod mem0;
mod memory_palace;

use super::{
    Import,
    record::Batch,
    source::{Content, Input, check_count},
};
use crate::base::{
    error::{Error, Result},
    words::word_enum,
};

word_enum! {
    /// A kind of memory that can be imported. `docs/import.md` describes each.
    pub enum Format ("format") {
        /// An export of deep-memory, its portable folder, or its database.
        DeepMemory = "deep-memory" | "deep_memory",
        /// Hermes sessions with explicit facts.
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
        /// A Cline memory bank.
        Cline = "cline",
        /// A folder of notes, or an instruction file.
        Markdown = "markdown",
        /// What `mam export` writes.
        Mam = "mam",
    }
}

struct Reader {
    format: Format,
    /// Whether the source shows that it is in this format.
    recognises: fn(&Input) -> bool,
    read: fn(&Input, &mut Batch) -> Result<()>,
    /// Whether it reads Markdown, which need not show what wrote it.
    reads_prose: bool,
}

macro_rules! reader {
    ($format:ident, $module:ident, $reads_prose:literal) => {
        Reader {
            format: Format::$format,
            recognises: $module::recognises,
            read: $module::read,
            reads_prose: $reads_prose,
        }
    };
}

/// The most particular come first.
const READERS: [Reader; 15] = [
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

pub fn read(input: &Input, request: &Import) -> Result<(Format, Batch)> {
    let likely = || READERS.iter().find(|reader| (reader.recognises)(input));
    let named = READERS.iter().find(|reader| Some(reader.format) == request.format);
    let Some(reader) = named.or_else(likely) else { return Err(unknown(input)) };
    let unfit = |why: &str, fix: Option<&str>| {
        let error = Error::invalid(format!(
            "cannot import {} as {}: {why}",
            input.path.display(),
            reader.format
        ));
        match likely().filter(|likely| likely.format != reader.format) {
            Some(Reader { format, .. }) => {
                error.with_hint(format!("it looks like {format}; try `mam import {format} PATH`"))
            }
            None => error.with_hint(fix.unwrap_or("`mam import --help` says what each format is")),
        }
    };
    let is_prose = matches!(input.content, Content::Folder | Content::Prose);
    let may_fit = match reader.reads_prose {
        true => is_prose,
        false => (reader.recognises)(input) || likely().is_none(),
    };
    if !may_fit {
        return Err(unfit("it is in another format", None));
    }
    let mut batch = Batch { wants_everything: request.everything, ..Batch::default() };
    (reader.read)(input, &mut batch)
        .and_then(|()| check_count(batch.records.len()))
        .map_err(|error| unfit(&error.to_string(), error.hint()))?;
    if batch.records.is_empty() && batch.skipped.is_empty() {
        if let Some(first) = batch.problems.first() {
            return Err(unfit(&format!("no record could be read; {}", first.summary()), None));
        }
        if !(reader.recognises)(input)
            && (likely().is_some() || matches!(input.content, Content::Database(_)))
        {
            return Err(unfit("it holds no such records", None));
        }
    }
    Ok((reader.format, batch))
}

fn unknown(input: &Input) -> Error {
    let path = input.path.display();
    if input.path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
        return Error::invalid(format!("{path} is empty")).with_hint("export it again");
    }
    match input.objects("", &[], &mut Batch::default()) {
        _ if matches!(input.content, Content::Zip) => {
            Error::invalid(format!("{path} is a zip, and not one of OpenMemory's"))
                .with_hint("`mam restore` reads a backup of mam; unpack any other zip first")
        }
        Err(fault) if matches!(input.content, Content::Json { .. }) => {
            Error::invalid(format!("cannot import {path}: {fault}"))
                .with_hint(fault.hint().unwrap_or_default())
        }
        _ => Error::invalid(format!("the format of {path} is not recognised")).with_hint(
            "name it, as in `mam import mem0 PATH`; `mam import --help` lists the formats",
        ),
    }
}
