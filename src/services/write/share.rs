//! Brings a note of the vault into its project's repository: as a new file when it is shared, or into
//! the file of the note that it corrects.
//!
//! Invariant: only a note's text and its [`team_keys`] leave the vault.

use super::{Confirmation, Saved, lifecycle::retire_replaced, save_each, validate};
use crate::{
    base::{
        error::{Error, Result},
        yaml::Assignment,
    },
    domain::{
        note::{
            self, Note, NoteType, SHARED, Status, StoredNote, compose, first_comment, literal,
            short_id, slug, team_keys, text_value,
        },
        scope::Reach,
        trigger::Triggers,
    },
    services::recall::Search,
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store, View},
        team::TeamFolder,
        vault::Change,
    },
};

/// What a team gets of a note.
struct TeamVersion {
    keys: Vec<Assignment>,
    body: String,
}

/// Copies confirmed notes of the caller's project into its `.mam` folder, in one change set. If
/// `revisions` are given, each note must have one of them.
pub fn share(store: &Store, names: &[&str], revisions: &[String]) -> Result<Vec<Saved>> {
    store.require_consent()?;
    let terms = Confirmation { revisions: revisions.to_vec(), ..Confirmation::default() };
    save_each(store, "share", names, |plan, record| {
        terms.check_revision(record)?;
        if record.note.repository.is_some() || record.note.status == Status::Shared {
            plan.notice(format!(
                "{} is in the repository already; to change it there, edit it in the checkout",
                record.note.id
            ));
            return Ok(Saved::of(plan, record, record.note.status));
        }
        if record.note.status != Status::Active {
            let message = format!(
                "{} is {}, and only a confirmed note is shared",
                record.note.id, record.note.status
            );
            return Err(Error::invalid(message).with_hint("confirm it first").into());
        }
        share_note(plan, record)
    })
}

/// Returns the notes within the filters of a search that are for [`share`]: the project's confirmed
/// ones that the repository does not have yet.
pub fn to_share(store: &Store, filters: &Search) -> Result<Vec<Note>> {
    let team = store.team_folder().ok_or_else(not_in_a_checkout)?;
    let (notes, refusals) = store.read(|view| {
        let mut selection = filters.selection(view, Reach::Own)?;
        let of_project = view.snapshot.audiences(|audience| audience.is_same(&team.audience))?;
        selection.audiences.retain(|key| of_project.contains(key));
        selection.without_sessions = true;
        selection.only_memories = true;
        let mut records = view.snapshot.newest(&selection, usize::MAX)?;
        records.retain(|it| it.note.status == Status::Active && it.note.repository.is_none());
        records.truncate(filters.limit.unwrap_or(usize::MAX));
        let (mut notes, mut refusals) = (Vec::new(), Vec::new());
        for record in records {
            if view.is_dropped_by_team(&record)? {
                refusals.push(format!("the team has dropped {}", record.note.id));
            } else if let Err(refusal) = team_version(view, &record.note, &store.file_of(&record)?)
            {
                refusals.push(refusal.to_string());
            } else {
                notes.push(store.present(record.note));
            }
        }
        Ok((notes, refusals))
    })?;
    for refusal in refusals {
        store.notice(&format!("left out: {refusal}"));
    }
    Ok(notes)
}

/// Whether a candidate, whose file has these bytes, could be shared once it is confirmed.
pub fn can_be_shared(view: &View, note: &StoredNote, bytes: &[u8]) -> bool {
    note.repository.is_none()
        && with_folder_for(view, note, |_| Ok(())).is_ok()
        && team_version(view, note, bytes).is_ok()
}

/// Plans the repository's copy of a note that is active, or that this plan confirms, and returns it.
pub fn share_note(plan: &mut Plan, record: &Record) -> QueryResult<Saved> {
    let (view, note) = (plan.view, &record.note);
    let TeamVersion { keys, body } = team_version(view, note, &plan.bytes(record)?)?;
    let mut header = vec![("id", text_value(&note.id))];
    header.extend(keys);
    header.push(("created", literal(note.written().date())));
    let bytes = compose(&header, &body).into_bytes();

    with_folder_for(view, note, |team| {
        let is_new_folder = team.files().is_empty();
        if !team.is_trusted() && !is_new_folder {
            return Err(Error::invalid("this repository has notes that are not trusted yet")
                .with_hint("run `mam project trust`, which shows them, and then share")
                .into());
        }
        if let Some(other) = view.snapshot.with_own_id(&note.id)?.first() {
            let message = format!("{} has the id {} already", other.note.path, note.id);
            return Err(Error::invalid(message)
                .with_hint("review that file, or delete it, and then share again")
                .into());
        }
        let stem = format!("{}-{}", slug(&note.title), slug(short_id(&note.id)));
        let path = plan.free_path(&team.label(), &stem, "2", ".md")?;
        plan.add(Change::create(path.clone(), bytes.clone()));
        if team.has_agreement() || is_new_folder {
            plan.decide_on(team, |agreement| team.agree(agreement, &path, &bytes))?;
        }
        plan.set_keys(record, &[(SHARED, literal(true))])?;

        let mut corrected = view.snapshot.replaced_by(note)?;
        corrected.retain(|(old, _)| old.note.repository.is_some());
        retire_replaced(plan, &path, &note.id, corrected, Some(plan.now()))?;
        let triggers = Saved::of(plan, record, Status::Active).triggers;
        Ok(Saved { triggers, ..Saved::at(view, &note.id, &path, Status::Active) })
    })
}

