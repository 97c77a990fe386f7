//! Shares work among the cores.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

/// Fewer items than this are not worth starting threads for.
const LEAST_ITEMS: usize = 100;

/// A thread for each core. Rayon's shared pool would panic if it could not start them.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());

/// Returns what `work` makes of each item, in their order. If no thread can be started, this one
/// does it all.
pub fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Sync) -> Vec<U> {
    if items.len() >= LEAST_ITEMS
        && let Some(pool) = &*POOL
    {
        return pool.install(|| items.par_iter().map(&work).collect());
    }
    items.iter().map(work).collect()
}
