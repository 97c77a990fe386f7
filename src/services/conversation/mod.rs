//! What an agent is given as its conversation goes on: the brief at the start, then only what is
//! new.

mod action;
mod action_preview;
mod event;
mod explain;
mod fate;
mod fixes;
mod guards;
pub mod housekeeping;
mod news;
mod notices;
mod prompt;
mod protocol;
mod record;
mod remedy;
mod repeats;
mod shapes;
mod start;
mod summary_file;
mod tools;
pub mod workplace;

use std::{fs::File, time::Duration};

use self::record::Conversation;
pub use self::{
    action_preview::{ActionPreview, preview_action},
    event::HostEvent,
    explain::{
        Decision, Explanation, HookRun, Preview, RecentConversation, preview, recent, why, why_at,
    },
    fate::Fate,
    shapes::EventShapes,
    summary_file::take_summary_file,
};
use crate::{
    base::error::Result,
    domain::prompt::{searchable_part, typed_part},
    semantic::vectors::{self, Effort},
    services::recall::{self, Features, Question, ToolCall},
    storage::{store::Store, usage::Use},
};

/// How long a start spends on the vectors of new notes, once it has replied.
const EMBEDDING: Duration = Duration::from_millis(250);

/// One moment in a conversation at which a hook runs.
pub struct Turn<'a> {
    pub occasion: Occasion<'a>,
    /// The subagent, which has a context of its own.
    pub subagent: Option<&'a str>,
    pub habits: Habits,
}

impl<'a> Turn<'a> {
    /// A prompt to the main agent of a host with no odd habits.
    pub fn prompt(text: &'a str) -> Self {
        Self { occasion: Occasion::Prompt(text), subagent: None, habits: Habits::default() }
    }
}

/// How hosts differ, as their adapters say.
#[derive(Clone, Copy, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Habits {
    /// It can show the person a message that the model does not see.
    pub shows_messages: bool,
    /// It drops old context without an event.
    pub compacts_silently: bool,
    /// In some modes it sends prompts with no start before them.
    pub may_skip_start: bool,
    /// In those modes it runs no hooks around tools either.
    pub skips_tool_hooks_too: bool,
    /// Its first prompt can come before the start.
    pub may_start_late: bool,
    /// It sends a prompt with no text after each tool.
    pub sends_empty_prompts: bool,
    /// Its hooks around tools are missing or not trusted, so no trigger will bring a note.
    #[serde(skip)]
    pub lacks_tool_hooks: bool,
    /// It lacks them although its adapter has some, which the person can mend.
    #[serde(skip)]
    pub needs_tool_hooks: bool,
}

/// Why a hook runs.
pub enum Occasion<'a> {
    Start(Start),
    Prompt(&'a str),
    /// A tool is about to run, and a guard can still stop it.
    BeforeTool(ToolCall),
    AfterTool(ToolCall),
    /// The host drops what it was given, and takes no reply to that.
    Compaction,
}

/// How a conversation starts.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    New,
    /// The host may still have what it was given before.
    Resumed,
    /// The host has just summarized its context, and so lost what it was given.
    Compacted,
}

/// What to give. Nothing is remembered as given until [`HookReply::delivered`].
#[derive(Default)]
pub struct HookReply {
    /// For the model.
    pub context: String,
    /// Whether the tool call is to be stopped, with `context` as the reason.
    pub is_refusal: bool,
    /// For the person.
    pub message: Option<String>,
    /// Whether a rule's file has changed in a way that the queue does not show yet.
    pub has_source_changes: bool,
    /// Whether receipts or ticked notes are waiting.
    pub needs_housekeeping: bool,
    /// The conversation once the host has this reply; `None` if there is nothing to record.
    conversation: Option<Conversation>,
    /// The notes that matched, whether or not they had to be given again.
    used: Use,
    /// Keeps the conversation's other hooks waiting until then.
    _lock: Option<File>,
}

impl HookReply {
    /// Records what the host was given, and how long that took.
    pub fn delivered(mut self, store: &Store, took: Duration) {
        if self.conversation.is_none() && self.context.is_empty() {
            return;
        }
        if let Some(conversation) = &self.conversation {
            conversation.save();
        }
        self.used.characters = self.context.chars().count();
        self.used.microseconds = u64::try_from(took.as_micros()).ok();
        self.used.record(store);
    }
}

