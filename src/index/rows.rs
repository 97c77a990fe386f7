//! Writes one file's rows, and takes them out again.

use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use super::{Outcome, postings::row_id};
use crate::{
    clock::Moment,
    note::{Parsed, Problem, Status},
    scope::is_conversation_id,
    text::{name_key, tokens},
};

/// A note with the work done that needs no database, so that another thread can do it.
pub struct Prepared {
    parsed: Parsed,
    details: String,
    audience: String,
    label: Terms,
    sections: Vec<Terms>,
}

/// Terms joined by spaces: first those that follow each other, so that phrases match, then the rest.
#[derive(Default)]
struct Terms {
    text: String,
    length: i64,
}

impl Terms {
    fn of(text: &str) -> Self {
        let (mut terms, mut overlapping) = (Self::default(), String::new());
        for token in tokens(text) {
            terms.length += i64::from(token.role.is_sequential());
            let list = if token.role.is_sequential() { &mut terms.text } else { &mut overlapping };
            list.extend([&token.term, " "]);
            overlapping.extend(token.spelling.iter().flat_map(|spelling| [spelling, " "]));
        }
        // No query holds a lone `.`, so no phrase runs across it.
        terms.text.extend([". ", &overlapping]);
        terms
    }
}

impl Prepared {
    pub fn new(parsed: Parsed) -> Self {
        Self {
            details: json(&parsed.note),
            audience: json(&parsed.note.audience()),
            label: Terms::of(&parsed.labels.join("\n")),
            sections: parsed.sections.iter().map(|section| Terms::of(section)).collect(),
            parsed,
        }
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// The tables, with the running totals that ranking needs.
pub struct Rows<'a> {
    pub connection: &'a Connection,
    next_key: i64,
    notes: i64,
    sections: i64,
    length: i64,
    skipped: i64,
}

impl<'a> Rows<'a> {
    pub fn new(connection: &'a Connection) -> Outcome<Self> {
        connection.set_prepared_statement_cache_capacity(32);
        connection.query_row(
            "SELECT next_key, notes, sections, length, skipped FROM totals",
            [],
            |row| {
                let (next_key, notes, sections, length, skipped) = row.try_into()?;
                Ok(Self { connection, next_key, notes, sections, length, skipped })
            },
        )
    }

    pub fn save_totals(&self) -> Outcome<()> {
        self.run(
            "UPDATE totals SET next_key = ?, notes = ?, sections = ?, length = ?, skipped = ?",
            params![self.next_key, self.notes, self.sections, self.length, self.skipped],
        )
    }

    pub fn restamp(&self, folder: &str, name: &str, stamp: Option<i64>) -> Outcome<()> {
        self.run(
            "UPDATE files SET stamp = ? WHERE folder = ? AND name = ?",
            params![stamp, folder, name],
        )
    }

    pub fn put_skipped(
        &mut self,
        folder: &str,
        name: &str,
        stamp: Option<i64>,
        problem: &Problem,
    ) -> Outcome<()> {
        self.remove(folder, name)?;
        self.skipped += 1;
        self.run(
            "INSERT INTO files VALUES (?, ?, ?, NULL, NULL, ?)",
            params![folder, name, stamp, json(&[problem])],
        )
    }

    pub fn put_note(
        &mut self,
        folder: &str,
        name: &str,
        stamp: Option<i64>,
        content: &str,
        prepared: &Prepared,
    ) -> Outcome<()> {
        self.remove(folder, name)?;
        let Prepared { parsed, label, sections, .. } = prepared;
        let (note, key) = (&parsed.note, self.next_key);
        let length = label.length + sections.iter().map(|section| section.length).sum::<i64>();
        let count = sections.len() as i64;
        let problems = (!parsed.problems.is_empty()).then(|| json(&parsed.problems));
        self.run(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)",
            params![folder, name, stamp, content, key, problems],
        )?;
        let tags =
            (!note.tags.is_empty()).then(|| format!(" {}/", name_key(&note.tags.join("/ "))));
        self.run(
            "INSERT INTO notes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20)",
            params![
                key, count, length, note.id, note.path, name_key(note.note_path().stem()), note.status.as_str(),
                self.audience_key(&prepared.audience)?, note.note_type.as_str(), note.pinned, note.importance,
                Moment::parse(&note.updated).unwrap_or_default().0,
                note.expires.as_deref().and_then(Moment::parse_day).map(|day| day.0),
                note.source_session.as_deref().filter(|session| is_conversation_id(session)),
                note.proposed_by, tags,
                !note.supersedes.is_empty() && note.status == Status::Active, !note.retires.is_empty(), parsed.is_unfiled, note.branch,
            ],
        )?;
        self.run("INSERT INTO details VALUES (?, ?)", params![key, prepared.details])?;
        for (section_key, (terms, text)) in (key..).zip(sections.iter().zip(&parsed.sections)) {
            let label = Some(label).filter(|_| section_key == key);
            let row = row_id(section_key, terms.length + label.map_or(0, |label| label.length));
            self.run("INSERT INTO sections VALUES (?, ?, ?)", params![section_key, row, text])?;
            self.run(
                "INSERT INTO words (rowid, label, text) VALUES (?, ?, ?)",
                params![row, label.map(|label| &label.text), terms.text],
            )?;
        }
        self.next_key += count;
        (self.notes, self.sections, self.length) =
            (self.notes + 1, self.sections + count, self.length + length);
        Ok(())
    }

    pub fn remove(&mut self, folder: &str, name: &str) -> Outcome<()> {
        let mut find = self.connection.prepare_cached(
            "SELECT key, sections, length FROM files LEFT JOIN notes ON key = note WHERE folder = ? AND files.name = ?",
        )?;
        let found: Option<(Option<i64>, Option<i64>, Option<i64>)> =
            find.query_row([folder, name], |row| row.try_into()).optional()?;
        match found {
            None => return Ok(()),
            Some((Some(key), Some(count), Some(length))) => {
                let range = [key, key + count - 1];
                self.run("DELETE FROM words WHERE rowid IN (SELECT row FROM sections WHERE key BETWEEN ? AND ?)", range)?;
                self.run("DELETE FROM sections WHERE key BETWEEN ? AND ?", range)?;
                self.run("DELETE FROM details WHERE key = ?", [key])?;
                self.run("DELETE FROM notes WHERE key = ?", [key])?;
                (self.notes, self.sections, self.length) =
                    (self.notes - 1, self.sections - count, self.length - length);
            }
            Some(_) => self.skipped -= 1,
        }
        self.run("DELETE FROM files WHERE folder = ? AND name = ?", [folder, name])
    }

    fn audience_key(&self, audience: &str) -> Outcome<i64> {
        let mut find =
            self.connection.prepare_cached("SELECT key FROM audiences WHERE audience = ?")?;
        if let Some(key) = find.query_row([audience], |row| row.get(0)).optional()? {
            return Ok(key);
        }
        self.run("INSERT INTO audiences (audience) VALUES (?)", [audience])?;
        Ok(self.connection.last_insert_rowid())
    }

    fn run(&self, sql: &str, values: impl rusqlite::Params) -> Outcome<()> {
        self.connection.prepare_cached(sql)?.execute(values).map(drop)
    }
}
