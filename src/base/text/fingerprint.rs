//! Which words a text has, for telling how alike two texts are.

use std::hash::BuildHasher;

use super::tokens::{Role, tokens};

/// The sorted hashes of a text's words and of its pairs of Chinese characters.
#[derive(Clone, Default)]
pub struct Fingerprint(Vec<u64>);

impl Fingerprint {
    pub fn of(text: &str) -> Self {
        let words =
            tokens(text).into_iter().filter(|token| matches!(token.role, Role::Word | Role::Pair));
        let mut hashes: Vec<u64> =
            words.map(|token| rustc_hash::FxBuildHasher.hash_one(token.term)).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    /// Returns the share of their words that both texts have, from 0 to 1.
    pub fn likeness(&self, other: &Self) -> f64 {
        let shared = self.0.iter().filter(|hash| other.0.binary_search(hash).is_ok()).count();
        shared as f64 / (self.0.len() + other.0.len() - shared).max(1) as f64
    }
}
