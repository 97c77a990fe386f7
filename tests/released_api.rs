//! The public Rust API of release 0.3.0, which every later release keeps.
//!
//! Each function uses one type: its traits, its fields or variants, and its methods with their exact
//! signatures. Nothing here runs. If an item goes or changes, this file stops compiling and
//! `cargo test` fails; mend the library then, and not this file. A release adds its new items here.

#![allow(dead_code, missing_docs, clippy::single_match, clippy::type_complexity)]

use std::{
    collections::BTreeMap,
    ffi::OsString,
    fmt::{Debug, Display},
    hash::Hash,
    io::{Read, Seek, Write},
    ops::Range,
    path::{Path, PathBuf},
    str::FromStr,
    time::SystemTime,
};

use multi_agent_memory::{
    Applied, BackedUp, Caller, Cited, Clash, Clock, Compression, ConfirmBy, Confirmation, Conflict,
    ConflictKind, Context, Decision, Draft, Edit, Environment, Error, ErrorKind, Event,
    Explanation, Exported, Fate, FileChange, Flag, Forecast, Format, Hit, HookRun, HookTimes,
    Import, Imported, ImportedNote, Item, ItemKind, Kind, Language, Link, Links, Memory, Mode,
    ModelStatus, Note, NoteName, NoteType, NoteUse, Operation, OutsideEdit, Overview, Parts,
    Passage, Past, Preview, Problem, Project, ProjectCount, Purged, Queue, QueueItem, Reading,
    RecentConversation, Related, Replaced, Restore, Restored, Result, Results, Revision, Rights,
    Saved, Scope, Search, Settings, Severity, Skill, Stats, Status, Summary, SyncState, Synced,
    Syncing, TidyPlan, Tier, Topic, Verdict, Waiting, model,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

fn applied(value: Applied) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Applied>();
    let _: Vec<Item> = value.items;
    let _: Vec<Saved> = value.created;
}

fn backed_up(value: BackedUp) {
    fn traits<T: Clone + Debug + Send + Serialize + Sync>() {}
    traits::<BackedUp>();
    let _: usize = value.files;
    let _: usize = value.notes;
    let _: bool = value.settings;
    let _: Vec<String> = value.keys_left_out;
    let _: Vec<String> = value.left_out;
}

fn caller(value: Caller) {
    fn traits<T: Clone + Debug + Default + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Caller>();
    let _: Project = value.project;
    let _: Option<String> = value.workspace;
    let _: Option<String> = value.user;
    let _: Option<String> = value.tenant;
    let _: Option<String> = value.agent;
    let _: Option<String> = value.host;
    let _: Option<String> = value.session;
    let _: bool = value.off;
    let _: fn(&Environment, &Settings) -> Caller = Caller::identify;
    let _: fn(Caller, Scope, &str) -> Caller = Caller::within;
    let _: fn(Caller, Rights) -> Caller = Caller::limited_to;
    let _: fn(Caller) -> Caller = Caller::tied;
}

fn cited(value: Cited) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Cited>();
    let _: String = value.place;
    let _: bool = value.stale;
}

fn clash(value: Clash) {
    fn traits<T: Clone + Debug + Send + Serialize + Sync>() {}
    traits::<Clash>();
    let _: String = value.path;
    let _: String = value.other;
}

fn clock(value: Clock) {
    fn traits<T: Clone + Copy + Debug + Default + Send + Sync>() {}
    traits::<Clock>();
    match value {
        Clock::System => {}
        Clock::Fixed(inner) => {
            let _: SystemTime = inner;
        }
        _ => {}
    }
}

fn compression(value: Compression) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Compression>();
    let _: usize = value.budget;
    let _: usize = value.bytes;
    let _: Vec<Tier> = value.tiers;
}

fn confirm_by(value: ConfirmBy) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<ConfirmBy>();
    match value {
        ConfirmBy::Anyone | ConfirmBy::Human => {}
        _ => {}
    }
    let _: fn(ConfirmBy) -> &'static str = ConfirmBy::as_str;
}

fn confirmation(value: Confirmation) {
    fn traits<T: Clone + Debug + Default + Send + Sync>() {}
    traits::<Confirmation>();
    let _: Vec<String> = value.supersedes;
    let _: Option<String> = value.revision;
    let _: Vec<String> = value.revisions;
}

fn conflict(value: Conflict) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Conflict>();
    let _: ConflictKind = value.kind;
    let _: Vec<NoteName> = value.notes;
    let _: String = value.diff;
}

fn conflict_kind(value: ConflictKind) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<ConflictKind>();
    match value {
        ConflictKind::Copy
        | ConflictKind::Markers
        | ConflictKind::SameId
        | ConflictKind::Contradiction => {}
        _ => {}
    }
    let _: fn(ConflictKind) -> &'static str = ConflictKind::as_str;
}

