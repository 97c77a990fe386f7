//! Any Markdown: one note for each file of a folder, and for each rule of an instruction file.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::rules::{add_all_under, is_in_rule_folder, template_for};
use crate::{
    base::error::Result,
    domain::{
        note::{Folder, NotePath, NoteType, Outline, Status, link_key, link_target, literal},
        scope::{Audience, Scope, normalize_origin},
    },
    services::{
        transfer::import::{
            record::{Belongs, RecordBatch, SourceRecord},
            source::{Input, InputContent, MarkdownFile, documents, files_under},
        },
        write::validate,
    },
    storage::sources::has_usual_name,
};

const ENDINGS: [&str; 2] = ["md", "markdown"];
/// The file in which Serena explains to an agent how to keep its memories.
const SERENA_GUIDE: &str = "memory_maintenance.md";

/// Whether this is a Markdown or text file, or a folder with Markdown in it.
pub fn recognises(input: &Input) -> bool {
    match input.content {
        InputContent::Folder if is_in_rule_folder(&input.path) => true,
        InputContent::Folder => files_under(&input.path, &ENDINGS).next().is_some(),
        InputContent::Prose => input.path.extension().is_none_or(|ours| {
            ENDINGS.iter().chain(&["txt"]).any(|ending| ours.eq_ignore_ascii_case(ending))
        }),
        _ => false,
    }
}

/// Adds a record for each note file, and for each rule of an instruction file.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    let path = &input.path;
    if is_in_rule_folder(path) || (!input.is_folder() && has_usual_name(path)) {
        add_all_under(path, batch);
        return Ok(());
    }
    let files = documents(path, &ENDINGS, batch)?;
    for file in &files {
        let has_header = file.fields.0.as_object().is_some_and(|keys| !keys.is_empty());
        let has_globs = file.fields.get("applyto|globs|alwaysapply").is_some();
        if has_usual_name(&file.path) || has_globs || !(input.is_folder() || has_header) {
            batch.add_rules_of(&file.path, template_for(&file.path));
        } else if file.body.trim().is_empty() {
            batch.skip("empty");
        } else if file.is_named(SERENA_GUIDE) && file.folder().ends_with("memories") {
            batch.skip("Serena's own guide to its memories");
        } else {
            batch.add(file.place(), record(file));
        }
    }
    link_versions(&files, batch);
    Ok(())
}

/// Returns the file's type, if it is one that a person can confirm.
pub fn note_type(file: &MarkdownFile) -> Option<NoteType> {
    file.fields
        .word("type")
        .ok()
        .flatten()
        .filter(|word| !matches!(word, NoteType::Session | NoteType::Reference))
}

/// Makes one record of a file. Its front matter counts where it means what it does in a vault of
/// ours. A file whose status or scope is in other words becomes a candidate.
pub fn record(file: &MarkdownFile) -> Result<SourceRecord> {
    let fields = &file.fields;
    let whole = file.whole();
    let folder = file.relative.split_once('/').and_then(|(name, _)| Folder::named(name));
    let belongs = belongs(file, folder);
    let mut status = status(file, folder);
    if status.is_none() && belongs.is_none() {
        status = Some(Status::Candidate);
    }
    let is_cite = |cite: &String| validate::citation(cite, |_| false).is_ok();
    Ok(SourceRecord {
        title: whole
            .title
            .clone()
            .or_else(|| Some(Outline::of(&file.body).headings.into_iter().next()?.text))
            .or(Some(file.stem())),
        note_type: fields.word("type").ok().flatten().or(folder.map(Folder::note_type)),
        kind: fields.word("kind").ok().flatten(),
        status,
        belongs: belongs.unwrap_or(Belongs::Near(file.folder())),
        owner: fields.list("agent").pop(),
        expires: fields.time("expires")?,
        importance: fields
            .number("importance")
            .ok()
            .flatten()
            .filter(|number| (0.0..=1.0).contains(number)),
        source: fields.text("source"),
        pinned: fields.is_true("pinned"),
        cues: fields.list("cues"),
        cites: fields.list("cites").into_iter().filter(is_cite).collect(),
        keys: vec![(
            "review_after",
            fields.time("review_after").ok().flatten().and_then(|day| literal(day.date())),
        )],
        triggers: file.triggers.clone(),
        other_keys: file.other_keys.clone(),
        ..whole
    })
}

