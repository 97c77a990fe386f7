//! `search`, `list`, `context`, `recall` and `show`.

use std::path::Path;

use console::{Alignment, style};

use super::{
    CommandContext,
    flags::{ActivityArguments, ContextArguments, FilterFlags, ListArguments, SearchArguments},
    output::{aside, warn},
    table::{aligned, clipped, lines, row, terminal_width},
};
use crate::{
    base::{error::Result, fs::resolve, text::first_chars},
    domain::note::{Note, Status},
    memory::{Activity, Context, Format, Hit, Memory, Reading, Results, Search},
};

impl FilterFlags {
    /// Makes a search for the words of `query`, with these filters.
    pub(super) fn search(&self, query: &[String]) -> Search {
        Search {
            // As in the Python `mam`, 0 is the usual limit and less is 1.
            limit: self
                .limit
                .filter(|limit| *limit != 0)
                .map(|limit| usize::try_from(limit).unwrap_or(1)),
            statuses: self.status.iter().flat_map(|filter| filter.0.clone()).collect(),
            include_candidates: self.include_candidates,
            note_type: self.note_type,
            scope: self.scope,
            tags: self.tag.clone(),
            proposed_by: self.proposed_by.clone(),
            from: self.from.as_deref().map(from_working_folder),
            since: self.since.clone(),
            as_of: self.as_of.clone(),
            ..Search::new(query.join(" "))
        }
    }
}

/// Makes the value of `--from` absolute if it is a path that exists, or one that starts with dots.
fn from_working_folder(source: &str) -> String {
    let path = Path::new(source);
    let is_path = path.exists() && source.parse::<Format>().is_err();
    match std::path::absolute(path) {
        Ok(absolute) if is_path || path.starts_with(".") || path.starts_with("..") => {
            let folder = absolute.parent().map(resolve).zip(absolute.file_name());
            let path =
                folder.map_or_else(|| resolve(&absolute), |(folder, name)| folder.join(name));
            path.to_string_lossy().into_owned()
        }
        _ => source.to_owned(),
    }
}

impl SearchArguments {
    fn search(&self) -> Search {
        Search { mode: self.mode, explain: self.explain, ..self.filters.search(&self.query) }
    }
}

impl CommandContext {
    pub(super) fn search(&self, arguments: &SearchArguments) -> Result<()> {
        let found = self.memory_to_list()?.search(&arguments.search())?;
        self.print_results(&found, true, |hit| {
            let note = &hit.note;
            let excerpt = match note.triggers.applies_to() {
                Some(places) => format!("{} (for {places})", hit.excerpt),
                None => hit.excerpt.clone(),
            };
            let parts = hit.parts.map(|parts| parts.to_string());
            let mut fields =
                vec![&note.id, note.status.as_str(), note.note_type.as_str(), &note.path, &excerpt];
            if let Some(parts) = &parts {
                fields.push(parts);
            }
            row(&fields)
        })
    }

    pub(super) fn list(&self, arguments: &ListArguments) -> Result<()> {
        let search = Search { only_guards: arguments.guards, ..arguments.filters.search(&[]) };
        let found = self.memory_to_list()?.list(&search)?;
        if arguments.guards && self.output.is_terminal {
            return self.output.either(&found, || guards_table(&found.results));
        }
        self.print_results(&found, false, |hit| {
            let note = &hit.note;
            let place = note.place();
            let guard = guard_line(hit);
            let mut fields = vec![
                &note.id,
                note.status.as_str(),
                note.note_type.as_str(),
                &note.path,
                &note.title,
                &place,
            ];
            if arguments.guards {
                fields.push(&guard);
            }
            row(&fields)
        })
    }

    /// Makes the activity that the flags describe, taking place in this process's folder.
    pub(super) fn activity(&self, arguments: &ActivityArguments) -> Activity {
        Activity {
            paths: arguments.path.clone(),
            commands: arguments.command.clone(),
            errors: arguments.error.clone(),
            folder: Some(self.environment.directory.clone()),
        }
    }

