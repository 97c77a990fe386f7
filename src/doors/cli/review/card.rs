//! One note of the queue, with all that it takes to decide on it.

use console::style;

use crate::{
    base::text::{first_chars, one_line},
    domain::note::{default_title, short_id},
    doors::cli::table::coloured_diff,
    memory::{QueueItem, Related, Verdict, Waiting},
};

/// The whole text is shown, however long: what is not seen must not be confirmed.
pub fn draw(item: &QueueItem, number: usize, total: usize, remark: &str) -> String {
    let note = &item.note;
    let proposer = [&note.agent, &note.proposed_by]
        .into_iter()
        .flatten()
        .cloned()
        .collect::<Vec<_>>()
        .join(" in ");
    let origin = format!(
        "{} {}",
        if proposer.is_empty() { "added".to_owned() } else { format!("by {proposer} on") },
        first_chars(note.created.as_ref().unwrap_or(&note.updated), 10)
    );
    let mut text = format!(
        "{}\n{}  {}  {}  {}  {}\n\n",
        style(remark).dim(),
        style(format!("{number}/{total}")).bold(),
        style(short_id(&note.id)).cyan(),
        note.note_type,
        style(note.place()).magenta(),
        style(origin).dim()
    );
    text.extend(
        (note.title != default_title(&item.body))
            .then(|| format!("{}\n", style(&note.title).bold())),
    );
    text += &format!("{}\n\n", item.body.trim());
    let cites: Vec<String> =
        note.cites.iter().map(|cite| crate::domain::note::Citation::read(cite).place()).collect();
    let pinned = Vec::from_iter(note.pinned.then(|| "at the head of every brief".to_owned()));
    for (name, values) in [
        ("pinned", &pinned),
        ("expires", &Vec::from_iter(note.expires.clone())),
        ("tags", &note.tags),
        ("aliases", &note.aliases),
        ("cues", &note.cues),
        ("cites", &cites),
    ] {
        text.extend(
            (!values.is_empty())
                .then(|| format!("{}\n", style(format!("{name}: {}", values.join(", "))).dim())),
        );
    }
    for line in note.triggers_to_review().review_lines() {
        text += &format!("{}\n", style(line).bold());
    }
    if !note.unconfirmed_guard.is_off() {
        let warning = "! its guard came with an import, and stops nothing until you keep it";
        text += &format!("{}\n", style(warning).yellow());
    }
    let stale = (!item.stale_citations.is_empty()).then(|| {
        format!("stale: the code at {} has changed or is gone", item.stale_citations.join(", "))
    });
    let due = (item.reason == Waiting::Due).then(|| {
        format!("due for review since {}", note.review_after.as_deref().unwrap_or_default())
    });
    for warning in item.flags.iter().map(|flag| flag.describe().to_owned()).chain(stale).chain(due)
    {
        text += &format!("{}\n", style(format!("! {warning}")).yellow());
    }
    for old in &item.replaces {
        let verb = if note.retires.is_empty() { "Replaces" } else { "Retires" };
        text += &format!(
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
    }
    for other in &item.similar {
        let relation = match other.relation {
            Verdict::Conflict => style("Conflicts with").red(),
            Verdict::Duplicate | Verdict::Rejected => style("Repeats").yellow(),
            Verdict::Update => style("Updates").yellow(),
            Verdict::New => style("Similar to"),
        };
        text += &format!(
            "{} {} ({})\n    {}\n",
            relation.bold(),
            style(short_id(&other.note.id)).cyan(),
            other.note.status,
            first_chars(&one_line(&other.text), 240)
        );
        if matches!(other.relation, Verdict::Conflict | Verdict::Update) {
            for line in inherited_lines(other) {
                text += &format!("    {}\n", style(line).dim());
            }
        }
    }
    text + "\n"
}

/// A line for each key that a candidate would take over by replacing `other`.
pub fn inherited_lines(other: &Related) -> Vec<String> {
    let lines = other.inherited.iter();
    lines
        .map(|kept| format!("replacing it keeps its {}: {}", kept.key, kept.values.join(", ")))
        .collect()
}
