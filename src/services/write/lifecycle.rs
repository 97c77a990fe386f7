//! Writes a change of status into a plan: making a note active, rejecting it or retiring it, with
//! all that follows for the notes that it replaces.
//!
//! Nothing here checks consent. The commands that call these functions have done so.

use super::inherit::{active_among, inherit};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, Result},
        yaml::Assignment,
    },
    domain::note::{
        self, Folder, NotePath, NoteType, Status, StoredNote, link_to, link_values, list_value,
        text_value,
    },
    services::compare::points_to,
    storage::{
        index::Record,
        store::{Plan, QueryResult},
    },
};

/// The `source` of a confirmed note, as the Python `mam` spells it.
pub const CONFIRMED_SOURCE: &str = "captain-confirmed";

/// Writes down that a note is confirmed, files it, and retires both what it names and `others`.
/// Returns its new status.
///
/// With no `time`, the result depends on nothing but the notes, so every machine writes the same.
pub fn activate(
    plan: &mut Plan,
    record: &Record,
    time: Option<Moment>,
    others: &[Record],
) -> QueryResult<Status> {
    let note = &record.note;
    let mut replaced = plan.view.snapshot.replaced_by(note)?;
    // For a note that is active already, the index has found which links hold and which are a
    // cycle.
    replaced.retain(|(old, status)| {
        old.key != record.key && (record.own_status != Status::Active || old.note.status == *status)
    });
    if !note.retires.is_empty() {
        // Such a note is only a request. It is closed last, so that it holds until it is carried
        // out.
        retire_replaced(plan, &note.note_path(), &note.id, replaced, time)?;
        plan.set_keys(record, &retirement_keys(record, Status::Deprecated, time))?;
        return Ok(Status::Deprecated);
    }

    // A note that was active already has had its chance to inherit from those that it names.
    let is_in_inbox = note.note_path().folder() == Some(Folder::Inbox);
    let is_new = record.own_status == Status::Candidate || is_in_inbox;
    let first_source = if is_new { 0 } else { replaced.len() };

    let mut links = note.supersedes.clone();
    for old in others.iter().filter(|old| !points_to(&note.supersedes, &old.note)) {
        if old.key == record.key || !old.note.audience().is_same(&note.audience()) {
            return Err(other_scope_refusal().into());
        }
        links.push(link(plan, &old.note.note_path(), &old.note.id)?);
        replaced.push((old.clone(), Status::Superseded));
    }
    let mut keys = activation_keys(record, time);
    if links != note.supersedes {
        keys.push(("supersedes", list_value(&links)));
    }
    plan.set_keys(record, &keys)?;

    inherit(plan, record, &active_among(&replaced[first_source..]))?;
    if is_in_inbox {
        plan.move_to(record, &plan.view.store.vault.directory(Folder::of(note.note_type)))?;
    }
    retire_replaced(plan, &plan.path(record), &note.id, replaced, time)?;
    Ok(Status::Active)
}

pub(super) fn other_scope_refusal() -> Error {
    Error::invalid("a note supersedes only other notes of its own scope and owner")
        .with_hint("move one of them to the other's scope first")
        .with_command_line_hint("move one of them first with `mam edit ID --scope SCOPE`")
}

/// Writes down that a candidate is rejected, and moves it out of the queue.
pub fn turn_down(plan: &mut Plan, record: &Record) -> QueryResult<()> {
    plan.set_keys(record, &retirement_keys(record, Status::Rejected, None))?;
    let path = record.note.note_path();
    // Elsewhere a note's folder may be what gives it its type and its project.
    if path.folder() == Some(Folder::Inbox) && !path.is_rejected() {
        plan.move_to(record, &plan.view.store.vault.rejected_directory())?;
    }
    Ok(())
}

/// Writes down that a note is deprecated. A note that was superseded only by this one's link, and
/// whose own header still says that it is active, comes back into force.
pub fn retire(plan: &mut Plan, record: &Record) -> Result<()> {
    plan.set_keys(record, &retirement_keys(record, Status::Deprecated, Some(plan.now())))?;
    plan.touch(record)
}

/// Does the same as [`retire`], but brings no superseded note back.
pub fn retire_for_good(plan: &mut Plan, record: &Record) -> QueryResult<()> {
    if record.own_status == Status::Active {
        write_down_replacements(plan, &record.note)?;
    }
    Ok(retire(plan, record)?)
}