/// Decides what an agent is given at one moment of its conversation.
pub fn answer(store: &Store, turn: &Turn) -> Result<HookReply> {
    // A start or a prompt goes on even if it cannot get the lock: at worst it repeats a note.
    let lock = || Conversation::lock(store, turn.subagent).ok().flatten();
    let load = || Conversation::load(store, turn.subagent);
    match &turn.occasion {
        Occasion::Start(kind) => {
            let lock = lock();
            let conversation = load();
            let has_brief = !conversation.is_blank() && !conversation.is_owed_the_brief;
            if turn.habits.may_start_late && *kind == Start::New && has_brief {
                return Ok(HookReply::default());
            }
            let reply =
                start::answer(store, turn, conversation, *kind, recall::hook_budget(store))?;
            Ok(HookReply { _lock: lock, ..reply })
        }
        Occasion::Compaction => {
            let _lock = lock();
            let mut conversation = load();
            conversation.start_over(false);
            conversation.save();
            Ok(HookReply::default())
        }
        Occasion::Prompt("") if turn.habits.sends_empty_prompts => Ok(HookReply::default()),
        Occasion::Prompt(text) => {
            let lock = lock();
            let reply = answer_prompt(store, turn, load(), text)?;
            Ok(HookReply { _lock: lock, ..reply })
        }
        Occasion::BeforeTool(call) => guards::answer(store, turn, &call.action(store)),
        Occasion::AfterTool(call) => {
            let line = call.attempt().and_then(|attempt| fixes::after(store, turn, &attempt));
            action::answer(store, turn, &call.action(store), line.unwrap_or_default())
        }
    }
}

/// Whether the answer to this turn will hold the brief.
pub fn gives_brief(store: &Store, turn: &Turn) -> bool {
    match turn.occasion {
        Occasion::Start(_) => true,
        Occasion::Prompt(_) => lacks_brief(&Conversation::load(store, turn.subagent), turn.habits),
        Occasion::BeforeTool(_) | Occasion::AfterTool(_) | Occasion::Compaction => false,
    }
}

/// Whether the start came while memory was unavailable or still being indexed, or never came.
fn lacks_brief(conversation: &Conversation, habits: Habits) -> bool {
    let was_skipped =
        habits.may_skip_start && conversation.is_recorded() && conversation.is_blank();
    conversation.is_owed_the_brief || was_skipped
}

/// Answers a prompt, with the brief first if the conversation has not had it.
fn answer_prompt(
    store: &Store,
    turn: &Turn,
    conversation: Conversation,
    text: &str,
) -> Result<HookReply> {
    let budget = recall::hook_budget(store);
    let mut reply = if lacks_brief(&conversation, turn.habits) {
        let lacks_tool_hooks = turn.habits.lacks_tool_hooks || turn.habits.skips_tool_hooks_too;
        let habits = Habits { lacks_tool_hooks, ..turn.habits };
        let turn = &Turn { habits, subagent: turn.subagent, ..Turn::prompt(text) };
        start::answer(store, turn, conversation, Start::Resumed, budget * 3 / 4)?
    } else {
        HookReply { conversation: Some(conversation), ..HookReply::default() }
    };
    let so_far = reply.conversation.take().unwrap_or_default();
    let room = budget.saturating_sub(reply.context.len() + 1);
    let typed = typed_part(text);
    let mut question = Question::of_prompt(store, &searchable_part(&typed));
    let (answer, has_source_changes) =
        question.consult(store, recall::memories, |view, question| {
            let answer =
                prompt::answer(view, question, &typed, turn, so_far.clone(), room, prompt::JUDGED)?;
            Ok((answer, view.source_changes()?.needs_writing()))
        })?;
    let prompt::PromptAnswer { text: block, conversation, judged, repeated } = answer;
    if !reply.context.is_empty() && !block.is_empty() {
        reply.context.push('\n');
    }
    reply.context += &block;
    reply.used.repeated.extend(repeated.map(|id| id.to_string()));
    for (note, fate) in judged {
        if fate == Fate::Given {
            reply.used.at_prompt.push(note.found.record.note.id.to_string());
        }
        if fate != Fate::BelowGate {
            reply.used.ids.push(note.found.record.note.id.to_string());
        }
    }
    Ok(HookReply { conversation: Some(conversation), has_source_changes, ..reply })
}

/// Returns the id of each note that the gate judges for a prompt, and what it measures.
pub fn gate_features(store: &Store, prompt: &str) -> Result<Vec<(String, Features)>> {
    let mut question = Question::of_prompt(store, &searchable_part(&typed_part(prompt)));
    let judged = question.consult(store, recall::memories, |view, question| {
        recall::judge(view, &recall::memories_for_prompt(view)?, question, prompt::JUDGED)
    })?;
    Ok(judged.into_iter().map(|it| (it.found.record.note.id.to_string(), it.features)).collect())
}

/// Gives the caller's newest notes their vectors, so that the prompts to come need not wait for
/// them. It also clears away the indexes of checkouts that are gone.
pub fn prepare(store: &Store) {
    store.index.delete_those_of_lost_checkouts();
    let _ = vectors::catch_up(store, recall::confirmed, Effort::Within(EMBEDDING));
}
