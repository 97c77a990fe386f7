//! Session summaries: the one thing that is active without review.

use super::{
    Saved, guard,
    propose::{NewNote, new_id},
};
use crate::{
    error::Result,
    note::{NoteType, Status, text_value},
    scope::Caller,
    store::Store,
    text::random_hex,
    yaml::Assignment,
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

pub fn save_summary(store: &Store, summary: &Summary) -> Result<Saved> {
    let (caller, body) = (&store.caller, guard::body(store, &summary.text)?);
    let session = summary.session.as_deref().or(caller.session.as_deref()).unwrap_or("unknown");
    store.write("session-summary", |plan| {
        let time = plan.now();
        let note = NewNote {
            id: new_id(NoteType::Session, time, &random_hex()),
            title: summary.title.as_deref().or(Some("Session summary")),
            note_type: NoteType::Session,
            audience: caller.usual_audience(),
            status: Status::Active,
            time,
            keys: keys("agent", Some(session), caller),
            body: &body,
        };
        Ok(note.add_to(plan)?.0)
    })
}

pub fn keys(source: &str, session: Option<&str>, caller: &Caller) -> Vec<Assignment> {
    vec![
        ("confidence", text_value("confirmed")),
        ("source", text_value(source)),
        ("source_session", session.and_then(text_value)),
        ("proposed_by", caller.host.as_ref().and_then(text_value)),
        ("branch", caller.project.branch.as_ref().and_then(text_value)),
    ]
}
