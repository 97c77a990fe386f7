//! Plans a settings file that we share with its owner: with our entries, and without them again.

use std::path::Path;

use serde_json::Value;

use super::{
    apply::HostFileChange,
    json::{Document, Leaf, runs_mam},
    manifest::{InstalledFile, hash},
    server::{program, starts_us},
    toml::Toml,
};
use crate::base::{
    error::{Error, Result},
    fs::read_if_present,
};

/// The size of the largest file of which the manifest keeps a copy. Claude Code keeps its own state
/// beside its servers, so its file can be huge.
const LARGEST_ORIGINAL: usize = 1 << 20;

/// A host's settings file, in either language.
enum SharedFile {
    Json(Document),
    Toml(Toml),
}

/// Plans a settings file. Entries that are in place do not move, as Codex ties its trust to a
/// hook's position.
pub fn merge(
    path: &Path,
    wanted: &[Leaf],
    record: Option<&InstalledFile>,
    force: bool,
) -> Result<(HostFileChange, InstalledFile)> {
    let before = read_if_present(path)?;
    let mut document = SharedFile::parse(path, before.as_deref())?;
    let earlier = record.map_or(&[][..], |record| &record.added);
    let as_installed = |leaf: &Leaf| {
        if force {
            return leaf.clone();
        }
        earlier.iter().find(|old| only_has_more_flags(old, leaf)).unwrap_or(leaf).clone()
    };
    let wanted: &[Leaf] = &wanted.iter().map(as_installed).collect::<Vec<_>>();
    let mut needs_backup = document.remove_hooks(wanted);
    for leaf in earlier.iter().filter(|leaf| !wanted.contains(leaf)) {
        needs_backup |= document.remove(leaf);
    }
    let mut added = Vec::new();
    for leaf in wanted {
        if let Some(theirs) = document.other_server(leaf)
            && (force || !starts_us(&theirs))
        {
            if !force {
                return Err(name_taken(path));
            }
            document.take_out(&Leaf { value: theirs, ..leaf.clone() });
            needs_backup = true;
        }
        if document.add(leaf).map_err(|why| malformed(path, &why))? || earlier.contains(leaf) {
            added.push(leaf.clone());
        }
    }
    let after = document.bytes();
    let file = match (record, &before) {
        (Some(record), Some(bytes)) if *bytes == after => record.clone(),
        (_, Some(bytes)) if bytes.len() > LARGEST_ORIGINAL => InstalledFile {
            path: path.to_owned(),
            hash: String::new(),
            original: Some(String::new()),
            added,
        },
        (_, bytes) => {
            let original = match bytes {
                Some(bytes) => without_us(path, bytes, earlier, record)?.0,
                None => None,
            };
            InstalledFile { path: path.to_owned(), hash: hash(&after), original, added }
        }
    };
    Ok((HostFileChange::new(path, before, Some(after)).backed_up(needs_backup), file))
}

/// Whether a server was installed just as it would be now, but with flags such as `--project`,
/// which installing it again without any must not take away.
fn only_has_more_flags(old: &Leaf, new: &Leaf) -> bool {
    let is_kept = |(key, value): (&String, &Value)| match (&old.value[key], value) {
        (Value::Array(before), Value::Array(now)) => before.starts_with(now),
        (before, now) => before == now,
    };
    old.is_server
        && old.path == new.path
        && new.value.as_object().is_some_and(|entry| entry.iter().all(is_kept))
}

/// Plans the removal of `wanted` from a file, or of what the record says that we added.
pub fn unmerge(
    path: &Path,
    wanted: &[Leaf],
    record: Option<&InstalledFile>,
) -> Result<Option<HostFileChange>> {
    let Some(before) = read_if_present(path)? else { return Ok(None) };
    let ours = record.map_or(wanted, |record| &record.added);
    let (after, needs_backup) = without_us(path, &before, ours, record)?;
    let change = HostFileChange::new(path, Some(before), after.map(String::into_bytes));
    Ok(Some(change.backed_up(needs_backup)))
}

/// Returns a settings file as it would be had nothing been installed, or `None` if it would not
/// exist, and whether that drops anything of the user's.
fn without_us(
    path: &Path,
    bytes: &[u8],
    ours: &[Leaf],
    record: Option<&InstalledFile>,
) -> Result<(Option<String>, bool)> {
    if let Some(record) = record.filter(|record| record.hash == hash(bytes)) {
        return Ok((record.original.clone(), false));
    }
    let mut document = SharedFile::parse(path, Some(bytes))?;
    if let SharedFile::Json(json) = &mut document {
        let original =
            record.and_then(|record| Document::parse(record.original.as_ref()?.as_bytes()).ok());
        json.original = original.map(|original| original.value()).unwrap_or_default();
    }
    // With no record and no hook of ours, rules that look like ours may well be the user's.
    let is_certain = document.remove_hooks(&[]) || record.is_some();
    let mut drops_edits = false;
    // Backwards, so that a format's version comes after the entries that need it.
    for leaf in ours.iter().rev().filter(|leaf| is_certain || leaf.is_server) {
        drops_edits |= document.remove(leaf);
    }
    let was_created = record.is_some_and(|record| record.original.is_none()) && document.is_blank();
    if was_created {
        return Ok((None, drops_edits));
    }
    Ok((Some(String::from_utf8_lossy(&document.bytes()).into_owned()), drops_edits))
}

