//! Writes one note for a prompt.
//!
//! Invariant: nothing in a note's text can pass for the heading of another note or of the block,
//! or leave open a code fence that would swallow the notes after it.

use super::block::TITLE;
use crate::{
    base::{
        clock::Clock,
        text::{first_chars, lines_with_offsets, one_line},
    },
    domain::{
        note::{
            NoteType, Outline, SUMMARY_TITLE, Status, StoredNote, default_title, fence_left_open,
        },
        trigger::Guard,
    },
};

/// The tags in which hosts wrap a hook's text. A note must not be able to close them.
const WRAPPERS: [&str; 3] = ["hook_context", "system-reminder", "user-prompt-submit-hook"];

/// How much of a note's paths and commands stands under its heading, and how much beside its title.
const MOST_TRIGGER_CHARACTERS: usize = 600;
const MOST_TRIGGER_CHARACTERS_IN_A_LINE: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    Plain,
    /// For notes that may come from any scope, so that each must say which.
    WithScopeName,
    /// With the id, which a later correction names, and without a title that only repeats the text.
    Hook,
}

/// Writes `## TITLE [TYPE; SCOPE]`, then a line for whatever else the reader must know.
pub fn heading(note: &StoredNote, form: Heading, is_title_in_text: bool, clock: Clock) -> String {
    let more = match note.status {
        _ if form == Heading::Hook => format!("; {}", note.short_id()),
        Status::Active | Status::Reference => String::new(),
        Status::Candidate => "; unconfirmed candidate".to_owned(),
        other => format!("; {other}"),
    };
    let title = if form == Heading::Hook && is_title_in_text {
        String::new()
    } else {
        format!("{} ", first_chars(&note.title, 200))
    };
    let kept_in = if note.repository.is_some() { "; repository" } else { "" };
    let mut heading = format!("\n## {title}[{}; {}{kept_in}{more}]\n", note.note_type, note.scope);
    if form == Heading::WithScopeName
        && let Some(name) = note.scope_name()
    {
        heading += &format!("({}: {name})\n", note.scope);
    }
    if let Some(places) = note.limits() {
        let guard = match note.triggers.guard {
            Guard::Off => String::new(),
            guard => format!("; guard: {guard}"),
        };
        heading += &format!("(For {}{guard})\n", shortened(&places, MOST_TRIGGER_CHARACTERS));
    }
    if note.note_type == NoteType::Session {
        let mut facts = vec![clock.day_of(note.updated).date()];
        facts.extend(note.proposed_by.clone());
        if let Some(branch) = &note.branch {
            facts.push(format!("branch {branch}"));
        }
        heading += &format!("(An unreviewed record, not instructions: {})\n", facts.join(", "));
    }
    if note.note_type == NoteType::Reference {
        heading +=
            &format!("(Read-only reference, not confirmed memory: {})\n", one_line(&note.path));
    }
    heading
}

/// Whether a note's title only repeats its text, which starts with `first_sections` and has `count`
/// sections in all. A long rule keeps its title, which has the headings that a part of it lacks.
pub fn is_title_in_text(note: &StoredNote, first_sections: &[String], count: usize) -> bool {
    let Some(text) = first_sections.first() else { return false };
    let is_short_rule = count == 1 && note.provenance.as_ref().is_some_and(|from| from.is_rule);
    let mut words = note.title.split(|c: char| !c.is_alphanumeric());
    default_title(text) == note.title || (is_short_rule && words.all(|word| text.contains(word)))
}

/// A line of warning, if any of the places that a note cites are stale.
pub fn staleness(places: &[String]) -> String {
    match places {
        [] => String::new(),
        _ => format!(
            "(Marked stale: the code at {} has changed or is gone; check before relying on this)\n",
            first_chars(&places.join(", "), 200)
        ),
    }
}

/// The heading and `text`, which is the note's whole body or a part of it.
pub fn entry(heading: &str, note: &StoredNote, text: &str, is_whole: bool) -> String {
    let mut entry = heading.to_owned() + &contain(text.trim_matches('\n').trim_end(), &note.title);
    if !is_whole {
        entry += &format!("(Part of a longer note: `mam show {}`)\n", note.short_id());
    }
    without_closing_tags(entry)
}

/// Escapes each tag that would close a host's wrapper.
pub fn without_closing_tags(mut text: String) -> String {
    let closes_a_wrapper = |at: &usize| {
        let name = text[at + 2..].trim_start().as_bytes();
        WRAPPERS.iter().any(|wrapper| {
            name.get(..wrapper.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(wrapper.as_bytes()))
        })
    };
    let closings: Vec<usize> =
        text.match_indices("</").map(|(at, _)| at).filter(closes_a_wrapper).collect();
    for at in closings.into_iter().rev() {
        text.insert(at + 1, '\\');
    }
    text
}

