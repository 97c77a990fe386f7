//! Reads a labelled set: `notes.jsonl` and `queries.jsonl` in one folder.

use std::{fs, path::Path};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::Value;

use crate::base::{
    clock::Moment,
    error::{Error, IoContext, Result},
    text::Source,
};

pub struct Set {
    pub notes: Vec<LabelledNote>,
    pub questions: Vec<Question>,
}

#[derive(Deserialize)]
pub struct LabelledNote {
    #[serde(deserialize_with = "label")]
    pub id: String,
    pub text: String,
    pub title: Option<String>,
    pub date: Option<String>,
    #[serde(default, deserialize_with = "label")]
    pub group: String,
    #[serde(default, deserialize_with = "labels")]
    pub tags: Vec<String>,
    #[serde(default, deserialize_with = "labels")]
    pub aliases: Vec<String>,
    #[serde(default, deserialize_with = "labels")]
    pub cues: Vec<String>,
}

#[derive(Deserialize)]
pub struct Question {
    #[serde(default, deserialize_with = "label")]
    pub id: String,
    pub text: String,
    #[serde(deserialize_with = "labels")]
    pub relevant: Vec<String>,
    #[serde(default, deserialize_with = "label")]
    pub group: String,
    #[serde(default, deserialize_with = "label")]
    pub category: String,
}

impl Set {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut known = FxHashSet::default();
        let notes =
            read_lines(&folder.join("notes.jsonl"), SHAPE, |note: &LabelledNote| {
                match &note.date {
                    Some(date) if Moment::parse(date).is_none() => {
                        Err(format!("`{date}` is not a date such as 2027-02-03"))
                    }
                    _ if !known.insert((note.group.clone(), note.id.clone())) => {
                        Err(format!("the id {} is used twice", note.id))
                    }
                    _ => Ok(()),
                }
            })?;
        let questions = read_lines(&folder.join("queries.jsonl"), SHAPE, |question: &Question| {
            let unknown = question
                .relevant
                .iter()
                .find(|id| !known.contains(&(question.group.clone(), (*id).clone())));
            unknown
                .map_or(Ok(()), |id| Err(format!("no note of the query's group has the id {id}")))
        })?;
        if questions.iter().all(|question| question.relevant.is_empty()) {
            return Err(Error::invalid(format!(
                "{} has no query with a relevant note",
                folder.display()
            ))
            .with_hint(SHAPE));
        }
        Ok(Self { notes, questions })
    }
}

const SHAPE: &str = "notes.jsonl has a JSON object with `id` and `text` on each line; \
                     queries.jsonl has `text` and `relevant`, a list of those ids";

/// Reads a JSON object from each line, and has `check` look at it. `shape` is the hint for a fault.
pub fn read_lines<T: DeserializeOwned>(
    path: &Path,
    shape: &str,
    mut check: impl FnMut(&T) -> Result<(), String>,
) -> Result<Vec<T>> {
    if !path.is_file() {
        return Err(Error::invalid(format!("{} is missing", path.display())).with_hint(shape));
    }
    let bytes = fs::read(path).or_cannot("read", path)?;
    let source = Source::decode(&bytes);
    let lines = source
        .text
        .lines()
        .zip(1..)
        .map(|(line, number)| (line.trim_matches(['\u{feff}', '\u{1a}', ' ', '\t']), number));
    let read = |(line, number): (&str, usize)| {
        let item = serde_json::from_str(line)
            .map_err(|cause| cause.to_string().replace(" at line 1 ", " at "));
        let checked = item.and_then(|item| check(&item).map(|()| item));
        checked.map_err(|why| {
            Error::invalid(format!("{}, line {number}: {why}", path.display())).with_hint(shape)
        })
    };
    lines.filter(|(line, _)| !line.is_empty()).map(read).collect()
}

/// A name that may be written as a number, or left null.
pub fn label<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Value::deserialize(deserializer).map(text_of)
}

pub fn labels<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let mut labels: Vec<String> = match Value::deserialize(deserializer)? {
        Value::Array(items) => items.into_iter().map(text_of).collect(),
        single => vec![text_of(single)],
    };
    let mut seen = FxHashSet::default();
    labels.retain(|label| !label.is_empty() && seen.insert(label.clone()));
    Ok(labels)
}

fn text_of(value: Value) -> String {
    match value {
        Value::String(text) => text.trim().to_owned(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