/// Returns the status that the file's header or folder gives it, or `None` if it is in force.
fn status(file: &MarkdownFile, folder: Option<Folder>) -> Option<Status> {
    if file.fields.is_true("reject") {
        return Some(Status::Rejected);
    }
    let path = NotePath::new(&file.relative);
    match file.fields.list("status").concat().to_lowercase().as_str() {
        "" if path.is_rejected() => Some(Status::Rejected),
        "" if folder == Some(Folder::Inbox) => Some(Status::Candidate),
        "" => None,
        "active" | "confirmed" | "accepted" | "approved" | "current" | "done" | "final"
        | "published" => None,
        "archived" | "deleted" | "obsolete" | "outdated" | "retired" => Some(Status::Deprecated),
        word => word
            .parse()
            .ok()
            .filter(|status: &Status| status.is_writable())
            .or(Some(Status::Candidate)),
    }
}

/// Returns the file's scope, or `None` if it speaks of a scope and does not say which.
fn belongs(file: &MarkdownFile, folder: Option<Folder>) -> Option<Belongs> {
    let fields = &file.fields;
    let is_project_fact = note_type(file) == Some(NoteType::Project);
    let by_folder = file
        .relative
        .split('/')
        .nth(1)
        .filter(|name| folder == Some(Folder::Projects) && !file.path.ends_with(name));
    let name = |scope: Scope| {
        let written = fields.list(scope.as_str()).first().map(|name| link_target(name));
        if scope == Scope::Project { written.or(by_folder.map(str::to_owned)) } else { written }
    };
    let stated = fields.list("scope").first().map(|word| word.parse::<Scope>()).transpose().ok()?;
    let named = Scope::NAMED.into_iter().find(|scope| name(*scope).is_some());
    let scope = if is_project_fact {
        named?
    } else {
        let Some(scope) = stated.or(named) else { return Some(Belongs::Near(file.folder())) };
        scope
    };
    let repos = if scope == Scope::Project { fields.list("repo") } else { Vec::new() };
    Some(Belongs::To(Audience {
        name: name(scope),
        repos: repos.iter().map(|address| normalize_origin(address)).collect(),
        ..Audience::of(scope)
    }))
}

/// Ties each record to the one that its file's `supersedes` links to.
pub fn link_versions(files: &[MarkdownFile], batch: &mut RecordBatch) {
    let stem = |record: &SourceRecord| record.file_stem.as_deref().map(link_key);
    // Each record's key, under the names by which a link may refer to its file.
    let mut keys: FxHashMap<String, String> = batch
        .records
        .iter()
        .filter_map(|(_, record)| stem(record).zip(record.key.clone()))
        .collect();
    for file in files {
        if let Some(id) = file.fields.text("id")
            && let Some(key) = keys.get(&link_key(&file.stem())).cloned()
        {
            keys.insert(link_key(&id), key);
        }
    }
    // Files in different folders may have one name, so a link is first tried as a path.
    let keys_by_path: FxHashMap<PathBuf, String> = batch
        .records
        .iter()
        .filter_map(|(place, record)| Some((place.path.with_extension(""), record.key.clone()?)))
        .collect();
    let older = |file: &MarkdownFile| {
        let link = file.fields.list("supersedes").into_iter().next()?;
        let target = link_target(&link);
        // It may start at the file's own folder, or at any above it within the source.
        let folders = file.path.ancestors().skip(1).take(file.relative.split('/').count());
        let mut paths = folders
            .map(|folder| folder.join(&target))
            .filter(|path| *path != file.path.with_extension(""));
        paths.find_map(|path| keys_by_path.get(&path)).or_else(|| keys.get(&link_key(&link)))
    };
    let replaced: FxHashMap<_, &String> =
        files.iter().filter_map(|file| Some((&file.path, older(file)?))).collect();
    for (place, record) in &mut batch.records {
        record.supersedes = replaced.get(&place.path).map(|key| (*key).clone());
    }
}
