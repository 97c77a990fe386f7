//! A person's decisions about notes: confirm, reaffirm, reject and pin.

use super::{
    Saved, change_each,
    inherit::{active_among, inherit, notice_guard_losses},
    lifecycle::{activate, other_scope_refusal, retire_replaced, turn_down},
    save_each,
    share::{corrected_in_repository, revise_in_repository},
    trust::{decide_on_version, version_to_decide},
    verdict,
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        yaml::Assignment,
    },
    domain::{
        note::{
            self, Citation, IMPORTED_KEPT, NoteType, Status, StoredNote, list_value, literal,
            text_value,
        },
        scope::{Reach, is_conversation_id},
        trigger::Triggers,
    },
    storage::{
        index::{Record, Selection},
        store::{Plan, QueryResult, Store, View},
        vault::changed,
    },
};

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

impl Confirmation {
    /// Refuses a note that is no longer the version that the person read.
    pub(super) fn check_revision(&self, record: &Record) -> Result<()> {
        if let Some(revision) = &self.revision {
            record.check_revision(revision)?;
        }
        let was_read = self.revisions.iter().any(|revision| record.note.revision.is(revision));
        if !self.revisions.is_empty() && !was_read {
            return Err(changed(&record.note.note_path()));
        }
        Ok(())
    }
}

/// Makes the named notes active, and retires the notes that they replace.
pub fn confirm(store: &Store, names: &[&str], terms: &Confirmation) -> Result<Vec<Saved>> {
    store.require_consent()?;
    save_each(store, "confirm", names, |plan, record| {
        confirm_note(plan, &version_to_decide(plan.view, record)?, terms)
    })
}

/// Plans the confirmation of one note, with a notice for each surprise that it holds. The caller
/// has checked consent.
pub fn confirm_note(plan: &mut Plan, record: &Record, terms: &Confirmation) -> QueryResult<Saved> {
    let (note, view) = (&record.note, plan.view);
    terms.check_revision(record)?;
    let mut also_replaced = Vec::new();
    for name in &terms.supersedes {
        also_replaced.push(plan.changeable(name)?);
    }
    check_confirmable(view, record)?;
    if let Some(stated) = note.repository.as_ref().and_then(|place| place.status_if_trusted) {
        decide_on_version(plan, record, true)?;
        let is_retired = !matches!(stated, Status::Active | Status::Candidate);
        let triggers = if is_retired { Triggers::default() } else { note.triggers.clone() };
        notice_guard_losses(plan, &triggers, &view.guard_kept_for(record)?);
        if is_retired {
            plan.notice(format!(
                "this version of {} is marked {stated}, so it is not given",
                note.id
            ));
        }
        if stated != Status::Candidate && also_replaced.is_empty() {
            return Ok(Saved { triggers, ..Saved::of(plan, record, stated) });
        }
    }
    let named = view.snapshot.replaced_by(note)?;
    let mut superseded = named.clone();
    superseded.extend(also_replaced.iter().map(|old| (old.clone(), Status::Superseded)));
    if note.repository.is_none()
        && let Some(target) = corrected_in_repository(&superseded).cloned()
    {
        return confirm_correction(plan, record, &target, superseded);
    }
    if note.repository.is_some() && also_replaced.iter().any(|old| old.note.repository.is_none()) {
        return Err(Error::invalid("a repository's note cannot supersede one of your vault")
            .with_hint("confirm it, and then forget yours")
            .into());
    }
    if named.len() < note.supersedes.len() + note.retires.len() {
        plan.notice(format!(
            "a note that {} replaces was not found, and so was not retired; if it was renamed, \
             run `mam forget` on it",
            note.id
        ));
    }

    if matches!(note.status, Status::Candidate | Status::Active) {
        confirm_guard(plan, record)?;
    }
    keep_without_source(plan, record)?;
    let now = plan.now();
    let status = activate(plan, record, Some(now), &also_replaced)?;
    let mut alike = verdict::alike(view, note, &view.snapshot.body(record)?)?;
    alike.retain(|other| {
        other.record.note.status == Status::Active && !plan.has_note(&other.record)
    });
    plan.touch(record)?;

    if note.expires.is_some() && note.has_expired(view.store.clock.today()) {
        plan.notice(format!(
            "{} has expired, so it is not recalled; editing its `expires` date changes that",
            note.id
        ));
    }
    let saved = Saved::of(plan, record, status).judged_against(view, &alike);
    notice_guard_losses(plan, &saved.triggers, superseded.iter().map(|(old, _)| old));
    Ok(saved)
}

