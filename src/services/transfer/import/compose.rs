//! From a checked record to a note's file.

use super::record::Record;
use crate::{
    base::{
        clock::Moment,
        error::{Error, Result},
        secrets,
        yaml::Assignment,
    },
    domain::{
        note::{
            self, GUARD_CONFIRMED, Header, NotePath, NoteType, Parsed, Status, foreign_keys,
            list_value, literal, scope_keys, text_value, trigger_keys, with_lines,
        },
        scope::Audience,
    },
    services::write::validate,
};

/// A record, and everything that has been decided about it.
pub struct Arrival<'a> {
    pub record: &'a Record,
    pub id: String,
    pub title: String,
    pub note_type: NoteType,
    pub audience: &'a Audience,
    pub status: Status,
    pub created: Moment,
    /// The origin and the links.
    pub keys: Vec<Assignment>,
}

impl Arrival<'_> {
    /// The file, and how it reads. What does not read back as it was meant is refused.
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

    fn header(&self) -> Result<Vec<Assignment>> {
        let record = self.record;
        let text = |value: &Option<String>| value.as_ref().and_then(text_value);
        let checkbox = literal(false).filter(|_| self.status == Status::Candidate);
        let confidence = match record.confidence.as_deref().map(str::parse::<f64>) {
            Some(Ok(number)) if (0.0..=1.0).contains(&number) => literal(number),
            _ if self.status == Status::Candidate => text_value("inferred"),
            _ if self.status == Status::Active && record.own.is_none() => text_value("confirmed"),
            _ => text(&record.confidence),
        };
        // They are about the source's repository, so they get no anchor in the caller's.
        let cites =
            record.cites.iter().map(|cite| Ok(validate::citation(cite, |_| false)?.to_string()));
        let mut keys = vec![
            ("id", text_value(&self.id)),
            ("title", text_value(&self.title)),
            ("type", text_value(self.note_type.as_str())),
        ];
        keys.extend(scope_keys(self.audience));
        keys.extend([
            ("agent", text(&self.audience.agent)),
            ("status", text_value(self.status.as_str())),
            ("approve", checkbox.clone()),
            ("reject", checkbox),
            ("confidence", confidence),
            ("source", text(&record.source)),
            ("source_session", text(&record.session)),
            ("proposed_by", text(&record.author)),
            ("kind", record.kind.and_then(|kind| text_value(kind.as_str()))),
            ("pinned", literal(true).filter(|_| record.pinned)),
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
        keys.retain(|(key, _)| *key != "confirmed" || self.status != Status::Candidate);
        let updated = record.updated.unwrap_or(self.created);
        keys.extend([
            ("created", text_value(self.created.date_time())),
            ("updated", text_value(updated.date_time())),
        ]);
        Ok(keys)
    }

    /// The source's own lines, read again so that they can set nothing of ours.
    fn other_keys(&self) -> String {
        if self.record.other_keys.is_empty() {
            return String::new();
        }
        let text = format!("---\n{}\n---\n", secrets::redact(self.record.other_keys.trim_end()));
        Header::read(&text).map(|header| foreign_keys(&text, &header)).unwrap_or_default()
    }
}
