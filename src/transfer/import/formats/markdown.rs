//! Any Markdown: one note for each file of a folder, and for each rule of an instruction file.

use crate::{
    error::Result,
    note::{Folder, NoteType, Outline, Status},
    scope::Scope,
    transfer::import::{
        record::{Batch, Belongs, Record},
        source::{Content, Document, Input, documents, files_under},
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
    for file in documents(&input.path, &ENDINGS, batch)? {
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
            batch.add(file.place(), record(&file));
        }
    }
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

/// Front matter counts where it means what it does in a vault of ours; other people's words do not.
fn record(file: &Document) -> Result<Record> {
    let (fields, whole) = (&file.fields, file.whole());
    let folder = file.relative.split_once('/').and_then(|(name, _)| Folder::named(name));
    let stated = fields.word::<Scope>("scope").ok().flatten();
    let named = Scope::NAMED.into_iter().find(|scope| fields.get(scope.as_str()).is_some());
    let by_folder = file
        .relative
        .split('/')
        .nth(1)
        .filter(|name| folder == Some(Folder::Projects) && !file.path.ends_with(name));
    let status = match fields.text("status").map(|word| word.to_lowercase()).as_deref() {
        Some("archived" | "deleted") => Some(Status::Deprecated),
        Some("draft") => Some(Status::Candidate),
        Some(word) => word
            .parse()
            .ok()
            .filter(|status: &Status| status.is_writable() && *status != Status::Active),
        None => (folder == Some(Folder::Inbox)).then_some(Status::Candidate),
    };
    Ok(Record {
        title: whole
            .title
            .clone()
            .or_else(|| Some(Outline::of(&file.body).headings.into_iter().next()?.text))
            .or(Some(file.stem())),
        note_type: fields.word("type").ok().flatten().or(folder.map(Folder::note_type)),
        kind: fields.word("kind").ok().flatten(),
        belongs: match (
            stated.filter(|_| note_type(file) != Some(NoteType::Project)).or(named),
            by_folder,
        ) {
            (Some(scope), _) => Belongs::to(scope, fields.text(scope.as_str())),
            (None, Some(project)) => Belongs::to(Scope::Project, Some(project.to_owned())),
            (None, None) => Belongs::Near(file.folder()),
        },
        status,
        expires: fields.time("expires")?,
        importance: fields
            .number("importance")
            .ok()
            .flatten()
            .filter(|number| (0.0..=1.0).contains(number)),
        source: fields.text("source"),
        pinned: fields.is_true("pinned"),
        cues: fields.list("cues"),
        other_keys: file.other_keys.clone(),
        ..whole
    })
}
