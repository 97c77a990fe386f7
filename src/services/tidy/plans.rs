//! Keeps a plan outside the vault until it is applied, and remembers inside it what was declined.

use std::fs;

use rustc_hash::FxHashSet;

use super::item::{Item, TidyStep};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        fs::{create_private_dir, replace_file},
        text::{Source, short_hash},
    },
    domain::note::NotePath,
    storage::{store::Store, vault::Change},
};

/// The file of declined items, with one key on each line. It is in the vault, so that another
/// machine does not ask again.
const DECLINED: &str = ".memory/declined";
/// How many of the latest plans can still be applied.
const KEPT_PLANS: usize = 10;
const TOKEN_DIGITS: usize = 12;

/// Saves a plan, deletes the oldest ones, and returns its token, which is the hash of its steps.
/// A failure is ignored: where nothing can be saved, nothing could be applied either.
pub fn save(store: &Store, steps: &[TidyStep]) -> String {
    let bytes = serde_json::to_vec(steps).unwrap_or_default();
    let token = short_hash(&bytes, TOKEN_DIGITS);
    let folder = store.vault.plans();
    if create_private_dir(&folder).is_ok() {
        let _ = replace_file(&folder.join(&token), &bytes);
    }
    for old in tokens(store).iter().skip(KEPT_PLANS) {
        let _ = fs::remove_file(folder.join(old));
    }
    token
}

/// Returns the tokens of the saved plans, newest first.
pub fn tokens(store: &Store) -> Vec<String> {
    let entries = fs::read_dir(store.vault.plans()).into_iter().flatten().flatten();
    let mut plans: Vec<_> = entries
        .filter_map(|entry| {
            Some((entry.metadata().ok()?.modified().ok()?, entry.file_name().into_string().ok()?))
        })
        .collect();
    plans.sort_unstable_by(|a, b| b.cmp(a));
    plans.into_iter().map(|(_, token)| token).collect()
}

/// Returns the steps of the plan with this token.
pub fn load(store: &Store, token: &str) -> Result<Vec<TidyStep>> {
    read_steps(store, token.trim()).ok_or_else(|| {
        Error::new(ErrorKind::NotFound, format!("no plan has the token {token}"))
            .with_hint("run `mam tidy` for a new one")
    })
}

/// Reads a saved plan, unless it is missing or no longer matches its token.
fn read_steps(store: &Store, token: &str) -> Option<Vec<TidyStep>> {
    // The token comes from the caller, and must not lead to any other file.
    if !tokens(store).iter().any(|known| known == token) {
        return None;
    }
    let bytes = fs::read(store.vault.plans().join(token)).ok()?;
    if short_hash(&bytes, TOKEN_DIGITS) != token {
        return None;
    }
    serde_json::from_slice(&bytes).ok()
}

/// Returns the change that adds the keys of `items` to the file of declined items.
pub fn add_to_declined(store: &Store, items: &[Item]) -> Result<Change> {
    let known = declined(store)?;
    let mut lines = String::new();
    for item in items {
        if !known.contains(&item.key) {
            lines += &format!("{}\n", item.key);
        }
    }
    let path = NotePath::new(DECLINED);
    let Some(old) = store.vault.read(&path)? else {
        return Ok(Change::create(path, lines.into_bytes()));
    };
    let text = format!("{}\n{lines}", Source::decode(&old).text.trim_end());
    Ok(Change::replace(path, old, text.into_bytes()))
}

/// Returns the keys of the items that were declined.
pub fn declined(store: &Store) -> Result<FxHashSet<String>> {
    let bytes = store.vault.read(&NotePath::new(DECLINED))?.unwrap_or_default();
    Ok(Source::decode(&bytes).text.split_whitespace().map(str::to_owned).collect())
}
