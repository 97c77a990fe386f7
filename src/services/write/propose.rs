//! New notes.

use super::{
    Draft, Flag, Saved, Verdict,
    decide::{CONFIRMED_SOURCE, activate, link, retire_replaced},
    inherit::{guard_losses, inherit, inherited_keys},
    triggers::{check_whole, checked_triggers, doubts},
    validate,
    verdict::{self, Alike},
};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, Result},
        secrets,
        text::{Source, random_hex},
        yaml::{Assignment, NewValue},
    },
    domain::{
        note::{
            self, Folder, Header, NoteType, Parsed, Status, StoredNote, compose, default_title,
            file_stem, foreign_keys, list_value, literal, scope_keys, text_value, trigger_keys,
            with_lines,
        },
        scope::{Audience, Rights, Scope},
        trigger::{Guard, Triggers},
    },
    services::compare::points_to,
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store, View},
        vault::Change,
    },
};

/// What every new note has.
pub struct NewNote<'a> {
    pub id: String,
    pub title: Option<&'a str>,
    pub note_type: NoteType,
    pub audience: Audience,
    pub status: Status,
    pub time: Moment,
    /// The rest of the header.
    pub keys: Vec<Assignment>,
    pub body: &'a str,
}

impl NewNote<'_> {
    /// Plans the file. The same note always gets the same path and bytes.
    pub fn add_to(self, plan: &mut Plan) -> QueryResult<(Saved, Parsed)> {
        let (saved, parsed, change) = self.compose(plan)?;
        plan.add(change);
        Ok((saved, parsed))
    }

    /// Plans it with the text of `source` as that was typed, comments included, and the owner's own
    /// keys.
    pub fn add_as_copy(self, plan: &mut Plan, source: &Record) -> QueryResult<(Saved, Parsed)> {
        let bytes = plan.bytes(source)?;
        let text = secrets::redact(&Source::decode(&bytes).text).into_owned();
        let header = Header::read(&text).map_err(|problem| problem.refusal(&source.note.path))?;
        let body = text[header.body_start..].trim_matches('\n');
        let (saved, parsed, mut change) = NewNote { body, ..self }.compose(plan)?;
        if let Some(new) = &mut change.after {
            let file = String::from_utf8_lossy(&new.bytes).into_owned();
            new.bytes = with_lines(file, &foreign_keys(&text, &header)).into_bytes();
        }
        plan.add(change);
        Ok((saved, parsed))
    }

    fn compose(self, plan: &Plan) -> QueryResult<(Saved, Parsed, Change)> {
        let title = match self.title.and_then(text_value) {
            Some(NewValue::Text(title)) => title,
            _ => default_title(self.body),
        };
        let time = text_value(self.time.date_time());
        let mut keys = vec![
            ("id", text_value(&self.id)),
            ("title", text_value(&title)),
            ("type", text_value(self.note_type.as_str())),
        ];
        keys.extend(scope_keys(&self.audience));
        keys.extend([
            ("agent", self.audience.agent.as_ref().and_then(text_value)),
            ("status", text_value(self.status.as_str())),
        ]);
        keys.extend(self.keys);
        keys.extend([("created", time.clone()), ("updated", time)]);
        let bytes = compose(&keys, self.body).into_bytes();

        let vault = &plan.view.store.vault;
        let folder = if self.status == Status::Candidate {
            Folder::Inbox
        } else {
            Folder::of(self.note_type)
        };
        let path = plan.free_path(
            &vault.directory(folder),
            &file_stem(&self.time.date(), &title, &self.id),
            "2",
            ".md",
        )?;
        // What is written must read back as it was meant, or it is not written.
        let parsed = note::parse(&path, &bytes, self.time).map_err(|_| {
            Error::invalid("the title, tags and other keys are too large for a note's front matter")
                .with_hint("move the long text into the body")
        })?;
        if parsed.note.status != self.status {
            return Err(Error::invalid(
                "the text has Git conflict markers, so it could never be recalled",
            )
            .with_hint("put them inside a code fence")
            .into());
        }
        let mut flags = Flag::all_in(&format!("{title}\n{}", self.body));
        // A summary is there to tell how things stand.
        flags.retain(|flag| *flag != Flag::TaskStatus || self.note_type != NoteType::Session);
        let triggers = parsed.note.triggers.clone();
        let saved = Saved { flags, triggers, ..Saved::at(plan.view, &self.id, &path, self.status) };
        Ok((saved, parsed, Change::create(path, bytes)))
    }
}

