//! Why an agent knew, or did not know, a note. It asks the hooks' own code, and changes nothing.

use serde::Serialize;

use super::{
    Fate, Turn, prompt,
    record::{Conversation, Logged},
    remedy::Remedy,
};
use crate::{
    base::error::Result,
    domain::{
        note::{NoteType, Status, StoredNote},
        prompt::{searchable_part, typed_part},
        scope::Reach,
        trigger::{Cause, Guard},
    },
    services::recall::{
        self, Activity, Judged, Opening, Parts, Question, TriggeredNotes, brief_budget, hook_budget,
    },
    storage::{
        index::{BriefTier, Record},
        store::{QueryResult, Store, View},
        usage::ActionCounts,
    },
};

/// How far down a ranking a note is looked for, and how many notes a preview explains.
const DEPTH: usize = 200;
const PREVIEWED: usize = 12;
/// How many of the latest conversations are listed.
const CONVERSATIONS: usize = 3;

/// What became of one note.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Decision {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// What became of it.
    pub reason: Fate,
    /// Its place among the notes for the prompt or the action, counting from 1.
    pub rank: Option<usize>,
    /// Its score.
    pub score: Option<f64>,
    /// What that is made of.
    pub parts: Option<Parts>,
    /// The gate's estimate, from 0 to 1, that it bears on the prompt.
    pub confidence: Option<f64>,
    /// The root of its checkout, if it is a repository's note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// Whether its paths and commands stop a call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub guards: bool,
}

/// Why an agent here is, or is not, given one note.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Explanation {
    /// For the prompt or, if none was given, for the start of a conversation.
    #[serde(flatten)]
    pub decision: Decision,
    /// The same as a sentence, with what would change it.
    pub message: String,
    /// Whether a new conversation has it from the start.
    pub in_brief: bool,
    /// How often it has helped at a tool call.
    #[serde(flatten)]
    pub actions: ActionCounts,
    /// Why ranking may be worse than it could be.
    pub degraded: Vec<String>,
    /// The message for a door that has no command line.
    #[serde(skip)]
    plain_message: String,
}

/// What a new conversation would be given.
#[derive(Clone, Debug, Default, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Preview {
    /// The text at its start.
    pub start: String,
    /// The notes in that.
    pub brief: Vec<Decision>,
    /// How many did not fit there.
    pub left_out: usize,
    /// The text for its first prompt.
    pub text: String,
    /// The best notes for that prompt, in or out.
    pub notes: Vec<Decision>,
    /// The most bytes in either text.
    pub budget: usize,
    /// Why ranking may be worse than it could be.
    pub degraded: Vec<String>,
}

/// One of the latest conversations here.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct RecentConversation {
    /// The program that ran the agent.
    pub host: Option<String>,
    /// Its latest hooks, oldest first.
    pub hooks: Vec<HookRun>,
}

/// What one hook gave, and what it cut.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct HookRun {
    /// When it ran.
    pub time: String,
    /// Which prompt it answered, counting from 1; `None` for a start.
    pub prompt: Option<usize>,
    /// Whether it answered a tool call that followed that prompt.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub action: bool,
    /// The size of its text.
    pub bytes: usize,
    /// The notes that it gave or held back.
    pub notes: Vec<Decision>,
    /// How many notes did not fit in the brief.
    pub left_out: usize,
    /// Why ranking may have been worse than it could be.
    pub degraded: Vec<String>,
}

impl Explanation {
    /// The explanation with a message that names no command-line flag.
    pub(crate) fn in_plain_words(mut self) -> Self {
        self.message = self.plain_message.clone();
        self
    }

    /// Explains a `decision`. `detail` is the reason for it, as part of a sentence.
    fn new(
        store: &Store,
        decision: Decision,
        detail: &str,
        remedy: Option<Remedy>,
        in_brief: bool,
    ) -> Self {
        let mut message = format!("{}: {detail}", decision.reason.describe());
        let mut plain_message = message.clone();
        if let Some(remedy) = remedy {
            message += &format!("; {}", remedy.command_line_words());
            plain_message += &format!("; {}", remedy.plain_words());
        }
        let actions = ActionCounts::of_note(store, &decision.id);
        Self { decision, message, in_brief, actions, degraded: Vec::new(), plain_message }
    }
}

