//! Draws one note of the queue, with all that it takes to decide on it.

use console::style;

use crate::{
    base::text::{first_chars, one_line},
    domain::note::{Citation, Note, default_title, short_id},
    doors::cli::table::coloured_diff,
    memory::{QueueItem, Related, Replaced, Verdict},
};

/// How many characters of a similar note's text are shown.
const SIMILAR_TEXT_CHARACTERS: usize = 240;

/// Draws the card of note `number` out of `total`, under a `remark` on the last decision. The whole
/// text is shown, however long, since what is not seen must not be confirmed.
pub fn draw(item: &QueueItem, number: usize, total: usize, remark: &str) -> String {
    let note = &item.note;
    let mut text = format!(
        "{}\n{}  {}  {}  {}  {}\n\n",
        style(remark).dim(),
        style(format!("{number}/{total}")).bold(),
        style(short_id(&note.id)).cyan(),
        note.note_type,
        style(note.place()).magenta(),
        style(origin(item)).dim()
    );
    // A title that only repeats the first line is not shown twice.
    if note.title != default_title(&item.body) {
        text += &format!("{}\n", style(&note.title).bold());
    }
    text += &format!("{}\n\n", item.body.trim());
    text += &labels(note);
    for line in note.triggers_to_review().review_lines() {
        text += &format!("{}\n", style(line).bold());
    }
    for warning in &item.warnings {
        text += &format!("{}\n", style(format!("! {}", warning.text)).yellow());
    }
    for old in &item.replaces {
        text += &replaced_note(note, old);
    }
    for other in &item.similar {
        text += &similar_note(other);
    }
    text + "\n"
}

/// Returns a line for each key that a candidate would take over by replacing `other`.
pub fn inherited_lines(other: &Related) -> Vec<String> {
    let lines = other.inherited.iter();
    lines
        .map(|kept| format!("replacing it keeps its {}: {}", kept.key, kept.values.join(", ")))
        .collect()
}

/// Says which file a note came from, or else who proposed it and on which day.
fn origin(QueueItem { note, imported_file, .. }: &QueueItem) -> String {
    if let Some(file) = imported_file {
        return format!("from {file}");
    }
    let day = first_chars(note.created.as_ref().unwrap_or(&note.updated), 10);
    let names: Vec<&str> =
        [&note.agent, &note.proposed_by].into_iter().flatten().map(String::as_str).collect();
    let proposer = names.join(" in ");
    if proposer.is_empty() { format!("added {day}") } else { format!("by {proposer} on {day}") }
}

/// Draws a line for each of the pin, the expiry and the lists that a note has.
fn labels(note: &Note) -> String {
    let cites: Vec<String> = note.cites.iter().map(|cite| Citation::read(cite).place()).collect();
    let mut lines = Vec::new();
    if note.pinned {
        lines.push("pinned: at the head of every brief".to_owned());
    }
    if let Some(day) = &note.expires {
        lines.push(format!("expires: {day}"));
    }
    for (name, values) in
        [("tags", &note.tags), ("aliases", &note.aliases), ("cues", &note.cues), ("cites", &cites)]
    {
        if !values.is_empty() {
            lines.push(format!("{name}: {}", values.join(", ")));
        }
    }
    lines.iter().map(|line| format!("{}\n", style(line).dim())).collect()
}

/// Draws a note that confirming `note` retires: the diff, and its triggers if they differ.
fn replaced_note(note: &Note, old: &Replaced) -> String {
    let verb = if note.retires.is_empty() { "Replaces" } else { "Retires" };
    let mut text = format!(
        "{} {}\n{}",
        style(verb).bold(),
        style(short_id(&old.note.id)).cyan(),
        coloured_diff(&old.diff)
    );
    if old.triggers != note.triggers {
        for line in old.triggers.review_lines() {
            text += &format!("{}\n", style(format!("it had {line}")).yellow());
        }
    }
    text
}

/// Draws a note that is like the one under review, and what replacing it would take over.
fn similar_note(other: &Related) -> String {
    let relation = match other.relation {
        Verdict::Conflict => style("Conflicts with").red(),
        Verdict::Duplicate | Verdict::Rejected => style("Repeats").yellow(),
        Verdict::Update => style("Updates").yellow(),
        Verdict::Paraphrase => style("May repeat").yellow(),
        Verdict::New => style("Similar to"),
    };
    let mut text = format!(
        "{} {} ({})\n    {}\n",
        relation.bold(),
        style(short_id(&other.note.id)).cyan(),
        other.note.status,
        first_chars(&one_line(&other.text), SIMILAR_TEXT_CHARACTERS)
    );
    for line in inherited_lines(other) {
        text += &format!("    {}\n", style(line).dim());
    }
    text
}
