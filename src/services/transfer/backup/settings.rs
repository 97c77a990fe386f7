//! The settings file on its way into a backup and out of one.

use std::ops::Range;

use super::archive::SETTINGS;
use crate::{
    base::{
        error::{Error, Result},
        fs::read_if_present,
        secrets,
        text::{Source, line_end, line_start},
        yaml::{self, Entry},
    },
    config::{
        environment::Environment,
        settings::{Settings, SettingsFile},
    },
};

/// The settings that say where things are on one machine.
const MACHINE_PATHS: [&str; 3] = ["vault", "state_dir", "index_path"];

/// Returns the settings file for a backup, if there is one, and the names of the settings that were
/// taken out of it for holding a key.
pub fn to_back_up(settings: &Settings, with_keys: bool) -> Result<Option<(Vec<u8>, Vec<String>)>> {
    let Some(file) = &settings.file else { return Ok(None) };
    let Some(bytes) = read_if_present(file)? else { return Ok(None) };
    if with_keys {
        return Ok(Some((bytes, Vec::new())));
    }

    let (bytes, removed) = without(&bytes, holds_key)?;
    // An old key may be left in a comment.
    let text = Source::decode(&bytes).text;
    let masked = secrets::redact(&text);
    Ok(Some((if masked == text { bytes.clone() } else { masked.as_bytes().to_vec() }, removed)))
}

/// Whether a setting, which is written as `lines`, holds a key and not the name of a variable.
fn holds_key(entry: &Entry, lines: &str) -> bool {
    let is_key = name(entry).ends_with("_key") || name(entry).ends_with("_token");
    match entry.node.text() {
        Some(value) if is_key => !value.starts_with('$') && !value.starts_with("env:"),
        _ => !secrets::find(lines).is_empty(),
    }
}

/// Returns this machine's file with the backup's settings that it does not have, and their names.
/// What is set here stays, so a backup can neither move the vault nor lift `confirm_by`.
pub fn merged(ours: &[u8], theirs: &[u8]) -> Result<(Vec<u8>, Vec<String>)> {
    let source = Source::decode(ours);
    let set: Vec<String> = entries(&source.text)?.iter().map(|(entry, _)| name(entry)).collect();
    let (theirs, _) = without(theirs, |entry, _| {
        MACHINE_PATHS.contains(&name(entry).as_str()) || set.contains(&name(entry))
    })?;
    let text = Source::decode(&theirs).text;
    let added = entries(&text)?;
    let lines: String =
        added.iter().map(|(_, span)| format!("{}\n", text[span.clone()].trim_end())).collect();
    let bytes = if added.is_empty() {
        ours.to_vec()
    } else if ours.is_empty() {
        theirs.clone()
    } else {
        let end = source.text.len();
        let gap = if source.text.ends_with('\n') { "" } else { "\n" };
        source.replace(end..end, &format!("{gap}{lines}")).ok_or_else(not_text)?
    };
    SettingsFile::holding(SETTINGS, bytes.clone())
        .apply(&mut Settings::new("", ""), &Environment::bare(""))
        .map_err(|error| {
            Error::invalid(format!("the backup's {error}"))
                .with_hint(SKIP)
                .with_command_line_hint(SKIP_BY_FLAG)
        })?;
    Ok((bytes, added.iter().map(|(entry, _)| name(entry)).collect()))
}

/// Returns the file without the lines of the unwanted settings, and their names.
fn without(
    bytes: &[u8],
    is_unwanted: impl Fn(&Entry, &str) -> bool,
) -> Result<(Vec<u8>, Vec<String>)> {
    let text = Source::decode(bytes).text;
    let mut unwanted = entries(&text)?;
    unwanted.retain(|(entry, span)| is_unwanted(entry, &text[span.clone()]));
    let mut rest = bytes.to_vec();
    // From the last to the first, so that the earlier spans stay right.
    for (_, span) in unwanted.iter().rev() {
        rest = Source::decode(&rest).replace(span.clone(), "").ok_or_else(not_text)?;
    }
    Ok((rest, unwanted.iter().map(|(entry, _)| name(entry)).collect()))
}

/// Returns each setting with the span of its whole lines. Settings that share a line are refused.
fn entries(text: &str) -> Result<Vec<(Entry, Range<usize>)>> {
    let entries = yaml::parse(text, 0..text.len()).map_err(|_| unusable())?;
    let with_lines = |entry: Entry| {
        let last = text[..entry.node.span.end.max(entry.key_span.end)].trim_end().len();
        let span = line_start(text, entry.key_span.start)..text.len().min(line_end(text, last) + 1);
        (entry, span)
    };
    let entries: Vec<_> = entries.into_iter().map(with_lines).collect();
    if entries.windows(2).any(|pair| pair[0].1.end > pair[1].1.start) {
        return Err(unusable());
    }
    Ok(entries)
}

/// Returns a setting's name in its usual spelling.
fn name(entry: &Entry) -> String {
    entry.key.trim().to_ascii_lowercase().replace('-', "_")
}

/// The next step when a backup's settings cannot be used.
const SKIP: &str = "a restore can leave them out";
const SKIP_BY_FLAG: &str = "`mam restore --no-settings` leaves them out";

fn unusable() -> Error {
    Error::invalid("the settings are not plain `key: value` lines")
        .with_hint(format!("give each setting a line of its own; {SKIP}"))
        .with_command_line_hint(format!("give each setting a line of its own; {SKIP_BY_FLAG}"))
}

/// Makes the error for a settings file that cannot be edited, as part of it did not decode.
fn not_text() -> Error {
    Error::invalid("the settings file is not valid text")
        .with_hint(format!("save it as UTF-8; {SKIP}"))
        .with_command_line_hint(format!("save it as UTF-8; {SKIP_BY_FLAG}"))
}
