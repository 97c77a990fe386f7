//! The commands, their flags and their help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::{
    arguments::word,
    flags::{
        ActivityArguments, ConfirmArguments, ConnectArguments, ContextArguments, DraftArguments,
        EditArguments, EvalArguments, ExportArguments, FilterFlags, ForgetArguments,
        InstallArguments, ListArguments, PendingArguments, RejectArguments, RunArguments,
        SearchArguments, TextArguments, TidyArguments,
    },
    team::{CheckArguments, ShareArguments, TrustArguments},
};
use crate::{
    domain::scope::{Caller, Scope},
    doors::named_scopes,
    memory::Language,
};

/// The usage line of `mam` itself.
pub const USAGE: &str = "mam [--config FILE] <COMMAND>";

/// One memory for all your coding agents: Markdown notes in an Obsidian vault.
#[derive(Parser)]
#[command(
    name = "mam",
    max_term_width = 100,
    override_usage = USAGE,
    after_help = "Examples:
  mam setup                                    choose a vault and connect your agents
  mam demo                                     see the whole cycle on a scratch vault
  mam remember --type preferences 'Use pnpm'   save something yourself
  mam review                                   decide on what agents have proposed
  mam context 'install a package'              see what an agent is given

`mam COMMAND --help` has more. `mam -v` prints the version."
)]
pub struct Cli {
    #[command(flatten)]
    pub shared: SharedOptions,
    #[command(subcommand)]
    pub command: CliCommand,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Options of every command")]
pub struct SharedOptions {
    /// A settings file that overrides all other settings; it goes before the command
    // After it, a command that agents may run unasked could be pointed at any folder.
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long, global = true)]
    pub json: bool,
    /// Act in this project, not that of the current checkout
    #[arg(long, global = true, value_name = "NAME")]
    pub project: Option<String>,
    /// Act in this workspace
    #[arg(long, global = true, value_name = "NAME")]
    pub workspace: Option<String>,
    /// Act as this user
    #[arg(long, global = true, value_name = "NAME")]
    pub user: Option<String>,
    /// Act for this tenant
    #[arg(long, global = true, value_name = "NAME")]
    pub tenant: Option<String>,
    /// Read each MARK in the other arguments as a double quote, for Windows PowerShell
    #[arg(long, global = true, value_name = "MARK")]
    pub quote: Option<String>,
}

impl SharedOptions {
    /// Lists the scopes that the flags name, narrowest first.
    pub fn scopes(&self) -> impl Iterator<Item = (Scope, &str)> {
        named_scopes([&self.project, &self.workspace, &self.user, &self.tenant])
    }

    /// Confines `caller` to the scopes that the flags name.
    pub fn narrow(&self, caller: Caller) -> Caller {
        self.scopes().fold(caller, |caller, (scope, name)| caller.within(scope, name))
    }

    /// Returns the scope that a note goes to, and its name, given the value of `--scope`. A flag
    /// such as `--project NAME` implies its scope.
    pub fn destination(&self, scope: Option<Scope>) -> (Option<Scope>, Option<String>) {
        let named = self.scopes().find(|(named, _)| scope.is_none_or(|scope| scope == *named));
        match named {
            Some((named_scope, name)) => (Some(named_scope), Some(name.to_owned())),
            None => (scope, None),
        }
    }
}

#[derive(Subcommand)]
// Only the command that is named has its arguments built.
#[command(defer = true)]
pub enum CliCommand {
    /// Print the notes that an agent should have: for a query, or else the brief
    #[command(after_help = "Examples:
  mam context
  mam context 'database migration' --budget 4000
  mam context --path db/migrations/001.sql --command 'git push'")]
    Context(ContextArguments),
    /// Find notes; for a person, in every project
    #[command(
        after_help = "Piped, each row is ID, STATUS, TYPE, PATH and EXCERPT, with tabs between.

Examples:
  mam search getUserProfile
  mam search '\"blue green\" deploy*' --type decision
  mam search 数据库迁移 --json"
    )]
    Search(SearchArguments),
    /// Like context, but for a person a query covers every project
    #[command(after_help = "Example:\n  mam recall 'why did we drop redis'")]
    Recall(ContextArguments),
    /// List notes, newest first
    #[command(
        after_help = "Piped, each row is ID, STATUS, TYPE, PATH, TITLE and SCOPE, with tabs between.

