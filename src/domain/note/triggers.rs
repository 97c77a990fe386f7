//! The header keys `paths`, `commands`, `errors` and `guard`: reading them as people type them,
//! and writing them.

use super::{
    Problem, StoredNote,
    fields::{Fields, clean},
    header::Header,
    imported::IMPORTED_FROM,
    list_value, literal, text_value,
};
use crate::{
    base::{
        text::{Source, line_end},
        yaml::{self, Assignment, Entry, Node, Value},
    },
    domain::trigger::{CommandPattern, Guard, PathGlob, Triggers, split_globs},
};

/// The keys that hold lists of triggers.
pub const LIST_KEYS: [&str; 3] = ["paths", "commands", "errors"];
/// The checkbox that says whether a person has reviewed the guard of an imported note.
pub const GUARD_CONFIRMED: &str = "guard_confirmed";

/// Reads the triggers that a header states, with secrets masked. What cannot be read is left out.
pub fn stated_triggers(text: &str, header: &Header) -> Triggers {
    let [paths, commands, errors] = LIST_KEYS.map(|key| {
        let items = trigger_list(text, header, key).unwrap_or_default();
        items.iter().map(|item| clean(item)).filter(|item| !item.is_empty()).collect()
    });
    Triggers { paths, commands, errors, guard: stated_guard(header).unwrap_or_default() }
}

/// Reads the globs under another tool's `key`, which people type as they do those under `paths`.
pub fn stated_globs(text: &str, header: &Header, key: &str) -> Vec<String> {
    trigger_list(text, header, key).unwrap_or_default().iter().map(|glob| clean(glob)).collect()
}

/// Whether the items under `key` are globs, of which a line may hold several.
fn holds_globs(key: &str) -> bool {
    !["commands", "errors"].iter().any(|other| key.trim().eq_ignore_ascii_case(other))
}

/// Fills in a note's triggers, and reports each one that can never match.
pub(super) fn read_triggers(note: &mut StoredNote, fields: &mut Fields) {
    let (text, header) = (fields.text, fields.header);
    let mut triggers = stated_triggers(text, header);
    for key in LIST_KEYS {
        if trigger_list(text, header, key).is_none() {
            let message = format!("`{key}` is not a list of texts, so it is ignored");
            let fix = "give each item a line of its own, as `- \"item\"`";
            fields.report(key, Problem::warning(message, fix));
        }
    }
    for glob in &triggers.paths {
        if let Err(cause) = PathGlob::parse(glob) {
            let message = format!("the glob `{glob}` matches nothing: {cause}");
            fields.report("paths", Problem::warning(message, "correct it, or take it out"));
        }
    }
    for command in &triggers.commands {
        if let Err(cause) = CommandPattern::parse(command) {
            let message = format!("the command `{command}` matches nothing: {cause}");
            fields.report("commands", Problem::warning(message, "correct it, or take it out"));
        }
    }
    for command in triggers.commands.iter().filter(|command| command.contains(", ")) {
        let message = format!("`{command}` is read as one command");
        fields.report("commands", Problem::warning(message, "give each command a line of its own"));
    }
    if stated_guard(header).is_none() {
        let message = "`guard` has an unknown value, so it guards nothing";
        fields.report("guard", Problem::warning(message, "use once or always"));
    } else if !triggers.guard.is_off() && !triggers.can_guard() {
        let message = "the guard has no path or command, so it guards nothing";
        fields.report("guard", Problem::warning(message, "add `paths` or `commands`"));
    } else if !triggers.guard.is_off() && !is_guard_confirmed(header) {
        note.unconfirmed_guard = std::mem::take(&mut triggers.guard);
        let message = "this guard came with an import, and guards nothing until it is reviewed";
        let fix = "decide on it in `mam review`, or set `guard_confirmed: true`";
        fields.report("guard", Problem::warning(message, fix));
    }
    note.triggers = triggers;
}

/// Tells whether the header's value for a trigger key can be read as one.
pub(super) fn is_readable_trigger(text: &str, header: &Header, key: &str) -> bool {
    if key == "guard" {
        return stated_guard(header).is_some();
    }
    LIST_KEYS.contains(&key) && trigger_list(text, header, key).is_some()
}

/// Reads `guard`, which is off if it is absent. An unknown value gives `None`.
fn stated_guard(header: &Header) -> Option<Guard> {
    match header.get("guard") {
        Some(entry) if !entry.node.is_absent() => entry.node.text()?.parse().ok(),
        _ => Some(Guard::Off),
    }
}