/// Plans the confirmation of a note that supersedes the repository's note `target`. That note's
/// file takes its text, and it is then closed as a merged note is.
fn confirm_correction(
    plan: &mut Plan,
    record: &Record,
    target: &Record,
    mut replaced: Vec<(Record, Status)>,
) -> QueryResult<Saved> {
    if replaced.iter().any(|(old, _)| !old.note.audience().is_same(&record.note.audience())) {
        return Err(other_scope_refusal().into());
    }
    inherit(plan, record, &active_among(&replaced))?;
    let saved = revise_in_repository(plan, target, &record.note, &plan.bytes(record)?)?;
    notice_guard_losses(plan, &saved.triggers, replaced.iter().map(|(old, _)| old));
    replaced.retain(|(old, _)| old.key != target.key && old.key != record.key);
    replaced.push((record.clone(), Status::Superseded));
    retire_replaced(plan, &target.note.note_path(), &target.note.id, replaced, Some(plan.now()))?;
    Ok(saved)
}

/// Refuses to confirm a proposed session summary, or a note that another still supersedes.
pub fn check_confirmable(view: &View, record: &Record) -> QueryResult<()> {
    let note = &record.note;
    if note.note_type == NoteType::Session
        && note.status == Status::Candidate
        && note.derived_from.is_empty()
    {
        return Err(Error::invalid("only candidates for reusable memories can be confirmed")
            .with_hint("save it as a session summary, or change its type to `learning`")
            .with_command_line_hint(
                "save a summary with `mam session-summary`, or change the type with `mam edit ID \
                 --type learning`",
            )
            .into());
    }
    if let Some(newer) = view.snapshot.replacement_of(record)?
        && note.status != Status::Active
    {
        return Err(Error::invalid(format!("{} is superseded by {}", note.id, newer.note.id))
            .with_hint(format!("run `mam forget {}` first", newer.note.id))
            .into());
    }
    Ok(())
}

/// Puts in force a guard that the note states but nobody has confirmed, as after an import.
fn confirm_guard(plan: &mut Plan, record: &Record) -> Result<()> {
    let guard = record.note.unconfirmed_guard;
    if guard.is_off() {
        return Ok(());
    }
    plan.set_keys(record, &note::guard_keys(&plan.bytes(record)?, guard))
}

/// Marks a note whose rule is gone as kept, so that it is asked about only once.
fn keep_without_source(plan: &mut Plan, record: &Record) -> QueryResult<()> {
    if record.note.status == Status::Active && plan.view.is_source_gone(record)? {
        plan.set_keys(record, &[(IMPORTED_KEPT, literal(true))])?;
    }
    Ok(())
}

/// Says that a note which is due or stale still holds: it is due no more, cites what is there now,
/// and has the guard that it states. If there are `revisions`, each note must have one of them.
pub fn reaffirm(store: &Store, names: &[&str], revisions: &[String]) -> Result<Vec<Saved>> {
    store.require_consent()?;
    let terms = Confirmation { revisions: revisions.to_vec(), ..Confirmation::default() };
    change_each(store, "reaffirm", names, |plan, record| {
        terms.check_revision(record)?;
        reaffirm_note(plan, record)
    })
}

