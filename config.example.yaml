# Settings for mam. Every key is optional, and the values shown are the defaults.
#
# `mam config path` says where this file goes, and `mam config set KEY VALUE` changes one key.
# A variable such as AGENT_MEMORY_VAULT overrides that file, and `mam --config FILE` overrides both.

# The folder of notes: an Obsidian vault of its own, a folder inside yours, or your whole vault.
vault: ~/Documents/Obsidian/AgentMemory

# The index and the history of changes. Keep it out of synced folders. The default is under
# XDG_DATA_HOME if that is set, and under %LOCALAPPDATA% on Windows.
# state_dir: ~/.local/share/multi-agent-memory

# Another place for the index. Its file is named after this one's stem, the vault and the format.
# index_path: ~/.cache/mam/memory.sqlite3

# How many notes a search gives, from 1 to 100.
recall_limit: 8

# The most UTF-8 bytes in one block of context. A hook's block includes the protocol.
context_budget: 9000

# Read-only reference: found by a search, never put in the brief. Relative paths start at the vault.
include: []
# include: [Notes, ~/work/handbook]

# Scopes by folder or by Git origin. A pattern covers what lies below it, `*` stands for any text,
# and the longest pattern wins. `off` marks a place where hooks give and keep nothing.
# folders:
#   ~/work/acme: {workspace: acme}
#   ~/work/acme/mono/billing: {project: billing}
#   github.com/acme/*: {tenant: acme}
#   ~/private: off

# Your name in the `user` scope, for a vault that several people share.
# user: me

# `human` lets a note be confirmed or edited only at a terminal's prompt, on the page, or in Obsidian.
# No variable and no --config file can take it back.
confirm_by: anyone

# How long, and up to what size, changes are kept for `mam history` and `mam undo`. The latest always is.
history_days: 30
history_megabytes: 200

# Whether to count, on this machine, when notes are given or read. Without it no note ever fades.
track_usage: true

# After how many days without use a note's vitality is halved. It has faded after three times that.
half_life_days: 30

# Whether what Claude Code, Codex, Gemini CLI and Hermes write into their own memory files becomes
# candidates.
follow: false

# The Git repository through which `mam sync` carries the memory folders.
# sync_remote: git@example.com:me/memory.git

# How often the watcher syncs. Unless this is set, only `mam sync` does.
# sync_every: 15m

# For `mam bot telegram`: its token or a variable that holds it, the numeric ids of the users whom it
# answers, and the Bot API's address.
# telegram_token: $TELEGRAM_BOT_TOKEN
# telegram_users: [123456789]
# telegram_api_url: https://api.telegram.org

# Whether `mam recover` updates the adapters that an earlier version installed, if they are unedited.
auto_sync_adapters: true

# The port of `mam serve` and `mam ui`.
port: 4737

# An OpenAI-compatible embeddings service, used in place of the local model. It is sent your notes
# and queries, with secrets masked. A key may be written as $VARIABLE.
# embedding_url: https://api.openai.com/v1
# embedding_model: text-embedding-3-small
# embedding_key: $OPENAI_API_KEY
# Asked of the service, and checked in each reply.
# embedding_dimensions: 512

# A service with the usual /rerank route, which orders the best 20 results again.
# rerank_url: http://127.0.0.1:8080/v1
# rerank_model: bge-reranker-v2-m3
# rerank_key: $RERANK_KEY

# How many seconds a request to either may take.
provider_timeout: 10

# Whether hooks use them too, which sends them a part of every prompt.
providers_in_hooks: false

# A language model on an OpenAI-compatible endpoint, for long proposals, close verdicts and
# `mam tidy --dream`. The preset is deepseek, openai or local (Ollama); the other keys override it.
# llm_preset: deepseek
# llm_url: http://127.0.0.1:8080/v1
# llm_model: deepseek-flash
# llm_key: $DEEPSEEK_API_KEY
llm_timeout: 30
