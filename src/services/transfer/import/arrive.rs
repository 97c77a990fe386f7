//! The path that every record takes: the filters, the guard, and one change set.

use std::collections::BTreeSet;

use super::{
    Format, Import, Imported,
    audience::Audiences,
    known::Identity,
    plan::Planner,
    record::{Batch, Place, Record},
};
use crate::{
    base::{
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

/// A record that has passed the filters and the guard.
pub struct Checked {
    pub place: Place,
    pub record: Record,
    pub audience: Audience,
    pub identity: Identity,
    /// What the guard had to say.
    pub warnings: Vec<Problem>,
}

pub fn arrive(
    store: &Store,
    request: &Import,
    format: Format,
    mut batch: Batch,
) -> Result<Imported> {
    let checked = check(store, request, format, &mut batch)?;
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
    let mut report = match request.dry_run {
        true => store.read(plan_all)?.0,
        false => store.write("import", |plan| {
            let (report, changes) = plan_all(plan.view)?;
            changes.into_iter().for_each(|change| plan.add(change));
            Ok(report)
        })?,
    };
    report.problems.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    if !report.added.is_empty() {
        warn_of_other_users(store, &checked);
    }
    Ok(report)
}

fn check(
    store: &Store,
    request: &Import,
    format: Format,
    batch: &mut Batch,
) -> Result<Vec<Checked>> {
    let mut audiences = Audiences::new(store, request)?;
    let since =
        request.since.as_deref().map(|text| recall::since(text, store.clock.now())).transpose()?;
    let only_project = request.only_project.as_deref().map(name_key);
    let mut checked = Vec::new();
    for (place, mut record) in std::mem::take(&mut batch.records) {
        let stated = audiences.at_source(&record.belongs);
        if only_project.is_some()
            && (stated.scope != Scope::Project
                || stated.name.as_deref().map(name_key) != only_project)
        {
            batch.skip("outside --only-project");
        } else if record
            .updated
            .or(record.created)
            .zip(since)
            .is_some_and(|(time, since)| time < since)
        {
            batch.skip("older than --since");
        } else if record.note_type == Some(NoteType::Session)
            && record.status.is_none()
            && !request.confirm
        {
            batch.skip("of type session, which cannot be reviewed and so needs --confirm");
        } else {
            let mut warnings = Vec::new();
            let mut warn = |message: &str| {
                warnings.push(place.mark(Problem::warning(message, "check the note")))
            };
            if record.own.is_none() && !record.triggers.guard.is_off() {
                record.triggers.guard = Guard::Off;
                warn("its `guard` was left out, as only you can make a note stop an agent");
            }
            match audiences
                .of(&record.belongs)
                .and_then(|audience| Ok((audience, validate::body_with(&record.text, &mut warn)?)))
            {
                Ok((mut audience, text)) => {
                    audience.agent = audience.agent.or(record.owner.take());
                    let identity = Identity::new(
                        origin(format, record.key.as_deref(), &text),
                        &audience,
                        &text,
                    );
                    record.text = text;
                    checked.push(Checked { place, record, audience, identity, warnings });
                }
                Err(error) => batch.refuse(&place, &error),
            }
        }
    }
    // Of two records that say the same, the one in force is kept.
    checked.sort_by_key(|checked| checked.record.status.map(|status| status != Status::Candidate));
    Ok(checked)
}

/// `FORMAT/KEY`, as a header can hold it and give it back.
fn origin(format: Format, key: Option<&str>, text: &str) -> String {
    let is_plain = |origin: &String| {
        origin.len() < 300 && text_value(origin) == Some(NewValue::Text(origin.clone()))
    };
    let hashed = || format!("{format}/{}", short_hash(key.unwrap_or(text).as_bytes(), 12));
    key.map(|key| format!("{format}/{key}")).filter(is_plain).unwrap_or_else(hashed)
}

fn warn_of_other_users(store: &Store, checked: &[Checked]) {
    let users = checked.iter().filter(|checked| checked.audience.scope == Scope::User);
    let users: BTreeSet<&str> =
        users.filter_map(|checked| checked.audience.name.as_deref()).collect();
    if let Some(user) = users.first().filter(|_| store.caller.user.is_none()) {
        store.notice(&format!(
            "some notes are for the user `{user}`, and no `user` is set here, so agents are not \
             given them; `mam config set user NAME` says who you are"
        ));
    }
}
