//! The triggers that someone submits: checking them, and changing those of a note.

use std::path::{Path, PathBuf};

use super::Edit;
use crate::{
    base::{
        error::{Error, Result},
        fs::resolve,
        limits,
        text::{first_chars, one_line},
        yaml::{Assignment, NewValue},
    },
    domain::{
        note::{self, StoredNote, list_value, text_value},
        scope::Caller,
        trigger::{CommandPattern, Guard, PathGlob, Triggers, split_globs},
    },
};

/// An error text shorter than this would be found in almost any output.
const SHORTEST_ERROR_BYTES: usize = 3;

/// Returns the lists as they are stored, without a guard. A trigger that could never match is
/// refused.
pub fn checked_triggers(
    caller: &Caller,
    paths: &[String],
    commands: &[String],
    errors: &[String],
) -> Result<Triggers> {
    let mut triggers = Triggers::default();
    for line in paths {
        for glob in split_globs(&checked_line("path", line)?) {
            triggers.paths.push(checked_glob(caller, &glob)?);
        }
    }
    for command in commands {
        let command = checked_line("command", command)?;
        if let Err(cause) = CommandPattern::parse(&command) {
            return Err(Error::invalid(format!("`{command}` cannot match a command: {cause}"))
                .with_hint("give the first words of one command, such as 'git push'"));
        }
        triggers.commands.push(command);
    }
    for error in errors {
        let error = checked_line("error", &console::strip_ansi_codes(error))?;
        if error.len() < SHORTEST_ERROR_BYTES {
            return Err(Error::invalid(format!("the error `{error}` is in almost any output"))
                .with_hint("give more of the message"));
        }
        triggers.errors.push(error);
    }
    Ok(triggers)
}

/// Returns a trigger on one line, and refuses one that is empty or too long.
fn checked_line(kind: &str, typed: &str) -> Result<String> {
    if typed.len() > limits::TRIGGER_BYTES {
        return Err(Error::invalid(format!(
            "the {kind} `{}…` is over the limit of {} bytes",
            first_chars(typed, 40),
            limits::TRIGGER_BYTES
        ))
        .with_hint("give only the part that is the same each time"));
    }
    let text = one_line(typed);
    if text.is_empty() {
        return Err(Error::invalid(format!("one {kind} of the note is empty"))
            .with_hint("give it some text, or leave it out"));
    }
    Ok(text)
}

/// Checks a glob, and returns it from the checkout's root. Agents know files by their absolute
/// paths, so one of those is taken for the file that it names.
fn checked_glob(caller: &Caller, typed: &str) -> Result<String> {
    let mut glob = typed.to_owned();
    if let Some(root) = &caller.project.root
        && Path::new(typed).is_absolute()
        && let Ok(inside) = resolve(Path::new(typed)).strip_prefix(root)
    {
        let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
        // A bare name would match in every folder, so a file at the top keeps its slash.
        let start = if parts.len() > 1 { "" } else { "/" };
        glob = format!("{start}{}", parts.join("/"));
    }
    if let Err(cause) = PathGlob::parse(&glob) {
        return Err(Error::invalid(format!("`{typed}` is not a usable glob: {cause}"))
            .with_hint("write it from the checkout's root, such as 'src/**/*.{ts,tsx}'"));
    }
    Ok(glob)
}

/// Returns a sentence for each submitted trigger that may well match less than its writer expects.
pub fn doubts(caller: &Caller, paths: &[String], commands: &[String]) -> Vec<String> {
    let mut doubts = Vec::new();
    for glob in paths {
        let top: PathBuf = Path::new(glob).components().take(2).collect();
        let root = caller.project.root.as_deref();
        let is_in_checkout = root.is_some_and(|root| {
            resolve(Path::new(glob)).starts_with(root)
                || top.iter().nth(1).is_some_and(|name| root.join(name).exists())
        });
        if top.is_absolute() && top.is_dir() && !is_in_checkout {
            doubts.push(format!(
                "`{glob}` starts at the checkout's root, and never matches a file outside it"
            ));
        }
    }
    for command in commands {
        let Ok(pattern) = CommandPattern::parse(command) else { continue };
        if command.contains(", ") {
            doubts.push(format!("`{command}` is one command; give each of several on its own"));
        } else if let Some(wider) = pattern.with_option_anywhere() {
            doubts.push(format!(
                "`{command}` misses that option after an argument; `{wider}` finds it anywhere"
            ));
        } else if command.split(' ').next() == Some("mam") {
            doubts.push(format!(
                "`{command}` never matches, as `mam` itself brings no note and is never stopped"
            ));
        }
    }
    doubts
}

