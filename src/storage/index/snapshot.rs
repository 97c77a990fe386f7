//! Reads notes from an index that matches the disk.

use std::{collections::BTreeMap, ops::Range};

use rusqlite::{Connection, Params, params_from_iter, types::Type};
use serde::de::DeserializeOwned;

use super::{Outcome, Selection, SqlError, selection::numbers};
use crate::{
    base::{clock::Moment, text::name_key},
    domain::{
        note::{
            NoteId, NotePath, NoteType, Problem, Status, StoredNote, id_ending, is_generated,
            link_target,
        },
        scope::Audience,
    },
};

/// The index at one moment. Every query on it sees the same notes.
pub struct Snapshot {
    pub(super) connection: Connection,
}

/// A note as the index has it.
#[derive(Clone, Debug)]
pub struct Record {
    /// The key of its row, which is also that of its first section.
    pub key: i64,
    /// How many sections it has.
    pub sections: i64,
    /// The status that the note's own file gives it.
    pub own_status: Status,
    pub note: StoredNote,
}

impl Snapshot {
    pub(super) fn new(connection: Connection) -> Self {
        Self { connection }
    }

    /// Returns the keys of the audiences that `admits` accepts.
    pub fn audiences(&self, admits: impl Fn(&Audience) -> bool) -> Outcome<Vec<i64>> {
        let mut statement =
            self.connection.prepare_cached("SELECT key, audience FROM audiences")?;
        let mut rows = statement.query([])?;
        let mut keys = Vec::new();
        while let Some(row) = rows.next()? {
            if admits(&from_json(row.get_ref(1)?.as_str()?)?) {
                keys.push(row.get(0)?);
            }
        }
        Ok(keys)
    }

    /// Returns the newest `limit` of the selected notes.
    pub fn newest(&self, selection: &Selection, limit: usize) -> Outcome<Vec<Record>> {
        let (condition, values) = selection.condition();
        let limit = i64::try_from(limit).unwrap_or(i64::MAX);
        let index = if selection.note_type == Some(NoteType::Session) {
            "INDEXED BY notes_that_summarise"
        } else {
            ""
        };
        let first = format!(
            "key IN (SELECT key FROM notes {index} WHERE {condition} ORDER BY updated DESC, path \
             LIMIT {limit}) ORDER BY updated DESC, path"
        );
        records(&self.connection, &first, params_from_iter(values))
    }

    /// Returns the keys of the newest `limit` of the selected notes that began or changed in a
    /// period.
    pub fn keys_within(
        &self,
        selection: &Selection,
        period: &Range<Moment>,
        limit: usize,
    ) -> Outcome<Vec<i64>> {
        let (condition, values) = selection.condition();
        let span = format!("BETWEEN {} AND {}", period.start.0, period.end.0 - 1);
        let sql = format!(
            "SELECT key FROM notes WHERE {condition} AND (updated {span} OR began {span}) ORDER \
             BY updated DESC, path LIMIT {limit}"
        );
        self.connection
            .prepare(&sql)?
            .query_map(params_from_iter(values), |row| row.get(0))?
            .collect()
    }

    /// Counts the selected notes.
    pub fn count(&self, selection: &Selection) -> Outcome<usize> {
        Ok(self.count_by_status(selection)?.values().sum())
    }

    /// Counts the selected notes of each status that any of them has.
    pub fn count_by_status(&self, selection: &Selection) -> Outcome<BTreeMap<String, usize>> {
        if !selection.but_sessions.is_empty() {
            let others = Selection { but_sessions: Vec::new(), ..selection.clone() };
            let mut counts = self.count_by_status(&others)?;
            for key in &selection.but_sessions {
                let status = self.record(*key)?.note.status_on(selection.today);
                *counts.entry(status.to_string()).or_default() += 1;
            }
            return Ok(counts);
        }
        let with_all = Selection { without: Vec::new(), ..selection.clone() };
        let (condition, values) = with_all.condition();
        // The tallies are quicker, but have columns for only some of the filters.
        let is_tallied = values.is_empty()
            && selection.since.is_none()
            && selection.held_at.is_none()
            && selection.only.is_none();
        let source = if is_tallied { "sum(notes) FROM tallies" } else { "count(*) FROM notes" };
        let count_from = |source: &str, condition: &str| -> Outcome<BTreeMap<String, usize>> {
            let sql =
                format!("SELECT {}, {source} WHERE {condition} GROUP BY 1", selection.status());
            let read = |row: &rusqlite::Row| Ok((row.get(0)?, count(row.get(1)?)?));
            self.connection.prepare(&sql)?.query_map(params_from_iter(&values), read)?.collect()
        };
        let mut counts = count_from(source, &condition)?;
        if !selection.without.is_empty() {
            let left_out = format!("key IN ({}) AND {condition}", numbers(&selection.without));
            for (status, number) in count_from("count(*) FROM notes", &left_out)? {
                counts.entry(status).and_modify(|total| *total = total.saturating_sub(number));
            }
        }
        counts.retain(|_, count| *count > 0);
        Ok(counts)
    }

