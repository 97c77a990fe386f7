//! What every submitted value passes before it is planned into a note.

use std::borrow::Cow;

use super::transcript::is_transcript;
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, Result},
        limits, secrets,
        text::{line_number, trim_block},
        yaml::NewValue,
    },
    domain::{
        note::{
            self, Citation, NotePath, NoteType, Parsed, first_comment, list_value, literal, visible,
        },
        scope::{Audience, Caller, Scope},
    },
    services::recall,
    storage::store::{Store, View},
};

/// Checks a body and returns it as it is stored: without secrets, with plain line ends, and not
/// blank.
pub fn body(store: &Store, text: &str) -> Result<String> {
    let body = body_with(text, &mut |message| store.notice(message))?;
    if store.caller.is_person() || secrets::redact_despite_marks(&body) == body {
        return Ok(body);
    }
    store.notice(&format!(
        "what looks like a secret was replaced with {}, as only a person can mark a line as harmless",
        secrets::MASK
    ));
    Ok(secrets::redact_despite_marks(&body).into_owned())
}

/// Does the same as [`body`], telling `notice` what the user should know.
pub fn body_with(text: &str, notice: &mut dyn FnMut(&str)) -> Result<String> {
    if text.len() > limits::NOTE_BYTES {
        return Err(Error::invalid(format!(
            "the text is over the limit of {} MiB",
            limits::NOTE_BYTES >> 20
        ))
        .with_hint("split it into several notes"));
    }
    if text.contains('\0') {
        return Err(Error::invalid("the text has a zero byte in it")
            .with_hint("give text, not a binary file"));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text = trim_block(text.trim_start_matches('\u{feff}'));
    if visible(text).is_empty() {
        return Err(Error::invalid("memory body is empty")
            .with_hint("give it some text; comments do not count")
            .with_command_line_hint(
                "give the text with --text, or a file with --file; comments do not count",
            ));
    }
    not_a_copy(text)?;
    if let Some(comment) = first_comment(text) {
        let line = line_number(text, comment.start);
        notice(&format!(
            "the `%%` or `<!--` on line {line} starts a comment, which agents are not given; to \
             keep that text, put it in backticks"
        ));
    }
    let mut clean = secrets::redact(text).into_owned();
    // Hidden characters can split a secret that a reader sees whole.
    let shown = visible(&clean);
    if let Cow::Owned(masked) = secrets::redact_shown(&shown, &clean) {
        clean = masked;
    }
    if clean != text {
        let same = clean.lines().zip(text.lines()).take_while(|(new, old)| new == old).count();
        notice(&format!(
            "what looks like a secret was replaced with {} (line {}); if it is none, the person can \
             save the text again with `{}` on that line",
            secrets::MASK,
            same + 1,
            secrets::ALLOW
        ));
    }
    Ok(clean)
}

/// Refuses an agent's summary of a project that it does not work in, since a summary is active
/// without review.
pub fn summary_author(caller: &Caller) -> Result<()> {
    if caller.is_visiting && !caller.is_person() {
        return Err(Error::new(
            ErrorKind::Forbidden,
            "an agent can summarise only the project that it works in",
        )
        .with_hint("propose a note for the other project")
        .with_command_line_hint("leave out --project, or propose a note for the other project"));
    }
    Ok(())
}

/// Refuses a copy of a conversation, or of what memory gave one.
pub fn not_a_copy(text: &str) -> Result<()> {
    if is_transcript(text) {
        return Err(Error::invalid("this text is a raw transcript, which is never saved")
            .with_hint("save what was decided or learned, in a few sentences"));
    }
    not_our_own(text)
}

/// Refuses the block that memory gave an agent, which would otherwise come back as new memory.
pub fn not_our_own(text: &str) -> Result<()> {
    let is_ours = |line: &str| {
        [recall::TITLE, recall::PROTOCOL]
            .iter()
            .any(|block| block.lines().next() == Some(line.trim()))
            || is_our_heading(line.trim())
    };
    if text.lines().any(is_ours) {
        return Err(Error::invalid(
            "this text is what memory gave the agent, so it is not saved again",
        )
        .with_hint("save only what is new, in the user's own words"));
    }
    Ok(())
}

/// Whether a line is `## TITLE [TYPE; SCOPE]`, with perhaps an id after the scope.
fn is_our_heading(line: &str) -> bool {
    let label = line.strip_prefix("## ").and_then(|rest| rest.strip_suffix(']')?.rsplit_once('['));
    let Some((_, label)) = label else { return false };
    let mut parts = label.split(';');
    parts.next().is_some_and(|word| word.parse::<NoteType>().is_ok())
        && parts.next().is_some_and(|word| word.parse::<Scope>().is_ok())
}

/// Reads the bytes that are meant for the file at `path`, and refuses them if they are no note.
pub fn parsed(path: &NotePath, bytes: &[u8]) -> Result<Parsed> {
    note::parse(path, bytes, Moment::default()).map_err(|problem| problem.refusal(path))
}

/// Refuses the one type that no written note can have.
pub fn note_type(note_type: NoteType) -> Result<NoteType> {
    if note_type == NoteType::Reference {
        return Err(Error::invalid("`reference` is only for files in the `include` folders")
            .with_hint("use preferences, project, decision, learning or session"));
    }
    Ok(note_type)
}

/// Returns the audience of a note in `scope`, which is the caller's own unless it has a `name`.
pub fn audience(caller: &Caller, scope: Scope, name: Option<&str>) -> Result<Audience> {
    let name = name.map(str::trim).filter(|name| !name.is_empty());
    let author = match name {
        Some(name) if Scope::NAMED.contains(&scope) => caller.clone().within(scope, name),
        _ => caller.clone(),
    };
    author.require_own_scopes()?;
    let audience = author.audience(scope);
    if audience.is_clear() {
        return Ok(audience);
    }
    match scope {
        Scope::Unknown => Err(Error::invalid("a note's scope cannot be `unknown`")
            .with_hint("use global, project, workspace, user or tenant")),
        Scope::Project => {
            Err(Error::invalid("the note is for a project, and this folder is in none")
                .with_hint("name the project, or choose another scope")
                .with_command_line_hint("run the command in a Git checkout, or add --project NAME"))
        }
        _ => Err(Error::invalid(format!("the note is for a {scope}, and none is named"))
            .with_hint(format!("name the {scope}"))
            .with_command_line_hint(format!("add --{scope} NAME"))),
    }
}

/// Checks that an importance is from 0 to 1, and returns it as a header value.
pub fn importance(importance: f64) -> Result<Option<NewValue>> {
    if !(0.0..=1.0).contains(&importance) {
        return Err(Error::invalid(format!("an importance of {importance} is out of range"))
            .with_hint("use a number from 0 to 1"));
    }
    Ok(literal(importance))
}

/// Checks a date, and returns it as a header value in the form `2027-02-03`.
pub fn day(text: &str) -> Result<Option<NewValue>> {
    let day = Moment::parse_day(text).ok_or_else(|| {
        Error::invalid(format!("`{text}` is not a date")).with_hint("write it as 2027-02-03")
    })?;
    Ok(literal(day.date()))
}

/// Returns the tags as Obsidian allows them, with no `#` and no spaces. Commas separate tags.
pub fn tags<'a>(tags: impl IntoIterator<Item = &'a String>) -> Option<NewValue> {
    let mut cleaned = Vec::new();
    for typed in tags {
        for tag in secrets::redact(typed).split([',', '，']) {
            let words: Vec<&str> = tag.trim().trim_start_matches('#').split_whitespace().collect();
            cleaned.push(words.join("-"));
        }
    }
    list_value(cleaned)
}