/// Writes a correction, whose file has these bytes, into the repository's note that it replaces.
pub fn revise_in_repository(
    plan: &mut Plan,
    target: &Record,
    correction: &StoredNote,
    bytes: &[u8],
) -> QueryResult<Saved> {
    let path = target.note.note_path();
    let TeamVersion { mut keys, mut body } = team_version(plan.view, correction, bytes)?;
    let old_bytes = plan.bytes(target)?;
    let old_body = note::written_body(&old_bytes);
    let old_keys =
        team_keys(&target.note, &note::written_list(&old_bytes, "tags", "tag"), &old_body);
    // A title that somebody chose outlasts a correction that brings none.
    let keeps_title = correction.is_title_derived && !target.note.is_title_derived;
    keys.retain(|key| {
        let is_kept_title = keeps_title && ["title", note::TITLE_HASH].contains(&key.0);
        !old_keys.contains(key) && !is_kept_title
    });
    // No agent sees a comment, so no correction could have kept one.
    let mut rest = old_body.as_str();
    while let Some(comment) = first_comment(rest) {
        body = format!("{body}\n\n{}", &rest[comment.clone()]);
        rest = &rest[comment.end..];
    }
    if body != old_body {
        plan.set_bytes(target, note::set_body(&path, &old_bytes, &body)?)?;
    }
    plan.set_keys(target, &keys)?;
    plan.touch(target)?;
    Ok(Saved::of(plan, target, target.own_status))
}

/// Returns the repository's note among those that a note supersedes, if there is one.
pub fn corrected_in_repository(replaced: &[(Record, Status)]) -> Option<&Record> {
    let is_corrected = |(old, status): &&(Record, Status)| {
        old.note.repository.is_some() && *status == Status::Superseded
    };
    replaced.iter().find(is_corrected).map(|(old, _)| old)
}

/// Works out what a team gets of a note whose file has, or will have, these bytes. It refuses one
/// that holds anything which should not be committed.
fn team_version(view: &View, note: &StoredNote, bytes: &[u8]) -> Result<TeamVersion> {
    let (id, path) = (&note.id, note.note_path());
    let refuse = |why: &str, hint: &str| Err(Error::invalid(format!("{id} {why}")).with_hint(hint));
    note::check_header(&path, bytes)?;
    let parsed = validate::parsed(&path, bytes)?;
    let body = note::written_body(bytes);
    if parsed.note.note_type == NoteType::Session {
        return refuse(
            "is a summary, which is never shared",
            "save what lasts as a note of its own",
        );
    }
    if !parsed.note.retires.is_empty() {
        return refuse("only retires another note", "confirm it in the checkout instead");
    }
    if first_comment(&body).is_some() {
        return refuse(
            "has a hidden comment, which the team would get too",
            "take the comment out first",
        );
    }
    if parsed.secret().is_some() {
        return refuse("seems to hold a secret", "take it out first; `mam doctor` names the line");
    }
    if !parsed.note.unconfirmed_guard.is_off() {
        return refuse(
            "has a guard that nobody has reviewed",
            "decide on it in `mam review` first",
        );
    }
    let keys = team_keys(&parsed.note, &note::written_list(bytes, "tags", "tag"), &body);
    let Triggers { paths, commands, errors, .. } = &parsed.note.triggers;
    let mut in_header = [paths, commands, errors].into_iter().flatten().chain([&parsed.note.title]);
    if let Some(text) = in_header.find(|text| has_local_path(view, text)) {
        let why = format!("names a folder of this machine in `{text}`");
        return refuse(&why, "write the path from the checkout's root, or from `~`");
    }
    Ok(TeamVersion { keys, body })
}

/// Whether a text names somebody's home folder, or the folder that holds the caller's checkout.
fn has_local_path(view: &View, text: &str) -> bool {
    let above = view.store.caller.project.root.as_ref().and_then(|root| root.parent());
    let above = above.filter(|folder| folder.components().count() > 2);
    let is_home = |word: &str| ["/home/", "/Users/"].iter().any(|start| word.starts_with(start));
    text.split([' ', '"', '\'', '`', '=']).any(is_home)
        || text.contains(":\\Users\\")
        || above.is_some_and(|folder| text.contains(&*folder.to_string_lossy()))
}

/// Gives `work` the `.mam` folder of the project that a note is for.
fn with_folder_for<T>(
    view: &View,
    note: &StoredNote,
    work: impl FnOnce(&TeamFolder) -> QueryResult<T>,
) -> QueryResult<T> {
    let callers = view.store.team_folder();
    let mut folders = view.teams.iter().chain(&callers);
    match folders.find(|team| team.audience.is_same(&note.audience())) {
        Some(team) => work(team),
        None if callers.is_none() && note.project.is_some() => Err(not_in_a_checkout().into()),
        None => {
            let owner = note.agent.as_ref().map(|name| format!(" and belongs to {name}"));
            let message = format!(
                "{} is in the scope {}{}, and only a project's own notes are shared in its repository",
                note.id,
                note.place(),
                owner.unwrap_or_default()
            );
            Err(Error::invalid(message)
                .with_hint("move it to the project first")
                .with_command_line_hint("`mam edit ID --scope project` moves it to this project")
                .into())
        }
    }
}

fn not_in_a_checkout() -> Error {
    Error::invalid("no checkout of that project is known here")
        .with_hint("run `mam share` or `mam project trust` once in the project's Git checkout")
}