    /// Whether any note, of any audience, expires in this period.
    pub fn expires_between(&self, from: Moment, to: Moment) -> Outcome<bool> {
        self.connection
            .prepare_cached("SELECT 1 FROM tallies WHERE expires BETWEEN ? AND ? AND notes > 0")?
            .exists([from.0, to.0])
    }

    /// Returns the size of a note's first section, which is the least of it that is ever given.
    pub fn first_section_bytes(&self, key: i64) -> Outcome<usize> {
        self.connection
            .prepare_cached("SELECT octet_length(text) FROM sections WHERE key = ?")?
            .query_row([key], |row| count(row.get(0)?))
    }

    /// Counts the selected notes of each audience.
    pub fn count_by_audience(&self, selection: &Selection) -> Outcome<Vec<(Audience, usize)>> {
        let (condition, values) = selection.condition();
        let sql = format!(
            "SELECT audiences.audience, total FROM audiences
             JOIN (SELECT audience AS key, count(*) AS total FROM notes WHERE {condition} GROUP BY \
             1) USING (key) ORDER BY 1"
        );
        let read =
            |row: &rusqlite::Row| Ok((from_json(row.get_ref(0)?.as_str()?)?, count(row.get(1)?)?));
        self.connection.prepare(&sql)?.query_map(params_from_iter(values), read)?.collect()
    }

    /// Returns the note that has this key. It is a failure if there is none.
    pub fn record(&self, key: i64) -> Outcome<Record> {
        records(&self.connection, "key = ?", [key])?.pop().ok_or(SqlError::QueryReturnedNoRows)
    }

    /// Returns the notes of any audience that an id, a path or a link names.
    pub fn linked(&self, link: &str) -> Outcome<Vec<Record>> {
        linked(&self.connection, link)
    }

    /// Returns the notes of any audience that have this id, in any letter case.
    pub fn with_id(&self, id: &str) -> Outcome<Vec<Record>> {
        records(&self.connection, "id = ? ORDER BY path", [id])
    }

    /// Returns the repositories' notes whose files have this id, and that have had to take another.
    pub fn with_own_id(&self, id: &str) -> Outcome<Vec<Record>> {
        records(&self.connection, "own_id IS NOT NULL AND own_id = ? ORDER BY path", [id])
    }

    /// Returns the repositories' notes, by path.
    pub fn in_repositories(&self) -> Outcome<Vec<Record>> {
        records(&self.connection, "checkout IS NOT NULL ORDER BY path", [])
    }

    /// Returns the notes of any audience whose id ends in this text, in any letter case.
    pub fn with_id_ending(&self, ending: &str) -> Outcome<Vec<Record>> {
        let condition = "key IN (SELECT key FROM notes WHERE substr(id, -length(?1)) = ?1 COLLATE \
                         NOCASE) ORDER BY path";
        records(&self.connection, condition, [ending])
    }

    /// Returns the notes in any folder whose file has this name, in any letter case.
    pub fn with_stem(&self, stem: &str) -> Outcome<Vec<Record>> {
        records(&self.connection, "name = ? ORDER BY path", [name_key(stem)])
    }

    /// Returns the notes whose file name another note has too, sorted by that name.
    pub fn with_shared_stems(&self) -> Outcome<Vec<Record>> {
        records(
            &self.connection,
            "name IN (SELECT name FROM notes GROUP BY name HAVING count(*) > 1) ORDER BY name, \
             path",
            [],
        )
    }

    /// Returns the selected notes whose header or links hold this text, as JSON would write it.
    pub fn mentioning(&self, selection: &Selection, text: &str) -> Outcome<Vec<Record>> {
        let (condition, mut values) = selection.condition();
        values.push(text.to_owned().into());
        records(
            &self.connection,
            &format!("{condition} AND instr(note, ?) ORDER BY updated DESC, path"),
            params_from_iter(values),
        )
    }

