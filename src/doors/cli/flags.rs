//! The groups of flags that commands take.

use std::path::PathBuf;

use clap::{Args, builder::NonEmptyStringValueParser};

use super::arguments::{StatusFilter, word};
use crate::{
    domain::{
        note::{Kind, NoteType},
        scope::Scope,
        trigger::Guard,
    },
    memory::Mode,
};

#[derive(Args)]
pub struct FilterFlags {
    /// The most notes to give
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub limit: Option<i64>,
    /// Candidates too, labelled as unconfirmed
    #[arg(long, alias = "include_candidates")]
    pub include_candidates: bool,
    /// Only preferences, project, decision, learning, session or reference
    #[arg(long = "type", value_name = "TYPE", value_parser = word::<NoteType>)]
    pub note_type: Option<NoteType>,
    /// Only active, candidate, deprecated, superseded, rejected, expired, conflict or unknown; or
    /// all
    #[arg(long, value_delimiter = ',', value_parser = word::<StatusFilter>)]
    pub status: Vec<StatusFilter>,
    /// Only global, project, workspace, user or tenant
    #[arg(long, value_parser = word::<Scope>)]
    pub scope: Option<Scope>,
    /// Only with this tag
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    pub tag: Vec<String>,
    /// Only from this host
    #[arg(long, alias = "proposed_by", value_name = "HOST")]
    pub proposed_by: Option<String>,
    /// Only imported from this file or folder, or in this format
    #[arg(long, value_name = "SOURCE", value_parser = NonEmptyStringValueParser::new())]
    pub from: Option<String>,
    /// Only updated since a date, or within 12h, 7d or 2w
    #[arg(long, value_name = "WHEN")]
    pub since: Option<String>,
    /// What held on this date, in place of what holds now
    #[arg(long, alias = "as_of", value_name = "DATE")]
    pub as_of: Option<String>,
}

#[derive(Args)]
pub struct ListArguments {
    /// Only notes that stop calls, each with its guard and triggers
    #[arg(long)]
    pub guards: bool,
    #[command(flatten)]
    pub filters: FilterFlags,
}

#[derive(Args)]
pub struct ActivityArguments {
    /// For an edit of this file
    #[arg(long, value_name = "FILE")]
    pub path: Vec<String>,
    /// For this shell line
    #[arg(long, value_name = "LINE")]
    pub command: Vec<String>,
    /// For this output of a failed command
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub error: Vec<String>,
}

#[derive(Args)]
pub struct SearchArguments {
    /// Plain words in any language; "quotes" ask for a phrase, a trailing * for a prefix
    pub query: Vec<String>,
    /// keyword, semantic or hybrid; by default hybrid if there is a model
    #[arg(long, value_parser = word::<Mode>)]
    pub mode: Option<Mode>,
    /// Show what each score is made of
    #[arg(long)]
    pub explain: bool,
    #[command(flatten)]
    pub filters: FilterFlags,
}

#[derive(Args)]
pub struct ContextArguments {
    #[command(flatten)]
    pub search: SearchArguments,
    #[command(flatten)]
    pub activity: ActivityArguments,
    /// The most bytes to print
    #[arg(long, value_name = "BYTES")]
    pub budget: Option<usize>,
}

#[derive(Args)]
pub struct TextArguments {
    /// The text, or - to read it from standard input
    #[arg(value_name = "TEXT", conflicts_with_all = ["text", "file"])]
    pub words: Vec<String>,
    /// The same
    #[arg(long)]
    pub text: Option<String>,
    /// A file that holds the text
    #[arg(long)]
    pub file: Option<PathBuf>,
    /// A title
    #[arg(long)]
    pub title: Option<String>,
    /// The conversation that this comes from
    #[arg(long, alias = "source_session", value_name = "ID")]
    pub source_session: Option<String>,
}

#[derive(Args)]
pub struct Labels {
    /// preferences, project, decision, learning or session
    #[arg(long = "type", value_name = "TYPE", value_parser = word::<NoteType>)]
    pub note_type: Option<NoteType>,
    /// global, project, workspace, user or tenant; --project NAME and the like imply it
    #[arg(long, value_parser = word::<Scope>)]
    pub scope: Option<Scope>,
    /// Add a tag
    #[arg(long)]
    pub tag: Vec<String>,
    /// Add another name for the note
    #[arg(long)]
    pub alias: Vec<String>,
    /// Add a word that a later task would use
    #[arg(long)]
    pub cue: Vec<String>,
    /// From 0 to 1; it orders the brief
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub importance: Option<f64>,
    /// The date from which the note is no longer recalled
    #[arg(long, value_name = "DATE")]
    pub expires: Option<String>,
    /// The date from which it is due for review
    #[arg(long, alias = "review_after", value_name = "DATE")]
    pub review_after: Option<String>,
    /// PATH, PATH:LINE or PATH:FIRST-LAST in the repository; the note is marked stale if that code
    /// changes
    #[arg(long, value_name = "PATH")]
    pub cite: Vec<String>,
    /// Give the note when a file that matches this glob is read or edited
    #[arg(long, value_name = "GLOB")]
    pub path: Vec<String>,
    /// Give it when a command starts with these words; * stands for anything
    #[arg(long, value_name = "WORDS")]
    pub command: Vec<String>,
    /// Give it when a command prints this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub error: Vec<String>,
    /// Stop a matching command or edit: once in a conversation, always, or none
    #[arg(long, value_name = "WHEN", value_parser = word::<Guard>)]
    pub guard: Option<Guard>,
}

