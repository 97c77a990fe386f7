//! `stats`.

use std::collections::BTreeMap;

use console::style;

use super::CommandContext;
use crate::{
    base::{error::Result, text::counted},
    domain::note::short_id,
    memory::{ActionCounts, NoteUse, Stats},
};

impl CommandContext {
    pub(super) fn stats(&self) -> Result<()> {
        let stats = self.memory_to_list()?.stats()?;
        self.output.either(&stats, || describe_stats(&stats))
    }
}

/// Puts into words what notes did at tool calls.
pub(super) fn action_counts(counts: &ActionCounts) -> String {
    format!(
        "{} given at an action, {} stopped, {} answered",
        counted(counts.given_at_actions, "note"),
        counted(counts.calls_stopped, "call"),
        counted(counts.failures_answered, "failure")
    )
}

/// Lays the statistics out, a labelled line each.
fn describe_stats(stats: &Stats) -> String {
    let line = |name: &str, text: String| {
        format!("{} {text}\n", style(format!("{:8}", format!("{name}:"))).bold())
    };
    let counts = |counts: &BTreeMap<String, usize>| {
        counts.iter().map(|(name, count)| format!("{name} {count}")).collect::<Vec<_>>().join(", ")
    };
    let age = stats
        .queue_age_days
        .map(|days| format!(", the oldest for {}", counted(days, "day")))
        .unwrap_or_default();
    let mut text = [
        line("notes", stats.notes.to_string()),
        line("types", counts(&stats.by_type)),
        line("scopes", counts(&stats.by_scope)),
        line("status", counts(&stats.by_status)),
        line("queue", format!("{} waiting{age}", stats.queue)),
    ]
    .concat();
    if !stats.track_usage {
        return text + &line("usage", "not counted; `track_usage` is off".to_owned());
    }
    text += &line(
        "given",
        format!(
            "{} characters, {} of them in the last 30 days",
            stats.characters_given, stats.characters_given_lately
        ),
    );
    text += &line("actions", action_counts(&stats.actions));
    text += &line(
        "repeats",
        format!(
            "{} of what a note already said, {} in the last 30 days",
            counted(stats.repeats, "correction"),
            stats.repeats_lately
        ),
    );
    if let Some(hooks) = &stats.hooks {
        text += &line(
            "hooks",
            format!(
                "{} in the last 30 days; median {} ms, 95% within {} ms",
                hooks.count, hooks.median_ms, hooks.p95_ms
            ),
        );
    }
    text += &note_uses("Most used", &stats.most_used);
    text += &note_uses("Least used", &stats.least_used);
    text
}

/// Lists notes with their uses under `heading`; nothing if there are none.
fn note_uses(heading: &str, notes: &[NoteUse]) -> String {
    if notes.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{}\n", style(heading).bold());
    for note in notes {
        text += &format!(
            "  {}  {:>8}  vitality {:.2}  {}\n",
            style(short_id(&note.id)).cyan(),
            counted(note.uses, "use"),
            note.vitality,
            note.title
        );
    }
    text
}
