//! Takes over from the Python `mam`: removes what it installed, and strikes the host from its
//! manifest, from which its `recover` would install it all again.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::{
    adapter::Adapter,
    apply::{FileAction, HostFileChange},
    json::Document,
};
use crate::base::{
    error::{Error, Result},
    fs::{read_file, read_if_present, resolve},
    text::Source,
};

/// The word with which the Python program marks its files and its blocks of text.
pub const MARK: &str = "multi-agent-memory-managed";

fn manifest_path(state_dir: &Path) -> PathBuf {
    state_dir.join("adapters.json")
}

/// Returns what the Python program's manifest says of each host.
pub fn installed(state_dir: &Path) -> Map<String, Value> {
    let manifest = read_file(&manifest_path(state_dir))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    manifest.and_then(|manifest| manifest.get("adapters")?.as_object().cloned()).unwrap_or_default()
}

/// Plans the removal of the Python program's work for a host under `home`, apart from the files
/// that are `planned` already. It ignores the hosts' variables, so its files may lie elsewhere.
pub fn removal(
    adapter: &Adapter,
    folder: &Path,
    home: &Path,
    state_dir: &Path,
    planned: &[HostFileChange],
) -> Result<Vec<HostFileChange>> {
    let entry = installed(state_dir).remove(adapter.name).unwrap_or_default();
    let listed: Vec<PathBuf> = entry["targets"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .map(PathBuf::from)
        .collect();
    let is_here = !entry.is_null() && listed.iter().all(|path| path.starts_with(home));
    let mut paths: Vec<PathBuf> =
        adapter.python_files.iter().map(|name| folder.join(name)).collect();
    if is_here {
        paths.extend(listed);
    }
    paths.sort();
    paths.dedup();
    paths.retain(|path| planned.iter().all(|change| resolve(&change.path) != resolve(path)));

    let mut changes = Vec::new();
    for path in paths {
        if let Some(before) = read_if_present(&path)? {
            let after = without_python(&path, &before)?;
            changes.push(HostFileChange::new(&path, Some(before), after).backed_up(true));
        }
    }
    let path = manifest_path(state_dir);
    if let Some(before) = read_if_present(&path)?
        && is_here
    {
        let mut manifest: Value = serde_json::from_slice(&before).unwrap_or_default();
        if let Some(adapters) = manifest["adapters"].as_object_mut() {
            adapters.shift_remove(adapter.name);
        }
        changes.push(HostFileChange::new(
            &path,
            Some(before),
            Some(format!("{manifest:#}\n").into_bytes()),
        ));
    }
    changes.retain(|change| change.action != FileAction::Kept);
    Ok(changes)
}

/// Returns a file without the Python program's hooks or block, or `None` if all of it was that
/// program's.
fn without_python(path: &Path, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let source = Source::decode(bytes);
    let text = &*source.text;
    if text.starts_with(&format!("// {MARK}")) {
        return Ok(None);
    }
    if let Ok(document) = Document::parse(bytes) {
        document.remove_hooks(&[]);
        return Ok(Some(document.bytes()));
    }
    let closing = format!("<!-- {MARK}:end -->");
    let block = text
        .find(&format!("<!-- {MARK}:start -->"))
        .and_then(|start| Some(start..start + text[start..].find(&closing)? + closing.len()));
    let Some(block) = block else { return Ok(Some(bytes.to_vec())) };
    let start = block.start - usize::from(text[..block.start].ends_with("\n\n"));
    let end = block.end + usize::from(text[block.end..].starts_with('\n'));
    let is_all = start == 0 && end == text.len() && !path.is_symlink();
    if is_all {
        return Ok(None);
    }
    let Some(without_block) = source.replace(start..end, "") else {
        let message = format!("{} is not UTF-8, so it was not changed", path.display());
        return Err(Error::invalid(message)
            .with_hint("save it as UTF-8, or take the Python mam's block out of it by hand"));
    };
    Ok(Some(without_block))
}