fn context(value: Context) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Context>();
    let _: Vec<Hit> = value.results;
    let _: Vec<String> = value.degraded;
    let _: usize = value.omitted;
    let _: String = value.text;
}

fn decision(value: Decision) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Decision>();
    let _: String = value.id;
    let _: String = value.title;
    let _: Fate = value.reason;
    let _: Option<usize> = value.rank;
    let _: Option<f64> = value.score;
    let _: Option<Parts> = value.parts;
    let _: Option<f64> = value.confidence;
}

fn draft(value: Draft) {
    fn traits<T: Clone + Debug + Default + Send + Sync>() {}
    fn new(text: impl Into<String>) -> Draft {
        Draft::new(text)
    }
    traits::<Draft>();
    let _: String = value.text;
    let _: Option<String> = value.title;
    let _: Option<NoteType> = value.note_type;
    let _: Option<Scope> = value.scope;
    let _: Option<String> = value.scope_name;
    let _: Option<String> = value.source_session;
    let _: Vec<String> = value.supersedes;
    let _: Vec<String> = value.retires;
    let _: Vec<String> = value.cites;
    let _: Vec<String> = value.tags;
    let _: Vec<String> = value.aliases;
    let _: Vec<String> = value.cues;
    let _: Option<Kind> = value.kind;
    let _: Option<f64> = value.importance;
    let _: Option<String> = value.review_after;
    let _: Option<String> = value.expires;
    let _: fn(&str) -> Result<Draft> = Draft::from_file_text;
}

fn edit(value: Edit) {
    fn traits<T: Clone + Debug + Default + PartialEq + Send + Sync>() {}
    traits::<Edit>();
    let _: Option<String> = value.text;
    let _: Option<String> = value.title;
    let _: Option<NoteType> = value.note_type;
    let _: Option<Scope> = value.scope;
    let _: Option<String> = value.scope_name;
    let _: Vec<String> = value.tags;
    let _: Vec<String> = value.remove_tags;
    let _: Vec<String> = value.aliases;
    let _: Vec<String> = value.cues;
    let _: Option<f64> = value.importance;
    let _: Option<String> = value.expires;
    let _: Option<String> = value.review_after;
    let _: Option<Vec<String>> = value.cites;
    let _: Option<String> = value.revision;
}

fn environment() {
    fn traits<T: Clone + Debug + Send + Sync>() {}
    fn new<K: Into<OsString>, V: Into<OsString>>(
        directory: impl Into<PathBuf>,
        variables: impl IntoIterator<Item = (K, V)>,
    ) -> Environment {
        Environment::new(directory, variables)
    }
    traits::<Environment>();
    let _: fn() -> Environment = Environment::current;
}

fn error() {
    fn traits<T: Debug + Display + Send + Sync + std::error::Error>() {}
    traits::<Error>();
    let _: fn(&Error) -> ErrorKind = Error::kind;
    let _: fn(&Error) -> Option<&str> = Error::hint;
}

fn error_kind(value: ErrorKind) {
    fn traits<T: Clone + Copy + Debug + Eq + PartialEq + Send + Sync>() {}
    traits::<ErrorKind>();
    match value {
        ErrorKind::Invalid
        | ErrorKind::NotFound
        | ErrorKind::Ambiguous
        | ErrorKind::Forbidden
        | ErrorKind::NeedsHuman
        | ErrorKind::Changed
        | ErrorKind::Busy
        | ErrorKind::Io
        | ErrorKind::Index => {}
        _ => {}
    }
}

fn event(value: Event) {
    fn traits<T: Clone + Copy + Debug + Send + Sync>() {}
    traits::<Event>();
    match value {
        Event::Indexing { done, total, .. } => {
            let _: usize = done;
            let _: usize = total;
        }
        Event::Writing { done, total, .. } => {
            let _: usize = done;
            let _: usize = total;
        }
        Event::Embedding { done, total, .. } => {
            let _: usize = done;
            let _: usize = total;
        }
        Event::Downloading { done, total, .. } => {
            let _: u64 = done;
            let _: u64 = total;
        }
        Event::Notice(inner) => {
            let _: &str = inner;
        }
        _ => {}
    }
}

fn explanation(value: Explanation) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Explanation>();
    let _: Decision = value.decision;
    let _: String = value.message;
    let _: bool = value.in_brief;
    let _: Vec<String> = value.degraded;
}

fn exported(value: Exported) {
    fn traits<T: Clone + Debug + Send + Serialize + Sync>() {}
    traits::<Exported>();
    let _: u32 = value.mam;
    let _: Note = value.note;
    let _: String = value.body;
    let _: String = value.other_keys;
}

