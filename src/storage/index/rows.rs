//! Writes one file's rows, and takes them out again.

use rusqlite::{Connection, OptionalExtension, params};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{
    BriefTier, Outcome, contents,
    frequencies::{self, FrequencyChanges},
    imports,
    postings::row_id,
    share,
    terms::SectionTerms,
    triggers,
};
use crate::{
    base::text::name_key,
    domain::{
        note::{Citation, Parsed, Problem, Status, StoredNote, link_key},
        scope::is_conversation_id,
    },
};

/// A note with more sections would take long to cut into terms again when it is removed.
const LONG_NOTE_SECTIONS: usize = 50;

/// A note with the work done that needs no database, so that another thread can do it.
pub struct PreparedNote {
    parsed: Parsed,
    /// The whole note as JSON.
    details: String,
    /// Its audience as JSON.
    audience: String,
    label: SectionTerms,
    /// The terms of each section, with the buckets in which their frequencies are counted.
    sections: Vec<(SectionTerms, Vec<u32>)>,
    /// The hashes of the sections, one after another.
    contents: Vec<u8>,
}

impl PreparedNote {
    pub fn new(parsed: Parsed) -> Self {
        let labels = parsed.labels.join("\n");
        let label = SectionTerms::of(&labels);
        let contents = contents::section_hashes(&labels, &parsed.sections)
            .into_iter()
            .flat_map(i64::to_le_bytes)
            .collect();
        let mut sections = Vec::with_capacity(parsed.sections.len());
        for (number, text) in parsed.sections.iter().enumerate() {
            let terms = SectionTerms::of(text);
            let buckets = terms.buckets(if number == 0 { Some(&label) } else { None });
            sections.push((terms, buckets));
        }
        Self {
            details: json(&parsed.note),
            audience: json(&parsed.note.audience()),
            label,
            sections,
            contents,
            parsed,
        }
    }

    /// Returns the size of the note's text.
    pub fn text_bytes(&self) -> usize {
        self.parsed.sections.iter().map(String::len).sum()
    }

    /// Returns the number of words in the note's labels and text.
    fn length(&self) -> i64 {
        self.label.length + self.sections.iter().map(|(terms, _)| terms.length).sum::<i64>()
    }
}

/// Returns the time at which a note expires, which is the greatest there is if it never does.
fn expiry(note: &StoredNote) -> i64 {
    note.expires.map_or(i64::MAX, |day| day.start().0)
}

/// Writes a value as the JSON that a column holds.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Writes a list as a column in which one whole item can be looked for, or `None` if it is empty.
fn lines(items: impl Iterator<Item = String>) -> Option<String> {
    let text: String = items.map(|item| item + "\n").collect();
    if text.is_empty() { None } else { Some(format!("\n{text}")) }
}

/// Adds and removes files' rows, and keeps the running totals that ranking needs until
/// [`save_totals`](Self::save_totals) stores them.
pub struct Rows<'a> {
    pub connection: &'a Connection,
    next_key: i64,
    notes: i64,
    sections: i64,
    length: i64,
    skipped: i64,
    frequencies: FrequencyChanges,
    tallies: FxHashMap<TallyKey, i64>,
}

/// What notes are counted by: audience, status, type, expiry, and whether they only retire others.
type TallyKey = (i64, String, String, i64, bool);

impl<'a> Rows<'a> {
    /// Starts from the totals that the index has stored.
    pub fn new(connection: &'a Connection) -> Outcome<Self> {
        connection.set_prepared_statement_cache_capacity(32);
        connection.query_row(
            "SELECT next_key, notes, sections, length, skipped FROM totals",
            [],
            |row| {
                let (next_key, notes, sections, length, skipped) = row.try_into()?;
                Ok(Self {
                    connection,
                    next_key,
                    notes,
                    sections,
                    length,
                    skipped,
                    frequencies: FrequencyChanges::default(),
                    tallies: FxHashMap::default(),
                })
            },
        )
    }