    /// Returns, by path, the selected notes that may be due for review: those that are shared, or have
    /// `review_after`, an unconfirmed guard or citations.
    pub fn needing_review(&self, selection: &Selection) -> Outcome<Vec<Record>> {
        let (condition, values) = selection.condition();
        let condition = format!("reviewable AND {condition} ORDER BY path");
        records(&self.connection, &condition, params_from_iter(values))
    }

    /// Returns, by path, the selected notes whose files are not valid text. Every start hook asks
    /// this, so it reads an index that holds only such notes.
    pub fn with_invalid_text(&self, selection: &Selection) -> Outcome<Vec<Record>> {
        let (condition, values) = selection.condition();
        let condition = format!(
            "key IN (SELECT key FROM notes INDEXED BY notes_with_invalid_text
                     WHERE invalid_text AND {condition})
             ORDER BY path"
        );
        records(&self.connection, &condition, params_from_iter(values))
    }

    /// Returns the selected notes whose text links to this name, or that were made from its note.
    pub fn linking_to(&self, selection: &Selection, name: &str) -> Outcome<Vec<Record>> {
        let (condition, mut values) = selection.condition();
        values.push(format!("\n{name}\n").into());
        records(
            &self.connection,
            &format!("{condition} AND instr(links, ?) ORDER BY updated DESC, path"),
            params_from_iter(values),
        )
    }

    /// Returns the notes that have the same id as another, or once had.
    pub fn with_repeated_ids(&self) -> Outcome<Vec<Record>> {
        records(&self.connection, "id IN (SELECT id FROM repeats) ORDER BY id, path", [])
    }

    /// Returns the notes that were approved or rejected in Obsidian, and are not yet moved to their
    /// folders.
    pub fn unfiled(&self) -> Outcome<Vec<Record>> {
        records(&self.connection, "unfiled AND status <> 'conflict' ORDER BY path", [])
    }

    /// Returns the note at `path`, if it is one of those.
    pub fn unfiled_at(&self, path: &NotePath) -> Outcome<Option<Record>> {
        let condition = "name = ? AND path = ? AND +unfiled AND status <> 'conflict'";
        Ok(records(&self.connection, condition, [&name_key(path.stem()), path.as_str()])?.pop())
    }

    /// Whether any note is [`unfiled`](Self::unfiled).
    pub fn has_unfiled(&self) -> Outcome<bool> {
        self.connection.prepare("SELECT 1 FROM notes WHERE unfiled")?.exists([])
    }

    /// Returns a note's sections from number `first` on, as many as it takes to pass `bytes`.
    pub fn sections(&self, record: &Record, first: i64, bytes: usize) -> Outcome<Vec<String>> {
        let mut statement = self
            .connection
            .prepare_cached("SELECT text FROM sections WHERE key >= ? AND key < ? ORDER BY key")?;
        let mut rows = statement.query([record.key + first, record.key + record.sections])?;
        let mut sections = Vec::new();
        let mut size = 0;
        while let Some(row) = rows.next()? {
            if size > bytes {
                break;
            }
            let text: String = row.get(0)?;
            size += text.len();
            sections.push(text);
        }
        Ok(sections)
    }

    /// Returns a note's whole text, without hidden parts and with secrets masked.
    pub fn body(&self, record: &Record) -> Outcome<String> {
        Ok(self.sections(record, 0, usize::MAX)?.concat())
    }

    /// Returns every problem with a file, and the audience of the file's note if it has one.
    pub fn problems(&self) -> Outcome<Vec<(Problem, Option<Audience>)>> {
        let mut statement = self.connection.prepare(
            "SELECT folder, found.name, problems, audiences.audience FROM (
                 SELECT folder, name, problems, note FROM files WHERE problems IS NOT NULL
                 UNION ALL SELECT '', path, '[' || problem || ']', note FROM relation_problems \
             JOIN notes ON key = note
             ) AS found LEFT JOIN notes ON notes.key = note LEFT JOIN audiences ON audiences.key = \
             notes.audience",
        )?;
        let mut rows = statement.query([])?;
        let mut found = Vec::new();
        while let Some(row) = rows.next()? {
            let (folder, name, problems, audience): (String, String, String, Option<String>) =
                row.try_into()?;
            let audience: Option<Audience> = audience.as_deref().map(from_json).transpose()?;
            let path = NotePath::join(&folder, &name);
            let problems: Vec<Problem> = from_json(&problems)?;
            for problem in problems {
                found.push((problem.in_file(&path), audience.clone()));
            }
        }
        found.sort_by(|(a, _), (b, _)| {
            (&a.path, a.line, &a.message).cmp(&(&b.path, b.line, &b.message))
        });
        Ok(found)
    }
}

