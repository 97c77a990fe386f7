//! JSON as programs export it: one document, an object on each line, or several on a line.

use std::{collections::HashMap, path::Path};

use serde_json::{Deserializer, Value, value::RawValue};

use super::{Fields, check_count};
use crate::{
    base::{
        error::{Error, Result},
        text::lines_with_offsets,
    },
    services::transfer::import::record::{Batch, Place},
};

/// How many objects are looked at to recognise a format.
const SAMPLE: usize = 50;

/// Each object with its line. What is not one is reported in `batch`, and costs only itself.
pub fn objects(
    text: &str,
    file: &Path,
    lists: &[&str],
    batch: &mut Batch,
) -> Result<Vec<(Place, Fields)>> {
    let starts: Vec<usize> = lines_with_offsets(text).map(|(start, _)| start).collect();
    // Every piece is a slice of `text`, so its address gives its line.
    let place = |piece: &str| {
        Place::line(
            file,
            starts.partition_point(|start| text.as_ptr().addr() + start <= piece.as_ptr().addr()),
        )
    };
    let (mut objects, mut count) = (Vec::new(), 0);
    for value in values(text)? {
        for item in value.map_or_else(
            |fault| vec![Err(fault)],
            |value| unwrapped(value, lists, 2).into_iter().map(Ok).collect(),
        ) {
            count += 1;
            check_count(count)?;
            let read = |piece| serde_json::from_str(piece).map_err(|cause| (piece, cause));
            match item.and_then(|piece| Ok((piece, read(piece)?))) {
                Ok((piece, object @ Value::Object(_))) => {
                    objects.push((place(piece), Fields(object)))
                }
                Ok((piece, _)) => {
                    batch.refuse(&place(piece), &Error::invalid("this is not a JSON object"))
                }
                Err((piece, cause)) => {
                    let cause = cause.to_string();
                    let cause = cause.split(" at line ").next().unwrap_or_default();
                    batch.refuse(
                        &place(piece),
                        &Error::invalid(format!("this is not valid JSON: {cause}")),
                    );
                }
            }
        }
    }
    Ok(objects)
}

/// The first objects, or none if this is not JSON.
pub fn sample(text: &str) -> Vec<Value> {
    let pieces = values(text)
        .into_iter()
        .flatten()
        .take(20 * SAMPLE)
        .flatten()
        .flat_map(|value| unwrapped(value, &[], 1));
    pieces
        .filter_map(|piece| serde_json::from_str(piece).ok())
        .filter(Value::is_object)
        .take(SAMPLE)
        .collect()
}

type Piece<'a> = Result<&'a str, (&'a str, serde_json::Error)>;

/// The values at the top level. If the whole is not valid and there are objects on lines of their
/// own, each line is read by itself.
fn values(text: &str) -> Result<Box<dyn Iterator<Item = Piece<'_>> + '_>> {
    fn stream(text: &str) -> impl Iterator<Item = Piece<'_>> {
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

/// The items of a list, of a list under one of `lists`, or else the value itself.
fn unwrapped<'a>(value: &'a str, lists: &[&str], depth: usize) -> Vec<&'a str> {
    if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(value) {
        return items.into_iter().map(RawValue::get).collect();
    }
    let inner = || {
        let object: HashMap<String, &RawValue> = serde_json::from_str(value).ok()?;
        lists
            .iter()
            .filter_map(|key| object.get(*key))
            .map(|inner| inner.get())
            .find(|inner| inner.starts_with(['[', '{']))
    };
    let inner = (depth > 0 && !lists.is_empty()).then(inner).flatten();
    inner.map_or_else(|| vec![value], |inner| unwrapped(inner, lists, depth - 1))
}
