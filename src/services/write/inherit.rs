//! What a note takes over from the notes that it replaces, so that a corrected rule is found as
//! the old one was.
//!
//! A key is inherited unless the new note's header gives it a value, which may be `pinned: false`
//! or `guard: none`. An empty list is a value only in a candidate that names what it supersedes:
//! elsewhere it is what a template has left.

use serde::Serialize;

use crate::{
    base::{
        error::Result,
        text::Source,
        yaml::{Assignment, NewValue, Value},
    },
    domain::{
        note::{
            self, Header, Status, StoredNote, USUAL_IMPORTANCE, list_value, literal, text_value,
        },
        trigger::{Guard, Triggers},
    },
    storage::{index::Record, store::Plan},
};

/// One key that a note would take over from another.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Inherited {
    /// The key, such as `cues` or `guard`.
    pub key: String,
    /// Its value, or the items of its list.
    pub values: Vec<String>,
}

impl Inherited {
    /// Turns the keys into what a reviewer is shown.
    pub(crate) fn describe(keys: Vec<Assignment>) -> Vec<Self> {
        let mut described = Vec::new();
        for (key, value) in keys {
            let values = match value {
                Some(NewValue::List(items)) => items,
                Some(NewValue::Text(text) | NewValue::Literal(text)) => vec![text],
                None => continue,
            };
            described.push(Self { key: key.to_owned(), values });
        }
        described
    }
}

/// Returns those of the `replaced` notes that a confirmed note inherits from: the active ones.
pub fn active_among(replaced: &[(Record, Status)]) -> Vec<&StoredNote> {
    let active = replaced.iter().filter(|(old, _)| old.own_status == Status::Active);
    active.map(|(old, _)| &old.note).collect()
}

/// Returns the keys that a note with these `own` triggers takes from the `replaced` notes.
/// `has_key` tells which it sets itself.
pub fn inherited_keys(
    own: &Triggers,
    has_key: impl Fn(&str) -> bool,
    replaced: &[&StoredNote],
) -> Vec<Assignment> {
    let union = |list: fn(&StoredNote) -> &Vec<String>| {
        list_value(replaced.iter().flat_map(|note| list(note)))
    };
    // Those that an import only offered came from the old text.
    let chosen_triggers =
        || replaced.iter().filter(|note| !note.has_offered_triggers()).map(|note| &note.triggers);
    let mut keys = Vec::new();
    if replaced.iter().any(|note| note.pinned) {
        keys.push(("pinned", literal(true)));
    }
    let importance = replaced.iter().map(|note| note.importance).reduce(f64::max);
    if let Some(importance) = importance.filter(|number| *number != USUAL_IMPORTANCE) {
        keys.push(("importance", literal(importance)));
    }
    keys.extend([
        ("tags", union(|note| &note.tags)),
        ("aliases", union(|note| &note.aliases)),
        ("cues", union(|note| &note.cues)),
        ("cites", union(|note| &note.cites)),
        ("paths", list_value(chosen_triggers().flat_map(|triggers| &triggers.paths))),
        ("commands", list_value(chosen_triggers().flat_map(|triggers| &triggers.commands))),
        ("errors", union(|note| &note.triggers.errors)),
    ]);
    keys.retain(|(key, value)| value.is_some() && !has_key(key));

    let has_something_to_guard =
        own.can_guard() || keys.iter().any(|(key, _)| ["paths", "commands"].contains(key));
    let guard = strongest_guard(replaced);
    if !guard.is_off() && has_something_to_guard && !has_key("guard") {
        keys.push(("guard", text_value(guard.as_str())));
    }
    keys
}

fn strongest_guard(notes: &[&StoredNote]) -> Guard {
    notes.iter().map(|note| note.triggers.guard).max().unwrap_or_default()
}

/// Returns the [`inherited_keys`] of an existing note, whose file has these bytes.
pub fn inherited_by_file(
    note: &StoredNote,
    bytes: &[u8],
    replaced: &[&StoredNote],
) -> Vec<Assignment> {
    let source = Source::decode(bytes);
    let header = Header::read(&source.text).unwrap_or_default();
    let has_key = |key: &str| {
        let singular = match key {
            "tags" => "tag",
            "aliases" => "alias",
            "cues" => "cue",
            other => other,
        };
        header.get(key).or(header.get(singular)).is_some_and(|entry| {
            let is_list = matches!(entry.node.value, Value::List(_));
            !entry.node.is_absent() || (is_list && note.may_inherit())
        })
    };
    inherited_keys(&note.triggers, has_key, replaced)
}

/// Writes into `heir` what it takes over from the `replaced` notes.
pub fn inherit(plan: &mut Plan, heir: &Record, replaced: &[&StoredNote]) -> Result<()> {
    let bytes = plan.bytes(heir)?;
    let mut keys = inherited_by_file(&heir.note, &bytes, replaced);
    // In an existing file, a guard may need a further key to be in force.
    if keys.pop_if(|(key, _)| *key == "guard").is_some() {
        keys.extend(note::guard_keys(&bytes, strongest_guard(replaced)));
    }
    if keys.is_empty() { Ok(()) } else { plan.set_keys(heir, &keys) }
}

/// Returns a sentence for each of the `replaced` notes whose guard stops something that `heir`
/// would not.
pub fn guard_losses<'a>(
    heir: &Triggers,
    replaced: impl IntoIterator<Item = &'a Record>,
) -> Vec<String> {
    let mut losses = Vec::new();
    for Record { note, .. } in replaced.into_iter().filter(|old| old.note.is_guarding()) {
        if let Some(loss) = note.triggers.guard_lost_in(heir) {
            losses.push(format!("in place of {}, {loss}", note.short_id()));
        }
    }
    losses
}

/// Leaves a notice for each of the [`guard_losses`].
pub fn notice_guard_losses<'a>(
    plan: &mut Plan,
    heir: &Triggers,
    replaced: impl IntoIterator<Item = &'a Record>,
) {
    for loss in guard_losses(heir, replaced) {
        plan.notice(loss);
    }
}
