//! What stops a sync before it does harm that the remote would keep.

use crate::{
    base::{
        error::{Error, Result},
        secrets,
        text::{Source, line_number},
    },
    services::transfer::files::Files,
    storage::vault::is_markdown,
};

/// Fewer deletions than this are never taken for an accident.
const MIN_MASS_DELETION: usize = 5;

/// Refuses to send a secret that the remote's file does not have already.
pub fn no_new_secret(ours: &Files, theirs: &Files, paths: &[String]) -> Result<()> {
    let places: Vec<String> =
        paths.iter().filter_map(|path| new_secret_in(path, ours, theirs)).take(10).collect();
    if places.is_empty() {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "nothing was pushed, as there seems to be a secret in {}",
        places.join(", ")
    ))
    .with_hint("take it out, and run `mam sync` again")
    .with_command_line_hint(
        "take it out, and run `mam sync` again; if it is no secret, add --allow-secrets",
    ))
}

/// Says where the file at `path`, or its name, has a secret that the remote does not have.
fn new_secret_in(path: &str, ours: &Files, theirs: &Files) -> Option<String> {
    let new = Source::decode(ours.get(path)?);
    if is_markdown(path.as_ref()) || !new.is_binary() {
        // Zeros would hide the words of UTF-16 that has no byte-order mark.
        let new = new.text.replace('\0', "");
        let old = theirs.get(path).map(|bytes| Source::decode(bytes).text.replace('\0', ""));
        let old = old.unwrap_or_default();
        for span in secrets::find(&new) {
            if !old.contains(&new[span.clone()]) {
                return Some(format!("{path}:{}", line_number(&new, span.start)));
            }
        }
    }
    if !theirs.contains_key(path) && !secrets::find(path).is_empty() {
        return Some(format!("the name of {path}"));
    }
    None
}

/// Refuses to delete most of the remote's files. A vault that was lost and begun again looks like
/// one in which everything was deleted.
pub fn no_mass_deletion(deleted: usize, total: usize) -> Result<()> {
    if deleted >= MIN_MASS_DELETION && deleted * 2 > total {
        return Err(Error::invalid(format!(
            "{deleted} of the remote's {total} files are gone from this vault, so nothing was \
             synced"
        ))
        .with_hint("rejoin the remote to bring them back, or allow the deletions")
        .with_command_line_hint(
            "`mam sync --rejoin` brings them back; `mam sync --allow-deletions` deletes them \
             everywhere",
        ));
    }
    Ok(())
}