impl Decision {
    pub(super) fn of(note: &StoredNote, reason: Fate) -> Self {
        Self {
            id: note.id.to_string(),
            title: note.title.clone(),
            reason,
            rank: None,
            score: None,
            parts: None,
            confidence: None,
            repository: note.checkout().map(str::to_owned),
            guards: note.is_guarding(),
        }
    }

    fn judged((place, (judged, reason)): (usize, &(Judged, Fate))) -> Self {
        let parts = judged.found.parts.rounded();
        Self {
            rank: Some(place + 1),
            score: Some(recall::rounded(parts.sum())),
            parts: Some(parts),
            confidence: Some(recall::rounded(judged.confidence)),
            ..Self::of(&judged.found.record.note, *reason)
        }
    }
}

/// Says why an agent here is, or is not, given a note: for this prompt, or else in the brief.
pub fn why(store: &Store, name: &str, prompt: Option<&str>) -> Result<Explanation> {
    let mut conversation = Conversation::load(store, None);
    if conversation.is_blank() {
        conversation = Conversation::latest(store, 1).pop().unwrap_or_default();
    }
    let typed = typed_part(prompt.unwrap_or_default());
    let text = searchable_part(&typed);
    Question::of_prompt(store, &text).consult(store, recall::memories, |view, question| {
        let record = view.find(name)?;
        let in_brief = is_in_brief(view, &record)?;
        let (decision, detail) = if prompt.is_none() {
            let (reason, detail) = fate_at_start(view, &record, in_brief);
            (Decision::of(&record.note, reason), detail)
        } else if let Some((reason, detail)) = obstacle_to_prompt(view, &record)? {
            (Decision::of(&record.note, reason), detail)
        } else {
            let turn = Turn::prompt(&text);
            let budget = hook_budget(store);
            let answer = prompt::answer(
                view,
                question,
                &question.text,
                &turn,
                conversation.clone(),
                budget,
                DEPTH,
            )?;
            let mut judged = answer.judged.iter().enumerate();
            let decision = match judged.find(|(_, (note, _))| note.found.record.key == record.key) {
                Some(judged) => Decision::judged(judged),
                None => Decision::of(&record.note, Fate::NoMatch),
            };
            let detail = for_prompt(decision.reason).to_owned();
            (decision, detail)
        };
        let remedy = match decision.reason {
            Fate::Expired => Some(Remedy::Renew(record.note.short_id().to_owned())),
            Fate::Pointer | Fate::BelowGate | Fate::NoMatch => Some(Remedy::AddCue),
            _ => None,
        };
        let explanation = Explanation::new(store, decision, &detail, remedy, in_brief);
        Ok(Explanation { degraded: question.degraded(), ..explanation })
    })
}

fn is_in_brief(view: &View, record: &Record) -> QueryResult<bool> {
    let brief = recall::hook_brief(view, brief_budget(view.store), TriggeredNotes::LeftOut)?;
    Ok(brief.given.iter().any(|(given, _)| given.key == record.key))
}

/// What becomes of a note at the start of a conversation, and why.
fn fate_at_start(view: &View, record: &Record, in_brief: bool) -> (Fate, String) {
    match obstacle(view, record) {
        // The latest summary opens the brief.
        Some((Fate::SearchOnly, _)) | None if in_brief => {
            (Fate::Given, "it is in the brief".to_owned())
        }
        Some(obstacle) => obstacle,
        None if view.loaded_by_host().is_ok_and(|keys| keys.contains(&record.key)) => {
            (Fate::LoadedByHost, "this host reads the file that holds its rule".to_owned())
        }
        None if BriefTier::of(&record.note) > BriefTier::Plain => {
            (Fate::AtAction, format!("it comes with its {}", trigger_list(&record.note)))
        }
        None => {
            let detail = "it does not fit in the brief, so only a prompt that it bears on gets it; \
                          `mam pin` puts it first";
            (Fate::OverBudget, detail.to_owned())
        }
    }
}

