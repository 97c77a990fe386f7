//! Keeps a plan outside the vault until it is applied.

use std::fs;

use super::item::TidyStep;
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        fs::{create_private_dir, replace_file},
        text::short_hash,
    },
    storage::store::Store,
};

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
