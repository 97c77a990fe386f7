//! What an agent is given as its conversation goes on: the brief at the start, then only what is
//! new.

mod action;
mod event;
mod explain;
mod fate;
mod guards;
mod prompt;
mod protocol;
mod record;
mod tools;

use std::{fs::File, path::Path, time::Duration};

use self::record::{Conversation, Logged};
pub use self::{
    event::HostEvent,
    explain::{
        Decision, Explanation, HookRun, Preview, RecentConversation, preview, recent, why, why_at,
    },
    fate::Fate,
};
use crate::{
    base::{
        error::{ErrorKind, IoContext, Result},
        fs::{create_private_dir, read_file, replace_file},
        text::{Source, counted, short_hash},
    },
    semantic::vectors::{self, Effort},
    services::{
        recall::{self, PROTOCOL, Question, ToolCall, TriggeredNotes},
        write::{self, Summary},
    },
    storage::{store::Store, usage::Use},
};

/// Below every host's cap on a hook's output, the least of which is 10,000 bytes.
const MOST_BYTES: usize = 9_500;
/// How long a start spends on the vectors of new notes, once it has replied.
const EMBEDDING: Duration = Duration::from_millis(250);
const SHORT_PROTOCOL: &str = "Run `mam protocol` to learn how to use this memory.\n";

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
    /// Its hooks around tools are missing or not trusted, so no trigger will bring a note.
    #[serde(skip)]
    pub lacks_tool_hooks: bool,
}

pub enum Occasion<'a> {
    Start(Start),
    Prompt(&'a str),
    /// A tool is about to run, and a guard can still stop it.
    BeforeTool(ToolCall),
    AfterTool(ToolCall),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    New,
    /// The host may still have what it was given before.
    Resumed,
    Compacted,
}

/// What to give. Nothing is remembered as given until [`Reply::delivered`].
#[derive(Default)]
pub struct Reply {
    /// For the model.
    pub context: String,
    /// Whether the tool call is to be stopped, with `context` as the reason.
    pub is_refusal: bool,
    /// For the person.
    pub message: Option<String>,
    /// The conversation once the host has this reply; `None` if there is nothing to record.
    conversation: Option<Conversation>,
    /// The notes that matched, whether or not they had to be given again.
    used: Use,
    /// Keeps the conversation's other hooks waiting until then.
    _lock: Option<File>,
}