pub fn new_id(note_type: NoteType, time: Moment, ending: &str) -> String {
    format!("{note_type}-{}-{ending}", time.date())
}

pub fn propose(store: &Store, draft: &Draft) -> Result<Saved> {
    save(store, "propose", draft, Status::Candidate)
}

pub fn remember(store: &Store, draft: &Draft) -> Result<Saved> {
    store.require_consent()?;
    if !draft.retires.is_empty() {
        return Err(Error::invalid("a retirement can only be proposed")
            .with_hint("`mam forget ID` retires a note at once"));
    }
    save(store, "remember", draft, Status::Active)
}

/// The triggers and the guard that remembering `draft` would put in force, inherited ones included.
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

fn own_triggers(store: &Store, draft: &Draft) -> Result<Triggers> {
    let lists = checked_triggers(&store.caller, &draft.paths, &draft.commands, &draft.errors)?;
    Ok(Triggers { guard: draft.guard.unwrap_or_default(), ..lists })
}

fn own_trigger_keys(draft: &Draft, own: &Triggers) -> Vec<Assignment> {
    let mut keys = trigger_keys(own);
    if draft.guard == Some(Guard::Off) && !draft.supersedes.is_empty() {
        // Written down, so that the old note's guard is not inherited.
        keys.push(("guard", text_value(Guard::Off.as_str())));
    }
    keys
}