    /// Prints results as JSON, as a table for a terminal, or for a pipe as the rows that `piped`
    /// makes.
    fn print_results(
        &self,
        found: &Results,
        with_excerpts: bool,
        piped: impl Fn(&Hit) -> String,
    ) -> Result<()> {
        self.warn_of(&found.degraded);
        self.output.either(found, || {
            if !self.output.is_terminal {
                return found.results.iter().map(piped).collect();
            }
            if found.results.is_empty() {
                aside(
                    "No notes found. `mam list --status all` shows every note, confirmed or not.",
                );
                return String::new();
            }
            hits_table(&found.results, with_excerpts)
        })
    }

    /// Runs `context` or `recall`, whichever `method` is.
    pub(super) fn context(
        &self,
        memory: &Memory,
        arguments: &ContextArguments,
        method: fn(&Memory, &Search) -> Result<Context>,
    ) -> Result<()> {
        let search = Search {
            budget: arguments.budget,
            activity: self.activity(&arguments.activity),
            ..arguments.search.search()
        };
        let context = method(memory, &search)?;
        self.warn_of(&context.degraded);
        self.output.either(&context, || {
            if self.output.is_terminal {
                with_bold_headings(&context.text)
            } else {
                context.text.clone()
            }
        })
    }

    pub(super) fn show(&self, name: &str) -> Result<()> {
        let reading = self.memory()?.show(name)?;
        self.output.either(&reading, || whole_note(&reading))
    }

    /// Warns of each reason why a result is worse than usual. JSON has them in a field instead.
    pub(super) fn warn_of(&self, degraded: &[String]) {
        if self.output.is_json {
            return;
        }
        for reason in degraded {
            warn(reason);
        }
    }
}

/// Describes a guard as `always, for commands …`, and says whether it is lifted.
fn guard_line(Hit { note, lifted_until: until, .. }: &Hit) -> String {
    let places = note.triggers.applies_to().unwrap_or_else(|| "nothing".to_owned());
    let lifted =
        until.as_ref().map_or_else(String::new, |time| format!(" ({})", lifted_until(time)));
    format!("{}, for {places}{lifted}", note.triggers.guard)
}

/// Words a time in RFC 3339 as `lifted until 14:05 UTC`.
pub(super) fn lifted_until(time: &str) -> String {
    format!("lifted until {} UTC", time.get(11..16).unwrap_or(time))
}

/// Lays hits out for a terminal, each with its guard below it.
fn guards_table(hits: &[Hit]) -> String {
    if hits.is_empty() {
        aside("No note has a guard. `mam edit ID --command 'git push' --guard once` gives it one.");
    }
    let lines = hits_table(hits, false);
    let rows = lines.lines().zip(hits);
    rows.map(|(line, hit)| format!("{line}\n  {}\n", guard_line(hit))).collect()
}

/// Returns a coloured word for a note's status; nothing for one that is simply active.
fn status_label(note: &Note) -> String {
    match note.status {
        Status::Active if note.pinned => style("pinned").green().to_string(),
        Status::Active => String::new(),
        Status::Reference => style("read-only").dim().to_string(),
        Status::Candidate => style("unconfirmed").yellow().to_string(),
        other => style(other).red().to_string(),
    }
}

/// Lays hits out for a terminal: a line each, with or without the excerpt below it.
fn hits_table(hits: &[Hit], with_excerpts: bool) -> String {
    let width = terminal_width();
    let rows: Vec<Vec<String>> = hits.iter().map(hit_cells).collect();
    let mut entries = Vec::new();
    for (hit, line) in hits.iter().zip(aligned(&rows, |_| Alignment::Left)) {
        let mut entry = clipped(&line, width) + "\n";
        if with_excerpts && !hit.excerpt.is_empty() {
            entry += &format!("  {}\n", highlighted(hit));
            if let Some(places) = hit.note.triggers.applies_to() {
                entry += &format!("  {}\n", style(format!("for {places}")).dim());
            }
            if let Some(parts) = hit.parts {
                entry += &format!("  {}\n", style(parts).dim());
            }
        }
        entries.push(entry);
    }
    entries.join(if with_excerpts { "\n" } else { "" })
}

