//! Hermes sessions: a line for each, with its explicit `facts`. The conversation itself is not
//! taken.

use serde_json::{Value, json};

use super::deep_memory;
use crate::{
    base::error::{Error, Result},
    domain::scope::Scope,
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourcePlace, SourceRecord},
        source::{Input, SourceFields},
    },
};

/// Whether the objects have a list of `facts`.
pub fn recognises(input: &Input) -> bool {
    input.has_keys(&["facts"])
}

/// Adds a record for each fact of each session.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    for (place, line) in input.objects("", &[], batch)? {
        match line.get("facts") {
            None => batch.skip("without a list of facts"),
            Some(Value::Array(facts)) => {
                for fact in facts {
                    add_fact(&place, &line, fact, batch);
                }
            }
            Some(_) => batch.refuse(&place, &Error::invalid("`facts` is not a list")),
        }
    }
    Ok(())
}

/// Adds one fact of the session in `line`. A fact is an object, or only its text.
fn add_fact(place: &SourcePlace, line: &SourceFields, fact: &Value, batch: &mut RecordBatch) {
    let fact =
        SourceFields(if fact.is_object() { fact.clone() } else { json!({ "content": fact }) });
    if fact.get("content|text").is_some() {
        batch.add(place.clone(), record(line, &fact));
    } else {
        batch.skip("empty");
    }
}

/// Makes the record of a fact. What it does not state comes from its session or the context.
fn record(line: &SourceFields, fact: &SourceFields) -> Result<SourceRecord> {
    let context = SourceFields(line.get("context").cloned().unwrap_or_default());
    let session = line.text("session_id|session");
    let mut belongs = Belongs::Unsaid;
    let mut created = None;
    // Each level overrides the one before it.
    for level in [&context, line, fact] {
        belongs = match (deep_memory::belongs(level)?, belongs) {
            (Belongs::Unsaid, above) => above,
            (_, Belongs::To(above))
                if level.get("scope").is_none()
                    && level.get("scope_id").is_some()
                    && above.scope != Scope::Global =>
            {
                Belongs::to(above.scope, level.text("scope_id"))
            }
            (own, _) => own,
        };
        created = level.time("event_time|timestamp|created_at|session_timestamp")?.or(created);
    }
    Ok(SourceRecord {
        text: fact.required("content|text")?,
        kind: deep_memory::kind(fact)?,
        belongs,
        created,
        importance: fact.number("importance")?.or(Some(0.7)),
        confidence: Some(fact.number("confidence")?.unwrap_or(0.8).to_string()),
        source: fact.text("source").or_else(|| {
            Some(session.as_ref().map_or("hermes".to_owned(), |id| format!("hermes:{id}")))
        }),
        author: [fact, line, &context]
            .iter()
            .find_map(|level| level.text("agent"))
            .or(Some("hermes".to_owned())),
        session,
        ..SourceRecord::default()
    })
}