/// Checks that the citations stay inside the repository, and anchors each in the code as it is now.
pub fn citations(view: &View, cites: &[String]) -> Result<Option<NewValue>> {
    let mut anchored = Vec::new();
    for typed in cites {
        let mut citation = citation(typed, |path| view.worktree.is_outside(path))?;
        let from_here = format!("{}/{}", view.store.caller.project.subfolder, citation.path);
        if !view.worktree.has_path(&citation.path) && view.worktree.has_path(&from_here) {
            citation.path = from_here;
        }
        let path = &citation.path;
        if view.worktree.exists() && !view.worktree.has_path(path) {
            view.store.notice(&format!(
                "{path} is not in this checkout, so the note counts as stale here"
            ));
        }
        anchored.push(view.worktree.anchor(citation)?.to_string());
    }
    Ok(list_value(anchored))
}

/// Checks one citation as it was typed. `is_outside` tells whether a symbolic link leads it out of
/// the repository.
pub fn citation(typed: &str, is_outside: impl Fn(&str) -> bool) -> Result<Citation> {
    let citation = Citation::read(typed);
    let path = &citation.path;
    if path.starts_with(['/', '~'])
        || path.get(1..3) == Some(":/")
        || path.split(['/', ':']).any(|part| part == "..")
        || is_outside(path)
    {
        return Err(Error::invalid(format!(
            "the citation {} is not inside the repository",
            citation.place()
        ))
        .with_hint("give a path from the repository's root, such as src/main.rs:10-20"));
    }
    if citation.lines.as_ref().is_some_and(|lines| lines.is_empty() || *lines.start() == 0) {
        return Err(Error::invalid(format!(
            "the lines of {} run backwards, or start before 1",
            citation.place()
        ))
        .with_hint("write PATH:FIRST-LAST"));
    }
    Ok(citation)
}