/// Refuses triggers that make no sense together.
pub fn check_whole(triggers: &Triggers) -> Result<()> {
    if triggers.lists().iter().any(|(_, items)| items.len() > limits::TRIGGERS) {
        return Err(Error::invalid(format!(
            "a note can have up to {} paths, and as many commands and errors",
            limits::TRIGGERS
        ))
        .with_hint("use a wildcard for several of them"));
    }
    if triggers.globs().next().is_some() && !triggers.has_path() {
        return Err(Error::invalid("every path starts with `!`, so no file could match")
            .with_hint("put a glob such as '**' before the ones that leave files out"));
    }
    if !triggers.guard.is_off() && !triggers.can_guard() {
        return Err(Error::invalid("a guard needs a path or a command to stop")
            .with_hint("give the note a path or a command, or set its guard to `none`"));
    }
    Ok(())
}

/// Returns the keys with which `edit` changes the triggers of `note`, whose file has these bytes.
pub fn edited_keys(
    caller: &Caller,
    note: &StoredNote,
    bytes: &[u8],
    edit: &Edit,
) -> Result<Vec<Assignment>> {
    let keeps_empty_keys = note.may_inherit();
    let added = checked_triggers(caller, &edit.paths, &edit.commands, &edit.errors)?;
    let removed_paths = edit.remove_paths.iter().flat_map(|line| split_globs(line)).collect();
    let removed = [&removed_paths, &edit.remove_commands, &edit.remove_errors];
    // An import offers all that a rule names, and what it recommends must not come to be guarded.
    let drops_offered = note.has_offered_triggers() && added.can_guard();
    let mut keys = Vec::new();
    for ((key, added), removed) in added.lists().into_iter().zip(removed) {
        if added.is_empty() && removed.is_empty() && !drops_offered {
            continue;
        }
        let items = if drops_offered {
            added.to_vec()
        } else {
            edited_list(note, bytes, key, added, removed)?
        };
        if items.is_empty() && !keeps_empty_keys {
            keys.push((key, None));
        } else {
            keys.push((key, Some(NewValue::List(items))));
        }
    }
    match edit.guard {
        None => {}
        Some(Guard::Off) if keeps_empty_keys => {
            keys.push(("guard", text_value(Guard::Off.as_str())));
        }
        Some(Guard::Off) => keys.extend([("guard", None), (note::GUARD_CONFIRMED, None)]),
        Some(guard) => keys.extend(note::guard_keys(bytes, guard)),
    }
    Ok(keys)
}

/// Returns the list under `key` in the note's file, without the `removed` items and with the
/// `added`.
fn edited_list(
    note: &StoredNote,
    bytes: &[u8],
    key: &str,
    added: &[String],
    removed: &[String],
) -> Result<Vec<String>> {
    let Some(mut items) = note::written_triggers(bytes, key) else {
        return Err(Error::invalid(format!(
            "{}: `{key}` is not a list of texts, and changing it would lose what it holds",
            note.path
        ))
        .with_hint("rename or correct that key by hand first"));
    };
    for unwanted in removed.iter().map(|item| one_line(item)) {
        let before = items.len();
        items.retain(|item| one_line(item) != unwanted);
        if items.len() == before {
            return Err(Error::invalid(format!("{} has no `{unwanted}` in `{key}`", note.id))
                .with_hint("name it just as the note does"));
        }
    }
    if let Some(NewValue::List(added)) = list_value(added) {
        for item in added {
            if !items.contains(&item) {
                items.push(item);
            }
        }
    }
    Ok(items)
}

/// Returns the keys that give `target`, whose file has these bytes, the triggers and guard of
/// `source` too.
pub fn merged_keys(
    source: &StoredNote,
    target: &StoredNote,
    bytes: &[u8],
) -> Result<Vec<Assignment>> {
    let (theirs, ours) = (&source.triggers, &target.triggers);
    if !ours.can_merge_with(theirs) {
        return Err(Error::invalid(format!(
            "{} and {} have different guards, and one would spread to the other's triggers",
            source.id, target.id
        ))
        .with_hint("keep them as two notes, or give both the same guard first"));
    }
    let mut keys = Vec::new();
    for (key, added) in theirs.lists() {
        if !added.is_empty() {
            keys.push((key, Some(NewValue::List(edited_list(target, bytes, key, added, &[])?))));
        }
    }
    if theirs.guard > ours.guard {
        keys.extend(note::guard_keys(bytes, theirs.guard));
    }
    Ok(keys)
}