/// Whether the file still has all that we added to it.
pub fn has_all(path: &Path, bytes: &[u8], added: &[Leaf]) -> bool {
    !added.is_empty()
        && SharedFile::parse(path, Some(bytes)).is_ok_and(|mut document| {
            added.iter().all(|leaf| {
                document.other_server(leaf).is_none() && document.add(leaf) == Ok(false)
            })
        })
}

/// Returns the value that these keys lead to in a settings file.
pub fn value_in(path: &Path, keys: &[String]) -> Option<Value> {
    SharedFile::parse(path, read_if_present(path).ok()?.as_deref()).ok()?.get(keys)
}

impl SharedFile {
    /// Parses a file in the language of its extension. `None` stands for one that is yet to be
    /// made.
    fn parse(path: &Path, bytes: Option<&[u8]>) -> Result<Self> {
        let parsed = if path.extension().is_some_and(|extension| extension == "toml") {
            Toml::parse(bytes.unwrap_or_default()).map(Self::Toml)
        } else {
            Document::parse(bytes.unwrap_or(b"{}\n")).map(Self::Json)
        };
        parsed.map_err(|why| malformed(path, &why))
    }

    fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Json(json) => json.bytes(),
            Self::Toml(toml) => toml.bytes(),
        }
    }

    fn is_blank(&self) -> bool {
        match self {
            Self::Json(json) => json.is_blank(),
            Self::Toml(toml) => toml.is_blank(),
        }
    }

    fn get(&self, keys: &[String]) -> Option<Value> {
        let whole = match self {
            Self::Json(json) => json.value(),
            Self::Toml(toml) => toml.value(),
        };
        keys.iter().try_fold(&whole, |value, key| value.get(key)).cloned()
    }

    /// Returns the entry that stands where this server's would, if it differs.
    fn other_server(&self, leaf: &Leaf) -> Option<Value> {
        if !leaf.is_server {
            return None;
        }
        self.get(&leaf.path).filter(|entry| *entry != leaf.value)
    }

    /// Adds a leaf unless it is there, and returns whether it did.
    fn add(&mut self, leaf: &Leaf) -> Result<bool, String> {
        if leaf.is_server && self.get(&leaf.path).is_some() {
            return Ok(false);
        }
        match self {
            Self::Json(json) => json.add(leaf),
            Self::Toml(toml) if leaf.is_item => toml.add_item(&leaf.path, &leaf.value),
            Self::Toml(toml) => toml.append(&leaf.path, &leaf.value).map(|()| true),
        }
    }

    /// Removes a leaf, and returns whether an edit went with it. Hosts add their own fields to a
    /// server's entry, so it stays ours for as long as it starts the same program.
    fn remove(&mut self, leaf: &Leaf) -> bool {
        match self.other_server(leaf) {
            None => self.take_out(leaf),
            Some(edited) if program(&edited) == program(&leaf.value) => {
                self.take_out(&Leaf { value: edited, ..leaf.clone() });
                return true;
            }
            Some(_) => {}
        }
        false
    }

    /// Removes a leaf without asking whose it is.
    fn take_out(&mut self, leaf: &Leaf) {
        match self {
            Self::Json(json) => json.remove(leaf),
            Self::Toml(toml) if leaf.is_item => {
                toml.remove_items(&leaf.path, |item| *item == leaf.value);
            }
            Self::Toml(toml) => toml.remove(&leaf.path),
        }
    }

    /// Removes our hooks but those to `keep`, and returns whether there were any to remove.
    fn remove_hooks(&mut self, keep: &[Leaf]) -> bool {
        let before = self.bytes();
        match self {
            Self::Json(json) => json.remove_hooks(keep),
            Self::Toml(toml) => toml.remove_items(&["hooks".to_owned()], |hook| {
                runs_mam("", hook) && !keep.iter().any(|leaf| leaf.value == *hook)
            }),
        }
        self.bytes() != before
    }
}

fn malformed(path: &Path, why: &str) -> Error {
    Error::invalid(format!("{} cannot be changed safely, so nothing was: {why}", path.display()))
        .with_hint("correct the file, then run the command again")
}

fn name_taken(path: &Path) -> Error {
    Error::invalid(format!(
        "{} has another server called `mam`, so nothing was changed",
        path.display()
    ))
    .with_hint("rename it")
    .with_command_line_hint("rename it; --force replaces it and keeps a backup")
}
