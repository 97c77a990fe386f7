//! What notes do to each other's status: conflict copies, repeated ids, superseding and retiring.
//! The result depends only on the notes, never on the order in which they were read.

use rusqlite::{Connection, params};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Outcome,
    rows::json,
    snapshot::{Record, Snapshot, linked, records},
};
use crate::{
    base::text::name_key,
    domain::note::{Folder, Problem, Status, StoredNote, is_copy_of},
};

pub fn work_out(connection: &Connection) -> Outcome<()> {
    connection.execute_batch(
        "UPDATE notes SET status = own_status WHERE status <> own_status; UPDATE notes SET \
         replaced = NULL WHERE replaced IS NOT NULL; DELETE FROM relation_problems",
    )?;
    let relations = Relations(connection);
    relations.judge_repeated_ids()?;
    relations.judge_replacements()
}

struct Relations<'a>(&'a Connection);

impl Relations<'_> {
    fn overrule(&self, record: &Record, status: Status) -> Outcome<()> {
        self.0
            .prepare_cached("UPDATE notes SET status = ? WHERE key = ?")?
            .execute(params![status.as_str(), record.key])
            .map(drop)
    }

    fn report(&self, record: &Record, problem: &Problem) -> Outcome<()> {
        self.0
            .prepare_cached("INSERT INTO relation_problems VALUES (?, ?)")?
            .execute(params![record.key, json(problem)])
            .map(drop)
    }

    fn judge_repeated_ids(&self) -> Outcome<()> {
        let repeated = "id IN (SELECT id FROM repeats) AND status <> 'conflict' ORDER BY id, path";
        let records = records(self.0, repeated, [])?;
        for group in records.chunk_by(|a, b| a.note.id.eq_ignore_ascii_case(&b.note.id)) {
            let paths: Vec<_> = group.iter().map(|record| record.note.note_path()).collect();
            let stems: Vec<String> = paths.iter().map(|path| name_key(path.stem())).collect();
            // A proposal must not be able to push a confirmed note out by taking its id.
            let may_be_original = |at: usize, copy: usize| {
                paths[at].folder() != Some(Folder::Inbox)
                    || paths[copy].folder() == Some(Folder::Inbox)
            };
            let mut distinct = Vec::new();
            for (copy, record) in group.iter().enumerate() {
                if (0..group.len())
                    .any(|at| is_copy_of(&stems[copy], &stems[at]) && may_be_original(at, copy))
                {
                    self.overrule(record, Status::Conflict)?;
                    self.report(
                        record,
                        &Problem::error(
                            "this has another note's id and name, so it is taken for a conflict \
                             copy and is not recalled",
                            "move what you need into the original and delete the copy, or delete \
                             its `id` line to keep both",
                        ),
                    )?;
                } else {
                    distinct.push(record);
                }
            }
            for record in distinct.iter().filter(|_| distinct.len() > 1) {
                let message = format!(
                    "another note also has the id {}, so commands need the path",
                    record.note.id
                );
                self.report(
                    record,
                    &Problem::warning(
                        message,
                        "delete the `id` line from one of them, or rename it if it has none",
                    ),
                )?;
            }
        }
        Ok(())
    }

    fn judge_replacements(&self) -> Outcome<()> {
        let sources = sources(self.0)?;
        let mut edges: Vec<(&Record, Record, Status)> = Vec::new();
        for source in &sources {
            for (link, target, status) in replacements(self.0, &source.note)? {
                match target {
                    Some(target) => edges.push((source, target, status)),
                    None => self.report(
                        source,
                        &Problem::warning(
                            format!(
                                "{link} is not exactly one note of the same scope and owner, so \
                                 this note does not retire it"
                            ),
                            "correct the link under `supersedes` or `retires`, or remove it",
                        ),
                    )?,
                }
            }
        }
        let mut targets: FxHashMap<i64, Vec<i64>> = FxHashMap::default();
        edges.iter().for_each(|(source, target, _)| {
            targets.entry(source.key).or_default().push(target.key)
        });
        for (source, target, status) in &edges {
            if leads_to(&targets, target.key, source.key) {
                self.report(
                    source,
                    &Problem::warning(
                        "this note supersedes itself, directly or through others, so the cycle \
                         retires nothing",
                        "remove one of the `supersedes` links",
                    ),
                )?;
            } else {
                self.overrule(target, *status)?;
                if target.note.retired.is_none() {
                    let mut statement =
                        self.0.prepare_cached("UPDATE notes SET replaced = ? WHERE key = ?")?;
                    statement.execute([source.note.time_in_force().start.0, target.key])?;
                }
            }
        }
        Ok(())
    }
}

impl Snapshot {
    /// The notes that `note` retires while it is active, each with the status that it gives them.
    pub fn replaced_by(&self, note: &StoredNote) -> Outcome<Vec<(Record, Status)>> {
        let found = replacements(&self.connection, note)?.into_iter();
        Ok(found.filter_map(|(_, target, status)| Some((target?, status))).collect())
    }

    /// An active note that retires this one.
    pub fn replacement_of(&self, record: &Record) -> Outcome<Option<Record>> {
        for source in sources(&self.connection)? {
            if source.key != record.key
                && self
                    .replaced_by(&source.note)?
                    .iter()
                    .any(|(target, _)| target.key == record.key)
            {
                return Ok(Some(source));
            }
        }
        Ok(None)
    }
}

/// The notes that retire others. One that is superseded in its turn still does, or replacing a
/// note twice would bring the first version back.
fn sources(connection: &Connection) -> Outcome<Vec<Record>> {
    records(
        connection,
        "(supersedes OR retires) AND own_status = 'active' AND status <> 'conflict' ORDER BY path",
        [],
    )
}

/// Each link by which `note` retires another, the one note that it names, and that note's new
/// status.
fn replacements<'a>(
    connection: &Connection,
    note: &'a StoredNote,
) -> Outcome<Vec<(&'a str, Option<Record>, Status)>> {
    let superseded = note.supersedes.iter().map(|link| (link, Status::Superseded));
    let links = superseded.chain(note.retires.iter().map(|link| (link, Status::Deprecated)));
    links
        .map(|(link, status)| {
            let mut targets = linked(connection, link)?;
            targets.retain(|target| {
                target.note.status.is_writable() && target.note.audience().is_same(&note.audience())
            });
            Ok((link.as_str(), targets.pop().filter(|_| targets.is_empty()), status))
        })
        .collect()
}

fn leads_to(targets: &FxHashMap<i64, Vec<i64>>, from: i64, goal: i64) -> bool {
    let (mut waiting, mut seen) = (vec![from], FxHashSet::default());
    while let Some(key) = waiting.pop() {
        if key == goal {
            return true;
        }
        if seen.insert(key) {
            waiting.extend(targets.get(&key).into_iter().flatten());
        }
    }
    false
}
