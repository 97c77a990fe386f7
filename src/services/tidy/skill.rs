//! A confirmed procedure in the form of an agent skill.

use serde::Serialize;

use crate::{
    base::{
        error::{Error, Result},
        text::{first_chars, one_line, short_hash},
    },
    domain::note::{Citation, Kind, NoteType, Status, compose, has_steps, slug, text_value},
    services::recall::on_day,
    storage::store::Store,
};

/// The limits of the Agent Skills format.
const NAME_BYTES: usize = 64;
const DESCRIPTION_CHARACTERS: usize = 1024;

/// A `SKILL.md`, for a person to read and then put where they want it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Skill {
    /// Its name, which its folder must have too.
    pub name: String,
    /// The file's text.
    pub text: String,
}

pub fn skill(store: &Store, name: &str) -> Result<Skill> {
    store.read(|view| {
        let record = view.find(name)?;
        let (body, note) = (view.snapshot.body(&record)?, on_day(record.note, store.clock.today()));
        if note.status != Status::Active || note.note_type == NoteType::Session {
            return Err(Error::invalid(format!("{} is not a confirmed note", note.id))
                .with_hint("only what a person has confirmed can become a skill")
                .into());
        }
        if note.kind != Kind::Procedural && !has_steps(&body) {
            return Err(Error::invalid(format!("{} is not a procedure", note.id))
                .with_hint("number its steps, or give it `kind: procedural`")
                .into());
        }
        let mut sources = vec![format!("{} ({})", note.title, note.id)];
        for link in &note.derived_from {
            let visible = view.snapshot.linked(link)?.into_iter().find(|source| view.sees(source));
            sources.extend(
                visible.map(|source| format!("{} ({})", source.note.title, source.note.id)),
            );
        }
        sources.extend(note.cites.iter().map(|cite| format!("`{}`", Citation::read(cite).place())));
        // Hosts keep some words for their own skills.
        let words: Vec<String> = slug(&note.title)
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !["", "claude", "anthropic"].contains(word))
            .skip_while(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
            .map(str::to_owned)
            .collect();
        let name = if words.concat().len() < 4 {
            format!("procedure-{}", short_hash(note.id.as_bytes(), 8))
        } else {
            words.join("-")
        };
        let name = first_chars(&name, NAME_BYTES).trim_end_matches('-').to_owned();
        let occasions = [&note.aliases, &note.tags]
            .into_iter()
            .flatten()
            .cloned()
            .collect::<Vec<_>>()
            .join(", ");
        let description = format!(
            "Use for this procedure: {}{}{occasions}",
            note.title,
            if occasions.is_empty() { "" } else { ". Also: " }
        )
        .replace(['<', '>'], " ");
        let keys = [
            ("name", text_value(&name)),
            (
                "description",
                text_value(first_chars(&one_line(&description), DESCRIPTION_CHARACTERS)),
            ),
        ];
        let heading = if body.trim_start().starts_with("# ") {
            String::new()
        } else {
            format!("# {}\n\n", note.title)
        };
        let places = note.triggers.applies_to();
        let heading =
            heading + &places.map_or_else(String::new, |places| format!("For {places}.\n\n"));
        Ok(Skill {
            text: compose(
                &keys,
                &format!("{heading}{}\n\n## Sources\n\n- {}", body.trim(), sources.join("\n- ")),
            ),
            name,
        })
    })
}