Examples:
  mam list --status candidate
  mam list --project api --since 7d
  mam list --guards"
    )]
    List(ListArguments),
    /// Print one note
    #[command(after_help = "Examples:
  mam show 3fa9c1d7
  mam show 20-decisions/auth.md --json")]
    Show {
        /// An id, its unique ending, a path or a [[link]]
        id: String,
    },
    /// Save a candidate, which agents are not given until it is confirmed
    #[command(after_help = "Examples:
  mam propose --type decision 'We use SQLite, because there is no server to run'
  mam propose --supersedes 3fa9c1d7 --text 'Staging is on port 8443'
  mam propose --cite src/db.rs:40-52 'The pool is small on purpose'
  mam propose --path 'db/migrations/**' --guard once 'Never edit a merged migration'
  mam propose --error 'too many open files' 'Run ulimit -n 4096 first'
  mam propose --retires 3fa9c1d7 'Staging is gone'
  mam propose --file note.json")]
    Propose(DraftArguments),
    /// Propose and confirm in one step
    #[command(
        after_help = "Example:\n  mam remember --type preferences 'Answer in Chinese; keep terms in English'"
    )]
    Remember(DraftArguments),
    /// Make candidates active, or bring forgotten notes back
    #[command(after_help = "Examples:
  mam confirm 3fa9c1d7 88ffd022
  mam confirm --last
  mam confirm --all --from AGENTS.md
  mam confirm 3fa9c1d7 --supersedes 0a1b2c3d")]
    Confirm(ConfirmArguments),
    /// Go through everything that waits for you, a key each
    #[command(
        after_help = "Keys: c confirm, r reject, e edit, o scope, m merge, s skip, u undo, q quit; or arrows and Enter.
Piped, or with --json, it prints the queue: ID, REASON, VERDICT, FLAGS and TITLE.

Examples:
  mam review
  mam review --project api --proposed-by codex"
    )]
    Review(FilterFlags),
    /// Turn candidates down
    #[command(after_help = "Examples:
  mam reject 3fa9c1d7
  mam reject --all --from docs/AGENTS.md")]
    Reject(RejectArguments),
    /// Stop notes, or a whole scope, from being recalled; their files stay
    #[command(after_help = "Examples:
  mam forget 3fa9c1d7
  mam forget --project old-api")]
    Forget(ForgetArguments),
    /// Erase notes for good, with their history
    #[command(after_help = "Example:\n  mam purge 3fa9c1d7 --yes")]
    Purge {
        /// Ids, their unique endings, or paths
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
        /// Do not ask
        #[arg(long, short)]
        yes: bool,
    },
    /// List changes with their diffs, and edits made outside mam
    #[command(after_help = "Examples:
  mam history
  mam history 3fa9c1d7")]
    History {
        /// Only this note, or this operation
        id: Option<String>,
        /// The most operations to list; by default 20, and with --json all
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
        /// Show the diffs, as is done anyway for an ID
        #[arg(long)]
        diff: bool,
    },
    /// Reverse an operation; by default the latest
    #[command(after_help = "Examples:
  mam undo
  mam undo 5be1c0de")]
    Undo {
        /// An id from `mam history`
        operation: Option<String>,
        /// Do not ask
        #[arg(long, short)]
        yes: bool,
        /// Only say what would be reversed
        #[arg(long, alias = "dry_run")]
        dry_run: bool,
    },
    /// List sync copies, repeated ids and notes that contradict each other
    #[command(after_help = "Example:\n  mam conflicts")]
    Conflicts,
    /// Preview what could be retired, merged, linked and promoted; or apply such a plan
    #[command(after_help = "Examples:
  mam tidy
  mam tidy --apply 4f1c9be07a52
  mam tidy --apply 4f1c9be07a52 --only duplicate,9d2e11ab
  mam tidy --decline 9d2e11ab")]
    Tidy(TidyArguments),
    /// Write a confirmed procedure as NAME/SKILL.md, for you to review; it is not installed
    #[command(after_help = "Examples:
  mam skill 3fa9c1d7
  mam skill 3fa9c1d7 --output -")]
    Skill {
        /// An id, its unique ending, a path or a [[link]]
        id: String,
        /// The folder to make NAME in, or - to print the file
        #[arg(long, short, value_name = "DIR", default_value = ".")]
        output: String,
    },
    /// Print what the memory holds, and how it is used
    #[command(after_help = "Example:\n  mam stats")]
    Stats,
    /// Settle a conflict by naming the note that stays
    #[command(after_help = "Examples:
  mam resolve 3fa9c1d7
  mam resolve '20-decisions/auth 2.md'
  mam resolve 3fa9c1d7 88ffd022 --both")]
    Resolve {
        /// The id or path of the note, or the copy, that stays
        keep: String,
        /// The note that it is in conflict with; by default all of them
        other: Option<String>,
        /// Keep the other too, as a note of its own
        #[arg(long)]
        both: bool,
    },
    /// Put notes at the head of the brief
    #[command(after_help = "Examples:
  mam pin 3fa9c1d7
  mam pin 3fa9c1d7 --off")]
    Pin {
        /// Ids, their unique endings, or paths
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
        /// Unpin them
        #[arg(long)]
        off: bool,
    },
    /// Let through what a guard would stop, for an hour and on this machine
    #[command(after_help = "Examples:
  mam lift 3fa9c1d7
  mam lift 3fa9c1d7 --off")]
    Lift {
        /// An id, its unique ending, a path or a [[link]]
        id: String,
        /// Make the guard hold again now
        #[arg(long)]
        off: bool,
    },
    /// Copy confirmed notes of this project into .mam, to commit for the team
    #[command(after_help = "Examples:
  mam share 3fa9c1d7
  mam share --tag ci --dry-run
  mam share --all")]
    Share(ShareArguments),
    /// Check this checkout's .mam folder, in CI or before a commit
    #[command(after_help = "It needs no vault. The exit status is 1 if a note fails.

