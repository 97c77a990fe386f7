//! What notes do to each other's status: conflict copies, repeated ids, superseding and retiring.
//! The result depends only on the notes, never on the order in which they were read.

use rusqlite::{Connection, params};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Outcome,
    rows::json,
    snapshot::{Record, Snapshot, linked, linked_in_repositories, records},
};
use crate::{
    base::text::name_key,
    domain::note::{Folder, Problem, Status, StoredNote, is_copy_of},
};

/// Works out anew every status that one note gives another, and the problems that this shows.
pub fn update(connection: &Connection) -> Outcome<()> {
    connection.execute_batch(
        "UPDATE notes SET status = own_status WHERE status <> own_status;
         UPDATE notes SET replaced = NULL WHERE replaced IS NOT NULL;
         UPDATE notes SET id = own_id, own_id = NULL WHERE own_id IS NOT NULL;
         DELETE FROM relation_problems",
    )?;
    let relations = Relations(connection);
    relations.judge_repeated_ids()?;
    relations.judge_replacements()
}

/// Writes into the index what notes do to each other.
struct Relations<'a>(&'a Connection);

impl Relations<'_> {
    /// Gives a note another status than the one in its own file.
    fn overrule(&self, record: &Record, status: Status) -> Outcome<()> {
        self.0
            .prepare_cached("UPDATE notes SET status = ? WHERE key = ?")?
            .execute(params![status.as_str(), record.key])?;
        Ok(())
    }

    /// Stores a problem with a note for `doctor`.
    fn report(&self, record: &Record, problem: &Problem) -> Outcome<()> {
        self.0
            .prepare_cached("INSERT INTO relation_problems VALUES (?, ?)")?
            .execute(params![record.key, json(problem)])?;
        Ok(())
    }

    /// Marks the conflict copies among notes that share an id, and warns of the others.
    fn judge_repeated_ids(&self) -> Outcome<()> {
        let repeated = "id IN (SELECT id FROM repeats) AND status <> 'conflict' ORDER BY id, path";
        let records = records(self.0, repeated, [])?;
        for group in records.chunk_by(|a, b| a.note.id.eq_ignore_ascii_case(&b.note.id)) {
            let group = self.separate_repositories(group)?;
            let distinct = self.mark_conflict_copies(&group)?;
            if distinct.len() < 2 {
                continue;
            }
            for record in distinct {
                let id = &record.note.id;
                let problem = Problem::warning(
                    format!("another note also has the id {id}, so commands need the path"),
                    "delete the `id` line from one of them, or rename it if it has none",
                );
                self.report(record, &problem)?;
            }
        }
        Ok(())
    }

    /// Settles an id that notes of the vault and of a repository share, and returns the notes that
    /// still do. A trusted note stands in for the vault's copy that it was shared from. Any other
    /// takes a new id, so that it can hide neither a note of the vault nor a trusted one.
    fn separate_repositories(&self, group: &[Record]) -> Outcome<Vec<Record>> {
        let (mut theirs, mut own): (Vec<&Record>, Vec<&Record>) =
            group.iter().partition(|record| record.note.repository.is_some());
        let is_rival = |record: &Record, other: &Record| match other.note.repository {
            Some(_) => record.note.is_untrusted() && !other.note.is_untrusted(),
            None => {
                let is_pair =
                    other.note.is_shared && other.note.audience().is_same(&record.note.audience());
                !is_pair || record.note.is_untrusted() || !record.note.status.is_writable()
            }
        };
        let must_yield = |record: &mut &Record| group.iter().any(|other| is_rival(record, other));
        for record in theirs.extract_if(.., must_yield) {
            self.0
                .prepare_cached("UPDATE notes SET own_id = id, id = ? WHERE key = ?")?
                .execute(params![record.note.note_path().derived_id(), record.key])?;
        }
        if !theirs.is_empty() {
            for copy in own.drain(..) {
                self.0
                    .prepare_cached("UPDATE notes SET status = ?, replaced = 0 WHERE key = ?")?
                    .execute(params![Status::Shared.as_str(), copy.key])?;
            }
        }
        Ok(own.into_iter().chain(theirs).cloned().collect())
    }

    /// Marks each note whose file is named as a copy of another in `group`, and returns the rest.
    fn mark_conflict_copies<'r>(&self, group: &'r [Record]) -> Outcome<Vec<&'r Record>> {
        let paths: Vec<_> = group.iter().map(|record| record.note.note_path()).collect();
        let stems: Vec<String> = paths.iter().map(|path| name_key(path.stem())).collect();
        let is_in_inbox = |at: usize| paths[at].folder() == Some(Folder::Inbox);
        let mut distinct = Vec::new();
        for (copy, record) in group.iter().enumerate() {
            // A proposal must not be able to push a confirmed note out by taking its id.
            let is_original = |at: usize| {
                is_copy_of(&stems[copy], &stems[at]) && (!is_in_inbox(at) || is_in_inbox(copy))
            };
            if !(0..group.len()).any(is_original) {
                distinct.push(record);
                continue;
            }
            self.overrule(record, Status::Conflict)?;
            let problem = Problem::error(
                "this has another note's id and name, so it is taken for a conflict copy and is \
                 not recalled",
                "move what you need into the original and delete the copy, or delete its `id` \
                 line to keep both",
            );
            self.report(record, &problem)?;
        }
        Ok(distinct)
    }

    /// Retires the notes that others supersede or retire, unless the links run in a cycle.
    fn judge_replacements(&self) -> Outcome<()> {
        let sources = sources(self.0)?;
        let mut edges: Vec<(&Record, Record, Status)> = Vec::new();
        for source in &sources {
            for Replacement { link, target, status } in replacements(self.0, &source.note)? {
                if let Some(target) = target {
                    edges.push((source, target, status));
                    continue;
                }
                let problem = Problem::warning(
                    format!(
                        "{link} is not exactly one note of the same scope and owner, so this note \
                         does not retire it"
                    ),
                    "correct the link under `supersedes` or `retires`, or remove it",
                );
                self.report(source, &problem)?;
            }
        }
        let mut targets: FxHashMap<i64, Vec<i64>> = FxHashMap::default();
        for (source, target, _) in &edges {
            targets.entry(source.key).or_default().push(target.key);
        }
        for (source, target, status) in &edges {
            if leads_to(&targets, target.key, source.key) {
                let problem = Problem::warning(
                    "this note supersedes itself, directly or through others, so the cycle \
                     retires nothing",
                    "remove one of the `supersedes` links",
                );
                self.report(source, &problem)?;
                continue;
            }
            self.overrule(target, *status)?;
            if target.note.retired.is_none() {
                self.0
                    .prepare_cached("UPDATE notes SET replaced = ? WHERE key = ?")?
                    .execute([source.note.time_in_force().start.0, target.key])?;
            }
        }
        Ok(())
    }
}

