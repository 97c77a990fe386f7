//! Markdown that a person can attach to a conversation, at `memory://` addresses.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate};

use super::call::McpCall;
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        text::first_chars,
    },
    domain::note::{Note, Status},
    memory::{Hit, Memory, Search},
};

const MARKDOWN: &str = "text/markdown";
/// The characters that are percent-encoded when an id goes into an address.
const IN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// Each page's name, title and description.
const PAGES: [(&str, &str, &str); 4] = [
    ("brief", "Memory brief", "What an agent is given at the start"),
    ("index", "Memory index", "The titles of the active notes"),
    ("recent", "Recent notes", "The notes that changed last, with how they begin"),
    ("queue", "Review queue", "The unconfirmed candidates"),
];

/// Lists the resources that have a fixed address.
pub fn pages() -> Vec<Resource> {
    let page = |(name, title, description): (&str, &str, &str)| {
        Resource::new(format!("memory://{name}"), name)
            .with_title(title)
            .with_description(description)
            .with_mime_type(MARKDOWN)
    };
    PAGES.map(page).into()
}

/// Lists the patterns of the other addresses.
pub fn templates() -> Vec<ResourceTemplate> {
    let note = ResourceTemplate::new("memory://note/{id}", "note").with_title("Note");
    vec![note.with_description("One note, by id, path or alias").with_mime_type(MARKDOWN)]
}

/// Reads the resource at `address`, which may end with `?project=NAME`.
pub fn read(call: McpCall, address: &str) -> Result<ReadResourceResult> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
    let (place, project) = address.split_once("?project=").unwrap_or((address, ""));
    let memory = call.within(Some(&decoded(project))).memory();
    let text = match place.strip_prefix("memory://").unwrap_or_default() {
        "brief" => memory.context(&Search::default())?.in_plain_words().text,
        "index" => listing(&memory, "Memory index", Status::Active, 500, false)?,
        "recent" => listing(&memory, "Recent notes", Status::Active, 20, true)?,
        "queue" => listing(&memory, "Review queue", Status::Candidate, 100, true)?,
        other => {
            let name = other.strip_prefix("note/").ok_or_else(|| unknown(address))?;
            note(&memory, &decoded(name))?
        }
    };
    Ok(ReadResourceResult::new(vec![
        ResourceContents::text(text, address).with_mime_type(MARKDOWN),
    ]))
}

fn unknown(address: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("there is no resource {}", first_chars(address, 200)))
        .with_hint("use memory://brief, index, recent, queue or note/ID")
}

/// Writes a Markdown list of the `most` newest notes that have this status.
fn listing(
    memory: &Memory,
    title: &str,
    status: Status,
    most: usize,
    with_excerpts: bool,
) -> Result<String> {
    // With no status named, a search leaves out what is active and yet no memory.
    let statuses = if status == Status::Candidate { vec![status] } else { Vec::new() };
    let found = memory.list(&Search { statuses, limit: Some(most + 1), ..Search::default() })?;
    let mut text = format!("# {title}\n\n");
    for Hit { note, excerpt, .. } in found.results.iter().take(most) {
        let caution = caution_suffix(note);
        let title = first_chars(&note.title, 120);
        let id = utf8_percent_encode(&note.id, IN_ADDRESS);
        text += &format!(
            "- {title} [{}; {}{caution}] memory://note/{id}\n",
            note.note_type, note.scope
        );
        for line in note.triggers_to_review().review_lines() {
            text += &format!("  {line}\n");
        }
        if with_excerpts && *excerpt != note.title {
            text += &format!("  > {excerpt}\n");
        }
    }
    text += match found.results.len() {
        0 => "There are none.\n",
        count if count > most => "\nThere are older ones; memory_list pages through them.\n",
        _ => "",
    };
    Ok(text)
}

/// Writes one note as Markdown, or as much of it as one passage holds.
fn note(memory: &Memory, name: &str) -> Result<String> {
    let passage = memory.passage(name, None, 0)?;
    let note = &passage.note;
    let caution = caution_suffix(note);
    let rest = passage.next_offset.map(|offset| {
        format!("\n(The note goes on; memory_read gives the rest from offset {offset}.)\n")
    });
    let triggers: String =
        note.triggers_to_review().review_lines().iter().map(|line| format!("{line}\n")).collect();
    Ok(format!(
        "# {}\n\n[{}; {}; {}{caution}] {}\n{triggers}\n{}\n{}",
        note.title,
        note.note_type,
        note.scope,
        note.status,
        note.id,
        passage.body.trim_end(),
        rest.unwrap_or_default()
    ))
}

/// Returns the caution that ends a note's labels; nothing for confirmed memory.
fn caution_suffix(note: &Note) -> String {
    Memory::caution(note).map(|caution| format!("; {caution}")).unwrap_or_default()
}