fn fate(value: Fate) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Fate>();
    match value {
        Fate::Given
        | Fate::Pointer
        | Fate::AlreadyGiven
        | Fate::OverBudget
        | Fate::BelowGate
        | Fate::NoMatch
        | Fate::Inactive
        | Fate::Expired
        | Fate::OtherScope
        | Fate::SearchOnly => {}
        _ => {}
    }
    let _: fn(Fate) -> &'static str = Fate::as_str;
    let _: fn(Fate) -> &'static str = Fate::describe;
}

fn file_change(value: FileChange) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<FileChange>();
    let _: Option<String> = value.id;
    let _: Option<String> = value.title;
    let _: Option<String> = value.before;
    let _: Option<String> = value.after;
    let _: String = value.diff;
}

fn flag(value: Flag) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Flag>();
    match value {
        Flag::TaskStatus | Flag::Injection => {}
        _ => {}
    }
    let _: fn(Flag) -> &'static str = Flag::as_str;
    let _: fn(Flag) -> &'static str = Flag::describe;
}

fn forecast(value: Forecast) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Forecast>();
    let _: usize = value.days;
    let _: usize = value.faded;
    let _: usize = value.kept;
}

fn format(value: Format) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Format>();
    match value {
        Format::DeepMemory
        | Format::Hermes
        | Format::AgentMemory
        | Format::MemoryPalace
        | Format::BasicMemory
        | Format::McpMemory
        | Format::Mem0
        | Format::ClaudeMem
        | Format::Claude
        | Format::Codex
        | Format::Gemini
        | Format::Cursor
        | Format::Cline
        | Format::Markdown
        | Format::Mam => {}
        _ => {}
    }
    let _: fn(Format) -> &'static str = Format::as_str;
}

fn hit(value: Hit) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Hit>();
    let _: Note = value.note;
    let _: f64 = value.score;
    let _: String = value.excerpt;
    let _: bool = value.stale;
    let _: Vec<Range<usize>> = value.highlights;
    let _: Option<Parts> = value.parts;
}

fn hook_run(value: HookRun) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<HookRun>();
    let _: String = value.time;
    let _: Option<usize> = value.prompt;
    let _: usize = value.bytes;
    let _: Vec<Decision> = value.notes;
    let _: usize = value.left_out;
    let _: Vec<String> = value.degraded;
}

fn hook_times(value: HookTimes) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<HookTimes>();
    let _: usize = value.count;
    let _: f64 = value.median_ms;
    let _: f64 = value.p95_ms;
}

fn import(value: Import) {
    fn traits<T: Clone + Debug + Default + Send + Sync>() {}
    fn new(path: impl Into<PathBuf>) -> Import {
        Import::new(path)
    }
    traits::<Import>();
    let _: PathBuf = value.path;
    let _: Option<Format> = value.format;
    let _: bool = value.confirm;
    let _: bool = value.dry_run;
    let _: Option<Scope> = value.scope;
    let _: Option<Scope> = value.default_scope;
    let _: Option<String> = value.only_project;
    let _: Option<String> = value.since;
    let _: bool = value.everything;
}

fn imported(value: Imported) {
    fn traits<T: Clone + Debug + Send + Serialize + Sync>() {}
    traits::<Imported>();
    let _: Format = value.format;
    let _: String = value.source;
    let _: bool = value.dry_run;
    let _: Vec<ImportedNote> = value.added;
    let _: usize = value.already_imported;
    let _: usize = value.duplicates;
    let _: BTreeMap<&'static str, usize> = value.skipped;
    let _: Vec<Problem> = value.problems;
}

fn imported_note(value: ImportedNote) {
    fn traits<T: Clone + Debug + Send + Serialize + Sync>() {}
    traits::<ImportedNote>();
    let _: String = value.id;
    let _: Status = value.status;
    let _: String = value.title;
    let _: String = value.path;
}

fn item(value: Item) {
    fn traits<T: Clone + Debug + Deserialize<'static> + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Item>();
    let _: String = value.key;
    let _: ItemKind = value.kind;
    let _: Vec<String> = value.ids;
    let _: Vec<String> = value.titles;
    let _: String = value.scope;
    let _: String = value.reason;
    let _: Option<String> = value.draft;
}

fn item_kind(value: ItemKind) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<ItemKind>();
    match value {
        ItemKind::Faded
        | ItemKind::Expired
        | ItemKind::Stale
        | ItemKind::Ignored
        | ItemKind::Duplicate
        | ItemKind::Contradiction
        | ItemKind::Topic
        | ItemKind::Digest
        | ItemKind::Promotion
        | ItemKind::Procedure
        | ItemKind::Cues => {}
        _ => {}
    }
    let _: fn(ItemKind) -> &'static str = ItemKind::as_str;
}