fn save(store: &Store, action: &str, draft: &Draft, status: Status) -> Result<Saved> {
    let has_no_reason = !draft.retires.is_empty() && draft.text.trim().is_empty();
    let body = validate::body(
        store,
        if has_no_reason { "This note no longer holds." } else { &draft.text },
    )?;
    if !draft.retires.is_empty() && !draft.supersedes.is_empty() {
        return Err(Error::invalid("a proposal either replaces notes or only retires them")
            .with_hint("leave out --retires or --supersedes"));
    }
    let triggers = own_triggers(store, draft)?;
    store.write(action, |plan| {
        let replaced = draft
            .supersedes
            .iter()
            .chain(&draft.retires)
            .map(|name| plan.changeable(name))
            .collect::<QueryResult<Vec<_>>>()?;
        if let Some(revision) = &draft.extras.revision {
            replaced.iter().try_for_each(|old| old.check_revision(revision))?;
        }
        let usual_type = replaced.first().map_or(NoteType::Learning, |old| old.note.note_type);
        let note_type = validate::note_type(draft.note_type.unwrap_or(usual_type))?;
        let time = plan.now();
        let mut ignored = draft.extras.ignored.clone();
        let id = match &draft.extras.id {
            Some(id) if plan.view.snapshot.linked(id)?.is_empty() => id.clone(),
            taken => {
                ignored.extend(taken.as_ref().map(|_| "id".to_owned()));
                new_id(note_type, time, &random_hex())
            }
        };
        if !ignored.is_empty() {
            plan.notice(format!(
                "ignored in the JSON file, as a proposal cannot set them so: {}",
                ignored.join(", ")
            ));
        }
        let links = replaced
            .iter()
            .map(|old| link(plan, &old.note.note_path(), &old.note.id))
            .collect::<QueryResult<Vec<_>>>()?;
        let mut keys = keys(plan.view, draft, &triggers, status, time, &links)?;
        if draft.retires.is_empty() {
            add_inherited(&mut keys, &triggers, &replaced, status);
        }
        let retirement = replaced
            .first()
            .filter(|_| !draft.retires.is_empty())
            .map(|old| format!("Retire {}", old.note.id));
        let audience = audience(store, draft, note_type, &replaced)?;
        if store.caller.is_confined && audience.scope == Scope::Global {
            return Err(Error::new(
                ErrorKind::Forbidden,
                "this caller is tied to its own scopes, and cannot propose a global note",
            )
            .with_hint("leave the scope out")
            .into());
        }
        let new = NewNote {
            id,
            title: draft.title.as_deref().or(retirement.as_deref()),
            note_type,
            audience,
            status,
            time,
            keys,
            body: &body,
        };
        let (saved, parsed, change) = new.compose(plan)?;
        check_whole(&parsed.note.triggers)?;
        let mut alike = verdict::alike(plan.view, &parsed.note, &parsed.sections.concat())?;
        alike.retain(|alike| replaced.iter().all(|old| old.key != alike.record.key));
        if let Some(existing) = instead(plan, &parsed.note, &alike, &replaced, &links)? {
            let has_labels = [&draft.tags, &draft.aliases, &draft.cues, &draft.cites]
                .iter()
                .any(|list| !list.is_empty());
            if has_labels
                || draft.expires.is_some()
                || draft.review_after.is_some()
                || draft.importance.is_some()
            {
                plan.notice(format!(
                    "the note keeps its own tags, cues, citations and dates; `mam edit {}` \
                     changes them",
                    existing.id
                ));
            }
            return Ok(existing);
        }
        plan.add(change);
        let mut warnings = doubts(&store.caller, &draft.paths, &draft.commands);
        warnings.extend(guard_losses(&parsed.note.triggers, &replaced));
        for warning in warnings {
            plan.notice(warning);
        }
        if status == Status::Active {
            let replaced = plan.view.snapshot.replaced_by(&parsed.note)?;
            retire_replaced(plan, &parsed.note.note_path(), &saved.id, replaced, Some(time))?;
        }
        Ok(saved.among(plan.view, &alike))
    })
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

/// The note that makes the `new` one needless, if there is one.
fn instead(
    plan: &mut Plan,
    new: &StoredNote,
    alike: &[Alike],
    replaced: &[Record],
    links: &[String],
) -> QueryResult<Option<Saved>> {
    for Alike { record, verdict, .. } in alike.iter().filter(|alike| alike.is_same()) {
        let note = &record.note;
        let replaces_the_same = replaced.iter().all(|old| {
            points_to(&note.supersedes, &old.note) || points_to(&note.retires, &old.note)
        });
        let status = match (new.status, note.status) {
            // A person who asks for it again has changed their mind.
            (Status::Active, Status::Rejected) => continue,
            (Status::Active, Status::Candidate)
                if replaced.is_empty()
                    && note.supersedes.is_empty()
                    && note.triggers == new.triggers =>
            {
                let status = activate(plan, record, Some(plan.now()), &[])?;
                plan.touch(record)?;
                return Ok(Some(Saved::of(plan, record, status).judged(Verdict::New, Vec::new())));
            }
            (Status::Active, Status::Candidate) => continue,
            // A correction of a correction may differ only in the triggers that it drops.
            (_, Status::Candidate)
                if replaces_the_same && !replaced.is_empty() && note.triggers != new.triggers =>
            {
                continue;
            }
            (_, existing) if replaces_the_same || existing == Status::Rejected => existing,
            // The same proposal again, now saying what it replaces, as its verdict suggested.
            (Status::Candidate, Status::Candidate)
                if note.supersedes.is_empty()
                    && note.proposed_by == plan.view.store.caller.host
                    && plan.view.store.caller.require(Rights::All).is_ok() =>
            {
                plan.set_keys(record, &[("supersedes", list_value(links))])?;
                inherit(plan, record, &replaced.iter().map(|old| &old.note).collect::<Vec<_>>())?;
                return Ok(Some(
                    Saved::of(plan, record, new.status).judged(Verdict::New, Vec::new()),
                ));
            }
            _ => continue,
        };
        return Ok(Some(Saved::of(plan, record, status).judged(*verdict, Vec::new())));
    }
    Ok(None)
}

fn audience(
    store: &Store,
    draft: &Draft,
    note_type: NoteType,
    replaced: &[Record],
) -> Result<Audience> {
    let chosen = |scope| validate::audience(&store.caller, scope, draft.scope_name.as_deref());
    if let Some(first) = replaced.first() {
        let audience = first.note.audience();
        let is_contradicted = draft.scope.is_some_and(|scope| scope != audience.scope)
            || (note_type == NoteType::Project && audience.scope == Scope::Global);
        if is_contradicted || !replaced.iter().all(|old| old.note.audience().is_same(&audience)) {
            return Err(Error::invalid("a note supersedes only notes of its own scope and owner")
                .with_hint(
                    "leave out --scope, or move the old note first with `mam edit ID --scope \
                     SCOPE`",
                ));
        }
        return Ok(audience);
    }
    let narrowest = Scope::NAMED.into_iter().find(|scope| store.caller.name_of(*scope).is_some());
    match (draft.scope.or(narrowest.filter(|_| store.caller.is_confined)), note_type) {
        (None | Some(Scope::Global), NoteType::Project) => chosen(Scope::Project),
        (Some(scope), _) => chosen(scope),
        (None, NoteType::Preferences) => chosen(Scope::Global),
        (None, _) => Ok(store.caller.usual_audience()),
    }
}

fn keys(
    view: &View,
    draft: &Draft,
    triggers: &Triggers,
    status: Status,
    time: Moment,
    replaced: &[String],
) -> Result<Vec<Assignment>> {
    let (store, extras) = (view.store, &draft.extras);
    let mut keys = match status {
        Status::Candidate => candidate_keys(
            extras.confidence.as_deref(),
            extras.source.as_deref().unwrap_or("agent"),
        ),
        _ => vec![
            ("confidence", text_value("confirmed")),
            ("source", text_value(CONFIRMED_SOURCE)),
            ("confirmed", text_value(time.date_time())),
        ],
    };
    keys.extend([
        (
            "source_session",
            draft.source_session.as_ref().or(store.caller.session.as_ref()).and_then(text_value),
        ),
        ("proposed_by", store.caller.host.as_ref().and_then(text_value)),
        ("kind", draft.kind.and_then(|kind| text_value(kind.as_str()))),
        (
            "pinned",
            extras.pinned.filter(|pinned| *pinned || !replaced.is_empty()).and_then(literal),
        ),
        ("importance", draft.importance.map_or(Ok(None), validate::importance)?),
        ("review_after", draft.review_after.as_deref().map_or(Ok(None), validate::day)?),
        ("expires", draft.expires.as_deref().map_or(Ok(None), validate::day)?),
        ("tags", validate::tags(&draft.tags)),
        ("aliases", list_value(&draft.aliases)),
        ("cues", list_value(&draft.cues)),
        ("cites", validate::citations(view, &draft.cites)?),
        (if draft.retires.is_empty() { "supersedes" } else { "retires" }, list_value(replaced)),
        ("derived_from", list_value(&extras.derived_from)),
    ]);
    keys.extend(own_trigger_keys(draft, triggers));
    Ok(keys)
}

/// What every candidate's header has.
pub fn candidate_keys(confidence: Option<&str>, source: &str) -> Vec<Assignment> {
    vec![
        ("approve", literal(false)),
        ("reject", literal(false)),
        ("confidence", confidence.map_or(text_value("inferred"), literal)),
        ("source", text_value(source)),
    ]
}
