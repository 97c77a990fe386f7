//! Turns a confirmed procedure into an agent skill.

use serde::Serialize;

use crate::{
    base::{
        error::{Error, Result},
        text::{first_chars, one_line, short_hash},
    },
    domain::note::{
        Citation, Kind, NoteType, Status, StoredNote, compose, has_steps, slug, text_value,
    },
    storage::store::{QueryResult, Store, View},
};

/// The limits of the Agent Skills format.
const NAME_BYTES: usize = 64;
const DESCRIPTION_CHARACTERS: usize = 1024;
/// Words that hosts keep for the names of their own skills.
const RESERVED_WORDS: [&str; 2] = ["claude", "anthropic"];

/// A `SKILL.md`, for a person to read and then put where they want it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Skill {
    /// Its name, which its folder must have too.
    pub name: String,
    /// The file's text.
    pub text: String,
}

/// Returns the note called `name` as a skill. It must be a confirmed procedure.
pub fn skill(store: &Store, name: &str) -> Result<Skill> {
    store.read(|view| {
        let record = view.find(name)?;
        let body = view.snapshot.body(&record)?;
        let note = &record.note;
        require_confirmed_procedure(store, note, &body)?;
        let name = skill_name(note);
        let keys = [("name", text_value(&name)), ("description", text_value(description(note)))];
        let text = instructions(note, &body, &sources(view, note)?);
        Ok(Skill { text: compose(&keys, &text), name })
    })
}

fn require_confirmed_procedure(store: &Store, note: &StoredNote, body: &str) -> Result<()> {
    let status = note.status_on(store.clock.today());
    if status != Status::Active || note.note_type == NoteType::Session {
        return Err(Error::invalid(format!("{} is not a confirmed note", note.id))
            .with_hint("only what a person has confirmed can become a skill"));
    }
    if note.kind != Kind::Procedural && !has_steps(body) {
        return Err(Error::invalid(format!("{} is not a procedure", note.id))
            .with_hint("number its steps, or give it `kind: procedural`"));
    }
    Ok(())
}

/// Makes a name from the ASCII words of the note's title, or from its id if those are too few.
fn skill_name(note: &StoredNote) -> String {
    let slug = slug(&note.title);
    let words: Vec<&str> = slug
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty() && !RESERVED_WORDS.contains(word))
        .skip_while(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
        .collect();
    let name = if words.concat().len() < 4 {
        format!("procedure-{}", short_hash(note.id.as_bytes(), 8))
    } else {
        words.join("-")
    };
    first_chars(&name, NAME_BYTES).trim_end_matches('-').to_owned()
}

/// Says when an agent should use the skill, by the note's title, aliases and tags.
fn description(note: &StoredNote) -> String {
    let mut text = format!("Use for this procedure: {}", note.title);
    let labels = [&note.aliases[..], &note.tags[..]].concat().join(", ");
    if !labels.is_empty() {
        text += &format!(". Also: {labels}");
    }
    first_chars(&one_line(&text.replace(['<', '>'], " ")), DESCRIPTION_CHARACTERS).to_owned()
}

/// Names the note, those of its sources that the caller may see, and the code that it cites.
fn sources(view: &View, note: &StoredNote) -> QueryResult<Vec<String>> {
    let mut sources = vec![format!("{} ({})", note.title, note.id)];
    for link in &note.derived_from {
        let linked = view.snapshot.linked(link)?;
        if let Some(source) = linked.iter().find(|source| view.sees(source)) {
            sources.push(format!("{} ({})", source.note.title, source.note.id));
        }
    }
    for cite in &note.cites {
        sources.push(format!("`{}`", Citation::read(cite).place()));
    }
    Ok(sources)
}

/// Returns the skill's Markdown: a heading, where it applies, the note's text and its sources.
fn instructions(note: &StoredNote, body: &str, sources: &[String]) -> String {
    let mut opening = String::new();
    if !body.trim_start().starts_with("# ") {
        opening += &format!("# {}\n\n", note.title);
    }
    if let Some(places) = note.limits() {
        opening += &format!("For {places}.\n\n");
    }
    format!("{opening}{}\n\n## Sources\n\n- {}", body.trim(), sources.join("\n- "))
}
