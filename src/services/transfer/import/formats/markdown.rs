//! Any Markdown: one note for each file of a folder, and for each rule of an instruction file.

use rustc_hash::FxHashMap;

use crate::{
    base::error::Result,
    domain::{
        note::{Folder, NotePath, NoteType, Outline, Status, link_key, link_target, literal},
        scope::{Audience, Scope, normalize_origin},
    },
    services::{
        transfer::import::{
            record::{Batch, Belongs, Record},
            source::{Content, Document, Input, documents, files_under},
        },
        write::validate,
    },
};

const ENDINGS: [&str; 2] = ["md", "markdown"];
const INSTRUCTION_FILES: [&str; 5] =
    ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md", "copilot-instructions.md"];

pub fn recognises(input: &Input) -> bool {
    match input.content {
        Content::Folder => files_under(&input.path, &ENDINGS).next().is_some(),
        Content::Prose => input.path.extension().is_none_or(|ours| {
            ENDINGS.iter().chain(&["txt"]).any(|ending| ours.eq_ignore_ascii_case(ending))
        }),
        _ => false,
    }
}

pub fn read(input: &Input, batch: &mut Batch) -> Result<()> {
    let files = documents(&input.path, &ENDINGS, batch)?;
    for file in &files {
        let has_header = file.fields.0.as_object().is_some_and(|keys| !keys.is_empty());
        if INSTRUCTION_FILES.iter().any(|name| file.is_named(name))
            || !(input.is_folder() || has_header)
        {
            file.add_rules(
                &Record { belongs: Belongs::Near(file.folder()), ..Record::default() },
                batch,
            );
        } else if file.body.trim().is_empty() {
            batch.skip("empty");
        } else {
            batch.add(file.place(), record(file));
        }
    }
    link_versions(&files, batch);
    Ok(())
}

/// The file's type, if it is one that a person can confirm.
pub fn note_type(file: &Document) -> Option<NoteType> {
    file.fields
        .word("type")
        .ok()
        .flatten()
        .filter(|word| !matches!(word, NoteType::Session | NoteType::Reference))
}

/// Front matter counts where it means what it does in a vault of ours. A file whose status or scope
/// is in other words is left to a person.
pub fn record(file: &Document) -> Result<Record> {
    let (fields, whole) = (&file.fields, file.whole());
    let folder = file.relative.split_once('/').and_then(|(name, _)| Folder::named(name));
    let belongs = belongs(file, folder);
    let is_cite = |cite: &String| validate::citation(cite, |_| false).is_ok();
    Ok(Record {
        title: whole
            .title
            .clone()
            .or_else(|| Some(Outline::of(&file.body).headings.into_iter().next()?.text))
            .or(Some(file.stem())),
        note_type: fields.word("type").ok().flatten().or(folder.map(Folder::note_type)),
        kind: fields.word("kind").ok().flatten(),
        status: status(file, folder).or(belongs.is_none().then_some(Status::Candidate)),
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

/// `None` if the file is in force.
fn status(file: &Document, folder: Option<Folder>) -> Option<Status> {
    let path = NotePath::new(&file.relative);
    match file.fields.list("status").concat().to_lowercase().as_str() {
        _ if file.fields.is_true("reject") => Some(Status::Rejected),
        "" if path.is_rejected() => Some(Status::Rejected),
        "" => (folder == Some(Folder::Inbox)).then_some(Status::Candidate),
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

/// `None` if the file speaks of a scope, and does not say which.
fn belongs(file: &Document, folder: Option<Folder>) -> Option<Belongs> {
    let (fields, is_project_fact) = (&file.fields, note_type(file) == Some(NoteType::Project));
    let by_folder = file
        .relative
        .split('/')
        .nth(1)
        .filter(|name| folder == Some(Folder::Projects) && !file.path.ends_with(name));
    let name = |scope: Scope| {
        let written = fields.list(scope.as_str()).first().map(|name| link_target(name));
        written.or(by_folder.filter(|_| scope == Scope::Project).map(str::to_owned))
    };
    let stated = fields.list("scope").first().map(|word| word.parse::<Scope>()).transpose().ok()?;
    let named = Scope::NAMED.into_iter().find(|scope| name(*scope).is_some());
    let Some(scope) = stated.filter(|_| !is_project_fact).or(named) else {
        return (!is_project_fact).then(|| Belongs::Near(file.folder()));
    };
    let repos = fields.list("repo").into_iter().filter(|_| scope == Scope::Project);
    Some(Belongs::To(Audience {
        name: name(scope),
        repos: repos.map(|address| normalize_origin(&address)).collect(),
        ..Audience::of(scope)
    }))
}

/// Ties each record to the one that its file's `supersedes` links to.
pub fn link_versions(files: &[Document], batch: &mut Batch) {
    let stem = |record: &Record| record.file_stem.as_deref().map(link_key);
    let mut keys: FxHashMap<String, String> = batch
        .records
        .iter()
        .filter_map(|(_, record)| stem(record).zip(record.key.clone()))
        .collect();
    for file in files {
        let key = keys.get(&link_key(&file.stem())).cloned();
        keys.extend(file.fields.text("id").map(|id| link_key(&id)).zip(key));
    }
    let older = |file: &Document| keys.get(&link_key(file.fields.list("supersedes").first()?));
    let replaced: FxHashMap<String, &String> =
        files.iter().filter_map(|file| Some((link_key(&file.stem()), older(file)?))).collect();
    for (_, record) in &mut batch.records {
        record.supersedes = stem(record).and_then(|stem| Some((*replaced.get(&stem)?).clone()));
    }
}