/// Why an agent that does `activity` is, or is not, given a note.
pub fn why_at(store: &Store, name: &str, activity: &Activity) -> Result<Explanation> {
    let action = activity.action(store);
    store.read(|view| {
        let record = view.find(name)?;
        let note = &record.note;
        let matched = recall::matched_notes(view, &action, recall::memories)?;
        let place = matched.iter().position(|matched| matched.key == record.key);
        let lifted_until = store.lifted_until(note);
        let (reason, mut detail) = match (obstacle(view, &record), place) {
            (None | Some((Fate::Reworded, _)), _)
                if note.triggers.stops(&action) && lifted_until.is_none() =>
            {
                (Fate::Stopped, for_guard(note.triggers.guard).to_owned())
            }
            (Some(obstacle), _) => obstacle,
            (None, Some(place)) => (Fate::Given, for_cause(matched[place].cause, place)),
            (None, None) if note.triggers.can_match() => {
                (Fate::NoMatch, format!("it waits for its {}", trigger_list(note)))
            }
            (None, None) => (Fate::NoMatch, "it has no trigger".to_owned()),
        };
        if let Some(until) = lifted_until {
            detail += &format!("; its guard is lifted until {}", until.date_time());
        } else if !note.unconfirmed_guard.is_off() {
            detail += "; its guard came with an import, and waits in `mam review`";
        }
        let remedy = match reason {
            Fate::Expired => Some(Remedy::Renew(note.short_id().to_owned())),
            Fate::NoMatch if !note.triggers.can_match() => Some(Remedy::AddTrigger),
            _ => None,
        };
        let decision =
            Decision { rank: place.map(|place| place + 1), ..Decision::of(note, reason) };
        Ok(Explanation::new(store, decision, &detail, remedy, is_in_brief(view, &record)?))
    })
}

fn trigger_list(note: &StoredNote) -> String {
    note.triggers.review_lines().join("; ")
}

fn for_guard(guard: Guard) -> &'static str {
    match guard {
        Guard::Always => "its guard stops such a call every time, unless `mam lift ID` lifts it",
        _ => "its guard stops the first such call of a conversation",
    }
}

/// Why the note at this `place` among an action's notes matches it.
fn for_cause(cause: Cause, place: usize) -> String {
    let reason = match cause {
        Cause::Path(_) => "one of its paths or citations matches the file",
        Cause::Command(_) => "one of its commands matches",
        Cause::Lesson => "its text repeats the error",
        Cause::Error(_) => "one of its errors is in the output",
    };
    if place < super::action::MOST_NOTES {
        return reason.to_owned();
    }
    format!("{reason}, but {place} notes are more specific, so it may wait for a later call")
}

/// What keeps a note from every prompt here. A recent summary of another conversation may pass.
fn obstacle_to_prompt(view: &View, record: &Record) -> QueryResult<Option<(Fate, String)>> {
    if recall::memories_for_prompt(view)?.but_sessions.contains(&record.key) {
        return Ok(None);
    }
    Ok(obstacle(view, record))
}

