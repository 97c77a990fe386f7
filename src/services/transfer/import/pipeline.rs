//! The path that every record takes: the filters, validation, and one change set.

use std::collections::BTreeSet;

use super::{
    Format, Import, Imported,
    audience::Audiences,
    known::RecordIdentity,
    plan::Planner,
    record::{RecordBatch, SourcePlace, SourceRecord},
};
use crate::{
    base::{
        clock::Moment,
        error::Result,
        text::{name_key, short_hash},
        yaml::NewValue,
    },
    domain::{
        note::{NoteType, Problem, Status, text_value},
        scope::{Audience, Scope},
        trigger::Guard,
    },
    services::{recall, write::validate},
    storage::store::{Store, View},
};

/// A record that has passed the filters and validation.
pub struct CheckedRecord {
    pub place: SourcePlace,
    pub record: SourceRecord,
    pub audience: Audience,
    pub identity: RecordIdentity,
    /// What validation warned of.
    pub warnings: Vec<Problem>,
}

/// Checks a source's records, plans their notes and, unless it is a dry run, writes them.
pub fn import_batch(
    store: &Store,
    request: &Import,
    format: Format,
    mut batch: RecordBatch,
) -> Result<Imported> {
    let checked = check_all(store, request, format, &mut batch)?;
    let start = Imported {
        format,
        source: request.path.display().to_string(),
        dry_run: request.dry_run,
        added: Vec::new(),
        already_imported: 0,
        duplicates: 0,
        skipped: batch.skipped,
        problems: batch.problems,
    };
    let plan_all = |view: &View| Planner::new(view, request, start.clone())?.plan(&checked);
    let mut report = if request.dry_run {
        store.read(plan_all)?.0
    } else {
        store.write("import", |plan| {
            let (report, changes) = plan_all(plan.view)?;
            for change in changes {
                plan.add(change);
            }
            Ok(report)
        })?
    };
    report.problems.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    if !report.added.is_empty() {
        warn_of_other_users(store, &checked);
    }
    Ok(report)
}

/// Takes the records out of `batch`, and returns those that pass. The others are counted or
/// reported there.
fn check_all(
    store: &Store,
    request: &Import,
    format: Format,
    batch: &mut RecordBatch,
) -> Result<Vec<CheckedRecord>> {
    let mut audiences = Audiences::new(store, request)?;
    let since =
        request.since.as_deref().map(|text| recall::since(text, store.clock.now())).transpose()?;
    let mut checked = Vec::new();
    for (place, record) in std::mem::take(&mut batch.records) {
        let stated = audiences.at_source(&record.belongs);
        if let Some(reason) = reason_to_skip(request, since, &record, &stated) {
            batch.skip(reason);
            continue;
        }
        match check_record(&mut audiences, format, &place, record) {
            Ok(record) => checked.push(record),
            Err(error) => batch.refuse(&place, &error),
        }
    }
    // Of two records that say the same, the one in force is kept.
    checked.sort_by_key(|checked| checked.record.status.map(|status| status != Status::Candidate));
    Ok(checked)
}

/// Says why the request leaves a record out, if it does. `stated` is the record's audience at the
/// source.
fn reason_to_skip(
    request: &Import,
    since: Option<Moment>,
    record: &SourceRecord,
    stated: &Audience,
) -> Option<&'static str> {
    if let Some(project) = &request.only_project
        && (stated.scope != Scope::Project
            || stated.name.as_deref().map(name_key) != Some(name_key(project)))
    {
        return Some("outside --only-project");
    }
    if let Some(since) = since
        && let Some(changed) = record.updated.or(record.created)
        && changed < since
    {
        return Some("older than --since");
    }
    if record.note_type == Some(NoteType::Session) && record.status.is_none() && !request.confirm {
        return Some("of type session, which cannot be reviewed and so needs --confirm");
    }
    None
}

/// Validates one record as any new note is validated, and works out its audience and identity.
fn check_record(
    audiences: &mut Audiences,
    format: Format,
    place: &SourcePlace,
    mut record: SourceRecord,
) -> Result<CheckedRecord> {
    let mut warnings = Vec::new();
    let mut warn =
        |message: &str| warnings.push(place.mark(Problem::warning(message, "check the note")));
    if record.own.is_none() && !record.triggers.guard.is_off() {
        record.triggers.guard = Guard::Off;
        warn("its `guard` was left out, as only you can make a note stop an agent");
    }
    let mut audience = audiences.of(&record.belongs)?;
    audience.agent = audience.agent.or(record.owner.take());
    record.text = validate::body_with(&record.text, &mut warn)?;
    let origin = origin(format, record.key.as_deref(), &record.text);
    let identity = RecordIdentity::new(origin, &audience, &record.text);
    Ok(CheckedRecord { place: place.clone(), record, audience, identity, warnings })
}

/// Makes the `imported_from` value, `FORMAT/KEY`. A hash stands in for a key that is missing, or
/// that a header could not give back exactly.
fn origin(format: Format, key: Option<&str>, text: &str) -> String {
    if let Some(key) = key {
        let origin = format!("{format}/{key}");
        if origin.len() < 300 && text_value(&origin) == Some(NewValue::Text(origin.clone())) {
            return origin;
        }
    }
    format!("{format}/{}", short_hash(key.unwrap_or(text).as_bytes(), 12))
}

/// Warns that notes scoped to a user reach no agent while no `user` is set.
fn warn_of_other_users(store: &Store, checked: &[CheckedRecord]) {
    let users = checked.iter().filter(|checked| checked.audience.scope == Scope::User);
    let users: BTreeSet<&str> =
        users.filter_map(|checked| checked.audience.name.as_deref()).collect();
    if store.caller.user.is_none()
        && let Some(user) = users.first()
    {
        store.notice(&format!(
            "some notes are for the user `{user}`, and no `user` is set here, so agents are not \
             given them; `mam config set user NAME` says who you are"
        ));
    }
}
