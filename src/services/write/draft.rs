//! What someone wants remembered.

use serde_json::{Map, Value};

use crate::{
    base::{
        error::{Error, Result},
        limits,
        text::one_line,
    },
    domain::{
        note::{Kind, NoteType},
        scope::Scope,
        trigger::Guard,
    },
};

/// A note to be. Nothing in it can set a status or choose a path.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Draft {
    /// The body, in Markdown.
    pub text: String,
    /// By default the first line.
    pub title: Option<String>,
    /// By default that of the note it supersedes, else `learning`.
    pub note_type: Option<NoteType>,
    /// By default the caller's project, but global for preferences and outside a project.
    pub scope: Option<Scope>,
    /// The name of that scope, if not the caller's own.
    pub scope_name: Option<String>,
    /// The conversation, if not the caller's.
    pub source_session: Option<String>,
    /// The notes that this one replaces once it is confirmed. It takes their scope, and
    /// each of their labels and triggers that it does not set itself.
    pub supersedes: Vec<String>,
    /// The notes that confirming this one retires. It is then only a request, and its text the
    /// reason.
    pub retires: Vec<String>,
    /// `PATH`, `PATH:LINE` or `PATH:FIRST-LAST`, from the repository's root.
    pub cites: Vec<String>,
    /// Tags.
    pub tags: Vec<String>,
    /// Other names for the note.
    pub aliases: Vec<String>,
    /// Words that a later task would use.
    pub cues: Vec<String>,
    /// Globs for the files whose reading or editing brings the note.
    pub paths: Vec<String>,
    /// The first words of the commands that bring it.
    pub commands: Vec<String>,
    /// Text in a command's output that brings it.
    pub errors: Vec<String>,
    /// Whether it stops matching commands and edits. By default it has the guard of the note that
    /// it supersedes.
    pub guard: Option<Guard>,
    /// What sort of memory it is.
    pub kind: Option<Kind>,
    /// From 0 to 1.
    pub importance: Option<f64>,
    /// The date from which it is due for review.
    pub review_after: Option<String>,
    /// The date from which it is no longer recalled.
    pub expires: Option<String>,
    pub(super) extras: Extras,
}

/// What only a JSON file can say.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub id: Option<String>,
    pub confidence: Option<String>,
    pub source: Option<String>,
    pub pinned: Option<bool>,
    pub derived_from: Vec<String>,
    /// The revision that the note which it supersedes must still have.
    pub revision: Option<String>,
    /// The keys that a proposal may not set.
    pub ignored: Vec<String>,
}

impl Draft {
    /// A draft with this body.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Reads a file's text: a JSON object with `body` or `content` and front matter keys, or else
    /// the body itself.
    pub fn from_file_text(text: &str) -> Result<Self> {
        match serde_json::from_str::<Map<String, Value>>(text) {
            Ok(object) => {
                // The scope says which name counts; with none, the narrowest does.
                let mut keys: Vec<_> = object.iter().collect();
                keys.sort_by_key(|(key, _)| {
                    Scope::NAMED.iter().position(|scope| key.eq_ignore_ascii_case(scope.as_str()))
                });
                keys.into_iter().try_fold(Self::default(), Self::with_key)
            }
            Err(cause) if was_meant_as_json(text) => {
                Err(Error::invalid(format!("the file is not valid JSON: {cause}"))
                    .with_hint("correct it, or pass plain text"))
            }
            Err(_) => Ok(Self::new(text)),
        }
    }

    /// Reads a list of facts: a JSON list, alone or under `facts`, or else one fact on each line.
    /// A fact is text, or an object as in [`from_file_text`](Self::from_file_text).
    pub(crate) fn several_from_file_text(text: &str) -> Result<Vec<Result<Self>>> {
        super::validate::not_our_own(text)?;
        let of_value = |value: &Value| {
            value.as_str().map_or_else(
                || Self::from_file_text(&value.to_string()),
                |text| Ok(Self::new(text)),
            )
        };
        let drafts: Vec<Result<Self>> = match serde_json::from_str::<Value>(text) {
            Ok(value) if value.is_array() || value["facts"].is_array() => value
                .as_array()
                .or(value["facts"].as_array())
                .into_iter()
                .flatten()
                .map(of_value)
                .collect(),
            Ok(value @ Value::Object(_)) => vec![of_value(&value)],
            Err(cause)
                if text.lines().map(str::trim).find(|line| !line.is_empty()).is_some_and(
                    |line| {
                        matches!(line, "[" | "{")
                            || line.starts_with("[{")
                            || line.starts_with("[\"")
                    },
                ) =>
            {
                return Err(Error::invalid(format!("the facts are not valid JSON: {cause}"))
                    .with_hint("correct the file, or write one fact on each line"));
            }
            _ => text
                .lines()
                .map(|line| line.trim().trim_start_matches("- "))
                .filter(|line| !line.is_empty() && !line.starts_with("# "))
                .map(Self::from_file_text)
                .collect(),
        };
        if drafts.len() > limits::FACTS {
            return Err(Error::invalid(format!(
                "there are more than {} facts, so none was proposed",
                limits::FACTS
            ))
            .with_hint("keep only what is worth remembering"));
        }
        Ok(drafts)
    }

