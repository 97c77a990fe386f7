//! Reads one note for an agent that asked for it by name: whole or under one heading, a bounded
//! piece at a time. What a block holds of a long note is decided in `entry.rs`.

use std::collections::HashMap;

use serde::Serialize;

use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        limits,
        text::{first_chars, line_start, name_key, one_line},
    },
    domain::{
        note::{Note, Outline, Status},
        scope::Reach,
    },
    storage::{
        index::Record,
        store::{QueryError, QueryResult, Store, View},
    },
};

/// The most headings that are named at once.
const MOST_HEADINGS: usize = 60;
/// How much of a heading's text makes its name.
const MOST_HEADING_CHARACTERS: usize = 200;

/// Some or all of a note's text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Passage {
    /// The note's front matter, without its cues.
    #[serde(flatten)]
    pub note: Note,
    /// The text, as a reader in Obsidian sees it.
    pub body: String,
    /// Whether code that the note cites has changed or is gone.
    pub stale: bool,
    /// The note's headings, each of which can be read on its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<String>,
    /// Where to go on, if the text was too long for one passage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

/// Reads a note, or the part under one of its headings, from `offset` bytes on.
pub fn passage(store: &Store, name: &str, section: Option<&str>, offset: usize) -> Result<Passage> {
    let (note, body, stale) = store.read(|view| {
        let record = find_or_alias(view, name)?;
        let body = view.snapshot.body(&record)?;
        let stale = !view.stale_citations(&record.note).is_empty();
        Ok((store.present(record.note), body, stale))
    })?;
    if note.status.is_in_doubt() {
        return Err(Error::invalid(format!("{} is in doubt, so no agent is given it", note.path))
            .with_hint("`mam doctor` tells the person why"));
    }
    let outline = Outline::of(&body);
    let mut sections = section_names(&outline);
    let text = match section {
        Some(wanted) => under(&body, &outline, find_section(&outline, &sections, wanted)?),
        None => &body,
    };
    sections.truncate(MOST_HEADINGS);
    let start = text.floor_char_boundary(offset);
    let end = text.floor_char_boundary(start + limits::PASSAGE_BYTES);
    let next_offset = (end < text.len()).then_some(end);
    Ok(Passage { note, body: text[start..end].to_owned(), stale, sections, next_offset })
}

/// Finds a note by its name or by an alias, where an active note's comes first. Aliases count only
/// for reading: a change must name its note exactly.
fn find_or_alias(view: &View, name: &str) -> QueryResult<Record> {
    let not_found = match view.find(name) {
        Err(QueryError::Refused(error)) if error.kind() == ErrorKind::NotFound => error,
        found => return found,
    };
    let wanted = name_key(name.trim().trim_start_matches("[[").trim_end_matches("]]"));
    let mut found = view.snapshot.mentioning(&view.selection(Reach::Widest)?, "\"aliases\":")?;
    found.retain(|Record { note, .. }| note.aliases.iter().any(|alias| name_key(alias) == wanted));
    if found.iter().any(|record| record.note.status == Status::Active) {
        found.retain(|record| record.note.status == Status::Active);
    }
    if found.len() > 1 {
        let ids: Vec<&str> = found.iter().map(|record| record.note.id.as_str()).collect();
        let message = format!("{} notes have that alias: {}", ids.len(), ids.join(", "));
        return Err(Error::new(ErrorKind::Ambiguous, message).with_hint("give the id").into());
    }
    Ok(found.pop().ok_or(not_found)?)
}

/// Returns the name of each heading. Those that share their words are numbered: `Setup (2)`.
fn section_names(outline: &Outline) -> Vec<String> {
    let texts =
        outline.headings.iter().map(|heading| first_chars(&heading.text, MOST_HEADING_CHARACTERS));
    let mut counts: HashMap<String, (usize, usize)> = HashMap::new();
    for text in texts.clone() {
        counts.entry(name_key(text)).or_default().0 += 1;
    }
    let mut names = Vec::new();
    for text in texts {
        let (total, seen) = counts.entry(name_key(text)).or_default();
        *seen += 1;
        names.push(if *total > 1 { format!("{text} ({seen})") } else { text.to_owned() });
    }
    names
}

/// Returns the position of the one heading that `wanted` names.
fn find_section(outline: &Outline, names: &[String], wanted: &str) -> Result<usize> {
    let key = name_key(wanted.trim_start_matches('#').trim());
    if let Some(position) = names.iter().position(|name| name_key(name) == key) {
        return Ok(position);
    }
    let mut fitting = Vec::new();
    for (heading, name) in outline.headings.iter().zip(names) {
        if name_key(first_chars(&heading.text, MOST_HEADING_CHARACTERS)) == key {
            fitting.push(name.as_str());
        }
    }
    if fitting.is_empty() {
        return Err(missing(wanted, &names[..names.len().min(MOST_HEADINGS)]));
    }
    let message = format!("the note has {} sections of that name", fitting.len());
    fitting.truncate(MOST_HEADINGS);
    Err(Error::new(ErrorKind::Ambiguous, message)
        .with_hint(format!("name one of: {}", fitting.join("; "))))
}

/// The heading at `position`, and all that follows up to the next one as high.
fn under<'a>(body: &'a str, outline: &Outline, position: usize) -> &'a str {
    let first = &outline.headings[position];
    let next = outline.headings[position + 1..].iter().find(|next| next.level <= first.level);
    let end = next.map_or(body.len(), |heading| line_start(body, heading.span.start));
    body.get(line_start(body, first.span.start)..end).unwrap_or_default().trim_end()
}

/// The error for a heading that the note lacks.
fn missing(wanted: &str, sections: &[String]) -> Error {
    let hint = match sections {
        [] => "it has no headings; read it whole".to_owned(),
        _ => format!("its headings are: {}", sections.join("; ")),
    };
    let wanted = one_line(first_chars(wanted, MOST_HEADING_CHARACTERS));
    Error::new(ErrorKind::NotFound, format!("the note has no section `{wanted}`")).with_hint(hint)
}
