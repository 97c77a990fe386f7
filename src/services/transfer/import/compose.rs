//! Writes the file of the note that a checked record becomes.

use super::record::SourceRecord;
use crate::{
    base::{
        clock::Moment,
        error::{Error, Result},
        secrets,
        yaml::{Assignment, NewValue},
    },
    domain::{
        note::{
            self, GUARD_CONFIRMED, Header, NotePath, NoteType, Parsed, Provenance, Status,
            foreign_keys_without, list_value, literal, scope_keys, text_value, title_keys,
            trigger_keys, with_lines,
        },
        scope::Audience,
    },
    services::write::validate,
};

/// A record, and everything that has been decided about it.
pub struct PlannedNote<'a> {
    pub record: &'a SourceRecord,
    pub id: String,
    pub title: String,
    pub note_type: NoteType,
    pub audience: &'a Audience,
    pub status: Status,
    pub created: Moment,
    /// The origin and the links.
    pub keys: Vec<Assignment>,
}

impl PlannedNote<'_> {
    /// Composes the file, and returns it with what it parses as. A file that does not read back
    /// with the status and the scope that were meant is refused.
    pub fn file(&self, path: &NotePath) -> Result<(Vec<u8>, Parsed)> {
        let text =
            with_lines(note::compose(&self.header()?, &self.record.text), &self.other_keys());
        let parsed = note::parse(path, text.as_bytes(), self.created).map_err(|_| {
            Error::invalid("the title, tags and other keys are too large for a note's front matter")
                .with_hint("move the long text into the body")
        })?;
        if parsed.note.status != self.status || parsed.note.scope != self.audience.scope {
            return Err(Error::invalid(
                "the text has Git conflict markers or stray front matter, so it could never be \
                 recalled",
            )
            .with_hint("put those lines inside a code fence"));
        }
        Ok((text.into_bytes(), parsed))
    }

    /// Returns the keys of the note's front matter, in the order in which they are written.
    fn header(&self) -> Result<Vec<Assignment>> {
        let record = self.record;
        let text = |value: &Option<String>| value.as_ref().and_then(text_value);
        let is_candidate = self.status == Status::Candidate;
        let checkbox = if is_candidate { literal(false) } else { None };

        // They are about the source's repository, so they get no anchor in the caller's.
        let cites =
            record.cites.iter().map(|cite| Ok(validate::citation(cite, |_| false)?.to_string()));
        let mut keys = vec![("id", text_value(&self.id))];
        keys.extend(title_keys(&self.title, &record.text));
        keys.push(("type", text_value(self.note_type.as_str())));
        keys.extend(scope_keys(self.audience));
        keys.extend([
            ("agent", text(&self.audience.agent)),
            ("status", text_value(self.status.as_str())),
            ("approve", checkbox.clone()),
            ("reject", checkbox),
            ("confidence", self.confidence()),
            ("source", text(&record.source)),
            ("source_session", text(&record.session)),
            ("proposed_by", text(&record.author)),
            ("kind", record.kind.and_then(|kind| text_value(kind.as_str()))),
            ("pinned", if record.pinned { literal(true) } else { None }),
            ("importance", record.importance.map_or(Ok(None), validate::importance)?),
            ("expires", record.expires.and_then(|day| literal(day.date()))),
            ("tags", validate::tags(&record.tags)),
            ("aliases", list_value(&record.aliases)),
            ("cues", list_value(&record.cues)),
            ("cites", list_value(cites.collect::<Result<Vec<_>>>()?)),
        ]);
        keys.extend(trigger_keys(&record.triggers));
        if !record.triggers.guard.is_off() {
            keys.push((GUARD_CONFIRMED, literal(!record.is_guard_unconfirmed)));
        }
        keys.extend(self.keys.iter().chain(&record.keys).cloned());
        if is_candidate {
            keys.retain(|(key, _)| *key != "confirmed");
        }
        let updated = record.updated.unwrap_or(self.created);
        keys.extend([
            ("created", text_value(self.created.date_time())),
            ("updated", text_value(updated.date_time())),
        ]);
        Ok(keys)
    }

    /// Returns the source's confidence if it is a fraction, and otherwise the word for the status.
    fn confidence(&self) -> Option<NewValue> {
        let stated = self.record.confidence.as_deref();
        if let Some(Ok(number)) = stated.map(str::parse::<f64>)
            && (0.0..=1.0).contains(&number)
        {
            literal(number)
        } else if self.status == Status::Candidate {
            text_value("inferred")
        } else if self.status == Status::Active && self.record.exported_as.is_none() {
            text_value("confirmed")
        } else {
            stated.and_then(text_value)
        }
    }

    /// Returns the source's own header lines. They are parsed again, so that they can set no key of
    /// ours.
    fn other_keys(&self) -> String {
        if self.record.other_keys.is_empty() {
            return String::new();
        }
        let text = format!("---\n{}\n---\n", secrets::redact(self.record.other_keys.trim_end()));
        // Only a note that `mam` exported can say where it came from.
        let is_unwanted =
            if self.record.exported_as.is_some() { |_: &str| false } else { Provenance::is_key };
        let header = Header::read(&text);
        header.map(|header| foreign_keys_without(&text, &header, is_unwanted)).unwrap_or_default()
    }
}