impl Snapshot {
    /// Returns the notes that `note` retires while it is active, each with the status that it gives
    /// them.
    pub fn replaced_by(&self, note: &StoredNote) -> Outcome<Vec<(Record, Status)>> {
        let found = replacements(&self.connection, note)?.into_iter();
        Ok(found
            .filter_map(|replacement| Some((replacement.target?, replacement.status)))
            .collect())
    }

    /// Finds an active note that retires this one.
    pub fn replacement_of(&self, record: &Record) -> Outcome<Option<Record>> {
        for source in sources(&self.connection)? {
            if source.key == record.key {
                continue;
            }
            let replaced = self.replaced_by(&source.note)?;
            if replaced.iter().any(|(target, _)| target.key == record.key) {
                return Ok(Some(source));
            }
        }
        Ok(None)
    }
}

/// Returns the notes that retire others. One that is superseded in its turn still does, or
/// replacing a note twice would bring the first version back.
fn sources(connection: &Connection) -> Outcome<Vec<Record>> {
    records(
        connection,
        "(supersedes OR retires) AND own_status = 'active' AND status <> 'conflict' ORDER BY path",
        [],
    )
}

/// A link under a note's `supersedes` or `retires`.
struct Replacement<'a> {
    link: &'a str,
    /// The note that it names, if that is exactly one note of the same scope and owner.
    target: Option<Record>,
    /// The status that it gives that note.
    status: Status,
}

/// Looks up each link by which `note` retires another.
fn replacements<'a>(
    connection: &Connection,
    note: &'a StoredNote,
) -> Outcome<Vec<Replacement<'a>>> {
    let mut found = Vec::new();
    for (links, status) in
        [(&note.supersedes, Status::Superseded), (&note.retires, Status::Deprecated)]
    {
        for link in links {
            let mut targets = match note.checkout() {
                None => linked(connection, link)?,
                Some(_) => linked_in_repositories(connection, link)?,
            };
            // A repository's note retires only those of its own checkout.
            targets
                .retain(|it| note.checkout().is_none_or(|root| it.note.checkout() == Some(root)));
            targets.retain(|target| {
                target.note.status.is_writable() && target.note.audience().is_same(&note.audience())
            });
            let target = if targets.len() == 1 { targets.pop() } else { None };
            found.push(Replacement { link, target, status });
        }
    }
    Ok(found)
}

/// Whether `goal` is `from`, or can be reached from it by following `targets`.
fn leads_to(targets: &FxHashMap<i64, Vec<i64>>, from: i64, goal: i64) -> bool {
    let mut waiting = vec![from];
    let mut seen = FxHashSet::default();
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