fn kind(value: Kind) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Kind>();
    match value {
        Kind::Semantic | Kind::Episodic | Kind::Procedural => {}
        _ => {}
    }
    let _: fn(Kind) -> &'static str = Kind::as_str;
}

fn language(value: Language) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Language>();
    match value {
        Language::English | Language::Chinese => {}
        _ => {}
    }
    let _: fn(Language) -> &'static str = Language::as_str;
}

fn link(value: Link) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Link>();
    let _: String = value.target;
    let _: Option<NoteName> = value.note;
}

fn links(value: Links) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Links>();
    let _: Vec<Link> = value.links;
    let _: Vec<NoteName> = value.backlinks;
    let _: Vec<NoteName> = value.supersedes;
    let _: Vec<NoteName> = value.superseded_by;
    let _: Vec<NoteName> = value.derived_from;
    let _: Vec<Cited> = value.citations;
}

fn memory() {
    fn traits<T: Debug + Send + Sync>() {}
    fn backup(this: &Memory, output: impl Write + Seek, with_keys: bool) -> Result<BackedUp> {
        Memory::backup(this, output, with_keys)
    }
    fn restore(this: &Memory, input: impl Read + Seek, restore: Restore) -> Result<Restored> {
        Memory::restore(this, input, restore)
    }
    fn confirm_with(
        this: &Memory,
        names: &[impl AsRef<str>],
        terms: &Confirmation,
    ) -> Result<Vec<Saved>> {
        Memory::confirm_with(this, names, terms)
    }
    fn reaffirm(this: &Memory, names: &[impl AsRef<str>]) -> Result<Vec<Saved>> {
        Memory::reaffirm(this, names)
    }
    fn purge(this: &Memory, names: &[impl AsRef<str>]) -> Result<Purged> {
        Memory::purge(this, names)
    }
    fn apply_tidy(this: &Memory, token: &str, chosen: &[impl AsRef<str>]) -> Result<Applied> {
        Memory::apply_tidy(this, token, chosen)
    }
    fn decline(this: &Memory, keys: &[impl AsRef<str>]) -> Result<Vec<Item>> {
        Memory::decline(this, keys)
    }
    fn with_observer(this: Memory, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Memory {
        Memory::with_observer(this, observer)
    }
    fn confirm(this: &Memory, names: &[impl AsRef<str>]) -> Result<Vec<Saved>> {
        Memory::confirm(this, names)
    }
    fn reject(this: &Memory, names: &[impl AsRef<str>]) -> Result<Vec<Saved>> {
        Memory::reject(this, names)
    }
    fn forget(this: &Memory, names: &[impl AsRef<str>]) -> Result<Vec<Saved>> {
        Memory::forget(this, names)
    }
    fn pin(this: &Memory, names: &[impl AsRef<str>], pinned: bool) -> Result<Vec<Saved>> {
        Memory::pin(this, names, pinned)
    }
    fn edit(this: &Memory, names: &[impl AsRef<str>], edit: &Edit) -> Result<Vec<Saved>> {
        Memory::edit(this, names, edit)
    }
    fn edit_file(
        this: &Memory,
        name: &str,
        editor: impl FnOnce(&[u8]) -> Result<Vec<u8>>,
    ) -> Result<Saved> {
        Memory::edit_file(this, name, editor)
    }
    traits::<Memory>();
    let _: fn(&Memory, &str, Option<&str>) -> Result<Explanation> = Memory::why;
    let _: fn(&Memory, &str) -> Result<Preview> = Memory::preview;
    let _: fn(&Memory) -> Result<Vec<RecentConversation>> = Memory::recent_conversations;
    let _: fn(&Memory, &model::Origin) -> Result<ModelStatus> = Memory::install_model;
    let _: fn(&Memory) -> Result<bool> = Memory::remove_model;
    let _: fn(&Memory) -> Result<ModelStatus> = Memory::model_status;
    let _: fn(&Memory) -> Vec<String> = Memory::advice;
    let _: fn(&Memory, &str, Option<&str>, usize) -> Result<Passage> = Memory::passage;
    let _: fn(&Memory, &Import) -> Result<Imported> = Memory::import;
    let _: fn(&Memory, &Search) -> Result<Vec<Exported>> = Memory::export;
    let _: fn(&Memory) -> String = Memory::backup_name;
    let _: fn(&Memory, &Syncing) -> Result<Synced> = Memory::sync;
    let _: fn(&Memory, &str, &Revision) -> Result<Saved> = Memory::propose_change;
    let _: fn(&Memory, &str, &str) -> Result<Saved> = Memory::propose_retirement;
    let _: fn(&Memory, &Search) -> Result<Queue> = Memory::queue;
    let _: fn(&Memory, &str) -> Result<Option<QueueItem>> = Memory::queue_item;
    let _: fn(&Memory, &str, &str) -> Result<Saved> = Memory::merge;
    let _: fn(&Memory) -> Result<Vec<Conflict>> = Memory::conflicts;
    let _: fn(&Memory, &str, Option<&str>, bool) -> Result<Vec<Saved>> = Memory::resolve;
    let _: fn(&Memory, Option<&str>, usize) -> Result<Past> = Memory::history;
    let _: fn(&Memory, Option<&str>) -> Result<Operation> = Memory::to_undo;
    let _: fn(&Memory, Option<&str>) -> Result<Operation> = Memory::undo;
    let _: fn(&Memory, Scope, Option<&str>) -> Result<usize> = Memory::count_in_scope;
    let _: fn(&Memory, Scope, Option<&str>) -> Result<Vec<Saved>> = Memory::forget_scope;
    let _: fn(&Memory, &str) -> Result<Links> = Memory::links;
    let _: fn(&Memory) -> Result<TidyPlan> = Memory::tidy;
    let _: fn(&Memory) -> Result<TidyPlan> = Memory::dream;
    let _: fn(&Memory, &str) -> Result<Skill> = Memory::skill;
    let _: fn(&Memory) -> Result<Stats> = Memory::stats;
    let _: fn(&Memory) -> Result<Option<String>> = Memory::check_language_model;
    let _: fn(Settings, Caller, Clock) -> Memory = Memory::new;
    let _: fn(Memory) -> Memory = Memory::with_human_consent;
    let _: fn(&Memory) -> &Settings = Memory::settings;
    let _: fn(&Memory, Language) -> Result<usize> = Memory::init;
    let _: fn(&Memory) -> Result<usize> = Memory::rebuild_index;
    let _: fn(&Memory) -> Result<Overview> = Memory::status;
    let _: fn(&Memory) -> Vec<Problem> = Memory::doctor;
    let _: fn(&Memory, &Search) -> Result<Results> = Memory::search;
    let _: fn(&Memory, &Search) -> Result<Results> = Memory::list;
    let _: fn(&Memory, &Search) -> Result<Context> = Memory::context;
    let _: fn(&Memory, &Search) -> Result<Context> = Memory::recall;
    let _: fn(&Memory, &str) -> Result<Reading> = Memory::show;
    let _: fn(&Memory, &Draft) -> Result<Saved> = Memory::propose;
    let _: fn(&Memory, &Draft) -> Result<Saved> = Memory::remember;
    let _: fn(&Memory) -> Result<String> = Memory::last_candidate;
    let _: fn(&Memory, &Summary) -> Result<Saved> = Memory::save_summary;
    let _: fn(&Memory, &Summary) -> Result<Option<PathBuf>> = Memory::save_receipt;
    let _: fn(&Memory) -> Result<usize> = Memory::recover;
    let _: fn(&Memory) -> Result<Vec<ProjectCount>> = Memory::projects;
    let _: fn(&Memory, Option<&str>) -> Result<Vec<Saved>> = Memory::link_project;
    let _: fn(&Memory, &str, &str) -> Result<Vec<Saved>> = Memory::rename_project;
    let _: fn(&Memory, &Search, &Path, bool) -> Result<usize> = Memory::export_context;
}

fn mode(value: Mode) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Mode>();
    match value {
        Mode::Keyword | Mode::Semantic | Mode::Hybrid => {}
        _ => {}
    }
    let _: fn(Mode) -> &'static str = Mode::as_str;
}

