//! Every limit on the size of an input. The manual states them for users.

/// The largest note, receipt or submitted text, in bytes.
pub const NOTE_BYTES: usize = 8 << 20;
/// The largest front matter block or settings file, in bytes.
pub const HEADER_BYTES: usize = 64 << 10;
/// The most values in a YAML document, counting each alias as what it stands for.
pub const YAML_NODES: usize = 10_000;
/// The deepest nesting in a YAML document.
pub const YAML_DEPTH: usize = 16;
/// The longest query, in bytes.
pub const QUERY_BYTES: usize = 64 << 10;
/// The budgets that a context block may be given, in bytes.
pub const BUDGET_BYTES: std::ops::RangeInclusive<usize> = 100..=10_000_000;
/// The most facts that one `mam run` may propose.
pub const FACTS: usize = 100;
/// The largest body of an HTTP request, in bytes: a note and its keys.
pub const REQUEST_BYTES: usize = NOTE_BYTES + HEADER_BYTES;
/// The size at which a detached server's log starts afresh, in bytes.
pub const LOG_BYTES: u64 = 1 << 20;
/// The longest MCP message on standard input, in bytes.
pub const MESSAGE_BYTES: usize = 16 << 20;
/// The longest event that a hook reads, in bytes.
pub const EVENT_BYTES: u64 = 32 << 20;
/// The most notes that one call of an MCP tool may ask for.
pub const TOOL_RESULTS: usize = 100;
/// The most bytes of a note that an agent reads at once.
pub const PASSAGE_BYTES: usize = 24 << 10;
/// The most numbers in one vector from a provider.
pub const DIMENSIONS: usize = 16_384;
/// The largest reply from a provider, in bytes.
pub const REPLY_BYTES: u64 = 32 << 20;
/// The largest file to import, in bytes. A database is limited by its rows instead.
pub const IMPORT_BYTES: u64 = 256 << 20;
/// The most records in one import.
pub const IMPORT_RECORDS: usize = 200_000;
/// The largest attachment that a backup or a sync carries, in bytes.
pub const ATTACHMENT_BYTES: u64 = 256 << 20;
/// The most bytes in the memory folders of a backup or a sync.
pub const CARRIED_BYTES: u64 = 1 << 30;
/// The most files in the memory folders of a backup or a sync.
pub const CARRIED_FILES: usize = 500_000;
/// How many times its own size a backup may expand to, beyond the size of one note.
pub const EXPANSION: u64 = 200;
/// The most paths that a submitted note may have, and the most commands and errors.
pub const TRIGGERS: usize = 100;
/// The longest submitted path, command or error, in bytes.
pub const TRIGGER_BYTES: usize = 1000;
/// How much of a command's output is searched, in bytes: half from its start, half from its end.
pub const OUTPUT_BYTES: usize = 1 << 20;
/// The most files of one tool call that are matched against triggers.
pub const ACTION_FILES: usize = 500;