/// Plans [`reaffirm`] for one note, and returns its status. The caller has checked consent.
pub fn reaffirm_note(plan: &mut Plan, record: &Record) -> QueryResult<Status> {
    let note = &record.note;
    let mut keys: Vec<Assignment> = Vec::new();
    if let Some(cites) = renewed_citations(plan.view, note) {
        keys.push(("cites", list_value(cites)));
    }
    if note.is_due(plan.view.store.clock.today()) {
        keys.push(("review_after", None));
    }
    if plan.view.is_dropped_by_team(record)? {
        keys.push((note::SHARED, None));
    }
    if note.note_type == NoteType::Session {
        keys.push(("confirmed", text_value(plan.now().date_time())));
    }
    plan.set_keys(record, &keys)?;
    keep_without_source(plan, record)?;
    confirm_guard(plan, record)?;
    plan.touch(record)?;
    Ok(note.status)
}

/// Returns the note's citations with each stale one anchored anew, or left out if its code is
/// gone. Returns `None` if none is stale.
fn renewed_citations(view: &View, note: &StoredNote) -> Option<Vec<String>> {
    let stale = view.stale_citations(note);
    if stale.is_empty() {
        return None;
    }
    let mut cites = Vec::new();
    for cite in &note.cites {
        let old = Citation::read(cite);
        if !stale.contains(&old.place()) {
            cites.push(cite.clone());
        } else if let Ok(new) = view.worktree.anchor(Citation { anchor: None, ..old })
            && view.worktree.has(&new)
        {
            cites.push(new.to_string());
        }
    }
    Some(cites)
}

/// Rejects the named candidates, so that the same proposal is not written again.
pub fn reject(store: &Store, names: &[&str]) -> Result<Vec<Saved>> {
    save_each(store, "reject", names, |plan, record| {
        let record = version_to_decide(plan.view, record)?;
        let status = reject_note(plan, &record)?;
        Ok(Saved::of(plan, &record, status))
    })
}

/// Plans [`reject`] for one note, and returns its status.
pub fn reject_note(plan: &mut Plan, record: &Record) -> QueryResult<Status> {
    let note = &record.note;
    if !matches!(record.own_status, Status::Candidate | Status::Rejected | Status::Unknown) {
        return Err(Error::invalid(format!(
            "{} is {}, and only a candidate can be rejected",
            note.id, note.status
        ))
        .with_hint(format!("`mam forget {}` stops a note from being recalled", note.id))
        .into());
    }
    if note.is_untrusted() {
        decide_on_version(plan, record, false)?;
        return Ok(Status::Rejected);
    }
    turn_down(plan, record)?;
    plan.touch(record)?;
    Ok(Status::Rejected)
}

/// Pins the named notes, or with `pinned` false unpins them.
pub fn pin(store: &Store, names: &[&str], pinned: bool) -> Result<Vec<Saved>> {
    change_each(store, if pinned { "pin" } else { "unpin" }, names, |plan, record| {
        if record.note.pinned != pinned {
            plan.set_keys(record, &[("pinned", literal(pinned))])?;
        }
        Ok(record.note.status)
    })
}

/// Returns the path of the latest candidate of the caller's conversation. If no conversation is
/// known, there must be exactly one candidate.
pub fn last_candidate(store: &Store) -> Result<String> {
    let session = store.caller.session.clone().filter(|session| is_conversation_id(session));
    let candidates = store.without_repositories().read(|view| {
        let selection = Selection {
            statuses: vec![Status::Candidate],
            session: session.clone(),
            ..view.selection(Reach::Own)?
        };
        Ok(view.snapshot.newest(&selection, usize::MAX)?)
    })?;
    let refusal = |kind: ErrorKind, message: &str| {
        Error::new(kind, message).with_hint("name the one that you mean").with_command_line_hint(
            "name the one that you mean; `mam list --status candidate` shows them",
        )
    };
    if session.is_none() && candidates.len() > 1 {
        let message =
            format!("{} candidates are waiting, and no conversation is known", candidates.len());
        return Err(refusal(ErrorKind::Ambiguous, &message));
    }
    // The list is reversed so that, of two that were created at once, the one listed first wins.
    match candidates.iter().rev().max_by_key(|record| record.note.created) {
        Some(latest) => Ok(latest.note.path.clone()),
        None if session.is_some() => {
            Err(refusal(ErrorKind::NotFound, "this conversation has no candidate waiting"))
        }
        None => Err(refusal(ErrorKind::NotFound, "no candidate is waiting here")),
    }
}
