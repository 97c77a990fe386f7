//! Reads drafts from the text of a file, which may be JSON or plain text.

use serde_json::{Map, Value};

use super::{Draft, lifecycle::CONFIRMED_SOURCE, validate};
use crate::{
    base::{
        error::{Error, Result},
        limits, secrets,
        text::one_line,
        yaml,
    },
    domain::scope::Scope,
};

/// The longest id that a file may ask for.
const MOST_ID_BYTES: usize = 100;

impl Draft {
    /// Reads a file's text: a JSON object with `body` or `content` and front matter keys, or else
    /// the body itself.
    pub fn from_file_text(text: &str) -> Result<Self> {
        match serde_json::from_str::<Map<String, Value>>(text) {
            Ok(object) => Self::from_object(&object),
            Err(cause) if was_meant_as_json_object(text) => {
                Err(Error::invalid(format!("the file is not valid JSON: {cause}"))
                    .with_hint("correct it, or pass plain text"))
            }
            Err(_) => Ok(Self::new(text)),
        }
    }

    /// Reads a list of facts: a JSON list, alone or under `facts`, or else one fact on each line.
    /// A fact is text, or an object as in [`from_file_text`](Self::from_file_text).
    pub(crate) fn several_from_file_text(text: &str) -> Result<Vec<Result<Self>>> {
        validate::not_our_own(text)?;
        let drafts: Vec<Result<Self>> = match serde_json::from_str::<Value>(text) {
            Ok(Value::Array(facts)) => facts.iter().map(Self::from_fact).collect(),
            Ok(object @ Value::Object(_)) => match object["facts"].as_array() {
                Some(facts) => facts.iter().map(Self::from_fact).collect(),
                None => vec![Self::from_fact(&object)],
            },
            Err(cause) if was_meant_as_json_list(text) => {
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

    /// Reads one item of a JSON list of facts.
    fn from_fact(fact: &Value) -> Result<Self> {
        match fact {
            Value::String(text) => Ok(Self::new(text)),
            other => Self::from_file_text(&other.to_string()),
        }
    }

    fn from_object(object: &Map<String, Value>) -> Result<Self> {
        // The names of scopes are read last and narrowest first, since `scope` says which of them
        // counts, and without it the narrowest does.
        let mut entries: Vec<_> = object.iter().collect();
        entries.sort_by_key(|(name, _)| {
            Scope::NAMED.iter().position(|scope| name.eq_ignore_ascii_case(scope.as_str()))
        });
        let mut draft = Self::default();
        for (name, value) in entries {
            if !value.is_null() && value != "" {
                draft.set_key(name, value)?;
            }
        }
        Ok(draft)
    }

    /// Takes one key of a JSON object into the draft, or records that it was ignored.
    fn set_key(&mut self, name: &str, value: &Value) -> Result<()> {
        let key = name.trim().to_ascii_lowercase();
        let text = || single_text(name, value);
        let list = || text_list(name, value);
        match key.as_str() {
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
            "confidence" if is_fraction(&text()?) => self.extras.confidence = Some(text()?),
            "confidence" if text()? == "inferred" => {}
            // A proposal cannot claim that a person has confirmed it.
            "source" if !one_line(&text()?).eq_ignore_ascii_case(CONFIRMED_SOURCE) => {
                self.extras.source = Some(text()?);
            }
            "pinned" => self.extras.pinned = yaml::checkbox(&text()?),
            "derived_from" => self.extras.derived_from = list()?,
            _ => self.extras.ignored.push(name.to_owned()),
        }
        Ok(())
    }
}

/// Reads the value of the key `name` as one text. A list of one item counts as that item.
fn single_text(name: &str, value: &Value) -> Result<String> {
    match value {
        Value::Array(items) if items.len() == 1 => scalar_text(name, &items[0]),
        other => scalar_text(name, other),
    }
}

/// Reads the value of the key `name` as a list of texts. A single text counts as a list of one.
fn text_list(name: &str, value: &Value) -> Result<Vec<String>> {
    match value {
        Value::Array(items) => items.iter().map(|item| scalar_text(name, item)).collect(),
        other => Ok(vec![scalar_text(name, other)?]),
    }
}

fn scalar_text(name: &str, value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(Error::invalid(format!("`{name}` in the JSON file is not text"))
            .with_hint("give it a string")),
    }
}

/// Whether the text is a number from 0 to 1.
fn is_fraction(text: &str) -> bool {
    text.parse().is_ok_and(|number: f64| (0.0..=1.0).contains(&number))
}

/// Whether an id is safe to use, given that its ending goes into a file's name.
fn is_plain_id(id: &str) -> bool {
    id.len() <= MOST_ID_BYTES
        && id.starts_with(|c: char| c.is_ascii_alphabetic())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        && secrets::find(id).is_empty()
}

/// Whether text that is not JSON was meant to be a draft's object, perhaps inside a code fence or
/// after a comment.
fn was_meant_as_json_object(text: &str) -> bool {
    let is_wrapping =
        |line: &&str| line.is_empty() || line.starts_with("```") || line.starts_with("//");
    let first_line = text.lines().map(str::trim).find(|line| !is_wrapping(line));
    first_line.is_some_and(|line| line.starts_with('{'))
        && (text.contains("\"body\"") || text.contains("\"content\""))
}

/// Whether text that is not JSON was meant to be a JSON list of facts.
fn was_meant_as_json_list(text: &str) -> bool {
    let Some(line) = text.lines().map(str::trim).find(|line| !line.is_empty()) else {
        return false;
    };
    matches!(line, "[" | "{") || line.starts_with("[{") || line.starts_with("[\"")
}
