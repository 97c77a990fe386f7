//! The MCP reference memory server's graph: one note for each entity, with its relations as links.

use rustc_hash::FxHashMap;

use crate::{
    base::{
        error::{Error, Result},
        text::one_line,
    },
    services::transfer::import::{
        record::{RecordBatch, SourceRecord},
        source::{Input, SourceFields},
    },
};

/// Whether the objects are entities or relations.
pub fn recognises(input: &Input) -> bool {
    input.has_keys(&["name", "entityType"]) || input.has_keys(&["from", "to", "relationType"])
}

/// Adds a record for each entity, with a line for each relation that starts at it.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    let mut entities = Vec::new();
    let mut relations = Vec::new();
    for (place, line) in input.objects("", &[], batch)? {
        match graph_item(&line) {
            Ok(GraphItem::Entity(entity)) => entities.push((place, *entity)),
            Ok(GraphItem::Relation { from, bullet }) => relations.push((place, from, bullet)),
            Err(error) => batch.refuse(&place, &error),
        }
    }
    let mut positions: FxHashMap<String, usize> = entities
        .iter()
        .enumerate()
        .filter_map(|(at, (_, entity))| Some((entity.key.clone()?, at)))
        .collect();
    for (place, from, bullet) in relations {
        // The server lets a relation start at an entity that does not exist.
        let at = *positions.entry(from.clone()).or_insert_with(|| {
            entities.push((place, named(&from, None)));
            entities.len() - 1
        });
        entities[at].1.text.push_str(&bullet);
    }
    for (place, entity) in entities {
        batch.add(place, Ok(entity));
    }
    Ok(())
}

/// One line of the graph's file.
enum GraphItem {
    Entity(Box<SourceRecord>),
    /// The name of the entity that a relation starts at, and the line that it adds there.
    Relation {
        from: String,
        bullet: String,
    },
}

fn graph_item(line: &SourceFields) -> Result<GraphItem> {
    match line.text("type").as_deref() {
        Some("entity") => Ok(GraphItem::Entity(Box::new(entity(line)?))),
        Some("relation") => relation(line),
        _ => Err(Error::invalid("`type` is neither `entity` nor `relation`")),
    }
}

/// Makes the record of an entity, with a bullet for each observation.
fn entity(line: &SourceFields) -> Result<SourceRecord> {
    let mut entity = named(&line.required("name")?, line.text("entityType"));
    entity.text.extend(
        line.list("observations").iter().map(|text| format!("\n- {}", text.replace('\n', "\n  "))),
    );
    Ok(entity)
}

/// Starts the record of an entity. Its text begins with the name, as an observation seldom repeats
/// it.
fn named(name: &str, entity_type: Option<String>) -> SourceRecord {
    let what = entity_type.as_ref().map(|word| format!(" ({word})")).unwrap_or_default();
    SourceRecord {
        key: Some(name.to_owned()),
        text: one_line(&format!("{name}{what}")) + "\n",
        title: Some(name.to_owned()),
        tags: entity_type.into_iter().collect(),
        file_stem: Some(stem(name)),
        ..SourceRecord::default()
    }
}

/// Reads a relation as a bullet that links to the entity at which it ends.
fn relation(line: &SourceFields) -> Result<GraphItem> {
    let bullet = format!(
        "\n- {} [[{}]]",
        one_line(&line.required("relationType")?),
        stem(&line.required("to")?)
    );
    Ok(GraphItem::Relation { from: line.required("from")?, bullet })
}

/// Returns a name without the characters that a file's name or a link cannot hold.
fn stem(name: &str) -> String {
    one_line(name).replace(|c| "/\\:*?\"<>|#^[]".contains(c), "-")
}