/// Returns the columns of a hit's line: its id, type, scope, status and title.
fn hit_cells(Hit { note, stale, .. }: &Hit) -> Vec<String> {
    vec![
        style(note.short_id()).cyan().to_string(),
        style(note.note_type).dim().to_string(),
        style(clipped(&note.place(), 28)).magenta().to_string(),
        if *stale { style("stale").yellow().to_string() } else { status_label(note) },
        style(&note.title).bold().to_string(),
    ]
}

/// Returns a hit's excerpt with the matched words in colour.
fn highlighted(hit: &Hit) -> String {
    let mut text = String::new();
    let mut from = 0;
    for span in &hit.highlights {
        text += &format!(
            "{}{}",
            &hit.excerpt[from..span.start],
            style(&hit.excerpt[span.clone()]).yellow().bold()
        );
        from = span.end;
    }
    text + &hit.excerpt[from..]
}

fn with_bold_headings(text: &str) -> String {
    let line = |line: &str| {
        if line.starts_with("# ") || line.starts_with("## ") {
            format!("{}\n", style(line).bold())
        } else {
            format!("{line}\n")
        }
    };
    text.lines().map(line).collect()
}

/// Lays a note out as `show` prints it: the title, the keys that have a value, and the text.
pub(super) fn whole_note(
    Reading { note, body, stale, lifted_until: until, .. }: &Reading,
) -> String {
    let status = match note.status {
        Status::Candidate => "candidate (unconfirmed)".to_owned(),
        Status::Reference => "reference (read-only)".to_owned(),
        other => other.to_string(),
    };
    let optional = |value: &Option<String>| value.clone().unwrap_or_default();
    let fields = [
        ("id", note.id.clone()),
        ("path", note.path.replace(char::is_control, " ")),
        ("type", note.note_type.to_string()),
        ("status", status),
        ("scope", note.place()),
        ("shared", if note.shared { "true".to_owned() } else { String::new() }),
        ("repo", note.repo.join(", ")),
        ("agent", optional(&note.agent)),
        ("proposed_by", optional(&note.proposed_by)),
        ("branch", optional(&note.branch)),
        ("pinned", if note.pinned { "true".to_owned() } else { String::new() }),
        ("importance", note.importance.to_string()),
        ("updated", first_chars(&note.updated, 10).to_owned()),
        ("review_after", optional(&note.review_after)),
        ("expires", optional(&note.expires)),
        ("tags", note.tags.join(", ")),
        ("aliases", note.aliases.join(", ")),
        ("cues", note.cues.join(", ")),
        ("cites", note.cites.join(", ")),
        (
            "stale",
            if *stale {
                "code that it cites has changed or is gone".to_owned()
            } else {
                String::new()
            },
        ),
        ("supersedes", note.supersedes.join(", ")),
        ("superseded_by", note.superseded_by.join(", ")),
        ("retires", note.retires.join(", ")),
    ];
    let mut header = String::new();
    for (key, value) in fields {
        if !value.is_empty() {
            header += &format!("{} {value}\n", style(format!("{key}:")).dim());
        }
    }
    let mut triggers = note.triggers_to_review().review_lines();
    if !note.unconfirmed_guard.is_off() {
        triggers.push("guard_confirmed: false".to_owned());
    }
    if let Some(time) = until {
        triggers.push(format!("the guard is {}", lifted_until(time)));
    }
    header += &lines(triggers);
    format!("{}\n{header}\n{body}\n", style(format!("# {}", note.title)).bold())
}