fn model_status(value: ModelStatus) {
    fn traits<T: Clone + Debug + Default + JsonSchema + Send + Serialize + Sync>() {}
    traits::<ModelStatus>();
    let _: bool = value.installed;
    let _: Option<model::Installed> = value.model;
    let _: Option<String> = value.provider;
    let _: Option<String> = value.error;
    let _: usize = value.embedded;
    let _: usize = value.missing;
    let _: usize = value.stale;
}

fn note(value: Note) {
    fn traits<T: Clone + Debug + Deserialize<'static> + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Note>();
    let _: String = value.id;
    let _: String = value.title;
    let _: NoteType = value.note_type;
    let _: Status = value.status;
    let _: Scope = value.scope;
    let _: Option<String> = value.project;
    let _: String = value.path;
    let _: String = value.revision;
    let _: String = value.updated;
    let _: Kind = value.kind;
    let _: bool = value.pinned;
    let _: f64 = value.importance;
    let _: Option<String> = value.workspace;
    let _: Option<String> = value.user;
    let _: Option<String> = value.tenant;
    let _: Vec<String> = value.repo;
    let _: Option<String> = value.agent;
    let _: Option<String> = value.confidence;
    let _: Option<String> = value.source;
    let _: Option<String> = value.source_session;
    let _: Option<String> = value.proposed_by;
    let _: Option<String> = value.branch;
    let _: Option<String> = value.created;
    let _: Option<String> = value.confirmed;
    let _: Option<String> = value.retired;
    let _: Option<String> = value.review_after;
    let _: Option<String> = value.expires;
    let _: Vec<String> = value.tags;
    let _: Vec<String> = value.aliases;
    let _: Vec<String> = value.cues;
    let _: Vec<String> = value.supersedes;
    let _: Vec<String> = value.superseded_by;
    let _: Vec<String> = value.derived_from;
    let _: Vec<String> = value.retires;
    let _: Vec<String> = value.distinct_from;
    let _: Vec<String> = value.cites;
    let _: Vec<String> = value.links;
    let _: fn(&Note) -> Option<&str> = Note::scope_name;
}