Examples:
  mam check --strict
  mam check --diff origin/main")]
    Check(CheckArguments),
    /// Change notes; with no flag, in $EDITOR
    #[command(after_help = "Examples:
  mam edit 3fa9c1d7
  mam edit 3fa9c1d7 --tag ci --importance 0.9
  mam edit 3fa9c1d7 --command 'git push' --guard always
  mam edit 3fa9c1d7 88ffd022 --project api     move them to that project
  mam edit 3fa9c1d7 --from-encoding gbk        rewrite its file as UTF-8")]
    Edit(EditArguments),
    /// Save what this session did, for the next one in the project
    #[command(
        alias = "session_summary",
        after_help = "Example:\n  mam session-summary --text 'Moved auth to OIDC. Next: delete the old login page.'"
    )]
    SessionSummary(TextArguments),
    /// Leave a summary as a receipt for `recover`
    #[command(after_help = "Example:\n  mam pending --session-id 7c1e --summary-file summary.txt")]
    Pending(PendingArguments),
    /// Turn receipts into summaries, and file notes that were approved in Obsidian
    #[command(after_help = "Example:\n  mam recover")]
    Recover,
    /// List, join or rename projects
    #[command(after_help = "Examples:
  mam project list
  mam project link github.com/acme/api
  mam project rename api billing-api")]
    Project {
        #[command(subcommand)]
        action: ProjectAction,
    },
    /// Choose a vault, connect your agents and check it all
    #[command(after_help = "Examples:
  mam setup
  mam setup --yes --vault ~/Notes/AgentMemory")]
    Setup {
        /// Ask nothing: keep the vault that is set, and connect the agents on this machine
        #[arg(long, short)]
        yes: bool,
        /// The folder for memory
        #[arg(long, value_name = "DIR")]
        vault: Option<String>,
        /// Join the memory in this Git repository, as `mam sync --remote` does
        #[arg(long, value_name = "URL")]
        remote: Option<String>,
        /// The language of the home note, templates and views: en or zh
        #[arg(long, default_value = "en", value_parser = word::<Language>)]
        lang: Language,
    },
    /// Connect agents: hooks, a skill and permissions; with no flag, from a menu
    #[command(after_help = "Examples:
  mam install
  mam install --agent claude --agent codex --dry-run
  mam install --agent cursor
  mam install --agent claude --mcp")]
    Install(ConnectArguments),
    /// The same as install
    #[command(hide = true, after_help = "Example:\n  mam install-agent --agent auto")]
    InstallAgent(ConnectArguments),
    /// Disconnect agents; the vault always stays
    #[command(after_help = "Examples:
  mam uninstall --agent pi
  mam uninstall --all --purge")]
    Uninstall {
        #[command(flatten)]
        hosts: InstallArguments,
        /// Disconnect them all, and delete the index and the history too
        #[arg(long, conflicts_with = "repo")]
        purge: bool,
    },
    /// Serve the memory to an MCP client, over standard input and output
    #[command(
        after_help = "The project is that of the client's roots, else of the working directory.

