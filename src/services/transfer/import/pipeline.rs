//! The path that every record takes: the filters, validation, and one change set.

use std::{collections::BTreeSet, path::PathBuf};

use rustc_hash::FxHashMap;

use super::{
    Format, Import, Imported, OpenProject,
    audience::Audiences,
    formats,
    known::{KnownNotes, RecordIdentity},
    plan::Planner,
    record::{Belongs, RecordBatch, SourcePlace, SourceRecord},
    rule_files::ReadFile,
    source::Input,
};
use crate::{
    base::{
        clock::TypedTime,
        error::{IoContext, Result},
        secrets,
        text::{name_key, short_hash},
        yaml::NewValue,
    },
    domain::{
        note::{NoteType, Problem, Provenance, Status, text_value, visible},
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
    /// Its file as a header names it, and its position among that file's records.
    pub file: String,
    pub order: usize,
    /// What validation warned of.
    pub warnings: Vec<Problem>,
}

impl CheckedRecord {
    /// Validates one record as any new note is validated, and works out its identity.
    pub fn new(
        format: Format,
        place: &SourcePlace,
        mut record: SourceRecord,
        audience: Audience,
        file: String,
    ) -> Result<Self> {
        let mut warnings = Vec::new();
        let mut warn =
            |message: &str| warnings.push(place.mark(Problem::warning(message, "check the note")));
        if record.exported_as.is_none() && !record.triggers.guard.is_off() {
            record.triggers.guard = Guard::Off;
            warn("its `guard` was left out, as only you can make a note stop an agent");
        }
        // An exported note may be nothing but its title, and perhaps a comment.
        record.text = if record.exported_as.is_some() && visible(&record.text).is_empty() {
            secrets::redact(&record.text).into_owned()
        } else {
            validate::body_with(&record.text, &mut warn)?
        };
        if record.exported_as.is_none()
            && secrets::redact_despite_marks(&record.text) != record.text
        {
            record.text = secrets::redact_despite_marks(&record.text).into_owned();
            warn(
                "what looks like a secret was replaced, as `mam:allow` does not count in an import",
            );
        }
        let origin = origin(format, record.key.as_deref(), &record.text);
        let identity = RecordIdentity::new(origin, &audience, &record.text);
        let order = record.rule.as_ref().map_or(0, |rule| rule.position);
        Ok(Self { place: place.clone(), record, audience, identity, file, order, warnings })
    }

    /// Returns what its note is to say of where it came from.
    pub fn provenance(&self) -> Provenance {
        let rule = self.record.rule.as_ref();
        Provenance {
            origin: self.identity.origin.clone(),
            file: Some(self.file.clone()),
            order: self.order,
            rule: rule.map(|rule| rule.in_file().fingerprint.clone()),
            is_rule: rule.is_some(),
            has_offered_triggers: rule.is_some_and(|rule| rule.has_offered_triggers),
            ..Provenance::default()
        }
    }
}

/// One source, read and checked.
pub struct ReadSource {
    pub records: Vec<CheckedRecord>,
    /// Whether the records that are in force at the source become active at once.
    pub confirms: bool,
    /// The report so far.
    pub report: Imported,
}

impl ReadSource {
    /// Reads and checks what `request` names, apart from the rule files in `read_files`.
    pub fn read(store: &Store, request: &Import, read_files: &mut Vec<ReadFile>) -> Result<Self> {
        if request.confirm && !request.dry_run {
            store.require_consent()?;
        }
        let path = std::path::absolute(&request.path).or_cannot("read", &request.path)?;
        let (format, mut batch) =
            formats::read(&Input::open(&path)?, request, &store.settings, read_files)?;
        let mut audiences = Audiences::new(store, request)?;
        let mut open_projects = Vec::new();
        if !audiences.has_fallback() {
            open_projects = settle_projects(request, &mut batch);
        }
        let records = check_all(store, request, format, &mut audiences, &mut batch)?;
        let report = Imported {
            format,
            source: request.path.display().to_string(),
            dry_run: request.dry_run,
            added: Vec::new(),
            already_imported: 0,
            duplicates: 0,
            skipped: batch.skipped,
            problems: batch.problems,
            now_followed: 0,
            open_projects,
        };
        Ok(Self { records, confirms: request.confirm, report })
    }
}

/// Plans the notes of these sources and, unless it is a dry run, writes them as one `action`.
pub fn import_sources(
    store: &Store,
    sources: Vec<ReadSource>,
    action: &str,
) -> Result<Vec<Imported>> {
    if sources.is_empty() {
        return Ok(Vec::new());
    }
    let plan_all = |view: &View| Planner::new(view, KnownNotes::read(view)?).plan(&sources);
    let mut reports = if sources.iter().any(|source| source.report.dry_run) {
        store.read(plan_all)?.0
    } else {
        store.write(action, |plan| {
            let (reports, changes) = plan_all(plan.view)?;
            for change in changes {
                plan.add(change);
            }
            Ok(reports)
        })?
    };
    for (report, source) in reports.iter_mut().zip(&sources) {
        report.problems.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        if !report.added.is_empty() {
            warn_of_other_users(store, &source.records);
        }
    }
    Ok(reports)
}

/// Gives the records that could be about several projects to the one that the person chose. Those
/// with no answer are taken out of `batch` with a warning, and their questions are returned.
fn settle_projects(request: &Import, batch: &mut RecordBatch) -> Vec<OpenProject> {
    let mut unanswered: Vec<OpenProject> = Vec::new();
    for (place, mut record) in std::mem::take(&mut batch.records) {
        if let Belongs::OneOf(open) = &record.belongs {
            let Some(folder) = request.project_folders.get(&open.memory) else {
                batch.skip("of a project that is not certain");
                if !unanswered.contains(open) {
                    unanswered.push(open.clone());
                }
                continue;
            };
            record.belongs = Belongs::ToFolder(folder.clone());
        }
        batch.records.push((place, record));
    }
    for OpenProject { memory, folders } in &unanswered {
        let names: Vec<String> = folders.iter().map(|path| path.display().to_string()).collect();
        batch.warn(
            &SourcePlace::file(memory),
            &format!("this memory could be about {}, so it was left out", names.join(" or ")),
            "run `mam import` in a terminal to choose, or import this folder with `--project NAME`",
        );
    }
    unanswered
}

/// Takes the records out of `batch`, and returns those that pass. The others are counted or
/// reported there.
fn check_all(
    store: &Store,
    request: &Import,
    format: Format,
    audiences: &mut Audiences,
    batch: &mut RecordBatch,
) -> Result<Vec<CheckedRecord>> {
    let since =
        request.since.as_deref().map(|text| recall::since(text, store.clock)).transpose()?;
    let mut spellings: FxHashMap<(PathBuf, Option<String>), String> = FxHashMap::default();
    let mut checked = Vec::new();
    for (position, (place, mut record)) in
        std::mem::take(&mut batch.records).into_iter().enumerate()
    {
        let stated = audiences.at_source(&record.belongs);
        if let Some(reason) = reason_to_skip(request, since, &record, &stated) {
            batch.skip(reason);
            continue;
        }
        let outcome = audiences.of(&record.belongs).and_then(|mut audience| {
            audience.agent = audience.agent.or(record.owner.take());
            let path = record.rule.as_ref().map_or(&place.path, |rule| &rule.file.path);
            let file = spellings
                .entry((path.clone(), audience.name.clone()))
                .or_insert_with(|| audiences.spelling_of(path, &audience));
            CheckedRecord::new(format, &place, record, audience, file.clone())
        });
        match outcome {
            Ok(rule) if rule.record.rule.is_some() => checked.push(rule),
            Ok(other) => checked.push(CheckedRecord { order: position, ..other }),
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
    since: Option<TypedTime>,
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
        && changed < since.beside(changed)
    {
        return Some("older than --since");
    }
    if record.note_type == Some(NoteType::Session) && record.status.is_none() && !request.confirm {
        return Some("of type session, which cannot be reviewed and so needs --confirm");
    }
    None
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
