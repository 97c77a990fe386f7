//! Keeps a plan outside the vault until it is applied, and remembers inside it what was declined.

use std::fs;

use rustc_hash::FxHashSet;

use super::item::Step;
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        fs::{create_private_dir, replace_file},
        text::{Source, short_hash},
    },
    domain::note::NotePath,
    storage::store::Store,
};

/// One key on each line. It is in the vault, so that another machine does not ask again.
pub const DECLINED: &str = ".memory/declined";
const KEPT_PLANS: usize = 10;

/// Returns the plan's token, which follows from its steps. Where nothing can be saved, nothing
/// could be applied either.
pub fn keep(store: &Store, steps: &[Step]) -> String {
    let bytes = serde_json::to_vec(steps).unwrap_or_default();
    let token = short_hash(&bytes, 12);
    if create_private_dir(&store.vault.plans()).is_ok() {
        let _ = replace_file(&store.vault.plans().join(&token), &bytes);
    }
    tokens(store)
        .iter()
        .skip(KEPT_PLANS)
        .for_each(|old| drop(fs::remove_file(store.vault.plans().join(old))));
    token
}

/// Newest first.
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

pub fn load(store: &Store, token: &str) -> Result<Vec<Step>> {
    let bytes = tokens(store)
        .into_iter()
        .find(|known| known == token.trim())
        .and_then(|token| fs::read(store.vault.plans().join(token)).ok());
    let steps = bytes
        .filter(|bytes| short_hash(bytes, 12) == token.trim())
        .and_then(|bytes| serde_json::from_slice(&bytes).ok());
    steps.ok_or_else(|| {
        Error::new(ErrorKind::NotFound, format!("no plan has the token {token}"))
            .with_hint("run `mam tidy` for a new one")
    })
}

pub fn declined(store: &Store) -> Result<FxHashSet<String>> {
    let bytes = store.vault.read(&NotePath::new(DECLINED))?.unwrap_or_default();
    Ok(Source::decode(&bytes).text.split_whitespace().map(str::to_owned).collect())
}
