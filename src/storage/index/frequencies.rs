//! About how many sections hold each term, known without reading the term's postings.
//!
//! Terms are counted in buckets by their hash, so a count can be too high but never too low, and
//! the table stays small however large the vocabulary is.

use rusqlite::{Connection, OptionalExtension, params};
use rustc_hash::FxHashMap;

use super::Outcome;

/// The number of buckets, as a power of two.
const BUCKET_BITS: u32 = 18;
/// How many buckets' counts share one row of the table.
const BUCKETS_PER_ROW: u32 = 128;

/// Returns the bucket in which a term is counted. The hash is FNV-1a, written out here because
/// buckets are stored and so must never change.
pub fn bucket(term: &str) -> u32 {
    let hash = term.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    (hash ^ hash >> 32) as u32 & ((1 << BUCKET_BITS) - 1)
}

/// Returns the count in a term's bucket, which is at least the number of sections that hold it.
pub fn estimate(connection: &Connection, term: &str) -> Outcome<usize> {
    let bucket = bucket(term);
    let mut statement =
        connection.prepare_cached("SELECT counts FROM frequencies WHERE key = ?")?;
    let count = statement.query_row([bucket / BUCKETS_PER_ROW], |row| {
        let (counts, _) = row.get_ref(0)?.as_blob()?.as_chunks();
        Ok(counts
            .get((bucket % BUCKETS_PER_ROW) as usize)
            .map_or(0, |bytes| u32::from_le_bytes(*bytes)))
    });
    Ok(count.optional()?.unwrap_or(0) as usize)
}

/// Writes down how often each of these buckets comes.
pub fn pack(buckets: impl Iterator<Item = u32>) -> Vec<u8> {
    let mut counts: FxHashMap<u32, u32> = FxHashMap::default();
    for bucket in buckets {
        *counts.entry(bucket).or_default() += 1;
    }
    counts.into_iter().flat_map(<[u32; 2]>::from).flat_map(u32::to_le_bytes).collect()
}

/// Changes to the counts that are not yet stored.
#[derive(Default)]
pub struct FrequencyChanges(FxHashMap<u32, [i32; BUCKETS_PER_ROW as usize]>);

impl FrequencyChanges {
    /// Adds `change` to the count of each of these buckets.
    pub fn add(&mut self, buckets: &[u32], change: i32) {
        for bucket in buckets {
            let row =
                self.0.entry(bucket / BUCKETS_PER_ROW).or_insert([0; BUCKETS_PER_ROW as usize]);
            row[(bucket % BUCKETS_PER_ROW) as usize] += change;
        }
    }

    /// Takes out all that [`pack`] has summed up.
    pub fn subtract(&mut self, packed: &[u8]) {
        let (numbers, _) = packed.as_chunks();
        for [bucket, count] in numbers.as_chunks().0 {
            self.add(&[u32::from_le_bytes(*bucket)], -i32::from_le_bytes(*count));
        }
    }

    /// Applies the changes to the table, and forgets them.
    pub fn save(&mut self, connection: &Connection) -> Outcome<()> {
        let mut read = connection.prepare_cached("SELECT counts FROM frequencies WHERE key = ?")?;
        let mut write =
            connection.prepare_cached("INSERT OR REPLACE INTO frequencies VALUES (?, ?)")?;
        for (key, changes) in self.0.drain() {
            // An edit takes a note's terms out and puts most of them back.
            if changes.iter().all(|change| *change == 0) {
                continue;
            }
            let mut counts: Vec<u8> =
                read.query_row([key], |row| row.get(0)).optional()?.unwrap_or_default();
            counts.resize(4 * changes.len(), 0);
            for (count, change) in counts.as_chunks_mut().0.iter_mut().zip(changes) {
                *count = u32::from_le_bytes(*count).saturating_add_signed(change).to_le_bytes();
            }
            write.execute(params![key, counts])?;
        }
        Ok(())
    }
}