fn note_name(value: NoteName) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<NoteName>();
    let _: String = value.id;
    let _: String = value.title;
    let _: Status = value.status;
    let _: String = value.path;
}

fn note_type(value: NoteType) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<NoteType>();
    match value {
        NoteType::Preferences
        | NoteType::Project
        | NoteType::Decision
        | NoteType::Learning
        | NoteType::Session
        | NoteType::Reference => {}
        _ => {}
    }
    let _: fn(NoteType) -> &'static str = NoteType::as_str;
}

fn note_use(value: NoteUse) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<NoteUse>();
    let _: String = value.id;
    let _: String = value.title;
    let _: usize = value.uses;
    let _: Option<String> = value.last_used;
    let _: f64 = value.vitality;
}

fn operation(value: Operation) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Operation>();
    let _: String = value.id;
    let _: String = value.time;
    let _: String = value.action;
    let _: Option<String> = value.by;
    let _: Option<String> = value.undoes;
    let _: bool = value.undone;
    let _: Vec<FileChange> = value.changes;
}

fn outside_edit(value: OutsideEdit) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<OutsideEdit>();
    let _: NoteName = value.note;
    let _: String = value.diff;
}

fn overview(value: Overview) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Overview>();
    let _: PathBuf = value.vault;
    let _: PathBuf = value.index;
    let _: usize = value.documents;
    let _: BTreeMap<String, usize> = value.by_status;
    let _: usize = value.pending;
    let _: ModelStatus = value.model;
    let _: Option<SyncState> = value.sync;
    let _: Caller = value.caller;
}

fn parts(value: Parts) {
    fn traits<
        T: Clone + Copy + Debug + Default + Display + JsonSchema + Send + Serialize + Sync,
    >() {
    }
    traits::<Parts>();
    let _: f64 = value.keywords;
    let _: f64 = value.conversation;
    let _: f64 = value.meaning;
    let _: f64 = value.date;
    let _: f64 = value.citation;
    let _: f64 = value.intent;
    let _: f64 = value.links;
    let _: f64 = value.importance;
    let _: f64 = value.age;
    let _: f64 = value.repeat;
    let _: f64 = value.rerank;
}

fn passage(value: Passage) {
    fn traits<T: Clone + Debug + Send + Serialize + Sync>() {}
    traits::<Passage>();
    let _: Note = value.note;
    let _: String = value.body;
    let _: bool = value.stale;
    let _: Vec<String> = value.sections;
    let _: Option<usize> = value.next_offset;
}

fn past(value: Past) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Past>();
    let _: Vec<Operation> = value.operations;
    let _: Vec<OutsideEdit> = value.edited_outside;
}

fn preview(value: Preview) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Preview>();
    let _: String = value.start;
    let _: Vec<Decision> = value.brief;
    let _: usize = value.left_out;
    let _: String = value.text;
    let _: Vec<Decision> = value.notes;
    let _: usize = value.budget;
    let _: Vec<String> = value.degraded;
}

fn problem(value: Problem) {
    fn traits<
        T: Clone
            + Debug
            + Deserialize<'static>
            + for<'a> From<&'a Error>
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Problem>();
    let _: Severity = value.severity;
    let _: Option<String> = value.path;
    let _: Option<usize> = value.line;
    let _: String = value.message;
    let _: String = value.fix;
}

fn project(value: Project) {
    fn traits<T: Clone + Debug + Default + JsonSchema + Send + Serialize + Sync>() {}
    fn named(name: impl Into<String>) -> Project {
        Project::named(name)
    }
    traits::<Project>();
    let _: Option<String> = value.name;
    let _: Option<String> = value.repo;
    let _: Option<String> = value.branch;
}

fn project_count(value: ProjectCount) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<ProjectCount>();
    let _: String = value.name;
    let _: Vec<String> = value.repo;
    let _: usize = value.notes;
    let _: bool = value.current;
}

fn purged(value: Purged) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Purged>();
    let _: Vec<String> = value.ids;
    let _: usize = value.versions;
    let _: Vec<String> = value.out_of_reach;
}