    /// Stores the frequencies, tallies and totals, and gives the index a new generation.
    pub fn save_totals(&mut self) -> Outcome<()> {
        self.frequencies.save(self.connection)?;
        for ((audience, status, note_type, expires, retires), change) in
            std::mem::take(&mut self.tallies)
        {
            let sql = "INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET \
                       notes = notes + excluded.notes";
            self.run(sql, params![audience, status, note_type, expires, retires, change])?;
        }
        self.run(
            "UPDATE totals SET next_key = ?, notes = ?, sections = ?, length = ?, skipped = ?, \
             generation = random(), vault_stamp = NULL, vault_generation = NULL",
            params![self.next_key, self.notes, self.sections, self.length, self.skipped],
        )
    }

    /// Stores a new stamp for a file whose content has not changed.
    pub fn restamp(&self, folder: &str, name: &str, stamp: Option<i64>) -> Outcome<()> {
        self.run(
            "UPDATE files SET stamp = ? WHERE folder = ? AND name = ?",
            params![stamp, folder, name],
        )
    }

    /// Records that a file could not be loaded and why, in place of any rows that it had.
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

    /// Stores a note, in place of any rows that its file had.
    pub fn put_note(
        &mut self,
        folder: &str,
        name: &str,
        stamp: Option<i64>,
        content: &str,
        prepared: &PreparedNote,
    ) -> Outcome<()> {
        self.remove(folder, name)?;
        let PreparedNote { parsed, sections, .. } = prepared;
        let note = &parsed.note;
        let key = self.next_key;
        let problems = if parsed.problems.is_empty() { None } else { Some(json(&parsed.problems)) };
        self.run(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)",
            params![folder, name, stamp, content, key, problems],
        )?;
        let audience = self.audience_key(&prepared.audience)?;
        let tally = (
            audience,
            note.status.to_string(),
            note.note_type.to_string(),
            expiry(note),
            !note.retires.is_empty(),
        );
        *self.tallies.entry(tally).or_default() += 1;
        let id = note.id.as_str();
        if self.connection.prepare_cached("SELECT 1 FROM notes WHERE id = ?")?.exists([id])? {
            self.run("INSERT OR IGNORE INTO repeats VALUES (?)", [id])?;
        }
        self.insert_note_row(key, audience, prepared)?;
        triggers::insert(self.connection, key, audience, note)?;
        imports::insert(self.connection, key, audience, note)?;
        self.run("INSERT INTO details VALUES (?, ?)", params![key, prepared.details])?;
        self.insert_sections(key, audience, prepared)?;

