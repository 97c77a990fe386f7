//! Shares work among the cores.

use rayon::{ThreadPoolBuilder, prelude::*};

/// Fewer items than this are not worth starting threads for.
const LEAST_ITEMS: usize = 100;

/// Returns what `work` makes of each item, in their order. If no thread can be started, this one
/// does it all.
pub fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Sync) -> Vec<U> {
    if items.len() >= LEAST_ITEMS
        && let Ok(pool) = ThreadPoolBuilder::new().build()
    {
        return pool.install(|| items.par_iter().map(&work).collect());
    }
    items.iter().map(work).collect()
}
