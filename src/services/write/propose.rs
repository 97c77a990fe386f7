//! Saves a draft as a new note: as a candidate when it is proposed, or as an active note when a
//! person asks to remember it.

use super::{
    Draft, Edit, Saved, Verdict,
    duplicate::reuse_existing,
    inherit::{inherited_keys, notice_guard_losses},
    lifecycle::{confirmed_keys, links_to, retire_replaced},
    new_note::{NewNote, candidate_keys, new_id},
    share::{corrected_in_repository, revise_in_repository},
    triggers::{check_whole, checked_triggers, doubts},
    validate, verdict,
};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, Result},
        text::random_hex,
        yaml::Assignment,
    },
    domain::{
        note::{
            self, Header, NoteType, Status, StoredNote, compose, list_value, literal, text_value,
            trigger_keys,
        },
        scope::{Audience, Caller, Scope},
        trigger::{Guard, Triggers},
    },
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store, View},
    },
};

/// Saves a draft as a candidate, unless a note already says the same.
pub fn propose(store: &Store, draft: &Draft) -> Result<Saved> {
    save(store, "propose", draft, Status::Candidate)
}

/// Saves a draft as an active note, which takes a person's consent.
pub fn remember(store: &Store, draft: &Draft) -> Result<Saved> {
    store.require_consent()?;
    if !draft.retires.is_empty() {
        return Err(Error::invalid("a retirement can only be proposed")
            .with_hint("`mam forget ID` retires a note at once"));
    }
    save(store, "remember", draft, Status::Active)
}

/// Returns the triggers and the guard that remembering `draft` would put in force, inherited ones
/// included.
pub fn triggers_of_draft(store: &Store, draft: &Draft) -> Result<Triggers> {
    let own = own_triggers(store, draft)?;
    let replaced = store.read(|view| {
        draft.supersedes.iter().map(|name| view.find(name)).collect::<QueryResult<Vec<_>>>()
    })?;
    let mut keys = own_trigger_keys(draft, &own);
    add_inherited(&mut keys, &own, &replaced, Status::Active);
    let text = compose(&keys, "");
    Ok(note::stated_triggers(&text, &Header::read(&text).unwrap_or_default()))
}

/// Checks and returns the triggers and the guard that the draft itself gives.
fn own_triggers(store: &Store, draft: &Draft) -> Result<Triggers> {
    let lists = checked_triggers(&store.caller, &draft.paths, &draft.commands, &draft.errors)?;
    Ok(Triggers { guard: draft.guard.unwrap_or_default(), ..lists })
}

/// Returns the keys for the draft's `own` triggers.
fn own_trigger_keys(draft: &Draft, own: &Triggers) -> Vec<Assignment> {
    let mut keys = trigger_keys(own);
    if draft.guard == Some(Guard::Off) && !draft.supersedes.is_empty() {
        // Written down, so that the old note's guard is not inherited.
        keys.push(("guard", text_value(Guard::Off.as_str())));
    }
    keys
}

/// Checks what can be checked without the vault's lock, and then writes the note.
fn save(store: &Store, action: &str, draft: &Draft, status: Status) -> Result<Saved> {
    let has_no_reason = !draft.retires.is_empty() && draft.text.trim().is_empty();
    let text = if has_no_reason { "This note no longer holds." } else { &draft.text };
    let body = validate::body(store, text)?;
    if !draft.retires.is_empty() && !draft.supersedes.is_empty() {
        return Err(Error::invalid("a proposal either replaces notes or only retires them")
            .with_hint("leave out `retires` or `supersedes`")
            .with_command_line_hint("leave out --retires or --supersedes"));
    }
    let triggers = own_triggers(store, draft)?;
    store.write(action, |plan| plan_note(plan, draft, &body, &triggers, status))
}