/// Tells whether the person wrote or has reviewed the guard. Version 0.3.0 copied unknown keys from
/// imported files without showing them, so the guard of an imported note needs the checkbox.
fn is_guard_confirmed(header: &Header) -> bool {
    match header.get(GUARD_CONFIRMED) {
        Some(entry) => entry.node.text().and_then(yaml::checkbox).unwrap_or(false),
        None => header.get(IMPORTED_FROM).is_none(),
    }
}

/// Reads one list of triggers as a note's file has it, not masked. It is `None` if it cannot be
/// read.
pub fn written_triggers(bytes: &[u8], key: &str) -> Option<Vec<String>> {
    let source = Source::decode(bytes);
    trigger_list(&source.text, &Header::read(&source.text).ok()?, key)
}

/// Reads the items under `key`. A missing key has none, and a value that is no trigger gives
/// `None`.
fn trigger_list(text: &str, header: &Header, key: &str) -> Option<Vec<String>> {
    let Some(entry) = header.get(key) else { return Some(Vec::new()) };
    let items = match &entry.node.value {
        Value::List(nodes) if nodes.iter().all(|node| node.text().is_some()) => {
            nodes.iter().map(|node| item_text(text, node)).collect()
        }
        // A count or a switch, as in `errors: 0`, is some other tool's key.
        Value::Text(one) if one.parse::<f64>().is_ok() || one.parse::<bool>().is_ok() => {
            return None;
        }
        Value::Text(_) => item_text(text, &entry.node).lines().map(str::to_owned).collect(),
        _ => items_as_typed(text, header, entry)?,
    };
    if holds_globs(key) {
        return Some(items.iter().flat_map(|item| split_globs(item)).collect());
    }
    Some(items)
}

/// Returns an item's text, without the quotes or brackets that it still has in a header that is not
/// valid YAML.
fn item_text(text: &str, node: &Node) -> String {
    let value = node.text().unwrap_or_default();
    if text.get(node.span.clone()) != Some(value) {
        return value.to_owned();
    }
    let in_brackets = value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    unquoted(in_brackets.unwrap_or(value)).to_owned()
}

/// Reads the items of a key that YAML takes for something other than text. Without quotes it takes
/// `- !tests/**` for a tag and `- error: no space` for a mapping, which their writer did not mean.
fn items_as_typed(text: &str, header: &Header, entry: &Entry) -> Option<Vec<String>> {
    let starts = header.entries.iter().map(|other| other.key_span.start);
    let next_key = starts.filter(|start| *start > entry.key_span.start).min();
    let end = next_key.or(header.yaml.as_ref().map(|yaml| yaml.end))?;
    let first_end = line_end(text, entry.key_span.start).min(end);
    let on_key_line =
        text.get(entry.key_span.end..first_end)?.trim_start_matches([':', ' ']).trim_end();
    if let Some(globs) = on_key_line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'))
        && holds_globs(&entry.key)
    {
        return Some(vec![globs.to_owned()]);
    }
    let mut items = Vec::new();
    for line in text.get(first_end..end)?.lines().map(str::trim) {
        if !line.is_empty() && !line.starts_with('#') && line != "-" {
            items.push(unquoted(line.strip_prefix("- ")?.trim()).to_owned());
        }
    }
    if items.is_empty() && !entry.node.is_absent() { None } else { Some(items) }
}

/// Strips the quotes from a typed value, and any comment after it.
fn unquoted(text: &str) -> &str {
    for quote in ['"', '\''] {
        if let Some((inner, after)) =
            text.strip_prefix(quote).and_then(|rest| rest.rsplit_once(quote))
            && (after.is_empty() || after.trim_start().starts_with('#'))
        {
            return inner;
        }
    }
    text.split_once(" #").map_or(text, |(value, _)| value.trim_end())
}

/// Returns the keys with which a new note states these triggers.
pub fn trigger_keys(triggers: &Triggers) -> Vec<Assignment> {
    let mut keys: Vec<Assignment> =
        triggers.lists().into_iter().map(|(key, items)| (key, list_value(items))).collect();
    if !triggers.guard.is_off() {
        keys.push(("guard", text_value(triggers.guard.as_str())));
    }
    keys
}

/// Returns the keys that put a guard which a person has seen in force, in the note that has these
/// bytes.
pub fn guard_keys(bytes: &[u8], guard: Guard) -> Vec<Assignment> {
    let source = Source::decode(bytes);
    let mut keys = vec![("guard", text_value(guard.as_str()))];
    if Header::read(&source.text).is_ok_and(|header| !is_guard_confirmed(&header)) {
        keys.push((GUARD_CONFIRMED, literal(true)));
    }
    keys
}
