//! What `mam export` writes. A note keeps its id and, unless it has to be reviewed, its path.

use crate::{
    base::{
        error::{Error, Result},
        yaml::NewValue,
    },
    domain::{
        note::{
            Header, Kind, NoteType, Status, USUAL_IMPORTANCE, list_value, literal, stated_triggers,
            text_value,
        },
        scope::{Audience, Scope, normalize_origin},
        trigger::{Guard, Triggers},
    },
    services::transfer::{
        export::VERSION,
        import::{
            record::{Belongs, RecordBatch, SourceRecord},
            source::{Input, SourceFields},
        },
    },
};

/// Whether the objects have the `mam` key of an export.
pub fn recognises(input: &Input) -> bool {
    input.has_keys(&["mam", "body"]) || input.has_keys(&["results/0/mam"])
}

/// Adds a record for each exported note.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    for (place, fields) in input.objects("", &["results"], batch)? {
        batch.add(place, record(&fields));
    }
    Ok(())
}

/// Reads one exported note. Values that are only the defaults are dropped, so that they are not
/// written.
fn record(fields: &SourceFields) -> Result<SourceRecord> {
    if let Some(version) = fields.number("mam")?.filter(|version| *version > f64::from(VERSION)) {
        return Err(Error::invalid(format!(
            "the record has version {version}, and this mam reads up to {VERSION}"
        ))
        .with_hint("upgrade mam"));
    }
    let Some(NewValue::Text(id)) = text_value(fields.required("id")?) else {
        return Err(Error::invalid("`id` is blank"));
    };
    let status = match fields.word("status")? {
        None | Some(Status::Active | Status::Expired) => None,
        Some(status) if status.is_writable() => Some(status),
        Some(status) => {
            return Err(Error::invalid(format!("a note cannot be given the status `{status}`")));
        }
    };
    let note_type = fields.word("type")?;
    let scope = fields.word("scope")?.unwrap_or(Scope::Global);
    let audience = Audience {
        scope,
        name: if scope == Scope::Global { None } else { fields.text(scope.as_str()) },
        repos: fields.list("repo").iter().map(|address| normalize_origin(address)).collect(),
        agent: fields.text("agent"),
    };
    let mut keys = vec![
        ("branch", fields.text("branch").and_then(text_value)),
        ("review_after", fields.time("review_after")?.and_then(|day| literal(day.date()))),
    ];
    for key in ["confirmed", "retired"] {
        keys.push((key, fields.time(key)?.and_then(|time| text_value(time.date_time()))));
    }
    keys.extend(
        ["supersedes", "superseded_by", "derived_from", "retires", "distinct_from"]
            .map(|key| (key, list_value(fields.list(key)))),
    );
    let usual_kind =
        if note_type == Some(NoteType::Session) { Kind::Episodic } else { Kind::Semantic };
    let (triggers, is_guard_unconfirmed) = triggers(fields)?;
    Ok(SourceRecord {
        text: body(fields)?,
        title: fields.text("title"),
        note_type,
        kind: fields.word("kind")?.filter(|kind| *kind != usual_kind),
        belongs: Belongs::To(audience),
        status,
        created: fields.time("created")?,
        updated: fields.time("updated")?,
        expires: fields.time("expires")?,
        importance: fields.number("importance")?.filter(|number| *number != USUAL_IMPORTANCE),
        confidence: fields.text("confidence"),
        source: fields.text("source"),
        session: fields.text("source_session"),
        author: fields.text("proposed_by"),
        pinned: fields.is_true("pinned"),
        tags: fields.list("tags"),
        aliases: fields.list("aliases"),
        cues: fields.list("cues"),
        cites: fields.list("cites"),
        triggers,
        is_guard_unconfirmed,
        keys,
        other_keys: fields.text("other_keys").unwrap_or_default(),
        exported_as: Some((id, fields.text("path").unwrap_or_default())),
        ..SourceRecord::default()
    })
}

/// Returns the note's text untrimmed. A note may be nothing but its title.
fn body(fields: &SourceFields) -> Result<String> {
    if fields.0["body"] == "" {
        fields.required("title")?;
        return Ok(String::new());
    }
    let trimmed = fields.required("body")?;
    Ok(fields.0["body"].as_str().map_or(trimmed, str::to_owned))
}

/// Returns a record's triggers, and whether its guard still has to be reviewed. Version 0.3.0
/// exported them under `other_keys`, and never showed them to anyone.
fn triggers(fields: &SourceFields) -> Result<(Triggers, bool)> {
    let text = format!("---\n{}\n---\n", fields.text("other_keys").unwrap_or_default());
    let older = stated_triggers(&text, &Header::read(&text).unwrap_or_default());
    let confirmed: Guard = fields.word("guard")?.unwrap_or_default();
    let unconfirmed = fields.word("unconfirmed_guard")?.unwrap_or(older.guard);
    let triggers = Triggers {
        paths: [fields.list("paths"), older.paths].concat(),
        commands: [fields.list("commands"), older.commands].concat(),
        errors: [fields.list("errors"), older.errors].concat(),
        guard: if confirmed.is_off() { unconfirmed } else { confirmed },
    };
    Ok((triggers, confirmed.is_off()))
}