#[derive(Args)]
pub struct DraftArguments {
    #[command(flatten)]
    pub text: TextArguments,
    #[command(flatten)]
    pub labels: Labels,
    /// semantic, episodic or procedural
    #[arg(long, value_parser = word::<Kind>)]
    pub kind: Option<Kind>,
    /// A note that this one replaces once it is confirmed
    #[arg(long, value_name = "ID")]
    pub supersedes: Vec<String>,
    /// A note that confirming this only retires; the text is the reason
    #[arg(long, value_name = "ID", alias = "retire")]
    pub retires: Vec<String>,
}

#[derive(Args)]
pub struct EditArguments {
    /// Ids, their unique endings, or paths
    #[arg(value_name = "ID", required = true)]
    pub ids: Vec<String>,
    /// A new body, or - to read it from standard input
    #[arg(long)]
    pub text: Option<String>,
    /// A new title
    #[arg(long)]
    pub title: Option<String>,
    #[command(flatten)]
    pub labels: Labels,
    /// Take a tag off
    #[arg(long, alias = "remove_tag", value_name = "TAG")]
    pub remove_tag: Vec<String>,
    /// Take a glob off
    #[arg(long, alias = "remove_path", value_name = "GLOB")]
    pub remove_path: Vec<String>,
    /// Take a command off
    #[arg(long, alias = "remove_command", value_name = "WORDS")]
    pub remove_command: Vec<String>,
    /// Take an error off
    #[arg(long, alias = "remove_error", value_name = "TEXT", allow_hyphen_values = true)]
    pub remove_error: Vec<String>,
    /// Refuse unless the note still has the revision that `show --json` gave
    #[arg(long)]
    pub revision: Option<String>,
    /// Rewrite the notes' files as UTF-8, reading them in this encoding, such as gbk or latin1
    #[arg(
        long,
        alias = "from_encoding",
        value_name = "LABEL",
        conflicts_with_all = [
            "text", "title", "Labels", "remove_tag", "remove_path", "remove_command",
            "remove_error", "revision", "obsidian",
        ]
    )]
    pub from_encoding: Option<String>,
    /// Open the note in Obsidian
    #[arg(long)]
    pub obsidian: bool,
}

#[derive(Args)]
pub struct PendingArguments {
    /// The conversation; a later receipt of the same one replaces this
    #[arg(long, alias = "session_id", value_name = "ID")]
    pub session_id: Option<String>,
    /// The summary
    #[arg(long, value_name = "TEXT")]
    pub summary: Option<String>,
    /// A file that holds it; a missing or empty one saves nothing
    #[arg(long, alias = "summary_file", value_name = "FILE")]
    pub summary_file: Option<std::ffi::OsString>,
    /// A title
    #[arg(long)]
    pub title: Option<String>,
}

#[derive(Args)]
pub struct InstallArguments {
    /// claude, codex, copilot, cursor, droid, gemini, kimi, opencode, pi, qwen or zcode; vscode,
    /// windsurf, devin, antigravity or claude-desktop; or auto, for those on this machine
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub agent: Vec<String>,
    /// Every agent that mam knows, and the editors on this machine
    #[arg(long)]
    pub all: bool,
    /// Show the changes, and make none
    #[arg(long, alias = "dry_run")]
    pub dry_run: bool,
    /// Take this as the home folder, and ignore CLAUDE_CONFIG_DIR and its kin
    #[arg(long, value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// The hooks in this checkout, which are committed for the team, and not your own
    #[arg(long, conflicts_with = "home")]
    pub repo: bool,
}

#[derive(Args)]
pub struct RunArguments {
    /// Give the notes for these words, not the brief
    #[arg(long)]
    pub query: Option<String>,
    /// The most bytes of context
    #[arg(long, value_name = "BYTES")]
    pub budget: Option<usize>,
    /// Give the context on standard input too
    #[arg(long)]
    pub stdin: bool,
    /// If the command succeeds, propose what it wrote here: a fact on each line, or a JSON list
    #[arg(long, alias = "facts_out", value_name = "FILE")]
    pub facts_out: Option<PathBuf>,
    /// The program and its arguments
    #[arg(last = true, required = true)]
    pub command: Vec<std::ffi::OsString>,
}

