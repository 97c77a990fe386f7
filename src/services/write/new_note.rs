//! Makes the file of a new note: its id, its header and its path.

use super::{Flag, Saved};
use crate::{
    base::{
        clock::Moment,
        error::Error,
        secrets,
        text::Source,
        yaml::{Assignment, NewValue},
    },
    domain::{
        note::{
            self, Folder, Header, NotePath, NoteType, Parsed, Status, compose, default_title,
            file_stem, foreign_keys, literal, scope_keys, text_value, title_keys, with_lines,
        },
        scope::Audience,
    },
    storage::{
        index::Record,
        store::{Plan, QueryResult},
        vault::Change,
    },
};

/// A note that is about to be written, with values that have been checked.
pub struct NewNote<'a> {
    pub id: String,
    /// With none, the title is derived from the first line.
    pub title: Option<&'a str>,
    pub note_type: NoteType,
    pub audience: Audience,
    pub status: Status,
    pub time: Moment,
    /// The rest of the header.
    pub keys: Vec<Assignment>,
    pub body: &'a str,
}

impl NewNote<'_> {
    /// Plans the file. The same note always gets the same path and bytes.
    pub fn add_to(self, plan: &mut Plan) -> QueryResult<(Saved, Parsed)> {
        let (saved, parsed, change) = self.compose(plan)?;
        plan.add(change);
        Ok((saved, parsed))
    }

    /// Plans it with the text of `source` as that was typed, comments included, and the owner's own
    /// keys.
    pub fn add_as_copy(self, plan: &mut Plan, source: &Record) -> QueryResult<(Saved, Parsed)> {
        if source.note.has_invalid_text {
            return Err(note::invalid_text_refusal(&source.note.note_path()).into());
        }
        let bytes = plan.bytes(source)?;
        let text = secrets::redact(&Source::decode(&bytes).text).into_owned();
        let header = Header::read(&text).map_err(|problem| problem.refusal(&source.note.path))?;
        let body = text[header.body_start..].trim_matches('\n');
        let (saved, parsed, mut change) = NewNote { body, ..self }.compose(plan)?;
        if let Some(new) = &mut change.after {
            let file = String::from_utf8_lossy(&new.bytes).into_owned();
            new.bytes = with_lines(file, &foreign_keys(&text, &header)).into_bytes();
        }
        plan.add(change);
        Ok((saved, parsed))
    }

    /// Works out the file without adding it to the plan, so that the caller can still drop it.
    pub(super) fn compose(self, plan: &Plan) -> QueryResult<(Saved, Parsed, Change)> {
        let title = match self.title.and_then(text_value) {
            Some(NewValue::Text(title)) => title,
            _ => default_title(self.body),
        };
        let time = text_value(self.time.date_time());
        let mut keys = vec![("id", text_value(&self.id))];
        keys.extend(title_keys(&title, self.body));
        keys.push(("type", text_value(self.note_type.as_str())));
        keys.extend(scope_keys(&self.audience));
        keys.extend([
            ("agent", self.audience.agent.as_ref().and_then(text_value)),
            ("status", text_value(self.status.as_str())),
        ]);
        keys.extend(self.keys);
        keys.extend([("created", time.clone()), ("updated", time)]);
        let bytes = compose(&keys, self.body).into_bytes();

        let stem = file_stem(&self.time.date(), &title, &self.id);
        let path = new_path(plan, self.note_type, self.status, &stem)?;
        // What is written must read back as it was meant, or it is not written.
        let parsed = note::parse(&path, &bytes, self.time).map_err(|_| {
            Error::invalid("the title, tags and other keys are too large for a note's front matter")
                .with_hint("move the long text into the body")
        })?;
        if parsed.note.status != self.status {
            return Err(Error::invalid(
                "the text has Git conflict markers, so it could never be recalled",
            )
            .with_hint("put them inside a code fence")
            .into());
        }
        let mut flags = Flag::all_in(&format!("{title}\n{}", self.body));
        if self.note_type == NoteType::Session {
            // A summary is there to tell how things stand.
            flags.retain(|flag| *flag != Flag::TaskStatus);
        }
        let triggers = parsed.note.triggers.clone();
        let saved = Saved { flags, triggers, ..Saved::at(plan.view, &self.id, &path, self.status) };
        Ok((saved, parsed, Change::create(path, bytes)))
    }
}

/// Returns a free path for a new note: in the inbox if it is a candidate, else in its type's folder.
pub(super) fn new_path(
    plan: &Plan,
    note_type: NoteType,
    status: Status,
    stem: &str,
) -> QueryResult<NotePath> {
    let folder = if status == Status::Candidate { Folder::Inbox } else { Folder::of(note_type) };
    plan.free_path(&plan.view.store.vault.directory(folder), stem, "2", ".md")
}

/// Returns an id such as `learning-2027-02-03-ENDING`.
pub fn new_id(note_type: NoteType, time: Moment, ending: &str) -> String {
    format!("{note_type}-{}-{ending}", time.date())
}

/// Returns the keys that every candidate's header has, with the two checkboxes for Obsidian.
pub fn candidate_keys(confidence: Option<&str>, source: &str) -> Vec<Assignment> {
    vec![
        ("approve", literal(false)),
        ("reject", literal(false)),
        ("confidence", confidence.map_or(text_value("inferred"), literal)),
        ("source", text_value(source)),
    ]
}
