//! The MCP reference memory server's graph: one note for each entity, with its relations as links.

use rustc_hash::FxHashMap;

use crate::{
    base::{
        error::{Error, Result},
        text::one_line,
    },
    services::transfer::import::{
        record::{Batch, Record},
        source::{Fields, Input},
    },
};

pub fn recognises(input: &Input) -> bool {
    input.has_keys(&["name", "entityType"]) || input.has_keys(&["from", "to", "relationType"])
}

pub fn read(input: &Input, batch: &mut Batch) -> Result<()> {
    let (mut entities, mut relations) = (Vec::new(), Vec::new());
    for (place, line) in input.objects("", &[], batch)? {
        let read = match line.text("type").as_deref() {
            Some("entity") => entity(&line).map(|entity| entities.push((place.clone(), entity))),
            Some("relation") => {
                relation(&line).map(|relation| relations.push((place.clone(), relation)))
            }
            _ => Err(Error::invalid("`type` is neither `entity` nor `relation`")),
        };
        read.unwrap_or_else(|error| batch.refuse(&place, &error));
    }
    let mut positions: FxHashMap<String, usize> = entities
        .iter()
        .enumerate()
        .filter_map(|(at, (_, entity))| Some((entity.key.clone()?, at)))
        .collect();
    for (place, (from, bullet)) in relations {
        // The server lets a relation start at an entity that does not exist.
        let at = *positions.entry(from.clone()).or_insert_with(|| {
            entities.push((place, named(&from, None)));
            entities.len() - 1
        });
        entities[at].1.text.push_str(&bullet);
    }
    entities.into_iter().for_each(|(place, entity)| batch.add(place, Ok(entity)));
    Ok(())
}

fn entity(line: &Fields) -> Result<Record> {
    let mut entity = named(&line.required("name")?, line.text("entityType"));
    entity.text.extend(
        line.list("observations").iter().map(|text| format!("\n- {}", text.replace('\n', "\n  "))),
    );
    Ok(entity)
}

/// The text starts with the name, as an observation seldom repeats it.
fn named(name: &str, entity_type: Option<String>) -> Record {
    let what = entity_type.as_ref().map(|word| format!(" ({word})")).unwrap_or_default();
    Record {
        key: Some(name.to_owned()),
        text: one_line(&format!("{name}{what}")) + "\n",
        title: Some(name.to_owned()),
        tags: entity_type.into_iter().collect(),
        file_stem: Some(stem(name)),
        ..Record::default()
    }
}

/// The entity that a relation starts at, and the line that it adds there.
fn relation(line: &Fields) -> Result<(String, String)> {
    let bullet = format!(
        "\n- {} [[{}]]",
        one_line(&line.required("relationType")?),
        stem(&line.required("to")?)
    );
    Ok((line.required("from")?, bullet))
}

/// A name without what a file's name or a link cannot hold.
fn stem(name: &str) -> String {
    one_line(name).replace(|c| "/\\:*?\"<>|#^[]".contains(c), "-")
}