    fn with_key(mut self, (name, value): (&String, &Value)) -> Result<Self> {
        let key = name.trim().to_ascii_lowercase();
        let scalar = |value: &Value| match value {
            Value::String(text) => Ok(text.clone()),
            Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
            _ => Err(Error::invalid(format!("`{name}` in the JSON file is not text"))
                .with_hint("give it a string")),
        };
        let list = || {
            value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice)
                .iter()
                .map(scalar)
                .collect::<Result<Vec<_>>>()
        };
        let text = || {
            scalar(
                value.as_array().filter(|items| items.len() == 1).map_or(value, |items| &items[0]),
            )
        };
        match key.as_str() {
            _ if value.is_null() || value == "" => {}
            "content" if !self.text.is_empty() => {}
            "body" | "content" => self.text = text()?,
            "title" => self.title = Some(text()?),
            "type" => self.note_type = Some(text()?.parse()?),
            "scope" => self.scope = Some(text()?.parse()?),
            "project" | "workspace" | "user" | "tenant"
                if self.scope.is_none_or(|scope| scope.as_str() == key) =>
            {
                self.scope = key.parse().ok();
                self.scope_name = Some(text()?);
            }
            "source_session" => self.source_session = Some(text()?),
            "supersedes" => self.supersedes = list()?,
            "retires" => self.retires = list()?,
            "cites" => self.cites = list()?,
            "tags" => self.tags = list()?,
            "aliases" => self.aliases = list()?,
            "cues" => self.cues = list()?,
            "paths" => self.paths = list()?,
            "commands" => self.commands = list()?,
            "errors" => self.errors = list()?,
            "guard" => self.guard = Some(text()?.parse()?),
            "kind" => self.kind = Some(text()?.parse()?),
            "importance" => {
                let number = text()?.parse().map_err(|_| {
                    Error::invalid("`importance` in the JSON file is not a number")
                        .with_hint("use a number from 0 to 1")
                })?;
                self.importance = Some(number);
            }
            "review_after" => self.review_after = Some(text()?),
            "expires" => self.expires = Some(text()?),
            "id" if is_plain_id(&text()?) => self.extras.id = Some(text()?),
            "confidence"
                if text()?.parse().is_ok_and(|number: f64| (0.0..=1.0).contains(&number)) =>
            {
                self.extras.confidence = Some(text()?)
            }
            "confidence" if text()? == "inferred" => {}
            "source"
                if !one_line(&text()?).eq_ignore_ascii_case(super::decide::CONFIRMED_SOURCE) =>
            {
                self.extras.source = Some(text()?)
            }
            "pinned" => self.extras.pinned = crate::base::yaml::checkbox(&text()?),
            "derived_from" => self.extras.derived_from = list()?,
            _ => self.extras.ignored.push(name.clone()),
        }
        Ok(self)
    }
}

/// An id's ending goes into a file's name.
fn is_plain_id(id: &str) -> bool {
    id.len() <= 100
        && id.starts_with(|c: char| c.is_ascii_alphabetic())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        && crate::base::secrets::find(id).is_empty()
}

/// Whether text that is not JSON was meant to be, perhaps inside a code fence or after a comment.
fn was_meant_as_json(text: &str) -> bool {
    let is_wrapping =
        |line: &&str| line.is_empty() || line.starts_with("```") || line.starts_with("//");
    let starts_an_object = text
        .lines()
        .map(str::trim)
        .find(|line| !is_wrapping(line))
        .is_some_and(|line| line.starts_with('{'));
    starts_an_object && (text.contains("\"body\"") || text.contains("\"content\""))
}