/// Writes into each replaced note that the note with this `path` and `id` has retired it. Each
/// comes with the status that it is to have.
pub fn retire_replaced(
    plan: &mut Plan,
    path: &NotePath,
    id: &str,
    replaced: Vec<(Record, Status)>,
    time: Option<Moment>,
) -> QueryResult<()> {
    for (old, status) in replaced {
        // Once it is no longer active, the old note stops retiring what it replaced in its turn.
        if old.own_status == Status::Active && !plan.has_note(&old) {
            // Putting it into the plan first ends the recursion if the links form a cycle.
            plan.set_bytes(&old, plan.bytes(&old)?)?;
            write_down_replacements(plan, &old.note)?;
            plan.put_last(&old);
        }
        let mut keys = retirement_keys(&old, status, time);
        if status == Status::Superseded {
            let so_far = note::parse(&old.note.note_path(), &plan.bytes(&old)?, Moment::default());
            let links = so_far.map(|parsed| parsed.note.superseded_by).unwrap_or_default();
            keys.push(("superseded_by", link_values(&links, &link(plan, path, id)?)));
        }
        match plan.set_keys(&old, &keys) {
            Ok(()) => plan.follow(&old),
            // The old note is superseded whatever its header says, so that need not stop the new
            // one.
            Err(refusal)
                if refusal.kind() == ErrorKind::Invalid && status == Status::Superseded =>
            {
                plan.notice(refusal);
            }
            Err(failure) => return Err(failure.into()),
        }
    }
    Ok(())
}

/// Writes their status into the notes that are retired only by a link in `note`, so that they stay
/// retired when `note` is no longer active.
fn write_down_replacements(plan: &mut Plan, note: &StoredNote) -> QueryResult<()> {
    let mut replaced = plan.view.snapshot.replaced_by(note)?;
    replaced.retain(|(old, status)| old.note.status == *status && old.own_status != *status);
    // A repository's file never names a note that only this vault has.
    replaced.retain(|(old, _)| old.note.repository.is_none() || note.repository.is_some());
    retire_replaced(plan, &note.note_path(), &note.id, replaced, None)
}

/// Returns a link to the note with this id that is, or will be, at `path`.
pub fn link(plan: &Plan, path: &NotePath, id: &str) -> QueryResult<String> {
    // Obsidian cannot follow a link into a repository, and its files are renamed without links.
    if path.in_team_folder().is_some() {
        return Ok(id.to_owned());
    }
    let namesakes = plan.view.snapshot.with_stem(path.stem())?;
    let mut in_vault = namesakes.iter().filter(|other| other.note.repository.is_none());
    let is_name_unique = in_vault.all(|other| other.note.id.as_str() == id);
    Ok(link_to(path, id, is_name_unique))
}

/// Returns a link to each of these notes.
pub(super) fn links_to(plan: &Plan, records: &[Record]) -> QueryResult<Vec<String>> {
    records.iter().map(|record| link(plan, &record.note.note_path(), &record.note.id)).collect()
}

/// Returns the keys that say that a person has confirmed a note.
pub(super) fn confirmed_keys() -> Vec<Assignment> {
    vec![("confidence", text_value("confirmed")), ("source", text_value(CONFIRMED_SOURCE))]
}

/// Returns the keys that make a note active.
fn activation_keys(record: &Record, time: Option<Moment>) -> Vec<Assignment> {
    let mut keys = vec![
        ("status", text_value("active")),
        ("approve", None),
        ("reject", None),
        ("retired", None),
        ("superseded_by", None),
    ];
    // A summary that is brought back is still a record that nobody has reviewed.
    if record.note.note_type != NoteType::Session {
        keys.extend(confirmed_keys());
    }
    if let Some(time) = time
        && record.own_status != Status::Active
    {
        keys.push(("confirmed", text_value(time.date_time())));
    }
    keys
}

/// Returns the keys that give a note this retired `status`. Only one that was active gets a date.
fn retirement_keys(record: &Record, status: Status, time: Option<Moment>) -> Vec<Assignment> {
    let mut keys =
        vec![("status", text_value(status.as_str())), ("approve", None), ("reject", None)];
    if let Some(time) = time
        && record.own_status == Status::Active
    {
        keys.push(("retired", text_value(time.date_time())));
    }
    keys
}