#[derive(Args)]
pub struct ExportArguments {
    /// The instruction file; all outside the block stays as it is
    #[arg(long, value_name = "FILE")]
    pub context: Option<PathBuf>,
    /// Write the JSON Lines to this file, and not to standard output
    #[arg(long, short, value_name = "FILE", conflicts_with = "context")]
    pub output: Option<PathBuf>,
    /// Notes of every status, not only active ones
    #[arg(long, conflicts_with_all = ["context", "status"])]
    pub all: bool,
    /// In a repository, global and other notes too, although the file may be committed
    #[arg(long, alias = "all_scopes", requires = "context")]
    pub all_scopes: bool,
    /// The most bytes in the block
    #[arg(long, value_name = "BYTES", requires = "context")]
    pub budget: Option<usize>,
    #[command(flatten)]
    pub filters: FilterFlags,
}

#[derive(Args)]
pub struct EvalArguments {
    /// A folder with notes.jsonl and queries.jsonl or tasks.jsonl, or a folder of sets with tasks
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// How many of the worst misses to show
    #[arg(long, default_value_t = 5, value_name = "N")]
    pub misses: usize,
    /// keyword, semantic or hybrid; by default hybrid if there is a model
    #[arg(long, value_parser = word::<Mode>)]
    pub mode: Option<Mode>,
    /// Leave the notes' cues out, as if they had been typed by hand
    #[arg(long, alias = "no_cues")]
    pub no_cues: bool,
    /// Print what the relevance gate measures for each query, as JSON Lines, to fit it anew
    #[arg(long)]
    pub features: bool,
}

#[derive(Args)]
pub struct ConfirmArguments {
    /// Ids, their unique endings, or paths
    #[arg(value_name = "ID", required_unless_present_any = ["last", "all"], conflicts_with = "FilterFlags")]
    pub ids: Vec<String>,
    /// This conversation's newest candidate, or else the only one here
    #[arg(long, conflicts_with_all = ["ids", "all", "FilterFlags"])]
    pub last: bool,
    /// A note that it replaces
    #[arg(long, value_name = "ID", conflicts_with = "all")]
    pub supersedes: Vec<String>,
    #[command(flatten)]
    pub every: EveryCandidateFlags,
}

#[derive(Args)]
pub struct RejectArguments {
    /// Ids, their unique endings, or paths
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "FilterFlags")]
    pub ids: Vec<String>,
    #[command(flatten)]
    pub every: EveryCandidateFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Many at once")]
pub struct EveryCandidateFlags {
    /// Every candidate that the filters select
    #[arg(long, conflicts_with = "ids")]
    pub all: bool,
    /// Say what --all would do, and do nothing
    #[arg(long, alias = "dry_run", requires = "all", conflicts_with = "ids")]
    pub dry_run: bool,
    /// Do not ask first
    #[arg(long, short, requires = "all", conflicts_with = "ids")]
    pub yes: bool,
    #[command(flatten)]
    pub filters: FilterFlags,
}

#[derive(Args)]
pub struct ForgetArguments {
    /// Ids, their unique endings, or paths
    #[arg(value_name = "ID")]
    pub ids: Vec<String>,
    /// With no ID, every note of this scope; --project NAME and the like imply it
    #[arg(long, conflicts_with = "ids", value_parser = word::<Scope>)]
    pub scope: Option<Scope>,
    /// Do not ask before forgetting a whole scope
    #[arg(long, short)]
    pub yes: bool,
}

#[derive(Args)]
pub struct TidyArguments {
    /// Apply the plan that has this token
    #[arg(long, value_name = "TOKEN")]
    pub apply: Option<String>,
    /// Only the items with these keys or kinds
    #[arg(long, value_name = "ITEM", value_delimiter = ',', requires = "apply")]
    pub only: Vec<String>,
    /// Never offer these items again
    #[arg(long, value_name = "ITEM", value_delimiter = ',', num_args = 1.., conflicts_with = "apply")]
    pub decline: Vec<String>,
    /// Have the language model word the drafts and suggest cues
    #[arg(long, conflicts_with_all = ["apply", "decline"])]
    pub dream: bool,
}

#[derive(Args)]
pub struct ConnectArguments {
    #[command(flatten)]
    pub hosts: InstallArguments,
    /// Replace a file that mam did not write, or that was edited, and keep a backup
    #[arg(long)]
    pub force: bool,
    /// Add the MCP server beside the hooks; an editor always gets it
    #[arg(long, conflicts_with = "repo")]
    pub mcp: bool,
}
