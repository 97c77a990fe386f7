//! How a proposal stands to the notes of its scope.

use serde::Serialize;

use super::Inherited;
use crate::{
    base::{
        text::{Relation, Statement, first_chars},
        words::word_enum,
    },
    domain::{
        note::{Status, StoredNote, default_title, short_id},
        scope::Audience,
        trigger::Triggers,
    },
    services::{
        compare::{are_told_apart, statement},
        recall::{self, NoteName},
    },
    storage::{
        index::{Record, Selection},
        store::{QueryResult, View},
    },
};

/// How many notes are compared with a text, and how many are named.
const COMPARED: usize = 10;
const NAMED: usize = 3;
/// Notes that share this much are worth a reviewer's glance.
const SIMILAR: f64 = 0.4;

word_enum! {
    /// How a proposal stands to the notes of its scope.
    pub enum Verdict ("verdict") {
        /// No note says anything like it.
        New = "new",
        /// A note says the same, so nothing was written.
        Duplicate = "duplicate",
        /// The same was turned down before, so nothing was written.
        Rejected = "rejected",
        /// It adds to a note, or changes it.
        Update = "update",
        /// It contradicts a note.
        Conflict = "conflict",
    }
}

/// A note that is like another.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Related {
    /// The note.
    #[serde(flatten)]
    pub note: NoteName,
    /// How the other stands to it. `new` means that they only share words.
    pub relation: Verdict,
    /// The start of its text.
    pub text: String,
    /// Its triggers and its guard.
    #[serde(flatten)]
    pub triggers: Triggers,
    /// In the review queue, what the candidate would take over from it by replacing it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inherited: Vec<Inherited>,
}

pub struct Alike {
    pub record: Record,
    pub body: String,
    pub verdict: Verdict,
}

impl Alike {
    pub fn is_same(&self) -> bool {
        matches!(self.verdict, Verdict::Duplicate | Verdict::Rejected)
    }

    pub fn related(&self, view: &View) -> Related {
        Related {
            note: NoteName::of(view, &self.record),
            relation: self.verdict,
            text: first_chars(self.body.trim(), 600).to_owned(),
            triggers: self.record.note.triggers.clone(),
            inherited: Vec::new(),
        }
    }
}

/// The notes of the same scope and owner that are like `note` with this `body`, the closest first.
pub fn alike(view: &View, note: &StoredNote, body: &str) -> QueryResult<Vec<Alike>> {
    let audience = note.audience();
    let selection = Selection {
        audiences: view.snapshot.audiences(|other: &Audience| other.is_same(&audience))?,
        statuses: vec![Status::Active, Status::Candidate, Status::Rejected],
        without_sessions: true,
        only_memories: true,
        today: view.today()?,
        ..Selection::default()
    };
    let (ours, bare) = (statement(&note.title, body), Statement::read(body));
    let has_own_title = note.title != default_title(body);
    let mut found = Vec::new();
    for key in recall::most_alike(view.snapshot, &selection, body, COMPARED)? {
        let record = view.snapshot.record(key)?;
        if record.note.path == note.path
            || !view.sees(&record)
            || record.note.retires != note.retires
        {
            continue;
        }
        let text = view.snapshot.body(&record)?;
        // A title that only one of them has tells no difference.
        let (ours, theirs) = if has_own_title {
            (&ours, statement(&record.note.title, &text))
        } else {
            (&bare, Statement::read(&text))
        };
        let old_triggers = &record.note.triggers;
        // A rule may have been rejected for its triggers alone.
        let was_rejected_as_is = old_triggers.is_empty() || *old_triggers == note.triggers;
        let verdict = match (ours.relation_to(&theirs), record.note.status) {
            (Relation::Same, Status::Rejected) if was_rejected_as_is => Verdict::Rejected,
            (_, Status::Rejected) => continue,
            (Relation::Same, _) if old_triggers.cover(&note.triggers) => Verdict::Duplicate,
            _ if are_told_apart(note, &record.note) => Verdict::New,
            (Relation::Contradicts, _) => Verdict::Conflict,
            (Relation::Same | Relation::Updates, _) => Verdict::Update,
            _ if ours.share_in(&theirs) >= SIMILAR => Verdict::New,
            _ => continue,
        };
        found.push(Alike { record, body: text, verdict });
    }
    let order =
        [Verdict::Duplicate, Verdict::Rejected, Verdict::Conflict, Verdict::Update, Verdict::New];
    found.sort_by_key(|alike| {
        (
            order.iter().position(|verdict| *verdict == alike.verdict),
            alike.record.note.status != Status::Active,
        )
    });
    found.truncate(NAMED);
    Ok(found)
}

/// What happened to the note with this id and status, and the command that comes next.
pub fn next_step(
    verdict: Verdict,
    id: &str,
    status: Status,
    related: &[Related],
) -> Option<String> {
    let others = related.iter().filter(|other| other.relation == verdict);
    let names: Vec<String> =
        others.map(|other| format!("{} ({})", other.note.id, other.note.title)).collect();
    let (own, other) = (short_id(id), related.first().map_or("", |other| short_id(&other.note.id)));
    let replace = format!(
        "if it replaces that note, run `mam confirm {own} --supersedes {other}` once the user \
         agrees"
    );
    Some(match (verdict, status) {
        (Verdict::New, Status::Candidate) => {
            format!("new: once the user agrees, run `mam confirm {own}`")
        }
        (Verdict::New, _) => return None,
        (Verdict::Duplicate, Status::Candidate) => format!(
            "duplicate of {id}, which is waiting for review, so nothing was written; once the \
             user agrees, run `mam confirm {own}`"
        ),
        (Verdict::Duplicate, _) => format!(
            "duplicate of {id}, so nothing was written; to change that note, run `mam propose \
             --supersedes {own} --text …`"
        ),
        (Verdict::Rejected, _) => format!(
            "already rejected as {id}, so nothing was written; only if the user has changed their \
             mind, run `mam confirm {own}`"
        ),
        (Verdict::Update, _) => format!("update of {}; {replace}", names.join(", ")),
        (Verdict::Conflict, _) => format!("conflict with {}; {replace}", names.join(", ")),
    })
}