fn queue(value: Queue) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Queue>();
    let _: Vec<QueueItem> = value.results;
    let _: usize = value.total;
}

fn queue_item(value: QueueItem) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<QueueItem>();
    let _: Note = value.note;
    let _: String = value.body;
    let _: Waiting = value.reason;
    let _: Verdict = value.verdict;
    let _: Vec<Flag> = value.flags;
    let _: Vec<Related> = value.similar;
    let _: Vec<Replaced> = value.replaces;
    let _: Vec<String> = value.stale_citations;
}

fn reading(value: Reading) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Reading>();
    let _: Note = value.note;
    let _: PathBuf = value.file;
    let _: String = value.body;
    let _: bool = value.stale;
}

fn recent_conversation(value: RecentConversation) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<RecentConversation>();
    let _: Option<String> = value.host;
    let _: Vec<HookRun> = value.hooks;
}

fn related(value: Related) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Related>();
    let _: NoteName = value.note;
    let _: Verdict = value.relation;
    let _: String = value.text;
}

fn replaced(value: Replaced) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Replaced>();
    let _: NoteName = value.note;
    let _: String = value.diff;
}

fn restore(value: Restore) {
    fn traits<T: Clone + Copy + Debug + Default + Send + Sync>() {}
    traits::<Restore>();
    let _: bool = value.dry_run;
    let _: bool = value.without_settings;
}

fn restored(value: Restored) {
    fn traits<T: Clone + Debug + Default + Send + Serialize + Sync>() {}
    traits::<Restored>();
    let _: String = value.backup_created;
    let _: bool = value.dry_run;
    let _: Vec<String> = value.added;
    let _: Vec<String> = value.replaced;
    let _: usize = value.unchanged;
    let _: usize = value.kept;
    let _: Vec<String> = value.settings;
}

fn result_alias(result: Result<u8>) -> std::result::Result<u8, Error> {
    result
}

fn results(value: Results) {
    fn traits<T: Clone + Debug + Send + Serialize + Sync>() {}
    traits::<Results>();
    let _: Vec<Hit> = value.results;
    let _: Vec<String> = value.degraded;
}

fn revision(value: Revision) {
    fn traits<T: Clone + Debug + Default + Send + Sync>() {}
    traits::<Revision>();
    let _: Option<String> = value.text;
    let _: Option<(String, String)> = value.replace;
    let _: Option<String> = value.append;
    let _: Vec<String> = value.aliases;
    let _: Option<String> = value.revision;
}

fn rights(value: Rights) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Default
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + Ord
            + PartialEq
            + PartialOrd
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Rights>();
    match value {
        Rights::Read | Rights::Propose | Rights::All => {}
        _ => {}
    }
    let _: fn(Rights) -> &'static str = Rights::as_str;
}

fn saved(value: Saved) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Saved>();
    let _: String = value.id;
    let _: Status = value.status;
    let _: String = value.path;
    let _: PathBuf = value.file;
    let _: Option<Verdict> = value.verdict;
    let _: Vec<Related> = value.related;
    let _: Vec<Flag> = value.flags;
    let _: Vec<String> = value.parts;
    let _: Option<String> = value.next;
}

fn scope(value: Scope) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Scope>();
    match value {
        Scope::Global
        | Scope::Project
        | Scope::Workspace
        | Scope::User
        | Scope::Tenant
        | Scope::Unknown => {}
        _ => {}
    }
    let _: fn(Scope) -> &'static str = Scope::as_str;
}

fn search(value: Search) {
    fn traits<T: Clone + Debug + Default + Send + Sync>() {}
    fn new(query: impl Into<String>) -> Search {
        Search::new(query)
    }
    traits::<Search>();
    let _: String = value.query;
    let _: Option<usize> = value.limit;
    let _: Option<usize> = value.budget;
    let _: Vec<Status> = value.statuses;
    let _: bool = value.include_candidates;
    let _: Option<NoteType> = value.note_type;
    let _: Option<Scope> = value.scope;
    let _: Vec<String> = value.tags;
    let _: Option<String> = value.proposed_by;
    let _: Option<String> = value.since;
    let _: Option<String> = value.as_of;
    let _: Option<Mode> = value.mode;
    let _: bool = value.explain;
}

fn settings(value: Settings) {
    fn traits<T: Clone + Debug + Send + Serialize + Sync>() {}
    fn new(vault: impl Into<PathBuf>, state_dir: impl Into<PathBuf>) -> Settings {
        Settings::new(vault, state_dir)
    }
    traits::<Settings>();
    let _: PathBuf = value.vault;
    let _: PathBuf = value.state_dir;
    let _: Option<PathBuf> = value.index_path;
    let _: usize = value.recall_limit;
    let _: usize = value.context_budget;
    let _: Vec<PathBuf> = value.include;
    let _: Option<String> = value.user;
    let _: ConfirmBy = value.confirm_by;
    let _: usize = value.history_days;
    let _: usize = value.history_megabytes;
    let _: bool = value.track_usage;
    let _: usize = value.half_life_days;
    let _: fn(&Environment, Option<&Path>) -> Result<Settings> = Settings::load;
}