/// Loads the notes that meet an SQL condition, which may end in an `ORDER BY`.
pub(super) fn records(
    connection: &Connection,
    condition: &str,
    values: impl Params,
) -> Outcome<Vec<Record>> {
    let sql = format!(
        "SELECT key, sections, own_status, status, note, id FROM notes CROSS JOIN details \
         USING (key) WHERE {condition}"
    );
    let read = |row: &rusqlite::Row| {
        let status = |column| row.get_ref(column)?.as_str()?.parse::<Status>().map_err(unreadable);
        let id = NoteId::new(row.get_ref(5)?.as_str()?);
        let note = StoredNote { id, status: status(3)?, ..from_json(row.get_ref(4)?.as_str()?)? };
        Ok(Record { key: row.get(0)?, sections: row.get(1)?, own_status: status(2)?, note })
    };
    connection.prepare_cached(&sql)?.query_map(values, read)?.collect()
}

/// Returns the notes that an id, a path or a link names. The vault's come before a repository's, so
/// that no repository can take over a name.
pub(super) fn linked(connection: &Connection, link: &str) -> Outcome<Vec<Record>> {
    let found = linked_among(connection, link, "checkout IS NULL")?;
    match &found[..] {
        [] => linked_in_repositories(connection, link),
        [copy] if copy.note.status == Status::Shared && copy.note.path != link => {
            linked_in_repositories(connection, &copy.note.id)
        }
        _ => Ok(found),
    }
}

pub(super) fn linked_in_repositories(connection: &Connection, link: &str) -> Outcome<Vec<Record>> {
    linked_among(connection, link, "checkout IS NOT NULL")
}

/// Returns, of the notes that meet an SQL condition, those with this id, or else those with this name
/// or at this path. As in Obsidian, a link's path may start above the vault's root or below it, and an
/// exact one wins.
fn linked_among(connection: &Connection, link: &str, among: &str) -> Outcome<Vec<Record>> {
    let records = |connection, condition: &str, value: [&str; 1]| {
        records(connection, &format!("{among} AND {condition}"), value)
    };
    let target = link_target(link);
    let is_link = link.starts_with('[');
    let by_id =
        records(connection, "id = ? ORDER BY path", [if is_link { &target } else { link }])?;
    if !by_id.is_empty() {
        return Ok(by_id);
    }
    let wanted = format!(
        "/{}",
        name_key(if is_link { target.trim_start_matches(['.', '/']) } else { &target })
    );
    let mut found = records(
        connection,
        "name = ? ORDER BY path",
        [wanted.rsplit('/').next().unwrap_or_default()],
    )?;
    let place = |record: &Record| link_target(&record.note.path);
    if target.contains('/') {
        let is_exact = found.iter().any(|record| place(record) == target);
        found.retain(|record| {
            let actual = format!("/{}", name_key(&place(record)));
            let is_near = is_link && (actual.ends_with(&wanted) || wanted.ends_with(&actual));
            if is_exact { place(record) == target } else { actual == wanted || is_near }
        });
    }
    // Only Obsidian mends links when a file is renamed, but a name that `mam` made tells the id.
    let stem = target.rsplit('/').next().unwrap_or_default();
    if is_link && found.is_empty() && is_generated(stem, stem) {
        let types = "'preferences' || ?1, 'project' || ?1, 'decision' || ?1, 'learning' || ?1, \
                     'session' || ?1";
        let rest = format!("-{}-{}", &stem[..10], id_ending(stem));
        return records(connection, &format!("id IN ({types}) ORDER BY path"), [&rest]);
    }
    Ok(found)
}

fn from_json<T: DeserializeOwned>(text: &str) -> Outcome<T> {
    serde_json::from_str(text).map_err(unreadable)
}

/// Converts a count that SQLite gave. A negative one means that the index is damaged.
pub(super) fn count(number: i64) -> Outcome<usize> {
    usize::try_from(number).map_err(unreadable)
}

/// Reports a stored value that cannot be read as damage, so that the index is rebuilt.
pub(super) fn unreadable(cause: impl std::error::Error + Send + Sync + 'static) -> SqlError {
    SqlError::FromSqlConversionFailure(0, Type::Text, Box::new(cause))
}
