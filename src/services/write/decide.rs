//! A person's decisions about notes: confirm, reject, forget and pin.

use super::{
    Saved, change_each, each,
    inherit::{guard_losses, inherit},
    validate, verdict,
};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, Result},
        yaml::Assignment,
    },
    domain::{
        note::{
            self, Citation, Folder, NotePath, NoteType, Status, link_to, link_values, list_value,
            literal, text_value,
        },
        scope::{Audience, Reach, Scope, is_conversation_id},
    },
    services::compare::points_to,
    storage::{
        index::{Record, Selection},
        store::{Plan, QueryResult, Store, View},
    },
};

/// The `source` of a confirmed note, as the Python `mam` spells it.
pub const CONFIRMED_SOURCE: &str = "captain-confirmed";

/// What a person adds when they confirm.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Confirmation {
    /// Further notes of its scope that the confirmed one replaces.
    pub supersedes: Vec<String>,
    /// Refuses unless the note still has the [`revision`](crate::Note::revision) that they read.
    pub revision: Option<String>,
    /// The same for several notes, each of which must have one of these.
    pub revisions: Vec<String>,
}

pub fn confirm(store: &Store, names: &[&str], terms: &Confirmation) -> Result<Vec<Saved>> {
    store.require_consent()?;
    each(store, "confirm", names, |plan, record| {
        terms.revision.iter().try_for_each(|revision| record.check_revision(revision))?;
        let read = terms.revisions.iter().find(|revision| **revision == record.note.revision);
        read.or(terms.revisions.first())
            .into_iter()
            .try_for_each(|revision| record.check_revision(revision))?;
        let replaced = terms
            .supersedes
            .iter()
            .map(|name| plan.changeable(name))
            .collect::<QueryResult<Vec<_>>>()?;
        let note = &record.note;
        if note.note_type == NoteType::Session
            && note.status == Status::Candidate
            && note.derived_from.is_empty()
        {
            return Err(Error::invalid("only candidates for reusable memories can be confirmed")
                .with_hint(
                    "save a summary with `mam session-summary`, or change the type with `mam edit \
                     ID --type learning`",
                )
                .into());
        }
        if let Some(newer) =
            plan.view.snapshot.replacement_of(record)?.filter(|_| note.status != Status::Active)
        {
            return Err(Error::invalid(format!("{} is superseded by {}", note.id, newer.note.id))
                .with_hint(format!("run `mam forget {}` first", newer.note.id))
                .into());
        }
        if plan.view.snapshot.replaced_by(note)?.len() < note.supersedes.len() + note.retires.len()
        {
            plan.notice(format!(
                "a note that {} replaces was not found, and so was not retired; if it was \
                 renamed, run `mam forget` on it",
                note.id
            ));
        }
        if matches!(note.status, Status::Candidate | Status::Active) {
            confirm_guard(plan, record)?;
        }
        let now = plan.now();
        let status = activate(plan, record, Some(now), &replaced)?;
        let mut alike = verdict::alike(plan.view, note, &plan.view.snapshot.body(record)?)?;
        alike.retain(|other| {
            other.record.note.status == Status::Active && !plan.has_note(&other.record)
        });

        plan.touch(record)?;
        if note
            .expires
            .as_deref()
            .and_then(Moment::parse_day)
            .is_some_and(|day| day <= store.clock.today())
        {
            plan.notice(format!(
                "{0} has expired, so it is not recalled; `mam edit {0} --expires never` changes \
                 that",
                note.id
            ));
        }
        let saved = Saved::of(plan, record, status).among(plan.view, &alike);
        let named = plan.view.snapshot.replaced_by(note)?.into_iter().map(|(old, _)| old);
        for loss in guard_losses(&saved.triggers, &named.chain(replaced).collect::<Vec<_>>()) {
            plan.notice(loss);
        }
        Ok(saved)
    })
}

/// Puts in force a guard that came with an import.
fn confirm_guard(plan: &mut Plan, record: &Record) -> Result<()> {
    let guard = record.note.unconfirmed_guard;
    if guard.is_off() {
        return Ok(());
    }
    plan.set_keys(record, &note::guard_keys(&plan.bytes(record)?, guard))
}

/// Says that a note which is due or stale still holds: it is due no more, cites what is there now,
/// and has the guard that it states.
pub fn reaffirm(store: &Store, names: &[&str]) -> Result<Vec<Saved>> {
    store.require_consent()?;
    change_each(store, "reaffirm", names, |plan, record| {
        let (note, view) = (&record.note, plan.view);
        let stale = view.stale_citations(note);
        let renewed = |cite: &String| match Citation::read(cite) {
            old if stale.contains(&old.place()) => {
                let new = view.worktree.anchor(Citation { anchor: None, ..old }).ok()?;
                view.worktree.has(&new).then(|| new.to_string())
            }
            _ => Some(cite.clone()),
        };
        let mut keys: Vec<Assignment> = Vec::new();
        keys.extend(
            (!stale.is_empty())
                .then(|| ("cites", list_value(note.cites.iter().filter_map(renewed)))),
        );
        keys.extend(is_due(note, store.clock.today()).then_some(("review_after", None)));
        keys.extend(
            (note.note_type == NoteType::Session)
                .then(|| ("confirmed", text_value(plan.now().date_time()))),
        );
        plan.set_keys(record, &keys)?;
        confirm_guard(plan, record)?;
        plan.touch(record)?;
        Ok(note.status)
    })
}