/// What keeps a note from being given as memory here. Being a summary is one such thing.
fn obstacle(view: &View, record: &Record) -> Option<(Fate, String)> {
    let note = &record.note;
    let id = note.short_id();
    let only_asked = "a prompt is never given reference, nor any summary but a recent one of another conversation";
    Some(match recall::current_status(view, note) {
        Status::Reference => (Fate::SearchOnly, only_asked.to_owned()),
        Status::Expired => (
            Fate::Expired,
            format!(
                "it held until {}",
                note.expires.map(|day| day.to_string()).unwrap_or_default()
            ),
        ),
        Status::Candidate => {
            (Fate::Inactive, format!("it is a candidate; `mam confirm {id}` makes it memory"))
        }
        Status::Shared => {
            (Fate::Inactive, "the repository's version of it is given in its place".to_owned())
        }
        Status::Conflict | Status::Unknown => {
            (Fate::Inactive, format!("its status is {}; `mam doctor` says why", note.status))
        }
        Status::Active if !view.store.caller.sees(&note.audience(), Reach::Own) => {
            let scope = note.scope_name().map_or_else(
                || "no clear scope".to_owned(),
                |name| format!("the {} {name}", note.scope),
            );
            (Fate::OtherScope, format!("it belongs to {scope}, and an agent here is not in that"))
        }
        Status::Active if note.note_type == NoteType::Session => {
            (Fate::SearchOnly, only_asked.to_owned())
        }
        Status::Active if view.is_withheld(record.key, note).unwrap_or(false) => {
            let detail =
                "its rule has changed in its file, and the new wording waits in `mam review`";
            (Fate::Reworded, detail.to_owned())
        }
        Status::Active if note.retires.is_empty() => return None,
        Status::Active => (Fate::Inactive, "it only retires another note".to_owned()),
        other => (Fate::Inactive, format!("it is {other}")),
    })
}

fn for_prompt(fate: Fate) -> &'static str {
    match fate {
        Fate::Given => "it is a sure match",
        Fate::Pointer => "it is a doubtful match, so one line names it",
        Fate::AlreadyGiven => {
            "the latest conversation here has had it, and a hook does not repeat itself"
        }
        Fate::OverBudget => "it matches, but the block is full; see `context_budget`",
        Fate::BelowGate => "it shares too little with the prompt, or others share more",
        _ => "it shares nothing that counts with the prompt",
    }
}

/// Shows what a new conversation would be given at its start and for this first prompt.
pub fn preview(store: &Store, prompt: &str) -> Result<Preview> {
    if store.caller.off {
        let message = "mam is switched off in this folder, so its hooks give nothing";
        let degraded = vec![message.to_owned()];
        return Ok(Preview { budget: hook_budget(store), degraded, ..Preview::default() });
    }
    let typed = typed_part(prompt);
    let text = searchable_part(&typed);
    let Opening { protocol, room } = Opening::within(hook_budget(store));
    Question::of_prompt(store, &text).consult(store, recall::memories, |view, question| {
        let brief = recall::hook_brief(view, room, TriggeredNotes::LeftOut)?;
        let mut conversation = Conversation::default();
        for (record, sections) in &brief.given {
            conversation.record_given(view, record, sections.clone())?;
        }
        let answer = prompt::answer(
            view,
            question,
            &typed,
            &Turn::prompt(&text),
            conversation,
            hook_budget(store),
            PREVIEWED,
        )?;
        Ok(Preview {
            start: format!("{protocol}{}", brief.text),
            brief: brief
                .given
                .iter()
                .map(|(record, _)| Decision::of(&record.note, Fate::Given))
                .collect(),
            left_out: brief.left_out,
            notes: answer.judged.iter().enumerate().map(Decision::judged).collect(),
            text: answer.text,
            budget: hook_budget(store),
            degraded: question.degraded(),
        })
    })
}

/// Lists the latest conversations here, newest first. Notes that the caller may not see, or that
/// are gone, are left out.
pub fn recent(store: &Store) -> Result<Vec<RecentConversation>> {
    let conversations = Conversation::latest(store, CONVERSATIONS);
    store.read(|view| {
        let mut recent = Vec::new();
        for conversation in &conversations {
            let mut hooks = Vec::new();
            for logged in &conversation.log {
                hooks.push(hook_run(view, logged)?);
            }
            recent.push(RecentConversation { host: conversation.host.clone(), hooks });
        }
        Ok(recent)
    })
}

fn hook_run(view: &View, logged: &Logged) -> QueryResult<HookRun> {
    let mut notes = Vec::new();
    for (id, fate) in &logged.notes {
        if let Some(record) = view.snapshot.with_id(id)?.iter().find(|record| view.sees(record)) {
            notes.push(Decision::of(&record.note, *fate));
        }
    }
    let Logged { time, prompt, is_action, bytes, left_out, degraded, .. } = logged.clone();
    Ok(HookRun { time, prompt, action: is_action, bytes, notes, left_out, degraded })
}
