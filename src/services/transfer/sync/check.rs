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
const MANY: usize = 5;

/// Refuses to send a secret that the remote's file does not have already.
pub fn no_new_secret(ours: &Files, theirs: &Files, paths: &[String]) -> Result<()> {
    let place = |path: &String| {
        let new = Source::decode(ours.get(path)?);
        let old = theirs.get(path).map(|bytes| Source::decode(bytes).text).unwrap_or_default();
        let found = if new.is_binary() && !is_markdown(path.as_ref()) {
            Vec::new()
        } else {
            secrets::find(&new.text)
        };
        match found.into_iter().find(|span| !old.contains(&new.text[span.clone()])) {
            Some(span) => Some(format!("{path}:{}", line_number(&new.text, span.start))),
            None => (!theirs.contains_key(path) && !secrets::find(path).is_empty())
                .then(|| format!("the name of {path}")),
        }
    };
    let places: Vec<String> = paths.iter().filter_map(place).take(10).collect();
    if places.is_empty() {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "nothing was pushed, as there seems to be a secret in {}",
        places.join(", ")
    ))
    .with_hint("take it out, and run `mam sync` again; if it is no secret, add --allow-secrets"))
}

/// A vault that was lost and begun again looks like one in which everything was deleted.
pub fn no_mass_deletion(deleted: usize, total: usize) -> Result<()> {
    if deleted >= MANY && deleted * 2 > total {
        return Err(Error::invalid(format!(
            "{deleted} of the remote's {total} files are gone from this vault, so nothing was \
             synced"
        ))
        .with_hint(
            "`mam sync --rejoin` brings them back; `mam sync --allow-deletions` deletes them \
             everywhere",
        ));
    }
    Ok(())
}
