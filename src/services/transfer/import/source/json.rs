//! JSON as programs export it: one document, an object on each line, or several on a line.

use std::{collections::HashMap, path::Path};

use serde_json::{Deserializer, Value, value::RawValue};

use super::{SourceFields, check_count};
use crate::{
    base::{
        error::{Error, Result},
        text::lines_with_offsets,
    },
    services::transfer::import::record::{RecordBatch, SourcePlace},
};

/// How many objects are looked at to recognise a format.
const SAMPLE: usize = 50;

/// Returns each object of `text` with its line. Anything else is reported in `batch`, and does not
/// stop the rest.
pub fn objects(
    text: &str,
    file: &Path,
    lists: &[&str],
    batch: &mut RecordBatch,
) -> Result<Vec<(SourcePlace, SourceFields)>> {
    let starts: Vec<usize> = lines_with_offsets(text).map(|(start, _)| start).collect();
    // Every slice is a slice of `text`, so its address gives its line.
    let place = |slice: &str| {
        SourcePlace::line(
            file,
            starts.partition_point(|start| text.as_ptr().addr() + start <= slice.as_ptr().addr()),
        )
    };
    let mut objects = Vec::new();
    let mut count = 0;
    for value in values(text)? {
        let items = match value {
            Ok(value) => unwrapped(value, lists, 2).into_iter().map(Ok).collect(),
            Err(fault) => vec![Err(fault)],
        };
        for item in items {
            count += 1;
            check_count(count)?;
            let (slice, object) = match item {
                Ok(slice) => (slice, parse_object(slice)),
                Err((slice, cause)) => (slice, Err(invalid_json(&cause))),
            };
            match object {
                Ok(object) => objects.push((place(slice), object)),
                Err(error) => batch.refuse(&place(slice), &error),
            }
        }
    }
    Ok(objects)
}

fn parse_object(text: &str) -> Result<SourceFields> {
    let value: Value = serde_json::from_str(text).map_err(|cause| invalid_json(&cause))?;
    if !value.is_object() {
        return Err(Error::invalid("this is not a JSON object"));
    }
    Ok(SourceFields(value))
}

/// Words a parser's error without its position, which counts from the slice and not from the file.
fn invalid_json(cause: &serde_json::Error) -> Error {
    let cause = cause.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    Error::invalid(format!("this is not valid JSON: {cause}"))
}

/// Returns the first objects, or none if this is not JSON.
pub fn sample(text: &str) -> Vec<Value> {
    let slices = values(text)
        .into_iter()
        .flatten()
        .take(20 * SAMPLE)
        .flatten()
        .flat_map(|value| unwrapped(value, &[], 1));
    slices
        .filter_map(|slice| serde_json::from_str(slice).ok())
        .filter(Value::is_object)
        .take(SAMPLE)
        .collect()
}

/// The text of one JSON value, or the text that failed to parse with the cause.
type JsonSlice<'a> = Result<&'a str, (&'a str, serde_json::Error)>;

/// Yields the values at the top level. If the whole is not valid and there are objects on lines of
/// their own, each line is read by itself.
fn values(text: &str) -> Result<Box<dyn Iterator<Item = JsonSlice<'_>> + '_>> {
    fn stream(text: &str) -> impl Iterator<Item = JsonSlice<'_>> {
        Deserializer::from_str(text)
            .into_iter::<&RawValue>()
            .map(move |value| value.map(RawValue::get).map_err(|cause| (text, cause)))
    }
    let Some((_, cause)) = stream(text).find_map(Result::err) else {
        return Ok(Box::new(stream(text)));
    };
    // Files that were joined have a byte-order mark at each seam.
    let lines = || {
        text.lines()
            .map(|line| line.trim_start_matches('\u{feff}').trim_end().trim_end_matches(','))
    };
    let is_object = |line: &str| {
        line.starts_with('{') && stream(line).next().is_some_and(|value| value.is_ok())
    };
    if !lines().filter(|line| !line.is_empty()).take(SAMPLE).any(is_object) {
        return Err(Error::invalid(format!("it is not valid JSON: {cause}"))
            .with_hint("correct that place, or export the file again"));
    }
    Ok(Box::new(lines().flat_map(stream)))
}

/// Returns the items of a list, of a list under one of `lists` up to `depth` objects deep, or else
/// the value itself.
fn unwrapped<'a>(value: &'a str, lists: &[&str], depth: usize) -> Vec<&'a str> {
    if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(value) {
        return items.into_iter().map(RawValue::get).collect();
    }
    if depth > 0
        && !lists.is_empty()
        && let Ok(object) = serde_json::from_str::<HashMap<String, &RawValue>>(value)
    {
        for key in lists {
            if let Some(&inner) = object.get(*key)
                && inner.get().starts_with(['[', '{'])
            {
                return unwrapped(inner.get(), lists, depth - 1);
            }
        }
    }
    vec![value]
}