pub fn is_due(note: &note::StoredNote, today: Moment) -> bool {
    note.review_after.as_deref().and_then(Moment::parse_day).is_some_and(|day| day <= today)
}

pub fn reject(store: &Store, names: &[&str]) -> Result<Vec<Saved>> {
    change_each(store, "reject", names, |plan, record| {
        let note = &record.note;
        if !matches!(record.own_status, Status::Candidate | Status::Rejected | Status::Unknown) {
            return Err(Error::invalid(format!(
                "{} is {}, and only a candidate can be rejected",
                note.id, note.status
            ))
            .with_hint(format!("`mam forget {}` stops a note from being recalled", note.id))
            .into());
        }
        turn_down(plan, record)?;
        plan.touch(record)?;
        Ok(Status::Rejected)
    })
}

pub fn forget(store: &Store, names: &[&str]) -> Result<Vec<Saved>> {
    change_each(store, "forget", names, |plan, record| {
        if record.note.is_guarding() {
            store.require_consent()?;
        }
        // Forgetting it would bring back what it supersedes only by saying so.
        if plan
            .view
            .snapshot
            .replaced_by(&record.note)?
            .iter()
            .any(|(old, status)| old.note.status == *status && old.own_status == Status::Active)
        {
            store.require_consent()?;
        }
        retire(plan, record).map(|()| Status::Deprecated).map_err(Into::into)
    })
}

pub fn retire(plan: &mut Plan, record: &Record) -> Result<()> {
    plan.set_keys(record, &retirement(record, Status::Deprecated, Some(plan.now())))?;
    plan.touch(record)
}

/// Retires a note without bringing back those that it supersedes only by saying so.
pub fn retire_for_good(plan: &mut Plan, record: &Record) -> QueryResult<()> {
    let mut older = plan.view.snapshot.replaced_by(&record.note)?;
    older.retain(|(old, status)| {
        record.own_status == Status::Active
            && old.note.status == *status
            && old.own_status != *status
    });
    retire_replaced(plan, &record.note.note_path(), &record.note.id, older, None)?;
    Ok(retire(plan, record)?)
}

/// The notes that forgetting a whole scope would retire.
pub fn in_scope(view: &View, scope: Scope, name: Option<&str>) -> QueryResult<Vec<Record>> {
    let caller = &view.store.caller;
    let wanted = validate::audience(caller, scope, name)?;
    let mut selection = Selection {
        statuses: vec![Status::Active, Status::Expired, Status::Candidate],
        ..view.selection(Reach::Widest)?
    };
    let same = view.snapshot.audiences(|other| {
        caller.may_change(other)
            && Audience { agent: wanted.agent.clone(), ..other.clone() }.is_same(&wanted)
    })?;
    selection.audiences.retain(|key| same.contains(key));
    let records = view.snapshot.newest(&selection, usize::MAX)?;
    if scope == Scope::Project && !records.is_empty() {
        super::project::check_one_project(&records, wanted.name.as_deref().unwrap_or_default())?;
    }
    Ok(records)
}

pub fn forget_scope(store: &Store, scope: Scope, name: Option<&str>) -> Result<Vec<Saved>> {
    store.require_consent()?;
    store.write("forget", |plan| {
        let mut saved = Vec::new();
        for record in in_scope(plan.view, scope, name)? {
            retire_for_good(plan, &record)?;
            saved.push(Saved::of(plan, &record, Status::Deprecated));
        }
        Ok(saved)
    })
}

pub fn pin(store: &Store, names: &[&str], pinned: bool) -> Result<Vec<Saved>> {
    change_each(store, if pinned { "pin" } else { "unpin" }, names, |plan, record| {
        if record.note.pinned != pinned {
            plan.set_keys(record, &[("pinned", literal(pinned))])?;
        }
        Ok(record.note.status)
    })
}