Examples:
  mam mcp
  mam mcp --project shop"
    )]
    Mcp,
    /// Print the settings with which a client starts `mam mcp`
    #[command(after_help = "Examples:
  mam mcp-config --agent hermes
  mam mcp-config --agent claude-desktop --project shop")]
    McpConfig {
        /// Any agent that `install` takes, hermes or generic
        #[arg(long, value_name = "NAME", default_value = "generic")]
        agent: String,
    },
    /// Run an agent that has no hooks, with the brief in $AGENT_MEMORY_CONTEXT
    #[command(
        after_help = "The context is also in the file $AGENT_MEMORY_CONTEXT_FILE, and replaces an argument that is
exactly {context} or {context_file}. The exit status is the command's.

Examples:
  mam run -- aider --read {context_file}
  mam run --query 'release' --facts-out facts.txt -- ./agent.sh"
    )]
    Run(RunArguments),
    /// Bring in the memory that you have in another tool, as candidates
    #[command(after_help = super::import::HELP)]
    Import(super::import::ImportArguments),
    /// Write notes as JSON Lines, or keep the brief as a managed block in CLAUDE.md or AGENTS.md
    #[command(after_help = "Examples:
  mam export --all -o memory.jsonl
  mam export --project api --scope project
  mam export --context AGENTS.md")]
    Export(ExportArguments),
    /// Write the memory folders and the settings to one zip
    #[command(after_help = "Examples:
  mam backup
  mam backup -o ~/Backups --with-keys")]
    Backup(super::backup::BackupArguments),
    /// Check a backup, and put its files back; newer notes stay
    #[command(after_help = "Example:\n  mam restore memory.zip --dry-run")]
    Restore(super::backup::RestoreArguments),
    /// Exchange memory with your other machines, through a Git repository
    #[command(after_help = "Examples:
  mam sync --remote git@example.com:me/memory.git
  mam sync")]
    Sync(super::sync::SyncArguments),
    /// Search, propose and review from a chat
    #[command(after_help = "Example:
  mam config set telegram_token '$TELEGRAM_BOT_TOKEN'
  mam config set telegram_users 123456789
  mam bot telegram")]
    Bot {
        #[command(subcommand)]
        action: super::bot::BotAction,
    },
    /// Answer a host's event, read as JSON from standard input; always exits 0
    #[command(
        after_help = "Example:\n  echo '{\"hook_event_name\": \"SessionStart\"}' | mam hook claude"
    )]
    Hook {
        /// claude, codex, copilot, cursor, droid, gemini, kimi, opencode, pi, qwen or zcode
        host: String,
    },
    /// The same as `hook zcode`, with the event as an argument
    #[command(hide = true, after_help = "Example:\n  mam zcode-hook SessionStart")]
    ZcodeHook {
        /// SessionStart or Stop
        event: String,
    },
    /// Create the vault, with a home note, templates and views for Obsidian
    #[command(after_help = "Examples:
  mam init
  mam init --lang zh")]
    Init {
        /// The language of those files: en or zh
        #[arg(long, default_value = "en", value_parser = word::<Language>)]
        lang: Language,
    },
    /// Print where things are, who is calling and how many notes there are, as JSON
    #[command(after_help = "Example:\n  mam status")]
    Status,
    /// Find what is wrong, and say how to fix it
    #[command(after_help = "Example:\n  mam doctor")]
    Doctor,
    /// Keep the index current as notes change, which makes every call quicker; nothing needs it
    #[command(after_help = "Examples:\n  mam watch\n  mam watch --detach")]
    Watch {
        /// Run in the background
        #[arg(long)]
        detach: bool,
    },
    /// Serve the page, MCP and a JSON API on this machine, with the watcher inside
    #[command(after_help = "Examples:
  mam serve --detach
  mam serve --port 8080 --allow-host memory.example.com")]
    Serve(super::serve::ServeArguments),
    /// Open the page in a browser, and start the server if need be
    #[command(after_help = "Examples:
  mam ui
  mam ui --no-open")]
    Ui {
        /// Only print the sign-in link, which works once
        #[arg(long, alias = "no_open")]
        no_open: bool,
        /// The port, if the server has to be started; 0 takes any free one
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
    /// Make, list or revoke tokens that can only read, or read and propose
    #[command(after_help = "Examples:
  mam token create ci-bot --rights propose --project api
  mam token revoke ci-bot")]
    Token {
        #[command(subcommand)]
        action: super::token::TokenAction,
    },
    /// End the watcher or the server
    #[command(after_help = "Example:\n  mam stop")]
    Stop,
    /// Have the system start the watcher or the server at login
    #[command(after_help = "Examples:
  mam service install
  mam service install --serve
  mam service uninstall")]
    Service {
        #[command(subcommand)]
        action: ServiceAction,
    },
    /// Make the index anew from the notes
    #[command(alias = "rebuild_index", after_help = "Example:\n  mam rebuild-index")]
    RebuildIndex,
    /// Show, change or check the settings
    #[command(after_help = "Examples:
  mam config set vault ~/Notes/AgentMemory
  mam config set include Notes,References
  mam config show")]
    Config {
        #[command(subcommand)]
        action: ConfigAction,
    },
    /// Measure recall on a labelled set of notes and queries, or delivery on rules and tasks
    #[command(after_help = "Example:\n  mam eval my-questions --misses 20")]
    Eval(EvalArguments),
    /// Say why an agent was, or was not, given a note; with no ID, what hooks gave lately
    #[command(after_help = "Examples:
  mam why
  mam why 3fa9c1d7
  mam why 3fa9c1d7 'add a refund button'
  mam why 3fa9c1d7 --command 'git push origin main'")]
    Why {
        /// An id, its unique ending, a path or a [[link]]
        id: Option<String>,
        /// A prompt; without one, the answer is about the start of a conversation
        #[arg(conflicts_with_all = ["path", "command", "error"])]
        query: Vec<String>,
        #[command(flatten)]
        activity: ActivityArguments,
    },
    /// Install, remove or check the model that finds notes by meaning, across languages
    #[command(after_help = "HF_ENDPOINT names a mirror of Hugging Face.

Examples:
  mam model install
  mam model install --from ~/models/minilm
  mam model status")]
    Model {
        #[command(subcommand)]
        action: ModelAction,
    },
    /// Run the whole cycle on a scratch vault
    #[command(after_help = "Example:\n  mam demo")]
    Demo,
    /// Print the instructions for agents
    #[command(after_help = "Example:\n  mam protocol >> AGENTS.md")]
    Protocol,
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  mam completions fish > ~/.config/fish/completions/mam.fish"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the man pages
    #[command(after_help = "Example:\n  mam man ~/.local/share/man/man1")]
    Man {
        /// The folder to write them in
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Print the version
    #[command(after_help = "Example:\n  mam version")]
    Version,
}

#[derive(Subcommand)]
pub enum ProjectAction {
    /// List the projects that have notes
    List,
    /// Share this checkout's notes with another origin's, as after a fork or a rename
    Link {
        /// The other project's origin or name; by default the one that `doctor` noticed
        other: Option<String>,
    },
    /// Show the notes in this checkout's .mam folder, and give them to agents from now on
    Trust(TrustArguments),
    /// Change a project's name in all its notes
    Rename {
        /// Its name or origin
        old: String,
        /// Its new name
        new: String,
    },
}

#[derive(Subcommand)]
pub enum ConfigAction {
    /// Print the settings in force
    Show,
    /// Change one setting, and nothing else in the file
    Set {
        /// The setting
        key: String,
        /// Its value; '' goes back to the default
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
    /// Print the settings file's path
    Path,
    /// Check the settings
    Check,
}

#[derive(Subcommand)]
pub enum ServiceAction {
    /// Write the service's file, and start it
    Install {
        /// Start the server, which has the watcher inside
        #[arg(long)]
        serve: bool,
    },
    /// Stop the service, and remove its file
    Uninstall,
}

#[derive(Subcommand)]
pub enum ModelAction {
    /// Download the model, or go on downloading it, and embed the vault
    Install {
        /// Take it from a folder with config.json, tokenizer.json and model.safetensors
        #[arg(long, value_name = "DIR", alias = "path")]
        from: Option<String>,
        /// The same
        #[arg(value_name = "DIR", conflicts_with = "from")]
        folder: Option<String>,
    },
    /// Delete the model and its vectors
    Remove,
    /// Print which model is in use, and how many notes have vectors
    Status,
}