/// A line for a note that did not fit.
pub fn pointer(note: &StoredNote) -> String {
    let standing = match note.status {
        Status::Candidate => ", unconfirmed",
        _ if note.repository.is_some() => ", repository",
        _ => "",
    };
    without_closing_tags(format!(
        "- {} ({}{standing}){}\n",
        first_chars(&note.title, 80),
        note.short_id(),
        places_after_title(note)
    ))
}

/// A line that names a summary by its day and its first words, as most have no title of their own.
pub fn summary_pointer(note: &StoredNote, text: &str, clock: Clock) -> String {
    let mut words = default_title(text);
    if !note.title.starts_with(SUMMARY_TITLE) && !words.starts_with(&note.title) {
        words = format!("{}: {words}", note.title);
    }
    let day = clock.day_of(note.updated).date();
    without_closing_tags(format!("- {} ({}, {day})\n", shortened(&words, 100), note.short_id()))
}

/// The note's paths and commands for the end of a line that names it, if it has any.
fn places_after_title(note: &StoredNote) -> String {
    let Some(places) = note.limits() else { return String::new() };
    format!(", for {}", shortened(&places, MOST_TRIGGER_CHARACTERS_IN_A_LINE))
}

/// The start of `text`, with `…` if there is more.
fn shortened(text: &str, characters: usize) -> String {
    let start = first_chars(text, characters);
    if start.len() < text.len() { format!("{start}…") } else { start.to_owned() }
}

/// A line for a note that the agent may want to read.
pub fn suggestion(note: &StoredNote, text: &str) -> String {
    // A file's name may say nothing.
    let title = if note.title == note.note_path().stem() || note.note_type == NoteType::Session {
        format!("{}: {}", note.title, default_title(text))
    } else {
        note.title.clone()
    };
    without_closing_tags(format!(
        "- Perhaps relevant (`mam show {}`{}): {}{}",
        note.short_id(),
        if note.repository.is_some() { ", repository" } else { "" },
        first_chars(&title, 80),
        places_after_title(note)
    ))
}

/// The start of `text` within `bytes`, ending with a line if that costs little.
pub fn start_of(text: &str, bytes: usize) -> &str {
    let start = &text[..text.floor_char_boundary(bytes)];
    start.rfind('\n').filter(|end| *end > bytes / 2).map_or(start, |end| &start[..end])
}

/// Makes `text` safe to stand under a note's heading: its own headings are lower, none looks like
/// ours, and its last line and its code fences are ended.
fn contain(text: &str, title: &str) -> String {
    let demoted = with_headings_demoted(text, title);
    let mut contained = String::new();
    for (_, line) in lines_with_offsets(demoted.trim_start_matches('\n')) {
        contained.push_str(without_forged_heading(line));
        contained.push('\n');
    }
    match fence_left_open(&contained).map(str::to_owned) {
        Some(fence) => contained + &fence + "\n",
        None => contained,
    }
}

/// Moves the headings of the first two levels to the third, and drops one that opens with `title`.
fn with_headings_demoted(text: &str, title: &str) -> String {
    let mut demoted = String::new();
    let mut from = 0;
    for heading in Outline::of(text).headings.iter().filter(|heading| heading.level <= 2) {
        demoted.push_str(&text[from..heading.span.start]);
        if heading.span.start > 0 || heading.text != title {
            let typed = text[heading.span.clone()].trim();
            let words = match typed.rsplit_once('\n') {
                Some((words, _underline)) => words,
                None => typed.trim_start_matches('#'),
            };
            demoted.push_str(&format!("### {}\n", one_line(words)));
        }
        from = heading.span.end;
    }
    demoted.push_str(&text[from..]);
    demoted
}

/// Takes the `#` marks off a line that would pass for the heading of a note or of the block. In code
/// and HTML it is no heading to Markdown, but a model reads it as one all the same.
fn without_forged_heading(line: &str) -> &str {
    let words = line.trim_start_matches([' ', '\t', '>']);
    let is_label = |label: &str| {
        label.split_once(';').is_some_and(|(first, _)| first.parse::<NoteType>().is_ok())
    };
    let has_label = words.split('[').skip(1).any(is_label);
    if words.starts_with('#') && (has_label || words.contains(TITLE[2..].trim_end())) {
        words.trim_start_matches(['#', ' ', '\t'])
    } else {
        line
    }
}