/// Plans the note for a draft, whose `body` and `triggers` have been checked. If an existing note
/// says the same, that one is returned instead.
fn plan_note(
    plan: &mut Plan,
    draft: &Draft,
    body: &str,
    triggers: &Triggers,
    status: Status,
) -> QueryResult<Saved> {
    let caller = &plan.view.store.caller;
    let replaced = replaced_notes(plan, draft)?;
    let usual_type = replaced.first().map_or(NoteType::Learning, |old| old.note.note_type);
    let note_type = validate::note_type(draft.note_type.unwrap_or(usual_type))?;
    let time = plan.now();
    let id = choose_id(plan, draft, note_type, time)?;
    let links = links_to(plan, &replaced)?;
    let mut keys = header_keys(plan.view, draft, triggers, status, time, &links)?;
    let mut title = draft.title.clone();
    if draft.retires.is_empty() {
        add_inherited(&mut keys, triggers, &replaced, status);
    } else if title.is_none() {
        title = replaced.first().map(|old| format!("Retire {}", old.note.id));
    }
    let audience = choose_audience(caller, draft, note_type, &replaced)?;
    if caller.is_confined && audience.scope == Scope::Global {
        return Err(Error::new(
            ErrorKind::Forbidden,
            "this caller is tied to its own scopes, and cannot propose a global note",
        )
        .with_hint("leave the scope out")
        .into());
    }
    let new =
        NewNote { id, title: title.as_deref(), note_type, audience, status, time, keys, body };
    let (saved, parsed, change) = new.compose(plan)?;
    let note = &parsed.note;
    check_whole(&note.triggers)?;

    let mut alike = verdict::alike(plan.view, note, &parsed.sections.concat())?;
    alike.retain(|alike| replaced.iter().all(|old| old.key != alike.record.key));
    if let Some(existing) = reuse_existing(plan, note, &as_edit(draft), &alike, &replaced, &links)?
    {
        let is_confirmed = status == Status::Active && existing.verdict == Some(Verdict::New);
        if has_labels_or_dates(draft) && !is_confirmed {
            plan.notice(format!(
                "the note keeps its own tags, cues, citations and dates; `mam edit {}` changes \
                 them",
                existing.id
            ));
        }
        return Ok(existing);
    }

    for doubt in doubts(caller, &draft.paths, &draft.commands) {
        plan.notice(doubt);
    }
    notice_guard_losses(plan, &note.triggers, &replaced);
    let mut retired =
        if status == Status::Active { plan.view.snapshot.replaced_by(note)? } else { Vec::new() };
    if let Some(target) = corrected_in_repository(&retired).cloned()
        && let Some(new) = &change.after
    {
        let saved = revise_in_repository(plan, &target, note, &new.bytes)?;
        retired.retain(|(old, _)| old.key != target.key);
        retire_replaced(plan, &target.note.note_path(), &saved.id, retired, Some(time))?;
        return Ok(saved);
    }
    plan.add(change);
    retire_replaced(plan, &note.note_path(), &saved.id, retired, Some(time))?;
    Ok(saved.judged_against(plan.view, &alike))
}

/// Returns the edit that gives an existing note all that the draft has beside its text.
fn as_edit(draft: &Draft) -> Edit {
    Edit {
        title: draft.title.clone().filter(|title| !title.trim().is_empty()),
        note_type: draft.note_type,
        tags: draft.tags.clone(),
        aliases: draft.aliases.clone(),
        cues: draft.cues.clone(),
        importance: draft.importance,
        expires: draft.expires.clone(),
        review_after: draft.review_after.clone(),
        cites: Some(draft.cites.clone()).filter(|cites| !cites.is_empty()),
        ..Edit::default()
    }
}

/// Finds the notes that a draft supersedes or retires, and refuses if one has changed since the
/// draft was made from it.
fn replaced_notes(plan: &Plan, draft: &Draft) -> QueryResult<Vec<Record>> {
    let mut replaced = Vec::new();
    for name in draft.supersedes.iter().chain(&draft.retires) {
        replaced.push(plan.changeable(name)?);
    }
    if let Some(revision) = &draft.extras.revision {
        for old in &replaced {
            old.check_revision(revision)?;
        }
    }
    Ok(replaced)
}

/// Returns the id that the draft's JSON file asks for if it is free, or else a new one. It also
/// tells the user which keys of that file were ignored, as a taken id is one of them.
fn choose_id(
    plan: &mut Plan,
    draft: &Draft,
    note_type: NoteType,
    time: Moment,
) -> QueryResult<String> {
    let mut ignored = draft.extras.ignored.clone();
    let mut free_id = None;
    if let Some(id) = &draft.extras.id {
        if plan.view.snapshot.linked(id)?.is_empty() {
            free_id = Some(id.clone());
        } else {
            ignored.push("id".to_owned());
        }
    }
    if !ignored.is_empty() {
        plan.notice(format!(
            "ignored in the JSON file, as a proposal cannot set them so: {}",
            ignored.join(", ")
        ));
    }
    Ok(free_id.unwrap_or_else(|| new_id(note_type, time, &random_hex())))
}