        self.next_key += sections.len() as i64;
        self.notes += 1;
        self.sections += sections.len() as i64;
        self.length += prepared.length();
        Ok(())
    }

    /// Inserts the columns on which a note is filtered and sorted, in the order of the schema.
    fn insert_note_row(&self, key: i64, audience: i64, prepared: &PreparedNote) -> Outcome<()> {
        let parsed = &prepared.parsed;
        let note = &parsed.note;
        let in_force = note.time_in_force();
        let tags = if note.tags.is_empty() {
            None
        } else {
            Some(format!(" {}/", name_key(&note.tags.join("/ "))))
        };
        let is_reviewable = note.review_after.is_some()
            || !note.unconfirmed_guard.is_off()
            || note.is_shared
            || !note.cites.is_empty();
        let source_place = note.place_in_source().map(|(file, order)| format!("{file} {order:06}"));
        // Confirming a file's rules one by one must not turn their order round.
        let brief_time = if source_place.is_some() { note.written() } else { note.updated };
        self.run(
            "INSERT INTO notes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?8, ?9, ?10, ?11, ?12, \
             ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?22, ?23, ?24, ?25, ?26, ?27, NULL, \
             ?28, ?29, ?30, ?31, ?32, ?33, NULL)",
            params![
                key,
                prepared.sections.len() as i64,
                prepared.length(),
                note.id.as_str(),
                note.path,
                name_key(note.note_path().stem()),
                note.status.as_str(),
                audience,
                note.note_type.as_str(),
                note.pinned,
                note.importance,
                note.updated.0,
                expiry(note),
                note.source_session.as_deref().filter(|session| is_conversation_id(session)),
                note.proposed_by,
                tags,
                !note.supersedes.is_empty() && note.status == Status::Active,
                !note.retires.is_empty(),
                parsed.is_unfiled,
                note.branch,
                BriefTier::of(note) as i64,
                note.triggers.guard.as_str(),
                in_force.start.0,
                in_force.end.0,
                parsed.is_procedure(),
                lines(note.links.iter().chain(&note.derived_from).map(|link| link_key(link))),
                lines(note.cites.iter().map(|cite| name_key(&Citation::read(cite).path))),
                is_reviewable,
                note.has_invalid_text,
                brief_time.0,
                source_place,
                prepared.contents,
                note.checkout(),
            ],
        )
    }

    /// Inserts a note's sections, under keys from its own upwards, with their terms.
    fn insert_sections(&mut self, key: i64, audience: i64, prepared: &PreparedNote) -> Outcome<()> {
        let PreparedNote { parsed, label, sections, .. } = prepared;
        if sections.len() > LONG_NOTE_SECTIONS {
            let buckets = sections.iter().flat_map(|(_, buckets)| buckets).copied();
            self.run(
                "INSERT INTO long_notes VALUES (?, ?)",
                params![key, frequencies::pack(buckets)],
            )?;
        }
        let mark = share::mark(audience, parsed.note.status == Status::Active);
        for (section_key, ((terms, buckets), text)) in
            (key..).zip(sections.iter().zip(&parsed.sections))
        {
            let label = if section_key == key { Some(label) } else { None };
            let row = row_id(section_key, terms.length + label.map_or(0, |label| label.length));
            self.frequencies.add(buckets, 1);
            self.run(
                "INSERT INTO sections VALUES (?, ?, ?, ?)",
                params![section_key, row, text, label.map(|_| parsed.labels.join("\n"))],
            )?;
            self.run(
                "INSERT INTO words (rowid, label, text) VALUES (?, ?, ?)",
                params![row, label.map(|label| &label.text), format!("{}{mark}", terms.text)],
            )?;
        }
        Ok(())
    }

    /// Deletes every row of a file, if the index has it.
    pub fn remove(&mut self, folder: &str, name: &str) -> Outcome<()> {
        let mut find = self.connection.prepare_cached(
            "SELECT key, sections, length FROM files LEFT JOIN notes ON key = note WHERE folder = \
             ? AND files.name = ?",
        )?;
        let found: Option<(Option<i64>, Option<i64>, Option<i64>)> =
            find.query_row([folder, name], |row| row.try_into()).optional()?;
        match found {
            None => return Ok(()),
            Some((Some(key), Some(count), Some(length))) => {
                let range = [key, key + count - 1];
                self.count_out(range)?;
                self.run(
                    "DELETE FROM words WHERE rowid IN (SELECT row FROM sections WHERE key BETWEEN \
                     ? AND ?)",
                    range,
                )?;
                self.run("DELETE FROM sections WHERE key BETWEEN ? AND ?", range)?;
                triggers::remove(self.connection, key)?;
                imports::remove(self.connection, key)?;
                self.run("DELETE FROM details WHERE key = ?", [key])?;
                self.run("DELETE FROM notes WHERE key = ?", [key])?;
                self.notes -= 1;
                self.sections -= count;
                self.length -= length;
            }
            Some(_) => self.skipped -= 1,
        }
        self.run("DELETE FROM files WHERE folder = ? AND name = ?", [folder, name])
    }

    /// Takes the note that has these sections out of the tallies and the frequencies.
    fn count_out(&mut self, sections: [i64; 2]) -> Outcome<()> {
        let mut note = self.connection.prepare_cached(
            "SELECT audience, status, type, expires, retires FROM notes WHERE key = ?",
        )?;
        let tally = note.query_row([sections[0]], |row| row.try_into())?;
        *self.tallies.entry(tally).or_default() -= 1;
        if sections[1] - sections[0] >= LONG_NOTE_SECTIONS as i64 {
            let sql = "DELETE FROM long_notes WHERE key = ? RETURNING frequencies";
            let packed: Vec<u8> =
                self.connection.query_row(sql, [sections[0]], |row| row.get(0))?;
            self.frequencies.subtract(&packed);
            return Ok(());
        }
        let mut texts = self
            .connection
            .prepare_cached("SELECT text, label FROM sections WHERE key BETWEEN ? AND ?")?;
        for section in texts.query_map(sections, |row| row.try_into())? {
            let (text, label): (String, Option<String>) = section?;
            let label = label.as_deref().map(SectionTerms::of);
            self.frequencies.add(&SectionTerms::of(&text).buckets(label.as_ref()), -1);
        }
        Ok(())
    }

    /// Returns the key of an audience, and adds the audience if it is new.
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
        self.connection.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }
}
