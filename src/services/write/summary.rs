//! Session summaries: the one thing that is active without review.

use super::{
    Saved,
    lifecycle::{links_to, retire_replaced},
    new_note::{NewNote, new_id},
    validate,
};
use crate::{
    base::{error::Result, text::random_hex, yaml::Assignment},
    domain::{
        note::{NoteType, SUMMARY_TITLE, Status, list_value, text_value},
        scope::{Caller, Scope, is_conversation_id},
    },
    storage::{
        index::Selection,
        store::{Plan, QueryResult, Store},
    },
};

/// What a session did, for the next one in the same project.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The outcome, decisions, open questions and next action.
    pub text: String,
    /// A title.
    pub title: Option<String>,
    /// The conversation, if not the caller's.
    pub session: Option<String>,
}

impl Summary {
    /// A summary with this text.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// Saves a summary as an active note, in place of its conversation's earlier one.
pub fn save_summary(store: &Store, summary: &Summary) -> Result<Saved> {
    validate::summary_author(&store.caller)?;
    let caller = &store.caller;
    let body = validate::body(store, &summary.text)?;
    let session = summary.session.as_deref().or(caller.session.as_deref()).unwrap_or("unknown");
    // A caller may label its summary with another conversation, but not replace that one's.
    let is_own_session = caller.session.as_deref().is_none_or(|own| own == session);
    let replaced_session = if is_own_session { Some(session) } else { None };
    store.write("session-summary", |plan| {
        let time = plan.now();
        let note = NewNote {
            id: new_id(NoteType::Session, time, &random_hex()),
            title: summary.title.as_deref().or(Some(SUMMARY_TITLE)),
            note_type: NoteType::Session,
            audience: caller.usual_audience(),
            status: Status::Active,
            time,
            keys: keys("agent", Some(session), caller),
            body: &body,
        };
        add_summary(plan, note, replaced_session)
    })
}

/// Plans a summary. It supersedes the earlier ones of its own project and conversation, and no
/// others.
pub fn add_summary(
    plan: &mut Plan,
    mut note: NewNote,
    session: Option<&str>,
) -> QueryResult<Saved> {
    let mut earlier = Vec::new();
    if let Some(session) = session.filter(|session| is_conversation_id(session)) {
        let audiences = plan.view.snapshot.audiences(|audience| {
            audience.scope == Scope::Project && audience.is_same(&note.audience)
        })?;
        let same = Selection {
            audiences,
            statuses: vec![Status::Active],
            note_type: Some(NoteType::Session),
            session: Some(session.to_owned()),
            ..Selection::default()
        };
        earlier = plan.view.snapshot.newest(&same, usize::MAX)?;
        earlier.retain(|old| old.note.updated <= note.time);
    }
    let links = links_to(plan, &earlier)?;
    note.keys.push(("supersedes", list_value(links)));
    let time = note.time;
    let (saved, parsed) = note.add_to(plan)?;
    let replaced = earlier.into_iter().map(|old| (old, Status::Superseded)).collect();
    retire_replaced(plan, &parsed.note.note_path(), &saved.id, replaced, Some(time))?;
    Ok(saved)
}

/// Returns the keys that say where a summary came from.
pub fn keys(source: &str, session: Option<&str>, caller: &Caller) -> Vec<Assignment> {
    vec![
        ("confidence", text_value("confirmed")),
        ("source", text_value(source)),
        ("source_session", session.and_then(text_value)),
        ("proposed_by", caller.host.as_ref().and_then(text_value)),
        ("branch", caller.project.branch.as_ref().and_then(text_value)),
    ]
}