impl Reply {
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

pub fn answer(store: &Store, turn: &Turn) -> Result<Reply> {
    // A start or a prompt goes on without the lock: at worst it repeats a note.
    let lock = || Conversation::lock(store, turn.subagent).ok().flatten();
    let load = || Conversation::load(store, turn.subagent);
    match &turn.occasion {
        Occasion::Start(kind) => {
            let lock = lock();
            Ok(Reply { _lock: lock, ..start(store, turn, load(), *kind, budget(store))? })
        }
        Occasion::Prompt(text) => {
            let lock = lock();
            Ok(Reply { _lock: lock, ..answer_prompt(store, turn, load(), text)? })
        }
        Occasion::BeforeTool(call) => guards::answer(store, turn, &call.action(store)),
        Occasion::AfterTool(call) => action::answer(store, turn, &call.action(store)),
    }
}

/// Whether the answer to this turn will hold the brief.
pub fn gives_brief(store: &Store, turn: &Turn) -> bool {
    match turn.occasion {
        Occasion::Start(_) => true,
        Occasion::Prompt(_) => lacks_brief(&Conversation::load(store, turn.subagent), turn.habits),
        Occasion::BeforeTool(_) | Occasion::AfterTool(_) => false,
    }
}

/// Whether the start came while memory was unavailable or still being indexed, or never came.
fn lacks_brief(conversation: &Conversation, habits: Habits) -> bool {
    let was_skipped =
        habits.may_skip_start && conversation.is_recorded() && conversation.is_blank();
    conversation.is_owed_the_brief || was_skipped
}

fn answer_prompt(
    store: &Store,
    turn: &Turn,
    conversation: Conversation,
    text: &str,
) -> Result<Reply> {
    let budget = budget(store);
    let mut reply = if lacks_brief(&conversation, turn.habits) {
        // Gemini CLI sends no start inside an editor, and there it runs no hooks around tools.
        let lacks_tool_hooks = turn.habits.lacks_tool_hooks || turn.habits.may_skip_start;
        let habits = Habits { lacks_tool_hooks, ..turn.habits };
        let turn = &Turn { habits, subagent: turn.subagent, ..Turn::prompt(text) };
        start(store, turn, conversation, Start::Resumed, budget * 3 / 4)?
    } else {
        Reply { conversation: Some(conversation), ..Reply::default() }
    };
    let so_far = reply.conversation.take().unwrap_or_default();
    let room = budget.saturating_sub(reply.context.len() + 1);
    let prompt::Answer { text: more, conversation, judged } = Question::of_prompt(
        store,
        &prompt::essence(text),
    )
    .consult(store, recall::memories, |view, question| {
        prompt::answer(view, question, turn, so_far.clone(), room, prompt::JUDGED)
    })?;
    let gap = if reply.context.is_empty() || more.is_empty() { "" } else { "\n" };
    reply.context.extend([gap, &more]);
    let matched = judged
        .into_iter()
        .filter(|(_, fate)| *fate != Fate::BelowGate)
        .map(|(judged, _)| judged.found.record.note.id);
    reply.used.ids = matched.collect();
    Ok(Reply { conversation: Some(conversation), ..reply })
}

/// Gives the caller's newest notes their vectors, so that the prompts to come need not wait for
/// them.
pub fn prepare(store: &Store) {
    let _ = vectors::catch_up(store, recall::memories, Effort::Within(EMBEDDING));
}

fn budget(store: &Store) -> usize {
    store.settings.context_budget.min(MOST_BYTES)
}

/// How many bytes a start has for the brief.
pub fn brief_budget(store: &Store) -> usize {
    opening(budget(store)).1
}

/// The protocol that a start has room for, and what is left for the brief.
fn opening(budget: usize) -> (String, usize) {
    let fitting =
        [PROTOCOL, SHORT_PROTOCOL].into_iter().find(|text| text.len() * 2 + 100 <= budget);
    let protocol = fitting.map_or_else(String::new, |text| format!("{text}\n"));
    let room = budget - protocol.len();
    (protocol, room)
}

fn start(
    store: &Store,
    turn: &Turn,
    mut conversation: Conversation,
    kind: Start,
    budget: usize,
) -> Result<Reply> {
    conversation.start_over(kind == Start::Resumed);
    conversation.save();
    unless_held_up(write::recover_receipts(store).map(drop))?;
    let (protocol, room) = opening(budget);
    let tell = |message: &str| format!("\nTell the user once: {message}\n");
    let may_remind = kind != Start::Compacted && turn.subagent.is_none();
    let kept = if turn.habits.shows_messages || budget < 1000 {
        0
    } else {
        tell(&waiting_message(usize::MAX)).len()
    };

    let triggered = if turn.habits.lacks_tool_hooks {
        TriggeredNotes::InPlace
    } else {
        TriggeredNotes::LeftOut
    };
    let (brief, mut conversation, has_unfiled) = store.read(|view| {
        let brief = recall::hook_brief(view, room - kept, triggered)?;
        let mut conversation = conversation.clone();
        conversation.note_standing(&view.snapshot.standing_ids(&recall::memories(view)?)?);
        brief.given.iter().try_for_each(|(record, sections)| {
            conversation.note_given(view, record, sections.clone())
        })?;
        Ok((brief, conversation, !view.snapshot.unfiled()?.is_empty()))
    })?;
    if has_unfiled {
        unless_held_up(write::file_decided(store))?;
    }
    conversation.is_owed_the_brief = false;
    conversation.record(Logged {
        time: store.clock.now().date_time(),
        bytes: protocol.len() + brief.text.len(),
        notes: brief
            .given
            .iter()
            .map(|(record, _)| (record.note.id.clone(), Fate::Given))
            .collect(),
        left_out: brief.left_out,
        ..Logged::default()
    });
    let can_tell = turn.habits.shows_messages || kept > 0;
    let message = (may_remind && can_tell && brief.waiting > 0 && is_first_today(store))
        .then(|| waiting_message(brief.waiting));
    let in_context =
        message.as_deref().filter(|_| !turn.habits.shows_messages).map(tell).unwrap_or_default();
    Ok(Reply {
        context: protocol + &brief.text + &in_context,
        message: message.filter(|_| turn.habits.shows_messages),
        conversation: Some(conversation),
        ..Reply::default()
    })
}

/// A hook skips its writes when the vault is busy or read-only; the next start makes them.
fn unless_held_up(write: Result<()>) -> Result<()> {
    write.or_else(|error| {
        if matches!(error.kind(), ErrorKind::Busy | ErrorKind::Io | ErrorKind::Changed) {
            Ok(())
        } else {
            Err(error)
        }
    })
}

fn waiting_message(count: usize) -> String {
    format!(
        "mam has {} for you to review: say \"review my memories\", or run `mam review`.",
        counted(count, "proposal")
    )
}

/// Whether the person has yet to hear of the waiting candidates today. From now on they have.
fn is_first_today(store: &Store) -> bool {
    let (path, today) = (store.vault.state.join("reminded"), store.clock.today().date());
    read_file(&path).ok().as_deref() != Some(today.as_bytes())
        && create_private_dir(&store.vault.state)
            .and_then(|()| std::fs::write(&path, today))
            .is_ok()
}

/// Keeps a summary file's text as a receipt, once for each time that the file is written. It stays
/// where it is, and must not pass for the work of every later turn, conversation and project.
pub fn take_summary_file(store: &Store, path: &Path) -> Result<()> {
    let bytes = read_file(path).or_cannot("read", path)?;
    let version = short_hash(
        format!("{:?}", (path.metadata().and_then(|file| file.modified()).ok(), &bytes)).as_bytes(),
        16,
    );
    let record = store
        .vault
        .state
        .join("conversations")
        .join(format!("summary-{}", short_hash(path.as_os_str().as_encoded_bytes(), 16)));
    if read_file(&record).ok().as_deref() != Some(version.as_bytes()) {
        write::save_receipt(store, &Summary::new(Source::decode(&bytes).text))?;
    }
    // Written each time, so that it is not cleared away as old while the file is still offered.
    replace_file(&record, version.as_bytes())
}