/// Whether a draft has more than its text, which is lost if an existing note takes its place.
fn has_labels_or_dates(draft: &Draft) -> bool {
    let lists = [&draft.tags, &draft.aliases, &draft.cues, &draft.cites];
    lists.iter().any(|list| !list.is_empty())
        || draft.expires.is_some()
        || draft.review_after.is_some()
        || draft.importance.is_some()
}

/// Adds what a new note takes over from the `replaced` ones. A note that is active at once takes
/// nothing from a candidate, which nobody has reviewed.
fn add_inherited(keys: &mut Vec<Assignment>, own: &Triggers, replaced: &[Record], status: Status) {
    let sources: Vec<&StoredNote> = replaced
        .iter()
        .filter(|old| status == Status::Candidate || old.own_status == Status::Active)
        .map(|old| &old.note)
        .collect();
    keys.retain(|(_, value)| value.is_some());
    let inherited = inherited_keys(own, |key| keys.iter().any(|(set, _)| *set == key), &sources);
    keys.extend(inherited);
}

/// Decides whom a new note is for: the audience of the notes that it replaces, else the scope that
/// the draft names, else the usual one for its type.
fn choose_audience(
    caller: &Caller,
    draft: &Draft,
    note_type: NoteType,
    replaced: &[Record],
) -> Result<Audience> {
    if let Some(first) = replaced.first() {
        let audience = first.note.audience();
        let asks_for_another = draft.scope.is_some_and(|scope| scope != audience.scope)
            || (note_type == NoteType::Project && audience.scope == Scope::Global);
        let is_shared_by_all = replaced.iter().all(|old| old.note.audience().is_same(&audience));
        if asks_for_another || !is_shared_by_all {
            return Err(Error::invalid("a note supersedes only notes of its own scope and owner")
                .with_hint("leave the scope out, or move the old note to that scope first")
                .with_command_line_hint(
                    "leave out --scope, or move the old note first with `mam edit ID --scope \
                     SCOPE`",
                ));
        }
        return Ok(audience);
    }
    let mut scope = draft.scope;
    if scope.is_none() && caller.is_confined {
        // The narrowest of the scopes that the caller is tied to.
        scope = Scope::NAMED.into_iter().find(|scope| caller.name_of(*scope).is_some());
    }
    let scope = match (scope, note_type) {
        (None | Some(Scope::Global), NoteType::Project) => Scope::Project,
        (Some(scope), _) => scope,
        (None, NoteType::Preferences) => Scope::Global,
        (None, _) => return Ok(caller.usual_audience()),
    };
    validate::audience(caller, scope, draft.scope_name.as_deref())
}

/// Returns the keys that come from the draft and its author. `links` name the notes that it
/// supersedes or retires.
fn header_keys(
    view: &View,
    draft: &Draft,
    triggers: &Triggers,
    status: Status,
    time: Moment,
    links: &[String],
) -> Result<Vec<Assignment>> {
    let (caller, extras) = (&view.store.caller, &draft.extras);
    let mut keys = if status == Status::Candidate {
        candidate_keys(extras.confidence.as_deref(), extras.source.as_deref().unwrap_or("agent"))
    } else {
        let mut keys = confirmed_keys();
        keys.push(("confirmed", text_value(time.date_time())));
        keys
    };
    let session = draft.source_session.as_ref().or(caller.session.as_ref());
    // `pinned: false` is written only where it keeps an old note's pin from being inherited.
    let pinned = extras.pinned.filter(|pinned| *pinned || !links.is_empty());
    let links_key = if draft.retires.is_empty() { "supersedes" } else { "retires" };
    keys.extend([
        ("source_session", session.and_then(text_value)),
        ("proposed_by", caller.host.as_ref().and_then(text_value)),
        ("kind", draft.kind.and_then(|kind| text_value(kind.as_str()))),
        ("pinned", pinned.and_then(literal)),
        ("importance", draft.importance.map_or(Ok(None), validate::importance)?),
        ("review_after", draft.review_after.as_deref().map_or(Ok(None), validate::day)?),
        ("expires", draft.expires.as_deref().map_or(Ok(None), validate::day)?),
        ("tags", validate::tags(&draft.tags)),
        ("aliases", list_value(&draft.aliases)),
        ("cues", list_value(&draft.cues)),
        ("cites", validate::citations(view, &draft.cites)?),
        (links_key, list_value(links)),
        ("derived_from", list_value(&extras.derived_from)),
    ]);
    keys.extend(own_trigger_keys(draft, triggers));
    Ok(keys)
}