fn severity(value: Severity) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Severity>();
    match value {
        Severity::Error | Severity::Warning => {}
        _ => {}
    }
    let _: fn(Severity) -> &'static str = Severity::as_str;
}

fn skill(value: Skill) {
    fn traits<T: Clone + Debug + Send + Serialize + Sync>() {}
    traits::<Skill>();
    let _: String = value.name;
    let _: String = value.text;
}

fn stats(value: Stats) {
    fn traits<T: Clone + Debug + Default + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Stats>();
    let _: usize = value.notes;
    let _: BTreeMap<String, usize> = value.by_type;
    let _: BTreeMap<String, usize> = value.by_scope;
    let _: BTreeMap<String, usize> = value.by_status;
    let _: usize = value.queue;
    let _: Option<usize> = value.queue_age_days;
    let _: bool = value.track_usage;
    let _: Vec<NoteUse> = value.most_used;
    let _: Vec<NoteUse> = value.least_used;
    let _: usize = value.characters_given;
    let _: usize = value.characters_given_lately;
    let _: Option<HookTimes> = value.hooks;
}

fn status(value: Status) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Status>();
    match value {
        Status::Candidate
        | Status::Active
        | Status::Deprecated
        | Status::Superseded
        | Status::Rejected
        | Status::Expired
        | Status::Conflict
        | Status::Unknown
        | Status::Reference => {}
        _ => {}
    }
    let _: fn(Status) -> &'static str = Status::as_str;
}

fn summary(value: Summary) {
    fn traits<T: Clone + Debug + Default + Send + Sync>() {}
    fn new(text: impl Into<String>) -> Summary {
        Summary::new(text)
    }
    traits::<Summary>();
    let _: String = value.text;
    let _: Option<String> = value.title;
    let _: Option<String> = value.session;
}

fn sync_state(value: SyncState) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<SyncState>();
    let _: String = value.remote;
    let _: Option<String> = value.last;
    let _: Option<String> = value.error;
    let _: usize = value.unpushed;
    let _: Vec<String> = value.unpushed_files;
}

fn synced(value: Synced) {
    fn traits<T: Clone + Debug + Default + Send + Serialize + Sync>() {}
    traits::<Synced>();
    let _: String = value.remote;
    let _: Vec<String> = value.received;
    let _: Vec<String> = value.sent;
    let _: Vec<Clash> = value.clashes;
    let _: Vec<String> = value.unconfirmed;
}

fn syncing(value: Syncing) {
    fn traits<T: Clone + Debug + Default + Send + Sync>() {}
    traits::<Syncing>();
    let _: Option<String> = value.remote;
    let _: bool = value.rejoin;
    let _: bool = value.allow_deletions;
    let _: bool = value.allow_secrets;
    let _: bool = value.unattended;
}

fn tidy_plan(value: TidyPlan) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<TidyPlan>();
    let _: String = value.token;
    let _: Vec<Item> = value.items;
    let _: Vec<Forecast> = value.forecast;
    let _: Option<Compression> = value.compression;
    let _: Vec<Topic> = value.topics;
    let _: Vec<String> = value.degraded;
}

fn tier(value: Tier) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Tier>();
    let _: String = value.name;
    let _: String = value.rule;
    let _: Vec<String> = value.ids;
    let _: usize = value.bytes;
    let _: bool = value.fits;
}

fn topic(value: Topic) {
    fn traits<T: Clone + Debug + JsonSchema + Send + Serialize + Sync>() {}
    traits::<Topic>();
    let _: Option<String> = value.id;
    let _: String = value.title;
    let _: Vec<Topic> = value.children;
}

fn verdict(value: Verdict) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Verdict>();
    match value {
        Verdict::New
        | Verdict::Duplicate
        | Verdict::Rejected
        | Verdict::Update
        | Verdict::Conflict => {}
        _ => {}
    }
    let _: fn(Verdict) -> &'static str = Verdict::as_str;
}

fn waiting(value: Waiting) {
    fn traits<
        T: Clone
            + Copy
            + Debug
            + Deserialize<'static>
            + Display
            + Eq
            + FromStr
            + Hash
            + JsonSchema
            + PartialEq
            + Send
            + Serialize
            + Sync,
    >() {
    }
    traits::<Waiting>();
    match value {
        Waiting::Candidate | Waiting::Due | Waiting::Stale | Waiting::Flagged => {}
        _ => {}
    }
    let _: fn(Waiting) -> &'static str = Waiting::as_str;
}
