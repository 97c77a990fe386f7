//! Reads a labelled set: `notes.jsonl` and `queries.jsonl` in one folder.

use std::{collections::BTreeMap, fs, path::Path};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::Value;

use crate::base::{
    clock::Moment,
    error::{Error, IoContext, Result},
    text::Source,
};

pub const NOTES_FILE: &str = "notes.jsonl";

/// Notes, and queries that say which of them they should find.
pub struct LabelledSet {
    pub notes: Vec<LabelledNote>,
    pub queries: Vec<LabelledQuery>,
}

/// One line of `notes.jsonl`. Each `group` of notes gets a vault of its own.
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

/// One line of `queries.jsonl`. `relevant` has the ids of the notes in its group that answer it.
#[derive(Deserialize)]
pub struct LabelledQuery {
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

impl LabelledSet {
    /// Reads the set in `folder`, and checks its dates and ids.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut known = FxHashSet::default();
        let notes = read_lines(&folder.join(NOTES_FILE), SHAPE, |note: &LabelledNote| {
            if let Some(date) = &note.date
                && Moment::parse(date).is_none()
            {
                return Err(format!("`{date}` is not a date such as 2027-02-03"));
            }
            if !known.insert((note.group.clone(), note.id.clone())) {
                return Err(format!("the id {} is used twice", note.id));
            }
            Ok(())
        })?;
        let queries = read_lines(&folder.join("queries.jsonl"), SHAPE, |query: &LabelledQuery| {
            for id in &query.relevant {
                if !known.contains(&(query.group.clone(), id.clone())) {
                    return Err(format!("no note of the query's group has the id {id}"));
                }
            }
            Ok(())
        })?;
        if queries.iter().all(|query| query.relevant.is_empty()) {
            return Err(Error::invalid(format!(
                "{} has no query with a relevant note",
                folder.display()
            ))
            .with_hint(SHAPE));
        }
        Ok(Self { notes, queries })
    }

    /// Returns the notes and the queries of each group that has queries.
    pub fn groups(&self) -> Vec<(Vec<&LabelledNote>, Vec<&LabelledQuery>)> {
        let mut groups: BTreeMap<&str, Vec<&LabelledQuery>> = BTreeMap::new();
        for query in &self.queries {
            groups.entry(&query.group).or_default().push(query);
        }
        let notes_of = |group: &str| self.notes.iter().filter(|note| note.group == group).collect();
        groups.into_iter().map(|(group, queries)| (notes_of(group), queries)).collect()
    }
}

/// The hint for a set that cannot be read.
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
    let mut items = Vec::new();
    for (line, number) in source.text.lines().zip(1..) {
        let line = line.trim_matches(['\u{feff}', '\u{1a}', ' ', '\t']);
        if line.is_empty() {
            continue;
        }
        let fault = |why: String| {
            Error::invalid(format!("{}, line {number}: {why}", path.display())).with_hint(shape)
        };
        let item = serde_json::from_str(line)
            .map_err(|cause| fault(cause.to_string().replace(" at line 1 ", " at ")))?;
        check(&item).map_err(fault)?;
        items.push(item);
    }
    Ok(items)
}

/// Reads a name that may be written as a number, or left null.
pub fn label<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Value::deserialize(deserializer).map(text_of)
}

/// Reads one such name or a list of them, without blanks or repeats.
pub fn labels<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let mut labels: Vec<String> = match Value::deserialize(deserializer)? {
        Value::Array(items) => items.into_iter().map(text_of).collect(),
        single => vec![text_of(single)],
    };
    let mut seen = FxHashSet::default();
    labels.retain(|label| !label.is_empty() && seen.insert(label.clone()));
    Ok(labels)
}

/// Turns any JSON value into trimmed text; null is empty.
fn text_of(value: Value) -> String {
    match value {
        Value::String(text) => text.trim().to_owned(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