pub fn last_candidate(store: &Store) -> Result<String> {
    let session = store.caller.session.clone().filter(|session| is_conversation_id(session));
    store.read(|view| {
        let candidates = Selection {
            statuses: vec![Status::Candidate],
            session: session.clone(),
            ..view.selection(Reach::Own)?
        };
        let hint = "name the one that you mean; `mam list --status candidate` shows them";
        match (view.snapshot.newest(&candidates, usize::MAX)?.as_slice(), &session) {
            ([], Some(_)) => {
                Err(Error::new(ErrorKind::NotFound, "this conversation has no candidate waiting")
                    .with_hint(hint)
                    .into())
            }
            ([], None) => Err(Error::new(ErrorKind::NotFound, "no candidate is waiting here")
                .with_hint(hint)
                .into()),
            (several @ [_, _, ..], None) => Err(Error::new(
                ErrorKind::Ambiguous,
                format!("{} candidates are waiting, and no conversation is known", several.len()),
            )
            .with_hint(hint)
            .into()),
            (found, _) => Ok(found
                .iter()
                .rev()
                .max_by_key(|record| &record.note.created)
                .map(|record| record.note.path.clone())
                .unwrap_or_default()),
        }
    })
}

/// Writes down that a note is confirmed, files it, and retires what it replaces. With no `time`,
/// the result depends on nothing but the notes. It replaces `others` too.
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
        plan.set_keys(record, &retirement(record, Status::Deprecated, time))?;
        return Ok(Status::Deprecated);
    }
    let mut keys = vec![
        ("status", text_value("active")),
        ("approve", None),
        ("reject", None),
        ("retired", None),
        ("superseded_by", None),
    ];
    // A summary that is brought back is still a record that nobody has reviewed.
    if note.note_type != NoteType::Session {
        keys.extend([
            ("confidence", text_value("confirmed")),
            ("source", text_value(CONFIRMED_SOURCE)),
        ]);
    }
    keys.extend(
        time.filter(|_| record.own_status != Status::Active)
            .map(|time| ("confirmed", text_value(time.date_time()))),
    );
    // A note that was active already has had its chance to inherit from those that it names.
    let is_new =
        record.own_status == Status::Candidate || note.note_path().folder() == Some(Folder::Inbox);
    let first_source = if is_new { 0 } else { replaced.len() };
    let mut links = note.supersedes.clone();
    for old in others.iter().filter(|old| !points_to(&note.supersedes, &old.note)) {
        if old.key == record.key || !old.note.audience().is_same(&note.audience()) {
            return Err(Error::invalid(
                "a note supersedes only other notes of its own scope and owner",
            )
            .with_hint("move one of them first with `mam edit ID --scope SCOPE`")
            .into());
        }
        links.push(link(plan, &old.note.note_path(), &old.note.id)?);
        replaced.push((old.clone(), Status::Superseded));
    }
    keys.extend((links != note.supersedes).then(|| ("supersedes", list_value(&links))));
    plan.set_keys(record, &keys)?;
    let sources =
        replaced[first_source..].iter().filter(|(old, _)| old.own_status == Status::Active);
    inherit(plan, record, &sources.map(|(old, _)| &old.note).collect::<Vec<_>>())?;
    if note.note_path().folder() == Some(Folder::Inbox) {
        plan.move_to(record, &plan.view.store.vault.directory(Folder::of(note.note_type)))?;
    }
    retire_replaced(plan, &plan.path(record), &note.id, replaced, time)?;
    Ok(Status::Active)
}

/// Writes down that a candidate is rejected, and moves it out of the queue.
pub fn turn_down(plan: &mut Plan, record: &Record) -> QueryResult<()> {
    plan.set_keys(record, &retirement(record, Status::Rejected, None))?;
    let path = record.note.note_path();
    // Elsewhere a note's folder may be what gives it its type and its project.
    if path.folder() == Some(Folder::Inbox) && !path.is_rejected() {
        plan.move_to(record, &plan.view.store.vault.rejected_directory())?;
    }
    Ok(())
}

/// Writes into each replaced note that the note at `path` has retired it.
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
            plan.set_bytes(&old, plan.bytes(&old)?)?;
            let mut older = plan.view.snapshot.replaced_by(&old.note)?;
            older.retain(|(older, status)| {
                older.note.status == *status && older.own_status != *status
            });
            retire_replaced(plan, &old.note.note_path(), &old.note.id, older, None)?;
            plan.put_last(&old);
        }
        let mut keys = retirement(&old, status, time);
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
                plan.notice(refusal)
            }
            Err(failure) => return Err(failure.into()),
        }
    }
    Ok(())
}

/// A link to the note with this id that is, or will be, at `path`.
pub fn link(plan: &Plan, path: &NotePath, id: &str) -> QueryResult<String> {
    let is_name_unique =
        plan.view.snapshot.with_stem(path.stem())?.iter().all(|other| other.note.id == id);
    Ok(link_to(path, id, is_name_unique))
}

pub fn retirement(record: &Record, status: Status, time: Option<Moment>) -> Vec<Assignment> {
    let retired = time
        .filter(|_| record.own_status == Status::Active)
        .map(|time| ("retired", text_value(time.date_time())));
    [("status", text_value(status.as_str())), ("approve", None), ("reject", None)]
        .into_iter()
        .chain(retired)
        .collect()
}
