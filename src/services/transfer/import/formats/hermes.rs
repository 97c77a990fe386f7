//! Hermes: the entries of its `memories` folder, or sessions with explicit `facts`, a line for each.
//! The conversation itself is not taken.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::deep_memory;
use crate::{
    base::{
        error::{Error, Result},
        fs::read_file,
    },
    domain::{note::NoteType, scope::Scope},
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourcePlace, SourceRecord},
        source::{Input, InputContent, SourceFields, children, subfolder_or_itself},
    },
};

/// What Hermes has noted for itself, and what it knows of the person.
const NOTES: &str = "MEMORY.md";
const PROFILE: &str = "USER.md";

/// Whether this is or leads to Hermes's memory files, or its objects have a list of `facts`.
pub fn recognises(input: &Input) -> bool {
    let is_of_hermes = |file: &PathBuf| {
        let folder = file.parent().unwrap_or(file);
        let has_divider =
            |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).lines().any(|line| line == "§");
        let is_in_its_place = folder.ends_with("memories")
            && (file.ends_with(PROFILE)
                || folder.ancestors().any(|above| above.ends_with(".hermes")));
        is_in_its_place || read_file(file).is_ok_and(has_divider)
    };
    input.has_keys(&["facts"]) || memory_files(input).iter().any(is_of_hermes)
}

/// Returns the memory folder of Hermes's own folder, and that of each of its profiles.
pub fn folders(home: &Path) -> Vec<PathBuf> {
    let homes = [home.to_owned()].into_iter().chain(children(&home.join("profiles")));
    homes.map(|home| home.join("memories")).collect()
}

fn memory_files(input: &Input) -> Vec<PathBuf> {
    let mut files = match input.content {
        InputContent::Prose => vec![input.path.clone()],
        InputContent::Folder => {
            let folder = subfolder_or_itself(&input.path, "memories");
            vec![folder.join(NOTES), folder.join(PROFILE)]
        }
        _ => Vec::new(),
    };
    files.retain(|file| (file.ends_with(NOTES) || file.ends_with(PROFILE)) && file.is_file());
    files
}

/// Adds a record for each entry of the memory files, or for each fact of each session.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    let files = memory_files(input);
    for file in &files {
        let note_type = if file.ends_with(PROFILE) { Some(NoteType::Preferences) } else { None };
        let author = Some("hermes".to_owned());
        batch.add_rules_of(file, SourceRecord { note_type, author, ..SourceRecord::default() });
    }
    if !files.is_empty() || input.path.ends_with("memories") {
        return Ok(());
    }
    for (place, line) in input.objects("", &[], batch)? {
        match line.get("facts") {
            None => batch.skip("without a list of facts"),
            Some(Value::Array(facts)) => {
                for fact in facts {
                    add_fact(&place, &line, fact, batch);
                }
            }
            Some(_) => batch.refuse(&place, &Error::invalid("`facts` is not a list")),
        }
    }
    Ok(())
}

/// Adds one fact of the session in `line`. A fact is an object, or only its text.
fn add_fact(place: &SourcePlace, line: &SourceFields, fact: &Value, batch: &mut RecordBatch) {
    let fact =
        SourceFields(if fact.is_object() { fact.clone() } else { json!({ "content": fact }) });
    if fact.get("content|text").is_some() {
        batch.add(place.clone(), record(line, &fact));
    } else {
        batch.skip("empty");
    }
}

/// Makes the record of a fact. What it does not state comes from its session or the context.
fn record(line: &SourceFields, fact: &SourceFields) -> Result<SourceRecord> {
    let context = SourceFields(line.get("context").cloned().unwrap_or_default());
    let session = line.text("session_id|session");
    let mut belongs = Belongs::Unsaid;
    let mut created = None;
    // Each level overrides the one before it.
    for level in [&context, line, fact] {
        belongs = match (deep_memory::belongs(level)?, belongs) {
            (Belongs::Unsaid, above) => above,
            (_, Belongs::To(above))
                if level.get("scope").is_none()
                    && level.get("scope_id").is_some()
                    && above.scope != Scope::Global =>
            {
                Belongs::to(above.scope, level.text("scope_id"))
            }
            (own, _) => own,
        };
        created = level.time("event_time|timestamp|created_at|session_timestamp")?.or(created);
    }
    Ok(SourceRecord {
        text: fact.required("content|text")?,
        kind: deep_memory::kind(fact)?,
        belongs,
        created,
        importance: fact.number("importance")?.or(Some(0.7)),
        confidence: Some(fact.number("confidence")?.unwrap_or(0.8).to_string()),
        source: fact.text("source").or_else(|| {
            Some(session.as_ref().map_or("hermes".to_owned(), |id| format!("hermes:{id}")))
        }),
        author: [fact, line, &context]
            .iter()
            .find_map(|level| level.text("agent"))
            .or(Some("hermes".to_owned())),
        session,
        ..SourceRecord::default()
    })
}
